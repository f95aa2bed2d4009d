//! A yard in which things come, break and go for ever, so that a leak or a slowing shows.

use fastrand::Rng;
use glam::{Vec3, vec3};

use super::on_ground;
use crate::{
    model::{
        blast::BlastDef,
        blueprint::{Blueprint, House},
        body::BodyDef,
        error::Result,
        item::ItemDef,
        litter::{Appetite, Area},
        settings::Settings,
        shape::Shape,
        structure::StructureDef,
        water::WaterDef,
    },
    scene::Scene,
    world::World,
};

/// The bodies and items that are alive at once, without those that the engine makes.
pub const THINGS: u32 = 60;
/// Half the yard's width, in m.
const REACH: f32 = 8.0;
/// In steps.
const BLAST_PERIOD: u64 = 250;
const REBUILD_PERIOD: u64 = 1000;
/// A physical wave costs as much as thousands of other steps. The other blasts go by their radius.
const BLASTS_TO_A_WAVE: u64 = 25;
const HOUSE: u64 = 1 << 32;

pub fn yard(_: u32) -> Scene {
    let settings = Settings { dust_budget: 256, ..Settings::default() };
    let pool = WaterDef {
        centre: [REACH, 0.0].into(),
        half_extents: Some([4.0; 2].into()),
        ripple_cells: 16,
        ..WaterDef::at_level(0.6)
    };
    Scene { settings, water: Some(pool), ..on_ground([]) }
}

pub fn stir(world: &mut World) -> Result<()> {
    let step = world.step_count();
    let mut random = Rng::with_seed(step);
    let mut somewhere = || vec3(2.0 * random.f32() - 1.0, 0.1, 2.0 * random.f32() - 1.0) * REACH;
    let (place, middle) = (somewhere(), somewhere());
    if step.is_multiple_of(REBUILD_PERIOD) {
        rebuild(world)?;
    }
    if step % BLAST_PERIOD == BLAST_PERIOD - 1 {
        let is_wave = step / BLAST_PERIOD % BLASTS_TO_A_WAVE == 1;
        world.detonate(if is_wave { BlastDef::of_energy(middle, 2e6) } else { BlastDef::of_radius(middle, 4.0) })?;
    }
    if random.u8(..8) > 0 {
        return Ok(());
    }
    let id = random.u64(1..=THINGS.into());
    world.find(id).map_or(Ok(()), |old| world.remove(old))?;
    world.item(id).map_or(Ok(()), |_| world.remove_item(id))?;
    let shapes =
        [Shape::cuboid(0.2, 0.15, 0.1), Shape::sphere(0.2), Shape::capsule(0.1, 0.2), Shape::cylinder(0.2, 0.2)];
    let (shape, material) = (shapes[random.usize(..4)].clone(), ["wood", "glass", "brick"][random.usize(..3)]);
    match random.bool() {
        true => world.spawn(BodyDef::new(id, shape).made_of(material).at(place + Vec3::Y * 6.0)).map(drop),
        false => world.add_item(ItemDef::new(id, shape).made_of(material).at(place + Vec3::Y * 6.0)),
    }
}

/// Clears away all that the engine has made, and puts a new house up.
fn rebuild(world: &mut World) -> Result<()> {
    world.structure(HOUSE).map_or(Ok(()), |_| world.remove_structure(HOUSE))?;
    let made = world.bodies_blocking()?.into_iter().filter(|body| body.id > THINGS.into());
    made.into_iter().try_for_each(|body| world.remove(body.handle))?;
    let area = Area::new(Vec3::ZERO, world.settings().world_half_extent);
    world.consume_litter(Appetite { area, class: None, mass: None })?;
    let house = Blueprint::House(House { width: 3, depth: 3, storeys: 1 });
    world.spawn_structure(StructureDef::from_blueprint(HOUSE, house)).map(drop)
}
