//! What the last step cost.

use std::time::Duration;

use super::{World, job::Stepped};
use crate::{
    gpu::{shaders as wgsl, timing::GpuTime},
    passes::capacity,
    state::capacity::Capacity,
};

/// Counts and costs of the last step that has reported.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Which step that was.
    pub step: u64,
    /// Bodies that it stepped.
    pub awake_bodies: u32,
    /// Pairs of colliders that are near each other, those of sleepers included.
    pub pairs: u32,
    /// Pairs that touch, those of sleepers included.
    pub contacts: u32,
    /// Contacts and joints that it solved.
    pub awake_contacts: u32,
    /// Colours that those were sorted into.
    pub colours: u32,
    /// Cells of blasts' grids that it updated.
    pub cell_updates: u32,
    /// Compute dispatches.
    pub dispatches: u32,
    /// What the calling thread spent on recording and submitting it.
    pub cpu_time: Duration,
    /// What it spent on taking in its reports.
    pub report_time: Duration,
    /// GPU time per stage or kernel. Empty if timing is off or unavailable.
    pub gpu_times: Vec<GpuTime>,
    /// The size of the world's GPU buffers, in bytes.
    pub memory: u64,
    /// What those have room for.
    pub capacity: Capacity,
    /// How often, so far, steps were held and submitted again because a buffer was too small.
    pub replays: u64,
}

impl World {
    /// Counts and costs of the last step that has reported.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    pub(super) fn note_stats(&mut self, Stepped { step, reports, cost, .. }: Stepped) {
        let counters = &reports.counters;
        self.stats = Stats {
            step,
            awake_bodies: counters.lengths[wgsl::AWAKE_BODIES as usize],
            pairs: capacity::live(counters, wgsl::PAIR_POOL),
            contacts: capacity::live(counters, wgsl::MANIFOLD_POOL),
            awake_contacts: counters.key_counts.iter().sum(),
            colours: counters.key_counts.chunks(2).filter(|keys| keys != &[0, 0]).count() as u32,
            cell_updates: reports
                .long_notices
                .iter()
                .filter(|own| own.head.kind == wgsl::NOTICE_WAVE)
                .map(|own| own.head.second)
                .sum(),
            dispatches: cost.dispatches,
            cpu_time: cost.cpu_time,
            report_time: cost.report_time,
            gpu_times: cost.gpu_times,
            memory: self.flight.storage.buffers.total_bytes(),
            capacity: self.flight.storage.layout.capacity,
            replays: self.flight.replays,
        };
    }
}
