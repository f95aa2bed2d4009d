//! Bounds the force that tears one element out, so that the GPU can let it go without a solve.

use glam::Vec3;
use rayon::prelude::*;

use super::Graph;
use crate::worker;

/// A neighbour that nothing backs bends first. The shear that it passes on is at most this many times
/// its bond's breaking moment over its length, as at the middle of the smallest clamped plate.
const BENDING_LEVERS: f32 = 4.0;
/// The cosine between a force and the normal of a bond that backs an element against it.
const BACKING: f32 = 0.7;
const PARALLEL_FROM: usize = 4096;

/// In N: along the negative and the positive direction of each of an element's axes.
pub type Holds = [[f32; 2]; 3];

impl Graph {
    /// None for an element whose loads do not matter, since it is anchored or has no bond.
    pub fn holds_of(&self, elements: &[u32]) -> Vec<Option<Holds>> {
        let holds = |&slot: &u32| {
            let element = &self.elements[slot];
            let along = |axis: Vec3| self.hold(slot, element.solid.rotation * axis);
            (!element.is_anchored && !element.bonds.is_empty()).then(|| Vec3::AXES.map(along))
        };
        match elements.len() {
            0..PARALLEL_FROM => elements.iter().map(holds).collect(),
            _ => worker::share_out(|| elements.par_iter().map(holds).collect()),
        }
    }

    fn hold(&self, element: u32, direction: Vec3) -> [f32; 2] {
        self.elements[element].bonds.iter().map(|&bond| &self.bonds[bond]).fold([0.0; 2], |[against, along], bond| {
            let (strength, size) = (bond.strength, bond.section.size);
            let normal = bond.normal_from(element);
            let pressed = normal.dot(direction);
            let across = (bond.section.rotation.inverse() * direction).abs();
            let neighbour = &self.elements[bond.other_end(element)];
            let depth = across.y * size.x + across.z * size.y;
            let bent = BENDING_LEVERS * strength.tension.min(strength.compression) * depth
                / 6.0
                / neighbour.solid.length_along(normal);
            let is_backed = || {
                neighbour.is_anchored
                    || neighbour
                        .bonds
                        .iter()
                        .any(|&own| self.bonds[own].section.normal().dot(direction).abs() > BACKING)
            };
            let sheared = strength.shear * across.y.hypot(across.z);
            let sideways = if bent < sheared && !is_backed() { bent } else { sheared };
            let square = |pressed: f32| (pressed * strength.compression).max(-pressed * strength.tension);
            let area = size.element_product();
            [against + area * (sideways + square(-pressed)), along + area * (sideways + square(pressed))]
        })
    }
}
