//! The host's record of the wind, of a quake, and of which slots dust has.

use std::f32::consts::TAU;

use bytemuck::Zeroable;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    gpu::shaders::{MOST_PUFFS, Puff},
    model::weather::{DustDef, Quake, Wind},
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Weather {
    pub wind: Wind,
    /// With the step before its first.
    pub quake: Option<(Quake, u64)>,
    /// What a quake adds to the gravity that structures are solved under, and the half cycle that that is from.
    pub sway: (Vec3, u32),
    /// The last step in which wind, a quake or water may have kicked a body.
    pub kicked_at: Option<u64>,
    pub dust: Dust,
}

/// Motes take the slots of a ring in turn, so the oldest go first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Dust {
    pub slots: u32,
    next: u32,
    /// The last step in which any mote lasts.
    pub until: u64,
    /// For the next step, each with the slot of the body whose frame it is in, or 0.
    pub clouds: Vec<(DustDef, u32)>,
}

impl Quake {
    /// What it adds to gravity at a time, in s. It swells and fades, and its direction wanders.
    pub(crate) fn shaking(&self, time: f32) -> Vec3 {
        let strength = (5.0 * time.min(self.duration - time) / self.duration).clamp(0.0, 1.0);
        let phase = TAU * self.frequency * time;
        let (sine, cosine) = (0.13 * phase).sin_cos();
        self.acceleration * strength * Vec3::new(cosine * phase.sin(), 0.3 * (2.0 * phase).sin(), sine * phase.sin())
    }
}

impl Dust {
    /// The puffs of `step`, and how many motes were left out of them.
    pub fn take_puffs(&mut self, step: u64, hz: f32, gravity: f32) -> (Vec<Puff>, u32) {
        let wanted: u64 = self.clouds.iter().map(|(def, _)| u64::from(def.count)).sum();
        let mut left = self.slots;
        let puff = |(def, body): (DustDef, u32)| {
            let (half, falling_speed, color) = def.of.looks();
            let [red, green, blue] = def.color.unwrap_or(color);
            let (first, count) = (self.next, def.count.min(left));
            left -= count;
            self.next = (first + count).checked_rem(self.slots)?;
            self.until = self.until.max(step + 1 + (def.lifetime * hz).ceil() as u64);
            Some(Puff {
                position: def.position.into(),
                body,
                half: half.into(),
                radius: def.radius,
                first,
                count,
                color: u32::from_le_bytes([red, green, blue, u8::MAX]),
                speed: def.speed,
                life: def.lifetime,
                drag: gravity.max(1.0) / falling_speed.powi(2),
                ..Puff::zeroed()
            })
        };
        let puffs = std::mem::take(&mut self.clouds).into_iter().take(MOST_PUFFS as usize).filter_map(puff).collect();
        (puffs, u32::try_from(wanted - u64::from(self.slots - left)).unwrap_or(u32::MAX))
    }
}
