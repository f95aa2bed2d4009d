// Finds the manifolds of the pairs that need one, with a kernel for each class of pair.
// One thread per pair; it writes only that pair and its manifold.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::narrow_phase::{approach, boxes, manifold, round, touch};
import package::narrow_phase::touch::Touch;
import package::sleep::calm;
import package::state::{colliders, work};
import package::state::colliders::{Placement, placements};
import package::state::contacts::{NO_POINT, pairs};

const SWEEP_TRIES = 5;
// A sweep has arrived within this share of the margin.
const ARRIVAL_SHARE = 0.025;

@compute @workgroup_size(GROUP_SIZE)
fn collide_boxes(thread: Thread) {
    collide_list(work::BOX_PAIRS, thread);
}

@compute @workgroup_size(GROUP_SIZE)
fn collide_round(thread: Thread) {
    collide_list(work::ROUND_PAIRS, thread);
}

fn collide_list(list: u32, thread: Thread) {
    let count = work::count(list);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        collide_pair(list, work::item(list, i));
    }
}

fn collide_shapes(list: u32, a: Placement, b: Placement, pose: math::Transform, reach: f32) -> Touch {
    if list == work::BOX_PAIRS {
        return boxes::collide(a.half, b.half, pose, reach);
    }
    let swap = colliders::shape_of(b.flags) != colliders::SHAPE_ROUND;
    let first = select(a.half, b.half, swap);
    let radius = select(0.0, first.x, !swap && colliders::shape_of(a.flags) == colliders::SHAPE_ROUND);
    if swap {
        return touch::swapped(round::collide(first, 0.0, a.half, math::inverse(pose)), pose);
    }
    return round::collide(first - radius, radius, b.half, pose);
}

// A fast pair is moved along its path to where it meets, and the manifold is taken there. The
// normal at the start would make a wall out of an edge that the body is about to pass.
fn collide_pair(list: u32, slot: u32) {
    let pair = pairs[slot];
    let a = placements[pair.a];
    let b = placements[pair.b];
    let motion = approach::between(a, b);
    let distance = length(motion.travel);
    var pose = motion.pose;
    var found: Touch;
    var left = 1.0;
    var touches = false;
    for (var tries = 1; tries <= SWEEP_TRIES; tries++) {
        found = collide_shapes(list, a, b, pose, motion.reach + distance * left);
        let rate = -dot(motion.travel, found.normal);
        touches = found.gap < motion.reach + max(rate * left, 0.0) && (rate > 0.0 || tries == 1);
        let arrived = found.gap < ARRIVAL_SHARE * motion.margin;
        if arrived || distance < motion.margin || rate * left < found.gap || tries == SWEEP_TRIES {
            break;
        }
        let share = found.gap / rate;
        pose.position += motion.travel * share;
        left -= share;
    }

    if touches && math::least(found.gaps) < NO_POINT {
        if pair.manifold == 0u {
            calm::notice_new_contact(a, b, distance);
        }
        work::push(work::CONTACTS, manifold::update(slot, pair, a, b, found, pose));
    } else if pair.manifold != 0u {
        work::push(work::PARTED_PAIRS, slot);
    }
}
