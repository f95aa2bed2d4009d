//! The host's record of a joint, a character's leg or a wheel, and what the GPU is told of it.

use bytemuck::Zeroable;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    gpu::shaders::{self as wgsl, JointTuning, UNLIMITED},
    model::{
        character::Physique,
        joint::{JointDef, JointKind},
    },
    vehicle::wheel::Axle,
};

#[derive(Clone, Serialize, Deserialize)]
pub struct JointRecord {
    /// The slots of `to`, or 0 for the world, and of `body`.
    pub bodies: [u32; 2],
    /// The colliders of the elements that its ends are fixed to, or 0.
    #[serde(default)]
    pub elements: [u32; 2],
    pub role: Role,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Role {
    Joint {
        def: JointDef,
        /// The body that lists the other as excluded from its collisions, or 0.
        lister: u32,
    },
    Leg(Leg),
    Wheel(Axle),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Leg {
    pub build: Physique,
    pub collider: u32,
    pub walk: Vec3,
    /// A speed, and the step that it is for.
    pub jump: (f32, u64),
    /// The id of the body that it was last reported to stand on.
    pub footing: Option<u64>,
}

impl JointRecord {
    pub fn def(&self) -> Option<&JointDef> {
        match &self.role {
            Role::Joint { def, .. } => Some(def),
            Role::Leg(_) | Role::Wheel(_) => None,
        }
    }

    pub fn lister(&self) -> Option<u32> {
        match self.role {
            Role::Joint { lister, .. } if lister != 0 => Some(lister),
            _ => None,
        }
    }

    /// The body that this joint puts on the excluded list of `body`.
    pub fn excluded_by(&self, body: u32) -> Option<u32> {
        self.bodies.into_iter().find(|&other| other != body && self.lister() == Some(body))
    }

    pub fn kind(&self) -> u32 {
        let unnamed = if matches!(self.role, Role::Wheel(_)) { wgsl::JOINT_WHEEL } else { wgsl::JOINT_LEG };
        self.def().map_or(unnamed, |def| match def.kind {
            JointKind::Weld => wgsl::JOINT_WELD,
            JointKind::Ball => wgsl::JOINT_BALL,
            JointKind::Hinge => wgsl::JOINT_HINGE,
            JointKind::Slider => wgsl::JOINT_SLIDER,
            JointKind::Rope => wgsl::JOINT_ROPE,
        })
    }

    pub fn tuning(&self, next_step: u64) -> JointTuning {
        match &self.role {
            Role::Joint { def, .. } => {
                let length = def.anchor.distance(def.to_anchor.unwrap_or(def.anchor));
                let unlimited = [-UNLIMITED, if def.kind == JointKind::Rope { length } else { UNLIMITED }];
                JointTuning {
                    limits: def.limits.unwrap_or(unlimited),
                    swing_limit: def.swing_limit.unwrap_or(UNLIMITED),
                    motor_speed: def.motor.map_or(0.0, |motor| motor.speed),
                    motor_effort: def.motor.map_or(0.0, |motor| motor.max_effort),
                    breaking_force: def.breaking_force.unwrap_or(UNLIMITED),
                    breaking_torque: def.breaking_torque.unwrap_or(UNLIMITED),
                    ..JointTuning::zeroed()
                }
            }
            Role::Wheel(axle) => axle.tuning(),
            Role::Leg(leg) => JointTuning {
                jump: if leg.jump.1 == next_step { leg.jump.0 } else { 0.0 },
                walk: leg.walk.into(),
                radius: leg.build.radius,
                step_height: leg.build.step_height,
                least_upness: leg.build.max_slope.cos() - 1e-4,
                collider: leg.collider,
                ..JointTuning::zeroed()
            },
        }
    }
}
