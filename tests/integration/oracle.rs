//! Random shapes, each with its twin in parry.

use fastrand::Rng;
use parry3d::shape::SharedShape;

use crate::fixture::*;

pub type Maker = fn(&mut Rng) -> (Shape, SharedShape);

pub const MAKERS: [Maker; 5] = [cuboid, sphere, capsule, cylinder, hull];

fn size(random: &mut Rng) -> f32 {
    0.25 + 0.6 * random.f32()
}

pub fn cuboid(random: &mut Rng) -> (Shape, SharedShape) {
    let [x, y, z] = [(); 3].map(|()| size(random));
    (Shape::cuboid(x, y, z), SharedShape::cuboid(x, y, z))
}

pub fn sphere(random: &mut Rng) -> (Shape, SharedShape) {
    let radius = size(random);
    (Shape::sphere(radius), SharedShape::ball(radius))
}

pub fn capsule(random: &mut Rng) -> (Shape, SharedShape) {
    let (radius, half_height) = (size(random), size(random));
    (Shape::capsule(radius, half_height), SharedShape::capsule_y(half_height, radius))
}

pub fn cylinder(random: &mut Rng) -> (Shape, SharedShape) {
    let (radius, half_height) = (size(random), size(random));
    (Shape::cylinder(radius, half_height), SharedShape::cylinder(half_height, radius))
}

pub fn hull(random: &mut Rng) -> (Shape, SharedShape) {
    let points = Vec::from_iter((0..random.usize(8..24)).map(|_| random_vector(random) * 0.8 + 0.1));
    (Shape::hull(&*points), SharedShape::convex_hull(&points).unwrap())
}
