//! The host's record of blasts: which slot and which grid each has, and what the GPU is told of them.

use std::collections::VecDeque;

use bytemuck::Zeroable;
use serde::{Deserialize, Serialize};

use super::gauges::Gauges;
use crate::{
    gpu::shaders::{self as wgsl, MOST_BLASTS, MOST_GRIDS, SOUND_SPEED, TNT_ENERGY},
    model::{
        blast::{BlastDef, BlastState},
        settings::Settings,
    },
};

/// In m for a kilogram of TNT: the default cell, where a wave has fallen to 1 kPa, and where it is given up.
const CELL: f32 = 0.25;
const GLASS_RANGE: f32 = 84.0;
const FARTHEST_RANGE: f32 = 250.0;
/// How many times finer or coarser than the default a cell may be.
const CELL_LATITUDE: f32 = 4.0;
/// How long a blast keeps its grid for questions once it is over, in s.
const GRID_MEMORY: f32 = 10.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Air {
    /// By slot.
    pub bursts: Vec<Burst>,
    /// Blasts that are waiting for the next step, or for a slot.
    pub waiting: VecDeque<BlastDef>,
    /// How many grids the buffers have.
    pub grids: u32,
    pub gauges: Gauges,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Burst {
    pub def: BlastDef,
    grid: Option<u32>,
    pub first_step: u64,
    /// In s of the world's time.
    pub start: f64,
    /// The step from which the GPU has followed it, and its own time by then.
    followed: (u64, f32),
    /// Its own time as last reported, which only a restore may act on.
    pub reported_time: f32,
    pub reported_front: f32,
    is_running: bool,
    /// The step from which it has been over.
    ended: Option<u64>,
}

/// What a submission needs to know of the blasts.
#[derive(Clone)]
pub struct Orders {
    pub blasts: Box<wgsl::Blasts>,
    pub gauges: Vec<wgsl::Gauge>,
    pub is_live: bool,
    pub goes_off: bool,
    /// The cell updates of all grids together; 0 if none runs.
    pub budget: u32,
}

impl Burst {
    /// Under the radius rule, that of a wave which has 1 kPa left at the last zone's edge.
    fn scale(&self) -> f32 {
        let of_radius = self.def.radius.unwrap_or(0.0) * self.def.rule.edges[4] / GLASS_RANGE;
        self.def.energy.map_or(of_radius, |energy| (energy / TNT_ENERGY).cbrt())
    }

    fn cell(&self) -> f32 {
        let usual = CELL * self.scale();
        self.def.cell_size.map_or(usual, |given| given.clamp(usual / CELL_LATITUDE, usual * CELL_LATITUDE))
    }

    pub fn is_live(&self) -> bool {
        self.ended.is_none()
    }

    pub fn state(&self) -> BlastState {
        BlastState {
            def: self.def.clone(),
            time: self.reported_time,
            front: self.reported_front,
            grid_radius: self.is_running.then(|| wgsl::RIM * self.cell()),
            is_live: self.is_live(),
        }
    }

    fn for_gpu(&self) -> wgsl::Blast {
        let BlastDef { position, radius, ref directions, rule, .. } = self.def;
        let zone = |zone: usize| {
            zone.checked_sub(1).map_or([0.0, rule.centre_power], |zone| [rule.edges[zone], rule.powers[zone]])
        };
        wgsl::Blast {
            position: position.into(),
            scale: self.scale(),
            cell: self.cell(),
            grid: self.grid.unwrap_or(wgsl::NO_GRID),
            first_step: self.first_step as u32,
            followed_from: self.followed.0 as u32,
            time: self.followed.1,
            is_live: self.is_live().into(),
            sectors: directions
                .as_ref()
                .map_or(u32::MAX, |given| given.iter().fold(0, |bits, &way| bits | 1 << way as u32)),
            radius: radius.unwrap_or(0.0),
            zones: std::array::from_fn(zone).map(|[edge, power]| [edge, power, 0.0, 0.0]),
            noise: radius.map_or(0.0, |_| rule.noise),
            radiation: radius.map_or(0.0, |_| rule.radiation),
            radiation_halving: rule.radiation_halving,
            throwing_power: rule.throwing_power,
            seed: rule.seed,
            ..wgsl::Blast::zeroed()
        }
    }
}

impl Air {
    pub fn is_calm(&self) -> bool {
        self.waiting.is_empty() && !self.bursts.iter().any(Burst::is_live)
    }

    pub fn holds_grids(&self) -> bool {
        self.bursts.iter().any(|burst| burst.grid.is_some())
    }

    /// Whether the step before this one may have left pushes on colliders.
    pub fn has_pushed(&self, step: u64) -> bool {
        self.bursts.iter().any(|burst| burst.ended.is_none_or(|ended| ended >= step))
    }

    /// Sets off those that wait, in `step`. `has_room` says whether the buffers could hold that many grids.
    pub fn set_off(&mut self, step: u64, settings: &Settings, has_room: impl Fn(u32) -> bool) {
        let has_been_over = |burst: &Burst, steps: u64| burst.ended.is_some_and(|ended| ended + steps < step);
        let forgotten = self.bursts.iter_mut().filter(|burst| has_been_over(burst, (GRID_MEMORY * settings.hz) as u64));
        forgotten.for_each(|burst| burst.grid = None);
        while !self.waiting.is_empty() {
            let over = (0..self.bursts.len()).filter(|&slot| has_been_over(&self.bursts[slot], settings.lag_steps()));
            let oldest = over.min_by_key(|&slot| self.bursts[slot].first_step);
            let unused = Some(self.bursts.len()).filter(|&slot| slot < MOST_BLASTS as usize);
            let Some((slot, def)) = unused.or(oldest).and_then(|slot| Some((slot, self.waiting.pop_front()?))) else {
                return;
            };
            let grid = def.energy.and_then(|_| self.take_grid(&has_room));
            let start = (step - 1) as f64 / f64::from(settings.hz);
            let (followed, is_running) = ((step, 0.0), grid.is_some());
            let burst = Burst {
                def,
                grid,
                first_step: step,
                start,
                followed,
                reported_time: 0.0,
                reported_front: 0.0,
                is_running,
                ended: None,
            };
            self.bursts.splice(slot..(slot + 1).min(self.bursts.len()), [burst]);
            self.gauges.await_blast(slot);
        }
    }

    /// A blast that is over gives its grid up first, and one that is still in its far field last.
    fn take_grid(&mut self, has_room: impl Fn(u32) -> bool) -> Option<u32> {
        let free = (0..self.grids).find(|&grid| self.bursts.iter().all(|burst| burst.grid != Some(grid)));
        let can_grow = self.grids < MOST_GRIDS && has_room(self.grids + 1);
        let holders = self.bursts.iter_mut().filter(|burst| burst.grid.is_some() && !burst.is_running);
        let holder = holders
            .min_by_key(|burst| (burst.is_live(), burst.first_step))
            .filter(|burst| !burst.is_live() || !can_grow);
        free.or_else(|| holder?.grid.take()).or_else(|| {
            self.grids += u32::from(can_grow);
            can_grow.then(|| self.grids - 1)
        })
    }

    /// Acts, before `step`, on what the GPU has said of a blast.
    pub fn note(&mut self, slot: usize, is_running: bool, time: f32, step: u64, settings: &Settings) {
        let burst = &mut self.bursts[slot];
        let reach = burst.def.radius.map_or(FARTHEST_RANGE, |_| 1.1 * GLASS_RANGE) * burst.scale();
        let across_the_world = burst.def.position.length() + 2.0 * settings.world_half_extent;
        let range = reach.min(across_the_world).max(self.gauges.farthest_from(burst.def.position));
        burst.is_running &= is_running;
        if !is_running && (time - 2.0 * settings.step_time()) * SOUND_SPEED > range {
            burst.ended.get_or_insert(step);
        }
    }

    /// For when the GPU's grids are lost: from `step` on, the curves alone carry each wave.
    pub fn forget_grids(&mut self, step: u64) {
        for burst in &mut self.bursts {
            (burst.grid, burst.is_running, burst.followed) = (None, false, (step, burst.reported_time));
        }
    }

    pub fn orders(&self, step: u64, settings: &Settings) -> Orders {
        let running = self.bursts.iter().filter(|burst| burst.is_running).count() as u32;
        let live =
            (0..).zip(&self.bursts).filter(|(_, burst)| burst.is_live()).fold(0, |bits, (slot, _)| bits | 1 << slot);
        let gauges = self.gauges.for_gpu(live);
        let mut blasts = Box::new(wgsl::Blasts::zeroed());
        blasts.all.iter_mut().zip(&self.bursts).for_each(|(own, burst)| *own = burst.for_gpu());
        (blasts.budget, blasts.gauge_count) = (settings.wave_budget / running.max(1), gauges.len() as u32);
        let goes_off = self.bursts.iter().any(|burst| burst.first_step == step && burst.is_running);
        Orders { blasts, gauges, is_live: live != 0, goes_off, budget: settings.wave_budget * running.min(1) }
    }
}
