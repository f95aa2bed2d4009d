//! The benchmarks of bodies, joints, queries and saves.

use glam::{Vec3, vec3};

use super::{on_ground, plots, side_of};
use crate::{
    model::{
        body::BodyDef,
        error::Result,
        heightfield::Heightfield,
        joint::{JointDef, JointKind},
        query::Query,
        settings::Settings,
        shape::Shape,
    },
    scene::{Generator, Pattern, Scene},
    world::World,
};

/// Rays, or bodies spawned and removed, in each step of the benchmarks that do so.
const RAYS: u32 = 10_000;
const CHURNED: u32 = 1000;
/// How many steps a churned body lives.
const LIFETIME: u64 = 4;

pub fn cube() -> BodyDef {
    BodyDef::new(0, Shape::cuboid(0.5, 0.5, 0.5))
}

pub fn pyramid(bodies: u32) -> Scene {
    on_ground([(cube(), Pattern::Pyramid { base: (3.0 * bodies as f32).cbrt() as u32, flat: false, gap: 0.0 })])
}

pub fn pyramids(bodies: u32) -> Scene {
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

pub fn rubble(bodies: u32) -> Scene {
    on_ground([heap(boulder(), bodies)])
}

pub fn shattering(pieces: u32) -> Scene {
    let block = BodyDef::new(0, Shape::cuboid(0.22, 0.22, 0.05)).made_of("glass").at([0.0, 2.0, 0.0]);
    on_ground([heap(block, pieces.div_ceil(5))])
}

pub fn collapse(bodies: u32) -> Scene {
    let brick = BodyDef::new(0, Shape::cuboid(0.25, 0.1, 0.125)).made_of("brick");
    let ball = BodyDef::new(0, Shape::sphere(0.8)).made_of("steel").moving([0.0, 2.0, -20.0]);
    let tower = Pattern::Tower { width: 10, depth: 10, height: 25, windows: false };
    let single = Pattern::Grid { count: [1; 3], gap: [0.0; 3] };
    let struck = |at| [(brick.clone().at(at), tower), (ball.clone().at(at + vec3(2.0, 0.3, 6.5)), single)];
    on_ground(plots(bodies / 1000, [12.0, 30.0]).flat_map(struck))
}

/// Stacks of four cubes, side by side about the origin, which soon sleep.
pub fn stacks(bodies: u32) -> Scene {
    let side = side_of(bodies.div_ceil(4));
    let scene = on_ground([(cube(), Pattern::Grid { count: [side, 4, side], gap: [0.0; 3] })]);
    Scene { settings: Settings::default(), ..scene }
}

pub fn sleepers(bodies: u32) -> Scene {
    let mut scene = stacks(bodies);
    let beside = Vec3::X * (side_of(bodies) as f32 / 4.0 + 40.0);
    let (body, pattern) = heap(BodyDef { id: 1, can_sleep: false, ..boulder().at(beside) }, 1000);
    scene.generators.push(Generator { body, pattern });
    scene
}

/// Five layers, of a shape each, over rolling hills that are as wide as the layers need.
pub fn terrain(bodies: u32) -> Scene {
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
pub fn net(bodies: u32) -> Scene {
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
pub fn cast_rays(world: &mut World) -> Result<()> {
    let pitch = side_of(world.body_count() as u32 / 4) as f32 / side_of(RAYS) as f32;
    let ray = |at: Vec3| Query::ray(at + Vec3::Y * 10.0, vec3(at.z.sin(), -1.0, at.x.cos()));
    world.query(&Vec::from_iter(plots(RAYS, [pitch; 2]).map(ray))).map(drop)
}

pub fn churn(world: &mut World) -> Result<()> {
    let layer = world.step_count() % LIFETIME;
    for (id, at) in (1 + layer * u64::from(CHURNED)..).zip(plots(CHURNED, [1.0; 2])) {
        world.find(id).map_or(Ok(()), |old| world.remove(old))?;
        world.spawn(BodyDef { id, ..boulder().at(at + Vec3::Y * (10 + layer) as f32) })?;
    }
    Ok(())
}

pub fn save_and_restore(world: &mut World) -> Result<()> {
    let bytes = world.save_blocking()?.to_bytes()?;
    *world = World::restore(world.gpu(), &bytes)?;
    Ok(())
}
