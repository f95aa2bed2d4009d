//! Items fall in cubes, and are set down again.

use riprap::{CharacterDef, Filter};

use crate::{fixture::*, things::*};

fn falling(ground: impl IntoIterator<Item = BodyDef>, height: f32, items: &[ItemDef]) -> World {
    let mut world = furnished(world_with(Settings::default(), ground.into_iter().chain([shelf(height)])), items);
    world.take_out(SHELF).run(4);
    world
}

#[test]
fn items_gather_in_the_smallest_cube_that_fits_and_it_weighs_all_that_they_hold() {
    for (count, tiles) in
        [(2, vec![1]), (6, vec![3]), (7, vec![6]), (18, vec![9]), (24, vec![12]), (32, vec![16]), (40, vec![12, 12])]
    {
        let coins = ItemDef { quantity: 50, mass: Some(0.02), ..thing(100, Vec3::ZERO).inside(1) };
        let world = falling([ground()], 3.0, &[row(count, [-10.0, 3.0, 0.0]), vec![coins]].concat());
        assert_eq!(Vec::from_iter(world.cubes().map(|cube| cube.tiles)), tiles);
        assert_eq!(world.cubes().map(|cube| cube.items as u64).sum::<u64>(), count);
        assert_near(world.cubes().map(|cube| world.mass(cube.body).unwrap()).sum(), 8.0 * count as f32 + 1.0, 1e-3);
        assert_eq!(world.item(100).unwrap().cube, world.item(1).unwrap().cube);
        assert_eq!(world.body_count(), 1);
    }
}

#[test]
fn each_item_ends_flat_on_a_slope_or_down_in_a_pit() {
    let height = |x: f32, _| if (1.0..=3.0).contains(&x) { -3.0 } else { -0.3 * x.min(0.0) };
    for floor in both_floors(16, height) {
        let mut world = falling([floor], 2.5, &row(19, [-4.0, 2.5, 0.0]));
        let items = world.come_to_rest(400).items_blocking().unwrap();
        for item in &items {
            let under = world.query_blocking(&[Query::ray(item.position, Vec3::NEG_Y)]).unwrap()[0][0];
            let top = (item.rotation.inverse() * under.normal).abs().max_element();
            assert!(item.info.on == Some(0) && top > 0.999, "{item:?}");
            assert_near(under.distance * under.normal.y, 0.1, 0.003);
        }
        assert!(items.len() == 19 && items.iter().filter(|item| item.position.y < -2.8).count() >= 5);
    }
}

#[test]
fn things_land_on_the_level_of_the_heaviest_item_and_a_stack_dissolves_from_the_bottom() {
    let tall_and_light = ItemDef::new(1, Shape::cuboid(0.1, 0.5, 0.1)).at([-0.7, 0.7, 0.0]).made_of("foam");
    let heavy = ItemDef::new(2, Shape::cuboid(0.5, 0.2, 0.9)).at([0.3, 0.4, 0.0]);
    let mut world = falling([ground()], 0.2, &[tall_and_light, heavy]);
    world.spawn(ball(10, 0.1, [0.5, 0.9, 0.6])).unwrap();
    world.spawn_character(CharacterDef::new(11, [-0.3, 0.75, -0.5])).unwrap();
    world.add_item(thing(3, [0.5, 0.8, -0.5]).at([0.5, 0.9, -0.5])).unwrap();
    let lower = world.item(1).unwrap().cube.unwrap();
    assert_near(world.run(27).state(10).position.y, 0.4 + 0.1, 0.02);
    let upper = world.item(3).unwrap().cube.unwrap();
    let down = Query::ray([0.0, 2.0, 0.8], Vec3::NEG_Y);
    let hits =
        world.query_blocking(&[down.clone(), down.finding(Filter { cubes: true, ..Filter::default() })]).unwrap();
    assert_eq!([hits[0][0].id, hits[1][0].id], [0, lower]);

    let events = world.run(80).events();
    assert!(events.iter().any(|event| event.kind == EventKind::Footing { id: 11, ground: Some(lower) }));
    let dissolved = kinds(&events, |kind| matches!(kind, EventKind::CubeDissolved { .. }));
    assert_eq!(
        dissolved,
        [(lower, vec![1, 2]), (upper, vec![3])].map(|(id, items)| EventKind::CubeDissolved { id, items })
    );
}

#[test]
fn cube_divides_by_mass_and_an_item_branches_off() {
    let mut items = row(9, [0.0, 30.0, 0.0]);
    items[0].quantity = 4;
    let mut world = falling([ground()], 30.0, &items);
    let whole = world.run(20).item(1).unwrap().cube.unwrap();
    let before = world.state(whole).velocity;
    let halves = world.divide_cube(whole).unwrap();
    assert_eq!(halves.map(|id| world.state(id).mass.round()), [48.0; 2]);
    let own = world.branch_item(5).unwrap();
    assert_eq!(
        Vec::from_iter(world.cubes().map(|cube| (cube.items, cube.id == own))),
        [(3, false), (5, false), (1, true)]
    );
    assert!([halves[0], halves[1], own].iter().all(|&id| world.state(id).velocity.distance(before) < 1e-5));
    assert_near(world.run(10).state(own).position.x, 2.0, 0.13);
    assert_names(world.divide_cube(own), "no cube of several items");
}

#[test]
fn cube_that_is_caught_on_an_edge_divides_and_one_that_never_rests_times_out() {
    let ledge = slab(50, [1.0, 0.5, 2.0]).at([0.0, 0.5, 0.0]).fixed();
    let mut world = falling([ground(), ledge], 1.5, &row(12, [0.25, 1.5, 0.0]));
    let events = world.come_to_rest(300).events();
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::CubeFormed { parent: Some(_), .. })));
    assert_eq!(
        Vec::from_iter((1..=12).map(|id| world.item(id).unwrap().on.unwrap())),
        [[50; 2].as_slice(), &[0; 10]].concat()
    );

    let mut world = falling([], 0.0, &row(2, Vec3::ZERO));
    world.set_settings(Settings { cube_timeout: 0.3, world_half_extent: 3.0, ..Settings::default() }).unwrap();
    assert_eq!([world.run(15).cubes().count(), world.run(5).cubes().count(), world.item_count()], [1, 0, 2]);
    let gone = kinds(&world.come_to_rest(200).events(), |kind| matches!(kind, EventKind::LeftWorld { .. }));
    assert_eq!((gone, world.item_count()), ([1, 2].map(|id| EventKind::LeftWorld { id }).into(), 0));
}

#[test]
fn items_on_both_sides_of_a_wall_stay_on_their_sides() {
    let wall = slab(50, [0.1, 3.0, 3.0]).at([0.0, 3.0, 0.0]).fixed();
    let mut world = falling([ground(), wall], 2.0, &row(8, [-1.25, 2.0, 0.0]));
    for (index, item) in world.come_to_rest(300).items_blocking().unwrap().iter().enumerate() {
        assert_close(item.position, [0.5 * index as f32 - 1.25, 0.1, 0.0], 0.3);
        assert_eq!(item.position.x > 0.0, index > 2);
    }
}

#[test]
fn blow_is_shared_and_moves_a_chest_by_its_strength() {
    let chest =
        |id, z| ItemDef { mass: Some(30.0), ..ItemDef::new(id, Shape::cuboid(0.4, 0.25, 0.25)).at([0.0, 0.25, z]) };
    let mut world = furnished(on_ground([]), &[1, 2, 3, 4, 5].map(|id| chest(id, 4.0 * id as f32)));
    for (z, radius, impulse) in [(4.0, 0.5, 5.0), (8.0, 0.5, 100.0), (14.0, 2.5, 200.0)] {
        world.shove_items(Shove { position: vec3(-0.5, 0.2, z), radius, impulse: Vec3::X * impulse }).unwrap();
    }
    world.shove_items(Shove { position: vec3(0.0, 0.0, 20.0), radius: 0.1, impulse: vec3(200.0, 200.0, 0.0) }).unwrap();
    assert!(world.run(40).thing(5).position.y > 2.0);
    let slide = (100.0_f32 / 30.0).powi(2) / (2.0 * 0.6 * G);
    for (id, distance) in [(1, 0.0), (2, slide), (3, slide), (4, slide)] {
        assert_near(world.come_to_rest(300).thing(id).position.x, distance, 0.03 * distance + 1e-6);
    }
}

#[test]
fn contents_move_inside_a_cube_and_no_result_depends_on_that() {
    let run = |show_budget| {
        let paper = ItemDef::new(20, Shape::cuboid(0.1, 0.001, 0.1)).at([0.0, 3.001, 0.5]).made_of("paper");
        let items = [row(4, [0.0, 3.0, 0.0]), vec![thing(21, [0.5, 3.0, 0.5]).made_of("rubber"), paper]].concat();
        let mut world = falling([ground()], 3.0, &items);
        world.set_settings(Settings { show_budget, ..Settings::default() }).unwrap();
        let mut rise = |steps, id| world.run(steps).thing(id).position.y - world.thing(1).position.y;
        let rises = [rise(40, 20), (0..8).map(|_| rise(3, 21)).fold(0.0, f32::max)];
        (rises, world.come_to_rest(200).hash_blocking().unwrap())
    };
    let ((shown, hash), (still, same)) = (run(100), run(0));
    assert!(shown[0] > still[0] + 0.2 && shown[1] > still[1] + 0.08, "{shown:?} against {still:?}");
    assert_eq!(hash, same);
}

#[test]
fn slab_that_falls_on_light_items_neither_loses_nor_buries_them() {
    let sheet =
        |id| ItemDef::new(id, Shape::cuboid(0.1, 0.002, 0.1)).at([0.3 * id as f32 - 1.0, 1.002, 0.0]).made_of("paper");
    let mut world = falling([ground()], 1.0, &Vec::from_iter((1..=5).map(sheet)));
    let roof = BodyDef { debris: true, ..slab(50, [2.0, 0.1, 2.0]).at([0.0, 1.3, 0.0]).made_of(dense(2400.0)) };
    world.spawn(roof).unwrap();
    for item in world.come_to_rest(400).items_blocking().unwrap() {
        assert!(item.info.on == Some(50) && item.position.length() < 1.2, "{item:?}");
        assert_near(item.position.y, 0.202, 0.005);
    }
    assert_eq!(world.item_count(), 5);
}
