//! Nothing tunnels, and a near miss is no hit.

use crate::fixture::*;

const SPEED: f32 = 500.0;

fn small_shapes() -> [Shape; 5] {
    [
        Shape::cuboid(0.05, 0.03, 0.04),
        Shape::sphere(0.02),
        Shape::capsule(0.02, 0.1),
        Shape::cylinder(0.03, 0.06),
        box_hull(vec3(0.04, 0.03, 0.05)),
    ]
}

/// Tumbling shots that come down on y = 0 from all sides, far apart.
fn volley(speed: f32) -> Vec<BodyDef> {
    let mut random = fastrand::Rng::with_seed(6);
    let shot = |(index, shape): (u64, Shape)| {
        let direction = (random_vector(&mut random) * 0.7).with_y(-1.0).normalize();
        let target = vec3((index % 10) as f32 - 4.5, 0.0, (index / 10) as f32 - 4.5) * 3.0
            + random_vector(&mut random).with_y(0.0);
        let body = BodyDef::new(index + 1, shape)
            .at(target - direction * (2.0 + 10.0 * random.f32()))
            .moving(direction * speed);
        BodyDef { rotation: random_rotation(&mut random), angular_velocity: random_vector(&mut random) * 50.0, ..body }
    };
    (0..100).zip(small_shapes().into_iter().cycle()).map(shot).collect()
}

/// No body is ever below the sheet while it is within the sheet's edges.
fn assert_stopped_by(sheet: BodyDef, speed: f32) {
    let mut world = weightless(volley(speed).into_iter().chain([sheet.clone()]));
    for _ in 0..12 {
        let bodies = world.run(1).bodies_blocking().unwrap();
        let is_through =
            |body: &&BodyState| body.position.y < bodies[0].position.y && body.position.abs().max_element() < 60.0;
        assert_eq!(bodies[1..].iter().find(is_through), None, "step {}, {:?}", world.step_count(), sheet.motion);
    }
}

#[test]
fn shots_stop_at_a_thin_sheet_of_any_kind() {
    let sheet = slab(0, [100.0, 0.005, 100.0]);
    let [mesh, field] = both_floors(160, |_, _| 0.0);
    for sheet in [
        sheet.clone().fixed(),
        mesh,
        field,
        BodyDef { shape: box_hull(vec3(100.0, 0.005, 100.0)), ..sheet.made_of("steel") },
    ] {
        assert_stopped_by(sheet, SPEED);
    }
}

#[test]
fn fast_sheet_sweeps_up_what_lies_in_its_way() {
    assert_stopped_by(
        BodyDef { motion: Motion::Kinematic, ..slab(0, [100.0, 0.005, 100.0]).moving(Vec3::Y * SPEED) },
        0.0,
    );
}

#[test]
fn fast_bodies_that_cross_paths_hit_each_other() {
    for shape in small_shapes() {
        let shot =
            |id, direction: Vec3| BodyDef::new(id, shape.clone()).at(-direction * 11.0).moving(direction * SPEED);
        let mut world = weightless([shot(1, Vec3::X), shot(2, Vec3::Z)]);
        assert!(world.run(4).state(1).velocity.x < 0.9 * SPEED, "{shape:?}");
    }
}

#[test]
fn near_miss_is_no_hit() {
    for target in
        [Shape::cuboid(0.5, 0.5, 0.5), Shape::sphere(0.5), Shape::cylinder(0.5, 0.5), box_hull(Vec3::splat(0.5))]
    {
        for (shape, speed) in small_shapes().into_iter().flat_map(|shape| [(shape.clone(), 6.0), (shape, SPEED)]) {
            let shot =
                BodyDef::new(1, shape.clone()).at([0.503 + shape.bounds().1.x, 0.0, -1.23]).moving(Vec3::Z * speed);
            let end = weightless([BodyDef::new(0, target.clone()).fixed(), shot]).run(24).state(1);
            assert_eq!(end.velocity, Vec3::Z * speed, "{shape:?} past {target:?}");
        }
    }
}

#[test]
fn body_that_is_struck_within_a_step_does_not_tunnel_either() {
    let wall = slab(0, [0.01, 5.0, 5.0]).at([3.0, 0.0, 0.0]).fixed();
    let bat =
        ball(2, 0.1, [-1.0, 0.0, 0.0]).moving(Vec3::X * SPEED).made_of(Material { density: 8000.0, ..bouncy(0.5) });
    let mut world = weightless([wall, ball(1, 0.1, Vec3::ZERO), bat]);
    for _ in 0..10 {
        assert!(
            world.run(1).state(1).position.x < 3.0 && world.state(2).position.x < world.state(1).position.x,
            "step {}",
            world.step_count()
        );
    }
}

#[test]
fn ricochet_stays_inside_a_closed_room() {
    let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).zip(100..);
    let walls = sides.map(|(side, id)| slab(id, 3.1 - side.abs() * 3.09).at(side * 3.0).fixed());
    let mut random = fastrand::Rng::with_seed(8);
    let shot = |(id, shape)| {
        BodyDef::new(id, shape)
            .at(random_vector(&mut random) * 2.0)
            .moving(random_vector(&mut random).normalize() * SPEED)
            .made_of(bouncy(0.9))
    };
    let mut world = weightless(walls.chain((0..30).zip(small_shapes().into_iter().cycle()).map(shot)));
    let bodies = world.run(60).bodies_blocking().unwrap();
    assert_eq!(bodies[..30].iter().find(|body| body.position.abs().max_element() > 3.0), None);
}
