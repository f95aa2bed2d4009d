//! What it takes to break a collider.

use glam::Vec3;

use super::{collider::ColliderRecord, registry::Registry};
use crate::{
    assembly::{damage::Condition, shatter},
    gpu::shaders::{FRAGILE, RESISTED_SHARE, UNYIELDING},
    model::{body::Motion, breaking::Fracture},
};

/// The pressure that breaks a thing of the usual mass, in kg, per unit of its toughness.
const PRESSURE_PER_TOUGHNESS: f32 = 0.25;
const USUAL_MASS: f32 = 100.0;
/// A blast does more to a heavier thing, by this power of its mass, within these bounds.
const BULK_POWER: f32 = 0.1;
const BULKS: [f32; 2] = [0.6, 1.4];
/// The height of a vehicle's flat part, as a share of its width.
const FLAT_PART: f32 = 0.25;

impl Registry {
    /// That of the element or part that a collider is, or else of its body.
    pub fn condition<'a>(&'a self, record: &'a ColliderRecord) -> &'a Condition {
        let own =
            record.element.as_ref().map(|own| &own.condition).or(record.fitting.as_ref().map(|own| &own.condition));
        own.unwrap_or(&self.bodies[record.body].condition)
    }

    /// None for what is too small to come apart.
    fn fracture(&self, record: &ColliderRecord) -> Option<Fracture> {
        let condition = self.condition(record);
        let is_joined = match &record.element {
            Some(element) => element.is_held(),
            None => record.fitting.is_some() || self.bodies[record.body].colliders.len() > 1,
        };
        let is_large = |&fracture: &Fracture| shatter::can_shatter(record.form.outline(&self.geometry).1, fracture);
        let fracture = condition.fracture(&record.material).filter(|_| !record.sensor && !record.is_surface);
        fracture.filter(|fracture| is_joined || condition.parts.is_some() || is_large(fracture))
    }

    /// What a collider adds to the damage that breaks its element or body, in J.
    pub fn toughness(&self, record: &ColliderRecord) -> f32 {
        self.fracture(record).map_or(0.0, |fracture| fracture.toughness * record.volume(&self.geometry))
    }

    /// Blows spare what is fixed in place, unless it is a body with a part list.
    fn is_spared_by_blows(&self, record: &ColliderRecord) -> bool {
        let body = &self.bodies[record.body];
        record
            .element
            .as_ref()
            .map_or(body.motion != Motion::Dynamic && body.condition.parts.is_none(), |own| own.is_anchored)
    }

    /// So do blasts, unless it is as fragile as glass.
    pub fn is_spared_by_blasts(&self, record: &ColliderRecord) -> bool {
        let is_fragile = |fracture: Fracture| fracture.toughness * PRESSURE_PER_TOUGHNESS < FRAGILE;
        self.condition(record).is_immune
            || (self.is_spared_by_blows(record) && !self.fracture(record).is_some_and(is_fragile))
    }

    pub(super) fn least_damage(&self, record: &ColliderRecord) -> f32 {
        let least = RESISTED_SHARE * self.toughness(record);
        if least > 0.0 && !self.is_spared_by_blows(record) { least } else { UNYIELDING }
    }

    /// In Pa; 0 if none does.
    pub(super) fn breaking_pressure(&self, record: &ColliderRecord, mass: f32) -> f32 {
        let bulk = || (mass / USUAL_MASS).powf(BULK_POWER).clamp(BULKS[0], BULKS[1]);
        let fracture = self.fracture(record).filter(|_| !self.is_spared_by_blasts(record));
        // A vehicle's tall part is hollow, and no frailer than a flat one of the same health.
        let tallness = |half: Vec3| (half.y / (FLAT_PART * half.x)).max(1.0);
        let hollowness = record.fitting.as_ref().map_or(1.0, |_| tallness(record.form.outline(&self.geometry).1));
        fracture.map_or(0.0, |fracture| fracture.toughness * hollowness * PRESSURE_PER_TOUGHNESS / bulk())
    }
}
