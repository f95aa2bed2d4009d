//! Items, cubes, piles, litter, bounces and weather, and what the host does about them before each step.

mod bounces;
mod conversions;
mod cubes;
mod fates;
mod holding;
mod item_reads;
mod items;
mod litter;
pub mod news;
mod piles;
pub mod saved;
mod takings;
mod weather;

use glam::{Quat, Vec3};

pub use self::item_reads::{ItemLook, SpeckBuffer};
use self::news::News;
use super::World;
use crate::{
    gpu::shaders as wgsl,
    model::{
        body::Layers,
        error::Result,
        material::{Material, MaterialRef},
        shape::Shape,
    },
    state::{
        collider::Inherited,
        commands::Start,
        errands::Errands,
        registry::{BodyRecord, Duty},
    },
};

/// Numbers from -1 to 1, the same for one id and step.
fn noise(id: u64, step: u64) -> Vec3 {
    let mut random = fastrand::Rng::with_seed(xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&[id, step])));
    Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}

/// An upright body of one shape that the engine makes.
struct Made<'a> {
    record: BodyRecord,
    shape: Shape,
    material: (Option<&'a std::sync::Arc<str>>, Material),
    position: Vec3,
    velocity: Vec3,
}

impl World {
    /// Returns the slots of the body and of its collider.
    fn make_body(&mut self, Made { record, shape, material, position, velocity }: Made) -> Result<[u32; 2]> {
        let plain = MaterialRef::default();
        let inherited = Inherited { material: &plain, layers: Layers::default(), sensor: false, report_touch: false };
        let mut colliders = self.new_colliders(1, |registry, records| registry.flatten(&shape, inherited, records))?;
        (colliders[0].material_name, colliders[0].material) = (material.0.cloned(), material.1);
        let start = Start { pose: (position, Quat::IDENTITY), velocities: [velocity, Vec3::ZERO], flags: 0 };
        let body = self.create(record, start).slot();
        self.attach(body, colliders, wgsl::KEEP_VELOCITIES);
        Ok([body, self.ledger.registry.bodies[body].colliders[0]])
    }

    /// Acts on what a step has told. `shift` takes its positions to today's.
    pub(super) fn hear_debris(&mut self, news: &News, shift: Vec3) {
        self.hear_rubble(news, shift);
        self.hear_items(news, shift);
        self.hear_cubes(news, shift);
        self.hear_piles(news);
    }

    /// What is due before every step, and before the statics start.
    pub(super) fn tend_debris(&mut self) {
        self.time_cubes_out();
        self.pile_settled();
        self.clean_up();
        self.tend_tiles();
        self.weigh_holders();
        self.sway_structures();
    }

    /// The last thing before a step.
    pub(super) fn errands_of_step(&mut self) -> Errands {
        self.feel_new_blasts();
        self.notice_upsets();
        let mut errands = Errands { piles: self.pile_orders(), ..Errands::default() };
        errands.chores.pile_orders = errands.piles.len() as u32;
        errands.chores.bounce_budget = self.settings().bounce_budget.unwrap_or(u32::MAX);
        errands.chores.tile = self.settings().tile;
        self.add_weather(&mut errands);
        self.add_item_errands(&mut errands);
        errands
    }

    /// Before a body's record goes.
    pub(super) fn forget_debris(&mut self, slot: u32) {
        if self.ledger.registry.bodies[slot].bounce.is_some() {
            self.commands.bouncers.insert(slot, bytemuck::Zeroable::zeroed());
        }
        if let Duty::Cube { .. } = self.ledger.registry.bodies[slot].duty {
            self.forget_cube(slot);
        }
    }

    pub(super) fn is_debris_calm(&self) -> bool {
        let ledger = &self.ledger;
        ledger.items.is_calm(ledger.step)
            && ledger.piles.is_calm()
            && !ledger.litter.waits_for_pile()
            && ledger.weather.quake.is_none()
            && ledger.weather.sway.0 == Vec3::ZERO
    }

    /// Takes the point that becomes the origin.
    pub(super) fn shift_debris(&mut self, origin: Vec3) {
        let ledger = &mut self.ledger;
        ledger.piles.shift(origin);
        ledger.litter.shift(origin);
        ledger.items.shoves.iter_mut().for_each(|shove| shove.position -= origin);
        ledger.items.unsettled = ledger.items.unsettled.map(|(lower, upper)| (lower - origin, upper - origin));
        let in_world = ledger.weather.dust.clouds.iter_mut().filter(|(_, body)| *body == 0);
        in_world.for_each(|(cloud, _)| cloud.position -= origin);
    }
}
