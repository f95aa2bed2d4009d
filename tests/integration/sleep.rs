//! Falling asleep and waking.

use crate::fixture::*;

fn sleeping(bodies: impl IntoIterator<Item = BodyDef>) -> World {
    let mut world = on_ground(bodies);
    assert!(
        world
            .run(90)
            .bodies_blocking()
            .unwrap()
            .iter()
            .all(|body| body.asleep || world.motion(body.handle).unwrap() == Motion::Fixed)
    );
    world
}

/// A low wall along x, in which every cube is connected to every other.
fn long_wall(length: u64) -> impl Iterator<Item = BodyDef> {
    (1..=2 * length)
        .map(|id| cube(id, [id as f32 * 0.505, 0.5 + (id % 2 == 0) as u8 as f32, 0.0]))
        .take(2 * length as usize - 1)
}

#[test]
fn pile_falls_asleep_above_the_ground_and_then_costs_no_contacts() {
    let mut world = rubble(300).build(&GPU).unwrap();
    let bodies = world.run(900).bodies_blocking().unwrap();
    assert_eq!(bodies[1..].iter().find(|body| !body.asleep || body.position.y < 0.14), None);
    let stats = world.stats();
    assert_eq!((stats.awake_bodies, stats.awake_contacts), (0, 0));
    assert!(stats.contacts >= 300);
}

#[test]
fn sleepers_keep_the_forces_of_their_contacts() {
    let forces = sleeping(stack(3)).contacts_blocking().unwrap().into_iter().map(|contact| contact.force.y.abs());
    assert_eq!(Vec::from_iter(forces.map(|force| (force / G / 100.0).round())), [30.0, 20.0, 10.0]);
}

#[test]
fn whole_stack_falls_in_the_step_that_its_support_goes_or_moves() {
    let changes: [fn(&mut World, BodyHandle); 3] = [
        |world, ground| world.remove(ground).unwrap(),
        |world, ground| world.set_pose(ground, Vec3::Y * -50.0, Quat::IDENTITY).unwrap(),
        |world, ground| {
            world.set_motion(ground, Motion::Kinematic).unwrap();
            world.set_velocity(ground, Vec3::Y * -30.0).unwrap();
        },
    ];
    for change in changes {
        let mut world = sleeping(stack(12));
        let height = |world: &mut World| (1..=12).map(|id| world.state(id).position.y).sum::<f32>() / 12.0;
        let (ground, before) = (world.handle(0), height(&mut world));
        change(&mut world, ground);
        assert!(!world.run(1).state(12).asleep);
        assert_near(before - height(world.run(29)), G / 8.0, 0.02);
    }
}

#[test]
fn sleeper_takes_a_blow_as_if_it_were_awake() {
    let slippery = |body: BodyDef| body.made_of(rough(0.0));
    let mut world = sleeping([1, 2, 3].map(|id| slippery(cube(id, [id as f32, 0.5, 0.0]))));
    world.spawn(slippery(cube(4, [-1.0, 0.5, 0.0]).moving([8.0, 0.0, 0.0]))).unwrap();
    world.run(30);
    assert_near([1, 2, 3, 4].map(|id| world.state(id).velocity.x).iter().sum(), 8.0, 0.01);
    assert!(world.state(3).velocity.x > 1.9);
}

#[test]
fn impulse_wakes_what_rests_on_the_body_but_not_a_separate_stack() {
    let mut world = sleeping(stack(2).chain([cube(3, [1.5, 0.5, 0.0])]));
    world.apply_impulse(world.handle(1), Vec3::Y * 6000.0).unwrap();
    assert_near(world.run(1).state(2).velocity.y, 3.0 - G / 60.0, 0.1);
    assert!(world.state(3).asleep);
}

#[test]
fn far_end_of_a_pile_sleeps_while_the_near_end_is_kept_moving() {
    let mut world = on_ground(long_wall(60));
    for step in 0..120 {
        world.apply_impulse(world.handle(1), Vec3::Z * if step % 2 == 0 { 600.0 } else { -600.0 }).unwrap();
        world.run(1);
    }
    assert!(!world.state(1).asleep && !world.state(3).asleep);
    assert!((40..120).all(|id| world.state(id).asleep));
}

#[test]
fn blow_to_one_end_of_a_sleeping_pile_leaves_the_far_end_asleep() {
    let mut world = sleeping(long_wall(90));
    world.spawn(ball(1000, 0.3, [1.0, 1.5, -2.0]).moving([0.0, 1.0, 10.0])).unwrap();
    assert!(!world.run(15).state(2).asleep);
    assert!(world.state(179).asleep);
}

#[test]
fn slow_creep_is_not_mistaken_for_rest() {
    let settings = Settings { gravity: Vec3::ZERO, ..Settings::default() };
    let mut world = world_with(settings, [cube(1, Vec3::ZERO).moving([0.05, 0.0, 0.0])]);
    assert_near(world.run(120).state(1).position.x, 0.1, 1e-4);
}

#[test]
fn body_that_may_not_sleep_stays_awake() {
    let mut world = on_ground([BodyDef { can_sleep: false, ..cube(1, [0.0, 0.5, 0.0]) }]);
    assert!(!world.run(90).state(1).asleep);
}

#[test]
fn new_gravity_wakes_sleepers() {
    let mut world = sleeping(stack(1));
    world.set_settings(Settings { gravity: Vec3::Y * 2.0, ..Settings::default() }).unwrap();
    assert_near(world.run(60).state(1).position.y, 1.5, 0.03);
}

#[test]
fn nothing_falls_asleep_in_a_slow_fall_or_at_the_top_of_a_swing() {
    let mut world =
        on_ground([BodyDef { gravity_scale: 0.001, ..cube(1, Vec3::Y * 5.0) }, ball(2, 0.2, [5.3, 5.0, 0.0])]);
    world.add_joint(riprap::JointDef::new(3, riprap::JointKind::Ball, 2, None, [5.0, 15.0, 0.0])).unwrap();
    assert_eq!(world.run(450).events(), []);
}
