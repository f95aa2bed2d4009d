//! Vectors and matrices for the six degrees of freedom of a rigid element.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use glam::{DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// A force and a torque about some point. It also serves for the shift and turn that they cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wrench {
    pub force: DVec3,
    pub torque: DVec3,
}

/// Takes a shift and turn to a force and torque, or back. By row, then column.
#[derive(Clone, Copy)]
pub struct Block([[DMat3; 2]; 2]);

impl Wrench {
    pub const ZERO: Self = Self { force: DVec3::ZERO, torque: DVec3::ZERO };

    pub fn of_force(force: DVec3) -> Self {
        Self { force, ..Self::ZERO }
    }

    pub fn from_slice(values: &[f64]) -> Self {
        Self { force: DVec3::from_slice(values), torque: DVec3::from_slice(&values[3..]) }
    }

    pub fn to_array(self) -> [f64; 6] {
        bytemuck::cast([self.force, self.torque])
    }

    /// The same load about a point from which it acts at `arm`.
    pub fn at_arm(self, arm: DVec3) -> Self {
        Self { torque: self.torque + arm.cross(self.force), ..self }
    }

    /// The same rigid motion, of the point at `arm`.
    pub fn motion_at(self, arm: DVec3) -> Self {
        Self { force: self.force + self.torque.cross(arm), ..self }
    }

    pub fn dot(self, other: Self) -> f64 {
        self.force.dot(other.force) + self.torque.dot(other.torque)
    }
}

impl Add for Wrench {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { force: self.force + other.force, torque: self.torque + other.torque }
    }
}

impl Sub for Wrench {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { force: self.force - other.force, torque: self.torque - other.torque }
    }
}

impl Neg for Wrench {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Mul<f64> for Wrench {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { force: self.force * factor, torque: self.torque * factor }
    }
}

impl AddAssign for Wrench {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Wrench {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

fn cross_matrix(arm: DVec3) -> DMat3 {
    DMat3::from_cols(arm.cross(DVec3::X), arm.cross(DVec3::Y), arm.cross(DVec3::Z))
}

impl Block {
    pub const ZERO: Self = Self([[DMat3::ZERO; 2]; 2]);

    /// A spring with these stiffnesses along and about the axes of `rotation`.
    pub fn spring((shifts, turns): (DVec3, DVec3), rotation: DQuat) -> Self {
        let axes = DMat3::from_quat(rotation);
        let turned = |stiffness| axes * DMat3::from_diagonal(stiffness) * axes.transpose();
        Self([[turned(shifts), DMat3::ZERO], [DMat3::ZERO, turned(turns)]])
    }

    /// The same coupling between two points from which this block's own lie at these arms.
    pub fn at_arms(&self, row_arm: DVec3, column_arm: DVec3) -> Self {
        let (row, column) = (cross_matrix(row_arm), cross_matrix(column_arm));
        let [forces, torques] = self.0.map(|[shift, turn]| [shift, turn - shift * column]);
        Self([forces, [torques[0] + row * forces[0], torques[1] + row * forces[1]]])
    }

    pub fn add(&mut self, other: &Self, factor: f64) {
        self.0
            .as_flattened_mut()
            .iter_mut()
            .zip(other.0.as_flattened())
            .for_each(|(own, other)| *own += *other * factor);
    }

    pub fn transposed(&self) -> Self {
        let [[a, b], [c, d]] = self.0;
        Self([[a.transpose(), c.transpose()], [b.transpose(), d.transpose()]])
    }

    pub fn inverse(&self) -> Self {
        let [[a, b], [c, d]] = self.0;
        let first = a.inverse();
        let last = (d - c * first * b).inverse();
        let corner = first * b * last;
        Self([[first + corner * c * first, -corner], [-(last * c * first), last]])
    }

    pub fn times(&self, vector: Wrench) -> Wrench {
        let [[a, b], [c, d]] = &self.0;
        Wrench { force: a * vector.force + b * vector.torque, torque: c * vector.force + d * vector.torque }
    }

    pub fn transposed_times(&self, vector: Wrench) -> Wrench {
        let [[a, b], [c, d]] = &self.0;
        Wrench {
            force: a.mul_transpose_vec3(vector.force) + c.mul_transpose_vec3(vector.torque),
            torque: b.mul_transpose_vec3(vector.force) + d.mul_transpose_vec3(vector.torque),
        }
    }

    pub fn row(&self, row: usize) -> [f64; 6] {
        bytemuck::cast(self.0[row / 3].map(|part| part.row(row % 3)))
    }

    /// How firmly it couples shifts.
    pub fn weight(&self) -> f64 {
        self.0[0][0].diagonal().element_sum().abs()
    }
}
