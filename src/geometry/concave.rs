//! Cuts a closed concave mesh into convex hulls.

use glam::Vec3;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

use super::hull::Hull;
use crate::model::{
    error::{Error, Result},
    shape::Shape,
};

const MOST_PARTS: u32 = 32;
/// Voxels along the longest side.
const RESOLUTION: u32 = 48;

pub fn decompose(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Vec<Shape>> {
    let used: Vec<Vec3> = triangles.as_flattened().iter().map(|&index| vertices[index as usize]).collect();
    Hull::around(&used)?;
    let parameters = VHACDParameters { resolution: RESOLUTION, max_convex_hulls: MOST_PARTS, ..Default::default() };
    let hulls =
        VHACD::decompose(&parameters, vertices, triangles, true).compute_exact_convex_hulls(vertices, triangles);
    let solid = hulls.into_iter().filter(|(points, _)| Hull::around(points).is_ok());
    let parts: Vec<Shape> = solid.map(|(points, _)| Shape::hull(points)).collect();
    if parts.is_empty() { Err(Error::invalid("", "must enclose a volume")) } else { Ok(parts) }
}
