// Writes colliders. Commands come sorted by slot, and one thread runs all of a slot's in order.
import package::common::bounds;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::state::{colliders, work};
import package::state::colliders::{Collider, Pairing};
import package::state::params::params;

struct ColliderCommand {
    collider: Collider,
    slot: u32,
    // Non-zero if only its limits and its colour have changed, which disturbs nothing.
    only_limits: u32,
}

var<storage, read> collider_commands: array<ColliderCommand>;

@compute @workgroup_size(GROUP_SIZE)
fn command_colliders(thread: Thread) {
    let count = work::unless_halted(params.collider_commands);
    for (var first = thread.id.x; first < count; first += stride(thread)) {
        let slot = collider_commands[first].slot;
        if first > 0u && collider_commands[first - 1u].slot == slot {
            continue;
        }
        for (var i = first; i < count && collider_commands[i].slot == slot; i++) {
            let collider = collider_commands[i].collider;
            if collider_commands[i].only_limits == 0u {
                replace(slot, collider);
            } else {
                colliders::colliders[slot].flags = collider.flags | (colliders::colliders[slot].flags & colliders::COLLIDER_GAVE_WAY);
                colliders::colliders[slot].limits = collider.limits;
                colliders::colliders[slot].color = insertBits(colliders::colliders[slot].color, collider.color, 0u, 24u);
            }
        }
    }
}

fn replace(slot: u32, collider: Collider) {
    if colliders::colliders[slot].body != 0u && (colliders::placements[slot].flags & colliders::COLLIDER_AWAKE) == 0u {
        // It may have stored pairs, which must become active to be dropped. Those of an awake one are.
        atomicStore(&work::work.counters.woken, 1u);
    }
    colliders::colliders[slot] = collider;
    let nowhere = bounds::nowhere();
    colliders::proxies[slot].lower = nowhere.lower;
    colliders::proxies[slot].upper = nowhere.upper;
    colliders::pairings[slot] = Pairing(nowhere.lower, colliders::PAIRING_MOVED | colliders::PAIRING_REFRESH, nowhere.upper);
    work::include(work::ACTIVE_COLLIDERS, slot);
}
