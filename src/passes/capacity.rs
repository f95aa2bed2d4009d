//! The gate that holds a step which would overflow, and the sizes to grow to.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Counters, Kernel},
    },
    state::{
        capacity::{Capacity, Layout},
        forecast::Forecast,
    },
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
pub fn demand(counters: &Counters) -> Layout {
    let capacity =
        Capacity { pairs: counters.needed_pairs, contacts: counters.needed_manifolds, ..Capacity::default() };
    Layout { capacity, ..Layout::default() }
}

/// Leaves room to grow wherever `needed` has come close to `current`.
pub fn with_headroom(needed: Layout, current: Layout) -> Layout {
    let roomy = |needed: u32, current: u32| match needed.saturating_add(needed / 32) > current {
        true => needed.saturating_add(needed / 8 + 64),
        false => current,
    };
    // The host knows its own needs exactly, and a whole scene arrives at once.
    let exact = |needed: u32, current: u32| match needed > current {
        true => needed.saturating_add(64).max(current.saturating_add(current / 4)),
        false => current,
    };
    let capacity = Capacity {
        bodies: exact(needed.capacity.bodies, current.capacity.bodies),
        colliders: exact(needed.capacity.colliders, current.capacity.colliders),
        joints: exact(needed.capacity.joints, current.capacity.joints),
        pairs: roomy(needed.capacity.pairs, current.capacity.pairs),
        contacts: roomy(needed.capacity.contacts, current.capacity.contacts),
    };
    Layout {
        capacity,
        geometry_rows: exact(needed.geometry_rows, current.geometry_rows),
        items: exact(needed.items, current.items),
        compartments: exact(needed.compartments, current.compartments),
        edits: exact(needed.edits, current.edits),
        pile_tiles: if needed.pile_tiles > current.pile_tiles {
            needed.pile_tiles + 4 + needed.pile_tiles / 4
        } else {
            0
        },
        queries: exact(needed.queries, current.queries),
        answers: exact(needed.answers, current.answers),
        ..needed
    }
}
