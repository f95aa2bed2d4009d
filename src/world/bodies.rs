//! Adds, removes, moves and pushes bodies.

use glam::{Quat, Vec3};

use super::World;
use crate::{
    model::{
        body::{BodyDef, Motion},
        check,
        error::{Error, Result},
        handle::BodyHandle,
    },
    state::registry::BodyRecord,
};

impl World {
    /// Adds a body.
    pub fn spawn(&mut self, def: BodyDef) -> Result<BodyHandle> {
        def.check()?;
        if self.registry.by_id.contains_key(&def.id) {
            return Err(Error::invalid("id", format_args!("{} is already in use", def.id)));
        }
        let colliders = self.registry.flatten(&def.shape, &def.material)?;
        self.check_room(1, colliders.len() as u64, || format!("body {}", def.id))?;

        let record = BodyRecord {
            id: def.id,
            motion: def.motion,
            gravity_scale: def.gravity_scale,
            mass: 0.0,
            colliders: Vec::new(),
        };
        let handle = BodyHandle(self.registry.bodies.insert(record));
        self.registry.by_id.insert(def.id, handle);
        self.commands.create(handle.slot(), &def);
        self.attach(handle.slot(), colliders, false);
        Ok(handle)
    }

    /// Removes a body. What rested on it wakes. Its id is free again at once.
    pub fn remove(&mut self, body: BodyHandle) -> Result<()> {
        let slot = self.registry.body_slot(body)?;
        self.commands.remove(slot);
        self.forget(slot);
        Ok(())
    }

    /// The step from which a slot that is given up now may be used again: once the next step has
    /// cleared it on the GPU, and that step's reports are in.
    pub(super) fn reusable_from(&self) -> u64 {
        self.step + 1 + self.settings.lag_steps()
    }

    /// Drops the host's record of a body.
    pub(super) fn forget(&mut self, slot: u32) {
        let reusable_from = self.reusable_from();
        let registry = &mut self.registry;
        registry.by_id.remove(&registry.bodies[slot].id);
        for collider in std::mem::take(&mut registry.bodies[slot].colliders) {
            registry.colliders.remove(collider, reusable_from);
        }
        registry.bodies.remove(slot, reusable_from);
        registry.revision += 1;
    }

    /// The body with your id `id`.
    pub fn find(&self, id: u64) -> Option<BodyHandle> {
        self.registry.by_id.get(&id).copied()
    }

    /// Whether the handle is still good. That of a body which left the world goes stale after the lag.
    pub fn contains(&self, body: BodyHandle) -> bool {
        self.registry.bodies.contains(body.0)
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.registry.bodies.len()
    }

    /// Your id for the body.
    pub fn id(&self, body: BodyHandle) -> Result<u64> {
        Ok(self.registry.bodies[self.registry.body_slot(body)?].id)
    }

    /// The body's mass, in kg.
    pub fn mass(&self, body: BodyHandle) -> Result<f32> {
        Ok(self.registry.bodies[self.registry.body_slot(body)?].mass)
    }

    /// What moves the body.
    pub fn motion(&self, body: BodyHandle) -> Result<Motion> {
        Ok(self.registry.bodies[self.registry.body_slot(body)?].motion)
    }

    /// Makes a body dynamic, fixed or kinematic.
    pub fn set_motion(&mut self, body: BodyHandle, motion: Motion) -> Result<()> {
        let slot = self.registry.body_slot(body)?;
        if std::mem::replace(&mut self.registry.bodies[slot].motion, motion) != motion {
            self.commands.set_motion(slot, motion);
            self.rewrite_colliders(slot);
        }
        Ok(())
    }

    /// Puts a body somewhere else at once. It keeps its velocity, and pushes nothing on the way.
    pub fn set_pose(&mut self, body: BodyHandle, position: Vec3, rotation: Quat) -> Result<()> {
        self.commands.set_pose(self.registry.body_slot(body)?, check::pose(position, rotation)?);
        Ok(())
    }

    /// Moves a kinematic body to a pose over the next step, carrying and pushing what it touches.
    pub fn move_to(&mut self, body: BodyHandle, position: Vec3, rotation: Quat) -> Result<()> {
        self.commands.move_to(self.slot_if(body, &[Motion::Kinematic])?, check::pose(position, rotation)?);
        Ok(())
    }

    /// Sets the velocity of a body's centre of mass, in m/s.
    pub fn set_velocity(&mut self, body: BodyHandle, velocity: Vec3) -> Result<()> {
        check::vector("velocity", velocity, check::FASTEST)?;
        self.commands.set_velocity(self.slot_if(body, &[Motion::Dynamic, Motion::Kinematic])?, Some(velocity), None);
        Ok(())
    }

    /// Sets a body's spin, in rad/s about world axes.
    pub fn set_angular_velocity(&mut self, body: BodyHandle, angular_velocity: Vec3) -> Result<()> {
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
        check::vector("impulse", impulse, check::STRONGEST)?;
        self.commands.impulse(self.slot_if(body, &[Motion::Dynamic])?, impulse, Vec3::ZERO);
        Ok(())
    }

    /// Pushes a dynamic body at a point in the world, in N s.
    pub fn apply_impulse_at(&mut self, body: BodyHandle, impulse: Vec3, point: Vec3) -> Result<()> {
        check::vector("impulse", impulse, check::STRONGEST)?;
        check::vector("point", point, check::FARTHEST)?;
        self.commands.impulse_at(self.slot_if(body, &[Motion::Dynamic])?, impulse, point);
        Ok(())
    }

    /// Spins a dynamic body up, in N m s about world axes.
    pub fn apply_angular_impulse(&mut self, body: BodyHandle, impulse: Vec3) -> Result<()> {
        check::vector("impulse", impulse, check::STRONGEST)?;
        self.commands.impulse(self.slot_if(body, &[Motion::Dynamic])?, Vec3::ZERO, impulse);
        Ok(())
    }

    /// Pushes a dynamic body at its centre of mass with the impulse of a force, in N, over one step.
    pub fn apply_force(&mut self, body: BodyHandle, force: Vec3) -> Result<()> {
        check::vector("force", force, check::STRONGEST)?;
        self.apply_impulse(body, force * self.settings.step_time())
    }

    /// Wakes a body, and the sleepers around it.
    pub fn wake(&mut self, body: BodyHandle) -> Result<()> {
        self.commands.wake(self.registry.body_slot(body)?);
        Ok(())
    }

    fn slot_if(&self, body: BodyHandle, allowed: &[Motion]) -> Result<u32> {
        let slot = self.registry.body_slot(body)?;
        let BodyRecord { id, motion, .. } = self.registry.bodies[slot];
        if allowed.contains(&motion) {
            return Ok(slot);
        }
        let allowed: Vec<String> = allowed.iter().map(|motion| format!("{motion:?}")).collect();
        let problem = format!("must be {}, but body {id} is {motion:?}", allowed.join(" or "));
        Err(Error::invalid("motion", problem.to_lowercase()))
    }
}
