//! What weighs on a collider without touching it: items and piles.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat3, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::registry::Registry;
use crate::model::{body::Motion, handle::Key, mass::Distribution};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Payloads {
    /// By collider slot.
    pub all: BTreeMap<u32, Payload>,
    /// Those that have changed, as they were when their bodies were last weighed.
    pub unweighed: BTreeMap<u32, Payload>,
    /// Those whose colliders have gone, been moved or come loose since the last step.
    pub upset: Vec<u32>,
    /// Those that are on a body which is not fixed.
    pub riders: BTreeSet<u32>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Payload {
    pub count: u32,
    /// In kg.
    pub mass: f64,
    /// Mass times position, in the frame of the collider's bounding box.
    pub moment: DVec3,
}

impl Payload {
    pub fn centre(&self) -> DVec3 {
        if self.mass > 0.0 { self.moment / self.mass } else { DVec3::ZERO }
    }
}

impl Payloads {
    pub fn upset(&mut self, collider: u32) {
        self.upset.extend(self.all.contains_key(&collider).then_some(collider));
    }
}

impl Registry {
    /// Adds `count` loads of `mass` in all, or takes them off if those are negative. A collider that is gone has none.
    pub fn load(&mut self, collider: Key, count: i32, mass: f64, point: Vec3) {
        if self.colliders.contains(collider) {
            let payload = self.payloads.all.entry(collider.slot).or_default();
            self.payloads.unweighed.entry(collider.slot).or_insert(*payload);
            payload.count = payload.count.saturating_add_signed(count);
            (payload.mass, payload.moment) = (payload.mass + mass, payload.moment + point.as_dvec3() * mass);
            if payload.count == 0 {
                self.payloads.all.remove(&collider.slot);
            }
        }
    }

    pub fn note_rider(&mut self, collider: u32) {
        let rides = self.payloads.all.contains_key(&collider)
            && self.bodies[self.colliders[collider].body].motion != Motion::Fixed;
        _ = if rides { self.payloads.riders.insert(collider) } else { self.payloads.riders.remove(&collider) };
    }

    /// In its body's frame, as one point.
    pub fn payload_of(&self, collider: u32) -> Distribution {
        let Some(payload) = self.payloads.all.get(&collider) else { return Distribution::EMPTY };
        let record = &self.colliders[collider];
        let centre = payload.centre() + record.form.outline(&self.geometry).0.as_dvec3();
        Distribution { mass: payload.mass.max(0.0), centre, spread: DMat3::ZERO }
            .placed(record.position, record.rotation)
    }
}
