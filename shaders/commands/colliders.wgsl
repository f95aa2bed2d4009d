// Writes colliders. Commands come sorted by slot, and only the last one of each slot counts.
import package::common::bounds;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::state::{colliders, work};
import package::state::colliders::{Collider, Pairing};
import package::state::params::params;

struct ColliderCommand {
    collider: Collider,
    slot: u32,
}

var<storage, read> collider_commands: array<ColliderCommand>;

@compute @workgroup_size(GROUP_SIZE)
fn command_colliders(thread: Thread) {
    let count = work::unless_halted(params.collider_commands);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let slot = collider_commands[i].slot;
        if i + 1u < count && collider_commands[i + 1u].slot == slot {
            continue;
        }
        if colliders::colliders[slot].body != 0u {
            // It may have stored pairs, which must become active to be dropped.
            atomicStore(&work::work.counters.woken, 1u);
        }
        colliders::colliders[slot] = collider_commands[i].collider;
        let nowhere = bounds::nowhere();
        colliders::proxies[slot].lower = nowhere.lower;
        colliders::proxies[slot].upper = nowhere.upper;
        colliders::pairings[slot] = Pairing(nowhere.lower, colliders::PAIRING_MOVED | colliders::PAIRING_REFRESH, nowhere.upper);
        work::include(work::ACTIVE_COLLIDERS, slot);
    }
}
