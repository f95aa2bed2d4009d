//! Makes a world from a save.

use super::{
    World,
    job::saved_columns,
    ledger::Ledger,
    save::{self, CacheKey, Logical, SavedBody, SavedJoint, bad_save},
};
use crate::{
    gpu::{
        buffers::bytes_of,
        context::Gpu,
        shaders::{self as wgsl, Collider, Column},
    },
    model::{
        error::Result,
        event::{Event, EventKind},
    },
    state::{commands::Start, storage::Storage},
};

impl World {
    /// A new world that goes on from a save. The saved world's handles are good in it.
    ///
    /// A save that is cut off, corrupt or from a newer release is refused.
    pub fn restore(gpu: &Gpu, save: &[u8]) -> Result<Self> {
        let (logical, mut cache) = save::SAVE.parts_of(save)?;
        let Logical::<Ledger> { mut ledger, bodies, joints, removing, debris, floods } =
            rmp_serde::from_slice(logical).map_err(bad_save)?;
        ledger.registry.rebuild()?;
        ledger.registry.items_by_id = ledger.items.records.iter().map(|(key, item)| (item.id, key.slot)).collect();
        let mut world = Self::on(gpu, ledger.settings)?;
        world.ledger = ledger;
        world.after_commands = true;

        let key = rmp_serde::from_read::<_, CacheKey>(&mut cache)
            .ok()
            .filter(|key| key.build == save::build_key(&key.layout));
        let needs = key.as_ref().map_or(world.needs(0, 0, 0), |key| key.layout);
        world.check_room(needs, || "the saved world".to_owned())?;
        match key {
            Some(key) => world.take_cache(&key, cache)?,
            None => {
                world.flight.make_room(needs);
                world.respawn(&bodies, &joints, &removing);
                world.restore_debris(debris);
                world.restore_water(&floods);
            }
        }
        world.flight.make_room(needs);
        Ok(world)
    }

    fn take_cache(&mut self, key: &CacheKey, mut cache: &[u8]) -> Result<()> {
        self.flight.storage = Storage::new(self.gpu(), key.layout);
        let buffers = &self.flight.storage.buffers;
        for &column in saved_columns(self.ledger.air.holds_grids()) {
            let size = bytes_of(column, key.layout.length_of(column)) as usize;
            let bytes = cache.split_off(..size).ok_or_else(|| bad_save("its cache is too short"))?;
            if column == Column::Colliders {
                // The geometry has been cooked again, into other rows.
                let registry = &self.ledger.registry;
                let mut colliders: Vec<Collider> = bytemuck::pod_collect_to_vec(bytes);
                for (key, _) in registry.colliders.iter() {
                    let Collider { geometry, excluded, .. } = registry.gpu_collider(key.slot);
                    let collider =
                        colliders.get_mut(key.slot as usize).ok_or_else(|| bad_save("its cache is too short"))?;
                    (collider.geometry, collider.excluded) = (geometry, excluded);
                }
                buffers.write(column, 0, &colliders);
            } else {
                buffers.write(column, 0, bytes);
            }
        }
        self.flight.forecast.commanded = self.ledger.registry.bodies.extent();
        Ok(())
    }

    /// Sends every body, collider and joint as commands, into the slots that they had.
    fn respawn(&mut self, bodies: &[SavedBody], joints: &[SavedJoint], removing: &[u32]) {
        let step = self.ledger.step + 1;
        for &SavedBody { slot, pose, velocities, slept, stops, wetness } in bodies {
            let registry = &mut self.ledger.registry;
            let flags = wetness | if slept { wgsl::BODY_SLEPT } else { 0 } | if stops { wgsl::BODY_STOPS } else { 0 };
            self.commands.create(slot, &registry.bodies[slot], Start { pose, velocities, flags });
            self.commands.set_mass(slot, &registry.weigh(slot), wgsl::KEEP_VELOCITIES);
            self.rewrite_colliders(slot);
        }
        for joint in joints {
            let record = &self.ledger.registry.joints[joint.slot];
            self.commands.create_joint(joint.slot, record, joint.ends, wgsl::JOINT_CREATE_IN_BODIES, step);
        }
        let ledger = &mut self.ledger;
        ledger.events.extend(
            removing
                .iter()
                .map(|&slot| Event { step, kind: EventKind::Removed { id: ledger.registry.bodies[slot].id } }),
        );
        ledger.forget_contacts();
        ledger.air.forget_grids(step);
    }
}
