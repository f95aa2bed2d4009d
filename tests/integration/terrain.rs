//! Meshes and heightfields, and the world's origin.

use std::f32::consts::FRAC_PI_2;

use riprap::{Heightfield, JointDef, JointKind, TerrainEdit, glam::IVec3};

use crate::{fixture::*, oracle};

fn level(_: f32, _: f32) -> f32 {
    0.0
}

#[test]
fn nothing_catches_on_the_seams_of_a_floor() {
    let tiles = (0..400).map(|index| {
        slab(100 + index, Vec3::splat(0.5)).at([(index % 20) as f32 - 9.5, -0.5, (index / 20) as f32 - 9.5]).fixed()
    });
    let hull_tiles = tiles.clone().map(|tile| BodyDef { shape: box_hull(Vec3::splat(0.5)), ..tile });
    let [mesh, field] = both_floors(20, level);
    for (index, floor) in [vec![mesh], vec![field], tiles.collect(), hull_tiles.collect()].into_iter().enumerate() {
        let shapes = [
            Shape::cuboid(0.4, 0.4, 0.4),
            Shape::sphere(0.4),
            Shape::compound([ColliderDef {
                rotation: Quat::from_rotation_x(FRAC_PI_2),
                ..ColliderDef::new(Shape::capsule(0.4, 0.3), Vec3::ZERO)
            }]),
            Shape::cylinder(0.4, 0.4),
            box_hull(Vec3::splat(0.4)),
        ];
        let slider = |(id, shape)| {
            BodyDef::new(id, shape).at([-9.0, 0.4, 2.0 * id as f32 - 10.0]).moving([5.0, 0.0, 1.3]).made_of(rough(0.0))
        };
        let mut world = world_with(Settings::default(), floor.into_iter().chain((1..).zip(shapes).map(slider)));
        for _ in 0..40 {
            for body in world.run(5).bodies_blocking().unwrap().into_iter().filter(|body| (1..=5).contains(&body.id)) {
                let is_smooth =
                    body.velocity.distance(vec3(5.0, 0.0, 1.3)) < 0.03 && (body.position.y - 0.4).abs() < 0.003;
                assert!(is_smooth, "floor {index}, step {}: {body:?}", world.step_count());
            }
        }
    }
}

#[test]
fn ball_rolls_down_a_sloping_floor_at_the_textbook_rate() {
    for floor in both_floors(30, |x, _| -0.5 * x) {
        let (normal, sine) = (vec3(0.5, 1.0, 0.0).normalize(), 0.2_f32.sqrt());
        let end =
            world_with(Settings::default(), [floor, ball(1, 0.3, normal * 0.3 + Vec3::Z * 0.3)]).run(120).state(1);
        assert_near(end.velocity.length(), 2.0 * 5.0 / 7.0 * G * sine, 0.03);
    }
}

#[test]
fn wide_body_rests_on_the_last_of_a_thousand_triangles() {
    let ridges = |_, z: f32| if (z.abs() - 1.2).abs() < 0.05 { 0.01 } else { 0.0 };
    let field = BodyDef::new(0, Shape::heightfield(Heightfield::from_fn([31; 2], 0.1, ridges))).fixed();
    let lid = BodyDef::new(1, box_hull(vec3(1.25, 0.2, 1.25))).at([0.0, 0.215, 0.0]);
    let end = world_with(Settings::default(), [field, lid]).run(15).state(1);
    assert_close(end.position, [0.0, 0.21, 0.0], 0.002);
    assert_close(end.rotation * Vec3::Y, Vec3::Y, 0.001);
}

#[test]
fn bodies_rest_in_a_valley_and_across_a_ridge() {
    for floor in both_floors(12, |x, _| if x < 2.0 { x.abs() } else { 4.0 - x }) {
        let plank = slab(2, [1.0, 0.1, 0.6]).at([2.0, 2.15, 3.0]);
        let mut world = world_with(Settings::default(), [floor, ball(1, 0.5, [0.1, 1.0, 0.3]), plank]);
        assert_close(world.run(100).state(1).position, [0.0, 0.5 * 2_f32.sqrt(), 0.3], 0.005);
        assert_close(world.state(2).position, [2.0, 2.1, 3.0], 0.01);
    }
}

#[test]
fn every_shape_settles_on_rough_ground_without_sinking() {
    let height = |x: f32, z: f32| 0.02 * (x * x + z * z) + 0.25 * (1.3 * x).sin() * (1.7 * z).cos();
    for floor in both_floors(40, height) {
        let mut random = fastrand::Rng::with_seed(2);
        let pieces = (0..36).map(|index| {
            let place = vec3((index % 6) as f32 - 2.5, 1.8, (index / 6) as f32 - 2.5) * 3.5;
            BodyDef {
                rotation: random_rotation(&mut random),
                ..BodyDef::new(1 + index, oracle::MAKERS[index as usize % 5](&mut random).0).at(place).made_of("soil")
            }
        });
        let mut world = world_with(Settings::default(), [floor].into_iter().chain(pieces));
        let bodies = world.run(720).bodies_blocking().unwrap();
        assert_eq!(
            bodies[1..].iter().find(|body| !body.asleep || body.position.y < height(body.position.x, body.position.z)),
            None
        );
        assert!(world.contacts_blocking().unwrap().iter().all(|contact| contact.gap > -0.01));
    }
}

#[test]
fn degenerate_triangles_are_ignored_and_winding_does_not_matter() {
    let (a, b, c) = (vec3(-9.0, 0.0, -9.0), vec3(9.0, 0.0, -9.0), vec3(0.0, 0.0, 9.0));
    let floor = BodyDef::new(0, soup(&[[a, a, a], [a, b, c], [Vec3::Y * 0.3, Vec3::Y * 0.4, Vec3::Y * 0.5]])).fixed();
    assert_close(
        world_with(Settings::default(), [floor, cube(1, Vec3::Y)]).run(60).state(1).position,
        [0.0, 0.5, 0.0],
        0.002,
    );
}

#[test]
fn edits_wake_only_the_bodies_over_them() {
    let [_, field] = both_floors(40, level);
    let small = |id, x: f32| slab(id, Vec3::splat(0.3)).at([x, 0.3, 0.5]);
    let mut world =
        world_with(Settings::default(), [field, small(1, -15.5), small(2, -5.5), small(3, 5.5), small(4, 15.5)]);
    let terrain = world.colliders(world.handle(0)).unwrap()[0];
    let flat = |x: u32, height: f32| TerrainEdit {
        first: [x, 19],
        heights: vec![vec![height; 4]; 4],
        ..TerrainEdit::default()
    };
    world.run(60);
    for edit in [flat(3, -1.0), flat(13, 0.8), TerrainEdit { open: vec![[25, 20]], ..TerrainEdit::default() }] {
        world.edit_terrain(terrain, &edit).unwrap();
    }
    assert!(world.run(2).state(4).asleep);
    world.run(120);
    assert_near(world.state(1).position.y, -0.7, 0.003);
    assert_near(world.state(2).position.y, 1.1, 0.003);
    assert!(world.state(3).position.y < -10.0);

    // Deeper than the bounds leave room for.
    world.edit_terrain(terrain, &flat(34, -12.0)).unwrap();
    assert_near(world.run(180).state(4).position.y, -11.7, 0.003);
    assert_names(world.edit_terrain(terrain, &flat(39, 0.0)), "reach past");
    assert_names(world.edit_terrain(terrain, &flat(0, f32::NAN)), "heights");
}

#[test]
fn heightfield_moves_with_its_body() {
    let heap = ColliderDef::new(Shape::heightfield(Heightfield::from_fn([5, 5], 1.0, |_, _| 0.5)), Vec3::Y * 0.2);
    let deck = Shape::compound([ColliderDef::new(Shape::cuboid(2.0, 0.2, 2.0), Vec3::ZERO), heap]);
    let mut world = on_ground([BodyDef::new(1, deck).at([0.0, 1.2, 0.0]), cube(2, [0.3, 2.4, 0.0])]);
    assert_close(world.run(120).state(2).position, [0.3, 1.4, 0.0], 0.01);
}

#[test]
fn shifting_the_origin_keeps_contacts_joints_and_sleep() {
    let far = vec3(3000.0, 0.0, -2000.0);
    let bodies = [ground(), ball(9, 0.2, [5.0, 3.0, 0.0])].into_iter().chain(stack(3));
    let mut world =
        world_with(Settings::default(), bodies.map(|body| BodyDef { position: body.position + far, ..body }));
    world.add_joint(JointDef::new(20, JointKind::Ball, 9, None, far + vec3(5.0, 4.0, 0.0))).unwrap();
    let (before, contacts) = (world.run(90).state(3), world.contacts_blocking().unwrap().len());
    world.shift_origin(far.as_ivec3()).unwrap();
    let after = world.run(5).state(3);
    assert_eq!(
        (after.position, after.asleep, world.contacts_blocking().unwrap().len()),
        (before.position - far, true, contacts)
    );

    world.spawn(cube(4, [0.0, 3.6, 0.0])).unwrap();
    world.wake(world.handle(9)).unwrap();
    assert_near(world.run(60).state(4).position.y, 3.5, 0.005);
    assert_close(world.state(9).position, [5.0, 3.0, 0.0], 0.002);
    assert_names(world.shift_origin(IVec3::MAX), "origin");
}

#[test]
fn pile_settles_four_kilometres_from_the_origin() {
    let mut scene = rubble(150);
    let far = vec3(4000.0, 0.0, 4000.0);
    scene.bodies[0].position += far;
    scene.generators[0].body.position += far;
    let bodies = scene.build(&GPU).unwrap().run(600).bodies_blocking().unwrap();
    assert_eq!(bodies[1..].iter().find(|body| !body.asleep || body.position.y < 0.14), None);
}
