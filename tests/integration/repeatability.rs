//! The same input gives the same bits, however the engine is driven.

use std::sync::LazyLock;

use riprap::{
    Capacity, Stress,
    scene::{Scene, Timeline},
};

use crate::fixture::*;

const STEPS: u64 = 200;

/// A pile with a hub on it, sleepers that get hit, and bodies that come, go and leave the world.
fn busy_world() -> World {
    let mut scene = rubble(150);
    scene.settings.world_half_extent = 30.0;
    scene.bodies.push(slab(100, [3.0, 0.1, 3.0]).at([0.0, 19.0, 0.0]).made_of("wood"));
    scene.bodies.extend(stack(4).map(|body| BodyDef { position: body.position + Vec3::X * 12.0, ..body }));
    scene.build(&GPU).unwrap()
}

fn meddle(world: &mut World) -> riprap::Result<()> {
    let step = world.step_count();
    if step.is_multiple_of(10) {
        let shape = if step.is_multiple_of(20) { Shape::sphere(0.3) } else { Shape::capsule(0.2, 0.3) };
        world.spawn(
            BodyDef::new(1000 + step, shape)
                .at([20.0, 2.0, step as f32 / 50.0 - 2.0])
                .moving([-40.0, 0.0, 0.0])
                .made_of("rubber"),
        )?;
    }
    match world.find(1000 + step.wrapping_sub(35) % 1000) {
        Some(body) => world.remove(body),
        None => Ok(()),
    }
}

fn outcome(mut world: World, mut drive: impl FnMut(&mut World)) -> (u64, Vec<Event>) {
    while world.step_count() < STEPS {
        drive(&mut world);
    }
    (world.hash_blocking().unwrap(), world.events())
}

fn one_step(world: &mut World) {
    meddle(world).unwrap();
    world.step_blocking().unwrap();
}

static PLAIN: LazyLock<(u64, Vec<Event>)> = LazyLock::new(|| outcome(busy_world(), one_step));

fn assert_same_under(stress: Stress) {
    let mut world = busy_world();
    world.set_stress(stress);
    assert!(outcome(world, one_step) == *PLAIN);
}

#[test]
fn another_input_gives_another_hash() {
    let mut world = busy_world();
    world.apply_impulse(world.handle(100), Vec3::X * 0.1).unwrap();
    assert_ne!(outcome(world, one_step).0, PLAIN.0);
    assert!(PLAIN.1.iter().any(|event| matches!(event.kind, EventKind::Removed { .. })));
}

#[test]
fn ample_buffers_give_the_same_result_and_never_replay() {
    let mut world = busy_world();
    world.reserve(Capacity { bodies: 5000, colliders: 5000, pairs: 50_000, contacts: 20_000, joints: 0 }).unwrap();
    let drive = |world: &mut World| {
        one_step(world);
        assert_eq!(world.stats().replays, 0);
    };
    assert!(outcome(world, drive) == *PLAIN);
}

#[test]
fn buffers_that_overflow_again_and_again_give_the_same_result() {
    let mut world = busy_world();
    world.set_stress(Stress { tight_buffers: true, ..Stress::default() });
    let mut replays = 0;
    let drive = |world: &mut World| {
        one_step(world);
        replays = world.stats().replays;
    };
    assert!(outcome(world, drive) == *PLAIN);
    assert!(replays > 30, "only {replays} replays");
}

#[test]
fn dispatch_width_does_not_matter() {
    assert_same_under(Stress { most_workgroups: Some(1), ..Stress::default() });
}

#[test]
fn order_of_work_items_does_not_matter() {
    assert_same_under(Stress { shuffle: true, ..Stress::default() });
}

#[test]
fn giving_colours_dispatches_of_their_own_does_not_matter() {
    assert_same_under(Stress { wide_colours: Some(5), ..Stress::default() });
}

#[test]
fn uneven_frames_and_late_read_backs_give_the_same_result() {
    let mut world = busy_world();
    world.set_stress(Stress { readback_delay: 3, ..Stress::default() });
    let mut random = fastrand::Rng::with_seed(5);
    let drive = |world: &mut World| match world.step_count() + 8 < STEPS {
        true => drop(world.advance_with(random.f32() * 0.06, meddle).unwrap()),
        false => one_step(world),
    };
    assert!(outcome(world, drive) == *PLAIN);
}

#[test]
fn reading_after_every_step_changes_nothing() {
    let drive = |world: &mut World| {
        meddle(world).unwrap();
        world.bodies_blocking().unwrap();
        world.step_blocking().unwrap();
    };
    assert!(outcome(busy_world(), drive) == *PLAIN);
}

/// With 64-bit integers, a software adapter runs the kernels' twins.
#[test]
fn device_without_optional_features_gives_the_same_result_in_every_system() {
    let adapter = riprap::find_adapter(None).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let scene = Scene::load("tests/fixtures/format-1-systems.json").unwrap();
    let timeline = Timeline::of(&scene);
    let drive = |world: &mut World| {
        assert_eq!(timeline.apply_blocking(world).unwrap(), []);
        world.step_blocking().unwrap();
    };
    let outcomes = [&*GPU, &Gpu::new(&device, &queue).unwrap()].map(|gpu| outcome(scene.build(gpu).unwrap(), drive));
    assert!(outcomes[0] == outcomes[1]);
}
