//! Keeps snapshots, from which a recording replays to any step.

use riprap::{Gpu, Pending, Result, Snapshot, World};

/// Steps between two snapshots at first. It doubles whenever they take too much.
const FIRST_INTERVAL: u64 = 60;
const MOST_BYTES: u64 = 1 << 30;
const MOST_SNAPSHOTS: usize = 64;

struct Keyframe {
    step: u64,
    bytes: u64,
    snapshot: Snapshot,
}

pub struct History {
    /// In order of step.
    keyframes: Vec<Keyframe>,
    asked: Option<(u64, Pending<Snapshot>)>,
    interval: u64,
}

impl Default for History {
    fn default() -> Self {
        Self { keyframes: Vec::new(), asked: None, interval: FIRST_INTERVAL }
    }
}

impl History {
    /// Call it right after a step, before any command: a replay from there makes those.
    pub fn note_step(&mut self, world: &mut World) {
        self.collect(world);
        let step = world.step_count();
        let is_due = step >= self.keyframes.last().map_or(0, |last| last.step) + self.interval;
        if is_due && self.asked.is_none() && world.stats().memory <= MOST_BYTES {
            self.asked = Some((step, world.save()));
        }
    }

    fn collect(&mut self, world: &World) {
        let Some((step, snapshot)) = self.asked.as_ref().and_then(|(step, asked)| Some((*step, asked.take()?))) else {
            return;
        };
        self.asked = None;
        self.keyframes.push(Keyframe { step, bytes: world.stats().memory, snapshot });
        if self.keyframes.len() > MOST_SNAPSHOTS || self.keyframes.iter().map(|own| own.bytes).sum::<u64>() > MOST_BYTES
        {
            let mut is_kept = true;
            self.keyframes.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
            self.interval *= 2;
        }
    }

    /// The step of the last snapshot that is not after `step`.
    pub fn last_before(&self, step: u64) -> Option<u64> {
        self.keyframes.iter().map(|own| own.step).rfind(|&own| own <= step)
    }

    /// The world of that snapshot. One that is still on its way from the world before is given up.
    pub fn restore(&mut self, gpu: &Gpu, step: u64) -> Result<Option<World>> {
        self.asked = None;
        let keyframe = self.keyframes.iter().rfind(|own| own.step <= step);
        keyframe.map(|own| World::restore(gpu, &own.snapshot.to_bytes()?)).transpose()
    }

    pub fn forget_after(&mut self, step: u64) {
        self.keyframes.retain(|own| own.step <= step);
    }
}
