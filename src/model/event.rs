//! What a world reports.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::query::Hit;

/// Something that happened in a step. Events name bodies by your ids, even once they are removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The step in which it happened. The first step is 1.
    pub step: u64,
    /// What happened.
    #[serde(flatten)]
    pub kind: EventKind,
}

/// The kinds of event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// Two bodies hit each other.
    Impact {
        /// The two bodies, the lower id first.
        ids: [u64; 2],
        /// What the contact took along its normal in this step, in N s.
        impulse: f32,
        /// How fast they closed, in m/s.
        speed: f32,
        /// Where they hit.
        position: Vec3,
        /// From the first body to the second.
        normal: Vec3,
        /// The names of the two materials; none for an inline one.
        materials: [Option<Arc<str>>; 2],
    },
    /// The step had more impacts than its budget.
    ImpactsThinned {
        /// How many were left out.
        count: u32,
    },
    /// A contact reached its material's `yield_impulse` and gave way.
    Yielded {
        /// The two bodies, the lower id first.
        ids: [u64; 2],
        /// What it took before it gave way, in N s.
        impulse: f32,
    },
    /// Two bodies began to touch, and one of them has `report_touch`.
    TouchBegin {
        /// The two bodies, the lower id first.
        ids: [u64; 2],
    },
    /// They no longer touch.
    TouchEnd {
        /// The two bodies, the lower id first.
        ids: [u64; 2],
    },
    /// A body entered a sensor.
    SensorEnter {
        /// The body that has the sensor.
        sensor: u64,
        /// The body that entered.
        id: u64,
    },
    /// A body left a sensor, or one of them is gone.
    SensorExit {
        /// The body that has the sensor.
        sensor: u64,
        /// The body that left.
        id: u64,
    },
    /// A joint broke. It holds nothing from the next step on.
    JointBroken {
        /// The joint.
        id: u64,
        /// What it carried, in N.
        force: f32,
        /// What it carried, in N m.
        torque: f32,
    },
    /// A character landed, stepped onto another body or left the ground.
    Footing {
        /// The character.
        id: u64,
        /// The body that it now stands on.
        ground: Option<u64>,
    },
    /// A body fell asleep.
    Sleep {
        /// The body.
        id: u64,
    },
    /// A sleeping body woke.
    Wake {
        /// The body.
        id: u64,
    },
    /// A body was removed by a command.
    Removed {
        /// The body.
        id: u64,
    },
    /// A body left the world's bounds or stopped being finite, and was removed.
    LeftWorld {
        /// The body.
        id: u64,
    },
    /// A query in a scene's timeline was answered.
    Answered {
        /// The entry's place in the timeline.
        entry: usize,
        /// What it found.
        hits: Vec<Hit>,
    },
    /// An entry of a scene's timeline could not be carried out.
    Refused {
        /// Which entry, and why.
        reason: String,
    },
}
