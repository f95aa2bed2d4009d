//! Convex solids as lists of faces, which can be cut.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::hull::Hull;
use crate::model::{mass::Distribution, shape::Shape};

/// Round shapes become prisms and domes of this many sides.
const SIDES: u8 = 10;

/// The points whose dot product with `normal` is `offset`.
#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

#[derive(Clone)]
pub struct Face {
    pub plane: Plane,
    /// Counter-clockwise seen from outside.
    pub corners: Vec<Vec3>,
}

#[derive(Clone, Default)]
pub struct Polytope {
    pub faces: Vec<Face>,
}

impl Plane {
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    pub fn height_of(self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// The part of a convex polygon that lies below the plane. Its new corners are added to `crossings`.
    pub fn clip(self, corners: &[Vec3], crossings: &mut Vec<Vec3>) -> Vec<Vec3> {
        let mut kept = Vec::with_capacity(corners.len() + 1);
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (from_height, to_height) = (self.height_of(from), self.height_of(to));
            kept.extend((from_height <= 0.0).then_some(from));
            if (from_height <= 0.0) != (to_height <= 0.0) {
                let crossing = from.lerp(to, from_height / (from_height - to_height));
                kept.push(crossing);
                crossings.extend((from_height <= 0.0).then_some(crossing));
            }
        }
        kept
    }
}

/// Puts the corners of a convex polygon in counter-clockwise order about `normal`.
pub fn sort_around<T>(corners: &mut [T], normal: Vec3, position: impl Fn(&T) -> Vec3) {
    let middle = corners.iter().map(&position).sum::<Vec3>() / corners.len() as f32;
    let across = normal.any_orthonormal_vector();
    let angle = |corner: &T| {
        let arm = position(corner) - middle;
        arm.dot(normal.cross(across)).atan2(arm.dot(across))
    };
    corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
}

fn ring(radius: f32, height: f32) -> impl Iterator<Item = Vec3> {
    let angles = (0..SIDES).map(|side| TAU * f32::from(side) / f32::from(SIDES));
    angles.map(move |angle| vec3(radius * angle.cos(), height, radius * angle.sin()))
}

impl Polytope {
    /// Takes a checked, convex shape. A round one is replaced by facets inside it.
    pub fn of(shape: &Shape) -> Self {
        let rounded = |radius: f32, half_height: f32| {
            let rings = [(0.95, 0.3), (0.55, 0.83)].map(|(out, up)| (out * radius, half_height + up * radius));
            let upper = rings.into_iter().flat_map(|(out, up)| ring(out, up)).chain([Vec3::Y * (half_height + radius)]);
            Self::around(&Vec::from_iter(upper.flat_map(|point| [point, -point])))
        };
        match *shape {
            Shape::Box { half_extents } => Self::cuboid(half_extents),
            Shape::Sphere { radius } => rounded(radius, 0.0),
            Shape::Capsule { radius, half_height } => rounded(radius, half_height),
            Shape::Cylinder { radius, half_height } => {
                Self::around(&Vec::from_iter(ring(radius, half_height).chain(ring(radius, -half_height))))
            }
            Shape::Hull { ref points } => Self::around(points),
            _ => Self::default(),
        }
    }

    pub fn cuboid(half: Vec3) -> Self {
        let face = |normal: Vec3| {
            let right = vec3(normal.z, normal.x, normal.y);
            let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
            let corners = signs.map(|[across, up]| half * (normal + right * across + normal.cross(right) * up));
            Face { plane: Plane::through(half * normal, normal), corners: corners.into() }
        };
        Self { faces: Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(face).collect() }
    }

    pub fn around(points: &[Vec3]) -> Self {
        Hull::around(points).map(|hull| hull.polytope()).unwrap_or_default()
    }

    pub fn placed(mut self, position: Vec3, rotation: Quat) -> Self {
        for Face { plane, corners } in &mut self.faces {
            corners.iter_mut().for_each(|corner| *corner = position + rotation * *corner);
            plane.normal = rotation * plane.normal;
            plane.offset += plane.normal.dot(position);
        }
        self
    }

    /// Each comes once for every face that it is on.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.faces.iter().flat_map(|face| face.corners.iter().copied())
    }

    /// The least and the greatest dot product of its corners with `direction`.
    pub fn span(&self, direction: Vec3) -> (f32, f32) {
        let heights = self.corners().map(|corner| corner.dot(direction));
        heights.fold((f32::MAX, f32::MIN), |(least, most), height| (least.min(height), most.max(height)))
    }

    /// The part below the plane, which may have no faces.
    pub fn below(&self, plane: Plane) -> Self {
        let mut cut = Vec::new();
        let clipped = |face: &Face| Face { plane: face.plane, corners: plane.clip(&face.corners, &mut cut) };
        let mut faces: Vec<Face> = self.faces.iter().map(clipped).collect();
        sort_around(&mut cut, plane.normal, |&corner| corner);
        faces.push(Face { plane, corners: cut });
        faces.retain(|face| face.corners.len() >= 3);
        Self { faces }
    }

    /// At a density of 1.
    pub fn distribution(&self) -> Distribution {
        let fans = self.faces.iter().map(|face| &face.corners);
        Distribution::enclosed_by(fans.flat_map(|fan| fan[1..].windows(2).map(|edge| [fan[0], edge[0], edge[1]])))
    }
}
