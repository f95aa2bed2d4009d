//! The host's record of every body, collider and joint: what they are, but not where, which only the GPU knows.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
    sync::Arc,
};

use bytemuck::Zeroable;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{collider::ColliderRecord, geometry::Geometry, joint::JointRecord, slots::Slots};
use crate::{
    gpu::shaders::Mass,
    model::{
        body::Motion,
        error::{Error, Result},
        handle::{BodyHandle, ColliderHandle, JointHandle},
        mass::Distribution,
        material::Material,
        shape::Shape,
    },
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Registry {
    pub bodies: Slots<BodyRecord>,
    pub colliders: Slots<ColliderRecord>,
    pub joints: Slots<JointRecord>,
    pub geometry: Geometry,
    pub materials: BTreeMap<Arc<str>, Material>,
    pub features: Features,
    /// Counts changes to the colliders.
    pub revision: u64,
    #[serde(skip)]
    pub bodies_by_id: HashMap<u64, BodyHandle>,
    #[serde(skip)]
    pub joints_by_id: HashMap<u64, JointHandle>,
    /// The hulls of the concave meshes so far, by fingerprint.
    #[serde(skip)]
    pub decompositions: HashMap<u64, Arc<[Shape]>>,
}

/// What the world has had so far. Steps leave out the kernels and buffers of the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Features {
    pub bounce: bool,
    /// Hulls or cylinders.
    pub general_shapes: bool,
    /// Meshes or heightfields.
    pub surfaces: bool,
    /// Sensors, touch reports or contacts that yield.
    pub contact_notices: bool,
    pub characters: bool,
}

impl Features {
    pub fn with(self, other: Self) -> Self {
        Self {
            bounce: self.bounce || other.bounce,
            general_shapes: self.general_shapes || other.general_shapes,
            surfaces: self.surfaces || other.surfaces,
            contact_notices: self.contact_notices || other.contact_notices,
            characters: self.characters || other.characters,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BodyRecord {
    pub id: u64,
    pub motion: Motion,
    pub gravity_scale: f32,
    pub lock_rotation: bool,
    pub can_sleep: bool,
    pub report_sleep: bool,
    pub mass: f32,
    pub colliders: Vec<u32>,
    /// A character's leg comes first.
    pub joints: Vec<u32>,
    /// The rows that list the bodies which its joints keep it from colliding with.
    #[serde(skip)]
    pub excluded: Range<u32>,
}

impl Registry {
    pub fn body_slot(&self, handle: BodyHandle) -> Result<u32> {
        self.bodies.contains(handle.0).then_some(handle.0.slot).ok_or(Error::StaleHandle("body"))
    }

    pub fn collider_slot(&self, handle: ColliderHandle) -> Result<u32> {
        self.colliders.contains(handle.0).then_some(handle.0.slot).ok_or(Error::StaleHandle("collider"))
    }

    pub fn joint_slot(&self, handle: JointHandle) -> Result<u32> {
        self.joints.contains(handle.0).then_some(handle.0.slot).ok_or(Error::StaleHandle("joint"))
    }

    /// `field` names the id in the error.
    pub fn body_with_id(&self, field: &str, id: u64) -> Result<BodyHandle> {
        let missing = || Error::invalid(field, format_args!("no body has the id {id}"));
        self.bodies_by_id.get(&id).copied().ok_or_else(missing)
    }

    pub fn check_id_is_free(&self, id: u64) -> Result<()> {
        if self.bodies_by_id.contains_key(&id) || self.joints_by_id.contains_key(&id) {
            return Err(Error::invalid("id", format_args!("{id} is already in use")));
        }
        Ok(())
    }

    pub fn id_of_collider(&self, slot: u32) -> u64 {
        self.bodies[self.colliders[slot].body].id
    }

    pub fn release_until(&mut self, step: u64) {
        self.bodies.release_until(step);
        self.colliders.release_until(step);
        self.joints.release_until(step);
        self.geometry.arena.release_until(step);
    }

    /// Keeps what has been given up from reuse for this many steps longer.
    pub fn postpone_reuse(&mut self, steps: u64) {
        self.bodies.postpone(steps);
        self.colliders.postpone(steps);
        self.joints.postpone(steps);
        self.geometry.arena.postpone(steps);
    }

    /// Makes again what a save leaves out.
    pub fn rebuild(&mut self) -> Result<()> {
        self.bodies_by_id = self.bodies.iter().map(|(key, body)| (body.id, BodyHandle(key))).collect();
        self.joints_by_id =
            self.joints.iter().filter_map(|(key, joint)| Some((joint.def()?.id, JointHandle(key)))).collect();
        self.geometry.recount(self.colliders.iter().filter_map(|(_, collider)| collider.geometry_key()));
        self.geometry.cook_all()?;
        let jointed: Vec<u32> =
            self.bodies.iter().filter(|(_, body)| !body.joints.is_empty()).map(|(key, _)| key.slot).collect();
        jointed.into_iter().for_each(|body| self.list_excluded(body, 0));
        Ok(())
    }

    /// Writes a body's list of excluded bodies anew. The old list stays as it is until step `reusable_from`.
    pub fn list_excluded(&mut self, body: u32, reusable_from: u64) {
        let others = self.bodies[body].joints.iter().filter_map(|&joint| self.joints[joint].excluded_by(body));
        let mut words: Vec<u32> = [0].into_iter().chain(others).collect();
        words[0] = words.len() as u32 - 1;
        words.resize(words.len().next_multiple_of(4), 0);
        let arena = &mut self.geometry.arena;
        let rows = if words[0] == 0 { 0..0 } else { arena.add(bytemuck::pod_collect_to_vec(&words)) };
        let old = std::mem::replace(&mut self.bodies[body].excluded, rows);
        if !old.is_empty() {
            arena.retire(old, reusable_from);
        }
    }

    /// Sums the body's colliders, and notes its mass. Sensors count only if there is nothing else.
    pub fn weigh(&mut self, slot: u32) -> Mass {
        let body = &self.bodies[slot];
        let colliders = || body.colliders.iter().map(|&slot| &self.colliders[slot]);
        let has_solid = colliders().any(|collider| !collider.sensor && !collider.is_surface);
        let mut total = Distribution::EMPTY;
        let mut damping = Vec2::ZERO;
        for collider in colliders().filter(|collider| !collider.is_surface && collider.sensor != has_solid) {
            let own = collider.distribution(&self.geometry);
            total = total.joined(own);
            let own_damping = Vec2::new(collider.material.linear_damping, collider.material.angular_damping);
            damping = damping.lerp(own_damping, (own.mass / total.mass) as f32);
        }
        let centre = total.centre.as_vec3();
        let (inertia, axes) = total.principal_inertia();
        let has_mass = total.mass > 0.0;
        let mass = Mass {
            centre: centre.into(),
            inverse_mass: if has_mass { total.mass.recip() as f32 } else { 0.0 },
            inverse_inertia: if has_mass && !body.lock_rotation { inertia.recip().as_vec3().into() } else { [0.0; 3] },
            gravity_scale: body.gravity_scale,
            principal_axes: axes.as_quat().into(),
            damping: damping.into(),
            reach: colliders().map(|collider| collider.reach_from(centre, &self.geometry)).fold(0.0, f32::max),
            ..Mass::zeroed()
        };
        self.bodies[slot].mass = total.mass as f32;
        mass
    }
}
