//! The actions of a timeline that build, load and damage.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::structure::{BondDef, ElementDef};

/// More of a structure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    /// The structure's id.
    pub structure: u64,
    /// In its frame.
    #[serde(default)]
    pub elements: Vec<ElementDef>,
    /// Bonds given by hand.
    #[serde(default)]
    pub bonds: Vec<BondDef>,
}

/// An element that might be added.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Proposal {
    /// The structure's id.
    pub structure: u64,
    /// In its frame.
    pub element: ElementDef,
}

/// Damage to a body or an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Damage {
    /// Its id.
    pub id: u64,
    /// In J. By default, as much as it takes to break it.
    pub energy: Option<f32>,
}

/// A lasting force on an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ElementStress {
    /// The element's id.
    pub id: u64,
    /// In N.
    #[schemars(with = "[f32; 3]")]
    pub force: Vec3,
}

/// What a door is to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Door {
    /// The element's id.
    pub id: u64,
    /// Whether it opens or shuts.
    pub open: bool,
}
