//! Bonds carry what the textbook says.

use riprap::{CharacterDef, JointDef, JointKind};

use crate::{fixture::*, works::*};

fn plain() -> Material {
    dense(2400.0)
}

/// A beam on two pins, which are bonds too thin to take a moment. They hold its end blocks at their middles.
fn simple_span(length: u64) -> World {
    let ends = [(901, 1), (902, length)];
    let posts = ends.map(|(id, end)| block(id, [0.5 * end as f32, 4.0, 0.0]).anchored());
    let pin = |(id, end)| BondDef {
        ids: [id, end],
        area: Some(1e-5),
        position: Some(vec3(0.5 * end as f32, 5.0, 0.0)),
        strength: None,
    };
    let def = StructureDef {
        bonds: ends.map(pin).into(),
        ..StructureDef::new(WORK, [beam(length, plain()), posts.into()].concat())
    };
    standing_with(Settings::default(), def, [])
}

#[test]
fn cantilever_carries_its_weight_and_its_moment() {
    let root = standing(cantilever(100, plain()), []).bond(900, 1);
    assert_close(root.force / (100.0 * BLOCK_WEIGHT), Vec3::Y, 1e-5);
    assert_close(root.torque / (100.0 * BLOCK_WEIGHT * 25.0), Vec3::Z, 1e-5);
}

#[test]
fn simple_span_has_an_eighth_of_w_l_squared_at_its_middle() {
    let mut world = simple_span(40);
    let (span, per_metre) = (19.5, 2.0 * BLOCK_WEIGHT);
    assert_share(world.bond(20, 21).torque.length(), per_metre * span * span / 8.0, 0.002);
    assert_share(world.bond(901, 1).force.y, 20.0 * BLOCK_WEIGHT, 1e-4);
}

#[test]
fn point_load_is_shared_by_the_lever_rule() {
    let mut world = simple_span(21);
    world.stress_element(6, Vec3::NEG_Y * 1e5).unwrap();
    assert_share(world.bond(901, 1).force.y - 10.5 * BLOCK_WEIGHT, 0.75e5, 0.002);
    assert_share(world.bond(902, 21).force.y - 10.5 * BLOCK_WEIGHT, 0.25e5, 0.002);
}

#[test]
fn clamped_beam_has_a_twelfth_at_its_ends_and_half_that_at_its_middle() {
    let mut world = standing([cantilever(40, plain()), vec![block(901, [20.5, 5.0, 0.0]).anchored()]].concat(), []);
    let moment = 40.0 * BLOCK_WEIGHT * 20.0;
    assert_share(world.bond(900, 1).torque.z, moment / 12.0, 0.002);
    assert_share(world.bond(20, 21).torque.z, -moment / 24.0, 0.003);
}

#[test]
fn torsion_is_shared_by_length_and_stresses_the_section_as_saint_venant_says() {
    let shaft = concrete(Strength { shear: 1e6, ..Strength::default() });
    let extras = [block(901, [10.5, 5.0, 0.0]).anchored(), block(50, [2.5, 5.0, 0.5])];
    let settings = Settings { gravity: Vec3::ZERO, ..Settings::default() };
    let mut world =
        standing_with(settings, StructureDef::new(WORK, [cantilever(20, shaft), extras.into()].concat()), []);
    world.stress_element(50, Vec3::Y * 2000.0).unwrap();
    world.stress_element(5, Vec3::NEG_Y * 2000.0).unwrap();
    let near = world.bond(900, 1);
    assert_share(near.torque.x, 1000.0 * 15.5 / 20.0, 0.001);
    assert_share(world.bond(901, 20).torque.x, 1000.0 * 4.5 / 20.0, 0.001);
    assert_share(near.share, near.torque.x / (0.208 * 0.125) / 1e6, 0.005);
    assert_eq!(near.failure, Failure::Shear);
}

#[test]
fn stiffer_column_takes_the_greater_part() {
    let column = |id, x: f32, stiffness| {
        ElementDef::cuboid(id, [0.1, 1.0, 0.1], [x, 1.5, 0.0]).made_of(Material { stiffness, ..plain() })
    };
    let rigid = Material { stiffness: 1e13, ..plain() };
    let base = ElementDef::cuboid(9, [2.0, 0.25, 0.5], [0.0, 0.25, 0.0]).anchored();
    let top = ElementDef::cuboid(8, [2.0, 0.25, 0.5], [0.0, 2.75, 0.0]).made_of(rigid);
    let mut world = standing([column(1, -1.0, 1e10), column(2, 0.0, 3e10), column(3, 1.0, 1e10), base, top], []);
    world.stress_element(8, Vec3::NEG_Y * 1e8).unwrap();
    assert_share(world.bond(2, 8).force.y, 3.0 * world.bond(1, 8).force.y, 0.005);
}

#[test]
fn hulls_and_turned_boxes_are_bonded_by_the_face_that_they_share() {
    let turn = Quat::from_rotation_y(0.7);
    let base = ElementDef::cuboid(1, [2.0, 0.5, 2.0], [0.0, 0.5, 0.0]).anchored();
    let squeezed = concrete(Strength { compression: 1e6, ..Strength::default() });
    let corners =
        [vec3(-1.0, 0.0, -0.5), vec3(1.0, 0.0, -0.5), vec3(1.0, 0.0, 0.5), vec3(-1.0, 0.0, 0.5), Vec3::Y * 3.0];
    let pyramid = ElementDef { rotation: turn, ..ElementDef::hull(2, corners, [0.3, 1.0, 0.0]).made_of(squeezed) };
    let bond = standing([base, pyramid], []).bond(1, 2);
    assert_close(bond.position, [0.3, 1.0, 0.0], 1e-4);
    assert_close(bond.size.extend(0.0), [2.0, 1.0, 0.0], 1e-3);
    assert_share(bond.share, 2400.0 * G / 1e6, 0.002);
}

/// Solid enough that it is solved by multigrid, and lopsided.
#[test]
fn every_element_of_a_large_solid_is_in_balance_and_the_load_spreads_evenly() {
    let side = 14;
    let at = |index: u64| {
        vec3((index % side) as f32, (index / side / side) as f32, (index / side % side) as f32) * 0.5 + 0.25
    };
    let mut world = standing(
        (0..side.pow(3)).map(|index| ElementDef { anchored: index < side * side, ..block(index + 1, at(index)) }),
        [],
    );
    let upright = world.bonds().into_iter().filter(|bond| bond.ids[1] - bond.ids[0] == side * side);
    upright.for_each(|bond| {
        assert_share(bond.force.y, (side - (bond.ids[1] - 1) / side / side) as f32 * BLOCK_WEIGHT, 0.002)
    });

    let push = vec3(3e5, -1e5, 2e5);
    world.stress_element(side.pow(3), push).unwrap();
    let mut sums = vec![(Vec3::NEG_Y * BLOCK_WEIGHT, Vec3::ZERO); side.pow(3) as usize];
    sums.last_mut().unwrap().0 += push;
    for bond in world.bonds() {
        for (id, sign) in [(bond.ids[0], -1.0), (bond.ids[1], 1.0)] {
            let sum = &mut sums[id as usize - 1];
            *sum = (
                sum.0 + sign * bond.force,
                sum.1 + sign * (bond.torque + (bond.position - at(id - 1)).cross(bond.force)),
            );
        }
    }
    sums[(side * side) as usize..].iter().for_each(|&(force, torque)| assert!(force.length() + torque.length() < 0.2));
}

#[test]
fn edited_structure_has_the_loads_of_one_built_fresh() {
    let all = wall(8, 6, plain());
    let (gone, late) = ([12, 13, 20, 21, 3, 47], [30, 38, 46, 5]);
    let mut edited = standing(all.iter().filter(|own| !late.contains(&own.id)).cloned(), []);
    gone.iter().for_each(|id| edited.run(2).remove_elements(&[*id]).unwrap());
    late.iter().for_each(|id| edited.run(1).add_elements(WORK, &all[*id as usize - 1..][..1], &[]).unwrap());
    let fresh = standing(all.into_iter().filter(|own| !gone.contains(&own.id)), []).bonds();
    assert_eq!(edited.bonds().len(), fresh.len());
    for (own, wanted) in edited.bonds().iter().zip(fresh) {
        assert_eq!(own.ids, wanted.ids);
        assert_close(own.force, wanted.force, 0.05);
        assert_close(own.torque, wanted.torque, 0.05);
    }
}

#[test]
fn turned_structure_feels_gravity_in_its_own_axes() {
    let def = StructureDef { rotation: Quat::from_rotation_z(1.0), ..StructureDef::new(WORK, cantilever(4, plain())) };
    let root = standing_with(Settings::default(), def, []).bond(900, 1);
    assert_close(Quat::from_rotation_z(1.0) * root.force / BLOCK_WEIGHT, Vec3::Y * 4.0, 1e-4);
}

#[test]
fn sleeping_debris_loads_a_floor_until_it_is_removed_at_any_step_rate() {
    for hz in [30.0, 60.0, 240.0] {
        let load = slab(99, [0.2; 3]).at([2.0, 5.45, 0.0]).made_of(dense(7850.0));
        let mut world = standing_with(
            Settings { hz, ..Settings::default() },
            StructureDef::new(WORK, cantilever(4, plain())),
            [load],
        );
        assert!(world.run(hz as u32).state(99).asleep);
        let (root, weight) = (world.bond(900, 1), 7850.0 * 0.064 * G);
        assert_share(root.force.y, 4.0 * BLOCK_WEIGHT + weight, 0.003);
        assert_share(root.torque.z, 4.0 * BLOCK_WEIGHT + 1.75 * weight, 0.003);
        world.remove(world.handle(99)).unwrap();
        assert_share(world.run(hz as u32 / 6).bond(900, 1).force.y, 4.0 * BLOCK_WEIGHT, 1e-6);
    }
}

#[test]
fn characters_and_joints_load_what_holds_them() {
    let mut world = standing(cantilever(6, plain()), [cube(99, [1.0, 3.0, 0.0])]);
    world.spawn_character(CharacterDef::new(98, [3.0, 5.25, 0.0])).unwrap();
    let rope = JointDef {
        to_anchor: Some(vec3(1.0, 4.75, 0.0)),
        ..JointDef::new(97, JointKind::Rope, 99, Some(2), [1.0, 3.5, 0.0])
    };
    let rope = world.add_joint(rope).unwrap();
    let root = world.run(90).bond(900, 1);
    assert_share(root.force.y, 6.0 * BLOCK_WEIGHT + 1080.0 * G, 0.005);
    assert_share(root.torque.z, 9.0 * BLOCK_WEIGHT + (750.0 + 80.0 * 2.75) * G, 0.005);
    world.remove_joint(rope).unwrap();
    world.remove(world.handle(98)).unwrap();
    assert_share(world.run(10).bond(900, 1).force.y, 6.0 * BLOCK_WEIGHT, 1e-6);
}

#[test]
fn unanchored_beam_bends_over_what_it_lies_on_on_any_ground() {
    let post = slab(99, [0.2, 0.5, 0.5]).at([2.5, 4.25, 0.0]).fixed();
    let corners = [vec3(2.3, 4.75, -1.0), vec3(2.3, 4.75, 1.0), vec3(2.7, 4.75, 1.0), vec3(2.7, 4.75, -1.0)];
    for support in [post, BodyDef::new(99, Shape::mesh(corners, [[0, 1, 2], [0, 2, 3]])).fixed()] {
        let mut world = standing(beam(9, plain()), [support]);
        let bond = world.run(60).bond(5, 6);
        assert_share(bond.force.y, 4.0 * BLOCK_WEIGHT, 0.01);
        assert_share(bond.torque.z, 4.0 * BLOCK_WEIGHT, 0.01);
        world.remove(world.handle(99)).unwrap();
        assert_eq!(world.run(10).bond(5, 6).force, Vec3::ZERO);
    }
}
