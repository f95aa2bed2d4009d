//! The host's record of every body, collider and joint: what they are, but not where, which only the GPU knows.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
    sync::Arc,
};

use bytemuck::Zeroable;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{collider::ColliderRecord, geometry::Geometry, joint::JointRecord, payload::Payloads};
use crate::{
    assembly::{damage::Condition, parts::PartLists},
    gpu::shaders::Mass,
    model::{
        body::Motion,
        bounce::Bounce,
        error::{Error, Result},
        handle::{BodyHandle, ColliderHandle, JointHandle},
        mass::Distribution,
        material::Material,
        shape::Shape,
        slots::Slots,
    },
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Registry {
    pub bodies: Slots<BodyRecord>,
    pub colliders: Slots<ColliderRecord>,
    pub joints: Slots<JointRecord>,
    pub geometry: Geometry,
    pub materials: BTreeMap<Arc<str>, Material>,
    #[serde(default)]
    pub part_lists: PartLists,
    #[serde(default)]
    pub payloads: Payloads,
    /// The sound cues that bounce profiles have had.
    #[serde(default)]
    pub sounds: Vec<Arc<str>>,
    pub features: Features,
    /// How many ids the engine has made.
    #[serde(default)]
    made_ids: u64,
    /// Counts changes to the colliders.
    pub revision: u64,
    #[serde(skip)]
    pub bodies_by_id: HashMap<u64, BodyHandle>,
    #[serde(skip)]
    pub joints_by_id: HashMap<u64, JointHandle>,
    /// Their colliders.
    #[serde(skip)]
    pub elements_by_id: FxHashMap<u64, u32>,
    /// Their slots.
    #[serde(skip)]
    pub items_by_id: FxHashMap<u64, u32>,
    /// The hulls of the concave meshes so far, by fingerprint.
    #[serde(skip)]
    pub decompositions: HashMap<u64, Arc<[Shape]>>,
}

/// What the world has had so far. Steps leave out the kernels and buffers of the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Features {
    pub bounce: bool,
    /// Hulls or cylinders.
    pub general_shapes: bool,
    /// Meshes or heightfields.
    pub surfaces: bool,
    /// Sensors, touch reports or contacts that yield.
    pub contact_notices: bool,
    pub characters: bool,
    pub wheels: bool,
    /// Anything that blows can damage.
    pub damage: bool,
    pub structures: bool,
    pub blasts: bool,
    /// Bodies with bounce profiles.
    pub bouncers: bool,
    /// Debris, or items that rubble could bury.
    pub debris: bool,
    /// Wind or a quake.
    pub weather: bool,
    pub water: bool,
    /// Dynamic bodies of several colliders, or with compartments.
    pub compounds: bool,
}

impl Features {
    pub fn with(self, other: Self) -> Self {
        Self {
            bounce: self.bounce || other.bounce,
            general_shapes: self.general_shapes || other.general_shapes,
            surfaces: self.surfaces || other.surfaces,
            contact_notices: self.contact_notices || other.contact_notices,
            characters: self.characters || other.characters,
            wheels: self.wheels || other.wheels,
            damage: self.damage || other.damage,
            structures: self.structures || other.structures,
            blasts: self.blasts || other.blasts,
            bouncers: self.bouncers || other.bouncers,
            debris: self.debris || other.debris,
            weather: self.weather || other.weather,
            water: self.water || other.water,
            compounds: self.compounds || other.compounds,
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
    /// The rows that list the bodies which it does not collide with.
    #[serde(skip)]
    pub excluded: Range<u32>,
    /// It has just been forced out of a structure, and has no friction. With the body that is passing through it, or 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slipping: Option<u32>,
    /// The blows that the host heard of up to this step have been given back to it.
    #[serde(default)]
    pub recoiled_until: u64,
    #[serde(default, skip_serializing_if = "Condition::is_plain")]
    pub condition: Condition,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chunk: Option<Chunk>,
    #[serde(default, skip_serializing_if = "Duty::is_plain")]
    pub duty: Duty,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bounce: Option<Box<Bounce>>,
    /// Their slots.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub compartments: Vec<u32>,
    /// The water that a cube or a character displaces when all under, in m³. Its shape is only a stand-in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub displacement: Option<f32>,
    /// How much has been put on it, taken off or moved about since that last woke it, in kg.
    #[serde(default)]
    pub unfelt_load: f32,
}

/// What the engine keeps a body for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Duty {
    /// Nothing of its own.
    #[default]
    Plain,
    Cube {
        is_divisible: bool,
    },
    /// With the slot of its tile.
    Pile(u32),
    /// It has no colliders while it is cargo.
    Vehicle,
}

impl Duty {
    /// Whether users know of it as a body.
    pub fn is_listed(&self) -> bool {
        matches!(self, Self::Plain | Self::Vehicle)
    }

    pub fn is_plain(&self) -> bool {
        *self == Self::Plain
    }
}

/// What a body has that is made of elements. Its axes are those of their structure.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Chunk {
    pub structure: u32,
    /// In the structure's frame.
    pub origin: Vec3,
    /// Of mass, in the body's own frame.
    pub centre: Vec3,
}

impl BodyRecord {
    /// A loose part of a structure, or anything else that the engine has made.
    pub fn is_rubble(&self) -> bool {
        self.chunk.is_some() || self.id >> 63 != 0
    }

    /// It has no colliders yet.
    pub fn new(id: u64, motion: Motion) -> Self {
        Self {
            id,
            motion,
            gravity_scale: 1.0,
            lock_rotation: false,
            can_sleep: true,
            report_sleep: true,
            mass: 0.0,
            colliders: Vec::new(),
            joints: Vec::new(),
            excluded: 0..0,
            slipping: None,
            recoiled_until: 0,
            condition: Condition::default(),
            chunk: None,
            duty: Duty::Plain,
            bounce: None,
            compartments: Vec::new(),
            displacement: None,
            unfelt_load: 0.0,
        }
    }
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
        self.find(id).ok_or_else(missing)
    }

    /// The body with this id, or the one that the element with this id is part of.
    pub fn find(&self, id: u64) -> Option<BodyHandle> {
        let of_element = || Some(BodyHandle(self.bodies.key_of(self.colliders[*self.elements_by_id.get(&id)?].body)));
        self.bodies_by_id.get(&id).copied().or_else(of_element)
    }

    pub fn make_id(&mut self) -> u64 {
        self.made_ids += 1;
        self.made_ids | 1 << 63
    }

    pub fn check_id_is_free(&self, id: u64) -> Result<()> {
        if self.bodies_by_id.contains_key(&id)
            || self.joints_by_id.contains_key(&id)
            || self.elements_by_id.contains_key(&id)
            || self.items_by_id.contains_key(&id)
        {
            return Err(Error::id_in_use(id));
        }
        Ok(())
    }

    pub fn id_of_collider(&self, slot: u32) -> u64 {
        let record = &self.colliders[slot];
        let own = record.element.as_ref().map(|element| element.id).or(record.fitting.as_ref().map(|own| own.id));
        own.unwrap_or_else(|| self.bodies[record.body].id)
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
        self.elements_by_id = self
            .colliders
            .iter()
            .filter_map(|(key, collider)| Some((collider.element.as_ref()?.id, key.slot)))
            .collect();
        self.geometry.recount(self.colliders.iter().filter_map(|(_, collider)| collider.geometry_key()));
        self.geometry.cook_all()?;
        let jointed: Vec<u32> = self
            .bodies
            .iter()
            .filter(|(_, body)| !body.joints.is_empty() || body.slipping.is_some())
            .map(|(key, _)| key.slot)
            .collect();
        jointed.into_iter().for_each(|body| self.list_excluded(body, 0));
        Ok(())
    }

    /// Writes a body's list of excluded bodies anew. The old list stays as it is until step `reusable_from`.
    pub fn list_excluded(&mut self, body: u32, reusable_from: u64) {
        let others = self.bodies[body].joints.iter().filter_map(|&joint| self.joints[joint].excluded_by(body));
        let mut words: Vec<u32> =
            [0].into_iter().chain(others).chain(self.bodies[body].slipping.filter(|&other| other != 0)).collect();
        words[0] = words.len() as u32 - 1;
        words.resize(words.len().next_multiple_of(4), 0);
        let arena = &mut self.geometry.arena;
        let rows = if words[0] == 0 { 0..0 } else { arena.add(bytemuck::pod_collect_to_vec(&words)) };
        let old = std::mem::replace(&mut self.bodies[body].excluded, rows);
        if !old.is_empty() {
            arena.retire(old, reusable_from);
        }
    }

    /// Their mass, and their damping averaged by it. Sensors count only if there is nothing else.
    pub fn distribution_of<'a>(
        &self,
        colliders: impl Iterator<Item = &'a ColliderRecord> + Clone,
    ) -> (Distribution, Vec2) {
        let has_solid = colliders.clone().any(|collider| !collider.sensor && !collider.is_surface);
        let mut total = Distribution::EMPTY;
        let mut damping = Vec2::ZERO;
        for collider in colliders.filter(|collider| !collider.is_surface && collider.sensor != has_solid) {
            let own = collider.distribution(&self.geometry);
            total = total.joined(own);
            let own_damping = Vec2::new(collider.material.linear_damping, collider.material.angular_damping);
            damping = damping.lerp(own_damping, (own.mass / total.mass) as f32);
        }
        (total, damping)
    }

    /// Sums the body's colliders and, if it is dynamic, what rests on them, and notes its mass.
    pub fn weigh(&mut self, slot: u32) -> Mass {
        let body = &self.bodies[slot];
        let colliders = || body.colliders.iter().map(|&slot| &self.colliders[slot]);
        let (mut total, damping) = self.distribution_of(colliders());
        if body.motion == Motion::Dynamic && !self.payloads.all.is_empty() {
            total = body.colliders.iter().fold(total, |sum, &collider| sum.joined(self.payload_of(collider)));
        }
        let centre = total.centre.as_vec3();
        let is_compound = body.colliders.len() > 1 || !body.compartments.is_empty();
        let volume = || colliders().map(|collider| collider.volume(&self.geometry)).sum::<f32>();
        let fullness = body.displacement.map_or(1.0, |own| (own / volume()).clamp(1e-4, 6e4));
        // The colliders of a compound shield each other about as those of a solid block would.
        let exposure = if is_compound { (body.colliders.len() as f32).cbrt().recip().min(0.999) } else { 1.0 };
        self.features.compounds |= is_compound;
        let mass = Mass {
            makeup: bytemuck::cast([fullness, exposure].map(half::f16::from_f32)),
            gravity_scale: body.gravity_scale,
            damping: damping.into(),
            reach: colliders().map(|collider| collider.reach_from(centre, &self.geometry)).fold(0.0, f32::max),
            ..inertia_of(total, body.lock_rotation)
        };
        self.bodies[slot].chunk.iter_mut().for_each(|chunk| chunk.centre = centre);
        self.bodies[slot].mass = total.mass as f32;
        mass
    }
}

pub fn inertia_of(total: Distribution, lock_rotation: bool) -> Mass {
    let (inertia, axes) = total.principal_inertia();
    let has_mass = total.mass > 0.0;
    Mass {
        centre: total.centre.as_vec3().into(),
        inverse_mass: if has_mass { total.mass.recip() as f32 } else { 0.0 },
        inverse_inertia: if has_mass && !lock_rotation { inertia.recip().as_vec3().into() } else { [0.0; 3] },
        principal_axes: axes.as_quat().into(),
        ..Mass::zeroed()
    }
}
