//! What an object can take, and what it has taken.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::{breaking::Fracture, material::Material};

/// Of a body, an element or a vehicle's part.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Condition {
    /// The name of its part list.
    pub parts: Option<Arc<str>>,
    pub is_immune: bool,
    pub is_debris: bool,
    /// The damage so far, in J.
    pub wear: f32,
}

impl Condition {
    pub fn new(parts: &Option<Arc<str>>, is_immune: bool, is_debris: bool) -> Self {
        Self { parts: parts.clone(), is_immune, is_debris, wear: 0.0 }
    }

    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// How a part of the object breaks that is made of this material, if it does.
    pub fn fracture(&self, material: &Material) -> Option<Fracture> {
        material.fracture.or(self.parts.as_ref().map(|_| Fracture::default())).filter(|_| !self.is_immune)
    }
}
