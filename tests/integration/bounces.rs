//! Bodies with a profile bounce as it says.

use riprap::Bounce;

use crate::{fixture::*, things::*};

fn profile(keep: f32, max_bounces: u32) -> Bounce {
    Bounce { keep, max_bounces, ..Bounce::default() }
}

fn thrown(id: u64, bounce: Bounce, velocity: [f32; 3]) -> BodyDef {
    BodyDef { bounce: Some(bounce), ..ball(id, 0.05, [0.0, 0.06, id as f32]).moving(velocity) }
}

/// Where each hop of a body starts, and how fast.
fn hops(events: &[Event], of: u64) -> Vec<(Vec3, Vec3)> {
    let hop = |event: &Event| match event.kind {
        EventKind::Bounce { id, position, velocity, .. } if id == of => Some((position, velocity)),
        _ => None,
    };
    events.iter().filter_map(hop).collect()
}

#[test]
fn each_preset_keeps_its_share_of_distance_whatever_its_shape_and_then_slides_to_rest() {
    let table = [
        ("tennis_ball", 0.7, 4),
        ("slime_core", 0.85, 6),
        ("slime_extract", 0.35, 1),
        ("casing", 0.5, 2),
        ("rod", 0.3, 2),
    ];
    let shapes = [
        Shape::sphere(0.05),
        Shape::cuboid(0.05, 0.05, 0.05),
        Shape::sphere(0.05),
        Shape::cylinder(0.02, 0.05),
        Shape::capsule(0.02, 0.03),
    ];
    let body = |((id, (name, ..)), shape): ((u64, (&str, f32, usize)), Shape)| BodyDef {
        shape,
        ..thrown(id, Bounce::preset(name).unwrap(), [4.0, 4.0, 0.0]).at([0.0, 0.06, 20.0 * id as f32 - 60.0])
    };
    let mut world = on_ground((1..).zip(table).zip(shapes).map(body));
    let events = world.come_to_rest(600).events();
    for (id, (name, keep, count)) in (1..).zip(table) {
        let hops = hops(&events, id);
        assert_eq!(hops.len(), count, "{name}");
        let mut length = hops[0].0.x;
        for pair in hops.windows(2) {
            let next = pair[0].0.distance(pair[1].0);
            assert_near(next / std::mem::replace(&mut length, next), keep, 0.04);
        }
    }
    assert!(
        events.iter().any(
            |event| matches!(&event.kind, EventKind::Bounce { id: 4, sound: Some(cue), .. } if &**cue == "casing")
        )
    );
}

#[test]
fn hop_too_low_to_see_becomes_a_slide_that_slows_evenly() {
    let mut world = on_ground([thrown(1, profile(0.5, 9), [4.0, 0.5, 0.0])]);
    let speeds =
        Vec::from_iter((0..70).map(|_| world.run(1).state(1)).map(|state| (state.velocity.x, state.position.y)));
    let sliding = &speeds[speeds.iter().rposition(|(_, height)| *height > 0.052).unwrap() + 3..];
    assert!(sliding[0].0 > 1.5 && sliding[sliding.len() - 1].0.abs() < 0.01, "{speeds:?}");
    assert!(sliding.windows(2).all(|pair| (-0.01..0.08).contains(&(pair[0].0 - pair[1].0))), "{sliding:?}");
}

#[test]
fn first_hit_is_ordinary_and_rebounds_are_harmless_but_trip_sensors() {
    let target = |id, x| slab(id, [0.05, 0.5, 0.5]).at([x, 0.5, 0.0]).made_of("glass");
    let sensor = BodyDef { sensor: true, ..slab(4, [0.1, 1.0, 1.0]).at([-0.5, 1.0, 0.0]).fixed() };
    let shot = BodyDef {
        bounce: Some(profile(0.9, 3)),
        ..ball(1, 0.08, [0.0, 0.6, 0.0]).made_of("steel").moving([9.0, 0.5, 0.0])
    };
    let mut world = on_ground([shot, BodyDef { immune: true, ..target(2, 0.6) }, target(3, -1.0), sensor]);
    let events = world.run(30).events();
    assert!(world.state(2).position.x > 0.7 && world.state(3).position.distance(vec3(-1.0, 0.5, 0.0)) < 1e-3);
    assert!(hops(&events, 1).len() >= 2 && hops(&events, 1)[1].1.x > 0.0);
    let of_shot = kinds(&events, |kind| {
        matches!(kind, EventKind::Impact { ids: [1, _], .. } | EventKind::Damaged { .. } | EventKind::Broke { .. })
    });
    assert!(matches!(of_shot[..], [EventKind::Impact { ids: [1, 2], .. }]), "{of_shot:?}");
    assert!(events.iter().any(|event| event.kind == EventKind::SensorEnter { sensor: 4, id: 1 }));
}

#[test]
fn there_is_no_hop_on_carpet_without_gravity_or_after_a_catch() {
    let carpet = slab(9, [9.0, 0.005, 0.4]).at([0.0, 0.005, 1.0]).fixed().made_of("carpet");
    let mut bodies = [1, 2, 3, 4].map(|id| thrown(id, profile(0.7, 3), [2.0, 3.0, 0.0]));
    (bodies[2].gravity_scale, bodies[2].position.y, bodies[2].velocity.y) = (0.0, 0.5, -3.0);
    let mut world = on_ground(bodies.into_iter().chain([carpet]));
    let caught = world.run(5).handle(2);
    world.cancel_throw(caught).unwrap();
    let events = world.run(60).events();
    assert_eq!([1, 2, 3, 4].map(|id| hops(&events, id).len()), [0, 0, 0, 1]);
}

#[test]
fn hops_veer_by_their_chance_and_go_no_farther_than_eight_tiles() {
    let veering = |id| {
        thrown(id, Bounce { veer_chance: 0.25, ..profile(0.5, 1) }, [2.0, 2.0, 0.0]).at([
            0.0,
            0.06,
            0.3 * id as f32 - 60.0,
        ])
    };
    let hurled = thrown(500, profile(1.0, 2), [60.0, -20.0, 0.0]).at([-50.0, 0.5, 80.0]);
    let events = on_ground((1..=400).map(veering).chain([hurled])).run(70).events();
    let angles =
        Vec::from_iter((1..=400).map(|id| hops(&events, id)[0].1).map(|way| way.z.atan2(way.x).to_degrees().round()));
    let counts = [-45.0, 0.0, 45.0].map(|wanted| angles.iter().filter(|&&angle| angle == wanted).count());
    assert!(
        counts.iter().sum::<usize>() == 400 && (275..325).contains(&counts[1]) && counts[0].min(counts[2]) > 30,
        "{counts:?}"
    );
    let far = hops(&events, 500);
    assert_near(far[1].0.x - far[0].0.x, 8.0, 0.3);
}

#[test]
fn budget_picks_the_same_winners_in_any_order_and_the_rest_slide() {
    let winners = |shuffle| {
        let balls = (1..=30).map(|id| thrown(id, profile(0.7, 1), [3.0, 2.0, 0.0]));
        let mut world = world_with(Settings { bounce_budget: Some(8), ..Settings::default() }, balls.chain([ground()]));
        world.set_stress(riprap::Stress { shuffle, ..Default::default() });
        let events = world.run(32).events();
        let hopped = Vec::from_iter((1..=30).filter(|&id| !hops(&events, id).is_empty()));
        assert!(
            (1..=30).all(
                |id| (world.state(id).position.y > 0.1) == hopped.contains(&id) && world.state(id).velocity.x > 1.0
            )
        );
        hopped
    };
    assert!(winners(false).len() == 8 && winners(false) == winners(true));
}

#[test]
fn toss_goes_its_range_and_an_ejection_is_silent() {
    let lying = |id| thrown(id, Bounce::preset("casing").unwrap(), [0.0; 3]).at([0.0, 0.05, 10.0 * id as f32]);
    let mut world = on_ground([lying(1), lying(2)]);
    world.run(40).toss(1, 3.0, false).unwrap();
    world.eject(2).unwrap();
    let events = world.run(60).events();
    let offsets = [1, 2].map(|id| hops(&events, id)[0].0 - lying(id).position);
    assert_near(offsets[0].length(), 3.0, 0.1);
    assert_near(offsets[1].length(), 1.0, 0.06);
    assert!(offsets[0].angle_between(offsets[1]) > 0.01);
    let loud = kinds(&events, |kind| matches!(kind, EventKind::Tossed { .. } | EventKind::Impact { .. }));
    assert_eq!(loud, [EventKind::Tossed { id: 1, sound: Some("casing".into()) }]);
}

#[test]
fn shares_outside_0_to_1_and_unknown_presets_are_refused_by_name() {
    let mut world = on_ground([]);
    assert_names(world.spawn(thrown(1, profile(1.5, 1), [0.0; 3])), "bounce.keep: must be from 0 to 1");
    assert_names(
        world.spawn(thrown(1, Bounce { veer_chance: -0.1, ..Bounce::default() }, [0.0; 3])),
        "bounce.veer_chance",
    );
    assert_names(world.set_wind(riprap::Wind { gusts: 2.0, ..Default::default() }), "gusts: must be from 0 to 1");
    let scene = r#"{"bodies": [{"id": 1, "shape": {"sphere": {"radius": 1}}, "bounce": "golf"}]}"#;
    assert_names(riprap::scene::Scene::parse(scene), "bodies[0].bounce: no preset is named `golf`");
}
