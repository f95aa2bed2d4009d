//! The harbour town, in which every system is at work.

use std::collections::BTreeSet;

use riprap::{
    WaterDef, Wind,
    scene::{Entry, Scene, Timeline, timeline::Target},
};

use crate::{fixture::*, things::*};

/// The story is told this many times as fast, so that its parts overlap.
const HASTE: u64 = 4;
const MID_COLLAPSE: u64 = 125;
const COMPARED: u64 = 190;

/// In the end the wind drops, and the tide goes out: afloat, the wreck would shift and drift for minutes.
fn hamlet() -> Scene {
    let mut scene = Scene::harbour_town(1);
    scene.timeline.iter_mut().for_each(|entry| entry.step /= HASTE);
    let (step, sea) = (scene.timeline.iter().map(|entry| entry.step).max().unwrap(), scene.water.unwrap());
    scene.timeline.push(Entry { step, wind: Some(Wind::default()), ..Entry::default() });
    for ebb in 0..110 {
        let water = Some(WaterDef { level: sea.level - 0.05 * ebb as f32, ..sea });
        scene.timeline.push(Entry { step: step + ebb, water, ..Entry::default() });
    }
    scene.timeline.push(Entry { step: step + 110, drain: Some(Target { id: sea.id }), ..Entry::default() });
    scene
}

fn play_until(world: &mut World, timeline: &Timeline, step: u64) {
    while world.step_count() < step {
        assert_eq!(timeline.apply_blocking(world).unwrap(), []);
        world.run(1);
    }
}

#[test]
fn small_town_comes_to_rest_with_all_accounted_for_and_repeats_across_a_save() {
    let scene = hamlet();
    let (mut world, timeline) = (scene.build(&GPU).unwrap(), Timeline::of(&scene));
    let records = |world: &mut World| {
        Vec::from_iter(
            world.items_blocking().unwrap().into_iter().map(|item| (item.info.id, item.info.quantity, item.info.mass)),
        )
    };
    let (items, mass) = (records(&mut world), total_mass(&mut world, 0.0));
    play_until(&mut world, &timeline, COMPARED);
    let hash = world.hash_blocking().unwrap();

    let mut second = scene.build(&GPU).unwrap();
    play_until(&mut second, &timeline, MID_COLLAPSE);
    let mut world = World::restore(&GPU, &second.save_blocking().unwrap().to_bytes().unwrap()).unwrap();
    assert!(second.stats().awake_bodies > 50 && second.cubes().count() > 0, "{:?}", second.stats());
    play_until(&mut world, &timeline, COMPARED);
    assert_eq!(world.hash_blocking().unwrap(), hash);

    play_until(&mut world, &timeline, 1 + scene.timeline.iter().map(|entry| entry.step).max().unwrap());
    let is_at_rest = world.settle_blocking(3000).unwrap();
    let bodies = world.bodies_blocking().unwrap();
    let awake = bodies.iter().filter(|body| !body.asleep && body.velocity != Vec3::ZERO);
    assert!(
        is_at_rest,
        "{:?}",
        Vec::from_iter(awake.map(|body| (body.id & 0xffff, body.mass, body.position, body.velocity.length())))
    );
    assert!(bodies.iter().all(|body| body.position.is_finite() && body.rotation.is_finite() && body.position.y > -7.1));
    assert!(world.items_blocking().unwrap().iter().all(|item| item.position.is_finite() && item.position.y > -6.1));
    assert_eq!(records(&mut world), items);

    let events = world.events();
    let kinds = BTreeSet::from_iter(
        events.iter().map(|own| serde_json::to_value(own).unwrap()["kind"].as_str().unwrap().to_owned()),
    );
    let wanted = "bond_broken detached broke cube_formed cube_dissolved absorbed splash breached bounce footing impact";
    assert!(wanted.split(' ').all(|kind| kinds.contains(kind)) && !kinds.contains("left_world"), "{kinds:?}");
    assert!(world.gauges()[0].peak_overpressure > 1e3);
    let truck = &scene.vehicles[0];
    assert!(world.state(truck.id).position.x > truck.position.x + 3.0);
    assert_eq!(world.state(truck.cargo[0].cargo[0].id).carried_by, Some(truck.cargo[0].id));
    assert!((total_mass(&mut world, 0.0) - mass).abs() < 0.5, "{mass} became {}", total_mass(&mut world, 0.0));
}

#[test]
fn town_has_about_the_pieces_that_are_asked_for() {
    for pieces in [3300, 20_000] {
        let scene = Scene::harbour_town(pieces);
        let items: usize = scene.item_generators.iter().map(|generator| generator.items().unwrap().len()).sum();
        let elements: usize = scene.structures.iter().map(|structure| structure.elements.len()).sum();
        assert_near((items + elements) as f32, pieces as f32, 0.15 * pieces as f32);
    }
}
