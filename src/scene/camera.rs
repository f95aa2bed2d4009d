//! Where a scene is seen from.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Scene;
use crate::model::{
    check,
    error::{Error, Result, Within},
};

/// A point of view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    /// Where it is.
    #[schemars(with = "[f32; 3]")]
    pub eye: Vec3,
    /// What it looks at.
    #[schemars(with = "[f32; 3]")]
    pub target: Vec3,
}

/// A place on the camera's tour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stop {
    /// When it is reached. Each comes after the one before.
    pub step: u64,
    /// The view from there.
    pub camera: Camera,
}

impl Camera {
    /// A view of the whole box between two corners.
    pub fn framing(lower: Vec3, upper: Vec3) -> Self {
        let target = lower.midpoint(upper).with_y(lower.y + 0.35 * (upper.y - lower.y));
        Self { eye: target + Vec3::new(0.6, 0.42, 0.75) * (1.3 * lower.distance(upper) + 1.0), target }
    }

    pub(super) fn check(&self) -> Result<()> {
        check::vector("eye", self.eye, check::FARTHEST)?;
        check::vector("target", self.target, check::FARTHEST)
    }
}

impl Stop {
    pub(super) fn check_after(&self, before: Option<&Self>) -> Result<()> {
        let earliest = before.map_or(0, |before| before.step);
        if self.step <= earliest {
            return Err(Error::invalid("step", format_args!("must be greater than {earliest}, got {}", self.step)));
        }
        self.camera.check().within("camera")
    }
}

impl Scene {
    /// Where the camera is on its tour after that many steps. It eases from each stop to the next.
    /// Call it only on a scene that builds.
    pub fn camera_at(&self, steps: f64) -> Camera {
        let first = || {
            self.camera.unwrap_or_else(|| {
                let (lower, upper) = self.bounds();
                Camera::framing(lower, upper)
            })
        };
        let passed = self.tour.partition_point(|stop| stop.step as f64 <= steps);
        let from = self.tour[..passed].last().copied().unwrap_or_else(|| Stop { step: 0, camera: first() });
        let Some(to) = self.tour.get(passed) else { return from.camera };
        let share = ((steps - from.step as f64) / (to.step - from.step) as f64).max(0.0) as f32;
        let eased = share * share * (3.0 - 2.0 * share);
        Camera {
            eye: from.camera.eye.lerp(to.camera.eye, eased),
            target: from.camera.target.lerp(to.camera.target, eased),
        }
    }
}
