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
/// Elements behind the struck one. A wall that is thicker is left to the statics.
const DEEPEST_PLUG: u32 = 3;
const PARALLEL_FROM: usize = 4096;

/// In N: along the negative and the positive direction of each of an element's axes.
pub type Holds = [[f32; 2]; 3];

impl Graph {
    /// None for an element whose loads do not matter, since it is anchored or has no bond.
    pub fn holds_of(&self, elements: &[u32]) -> Vec<Option<Holds>> {
        let holds = |&slot: &u32| {
            let element = &self.elements[slot];
            let along = |axis: Vec3| [-axis, axis].map(|way| self.hold(slot, element.solid.rotation * way, 0, 0));
            (!element.is_anchored && !element.bonds.is_empty()).then(|| Vec3::AXES.map(along))
        };
        match elements.len() {
            0..PARALLEL_FROM => elements.iter().map(holds).collect(),
            _ => worker::share_out(|| elements.par_iter().map(holds).collect()),
        }
    }

    /// The elements whose holds can grow when these get new bonds.
    pub(super) fn within_holding_reach(&self, elements: &[u32]) -> Vec<u32> {
        let mut all = elements.to_vec();
        for _ in 0..=DEEPEST_PLUG {
            all.sort_unstable();
            all.dedup();
            all.extend(Vec::from_iter(all.iter().flat_map(|&element| self.neighbours(element))));
        }
        all
    }

    /// What backs an element holds no more than it can itself, so a plug is punched out of a thick wall.
    /// `pushed_by` is the bond through which that is asked.
    fn hold(&self, element: u32, direction: Vec3, pushed_by: u32, depth: u32) -> f32 {
        let share = |&index: &u32| {
            let bond = &self.bonds[index];
            let (strength, size, other) = (bond.strength, bond.section.size, bond.other_end(element));
            let own = bond.section.rotation.inverse() * direction;
            let pressed = if bond.ends[0] == element { own.x } else { -own.x };
            let (neighbour, area) = (&self.elements[other], size.element_product());
            let square = (pressed * strength.compression).max(-pressed * strength.tension);
            let sheared = strength.shear * (own.y * own.y + own.z * own.z).sqrt();
            if neighbour.is_anchored {
                return area * (square + sheared);
            } else if pressed.abs() > BACKING {
                let goes_on = pressed > 0.0 && depth < DEEPEST_PLUG;
                return (area * (square + sheared)).min(if goes_on {
                    self.hold(other, direction, index, depth + 1)
                } else {
                    f32::MAX
                });
            }
            let thickness = own.y.abs() * size.x + own.z.abs() * size.y;
            let lever = neighbour.solid.length_along(bond.section.normal());
            let bent = BENDING_LEVERS * strength.tension.min(strength.compression) * thickness / 6.0 / lever;
            let is_backed =
                || neighbour.bonds.iter().any(|&own| self.bonds[own].section.normal().dot(direction).abs() > BACKING);
            area * (square + if bent < sheared && !is_backed() { bent } else { sheared })
        };
        self.elements[element].bonds.iter().filter(|&&bond| bond != pushed_by).map(share).sum()
    }
}
