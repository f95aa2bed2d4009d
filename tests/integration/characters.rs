//! Characters walk, jump, climb, ride and push.

use riprap::CharacterDef;

use crate::fixture::*;

const HERO: u64 = 1000;

fn walking(mut world: World, feet: impl Into<Vec3>, velocity: impl Into<Vec3>) -> World {
    let hero = world.spawn_character(CharacterDef::new(HERO, feet)).unwrap();
    world.walk(hero, velocity.into()).unwrap();
    world
}

#[test]
fn walks_at_the_speed_asked_and_stops_when_told() {
    for floor in both_floors(30, |_, _| 0.0).into_iter().chain([ground()]) {
        let mut world = walking(world_with(Settings::default(), [floor]), Vec3::ZERO, [3.0, 0.0, 1.0]);
        let state = world.run(60).state(HERO);
        assert_close(state.velocity, [3.0, 0.0, 1.0], 0.01);
        assert_near(state.position.y, 0.0, 0.002);
        world.walk(state.handle, Vec3::ZERO).unwrap();
        assert_close(world.run(20).state(HERO).velocity, Vec3::ZERO, 1e-3);
        assert_near(state.mass, 80.0, 0.01);
    }
}

#[test]
fn jumps_as_high_as_its_speed_allows_but_not_in_the_air() {
    let mut world = walking(on_ground([]), Vec3::ZERO, Vec3::ZERO);
    let hero = world.run(10).handle(HERO);
    let mut apex = 0.0_f32;
    for step in 0..80 {
        if step % 20 == 0 && step < 50 {
            world.jump(hero, 5.0).unwrap();
            world.walk(hero, Vec3::ZERO).unwrap();
        }
        apex = apex.max(world.run(1).state(HERO).position.y);
    }
    assert_near(apex, 25.0 / (2.0 * G), 0.1);
    let footings = [Some(0), None, Some(0)].map(|ground| EventKind::Footing { id: HERO, ground });
    assert_eq!(kinds(&world.events(), |kind| matches!(kind, EventKind::Footing { .. })), footings);
}

#[test]
fn climbs_stairs_and_a_high_step_but_not_a_wall() {
    let ledge = |id, x: f32, height: f32| slab(id, [10.0, height / 2.0, 2.0]).at([x + 10.0, height / 2.0, 0.0]).fixed();
    let stairs = (1..=8).map(|id| ledge(id, 1.0 + 0.28 * id as f32, 0.18 * id as f32));
    let mut world = walking(
        on_ground(stairs.chain([ledge(9, 5.0, 1.44 + 0.33), ledge(10, 7.0, 1.77 + 0.6)])),
        Vec3::ZERO,
        [2.5, 0.0, 0.0],
    );
    assert!(world.run(120).state(HERO).position.x > 4.0);
    assert_close(world.run(180).state(HERO).position, [6.7, 1.77, 0.0], 0.04);
}

#[test]
fn walks_up_and_stands_on_a_gentle_slope_but_not_a_steep_one() {
    let hill =
        |slope: f32| world_with(Settings::default(), both_floors(30, |x, _| slope * x.max(0.0)).into_iter().take(1));
    let mut world = walking(hill(0.9), [-2.0, 0.0, 0.3], [2.0, 0.0, 0.0]);
    let hero = world.run(180).handle(HERO);
    world.walk(hero, Vec3::ZERO).unwrap();
    let stopped = world.run(30).state(HERO).position;
    assert!(stopped.x > 3.3);
    assert_near(stopped.y, 0.9 * stopped.x, 0.02);
    assert_close(world.run(120).state(HERO).position, stopped, 0.002);
    assert!(walking(hill(1.5), [-2.0, 0.0, 0.3], [2.0, 0.0, 0.0]).run(240).state(HERO).position.y < 0.3);
}

#[test]
fn rides_a_lift_and_a_turntable() {
    let deck = BodyDef {
        motion: Motion::Kinematic,
        angular_velocity: Vec3::Y * 0.5,
        ..slab(0, [5.0, 0.5, 5.0]).at([0.0, -0.5, 0.0]).moving([0.5, 0.5, 0.0])
    };
    let mut world = walking(world_with(Settings::default(), [deck]), [2.0, 0.0, 0.0], Vec3::ZERO);
    let mut on_deck = |steps| {
        let (hero, deck) = (world.run(steps).state(HERO), world.state(0));
        deck.rotation.inverse() * (hero.position - deck.position)
    };
    let first = on_deck(30);
    assert_close(on_deck(240), first, 0.03);
}

#[test]
fn pushes_a_light_crate_and_not_a_heavy_one() {
    let pushed = |density| {
        walking(on_ground([cube(1, [2.0, 0.5, 0.0]).made_of(dense(density))]), Vec3::ZERO, [1.5, 0.0, 0.0])
            .run(180)
            .state(1)
            .position
            .x
            - 2.0
    };
    assert!(pushed(30.0) > 2.0);
    assert_near(pushed(2000.0), 0.0, 0.005);
}

#[test]
fn weighs_on_the_sleeping_plank_that_it_steps_onto() {
    let mut world = on_ground([slab(1, [1.0, 0.05, 1.0]).at([2.0, 0.05, 0.0]).made_of(dense(100.0))]);
    assert!(world.run(60).state(1).asleep);
    let mut world = walking(world, Vec3::ZERO, [1.0, 0.0, 0.0]);
    assert_near(world.run(120).state(HERO).position.y, 0.1, 0.005);
    assert_near(world.contacts_blocking().unwrap()[0].force.y, (40.0 + 80.0) * G, 30.0);
}

#[test]
fn crosses_a_field_of_loose_rubble() {
    let mut random = fastrand::Rng::with_seed(3);
    let brick = |id| BodyDef {
        rotation: random_rotation(&mut random),
        ..slab(id, [0.15, 0.05, 0.08])
            .at(random_vector(&mut random) * vec3(2.0, 1.0, 1.0) + vec3(3.0, 1.3, 0.0))
            .made_of("brick")
    };
    let mut world = on_ground((1..200).map(brick));
    world.run(120);
    let end = walking(world, [-1.0, 0.0, 0.0], [2.0, 0.0, 0.0]).run(300).state(HERO).position;
    assert!(end.x > 7.0 && end.y.abs() < 0.2, "{end}");
}

#[test]
fn only_characters_walk() {
    let mut world = on_ground(stack(1));
    assert_names(world.walk(world.handle(1), Vec3::X), "body 1 is not one");
    let squat = riprap::Physique { height: 0.5, ..Default::default() };
    assert_names(
        world.spawn_character(CharacterDef { build: squat, ..CharacterDef::new(2, Vec3::ZERO) }),
        "build.height",
    );
}

#[test]
fn ledge_just_above_its_step_height_stops_it_at_any_speed() {
    for speed in [1.4, 8.0] {
        let ledge = slab(1, [1.0, 0.2, 2.0]).at([4.0, 0.2, 0.0]).fixed();
        assert_close(
            walking(on_ground([ledge]), Vec3::ZERO, Vec3::X * speed).run(180).state(HERO).position,
            [2.7, 0.0, 0.0],
            0.02,
        );
    }
}

#[test]
fn featherweight_props_underfoot_stay_still_and_above_a_mesh_floor() {
    for half_height in [0.002, 0.01, 0.05] {
        let [floor, _] = both_floors(10, |_, _| 0.0);
        let prop = slab(1, [0.3, half_height, 0.2]).at(Vec3::Y * half_height).made_of("foam");
        let mut world =
            walking(world_with(Settings::default(), [floor, prop]), Vec3::Y * 2.0 * half_height, Vec3::ZERO);
        assert_close(world.run(180).state(1).position, Vec3::Y * half_height, 0.003);
        assert_close(world.state(HERO).velocity, Vec3::ZERO, 0.01);
    }
}
