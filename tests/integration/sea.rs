//! What the tests of water share.

pub use riprap::{Breach, CompartmentDef, Splash, WaterDef, Waves};

use crate::fixture::*;

/// How far under the surface the bed lies, in m.
pub const DEPTH: f32 = 10.0;

/// Without ripples, so that a body is alone with a flat surface.
pub fn calm() -> WaterDef {
    WaterDef { ripple_cells: 0, ..WaterDef::default() }
}

pub fn swell(height: f32, length: f32) -> WaterDef {
    WaterDef { waves: Waves { height, length, chop: 0.0, ..Waves::default() }, ..calm() }
}

pub fn sea_with(settings: Settings, water: WaterDef, bodies: impl IntoIterator<Item = BodyDef>) -> World {
    let mut world = world_with(settings, [ground().at([0.0, -DEPTH - 1.0, 0.0])].into_iter().chain(bodies));
    world.set_water(water).unwrap();
    world
}

pub fn sea(water: WaterDef, bodies: impl IntoIterator<Item = BodyDef>) -> World {
    sea_with(Settings::default(), water, bodies)
}

pub fn surface_at(world: &mut World, x: f32, z: f32) -> f32 {
    world.soundings_blocking(&[vec3(x, 0.0, z)]).unwrap()[0].unwrap().height
}
