//! Adds, tunes and removes joints.

use glam::{Quat, Vec3};

use super::{World, recording::Call};
use crate::{
    gpu::shaders as wgsl,
    model::{
        body::Motion,
        check,
        error::{Error, Result},
        handle::JointHandle,
        joint::{JointDef, Motor},
    },
    state::joint::{JointRecord, Role},
};

impl World {
    /// Joins two bodies as they lie now, or a body and the world. A joint to an element loads it, and goes with it.
    pub fn add_joint(&mut self, def: JointDef) -> Result<JointHandle> {
        let _call = self.record(|| Call::AddJoint(def));
        def.check()?;
        let registry = &self.ledger.registry;
        registry.check_id_is_free(def.id)?;
        let body = registry.body_with_id("body", def.body)?.slot();
        let to = def.to.map_or(Ok(0), |id| registry.body_with_id("to", id).map(|handle| handle.slot()))?;
        [body, to].into_iter().try_for_each(|slot| self.check_is_no_cargo(slot))?;
        if body == to {
            return Err(Error::invalid("to", format_args!("is part of the same body as {}", def.body)));
        }
        let element = |field, id: u64, body: u32| match registry.elements_by_id.get(&id) {
            None if registry.bodies[body].chunk.is_some() => {
                Err(Error::invalid(field, format_args!("{id} is made of a structure's elements; name one of those")))
            }
            collider => Ok(collider.copied().unwrap_or(0)),
        };
        let elements = [def.to.map_or(Ok(0), |id| element("to", id, to))?, element("body", def.body, body)?];
        self.check_room(self.needs(0, 0, 1), || format!("joint {}", def.id))?;

        // The lister's colliders are sent again, which disturbs least on a small body that can move.
        let bulk = |slot: u32| {
            let record = &registry.bodies[slot];
            (record.motion != Motion::Dynamic, record.colliders.len() + record.joints.len())
        };
        let lister = if to == 0 || def.lets_collide() { 0 } else { std::cmp::min_by_key(body, to, |&slot| bulk(slot)) };
        let frame = Quat::from_rotation_arc(Vec3::X, check::direction("axis", def.axis)?);
        let ends = [(def.to_anchor.unwrap_or(def.anchor), frame), (def.anchor, frame)];
        let handle = self.make_joint(
            JointRecord { bodies: [to, body], elements, role: Role::Joint { def, lister } },
            ends,
            wgsl::JOINT_CREATE_IN_WORLD,
        );
        self.ledger.registry.joints_by_id.insert(def.id, handle);
        Ok(handle)
    }

    pub(super) fn make_joint(&mut self, record: JointRecord, ends: [(Vec3, Quat); 2], action: u32) -> JointHandle {
        let registry = &mut self.ledger.registry;
        let bodies = record.bodies;
        let handle = JointHandle(registry.joints.insert(record));
        let slot = handle.0.slot;
        bodies.into_iter().filter(|&body| body != 0).for_each(|body| registry.bodies[body].joints.push(slot));
        self.commands.create_joint(slot, &registry.joints[slot], ends, action, self.ledger.step + 1);
        self.stir_joint(slot, true);
        handle
    }

    /// Removes a joint. Its bodies wake, and collide with each other again.
    pub fn remove_joint(&mut self, joint: JointHandle) -> Result<()> {
        let _call = self.record(|| Call::RemoveJoint(joint));
        self.undo_joint(self.ledger.registry.joint_slot(joint)?);
        Ok(())
    }

    pub(super) fn undo_joint(&mut self, slot: u32) {
        let reusable_from = self.reusable_from();
        let registry = &mut self.ledger.registry;
        for body in registry.joints[slot].bodies.into_iter().filter(|&body| body != 0) {
            registry.bodies[body].joints.retain(|&other| other != slot);
        }
        if let Some(def) = registry.joints[slot].def() {
            registry.joints_by_id.remove(&def.id);
        }
        registry.joints.remove(slot, reusable_from);
        self.commands.remove_joint(slot);
        self.stir_joint(slot, true);
    }

    /// Wakes a joint's dynamic bodies. If it has come or gone, so has its bar on their collisions.
    pub(super) fn stir_joint(&mut self, slot: u32, came_or_went: bool) {
        let registry = &self.ledger.registry;
        let (bodies, lister) = (registry.joints[slot].bodies, registry.joints[slot].lister());
        let dynamic = bodies.into_iter().filter(|&body| body != 0 && registry.bodies[body].motion == Motion::Dynamic);
        dynamic.for_each(|body| self.commands.wake(body));
        if let Some(lister) = lister.filter(|_| came_or_went) {
            self.relist_excluded(lister);
        }
    }

    pub(super) fn relist_excluded(&mut self, lister: u32) {
        self.ledger.registry.list_excluded(lister, self.reusable_from());
        self.rewrite_colliders(lister);
    }

    /// The joint with your id `id`. A broken joint's handle goes stale after the lag.
    pub fn find_joint(&self, id: u64) -> Option<JointHandle> {
        self.ledger.registry.joints_by_id.get(&id).copied()
    }

    /// Starts, changes or stops a joint's motor.
    pub fn set_motor(&mut self, joint: JointHandle, motor: Option<Motor>) -> Result<()> {
        let _call = self.record(|| Call::SetMotor(joint, motor));
        self.retune(joint, |def| JointDef { motor, ..def })
    }

    /// Changes a joint's limits; see [`JointDef::limits`].
    pub fn set_limits(&mut self, joint: JointHandle, limits: Option<[f32; 2]>) -> Result<()> {
        let _call = self.record(|| Call::SetLimits(joint, limits));
        self.retune(joint, |def| JointDef { limits, ..def })
    }

    fn retune(&mut self, joint: JointHandle, change: impl FnOnce(JointDef) -> JointDef) -> Result<()> {
        let slot = self.ledger.registry.joint_slot(joint)?;
        let record = &mut self.ledger.registry.joints[slot];
        let Role::Joint { def, .. } = &mut record.role else { return Err(Error::StaleHandle("joint")) };
        let changed = change(*def);
        changed.check()?;
        if std::mem::replace(def, changed) != changed {
            self.commands.tune_joint(slot, record.tuning(0));
            self.stir_joint(slot, false);
        }
        Ok(())
    }
}
