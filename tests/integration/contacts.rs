//! Resting, sliding, rolling and colliding, against closed forms and conservation laws.

use riprap::scene::{Generator, Pattern, Scene};

use crate::fixture::*;

/// How far a body has gone down a 30 degree slope after two seconds.
fn distance_down_slope(body: BodyDef, material: Material, heading: f32) -> f32 {
    let tilt = Quat::from_rotation_y(heading) * Quat::from_rotation_z(30_f32.to_radians());
    let tilted =
        |body: BodyDef, height: f32| BodyDef { rotation: tilt, ..body.at(tilt * Vec3::Y * height).made_of(material) };
    let mut world = world_with(sleepless(), [tilted(ground(), -1.0), tilted(body, 0.5)]);
    world.run(120).state(1).position.distance(tilt * Vec3::Y * 0.5)
}

#[test]
fn friction_holds_a_box_below_its_angle() {
    assert_near(distance_down_slope(cube(1, Vec3::ZERO), rough(0.62), 0.4), 0.0, 1e-3);
}

#[test]
fn box_slides_by_coulombs_law_in_any_direction() {
    for heading in [0.0, 0.8, 2.5] {
        assert_near(
            distance_down_slope(cube(1, Vec3::ZERO), rough(0.3), heading),
            2.0 * G * (0.5 - 0.3 * 0.75_f32.sqrt()),
            0.05,
        );
    }
}

#[test]
fn solid_sphere_rolls_at_five_sevenths_of_sliding_acceleration() {
    assert_near(distance_down_slope(ball(1, 0.5, Vec3::ZERO), rough(0.8), 1.0), 5.0 / 7.0 * G, 0.05);
}

#[test]
fn rolling_resistance_brakes_by_its_share_of_the_load() {
    let material = Material { rolling_resistance: 0.2, ..rough(0.8) };
    let wanted = 2.0 * 5.0 / 7.0 * G * (0.5 - 0.2 * 0.75_f32.sqrt());
    assert_near(distance_down_slope(ball(1, 0.5, Vec3::ZERO), material, 0.0), wanted, 0.05);
}

#[test]
fn spinning_box_is_stopped_by_twist_friction() {
    let mut world = on_ground([BodyDef { angular_velocity: Vec3::Y * 10.0, ..cube(1, [0.0, 0.5, 0.0]) }]);
    // Its weight rests on its corners: torque over inertia is mu g r over 1/6.
    let braking = 0.6 * G * 0.5_f32.sqrt() * 6.0;
    assert_near(world.run(12).state(1).angular_velocity.y, 10.0 - 0.2 * braking, 0.3);
    assert_near(world.run(30).state(1).angular_velocity.y, 0.0, 1e-3);
}

#[test]
fn bounce_keeps_the_square_of_restitution_of_its_height() {
    for restitution in [0.5, 1.0] {
        let mut world = on_ground([ball(1, 0.5, [0.0, 2.5, 0.0]).made_of(bouncy(restitution))]);
        world.run(45);
        let apex = (0..45).map(|_| world.run(1).state(1).position.y).fold(0.0, f32::max);
        assert_near(apex - 0.5, 2.0 * restitution * restitution, 0.02);
    }
}

#[test]
fn collision_keeps_both_momenta() {
    let mut world =
        weightless([cube(1, [-2.0, 0.3, 0.1]).moving([6.0, 0.0, 0.0]), cube(2, Vec3::ZERO).made_of(dense(3000.0))]);
    let momenta = |world: &mut World| {
        let each = [1, 2].map(|id| world.state(id)).map(|body| {
            (body.mass * body.velocity, body.mass * (body.position.cross(body.velocity) + body.angular_velocity / 6.0))
        });
        (each[0].0 + each[1].0, each[0].1 + each[1].1)
    };
    let (before, after) = (momenta(&mut world), momenta(world.run(60)));
    assert!(world.state(2).velocity.x > 1.0);
    assert_close(after.0, before.0, 1.0);
    assert_close(after.1, before.1, 0.02 * before.1.length());
}

#[test]
fn elastic_balls_swap_velocities() {
    let pair = [ball(1, 0.5, [-2.0, 0.0, 0.0]).moving([5.0, 0.0, 0.0]), ball(2, 0.5, Vec3::ZERO)];
    let mut world = weightless(pair.map(|body| body.made_of(bouncy(1.0))));
    assert_close(world.run(30).state(1).velocity, Vec3::ZERO, 0.01);
    assert_close(world.state(2).velocity, [5.0, 0.0, 0.0], 0.01);
}

#[test]
fn tower_stands_and_the_ground_bears_its_weight() {
    let mut world = world_with(sleepless(), [ground()].into_iter().chain(stack(20)));
    assert_close(world.run(400).state(20).position, [0.0, 19.5, 0.0], 0.05);
    assert_close(world.contacts_blocking().unwrap()[0].force, Vec3::Y * 20_000.0 * G, 2000.0);
}

#[test]
fn slab_rests_on_a_box_a_thousand_times_lighter() {
    let mut world = on_ground([cube(1, [0.0, 0.5, 0.0]).made_of(dense(1.0)), cube(2, [0.0, 2.0, 0.0])]);
    let end = world.run(180).state(2);
    assert_close(end.position, [0.0, 1.5, 0.0], 0.02);
    assert!(end.asleep);
}

#[test]
fn slab_with_too_many_contacts_to_colour_rests_on_them_all() {
    let props =
        (0..100).map(|index| slab(index + 2, [0.2; 3]).at([(index % 10) as f32 - 4.5, 0.2, (index / 10) as f32 - 4.5]));
    let mut world = on_ground(props.chain([slab(1, [5.0, 0.1, 5.0]).at([0.0, 0.6, 0.0])]));
    let end = world.run(150).state(1);
    assert_close(end.position, [0.0, 0.5, 0.0], 0.01);
    let contacts = world.contacts_blocking().unwrap();
    let borne: f32 =
        contacts.iter().filter(|contact| contact.ids.contains(&1)).map(|contact| contact.force.y.abs()).sum();
    assert_near(borne / (end.mass * G), 1.0, 0.02);
}

#[test]
fn capsule_lies_across_two_others() {
    let log = |id, turn: Quat, position: [f32; 3]| BodyDef {
        rotation: turn,
        ..BodyDef::new(id, Shape::capsule(0.2, 1.0)).at(position)
    };
    let (along_z, along_x) = (Quat::from_rotation_x(90_f32.to_radians()), Quat::from_rotation_z(90_f32.to_radians()));
    let mut world = on_ground([
        log(1, along_z, [-0.7, 0.2, 0.0]),
        log(2, along_z, [0.7, 0.2, 0.0]),
        log(3, along_x, [0.0, 0.7, 0.0]),
    ]);
    assert_close(world.run(120).state(3).position, [0.0, 0.6, 0.0], 0.01);
}

#[test]
fn kinematic_deck_carries_a_stack_however_slowly_it_moves() {
    let deck = BodyDef { motion: Motion::Kinematic, ..ground().moving([0.005, 0.0, 0.0]) };
    let mut world = world_with(Settings::default(), [deck].into_iter().chain(stack(12)));
    assert_near(world.run(360).state(12).position.x, 0.03, 0.004);
}

#[test]
fn contact_gives_way_at_its_yield_impulse() {
    let pane =
        slab(2, [0.05, 2.0, 2.0]).fixed().made_of(Material { yield_impulse: Some(3000.0), ..Material::default() });
    let mut world = weightless([cube(1, [-0.6, 0.0, 0.0]).moving([20.0, 0.0, 0.0]), pane]);
    assert_close(world.run(1).state(1).velocity, [17.0, 0.0, 0.0], 0.01);
    let yielded = world.events().into_iter().find_map(|event| match event.kind {
        EventKind::Yielded { ids, impulse } => Some((ids, impulse.round())),
        _ => None,
    });
    assert_eq!(yielded, Some(([1, 2], 3000.0)));
}

#[test]
fn material_that_pushes_nothing_rebounds_and_leaves_its_target_still() {
    let thrown =
        ball(1, 0.5, [-2.0, 0.0, 0.0]).moving([5.0, 0.0, 0.0]).made_of(Material { push_scale: 0.0, ..bouncy(1.0) });
    let mut world = weightless([thrown, cube(2, Vec3::ZERO)]);
    assert_close(world.run(30).state(1).velocity, [-5.0, 0.0, 0.0], 0.01);
    assert_eq!(world.state(2).velocity, Vec3::ZERO);
}

#[test]
fn bodies_spawned_inside_each_other_part_gently() {
    let mut world = weightless((0..40).map(|id| cube(id, vec3(0.013, 0.002, 0.0) * id as f32)));
    for _ in 0..20 {
        assert!(world.run(6).bodies_blocking().unwrap().iter().all(|body| body.velocity.length() < 5.0));
    }
    assert!(world.state(0).position.distance(world.state(39).position) > 2.0);
}

#[test]
fn tall_thin_wall_and_tower_of_dice_stand_awake() {
    let wall = (slab(1, [0.25, 0.1, 0.125]), Pattern::Wall { length: 3, height: 48 });
    let dice = (slab(1, [0.01; 3]), Pattern::Grid { count: [1, 8, 1], gap: [0.0; 3] });
    for (body, pattern) in [wall, dice] {
        let scene = Scene {
            settings: sleepless(),
            bodies: vec![ground()],
            generators: vec![Generator { body, pattern }],
            ..Scene::default()
        };
        let mut world = scene.build(&GPU).unwrap();
        let (before, after) = (world.bodies_blocking().unwrap(), world.run(400).bodies_blocking().unwrap());
        assert!(
            before
                .iter()
                .zip(after)
                .all(|(before, after)| (after.position - before.position).with_y(0.0).length() < 0.02),
            "{pattern:?}"
        );
    }
}

#[test]
fn cube_dropped_flat_bounces_in_place() {
    let mut world = on_ground([cube(1, [0.0, 2.5, 0.0]).made_of(bouncy(0.8))]);
    assert_close(world.run(360).state(1).position, [0.0, 0.5, 0.0], 0.05);
}
