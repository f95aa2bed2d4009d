// Walks the colliders whose loose bounds a moving box meets. On each level of the grid it goes slab
// by slab along the box's main direction, so that a near hit ends a long search early.
import package::broad_phase::grid;
import package::broad_phase::grid::CellRange;
import package::common::{bounds, math};
import package::common::bounds::Sweep;
import package::state::{colliders, geometry};
import package::state::colliders::{placements, proxies};
import package::state::params::params;

const FIND_FIXED = 1u;
const FIND_KINEMATIC = 2u;
const FIND_DYNAMIC = 4u;
const FIND_SENSORS = 8u;

struct Filter {
    // A collider must be on one of `layer_mask`, and must itself collide with one of `layers`.
    layer_mask: u32,
    layers: u32,
    kinds: u32,
    skipped_body: u32,
    // The list of bodies that `skipped_body` is jointed to.
    excluded: u32,
    // Non-zero for a query, which ignores `layers` and joints.
    is_query: u32,
    skipped_traits: u32,
    // Of a dynamic collider, in kg.
    least_mass: f32,
}

struct Search {
    levels: u32,
    // The cells of this level that are left, and those of the current slab.
    left: CellRange,
    slab: CellRange,
    offset: vec3u,
    key: u32,
    other: u32,
    // Levels with more cells on the way than there are colliders, for which trying each is quicker.
    crowded_levels: u32,
    tried: u32,
    // The next slab begins a layer of clusters that cannot be passed over.
    is_barred: bool,
}

// What a collider would collide with.
fn filter_like(collider: u32) -> Filter {
    let own = &colliders::colliders[collider];
    return Filter(own.layer_mask, own.layers, FIND_FIXED | FIND_KINEMATIC | FIND_DYNAMIC, own.body, own.excluded, 0u, 0u, 0.0);
}

// All but sensors and what has one of these traits.
fn solids_without(traits: u32) -> Filter {
    return Filter(0xffffffffu, 0xffffffffu, FIND_FIXED | FIND_KINEMATIC | FIND_DYNAMIC, 0u, 0u, 1u, traits, 0.0);
}

fn passes(wanted: Filter, slot: u32) -> bool {
    let flags = placements[slot].flags;
    let collider = &colliders::colliders[slot];
    var kind = select(FIND_FIXED, FIND_DYNAMIC, (flags & colliders::COLLIDER_DYNAMIC) != 0u);
    kind = select(kind, FIND_KINEMATIC, (flags & colliders::COLLIDER_KINEMATIC) != 0u);
    kind |= select(0u, FIND_SENSORS, (flags & colliders::COLLIDER_SENSOR) != 0u);
    let is_jointed = geometry::list_holds(wanted.excluded, collider.body) || geometry::list_holds(collider.excluded, wanted.skipped_body);
    let agrees = wanted.is_query != 0u || ((collider.layer_mask & wanted.layers) != 0u && !is_jointed);
    if wanted.least_mass > 0.0 && (kind & FIND_DYNAMIC) != 0u && colliders::own_mass(slot) < wanted.least_mass {
        return false;
    }
    return agrees && !colliders::has_trait(slot, wanted.skipped_traits) && (collider.layers & wanted.layer_mask) != 0u && (kind & ~wanted.kinds) == 0u && collider.body != wanted.skipped_body;
}

fn start() -> Search {
    var search = Search();
    search.levels = grid::occupied_levels();
    return search;
}

// The next collider that passes, or 0. The sweep's limit may shrink between calls.
fn next(search: ptr<function, Search>, sweep: Sweep, wanted: Filter) -> u32 {
    loop {
        var found = 0u;
        if search.other != 0u {
            found = select(0u, search.other, proxies[search.other].cell == search.key);
            search.other = proxies[search.other].next;
        } else if search.offset.z < search.slab.size.z {
            search.key = grid::key_of(search.slab.level, search.slab.first + vec3i(search.offset));
            search.other = grid::first_in(search.key);
            search.offset = grid::next_offset(search.slab, search.offset);
        } else if all(search.left.size > vec3u()) {
            start_slab(search, sweep);
        } else if search.levels != 0u {
            start_level(search, sweep);
        } else if search.crowded_levels != 0u && search.tried + 1u < params.collider_slots {
            search.tried++;
            found = select(0u, search.tried, (search.crowded_levels & (1u << grid::level_of(proxies[search.tried].cell))) != 0u);
        } else {
            break;
        }
        if found != 0u && bounds::meets(sweep, colliders::loose_bounds(found)) && passes(wanted, found) {
            return found;
        }
    }
    return 0u;
}

fn main_axis(sweep: Sweep) -> vec3<bool> {
    return math::largest_axis(abs(sweep.travel)) == vec3f(1.0);
}

// Coarse levels come first: they hold the ground, which cuts most rays short.
fn start_level(search: ptr<function, Search>, sweep: Sweep) {
    let level = firstLeadingBit(search.levels);
    search.levels &= ~(1u << level);
    let times = bounds::times_within(sweep, grid::bounds_of(grid::used_cells(level)));
    search.left = grid::used_cells_near(level, bounds::during(sweep, times));
    let across = vec3f(min(grid::used_cells_near(level, bounds::during(sweep, times.xx)).size + 1u, search.left.size));
    let sizes = select(across, vec3f(search.left.size), main_axis(sweep));
    let is_crowded = sizes.x * sizes.y * sizes.z > f32(params.collider_slots) + 64.0;
    if is_crowded || times.x > times.y {
        search.crowded_levels |= select(0u, 1u << level, times.x <= times.y);
        search.left.size = vec3u();
    }
}

// Where a layer of clusters begins, it first tries to pass over all of that.
fn start_slab(search: ptr<function, Search>, sweep: Sweep) {
    let main = main_axis(sweep);
    let backward = main & (sweep.travel < vec3f());
    let left = search.left;
    let front = left.first + select(vec3i(), vec3i(left.size), backward);
    let is_layer = any(main & (front % grid::CLUSTER_SIDE == vec3i()) & (left.size >= vec3u(u32(grid::CLUSTER_SIDE)))) && !search.is_barred;
    let depth = vec3i(main) * select(1, grid::CLUSTER_SIDE, is_layer);
    let slab = CellRange(left.level, front - select(vec3i(), depth, backward), select(left.size, vec3u(depth), main));

    let times = bounds::times_within(sweep, grid::bounds_of(slab));
    let near = grid::used_cells_near(left.level, bounds::during(sweep, times));
    let size = select(min(near.size, vec3u(u32(grid::CELL_SPAN))), slab.size, main);
    search.slab = CellRange(left.level, select(near.first, slab.first, main), select(vec3u(), size, times.x <= times.y && all(size > vec3u())));
    search.offset = vec3u();
    search.is_barred = is_layer && grid::effort_for(search.slab, 0u) != 0u;
    search.slab.size *= u32(!is_layer);
    if !search.is_barred {
        search.left.first += select(depth, vec3i(), backward);
        search.left.size -= vec3u(depth);
    }
    if times.x > sweep.limit {
        search.left.size = vec3u();
    }
}
