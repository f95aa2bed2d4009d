//! Bodies, as they are defined and as they are read back.

use std::sync::Arc;

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    bounce::{self, Bounce},
    check,
    error::{Result, Within},
    handle::BodyHandle,
    material::MaterialRef,
    shape::Shape,
};

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Motion {
    /// Gravity, contacts and impulses.
    #[default]
    Dynamic,
    /// Nothing.
    Fixed,
    /// It keeps the velocity that it is given, and pushes dynamic bodies out of its way.
    Kinematic,
}

/// A body to spawn. It is also the form of a body in a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BodyDef {
    /// Your own name for it: unique in the world, and below 2^63.
    pub id: u64,
    /// Its form.
    pub shape: Shape,
    /// What moves it.
    #[serde(default)]
    pub motion: Motion,
    /// Of its own origin, in m.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// A quaternion, `[x, y, z, w]`.
    #[serde(default)]
    #[schemars(with = "[f32; 4]")]
    pub rotation: Quat,
    /// Of its centre of mass, in m/s. A fixed body ignores it.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub velocity: Vec3,
    /// In world axes, in rad/s. A fixed body ignores it.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub angular_velocity: Vec3,
    /// What it is made of.
    #[serde(default)]
    pub material: MaterialRef,
    /// Multiplies gravity for this body.
    #[serde(default = "one")]
    pub gravity_scale: f32,
    /// Whether it may sleep.
    #[serde(default = "yes")]
    pub can_sleep: bool,
    /// Whether nothing can make it turn.
    #[serde(default)]
    pub lock_rotation: bool,
    /// What it collides with.
    #[serde(default)]
    pub layers: Layers,
    /// Whether it only reports what enters and leaves it, and stops nothing.
    #[serde(default)]
    pub sensor: bool,
    /// Whether it raises events when it begins and ends to touch other bodies.
    #[serde(default)]
    pub report_touch: bool,
    /// Whether it raises events when it falls asleep and wakes.
    #[serde(default = "yes")]
    pub report_sleep: bool,
    /// The name of the part list that it breaks into. Without one it shatters as its material does.
    #[serde(default)]
    pub parts: Option<Arc<str>>,
    /// Whether it takes no damage.
    #[serde(default)]
    pub immune: bool,
    /// Whether it is litter, which clean-up and, if it is small, a pile may take.
    #[serde(default)]
    pub debris: bool,
    /// How it bounces when thrown. In a scene file, a preset's name will do.
    #[serde(default, deserialize_with = "bounce::preset_or_table")]
    #[schemars(with = "Option<bounce::BounceRef>")]
    pub bounce: Option<Bounce>,
}

/// Collision layers, as bits. Two colliders meet only if each is a member of a layer that the other collides with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Layers {
    /// By default, the first layer.
    pub member_of: u32,
    /// By default, all.
    pub collides_with: u32,
}

impl Default for Layers {
    fn default() -> Self {
        Self { member_of: 1, collides_with: u32::MAX }
    }
}

fn one() -> f32 {
    1.0
}

fn yes() -> bool {
    true
}

impl BodyDef {
    /// A dynamic body of the default material, at rest at the origin.
    pub fn new(id: u64, shape: Shape) -> Self {
        Self {
            id,
            shape,
            motion: Motion::Dynamic,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            material: MaterialRef::default(),
            gravity_scale: 1.0,
            can_sleep: true,
            lock_rotation: false,
            layers: Layers::default(),
            sensor: false,
            report_touch: false,
            report_sleep: true,
            parts: None,
            immune: false,
            debris: false,
            bounce: None,
        }
    }

    /// The same body at `position`.
    pub fn at(self, position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// The same body, made of a material or of the one with this name.
    pub fn made_of(self, material: impl Into<MaterialRef>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// The same body, fixed in place.
    pub fn fixed(self) -> Self {
        Self { motion: Motion::Fixed, ..self }
    }

    /// The same body, moving at `velocity`.
    pub fn moving(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::id(self.id)?;
        self.shape.check().within("shape")?;
        check::pose(self.position, self.rotation)?;
        check::vector("velocity", self.velocity, check::FASTEST)?;
        check::vector("angular_velocity", self.angular_velocity, check::FASTEST)?;
        self.bounce.as_ref().map_or(Ok(()), Bounce::check).within("bounce")?;
        check::between("gravity_scale", self.gravity_scale, -1000.0..=1000.0)
    }
}

/// A body or an element as it was read back from the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BodyState {
    /// Its handle. An element has that of the body which it is part of.
    #[serde(skip)]
    pub handle: BodyHandle,
    /// Your id for it.
    pub id: u64,
    /// Of its own origin, in m.
    pub position: Vec3,
    /// Its orientation.
    pub rotation: Quat,
    /// Of its centre of mass, in m/s.
    pub velocity: Vec3,
    /// In world axes, in rad/s.
    pub angular_velocity: Vec3,
    /// In kg.
    pub mass: f32,
    /// Whether it sleeps. A fixed body never does.
    pub asleep: bool,
    /// The share of its volume that is under water, with that of its compartments. An element has that of its body.
    pub submerged: f32,
    /// The vehicle that it is cargo on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub carried_by: Option<u64>,
}

/// Two colliders that touch, as they were read back from the GPU.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The ids of the two bodies.
    pub ids: [u64; 2],
    /// The deepest of its points, in m.
    pub position: Vec3,
    /// From the first body to the second.
    pub normal: Vec3,
    /// The least between the surfaces at the start of the last step, in m; negative if they overlap.
    pub gap: f32,
    /// What the first body exerts on the second, in N. Sleepers keep the force they fell asleep with.
    pub force: Vec3,
    /// The same for the torque about `position`, in N m.
    pub torque: Vec3,
}
