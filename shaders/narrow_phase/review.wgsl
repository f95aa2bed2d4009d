// Sorts each active or new pair: parted, unchanged, or in need of a new manifold.
// One thread per pair. It only fills lists and sets bits that a second try would set again.
import package::common::{bounds, math};
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::narrow_phase::{approach, boxes, patches, release, surfaces};
import package::narrow_phase::approach::Approach;
import package::shapes::triangles;
import package::sleep::calm;
import package::state::{colliders, contacts, pool, work};
import package::state::colliders::{Placement, placements};
import package::state::contacts::{manifolds, pairs};

// A manifold is reused until its surfaces have slid by this share of the margin. Other shapes than
// boxes have corners close to the contact that are not among its points, so theirs is less.
const BOX_REUSE_SHARE = 0.25;
const REUSE_SHARE = 0.05;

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

    let is_crossing = (pair.state & contacts::PAIR_CROSSING) != 0u;
    let near = is_crossing || bounds::overlap(colliders::swept_bounds(a), colliders::swept_bounds(b));
    var ended = (is_old && (either & colliders::COLLIDER_REFRESHED) != 0u) || (pair.state & contacts::PAIR_OUTLIVED) != 0u;
    if !near {
        ended |= !bounds::overlap(colliders::loose_bounds(pair.a), colliders::loose_bounds(pair.b));
    }
    let awake = (either & colliders::COLLIDER_AWAKE) != 0u;
    // One that has something to release stays for now, so that a held step finds it again.
    if !awake && !ended && (near || (pair.manifold == 0u && pair.state == 0u)) {
        work::exclude(work::ACTIVE_PAIRS, slot);
    }

    let motion = approach::between(a, b);
    let list = list_for(a, b);
    let tolerance = select(REUSE_SHARE, BOX_REUSE_SHARE, list == work::BOX_PAIRS) * motion.margin;
    var parts = ended || !near;
    if !parts && awake && !is_crossing {
        if pair.manifold != 0u && is_reusable(pair.state, a.flags, b.flags) && slid(pair.manifold, b, motion) < tolerance {
            contacts::list_chain(pair.manifold);
            return;
        }
        if list == work::SURFACE_PAIRS {
            let sweep = surfaces::sweep_of(b, motion);
            var walk = triangles::start(pair.a, sweep);
            parts = !triangles::next(&walk, sweep);
        } else {
            parts = stays_apart(a, b, motion);
        }
    }

    // Each notice that a pair may post is covered by a manifold that it has or may get.
    var demand = 0u;
    if parts && (ended || pair.manifold != 0u || pair.state != 0u) {
        work::push(work::PARTED_PAIRS, slot | select(0u, release::ENDED, ended));
        demand = u32(pair.state != 0u && pair.manifold == 0u);
    } else if !parts && awake {
        work::push(list, slot);
        demand = select(1u, patches::MOST_PATCHES, list == work::SURFACE_PAIRS) - u32(pair.manifold != 0u);
    }
    if demand != 0u {
        atomicAdd(&work::work.counters.manifold_demand, demand);
    }
}

// The point where a curved surface touches is not fixed to its body, and a touch that is yet to be
// reported must be looked for.
fn is_reusable(state: u32, a: u32, b: u32) -> bool {
    let is_awaited = state == 0u && ((a | b) & colliders::COLLIDER_REPORTS_TOUCH) != 0u;
    return !colliders::rolls(a) && !colliders::rolls(b) && !is_awaited && ((a | b) & colliders::COLLIDER_STIRRED) == 0u;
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

// How far the surfaces will have moved by the end of the step, since the manifold was found.
fn slid(manifold: u32, b: Placement, motion: Approach) -> f32 {
    let turn = math::compose(motion.pose.rotation, math::conjugate(manifolds[manifold].rotation));
    let so_far = distance(motion.pose.position, manifolds[manifold].position) + 2.0 * length(turn.xyz) * length(b.half);
    return so_far + length(motion.travel) + motion.reach - motion.margin;
}

fn list_for(a: Placement, b: Placement) -> u32 {
    let most_complex = max(colliders::shape_of(a.flags), colliders::shape_of(b.flags));
    return select(work::BOX_PAIRS + min(most_complex - colliders::SHAPE_BOX, 2u), work::SURFACE_PAIRS, triangles::is_surface(a.flags));
}
