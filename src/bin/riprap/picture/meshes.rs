//! The triangles that shapes are drawn with. The shader scales them to each collider.

use std::{
    f32::consts::{FRAC_PI_2, TAU},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
};

use bytemuck::{Pod, Zeroable};
use riprap::{ColliderDef, ColliderInfo, Shape, glam::Vec3};

const AROUND: u32 = 20;
const RINGS_PER_CAP: u32 = 6;

/// `Vertex` in `shaders/viewer/surface.wgsl`.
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

/// A shape, and the box that its mesh is scaled to.
#[derive(Clone, Copy)]
pub struct Outline<'a> {
    pub key: MeshKey,
    shape: &'a Shape,
    centre: Vec3,
    half: Vec3,
}

fn hash_of(contents: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(contents)
}

impl MeshKey {
    fn of_plain(shape: &Shape) -> Option<Self> {
        match shape {
            Shape::Sphere { .. } | Shape::Capsule { .. } => Some(Self::Round),
            Shape::Cylinder { .. } => Some(Self::Cylinder),
            Shape::Box { .. } => Some(Self::Box),
            _ => None,
        }
    }
}

impl<'a> Outline<'a> {
    pub fn of_collider(collider: &ColliderInfo<'a>) -> Self {
        let edits = match collider.shape {
            Shape::Heightfield(field) => {
                hash_of((bytemuck::cast_slice::<_, u8>(&field.heights), &field.holes, collider.centre.y.to_bits()))
            }
            _ => 0,
        };
        let key =
            MeshKey::of_plain(collider.shape).unwrap_or(MeshKey::Own(collider.geometry.unwrap_or_default(), edits));
        Self { key, shape: collider.shape, centre: collider.centre, half: collider.half_extents }
    }

    pub fn of_shape(shape: &'a Shape) -> Self {
        let (lower, upper) = shape.bounds();
        let key = MeshKey::of_plain(shape).unwrap_or_else(|| MeshKey::Own(hash_of(format!("{shape:?}")), 0));
        Self { key, shape, centre: lower.midpoint(upper), half: ((upper - lower) / 2.0).max(Vec3::splat(1e-4)) }
    }
}

impl Mesh {
    pub fn of(outline: &Outline) -> Self {
        match (outline.key, outline.shape) {
            (MeshKey::Box, _) => Self::cube(),
            (MeshKey::Round, _) => Self::round(),
            (MeshKey::Cylinder, _) => Self::cylinder(),
            (_, Shape::Compound { parts }) => Self::joined(parts, outline),
            (_, Shape::Concave { vertices, triangles }) => {
                Self::faceted(&Outline { shape: &Shape::mesh(vertices.clone(), triangles.clone()), ..*outline })
            }
            _ => Self::faceted(outline),
        }
    }

    fn joined(parts: &[ColliderDef], whole: &Outline) -> Self {
        let mut mesh = Self::default();
        for part in parts {
            let (own, rotation) = (Outline::of_shape(&part.shape), part.rotation.normalize());
            let Self { vertices, indices } = Self::of(&own);
            mesh.indices.extend(indices.iter().map(|index| index + mesh.vertices.len() as u32));
            mesh.vertices.extend(vertices.iter().map(|vertex| {
                let place = own.centre + vertex.by_extent * own.half + vertex.by_radius * own.half.x;
                let by_extent = (part.position + rotation * place - whole.centre) / whole.half;
                Vertex { by_extent, normal: rotation * vertex.normal, ..Vertex::default() }
            }));
        }
        mesh
    }

    /// An open surface gets a back as well.
    fn faceted(outline: &Outline) -> Self {
        let mut triangles = outline.shape.triangles();
        if !matches!(outline.shape, Shape::Hull { .. }) {
            triangles.extend(triangles.clone().into_iter().map(|[a, b, c]| [a, c, b]));
        }
        let facet = |corners @ [a, b, c]: [Vec3; 3]| {
            let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
            corners.map(|corner| Vertex {
                by_extent: (corner - outline.centre) / outline.half,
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
    pub fn round() -> Self {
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
