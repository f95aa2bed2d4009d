//! Replaces a body or an element by its pieces.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{World, colliders::check_has_mass};
use crate::{
    assembly::{damage::Condition, shatter::Pattern},
    gpu::shaders as wgsl,
    model::{
        body::{Layers, Motion},
        breaking::PartDef,
        error::Result,
        event::EventKind,
        mass::Distribution,
        material::MaterialRef,
    },
    state::{
        collider::{ColliderRecord, Inherited, Membership},
        commands::Start,
        registry::{BodyRecord, inertia_of},
    },
    structure::Upheaval,
};

/// This share of the blow that breaks a thing drives its pieces apart, at up to this speed, in m/s.
const BURST_SHARE: f32 = 0.05;
const BURST_SPEED: f32 = 5.0;

impl World {
    /// The colliders of each part, in its own frame. What a part leaves open is as on `like`.
    pub(super) fn flatten_parts(
        &mut self,
        parts: &[PartDef],
        like: Option<&ColliderRecord>,
    ) -> Result<Vec<Vec<ColliderRecord>>> {
        let own: MaterialRef = like.map(|like| like.material).unwrap_or_default().into();
        let (layers, report_touch) = like.map_or((Layers::default(), false), |like| (like.layers, like.report_touch));
        let mut counts = Vec::new();
        let records = self.new_colliders(parts.len() as u64 + 1, |registry, records| {
            parts.iter().try_for_each(|part| {
                let (known, material) = (records.len(), part.material.as_ref().unwrap_or(&own));
                registry.flatten(&part.shape, Inherited { material, layers, sensor: false, report_touch }, records)?;
                for record in records[known..]
                    .iter_mut()
                    .filter(|record| record.material_name.is_none() && part.material.is_none())
                {
                    record.material_name = like.and_then(|like| like.material_name.clone());
                }
                counts.push(records.len() - known);
                check_has_mass(Motion::Dynamic, records[known..].iter())
            })
        })?;
        let mut records = records.into_iter();
        Ok(counts.into_iter().map(|count| records.by_ref().take(count).collect()).collect())
    }

    /// None for an object with a part list, and for a compound.
    pub(super) fn pattern_for(&mut self, object: u32) -> Option<Arc<Pattern>> {
        let registry = &self.ledger.registry;
        let record = &registry.colliders[object];
        let is_single = record.element.is_some() || registry.bodies[record.body].colliders.len() == 1;
        let fracture = record.material.fracture.filter(|_| is_single && registry.condition(record).parts.is_none())?;
        Some(self.patterns.of(record.form.shape(&registry.geometry), fracture, registry.id_of_collider(object)))
    }

    /// In the frame of the object's body. A compound without a part list comes apart into its colliders.
    fn parts_of(&mut self, object: u32) -> Result<Vec<(PartDef, Vec<ColliderRecord>)>> {
        let registry = &self.ledger.registry;
        let record = registry.colliders[object].clone();
        let (condition, siblings) =
            (registry.condition(&record).clone(), registry.bodies[record.body].colliders.clone());
        let mut pose = (record.position, record.rotation);
        let parts: Arc<[PartDef]> = if let Some(name) = &condition.parts {
            pose = if record.element.is_some() { pose } else { (Vec3::ZERO, Quat::IDENTITY) };
            Arc::clone(registry.part_lists.get(name)?)
        } else if let Some(pattern) = self.pattern_for(object) {
            let ready = pattern.pieces().iter().map(|(part, cooked)| (part.shape.clone(), cooked.clone()));
            self.ledger.registry.geometry.ready = ready.collect();
            pattern.pieces().iter().map(|(part, _)| part.clone()).collect()
        } else {
            return self.colliders_as_parts(&siblings);
        };
        let placed = |part: &PartDef| PartDef {
            position: pose.0 + pose.1 * part.position,
            rotation: pose.1 * part.rotation.normalize(),
            ..part.clone()
        };
        Ok(parts.iter().map(placed).zip(self.flatten_parts(&parts, Some(&record))?).collect())
    }

    fn colliders_as_parts(&mut self, colliders: &[u32]) -> Result<Vec<(PartDef, Vec<ColliderRecord>)>> {
        self.check_room(self.needs(colliders.len() as u64, colliders.len() as u64, 0), || "the pieces".to_owned())?;
        let registry = &self.ledger.registry;
        let all = Vec::from_iter(colliders.iter().map(|&slot| registry.colliders[slot].clone()));
        let part = |own: ColliderRecord| {
            let shape = own.form.shape(&self.ledger.registry.geometry).clone();
            let part = PartDef { rotation: own.rotation, ..PartDef::new(shape, own.position) };
            Ok((part.clone(), self.flatten_parts(&[part], Some(&own))?.concat()))
        };
        all.into_iter().filter(|own| !own.sensor && !own.is_surface).map(part).collect()
    }

    /// An element that is too small to have pieces only comes loose.
    pub(super) fn break_up(&mut self, object: u32, energy: f32) -> Result<()> {
        let element = self.ledger.registry.colliders[object].element.as_ref();
        let was_bonded = element.is_some_and(Membership::is_held);
        if was_bonded {
            let mut upheaval = Upheaval::default();
            self.tear_out(object, Vec3::ZERO, &mut upheaval);
            self.rehouse(upheaval, Vec::new());
        }
        let parts = self.parts_of(object)?;
        if parts.is_empty() {
            return Ok(());
        }
        let registry = &self.ledger.registry;
        let parent = registry.colliders[object].body;
        let (id, old) = (registry.id_of_collider(object), registry.bodies[parent].clone());

        // The parts are made as heavy as the whole, and centred on it. Then they can take its momenta.
        let weigh = |(part, records): &(PartDef, Vec<ColliderRecord>)| {
            registry.distribution_of(records.iter()).0.placed(part.position, part.rotation)
        };
        let spreads = Vec::from_iter(parts.iter().map(weigh));
        let whole = registry.distribution_of(old.colliders.iter().map(|&slot| &registry.colliders[slot])).0;
        let together = spreads.iter().fold(Distribution::EMPTY, |sum, &own| sum.joined(own));
        let (scale, shift) = (whole.mass / together.mass, (whole.centre - together.centre).as_vec3());
        let mass = inertia_of(Distribution { centre: whole.centre, ..together.scaled(scale) }, old.lock_rotation);
        let kept = if old.motion == Motion::Dynamic { wgsl::KEEP_ANGULAR_MOMENTUM } else { wgsl::KEEP_VELOCITIES };
        self.commands.set_mass(parent, &mass, kept);

        // Flying straight out from the centre of mass adds to neither momentum.
        let arms = Vec::from_iter(spreads.iter().map(|own| (own.centre - together.centre).as_vec3()));
        let spread: f32 =
            arms.iter().zip(&spreads).map(|(arm, own)| (own.mass * scale) as f32 * arm.length_squared()).sum();
        let farthest = arms.iter().fold(1e-6, |most, arm| arm.length().max(most));
        let rate = (2.0 * BURST_SHARE * energy / spread).sqrt().min(BURST_SPEED / farthest);

        // The pieces of a wall must not stay where they are, and go on bearing its load.
        let slipping = old.slipping.or(was_bonded.then_some(0));
        let mut pieces = Vec::new();
        for ((part, mut records), arm) in parts.into_iter().zip(arms) {
            records.iter_mut().for_each(|record| record.material.density *= scale as f32);
            let id = self.ledger.registry.make_id();
            let BodyRecord { gravity_scale, can_sleep, report_sleep, .. } = old;
            let condition =
                Condition::new(&part.parts, part.immune, !(part.keep || part.immune) && part.parts.is_none());
            let record = BodyRecord {
                gravity_scale,
                can_sleep,
                report_sleep,
                condition,
                ..BodyRecord::new(id, Motion::Dynamic)
            };
            let start =
                Start { pose: (part.position + shift, part.rotation), velocities: [arm * rate, Vec3::ZERO], flags: 0 };
            let body = self.create(record, start).slot();
            self.attach(body, records, wgsl::KEEP_VELOCITIES);
            self.commands.inherit(body, parent);
            slipping.into_iter().for_each(|passing| self.let_slip(body, passing));
            pieces.push(id);
        }
        let color = self.ledger.registry.colliders[object].material.color;
        self.raise_breaking_dust(parent, whole.centre.as_vec3(), farthest, color);
        self.ledger.announce(EventKind::Broke { id, pieces });
        self.take_away(parent);
        self.limit_rounds();
        Ok(())
    }
}
