//! Joints, as they are defined and as they are read back.

use std::f32::consts::PI;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    check,
    error::{Error, Result},
    handle::JointHandle,
};

/// How a joint lets its bodies move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum JointKind {
    /// Not at all.
    Weld,
    /// They turn freely about the anchor. Limits and motor act on the twist about the axis.
    Ball,
    /// They turn about the axis.
    Hinge,
    /// They slide along the axis.
    Slider,
    /// Their anchors stay within a distance. Limits and motor act on that distance.
    Rope,
}

/// Drives a joint at a speed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Motor {
    /// In rad/s, or in m/s for a slider or rope. At 0 the motor is a brake.
    pub speed: f32,
    /// The most torque that it has, in N m, or force, in N.
    pub max_effort: f32,
}

/// A joint to add. It is also the form of a joint in a scene file.
///
/// Anchors and axis are in the world, as the bodies lie when it is added. Angles and slides count from there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JointDef {
    /// Your own name for it, which no body or other joint has.
    pub id: u64,
    /// How it lets the bodies move.
    pub kind: JointKind,
    /// The id of one body.
    pub body: u64,
    /// The id of the other. Without one, the body is jointed to the world.
    #[serde(default)]
    pub to: Option<u64>,
    /// Where it holds `body`.
    #[schemars(with = "[f32; 3]")]
    pub anchor: Vec3,
    /// Where it holds `to`. By default at `anchor`; a rope needs its own.
    #[serde(default)]
    #[schemars(with = "Option<[f32; 3]>")]
    pub to_anchor: Option<Vec3>,
    /// What it turns about or slides along. By default, y.
    #[serde(default = "up")]
    #[schemars(with = "[f32; 3]")]
    pub axis: Vec3,
    /// The least and greatest angle, in radians, or distance, in m. A rope's default is up to its length now.
    #[serde(default)]
    pub limits: Option<[f32; 2]>,
    /// How far a ball joint's axis may swing, in radians.
    #[serde(default)]
    pub swing_limit: Option<f32>,
    /// What drives it.
    #[serde(default)]
    pub motor: Option<Motor>,
    /// It breaks when it carries more than this over a step, in N.
    #[serde(default)]
    pub breaking_force: Option<f32>,
    /// The same for torque, in N m.
    #[serde(default)]
    pub breaking_torque: Option<f32>,
    /// Whether the two bodies collide with each other. By default, only a rope's do.
    #[serde(default)]
    pub collide: Option<bool>,
}

fn up() -> Vec3 {
    Vec3::Y
}

impl JointDef {
    /// A joint without limits, motor or breaking load, whose axis is y.
    pub fn new(id: u64, kind: JointKind, body: u64, to: Option<u64>, anchor: impl Into<Vec3>) -> Self {
        Self {
            id,
            kind,
            body,
            to,
            anchor: anchor.into(),
            to_anchor: None,
            axis: up(),
            limits: None,
            swing_limit: None,
            motor: None,
            breaking_force: None,
            breaking_torque: None,
            collide: None,
        }
    }

    pub(crate) fn lets_collide(&self) -> bool {
        self.collide.unwrap_or(self.kind == JointKind::Rope)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::id(self.id)?;
        check::vector("anchor", self.anchor, check::FARTHEST)?;
        check::vector("to_anchor", self.to_anchor.unwrap_or_default(), check::FARTHEST)?;
        check::direction("axis", self.axis)?;
        let refusals = [
            ("to", self.to == Some(self.body), "must be another body than `body`"),
            ("to_anchor", self.kind == JointKind::Rope && self.to_anchor.is_none(), "must be given for a rope"),
            ("limits", self.kind == JointKind::Weld && self.limits.is_some(), "cannot be given for a weld"),
            ("motor", self.kind == JointKind::Weld && self.motor.is_some(), "cannot be given for a weld"),
            ("swing_limit", self.kind != JointKind::Ball && self.swing_limit.is_some(), "is for a ball joint only"),
        ];
        if let Some((field, _, problem)) = refusals.into_iter().find(|&(_, applies, _)| applies) {
            return Err(Error::invalid(field, problem));
        }

        if let Some([least, greatest]) = self.limits {
            let (lowest, highest) = match self.kind {
                JointKind::Rope => (0.0, check::FARTHEST),
                JointKind::Slider => (-check::FARTHEST, check::FARTHEST),
                _ => (-PI, PI),
            };
            check::between("limits[0]", least, lowest..=highest)?;
            check::between("limits[1]", greatest, least..=highest)?;
        }
        check::between("swing_limit", self.swing_limit.unwrap_or(0.0), 0.0..=PI)?;
        if let Some(motor) = self.motor {
            check::between("motor.speed", motor.speed, -check::FASTEST..=check::FASTEST)?;
            check::between("motor.max_effort", motor.max_effort, 0.0..=check::STRONGEST)?;
        }
        check::positive("breaking_force", self.breaking_force.unwrap_or(1.0), 0.0..=check::STRONGEST)?;
        check::positive("breaking_torque", self.breaking_torque.unwrap_or(1.0), 0.0..=check::STRONGEST)
    }
}

/// A joint as it was read back from the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct JointState {
    /// Its handle.
    #[serde(skip)]
    pub handle: JointHandle,
    /// Your id for it.
    pub id: u64,
    /// What `to` exerted on `body` over the last step in which they were awake, in N.
    pub force: Vec3,
    /// The same for torque about the anchor, in N m.
    pub torque: Vec3,
    /// The angle or distance that its limits apply to.
    pub position: f32,
}
