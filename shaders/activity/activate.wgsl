// Brings the colliders and stored pairs of woken bodies into the active sets. These are scans of
// the whole world, so they do nothing in a step in which nothing woke. Threads only set bits.
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::state::{pool, work};
import package::state::colliders::colliders;
import package::state::contacts::{edges, list_chain, pairs};
import package::state::params::{dispatch, params};

fn if_woken(count: u32) -> u32 {
    return select(0u, work::unless_halted(count), atomicLoad(&work::work.counters.woken) != 0u);
}

@compute @workgroup_size(GROUP_SIZE)
fn activate_colliders(thread: Thread) {
    let count = if_woken(params.collider_slots);
    for (var slot = thread.id.x; slot < count; slot += stride(thread)) {
        if work::includes(work::AWAKE_BODIES, colliders[slot].body) && !work::includes(work::ACTIVE_COLLIDERS, slot) {
            work::include(work::ACTIVE_COLLIDERS, slot);
            work::push(work::WOKEN_COLLIDERS, slot);
        }
    }
}

fn has_awake_body(manifold: u32) -> bool {
    return work::includes(work::AWAKE_BODIES, edges[manifold].body_a) || work::includes(work::AWAKE_BODIES, edges[manifold].body_b);
}

// A non-zero argument means that the narrow phase has run, so stored manifolds join the contacts.
@compute @workgroup_size(GROUP_SIZE)
fn activate_pairs(thread: Thread) {
    let count = if_woken(pool::extent(work::PAIR_POOL));
    for (var slot = thread.id.x; slot < count; slot += stride(thread)) {
        let stirred = work::includes(work::ACTIVE_COLLIDERS, pairs[slot].a) || work::includes(work::ACTIVE_COLLIDERS, pairs[slot].b);
        if stirred && pairs[slot].a != 0u && !work::includes(work::ACTIVE_PAIRS, slot) {
            work::include(work::ACTIVE_PAIRS, slot);
            let manifold = pairs[slot].manifold;
            if dispatch.argument != 0u && manifold != 0u && has_awake_body(manifold) {
                list_chain(manifold);
            }
        }
    }
}
