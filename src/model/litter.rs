//! What lies about after a collapse, and how it is cleaned up.

use std::sync::Arc;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{check, error::Result};

/// The classes of what clean-up takes, in the order in which a budget takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LitterClass {
    /// Broken items.
    Trash,
    /// Rotting remains.
    Remains,
    /// Pieces of what broke, and piles.
    Debris,
}

/// When litter goes by itself. By default it never does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Cleanup {
    /// How long broken items lie, in s.
    pub trash_lifetime: Option<f32>,
    /// How long rotting remains lie, in s.
    pub remains_lifetime: Option<f32>,
    /// How long debris lies, and a pile that nothing is added to, in s.
    pub debris_lifetime: Option<f32>,
    /// The most items and bodies of litter that may lie about. The oldest trash goes first, and debris last.
    pub budget: Option<u32>,
}

impl Cleanup {
    pub(crate) fn lifetimes(&self) -> [(LitterClass, &'static str, Option<f32>); 3] {
        [
            (LitterClass::Trash, "trash_lifetime", self.trash_lifetime),
            (LitterClass::Remains, "remains_lifetime", self.remains_lifetime),
            (LitterClass::Debris, "debris_lifetime", self.debris_lifetime),
        ]
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.lifetimes()
            .into_iter()
            .try_for_each(|(_, name, time)| check::between(name, time.unwrap_or(0.0), 0.0..=1e9))
    }
}

/// A sphere.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Area {
    /// Its middle.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// In m.
    pub radius: f32,
}

impl Area {
    /// The sphere of this radius about `position`.
    pub fn new(position: impl Into<Vec3>, radius: f32) -> Self {
        Self { position: position.into(), radius }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::vector("position", self.position, check::FARTHEST)?;
        check::size("radius", self.radius)
    }
}

/// What a scavenger takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Appetite {
    /// Where from.
    pub area: Area,
    /// By default, every class.
    #[serde(default)]
    pub class: Option<LitterClass>,
    /// The most that it takes, in kg, from the oldest on. By default, all.
    #[serde(default)]
    pub mass: Option<f32>,
}

impl Appetite {
    pub(crate) fn check(&self) -> Result<()> {
        super::error::Within::within(self.area.check(), "area")?;
        check::between("mass", self.mass.unwrap_or(0.0), 0.0..=check::STRONGEST)
    }
}

/// How much of one thing lies in an area.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Litter {
    /// Its class.
    pub class: LitterClass,
    /// The kind of items, or else the material's name.
    pub name: Option<Arc<str>>,
    /// Whether it is in piles.
    pub piled: bool,
    /// How many items or bodies that is; 0 in piles.
    pub count: u32,
    /// In kg.
    pub mass: f64,
    /// The step since which the oldest of it has lain.
    pub since: u64,
}

/// Why litter was removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Clearing {
    /// Its lifetime was over.
    Expired,
    /// There was more than the budget.
    OverBudget,
    /// The game consumed it.
    Consumed,
}

/// All that piles hold of one material.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Piled {
    /// Its name; none for an inline one.
    pub material: Option<Arc<str>>,
    /// Its mass.
    pub milligrams: u64,
}
