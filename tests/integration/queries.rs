//! Rays, casts and overlaps, against parry and closed forms.

use fastrand::Rng;
use parry3d::{
    math::Pose,
    query::{self, Ray, ShapeCastOptions},
    shape::SharedShape,
};
use riprap::{Filter, Hit, Layers, Query, Stress};

use crate::{fixture::*, oracle::MAKERS};

/// Ids are places in the list.
fn clutter(random: &mut Rng) -> (World, Vec<(Pose, SharedShape)>) {
    let mut world = weightless([]);
    let mut twins = Vec::new();
    for (id, make) in (0..400).zip(MAKERS.iter().cycle()) {
        let ((shape, twin), pose) =
            (make(random), Pose::from_parts(random_vector(random) * 12.0, random_rotation(random)));
        world
            .spawn(BodyDef { rotation: pose.rotation, ..BodyDef::new(id, shape).at(pose.translation).fixed() })
            .unwrap();
        twins.push((pose, twin));
    }
    (world, twins)
}

fn one(world: &mut World, query: Query) -> Vec<Hit> {
    world.query_blocking(&[query]).unwrap().remove(0)
}

fn ids(world: &mut World, query: Query) -> Vec<u64> {
    one(world, query).iter().map(|hit| hit.id).collect()
}

#[test]
fn rays_agree_with_parry() {
    let mut random = Rng::with_seed(1);
    let (mut world, twins) = clutter(&mut random);
    let rays = Vec::from_iter(
        (0..500).map(|_| Ray::new(random_vector(&mut random) * 16.0, random_vector(&mut random).normalize())),
    );
    let answers =
        world.query_blocking(&Vec::from_iter(rays.iter().map(|ray| Query::ray(ray.origin, ray.dir * 3.0)))).unwrap();
    for (ray, hits) in rays.iter().zip(&answers) {
        let all = twins.iter().filter_map(|(pose, twin)| twin.cast_ray_and_get_normal(pose, ray, 1e3, true));
        let wanted = all.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact));
        assert_eq!(hits.len(), usize::from(wanted.is_some()), "{ray:?}");
        if let Some(wanted) = wanted {
            assert_near(hits[0].distance, wanted.time_of_impact, 5e-3);
            assert_close(hits[0].position, ray.point_at(hits[0].distance), 1e-4);
            assert!(hits[0].distance == 0.0 || hits[0].normal.dot(wanted.normal) > 0.99);
        }
    }
    assert!(answers.iter().filter(|hits| !hits.is_empty()).count() > 100);
}

#[test]
fn casts_and_overlaps_agree_with_parry() {
    let mut random = Rng::with_seed(2);
    let (mut world, twins) = clutter(&mut random);
    for make in MAKERS.iter().cycle().take(60) {
        let ((shape, twin), direction) = (make(&mut random), random_vector(&mut random).normalize());
        let pose = Pose::from_parts(random_vector(&mut random) * 12.0, random_rotation(&mut random));
        let turned = |query: Query| Query { rotation: pose.rotation, ..query };
        let touches = |(_, (other_pose, other)): &(u64, &(Pose, SharedShape))| {
            query::intersection_test(&pose, &*twin, other_pose, &**other).unwrap().intersecting
        };
        let overlapped = Vec::from_iter((0..).zip(&twins).filter(touches).map(|(id, _)| id));
        assert_eq!(ids(&mut world, turned(Query::overlap(shape.clone(), pose.translation))), overlapped);

        let options = ShapeCastOptions::with_max_time_of_impact(50.0);
        let times = twins.iter().filter_map(|(other_pose, other)| {
            query::cast_shapes(&pose, direction, &*twin, other_pose, Vec3::ZERO, &**other, options).unwrap()
        });
        let wanted = times.map(|hit| hit.time_of_impact).reduce(f32::min);
        let hit = one(&mut world, turned(Query::cast(shape, pose.translation, direction))).pop();
        assert_near(hit.map_or(-1.0, |hit| hit.distance), wanted.unwrap_or(-1.0), 0.01);
        if let Some(hit) = hit.filter(|hit| hit.distance > 0.0) {
            let (pose, twin) = &twins[hit.id as usize];
            assert!(twin.distance_to_point(pose, hit.position, false).abs() < 0.005 && hit.normal.dot(direction) < 0.0);
        }
    }
}

#[test]
fn rays_and_casts_find_a_sloping_floor_even_along_its_seams() {
    for floor in both_floors(40, |x, z| 0.25 * x + 0.5 * z) {
        let mut world = weightless([floor]);
        let normal = vec3(-0.25, 1.0, -0.5).normalize();
        for (origin, direction) in [
            (vec3(3.0, 9.0, -2.0), Vec3::NEG_Y),
            (vec3(-15.0, 2.0, -12.0), vec3(1.0, -0.1, 1.0)),
            (vec3(4.5, 30.0, 9.0), vec3(-0.2, -1.0, -0.4)),
        ] {
            let rate = -direction.normalize().dot(normal);
            let (ray, cast) = (
                one(&mut world, Query::ray(origin, direction))[0],
                one(&mut world, Query::cast(Shape::sphere(0.5), origin, direction))[0],
            );
            assert_near(ray.distance, origin.dot(normal) / rate, 1e-3);
            assert_near(cast.distance, (origin.dot(normal) - 0.5) / rate, 2e-3);
            assert_close(ray.normal, normal, 1e-4);
            assert_close(cast.normal, normal, 0.03);
        }
        assert_eq!(ids(&mut world, Query::overlap(Shape::sphere(0.5), normal * 0.45)), [0]);
        assert!(ids(&mut world, Query::overlap(Shape::sphere(0.5), normal * 0.55)).is_empty());
    }
}

#[test]
fn filters_pick_by_layer_motion_sensor_and_body() {
    let at = |id: u64| cube(id, Vec3::X * 2.0 * id as f32);
    let second_layer = Layers { member_of: 2, ..Layers::default() };
    let mut world = weightless([
        BodyDef { sensor: true, ..at(1) },
        at(2),
        at(3).fixed(),
        BodyDef { motion: Motion::Kinematic, ..at(4) },
        BodyDef { layers: second_layer, ..at(5) },
    ]);
    let all = Filter::default();
    let filters = [
        Filter { sensors: true, ..all },
        all,
        Filter { skip: Some(2), ..all },
        Filter { dynamic: false, fixed: false, ..all },
        Filter { layers: 2, ..all },
    ];
    assert_eq!(
        filters.map(|filter| ids(&mut world, Query::ray(Vec3::ZERO, Vec3::X).finding(filter))[0]),
        [1, 2, 3, 4, 5]
    );
    assert!(ids(&mut world, Query::ray(Vec3::ZERO, Vec3::X).within(3.4)).is_empty());
}

#[test]
fn queries_see_every_earlier_command_and_step_but_no_later_one() {
    let down = || Query::ray(Vec3::Y * 50.0, Vec3::NEG_Y);
    let mut world = on_ground(stack(2));
    assert_eq!(ids(&mut world, down()), [2]);
    let top = world.handle(2);
    world.run(60).remove(top).unwrap();
    let pending = world.query(&[down()]).unwrap();
    world.set_pose(world.handle(1), Vec3::Y * 20.0, Quat::IDENTITY).unwrap();
    assert_near(one(&mut world, down())[0].position.y, 20.5, 1e-4);
    assert_near(pending.take().unwrap()[0][0].position.y, 1.0, 0.002);
    assert_near(one(world.run(30), down())[0].position.y, world.state(1).position.y + 0.5, 1e-4);

    let mut restored = World::restore(&GPU, &world.save_blocking().unwrap().to_bytes().unwrap()).unwrap();
    assert_eq!(one(&mut restored, down()), one(&mut world, down()));
}

#[test]
fn overlap_returns_every_hit_however_many() {
    let mut world = weightless((0..1000).map(|id| ball(id, 0.1, vec3((id % 60) as f32, 0.0, (id / 60) as f32))));
    world.set_stress(Stress { tight_buffers: true, ..Stress::default() });
    assert_eq!(ids(&mut world, Query::overlap(Shape::sphere(500.0), Vec3::ZERO)), Vec::from_iter(0..1000));
}

#[test]
fn bad_queries_are_refused_by_name() {
    let mut world = on_ground([]);
    assert_names(world.query(&[Query::ray(Vec3::Y, Vec3::X), Query::ray(Vec3::Y, Vec3::ZERO)]), "queries[1].direction");
    assert_names(world.query(&[Query::ray(Vec3::NAN, Vec3::X)]), "position");
    assert_names(world.query(&[Query::ray(Vec3::Y, Vec3::X).within(-1.0)]), "max_distance");
    assert_names(world.query(&[Query::overlap(Shape::compound([]), Vec3::ZERO)]), "shape");
    assert!(world.query_blocking(&[]).unwrap().is_empty());
}

#[test]
fn answers_past_the_memory_budget_fail_that_batch_alone() {
    let mut world = world_with(
        Settings { memory_budget_mib: 2, ..Settings::default() },
        (0..500).map(|id| ball(id, 0.1, Vec3::X * id as f32)),
    );
    let everything = Query::overlap(Shape::sphere(600.0), Vec3::ZERO);
    assert_names(world.query_blocking(&vec![everything.clone(); 100]), "memory_budget_mib");
    assert_eq!(one(world.run(2), everything).len(), 500);
}

/// Enough of them that no search tries them one by one.
#[test]
fn long_rays_find_specks_that_are_far_apart_from_any_side_after_moves_and_a_shift() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut point = || vec3(random.f32(), random.f32(), random.f32()) * 12.0 - 6.0;
    let speck = |id| BodyDef::new(id, Shape::sphere(0.02)).at(point()).fixed();
    let mut world = world_with(Settings::default(), Vec::from_iter((0..3000).map(speck)));
    let goals = Vec::from_iter((0..200).map(|_| point()));
    world.run(1);
    (0..).zip(&goals).for_each(|(id, &goal)| world.set_pose(world.handle(id), goal, Quat::IDENTITY).unwrap());
    for shift in [[0, 0, 0], [7, -3, 2]].map(riprap::glam::IVec3::from) {
        world.run(1).shift_origin(shift).unwrap();
        let ray = |&goal: &Vec3| {
            let way = point().normalize();
            Query::ray(goal - shift.as_vec3() - 5.0 * way, way)
        };
        for (id, hits) in (0..).zip(world.query_blocking(&Vec::from_iter(goals.iter().map(ray))).unwrap()) {
            assert!(hits.first().is_some_and(|hit| hit.id == id || hit.distance < 4.98), "ray {id}: {hits:?}");
        }
    }
}
