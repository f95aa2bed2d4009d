//! Rays, shape casts and overlaps.

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    check,
    error::{Error, Result, Within},
    handle::{BodyHandle, ColliderHandle},
    shape::Shape,
};

/// A question about the world. With a direction it finds the first hit; without, every collider that it overlaps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Query {
    /// A box, sphere, capsule, cylinder or hull. Without one it is a ray.
    #[serde(default)]
    pub shape: Option<Shape>,
    /// Where it starts.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Of the shape.
    #[serde(default)]
    #[schemars(with = "[f32; 4]")]
    pub rotation: Quat,
    /// Which way it goes. Its length does not matter.
    #[serde(default)]
    #[schemars(with = "Option<[f32; 3]>")]
    pub direction: Option<Vec3>,
    /// How far it goes, in m. By default, across the whole world.
    #[serde(default)]
    pub max_distance: Option<f32>,
    /// What it can find.
    #[serde(default)]
    pub filter: Filter,
}

/// What a query can find. By default, everything but sensors and cubes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    /// A collider must be a member of one of these layers.
    pub layers: u32,
    /// The id of a body to pass through, such as the one that asks.
    pub skip: Option<u64>,
    /// Whether it finds fixed bodies.
    pub fixed: bool,
    /// Whether it finds kinematic bodies.
    pub kinematic: bool,
    /// Whether it finds dynamic bodies.
    pub dynamic: bool,
    /// Whether it finds sensors.
    pub sensors: bool,
    /// Whether it finds collapse cubes, which are dynamic.
    pub cubes: bool,
}

impl Default for Filter {
    fn default() -> Self {
        Self { layers: u32::MAX, skip: None, fixed: true, kinematic: true, dynamic: true, sensors: false, cubes: false }
    }
}

/// What a query found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// Your id for the element, or else for the body.
    pub id: u64,
    /// The body.
    pub body: BodyHandle,
    /// Its collider.
    pub collider: ColliderHandle,
    /// How far the query went, in m. It is 0 for an overlap, and for a query that starts inside.
    pub distance: f32,
    /// On the collider's surface.
    pub position: Vec3,
    /// Out of that surface.
    pub normal: Vec3,
}

impl Query {
    /// The first thing along a ray.
    pub fn ray(origin: impl Into<Vec3>, direction: impl Into<Vec3>) -> Self {
        let (position, direction) = (origin.into(), Some(direction.into()));
        Self {
            shape: None,
            position,
            rotation: Quat::IDENTITY,
            direction,
            max_distance: None,
            filter: Filter::default(),
        }
    }

    /// The first thing that a shape meets as it moves.
    pub fn cast(shape: Shape, position: impl Into<Vec3>, direction: impl Into<Vec3>) -> Self {
        Self { shape: Some(shape), ..Self::ray(position, direction) }
    }

    /// Everything that a shape overlaps.
    pub fn overlap(shape: Shape, position: impl Into<Vec3>) -> Self {
        Self { direction: None, ..Self::cast(shape, position, Vec3::ZERO) }
    }

    /// The same query, going no farther than `distance`.
    pub fn within(self, distance: f32) -> Self {
        Self { max_distance: Some(distance), ..self }
    }

    /// The same query, with a filter.
    pub fn finding(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::pose(self.position, self.rotation)?;
        check::between("max_distance", self.max_distance.unwrap_or(0.0), 0.0..=f32::INFINITY)?;
        self.direction.map(|direction| check::direction("direction", direction)).transpose()?;
        match &self.shape {
            None if self.direction.is_none() => Err(Error::invalid("direction", "must be given for a ray")),
            None => Ok(()),
            Some(shape) if shape.is_convex() => shape.check().within("shape"),
            Some(_) => Err(Error::invalid("shape", "must be a box, sphere, capsule, cylinder or hull")),
        }
    }
}
