// Sorts each active or new pair: parted, unchanged, or in need of a new manifold.
// One thread per pair. It only fills lists and sets bits that a second try would set again.
import package::common::{bounds, math};
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::narrow_phase::{approach, boxes, release};
import package::narrow_phase::approach::Approach;
import package::sleep::calm;
import package::state::{colliders, pool, work};
import package::state::colliders::{Placement, placements};
import package::state::contacts::{manifolds, pairs};

// A manifold is reused until its surfaces have slid by this share of the margin.
const REUSE_SHARE = 0.25;

@compute @workgroup_size(GROUP_SIZE)
fn review_pairs(thread: Thread) {
    let old = work::count(work::ACTIVE_PAIRS);
    let count = old + work::unless_halted(pool::taken(work::PAIR_POOL));
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        var slot: u32;
        if i < old {
            slot = work::item(work::ACTIVE_PAIRS, i);
        } else {
            slot = pool::slot_for(work::PAIR_POOL, i - old);
        }
        if slot != 0u {
            review(slot, i < old);
        }
    }
}

fn review(slot: u32, is_old: bool) {
    let pair = pairs[slot];
    let a = placements[pair.a];
    let b = placements[pair.b];
    let either = a.flags | b.flags;
    if pair.manifold != 0u {
        calm::notice_contact(a, b);
    }

    let near = bounds::overlap(colliders::swept_bounds(a), colliders::swept_bounds(b));
    var ended = is_old && (either & colliders::COLLIDER_REFRESHED) != 0u;
    if !near {
        ended |= !bounds::overlap(colliders::loose_bounds(pair.a), colliders::loose_bounds(pair.b));
    }
    let awake = (either & colliders::COLLIDER_AWAKE) != 0u;
    if !awake && !ended {
        work::exclude(work::ACTIVE_PAIRS, slot);
    }

    let motion = approach::between(a, b);
    if ended || !near || (awake && stays_apart(a, b, motion)) {
        if ended || pair.manifold != 0u {
            work::push(work::PARTED_PAIRS, slot | select(0u, release::ENDED, ended));
        }
    } else if awake {
        let list = list_for(a, b);
        if pair.manifold == 0u {
            atomicAdd(&work::work.counters.manifold_demand, 1u);
            work::push(list, slot);
        } else if list != work::ROUND_PAIRS && is_unchanged(pair.manifold, b, motion) {
            work::push(work::CONTACTS, pair.manifold);
        } else {
            work::push(list, slot);
        }
    }
}

// Throughout the step, a face of either bounding box keeps them apart, or two let them only graze.
fn stays_apart(a: Placement, b: Placement, motion: Approach) -> bool {
    let axes = math::axes(motion.pose.rotation);
    let gaps = boxes::face_gaps(a.half, b.half, motion.pose.position, axes);
    let closing_a = max(-math::sides(motion.pose.position) * motion.travel, vec3f());
    let closing_b = max(-math::sides(motion.pose.position * axes) * (motion.travel * axes), vec3f());
    let spin = motion.reach - motion.margin;
    let least_a = gaps[0] - closing_a - spin;
    let least_b = gaps[1] - closing_b - spin;
    let grazes = max(math::median(least_a), math::median(least_b)) > -boxes::graze_of(a.half, b.half);
    return grazes || math::largest(max(least_a, least_b)) > motion.margin;
}

fn is_unchanged(manifold: u32, b: Placement, motion: Approach) -> bool {
    let turn = math::compose(motion.pose.rotation, math::conjugate(manifolds[manifold].rotation));
    let slid = distance(motion.pose.position, manifolds[manifold].position) + 2.0 * length(turn.xyz) * length(b.half);
    return slid + length(motion.travel) + motion.reach - motion.margin < REUSE_SHARE * motion.margin;
}

fn list_for(a: Placement, b: Placement) -> u32 {
    let most_complex = max(colliders::shape_of(a.flags), colliders::shape_of(b.flags));
    return work::BOX_PAIRS + min(most_complex - colliders::SHAPE_BOX, 2u);
}
