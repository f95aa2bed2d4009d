//! Mass, centre of mass and inertia. Sums are in f64, since bodies range from grit to ships.

use std::f64::consts::PI;

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// How a solid's mass is spread, about the origin of some frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Distribution {
    pub mass: f64,
    pub centre: DVec3,
    /// The integral of r rᵀ dm, with r from the centre. The inertia tensor follows from it.
    pub spread: DMat3,
}

fn outer(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}

impl Distribution {
    pub const EMPTY: Self = Self { mass: 0.0, centre: DVec3::ZERO, spread: DMat3::ZERO };

    fn centred(mass: f64, spread: DVec3) -> Self {
        Self { mass, centre: DVec3::ZERO, spread: DMat3::from_diagonal(spread) }
    }

    /// At a density of 1, like the other shapes.
    pub fn cuboid(half: DVec3) -> Self {
        let mass = 8.0 * half.element_product();
        Self::centred(mass, mass * half * half / 3.0)
    }

    pub fn cylinder(radius: f64, half_height: f64) -> Self {
        let mass = 2.0 * PI * radius * radius * half_height;
        let across = radius * radius / 4.0;
        Self::centred(mass, mass * DVec3::new(across, half_height * half_height / 3.0, across))
    }

    /// A sphere if `half_height` is 0.
    pub fn capsule(radius: f64, half_height: f64) -> Self {
        let mass = 4.0 / 3.0 * PI * radius.powi(3);
        // Each cap's own centre lies 3/8 of the radius beyond the straight part.
        let moved_apart = half_height * (half_height + 0.75 * radius);
        let caps = Self::centred(mass, mass * (DVec3::Y * moved_apart + radius * radius / 5.0));
        caps.joined(Self::cylinder(radius, half_height))
    }

    /// Of the solid inside a closed surface, as a sum of tetrahedra from one of its corners.
    pub fn enclosed_by(triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        let mut triangles = triangles.map(|corners| corners.map(|corner| corner.as_dvec3())).peekable();
        let apex = triangles.peek().map_or(DVec3::ZERO, |corners| corners[0]);
        let (mut mass, mut moment, mut spread) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for [a, b, c] in triangles.map(|corners| corners.map(|corner| corner - apex)) {
            let volume = a.dot(b.cross(c)) / 6.0;
            mass += volume;
            moment += (a + b + c) * (volume / 4.0);
            spread += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (volume / 20.0);
        }
        Self { mass, centre: apex + moment / mass, spread: spread - outer(moment) * mass.recip() }
    }

    pub fn scaled(self, density: f64) -> Self {
        Self { mass: self.mass * density, spread: self.spread * density, ..self }
    }

    pub fn placed(self, position: Vec3, rotation: Quat) -> Self {
        let axes = DMat3::from_quat(rotation.as_dquat());
        let centre = position.as_dvec3() + axes * self.centre;
        Self { mass: self.mass, centre, spread: axes * self.spread * axes.transpose() }
    }

    pub fn joined(self, other: Self) -> Self {
        let mass = self.mass + other.mass;
        if self.mass == 0.0 || other.mass == 0.0 {
            return if self.mass == 0.0 { other } else { self };
        }
        let apart = other.centre - self.centre;
        let spread = self.spread + other.spread + outer(apart) * (self.mass * other.mass / mass);
        Self { mass, centre: self.centre + apart * (other.mass / mass), spread }
    }

    /// The inertia tensor about the centre.
    pub fn inertia(&self) -> DMat3 {
        DMat3::from_diagonal(DVec3::splat(self.spread.diagonal().element_sum())) - self.spread
    }

    /// The principal moments of inertia and the rotation to their axes, by Jacobi's method.
    pub fn principal_inertia(&self) -> (DVec3, DQuat) {
        let mut rotation = DQuat::IDENTITY;
        let mut spread = self.spread;
        for _ in 0..32 {
            let off_diagonal = DVec3::new(spread.y_axis.z, spread.z_axis.x, spread.x_axis.y);
            let axis = off_diagonal.abs().max_position();
            let (first, second) = ((axis + 1) % 3, (axis + 2) % 3);
            let (along_first, along_second) = (spread.col(first)[first], spread.col(second)[second]);
            if off_diagonal[axis].abs() <= 1e-12 * (along_first + along_second) {
                break;
            }
            let angle = 0.5 * (2.0 * off_diagonal[axis] / (along_first - along_second)).atan();
            rotation = (rotation * DQuat::from_axis_angle(DVec3::AXES[axis], angle)).normalize();
            let axes = DMat3::from_quat(rotation);
            spread = axes.transpose() * self.spread * axes;
        }
        let (x, y, z) = (spread.x_axis.x, spread.y_axis.y, spread.z_axis.z);
        (DVec3::new(y + z, z + x, x + y), rotation)
    }
}
