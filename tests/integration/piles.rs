//! Debris becomes piles, and litter is cleaned up.

use riprap::{Appetite, BlastDef, Cleanup, Clearing, LitterClass};

use crate::{fixture::*, things::*, works::*};

/// Lumps of 0.4 m with ids from `first`. Each lot waits for the pile to be still, or some would slide off it.
/// Returns their mass.
fn pour(world: &mut World, first: u64, count: u64, place: Vec3, material: &str) -> f64 {
    let lump = |id: u64| ItemDef { debris: true, ..ItemDef::new(id, Shape::cuboid(0.2, 0.2, 0.2)).made_of(material) };
    for ids in Vec::from_iter(first..first + count).chunks(20) {
        let top = world.query_blocking(&[Query::ray(place + Vec3::Y * 2.4, Vec3::NEG_Y)]).unwrap()[0][0].position;
        ids.iter().for_each(|&id| world.add_item(lump(id).at(top + Vec3::Y * 0.2)).unwrap());
        world.run(8).come_to_rest(900);
    }
    count as f64 * 0.064 * f64::from(Material::built_in()[material].density)
}

#[test]
fn poured_pile_stands_at_its_angle_in_every_direction_and_keeps_its_mass() {
    for (material, degrees) in [("sand", 32.0), ("wood", 45.0)] {
        let mut world = world_with(quick_piles(), [ground()]);
        let middle = vec3(0.375, 0.0, 1.625);
        let mass = pour(&mut world, 1, 60, middle, material);
        world.come_to_rest(900);
        assert!((world.piled_mass() - mass).abs() < 1e-3 && world.item_count() == 0);
        for turn in 0..7 {
            let way = Quat::from_rotation_y(0.8 * turn as f32) * Vec3::X;
            let [high, low] = [0.5, 1.5].map(|away| world.height_at(middle.x + way.x * away, middle.z + way.z * away));
            assert_near((high - low).atan().to_degrees(), degrees, 3.0);
        }
    }
}

#[test]
fn piles_take_what_the_engine_made_or_what_is_marked_and_nothing_else() {
    let pane = slab(1, [0.4, 0.02, 0.4]).at([0.0, 0.3, 0.0]).made_of("glass");
    let own = BodyDef { debris: false, ..lump(2, 0.1, [3.0, 0.1, 0.0], "brick") };
    let bodies = [ground(), pane, own, lump(3, 0.1, [5.0, 0.1, 0.0], "brick"), lump(4, 0.8, [8.0, 0.8, 0.0], "brick")];
    let mut world = furnished(world_with(quick_piles(), bodies), &[thing(5, [-3.0, 0.0, 0.0])]);
    world.destroy(1).unwrap();
    let events = world.come_to_rest(400).events();
    assert_eq!(Vec::from_iter(world.bodies_blocking().unwrap().iter().map(|body| body.id)), [0, 2, 4]);
    assert!(world.item(5).is_some() && events.iter().any(|event| event.kind == EventKind::Absorbed { id: 3 }));
    let piled =
        Vec::from_iter(world.piled().into_iter().map(|own| (own.material.unwrap(), (own.milligrams + 500) / 1000)));
    assert_eq!(piled, [("brick".into(), 15_200), ("glass".into(), 64_000)]);
}

#[test]
fn neighbouring_piles_join_and_bear_bodies_rays_and_items() {
    let mut world = furnished(world_with(quick_piles(), [ground()]), &[thing(500, [0.0, 0.0, 0.0])]);
    pour(&mut world, 1, 16, vec3(-0.8, 0.0, 0.0), "sand");
    pour(&mut world, 101, 16, vec3(0.8, 0.0, 0.0), "gravel");
    let saddle = world.come_to_rest(600).height_at(0.0, 0.0);
    let hit = world.query_blocking(&[Query::ray([0.0, 5.0, 0.0], Vec3::NEG_Y)]).unwrap()[0][0];
    assert!(saddle > 0.25 && world.is_pile(hit.id), "{saddle}");
    let item = world.thing(500);
    assert_near(item.position.y - world.height_at(item.position.x, item.position.z), 0.11, 0.03);
    assert_names(world.remove(hit.body), "is a part of a pile");

    world.spawn(slab(600, [1.0, 0.05, 0.8]).at([0.0, 1.1, 0.0]).made_of(rough(2.0))).unwrap();
    let plank = world.come_to_rest(300).state(600).position;
    assert!(plank.y > saddle + 0.04, "{plank} over {saddle}");
}

/// A floor of 4 by 4 m whose top is 3 m up, on one column.
fn platform() -> World {
    let tile = |index: u64| {
        ElementDef::cuboid(1000 + index, [0.5, 0.1, 0.5], [(index % 4) as f32 - 1.5, 2.9, (index / 4) as f32 - 1.5])
    };
    let column = [(2000, 0.7), (2001, 2.1)].map(|(id, y)| ElementDef::cuboid(id, [0.3, 0.7, 0.3], [0.0, y, 0.0]));
    let [foot, head] = column;
    standing_with(quick_piles(), StructureDef::new(WORK, (0..16).map(tile).chain([foot.anchored(), head])), [])
}

#[test]
fn pile_on_an_upper_floor_loads_it_spills_over_its_edge_and_falls_when_it_goes() {
    let mut world = platform();
    let bare = world.run(2).bond(2000, 2001).force.y;
    world.spawn(BodyDef { gravity_scale: -1.0, ..ball(700, 0.2, [0.9, 2.6, 0.0]) }).unwrap();
    let mass = pour(&mut world, 1, 12, vec3(0.8, 3.0, 0.0), "sand");
    assert!(world.come_to_rest(600).state(700).position.y < 2.61, "it was lifted through the floor");
    world
        .take_out(700)
        .spawn(slab(701, [0.3, 0.1, 0.3]).at([0.5, 3.8, 0.0]).made_of(Material { friction: 2.0, ..dense(5000.0) }))
        .unwrap();
    world.come_to_rest(600);
    let upstairs: f64 = world.litter_within(Area::new([0.0, 5.0, 0.0], 4.0)).unwrap().iter().map(|own| own.mass).sum();
    assert_share(world.bond(2000, 2001).force.y - bare, (upstairs as f32 + 360.0) * G, 0.01);

    let more = pour(&mut world, 101, 8, vec3(1.7, 3.0, 1.0), "sand");
    assert!(world.come_to_rest(900).height_at(2.3, 1.0) > 0.05);
    world.take_out(701).remove_structure(WORK).unwrap();
    assert!((0.2..1.5).contains(&world.come_to_rest(900).height_at(0.8, 0.0)));
    assert!((world.piled_mass() - mass - more).abs() < 0.01 && world.body_count() == 1);
}

#[test]
fn pile_does_not_leak_through_a_thin_wall() {
    let mut world = world_with(quick_piles(), [ground(), slab(900, [0.02, 1.5, 4.0]).at([0.5, 1.5, 0.0]).fixed()]);
    pour(&mut world, 1, 16, vec3(-0.3, 0.0, 0.0), "sand");
    let [before, behind] = [0.3, 0.65].map(|x| world.come_to_rest(600).height_at(x, 0.0));
    assert!(before > 0.3 && behind.abs() < 1e-4, "{before} and {behind}");
}

#[test]
fn digging_and_blasts_throw_pieces_out_of_the_same_mass() {
    for blasts in [false, true] {
        let mut world = world_with(quick_piles(), [ground()]);
        let mass = pour(&mut world, 1, 16, Vec3::ZERO, "gravel");
        let top = world.come_to_rest(600).height_at(0.0, 0.0);
        let place = vec3(0.0, top, 0.0);
        if blasts { world.detonate(BlastDef::of_radius(place, 5.0)) } else { world.dig(Area::new(place, 0.5)) }
            .unwrap();
        let pieces = world.run(12).bodies_blocking().unwrap().split_off(1);
        assert!(pieces.len() >= 4 && pieces.iter().all(|piece| piece.position.y > 0.1), "{pieces:?}");
        assert!(pieces.iter().map(|piece| piece.velocity.y).sum::<f32>() > pieces.len() as f32);
        assert!(
            (world.piled_mass() + pieces.iter().map(|piece| f64::from(piece.mass)).sum::<f64>() - mass).abs() < 0.01
        );
        assert!(world.come_to_rest(900).height_at(0.0, 0.0) < top - 0.08 && (world.piled_mass() - mass).abs() < 0.01);
    }
}

fn cleared(world: &mut World) -> Vec<(Option<u64>, Clearing, f32)> {
    let cleared = |event: Event| match event.kind {
        EventKind::Cleared { id, cause, mass, .. } => Some((id, cause, mass as f32)),
        _ => None,
    };
    world.events().into_iter().filter_map(cleared).collect()
}

#[test]
fn litter_goes_by_its_lifetime_and_the_oldest_trash_first_past_the_budget() {
    let mut world =
        world_with(Settings { piles: false, ..Settings::default() }, [ground(), lump(1, 0.1, [0.0, 0.1, 5.0], "wood")]);
    for (id, kind) in [(2, "remains"), (3, "trash"), (4, "trash"), (5, "trash")] {
        world.run(10).add_item(thing(id, Vec3::X * id as f32).of_kind(kind)).unwrap();
    }
    world.add_item(thing(6, Vec3::ZERO)).unwrap();
    let mut clean_up = |cleanup, steps| {
        world.run(6).set_settings(Settings { cleanup, piles: false, ..Settings::default() }).unwrap();
        Vec::from_iter(cleared(world.run(steps)).into_iter().map(|(id, cause, _)| (id.unwrap(), cause)))
    };
    assert_eq!(
        clean_up(Cleanup { budget: Some(3), ..Cleanup::default() }, 1),
        [3, 4].map(|id| (id, Clearing::OverBudget))
    );
    let lifetimes =
        Cleanup { remains_lifetime: Some(1.0), debris_lifetime: Some(1.5), trash_lifetime: Some(1.5), budget: None };
    assert_eq!(clean_up(lifetimes, 10), []);
    assert_eq!(clean_up(lifetimes, 70), [2, 1, 5].map(|id| (id, Clearing::Expired)));
    assert_eq!((world.item_count(), world.body_count()), (1, 1));
}

#[test]
fn scavengers_can_ask_what_lies_where_and_consume_it() {
    let mut world = furnished(world_with(quick_piles(), [ground()]), &[thing(50, [3.0, 0.0, 0.0]).of_kind("remains")]);
    let mass = pour(&mut world, 1, 8, Vec3::ZERO, "wood");
    let area = Area::new(Vec3::ZERO, 4.0);
    let found = world.come_to_rest(400).litter_within(area).unwrap();
    let summary = Vec::from_iter(found.iter().map(|own| (own.class, own.piled, own.count, own.mass.round())));
    assert_eq!(summary, [(LitterClass::Remains, false, 1, 8.0), (LitterClass::Debris, true, 0, mass.round())]);
    assert!(
        found[0].since == 0
            && (5..20).contains(&found[1].since)
            && world.litter_within(Area::new([9.0; 3], 1.0)).unwrap().is_empty()
    );

    world.consume_litter(Appetite { area, class: None, mass: Some(108.0) }).unwrap();
    let eaten = cleared(world.come_to_rest(300));
    assert_eq!(eaten[0].0, Some(50));
    assert_near(eaten.iter().map(|own| own.2).sum(), 108.0, 0.1);
    assert_near(world.piled_mass() as f32, mass as f32 - 100.0, 0.1);

    world
        .set_settings(Settings {
            cleanup: Cleanup { debris_lifetime: Some(0.0), ..Cleanup::default() },
            ..quick_piles()
        })
        .unwrap();
    assert_near(cleared(world.run(60)).iter().map(|own| own.2).sum(), mass as f32 - 100.0, 0.1);
    assert!(world.piled().is_empty() && world.all_colliders().count() == 1);
}
