//! Recordings: what they hold, and how they replay.

use riprap::{BlastDef, Blueprint, House, Recording, StructureDef};

use crate::fixture::*;

/// A push after step 3, and a hash after step 8.
fn pushed() -> (Recording, u64) {
    let mut world = on_ground(stack(3));
    world.run(2).start_recording_blocking().unwrap();
    let top = world.handle(3);
    world.run(1).apply_force(top, Vec3::X * 3e5).unwrap();
    let hash = world.run(5).hash_blocking().unwrap();
    (world.stop_recording().unwrap(), hash)
}

#[test]
fn calls_that_the_engine_makes_by_itself_are_not_made_twice() {
    let mut world = on_ground([]);
    world.start_recording_blocking().unwrap();
    let house = Blueprint::House(House { width: 3, depth: 3, storeys: 1 });
    world.spawn_structure(StructureDef::from_blueprint(100, house)).unwrap();
    world.spawn_character(riprap::CharacterDef::new(1, [6.0, 0.0, 0.0])).unwrap();
    assert!(world.spawn(cube(2, Vec3::NAN)).is_err());
    let kick = |world: &mut World| world.apply_force(world.handle(1), Vec3::Z * 900.0);
    while world.step_count() < 6 {
        world.advance_with(0.04, kick).unwrap();
    }
    world.detonate(BlastDef::of_radius([1.5, 1.0, 1.5], 3.0)).unwrap();
    let hash = world.run(14).hash_blocking().unwrap();
    let mut again = replayed(world.recording().unwrap());
    assert_eq!((again.hash_blocking().unwrap(), again.events()), (hash, world.events()));
    assert!(world.body_count() > 10);
}

#[test]
fn replay_notices_a_world_that_has_gone_another_way() {
    let (recording, _) = pushed();
    assert_eq!(recording.steps(), 2..8);
    let mut world = recording.start(&GPU).unwrap();
    for _ in recording.steps() {
        assert!(recording.apply_blocking(&mut world).unwrap());
        world.run(1);
    }
    world.set_velocity(world.handle(1), Vec3::Y).unwrap();
    assert!(!recording.apply_blocking(&mut world).unwrap());
}

#[test]
fn recording_that_is_continued_from_its_middle_loses_the_rest() {
    let (recording, pushed_hash) = pushed();
    let mut world = recording.start(&GPU).unwrap();
    world.run(1).continue_recording(recording.clone()).unwrap();
    let hash = world.run(5).hash_blocking().unwrap();
    assert_ne!(hash, pushed_hash);
    assert_eq!(replayed(world.recording().unwrap()).hash_blocking().unwrap(), hash);
    assert_names(world.run(1).continue_recording(recording), "covers steps 2 to 8, but the world is at 9");
}

#[test]
fn bad_recordings_are_refused_with_their_cause() {
    let good = pushed().0.to_bytes().unwrap();
    let changed =
        |place: usize| Vec::from_iter((0..).zip(&good).map(|(index, byte)| byte ^ (2 * u8::from(index == place))));
    let cases = [
        (changed(0), "not a riprap recording"),
        (changed(12), "newer"),
        (changed(good.len() - 1), "corrupt"),
        (good[..good.len() - 1].to_vec(), "cut off"),
    ];
    cases.into_iter().for_each(|(bytes, words)| assert_names(Recording::from_bytes(&bytes), words));
}

/// A new call must be recorded, or be listed here as one that changes no result.
#[test]
fn every_call_that_changes_a_world_is_recorded() {
    let harmless = "advance advance_with apply_force continue_recording draw_buffers flush poll query query_items reserve save \
        set_stress set_timing speck_buffer stop_recording water_buffers assess";
    let (mut folders, mut unrecorded) = (vec![std::path::PathBuf::from("src/world")], Vec::new());
    while let Some(path) = folders.pop() {
        folders.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        let source = std::fs::read_to_string(&path).unwrap_or_default();
        let methods = source
            .split("\nimpl World {")
            .skip(1)
            .flat_map(|block| block.split("\n}").next().unwrap().split("    pub fn ").skip(1));
        for (name, rest) in methods.filter_map(|method| method.split_once('(')) {
            let is_read =
                name.starts_with("read_") || name.contains("_blocking") || harmless.split(' ').any(|own| own == name);
            let is_recorded = rest.split("\n    }").next().unwrap().contains("self.record(");
            unrecorded.extend(
                (rest.trim_start().starts_with("&mut self") && !is_read && !is_recorded).then(|| name.to_owned()),
            );
        }
    }
    assert_eq!(unrecorded, [""; 0]);
}
