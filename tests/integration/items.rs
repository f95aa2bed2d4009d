//! Items rest, ride, nest, break and turn into bodies.

use std::f32::consts::FRAC_PI_2;

use riprap::{BlastDef, LitterClass, MOST_ITEM_DATA, TNT_ENERGY};

use crate::{fixture::*, things::*, works::*};

fn table(id: u64) -> BodyDef {
    slab(id, [1.0, 0.25, 1.0]).at([0.0, 0.25, 0.0]).made_of(dense(50.0))
}

/// A small table on a body's top, and a cup on that.
fn laid(world: World) -> World {
    let small = ItemDef::new(1, Shape::cuboid(0.3, 0.1, 0.3)).at([0.2, 0.6, 0.0]).made_of("foam");
    furnished(world, &[thing(2, [0.3, 0.7, 0.1]), small])
}

#[test]
fn resting_items_cost_no_dispatch_and_weigh_on_a_floor_until_it_goes() {
    let mut world = standing(cantilever(4, dense(2400.0)), []);
    let (bare, dispatches) = (world.run(5).bond(900, 1), world.stats().dispatches);
    world
        .add_items(&[thing(11, [2.1, 5.25, 0.0]), ItemDef { quantity: 9, ..thing(12, Vec3::ZERO).inside(11) }])
        .unwrap();
    let laden = world.come_to_rest(100).run(2).bond(900, 1);
    assert_share(laden.force.y - bare.force.y, 80.0 * G, 1e-3);
    assert_share(laden.torque.z - bare.torque.z, 80.0 * G * 1.85, 1e-3);
    // One of them looks for rubble that has settled.
    assert_eq!((world.stats().dispatches, world.stats().awake_bodies), (dispatches + 1, 0));

    world.remove_elements(&[2]).unwrap();
    assert!(world.run(10).item(11).unwrap().cube.is_some());
    assert!(world.come_to_rest(400).thing(11).position.y < 0.7);
}

#[test]
fn heavy_item_breaks_a_weak_floor() {
    for (mass, breaks) in [(100.0, false), (3000.0, true)] {
        let mut world = standing(cantilever(4, tension(1e6)), []);
        world.add_item(ItemDef { mass: Some(mass), ..thing(11, [2.0, 5.25, 0.0]) }).unwrap();
        assert_eq!(!world.run(40).broken().is_empty(), breaks);
    }
}

#[test]
fn things_on_a_table_travel_with_it_and_settle_around_it_if_it_is_thrown() {
    let mut world = laid(on_ground([table(10)]));
    assert_near(world.mass(world.handle(10)).unwrap(), 100.0 + 8.0 + 2.16, 0.01);
    world.apply_impulse(world.handle(10), Vec3::X * 400.0).unwrap();
    let jiggle = (world.run(15).thing(2).position - world.state(10).position).distance(vec3(0.3, 0.55, 0.1));
    assert!((1e-4..0.05).contains(&jiggle), "{jiggle}");
    let moved = world.come_to_rest(200).state(10).position.x;
    assert!(moved > 1.0 && [1, 2].map(|id| world.item(id).unwrap().on) == [Some(10), Some(1)]);
    assert_close(world.thing(2).position, [moved + 0.3, 0.8, 0.1], 0.01);

    world.set_velocity(world.handle(10), vec3(2.0, 5.0, 0.0)).unwrap();
    let end = world.come_to_rest(400).state(10);
    for id in [1, 2] {
        let item = world.thing(id);
        assert!(item.info.on == Some(0) && (1.0..4.0).contains(&item.position.distance(end.position)), "{item:?}");
    }
    assert_near(end.mass, 100.0, 1e-3);
}

#[test]
fn things_spill_from_a_table_that_tilts_past_45_degrees() {
    let mut world = laid(on_ground([BodyDef { motion: Motion::Kinematic, ..table(10) }]));
    for (degrees, on) in [(43.0_f32, 10), (47.0, 0)] {
        world.set_pose(world.handle(10), Vec3::Y, Quat::from_rotation_z(degrees.to_radians())).unwrap();
        assert_eq!(world.come_to_rest(300).item(1).unwrap().on, Some(on));
    }
}

#[test]
fn each_fall_class_does_what_it_says() {
    let active = |effect| ItemKind { effect: Some(effect), ..ItemKind::default() };
    let all = [
        ("book", ItemKind { toughness: 1.0, ..ItemKind::default() }),
        ("vase", active(Effect::Shatter)),
        ("sack", active(Effect::Spill)),
        ("wand", active(Effect::Custom("magic".into()))),
        ("relic", ItemKind { immune: true, ..active(Effect::Shatter) }),
        ("tough", ItemKind { impact_speed: 9.0, ..active(Effect::Splash) }),
    ];
    let of_kind = |(item, (name, _)): (ItemDef, &(&str, _))| ItemDef { data: "kept".into(), ..item.of_kind(name) };
    let mut items = Vec::from_iter(row(6, [0.0, 2.0, 0.0]).into_iter().zip(&all).map(of_kind));
    items.push(thing(7, Vec3::ZERO).inside(3));
    let mut world = furnished(with_kinds(on_ground([shelf(2.0)]), all), &items);
    let events = world.take_out(SHELF).come_to_rest(300).events();
    let effect = |event: &Event| match &event.kind {
        EventKind::Effect { id, effect, position } => Some((*id, effect.clone(), position.y < 0.3)),
        _ => None,
    };
    let wanted = [(2, Effect::Shatter, true), (3, Effect::Spill, true), (4, Effect::Custom("magic".into()), true)];
    assert_eq!(Vec::from_iter(events.iter().filter_map(effect)), wanted);
    let states = world.items_blocking().unwrap();
    let names = Vec::from_iter(states.iter().filter_map(|item| item.info.kind.as_deref()));
    assert_eq!(names, ["book", "trash", "sack", "wand", "relic", "tough"]);
    assert!(states.iter().all(|item| item.info.on == Some(0)) && &*states[1].info.data == "kept");
    assert_near(states[1].info.mass as f32, 8.0, 1e-4);
}

#[test]
fn blows_and_heat_destroy_what_does_not_resist_and_containers_spill_or_wreck() {
    let all = [
        ("pot", ItemKind { broken: "sherds".into(), ..ItemKind::default() }),
        ("sherds", ItemKind { litter: Some(LitterClass::Debris), ..ItemKind::default() }),
        ("anvil", ItemKind { resists_blows: true, ..ItemKind::default() }),
        ("safe", ItemKind { wrecks: true, ..ItemKind::default() }),
        ("hide", ItemKind { resists_heat: true, ..ItemKind::default() }),
    ];
    let names = ["pot", "anvil", "safe", "hide"];
    let mut items = Vec::from_iter(
        row(4, Vec3::ZERO).into_iter().zip(names).map(|(item, kind)| item.of_kind(kind).made_of("wood")),
    );
    items.extend([
        thing(5, [3.0, 0.0, 0.0]).made_of("wood"),
        thing(6, Vec3::ZERO).inside(1),
        thing(7, Vec3::ZERO).inside(3),
    ]);
    let mut world = furnished(with_kinds(on_ground([]), all), &items);
    let kinds_now = |world: &World| [1, 2, 3, 4].map(|id| world.item(id).unwrap().kind.unwrap().to_string());
    world.damage_item(1, 400.0).unwrap();
    assert_eq!(kinds_now(&world), names);
    [1, 2, 3, 5].into_iter().for_each(|id| world.damage_item(id, 500.0).unwrap());
    assert_eq!(kinds_now(&world), ["sherds", "anvil", "safe", "hide"]);
    [2, 3, 4, 5].into_iter().for_each(|id| world.burn_item(id).unwrap());
    assert_eq!(kinds_now(&world), ["sherds", "burnt_trash", "safe", "hide"]);
    assert!(
        world.item(3).unwrap().wreck && world.item_contents(3).unwrap() == [7] && world.item(5).unwrap().kind.is_none()
    );

    let events = world.come_to_rest(300).events();
    assert!(events.iter().any(|event| event.kind == EventKind::Spilled { id: 1, contents: vec![6] }));
    assert!(world.item(6).unwrap().on.is_some() && world.item(1).is_none());
    assert_near(world.piled_mass() as f32, 4.8, 1e-4);
}

#[test]
fn falling_bomb_scatters_what_is_near_and_burns_what_is_nearest() {
    let all = [
        ("bomb", ItemKind { effect: Some(Effect::Explode { energy: 0.3 * TNT_ENERGY }), ..ItemKind::default() }),
        ("log", ItemKind { resists_blows: true, ..ItemKind::default() }),
    ];
    let log = |id, x| thing(id, [x, 0.0, 0.0]).of_kind("log").made_of("foam");
    let items = [thing(1, [0.0, 1.5, 0.0]).of_kind("bomb"), log(2, 0.6), log(3, -3.0), log(4, 90.0)];
    let mut world = with_kinds(world_with(Settings { wave_budget: 150_000, ..Settings::default() }, [ground()]), all);
    world.add_items(&items).unwrap();
    let items = world.run(130).items_blocking().unwrap();
    assert_eq!(
        Vec::from_iter(items.iter().filter_map(|item| item.info.kind.as_deref())),
        ["burnt_trash", "burnt_trash", "log", "log"]
    );
    assert!(items[2].position.x < -4.0 && items[3].position.x == 90.0, "{:?}", items[2]);

    let mut world = furnished(on_ground([]), &[thing(1, [3.0, 0.0, 0.0]), thing(2, [12.0, 0.0, 0.0])]);
    world.detonate(BlastDef::of_radius(Vec3::ZERO, 10.0)).unwrap();
    assert!(world.run(60).thing(1).position.x > 3.5 && world.thing(2).position.x == 12.0);
}

#[test]
fn body_becomes_an_item_goes_in_a_chest_and_comes_back_as_it_was() {
    let leg = ColliderDef::new(Shape::cuboid(0.1, 0.2, 0.1), vec3(0.5, 0.0, 0.0));
    let shape = Shape::compound([leg, ColliderDef::new(Shape::cuboid(0.4, 0.2, 0.2), Vec3::ZERO)]);
    let stool =
        BodyDef { rotation: Quat::from_rotation_y(0.5), ..BodyDef::new(5, shape).at([3.0, 0.2, 0.0]).made_of("wood") };
    let mut world = furnished(on_ground([stool]), &[thing(1, Vec3::ZERO)]);
    world.damage(5, 0.3 * world.health(5).unwrap().unwrap()).unwrap();
    let (before, health) = (world.run(5).state(5), world.health(5).unwrap().unwrap());
    world.body_to_item(5, None).unwrap();
    assert!(world.find(5).is_none());
    assert_close(world.run(5).thing(5).position, before.position, 0.003);

    world.stow_item(5, 1).unwrap();
    assert_eq!((world.run(5).thing(5).position, world.visible_items().count()), (world.thing(1).position, 1));
    world.place_item(5, vec3(-3.0, 0.25, 0.0), before.rotation).unwrap();
    world.come_to_rest(100).item_to_body(5).unwrap();
    let after = world.run(5).state(5);
    assert_close(after.position, [-3.0, 0.2, 0.0], 0.003);
    assert!(after.rotation.angle_between(before.rotation) < 0.01 && world.item(5).is_none());
    assert_share(after.mass, before.mass, 1e-5);
    assert_share(world.health(5).unwrap().unwrap(), health, 1e-5);
}

#[test]
fn queries_find_items_nearest_first_and_a_tossed_one_lands_at_its_range() {
    let mut world = furnished(on_ground([]), &[row(4, Vec3::ZERO), vec![thing(9, Vec3::ZERO).inside(1)]].concat());
    let queries =
        [Query::ray([5.0, 0.1, 0.0], Vec3::NEG_X).within(4.2), Query::overlap(Shape::sphere(0.45), [0.0, 0.1, 0.0])];
    let hits = world.query_items_blocking(&queries).unwrap();
    assert_eq!(Vec::from_iter(hits.iter().map(|hits| Vec::from_iter(hits.iter().map(|hit| hit.id)))), [[4, 3], [1, 2]]);
    assert_near(hits[0][0].distance, 3.4, 1e-4);
    world.toss(1, 3.0, false).unwrap();
    assert_near(world.come_to_rest(200).thing(9).position.with_y(0.0).length(), 3.0, 0.15);
}

#[test]
fn bad_items_are_refused_by_name_and_change_nothing() {
    let mut world = furnished(on_ground([]), &[thing(1, Vec3::ZERO), thing(2, Vec3::ZERO).inside(1)]);
    let (hash, new) = (world.hash_blocking().unwrap(), |id| thing(id, Vec3::ZERO));
    assert_names(world.add_item(new(3).inside(3)), "inside: item 3 would be inside itself");
    assert_names(
        world.add_items(&[new(5), new(3).inside(4), new(4).inside(3)]),
        "items[1].inside: item 3 would be inside itself",
    );
    assert_names(world.add_item(new(3).inside(77)), "inside: no item has the id 77");
    assert_names(world.add_items(&Vec::from_iter((3..40).map(|id| new(id).inside(id - 1)))), "more than 32 deep");
    assert_names(
        world.add_item(ItemDef { data: "x".repeat(MOST_ITEM_DATA + 1).into(), ..new(3) }),
        "data: must have at most",
    );
    assert_names(world.add_item(ItemDef { quantity: 0, ..new(3) }), "quantity");
    assert_names(world.add_item(new(3).of_kind("vase")), "no kind of item is named `vase`");
    assert_names(world.add_items(&[new(3), new(3)]), "items[1].id: 3 is already in use");
    assert_names(world.add_item(new(0)), "0 is already in use");
    assert_names(world.spawn(cube(2, Vec3::ZERO)), "2 is already in use");
    assert_names(world.stow_item(1, 2), "item 1 would be inside itself");
    assert_names(
        world.add_item_kinds(&[("a".into(), ItemKind { broken: "b".into(), ..ItemKind::default() })].into()),
        "a.broken",
    );
    assert_eq!((world.hash_blocking().unwrap(), world.item_count()), (hash, 2));
}

#[test]
fn item_lies_in_a_flat_groove_between_steep_faces_and_slides_down_a_steep_one() {
    for (slope, lies) in [(0.0_f32, true), (0.3, true), (0.6, true), (1.1, false), (FRAC_PI_2, false)] {
        let tilt = Quat::from_rotation_x(slope);
        let wall = |id, side: f32| {
            let rotation = tilt * Quat::from_rotation_z(side);
            BodyDef {
                rotation,
                ..slab(id, [1.0, 0.05, 6.0]).at(Vec3::Y * 3.0 + rotation * vec3(side, -0.05, 0.0)).fixed()
            }
        };
        let above = Vec3::Y * 3.0 + tilt * vec3(0.02, 0.6, 0.0);
        let mut world = furnished(on_ground([wall(1, 1.0), wall(2, -1.0)]), &[thing(10, above)]);
        world.throw_item(10, tilt * Vec3::NEG_Y * 4.0 + Vec3::Y).unwrap();
        let height = world.come_to_rest(300).thing(10).position.y;
        assert!(if lies { height > 2.0 } else { height < 0.5 }, "{height} m at {slope} rad");
    }
}

#[test]
fn slight_loads_weigh_on_a_sleeper_at_once_and_wake_it_when_they_add_up() {
    let books = Vec::from_iter(row(3, [-0.5, 0.5, 0.0]).into_iter().map(|own| ItemDef { mass: Some(1.2), ..own }));
    let mut world = furnished(on_ground([table(100)]), &books);
    world.come_to_rest(200);
    let after = [1, 2].map(|id| {
        world.remove_item(id).unwrap();
        world.run(2).state(100)
    });
    assert_eq!(after.map(|table| table.asleep), [true, false]);
    assert_near(after[0].mass, 102.4, 0.01);
}
