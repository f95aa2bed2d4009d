//! How things break into parts.

use std::sync::Arc;

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    check,
    error::{Error, Result, Within},
    material::MaterialRef,
    shape::Shape,
};

/// How a material shatters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fracture {
    /// The damage that breaks it, in J per m³. A blow of under a tenth of that leaves no mark.
    pub toughness: f32,
    /// What it breaks into.
    pub into: Fragments,
    /// No piece is shorter than about this, in m.
    pub smallest: f32,
}

/// The form of a material's pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fragments {
    /// Lumps, about as wide as they are long.
    #[default]
    Chunks,
    /// Slivers along the longest side.
    Splinters,
    /// Flat pieces with sharp corners.
    Shards,
}

impl Default for Fracture {
    fn default() -> Self {
        Self { toughness: 1e5, into: Fragments::Chunks, smallest: 0.2 }
    }
}

/// One of the bodies that an object breaks into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PartDef {
    /// Its form.
    pub shape: Shape,
    /// In the object's frame.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// In the object's frame.
    #[serde(default)]
    #[schemars(with = "[f32; 4]")]
    pub rotation: Quat,
    /// The object's, if none is given.
    #[serde(default)]
    pub material: Option<MaterialRef>,
    /// The name of the part list that it breaks into in turn.
    #[serde(default)]
    pub parts: Option<Arc<str>>,
    /// Whether it takes no damage.
    #[serde(default)]
    pub immune: bool,
    /// Whether it is worth keeping, so that it is no litter. One that is immune or has a part list always is.
    #[serde(default)]
    pub keep: bool,
}

impl Fracture {
    pub(crate) fn check(&self) -> Result<()> {
        check::positive("toughness", self.toughness, 1e-3..=check::STRONGEST)?;
        check::positive("smallest", self.smallest, 0.01..=*check::SIZES.end())
    }
}

impl PartDef {
    /// A shape at `position`, unrotated, made of the object's material.
    pub fn new(shape: Shape, position: impl Into<Vec3>) -> Self {
        Self {
            shape,
            position: position.into(),
            rotation: Quat::IDENTITY,
            material: None,
            parts: None,
            immune: false,
            keep: false,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::pose(self.position, self.rotation)?;
        self.shape.check().within("shape")?;
        match self.shape {
            Shape::Mesh { .. } | Shape::Heightfield(_) => Err(Error::invalid("shape", "must have a volume")),
            _ => Ok(()),
        }
    }
}
