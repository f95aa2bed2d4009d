//! The benchmarks of water.

use glam::Vec3;

use super::on_ground;
use crate::model::{
    body::BodyDef,
    shape::Shape,
    water::{WaterDef, Waves},
};
use crate::scene::{Pattern, Scene};

/// Rafts of planks that lie side by side, with a crate on each plank.
pub fn ashore(bodies: u32) -> Scene {
    let side = (bodies as f32 / 2.0).sqrt().ceil() as u32;
    let plank = BodyDef::new(0, Shape::cuboid(0.5, 0.1, 0.5)).made_of("wood");
    let load = BodyDef::new(0, Shape::cuboid(0.15, 0.15, 0.15)).made_of("wood").at(Vec3::Y * 0.2);
    let grid = |gap| Pattern::Grid { count: [side, 1, side], gap: [gap, 0.0, gap] };
    on_ground([(plank, grid(0.0)), (load, grid(0.7))])
}

/// The same, far above the bed, in waves.
pub fn afloat(bodies: u32) -> Scene {
    let mut scene = ashore(bodies);
    scene.bodies[0].position.y -= 10.0;
    scene.water = Some(WaterDef { waves: Waves { height: 0.2, ..Waves::default() }, ..WaterDef::at_level(0.13) });
    scene
}
