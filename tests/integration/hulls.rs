//! Compartments, flooding, and what water does to structures.

use riprap::Stress;

use crate::{fixture::*, sea::*, works::*};

/// A barge of 6 by 1.2 by 3 m, with two holds side by side that have the ids 1 and 2. Its walls are 0.1 m thick.
fn barge() -> World {
    let plate = |id, half: [f32; 3], at: [f32; 3]| ElementDef::cuboid(id, half, at).made_of(dense(1500.0));
    let sides = [-1.0_f32, 1.0].into_iter().zip([10, 20]).flat_map(|(side, id)| {
        [
            plate(id, [3.0, 0.05, 1.5], [0.0, 0.55 * side, 0.0]),
            plate(id + 1, [3.0, 0.5, 0.05], [0.0, 0.0, 1.45 * side]),
            plate(id + 2, [0.05, 0.5, 1.4], [2.95 * side, 0.0, 0.0]),
        ]
    });
    let mut world = sea(calm(), []);
    world.spawn_structure(StructureDef::new(WORK, sides.chain([plate(30, [2.9, 0.5, 0.05], [0.0; 3])]))).unwrap();
    for (id, z) in [(1, -0.725), (2, 0.725)] {
        world.add_compartment(CompartmentDef::new(id, WORK, Shape::cuboid(2.9, 0.5, 0.675), [0.0, 0.0, z])).unwrap();
    }
    world
}

fn flooded(world: &mut World) -> Vec<f32> {
    world.hash_blocking().unwrap();
    world.compartments().map(|own| own.flooded).collect()
}

#[test]
fn hull_floats_on_its_air_lists_to_its_breach_and_goes_down_once_all_is_open() {
    let mut world = barge();
    // The walls are 5.94 m³, over 18 m² of water.
    assert_near(world.run(330).part(30).position.y, 0.6 - 1.5 * 5.94 / 18.0, 0.01);
    world.breach(Breach { id: 2, position: vec3(0.0, -0.5, 1.0), area: 0.5 }).unwrap();
    assert!((world.run(150).part(30).rotation * Vec3::Z).y < -0.1);
    assert!(matches!(flooded(&mut world)[..], [0.0, share] if share > 0.1));
    world.remove_elements(&[30, 12]).unwrap();
    let events = world.run(600).events();
    assert!(world.part(10).position.y < -2.0);
    for wanted in [EventKind::Flooded { id: 1 }, EventKind::Flooded { id: 2 }, EventKind::Sunk { id: WORK }] {
        assert!(events.iter().any(|event| event.kind == wanted), "{wanted:?}");
    }
}

#[test]
fn hole_lets_in_what_torricelli_gives_for_its_area_and_depth() {
    for (depth, area) in [(2.0_f32, 0.02), (8.0, 0.02), (2.0, 0.06)] {
        let tank = BodyDef { gravity_scale: 0.0, ..cube(1, [0.0, -depth - 0.5, 0.0]).made_of(dense(1e6)) };
        let mut world = sea(calm(), [tank]);
        world
            .add_compartment(CompartmentDef {
                in_solid: true,
                ..CompartmentDef::new(1, 1, Shape::cuboid(0.5, 0.5, 0.5), Vec3::ZERO)
            })
            .unwrap();
        world.breach(Breach { id: 1, position: Vec3::Y * 0.5, area }).unwrap();
        assert_near(flooded(world.run(120))[0], 2.0 * 0.6 * area * (2.0 * G * depth).sqrt(), 0.015);
    }
}

#[test]
fn mended_barrel_comes_up_again() {
    let mut world = sea(calm(), [BodyDef::new(1, Shape::cylinder(0.3, 0.45)).made_of(dense(300.0))]);
    world
        .add_compartment(CompartmentDef {
            in_solid: true,
            flooded: 1.0,
            ..CompartmentDef::new(1, 1, Shape::cylinder(0.29, 0.44), Vec3::ZERO)
        })
        .unwrap();
    assert!(world.run(150).state(1).position.y < -1.0);
    world.mend_compartment(1, 0.0).unwrap();
    assert_near(world.run(400).state(1).submerged, 0.3, 0.03);
}

#[test]
fn save_in_mid_flood_goes_on_the_same() {
    let mut world = barge();
    world.set_water(WaterDef { ripple_cells: 32, ..swell(0.2, 8.0) }).unwrap();
    world.breach(Breach { id: 2, position: vec3(1.0, -0.5, 1.0), area: 0.4 }).unwrap();
    let snapshot = world.run(60).save_blocking().unwrap();
    let [mut exact, mut portable] =
        [snapshot.to_bytes(), snapshot.to_portable_bytes()].map(|bytes| World::restore(&GPU, &bytes.unwrap()).unwrap());
    exact.set_stress(Stress { tight_buffers: true, shuffle: true, ..Stress::default() });
    assert_eq!(world.run(40).hash_blocking().unwrap(), exact.run(40).hash_blocking().unwrap());
    let share = flooded(&mut world)[1];
    assert!((0.05..0.9).contains(&share), "{share}");
    assert_near(flooded(portable.run(40))[1], share, 0.02);
    assert_close(portable.part(30).position, world.part(30).position, 0.03);
}

#[test]
fn buoyancy_bends_a_beam_that_is_heavy_in_the_middle() {
    let part = |index: u64| {
        block(index + 1, Vec3::X * (index as f32 - 2.0)).made_of(dense(if index == 2 { 1700.0 } else { 200.0 }))
    };
    let mut world = sea(calm(), []);
    let flat = |element: ElementDef| ElementDef { half_extents: Some(vec3(0.5, 0.25, 1.0)), ..element };
    world.spawn_structure(StructureDef::new(WORK, (0..5).map(part).map(flat))).unwrap();
    // Water bears 500 kg of each cubic metre, so each light one has 300 to spare.
    let bond = world.run(60).bond(2, 3);
    assert_share(bond.force.y, 600.0 * G, 0.03);
    assert_share(bond.torque.z.abs(), 600.0 * G, 0.03);
}

#[test]
fn bottom_of_a_hull_holds_up_the_rest() {
    let mut world = barge();
    let bonds = world.run(330).bonds();
    let on_bottom =
        |bond: &riprap::BondState| bond.force.y * (f32::from(bond.ids[1] == 10) - f32::from(bond.ids[0] == 10));
    // It is lifted by its own 1.8 m³, and by the air under the waterline; the other walls bear their own buoyancy.
    let air = 2.0 * 5.8 * 1.35 * (1.5 * 5.94 / 18.0 - 0.1);
    assert_share(bonds.iter().map(on_bottom).sum(), (1500.0 * 1.8 - 1000.0 * (1.8 + air)) * G, 0.05);
}
