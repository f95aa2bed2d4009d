//! What things are made of.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::{
    breaking::Fracture,
    check,
    error::{Error, Result, Within},
    named::NameOrTable,
};

/// The physical properties of a material.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Material {
    /// In kg/m³.
    pub density: f32,
    /// Coulomb's coefficient. A contact takes the geometric mean of its two materials'.
    pub friction: f32,
    /// The share of speed kept in a bounce. A contact takes the larger one.
    pub restitution: f32,
    /// The torque against rolling, per unit of load and radius. A contact takes the larger one.
    pub rolling_resistance: f32,
    /// The rate at which speed is lost, in 1/s.
    pub linear_damping: f32,
    /// The rate at which spin is lost, in 1/s.
    pub angular_damping: f32,
    /// The most impulse that one contact takes in one step, in N s. Past it the contact gives way.
    pub yield_impulse: Option<f32>,
    /// The share of a contact's impulse that the other body feels. At 0 this material pushes nothing.
    pub push_scale: f32,
    /// For drawing, in sRGB.
    pub color: [u8; 3],
    /// Young's modulus, in Pa. The stiffer bonds of a structure take the greater part of a load.
    pub stiffness: f32,
    /// What its bonds bear. Without it they never break.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strength: Option<Strength>,
    /// How it shatters. Without it, it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fracture: Option<Fracture>,
    /// The power of a blast under the radius rule that destroys it. By default it follows from `fracture`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hardness: Option<f32>,
    /// Whether a blast's heat can set it alight.
    pub flammable: bool,
    /// The angle that a pile of it stands at, in degrees.
    pub repose: f32,
    /// Whether it takes the hop away from a body with a bounce profile.
    pub absorbs_bounces: bool,
    /// How it becomes waterlogged. Without it, it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub soaking: Option<Soaking>,
}

/// How a material takes water up while it is wet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Soaking {
    /// What it ends at, in kg/m³.
    pub density: f32,
    /// In kg/m³ a second.
    pub rate: f32,
}

/// The stresses at which a bond breaks, in Pa. One that is left out is never reached.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Strength {
    /// Against being pressed together.
    pub compression: f32,
    /// Against being pulled apart, which bending does to one edge.
    pub tension: f32,
    /// Against being sheared or twisted.
    pub shear: f32,
}

impl Default for Strength {
    fn default() -> Self {
        Self { compression: Self::UNBREAKABLE, tension: Self::UNBREAKABLE, shear: Self::UNBREAKABLE }
    }
}

impl Strength {
    const UNBREAKABLE: f32 = 1e20;

    pub(crate) fn check(&self) -> Result<()> {
        let stresses = [("compression", self.compression), ("tension", self.tension), ("shear", self.shear)];
        stresses.into_iter().try_for_each(|(name, stress)| check::positive(name, stress, 1e-3..=Self::UNBREAKABLE))
    }

    pub(crate) fn weaker(self, other: Self) -> Self {
        Self {
            compression: self.compression.min(other.compression),
            tension: self.tension.min(other.tension),
            shear: self.shear.min(other.shear),
        }
    }

    pub(crate) fn times(self, factor: f32) -> Self {
        Self { compression: self.compression * factor, tension: self.tension * factor, shear: self.shear * factor }
            .weaker(Self::default())
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            density: 1000.0,
            friction: 0.6,
            restitution: 0.0,
            rolling_resistance: 0.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            yield_impulse: None,
            push_scale: 1.0,
            color: [176, 170, 160],
            stiffness: 1e10,
            strength: None,
            fracture: None,
            hardness: None,
            flammable: false,
            repose: 35.0,
            absorbs_bounces: false,
            soaking: None,
        }
    }
}

impl Material {
    /// The materials that every world knows by name.
    pub fn built_in() -> &'static BTreeMap<Arc<str>, Material> {
        static TABLE: LazyLock<BTreeMap<Arc<str>, Material>> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../assets/materials.json")).expect("a test reads this file")
        });
        &TABLE
    }

    pub(crate) fn hardness(&self) -> Option<f32> {
        self.hardness.or(self.fracture.map(|fracture| 0.4 * fracture.toughness.sqrt()))
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::positive("hardness", self.hardness.unwrap_or(1.0), 0.0..=check::STRONGEST)?;
        check::positive("density", self.density, 1e-3..=1e9)?;
        check::between("friction", self.friction, 0.0..=100.0)?;
        check::between("restitution", self.restitution, 0.0..=1.0)?;
        check::between("rolling_resistance", self.rolling_resistance, 0.0..=0.5)?;
        check::between("linear_damping", self.linear_damping, 0.0..=1000.0)?;
        check::between("angular_damping", self.angular_damping, 0.0..=1000.0)?;
        check::between("push_scale", self.push_scale, 0.0..=1.0)?;
        let Soaking { density, rate } = self.soaking.unwrap_or(Soaking { density: 1.0, rate: 1.0 });
        check::positive("soaking.density", density, 1e-3..=1e9).and(check::positive(
            "soaking.rate",
            rate,
            0.0..=1e9,
        ))?;
        check::between("repose", self.repose, 5.0..=70.0)?;
        check::positive("stiffness", self.stiffness, 1e5..=1e13)?;
        self.strength.map_or(Ok(()), |strength| strength.check()).within("strength")?;
        self.fracture.map_or(Ok(()), |fracture| fracture.check()).within("fracture")?;
        self.yield_impulse.map_or(Ok(()), |limit| check::positive("yield_impulse", limit, 0.0..=check::STRONGEST))
    }
}

/// A material's name, or its properties in place.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum MaterialRef {
    /// A built-in material, or one that was added to the world.
    Named(Arc<str>),
    /// A material without a name.
    Inline(Material),
}

impl MaterialRef {
    /// The material's name, if it has one.
    pub fn name(&self) -> Option<&Arc<str>> {
        match self {
            Self::Named(name) => Some(name),
            Self::Inline(_) => None,
        }
    }

    /// Looks among `added` first, then among the built-in materials.
    pub fn resolve(&self, added: &BTreeMap<Arc<str>, Material>) -> Result<Material> {
        match self {
            Self::Inline(material) => material.check().map(|()| *material),
            Self::Named(name) => added.get(name).or(Material::built_in().get(name)).copied().ok_or_else(|| {
                let known: Vec<&str> = added.keys().chain(Material::built_in().keys()).map(|name| &**name).collect();
                Error::invalid("", format_args!("no material is named `{name}`; there are {}", known.join(", ")))
            }),
        }
    }
}

impl Default for MaterialRef {
    fn default() -> Self {
        Self::Inline(Material::default())
    }
}

impl From<&str> for MaterialRef {
    fn from(name: &str) -> Self {
        Self::Named(name.into())
    }
}

impl From<Material> for MaterialRef {
    fn from(material: Material) -> Self {
        Self::Inline(material)
    }
}

impl<'de> Deserialize<'de> for MaterialRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Ok(match NameOrTable::deserialize(deserializer)? {
            NameOrTable::Name(name) => Self::Named(name.into()),
            NameOrTable::Table(material) => Self::Inline(material),
        })
    }
}
