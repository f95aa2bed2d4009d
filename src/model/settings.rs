//! The settings of a world.

use std::ops::RangeInclusive;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    check,
    error::{Result, Within},
    litter::Cleanup,
};

pub const WAVE_BUDGETS: RangeInclusive<u32> = 1000..=1 << 28;

/// How a world runs. It is also the `settings` table of a scene file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// In m/s².
    #[schemars(with = "[f32; 3]")]
    pub gravity: Vec3,
    /// Steps per second.
    pub hz: f32,
    /// Whether still bodies fall asleep.
    pub sleep: bool,
    /// Solver substeps per step. By default, enough for 240 a second and at least 2.
    pub substeps: Option<u32>,
    /// What the CPU learns from step N takes effect at step N + `lag`. By default, 50 ms of steps.
    pub lag: Option<u32>,
    /// The most steps that one call of `advance` runs. Time beyond that is dropped.
    pub max_catch_up: u32,
    /// A body whose origin gets farther than this from the world's, along any axis, is removed. In m.
    pub world_half_extent: f32,
    /// The most GPU memory that the world's buffers may take, in MiB.
    pub memory_budget_mib: u32,
    /// Slower impacts than this, in m/s, raise no event.
    pub impact_speed: f32,
    /// Nor do weaker ones than this, in N s.
    pub impact_impulse: f32,
    /// The most impact events in one step. The strongest are kept, and the rest are counted.
    pub impact_budget: u32,
    /// The work that one solve of statics gets per step, in millions of operations. With less, a slow
    /// processor keeps up, and large structures take more steps to give way.
    pub statics_budget: u32,
    /// The cell updates that all blasts' grids get in one step. With less, a step is quicker, and a wave
    /// slower. [`World::suggest_wave_budget_blocking`](crate::World::suggest_wave_budget_blocking) fits it to an adapter.
    pub wave_budget: u32,
    /// The length that cubes, hops and tosses are measured in, in m.
    pub tile: f32,
    /// A cube that has not come to rest after this long, in s, dissolves where it is.
    pub cube_timeout: f32,
    /// The most items in cubes that are shown to move in them. No result depends on it.
    pub show_budget: u32,
    /// Whether piles take in small debris.
    pub piles: bool,
    /// How long that lies still first, in s.
    pub pile_delay: f32,
    /// When litter goes by itself.
    pub cleanup: Cleanup,
    /// The most motes of dust at once. No result depends on it.
    pub dust_budget: u32,
    /// The most hops that start in one step; the other bodies slide. By default there is no limit.
    pub bounce_budget: Option<u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            hz: 60.0,
            sleep: true,
            substeps: None,
            lag: None,
            max_catch_up: 4,
            world_half_extent: 10_000.0,
            memory_budget_mib: 4096,
            impact_speed: 0.5,
            impact_impulse: 0.0,
            impact_budget: 128,
            statics_budget: 100,
            wave_budget: 1_000_000,
            tile: 1.0,
            cube_timeout: 10.0,
            show_budget: 16_384,
            piles: true,
            pile_delay: 2.0,
            cleanup: Cleanup::default(),
            dust_budget: 8192,
            bounce_budget: None,
        }
    }
}

impl Settings {
    /// The length of a step, in s.
    pub fn step_time(&self) -> f32 {
        1.0 / self.hz
    }

    pub(crate) fn substep_count(&self) -> u32 {
        self.substeps.unwrap_or(((240.0 / self.hz).ceil() as u32).max(2))
    }

    pub(crate) fn lag_steps(&self) -> u64 {
        self.lag.map_or((self.hz / 20.0).ceil() as u64, u64::from)
    }

    pub(crate) fn statics_work(&self) -> u64 {
        u64::from(self.statics_budget) * 1_000_000
    }

    pub(crate) fn memory_budget(&self) -> u64 {
        u64::from(self.memory_budget_mib) << 20
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::vector("gravity", self.gravity, 1e4)?;
        check::positive("hz", self.hz, 10.0..=2000.0)?;
        check::between("substeps", self.substep_count(), 1..=32)?;
        check::between("lag", self.lag_steps(), 1..=100)?;
        check::between("max_catch_up", self.max_catch_up, 1..=1000)?;
        check::positive("world_half_extent", self.world_half_extent, 0.0..=check::FARTHEST)?;
        check::between("memory_budget_mib", self.memory_budget_mib, 1..=1 << 20)?;
        check::between("impact_speed", self.impact_speed, 0.01..=check::FASTEST)?;
        check::between("impact_impulse", self.impact_impulse, 0.0..=check::STRONGEST)?;
        check::between("statics_budget", self.statics_budget, 1..=1_000_000)?;
        check::between("wave_budget", self.wave_budget, WAVE_BUDGETS)?;
        check::positive("tile", self.tile, 0.05..=20.0)?;
        check::positive("cube_timeout", self.cube_timeout, 0.0..=1e6)?;
        check::between("pile_delay", self.pile_delay, 0.0..=1e6)?;
        self.cleanup.check().within("cleanup")?;
        check::between("dust_budget", self.dust_budget, 0..=1 << 21)?;
        check::between("impact_budget", self.impact_budget, 0..=1 << 16)
    }
}
