//! Shapes, and the colliders that place them on a body.

use std::{path::PathBuf, sync::Arc};

use glam::{Mat3, Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    body::Layers,
    check,
    error::{Error, Result, Within},
    heightfield::Heightfield,
    material::MaterialRef,
};

/// The form of a body or collider, about its own origin. Sizes are in m.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Shape {
    /// A box.
    Box {
        /// Half its size along x, y and z.
        #[schemars(with = "[f32; 3]")]
        half_extents: Vec3,
    },
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A cylinder along y with round ends.
    Capsule {
        /// Its radius.
        radius: f32,
        /// Half the length of its straight part.
        half_height: f32,
    },
    /// A cylinder along y.
    Cylinder {
        /// Its radius.
        radius: f32,
        /// Half its length.
        half_height: f32,
    },
    /// The convex hull of some points. One with more than 64 vertices is simplified to that many.
    Hull {
        /// At least four, not all in one plane.
        #[schemars(with = "Vec<[f32; 3]>")]
        points: Arc<[Vec3]>,
    },
    /// A surface of triangles, solid from both sides. It has no mass, so it is for bodies that are not dynamic.
    Mesh {
        /// The corners.
        #[schemars(with = "Vec<[f32; 3]>")]
        vertices: Arc<[Vec3]>,
        /// Indices into `vertices`, counter-clockwise seen from outside. Those without area are ignored.
        triangles: Arc<[[u32; 3]]>,
    },
    /// Terrain. Like a mesh, it has no mass.
    Heightfield(Arc<Heightfield>),
    /// The solid inside a closed mesh, which is cut into convex hulls.
    Concave {
        /// The corners.
        #[schemars(with = "Vec<[f32; 3]>")]
        vertices: Arc<[Vec3]>,
        /// Indices into `vertices`.
        triangles: Arc<[[u32; 3]]>,
    },
    /// A glTF or GLB file. Reading a scene replaces it by what [`Shape::load`] gives.
    Model {
        /// Relative to the scene file.
        file: PathBuf,
        /// What to make of its triangles.
        #[serde(default, rename = "as")]
        used_as: ModelUse,
        /// Multiplies its sizes. By default, 1.
        #[serde(default)]
        scale: Option<f32>,
    },
    /// Several shapes that move as one.
    Compound {
        /// The parts. Where they overlap, their masses add up.
        parts: Vec<ColliderDef>,
    },
}

/// What to make of a model's triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ModelUse {
    /// A [`Shape::Mesh`].
    #[default]
    Mesh,
    /// A [`Shape::Hull`].
    Hull,
    /// A [`Shape::Concave`].
    Concave,
}

/// A shape placed on a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ColliderDef {
    /// Its form.
    pub shape: Shape,
    /// In the body's frame.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// In the body's frame.
    #[serde(default)]
    #[schemars(with = "[f32; 4]")]
    pub rotation: Quat,
    /// The body's material, if none is given.
    #[serde(default)]
    pub material: Option<MaterialRef>,
    /// The body's layers, if none are given.
    #[serde(default)]
    pub layers: Option<Layers>,
    /// Whether it is a sensor; as the body is, if not given. A sensor adds no mass to a solid body.
    #[serde(default)]
    pub sensor: Option<bool>,
}

impl ColliderDef {
    /// A shape at `position`, unrotated, made of the body's material.
    pub fn new(shape: Shape, position: Vec3) -> Self {
        Self { shape, position, rotation: Quat::IDENTITY, material: None, layers: None, sensor: None }
    }
}

impl Shape {
    /// A box with these half extents.
    pub fn cuboid(half_x: f32, half_y: f32, half_z: f32) -> Self {
        Self::Box { half_extents: Vec3::new(half_x, half_y, half_z) }
    }

    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// A capsule along y.
    pub fn capsule(radius: f32, half_height: f32) -> Self {
        Self::Capsule { radius, half_height }
    }

    /// A cylinder along y.
    pub fn cylinder(radius: f32, half_height: f32) -> Self {
        Self::Cylinder { radius, half_height }
    }

    /// The convex hull of some points.
    pub fn hull(points: impl Into<Arc<[Vec3]>>) -> Self {
        Self::Hull { points: points.into() }
    }

    /// A surface of triangles.
    pub fn mesh(vertices: impl Into<Arc<[Vec3]>>, triangles: impl Into<Arc<[[u32; 3]]>>) -> Self {
        Self::Mesh { vertices: vertices.into(), triangles: triangles.into() }
    }

    /// The solid inside a closed mesh.
    pub fn concave(vertices: impl Into<Arc<[Vec3]>>, triangles: impl Into<Arc<[[u32; 3]]>>) -> Self {
        Self::Concave { vertices: vertices.into(), triangles: triangles.into() }
    }

    /// Terrain.
    pub fn heightfield(field: Heightfield) -> Self {
        Self::Heightfield(Arc::new(field))
    }

    /// Several shapes that move as one.
    pub fn compound(parts: impl IntoIterator<Item = ColliderDef>) -> Self {
        Self::Compound { parts: parts.into_iter().collect() }
    }

    /// The lower and upper corner of a box that holds the shape.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let centred = |half: Vec3| (-half, half);
        match self {
            Self::Box { half_extents } => centred(*half_extents),
            Self::Sphere { radius } => centred(Vec3::splat(*radius)),
            Self::Capsule { radius, half_height } => centred(Vec3::Y * half_height + radius),
            Self::Cylinder { radius, half_height } => centred(Vec3::new(*radius, *half_height, *radius)),
            Self::Hull { points: vertices } | Self::Mesh { vertices, .. } | Self::Concave { vertices, .. } => {
                bounds_of(vertices)
            }
            Self::Heightfield(field) => field.bounds(),
            Self::Model { .. } => centred(Vec3::ZERO),
            Self::Compound { parts } => {
                enclose(parts.iter().map(|part| placed_bounds(part.shape.bounds(), part.position, part.rotation)))
            }
        }
    }

    pub(crate) fn is_convex(&self) -> bool {
        matches!(
            self,
            Self::Box { .. } | Self::Sphere { .. } | Self::Capsule { .. } | Self::Cylinder { .. } | Self::Hull { .. }
        )
    }

    /// At least.
    pub(crate) fn collider_count(&self) -> u64 {
        match self {
            Self::Compound { parts } => parts.iter().map(|part| part.shape.collider_count()).sum(),
            _ => 1,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::Box { half_extents } => {
                half_extents.to_array().into_iter().try_for_each(|half| check::size("box.half_extents", half))
            }
            Self::Sphere { radius } => check::size("sphere.radius", *radius),
            Self::Capsule { radius, half_height } => {
                check::size("capsule.radius", *radius)?;
                check::size("capsule.half_height", *half_height)
            }
            Self::Cylinder { radius, half_height } => {
                check::size("cylinder.radius", *radius)?;
                check::size("cylinder.half_height", *half_height)
            }
            Self::Hull { points } if points.len() < 4 => {
                Err(Error::invalid("hull.points", format_args!("must be at least 4, got {}", points.len())))
            }
            Self::Hull { points } => check_points("hull.points", points),
            Self::Mesh { vertices, triangles } => check_triangles(vertices, triangles).within("mesh"),
            Self::Concave { vertices, triangles } => check_triangles(vertices, triangles).within("concave"),
            Self::Heightfield(field) => field.check().within("heightfield"),
            Self::Model { .. } => Err(Error::invalid("model", "must be read with `Shape::load` first")),
            Self::Compound { parts } if parts.is_empty() => Err(Error::invalid("compound.parts", "must not be empty")),
            Self::Compound { parts } => parts
                .iter()
                .enumerate()
                .try_for_each(|(index, part)| part.check().within(format_args!("compound.parts[{index}]"))),
        }
    }
}

impl ColliderDef {
    pub(crate) fn check(&self) -> Result<()> {
        check::pose(self.position, self.rotation)?;
        self.shape.check().within("shape")
    }
}

fn check_points(field: &str, points: &[Vec3]) -> Result<()> {
    check::between(field, points.len(), 0..=3 * check::MOST_TRIANGLES)?;
    let limit = *check::SIZES.end();
    match points.iter().position(|point| !point.abs().cmple(Vec3::splat(limit)).all()) {
        Some(index) => check::vector(&format!("{field}[{index}]"), points[index], limit),
        None => Ok(()),
    }
}

fn check_triangles(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<()> {
    check_points("vertices", vertices)?;
    if !(1..=check::MOST_TRIANGLES).contains(&triangles.len()) {
        return Err(Error::invalid(
            "triangles",
            format_args!("must number from 1 to {}, got {}", check::MOST_TRIANGLES, triangles.len()),
        ));
    }
    match triangles.as_flattened().iter().enumerate().find(|&(_, &index)| index as usize >= vertices.len()) {
        Some((place, index)) => {
            let problem = format_args!("index {index} is out of range: there are {} vertices", vertices.len());
            Err(Error::invalid(format_args!("triangles[{}]", place / 3), problem))
        }
        None => Ok(()),
    }
}

/// The corners of a box around some points.
pub fn bounds_of(points: &[Vec3]) -> (Vec3, Vec3) {
    enclose(points.iter().map(|&point| (point, point)))
}

/// The corners of a box around the given one, once that is moved and turned.
pub fn placed_bounds((lower, upper): (Vec3, Vec3), position: Vec3, rotation: Quat) -> (Vec3, Vec3) {
    let axes = Mat3::from_quat(rotation.normalize());
    let centre = position + axes * lower.midpoint(upper);
    let half = axes.abs() * (upper - lower) / 2.0;
    (centre - half, centre + half)
}

/// The corners of a box around all the given ones.
pub fn enclose(boxes: impl Iterator<Item = (Vec3, Vec3)>) -> (Vec3, Vec3) {
    boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}
