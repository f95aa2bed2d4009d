//! Floor plans, rooms and light.

use riprap::{Light, Plan, Query, Storey, TileKind};

use crate::{fixture::*, works::*};

fn planned(storeys: &[&[&str]]) -> StructureDef {
    let storeys = storeys.iter().map(|rows| rows.iter().map(|&row| row.to_owned()).collect()).collect();
    StructureDef::from_blueprint(WORK, Blueprint::Plan(Plan { storeys, ..Plan::default() }.into()))
}

fn two_rooms() -> World {
    standing_with(Settings::default(), planned(&[&["########", "#...#..#", "#...D..W", "#...#..#", "##D#####"]]), [])
}

fn ground_floor(world: &World) -> Storey {
    world.storeys(WORK).unwrap()[0].clone()
}

fn summary(storey: &Storey) -> Vec<(u32, bool)> {
    storey.rooms.iter().map(|room| (room.tiles, room.indoors)).collect()
}

fn element_at(world: &mut World, point: [f32; 3]) -> u64 {
    world.query_blocking(&[Query::overlap(Shape::sphere(0.01), point)]).unwrap()[0][0].id
}

#[test]
fn one_hole_makes_a_whole_room_outdoors_and_lights_its_neighbours_softly() {
    let mut world = two_rooms();
    assert_eq!(summary(&ground_floor(&world)), [(9, true), (6, true)]);
    assert_eq!(ground_floor(&world).tile([2, 2]).light, Light::HardDarkness);
    let roof = element_at(&mut world, [1.5, 3.1, 1.5]);
    world.remove_elements(&[roof]).unwrap();
    let storey = ground_floor(&world);
    assert_eq!(summary(&storey), [(9, false), (6, true)]);
    let light = [[1, 1], [2, 1], [1, 2], [2, 2], [0, 1], [-1, 1], [50, 50]].map(|at| storey.tile(at).light);
    let (lit, soft, hard) = (Light::Lit, Light::SoftDarkness, Light::HardDarkness);
    assert_eq!(light, [lit, soft, soft, hard, hard, lit, lit]);

    world.add_elements(WORK, &[ElementDef::cuboid(1, [0.5, 0.1, 0.5], [1.5, 3.1, 1.5])], &[]).unwrap();
    assert_eq!(summary(&ground_floor(&world)), [(9, true), (6, true)]);
}

#[test]
fn gap_in_a_wall_joins_rooms_or_opens_them() {
    let mut world = two_rooms();
    let inner = element_at(&mut world, [4.5, 1.5, 1.5]);
    world.destroy(inner).unwrap();
    assert_eq!(summary(&ground_floor(&world)), [(16, true)]);
    let pane = element_at(&mut world, [7.5, 1.5, 2.5]);
    world.remove_elements(&[pane]).unwrap();
    assert_eq!(summary(&ground_floor(&world)), []);
    assert_eq!(ground_floor(&world).tile([7, 2]).light, Light::SoftDarkness);
}

#[test]
fn open_door_still_closes_its_room_but_lets_light_and_rays_in() {
    let mut world = two_rooms();
    let door = element_at(&mut world, [2.5, 1.5, 4.5]);
    let depth =
        |world: &mut World| world.query_blocking(&[Query::ray([2.5, 1.5, 9.0], Vec3::NEG_Z)]).unwrap()[0][0].position.z;
    for (open, kind, light, z) in [
        (true, TileKind::OpenDoor, Light::SoftDarkness, 0.65),
        (false, TileKind::ClosedDoor, Light::HardDarkness, 4.53),
    ] {
        world.set_door(door, open).unwrap();
        let storey = ground_floor(&world);
        assert_eq!((storey.tile([2, 4]).kind, storey.tile([2, 4]).light, storey.rooms.len()), (kind, light, 2));
        assert_near(depth(&mut world), z, 1e-3);
    }
    assert_names(world.set_door(door + 1, true), "is not a door");
}

#[test]
fn each_storey_has_its_own_rooms_and_short_rows_are_empty_tiles() {
    let world = standing_with(
        Settings::default(),
        planned(&[&["####^", "#..#", "####"], &["####", "#.,#", "####"], &["###", "#.", "###"]]),
        [],
    );
    let storeys = world.storeys(WORK).unwrap();
    assert_eq!(Vec::from_iter(storeys.iter().map(summary)), [vec![(2, true)], vec![(2, false)], vec![]]);
    assert_eq!((storeys[0].tile([4, 0]).light, storeys[0].tile([4, 1]).light), (Light::SoftDarkness, Light::Lit));
    let yard = standing_with(Settings::default(), planned(&[&["####", "#.,#", "####"]]), []);
    assert_eq!(summary(&ground_floor(&yard)), [(2, false)]);
    assert_names(on_ground([]).spawn_structure(planned(&[&["##", "#x"]])), "from.plan.storeys[0][1]: has 'x'");
}

#[test]
fn rooms_follow_a_collapse() {
    let mut world = two_rooms();
    let roof = element_at(&mut world, [2.5, 3.1, 2.5]);
    assert!(ground_floor(&world).tile([2, 2]).roofed);
    world.stress_element(roof, Vec3::NEG_Y * 1e6).unwrap();
    assert!(!ground_floor(world.run(10)).tile([2, 2]).roofed);
}
