//! The host's record of gauges, and of the pulses that they have measured.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    gpu::shaders as wgsl,
    model::{
        blast::{GaugeDef, GaugeReading, Pulse},
        check,
        error::{Error, Result},
        slots::Slots,
    },
};

const MOST_GAUGES: usize = 4096;
const KEPT_PULSES: usize = 32;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Gauges {
    pub slots: Slots<Gauge>,
    by_id: BTreeMap<u64, u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Gauge {
    def: GaugeDef,
    /// A bit for each blast slot that it is still to hear of.
    awaited: u32,
    arrival: Option<f32>,
    peak: f32,
    impulse: f32,
    pulses: Vec<Pulse>,
}

impl Gauges {
    pub fn add(&mut self, def: GaugeDef) -> Result<()> {
        check::id(def.id)?;
        check::vector("position", def.position, check::FARTHEST)?;
        check::between("the count of gauges", self.slots.len() + 1, 0..=MOST_GAUGES)?;
        if self.by_id.contains_key(&def.id) {
            return Err(Error::id_in_use(def.id));
        }
        let gauge = Gauge { def, awaited: 0, arrival: None, peak: 0.0, impulse: 0.0, pulses: Vec::new() };
        self.by_id.insert(def.id, self.slots.insert(gauge).slot);
        Ok(())
    }

    pub fn remove(&mut self, id: u64, reusable_from: u64) -> Result<()> {
        let slot =
            self.by_id.remove(&id).ok_or_else(|| Error::invalid("id", format_args!("no gauge has the id {id}")))?;
        self.slots.remove(slot, reusable_from);
        Ok(())
    }

    pub fn shift(&mut self, origin: Vec3) {
        self.by_id.values().for_each(|&slot| self.slots[slot].def.position -= origin);
    }

    pub fn await_blast(&mut self, blast: usize) {
        self.by_id.values().for_each(|&slot| self.slots[slot].awaited |= 1 << blast);
    }

    pub fn farthest_from(&self, point: Vec3) -> f32 {
        self.slots.iter().fold(0.0, |farthest, (_, gauge)| gauge.def.position.distance(point).max(farthest))
    }

    /// By slot. `live` has a bit for each blast that is.
    pub fn for_gpu(&self, live: u32) -> Vec<wgsl::Gauge> {
        let count = if live == 0 || self.by_id.is_empty() { 0 } else { self.slots.extent() };
        let mut all = vec![bytemuck::Zeroable::zeroed(); count as usize];
        for (key, gauge) in self.slots.iter().filter(|_| count != 0) {
            all[key.slot as usize] = wgsl::Gauge { position: gauge.def.position.into(), awaited: gauge.awaited & live };
        }
        all
    }

    /// The GPU tells of a pulse until it hears that the host has it.
    pub fn note(&mut self, slot: u32, blast: u32, pulse: Pulse) {
        let gauge = &mut self.slots[slot];
        let is_awaited = gauge.awaited & 1 << blast != 0;
        gauge.awaited &= !(1 << blast);
        if !is_awaited || pulse.impulse <= 0.0 {
            return;
        }
        gauge.pulses.drain(..(gauge.pulses.len() + 1).saturating_sub(KEPT_PULSES));
        gauge.pulses.push(pulse);
        let time = |pulse: &Pulse| pulse.start + f64::from(pulse.arrival);
        let sum_at =
            |now: &Pulse| gauge.pulses.iter().map(|own| own.overpressure_after((time(now) - time(own)) as f32)).sum();
        gauge.peak = gauge.pulses.iter().map(sum_at).fold(gauge.peak, f32::max);
        gauge.impulse += pulse.impulse;
        let is_first = gauge.pulses.len() < KEPT_PULSES && gauge.pulses.iter().all(|other| time(other) >= time(&pulse));
        gauge.arrival = if is_first { Some(pulse.arrival) } else { gauge.arrival };
    }

    /// In order of id.
    pub fn readings(&self) -> Vec<GaugeReading> {
        let reading = |&slot: &u32| {
            let Gauge { def: GaugeDef { id, position }, arrival, peak, impulse, ref pulses, .. } = self.slots[slot];
            GaugeReading { id, position, arrival, peak_overpressure: peak, impulse, pulses: pulses.clone() }
        };
        self.by_id.values().map(reading).collect()
    }
}
