//! What a click in the picture does.

use riprap::{
    Area, BlastDef, BodyDef, Bounce, ElementDef, GaugeDef, Hit, Query, Result, Shape, Shove, TNT_ENERGY, World,
    glam::Vec3,
};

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
    Kick,
    Dig,
    Drive,
}

/// The radius that a kick and a spade reach, in m, and the speed that a kick gives what it is aimed at, in m/s.
const KICK_RADIUS: f32 = 0.3;
const DIG_RADIUS: f32 = 0.7;
const KICK_SPEED: f32 = 6.0;
const STRONGEST_KICK: f32 = 200.0;
/// Something that bounces is thrown from no farther than this from what it is aimed at, in m.
const THROWING_RANGE: f32 = 5.0;

/// What the tools throw and set off.
pub struct Gear {
    /// The name of a bounce preset; without one, a steel ball.
    pub preset: Option<&'static str>,
    /// Of TNT.
    pub kilograms: f32,
    /// In m.
    pub radius: f32,
    pub is_by_radius: bool,
}

impl Default for Gear {
    fn default() -> Self {
        Self { preset: None, kilograms: 5.0, radius: 30.0, is_by_radius: false }
    }
}

impl Gear {
    fn blast_at(&self, position: Vec3) -> BlastDef {
        match self.is_by_radius {
            true => BlastDef::of_radius(position, self.radius),
            false => BlastDef::of_energy(position, self.kilograms * TNT_ENERGY),
        }
    }
}

impl Tool {
    /// Each with its label, and what it does.
    pub const ALL: [(Self, &str, &str); 10] = [
        (Self::Throw, "Throw", "Click to throw a ball, or something that bounces"),
        (Self::Add, "Add", "Click an element's face to add another like it"),
        (Self::Remove, "Remove", "Click an element to remove it"),
        (Self::Smash, "Smash", "Click a body or an element to break it"),
        (Self::Door, "Door", "Click a door to open or shut it"),
        (Self::Blast, "Blast", "Click to set a blast off"),
        (Self::Gauge, "Gauge", "Click to place a pressure gauge"),
        (Self::Kick, "Kick", "Click an item to kick it and those beside it"),
        (Self::Dig, "Dig", "Click a pile to dig into it"),
        (Self::Drive, "Drive", "Click a vehicle. WASD or arrows: drive. B: brake. L: load the nearest. U: unload."),
    ];

    /// `direction` is from the eye, and `id` is free for something new. Returns what to tell the user.
    pub fn apply(self, world: &mut World, orbit: &Orbit, direction: Vec3, id: u64, gear: &Gear) -> Result<String> {
        let bounce = gear.preset.and_then(Bounce::preset);
        if self == Self::Throw && bounce.is_none() {
            return throw(world, orbit, direction, id).map(|()| String::new());
        } else if self == Self::Kick {
            return kick(world, orbit.eye(), direction);
        }
        let Some(hit) = world.query_blocking(&[Query::ray(orbit.eye(), direction)])?.concat().pop() else {
            return Ok("Nothing is there.".to_owned());
        };
        let position = hit.position + CLEARANCE * hit.normal;
        let done = match (self, world.element(hit.id)) {
            (Self::Throw, _) => lob(world, &hit, direction, BodyDef { bounce, ..bouncing_thing(id, gear.preset) }),
            (Self::Dig, _) if !world.is_pile(hit.id) => return Ok("That is not a pile.".to_owned()),
            (Self::Dig, _) => world.dig(Area::new(hit.position, DIG_RADIUS)),
            (Self::Blast, _) => world.detonate(gear.blast_at(position)),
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

/// Larger than life, so that it can be seen.
fn bouncing_thing(id: u64, preset: Option<&str>) -> BodyDef {
    let (shape, color) = match preset {
        Some("casing") => (Shape::cylinder(0.035, 0.09), [214, 170, 60]),
        Some("rod") => (Shape::capsule(0.03, 0.3), [120, 124, 134]),
        Some("tennis_ball") => (Shape::sphere(0.09), [214, 236, 60]),
        _ => (Shape::sphere(0.12), [70, 200, 120]),
    };
    BodyDef::new(id, shape).made_of(riprap::Material { color, rolling_resistance: 0.05, ..Default::default() })
}

fn lob(world: &mut World, hit: &Hit, direction: Vec3, thing: BodyDef) -> Result<()> {
    let range = hit.distance.min(THROWING_RANGE);
    let velocity = direction * range / FLIGHT_TIME - world.settings().gravity * FLIGHT_TIME / 2.0;
    world.spawn(thing.at(hit.position - direction * range).moving(velocity)).map(drop)
}

fn kick(world: &mut World, eye: Vec3, direction: Vec3) -> Result<String> {
    let aim = [Query::ray(eye, direction)];
    let wall = world.query_blocking(&aim)?.concat().pop().map_or(f32::MAX, |hit| hit.distance);
    let seen = world.query_items_blocking(&aim)?.concat().into_iter().find(|hit| hit.distance <= wall);
    let Some((hit, item)) = seen.and_then(|hit| Some((hit, world.item(hit.id)?))) else {
        return Ok("No item is there.".to_owned());
    };
    let impulse = (direction.with_y(0.0).normalize_or_zero() + 0.4 * Vec3::Y)
        * (KICK_SPEED * item.mass as f32).min(STRONGEST_KICK);
    world.shove_items(Shove { position: hit.position, radius: KICK_RADIUS, impulse })?;
    Ok(format!(
        "Item {}: {} × {}, {:.2} kg",
        item.id,
        item.quantity,
        item.kind.as_deref().unwrap_or("no kind"),
        item.mass
    ))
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
