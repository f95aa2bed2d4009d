//! What the mouse and the keys do to the world.

mod building;
mod dragging;
mod steering;
mod throwing;

use eframe::egui::Key;
use riprap::{Area, BlastDef, GaugeDef, Hit, ItemHit, Query, Result, TNT_ENERGY, World, glam::Vec3};

pub use self::{
    dragging::Grip,
    steering::{Keys, Steered},
};
use super::playback::Playback;
use crate::picture::Orbit;

/// Blasts and gauges are put this far off the surface that was clicked, in m.
const CLEARANCE: f32 = 0.3;
/// In m.
const DIG_RADIUS: f32 = 0.7;
/// What the tools make takes ids from here up.
const FIRST_ID: u64 = 9_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Select,
    Drag,
    Throw,
    Blast,
    Build,
    Remove,
    Drive,
    Walk,
    Smash,
    Gauge,
    Kick,
    Dig,
}

/// From the eye.
#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

/// The tool in hand, and how the tools are set.
pub struct Toolbox {
    pub tool: Tool,
    /// The name of a bounce preset; without one, a steel ball.
    pub preset: Option<&'static str>,
    /// Of TNT.
    pub kilograms: f32,
    /// In m.
    pub radius: f32,
    pub is_by_radius: bool,
    pub grip: Option<Grip>,
    pub steered: Option<Steered>,
    next_id: u64,
}

impl Tool {
    /// Each with its label, its key, and what it does.
    pub const ALL: [(Self, &str, Key, &str); 12] = [
        (Self::Select, "Select", Key::Num1, "Click anything to inspect it"),
        (Self::Drag, "Drag", Key::Num2, "Drag a loose body about"),
        (Self::Throw, "Throw", Key::Num3, "Click to throw"),
        (Self::Blast, "Blast", Key::Num4, "Click to set a blast off"),
        (Self::Build, "Build", Key::Num5, "Click the ground to found a structure, or an element's face to add another"),
        (Self::Remove, "Remove", Key::Num6, "Click an element, an item or a loose body"),
        (Self::Drive, "Drive", Key::Num7, "Click a vehicle. WASD: drive. B: brake. L: load the nearest. U: unload."),
        (Self::Walk, "Walk", Key::Num8, "Click a character, or the ground for a new one. WASD: walk. J: jump."),
        (Self::Smash, "Smash", Key::Num9, "Click a body or an element to break it"),
        (Self::Gauge, "Gauge", Key::G, "Click to place a pressure gauge, which Plots shows"),
        (Self::Kick, "Kick", Key::K, "Click an item to kick it and those beside it"),
        (Self::Dig, "Dig", Key::I, "Click a pile to dig into it"),
    ];
}

impl Ray {
    pub fn first_hit(self, world: &mut World) -> Result<Option<Hit>> {
        Ok(world.query_blocking(&[Query::ray(self.origin, self.direction)])?.concat().pop())
    }

    /// Unless a collider hides it.
    pub fn first_item(self, world: &mut World) -> Result<Option<ItemHit>> {
        let wall = self.first_hit(world)?.map_or(f32::MAX, |hit| hit.distance);
        let hits = world.query_items_blocking(&[Query::ray(self.origin, self.direction)])?.concat();
        Ok(hits.into_iter().find(|hit| hit.distance <= wall))
    }
}

impl Default for Toolbox {
    fn default() -> Self {
        let (preset, grip, steered) = Default::default();
        Self {
            tool: Tool::Throw,
            preset,
            kilograms: 5.0,
            radius: 30.0,
            is_by_radius: false,
            grip,
            steered,
            next_id: FIRST_ID,
        }
    }
}

impl Toolbox {
    /// A save or a recording may hold what the tools have made before.
    fn free_id(&mut self, world: &World) -> u64 {
        let gauges = world.gauges();
        let is_free = |&id: &u64| {
            world.find(id).is_none()
                && world.structure(id).is_none()
                && world.item(id).is_none()
                && gauges.iter().all(|gauge| gauge.id != id)
        };
        self.next_id = (self.next_id + 1..).find(is_free).unwrap_or_default();
        self.next_id
    }

    fn blast_at(&self, position: Vec3) -> BlastDef {
        match self.is_by_radius {
            true => BlastDef::of_radius(position, self.radius),
            false => BlastDef::of_energy(position, self.kilograms * TNT_ENERGY),
        }
    }

    /// For the tools that change the world. Returns what to tell the user. A click in vain leaves a replay as it is.
    pub fn click(&mut self, playback: &mut Playback, orbit: &mut Orbit, ray: Ray) -> Result<String> {
        let world = &mut playback.stage.world;
        let id = self.free_id(world);
        let done = match (self.tool, ray.first_hit(world)?, self.preset) {
            (Tool::Select | Tool::Drag, ..) => Ok(()),
            (Tool::Throw, _, None) => throwing::throw(playback.take_over()?, orbit, ray.direction, id),
            (Tool::Kick, ..) => return throwing::kick(playback, ray),
            (Tool::Remove, ..) => return building::remove(playback, ray),
            (_, None, _) => return Ok("Nothing is there.".to_owned()),
            (Tool::Throw, Some(hit), Some(preset)) => {
                throwing::lob(playback.take_over()?, &hit, ray.direction, id, preset)
            }
            (Tool::Build, Some(hit), _) => {
                let ids = [id, self.free_id(world)];
                return building::build(playback, &hit, ids);
            }
            (Tool::Dig, Some(hit), _) if !world.is_pile(hit.id) => return Ok("That is not a pile.".to_owned()),
            (Tool::Dig, Some(hit), _) => playback.take_over()?.dig(Area::new(hit.position, DIG_RADIUS)),
            (Tool::Blast, Some(hit), _) => {
                playback.take_over()?.detonate(self.blast_at(hit.position + CLEARANCE * hit.normal))
            }
            (Tool::Gauge, Some(hit), _) => {
                playback.take_over()?.add_gauge(GaugeDef { id, position: hit.position + CLEARANCE * hit.normal })
            }
            (Tool::Smash, Some(hit), _) if world.health(hit.id)?.is_none() => {
                return Ok("That cannot break.".to_owned());
            }
            (Tool::Smash, Some(hit), _) => playback.take_over()?.destroy(hit.id),
            (Tool::Drive | Tool::Walk, Some(hit), _) => {
                let vehicle = Steered::vehicle(world, &hit);
                self.steered.take().map_or(Ok(()), |old| old.stop(playback.take_over()?))?;
                self.steered = match self.tool {
                    Tool::Walk => Some(Steered::character(playback.take_over()?, &hit, id)?),
                    _ => vehicle,
                };
                let Some(steered) = &self.steered else { return Ok("That is not a vehicle.".to_owned()) };
                orbit.distance = steered.viewing_distance();
                Ok(())
            }
        };
        done.map(|()| String::new())
    }
}
