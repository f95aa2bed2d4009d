//! Physical waves: how they travel, and what they do.

use riprap::{BlastDef, Compass, Exposure, GaugeDef, GaugeReading, Stress, Subject, TNT_ENERGY};

use crate::{fixture::*, works::*};

fn kilogram() -> BlastDef {
    BlastDef::of_energy(Vec3::ZERO, TNT_ENERGY)
}

fn kinney_graham(z: f32) -> f32 {
    101_325.0 * 808.0 * (1.0 + (z / 4.5).powi(2))
        / [0.048, 0.32, 1.35].map(|c| (z / c).hypot(1.0)).iter().product::<f32>()
}

fn air_with(wave_budget: u32, bodies: impl IntoIterator<Item = BodyDef>, spots: &[[f32; 3]]) -> World {
    let mut world = world_with(Settings { gravity: Vec3::ZERO, wave_budget, ..Settings::default() }, bodies);
    (0..).zip(spots).for_each(|(id, &spot)| world.add_gauge(GaugeDef { id, position: spot.into() }).unwrap());
    world
}

fn blasted(blast: BlastDef, bodies: impl IntoIterator<Item = BodyDef>, spots: &[[f32; 3]]) -> World {
    let mut world = air_with(2_000_000, bodies, spots);
    world.detonate(blast).unwrap();
    pass(&mut world);
    world
}

fn pass(world: &mut World) {
    while world.run(1).blasts().any(|blast| blast.is_live) {}
    world.finish_blocking().unwrap();
}

fn wall_at(id: u64, half: [f32; 3], position: [f32; 3]) -> BodyDef {
    slab(id, half).at(position).fixed()
}

/// A 1 m tube along x, closed at x = -1. Its small volume keeps a test quick.
fn tube() -> Vec<BodyDef> {
    let sides = [[0.0, 0.6, 0.0], [0.0, -0.6, 0.0], [0.0, 0.0, 0.6], [0.0, 0.0, -0.6]];
    let side =
        |(id, at): (u64, [f32; 3])| wall_at(id, if at[1] == 0.0 { [14.0, 0.7, 0.1] } else { [14.0, 0.1, 0.7] }, at);
    (1..).zip(sides).map(side).chain([wall_at(5, [0.1, 0.7, 0.7], [-1.1, 0.0, 0.0])]).collect()
}

#[test]
fn free_wave_follows_the_curves_across_the_rim_and_pushes_by_area_and_mass() {
    let spots = [
        [4.0, 0.0, 0.0],
        [0.0, 4.24, 4.24],
        [10.9, 0.0, 0.0],
        [11.1, 0.0, 0.0],
        [0.0, 0.0, -300.0],
        [0.0, 60.0, 0.0],
        [0.0, -60.0, 0.0],
    ];
    let thing = |id, half: [f32; 3], density, at: [f32; 3]| slab(id, half).at(at).made_of(dense(density));
    let things = [
        thing(1, [0.2; 3], 100.0, [0.0, 0.0, 4.0]),
        thing(2, [0.2; 3], 400.0, [0.0, 0.0, -4.0]),
        thing(3, [0.4, 0.1, 0.4], 50.0, [0.0, 4.0, 0.0]),
        thing(4, [0.05, 0.45, 0.05], 100.0, [-2.0, -0.6, 0.0]),
        BodyDef { motion: Motion::Fixed, ..thing(5, [3.0, 0.1, 3.0], 100.0, [0.0, -50.0, 0.0]) },
    ];
    let mut world = air_with(2_000_000, things, &spots);
    assert!(world.run(40).state(1).asleep);
    world.detonate(kilogram()).unwrap();
    pass(&mut world);

    let gauges = world.gauges();
    for (gauge, range) in gauges.iter().zip([4.0, 6.0, 10.9, 11.1, 300.0, 60.0]) {
        assert_share(gauge.peak_overpressure, kinney_graham(range), 0.12);
    }
    assert_share(gauges[0].arrival.unwrap(), 6.32e-3, 0.05);
    assert_share(gauges[4].arrival.unwrap(), 300.0 / 340.3, 0.02);
    assert_share(gauges[3].impulse * 11.1, gauges[2].impulse * 10.9, 0.02);
    assert!(gauges[6].peak_overpressure < 0.3 * gauges[5].peak_overpressure);

    let outward = world.state(1).velocity.z;
    assert_share(outward * 6.4, 2.0 * gauges[0].impulse * 0.16, 0.1);
    assert_share(world.state(2).velocity.z, -outward / 4.0, 0.03);
    assert_share(world.state(3).velocity.y, 4.0 * outward, 0.1);
    assert!(world.state(4).angular_velocity.z > 0.5);

    let asked = [
        Subject::Point(spots[0].into()),
        Subject::Id(1),
        Subject::Point(Vec3::X * 200.0),
        Subject::Point(Vec3::NEG_Y * 60.0),
    ];
    let [point, body, far, shaded]: [Exposure; 4] = world.exposures_blocking(&asked).unwrap().try_into().unwrap();
    assert_share(point.impulse, gauges[0].impulse, 1e-3);
    assert_share(body.peak_overpressure, point.peak_overpressure, 0.03);
    assert_share(point.heat, 0.3 * TNT_ENERGY / (4.0 * std::f32::consts::PI * 16.0), 0.01);
    assert!(point.deafening && !far.deafening && shaded.heat == 0.0 && point.radiation == 0.0);
    assert_eq!((world.run(5).events().len() > 1, world.stats().cell_updates), (true, 0));
}

#[test]
fn wave_breaks_glass_far_before_wood_and_wood_before_concrete() {
    let ranges = [10.0, 45.0, 300.0, 1600.0];
    let sides = [("glass", Vec3::X), ("wood", Vec3::NEG_X), ("concrete", Vec3::Z)];
    let thing = |(index, (name, way)): (u64, (&str, Vec3)), (place, range): (u64, f32)| {
        let aside = Vec3::Y * [0.0, 0.5, -0.5, 0.2][place as usize];
        slab(10 * index + place, 0.3 - 0.28 * way.abs()).at((way + aside).normalize() * range).made_of(name)
    };
    let things = (1..).zip(sides).flat_map(|side| (0..).zip(ranges).map(move |range| thing(side, range)));
    let mut world = blasted(BlastDef::of_energy(Vec3::ZERO, 1000.0 * TNT_ENERGY), things, &[]);
    let events = world.run(20).events();
    let broken = |first: u64| {
        (first..first + 4)
            .map(|id| events.iter().any(|event| matches!(event.kind, EventKind::Broke { id: own, .. } if own == id)))
    };
    assert_eq!([10, 20, 30].map(|first| broken(first).take_while(|&broke| broke).count()), [3, 2, 1]);
    assert_eq!([10, 20, 30].map(|first| broken(first).filter(|&broke| broke).count()), [3, 2, 1]);
    assert!(matches!(
        kinds(&events, |kind| matches!(kind, EventKind::Ignited { .. }))[..],
        [EventKind::Ignited { id: 20, .. }]
    ));
}

fn behind(partition: Option<BodyDef>) -> GaugeReading {
    let blast = BlastDef { cell_size: Some(0.25), ..BlastDef::of_energy(Vec3::ZERO, 0.1 * TNT_ENERGY) };
    blasted(blast, tube().into_iter().chain(partition), &[[3.1, 0.0, 0.0]]).gauges().remove(0)
}

#[test]
fn thin_wall_does_not_leak_and_a_broken_one_lets_the_wave_through() {
    let open = behind(None);
    assert!(open.impulse > 20.0 * 12.0, "a corridor channels the wave: {}", open.impulse);
    let sheet = Shape::mesh([[3.0, -2.0, -2.0], [3.0, 4.0, -2.0], [3.0, -2.0, 4.0]].map(Vec3::from), [[0, 1, 2]]);
    for partition in [wall_at(9, [0.001, 0.7, 0.7], [3.05, 0.0, 0.0]), BodyDef::new(9, sheet).fixed()] {
        let sealed = behind(Some(partition));
        assert_eq!((sealed.arrival, sealed.peak_overpressure), (None, 0.0));
    }
    let glazed = behind(Some(wall_at(9, [0.005, 0.5, 0.5], [2.5, 0.0, 0.0]).made_of("glass")));
    assert_share(glazed.impulse, open.impulse, 0.2);
}

#[test]
fn wave_loads_a_structure_that_it_cannot_damage() {
    let stands = |tension: f32| {
        let mut world = air_with(2_000_000, tube(), &[]);
        let flap = ElementDef::cuboid(11, [0.05, 0.45, 0.5], [3.0, 0.05, 0.0]).made_of(crate::works::tension(tension));
        let foot = ElementDef::cuboid(12, [0.05, 0.05, 0.5], [3.0, -0.45, 0.0]).anchored();
        world.spawn_structure(StructureDef::new(WORK, [flap, foot])).unwrap();
        world.detonate(BlastDef::of_energy(Vec3::ZERO, 0.1 * TNT_ENERGY)).unwrap();
        pass(&mut world);
        world.element(11).unwrap().stands
    };
    assert_eq!([1e6, 1e9].map(stands), [false, true]);
}

fn ending(mut world: World) -> (u64, Vec<GaugeReading>, Vec<Event>) {
    let steps = 150 - world.step_count() as u32;
    (world.run(steps).hash_blocking().unwrap(), world.gauges(), world.events())
}

fn in_a_tube(wave_budget: u32) -> World {
    let things =
        [slab(8, [0.1; 3]).at([2.0, 0.1, 0.0]), wall_at(9, [0.005, 0.5, 0.5], [1.5, 0.0, 0.0]).made_of("glass")];
    let mut world = air_with(wave_budget, tube().into_iter().chain(things), &[[3.1, 0.0, 0.0]]);
    world.detonate(BlastDef::of_energy(Vec3::ZERO, 0.1 * TNT_ENERGY)).unwrap();
    world
}

#[test]
fn small_budget_slows_the_wave_and_changes_what_it_measures_little() {
    let (mut slow, mut quick) = (in_a_tube(20_000), in_a_tube(2_000_000));
    for _ in 0..10 {
        slow.run(1).finish_blocking().unwrap();
        assert!((1..=20_200).contains(&slow.stats().cell_updates));
    }
    quick.run(10).finish_blocking().unwrap();
    assert!(slow.blasts().next().unwrap().time < 0.1 * quick.blasts().next().unwrap().time);
    while slow.run(1).gauges()[0].arrival.is_none() {}
    pass(&mut quick);
    assert_share(slow.gauges()[0].arrival.unwrap(), quick.gauges()[0].arrival.unwrap(), 0.03);
}

#[test]
fn blast_repeats_under_stress_and_across_a_save() {
    let mut world = in_a_tube(100_000);
    let saves = [0, 1, 20].map(|steps| world.run(steps).save());
    let wanted = ending(world);
    assert!(
        wanted.1[0].arrival.is_some() && wanted.2.iter().any(|event| matches!(event.kind, EventKind::Broke { .. }))
    );
    let snapshots = saves.map(|save| save.take().unwrap());
    for snapshot in &snapshots {
        assert!(ending(World::restore(&GPU, &snapshot.to_bytes().unwrap()).unwrap()) == wanted);
    }
    let mut stressed = in_a_tube(100_000);
    stressed.set_stress(Stress {
        tight_buffers: true,
        shuffle: true,
        most_workgroups: Some(3),
        readback_delay: 2,
        wide_colours: None,
    });
    stressed.run(9).exposures_blocking(&[Subject::Point(Vec3::X)]).unwrap();
    assert!(ending(stressed) == wanted);
    assert!(ending(World::restore(&GPU, &snapshots[1].to_portable_bytes().unwrap()).unwrap()).1[0].arrival.is_some());
}

#[test]
fn blasts_add_up_and_keep_to_their_directions() {
    let spots = [[0.0, 0.0, -30.0], [30.0, 0.0, 0.0], [21.2, 0.0, 21.2]];
    let gauges = |count: usize| {
        let mut world = air_with(1000, [], &spots);
        let blast = BlastDef {
            directions: Some(vec![Compass::North, Compass::SouthEast]),
            ..BlastDef::of_radius(Vec3::ZERO, 20.0)
        };
        (0..count).for_each(|_| world.detonate(blast.clone()).unwrap());
        assert!(world.settle_blocking(200).unwrap());
        world.gauges()
    };
    let (one, two, many) = (gauges(1), gauges(2), gauges(40));
    assert_eq!(one.iter().map(|gauge| gauge.arrival.is_some()).collect::<Vec<_>>(), [true, false, true]);
    assert_share(two[0].peak_overpressure, 2.0 * one[0].peak_overpressure, 1e-4);
    assert_share(many[0].impulse, 40.0 * one[0].impulse, 1e-4);
}

#[test]
fn two_grids_at_once_give_the_sum_of_their_impulses() {
    let impulse = |places: &[f32]| {
        let mut world = air_with(2_000_000, tube(), &[[3.0, 0.0, 0.0]]);
        places.iter().for_each(|&x| world.detonate(BlastDef::of_energy(Vec3::X * x, 0.1 * TNT_ENERGY)).unwrap());
        pass(&mut world);
        world.gauges()[0].impulse
    };
    assert_share(impulse(&[0.0, 5.0]), impulse(&[0.0]) + impulse(&[5.0]), 0.02);
}

#[test]
fn awkward_blasts_give_finite_results() {
    let buried = blasted(kilogram(), [wall_at(1, [3.0; 3], [0.0; 3])], &[[4.0, 0.0, 0.0]]);
    assert_eq!(buried.gauges()[0].arrival, None);
    for energy in [1e-3, TNT_ENERGY, 1e21] {
        let mut world = air_with(
            200_000,
            [cube(1, Vec3::ZERO).made_of("wood"), ball(2, 0.1, Vec3::ZERO), cube(3, [0.0, 0.0, 5.0])],
            &[],
        );
        world.detonate(BlastDef { cell_size: Some(1e-9), ..BlastDef::of_energy(Vec3::ZERO, energy) }).unwrap();
        assert!(
            world.run(40).bodies_blocking().unwrap().iter().all(|body| (body.position + body.velocity).is_finite())
        );
        assert!(world.exposures_blocking(&[Subject::Point(Vec3::ZERO)]).unwrap()[0].peak_overpressure.is_finite());
        assert!(energy != TNT_ENERGY || world.find(1).is_none());
    }
}

#[test]
fn bad_blasts_and_gauges_are_refused_by_name() {
    let mut world = air_with(1000, [], &[[0.0; 3]]);
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_names(world.detonate(BlastDef::of_energy(Vec3::ZERO, bad)), "energy");
        assert_names(world.detonate(BlastDef::of_radius(Vec3::ZERO, bad)), "radius");
        assert_names(world.detonate(BlastDef { cell_size: Some(bad), ..kilogram() }), "cell_size");
    }
    assert_names(world.detonate(BlastDef { radius: Some(1.0), ..kilogram() }), "not both");
    assert_names(world.add_gauge(GaugeDef { id: 0, position: Vec3::ZERO }), "already in use");
    assert_names(world.read_exposures(&[Subject::Id(4)]), "subjects[0].id");
    assert_eq!((world.run(2).blasts().count(), world.stats().memory < 1 << 20), (0, true));
}

#[test]
fn gauge_that_lies_on_a_surface_reads_like_one_just_off_it() {
    let solids =
        [slab(1, [99.0, 1.0, 99.0]).at([0.0, -1.0, 0.0]).fixed(), wall_at(2, [1.0, 3.0, 3.0], [-5.0, 0.0, 0.0])];
    let spots =
        [[4.0, 0.0, 0.0], [4.0, 0.05, 0.0], [40.0, 0.0, 0.0], [40.0, 0.05, 0.0], [-4.0, 1.0, 0.0], [-3.95, 1.0, 0.0]];
    let blast = BlastDef { cell_size: Some(0.5), ..kilogram() };
    for pair in blasted(blast, solids, &spots).gauges().chunks(2) {
        assert!(pair[1].impulse > 1.0);
        assert_share(pair[0].impulse, pair[1].impulse, 0.05);
    }
}
