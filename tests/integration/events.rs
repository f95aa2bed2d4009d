//! Each event comes once, with its step.

use crate::fixture::*;

fn is_impact(kind: &EventKind) -> bool {
    matches!(kind, EventKind::Impact { .. })
}

fn is_sensed(kind: &EventKind) -> bool {
    matches!(kind, EventKind::SensorEnter { .. } | EventKind::SensorExit { .. })
}

fn is_touch(kind: &EventKind) -> bool {
    matches!(kind, EventKind::TouchBegin { .. } | EventKind::TouchEnd { .. })
}

fn gate() -> BodyDef {
    BodyDef { sensor: true, ..slab(9, [0.05, 2.0, 2.0]).fixed() }
}

const THROUGH_GATE: [EventKind; 2] =
    [EventKind::SensorEnter { sensor: 9, id: 1 }, EventKind::SensorExit { sensor: 9, id: 1 }];

#[test]
fn impact_has_its_impulse_point_normal_and_materials() {
    let mut world = weightless([
        BodyDef { id: 7, ..ground().made_of("soil") },
        ball(2, 0.5, [3.0, 0.7, 1.0]).moving([0.0, -5.0, 0.0]),
    ]);
    let events = world.run(10).events();
    let [Event { step: 3, kind: EventKind::Impact { ids: [2, 7], impulse, speed, position, normal, materials } }] =
        &events[..]
    else {
        panic!("{events:?}")
    };
    assert_near(*impulse, 5.0 * world.state(2).mass, 1.0);
    assert_near(*speed, 5.0, 1e-3);
    assert_close(*position, [3.0, 0.0, 1.0], 1e-3);
    assert_close(*normal, Vec3::NEG_Y, 1e-5);
    assert_eq!(*materials, [None, Some("soil".into())]);
}

#[test]
fn impacts_below_the_threshold_are_left_out_and_those_past_the_budget_are_counted() {
    let settings = Settings { gravity: Vec3::ZERO, impact_impulse: 1500.0, impact_budget: 10, ..Settings::default() };
    let speed = |id: u64| [1.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 20.0][id as usize % 10];
    let drops = (1..=50).map(|id| cube(id, [2.0 * id as f32 - 50.0, 0.5, 0.0]).moving([0.0, -speed(id), 0.0]));
    let events = world_with(settings, [ground()].into_iter().chain(drops)).run(3).events();
    let kept = kinds(&events, is_impact);
    let strong = kept.iter().filter(|kind| matches!(kind, EventKind::Impact { impulse, .. } if *impulse > 15_000.0));
    assert!(kept.len() <= 10 && strong.count() == 5);
    assert_eq!(kinds(&events, |kind| !is_impact(kind)), [EventKind::ImpactsThinned { count: 45 - kept.len() as u32 }]);
}

#[test]
fn compound_touches_once_keeps_touching_asleep_and_parts_when_removed() {
    let feet = [-1.0, 1.0].map(|x| ColliderDef::new(Shape::cuboid(0.2, 0.2, 0.2), Vec3::X * x));
    let mut world = on_ground([
        BodyDef { report_touch: true, ..BodyDef::new(1, Shape::compound(feet)).at([0.0, 0.5, 0.0]) },
        cube(2, [5.0, 1.0, 0.0]),
    ]);
    assert_eq!(kinds(&world.run(120).events(), is_touch), [EventKind::TouchBegin { ids: [0, 1] }]);
    world.remove(world.handle(1)).unwrap();
    let wanted =
        [EventKind::Removed { id: 1 }, EventKind::TouchEnd { ids: [0, 1] }].map(|kind| Event { step: 121, kind });
    assert_eq!(world.run(10).events(), wanted);
}

#[test]
fn sensor_reports_what_passes_at_any_speed_and_stops_nothing() {
    for (speed, motion) in [(3.0, Motion::Dynamic), (400.0, Motion::Dynamic), (3.0, Motion::Kinematic)] {
        let mut world =
            weightless([gate(), BodyDef { motion, ..ball(1, 0.1, [-1.0, 0.0, 0.0]).moving(Vec3::X * speed) }]);
        assert_eq!(kinds(&world.run(40).events(), |_| true), THROUGH_GATE, "{speed} m/s");
        assert_eq!(world.state(1).velocity, Vec3::X * speed);
    }
}

#[test]
fn sensor_behind_a_wall_does_not_report_a_shot_that_the_wall_stops() {
    let wall = slab(2, [0.05, 2.0, 2.0]).at([-1.0, 0.0, 0.0]).fixed();
    let mut world = weightless([gate(), wall, ball(1, 0.1, [-3.0, 0.0, 0.0]).moving(Vec3::X * 400.0)]);
    assert_eq!(kinds(&world.run(10).events(), is_sensed), []);
}

#[test]
fn sleeper_stays_in_a_sensor_until_the_sensor_goes() {
    let mut world = on_ground([gate(), cube(1, [0.0, 0.5, 0.0])]);
    assert_eq!(kinds(&world.run(90).events(), is_sensed), THROUGH_GATE[..1]);
    world.remove(world.handle(9)).unwrap();
    assert_eq!(kinds(&world.run(5).events(), is_sensed), THROUGH_GATE[1..]);
    assert!(world.state(1).asleep);
}

#[test]
fn sleep_and_wake_alternate_unless_turned_off() {
    let mut world = on_ground([cube(1, [0.0, 0.5, 0.0]), BodyDef { report_sleep: false, ..cube(2, [3.0, 0.5, 0.0]) }]);
    let body = world.run(50).handle(1);
    world.wake(body).unwrap();
    assert_eq!(
        kinds(&world.run(50).events(), |_| true),
        [EventKind::Sleep { id: 1 }, EventKind::Wake { id: 1 }, EventKind::Sleep { id: 1 }]
    );
}

#[test]
fn no_event_is_lost_when_thousands_come_in_one_step() {
    let mut world = world_with(
        Settings { gravity: Vec3::ZERO, ..Settings::default() },
        (0..6000).map(|id| ball(id, 0.1, vec3((id % 80) as f32, 0.0, (id / 80) as f32))),
    );
    assert_eq!(kinds(&world.run(40).events(), |_| true), Vec::from_iter((0..6000).map(|id| EventKind::Sleep { id })));
}
