//! Throws balls and things that bounce, and kicks items.

use riprap::{BodyDef, Bounce, Hit, Result, Shape, Shove, World, glam::Vec3};

use super::{Playback, Ray};
use crate::picture::Orbit;

/// A ball's radius as a share of the camera's distance, and the time that it takes to cover that, in s.
const BALL_SHARE: f32 = 0.022;
const FLIGHT_TIME: f32 = 0.6;
/// The radius that a kick reaches, in m, the speed that it gives what it is aimed at, in m/s, and its most impulse.
const KICK_RADIUS: f32 = 0.3;
const KICK_SPEED: f32 = 6.0;
const STRONGEST_KICK: f32 = 200.0;
/// Something that bounces is thrown from no farther than this from what it is aimed at, in m.
const THROWING_RANGE: f32 = 5.0;

/// Aims high by as much as gravity will pull the ball down on its way.
pub fn throw(world: &mut World, orbit: &Orbit, direction: Vec3, id: u64) -> Result<()> {
    let radius = BALL_SHARE * orbit.distance;
    let lift = -world.settings().gravity * FLIGHT_TIME / 2.0;
    let velocity = (direction * orbit.distance / FLIGHT_TIME + lift).clamp_length_max(400.0);
    let ball = BodyDef::new(id, Shape::sphere(radius)).made_of("steel");
    world.spawn(ball.at(orbit.eye() + 4.0 * radius * direction).moving(velocity)).map(drop)
}

/// Larger than life, so that it can be seen.
fn bouncing_thing(id: u64, preset: &str) -> BodyDef {
    let (shape, color) = match preset {
        "casing" => (Shape::cylinder(0.035, 0.09), [214, 170, 60]),
        "rod" => (Shape::capsule(0.03, 0.3), [120, 124, 134]),
        "tennis_ball" => (Shape::sphere(0.09), [214, 236, 60]),
        _ => (Shape::sphere(0.12), [70, 200, 120]),
    };
    BodyDef::new(id, shape).made_of(riprap::Material { color, rolling_resistance: 0.05, ..Default::default() })
}

pub fn lob(world: &mut World, hit: &Hit, direction: Vec3, id: u64, preset: &str) -> Result<()> {
    let thing = BodyDef { bounce: Bounce::preset(preset), ..bouncing_thing(id, preset) };
    let range = hit.distance.min(THROWING_RANGE);
    let velocity = direction * range / FLIGHT_TIME - world.settings().gravity * FLIGHT_TIME / 2.0;
    world.spawn(thing.at(hit.position - direction * range).moving(velocity)).map(drop)
}

pub fn kick(playback: &mut Playback, ray: Ray) -> Result<String> {
    let world = &mut playback.stage.world;
    let (direction, seen) = (ray.direction, ray.first_item(world)?);
    let Some((hit, item)) = seen.and_then(|hit| Some((hit, world.item(hit.id)?))) else {
        return Ok("No item is there.".to_owned());
    };
    let impulse = (direction.with_y(0.0).normalize_or_zero() + 0.4 * Vec3::Y)
        * (KICK_SPEED * item.mass as f32).min(STRONGEST_KICK);
    playback.take_over()?.shove_items(Shove { position: hit.position, radius: KICK_RADIUS, impulse })?;
    Ok(format!(
        "Item {}: {} × {}, {:.2} kg",
        item.id,
        item.quantity,
        item.kind.as_deref().unwrap_or("no kind"),
        item.mass
    ))
}
