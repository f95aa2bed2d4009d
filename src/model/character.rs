//! Characters, as they are defined.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    body::{BodyDef, Layers},
    check,
    error::{Error, Result},
    mass::Distribution,
    material::Material,
    shape::{ColliderDef, Shape},
};

/// An upright capsule that walks. It is a dynamic body, whose origin is at its feet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CharacterDef {
    /// The id of its body.
    pub id: u64,
    /// Of its feet, in m.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Its size and abilities.
    #[serde(default)]
    pub build: Physique,
    /// What it collides with and stands on.
    #[serde(default)]
    pub layers: Layers,
}

/// A character's size and abilities. The default is an adult.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Physique {
    /// In m.
    pub height: f32,
    /// In m.
    pub radius: f32,
    /// In kg.
    pub mass: f32,
    /// It steps onto what is lower than this, in m, and pushes what is higher.
    pub step_height: f32,
    /// The steepest slope that it can walk up, in radians. It slides down steeper ones.
    pub max_slope: f32,
}

impl Default for Physique {
    fn default() -> Self {
        Self { height: 1.8, radius: 0.3, mass: 80.0, step_height: 0.35, max_slope: 0.85 }
    }
}

impl CharacterDef {
    /// An adult with its feet at `position`.
    pub fn new(id: u64, position: impl Into<Vec3>) -> Self {
        Self { id, position: position.into(), build: Physique::default(), layers: Layers::default() }
    }

    /// The capsule, whose flat bottom is a step's height above the feet, and which has no friction.
    pub(crate) fn body(&self) -> Result<BodyDef> {
        let Physique { height, radius, mass, step_height, max_slope } = self.build;
        check::positive("build.height", height, 0.01..=100.0)?;
        check::positive("build.radius", radius, 0.001..=50.0)?;
        check::positive("build.mass", mass, 0.001..=1e6)?;
        check::between("build.step_height", step_height, 0.0..=height)?;
        check::between("build.max_slope", max_slope, 0.0..=1.1)?;
        let half_height = (height - step_height) / 2.0 - radius;
        if half_height < *check::SIZES.start() {
            return Err(Error::invalid("build.height", "must be more than step_height and twice the radius together"));
        }
        // A round bottom would wedge it up ledges that are higher than a step.
        let skirt = ColliderDef::new(Shape::cylinder(radius, radius / 2.0), Vec3::Y * (step_height + radius / 2.0));
        let capsule = ColliderDef::new(Shape::capsule(radius, half_height), Vec3::Y * height.midpoint(step_height));
        let volumes = [
            Distribution::capsule(radius.into(), half_height.into()),
            Distribution::cylinder(radius.into(), (radius / 2.0).into()),
        ];
        let density = mass / (volumes[0].mass + volumes[1].mass) as f32;
        let material = Material { density, friction: 0.0, color: [236, 196, 64], ..Material::default() };
        let body = BodyDef::new(self.id, Shape::compound([capsule, skirt])).at(self.position).made_of(material);
        Ok(BodyDef { can_sleep: false, lock_rotation: true, layers: self.layers, ..body })
    }
}
