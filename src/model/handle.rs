//! Generational handles.

use serde::{Deserialize, Serialize};

/// A slot, and which of its successive occupants is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    pub slot: u32,
    pub generation: u32,
}

/// Names a body. It is valid as soon as the body is spawned, and goes stale when it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyHandle(pub(crate) Key);

/// Names one collider of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ColliderHandle(pub(crate) Key);

/// Names a joint. It goes stale when the joint is removed or breaks, or one of its bodies goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointHandle(pub(crate) Key);

impl BodyHandle {
    /// The body's index in the GPU buffers.
    pub fn slot(self) -> u32 {
        self.0.slot
    }
}

impl ColliderHandle {
    /// The collider's index in the GPU buffers.
    pub fn slot(self) -> u32 {
        self.0.slot
    }
}
