//! Structures fail when, where and how they should.

use riprap::{Bridge, House, JointDef, JointKind, TowerBlock};

use crate::{fixture::*, works::*};

fn mortar() -> Material {
    concrete(Strength { compression: 1e7, tension: 3e5, shear: 3e5 })
}

fn shot(radius: f32, speed: f32) -> BodyDef {
    ball(999, radius, [-2.0, 2.3, 0.0]).made_of(dense(7850.0)).moving([speed, 0.0, 0.0])
}

#[test]
fn cantilever_snaps_at_its_root_alone_and_only_past_its_strength() {
    let stress = 8.0 * BLOCK_WEIGHT * 2.0 / (0.125 / 6.0);
    assert_eq!(standing(cantilever(8, tension(1.01 * stress)), []).run(200).broken(), []);
    for share in [0.99, 0.05] {
        let mut world = standing(cantilever(8, tension(share * stress)), []);
        assert_eq!(world.run(3).broken(), [([1, 900], Failure::Tension)]);
        assert_eq!(world.find(1), world.find(8));
        assert_near(world.mass(world.handle(1)).unwrap(), 2400.0, 0.01);
    }
}

#[test]
fn short_bracket_shears_off() {
    let weak = concrete(Strength { shear: 0.9 * BLOCK_WEIGHT / 0.25, ..Strength::default() });
    assert_eq!(standing(cantilever(1, weak), []).run(3).broken(), [([1, 900], Failure::Shear)]);
}

#[test]
fn crushed_column_passes_its_load_on_until_the_rest_hold_or_all_fail() {
    let end = |others: f32| {
        let column = |id, x: f32, share: f32| {
            let compression = share * 2400.0 * G * (8.0 / 3.0 + 0.32) / 0.16;
            ElementDef::cuboid(id, [0.25, 1.0, 0.16], [x, 1.5, 0.0])
                .made_of(concrete(Strength { compression, ..Strength::default() }))
        };
        let base = ElementDef::cuboid(9, [2.0, 0.25, 0.2], [0.0, 0.25, 0.0]).anchored();
        let roof = ElementDef::cuboid(8, [2.0, 0.5, 1.0], [0.0, 3.0, 0.0])
            .made_of(Material { stiffness: 1e13, ..dense(2400.0) });
        let mut world =
            standing([column(1, -1.5, others), column(2, 0.0, 0.9), column(3, 1.5, others), base, roof], []);
        world.run(240);
        ([1, 2, 3].map(|id| world.element(id).unwrap().stands), world.part(8).position.y)
    };
    assert_eq!(end(1.6), ([true, false, true], 3.0));
    let (stands, height) = end(1.3);
    assert!(stands == [false; 3] && height < 1.8, "{height}");
}

#[test]
fn loose_part_has_the_mass_and_the_velocity_of_its_elements() {
    let mut world = World::on(&GPU, Settings { gravity: Vec3::ZERO, ..Settings::default() }).unwrap();
    let def = StructureDef { rotation: Quat::from_rotation_x(0.6), ..StructureDef::new(WORK, beam(9, dense(2400.0))) };
    let body = world.spawn_structure(def).unwrap();
    world.set_velocity(body, vec3(1.0, 2.0, 3.0)).unwrap();
    world.set_angular_velocity(body, vec3(0.5, -1.0, 2.0)).unwrap();
    let before = world.run(10).bodies_blocking().unwrap();
    world.remove_elements(&[4]).unwrap();
    world.remove_elements(&[8]).unwrap();
    for after in world.bodies_blocking().unwrap() {
        let before = before[after.id as usize - 1];
        assert_close(after.position, before.position, 1e-5);
        assert_close(after.velocity, before.velocity, 1e-5);
        assert_close(after.angular_velocity, before.angular_velocity, 1e-6);
    }
    assert_eq!([1, 5, 9].map(|id| world.mass(world.handle(id)).unwrap()), [900.0, 900.0, 300.0]);

    // A twist shows the inertia: three blocks in a row, about their long axis.
    let (part, axis) = (world.handle(1), world.part(1).rotation * Vec3::X);
    world.apply_angular_impulse(part, axis * 900.0 * 0.25 / 6.0).unwrap();
    assert_close(world.part(1).angular_velocity - before[0].angular_velocity, axis, 1e-3);
    let detached = kinds(&world.run(1).events(), |kind| matches!(kind, EventKind::Detached { .. }));
    assert!(
        matches!(&detached[0], EventKind::Detached { parent: WORK, id, elements } if id >> 63 == 1 && elements == &[1, 2, 3])
    );
}

#[test]
fn nothing_hovers_at_the_start_or_after_a_cut() {
    let mut world = standing([wall(20, 10, dense(2400.0)), vec![block(500, [3.0, 9.0, 0.0])]].concat(), []);
    world.run(1).remove_elements(&Vec::from_iter(21..=80)).unwrap();
    assert!(!world.element(200).unwrap().stands && world.element(20).unwrap().stands);
    assert_near(world.run(20).part(200).position.y, 4.75 - G / 18.0, 0.02);
    assert!(world.part(500).position.y < 8.5);
}

#[test]
fn sleeper_falls_with_the_floor_under_it() {
    let mut world = standing(cantilever(4, dense(2400.0)), [slab(99, [0.2; 3]).at([2.0, 5.45, 0.0])]);
    assert!(world.run(50).state(99).asleep);
    world.remove_elements(&[900]).unwrap();
    assert_near(world.run(30).state(99).position.y, 5.45 - G / 8.0, 0.05);
}

#[test]
fn same_blow_breaks_a_beam_or_spares_it_at_any_step_rate() {
    // The root has 24 kN m to spare, which is 0.32 m/s of this weight's momentum in 1/60 s at 1.25 m.
    for (hz, speed, breaks) in
        [(60.0, 0.2, false), (60.0, 1.5, true), (240.0, 0.2, false), (240.0, 1.5, true), (30.0, 3.0, true)]
    {
        let weight = slab(99, [0.2; 3]).at([1.5, 5.452, 0.0]).made_of(dense(7850.0)).moving([0.0, -speed, 0.0]);
        let def = StructureDef::new(WORK, cantilever(4, tension(2e6)));
        let mut world = standing_with(Settings { hz, ..Settings::default() }, def, [weight]);
        assert_eq!(!world.run(hz as u32 / 2).broken().is_empty(), breaks, "{hz} Hz, {speed} m/s");
    }
}

#[test]
fn weight_that_snaps_a_beam_goes_on_with_most_of_its_speed() {
    let weight = slab(99, [0.2; 3]).at([1.5, 5.5, 0.0]).made_of(dense(78_500.0)).moving([0.0, -10.0, 0.0]);
    assert!(standing(cantilever(4, tension(2e6)), [weight]).run(10).state(99).velocity.y < -6.0);
}

#[test]
fn heavy_shot_never_stops_on_its_way_through_a_wall_and_a_light_one_leaves_no_mark() {
    for (radius, speed) in [(0.4, 40.0), (0.7, 15.0), (0.2, 150.0)] {
        let mut world = standing(wall(12, 8, mortar()), [shot(radius, speed)]);
        let slowest = (0..40).map(|_| world.run(1).state(999).velocity.x).fold(f32::MAX, f32::min);
        assert!(slowest > 0.2 * speed && slowest < 0.95 * speed, "{radius} m at {speed}: {slowest}");
        assert!(world.part(55).velocity.x > 0.2 * speed && world.element(96).unwrap().stands);
    }
    let mut world = standing(wall(12, 8, mortar()), [shot(0.05, 20.0)]);
    assert!(world.run(30).broken().is_empty() && world.state(999).position.x < -0.29);
}

#[test]
fn shot_punches_a_plug_out_of_a_thick_wall() {
    let behind =
        |own: &ElementDef| ElementDef { id: own.id + 100, position: own.position + Vec3::X * 0.5, ..own.clone() };
    let front = wall(12, 8, mortar());
    let mut world = standing(front.iter().map(behind).chain(front.clone()), [shot(0.6, 40.0)]);
    assert!((0..30).all(|_| world.run(1).state(999).velocity.x > 4.0));
}

#[test]
fn shot_through_a_loose_wall_keeps_the_momentum() {
    let mut world = weightless([shot(0.3, 60.0)]);
    let loose = wall(10, 8, mortar()).into_iter().map(|element| ElementDef { anchored: false, ..element });
    world.spawn_structure(StructureDef::new(WORK, loose)).unwrap();
    let before = momenta(&mut world, |_| Vec3::ZERO).1;
    assert_close(momenta(world.run(40), |_| Vec3::ZERO).1, before, 0.02 * before.x);
    assert!(world.state(999).position.x > 3.0 && world.body_count() > 2);
}

#[test]
fn part_breaks_further_when_it_lands_hard_but_not_when_it_lands_softly() {
    let parts = |speed: f32| {
        let mut world = standing(beam(9, tension(2e6)), [slab(99, [0.2, 2.35, 0.5]).at([2.5, 2.35, 0.0]).fixed()]);
        world.set_velocity(world.handle(WORK), Vec3::NEG_Y * speed).unwrap();
        world.run(25).body_count() - 2
    };
    assert!(parts(0.0) == 1 && (2..=4).contains(&parts(8.0)), "{} and {}", parts(0.0), parts(8.0));
}

#[test]
fn falling_slab_breaks_the_floor_that_it_lands_on() {
    let above = beam(4, dense(2400.0)).into_iter().map(|own| ElementDef {
        id: own.id + 100,
        position: own.position + vec3(0.3, 3.0, 0.0),
        ..own
    });
    let mut world = standing(cantilever(4, tension(2e6)).into_iter().chain(above), []);
    assert!(world.run(30).element(4).unwrap().stands && !world.run(40).element(4).unwrap().stands);
}

#[test]
fn joint_goes_with_its_element() {
    let mut world = standing(cantilever(6, dense(2400.0)), [ball(99, 0.1, [3.0, 4.0, 0.0])]);
    world.add_joint(JointDef::new(97, JointKind::Weld, 99, Some(6), [3.0, 4.75, 0.0])).unwrap();
    world.run(40).remove_elements(&[3]).unwrap();
    assert_close(world.run(30).part(6).position - world.state(99).position, Vec3::Y, 0.02);
    assert!(world.part(6).position.y < 4.0);
    world.remove_elements(&[6]).unwrap();
    assert_eq!(world.find_joint(97), None);
    assert_names(world.add_joint(JointDef::new(97, JointKind::Weld, 99, Some(WORK), Vec3::ZERO)), "name one of those");
}

#[test]
fn generated_buildings_stand_with_a_reserve() {
    let blueprints = [
        Blueprint::House(House::default()),
        Blueprint::House(House { width: 3, depth: 14, storeys: 6 }),
        Blueprint::TowerBlock(TowerBlock { bays: [2, 3], storeys: 4 }),
        Blueprint::TowerBlock(TowerBlock { bays: [1, 1], storeys: 40 }),
        Blueprint::Bridge(Bridge::default()),
        Blueprint::Bridge(Bridge { spans: 2, span: 24, width: 2, height: 20 }),
    ];
    for blueprint in blueprints {
        let mut world = standing_with(Settings::default(), StructureDef::from_blueprint(WORK, blueprint.clone()), []);
        let worst = world.bonds().iter().fold(0.0, |worst, bond| bond.share.max(worst));
        assert!((0.1..0.6).contains(&worst), "{blueprint:?}: {worst}");
        assert!(world.run(20).events().is_empty() && world.stats().awake_bodies == 0);
    }
}

#[test]
fn unanchored_house_rests_on_the_ground_and_sleeps() {
    let mut def = StructureDef::from_blueprint(WORK, Blueprint::House(House::default())).expanded().unwrap();
    def.elements.iter_mut().for_each(|element| element.anchored = false);
    let mut world = standing_with(Settings::default(), def, []);
    assert_eq!(world.run(90).broken(), []);
    assert!(world.state(WORK).asleep && world.state(WORK).position.length() < 2e-3);
}

#[test]
fn large_compound_lands_without_a_bounce() {
    let tile = |index: u16| {
        ColliderDef::new(Shape::cuboid(0.5, 0.125, 0.5), vec3(f32::from(index % 13), 0.0, f32::from(index / 13)))
    };
    let mut world =
        on_ground([BodyDef::new(1, Shape::compound((0..169).map(tile))).at([0.0, 0.7, 0.0]).moving([0.0, -7.0, 0.0])]);
    assert!((0..30).all(|_| world.run(1).state(1).velocity.y < 0.2));
    assert_near(world.state(1).position.y, 0.125, 0.002);
}

#[test]
fn load_that_crosses_a_seam_counts_once() {
    // At the far end, the walker and the beam take 0.8 of the root's strength.
    let stress = (4.0 * 600.0 / 2.0 * G * 0.25 + 5000.0 * G * 1.75) / (0.125 / 6.0) / 0.8;
    let roller = ball(99, 0.2, [0.5, 5.45, 0.0]).made_of(dense(5000.0 / 0.03351)).moving([1.0, 0.0, 0.0]);
    let mut world =
        standing(cantilever(4, tension(stress)), [BodyDef { angular_velocity: Vec3::NEG_Z * 5.0, ..roller }]);
    assert_eq!(world.run(90).broken(), []);
    assert!(world.bond(900, 1).share > 0.7);
}

#[test]
fn stack_that_is_set_down_breaks_a_column_only_if_it_is_too_heavy() {
    for (share, breaks) in [(0.9, false), (1.1, true)] {
        let compression = 8000.0 * G / 0.25 / share;
        let column = block(11, [0.0, 0.75, 0.0])
            .made_of(Material { density: 1.0, ..concrete(Strength { compression, ..Strength::default() }) });
        let boxes = stack(8).map(|own| BodyDef { position: own.position + Vec3::Y, ..own });
        let mut world = standing([block(10, [0.0, 0.25, 0.0]).anchored(), column], boxes);
        assert_eq!(!world.run(60).broken().is_empty(), breaks);
    }
}

#[test]
fn light_shot_goes_through_what_it_shatters() {
    for (material, thickness, speed) in [("glass", 0.01, 20.0), ("glass", 0.03, 100.0), ("wood", 0.1, 300.0)] {
        let pane = |own: ElementDef| ElementDef {
            half_extents: Some(vec3(thickness / 2.0, 0.25, 0.25)),
            ..own.made_of(material)
        };
        let mut world =
            standing(wall(5, 7, mortar()).into_iter().map(pane), [shot(0.053, speed).at([-1.0, 2.26, 0.0])]);
        assert!((0..12).all(|_| world.run(1).state(999).velocity.x > 0.4 * speed), "{material} at {speed}");
        assert!(world.element(23).is_none() && world.element(35).unwrap().stands);
    }
}
