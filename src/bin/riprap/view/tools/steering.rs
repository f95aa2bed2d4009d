//! Drives a vehicle or walks a character from the keyboard, and follows it with the camera.

use eframe::egui::{self, Key};
use riprap::{
    BodyHandle, CharacterDef, Controls, Hit, Result, World,
    glam::{Vec2, Vec3},
};

use crate::picture::Orbit;

/// In m/s.
const WALKING_SPEED: f32 = 4.0;
const JUMPING_SPEED: f32 = 5.0;

/// The keys that are down, and those that have just been pressed.
#[derive(Default)]
pub struct Keys {
    /// To the right, and ahead.
    way: Vec2,
    brakes: bool,
    jumps: bool,
    loads: bool,
    unloads: bool,
}

impl Keys {
    pub fn of(input: &egui::InputState) -> Self {
        let down = |keys: [Key; 2]| f32::from(keys.into_iter().any(|key| input.key_down(key)));
        let right = down([Key::D, Key::ArrowRight]) - down([Key::A, Key::ArrowLeft]);
        let ahead = down([Key::W, Key::ArrowUp]) - down([Key::S, Key::ArrowDown]);
        let [jumps, loads, unloads] = [Key::J, Key::L, Key::U].map(|key| input.key_pressed(key));
        Self { way: Vec2::new(right, ahead), brakes: input.key_down(Key::B), jumps, loads, unloads }
    }
}

pub struct Steered {
    pub id: u64,
    body: BodyHandle,
    /// What a character was last told. Telling it again would keep it awake, and fill a recording.
    walk: Option<Vec3>,
}

impl Steered {
    /// The outermost carrier of what was hit.
    pub fn vehicle(world: &World, hit: &Hit) -> Option<Self> {
        world.vehicle(world.id(hit.body).ok()?).map(|vehicle| Self { id: vehicle.id, body: vehicle.body, walk: None })
    }

    /// The one that was hit, or else a new one there, with the free `id`.
    pub fn character(world: &mut World, hit: &Hit, id: u64) -> Result<Self> {
        let (id, body) = match world.walk(hit.body, Vec3::ZERO) {
            Ok(()) => (hit.id, hit.body),
            Err(_) => (id, world.spawn_character(CharacterDef::new(id, hit.position + 0.5 * hit.normal))?),
        };
        Ok(Self { id, body, walk: Some(Vec3::ZERO) })
    }

    /// In m.
    pub fn viewing_distance(&self) -> f32 {
        if self.walk.is_some() { 8.0 } else { 20.0 }
    }

    pub fn stop(mut self, world: &mut World) -> Result<()> {
        self.command(world, &Keys { brakes: true, ..Keys::default() }, Vec3::ZERO)
    }

    /// `elapsed` is the frame's time, in s.
    pub fn steer(&mut self, world: &mut World, keys: &Keys, orbit: &mut Orbit, elapsed: f32) -> Result<()> {
        if !world.contains(self.body) {
            return Ok(());
        }
        let state = world.body_blocking(self.body)?;
        match self.walk {
            Some(_) => orbit.target = state.position + Vec3::Y,
            None => orbit.chase(state.position, state.rotation * Vec3::X, elapsed),
        }
        self.command(world, keys, orbit.level_way(keys.way.normalize_or_zero()) * WALKING_SPEED)?;
        if keys.loads && self.walk.is_none() {
            let others =
                world.bodies_blocking()?.into_iter().filter(|own| own.id != self.id && own.carried_by.is_none());
            let nearest = others
                .filter(|own| world.vehicle(own.id).is_some())
                .min_by_key(|own| own.position.distance(state.position).to_bits());
            nearest.map_or(Ok(()), |cargo| world.load_cargo_blocking(self.id, cargo.id))?;
        }
        Ok(())
    }

    fn command(&mut self, world: &mut World, keys: &Keys, walk: Vec3) -> Result<()> {
        if let Some(told) = self.walk.as_mut().filter(|_| world.contains(self.body)) {
            if std::mem::replace(told, walk) != walk {
                world.walk(self.body, walk)?;
            }
            return if keys.jumps { world.jump(self.body, JUMPING_SPEED) } else { Ok(()) };
        }
        let Some(vehicle) = world.vehicle(self.id).filter(|own| own.carried_by.is_none()) else { return Ok(()) };
        let controls = Controls { throttle: keys.way.y, brake: keys.brakes.into(), steer: keys.way.x };
        if controls != vehicle.controls {
            world.drive(self.id, controls)?;
        }
        vehicle.cargo.last().filter(|_| keys.unloads).map_or(Ok(()), |&cargo| world.unload_cargo_blocking(cargo))
    }
}
