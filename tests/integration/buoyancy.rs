//! What water does to bodies.

use std::f32::consts::TAU;

use fastrand::Rng;
use riprap::Soaking;

use crate::{fixture::*, sea::*, works::assert_share};

fn plank(id: u64, density: f32, position: impl Into<Vec3>) -> BodyDef {
    slab(id, [1.0, 0.25, 1.0]).made_of(dense(density)).at(position)
}

type Solid = (Shape, fn(Vec3) -> bool);

fn solids() -> [Solid; 6] {
    let pair = [(Shape::sphere(0.3), Vec3::X * 0.6), (Shape::cuboid(0.4, 0.2, 0.3), Vec3::X * -0.3)];
    [
        (Shape::cuboid(0.7, 0.3, 0.5), |p| p.abs().cmplt(vec3(0.7, 0.3, 0.5)).all()),
        (Shape::sphere(0.6), |p| p.length() < 0.6),
        (Shape::capsule(0.35, 0.5), |p| p.distance(Vec3::Y * p.y.clamp(-0.5, 0.5)) < 0.35),
        (Shape::cylinder(0.45, 0.6), |p| p.y.abs() < 0.6 && p.with_y(0.0).length() < 0.45),
        (Shape::hull([Vec3::splat(-0.3), vec3(0.9, -0.3, -0.3), vec3(-0.3, 0.9, -0.3), vec3(-0.3, -0.3, 0.9)]), |p| {
            p.min_element() > -0.3 && p.element_sum() < 0.3
        }),
        (Shape::compound(pair.map(|(shape, at)| ColliderDef::new(shape, at))), |p| {
            p.distance(Vec3::X * 0.6) < 0.3 || (p + Vec3::X * 0.3).abs().cmplt(vec3(0.4, 0.2, 0.3)).all()
        }),
    ]
}

#[test]
fn submerged_volume_and_centre_of_every_shape_match_a_numerical_integral() {
    const POINTS: u32 = 400_000;
    let mut random = Rng::with_seed(1);
    let cases = Vec::from_iter((1..).zip(solids().into_iter().cycle().take(30)).map(|(id, (shape, holds))| {
        let rotation = if id <= 6 { Quat::IDENTITY } else { random_rotation(&mut random) };
        (BodyDef { rotation, ..BodyDef::new(id, shape).at([3.0 * id as f32, 0.3 * random.f32() - 0.15, 0.0]) }, holds)
    }));
    let mut world =
        sea_with(Settings { gravity: Vec3::ZERO, ..sleepless() }, calm(), cases.iter().map(|case| case.0.clone()));
    let found = world.run(1).buoyancy_blocking().unwrap();
    assert_eq!(found.len(), cases.len());
    // An even sequence of points, whose error falls nearly as one over their count.
    let stride = riprap::glam::dvec3(0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902);
    let points = Vec::from_iter((0..POINTS).map(|index| (stride * f64::from(index)).fract().as_vec3()));
    for ((def, holds), found) in cases.into_iter().zip(found) {
        let (lower, upper) = def.shape.bounds();
        let tried = points.iter().map(|&share| lower + share * (upper - lower));
        let inside = Vec::from_iter(tried.filter(|&point| holds(point)).map(|point| def.rotation * point));
        let wet = Vec::from_iter(inside.iter().filter(|arm| arm.y + def.position.y < 0.0));
        let volume = (upper - lower).element_product() * wet.len() as f32 / POINTS as f32;
        assert_near(found.volume, volume, 0.005 * volume + 5e-4);
        assert_close(found.centre, def.position + wet.iter().copied().sum::<Vec3>() / wet.len() as f32, 0.006);
        assert_near(world.state(def.id).submerged, wet.len() as f32 / inside.len() as f32, 0.01);
    }
}

#[test]
fn slab_heaves_with_the_period_of_its_draught() {
    let water = WaterDef { drag: 0.0, added_mass: 0.0, ..calm() };
    let mut world = sea_with(sleepless(), water, [plank(1, 500.0, [0.0, 0.1, 0.0])]);
    let heights = Vec::from_iter((0..140).map(|_| world.run(1).state(1).position.y));
    let falls = (0..).zip(heights.windows(2)).filter(|(_, pair)| pair[0] > 0.0 && pair[1] <= 0.0);
    let times = Vec::from_iter(falls.map(|(step, pair)| (step as f32 + pair[0] / (pair[0] - pair[1])) / 60.0));
    assert_share(times[1] - times[0], TAU * (0.25 / G).sqrt(), 0.02);
}

#[test]
fn steel_ball_sinks_at_its_terminal_speed() {
    let mut world = world_with(sleepless(), [ball(1, 0.05, [0.0, -1.0, 0.0]).made_of(dense(7850.0))]);
    world.set_water(calm()).unwrap();
    assert_share(-world.run(150).state(1).velocity.y, (8.0 * 0.05 * G * 6.85 / (3.0 * 0.47)).sqrt(), 0.02);
}

#[test]
fn foam_and_steel_settle_and_sleep_at_any_step_rate() {
    for hz in [15.0, 90.0] {
        let planks = [(1, 2.0), (2, 30.0), (3, 700.0), (4, 7850.0)];
        let bodies = planks.map(|(id, density)| plank(id, density, [6.0 * id as f32, 1.0, 0.0]));
        let mut world = sea_with(Settings { hz, ..Settings::default() }, calm(), bodies);
        world.run((9.0 * hz) as u32);
        for (id, density) in planks {
            let state = world.state(id);
            assert_near(state.position.y, if density > 1e3 { 0.25 - DEPTH } else { 0.25 - density / 2000.0 }, 0.015);
            assert!(state.asleep, "{density} kg/m³ at {hz} Hz");
        }
    }
}

#[test]
fn sleeping_floater_follows_the_level_the_current_and_a_draining() {
    let mut world = sea(calm(), [plank(1, 500.0, Vec3::ZERO), plank(2, 500.0, [5.0, 0.25 - DEPTH, 0.0]).fixed()]);
    assert!(world.run(60).state(1).asleep);
    world.set_water(WaterDef { level: 0.5, ..calm() }).unwrap();
    assert_near(world.run(300).state(1).position.y, 0.5, 0.015);
    world.set_water(WaterDef { level: 0.5, current: Vec3::Z * 2.0, ..calm() }).unwrap();
    assert_near(world.run(600).state(1).velocity.z, 2.0, 0.25);
    world.remove_water(0).unwrap();
    let dry = world.run(120).state(1);
    assert!(dry.position.y < 0.3 - DEPTH && dry.submerged == 0.0, "{dry:?}");
}

#[test]
fn body_as_dense_as_the_water_hangs_and_overlapping_waters_count_it_once() {
    let mut world = sea(
        calm(),
        [plank(1, 1000.0, [0.0, -4.0, 0.0]), plank(2, 500.0, [5.0, 0.0, 0.0]), plank(3, 500.0, [40.0, 3.0, 0.0])],
    );
    world.set_water(WaterDef { id: 1, ..calm() }).unwrap();
    let pool = WaterDef {
        id: 2,
        level: 3.0,
        centre: [40.0, 0.0].into(),
        half_extents: Some([3.0; 2].into()),
        depth: Some(2.0),
        ..calm()
    };
    world.set_water(pool).unwrap();
    world.run(120);
    for (id, height) in [(1, -4.0), (2, 0.0), (3, 3.0)] {
        assert_near(world.state(id).position.y, height, 0.005);
    }
}

#[test]
fn short_floater_rides_a_wave_and_a_long_beam_spans_it() {
    let cork = slab(1, [0.3, 0.1, 0.3]).made_of(dense(300.0));
    let mut world = sea(swell(0.6, 10.0), [cork, slab(2, [10.0, 0.5, 1.5]).made_of(dense(500.0)).at([0.0, 0.0, 10.0])]);
    world.run(120);
    let mut crest = 0.0_f32;
    for _ in 0..30 {
        let (cork, beam) = (world.run(5).state(1), world.state(2));
        assert_near(cork.position.y - 0.04, surface_at(&mut world, cork.position.x, cork.position.z), 0.05);
        assert_near(beam.position.y, 0.0, 0.05);
        crest = crest.max(cork.position.y);
    }
    assert_near(crest, 0.34, 0.05);
}

#[test]
fn splash_sinking_and_surfacing_are_told_once_each() {
    let mut world = sea(calm(), [ball(1, 0.3, [0.0, 5.0, 0.0]).made_of(dense(600.0))]);
    let told = kinds(&world.run(300).events(), |kind| {
        matches!(kind, EventKind::Splash { .. } | EventKind::Sunk { .. } | EventKind::Surfaced { .. })
    });
    let [EventKind::Splash { id: 1, speed, .. }, EventKind::Sunk { id: 1 }, EventKind::Surfaced { id: 1 }] = told[..]
    else {
        panic!("{told:?}");
    };
    assert_share(speed, (2.0 * G * 4.7).sqrt(), 0.03);
}

#[test]
fn wood_soaks_until_it_sinks_and_stays_light_out_of_the_water() {
    let sponge = Material { soaking: Some(Soaking { density: 1300.0, rate: 200.0 }), ..dense(600.0) };
    let quay = plank(3, 1.0, [5.0, 1.0, 0.0]).fixed();
    let mut world = sea(calm(), [cube(1, Vec3::ZERO).made_of(sponge), cube(2, [5.0, 1.75, 0.0]).made_of(sponge), quay]);
    world.run(400);
    assert!(world.state(1).position.y < -2.0);
    assert_near(world.state(1).mass, 1300.0, 0.1);
    assert_near(world.state(2).mass, 600.0, 0.1);
}

#[test]
fn crowd_past_the_most_load_sinks_and_floats_again_once_spread() {
    let place = |id: u64, pitch: f32| vec3((id % 3) as f32, 0.0, ((id - 1) / 3) as f32) * pitch + vec3(0.1, 0.0, 0.1);
    let blocks = (1..=9).map(|id| slab(id, [0.3; 3]).made_of(dense(500.0)).at(place(id, 0.8)));
    let mut world = sea(WaterDef { most_load: Some(60.0), ..calm() }, blocks);
    world.run(150);
    assert!((1..=9).all(|id| world.state(id).position.y < -1.0));
    for id in 1..=9 {
        world.set_pose(world.handle(id), place(id, 4.0) - Vec3::Y * 2.0, Quat::IDENTITY).unwrap();
    }
    world.run(300);
    (1..=9).for_each(|id| assert_near(world.state(id).submerged, 0.5, 0.05));
}

#[test]
fn water_that_is_gone_costs_no_dispatch() {
    let dispatches = |world: &mut World| {
        world.run(10).events();
        world.stats().dispatches
    };
    let mut world = world_with(sleepless(), [ground(), cube(1, [0.0, 0.5, 0.0])]);
    let dry = dispatches(&mut world);
    world.set_water(WaterDef::at_level(0.2)).unwrap();
    assert!(dispatches(&mut world) > dry);
    world.remove_water(0).unwrap();
    assert_eq!(dispatches(&mut world), dry);
}

#[test]
fn bad_water_is_named() {
    let mut world = sea(calm(), [cube(1, Vec3::ZERO)]);
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_names(world.set_water(WaterDef { density: bad, ..calm() }), "density");
        assert_names(world.set_water(WaterDef { half_extents: Some([1.0, bad].into()), ..calm() }), "half_extents");
        assert_names(world.set_water(WaterDef { depth: Some(bad), ..calm() }), "depth");
        assert_names(world.set_water(swell(1.0, bad)), "waves.length");
        assert_names(world.add_compartment(CompartmentDef::new(1, 1, Shape::sphere(bad), Vec3::ZERO)), "radius");
        assert_names(world.breach(Breach { id: 1, position: Vec3::ZERO, area: bad }), "area");
    }
    assert_names(world.add_compartment(CompartmentDef::new(1, 7, Shape::sphere(1.0), Vec3::ZERO)), "body");
    assert_names(world.remove_water(3), "no water has the id 3");
    (1..16).for_each(|id| world.set_water(WaterDef { id, ..calm() }).unwrap());
    assert_names(world.set_water(WaterDef { id: 16, ..calm() }), "count of waters");
}

#[test]
fn sheet_of_foam_does_not_skim_for_ever() {
    let mut world = sea(calm(), [slab(1, [0.3, 0.005, 0.3]).made_of(dense(5.0)).at([0.0, 0.005, 0.0]).moving(Vec3::X)]);
    assert!(world.run(150).state(1).asleep);
}
