//! Structures are built, asked about and refused.

use riprap::{
    Query,
    scene::{Scene, Timeline},
};

use crate::{fixture::*, works::*};

#[test]
fn assessment_tells_what_building_then_shows() {
    let mut world = standing(cantilever(6, tension(2e6)), []);
    for id in 7..=8 {
        let next = beam(id, tension(2e6)).pop().unwrap();
        let (before, told) = (world.hash_blocking().unwrap(), world.assess_blocking(WORK, &next).unwrap());
        assert_eq!(world.hash_blocking().unwrap(), before);
        let root_share = (id * id) as f32 * BLOCK_WEIGHT * 0.25 / (2e6 * 0.125 / 6.0);
        assert_share(told.worst_share.unwrap(), root_share, 1e-4);
        assert_share(told.share.unwrap(), root_share / (id * id) as f32, 1e-4);
        world.add_elements(WORK, &[next], &[]).unwrap();
        assert_eq!((told.stands, world.run(5).element(id).unwrap().stands), (id == 7, id == 7));
    }
    let floating = world.assess_blocking(WORK, &block(50, [9.0; 3])).unwrap();
    assert!(!floating.stands && floating.share.is_none());
}

#[test]
fn new_element_joins_two_parts_and_an_unheld_one_falls() {
    let far = [block(901, [5.0, 5.0, 0.0]).anchored(), block(9, [4.5, 5.0, 0.0])];
    let mut world = standing([cantilever(7, dense(2400.0)), far.into()].concat(), []);
    world.run(2).add_elements(WORK, &[block(8, [4.0, 5.0, 0.0]), block(20, [0.0, 9.0, 3.0])], &[]).unwrap();
    assert_share(world.bond(901, 9).force.y, 4.5 * BLOCK_WEIGHT, 1e-4);
    world.remove_elements(&[900]).unwrap();
    assert!(world.run(30).element(1).unwrap().stands && world.part(20).position.y < 8.0);
}

#[test]
fn bonds_given_by_hand_replace_found_ones_and_hold_across_gaps() {
    let weak = Strength { tension: 1e3, ..Strength::default() };
    let bonds = vec![
        BondDef { ids: [2, 1], strength: Some(weak), ..BondDef::default() },
        BondDef { ids: [1, 50], area: Some(0.01), ..BondDef::default() },
    ];
    let elements = [cantilever(2, dense(2400.0)), vec![block(50, [0.5, 3.0, 0.0])]].concat();
    let def = StructureDef { bonds, ..StructureDef::new(WORK, elements) };
    let mut world = standing_with(Settings::default(), def.clone(), []);
    assert_close(world.bond(1, 50).force, Vec3::Y * BLOCK_WEIGHT, 0.01);
    assert_eq!(world.run(3).broken(), [([1, 2], Failure::Tension)]);
    assert_eq!(standing_with(Settings::default(), StructureDef { only_given_bonds: true, ..def }, []).bonds().len(), 2);
}

#[test]
fn elements_go_by_their_own_ids_in_hits_events_and_changes() {
    let dropped = BodyDef { report_touch: true, ..ball(99, 0.2, [1.0, 5.6, 0.0]) };
    let mut world = standing(cantilever(4, dense(2400.0)), [dropped]);
    assert_eq!(world.query_blocking(&[Query::ray([1.5, 9.0, 0.0], Vec3::NEG_Y)]).unwrap()[0][0].id, 3);
    let events = world.run(30).events();
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::Impact { ids: [2, 99], .. })));
    let is_touch = |kind: &EventKind| matches!(kind, EventKind::TouchBegin { .. } | EventKind::TouchEnd { .. });
    assert_eq!(kinds(&events, is_touch), [EventKind::TouchBegin { ids: [2, 99] }]);

    let changes = world.read_changes().unwrap();
    assert_eq!(world.wait_blocking(&changes).unwrap().len(), 7);
    world.add_elements(WORK, &[block(5, [2.5, 5.0, 0.0])], &[]).unwrap();
    let changes = world.read_changes().unwrap();
    assert!(world.wait_blocking(&changes).unwrap().iter().any(|state| (state.id, state.position.x) == (5, 2.5)));

    world.remove_elements(&[1]).unwrap();
    world.run(2).remove_structure(WORK).unwrap();
    let events = world.run(2).events();
    assert_eq!(kinds(&events, is_touch), [EventKind::TouchEnd { ids: [2, 99] }]);
    for id in [1, 2, 3, 4, 5, 900, WORK] {
        assert_eq!(kinds(&events, |kind| *kind == EventKind::Removed { id }).len(), 1);
    }
    assert_eq!((world.body_count(), world.element_count(), world.structures().count()), (2, 0, 0));
}

#[test]
fn part_that_leaves_the_world_reports_its_elements() {
    let settings = Settings { world_half_extent: 8.0, ..Settings::default() };
    let mut world = World::on(&GPU, settings).unwrap();
    world.spawn_structure(StructureDef::new(WORK, beam(2, dense(2400.0)))).unwrap();
    let left = kinds(&world.run(90).events(), |_| true);
    assert_eq!(left, [WORK, 1, 2].map(|id| EventKind::LeftWorld { id }));
    assert_eq!(world.element_count(), 0);
}

#[test]
fn bad_structures_are_refused_by_name_and_change_nothing() {
    let mut world = standing(cantilever(2, dense(2400.0)), []);
    let before = world.hash_blocking().unwrap();
    let pair = |second| StructureDef::new(7, [block(10, Vec3::ZERO), second]);
    let apart = || block(11, Vec3::X);
    let bonded = |ids, area| StructureDef { bonds: vec![BondDef { ids, area, ..BondDef::default() }], ..pair(apart()) };
    let cases = [
        (pair(block(11, [0.45, 0.0, 0.0])), "element 11 overlaps element 10"),
        (
            pair(ElementDef { rotation: Quat::from_rotation_y(0.5), ..block(11, [0.52, 0.0, 0.0]) }),
            "element 11 overlaps element 10",
        ),
        (
            pair(ElementDef::hull(11, [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|point| point * 0.1), Vec3::ZERO)),
            "overlaps",
        ),
        (pair(block(10, Vec3::X)), "elements[1].id: 10 is already in use"),
        (pair(block(1, Vec3::X)), "elements[1].id: 1 is already in use"),
        (pair(ElementDef { half_extents: None, ..apart() }), "elements[1].half_extents"),
        (pair(apart().made_of(tension(0.0))), "elements[1].material.strength.tension"),
        (pair(ElementDef { parts: Some("hull".into()), ..apart() }), "no part list is named `hull`"),
        (bonded([10, 12], None), "bonds[0].ids: no element of this structure has the id 12"),
        (bonded([10, 1], Some(1.0)), "has the id 1"),
        (bonded([10, 11], None), "bonds[0].area: must be given"),
        (StructureDef::new(7, []), "elements: must be from 1"),
    ];
    cases.into_iter().for_each(|(def, words)| assert_names(world.spawn_structure(def), words));
    assert_names(world.add_elements(WORK, &[block(10, [1.2, 5.0, 0.0])], &[]), "element 10 overlaps element 2");
    assert_names(
        world.add_elements(WORK, &[], &[BondDef { ids: [1, 2], ..BondDef::default() }]),
        "have a bond already",
    );
    assert_names(world.add_elements(3, &[], &[]), "no structure has the id 3");
    assert_names(world.remove_elements(&[2, 3]), "no element has the id 3");
    assert_names(world.spawn(cube(2, Vec3::ZERO)), "already in use");
    assert_names(world.set_motion(world.handle(WORK), Motion::Dynamic), "edit those instead");
    assert_eq!(world.hash_blocking().unwrap(), before);
}

#[test]
fn timeline_builds_loads_damages_and_asks() {
    let scene = Scene::parse(
        r#"{"structures": [{"id": 10, "elements": [{"id": 1, "half_extents": [1, 1, 1], "anchored": true}]}],
        "timeline": [
          {"step": 0, "assess": {"structure": 10, "element": {"id": 2, "half_extents": [1, 1, 1], "position": [2, 0, 0]}}},
          {"step": 0, "build": {"structure": 10, "elements": [
            {"id": 2, "half_extents": [1, 1, 1], "position": [2, 0, 0], "material": "concrete"},
            {"id": 3, "half_extents": [1, 1, 1], "position": [0, 2, 0], "material": "glass"}]}},
          {"step": 1, "damage": {"id": 3}},
          {"step": 1, "stress": {"id": 2, "force": [1e8, 0, 0]}},
          {"step": 2, "spawn_structure": {"id": 100, "position": [20, 0, 0], "from": {"plan": {"storeys": [["D"]]}}}},
          {"step": 3, "door": {"id": 102, "open": true}},
          {"step": 4, "remove": {"id": 10}}]}"#,
    )
    .unwrap();
    let (mut world, timeline) = (scene.build(&GPU).unwrap(), Timeline::of(&scene));
    let mut told = Vec::new();
    for _ in 0..6 {
        told.extend(timeline.apply_blocking(&mut world).unwrap());
        world.step_blocking().unwrap();
    }
    assert!(
        matches!(told[..], [Event { kind: EventKind::Assessed { entry: 0, assessment }, .. }] if assessment.stands)
    );
    let events = world.events();
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::Broke { id: 3, .. })));
    assert!(events.iter().any(|event| event.kind == EventKind::BondBroken { ids: [1, 2], failure: Failure::Tension }));
    assert_eq!((world.element(2), world.element(102).unwrap().open), (None, Some(true)));
}
