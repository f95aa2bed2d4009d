// Places each active collider in the world, and refits its loose bounds if it has left them.
// One thread per collider; running it twice changes nothing, so a held step may repeat it.
import package::broad_phase::grid;
import package::common::{bounds, math};
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::sleep::calm;
import package::state::{bodies, colliders, work};
import package::state::colliders::{Placement, pairings, placements, proxies};
import package::state::params::params;

// Loose bounds exceed the swept ones by this share of the thinnest half extent, up to a limit in m.
const LOOSE_SHARE = 0.2;
const LOOSE_LIMIT = 0.05;
// They are rounded outward to this many steps a metre, so that shifting the origin is exact.
const LATTICE = 1024.0;

@compute @workgroup_size(GROUP_SIZE)
fn refit_colliders(thread: Thread) {
    let count = work::count(work::ACTIVE_COLLIDERS);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let slot = work::item(work::ACTIVE_COLLIDERS, i);
        let body = colliders::colliders[slot].body;
        let motion = bodies::motions[body];
        var pairing = pairings[slot].flags;
        if bodies::has(motion.flags, bodies::BODY_ALIVE) {
            var placement = place(slot, body, motion);
            // One that is new to a fixed body wakes what it touches.
            let refreshed = colliders::COLLIDER_REFRESHED | colliders::COLLIDER_AWAKE | colliders::COLLIDER_RESTLESS;
            placement.flags |= select(0u, refreshed, (pairing & colliders::PAIRING_REFRESH) != 0u);
            placements[slot] = placement;
            pairing |= loosen(slot, placement);
        } else if body != 0u || proxies[slot].cell != 0u {
            pairing |= bury(slot);
        }
        pairings[slot].flags = pairing;
        if pairing != 0u {
            work::push(work::MOVED_COLLIDERS, slot);
        } else if !bodies::has(motion.flags, bodies::BODY_AWAKE) {
            work::exclude(work::ACTIVE_COLLIDERS, slot);
        }
    }
}

fn place(slot: u32, body: u32, motion: bodies::Motion) -> Placement {
    let collider = &colliders::colliders[slot];
    let pose = bodies::poses[body];
    let half = collider.half;
    let offset = math::rotate(pose.rotation, collider.position);
    let arm = offset - math::rotate(pose.rotation, bodies::masses[body].centre);
    let travel = (motion.linear + cross(motion.angular, arm)) * params.step_time;
    let turn = length(motion.angular) * params.step_time;
    let round = colliders::shape_of(collider.flags) == colliders::SHAPE_ROUND;
    let core = select(length(half), half.y - half.x, round);
    let spin_reach = min(turn, 1.0) * core + 0.5 * turn * turn * length(arm);

    var flags = collider.flags;
    flags |= select(0u, colliders::COLLIDER_DYNAMIC, bodies::has(motion.flags, bodies::BODY_DYNAMIC));
    flags |= select(0u, colliders::COLLIDER_KINEMATIC, bodies::has(motion.flags, bodies::BODY_KINEMATIC));
    flags |= select(0u, colliders::COLLIDER_STIRRED, bodies::has(motion.flags, bodies::BODY_STIRRED));
    flags |= select(0u, colliders::COLLIDER_SETTLED, calm::is_settled(motion.calm));
    if bodies::has(motion.flags, bodies::BODY_AWAKE) {
        flags |= colliders::COLLIDER_AWAKE | select(0u, colliders::COLLIDER_RESTLESS, calm::is_restless(motion.calm));
    }
    let rotation = math::compose(pose.rotation, collider.rotation);
    return Placement(pose.position + offset, spin_reach, rotation, half, flags, travel, body);
}

fn loosen(slot: u32, placement: Placement) -> u32 {
    let swept = colliders::swept_bounds(placement);
    let loose = colliders::loose_bounds(slot);
    let margin = min(LOOSE_LIMIT, LOOSE_SHARE * math::smallest(placement.half)) + 0.5 * params.least_skin;
    // The inner margin keeps rounding from letting the swept bounds poke out unseen.
    let fits = bounds::contain(loose, bounds::grown(swept, 0.1 * margin));
    if fits && bounds::contain(bounds::grown(swept, 3.0 * margin + 1.0 / LATTICE), loose) {
        return 0u;
    }
    let refitted = bounds::Bounds(floor((swept.lower - margin) * LATTICE) / LATTICE, ceil((swept.upper + margin) * LATTICE) / LATTICE);
    proxies[slot].lower = refitted.lower;
    proxies[slot].upper = refitted.upper;
    // Nothing can meet one that is on no layer, such as a tyre.
    var key = 0u;
    if colliders::colliders[slot].layers != 0u {
        key = grid::enter(grid::level_for(refitted), refitted);
    }
    return colliders::PAIRING_MOVED | move_to_cell(slot, key);
}

fn bury(slot: u32) -> u32 {
    let nowhere = bounds::nowhere();
    colliders::colliders[slot].body = 0u;
    placements[slot].flags = colliders::COLLIDER_AWAKE | colliders::COLLIDER_RESTLESS | colliders::COLLIDER_REFRESHED;
    proxies[slot].lower = nowhere.lower;
    proxies[slot].upper = nowhere.upper;
    return colliders::PAIRING_MOVED | colliders::PAIRING_REFRESH | move_to_cell(slot, 0u);
}

fn move_to_cell(slot: u32, key: u32) -> u32 {
    let old_key = proxies[slot].cell;
    if key == old_key {
        return 0u;
    }
    proxies[slot].cell = key;
    if grid::level_of(key) != grid::level_of(old_key) {
        // Level 0 stands for "in no cell", and its count is never read.
        atomicSub(&work::work.counters.level_counts[grid::level_of(old_key)], 1u);
        atomicAdd(&work::work.counters.level_counts[grid::level_of(key)], 1u);
    }
    grid::count_proxy(old_key, -1);
    grid::count_proxy(key, 1);
    let bucket = grid::bucket_of(old_key);
    if old_key != 0u && (atomicOr(&work::work.words[work::address(work::BUCKETS, bucket)], grid::STALE) & grid::STALE) == 0u {
        work::push(work::STALE_BUCKETS, bucket);
    }
    return colliders::PAIRING_RELINK;
}
