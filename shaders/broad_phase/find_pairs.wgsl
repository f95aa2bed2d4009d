// Finds the pairs whose loose bounds have begun to overlap. Only moved colliders search.
// New pairs go into free slots, which are scratch until the step has passed its gate.
import package::broad_phase::grid;
import package::common::{bounds, math};
import package::common::bounds::Bounds;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::query::search;
import package::shapes::triangles;
import package::state::{colliders, pool, work};
import package::state::colliders::{pairings, placements, proxies};
import package::state::contacts::{Pair, pairs};
import package::state::params::params;

// A level with more cells or clusters to search than this is left to a whole workgroup, and so are all finer ones.
const CELLS_PER_THREAD = 216u;
// A large mover's list item has that level above this many bits.
const MOVER_BITS = 26u;

struct Seeker {
    slot: u32,
    level: u32,
    loose: Bounds,
    paired: Bounds,
}

fn seeker_for(slot: u32) -> Seeker {
    return Seeker(slot, grid::level_of(proxies[slot].cell), colliders::loose_bounds(slot), colliders::paired_bounds(slot));
}

@compute @workgroup_size(GROUP_SIZE)
fn find_pairs(thread: Thread) {
    let count = work::count(work::MOVED_COLLIDERS);
    if thread.id.x >= count {
        return;
    }
    let occupied = grid::occupied_levels();
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let seeker = seeker_for(work::item(work::MOVED_COLLIDERS, i));
        var levels = select(occupied, 0u, seeker.level == 0u);
        while levels != 0u {
            let range = grid::cells_near(firstLeadingBit(levels), seeker.loose);
            let clusters = grid::cell_count(grid::clusters_over(range));
            if grid::cell_count(range) > CELLS_PER_THREAD && (clusters > CELLS_PER_THREAD || grid::effort_for(range, CELLS_PER_THREAD) > CELLS_PER_THREAD) {
                work::push(work::LARGE_MOVERS, seeker.slot | (range.level << MOVER_BITS));
                break;
            }
            search_range(seeker, range, 0u, 1u);
            levels ^= 1u << range.level;
        }
    }
}

// Takes every `step`-th cluster from the `first`. One loop does both kinds of work, so that threads keep in step.
fn search_range(seeker: Seeker, range: grid::CellRange, first: u32, step: u32) {
    let clusters = grid::clusters_over(range);
    var cells = grid::CellRange();
    var offset = vec3u();
    var cluster = first;
    while offset.z < cells.size.z || cluster < grid::cell_count(clusters) {
        if offset.z >= cells.size.z {
            cells = grid::cells_to_search(range, grid::cell_in(clusters, cluster));
            offset = vec3u();
            cluster += step;
        }
        if offset.z < cells.size.z {
            search_cell(seeker, grid::key_of(range.level, cells.first + vec3i(offset)));
            offset = grid::next_offset(cells, offset);
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn find_pairs_of_large(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let count = work::count(work::LARGE_MOVERS);
    if group.x >= count {
        return;
    }
    let occupied = grid::occupied_levels();
    for (var i = group.x; i < count; i += groups.x) {
        let item = work::item(work::LARGE_MOVERS, i);
        let seeker = seeker_for(item & ((1u << MOVER_BITS) - 1u));
        var crowded_levels = 0u;
        for (var levels = occupied & ((2u << (item >> MOVER_BITS)) - 1u); levels != 0u; levels &= levels - 1u) {
            let range = grid::cells_near(firstTrailingBit(levels), seeker.loose);
            if grid::cell_count(grid::clusters_over(range)) > params.collider_slots {
                crowded_levels |= 1u << range.level;
            } else {
                search_range(seeker, range, lane, GROUP_SIZE);
            }
        }
        // With more clusters than colliders, trying every collider is quicker.
        for (var other = lane; crowded_levels != 0u && other < params.collider_slots; other += GROUP_SIZE) {
            if (crowded_levels & (1u << grid::level_of(proxies[other].cell))) != 0u {
                consider(seeker, other);
            }
        }
    }
}

fn search_cell(seeker: Seeker, key: u32) {
    var other = grid::first_in(key);
    for (var visits = 0u; other != 0u && visits < params.collider_slots; visits++) {
        if proxies[other].cell == key {
            consider(seeker, other);
        }
        other = proxies[other].next;
    }
}

fn consider(seeker: Seeker, other: u32) {
    if other == seeker.slot || !bounds::overlap(seeker.loose, colliders::loose_bounds(other)) {
        return;
    }
    // If both have moved, the lower slot reports the pair.
    if other < seeker.slot && pairings[other].flags != 0u {
        return;
    }
    if bounds::overlap(seeker.paired, colliders::paired_bounds(other)) || !may_collide(seeker.slot, other) {
        return;
    }
    let slot = pool::take(work::PAIR_POOL);
    if slot != 0u {
        let own_size = size_of(seeker.slot);
        let other_size = size_of(other);
        let leads = own_size > other_size || (own_size == other_size && seeker.slot < other);
        pairs[slot] = Pair(select(other, seeker.slot, leads), select(seeker.slot, other, leads), 0u, 0u);
    }
}

fn size_of(slot: u32) -> f32 {
    return select(dot(placements[slot].half, placements[slot].half), math::HUGE, triangles::is_surface(placements[slot].flags));
}

// One that is not a mesh or heightfield must be dynamic, except that a sensor also notices kinematic bodies.
fn may_collide(a: u32, b: u32) -> bool {
    let first = placements[a].flags;
    let second = placements[b].flags;
    let senses = ((first | second) & colliders::COLLIDER_SENSOR) != 0u;
    let convex = select(first, 0u, triangles::is_surface(first)) | select(second, 0u, triangles::is_surface(second));
    let moves = (convex & (colliders::COLLIDER_DYNAMIC | select(0u, colliders::COLLIDER_KINEMATIC, senses))) != 0u;
    let both_sense = (first & second & colliders::COLLIDER_SENSOR) != 0u;
    var wanted = search::filter_like(a);
    wanted.kinds |= search::FIND_SENSORS;
    return moves && !both_sense && search::passes(wanted, b);
}
