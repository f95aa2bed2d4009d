//! The host's record of every body and collider: what they are, but not where, which only the GPU knows.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use bytemuck::Zeroable;
use glam::{Quat, Vec2, Vec3};

use super::slots::Slots;
use crate::{
    gpu::shaders::{self as wgsl, Collider, Mass},
    model::{
        body::Motion,
        error::{Error, Result, Within},
        handle::{BodyHandle, ColliderHandle},
        mass::Distribution,
        material::{Material, MaterialRef},
        shape::Shape,
    },
};

#[derive(Clone, Default)]
pub struct Registry {
    pub bodies: Slots<BodyRecord>,
    pub colliders: Slots<ColliderRecord>,
    pub by_id: HashMap<u64, BodyHandle>,
    pub materials: BTreeMap<Arc<str>, Material>,
    /// Whether any collider so far has had restitution.
    pub has_bounce: bool,
    /// Counts changes to the set of colliders.
    pub revision: u64,
}

#[derive(Clone)]
pub struct BodyRecord {
    pub id: u64,
    pub motion: Motion,
    pub gravity_scale: f32,
    pub mass: f32,
    pub colliders: Vec<u32>,
}

/// A shape that is not a compound, in its body's frame.
#[derive(Clone)]
pub struct ColliderRecord {
    pub body: u32,
    pub shape: Shape,
    pub position: Vec3,
    pub rotation: Quat,
    pub material: Material,
    pub material_name: Option<Arc<str>>,
}

impl Registry {
    pub fn body_slot(&self, handle: BodyHandle) -> Result<u32> {
        self.bodies.contains(handle.0).then_some(handle.0.slot).ok_or(Error::StaleHandle("body"))
    }

    pub fn collider_slot(&self, handle: ColliderHandle) -> Result<u32> {
        self.colliders.contains(handle.0).then_some(handle.0.slot).ok_or(Error::StaleHandle("collider"))
    }

    pub fn id_of_collider(&self, slot: u32) -> u64 {
        self.bodies[self.colliders[slot].body].id
    }

    /// Flattens a checked shape into the records of its colliders, which have no body yet.
    pub fn flatten(&self, shape: &Shape, material: &MaterialRef) -> Result<Vec<ColliderRecord>> {
        let resolved = material.resolve(&self.materials).within("material")?;
        let Shape::Compound { parts } = shape else {
            let (position, rotation, material_name) = (Vec3::ZERO, Quat::IDENTITY, material.name().cloned());
            return Ok(vec![ColliderRecord {
                body: 0,
                shape: shape.clone(),
                position,
                rotation,
                material: resolved,
                material_name,
            }]);
        };
        let mut records = Vec::with_capacity(parts.len());
        for (index, part) in parts.iter().enumerate() {
            let inner = self.flatten(&part.shape, part.material.as_ref().unwrap_or(material));
            let inner = inner.within(format_args!("shape.compound.parts[{index}]"))?;
            records.extend(inner.into_iter().map(|record| record.placed(part.position, part.rotation.normalize())));
        }
        Ok(records)
    }

    /// Sums the body's colliders, and notes its mass.
    pub fn weigh(&mut self, slot: u32) -> Mass {
        let body = &self.bodies[slot];
        let mut total = Distribution::EMPTY;
        let mut damping = Vec2::ZERO;
        for collider in body.colliders.iter().map(|&slot| &self.colliders[slot]) {
            let own = collider.distribution();
            total = total.joined(own);
            let own_damping = Vec2::new(collider.material.linear_damping, collider.material.angular_damping);
            damping = damping.lerp(own_damping, (own.mass / total.mass) as f32);
        }
        let centre = total.centre.as_vec3();
        let reaches = body.colliders.iter().map(|&slot| self.colliders[slot].reach_from(centre));
        let (inertia, axes) = total.principal_inertia();
        let mass = Mass {
            centre: centre.into(),
            inverse_mass: total.mass.recip() as f32,
            inverse_inertia: inertia.recip().as_vec3().into(),
            gravity_scale: body.gravity_scale,
            principal_axes: axes.as_quat().into(),
            damping: damping.into(),
            reach: reaches.fold(0.0, f32::max),
            ..Mass::zeroed()
        };
        self.bodies[slot].mass = total.mass as f32;
        mass
    }
}

impl ColliderRecord {
    pub fn placed(self, position: Vec3, rotation: Quat) -> Self {
        Self { position: position + rotation * self.position, rotation: rotation * self.rotation, ..self }
    }

    fn distribution(&self) -> Distribution {
        let unit = match self.shape {
            Shape::Box { half_extents } => Distribution::cuboid(half_extents.as_dvec3()),
            Shape::Sphere { radius } => Distribution::capsule(radius.into(), 0.0),
            Shape::Capsule { radius, half_height } => Distribution::capsule(radius.into(), half_height.into()),
            Shape::Compound { .. } => Distribution::EMPTY,
        };
        unit.scaled(self.material.density.into()).placed(self.position, self.rotation)
    }

    fn reach_from(&self, centre: Vec3) -> f32 {
        let half = self.shape.bounds().1;
        let own = if matches!(self.shape, Shape::Box { .. }) { half.length() } else { half.y };
        self.position.distance(centre) + own
    }

    pub fn to_gpu(&self) -> Collider {
        let material = &self.material;
        let [red, green, blue] = material.color;
        Collider {
            position: self.position.into(),
            body: self.body,
            rotation: self.rotation.into(),
            half: self.shape.bounds().1.into(),
            flags: if matches!(self.shape, Shape::Box { .. }) { wgsl::SHAPE_BOX } else { wgsl::SHAPE_ROUND },
            friction: material.friction,
            restitution: material.restitution,
            rolling_resistance: material.rolling_resistance,
            yield_impulse: material.yield_impulse.unwrap_or(wgsl::UNYIELDING),
            push_scale: material.push_scale,
            color: u32::from_le_bytes([red, green, blue, u8::MAX]),
            layers: 1,
            layer_mask: u32::MAX,
            ..Collider::zeroed()
        }
    }
}
