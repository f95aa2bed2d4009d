//! Blasts in a town, by the radius rule and by the physical wave.

use std::collections::BTreeSet;

use riprap::{BlastDef, Heightfield, House, Query, Subject, TNT_ENERGY, Zone};

use crate::{fixture::*, works::*};

const RADIUS: f32 = 200.0;
/// Shares of the radius, two in each zone but the first.
const PLACES: [f32; 10] = [0.05, 0.25, 0.38, 0.5, 0.62, 0.75, 0.95, 1.5, 2.8, 3.3];
const CRATES: u64 = 6;

fn way(place: usize) -> Vec3 {
    Quat::from_rotation_y(2.4 * place as f32) * Vec3::X
}

fn house_id(place: usize) -> u64 {
    1000 * (place as u64 + 1)
}

/// A house at each range, and its wooden crates beside it.
fn town(ranges: &[f32], settings: Settings) -> World {
    let mut world = world_with(settings, [slab(0, [2000.0, 1.0, 2000.0]).at(Vec3::NEG_Y).fixed()]);
    for (place, &range) in ranges.iter().enumerate() {
        let house =
            StructureDef::from_blueprint(house_id(place), Blueprint::House(House { width: 3, depth: 3, storeys: 1 }));
        world.spawn_structure(house.at(way(place) * range - vec3(1.5, 0.0, 1.5))).unwrap();
        for index in 0..CRATES {
            let at = Quat::from_rotation_y((4.0 + index as f32) / range) * way(place) * range + Vec3::Y * 0.3;
            world.spawn(slab(house_id(place) + 900 + index, [0.3; 3]).at(at).made_of("wood")).unwrap();
        }
    }
    world
}

/// Of a house: its panes, and the rest but for its foundation.
fn elements(world: &World, place: usize) -> [Vec<u64>; 2] {
    let all = (house_id(place) + 1..).map_while(|id| Some((id, world.element(id)?))).filter(|(_, own)| !own.anchored);
    let (panes, rest): (Vec<_>, Vec<_>) = all.partition(|(_, own)| own.material == "glass".into());
    [panes, rest].map(|some| some.into_iter().map(|(id, _)| id).collect())
}

fn lost_share(world: &World, ids: &[u64]) -> f32 {
    ids.iter().filter(|&&id| !world.element(id).is_some_and(|own| own.stands)).count() as f32 / ids.len() as f32
}

#[test]
fn radius_rule_gives_the_five_zones() {
    let mut world = town(&PLACES.map(|share| share * RADIUS), Settings::default());
    let houses: [_; 10] = std::array::from_fn(|place| elements(&world, place));
    let before = world.run(35).bodies_blocking().unwrap();
    let blast = BlastDef::of_radius(Vec3::Y, RADIUS);
    world.detonate(blast.clone()).unwrap();
    assert!(
        lost_share(world.run(8), &houses[0][1]) == 1.0 && lost_share(&world, &houses[3][0]) == 0.0,
        "the front takes time"
    );
    let events = world.run(130).events();

    let lost = houses.each_ref().map(|[_, rest]| lost_share(&world, rest));
    assert!(lost[0] == 1.0 && lost[1] > 0.9 && lost[2] > 0.9 && lost[3] > 0.5, "{lost:?}");
    assert!(lost[4] > 0.0 && lost[4] < 0.9 && lost[5..] == [0.0; 5], "{lost:?}");
    let panes = houses.each_ref().map(|[panes, _]| lost_share(&world, panes));
    assert!(
        panes[..7] == [1.0; 7] && panes[7] > 0.0 && panes[8] > 0.0 && panes[8] < 1.0 && panes[9] == 0.0,
        "{panes:?}"
    );

    let mut moved = |place: usize| {
        let crates = before.iter().filter(|own| (900..1000).contains(&own.id.wrapping_sub(house_id(place))));
        let whole = Vec::from_iter(crates.filter(|own| world.find(own.id).is_some()));
        Vec::from_iter(whole.into_iter().map(|own| (world.state(own.id).position - own.position).dot(way(place))))
    };
    assert!(moved(0).is_empty() && moved(1).len() + moved(2).len() < CRATES as usize);
    assert!(moved(3).len() + moved(4).len() > CRATES as usize && moved(3).iter().all(|&distance| distance > 2.0));
    assert!(
        moved(6).len() == CRATES as usize && moved(6).iter().all(|&distance| distance > 0.0 && distance < 2.0),
        "{:?}",
        moved(6)
    );
    assert_eq!(moved(7), [0.0; CRATES as usize]);

    let lit = |event: &Event| if let EventKind::Ignited { id, .. } = event.kind { Some(id / 1000 - 1) } else { None };
    assert_eq!(BTreeSet::from_iter(events.iter().filter_map(lit)), BTreeSet::from([0, 1, 2]));
    let points = [0.0, 0.1, 0.4, 0.7, 2.95, 3.05].map(|share| Vec3::Y + Vec3::Y * share * RADIUS);
    let exposures = world.exposures_blocking(&points.map(Subject::Point)).unwrap();
    for (exposure, (power, radiation)) in
        exposures.iter().zip([(1200.0, 5e4), (1000.0, 2.5e4), (400.0, 3125.0), (110.0, 390.6)])
    {
        assert_share(exposure.power, power, 1e-3);
        assert_share(exposure.radiation, radiation, 1e-3);
    }
    assert!(exposures[4].deafening && !exposures[5].deafening);
    assert_eq!(
        [0.05, 0.3, 0.5, 0.9, 2.0].map(|share| blast.zone_at(Vec3::X * share * RADIUS).unwrap()),
        [Zone::Total, Zone::Heavy, Zone::Partial, Zone::Light, Zone::Glass]
    );
}

#[test]
fn damage_falls_with_distance_under_the_physical_wave() {
    let mut world = town(&[4.0, 9.0, 40.0, 900.0], Settings { wave_budget: 2_000_000, ..Settings::default() });
    let houses: [_; 4] = std::array::from_fn(|place| elements(&world, place));
    world.detonate(BlastDef::of_energy(Vec3::Y, 8.0 * TNT_ENERGY)).unwrap();
    world.run(70);
    let [panes, rest] = [0, 1].map(|kind| houses.each_ref().map(|house| lost_share(&world, &house[kind])));
    assert!(rest[0] > 0.7 && rest[1] < rest[0] && rest[2] == 0.0, "{rest:?}");
    assert!(panes[1] == 1.0 && panes[2] > 0.0 && panes[3] == 0.0, "{panes:?}");
}

#[test]
fn one_call_gives_settled_ruins_with_a_crater() {
    let field = Shape::heightfield(Heightfield::from_fn([41; 2], 0.5, |_, _| 0.0));
    let mut world = world_with(
        Settings::default(),
        [BodyDef::new(1, field).at([3.0, 1.0, 0.0]).fixed(), slab(2, [500.0, 1.0, 500.0]).at([0.0, -3.0, 0.0]).fixed()],
    );
    world.spawn(slab(3, [0.3; 3]).at([8.0, 1.3, 0.0]).made_of("wood")).unwrap();
    let ruins = world.ruin_blocking(BlastDef::of_radius([1.0, 1.0, 0.0], 150.0), 2000).unwrap();
    let mut restored = World::restore(&GPU, &ruins.to_bytes().unwrap()).unwrap();
    assert!(world.is_at_rest());
    assert!(restored.find(3).is_none() && restored.body_count() == 2, "{}", restored.body_count());
    assert_near(restored.piled()[0].milligrams as f32 / 1e6, 600.0 * 0.216, 0.01);
    assert!(restored.run(1).bodies_blocking().unwrap().iter().all(|body| body.asleep || body.id < 3));
    let heights = restored.query_blocking(&[1.0, 4.5].map(|x| Query::ray([x, 9.0, 0.0], Vec3::NEG_Y))).unwrap();
    assert_near(heights[0][0].position.y, 1.0 - 0.35 * 3.0, 1e-3);
    assert_near(heights[1][0].position.y, 1.0, 1e-3);
}

#[test]
fn rubble_that_rocks_on_shards_comes_to_rest() {
    let mut world = town(&[17.0, 19.0, 21.0], Settings { piles: false, ..Settings::default() });
    world.detonate(BlastDef::of_radius(Vec3::ZERO, 40.0)).unwrap();
    assert!(world.settle_blocking(1500).unwrap() && world.body_count() > 300, "{}", world.body_count());
}
