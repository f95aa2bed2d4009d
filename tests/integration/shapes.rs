//! Hulls, cylinders and concave bodies.

use std::f32::consts::{FRAC_PI_2, PI};

use riprap::MOST_HULL_VERTICES;

use crate::{fixture::*, oracle};

#[test]
fn hull_has_the_mass_and_inertia_that_parry_gives_it() {
    let (shape, twin) = oracle::hull(&mut fastrand::Rng::with_seed(4));
    let wanted = twin.mass_properties(1000.0);
    let mut world = weightless([BodyDef::new(1, shape)]);
    world.apply_impulse_at(world.handle(1), Vec3::X * 100.0, Vec3::Y).unwrap();
    let state = world.state(1);
    assert_near(state.mass, wanted.mass(), 0.1);
    let spin = wanted.reconstruct_inverse_inertia_matrix() * (Vec3::Y - wanted.local_com).cross(Vec3::X * 100.0);
    assert_close(state.angular_velocity, spin, 1e-3);
}

#[test]
fn large_cloud_is_simplified_to_the_vertex_limit_and_keeps_its_bulk() {
    let mut random = fastrand::Rng::with_seed(1);
    let shape =
        Shape::hull(Vec::from_iter((0..5000).map(|_| random_vector(&mut random).normalize() * vec3(3.0, 0.5, 0.5))));
    let mut corners =
        Vec::from_iter(shape.triangles().as_flattened().iter().map(|corner| corner.to_array().map(f32::to_bits)));
    corners.sort_unstable();
    corners.dedup();
    assert_eq!(corners.len(), MOST_HULL_VERTICES);
    let end = on_ground([BodyDef::new(1, shape).at(Vec3::Y)]).run(90).state(1);
    assert_near(end.mass / (1000.0 * PI), 0.92, 0.08);
    assert_near(end.position.y, 0.47, 0.04);
}

#[test]
fn towers_of_hulls_and_of_cylinders_stand_and_sleep() {
    for shape in [box_hull(Vec3::splat(0.5)), Shape::cylinder(0.5, 0.5)] {
        let turned =
            |body: BodyDef| BodyDef { shape: shape.clone(), rotation: Quat::from_rotation_y(body.id as f32), ..body };
        let end = on_ground(stack(8).map(turned)).run(150).state(8);
        assert_close(end.position, [0.0, 7.5, 0.0], 0.02);
        assert!(end.asleep);
    }
}

#[test]
fn solid_cylinder_rolls_at_two_thirds_of_sliding_acceleration() {
    let settings = Settings { gravity: vec3(2.0, -9.0, 0.0), ..Settings::default() };
    let log = BodyDef {
        rotation: Quat::from_rotation_x(FRAC_PI_2),
        ..BodyDef::new(1, Shape::cylinder(0.5, 1.0)).at([0.0, 0.5, 0.0])
    };
    assert_close(world_with(settings, [ground(), log]).run(120).state(1).position, [2.0 / 3.0 * 4.0, 0.5, 0.0], 0.03);
}

#[test]
fn log_rests_in_the_groove_between_two_others() {
    let log = |id, position: [f32; 3]| BodyDef {
        rotation: Quat::from_rotation_x(FRAC_PI_2),
        ..BodyDef::new(id, Shape::cylinder(0.5, 2.0)).at(position)
    };
    let mut world = world_with(
        Settings::default(),
        [log(1, [-0.6, 0.0, 0.0]).fixed(), log(2, [0.6, 0.0, 0.0]).fixed(), log(3, [0.0, 0.9, 0.7])],
    );
    let end = world.run(120).state(3);
    assert_close(end.position, [0.0, 0.8, 0.7], 0.005);
    assert!(end.asleep);
}

#[test]
fn pile_of_every_shape_comes_to_rest_without_deep_overlap() {
    let mut random = fastrand::Rng::with_seed(9);
    let walls = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().zip(1..);
    let pen = walls.map(|(side, id)| slab(id, Vec3::splat(20.0)).at(side * 23.5).fixed());
    let pieces = Vec::from_iter((0..80).map(|index| {
        let place = vec3((index % 2) as f32 - 0.5, 0.5 + (index / 4) as f32, (index / 2 % 2) as f32 - 0.5) * 3.4;
        let body =
            BodyDef::new(10 + index, oracle::MAKERS[index as usize % 5](&mut random).0).at(place).made_of("stone");
        // A broken piece's origin can lie outside it, and so below the ground that it rests on.
        BodyDef { rotation: random_rotation(&mut random), immune: true, ..body }
    }));
    let mut world =
        on_ground(pen.map(|wall| BodyDef { position: wall.position + Vec3::Y * 20.0, ..wall }).chain(pieces));
    world.run(900).finish_blocking().unwrap();
    assert_eq!(world.stats().awake_bodies, 0);
    assert!(world.contacts_blocking().unwrap().iter().all(|contact| contact.gap > -0.02));
    assert!(world.bodies_blocking().unwrap()[5..].iter().all(|body| body.position.y > 0.0));
}

/// A channel 3 m wide and 2 m high, with a floor and sides 0.5 m thick, open at the top.
fn channel() -> Shape {
    let outline = [[-1.5, 0.0], [1.5, 0.0], [1.5, 2.0], [1.0, 2.0], [1.0, 0.5], [-1.0, 0.5], [-1.0, 2.0], [-1.5, 2.0]];
    let vertices = Vec::from_iter([1.0, -1.0].into_iter().flat_map(|z| outline.map(|[x, y]| vec3(x, y, z))));
    let front = [[0, 1, 4], [0, 4, 5], [1, 2, 3], [1, 3, 4], [0, 5, 6], [0, 6, 7]];
    let sides = (0..8).flat_map(|at| [[at, at + 8, (at + 1) % 8 + 8], [at, (at + 1) % 8 + 8, (at + 1) % 8]]);
    Shape::concave(
        vertices,
        Vec::from_iter(front.into_iter().chain(front.map(|[a, b, c]| [a + 8, c + 8, b + 8])).chain(sides)),
    )
}

#[test]
fn concave_body_has_its_true_mass_and_holds_a_ball_in_its_hollow() {
    let mut world = on_ground([BodyDef::new(1, channel()).at([0.0, 0.2, 0.0]), ball(2, 0.4, [0.0, 3.0, 0.0])]);
    assert_near(world.run(120).state(2).position.y, 0.9, 0.08);
    assert_near(world.state(1).mass, 6000.0, 600.0);
}

#[test]
fn layers_decide_what_collides_and_can_change() {
    let ghostly = riprap::Layers { member_of: 2, collides_with: 1 };
    let mut world = on_ground(stack(2).map(|body| BodyDef { layers: ghostly, ..body }));
    assert_near(world.run(90).state(2).position.y, 0.5, 0.002);
    world.set_layers(world.handle(2), riprap::Layers { collides_with: 0, ..ghostly }).unwrap();
    assert!(world.run(60).state(2).position.y < -4.0);
}

#[test]
fn body_with_locked_rotation_does_not_tip() {
    let post = BodyDef {
        lock_rotation: true,
        ..BodyDef::new(1, Shape::capsule(0.2, 1.0)).at([0.0, 1.2, 0.0]).made_of("wood").moving([3.0, 0.0, 0.0])
    };
    let end = on_ground([post]).run(90).state(1);
    assert_eq!(end.rotation, Quat::IDENTITY);
    assert_close(end.position, [4.5 / (G * 0.3_f32.sqrt()), 1.2, 0.0], 0.02);
}

#[test]
fn bad_shapes_are_refused_by_name() {
    let square = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
    let cases = [
        (Shape::hull([]), "hull.points: must be at least 4"),
        (Shape::hull(square), "hull.points: must enclose a volume"),
        (Shape::hull([Vec3::ONE; 9]), "hull.points: must enclose a volume"),
        (Shape::hull([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::NAN]), "hull.points[3]"),
        (Shape::mesh(square, [[0, 1, 2], [1, 2, 4]]), "mesh.triangles[1]: index 4 is out of range"),
        (Shape::mesh(square, [[0, 0, 1]]), "mesh.triangles: must hold a triangle with an area"),
        (Shape::concave(square, [[0, 1, 2]]), "concave: must enclose a volume"),
        (Shape::cylinder(1.0, 0.0), "cylinder.half_height"),
    ];
    let mut world = weightless([]);
    cases.into_iter().for_each(|(shape, words)| assert_names(world.spawn(BodyDef::new(1, shape).fixed()), words));
    assert_names(world.spawn(BodyDef::new(1, Shape::mesh(square, [[0, 1, 2]]))), "cannot be dynamic");
    assert_eq!(world.body_count(), 0);
}
