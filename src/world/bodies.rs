//! Adds, removes, moves and pushes bodies.

use glam::{Quat, Vec3};

use super::{World, colliders::check_has_mass, recording::Call};
use crate::{
    assembly::damage::Condition,
    gpu::shaders as wgsl,
    model::{
        body::{BodyDef, Motion},
        check,
        error::{Error, Result},
        event::EventKind,
        handle::BodyHandle,
    },
    state::{
        collider::Inherited,
        commands::Start,
        registry::{BodyRecord, Duty},
    },
};

impl World {
    /// Adds a body.
    pub fn spawn(&mut self, def: BodyDef) -> Result<BodyHandle> {
        let _call = self.record(|| Call::Spawn(def.clone()));
        def.check()?;
        self.ledger.registry.check_id_is_free(def.id)?;
        self.ledger.registry.part_lists.check_name(&def.parts)?;
        self.check_bounce(def.bounce.as_ref())?;
        let BodyDef {
            id,
            motion,
            gravity_scale,
            lock_rotation,
            can_sleep,
            report_sleep,
            layers,
            sensor,
            report_touch,
            ..
        } = def;
        let colliders = self.new_colliders(1, |registry, records| {
            registry.flatten(
                &def.shape,
                Inherited { material: &def.material, layers, sensor, report_touch },
                records,
            )?;
            check_has_mass(motion, records.iter())
        })?;

        let condition = Condition::new(&def.parts, def.immune, def.debris);
        let record = BodyRecord {
            gravity_scale,
            lock_rotation,
            can_sleep,
            report_sleep,
            condition,
            bounce: def.bounce.clone().map(Box::new),
            ..BodyRecord::new(id, motion)
        };
        let start = Start {
            pose: (def.position, def.rotation.normalize()),
            velocities: [def.velocity, def.angular_velocity],
            flags: 0,
        };
        let handle = self.create(record, start);
        self.attach(handle.slot(), colliders, wgsl::KEEP_VELOCITIES);
        if def.bounce.is_some() {
            self.send_throw(handle.slot(), wgsl::BOUNCE_ARMED, 0);
        }
        Ok(handle)
    }

    /// Adds a body that has no colliders yet.
    pub(super) fn create(&mut self, record: BodyRecord, start: Start) -> BodyHandle {
        record.chunk.iter().for_each(|chunk| self.ledger.graph.count_body(chunk.structure, 1));
        let registry = &mut self.ledger.registry;
        let handle = BodyHandle(registry.bodies.insert(record));
        registry.bodies_by_id.insert(registry.bodies[handle.slot()].id, handle);
        self.commands.create(handle.slot(), &registry.bodies[handle.slot()], start);
        handle
    }

    /// Removes a body, with its joints and elements. What rested on it wakes. Its id is free again at once.
    /// A cube sets its items down, and a carrier drops its cargo.
    pub fn remove(&mut self, body: BodyHandle) -> Result<()> {
        let _call = self.record(|| Call::Remove(body));
        self.take_away(self.check_is_no_pile(self.ledger.registry.body_slot(body)?)?);
        Ok(())
    }

    pub(super) fn take_away(&mut self, slot: u32) {
        self.part_from_stack(slot);
        self.commands.remove(slot);
        self.forget(slot, |id| EventKind::Removed { id });
    }

    /// Drops the host's record of a body. The GPU reports the body, and `event` its elements.
    pub(super) fn forget(&mut self, slot: u32, event: fn(u64) -> EventKind) {
        self.forget_vehicle(slot);
        self.forget_debris(slot);
        self.forget_compartments(slot);
        self.forget_elements(slot, event);
        for collider in std::mem::take(&mut self.ledger.registry.bodies[slot].colliders) {
            self.forget_collider(collider);
        }
        for joint in std::mem::take(&mut self.ledger.registry.bodies[slot].joints) {
            self.undo_joint(joint);
        }
        let reusable_from = self.reusable_from();
        let registry = &mut self.ledger.registry;
        registry.bodies_by_id.remove(&registry.bodies[slot].id);
        registry.bodies.remove(slot, reusable_from);
    }

    /// The body with your id `id`, or the one that the element with this id is part of now.
    pub fn find(&self, id: u64) -> Option<BodyHandle> {
        self.ledger.registry.find(id)
    }

    /// Whether the handle is still good. That of a body which left the world goes stale after the lag.
    pub fn contains(&self, body: BodyHandle) -> bool {
        self.ledger.registry.bodies.contains(body.0)
    }

    /// How many bodies there are, not counting cubes and piles.
    pub fn body_count(&self) -> usize {
        self.ledger.registry.bodies.len() - self.ledger.items.cubes.len() - self.ledger.piles.tiles.len()
    }

    /// Your id for the body.
    pub fn id(&self, body: BodyHandle) -> Result<u64> {
        Ok(self.ledger.registry.bodies[self.ledger.registry.body_slot(body)?].id)
    }

    /// The body's mass, in kg. That of a dynamic one includes the items that rest on it.
    pub fn mass(&self, body: BodyHandle) -> Result<f32> {
        let (slot, fleet) = (self.ledger.registry.body_slot(body)?, &self.ledger.fleet);
        Ok(fleet.carrier_of(slot).map_or(self.ledger.registry.bodies[slot].mass, |_| fleet.laden_mass(slot)))
    }

    /// What moves the body.
    pub fn motion(&self, body: BodyHandle) -> Result<Motion> {
        Ok(self.ledger.registry.bodies[self.ledger.registry.body_slot(body)?].motion)
    }

    /// Makes a body dynamic, fixed or kinematic.
    pub fn set_motion(&mut self, body: BodyHandle, motion: Motion) -> Result<()> {
        let _call = self.record(|| Call::SetMotion(body, motion));
        let slot = self.ledger.registry.body_slot(body)?;
        self.check_is_plain(slot)?;
        let registry = &self.ledger.registry;
        check_has_mass(motion, registry.bodies[slot].colliders.iter().map(|&collider| &registry.colliders[collider]))?;
        if std::mem::replace(&mut self.ledger.registry.bodies[slot].motion, motion) != motion {
            self.commands.set_motion(slot, motion);
            self.rewrite_colliders(slot);
            if self.upset_payloads(slot) {
                self.commands.set_mass(slot, &self.ledger.registry.weigh(slot), wgsl::KEEP_MATERIAL_VELOCITY);
            }
        }
        Ok(())
    }

    /// Puts a body somewhere else at once. It keeps its velocity, and pushes nothing on the way.
    pub fn set_pose(&mut self, body: BodyHandle, position: Vec3, rotation: Quat) -> Result<()> {
        let _call = self.record(|| Call::SetPose(body, position, rotation));
        let (slot, pose) = (self.ledger.registry.body_slot(body)?, check::pose(position, rotation)?);
        self.check_is_no_pile(slot)?;
        self.check_is_no_cargo(slot)?;
        self.upset_payloads(slot);
        if self.commands.joints.iter().any(|command| command.bodies.contains(&slot)) {
            self.flush();
        }
        self.commands.set_pose(slot, pose);
        if let BodyRecord { chunk: Some(chunk), motion: Motion::Fixed, .. } = self.ledger.registry.bodies[slot]
            && std::mem::replace(&mut self.ledger.graph.structures[chunk.structure].rotation, pose.1) != pose.1
        {
            self.ledger.graph.reweigh(Some(chunk.structure));
        }
        Ok(())
    }

    /// Moves a kinematic body to a pose over the next step, carrying and pushing what it touches.
    pub fn move_to(&mut self, body: BodyHandle, position: Vec3, rotation: Quat) -> Result<()> {
        let _call = self.record(|| Call::MoveTo(body, position, rotation));
        self.commands.move_to(self.slot_if(body, &[Motion::Kinematic])?, check::pose(position, rotation)?);
        Ok(())
    }

    /// Sets the velocity of a body's centre of mass, in m/s.
    pub fn set_velocity(&mut self, body: BodyHandle, velocity: Vec3) -> Result<()> {
        let _call = self.record(|| Call::SetVelocity(body, velocity));
        check::vector("velocity", velocity, check::FASTEST)?;
        self.commands.set_velocity(self.slot_if(body, &[Motion::Dynamic, Motion::Kinematic])?, Some(velocity), None);
        Ok(())
    }

    /// Sets a body's spin, in rad/s about world axes.
    pub fn set_angular_velocity(&mut self, body: BodyHandle, angular_velocity: Vec3) -> Result<()> {
        let _call = self.record(|| Call::SetAngularVelocity(body, angular_velocity));
        check::vector("angular_velocity", angular_velocity, check::FASTEST)?;
        self.commands.set_velocity(
            self.slot_if(body, &[Motion::Dynamic, Motion::Kinematic])?,
            None,
            Some(angular_velocity),
        );
        Ok(())
    }

    /// Pushes a dynamic body at its centre of mass, in N s.
    pub fn apply_impulse(&mut self, body: BodyHandle, impulse: Vec3) -> Result<()> {
        let _call = self.record(|| Call::ApplyImpulse(body, impulse));
        check::vector("impulse", impulse, check::STRONGEST)?;
        self.commands.impulse(self.slot_if(body, &[Motion::Dynamic])?, impulse, Vec3::ZERO);
        Ok(())
    }

    /// Pushes a dynamic body at a point in the world, in N s.
    pub fn apply_impulse_at(&mut self, body: BodyHandle, impulse: Vec3, point: Vec3) -> Result<()> {
        let _call = self.record(|| Call::ApplyImpulseAt(body, impulse, point));
        check::vector("impulse", impulse, check::STRONGEST)?;
        check::vector("point", point, check::FARTHEST)?;
        self.commands.impulse_at(self.slot_if(body, &[Motion::Dynamic])?, impulse, point);
        Ok(())
    }

    /// Spins a dynamic body up, in N m s about world axes.
    pub fn apply_angular_impulse(&mut self, body: BodyHandle, impulse: Vec3) -> Result<()> {
        let _call = self.record(|| Call::ApplyAngularImpulse(body, impulse));
        check::vector("impulse", impulse, check::STRONGEST)?;
        self.commands.impulse(self.slot_if(body, &[Motion::Dynamic])?, Vec3::ZERO, impulse);
        Ok(())
    }

    /// Pushes a dynamic body at its centre of mass with the impulse of a force, in N, over one step.
    pub fn apply_force(&mut self, body: BodyHandle, force: Vec3) -> Result<()> {
        check::vector("force", force, check::STRONGEST)?;
        self.apply_impulse(body, force * self.ledger.settings.step_time())
    }

    /// Wakes a body, and the sleepers around it.
    pub fn wake(&mut self, body: BodyHandle) -> Result<()> {
        let _call = self.record(|| Call::Wake(body));
        self.commands.wake(self.ledger.registry.body_slot(body)?);
        Ok(())
    }

    pub(super) fn check_is_plain(&self, slot: u32) -> Result<()> {
        let BodyRecord { id, chunk, duty, .. } = self.ledger.registry.bodies[slot];
        if duty == Duty::Vehicle {
            return Err(Error::invalid("body", format_args!("{id} is a vehicle; use the calls for those")));
        } else if !duty.is_plain() {
            return Err(Error::invalid("body", format_args!("{id} is a cube or a pile, which the engine shapes")));
        }
        chunk.map_or(Ok(()), |_| {
            Err(Error::invalid("body", format_args!("{id} is made of a structure's elements; edit those instead")))
        })
    }

    pub(super) fn check_is_no_pile(&self, slot: u32) -> Result<u32> {
        let id = self.ledger.registry.bodies[slot].id;
        let refused = || Error::invalid("body", format_args!("{id} is a part of a pile; dig or consume that instead"));
        (!self.is_pile(id)).then_some(slot).ok_or_else(refused)
    }

    /// For a body that has been moved, or moves in another way now. Says whether items or piles rest on it.
    fn upset_payloads(&mut self, slot: u32) -> bool {
        let registry = &mut self.ledger.registry;
        let known = registry.payloads.upset.len();
        if !registry.payloads.all.is_empty() {
            registry.bodies[slot].colliders.iter().for_each(|&collider| registry.payloads.upset(collider));
        }
        registry.payloads.upset.len() > known
    }

    pub(super) fn slot_if(&self, body: BodyHandle, allowed: &[Motion]) -> Result<u32> {
        let slot = self.ledger.registry.body_slot(body)?;
        self.check_is_no_cargo(slot)?;
        let BodyRecord { id, motion, .. } = self.ledger.registry.bodies[slot];
        if allowed.contains(&motion) {
            return Ok(slot);
        }
        let allowed: Vec<String> = allowed.iter().map(|motion| format!("{motion:?}")).collect();
        let problem = format!("must be {}, but body {id} is {motion:?}", allowed.join(" or "));
        Err(Error::invalid("motion", problem.to_lowercase()))
    }
}
