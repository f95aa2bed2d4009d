//! Wheels, and what the GPU is told of each.

use std::{collections::BTreeMap, f32::consts::FRAC_PI_2};

use bytemuck::Zeroable;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Part, Placing};
use crate::{
    gpu::shaders::{JointTuning, UNLIMITED},
    model::vehicle::{Cell, Chassis, Controls, VehiclePart},
};

/// In cells: a tyre's radius and half width, its travel, and how far under the origin that begins.
const RADIUS: f32 = 0.35;
pub const HALF_WIDTH: f32 = 0.13;
const TRAVEL: f32 = 0.3;
const HUB_DROP: f32 = 0.22;
/// In m/s². Springs and drive are sized for the Earth.
const GRAVITY: f32 = 9.81;
const USUAL_SAG: f32 = 1.0 / 3.0;
const USUAL_DRIVE: f32 = 0.6;
/// As shares of a wheel's load: what slows it when it rolls free, and under the full brake.
const ROLLING_RESISTANCE: f32 = 0.015;
const FULL_BRAKE: f32 = 1.5;

/// What a vehicle's wheels share. Forces are those of one wheel.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Springs {
    chassis: Chassis,
    pub radius: f32,
    travel: f32,
    /// Without cargo.
    sag: f32,
    stiffness: f32,
    damping: f32,
    drive: f32,
}

impl Springs {
    pub fn new(chassis: Chassis, parts: &BTreeMap<Cell, Part>, cell_size: f32) -> Self {
        let count =
            |keep: fn(&Wheel) -> bool| parts.values().filter_map(|part| part.wheel).filter(keep).count().max(1) as f32;
        let (mass, travel) = (parts.values().map(|part| part.mass).sum::<f32>(), TRAVEL * cell_size);
        let borne = mass / count(|_| true);
        let stiffness = chassis.stiffness.unwrap_or(borne * GRAVITY / (USUAL_SAG * travel));
        Self {
            chassis,
            radius: RADIUS * cell_size,
            travel,
            sag: (borne * GRAVITY / stiffness).min(travel),
            stiffness,
            damping: 2.0 * chassis.damping * (stiffness * borne).sqrt(),
            drive: chassis.drive.unwrap_or(USUAL_DRIVE * mass * GRAVITY) / count(|wheel| wheel.is_driven),
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Wheel {
    /// Its collider, which is only for show and weight.
    pub tyre: u32,
    /// 0 while its vehicle is cargo.
    pub joint: u32,
    /// With the spring pressed all the way.
    pub hub: Vec3,
    steers: bool,
    is_driven: bool,
}

impl Wheel {
    /// It stands at the outer side of its cell. `middle` is that of all the wheels, in cells.
    pub fn new(part: &VehiclePart, middle: Vec3, cell_size: f32) -> Self {
        let place = Vec3::new(part.cell[0] as f32, -HUB_DROP, part.cell[1] as f32);
        let outward = (1e3 * (place.z - middle.z)).clamp(-1.0, 1.0) * (0.5 - HALF_WIDTH);
        let (steers, is_driven) = (part.steers.unwrap_or(place.x > middle.x + 1e-3), part.driven.unwrap_or(true));
        Self { tyre: 0, joint: 0, hub: (place + Vec3::Z * outward) * cell_size, steers, is_driven }
    }

    pub fn at_rest(&self, springs: &Springs) -> Placing {
        (self.hub - Vec3::Y * (springs.travel - springs.sag), Quat::from_rotation_x(FRAC_PI_2))
    }
}

/// All that a wheel's joint needs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Axle {
    pub wheel: Wheel,
    pub springs: Springs,
    pub controls: Controls,
    /// Of its part.
    pub collider: u32,
}

impl Axle {
    /// See `Wheel` in `shaders/joints/wheel.wgsl`.
    pub fn tuning(&self) -> JointTuning {
        let Self { wheel, springs, controls, collider } = *self;
        let throttle = if wheel.is_driven && controls.brake == 0.0 { controls.throttle } else { 0.0 };
        let holding = if throttle == 0.0 { ROLLING_RESISTANCE + FULL_BRAKE * controls.brake } else { 0.0 };
        let angle = if wheel.steers { -controls.steer * springs.chassis.lock } else { 0.0 };
        JointTuning {
            limits: [springs.stiffness, springs.damping],
            motor_speed: if throttle == 0.0 { 0.0 } else { springs.chassis.top_speed.copysign(throttle) },
            motor_effort: throttle.abs() * springs.drive,
            breaking_force: UNLIMITED,
            breaking_torque: UNLIMITED,
            walk: [angle, springs.chassis.grip, holding],
            radius: springs.radius,
            step_height: springs.travel,
            collider,
            tyre: wheel.tyre,
            ..JointTuning::zeroed()
        }
    }
}
