//! The gate that holds a step which would overflow, and the sizes to grow to.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Counters, Kernel},
    },
    state::{capacity::Capacity, forecast::Forecast},
};

pub fn hold_step_on_overflow(frame: &mut Frame, forecast: &Forecast) {
    frame.stage("capacity");
    frame.run(Kernel::HoldStepOnOverflow, 1);
    frame.run(Kernel::CommitPairs, forecast.colliders(wgsl::MOVED_COLLIDERS));
}

/// The slots in use in a pool, slot 0 not counted.
pub fn live(counters: &Counters, pool: u32) -> u32 {
    let pool = &counters.pools[pool as usize];
    pool.used - pool.free
}

/// What the step with these counters needed, whether or not it got it.
pub fn demand(counters: &Counters) -> Capacity {
    Capacity { pairs: counters.needed_pairs, contacts: counters.needed_manifolds, ..Capacity::default() }
}

/// Leaves room to grow wherever `needed` has come close to `capacity`.
pub fn with_headroom(needed: Capacity, capacity: Capacity) -> Capacity {
    let roomy = |needed: u32, capacity: u32| match needed.saturating_add(needed / 32) > capacity {
        true => needed.saturating_add(needed / 8 + 64),
        false => capacity,
    };
    // The host knows its own slots exactly, and a whole scene arrives at once.
    let exact = |needed: u32, capacity: u32| match needed > capacity {
        true => needed.saturating_add(64).max(capacity.saturating_add(capacity / 4)),
        false => capacity,
    };
    Capacity {
        bodies: exact(needed.bodies, capacity.bodies),
        colliders: exact(needed.colliders, capacity.colliders),
        pairs: roomy(needed.pairs, capacity.pairs),
        contacts: roomy(needed.contacts, capacity.contacts),
    }
}
