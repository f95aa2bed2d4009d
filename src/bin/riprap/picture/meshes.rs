//! The triangles that shapes are drawn with. The shader scales them to each collider.

use std::{
    f32::consts::{FRAC_PI_2, TAU},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use bytemuck::{Pod, Zeroable};
use riprap::{ColliderInfo, Shape, glam::Vec3};

const AROUND: u32 = 20;
const RINGS_PER_CAP: u32 = 6;

/// `Vertex` in `shaders/viewer/scene.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Vertex {
    by_extent: Vec3,
    by_radius: Vec3,
    normal: Vec3,
    has_edges: f32,
}

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

/// Shapes with equal keys are drawn with one mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MeshKey {
    Box,
    Round,
    Cylinder,
    /// A hull or mesh, by its geometry; for a heightfield, which can be edited, a hash of that too.
    Own(u64, u64),
}

impl MeshKey {
    pub fn of(collider: &ColliderInfo) -> Self {
        match (collider.shape, collider.geometry) {
            (Shape::Heightfield(field), Some(geometry)) => {
                let contents = (bytemuck::cast_slice::<_, u8>(&field.heights), &field.holes);
                Self::Own(geometry, BuildHasherDefault::<DefaultHasher>::default().hash_one(contents))
            }
            (_, Some(geometry)) => Self::Own(geometry, 0),
            (Shape::Sphere { .. } | Shape::Capsule { .. }, _) => Self::Round,
            (Shape::Cylinder { .. }, _) => Self::Cylinder,
            _ => Self::Box,
        }
    }
}

impl Mesh {
    pub fn of(key: MeshKey, collider: &ColliderInfo) -> Self {
        match key {
            MeshKey::Box => Self::cube(),
            MeshKey::Round => Self::round(),
            MeshKey::Cylinder => Self::cylinder(),
            MeshKey::Own(..) => Self::faceted(collider),
        }
    }

    /// An open surface gets a back as well.
    fn faceted(collider: &ColliderInfo) -> Self {
        let mut triangles = collider.shape.triangles();
        if !matches!(collider.shape, Shape::Hull { .. }) {
            triangles.extend(triangles.clone().into_iter().map(|[a, b, c]| [a, c, b]));
        }
        let facet = |corners @ [a, b, c]: [Vec3; 3]| {
            let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
            corners.map(|corner| Vertex {
                by_extent: (corner - collider.centre) / collider.half_extents,
                normal,
                ..Vertex::default()
            })
        };
        let vertices: Vec<Vertex> = triangles.into_iter().flat_map(facet).collect();
        Self { indices: (0..vertices.len() as u32).collect(), vertices }
    }

    fn cylinder() -> Self {
        let mut mesh = Self::default();
        // From the middle of the bottom, over the side, to the middle of the top: radius and height.
        let outline = [[0.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, 1.0]];
        for band in 0..3 {
            mesh.add_sheet(AROUND, 1, |column, row| {
                let [radius, height] = outline[band + row as usize];
                let normal = if band == 1 { outward(column) } else { Vec3::Y * height };
                Vertex { by_extent: outward(column) * radius + Vec3::Y * height, normal, ..Vertex::default() }
            });
        }
        mesh
    }

    /// Adds a sheet of quads. Seen from outside, columns run to the right and rows upward.
    fn add_sheet(&mut self, columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> Vertex) {
        let first = self.vertices.len() as u32;
        for row in 0..=rows {
            for column in 0..=columns {
                self.vertices.push(vertex(column, row));
                if column < columns && row < rows {
                    let (here, above) = (first + row * (columns + 1) + column, columns + 1);
                    self.indices.extend([0, 1, above + 1, 0, above + 1, above].map(|offset| here + offset));
                }
            }
        }
    }

    pub fn cube() -> Self {
        let mut mesh = Self::default();
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let right = Vec3::new(normal.z, normal.x, normal.y);
            mesh.add_sheet(1, 1, |column, row| {
                let by_extent =
                    normal + right * (2.0 * column as f32 - 1.0) + normal.cross(right) * (2.0 * row as f32 - 1.0);
                Vertex { by_extent, normal, has_edges: 1.0, ..Vertex::default() }
            });
        }
        mesh
    }

    /// A sphere whose two halves move apart to make a capsule.
    fn round() -> Self {
        let mut mesh = Self::default();
        mesh.add_sheet(AROUND, 2 * RINGS_PER_CAP + 1, |column, row| {
            let is_upper = row > RINGS_PER_CAP;
            let latitude = FRAC_PI_2 * ((row - u32::from(is_upper)) as f32 / RINGS_PER_CAP as f32 - 1.0);
            let normal = outward(column) * latitude.cos() + Vec3::Y * latitude.sin();
            let pole = if is_upper { Vec3::Y } else { Vec3::NEG_Y };
            Vertex { by_extent: pole, by_radius: normal - pole, normal, has_edges: 0.0 }
        });
        mesh
    }
}

fn outward(column: u32) -> Vec3 {
    let (sine, cosine) = (TAU * column as f32 / AROUND as f32).sin_cos();
    Vec3::new(sine, 0.0, cosine)
}
