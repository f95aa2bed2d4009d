//! What a click in the picture does.

use riprap::{BlastDef, BodyDef, ElementDef, GaugeDef, Hit, Query, Result, Shape, TNT_ENERGY, World, glam::Vec3};

use crate::picture::Orbit;

/// A ball's radius as a share of the camera's distance, and the time that it takes to cover that, in s.
const BALL_SHARE: f32 = 0.022;
const FLIGHT_TIME: f32 = 0.6;
/// Blasts and gauges are put this far off the surface that was clicked, in m.
const CLEARANCE: f32 = 0.3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Throw,
    Add,
    Remove,
    Smash,
    Door,
    Blast,
    Gauge,
}

/// What the blast tool sets off.
pub struct Charge {
    /// Of TNT.
    pub kilograms: f32,
    /// In m.
    pub radius: f32,
    pub is_by_radius: bool,
}

impl Default for Charge {
    fn default() -> Self {
        Self { kilograms: 5.0, radius: 30.0, is_by_radius: false }
    }
}

impl Charge {
    fn at(&self, position: Vec3) -> BlastDef {
        match self.is_by_radius {
            true => BlastDef::of_radius(position, self.radius),
            false => BlastDef::of_energy(position, self.kilograms * TNT_ENERGY),
        }
    }
}

impl Tool {
    /// Each with its label, and what it does.
    pub const ALL: [(Self, &str, &str); 7] = [
        (Self::Throw, "Throw", "Click to throw a ball"),
        (Self::Add, "Add", "Click an element's face to add another like it"),
        (Self::Remove, "Remove", "Click an element to remove it"),
        (Self::Smash, "Smash", "Click a body or an element to break it"),
        (Self::Door, "Door", "Click a door to open or shut it"),
        (Self::Blast, "Blast", "Click to set a blast off"),
        (Self::Gauge, "Gauge", "Click to place a pressure gauge"),
    ];

    /// `direction` is from the eye, and `id` is free for something new. Returns what to tell the user.
    pub fn apply(self, world: &mut World, orbit: &Orbit, direction: Vec3, id: u64, charge: &Charge) -> Result<String> {
        if self == Self::Throw {
            return throw(world, orbit, direction, id).map(|()| String::new());
        }
        let Some(hit) = world.query_blocking(&[Query::ray(orbit.eye(), direction)])?.concat().pop() else {
            return Ok("Nothing is there.".to_owned());
        };
        let position = hit.position + CLEARANCE * hit.normal;
        let done = match (self, world.element(hit.id)) {
            (Self::Blast, _) => world.detonate(charge.at(position)),
            (Self::Gauge, _) => world.add_gauge(GaugeDef { id, position }),
            (Self::Smash, _) if world.health(hit.id)?.is_none() => return Ok("That cannot break.".to_owned()),
            (Self::Smash, _) => world.destroy(hit.id),
            (_, None) => return Ok("That is not part of a structure.".to_owned()),
            (Self::Remove, _) => world.remove_elements(&[hit.id]),
            (Self::Door, Some(door)) => world.set_door(hit.id, door.open != Some(true)),
            _ => return add_beside(world, &hit, id),
        };
        done.map(|()| String::new())
    }
}

/// Aims high by as much as gravity will pull the ball down on its way.
fn throw(world: &mut World, orbit: &Orbit, direction: Vec3, id: u64) -> Result<()> {
    let radius = BALL_SHARE * orbit.distance;
    let lift = -world.settings().gravity * FLIGHT_TIME / 2.0;
    let velocity = (direction * orbit.distance / FLIGHT_TIME + lift).clamp_length_max(400.0);
    let ball = BodyDef::new(id, Shape::sphere(radius)).made_of("steel");
    world.spawn(ball.at(orbit.eye() + 4.0 * radius * direction).moving(velocity)).map(drop)
}

fn add_beside(world: &mut World, hit: &Hit, id: u64) -> Result<String> {
    let is_main = |structure, body| world.structure(structure).is_some_and(|own| own.body == body);
    let Some(old) = world.element(hit.id).filter(|old| is_main(old.structure, old.body)) else {
        return Ok("That has come loose.".to_owned());
    };
    let normal = (world.body_blocking(old.body)?.rotation * old.rotation).inverse() * hit.normal;
    let side = Vec3::AXES[normal.abs().max_position()] * normal.signum();
    let position = old.centre + old.rotation * (2.0 * side * old.half_extents);
    let new = ElementDef {
        rotation: old.rotation,
        ..ElementDef::cuboid(id, old.half_extents, position).made_of(old.material)
    };
    let worst = world.assess_blocking(old.structure, &new)?.worst_share;
    world.add_elements(old.structure, &[new], &[])?;
    Ok(worst.map_or("Nothing holds it.".to_owned(), |share| {
        format!("The worst bond is at {:.0}% of its strength.", 100.0 * share)
    }))
}
