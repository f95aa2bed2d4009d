//! Cubes, items and piles in water.

use crate::{fixture::*, sea::*, things::*};

fn made_of(material: &str, items: Vec<ItemDef>) -> Vec<ItemDef> {
    items.into_iter().map(|item| ItemDef { material: material.into(), ..item }).collect()
}

#[test]
fn cube_lets_its_items_go_on_the_water_and_they_sort_themselves() {
    let mut items = made_of("wood", row(6, [0.0, 1.0, 0.0]));
    items[1].material = "steel".into();
    items[4].material = "steel".into();
    let mut world = furnished(sea(calm(), [shelf(1.0)]), &items);
    world.take_out(SHELF).come_to_rest(1200);
    for item in world.items_blocking().unwrap() {
        assert_near(item.position.y, if [2, 5].contains(&item.info.id) { 0.1 - DEPTH } else { 0.0 }, 0.06);
    }
}

#[test]
fn cube_floats_or_sinks_by_its_contents() {
    for (material, sinks) in [("wood", false), ("steel", true)] {
        let mut world = furnished(sea(calm(), [shelf(0.3)]), &made_of(material, row(3, [0.0, 0.3, 0.0])));
        let item = world.take_out(SHELF).run(80).thing(2);
        assert!(item.info.cube.is_some() && (item.position.y < -0.8) == sinks, "{item:?}");
    }
}

#[test]
fn item_lands_on_a_raft_weighs_it_down_and_drifts_with_it() {
    let raft = slab(50, [1.5, 0.25, 1.5]).made_of(dense(400.0)).at([0.0, 0.05, 0.0]);
    let anvil = ItemDef { mass: Some(450.0), ..thing(1, [0.0, 0.6, 0.0]) };
    let mut world = furnished(sea(calm(), [raft, shelf(0.6)]), &[anvil]);
    world.take_out(SHELF).come_to_rest(600);
    assert_near(world.run(200).state(50).position.y, 0.0, 0.01);
    world.set_water(WaterDef { current: Vec3::X, ..calm() }).unwrap();
    let (item, raft) = (world.run(300).thing(1), world.state(50));
    assert!(item.info.on == Some(50) && raft.position.x > 1.5, "{item:?}");
    assert_close(item.position - raft.position, [0.0, 0.35, 0.0], 0.1);
}

#[test]
fn flood_lifts_light_items_off_the_ground_and_a_current_takes_them() {
    let mut items = made_of("wood", row(2, Vec3::ZERO));
    items[1].material = "steel".into();
    let mut world = furnished(on_ground([]), &items);
    world.set_water(WaterDef { level: 1.0, current: Vec3::Z * 0.5, ..calm() }).unwrap();
    let light = world.run(300).thing(1).position;
    assert!((light.y - 1.0).abs() < 0.06 && light.z > 1.0, "{light}");
    assert_close(world.thing(2).position, [0.5, 0.1, 0.0], 0.01);
    world.remove_water(0).unwrap();
    assert_near(world.run(120).thing(1).position.y, 0.1, 0.02);
}

#[test]
fn sunken_debris_piles_up_on_the_bed_and_floating_debris_stays_afloat() {
    let lumps = [lump(1, 0.1, [0.0, 0.3, 0.0], "wood"), lump(2, 0.1, [2.0, 0.5 - DEPTH, 0.0], "brick")];
    let mut world = sea_with(quick_piles(), calm(), lumps);
    assert_near(world.run(240).state(1).position.y, 0.0, 0.06);
    assert!(world.find(2).is_none() && world.piled_mass() > 10.0);
}

#[test]
fn planks_go_down_under_iron_and_float_beside_it() {
    let heights = [0.0, 3.0].map(|apart| {
        let iron = slab(2, [0.6, 0.05, 0.6]).made_of("steel").at([apart, 0.15, 0.0]);
        sea(calm(), [slab(1, [1.0, 0.1, 1.0]).made_of("wood"), iron]).run(100).state(1).position.y
    });
    assert!(heights[0] < -0.8 && heights[1] > -0.1, "{heights:?}");
}

#[test]
fn cube_dissolves_on_a_rocking_raft_and_its_items_stay_down() {
    let raft = slab(50, [3.0, 0.25, 3.0]).made_of(dense(300.0));
    let mut world = furnished(sea(swell(0.5, 20.0), [raft, shelf(1.2)]), &row(2, [0.0, 1.2, 0.0]));
    let item = world.take_out(SHELF).run(240).thing(1);
    let raft = world.state(50);
    assert_eq!(item.info.on, Some(50));
    assert_near((raft.rotation.inverse() * (item.position - raft.position)).y, 0.35, 0.02);
}
