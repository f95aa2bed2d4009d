//! Files that releases have stored, which every later one must open whole. They are never written again.

use riprap::{
    Recording,
    scene::{Scene, Timeline},
};

use crate::{fixture::*, things::*};

const SAVED_AT: u64 = 70;

fn scene() -> Scene {
    Scene::load("tests/fixtures/format-1-systems.json").unwrap()
}

fn play_until(world: &mut World, step: u64) {
    let timeline = Timeline::of(&scene());
    while world.step_count() < step {
        assert_eq!(timeline.apply_blocking(world).unwrap(), []);
        world.run(1);
    }
}

#[track_caller]
fn assert_all_is_under_way(world: &mut World) {
    assert_eq!(world.step_count(), SAVED_AT);
    assert_eq!(
        (world.item_count(), world.item(51).unwrap().quantity, &*world.item(51).unwrap().data),
        (5, 12, "coins")
    );
    assert!(world.item(50).unwrap().cube.is_some() && world.find(3).is_none() && world.find_joint(30).is_some());
    assert_near(world.piled_mass() as f32, 4.0 * 0.008 * 1900.0, 0.01);
    assert!(world.element_count() > 20 && world.blasts().count() == 1 && world.gauges()[0].peak_overpressure > 1e3);
    assert!(world.state(1).position.y > 0.6 && world.compartments().all(|hold| hold.flooded > 0.0));
    assert!(world.state(40).velocity.x > 1.0 && world.state(41).carried_by == Some(40));
    assert_near(world.state(31).velocity.x, 1.0, 0.1);
    assert_eq!(world.wind().velocity.x, 3.0);
}

#[test]
fn scene_of_format_1_with_every_system_plays() {
    let mut world = scene().build(&GPU).unwrap();
    play_until(&mut world, SAVED_AT);
    assert_all_is_under_way(&mut world);
}

#[test]
fn save_of_format_1_with_every_system_goes_on() {
    let mut world = World::load(&GPU, "tests/fixtures/format-1-systems.save").unwrap();
    assert_all_is_under_way(&mut world);
    play_until(&mut world, 170);
    assert_eq!((world.state(41).carried_by, world.cubes().count()), (None, 0));
    assert!(world.state(1).submerged > 0.1);
    assert_near(world.thing(50).position.y, 0.2, 0.02);
}

#[test]
fn recording_of_format_1_with_every_system_replays() {
    assert_all_is_under_way(&mut replayed(&Recording::load("tests/fixtures/format-1-systems.recording").unwrap()));
}
