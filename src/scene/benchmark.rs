//! The scenes that benchmarks time, at any size.

use glam::{Vec3, vec3};

use super::{Generator, Pattern, Scene, flotsam, heaps, towns, vehicles};
use crate::{
    model::{
        blast::BlastDef,
        body::BodyDef,
        error::Result,
        heightfield::Heightfield,
        joint::{JointDef, JointKind},
        query::Query,
        settings::{Settings, WAVE_BUDGETS},
        shape::Shape,
    },
    world::World,
};

/// Rays, or bodies spawned and removed, in each step of the benchmarks that do so.
const RAYS: u32 = 10_000;
const CHURNED: u32 = 1000;
/// How many steps a churned body lives.
const LIFETIME: u64 = 4;

/// A standard scene, what the host does to it, and how long to run it.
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
    /// Work to do before each step, which counts as part of it.
    pub before_step: Option<fn(&mut World) -> Result<()>>,
    make: fn(u32) -> Scene,
}

impl Benchmark {
    /// Every standard benchmark.
    pub const ALL: &[Self] = &[
        Self::new("pyramid", "one square pyramid of cubes", [20, 60], pyramid),
        Self::new("pyramids", "many flat pyramids of 55 cubes", [20, 60], pyramids),
        Self::new("rubble", "tumbled boxes landing in a pile", [120, 120], rubble),
        Self::new("collapse", "brick towers hit by balls", [10, 150], collapse),
        Self::new("sleepers", "1,000 awake boxes beside that many asleep", [120, 120], sleepers),
        Self::new("terrain", "every shape on a mesh of 20,000 triangles", [90, 60], terrain),
        Self::new("joints", "a net of balls, with two joints each", [20, 60], net),
        Self::new("rays", "10,000 rays a step into that many sleepers", [60, 30], stacks).doing(cast_rays),
        Self::new("churn", "1,000 spawns and removals a step beside that many sleepers", [60, 60], stacks).doing(churn),
        Self::new("saves", "a save to bytes and a restore every step", [2, 5], pyramids).doing(save_and_restore),
        Self::new("town", "tower blocks of that many elements in all, standing", [30, 60], towns::town),
        Self::new("loose_town", "the same elements as loose bodies", [2, 5], towns::loose_town),
        Self::new(
            "demolition",
            "one block of that town loses half of its lowest columns",
            [towns::CALM_STEPS, 300],
            towns::town,
        )
        .doing(towns::knock_out_columns),
        Self::new("shattering", "that many pieces from glass blocks that fall and break", [0, 120], shattering),
        Self::new("wave", "a blast in free air, with 100 times that many cell updates a step", [4, 40], open_air)
            .doing(keep_blasting),
        Self::new("blast", "the rubble scene under a blast, with the suggested budget", [120, 120], rubble)
            .doing(blast_rubble),
        Self::new(
            "items",
            "that many items fall 4 m in cubes, and come to rest",
            [heaps::SHELVED_STEPS, 120],
            heaps::items,
        ),
        Self::new("loose_items", "the same things as bodies", [heaps::SHELVED_STEPS, 120], heaps::items_as_bodies),
        Self::new("pour", "250 pieces a step poured onto piles, beside that many sleepers", [80, 120], stacks)
            .doing(heaps::pour),
        Self::new("afloat", "rafts of planks in waves, with a crate on each plank", [40, 60], flotsam::afloat),
        Self::new("ashore", "the same on land", [40, 60], flotsam::ashore),
        Self::new("convoy", "trucks that drive with a cart on a trolley, one for every 10", [30, 60], |size| {
            vehicles::laden(size.div_ceil(10))
        }),
        Self::new("trucks", "as many plain trucks, of as many colliders", [30, 60], |size| {
            vehicles::plain(size.div_ceil(10))
        }),
        Self::new("loading", "a load or an unload in every step, beside that many sleepers", [60, 60], stacks)
            .doing(vehicles::shuttle),
    ];

    const fn new(
        name: &'static str,
        description: &'static str,
        [warmup, steps]: [u32; 2],
        make: fn(u32) -> Scene,
    ) -> Self {
        Self { name, description, warmup, steps, before_step: None, make }
    }

    const fn doing(self, work: fn(&mut World) -> Result<()>) -> Self {
        Self { before_step: Some(work), ..self }
    }

    /// The scene with about `bodies` bodies.
    pub fn scene(&self, bodies: u32) -> Scene {
        (self.make)(bodies.max(1))
    }
}

/// Sleep is off, so that every body costs in every step. The ground's top is y = 0.
pub(super) fn on_ground(bodies: impl IntoIterator<Item = (BodyDef, Pattern)>) -> Scene {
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
pub(super) fn plots(count: u32, pitch: [f32; 2]) -> impl Iterator<Item = Vec3> {
    let side = side_of(count);
    let offset = move |index: u32| index as f32 - (side - 1) as f32 / 2.0;
    (0..count.max(1)).map(move |index| vec3(offset(index % side) * pitch[0], 0.0, offset(index / side) * pitch[1]))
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

fn boulder() -> BodyDef {
    BodyDef::new(0, Shape::cuboid(0.3, 0.3, 0.3))
}

/// Sixteen layers deep, whatever the count.
fn heap(body: BodyDef, count: u32) -> (BodyDef, Pattern) {
    let (lower, upper) = body.shape.bounds();
    let side = (side_of(count.div_ceil(16)) as f32 + 0.5) * 1.05 * lower.distance(upper);
    (body, Pattern::Scatter { count, area: [side; 2], variation: 0.5, seed: 1 })
}

fn rubble(bodies: u32) -> Scene {
    on_ground([heap(boulder(), bodies)])
}

fn shattering(pieces: u32) -> Scene {
    let block = BodyDef::new(0, Shape::cuboid(0.22, 0.22, 0.05)).made_of("glass").at([0.0, 2.0, 0.0]);
    on_ground([heap(block, pieces.div_ceil(5))])
}

fn collapse(bodies: u32) -> Scene {
    let brick = BodyDef::new(0, Shape::cuboid(0.25, 0.1, 0.125)).made_of("brick");
    let ball = BodyDef::new(0, Shape::sphere(0.8)).made_of("steel").moving([0.0, 2.0, -20.0]);
    let tower = Pattern::Tower { width: 10, depth: 10, height: 25, windows: false };
    let single = Pattern::Grid { count: [1; 3], gap: [0.0; 3] };
    let struck = |at| [(brick.clone().at(at), tower), (ball.clone().at(at + vec3(2.0, 0.3, 6.5)), single)];
    on_ground(plots(bodies / 1000, [12.0, 30.0]).flat_map(struck))
}

/// Stacks of four cubes, side by side about the origin, which soon sleep.
fn stacks(bodies: u32) -> Scene {
    let side = side_of(bodies.div_ceil(4));
    let scene = on_ground([(cube(), Pattern::Grid { count: [side, 4, side], gap: [0.0; 3] })]);
    Scene { settings: Settings::default(), ..scene }
}

fn sleepers(bodies: u32) -> Scene {
    let mut scene = stacks(bodies);
    let beside = Vec3::X * (side_of(bodies) as f32 / 4.0 + 40.0);
    let (body, pattern) = heap(BodyDef { id: 1, can_sleep: false, ..boulder().at(beside) }, 1000);
    scene.generators.push(Generator { body, pattern });
    scene
}

/// Five layers, of a shape each, over rolling hills that are as wide as the layers need.
fn terrain(bodies: u32) -> Scene {
    let rock = (0..12)
        .map(|index| index as f32)
        .map(|turn| vec3((2.4 * turn).cos(), turn / 5.5 - 1.0, (2.4 * turn).sin()).normalize() * 0.3);
    let shapes = [
        boulder().shape,
        Shape::sphere(0.3),
        Shape::capsule(0.15, 0.15),
        Shape::cylinder(0.25, 0.25),
        Shape::hull(Vec::from_iter(rock)),
    ];
    let count = bodies.div_ceil(5);
    let width = 1.1 * (side_of(count) + 1) as f32;
    let layer = |(level, shape): (u8, _)| {
        let pattern = Pattern::Scatter { count, area: [width; 2], variation: 0.3, seed: level.into() };
        (BodyDef::new(0, shape).at(Vec3::Y * (0.6 + 1.2 * f32::from(level))).made_of("stone"), pattern)
    };
    let hills = Heightfield::from_fn([101; 2], (width + 30.0) / 100.0, |x, z| 0.5 * (0.4 * x).sin() * (0.3 * z).cos());
    let corners = Shape::heightfield(hills).triangles();
    let indices =
        Vec::from_iter((0..corners.len() as u32).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)));
    let ground = BodyDef::new(0, Shape::mesh(corners.as_flattened(), indices)).fixed().made_of("soil");
    Scene { bodies: vec![ground], ..on_ground((0..).zip(shapes).map(layer)) }
}

/// A level net, held at every tenth knot.
fn net(bodies: u32) -> Scene {
    let side = u64::from(side_of(bodies));
    let place = |id: u64| vec3((id % side) as f32, 5.0, (id / side) as f32);
    let knot = |id: u64| {
        let body = BodyDef::new(id, Shape::sphere(0.3)).at(place(id));
        if (id % side).is_multiple_of(10) && (id / side).is_multiple_of(10) { body.fixed() } else { body }
    };
    let neighbours = |id: u64| {
        [(!id.is_multiple_of(side)).then(|| id - 1), id.checked_sub(side)]
            .into_iter()
            .flatten()
            .map(move |other| (id, other))
    };
    let joint =
        |((id, other), name)| JointDef::new(name, JointKind::Ball, id, Some(other), place(id).midpoint(place(other)));
    Scene {
        bodies: (0..side * side).map(knot).collect(),
        joints: (0..side * side).flat_map(neighbours).zip(side * side..).map(joint).collect(),
        ..on_ground([])
    }
}

/// From 10 m up, slanting down all over the stacks.
fn cast_rays(world: &mut World) -> Result<()> {
    let pitch = side_of(world.body_count() as u32 / 4) as f32 / side_of(RAYS) as f32;
    let ray = |at: Vec3| Query::ray(at + Vec3::Y * 10.0, vec3(at.z.sin(), -1.0, at.x.cos()));
    world.query(&Vec::from_iter(plots(RAYS, [pitch; 2]).map(ray))).map(drop)
}

fn churn(world: &mut World) -> Result<()> {
    let layer = world.step_count() % LIFETIME;
    for (id, at) in (1 + layer * u64::from(CHURNED)..).zip(plots(CHURNED, [1.0; 2])) {
        world.find(id).map_or(Ok(()), |old| world.remove(old))?;
        world.spawn(BodyDef { id, ..boulder().at(at + Vec3::Y * (10 + layer) as f32) })?;
    }
    Ok(())
}

fn open_air(size: u32) -> Scene {
    let wave_budget = size.saturating_mul(100).clamp(*WAVE_BUDGETS.start(), *WAVE_BUDGETS.end());
    Scene { settings: Settings { wave_budget, ..Settings::default() }, ..Scene::default() }
}

fn keep_blasting(world: &mut World) -> Result<()> {
    if world.blasts().any(|blast| blast.grid_radius.is_some()) {
        return Ok(());
    }
    world.detonate(BlastDef::of_energy([0.0, 6.0, 0.0], crate::TNT_ENERGY))
}

fn blast_rubble(world: &mut World) -> Result<()> {
    if world.step_count() == 0 {
        let wave_budget = World::suggest_wave_budget_blocking(world.gpu(), None)?;
        world.set_settings(Settings { wave_budget, ..*world.settings() })?;
    }
    if world.step_count() < 115 { Ok(()) } else { keep_blasting(world) }
}

fn save_and_restore(world: &mut World) -> Result<()> {
    let bytes = world.save_blocking()?.to_bytes()?;
    *world = World::restore(world.gpu(), &bytes)?;
    Ok(())
}
