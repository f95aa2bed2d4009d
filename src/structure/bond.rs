//! A bond as a short beam: how stiff it is, and what a load does to it.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{solid::Section, statics::Wrench};
use crate::model::{material::Strength, structure::Failure};

/// The shear modulus as a share of Young's, at a Poisson's ratio of 0.2.
const SHEAR_MODULUS: f64 = 1.0 / 2.4;
/// The share of a rectangle's area that resists shear.
const SHEAR_AREA: f64 = 5.0 / 6.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bond {
    pub ends: [u32; 2],
    pub section: Section,
    pub strength: Strength,
    /// Length over Young's modulus, summed from the middle of one element to that of the other, in m/Pa.
    pub compliance: f32,
}

/// What a load does to a bond.
#[derive(Clone, Copy)]
pub struct Stress {
    /// Of its strength.
    pub share: f32,
    pub failure: Failure,
    /// Whether the whole section is pressed to failure, so that the material itself gives way.
    pub crushes: bool,
}

impl Bond {
    pub fn other_end(&self, end: u32) -> u32 {
        self.ends[usize::from(self.ends[0] == end)]
    }

    /// Its normal, pointing out of `end`.
    pub fn normal_from(&self, end: u32) -> Vec3 {
        self.section.normal() * if self.ends[0] == end { 1.0 } else { -1.0 }
    }

    /// In its own axes: against shifts in N/m, and against turns in N m per radian.
    pub fn stiffness(&self) -> (DVec3, DVec3) {
        let size = self.section.size.as_dvec2();
        let (area, long, short) = (size.element_product(), size.max_element(), size.min_element());
        let thinness = short / long;
        let torsion = area * short * short * (1.0 / 3.0 - 0.21 * thinness * (1.0 - thinness.powi(4) / 12.0));
        let shear = SHEAR_MODULUS * SHEAR_AREA * area;
        let turns = DVec3::new(SHEAR_MODULUS * torsion, area * size.y * size.y / 12.0, area * size.x * size.x / 12.0);
        (DVec3::new(area, shear, shear) / f64::from(self.compliance), turns / f64::from(self.compliance))
    }

    /// `load` is what the first end exerts on the second, about the section's centre.
    pub fn stress(&self, load: Wrench) -> Stress {
        let inverse = self.section.rotation.as_dquat().inverse();
        let size = self.section.size.as_dvec2();
        let [force, torque] = [load.force, load.torque].map(|vector| inverse * vector / size.element_product());
        let bending = 6.0 * (torque.y.abs() / size.y + torque.z.abs() / size.x);
        let twisting = torque.x.abs() * (3.0 / size.min_element() + 1.8 / size.max_element());
        let Strength { compression, tension, shear } = self.strength;
        let shares = [
            ((bending + force.x) as f32 / compression, Failure::Compression),
            ((bending - force.x) as f32 / tension, Failure::Tension),
            ((force.y.hypot(force.z) + twisting) as f32 / shear, Failure::Shear),
        ];
        let (share, failure) =
            shares.into_iter().fold(shares[0], |worst, own| if own.0 > worst.0 { own } else { worst });
        Stress { share, failure, crushes: failure == Failure::Compression && force.x as f32 > 0.5 * compression }
    }

    /// The most that its share can grow per newton that acts no farther than `lever` from it.
    pub fn sensitivity(&self, lever: f32) -> f32 {
        let Strength { compression, tension, shear } = self.strength;
        let size = self.section.size;
        (1.0 + 9.0 * lever / size.min_element()) / (size.element_product() * compression.min(tension).min(shear))
    }
}
