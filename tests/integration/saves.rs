//! Saves continue exactly, open without their cache, and refuse damage.

use riprap::{CharacterDef, JointDef, JointKind, Stress, TerrainEdit, wgpu};

use crate::{fixture::*, oracle};

/// Terrain, a pile of every shape, a sensor, a character, and a joint that is about to break.
fn lively_world() -> World {
    let [_, field] = both_floors(30, |x, z| 0.02 * (x * x + z * z));
    let mut random = fastrand::Rng::with_seed(1);
    let piece = |id: u64| BodyDef {
        report_touch: true,
        ..BodyDef::new(id, oracle::MAKERS[id as usize % 5](&mut random).0).at([
            (id % 3) as f32 * 2.0,
            1.0 + 0.7 * id as f32,
            0.0,
        ])
    };
    let extras = [
        field,
        BodyDef { sensor: true, ..slab(50, [3.0; 3]).fixed() },
        cube(51, [8.0, 9.0, 0.0]),
        cube(52, [8.9, 9.0, 0.0]),
    ];
    let mut world = world_with(Settings::default(), (1..20).map(piece).chain(extras));
    let hero = world.spawn_character(CharacterDef::new(60, [-5.0, 1.0, 0.0])).unwrap();
    world.walk(hero, Vec3::X).unwrap();
    world.add_joint(JointDef::new(70, JointKind::Hinge, 51, Some(52), [8.5, 9.0, 0.0])).unwrap();
    world
        .add_joint(JointDef {
            breaking_force: Some(3e4),
            ..JointDef::new(71, JointKind::Ball, 51, None, [6.0, 9.0, 0.0])
        })
        .unwrap();
    let dent = TerrainEdit { first: [15, 15], heights: vec![vec![-0.5]], ..TerrainEdit::default() };
    world.edit_terrain(world.colliders(world.handle(0)).unwrap()[0], &dent).unwrap();
    world
}

fn ending(world: &mut World) -> (u64, Vec<Event>) {
    let steps = 120 - world.step_count() as u32;
    (world.run(steps).hash_blocking().unwrap(), world.events())
}

#[test]
fn save_taken_with_steps_in_flight_continues_bit_for_bit() {
    let mut world = lively_world();
    world.set_stress(Stress { readback_delay: 2, tight_buffers: true, ..Stress::default() });
    let saves = [0, 1, 37, 9, 2].map(|steps| world.run(steps).save());
    let wanted = ending(&mut world);
    assert!(wanted.1.iter().any(|event| matches!(event.kind, EventKind::JointBroken { .. })));
    for save in saves {
        assert!(ending(&mut World::restore(&GPU, &save.take().unwrap().to_bytes().unwrap()).unwrap()) == wanted);
    }
}

#[test]
fn logical_part_alone_restores_the_same_state_on_another_device() {
    let mut world = lively_world();
    world.run(30).shift_origin([5, 0, 0].into()).unwrap();
    let (handle, told) = (world.handle(7), world.events());
    let snapshot = world.save_blocking().unwrap();
    assert!(snapshot.to_portable_bytes().unwrap().len() < snapshot.to_bytes().unwrap().len() / 4);

    let (device, queue) = open_device(wgpu::Limits::default());
    let mut restored =
        World::restore(&Gpu::new(&device, &queue).unwrap(), &snapshot.to_portable_bytes().unwrap()).unwrap();
    assert_eq!(restored.hash_blocking().unwrap(), world.hash_blocking().unwrap());
    assert_eq!(restored.id(handle).unwrap(), 7);
    for id in [51, 52, 60] {
        assert_close(restored.run(2).state(id).position, world.run(2).state(id).position, 0.01);
    }
    let entered = |events: &[Event]| kinds(events, |kind| matches!(kind, EventKind::SensorEnter { .. }));
    assert!(
        !entered(&told).is_empty() && entered(&restored.events()).iter().all(|kind| !entered(&told).contains(kind))
    );
}

#[test]
fn stored_save_of_format_1_still_opens() {
    let mut world = World::load(&GPU, "tests/fixtures/format-1.save").unwrap();
    assert_eq!((world.step_count(), world.body_count()), (30, 24));
    assert_near(world.run(60).state(51).position.distance(world.state(52).position), 0.9, 0.1);
}

#[test]
fn damaged_and_newer_saves_are_refused_by_cause() {
    let good = on_ground(stack(2)).run(3).save_blocking().unwrap().to_bytes().unwrap();
    let changed = |place: usize| {
        let mut bytes = good.clone();
        bytes[place] ^= 2;
        bytes
    };
    let cases = [
        (Vec::new(), "cut off"),
        (good[..20].to_vec(), "cut off"),
        (good[..good.len() - 1].to_vec(), "cut off"),
        (changed(0), "not a riprap save"),
        (changed(12), "newer"),
        (changed(60), "corrupt"),
        (changed(good.len() - 1), "corrupt"),
    ];
    cases.into_iter().for_each(|(bytes, words)| assert_names(World::restore(&GPU, &bytes), words));
    assert_names(World::load(&GPU, "missing.save"), "missing.save");
}

#[test]
fn lost_device_is_an_error_and_the_last_save_goes_on_elsewhere() {
    let gpu = Gpu::open(None).unwrap();
    let mut world = rubble(30).build(&gpu).unwrap();
    let save = world.run(20).save_blocking().unwrap().to_bytes().unwrap();
    world.start_recording_blocking().unwrap();
    let hash = world.run(10).hash_blocking().unwrap();
    world.run(2);
    gpu.device().destroy();

    // The buffers would have to grow for these.
    (1..200).for_each(|id| _ = world.spawn(cube(id, Vec3::X * id as f32)).unwrap());
    let is_lost = |result: riprap::Result<()>| matches!(result, Err(Error::DeviceLost));
    assert!(is_lost((0..10).try_for_each(|_| world.step_blocking())));
    world.draw_buffers();
    assert!(
        is_lost(world.advance(1.0).map(drop)) && is_lost(world.poll().map(drop)) && is_lost(world.finish_blocking())
    );
    assert!(is_lost(world.bodies_blocking().map(drop)) && is_lost(world.save_blocking().map(drop)));
    assert!(is_lost(world.query_blocking(&[riprap::Query::ray(Vec3::Y, Vec3::X)]).map(drop)));
    assert_eq!(World::restore(&GPU, &save).unwrap().run(10).hash_blocking().unwrap(), hash);
    assert_eq!(replayed(world.recording().unwrap()).body_count(), world.body_count());
}

#[test]
fn emptied_world_restores_and_still_reports_its_removals() {
    let mut world = world_with(Settings::default(), stack(10));
    (1..=10).for_each(|id| world.remove(world.handle(id)).unwrap());
    let mut restored = World::restore(&GPU, &world.save_blocking().unwrap().to_portable_bytes().unwrap()).unwrap();
    assert_eq!(restored.bodies_blocking().unwrap(), []);
    assert_eq!(restored.run(1).events(), world.run(1).events());
}
