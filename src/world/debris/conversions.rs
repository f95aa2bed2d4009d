//! Turns bodies into items, and items into bodies.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Quat, Vec3};

use super::items::Heft;
use crate::{
    gpu::shaders as wgsl,
    items::Place,
    model::{
        body::{Layers, Motion},
        error::Result,
        handle::BodyHandle,
        item::ItemDef,
        litter::LitterClass,
        material::MaterialRef,
        shape::{ColliderDef, Shape},
    },
    state::{collider::Inherited, commands::Start, registry::BodyRecord},
    world::{World, recording::Call},
};

impl World {
    /// Turns the body or element with your id `id` into an item of the same id, shape and mass, which is set down
    /// where that was. A [`Removed`](crate::EventKind::Removed) event tells that the body is gone.
    pub fn body_to_item(&mut self, id: u64, kind: Option<&str>) -> Result<()> {
        let _call = self.record(|| Call::BodyToItem(id, kind.map(str::to_owned)));
        let object = self.object_with_id(id)?;
        let registry = &self.ledger.registry;
        let first = &registry.colliders[object];
        let (body, is_element, condition) = (first.body, first.element.is_some(), registry.condition(first).clone());
        let colliders = if is_element { &[object][..] } else { &registry.bodies[body].colliders };
        let part = |&slot: &u32| {
            let record = &registry.colliders[slot];
            ColliderDef {
                rotation: record.rotation,
                material: Some(record.material_name.clone().map_or(record.material.into(), MaterialRef::Named)),
                sensor: Some(record.sensor),
                ..ColliderDef::new(record.form.shape(&registry.geometry).clone(), record.position)
            }
        };
        let parts = Vec::from_iter(colliders.iter().map(part));
        let mass = registry.distribution_of(colliders.iter().map(|&slot| &registry.colliders[slot])).0.mass;
        let ColliderDef { shape, position, rotation, material, .. } = parts[0].clone();
        let is_whole = parts.len() == 1 && (is_element || (position, rotation) == (Vec3::ZERO, Quat::IDENTITY));
        let def = match is_whole {
            true => ItemDef { position, rotation, ..ItemDef::new(id, shape) },
            false => ItemDef::new(id, Shape::compound(parts)),
        };
        let def = ItemDef { kind: kind.map(Arc::from), material: material.unwrap_or_default(), ..def };
        let heft = Heft { mass, ..self.check_item(&def, None)? };
        self.expect_items(1)?;

        if is_element {
            self.demolish(&[object])
        } else {
            self.take_away(body)
        }
        let slot = self.insert_item(&def, heft);
        self.ledger.items.records[slot].condition = condition;
        self.show_item(
            slot,
            (wgsl::ITEM_WAITING, body),
            self.middle_of(slot, def.position, def.rotation),
            wgsl::ORDER_PLACE,
        );
        Ok(())
    }

    /// Turns an item into a dynamic body of the same id, shape and mass, at rest where the item is. Its contents spill.
    /// A body has no kind, quantity or data, so read those with [`item`](Self::item) first.
    pub fn item_to_body(&mut self, id: u64) -> Result<BodyHandle> {
        let _call = self.record(|| Call::ItemToBody(id));
        let slot = self.item_slot(id)?;
        let item = self.ledger.items.records[slot].clone();
        let inherited =
            Inherited { material: &item.material, layers: Layers::default(), sensor: false, report_touch: false };
        let mut colliders =
            self.new_colliders(1, |registry, records| registry.flatten(&item.shape, inherited, records))?;
        let scale = item.mass / self.ledger.registry.distribution_of(colliders.iter()).0.mass;
        colliders.iter_mut().for_each(|record| record.material.density *= scale as f32);

        self.bring_out(slot);
        self.move_item(slot, Some(Place::Moving));
        self.spill(slot);
        self.drop_riders(slot);
        let mut record = BodyRecord { condition: item.condition.clone(), ..BodyRecord::new(id, Motion::Dynamic) };
        record.condition.is_debris = item.litter.is_some_and(|(class, _)| class == LitterClass::Debris);
        let start = Start { pose: (-item.outline().0, Quat::IDENTITY), velocities: [Vec3::ZERO; 2], flags: 0 };
        let body = self.create(record, start);
        self.attach(body.slot(), colliders, wgsl::KEEP_VELOCITIES);
        // The command reads other items and writes a body, so it shares no submission with commands to those.
        self.flush();
        self.commands.item(wgsl::ITEM_EMBODY, slot, wgsl::Item { body: body.slot(), ..wgsl::Item::zeroed() });
        self.flush();
        self.forget_item(slot);
        self.weigh_holders();
        Ok(body)
    }
}
