//! The public facade: commands in, reports out.

mod aftermath;
mod blast_damage;
mod blasts;
mod bodies;
mod characters;
mod chunks;
mod collapse;
mod colliders;
mod damage;
mod debris;
mod draw;
mod envelope;
mod flight;
#[cfg(test)]
mod gas_tests;
mod job;
mod joints;
mod ledger;
mod pieces;
mod read;
mod recording;
mod requests;
mod restore;
mod save;
mod settling;
mod stats;
mod stepping;
mod structures;
mod surveys;
mod terrain;
mod vehicles;
mod water;

use std::{collections::VecDeque, fmt, sync::Arc};

pub use self::{
    debris::{ItemLook, SpeckBuffer},
    draw::{ColliderInfo, DrawBuffers, WaterBuffers},
    recording::{RECORDING_VERSION, Recording},
    requests::Pending,
    save::{SAVE_VERSION, Snapshot},
    stats::Stats,
};
use self::{
    flight::Flight,
    ledger::Ledger,
    recording::{Call, Recorder},
    requests::Request,
};
use crate::{
    assembly::shatter::Patterns,
    gpu::{context::Gpu, timing::Timing},
    model::{
        error::{Result, Within},
        material::Material,
        settings::Settings,
    },
    state::{
        capacity::{Capacity, Layout},
        commands::Commands,
        forecast::Stress,
    },
    worker::Task,
};

/// A simulation, whose state lives on the GPU.
///
/// Commands such as [`spawn`](Self::spawn) apply once, in call order, before the next step or read.
/// Only calls whose names end in `_blocking` wait for the GPU.
pub struct World {
    ledger: Ledger,
    commands: Commands,
    /// Whether anything has been submitted since the last step that may have woken bodies.
    after_commands: bool,
    /// Whether commands were among that.
    is_disturbed: bool,
    flight: Flight,
    requests: VecDeque<Request>,
    /// Questions about structures that other threads are working on.
    surveys: Vec<Task<()>>,
    patterns: Patterns,
    stats: Stats,
    recorder: Option<Recorder>,
}

impl World {
    /// A world on the host's own device. To make several, use [`on`](Self::on), which compiles nothing.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, settings: Settings) -> Result<Self> {
        Self::on(&Gpu::new(device, queue)?, settings)
    }

    /// A world on a device of its own, on the fastest adapter.
    pub fn open(settings: Settings) -> Result<Self> {
        Self::on(&Gpu::open(None)?, settings)
    }

    /// A world that shares a device and its compiled pipelines with others.
    pub fn on(gpu: &Gpu, settings: Settings) -> Result<Self> {
        settings.check().within("settings")?;
        let mut ledger = Ledger::default();
        ledger.settings = settings;
        Ok(Self {
            ledger,
            commands: Commands::default(),
            after_commands: false,
            is_disturbed: false,
            flight: Flight::new(&gpu.for_new_world(), settings.memory_budget()),
            requests: VecDeque::new(),
            surveys: Vec::new(),
            patterns: Patterns::default(),
            stats: Stats::default(),
            recorder: None,
        })
    }

    /// The device and pipelines that this world runs on.
    pub fn gpu(&self) -> &Gpu {
        self.flight.storage.gpu()
    }

    /// The current settings.
    pub fn settings(&self) -> &Settings {
        &self.ledger.settings
    }

    /// Changes the settings from the next step on. A change of gravity, step rate or sleep wakes every body.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        let _call = self.record(|| Call::SetSettings(settings));
        settings.check().within("settings")?;
        // Queued commands were given under the old step rate.
        self.flush();
        let old = std::mem::replace(&mut self.ledger.settings, settings);
        self.flight.budget = settings.memory_budget();
        let longer = settings.lag_steps().saturating_sub(old.lag_steps());
        self.ledger.registry.postpone_reuse(longer);
        self.ledger.air.gauges.slots.postpone(longer);
        self.ledger.items.records.postpone(longer);
        self.ledger.waters.compartments.postpone(longer);
        if old.gravity != settings.gravity {
            self.ledger.graph.reweigh(None);
            self.ledger.items.unsettle_all();
        }
        if (old.gravity, old.hz, old.sleep) != (settings.gravity, settings.hz, settings.sleep) {
            self.ledger.registry.bodies.iter().for_each(|(key, _)| self.commands.wake(key.slot));
        }
        Ok(())
    }

    /// Adds a named material, or replaces one. Bodies that exist keep what they were made of.
    pub fn add_material(&mut self, name: impl Into<Arc<str>>, material: Material) -> Result<()> {
        let name = name.into();
        let _call = self.record(|| Call::AddMaterial(name.clone(), material));
        material.check()?;
        self.ledger.registry.materials.insert(name, material);
        Ok(())
    }

    /// Grows the buffers now, so that they need not later.
    pub fn reserve(&mut self, capacity: Capacity) -> Result<()> {
        let wanted = Layout { capacity, ..Layout::default() };
        self.check_room(wanted, || "the reserved capacity".to_owned())?;
        self.flight.storage.grow(wanted);
        Ok(())
    }

    /// The room that the world needs with this many more bodies, colliders and joints.
    pub(crate) fn needs(&self, bodies: u64, colliders: u64, joints: u64) -> Layout {
        let registry = &self.ledger.registry;
        let capacity = Capacity {
            bodies: registry.bodies.extent_after(bodies),
            colliders: registry.colliders.extent_after(colliders),
            joints: registry.joints.extent_after(joints),
            ..Capacity::default()
        };
        let (features, geometry_rows) = (registry.features, registry.geometry.arena.extent());
        let (grids, gauges) =
            (self.ledger.air.grids, self.ledger.air.gauges.slots.extent() * u32::from(features.blasts));
        let used = |extent: u32| if extent > 1 { extent } else { 0 };
        Layout {
            capacity,
            features,
            geometry_rows,
            impacts: self.settings().impact_budget,
            grids,
            gauges,
            items: used(self.ledger.items.records.extent()),
            pile_tiles: used(self.ledger.piles.tiles.extent()),
            ripples: self.ledger.waters.ripple_slots(),
            compartments: used(self.ledger.waters.compartments.extent()),
            dust: self.ledger.weather.dust.slots,
            ..Layout::default()
        }
    }

    /// Whether the buffers could grow to `needs` as well. `what` names that in the error.
    pub(crate) fn check_room(&self, needs: Layout, what: impl Fn() -> String) -> Result<()> {
        self.flight.storage.check(self.needs(0, 0, 0).max(needs), self.flight.budget, what)
    }

    /// Measures the GPU time of the steps that follow; see [`Stats::gpu_times`].
    pub fn set_timing(&mut self, timing: Timing) {
        self.flight.set_timing(timing);
    }

    /// For tests: runs in a deliberately awkward way, which must not change any result.
    #[doc(hidden)]
    pub fn set_stress(&mut self, stress: Stress) {
        self.flight.forecast.stress = stress;
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("World")
            .field("step", &self.ledger.step)
            .field("bodies", &self.body_count())
            .finish_non_exhaustive()
    }
}
