//! The benchmarks of items and piles.

use glam::{Vec3, vec3};

use super::{on_ground, plots};
use crate::{
    model::{body::BodyDef, error::Result, item::ItemDef, settings::Settings, shape::Shape},
    scene::{Entry, Generator, ItemGenerator, Pattern, Scene, timeline::Target},
    world::World,
};

/// The step after which the shelves go.
pub const SHELVED_STEPS: u32 = 40;
/// Pieces in each step.
const POURED: u32 = 250;
/// Things along one side of a shelf.
const ROW: u32 = 15;

/// Shelves 4 m up, each with the place of its things.
fn shelves(things: u32) -> (Scene, Vec<(u64, Vec3)>) {
    let places = Vec::from_iter((1..).zip(plots(things.div_ceil(ROW * ROW), [9.0; 2]).map(|at| at + Vec3::Y * 4.0)));
    let mut scene = Scene { settings: Settings::default(), ..on_ground([]) };
    for &(id, at) in &places {
        scene.bodies.push(BodyDef::new(id, Shape::cuboid(3.2, 0.1, 3.2)).at(at - Vec3::Y * 0.1).fixed());
        scene.timeline.push(Entry { step: SHELVED_STEPS.into(), remove: Some(Target { id }), ..Entry::default() });
    }
    (scene, places)
}

const THINGS: Pattern = Pattern::Grid { count: [ROW, 1, ROW], gap: [0.2; 3] };

fn thing() -> Shape {
    Shape::cuboid(0.1, 0.1, 0.1)
}

pub fn items(count: u32) -> Scene {
    let (scene, places) = shelves(count);
    let generator =
        |(id, at): (u64, Vec3)| ItemGenerator { item: ItemDef::new(id << 32, thing()).at(at), pattern: THINGS };
    Scene { item_generators: places.into_iter().map(generator).collect(), ..scene }
}

pub fn items_as_bodies(count: u32) -> Scene {
    let (scene, places) = shelves(count);
    let generator = |(id, at): (u64, Vec3)| Generator { body: BodyDef::new(id << 32, thing()).at(at), pattern: THINGS };
    Scene { generators: places.into_iter().map(generator).collect(), ..scene }
}

/// From 3.5 m up, over a square of 24 m that lies well away from the origin.
pub fn pour(world: &mut World) -> Result<()> {
    let step = world.step_count();
    if step == 0 {
        world.set_settings(Settings { pile_delay: 0.0, ..*world.settings() })?;
    }
    let mut random = fastrand::Rng::with_seed(step);
    let stray = vec3(random.f32(), 0.0, random.f32()) * 1.5;
    for (id, at) in ((1 << 60) + step * u64::from(POURED)..).zip(plots(POURED, [1.5; 2])) {
        let piece = BodyDef::new(id, Shape::cuboid(0.04, 0.04, 0.04)).made_of("gravel").moving([0.0, -4.0, 0.0]);
        world.spawn(BodyDef { debris: true, report_sleep: false, ..piece.at(at + stray + vec3(0.0, 3.5, 500.0)) })?;
    }
    Ok(())
}
