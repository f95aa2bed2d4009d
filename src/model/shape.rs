//! Shapes, and the colliders that place them on a body.

use glam::{Mat3, Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    check,
    error::{Error, Result, Within},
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
    /// Several shapes that move as one.
    Compound {
        /// The parts. Where they overlap, their masses add up.
        parts: Vec<ColliderDef>,
    },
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
}

impl ColliderDef {
    /// A shape at `position`, unrotated, made of the body's material.
    pub fn new(shape: Shape, position: Vec3) -> Self {
        Self { shape, position, rotation: Quat::IDENTITY, material: None }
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
            Self::Compound { parts } => {
                enclose(parts.iter().map(|part| placed_bounds(part.shape.bounds(), part.position, part.rotation)))
            }
        }
    }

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
