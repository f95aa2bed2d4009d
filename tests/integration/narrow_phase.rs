//! The narrow phase against parry, on seeded random pairs.

use fastrand::Rng;
use parry3d::{math::Pose, query};

use crate::{fixture::*, oracle::*};

const PAIRS: u64 = 300;
/// The search for hulls and cylinders is local, and these pairs overlap at first sight.
const LOCAL_MINIMA: u64 = PAIRS / 50;

/// Each pair overlaps a little or clearly misses. Normal and gap must part the shapes exactly.
/// Returns for how many pairs parry knows a shallower way out.
fn agrees_with_parry(first: Maker, second: Maker) -> u64 {
    let mut random = Rng::with_seed(7);
    let mut world = weightless([]);
    let mut cases = Vec::new();
    for index in 0..PAIRS {
        let ((shape_a, oracle_a), (shape_b, oracle_b)) = (first(&mut random), second(&mut random));
        let pose_a = Pose::from_parts(Vec3::ZERO, random_rotation(&mut random));
        let mut pose_b = Pose::from_parts(random_vector(&mut random).normalize() * 4.0, random_rotation(&mut random));
        let contact = |pose_b: &Pose| query::contact(&pose_a, &*oracle_a, pose_b, &*oracle_b, 10.0).unwrap().unwrap();
        let apart = contact(&pose_b);
        let wanted = if index % 4 == 0 { 0.1 } else { -0.01 - 0.03 * random.f32() };
        pose_b.translation -= apart.normal1 * (apart.dist - wanted);
        let gap = contact(&pose_b).dist;

        let place = vec3((index % 7) as f32, (index / 7 % 7) as f32, (index / 49) as f32) * 8.0;
        for (id, shape, pose) in [(2 * index, shape_a, pose_a), (2 * index + 1, shape_b, pose_b)] {
            world
                .spawn(BodyDef { rotation: pose.rotation, ..BodyDef::new(id, shape).at(place + pose.translation) })
                .unwrap();
        }
        cases.push((oracle_a, pose_a, oracle_b, pose_b, gap, place));
    }

    let contacts = world.run(1).contacts_blocking().unwrap();
    let mut deeper = 0;
    for (index, (oracle_a, pose_a, oracle_b, pose_b, gap, place)) in (0..).zip(cases) {
        let found = contacts.iter().find(|contact| contact.ids[0] / 2 == index);
        if gap > 0.0 {
            assert!(found.is_none_or(|contact| contact.gap > 0.0), "pair {index} does not touch");
            continue;
        }
        let found = found.unwrap_or_else(|| panic!("pair {index} overlaps by {gap}"));
        assert!(found.gap < gap + 0.002, "pair {index}: gap {} for {gap}", found.gap);
        deeper += u64::from(found.gap < 1.05 * gap - 0.002);
        let normal = found.normal * if found.ids[0] == 2 * index { 1.0 } else { -1.0 };
        let parted = Pose::from_parts(pose_b.translation + normal * (0.05 - found.gap), pose_b.rotation);
        let left = query::distance(&pose_a, &*oracle_a, &parted, &*oracle_b).unwrap().distance - 0.05;
        assert!(left > -0.003, "pair {index}: moving along the normal leaves an overlap of {left}");
        for (oracle, pose) in [(oracle_a, pose_a), (oracle_b, pose_b)] {
            assert!(oracle.distance_to_point(&pose, found.position - place, true) < 0.03, "pair {index}: stray point");
        }
    }
    deeper
}

#[test]
fn boxes_agree_with_parry() {
    assert_eq!(agrees_with_parry(cuboid, cuboid), 0);
}

#[test]
fn round_shapes_agree_with_parry() {
    let pairs: [(Maker, Maker); 5] =
        [(sphere, sphere), (sphere, cuboid), (sphere, capsule), (capsule, cuboid), (capsule, capsule)];
    pairs.into_iter().for_each(|(first, second)| assert_eq!(agrees_with_parry(first, second), 0));
}

#[test]
fn hulls_agree_with_parry() {
    [hull, cuboid, sphere, capsule]
        .into_iter()
        .for_each(|other| assert!(agrees_with_parry(hull, other) <= LOCAL_MINIMA));
}

#[test]
fn cylinders_agree_with_parry() {
    [cylinder, hull, cuboid, sphere, capsule]
        .into_iter()
        .for_each(|other| assert!(agrees_with_parry(cylinder, other) <= LOCAL_MINIMA));
}

#[test]
fn broad_phase_finds_every_overlap_among_sizes_a_thousandfold_apart() {
    let mut random = Rng::with_seed(3);
    let balls = Vec::from_iter(
        (0..1500).map(|_| (0.02 * 1000_f32.powf(random.f32().powi(6)), random_vector(&mut random) * 6.0)),
    );
    let mut world = weightless((0..).zip(&balls).map(|(id, &(radius, position))| ball(id, radius, position)));
    let contacts = world.run(1).contacts_blocking().unwrap();
    let gap = |[a, b]: [u64; 2]| {
        balls[a as usize].1.distance(balls[b as usize].1) - balls[a as usize].0 - balls[b as usize].0
    };
    let mut found = Vec::from_iter(
        contacts.iter().map(|contact| contact.ids).filter(|&ids| gap(ids) < -0.005).map(|[a, b]| [a.min(b), a.max(b)]),
    );
    found.sort_unstable();
    let wanted =
        Vec::from_iter((0..1500).flat_map(|a| (a + 1..1500).map(move |b| [a, b])).filter(|&ids| gap(ids) < -0.005));
    assert!(wanted.len() > 1000);
    assert!(found == wanted, "found {} of {}", found.len(), wanted.len());
}
