// The gate: up to here a step has changed nothing that a second try would not write again.
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::state::{colliders, pool, work};
import package::state::colliders::{Pairing, pairings};

// One thread. Halts the GPU if the rest of the step could run out of room.
@compute @workgroup_size(1)
fn hold_step_on_overflow() {
    if work::halted() {
        return;
    }
    let pairs = pool::needed_for(work::PAIR_POOL, pool::taken(work::PAIR_POOL));
    let manifolds = pool::needed_for(work::MANIFOLD_POOL, atomicLoad(&work::work.counters.manifold_demand));
    work::work.counters.needed_pairs = pairs;
    work::work.counters.needed_manifolds = manifolds;
    if pairs > work::capacity(work::FREE_PAIRS) || manifolds > work::capacity(work::FREE_MANIFOLDS) {
        atomicStore(&work::work.counters.halt, work::HALT_OVERFLOW);
    }
}

// Makes the broad phase's findings count. Threads write their own collider's record, or set bits.
@compute @workgroup_size(GROUP_SIZE)
fn commit_pairs(thread: Thread) {
    let moved = work::count(work::MOVED_COLLIDERS);
    for (var i = thread.id.x; i < moved; i += stride(thread)) {
        let slot = work::item(work::MOVED_COLLIDERS, i);
        let loose = colliders::loose_bounds(slot);
        pairings[slot] = Pairing(loose.lower, 0u, loose.upper);
    }
    let found = work::unless_halted(pool::taken(work::PAIR_POOL));
    for (var ticket = thread.id.x; ticket < found; ticket += stride(thread)) {
        work::include(work::ACTIVE_PAIRS, pool::slot_for(work::PAIR_POOL, ticket));
    }
}
