//! Commands, handles, and bodies that go.

use crate::fixture::*;

#[test]
fn commands_apply_in_call_order_without_a_step() {
    let mut world = weightless([cube(1, Vec3::ZERO)]);
    let body = world.handle(1);
    world.apply_impulse(body, Vec3::X * 9000.0).unwrap();
    world.set_velocity(body, Vec3::Z).unwrap();
    world.set_pose(body, Vec3::Y * 5.0, Quat::IDENTITY).unwrap();
    world.apply_impulse_at(body, Vec3::X * 1000.0, Vec3::Y * 5.5).unwrap();
    let state = world.state(1);
    assert_eq!((world.step_count(), state.position), (0, Vec3::Y * 5.0));
    assert_close(state.velocity, [1.0, 0.0, 1.0], 1e-5);
    assert_close(state.angular_velocity, [0.0, 0.0, -3.0], 1e-4);
}

#[test]
fn more_commands_than_one_batch_each_apply_once() {
    let mut world = weightless([cube(1, Vec3::ZERO), cube(2, Vec3::X * 9.0)]);
    for id in (0..5000).map(|index| 1 + index % 2) {
        world.apply_impulse(world.handle(id), Vec3::Y).unwrap();
    }
    assert_near(world.run(1).state(2).velocity.y, 2.5, 1e-3);
}

#[test]
fn force_acts_for_one_step() {
    let mut world = weightless([cube(1, Vec3::ZERO)]);
    world.apply_force(world.handle(1), Vec3::X * 60_000.0).unwrap();
    assert_near(world.run(5).state(1).velocity.x, 1.0, 1e-5);
}

#[test]
fn kinematic_body_reaches_its_goal_in_one_step_and_stops() {
    let mut world = weightless([BodyDef { motion: Motion::Kinematic, ..slab(1, [1.0, 0.2, 0.5]) }]);
    let turn = Quat::from_scaled_axis(vec3(0.3, 0.9, -0.2));
    world.move_to(world.handle(1), vec3(0.2, 0.1, 0.0), turn).unwrap();
    let state = world.run(3).state(1);
    assert_close(state.position, [0.2, 0.1, 0.0], 1e-5);
    assert_close(state.rotation * Vec3::ONE, turn * Vec3::ONE, 2e-3);
}

#[test]
fn fixed_body_made_dynamic_lands_on_the_fixed_ground_it_was_near() {
    let mut world = on_ground([cube(1, [0.0, 0.52, 0.0]).fixed()]);
    let body = world.handle(1);
    world.run(10).set_motion(body, Motion::Dynamic).unwrap();
    assert_near(world.run(60).state(1).position.y, 0.5, 0.002);
}

#[test]
fn handle_stays_stale_after_its_slot_is_reused() {
    let mut world = on_ground(stack(1));
    let old = world.handle(1);
    world.remove(old).unwrap();
    let new = world.run(10).spawn(cube(1, [0.0, 0.5, 0.0])).unwrap();
    assert_eq!(new.slot(), old.slot());
    assert!(matches!(world.apply_impulse(old, Vec3::X), Err(Error::StaleHandle("body"))));
    assert_near(world.run(30).state(1).position.y, 0.5, 0.002);
}

#[test]
fn body_that_leaves_the_world_is_removed_and_reported_once() {
    let settings = Settings { world_half_extent: 20.0, ..Settings::default() };
    let mut world = world_with(
        settings,
        [ground(), cube(1, [0.0, 0.5, 0.0]), ball(7, 0.5, [0.0, 5.0, 0.0]).moving([120.0, 0.0, 0.0])],
    );
    let events = world.run(25).events();
    assert_eq!(events, [Event { step: 11, kind: EventKind::LeftWorld { id: 7 } }]);
    assert_eq!((world.find(7), world.body_count()), (None, 2));
}

#[test]
fn adding_and_removing_a_collider_keeps_the_mass_right() {
    let mut world = on_ground(stack(1));
    let body = world.handle(1);
    let arm = ColliderDef {
        material: Some("steel".into()),
        ..ColliderDef::new(Shape::cuboid(0.5, 0.1, 0.5), vec3(1.0, 0.4, 0.0))
    };
    let added = world.run(60).add_collider(body, arm).unwrap();
    assert_near(world.mass(body).unwrap(), 1000.0 + 0.2 * 7850.0, 0.01);
    assert!((world.run(40).state(1).rotation * Vec3::Y).x > 0.2, "the weight outside its base should tip it");

    world.remove_collider(added[0]).unwrap();
    assert_near(world.mass(body).unwrap(), 1000.0, 0.01);
    assert_near(world.run(180).state(1).position.y, 0.5, 0.002);
    assert_names(world.remove_collider(added[0]), "stale collider");
    assert_names(world.remove_collider(world.colliders(body).unwrap()[0]), "last one");
}

#[test]
fn added_material_is_found_by_name() {
    let mut world = weightless([cube(1, Vec3::ZERO).made_of("steel")]);
    world.add_material("cork", dense(240.0)).unwrap();
    world.spawn(cube(2, Vec3::X * 3.0).made_of("cork")).unwrap();
    assert_eq!([1, 2].map(|id| world.state(id).mass), [7850.0, 240.0]);
}
