//! Joints against statics and closed forms.

use std::f32::consts::TAU;

use riprap::{JointDef, JointKind, JointState, Motor};

use crate::fixture::*;

const JOINT: u64 = 100;

/// Holds body 1 to the world at the origin.
fn at_origin(kind: JointKind) -> JointDef {
    JointDef { axis: Vec3::Z, ..JointDef::new(JOINT, kind, 1, None, Vec3::ZERO) }
}

fn jointed(body: BodyDef, joint: JointDef) -> World {
    let mut world = world_with(Settings::default(), [body]);
    world.add_joint(joint).unwrap();
    world
}

fn first_joint(world: &mut World) -> JointState {
    world.joints_blocking().unwrap()[0]
}

/// 2 m long and 80 kg, from the origin along x.
fn beam() -> BodyDef {
    slab(1, [1.0, 0.1, 0.1]).at(Vec3::X)
}

#[test]
fn pendulum_has_the_textbook_period_and_keeps_swinging() {
    for kind in [JointKind::Ball, JointKind::Hinge] {
        let mut world = jointed(ball(1, 0.05, Quat::from_rotation_z(0.2) * Vec3::NEG_Y * 2.0), at_origin(kind));
        let xs = Vec::from_iter((0..380).map(|_| world.run(1).state(1).position.x));
        let crossings = Vec::from_iter((1..xs.len()).filter(|&step| xs[step - 1] > 0.0 && xs[step] <= 0.0));
        assert_near((crossings[1] - crossings[0]) as f32 / 60.0, TAU * (2.0 / G).sqrt(), 0.03);
        assert_near(xs[300..].iter().copied().fold(0.0, f32::max) / xs[0], 1.0, 0.02);
    }
}

#[test]
fn weld_holds_a_cantilever_and_reports_its_load_even_asleep() {
    let mut world = jointed(beam(), at_origin(JointKind::Weld));
    let end = world.run(90).state(1);
    assert_close(end.position, Vec3::X, 0.002);
    assert!(end.asleep);
    assert_close(first_joint(&mut world).force, Vec3::Y * 80.0 * G, 2.0);
    assert_close(first_joint(&mut world).torque, Vec3::Z * 80.0 * G, 2.0);
}

#[test]
fn welded_pair_keeps_its_momenta_and_its_shape() {
    let mut world = weightless([cube(1, Vec3::ZERO), cube(2, [1.5, 0.5, 0.0])]);
    world.add_joint(JointDef::new(JOINT, JointKind::Weld, 1, Some(2), Vec3::X)).unwrap();
    world.apply_impulse(world.handle(1), Vec3::Z * 4000.0).unwrap();
    let [a, b] = [1, 2].map(|id| world.run(60 * u32::from(id == 1)).state(id));
    assert_close(a.velocity + b.velocity, Vec3::Z * 4.0, 1e-3);
    assert_close(a.rotation.inverse() * (b.position - a.position), [1.5, 0.5, 0.0], 0.002);
    let spin = |body: BodyState| body.position.cross(body.velocity) + body.angular_velocity / 6.0;
    assert_close(spin(a) + spin(b), Vec3::ZERO, 0.03);
}

#[test]
fn hinge_stops_at_its_limit() {
    let mut world = jointed(beam(), JointDef { limits: Some([-0.5, 0.3]), ..at_origin(JointKind::Hinge) });
    assert_close(world.run(120).state(1).position, Quat::from_rotation_z(-0.5) * Vec3::X, 0.005);
    assert_near(first_joint(&mut world).position, -0.5, 0.005);
}

#[test]
fn motor_lifts_a_beam_only_with_enough_torque() {
    let lifted = |share: f32| {
        let motor = Some(Motor { speed: 0.5, max_effort: share * 80.0 * G });
        first_joint(jointed(beam(), JointDef { motor, ..at_origin(JointKind::Hinge) }).run(30)).position
    };
    assert_near(lifted(20.0), 0.25, 0.01);
    assert!(lifted(1.05) > 0.0 && lifted(0.95) < 0.0);
}

#[test]
fn slow_motor_never_lets_its_body_sleep() {
    let mut world = jointed(cube(1, Vec3::ZERO), at_origin(JointKind::Hinge));
    let joint = world.run(60).find_joint(JOINT).unwrap();
    world.set_motor(joint, Some(Motor { speed: 0.01, max_effort: 1e4 })).unwrap();
    assert_near(first_joint(world.run(180)).position, 0.03, 0.001);
}

#[test]
fn slider_falls_along_its_axis_to_its_limit() {
    let axis = vec3(0.8, -0.6, 0.0);
    let mut world = jointed(beam(), JointDef { axis, limits: Some([-1.0, 2.0]), ..at_origin(JointKind::Slider) });
    assert_close(world.run(30).state(1).position, Vec3::X + axis * 0.6 * G / 8.0, 0.01);
    let end = world.run(90).state(1);
    assert_close(end.position, Vec3::X + axis * 2.0, 0.005);
    assert_close(end.rotation * Vec3::X, Vec3::X, 0.005);
}

#[test]
fn rope_is_slack_until_it_is_taut_and_a_motor_winds_it_in() {
    let rope = JointDef {
        anchor: Vec3::NEG_Y,
        to_anchor: Some(Vec3::ZERO),
        limits: Some([0.0, 3.0]),
        ..at_origin(JointKind::Rope)
    };
    let mut world = jointed(cube(1, Vec3::Y * -1.5), rope);
    assert_near(world.run(30).state(1).velocity.y, -G / 2.0, 1e-3);
    assert_near(world.run(90).state(1).position.y, -3.5, 0.003);
    assert_close(first_joint(&mut world).force, Vec3::Y * 1000.0 * G, 20.0);
    world.set_motor(world.find_joint(JOINT).unwrap(), Some(Motor { speed: -1.0, max_effort: 1e6 })).unwrap();
    assert_near(world.run(60).state(1).position.y, -2.5, 0.02);
}

#[test]
fn ball_joint_keeps_to_its_swing_and_twist_limits() {
    let joint =
        JointDef { axis: Vec3::X, swing_limit: Some(0.4), limits: Some([-0.2, 0.2]), ..at_origin(JointKind::Ball) };
    let mut world = jointed(BodyDef { angular_velocity: Vec3::X * 3.0, ..beam() }, joint);
    assert_near(world.run(90).state(1).position.angle_between(Vec3::X), 0.4, 0.01);
    assert!(first_joint(&mut world).position.abs() < 0.21);
}

#[test]
fn joint_breaks_just_above_its_load_and_says_so_once() {
    for (share, breaks) in [(1.3, false), (0.9, true)] {
        let mut world = jointed(
            cube(1, Vec3::NEG_Y),
            JointDef { breaking_force: Some(share * 1000.0 * G), ..at_origin(JointKind::Ball) },
        );
        let broken = kinds(&world.run(60).events(), |kind| matches!(kind, EventKind::JointBroken { id: JOINT, .. }));
        assert_eq!((broken.len(), world.find_joint(JOINT).is_none()), (usize::from(breaks), breaks));
        assert_eq!(world.state(1).position.y < -4.0, breaks);
    }
}

#[test]
fn jointed_bodies_collide_only_once_the_joint_is_gone() {
    let mut world = weightless([cube(1, Vec3::ZERO), cube(2, Vec3::X * 0.8)]);
    let joint = world
        .add_joint(JointDef { axis: Vec3::X, ..JointDef::new(JOINT, JointKind::Slider, 1, Some(2), Vec3::ZERO) })
        .unwrap();
    assert_close(world.run(30).state(2).position, Vec3::X * 0.8, 1e-4);
    world.remove_joint(joint).unwrap();
    assert!(world.run(60).state(2).position.x - world.state(1).position.x > 0.99);
}

#[test]
fn joint_takes_its_bodies_where_they_were_when_it_was_added() {
    let mut world = weightless([cube(1, Vec3::ZERO)]);
    world.add_joint(at_origin(JointKind::Weld)).unwrap();
    world.set_pose(world.handle(1), Vec3::X, Quat::IDENTITY).unwrap();
    assert_close(world.run(60).state(1).position, Vec3::ZERO, 1e-3);
}

/// Links of 0.4 m from the origin, with ids from 1, and a ball that is `ratio` times as heavy as one.
fn chain(links: u64, direction: Vec3, ratio: f32) -> World {
    let link = |id| BodyDef {
        rotation: Quat::from_rotation_arc(Vec3::Y, direction),
        ..slab(id, [0.05, 0.2, 0.05]).at(direction * 0.4 * (id as f32 - 0.5))
    };
    let weight =
        slab(links + 1, Vec3::splat(0.25)).at(direction * (0.4 * links as f32 + 0.25)).made_of(dense(32.0 * ratio));
    let mut world = world_with(Settings::default(), (1..=links).map(link).chain([weight]));
    for id in 1..=links + 1 {
        world
            .add_joint(JointDef::new(
                JOINT + id,
                JointKind::Ball,
                id,
                (id > 1).then(|| id - 1),
                direction * 0.4 * (id - 1) as f32,
            ))
            .unwrap();
    }
    world
}

#[test]
fn chain_swings_a_heavy_ball_without_gaining_energy_and_stretches_as_documented() {
    for ratio in [5.0, 20.0, 100.0] {
        let mut world = chain(15, Vec3::X, ratio);
        let mut longest = 0.0_f32;
        for _ in 0..60 {
            let bodies = world.run(5).bodies_blocking().unwrap();
            let energy: f32 = bodies
                .iter()
                .map(|body| body.mass * (G * body.position.y + body.velocity.length_squared() / 2.0))
                .sum();
            assert!(energy < 1.0, "{energy} J gained by step {}", world.step_count());
            longest = longest.max(bodies[15].position.length());
        }
        assert!(longest / 6.25 - 1.0 < 0.002 * (ratio + 15.0), "{ratio} to 1 stretched it to {longest} m");
    }
}

#[test]
fn whole_sleeping_chain_falls_when_its_top_link_is_removed() {
    let mut world = chain(15, Vec3::NEG_Y, 20.0);
    assert!(world.run(300).state(16).asleep);
    world.remove(world.handle(1)).unwrap();
    assert!(!world.run(1).state(16).asleep);
    assert_eq!(world.joints_blocking().unwrap().len(), 14);
}

#[test]
fn hub_of_forty_joints_hangs_still() {
    let mut world = jointed(slab(1, [2.0, 0.2, 2.0]), at_origin(JointKind::Weld));
    for id in 2..42 {
        let anchor = Quat::from_rotation_y(id as f32 * TAU / 40.0) * vec3(1.8, -0.2, 0.0);
        world.spawn(ball(id, 0.1, anchor - Vec3::Y)).unwrap();
        world.add_joint(JointDef::new(JOINT + id, JointKind::Ball, id, Some(1), anchor)).unwrap();
    }
    let weight: f32 = world.run(90).bodies_blocking().unwrap().iter().map(|body| body.mass * G).sum();
    assert_near(first_joint(&mut world).force.y / weight, 1.0, 0.01);
    assert_near(world.state(7).position.y - world.state(1).position.y, -1.2, 0.002);
    assert!(world.state(1).asleep);
}

#[test]
fn bad_joints_are_refused_by_name() {
    let mut world = weightless([cube(1, Vec3::ZERO), cube(2, Vec3::X * 2.0)]);
    world.remove(world.handle(2)).unwrap();
    let hinge = at_origin(JointKind::Hinge);
    let cases = [
        (JointDef { to: Some(2), ..hinge }, "to: no body has the id 2"),
        (JointDef { to: Some(1), ..hinge }, "another body"),
        (JointDef { id: 1, ..hinge }, "already in use"),
        (JointDef { axis: Vec3::ZERO, ..hinge }, "axis"),
        (JointDef { limits: Some([0.5, 0.2]), ..hinge }, "limits[1]"),
        (JointDef { breaking_force: Some(0.0), ..hinge }, "breaking_force"),
        (at_origin(JointKind::Rope), "to_anchor"),
    ];
    cases.into_iter().for_each(|(joint, words)| assert_names(world.add_joint(joint), words));
    let joint = world.add_joint(hinge).unwrap();
    world.remove(world.handle(1)).unwrap();
    assert_names(world.set_motor(joint, None), "stale joint");
}

#[test]
fn fast_spin_about_a_hinge_or_on_a_rope_loses_under_two_percent_a_second() {
    let rope = JointDef { anchor: Vec3::X, to_anchor: Some(Vec3::ZERO), ..at_origin(JointKind::Rope) };
    for joint in [at_origin(JointKind::Hinge), rope] {
        let mut world = weightless([BodyDef { angular_velocity: Vec3::Z * 20.0, ..beam().moving(Vec3::Y * 20.0) }]);
        world.add_joint(joint).unwrap();
        let speed = world.run(240).state(1).velocity.length();
        assert!((20.0 * 0.98_f32.powi(4)..=20.0).contains(&speed), "{speed} m/s");
    }
}

#[test]
fn thin_rod_whirled_on_any_joint_gains_no_energy() {
    for (kind, rate) in [JointKind::Ball, JointKind::Hinge].into_iter().flat_map(|kind| [(kind, 20.0), (kind, 80.0)]) {
        let rod = BodyDef {
            angular_velocity: vec3(1.0, rate, 0.5),
            ..slab(1, [1.0, 0.02, 0.02]).at(Vec3::X).moving(Vec3::NEG_Z * rate)
        };
        let mut world = weightless([rod]);
        world.add_joint(JointDef { axis: Vec3::Y, ..at_origin(kind) }).unwrap();
        for _ in 0..20 {
            let rod = world.run(10).state(1);
            assert!(
                rod.velocity.length() < 1.05 * rate && (rod.position.length() - 1.0).abs() < 0.1,
                "{kind:?} at {rate}: {rod:?}"
            );
        }
    }
}

#[test]
fn joint_far_from_a_small_body_stays_stable() {
    for kind in [JointKind::Weld, JointKind::Ball, JointKind::Hinge, JointKind::Slider] {
        let start = vec3(9.0, -6.0, 4.0);
        let limits = (kind != JointKind::Weld).then_some([-0.3, 0.3]);
        let mut world = jointed(
            slab(1, [0.2, 0.1, 0.15]).at(start),
            JointDef { axis: vec3(1.0, 2.0, 3.0), limits, ..at_origin(kind) },
        );
        for _ in 0..20 {
            let body = world.run(6).state(1);
            let is_held = (body.position.length() - start.length()).abs() < 0.35;
            assert!(is_held && body.velocity.length() < 11.0, "{kind:?}: {body:?}");
        }
    }
}
