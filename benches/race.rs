//! Runs the standard scenes on riprap and on Rapier, one after the other.
//!
//! `cargo bench` runs them all; `cargo bench -- rubble 20000` picks scenes and sizes.

use std::{collections::HashMap, error::Error, time::Instant};

use rapier3d::prelude as rapier;
use riprap::{
    BodyDef, Gpu, JointKind, Motion, Shape,
    scene::{Benchmark, Scene},
};

/// Milliseconds a step, and the mean height of the moving bodies at the end, in m.
type Figures = (f64, f32);

fn time_steps(benchmark: &Benchmark, mut run: impl FnMut(u32) -> riprap::Result<()>) -> riprap::Result<f64> {
    run(benchmark.warmup)?;
    let started = Instant::now();
    run(benchmark.steps)?;
    Ok(started.elapsed().as_secs_f64() * 1e3 / f64::from(benchmark.steps))
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    sum / count
}

fn on_riprap(gpu: &Gpu, benchmark: &Benchmark, scene: &Scene) -> riprap::Result<Figures> {
    let mut world = scene.build(gpu)?;
    let time = time_steps(benchmark, |steps| {
        (0..steps).try_for_each(|_| world.step_blocking())?;
        world.finish_blocking()
    })?;
    let bodies = world.bodies_blocking()?;
    let moving = bodies.iter().filter(|body| world.motion(body.handle).is_ok_and(|motion| motion == Motion::Dynamic));
    Ok((time, mean(moving.map(|body| body.position.y))))
}

fn add_to_rapier(world: &mut rapier::PhysicsWorld, scene: &Scene, body: &BodyDef) -> Option<rapier::RigidBodyHandle> {
    let collider = match body.shape {
        Shape::Box { half_extents: half } => rapier::ColliderBuilder::cuboid(half.x, half.y, half.z),
        Shape::Sphere { radius } => rapier::ColliderBuilder::ball(radius),
        Shape::Capsule { radius, half_height } => rapier::ColliderBuilder::capsule_y(half_height, radius),
        Shape::Cylinder { radius, half_height } => rapier::ColliderBuilder::cylinder(half_height, radius),
        Shape::Hull { ref points } => rapier::ColliderBuilder::convex_hull(points)?,
        Shape::Mesh { ref vertices, ref triangles } => {
            let flags = rapier::TriMeshFlags::FIX_INTERNAL_EDGES;
            rapier::ColliderBuilder::trimesh_with_flags(vertices.to_vec(), triangles.to_vec(), flags).ok()?
        }
        _ => return None,
    };
    let material = body.material.resolve(&scene.materials).ok()?;
    let builder = match body.motion {
        Motion::Dynamic => rapier::RigidBodyBuilder::dynamic(),
        Motion::Fixed => rapier::RigidBodyBuilder::fixed(),
        Motion::Kinematic => rapier::RigidBodyBuilder::kinematic_velocity_based(),
    };
    let builder = builder.pose(rapier::Pose::from_parts(body.position, body.rotation)).linvel(body.velocity);
    let (handle, _) = world.insert(
        builder.can_sleep(scene.settings.sleep && body.can_sleep),
        collider.density(material.density).friction(material.friction).restitution(material.restitution),
    );
    Some(handle)
}

/// `None` for a scene with parts that this race does not translate.
fn on_rapier(benchmark: &Benchmark, scene: &Scene) -> Option<Figures> {
    let mut world = rapier::PhysicsWorld::new();
    world.gravity = scene.settings.gravity;
    let generated = scene.generators.iter().flat_map(|generator| generator.bodies()).flatten();
    let add = |body: BodyDef| Some((body.id, add_to_rapier(&mut world, scene, &body)?));
    let handles: HashMap<_, _> = scene.bodies.iter().cloned().chain(generated).map(add).collect::<Option<_>>()?;
    for joint in &scene.joints {
        let [first, second] = [joint.to.filter(|_| joint.kind == JointKind::Ball)?, joint.body].map(|id| handles[&id]);
        let anchor_on =
            |body: rapier::RigidBodyHandle| world.bodies[body].position().inverse_transform_point(joint.anchor);
        let ball =
            rapier::SphericalJointBuilder::new().local_anchor1(anchor_on(first)).local_anchor2(anchor_on(second));
        world.impulse_joints.insert(first, second, ball.contacts_enabled(false), true);
    }
    let time = time_steps(benchmark, |steps| {
        (0..steps).for_each(|_| world.step());
        Ok(())
    });
    let moving = world.bodies.iter().filter(|(_, body)| body.is_dynamic());
    Some((time.ok()?, mean(moving.map(|(_, body)| body.translation().y))))
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let asked: Vec<u32> = words.iter().filter_map(|word| word.parse().ok()).collect();
    let is_wanted =
        |benchmark: &&Benchmark| words.len() == asked.len() || words.iter().any(|word| word == benchmark.name);
    let gpu = Gpu::open(None)?;
    println!("{}", gpu.description());
    println!("{:<10}{:>8}{:>12}{:>12}{:>8}   mean height in m", "scene", "bodies", "riprap ms", "Rapier ms", "ratio");
    for benchmark in Benchmark::ALL.iter().filter(is_wanted).filter(|benchmark| benchmark.before_step.is_none()) {
        for &size in if asked.is_empty() { &[1000, 10_000][..] } else { &asked } {
            let scene = benchmark.scene(size);
            let Some((theirs, their_height)) = on_rapier(benchmark, &scene) else { continue };
            let (ours, our_height) = on_riprap(&gpu, benchmark, &scene)?;
            let (name, ratio) = (benchmark.name, theirs / ours);
            println!(
                "{name:<10}{size:>8}{ours:>12.2}{theirs:>12.2}{ratio:>8.2}   {our_height:.3} and {their_height:.3}"
            );
        }
    }
    Ok(())
}
