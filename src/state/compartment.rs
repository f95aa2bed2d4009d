//! The host's record of a compartment: where it is, its holes, and the elements that its lift acts on.

use std::collections::BTreeSet;

use bytemuck::Zeroable;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    gpu::shaders::{self as wgsl, MOST_BREACHES},
    model::{handle::Key, shape::placed_bounds},
};

/// A collider is a wall of a compartment if it comes this near to it, in m.
const WALL_GAP: f32 = 0.05;

/// In its body's frame.
#[derive(Clone, Serialize, Deserialize)]
pub struct Compartment {
    pub id: u64,
    pub body: u32,
    /// Of the frame that it was given in.
    pub origin: Vec3,
    pub position: Vec3,
    pub rotation: Quat,
    pub half: Vec3,
    pub shape: u32,
    pub displaces: bool,
    pub is_open: bool,
    /// Each with its area.
    pub breaches: Vec<(Vec3, f32)>,
    /// The slots of those that it has no bulkhead against any more.
    pub joined: BTreeSet<u32>,
    /// As last told.
    pub flooded: f32,
    pub walls: Vec<Wall>,
}

/// An element that bounds a compartment.
#[derive(Clone, Serialize, Deserialize)]
pub struct Wall {
    pub collider: Key,
    /// What they share, as an outward normal.
    pub area: Vec3,
    /// The force that it has been given, if any.
    pub borne: Option<Vec3>,
}

impl Compartment {
    pub fn bounds(&self) -> (Vec3, Vec3) {
        placed_bounds((-self.half, self.half), self.position, self.rotation)
    }

    /// The area that a box shares with a side, as an outward normal. One that only meets an edge has none, and one that is inside it counts as furniture.
    pub fn shared_area(&self, middle: Vec3, rotation: Quat, half: Vec3) -> Vec3 {
        let inverse = self.rotation.inverse();
        let (lower, upper) = placed_bounds((-half, half), inverse * (middle - self.position), inverse * rotation);
        let overlap = upper.min(self.half) - lower.max(-self.half);
        let reaches_out = (upper - self.half).max(-self.half - lower).cmpgt(Vec3::splat(1e-3));
        let area = |axis: usize| overlap[(axis + 1) % 3].max(0.0) * overlap[(axis + 2) % 3].max(0.0);
        let touched = (0..3).filter(|&axis| reaches_out.test(axis) && overlap[axis] > -WALL_GAP);
        let outward = |axis: usize| self.rotation * Vec3::AXES[axis] * area(axis).copysign((lower + upper)[axis]);
        touched.max_by_key(|&axis| area(axis).to_bits()).map_or(Vec3::ZERO, outward)
    }

    /// Water comes over the rim at its four corners.
    fn rim(&self) -> impl Iterator<Item = (Vec3, f32)> {
        let corner = |signs: [f32; 2]| self.position + self.rotation * (self.half * Vec3::new(signs[0], 1.0, signs[1]));
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(corner);
        corners.into_iter().filter(|_| self.is_open).map(|place| (place, 0.25 * self.half.x * self.half.z))
    }

    /// Past the most holes, the nearest two become one.
    pub fn for_gpu(&self, shared: impl Iterator<Item = (Vec3, f32)>) -> wgsl::Compartment {
        let mut breaches = Vec::<(Vec3, f32)>::from_iter(self.rim());
        for (place, area) in shared {
            let is_full = breaches.len() == MOST_BREACHES as usize;
            match breaches.iter_mut().filter(|_| is_full).min_by_key(|(other, _)| other.distance(place).to_bits()) {
                Some(nearest) => *nearest = (nearest.0.lerp(place, area / (area + nearest.1)), area + nearest.1),
                None => breaches.push((place, area)),
            }
        }
        wgsl::Compartment {
            position: self.position.into(),
            body: self.body,
            rotation: self.rotation.into(),
            half: self.half.into(),
            shape: self.shape,
            told_share: self.flooded,
            breaches: std::array::from_fn(|index| {
                breaches.get(index).map_or([0.0; 4], |(place, area)| place.extend(*area).into())
            }),
            breach_count: breaches.len() as u32,
            displaces: self.displaces.into(),
            flooded: self.flooded,
            density: 1000.0,
            ..wgsl::Compartment::zeroed()
        }
    }
}
