//! Checks of single values, and the limits that they are held to.

use std::{fmt::Display, ops::RangeInclusive};

use glam::{Quat, Vec3};

use super::error::{Error, Result};

/// Of any radius or half extent, in m.
pub const SIZES: RangeInclusive<f32> = 1e-4..=1e5;
/// The largest coordinate, in m.
pub const FARTHEST: f32 = 1e6;
/// The largest component of a velocity, in m/s, or of a spin, in rad/s.
pub const FASTEST: f32 = 2000.0;
/// The largest component of an impulse or a force.
pub const STRONGEST: f32 = 1e15;

/// In one mesh.
pub const MOST_TRIANGLES: usize = 16 << 20;

pub fn between<T: PartialOrd + Display>(field: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::invalid(field, format_args!("must be from {} to {}, got {value}", range.start(), range.end())))
}

pub fn positive(field: &str, value: f32, range: RangeInclusive<f32>) -> Result<()> {
    if value <= 0.0 {
        return Err(Error::invalid(field, format_args!("must be greater than 0, got {value}")));
    }
    between(field, value, range)
}

pub fn size(field: &str, value: f32) -> Result<()> {
    positive(field, value, SIZES)
}

pub fn vector(field: &str, value: Vec3, limit: f32) -> Result<()> {
    if !value.is_finite() {
        return Err(Error::invalid(field, format_args!("must be finite as 32-bit numbers, got {value}")));
    }
    value.to_array().into_iter().try_for_each(|component| between(field, component, -limit..=limit))
}

/// Returns the rotation at unit length, since files round their quaternions.
pub fn rotation(field: &str, value: Quat) -> Result<Quat> {
    if !(1e-3..=1e3).contains(&value.length()) {
        return Err(Error::invalid(field, format_args!("must be a unit quaternion [x, y, z, w], got {value}")));
    }
    Ok(value.normalize())
}

/// Returns the direction at unit length.
pub fn direction(field: &str, value: Vec3) -> Result<Vec3> {
    let unit = value.as_dvec3().try_normalize().map(|unit| unit.as_vec3());
    unit.ok_or_else(|| Error::invalid(field, format_args!("must be finite and longer than zero, got {value}")))
}

/// Returns the pose with its rotation at unit length.
pub fn pose(position: Vec3, orientation: Quat) -> Result<(Vec3, Quat)> {
    vector("position", position, FARTHEST)?;
    Ok((position, rotation("rotation", orientation)?))
}

/// Ids with the top bit set are kept for what the engine makes.
pub fn id(value: u64) -> Result<()> {
    between("id", value, 0..=i64::MAX as u64)
}
