//! The public facade: commands in, reports out.

mod bodies;
mod colliders;
mod draw;
mod flight;
mod read;
mod stats;
mod stepping;

use std::{collections::VecDeque, fmt, sync::Arc};

pub use self::{
    draw::{ColliderInfo, DrawBuffers},
    stats::Stats,
};
use self::{flight::Flight, stepping::Aftermath};
use crate::{
    gpu::{context::Gpu, timing::Timing},
    model::{
        error::{Result, Within},
        event::Event,
        material::Material,
        settings::Settings,
    },
    state::{
        capacity::{Capacity, Layout},
        commands::Commands,
        forecast::Stress,
        registry::Registry,
    },
};

/// A simulation, whose state lives on the GPU.
///
/// Commands such as [`spawn`](Self::spawn) apply once, in call order, before the next step or read.
/// Only calls whose names end in `_blocking` wait for the GPU.
pub struct World {
    settings: Settings,
    registry: Registry,
    commands: Commands,
    flight: Flight,
    /// Steps submitted so far.
    step: u64,
    /// Time that `advance` has been given but not yet stepped, in s.
    unspent_time: f64,
    /// What steps have asked of the host, until their lag has passed.
    aftermaths: VecDeque<Aftermath>,
    events: Vec<Event>,
    stats: Stats,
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
        Ok(Self {
            settings,
            registry: Registry::default(),
            commands: Commands::default(),
            flight: Flight::new(gpu, settings.memory_budget()),
            step: 0,
            unspent_time: 0.0,
            aftermaths: VecDeque::new(),
            events: Vec::new(),
            stats: Stats::default(),
        })
    }

    /// The device and pipelines that this world runs on.
    pub fn gpu(&self) -> &Gpu {
        self.flight.storage.gpu()
    }

    /// The current settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings from the next step on. A change of gravity, step rate or sleep wakes every body.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.check().within("settings")?;
        // Queued commands were given under the old step rate.
        self.flush();
        let old = std::mem::replace(&mut self.settings, settings);
        self.flight.budget = settings.memory_budget();
        if (old.gravity, old.hz, old.sleep) != (settings.gravity, settings.hz, settings.sleep) {
            self.registry.bodies.iter().for_each(|(key, _)| self.commands.wake(key.slot));
        }
        Ok(())
    }

    /// Adds a named material, or replaces one. Bodies that exist keep what they were made of.
    pub fn add_material(&mut self, name: impl Into<Arc<str>>, material: Material) -> Result<()> {
        material.check()?;
        self.registry.materials.insert(name.into(), material);
        Ok(())
    }

    /// Grows the buffers now, so that they need not later.
    pub fn reserve(&mut self, capacity: Capacity) -> Result<()> {
        let wanted = Layout { capacity, ..Layout::default() };
        self.flight.storage.check(wanted, self.flight.budget, || "the reserved capacity".to_owned())?;
        self.flight.storage.grow(wanted);
        Ok(())
    }

    /// Whether this many more bodies and colliders would fit. `what` names them in the error.
    pub(crate) fn check_room(&self, bodies: u64, colliders: u64, what: impl Fn() -> String) -> Result<()> {
        let capacity = Capacity {
            bodies: self.registry.bodies.extent_after(bodies),
            colliders: self.registry.colliders.extent_after(colliders),
            ..Capacity::default()
        };
        self.flight.storage.check(Layout { capacity, ..Layout::default() }, self.flight.budget, what)
    }

    /// Measures the GPU time of the steps that follow; see [`Stats::gpu_times`].
    pub fn set_timing(&mut self, timing: Timing) {
        self.flight.set_timing(timing);
    }

    /// Runs in a deliberately awkward way, which must not change any result.
    pub fn set_stress(&mut self, stress: Stress) {
        self.flight.forecast.stress = stress;
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("World")
            .field("step", &self.step)
            .field("bodies", &self.body_count())
            .finish_non_exhaustive()
    }
}
