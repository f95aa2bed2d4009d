//! The scenes that benchmarks time, at any size.

use glam::Vec3;

use super::{Generator, Pattern, Scene};
use crate::model::{body::BodyDef, settings::Settings, shape::Shape};

/// A standard scene, and how long to run it.
#[derive(Clone, Copy, Debug)]
pub struct Benchmark {
    /// What it is called.
    pub name: &'static str,
    /// What it measures.
    pub description: &'static str,
    /// Steps to run before the timing starts.
    pub warmup: u32,
    /// Steps to time.
    pub steps: u32,
    make: fn(u32) -> Scene,
}

impl Benchmark {
    /// Every standard benchmark.
    pub const ALL: &[Self] = &[
        Self { name: "pyramid", description: "one square pyramid of cubes", warmup: 20, steps: 60, make: pyramid },
        Self { name: "pyramids", description: "many flat pyramids of 55 cubes", warmup: 20, steps: 60, make: pyramids },
        Self { name: "rubble", description: "tumbled boxes landing in a pile", warmup: 120, steps: 120, make: rubble },
        Self { name: "collapse", description: "brick towers hit by balls", warmup: 10, steps: 150, make: collapse },
        Self {
            name: "sleepers",
            description: "1,000 awake boxes beside that many asleep",
            warmup: 120,
            steps: 120,
            make: sleepers,
        },
    ];

    /// The scene with about `bodies` bodies.
    pub fn scene(&self, bodies: u32) -> Scene {
        (self.make)(bodies.max(1))
    }
}

/// Sleep is off, so that every body costs in every step. The ground's top is y = 0.
fn on_ground(bodies: impl IntoIterator<Item = (BodyDef, Pattern)>) -> Scene {
    let numbered =
        |((body, pattern), index): (_, u64)| Generator { body: BodyDef { id: index << 32, ..body }, pattern };
    Scene {
        settings: Settings { sleep: false, ..Settings::default() },
        bodies: vec![BodyDef::new(0, Shape::cuboid(2000.0, 1.0, 2000.0)).at(Vec3::NEG_Y).fixed()],
        generators: bodies.into_iter().zip(1..).map(numbered).collect(),
        ..Scene::default()
    }
}

/// `count` places on a square lattice about the origin.
fn plots(count: u32, pitch: [f32; 2]) -> impl Iterator<Item = Vec3> {
    let side = (count as f32).sqrt().ceil().max(1.0) as u32;
    let offset = move |index: u32| index as f32 - (side - 1) as f32 / 2.0;
    (0..count.max(1)).map(move |index| Vec3::new(offset(index % side) * pitch[0], 0.0, offset(index / side) * pitch[1]))
}

fn cube() -> BodyDef {
    BodyDef::new(0, Shape::cuboid(0.5, 0.5, 0.5))
}

fn pyramid(bodies: u32) -> Scene {
    on_ground([(cube(), Pattern::Pyramid { base: (3.0 * bodies as f32).cbrt() as u32, flat: false, gap: 0.0 })])
}

fn pyramids(bodies: u32) -> Scene {
    on_ground(
        plots(bodies / 55, [11.0, 4.0]).map(|at| (cube().at(at), Pattern::Pyramid { base: 10, flat: true, gap: 0.0 })),
    )
}

/// Sixteen layers deep, whatever the count.
fn heap(body: BodyDef, count: u32) -> (BodyDef, Pattern) {
    let (lower, upper) = body.shape.bounds();
    let side = ((count as f32 / 16.0).sqrt().ceil() + 0.5) * 1.05 * lower.distance(upper);
    (body, Pattern::Scatter { count, area: [side; 2], variation: 0.5, seed: 1 })
}

fn boulder() -> BodyDef {
    BodyDef::new(0, Shape::cuboid(0.3, 0.3, 0.3))
}

fn rubble(bodies: u32) -> Scene {
    on_ground([heap(boulder(), bodies)])
}

fn collapse(bodies: u32) -> Scene {
    let brick = BodyDef::new(0, Shape::cuboid(0.25, 0.1, 0.125)).made_of("brick");
    let ball = BodyDef::new(0, Shape::sphere(0.8)).made_of("steel").moving([0.0, 2.0, -20.0]);
    let tower = Pattern::Tower { width: 10, depth: 10, height: 25, windows: false };
    let single = Pattern::Grid { count: [1; 3], gap: [0.0; 3] };
    let struck = |at| [(brick.clone().at(at), tower), (ball.clone().at(at + Vec3::new(2.0, 0.3, 6.5)), single)];
    on_ground(plots(bodies / 1000, [12.0, 30.0]).flat_map(struck))
}

fn sleepers(bodies: u32) -> Scene {
    let awake = heap(BodyDef { can_sleep: false, ..boulder() }, 1000);
    let side = (bodies as f32 / 4.0).sqrt().ceil() as u32;
    let stack = cube().at([side as f32 / 2.0 + 40.0, 0.0, 0.0]);
    let scene = on_ground([awake, (stack, Pattern::Grid { count: [side, 4, side], gap: [0.0; 3] })]);
    Scene { settings: Settings::default(), ..scene }
}
