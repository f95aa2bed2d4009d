//! The space that an element fills, and the faces that two of them share.

use std::sync::Arc;

use glam::{Mat3, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    geometry::polytope::{Face, Plane, Polytope},
    model::shape::placed_bounds,
};

/// Faces this close, in m, touch; less for an element that is very thin.
const TOLERANCE: f32 = 1e-3;
/// The cosine between two faces that lie against each other.
const FACING: f32 = -0.9999;

/// In the structure's frame.
#[derive(Clone, Serialize, Deserialize)]
pub struct Solid {
    /// The middle, the axes and the half extents of its bounding box.
    pub centre: Vec3,
    pub rotation: Quat,
    pub half: Vec3,
    /// A hull's points, and where the middle of that box is among them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hull: Option<(Arc<[Vec3]>, Vec3)>,
}

/// A rectangle, or the one with the same area and proportions as some other face.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Section {
    pub centre: Vec3,
    /// Takes x to the normal, which points from the first element to the second.
    pub rotation: Quat,
    /// Its widths along y and z.
    pub size: Vec2,
}

pub enum Meeting {
    Apart,
    Share(Section),
    Overlap,
}

impl Section {
    pub fn normal(&self) -> Vec3 {
        self.rotation * Vec3::X
    }

    /// Of a convex polygon, unless it is narrower than `least`.
    fn of_polygon(corners: &[Vec3], normal: Vec3, least: f32) -> Option<Self> {
        let first = *corners.first()?;
        let across = normal.any_orthonormal_vector();
        let flat = |corner: Vec3| Vec2::new((corner - first).dot(across), (corner - first).dot(normal.cross(across)));
        let products = |point: Vec2| Vec3::new(point.x * point.x, point.y * point.y, point.x * point.y);
        let (mut area, mut moment, mut second) = (0.0, Vec2::ZERO, Vec3::ZERO);
        for (a, b) in corners[1..].windows(2).map(|edge| (flat(edge[0]), flat(edge[1]))) {
            let own = a.perp_dot(b) / 2.0;
            area += own;
            moment += (a + b) * own / 3.0;
            second += (products(a) + products(b) + products(a + b)) * own / 12.0;
        }
        let middle = moment / area;
        let spread = second / area - products(middle);
        let (mean, skew) = (spread.x.midpoint(spread.y), Vec2::new((spread.x - spread.y) / 2.0, spread.z));
        let aspect = ((mean + skew.length()) / (mean - skew.length())).sqrt();
        let size = Vec2::new(area * aspect, area / aspect).map(f32::sqrt);
        // A square has no long side, so one of its edges gives the axes.
        let edges = corners.windows(2).map(|edge| flat(edge[1]) - flat(edge[0]));
        let edge = edges.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        let angle = if aspect < 1.01 { edge.to_angle() } else { skew.to_angle() / 2.0 };
        let in_space = |point: Vec2| across * point.x + normal.cross(across) * point.y;
        let long = in_space(Vec2::from_angle(angle));
        let rotation = || Quat::from_mat3(&Mat3::from_cols(normal, long, normal.cross(long))).normalize();
        (size.y > least).then(|| Self { centre: first + in_space(middle), rotation: rotation(), size })
    }
}

impl Solid {
    pub fn tolerance(&self) -> f32 {
        TOLERANCE.min(0.05 * self.half.min_element()) + 4.0 * f32::EPSILON * self.centre.abs().max_element()
    }

    pub fn bounds(&self) -> (Vec3, Vec3) {
        placed_bounds((-self.half, self.half), self.centre, self.rotation)
    }

    /// How far its bounding box reaches along a unit vector, from end to end.
    pub fn length_along(&self, direction: Vec3) -> f32 {
        2.0 * (self.rotation.inverse() * direction).abs().dot(self.half)
    }

    fn polytope_from(&self, origin: Vec3) -> Polytope {
        let (own, middle) = match &self.hull {
            Some((points, middle)) => (Polytope::around(points), *middle),
            None => (Polytope::cuboid(self.half), Vec3::ZERO),
        };
        own.placed(self.centre - origin - self.rotation * middle, self.rotation)
    }

    pub fn meet(&self, other: &Self) -> Meeting {
        let tolerance = self.tolerance().min(other.tolerance());
        if self.hull.is_none() && other.hull.is_none() && self.rotation == other.rotation {
            return self.meet_aligned(other, tolerance);
        }
        let (own, theirs) = (self.polytope_from(self.centre), other.polytope_from(self.centre));
        for face in &own.faces {
            let gap = theirs.span(face.plane.normal).0 - face.plane.offset;
            let facing = theirs.faces.iter().find(|other| other.plane.normal.dot(face.plane.normal) < FACING);
            match facing {
                Some(facing) if gap.abs() <= tolerance => {
                    let shared = Section::of_polygon(&common_part(face, facing), face.plane.normal, 2.0 * tolerance);
                    let placed = |section: Section| Section { centre: section.centre + self.centre, ..section };
                    return shared.map_or(Meeting::Apart, |section| Meeting::Share(placed(section)));
                }
                _ if gap > tolerance => return Meeting::Apart,
                _ => {}
            }
        }
        let inside =
            |rest: Polytope, face: &Face| rest.below(Plane { offset: face.plane.offset - tolerance, ..face.plane });
        if theirs.faces.iter().fold(own, inside).faces.is_empty() { Meeting::Apart } else { Meeting::Overlap }
    }

    fn meet_aligned(&self, other: &Self, tolerance: f32) -> Meeting {
        let offset = self.rotation.inverse() * (other.centre - self.centre);
        let (lower, upper) = ((offset - other.half).max(-self.half), (offset + other.half).min(self.half));
        let common = upper - lower;
        let axis = common.min_position();
        let (second, third) = ((axis + 1) % 3, (axis + 2) % 3);
        let size = Vec2::new(common[second], common[third]);
        if common[axis] > tolerance {
            return Meeting::Overlap;
        } else if common[axis] < -tolerance || size.min_element() <= 2.0 * tolerance {
            return Meeting::Apart;
        }
        let side = offset[axis].signum();
        let axes = Mat3::from_cols(Vec3::AXES[axis] * side, Vec3::AXES[second] * side, Vec3::AXES[third]);
        let centre = self.centre + self.rotation * lower.midpoint(upper);
        Meeting::Share(Section { centre, rotation: self.rotation * Quat::from_mat3(&axes), size })
    }
}

fn common_part(face: &Face, facing: &Face) -> Vec<Vec3> {
    let edges = facing.corners.iter().zip(facing.corners.iter().cycle().skip(1));
    let sides = edges.map(|(&from, &to)| Plane::through(from, (to - from).cross(facing.plane.normal)));
    sides.fold(face.corners.clone(), |corners, side| side.clip(&corners, &mut Vec::new()))
}
