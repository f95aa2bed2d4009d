//! Changes which colliders a body has, and what they collide with.

use bytemuck::Zeroable;

use super::{World, recording::Call};
use crate::{
    gpu::shaders::{self as wgsl, Collider},
    model::{
        body::{Layers, Motion},
        error::{Error, Result},
        handle::{BodyHandle, ColliderHandle},
        material::MaterialRef,
        shape::ColliderDef,
    },
    state::{
        collider::{ColliderRecord, Inherited},
        registry::Registry,
    },
};

/// Meshes and heightfields have no mass.
pub(super) fn check_has_mass<'a>(
    motion: Motion,
    mut colliders: impl Iterator<Item = &'a ColliderRecord>,
) -> Result<()> {
    if motion == Motion::Dynamic && colliders.all(|collider| collider.is_surface) {
        let problem =
            "a mesh or heightfield has no mass, so its body cannot be dynamic; make it fixed, or use `concave`";
        return Err(Error::invalid("motion", problem));
    }
    Ok(())
}

impl World {
    /// The colliders of a body, in the order in which they were added.
    pub fn colliders(&self, body: BodyHandle) -> Result<Vec<ColliderHandle>> {
        let registry = &self.ledger.registry;
        let slots = &registry.bodies[registry.body_slot(body)?].colliders;
        Ok(slots.iter().map(|&slot| ColliderHandle(registry.colliders.key_of(slot))).collect())
    }

    /// Adds a shape to a body, whose mass, centre of mass and inertia follow. Returns one handle per
    /// collider that the shape makes. What the definition leaves open is as on the body's first collider.
    pub fn add_collider(&mut self, body: BodyHandle, def: ColliderDef) -> Result<Vec<ColliderHandle>> {
        let _call = self.record(|| Call::AddCollider(body, def.clone()));
        let registry = &self.ledger.registry;
        let slot = registry.body_slot(body)?;
        self.check_is_plain(slot)?;
        def.check()?;
        let known = registry.bodies[slot].colliders.len();
        let first = registry.colliders[registry.bodies[slot].colliders[0]].clone();
        let material = &first.material_name.map_or(first.material.into(), MaterialRef::Named);
        let inherited =
            Inherited { material, layers: first.layers, sensor: first.sensor, report_touch: first.report_touch };
        let records = self.new_colliders(0, |registry, records| registry.flatten_part(&def, inherited, records))?;
        self.attach(slot, records, wgsl::KEEP_MATERIAL_VELOCITY);
        Ok(self.colliders(body)?.split_off(known))
    }

    /// The records that `flatten` makes, if it succeeds and they fit along with that many more `bodies`.
    pub(super) fn new_colliders(
        &mut self,
        bodies: u64,
        flatten: impl FnOnce(&mut Registry, &mut Vec<ColliderRecord>) -> Result<()>,
    ) -> Result<Vec<ColliderRecord>> {
        let mut records = Vec::new();
        let made = flatten(&mut self.ledger.registry, &mut records);
        let fits = made.and_then(|()| {
            self.check_room(self.needs(bodies, records.len() as u64, 0), || "the new colliders".to_owned())
        });
        fits.inspect_err(|_| self.ledger.registry.discard(&records)).map(|()| records)
    }

    /// Takes a collider off its body, whose mass, centre of mass and inertia follow.
    pub fn remove_collider(&mut self, collider: ColliderHandle) -> Result<()> {
        let _call = self.record(|| Call::RemoveCollider(collider));
        let registry = &self.ledger.registry;
        let slot = registry.collider_slot(collider)?;
        if registry.colliders[slot].element.is_some() {
            self.demolish(&[slot]);
            return Ok(());
        }
        let body = registry.colliders[slot].body;
        if registry.colliders[slot].fitting.is_some() {
            self.check_is_plain(body)?;
        }
        let record = &registry.bodies[body];
        let is_character = record.joints.first().is_some_and(|&joint| registry.joints[joint].def().is_none());
        if record.colliders[0] == slot && (record.colliders.len() == 1 || is_character) {
            let problem = format_args!(
                "is the last one of body {}, or a character's capsule; remove the body instead",
                record.id
            );
            return Err(Error::invalid("collider", problem));
        }
        let kept: Vec<u32> = record.colliders.iter().copied().filter(|&other| other != slot).collect();
        check_has_mass(record.motion, kept.iter().map(|&slot| &registry.colliders[slot]))?;

        self.lose_wall(slot);
        self.ledger.registry.bodies[body].colliders = kept;
        self.forget_collider(slot);
        self.commands.write_collider(slot, Collider::zeroed());
        self.attach(body, Vec::new(), wgsl::KEEP_MATERIAL_VELOCITY);
        Ok(())
    }

    /// Puts all of a body's colliders on other layers.
    pub fn set_layers(&mut self, body: BodyHandle, layers: Layers) -> Result<()> {
        let _call = self.record(|| Call::SetLayers(body, layers));
        let slot = self.ledger.registry.body_slot(body)?;
        self.check_is_no_cargo(slot)?;
        let registry = &mut self.ledger.registry;
        registry.bodies[slot].colliders.iter().for_each(|&collider| registry.colliders[collider].layers = layers);
        if let Some(chunk) = registry.bodies[slot].chunk
            && let structure = &mut self.ledger.graph.structures[chunk.structure]
            && structure.body == body.0
        {
            structure.layers = layers;
        }
        self.rewrite_colliders(slot);
        Ok(())
    }

    pub(super) fn forget_collider(&mut self, slot: u32) {
        let reusable_from = self.reusable_from();
        let registry = &mut self.ledger.registry;
        if registry.condition(&registry.colliders[slot]).is_debris {
            self.ledger.litter.remove(registry.id_of_collider(slot));
        }
        registry.payloads.upset(slot);
        registry.payloads.all.remove(&slot);
        registry.colliders[slot].form.release(&mut registry.geometry, reusable_from);
        registry.colliders.remove(slot, reusable_from);
        registry.revision += 1;
    }

    /// Adds colliders to a body and weighs it. `kept` is one of the shader's `KEEP_` constants.
    pub(super) fn attach(&mut self, body: u32, colliders: Vec<ColliderRecord>, kept: u32) {
        let registry = &mut self.ledger.registry;
        let known = registry.bodies[body].colliders.len();
        colliders.into_iter().for_each(|record| _ = registry.add_collider(body, record));
        let new = &registry.bodies[body].colliders[known..];
        new.iter().for_each(|&slot| self.commands.write_collider(slot, registry.gpu_collider(slot)));
        self.commands.set_mass(body, &registry.weigh(body), kept);
    }

    /// Sends a body's colliders again, so that their pairs are found anew, and wakes it.
    pub(super) fn rewrite_colliders(&mut self, body: u32) {
        let registry = &self.ledger.registry;
        registry.bodies[body]
            .colliders
            .iter()
            .for_each(|&slot| self.commands.write_collider(slot, registry.gpu_collider(slot)));
        self.commands.wake(body);
    }
}
