//! Turns hulls, meshes and heightfields into the rows that `shaders/shapes` reads.

pub mod concave;
pub mod heightfield;
mod hull;
mod mesh;
pub mod polytope;

use glam::Vec3;
use xxhash_rust::xxh3::Xxh3;

pub use self::hull::MOST_HULL_VERTICES;
use crate::model::{
    error::{Error, Result, Within},
    mass::Distribution,
    shape::Shape,
};

/// Four words of the geometry arena.
pub type Row = [u32; 4];

/// What the host keeps of a shape once its rows are on the GPU.
#[derive(Clone, Debug)]
pub struct Outline {
    /// The middle and half extents of its bounding box. The rows are relative to that middle.
    pub centre: Vec3,
    pub half: Vec3,
    /// At a density of 1.
    pub distribution: Distribution,
}

fn row(vector: Vec3, last: u32) -> Row {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), last]
}

impl Outline {
    fn around((lower, upper): (Vec3, Vec3), distribution: Distribution) -> Self {
        Self { centre: lower.midpoint(upper), half: ((upper - lower) / 2.0).max(Vec3::splat(1e-4)), distribution }
    }
}

/// Whether a shape needs rows at all.
pub fn has_rows(shape: &Shape) -> bool {
    matches!(shape, Shape::Hull { .. } | Shape::Mesh { .. } | Shape::Heightfield(_))
}

/// Takes a checked shape that has rows.
pub fn cook(shape: &Shape, first_bounds: (Vec3, Vec3)) -> Result<(Outline, Vec<Row>)> {
    match shape {
        Shape::Hull { points } => Ok(hull::Hull::around(points).within("hull.points")?.cook()),
        Shape::Mesh { vertices, triangles } => mesh::cook(vertices, triangles).within("mesh.triangles"),
        Shape::Heightfield(field) => Ok(heightfield::cook(field, first_bounds)),
        _ => Err(Error::invalid("", "has no geometry to cook")),
    }
}

/// Equal for shapes that can share their rows.
pub fn fingerprint(points: &[Vec3], triangles: &[[u32; 3]]) -> u64 {
    let mut hasher = Xxh3::new();
    hasher.update(&points.len().to_le_bytes());
    hasher.update(bytemuck::cast_slice(points));
    hasher.update(bytemuck::cast_slice(triangles));
    hasher.digest()
}

impl Shape {
    /// The triangles of a hull, mesh or heightfield as the engine sees it, for drawing. They wind
    /// counter-clockwise seen from outside. Other shapes have none.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        match self {
            Self::Hull { points } => {
                hull::Hull::around(points).map(|hull| hull.corners().collect()).unwrap_or_default()
            }
            Self::Mesh { vertices, triangles } => {
                let corners = |triangle: &[u32; 3]| {
                    triangle.map(|index| vertices.get(index as usize).copied().unwrap_or_default())
                };
                triangles.iter().map(corners).collect()
            }
            Self::Heightfield(field) if field.check().is_ok() => heightfield::triangles(field),
            _ => Vec::new(),
        }
    }
}
