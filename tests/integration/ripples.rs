//! The simulated surface.

use riprap::BlastDef;

use crate::{fixture::*, sea::*, works::assert_share};

/// Along x, and too narrow for ripples to spread.
fn canal(bed: f32, bodies: impl IntoIterator<Item = BodyDef>) -> World {
    let mut world = on_ground(bodies);
    world.set_pose(world.handle(0), Vec3::NEG_Y * (bed + 1.0), Quat::IDENTITY).unwrap();
    world.set_water(WaterDef { half_extents: Some([16.0, 0.5].into()), ..WaterDef::default() }).unwrap();
    world.splash(Splash { position: Vec3::ZERO, radius: 1.0, depth: -0.2 }).unwrap();
    world
}

/// Where the highest point between two places is.
fn crest(world: &mut World, from: f32, to: f32) -> (f32, f32) {
    let points = Vec::from_iter((0..200).map(|index| Vec3::X * (from + (to - from) * index as f32 / 200.0)));
    let heights = world.soundings_blocking(&points).unwrap().into_iter().map(|found| found.unwrap().height);
    points.iter().map(|point| point.x).zip(heights).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

#[test]
fn ripples_travel_at_the_root_of_gravity_times_depth() {
    for depth in [0.4, 1.0, 3.0] {
        let mut world = canal(depth, []);
        let first = crest(world.run(50), 0.0, 15.0).0;
        assert_share((crest(world.run(90), 0.0, 15.0).0 - first) / 1.5, (G * depth).sqrt(), 0.05);
    }
}

#[test]
fn shore_turns_a_ripple_back() {
    let mut world = canal(1.0, [slab(1, [0.5, 2.0, 2.0]).at([5.5, 0.0, 0.0]).fixed()]);
    let (place, height) = crest(world.run(150), 0.0, 5.0);
    assert_near(place, 10.0 - 2.5 * G.sqrt(), 0.4);
    assert!(height > 0.015 && crest(&mut world, 6.5, 15.0).1 < 1e-6, "{height}");
}

#[test]
fn splash_and_blast_rock_a_sleeping_floater_which_then_sleeps_again() {
    let stone = |world: &mut World| _ = world.spawn(cube(2, [0.0, 3.0, 0.0]).made_of(dense(2500.0))).unwrap();
    let blast = |world: &mut World| world.detonate(BlastDef::of_radius([0.0, 0.2, 0.0], 2.0)).unwrap();
    for disturb in [stone, blast] {
        let water = WaterDef { ripple_cells: 48, ..WaterDef::default() };
        let mut world = sea(water, [slab(1, [0.3, 0.1, 0.3]).made_of(dense(500.0)).at([3.0, 0.0, 0.0])]);
        assert!(world.run(50).state(1).asleep);
        disturb(&mut world);
        let rise = (0..40).map(|_| world.run(4).state(1).position.y.abs()).fold(0.0, f32::max);
        assert!(rise > 0.01, "{rise}");
        assert!(world.run(400).state(1).asleep);
    }
}

#[test]
fn moving_hull_leaves_a_wake() {
    let mut world = sea(WaterDef::default(), [slab(1, [1.0, 0.4, 0.6]).made_of(dense(500.0)).moving([5.0, 0.0, 0.0])]);
    assert!(crest(world.run(30), -5.0, 8.0).1 > 0.02);
}

#[test]
fn wide_sheet_of_foam_is_not_kept_shivering_by_its_own_ripples() {
    let sheet = slab(1, [3.0, 0.06, 3.0]).made_of(dense(2.0)).at([0.0, 1.0, 0.0]);
    let tilted = BodyDef { rotation: Quat::from_rotation_x(0.2), ..sheet };
    assert!(sea(WaterDef { ripple_cells: 48, ..WaterDef::default() }, [tilted]).run(500).state(1).asleep);
}
