//! The scenes that benchmarks time.

mod blasts;
mod fleets;
mod flotsam;
mod heaps;
mod races;
mod rigid;
mod soak;
mod towns;

use glam::{Vec3, vec3};

use super::{Generator, Pattern, Scene};
use crate::{
    model::{body::BodyDef, error::Result, settings::Settings, shape::Shape},
    world::World,
};

/// A standard scene, what the host does to it, and how long to run it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Benchmark {
    /// What it is called.
    pub name: &'static str,
    /// What it measures.
    pub description: &'static str,
    /// Steps to run before the timing starts.
    pub warmup: u32,
    /// Steps to time.
    pub steps: u32,
    /// Work to do before each step, which counts as part of it.
    pub before_step: Option<fn(&mut World) -> Result<()>>,
    /// At which sizes it is run.
    pub sizing: Sizing,
    /// Whether it takes so long that it is run only when it is named.
    pub is_long: bool,
    make: fn(u32) -> Scene,
}

/// The sizes that a [`Benchmark`] has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizing {
    /// Any.
    Free,
    /// Only this one, in bodies, at which other engines' makers run it.
    Fixed(u32),
}

impl Benchmark {
    /// Every standard benchmark.
    pub const ALL: &[Self] = &[
        Self::new("pyramid", "one square pyramid of cubes", [20, 60], rigid::pyramid),
        Self::new("pyramids", "many flat pyramids of 55 cubes", [20, 60], rigid::pyramids),
        Self::new("rubble", "tumbled boxes landing in a pile", [120, 120], rigid::rubble),
        Self::new("collapse", "brick towers hit by balls", [10, 150], rigid::collapse),
        Self::new("sleepers", "1,000 awake boxes beside that many asleep", [120, 120], rigid::sleepers),
        Self::new("terrain", "every shape on a mesh of 20,000 triangles", [90, 60], rigid::terrain),
        Self::new("joints", "a net of balls, with two joints each", [20, 60], rigid::net),
        Self::new("rays", "10,000 rays a step into that many sleepers", [60, 30], rigid::stacks)
            .doing(rigid::cast_rays),
        Self::new("churn", "1,000 spawns and removals a step beside that many sleepers", [60, 60], rigid::stacks)
            .doing(rigid::churn),
        Self::new("saves", "a save to bytes and a restore every step", [2, 5], rigid::pyramids)
            .doing(rigid::save_and_restore),
        Self::new("town", "tower blocks of that many elements in all, standing", [30, 60], towns::town),
        Self::new("loose_town", "the same elements as loose bodies", [2, 5], towns::loose_town),
        Self::new(
            "demolition",
            "one block of that town loses half of its lowest columns",
            [towns::CALM_STEPS, 300],
            towns::town,
        )
        .doing(towns::knock_out_columns),
        Self::new("shattering", "that many pieces from glass blocks that fall and break", [0, 120], rigid::shattering),
        Self::new(
            "wave",
            "a blast in free air, with 100 times that many cell updates a step",
            [4, 40],
            blasts::open_air,
        )
        .doing(blasts::keep_blasting),
        Self::new("blast", "the rubble scene under a blast, with the suggested budget", [120, 120], rigid::rubble)
            .doing(blasts::blast_rubble),
        Self::new(
            "items",
            "that many items fall 4 m in cubes, and come to rest",
            [heaps::SHELVED_STEPS, 120],
            heaps::items,
        ),
        Self::new("loose_items", "the same things as bodies", [heaps::SHELVED_STEPS, 120], heaps::items_as_bodies),
        Self::new("pour", "250 pieces a step poured onto piles, beside that many sleepers", [80, 120], rigid::stacks)
            .doing(heaps::pour),
        Self::new("afloat", "rafts of planks in waves, with a crate on each plank", [40, 60], flotsam::afloat),
        Self::new("ashore", "the same on land", [40, 60], flotsam::ashore),
        Self::new("convoy", "trucks that drive with a cart on a trolley, one for every 10", [30, 60], |size| {
            fleets::laden(size.div_ceil(10))
        }),
        Self::new("trucks", "as many plain trucks, of as many colliders", [30, 60], |size| {
            fleets::plain(size.div_ceil(10))
        }),
        Self::new("loading", "a load or an unload in every step, beside that many sleepers", [60, 60], rigid::stacks)
            .doing(fleets::shuttle),
        Self::new("harbour_town", "the demo, with every system at work", [60, 660], Scene::harbour_town),
        Self::new("large_town", "the demo with 250,000 pieces", [60, 1200], Scene::harbour_town).only_at(250_000),
        Self::new("soak", "random blasts, spawns and removals, for half an hour", [0, 100_000], soak::yard)
            .doing(soak::stir)
            .only_at(soak::THINGS)
            .long(),
        Self::new("jolt_pyramid", "Jolt's: 1,240 cubes that drop onto each other", [10, 290], races::jolt_pyramid)
            .only_at(1240),
        Self::new("large_pyramid", "Box3D's: 5,050 cubes, one layer thick", [10, 100], races::large_pyramid)
            .only_at(5050),
        Self::new("many_pyramids", "Box3D's: 196 pyramids of 55 cubes", [10, 60], races::many_pyramids).only_at(10_780),
        Self::new("rocks", "Box3D's junkyard: 10,584 hulls in a pen", [300, 100], races::rocks).only_at(10_584),
        Self::new("rubble_10k", "tumbled boxes, 16 layers deep", [120, 120], races::rubble).only_at(10_000),
        Self::new("rubble_100k", "ten times as many", [120, 120], races::rubble).only_at(100_000),
        Self::new("rubble_1m", "a hundred times as many", [120, 120], races::rubble).only_at(1_000_000),
        Self::new("ring", "the AVBD paper's: 110,440 bricks, and a ball", [60, 110], races::struck_ring)
            .only_at(110_440),
        Self::new("ring_untouched", "that ring alone, for a minute", [60, 3540], races::ring).only_at(110_440),
    ];

    const fn new(
        name: &'static str,
        description: &'static str,
        [warmup, steps]: [u32; 2],
        make: fn(u32) -> Scene,
    ) -> Self {
        Self { name, description, warmup, steps, before_step: None, sizing: Sizing::Free, is_long: false, make }
    }

    const fn doing(self, work: fn(&mut World) -> Result<()>) -> Self {
        Self { before_step: Some(work), ..self }
    }

    const fn only_at(self, bodies: u32) -> Self {
        Self { sizing: Sizing::Fixed(bodies), ..self }
    }

    const fn long(self) -> Self {
        Self { is_long: true, ..self }
    }

    /// The standard benchmark of that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|benchmark| benchmark.name == name)
    }

    /// The scene with about `bodies` bodies, or at its one size.
    pub fn scene(&self, bodies: u32) -> Scene {
        (self.make)(if let Sizing::Fixed(only) = self.sizing { only } else { bodies.max(1) })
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

fn side_of(count: u32) -> u32 {
    (count as f32).sqrt().ceil().max(1.0) as u32
}

/// `count` places on a square lattice about the origin.
fn plots(count: u32, pitch: [f32; 2]) -> impl Iterator<Item = Vec3> {
    let side = side_of(count);
    let offset = move |index: u32| index as f32 - (side - 1) as f32 / 2.0;
    (0..count.max(1)).map(move |index| vec3(offset(index % side) * pitch[0], 0.0, offset(index / side) * pitch[1]))
}
