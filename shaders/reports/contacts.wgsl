// Keeps each contact's impulses for the next step, and reports impacts and contacts that yielded.
// Past the budget the strongest impacts are kept, by a histogram, so the choice is repeatable.
import package::colouring::sort;
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::solver::burden;
import package::state::{contacts, notices, work};
import package::state::colliders::{UNYIELDING, placements};
import package::state::contacts::{Pair, edges, manifolds, pairs};
import package::state::notices::{IMPACT_BINS, Impact, impacts};
import package::state::params::params;
import package::state::solver::{TILE_SIZE, constraints};

fn total_impulse(place: u32) -> f32 {
    return constraints[place / TILE_SIZE].friction[place % TILE_SIZE].w;
}

// From the middle of collider a to the contact's centre of pressure, in world axes.
fn pressure_arm(slot: u32, pair: Pair, pushes: vec4f) -> vec3f {
    let manifold = &manifolds[slot];
    let weights = pushes / max(math::sum(pushes), 1e-20);
    let offset = math::rotate(manifold.frame, vec3f(weights * contacts::unpack_points(manifold.points), 0.0));
    return math::rotate(placements[pair.a].rotation, manifold.position + manifold.centre + offset);
}

// A bin per power of two, from 2^-8 N s up, cut 64 ways by a hash so that equal impacts part.
fn bin_of(slot: u32, impulse: f32) -> u32 {
    let strength = u32(clamp(i32(bitcast<u32>(impulse) >> 23u) - 119, 0, 31));
    return strength * 64u + (edges[slot].luck & 63u);
}

// One thread per contact; it writes only that manifold.
@compute @workgroup_size(GROUP_SIZE)
fn store_impulses(thread: Thread) {
    let count = work::count(work::CONTACTS);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        if !sort::is_solved_contact(i) {
            continue;
        }
        let place = sort::place_of(i);
        let slot = work::item(work::CONTACTS, i);
        let tile = &constraints[place / TILE_SIZE];
        let lane = place % TILE_SIZE;
        let manifold = &manifolds[slot];
        manifold.pushes = tile.pushes[lane];
        manifold.friction = tile.friction[lane].xyz;
        manifold.rolling = contacts::pack_rolling(tile.extras[lane].rolling);

        let impulse = total_impulse(place);
        let mean_push = math::axes(tile.frame[lane])[2] * (impulse * params.substep_time / params.step_time);
        burden::notice_load(tile.a[lane].body, tile.b[lane].body, mean_push);
        if manifold.yield_impulse < UNYIELDING && impulse >= 0.999 * manifold.yield_impulse {
            let pair = pairs[edges[slot].pair];
            notices::post(notices::NOTICE_YIELDED, pair.a, pair.b, impulse);
        }
        if contacts::approach_of(slot) >= params.impact_speed && impulse > params.impact_impulse && params.impact_budget != 0u {
            work::push(work::IMPACT_CANDIDATES, i);
            atomicAdd(&work::work.words[work::address(work::IMPACT_HISTOGRAM, bin_of(slot, impulse))], 1u);
        }
    }
}

// One thread. Finds the lowest bin that still fits the budget, and empties the histogram.
@compute @workgroup_size(1)
fn budget_impacts() {
    var unseen = work::count(work::IMPACT_CANDIDATES);
    var seen = 0u;
    var cutoff = 0u;
    for (var above = IMPACT_BINS; above > 0u && unseen > 0u; above--) {
        let members = work::item(work::IMPACT_HISTOGRAM, above - 1u);
        if members != 0u {
            work::put(work::IMPACT_HISTOGRAM, above - 1u, 0u);
            unseen -= members;
            seen += members;
            cutoff = select(cutoff, max(cutoff, above), seen > params.impact_budget);
        }
    }
    work::work.counters.impact_cutoff = cutoff;
}

@compute @workgroup_size(GROUP_SIZE)
fn report_impacts(thread: Thread) {
    let count = work::count(work::IMPACT_CANDIDATES);
    for (var candidate = thread.id.x; candidate < count; candidate += stride(thread)) {
        let i = work::item(work::IMPACT_CANDIDATES, candidate);
        let slot = work::item(work::CONTACTS, i);
        let impulse = total_impulse(sort::place_of(i));
        if bin_of(slot, impulse) >= work::work.counters.impact_cutoff {
            let manifold = &manifolds[slot];
            let pair = pairs[edges[slot].pair];
            let position = placements[pair.a].position + pressure_arm(slot, pair, manifold.pushes);
            let normal = math::axes(math::compose(placements[pair.a].rotation, manifold.frame))[2];
            impacts[atomicAdd(&work::work.counters.impacts, 1u)] = Impact(position, impulse, normal, contacts::approach_of(slot), pair.a, pair.b, edges[slot].luck);
        }
    }
}
