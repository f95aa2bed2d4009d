//! Drags a body after the pointer. It is given a velocity and not a pose, so that walls stop it.

use riprap::{BodyHandle, Motion, Result, World, glam::Vec3};

use super::Ray;

/// The share of the gap that is closed in one second, and the most speed for it, in m/s.
const PULL: f32 = 10.0;
const FASTEST: f32 = 40.0;
/// What one frame leaves of the body's spin.
const SPIN_KEPT: f32 = 0.8;

pub struct Grip {
    body: BodyHandle,
    /// In the body's frame.
    point: Vec3,
    /// From the eye, in m.
    distance: f32,
}

impl Grip {
    /// On the dynamic body that the ray meets, if any.
    pub fn along(world: &mut World, ray: Ray) -> Result<Option<Self>> {
        let is_loose = |world: &World, body| world.motion(body).is_ok_and(|motion| motion == Motion::Dynamic);
        let Some(hit) = ray.first_hit(world)?.filter(|hit| is_loose(world, hit.body)) else { return Ok(None) };
        let state = world.body_blocking(hit.body)?;
        let point = state.rotation.inverse() * (hit.position - state.position);
        Ok(Some(Self { body: hit.body, point, distance: hit.distance }))
    }

    /// A body that has broken or gone is let be.
    pub fn pull(&self, world: &mut World, ray: Ray) -> Result<()> {
        if !world.contains(self.body) {
            return Ok(());
        }
        let state = world.body_blocking(self.body)?;
        let gap = ray.origin + ray.direction * self.distance - state.position - state.rotation * self.point;
        world.set_velocity(self.body, (PULL * gap).clamp_length_max(FASTEST))?;
        world.set_angular_velocity(self.body, SPIN_KEPT * state.angular_velocity)
    }
}
