//! Damage, part lists and shattering.

use std::{collections::BTreeMap, sync::Arc};

use riprap::{Fracture, Fragments, PartDef};

use crate::{fixture::*, works::*};

fn brittle(into: Fragments) -> Material {
    Material { fracture: Some(Fracture { toughness: 1e4, into, smallest: 0.1 }), ..Material::default() }
}

fn breakages(events: &[Event]) -> Vec<(u64, Vec<u64>)> {
    let broke = |event: &Event| {
        if let EventKind::Broke { id, pieces } = &event.kind { Some((*id, pieces.clone())) } else { None }
    };
    events.iter().filter_map(broke).collect()
}

fn lists<const N: usize>(named: [(&str, Vec<PartDef>); N]) -> BTreeMap<Arc<str>, Vec<PartDef>> {
    named.into_iter().map(|(name, parts)| (name.into(), parts)).collect()
}

fn plank(position: [f32; 3], parts: Option<&str>) -> PartDef {
    PartDef { parts: parts.map(Arc::from), ..PartDef::new(Shape::cuboid(0.4, 0.05, 0.3), position) }
}

fn tumbling(body: BodyDef) -> BodyDef {
    let rotation = Quat::from_rotation_z(0.4);
    BodyDef { rotation, angular_velocity: vec3(1.0, -2.0, 3.0), ..body.at([1.0, 2.0, 3.0]).moving([4.0, 0.0, -2.0]) }
}

#[test]
fn object_breaks_into_its_part_list_and_keeps_its_mass_and_both_momenta() {
    let mut world = weightless([]);
    let cabinet = vec![
        plank([0.0, 0.4, 0.0], Some("shelf")),
        PartDef { material: Some("steel".into()), ..plank([0.1, -0.3, 0.0], None) },
    ];
    let shelf = vec![plank([0.0, 0.1, 0.0], None), plank([0.0, -0.1, 0.0], None)];
    world.add_part_lists(&lists([("cabinet", cabinet), ("shelf", shelf)])).unwrap();
    world.spawn(tumbling(BodyDef { parts: Some("cabinet".into()), ..slab(1, [0.4, 0.5, 0.3]) })).unwrap();
    let half = |id| if id == 1 { vec3(0.4, 0.5, 0.3) } else { vec3(0.4, 0.05, 0.3) };
    let before = momenta(&mut world, half);
    let mut next = 1;
    for count in [2, 3] {
        world.destroy(next).unwrap();
        let after = momenta(&mut world, half);
        assert_share(after.0, before.0, 1e-5);
        assert_close(after.1, before.1, 0.02);
        assert_close(after.2, before.2, 0.1);
        assert_eq!(world.body_count(), count);
        let broke = breakages(&world.run(1).events());
        assert_eq!((broke[0].0, broke[0].1.len()), (next, 2));
        next = broke[0].1[0];
    }
}

#[test]
fn every_shape_shatters_into_real_bodies_that_break_again_down_to_a_least_size() {
    let shapes = [
        Shape::cuboid(0.3, 0.2, 0.1),
        Shape::sphere(0.2),
        Shape::capsule(0.1, 0.2),
        Shape::cylinder(0.2, 0.1),
        box_hull(Vec3::splat(0.2)),
    ];
    let forms = [Fragments::Chunks, Fragments::Shards, Fragments::Splinters];
    for (shape, into) in shapes.into_iter().zip(forms.into_iter().cycle()) {
        let mut world = weightless([tumbling(BodyDef::new(1, shape).made_of(brittle(into)))]);
        let (mass, momentum, _) = momenta(&mut world, |_| Vec3::ZERO);
        let mut counts = vec![0, 1];
        while counts[counts.len() - 1] > counts[counts.len() - 2] {
            world.bodies_blocking().unwrap().iter().for_each(|body| _ = world.destroy(body.id));
            counts.push(world.body_count());
            assert!(counts.len() < 12, "{counts:?}");
        }
        let after = momenta(&mut world, |_| Vec3::ZERO);
        assert!(counts[2] >= 4 && counts[3] > counts[2], "{counts:?}");
        assert_share(after.0, mass, 1e-4);
        assert_close(after.1, momentum, 1e-3 * momentum.length());
    }
}

#[test]
fn splinters_are_longer_than_chunks() {
    let slenderness = |into| {
        let mut world = weightless([slab(1, [0.5, 0.3, 0.3]).made_of(brittle(into))]);
        world.destroy(1).unwrap();
        let each = Vec::from_iter(
            world.all_colliders().map(|own| own.half_extents.max_element() / own.half_extents.min_element()),
        );
        each.iter().sum::<f32>() / each.len() as f32
    };
    assert!(slenderness(Fragments::Splinters) > 1.5 * slenderness(Fragments::Chunks));
}

#[test]
fn damage_adds_up_unless_it_is_resisted_or_the_thing_is_immune() {
    let thing = |id| cube(id, Vec3::X * 3.0 * id as f32).made_of(brittle(Fragments::Chunks));
    let mut world = weightless([thing(1), BodyDef { immune: true, ..thing(2) }, thing(3).made_of("steel")]);
    (0..50).for_each(|_| world.damage(1, 900.0).unwrap());
    world.damage(1, 6000.0).unwrap();
    assert_near(world.health(1).unwrap().unwrap(), 4000.0, 0.1);
    [1, 2, 3].into_iter().for_each(|id| world.damage(id, if id == 1 { 4001.0 } else { 1e12 }).unwrap());
    assert_eq!([1, 2, 3].map(|id| world.find(id).is_some()), [false, true, true]);
    assert_eq!((world.health(2).unwrap(), world.health(3).unwrap()), (None, None));
    assert!(
        matches!(world.run(1).events()[0].kind, EventKind::Damaged { id: 1, health } if (health - 0.4).abs() < 1e-4)
    );
    assert_names(world.damage(2, -1.0), "energy");
    assert_names(world.destroy(3), "3 cannot break");
}

#[test]
fn same_fall_breaks_glass_and_spares_wood_and_a_plain_table() {
    let materials = ["glass".into(), "wood".into(), riprap::MaterialRef::default()];
    let mut world = on_ground(
        (1..)
            .zip(materials)
            .map(|(id, material)| slab(id, [0.25; 3]).at([3.0 * id as f32, 2.0, 0.0]).made_of(material)),
    );
    assert_eq!(breakages(&world.run(45).events())[0].0, 1);
    assert!(world.find(2).is_some() && world.find(3).is_some());
    assert!(world.run(200).bodies_blocking().unwrap().iter().all(|body| body.id == 0 || body.position.y > 0.0));
}

#[test]
fn compound_without_a_list_comes_apart_into_its_colliders() {
    let parts = [-1.0, 1.0].map(|x| ColliderDef::new(Shape::cuboid(0.5, 0.5, 0.5), Vec3::X * x));
    let mut world = weightless([BodyDef::new(1, Shape::compound(parts)).made_of("wood")]);
    world.destroy(1).unwrap();
    let pieces = world.bodies_blocking().unwrap();
    assert_eq!(
        Vec::from_iter(pieces.iter().map(|piece| (piece.position.x, piece.mass))),
        [(-1.0, 600.0), (1.0, 600.0)]
    );
}

#[test]
fn destroyed_element_drops_what_it_held_and_leaves_its_parts() {
    let mut elements = cantilever(3, dense(2400.0));
    elements[1].parts = Some("planks".into());
    let mut world = on_ground([]);
    world
        .add_part_lists(&lists([(
            "planks",
            vec![
                PartDef::new(Shape::sphere(0.1), [0.0, 0.12, 0.0]),
                PartDef::new(Shape::sphere(0.1), [0.0, -0.12, 0.0]),
            ],
        )]))
        .unwrap();
    world.spawn_structure(StructureDef::new(WORK, elements)).unwrap();
    world.destroy(2).unwrap();
    let made = Vec::from_iter(world.bodies_blocking().unwrap().into_iter().filter(|body| body.id >> 63 == 1));
    assert_close(made[0].position, [1.0, 5.12, 0.0], 1e-5);
    assert_near(made[0].mass + made[1].mass, 300.0, 0.01);
    assert_eq!(breakages(&world.run(1).events()), [(2, vec![made[0].id, made[1].id])]);
    assert!(world.element(2).is_none() && world.element(1).unwrap().stands && !world.element(3).unwrap().stands);
}

#[test]
fn bad_part_lists_are_refused_by_name() {
    let mut world = weightless([]);
    let inside = |name| vec![plank([0.0; 3], Some(name))];
    assert_names(world.add_part_lists(&lists([("box", inside("box"))])), "box: contains itself");
    assert_names(world.add_part_lists(&lists([("a", inside("b")), ("b", inside("a"))])), "contains itself: a > b > a");
    assert_names(world.add_part_lists(&lists([("a", inside("b"))])), "a[0].parts: no part list is named `b`");
    assert_names(world.add_part_lists(&lists([("a", Vec::new())])), "a: must be from 1");
    let cheese = PartDef { material: Some("cheese".into()), ..plank([0.0; 3], None) };
    assert_names(world.add_part_lists(&lists([("a", vec![cheese])])), "a[0].material");
    assert_names(world.spawn(BodyDef { parts: Some("a".into()), ..cube(1, Vec3::ZERO) }), "no part list is named `a`");
}
