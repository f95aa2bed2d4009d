//! Bodies that touch nothing.

use riprap::glam::Mat3;

use crate::fixture::*;

#[test]
fn body_falls_half_g_t_squared_at_any_step_rate() {
    for hz in [30, 60, 144] {
        let mut world = world_with(Settings { hz: hz as f32, ..Settings::default() }, [ball(1, 0.5, Vec3::ZERO)]);
        let state = world.run(hz).state(1);
        assert_near(state.position.y, -G / 2.0, 0.025);
        assert_near(state.velocity.y, -G, 1e-3);
    }
}

#[test]
fn gravity_scale_scales_the_fall() {
    let mut world = world_with(Settings::default(), [BodyDef { gravity_scale: -0.5, ..ball(1, 0.5, Vec3::ZERO) }]);
    assert_near(world.run(60).state(1).velocity.y, G / 2.0, 1e-3);
}

#[test]
fn damping_decays_exponentially() {
    let material = Material { linear_damping: 0.5, angular_damping: 2.0, ..Material::default() };
    let body =
        BodyDef { angular_velocity: Vec3::Y * 3.0, ..cube(1, Vec3::ZERO).made_of(material).moving(Vec3::X * 4.0) };
    let state = weightless([body]).run(60).state(1);
    assert_near(state.velocity.x, 4.0 * (-0.5_f32).exp(), 0.01);
    assert_near(state.angular_velocity.y, 3.0 * (-2.0_f32).exp(), 0.01);
}

#[test]
fn steady_spin_turns_by_rate_times_time() {
    for body in [cube(1, Vec3::ZERO), slab(1, [1.0, 0.2, 0.4])] {
        let turned = weightless([BodyDef { angular_velocity: Vec3::Y * 50.0, ..body }]).run(60).state(1).rotation;
        assert_close(turned * Vec3::X, Quat::from_rotation_y(50.0) * Vec3::X, 5e-3);
    }
}

#[test]
fn tumbling_plank_keeps_its_energy_and_angular_momentum() {
    let half = vec3(1.0, 0.05, 0.025);
    let moments = Mat3::from_diagonal(half.length_squared() - half * half);
    let momentum = |rotation: Quat, spin: Vec3| rotation * (moments * (rotation.inverse() * spin));
    let start = vec3(20.0, 30.0, 35.0);
    let end = weightless([BodyDef { angular_velocity: start, ..slab(1, half) }]).run(300).state(1);
    let (before, after) = (momentum(Quat::IDENTITY, start), momentum(end.rotation, end.angular_velocity));
    assert_close(after, before, 0.005 * before.length());
    assert_near(after.dot(end.angular_velocity) / before.dot(start), 1.0, 0.005);
}

#[test]
fn spin_about_the_middle_axis_flips_over() {
    let mut world = weightless([BodyDef { angular_velocity: vec3(0.05, 10.0, 0.0), ..slab(1, [0.6, 0.3, 0.1]) }]);
    let lowest = (0..40).map(|_| (world.run(5).state(1).rotation * Vec3::Y).y).fold(1.0, f32::min);
    assert!(lowest < -0.95, "the middle axis only came down to {lowest}");
}

#[test]
fn compound_turns_about_its_centre_of_mass_with_its_true_inertia() {
    // A dumbbell along a slanted line, away from the body's origin.
    let (along, middle) = (vec3(0.6, 0.8, 0.0), vec3(3.0, 0.0, 1.0));
    let parts = [-1.0, 1.0].map(|side| ColliderDef::new(Shape::sphere(0.25), middle + along * side));
    let mut world = weightless([BodyDef::new(1, Shape::compound(parts))]);
    let mass = 2.0 * 1000.0 * 4.0 / 3.0 * std::f32::consts::PI * 0.25_f32.powi(3);
    assert_near(world.state(1).mass, mass, 0.01);

    world.apply_angular_impulse(world.handle(1), along * 10.0 + Vec3::Z * 100.0).unwrap();
    let (axial, across) = (0.4 * mass * 0.0625, mass * (1.0 + 0.4 * 0.0625));
    assert_close(world.state(1).angular_velocity, along * 10.0 / axial + Vec3::Z * 100.0 / across, 1e-3);
    let end = world.run(90).state(1);
    assert_close(end.position + end.rotation * middle, middle, 1e-3);
}

#[test]
fn capsule_has_the_mass_and_inertia_that_parry_gives_it() {
    let oracle = parry3d::mass_properties::MassProperties::from_capsule(1000.0, Vec3::NEG_Y * 0.7, Vec3::Y * 0.7, 0.3);
    let mut world = weightless([BodyDef::new(1, Shape::capsule(0.3, 0.7))]);
    world.apply_angular_impulse(world.handle(1), Vec3::ONE * 50.0).unwrap();
    let state = world.state(1);
    assert_near(state.mass, oracle.mass(), 0.01);
    assert_close(state.angular_velocity, 50.0 / oracle.principal_inertia(), 1e-3);
}
