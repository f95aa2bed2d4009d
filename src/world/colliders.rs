//! Changes which colliders a body has.

use bytemuck::Zeroable;

use super::World;
use crate::{
    gpu::shaders::Collider,
    model::{
        error::{Error, Result},
        handle::{BodyHandle, ColliderHandle},
        material::MaterialRef,
        shape::ColliderDef,
    },
    state::registry::ColliderRecord,
};

impl World {
    /// The colliders of a body, in the order in which they were added.
    pub fn colliders(&self, body: BodyHandle) -> Result<Vec<ColliderHandle>> {
        let slots = &self.registry.bodies[self.registry.body_slot(body)?].colliders;
        Ok(slots.iter().map(|&slot| ColliderHandle(self.registry.colliders.key_of(slot))).collect())
    }

    /// Adds a shape to a body, whose mass, centre of mass and inertia follow. Returns one handle per
    /// collider that the shape makes. Without a material, it is made of what the body's first collider is.
    pub fn add_collider(&mut self, body: BodyHandle, def: ColliderDef) -> Result<Vec<ColliderHandle>> {
        let slot = self.registry.body_slot(body)?;
        def.check()?;
        let first = &self.registry.colliders[self.registry.bodies[slot].colliders[0]];
        let inherited = || first.material_name.clone().map_or(first.material.into(), MaterialRef::Named);
        let records = self.registry.flatten(&def.shape, &def.material.unwrap_or_else(inherited))?;
        self.check_room(0, records.len() as u64, || "the new collider".to_owned())?;

        let known = self.registry.bodies[slot].colliders.len();
        let placed = records.into_iter().map(|record| record.placed(def.position, def.rotation.normalize()));
        self.attach(slot, placed.collect(), true);
        Ok(self.colliders(body)?.split_off(known))
    }

    /// Takes a collider off its body, whose mass, centre of mass and inertia follow.
    pub fn remove_collider(&mut self, collider: ColliderHandle) -> Result<()> {
        let slot = self.registry.collider_slot(collider)?;
        let body = self.registry.colliders[slot].body;
        let record = &mut self.registry.bodies[body];
        if record.colliders.len() == 1 {
            let problem = format_args!("is the last one of body {}; remove the body instead", record.id);
            return Err(Error::invalid("collider", problem));
        }
        record.colliders.retain(|&other| other != slot);
        self.registry.colliders.remove(slot, self.reusable_from());
        self.commands.write_collider(slot, Collider::zeroed());
        self.attach(body, Vec::new(), true);
        Ok(())
    }

    /// Adds colliders to a body and weighs it. If `is_change`, it had a mass before.
    pub(super) fn attach(&mut self, body: u32, colliders: Vec<ColliderRecord>, is_change: bool) {
        let registry = &mut self.registry;
        for record in colliders {
            registry.has_bounce |= record.material.restitution > 0.0;
            let slot = registry.colliders.insert(ColliderRecord { body, ..record }).slot;
            registry.bodies[body].colliders.push(slot);
            self.commands.write_collider(slot, registry.colliders[slot].to_gpu());
        }
        registry.revision += 1;
        self.commands.set_mass(body, &registry.weigh(body), is_change);
    }

    /// Sends a body's colliders again, so that their pairs are found anew.
    pub(super) fn rewrite_colliders(&mut self, body: u32) {
        for &slot in &self.registry.bodies[body].colliders {
            self.commands.write_collider(slot, self.registry.colliders[slot].to_gpu());
        }
    }
}
