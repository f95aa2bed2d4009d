//! Vehicles on vehicles.

use fastrand::Rng;
use riprap::{Controls, MOST_CARGO_NESTING, Query, Stress, VehicleDef};

use crate::fixture::*;

/// Without wheels, on the ground, with its first row at `z`.
fn flat(id: u64, rows: &[&str], z: f32) -> VehicleDef {
    VehicleDef::from_plan(id, rows).at([0.0, 0.125, z])
}

fn carrying(carrier: VehicleDef, cargo: VehicleDef) -> VehicleDef {
    VehicleDef { cargo: vec![cargo], ..carrier }
}

fn yard(vehicles: &[VehicleDef]) -> World {
    let mut world = on_ground([]);
    vehicles.iter().for_each(|def| _ = world.spawn_vehicle(def.clone()).unwrap());
    world
}

fn healths(world: &World, id: u64) -> Vec<f32> {
    world.vehicle(id).unwrap().parts.iter().map(|part| part.health).collect()
}

#[test]
fn cart_of_two_by_three_is_turned_onto_a_bed_of_three_by_two_cell_by_cell() {
    let mut world = yard(&[flat(1, &["BBB", "BBB"], 0.0), flat(2, &["FF"; 3], 2.5)]);
    world.load_cargo_blocking(1, 2).unwrap();
    for part in world.run(3).vehicle(1).unwrap().parts {
        let [x, z] = part.cell;
        assert_eq!(part.holds, Some((2, [1 - z, x])));
        let hit = world.query_blocking(&[Query::ray([x as f32, 3.0, z as f32], Vec3::NEG_Y)]).unwrap()[0][0];
        assert!(hit.id == 2 && (hit.position.y - 0.5).abs() < 0.01, "{hit:?}");
    }
    let cargo = world.state(2);
    assert_close(cargo.position + cargo.rotation * vec3(1.0, 0.0, 2.0), [2.0, 0.375, 0.0], 0.01);
}

#[test]
fn twins_on_neighbouring_beds_stay_apart_and_keep_their_handles_damage_and_data() {
    let twin = |id: u64, z| VehicleDef { data: format!("№{id}").into(), ..flat(id, &["FF"], z) };
    let mut world = yard(&[flat(1, &["BB", "FF", "BB"], 0.0), twin(2, -1.5), twin(3, 3.5)]);
    let handle = world.handle(3);
    [2, 3].into_iter().for_each(|id| world.load_cargo_blocking(1, id).unwrap());
    world.damage_part(1, [1, 2], 10e3).unwrap();
    assert_eq!(
        [healths(&world, 1), healths(&world, 2), healths(&world, 3)],
        [vec![1.0; 6], vec![1.0; 2], vec![1.0, 0.75]]
    );
    world.unload_cargo_blocking(3).unwrap();
    let (info, state) = (world.run(30).vehicle(3).unwrap(), world.body_blocking(handle).unwrap());
    assert_eq!((info.body, &*info.data, info.parts[1].health, state.carried_by), (handle, "№3", 0.75, None));
    assert_near(state.position.y, 0.125, 0.01);
    assert_eq!(world.vehicle(1).unwrap().cargo, [2]);
}

#[test]
fn cargo_is_set_down_at_its_carriers_speed_with_its_own_aboard_and_then_drives() {
    let pickup = carrying(VehicleDef::from_plan(2, &["OBW", "OBW"]), flat(3, &["F"], 0.0));
    let mut world = yard(&[carrying(VehicleDef::from_plan(1, &["OBBW", "OBBW"]).at([0.0, 0.7, 0.0]), pickup)]);
    assert_names(world.drive(2, Controls::default()), "is carried by 1");
    assert_names(world.apply_impulse(world.handle(2), Vec3::X), "is carried by 1");
    world.drive(1, Controls { throttle: 1.0, ..Controls::default() }).unwrap();
    let speed = world.run(90).state(1).velocity;
    world.unload_cargo_blocking(2).unwrap();
    world.drive(2, Controls::default()).unwrap();
    let (pickup, cart) = (world.run(30).state(2), world.state(3));
    assert!(speed.x > 3.0 && cart.carried_by == Some(2) && (pickup.position.y - 0.75).abs() < 0.05, "{pickup:?}");
    assert_close(pickup.velocity, speed, 0.3);
}

#[test]
fn high_load_rolls_a_truck_over_and_hits_a_low_bridge() {
    let truck = VehicleDef::from_plan(1, &["OBBW", "OBBW"]).at([0.0, 0.7, 0.0]);
    let laden = carrying(truck.clone(), VehicleDef::from_plan(2, &["CCC", "CCC"]));
    for (def, is_laden) in [(truck, false), (laden, true)] {
        let mut world = yard(&[VehicleDef { velocity: Vec3::Z * 7.0, ..def.clone() }]);
        assert_eq!((world.run(90).state(1).rotation * Vec3::Y).y < 0.5, is_laden);
        let mut world = yard(&[VehicleDef { velocity: Vec3::X * 4.0, ..def }]);
        world.spawn(slab(9, [0.5, 0.5, 4.0]).at([5.0, 2.0, 0.0]).fixed()).unwrap();
        world.drive(1, Controls::default()).unwrap();
        assert_eq!(world.run(90).state(1).position.x < 3.0, is_laden);
    }
}

#[test]
fn crash_reaches_each_level_once_at_its_nearest_part() {
    let upper = carrying(flat(2, &["BF", "FF"], 0.0), flat(3, &["F"], 0.0));
    let mut world = yard(&[carrying(flat(1, &["BBF", "BBF"], 0.0), upper)]);
    world.crash_vehicle(1, vec3(3.0, 0.0, 1.0), 610e3).unwrap();
    let told = kinds(&world.run(1).events(), |kind| matches!(kind, EventKind::Shed { .. } | EventKind::Dented { .. }));
    let hits = told
        .iter()
        .filter_map(|kind| if let EventKind::Shed { id, cell, .. } = *kind { Some((id, cell)) } else { None });
    assert_eq!(Vec::from_iter(hits), [(3, [0, 0]), (2, [1, 1]), (1, [2, 1])]);
    assert!(told.len() == 3 && world.vehicle(3).is_none());
    assert!(world.vehicle(2).unwrap().parts.iter().all(|part| part.holds.is_none()));
    assert_near(world.state(1).mass, 260.0 + 170.0, 0.01);
}

#[test]
fn bed_holds_until_half_of_its_loaded_cells_are_ruined_and_removal_frees_cargo() {
    let def = carrying(flat(1, &["BBF", "BBF"], 0.0), flat(2, &["AA", "AA"], 0.0));
    let mut world = yard(std::slice::from_ref(&def));
    world.damage_part(1, [0, 0], 50e3).unwrap();
    assert_eq!((world.vehicle(1).unwrap().parts.len(), world.state(2).carried_by), (6, Some(1)));
    world.damage_part(1, [1, 1], 50e3).unwrap();
    assert_eq!((world.vehicle(1).unwrap().parts.len(), world.state(2).carried_by), (2, None));
    assert!(world.run(1).events().iter().any(|event| event.kind == EventKind::Dumped { id: 2, carrier: 1 }));

    let mut world = yard(&[def]);
    world.remove(world.handle(1)).unwrap();
    assert_close(world.run(60).state(2).position, [0.0, 0.125, 0.0], 0.01);
}

#[test]
fn impossible_loads_are_refused_with_the_reason_and_change_nothing() {
    let tower = (11..=10 + MOST_CARGO_NESTING as u64)
        .rev()
        .fold(flat(99, &["B"], 0.0), |top, id| carrying(flat(id, &["B"], -1.5), top));
    let near = [
        flat(1, &["BB"], 0.0),
        flat(2, &["FFF"], 1.5),
        flat(3, &["F"], 9.0),
        flat(4, &["FF"], 0.0).at([2.5, 0.125, 0.0]),
    ];
    let mut world = yard(&[&near[..], &[tower, flat(5, &["F"], 0.0).at([-1.5, 0.125, 0.0])]].concat());
    world.load_cargo_blocking(1, 4).unwrap();
    let hash = world.hash_blocking().unwrap();
    let cases = [
        (1, 2, "too large"),
        (99, 3, "too deep"),
        (1, 5, "full"),
        (1, 1, "itself"),
        (4, 1, "own cargo"),
        (2, 5, "no bed"),
        (11, 4, "already"),
    ];
    cases
        .into_iter()
        .for_each(|(carrier, cargo, reason)| assert_names(world.load_cargo_blocking(carrier, cargo), reason));
    assert_names(world.unload_cargo_blocking(5), "not carried");
    assert_eq!(world.hash_blocking().unwrap(), hash);

    world.set_pose(world.handle(1), Vec3::Y * 30.0, Quat::IDENTITY).unwrap();
    assert_names(world.unload_cargo_blocking(4), "no room");
    world.remove(world.handle(4)).unwrap();
    assert_names(world.load_cargo_blocking(1, 3), "too far");
}

fn play(seed: u64, is_awkward: bool) -> u64 {
    let plans: [&[&str]; 6] = [&["OBBO", "BBBB", "OBBO"], &["BBB", "BBB"], &["OO", "OO"], &["BB"], &["BF"], &["B"]];
    let defs = (1..).zip(plans).map(|(id, rows)| VehicleDef::from_plan(id, rows).at([0.0, 0.8, 4.0 * id as f32]));
    let (mut world, mut random, mut loads) = (yard(&Vec::from_iter(defs)), Rng::with_seed(seed), 0);
    let total = |world: &mut World| {
        let free =
            world.bodies_blocking().unwrap().into_iter().filter(|body| body.id != 0 && body.carried_by.is_none());
        free.map(|body| body.mass).sum::<f32>()
    };
    world.set_settings(Settings { piles: false, ..Settings::default() }).unwrap();
    let mass = total(&mut world);
    for round in 0..60 {
        let all = Vec::from_iter(world.vehicles());
        let [first, second] = [0; 2].map(|_| random.usize(..all.len()));
        let (carrier, own) = (&all[first.min(second)], &all[first.max(second)]);
        let beside = world.state(carrier.id).position + Vec3::Y * 2.0;
        _ = match random.u8(..10) {
            0..5 => world
                .set_pose(own.body, beside, Quat::IDENTITY)
                .and(world.load_cargo_blocking(carrier.id, own.id))
                .map(|()| loads += 1),
            5 | 6 => world.unload_cargo_blocking(own.id),
            7 => world.crash_vehicle(carrier.id, random_vector(&mut random) * 3.0, 60e3),
            8 => world.damage_part(carrier.id, carrier.parts[random.usize(..carrier.parts.len())].cell, 45e3),
            _ => world.drive(carrier.id, Controls { throttle: 1.0, brake: 0.0, steer: 0.5 }),
        };
        if is_awkward && round % 4 == 0 {
            let snapshot = world.save_blocking().unwrap();
            assert_near(total(World::restore(&GPU, &snapshot.to_portable_bytes().unwrap()).unwrap().run(1)), mass, 0.5);
            world = World::restore(&GPU, &snapshot.to_bytes().unwrap()).unwrap();
            world.set_stress(Stress { tight_buffers: true, shuffle: true, ..Stress::default() });
        }
        assert_near(total(world.run(4)), mass, 0.5);
        for own in world.vehicles() {
            let carriers = Vec::from_iter(world.vehicles().filter(|other| other.cargo.contains(&own.id)));
            assert_eq!(Vec::from_iter(carriers.iter().map(|other| other.id)), Vec::from_iter(own.carried_by));
            assert!(
                carriers.iter().all(|other| other.mass > own.mass),
                "a carrier outweighs its cargo, so there is no ring"
            );
            let held = carriers
                .iter()
                .flat_map(|other| &other.parts)
                .filter(|part| part.bed && part.holds.is_some_and(|(id, _)| id == own.id));
            assert_eq!(held.count(), own.parts.len() * carriers.len());
        }
    }
    assert!(loads > 2, "seed {seed}");
    world.hash_blocking().unwrap()
}

#[test]
fn random_loads_damage_and_saves_keep_a_forest_and_every_kilogram_and_repeat() {
    (0..2).for_each(|seed| assert_eq!(play(seed, false), play(seed, true), "seed {seed}"));
}

#[test]
fn part_that_cargo_sheds_does_not_fall_through_the_carrier() {
    let mut world =
        yard(&[carrying(VehicleDef::from_plan(1, &["OFFO", "OFFO"]).at([0.0, 0.75, 0.0]), flat(2, &["F", "F"], 0.0))]);
    world.damage_part(2, [0, 0], f32::INFINITY).unwrap();
    let bodies = world.run(40).bodies_blocking().unwrap();
    assert!(bodies.len() == 4 && bodies[3].position.y > 0.85, "{bodies:?}");
}
