//! How vehicles drive, and come apart.

use riprap::{BlastDef, Chassis, Controls, VehicleDef};

use crate::{fixture::*, works::*};

/// Of 480 kg, on four wheels that are 3 m and 1.74 m apart.
fn car(id: u64) -> VehicleDef {
    let mut def = VehicleDef::from_plan(id, &["WFFW", "WFFW"]).at([0.0, 0.77, 0.0]);
    def.chassis = Chassis { grip: 1.0, ..Chassis::default() };
    def
}

fn with_vehicle(mut world: World, def: &VehicleDef) -> World {
    world.spawn_vehicle(def.clone()).unwrap();
    world
}

#[test]
fn springs_sag_by_their_load_over_their_stiffness_and_the_vehicle_sleeps() {
    let mut heights = Vec::new();
    for load in [1.0, 400.0] {
        let def = VehicleDef { chassis: Chassis { stiffness: Some(15e3), ..Chassis::default() }, ..car(1) };
        let mut world = with_vehicle(on_ground([cube(2, [1.5, 1.42, 0.5]).made_of(dense(load))]), &def);
        let state = world.run(150).state(1);
        assert!(state.asleep);
        heights.push(state.position.y);
    }
    // Unloaded springs hold the origin at 0.87 m.
    assert_near(heights[0], 0.87 - 481.0 * G / 60e3, 0.004);
    assert_near(heights[0] - heights[1], 399.0 * G / 60e3, 0.005);
}

#[test]
fn wheels_do_not_shoot_splinters_away() {
    let flake = |id: u64| {
        let place = [3.6 + 0.11 * (id / 2) as f32, 0.004, (id % 2) as f32 * 1.74 - 0.37];
        BodyDef {
            rotation: Quat::from_rotation_x(0.1),
            ..slab(10 + id, [0.05, 0.002, 0.04]).at(place).made_of(dense(if id.is_multiple_of(3) {
                2e4
            } else {
                100.0
            }))
        }
    };
    let mut world = with_vehicle(on_ground((0..40).map(flake)), &VehicleDef { velocity: Vec3::X * 4.0, ..car(1) });
    world.drive(1, Controls { throttle: 1.0, ..Controls::default() }).unwrap();
    let speeds = (0..70).flat_map(|_| world.run(1).bodies_blocking().unwrap()).map(|body| body.velocity.length());
    let fastest = speeds.fold(0.0, f32::max);
    // A driven tyre's rim is no faster than the top speed.
    assert!(fastest < Chassis::default().top_speed && world.state(1).position.x > 6.0, "{fastest}");
}

#[test]
fn blast_that_only_breaks_windows_leaves_the_cab_on() {
    let truck = VehicleDef::from_plan(1, &["WCW", "FGF", "WCW"]).at([0.0, 0.77, 0.0]);
    let mut world = with_vehicle(on_ground([]), &truck);
    // About 20 kPa.
    world.detonate(BlastDef::of_energy([1.0, 1.5, 8.0], riprap::TNT_ENERGY)).unwrap();
    let events = world.run(60).events();
    let shed = kinds(&events, |kind| matches!(kind, EventKind::Shed { .. }));
    assert!(matches!(shed[..], [EventKind::Shed { cell: [1, 1], .. }]), "{shed:?}");
}

#[test]
fn braking_distance_follows_friction() {
    for friction in [0.09_f32, 0.64] {
        let road = world_with(Settings::default(), [ground().made_of(rough(friction))]);
        let mut world = with_vehicle(road, &VehicleDef { velocity: Vec3::X * 10.0, ..car(1) });
        assert_share(world.run(240).state(1).position.x, 100.0 / (2.0 * friction.sqrt() * G), 0.04);
    }
}

#[test]
fn drive_speeds_it_up_by_force_over_mass_and_steering_turns_it_by_its_wheelbase() {
    let def = VehicleDef { chassis: Chassis { drive: Some(960.0), top_speed: 3.0, ..Chassis::default() }, ..car(1) };
    let mut world = with_vehicle(on_ground([]), &def);
    assert!(world.run(60).state(1).asleep);
    world.drive(1, Controls { throttle: 1.0, ..Controls::default() }).unwrap();
    assert_close(world.run(60).state(1).velocity, [2.0, 0.0, 0.0], 0.05);
    world.drive(1, Controls { throttle: 1.0, steer: 0.4, brake: 0.0 }).unwrap();
    let state = world.run(120).state(1);
    assert_share(state.velocity.length(), 3.0, 0.05);
    assert_share(state.angular_velocity.y, -3.0 * 0.22_f32.tan() / 3.0, 0.1);
}

#[test]
fn wheels_ride_over_a_kerb_and_a_parked_vehicle_falls_when_its_ground_goes() {
    let kerb = slab(2, [10.0, 0.1, 5.0]).at([16.0, 0.1, 0.0]).fixed();
    let mut world = with_vehicle(on_ground([kerb]), &car(1));
    world.drive(1, Controls { throttle: 1.0, ..Controls::default() }).unwrap();
    world.run(110).drive(1, Controls::PARKED).unwrap();
    let parked = world.run(220).state(1);
    assert!(parked.asleep && (parked.position.y - 0.97).abs() < 0.02, "{parked:?}");
    world.remove(world.handle(2)).unwrap();
    assert_near(world.run(120).state(1).position.y, 0.77, 0.02);
}

#[test]
fn wheels_load_the_structure_that_they_stand_on() {
    let pier = ElementDef::cuboid(11, [0.5; 3], [1.5, 0.5, 0.5]).anchored();
    let deck = ElementDef::cuboid(12, [3.0, 0.1, 2.0], [1.5, 1.1, 0.5]).made_of(dense(100.0));
    let mut world = with_vehicle(standing([pier, deck], []), &car(1).at([0.0, 1.97, 0.0]));
    assert_share(world.run(90).bond(11, 12).force.y, 960.0 * G, 0.03);
}

#[test]
fn vehicle_that_is_cut_in_two_becomes_two_which_keep_its_speed() {
    let def = VehicleDef { velocity: Vec3::Z * 3.0, ..VehicleDef::from_plan(1, &["WFFFW"]) };
    let mut world = with_vehicle(weightless([]), &def);
    world.run(10).damage_part(1, [1, 0], f32::INFINITY).unwrap();
    let events = world.run(10).events();
    let [EventKind::Shed { id: 1, cell: [1, 0], debris }, EventKind::Split { parent: 1, id }] =
        kinds(&events, |kind| matches!(kind, EventKind::Shed { .. } | EventKind::Split { .. }))[..]
    else {
        panic!("{events:?}");
    };
    for (id, mass, x) in [(1, 180.0, 0.0), (debris, 60.0, 1.0), (id, 60.0, 0.0)] {
        let state = world.state(id);
        assert_near(state.mass, mass, 0.01);
        assert_close(state.position, [x, 0.0, 1.0], 0.01);
    }
}

#[test]
fn crash_and_blast_damage_the_parts_that_they_reach() {
    let healths = |world: &World| Vec::from_iter(world.vehicle(1).unwrap().parts.iter().map(|part| part.health));
    let wall = slab(2, [0.5, 3.0, 5.0]).at([6.0, 3.0, 0.0]).fixed();
    let mut world = with_vehicle(on_ground([wall]), &VehicleDef { velocity: Vec3::X * 14.0, ..car(1) });
    let crashed = healths(world.run(40));
    assert!(crashed[..6] == [1.0; 6] && crashed[6..] != [1.0; 2], "{crashed:?}");

    let mut world = with_vehicle(on_ground([]), &VehicleDef::from_plan(1, &["AG"]).at([0.0, 0.125, 0.0]));
    world.detonate(BlastDef::of_radius([0.5, 0.5, 14.0], 20.0)).unwrap();
    assert_eq!(Vec::from_iter(world.run(40).vehicle(1).unwrap().parts.iter().map(|part| part.cell)), [[0, 0]]);
    assert!(world.events().iter().any(|event| matches!(event.kind, EventKind::Broke { .. })));
}

#[test]
fn bad_vehicles_are_named_and_leave_nothing_behind() {
    let mut world = on_ground([]);
    assert_names(world.spawn_vehicle(VehicleDef::new(1, [])), "at least one");
    assert_names(world.spawn_vehicle(VehicleDef::from_plan(1, &["F.", ".F"])), "do not connect");
    assert_names(world.spawn_vehicle(VehicleDef::from_plan(1, &["F", "Q"])), "plan[1]");
    assert_names(
        world.spawn_vehicle(VehicleDef { cargo: vec![car(2)], ..VehicleDef::from_plan(1, &["B"]) }),
        "cargo[0]",
    );
    assert_eq!(world.body_count(), 1);
    let body = world.spawn_vehicle(car(1)).unwrap();
    assert_names(world.drive(1, Controls { steer: f32::NAN, ..Controls::default() }), "steer");
    assert_names(world.damage_part(1, [9, 9], 1.0), "no part at");
    assert_names(world.remove_collider(world.colliders(body).unwrap()[0]), "is a vehicle");
}

#[test]
fn what_lies_on_a_wheel_does_not_hide_the_ground_from_it() {
    let sheet = slab(2, [2.0, 0.05, 1.0]).made_of(dense(10.0)).at([1.5, 0.945, 0.5]);
    assert_near(with_vehicle(on_ground([sheet]), &car(1)).run(60).state(1).position.y, 0.77, 0.01);
}

#[test]
fn blast_of_a_radius_smashes_near_vehicles_and_spares_far_ones() {
    let mut world = on_ground([]);
    for (id, position) in [(1, [4.0, 0.77, 0.0]), (2, [0.0, 0.77, -26.0]), (3, [-44.0, 0.77, 0.0])] {
        world.spawn_vehicle(car(id).at(position)).unwrap();
    }
    world.detonate(BlastDef::of_radius([0.0, 2.0, 0.0], 80.0)).unwrap();
    world.run(30);
    let [near, middle, far] = [1, 2, 3].map(|id| world.vehicle(id).map_or(0, |own| own.parts.len()));
    assert!(near == 0 && middle < 4 && far == 8, "{near}, {middle}, {far}");
}
