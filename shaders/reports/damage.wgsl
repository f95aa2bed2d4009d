// Reports the blows that are hard enough to damage a collider. One thread per contact.
import package::colouring::sort;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::reports::contacts::total_impulse;
import package::state::{colliders, notices, work};
import package::state::contacts::{approach_of, edges, manifolds, pairs};

// Slower blows, in m/s, do no damage, so that nothing wears out by lying under a load.
const DAMAGE_SPEED = 1.0;
// Of impulse times speed: each side takes half of the energy that a blow has stopped.
const DAMAGE_SHARE = 0.25;
// A blow of less than this share of what would break a thing leaves no mark.
const RESISTED_SHARE = 0.1f;

@compute @workgroup_size(GROUP_SIZE)
fn report_damage(thread: Thread) {
    let count = work::count(work::CONTACTS);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let slot = work::item(work::CONTACTS, i);
        if sort::is_solved_contact(i) && approach_of(slot) > DAMAGE_SPEED {
            let energy = DAMAGE_SHARE * total_impulse(sort::place_of(i)) * approach_of(slot);
            let felt = energy * unpack2x16float(manifolds[slot].scales);
            let pair = pairs[edges[slot].pair];
            damage(pair.a, felt.x);
            damage(pair.b, felt.y);
        }
    }
}

fn damage(collider: u32, energy: f32) {
    if energy >= colliders::least_damage(collider) {
        notices::post(notices::NOTICE_DAMAGED, collider, 0u, energy);
    }
}
