//! Bad input is refused by name, and changes nothing.

use riprap::scene::Scene;

use crate::fixture::*;

#[test]
fn bad_bodies_are_refused_by_field_and_leave_the_world_as_it_was() {
    let mut world = on_ground(stack(1));
    let before = world.hash_blocking().unwrap();
    let good = || cube(2, Vec3::Y * 5.0);
    let bad_part = ColliderDef { material: Some("cheese".into()), ..ColliderDef::new(Shape::sphere(1.0), Vec3::ZERO) };
    let cases = [
        (ball(2, 0.0, Vec3::ZERO), "shape.sphere.radius: must be greater than 0"),
        (slab(2, [1.0, f32::NAN, 1.0]), "shape.box.half_extents"),
        (good().made_of(dense(0.0)), "material.density"),
        (good().made_of(bouncy(1.5)), "material.restitution"),
        (good().made_of("cheese"), "no material is named `cheese`"),
        (good().at([f32::INFINITY, 0.0, 0.0]), "position: must be finite"),
        (good().moving([0.0, 1e9, 0.0]), "velocity"),
        (BodyDef { rotation: Quat::from_array([0.0; 4]), ..good() }, "rotation"),
        (BodyDef { id: 1, ..good() }, "id: 1 is already in use"),
        (BodyDef { id: 1 << 63, ..good() }, "id: must be"),
        (BodyDef::new(2, Shape::compound([])), "parts: must not be empty"),
        (BodyDef::new(2, Shape::compound([bad_part])), "shape.compound.parts[0].material"),
    ];
    cases.into_iter().for_each(|(body, words)| assert_names(world.spawn(body), words));
    assert_eq!((world.hash_blocking().unwrap(), world.body_count()), (before, 2));
}

#[test]
fn bad_commands_are_refused_by_field() {
    let mut world = on_ground(stack(1));
    let (ground, body) = (world.handle(0), world.handle(1));
    assert_names(world.apply_impulse(body, Vec3::NAN), "impulse");
    assert_names(world.apply_impulse_at(body, Vec3::X, Vec3::NAN), "point");
    assert_names(world.set_pose(body, Vec3::NAN, Quat::IDENTITY), "position");
    assert_names(world.set_velocity(ground, Vec3::X), "body 0 is fixed");
    assert_names(world.move_to(body, Vec3::X, Quat::IDENTITY), "must be kinematic");
    assert_names(world.advance(f32::NAN), "elapsed");
    assert_names(world.set_settings(Settings { hz: 0.0, ..Settings::default() }), "settings.hz");
}

#[test]
fn strongest_impulse_on_the_lightest_body_stays_finite() {
    let mut world = weightless([ball(1, 1e-4, Vec3::ZERO).made_of(dense(1e-3))]);
    world.apply_impulse_at(world.handle(1), Vec3::splat(1e15), Vec3::X).unwrap();
    let state = world.run(2).state(1);
    assert!(state.position.is_finite() && state.rotation.is_finite());
    assert_near(state.velocity.length(), 2000.0, 1.0);
}

#[test]
fn bad_scenes_are_refused_by_path() {
    let body = r#"{"id": 1, "shape": {"sphere": {"radius": 1}}"#;
    let cases = [
        (r#"{"bodies": ["#.to_owned(), "line 1"),
        ("{} {}".to_owned(), "trailing characters"),
        (r#"{"version": 99}"#.to_owned(), "version: is 99"),
        (format!(r#"{{"bodies": [{body}, "velocty": [1, 0, 0]}}]}}"#), "bodies[0].velocty: unknown field"),
        (format!(r#"{{"bodies": [{body}, "material": {{"densty": 1}}}}]}}"#), "bodies[0].material.densty"),
        (format!(r#"{{"bodies": [{body}, "position": [1e39, 0, 0]}}]}}"#), "bodies[0].position"),
        (format!(r#"{{"bodies": [{body}}}, {body}}}]}}"#), "bodies[1].id: 1 is already in use"),
        (r#"{"materials": {"air": {"density": 0}}}"#.to_owned(), "materials.air.density"),
        (r#"{"timeline": [{"step": 3}]}"#.to_owned(), "timeline[0]: must have exactly one"),
        (
            format!(r#"{{"generators": [{{"body": {body}}}, "pattern": {{"wall": {{"length": 2, "height": 2}}}}}}]}}"#),
            "generators[0].pattern: needs",
        ),
        (
            format!(r#"{{"generators": [{{"body": {body}}}, "pattern": {{"grid": {{"count": [300, 300, 300]}}}}}}]}}"#),
            "memory_budget_mib",
        ),
        (
            format!(r#"{{"generators": [{{"body": {body}}}, "pattern": {{"pyramid": {{"base": 4000000000}}}}}}]}}"#),
            "generators[0], with",
        ),
    ];
    for (json, words) in cases {
        assert_names(Scene::parse(&json).and_then(|scene| scene.build(&GPU)), words);
    }
}
