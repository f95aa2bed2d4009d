// Wakes the sleepers that stored contacts connect to a seed, within a column around the seed.
// The column is unbounded along gravity, so that a whole stack falls with its support; sideways,
// waking spreads with the motion. Without seeds, all four kernels do nothing.
import package::colouring::graph;
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::sleep::calm;
import package::state::{bodies, pool, work};
import package::state::bodies::{motions, nodes};
import package::state::joints::JOINT_ITEM;
import package::state::params::params;

// Columns stand on hashed tiles. The table's size is fixed, so that its collisions are repeatable.
const HOT_TILE_COUNT = 16384u;
const TILE_LEVELS = 8;
// A body looks at tiles at least this many times as wide as its own reach.
const TILE_REACHES = 12.0;

// Union-find: a root has no parent, and every seed hangs under slot 0, the smallest.
const WAKE_ROOT = 0u;
const NO_PARENT = 0xffffffffu;

fn is_waking() -> bool {
    return atomicLoad(&work::work.counters.seeded) != 0u && atomicLoad(&work::work.counters.bordered) != 0u;
}

fn if_waking(count: u32) -> u32 {
    return select(0u, work::unless_halted(count), is_waking());
}

fn tile_at(body: u32, level: i32) -> vec2i {
    let frame = math::frame_about(math::direction_or(params.gravity, vec3f(0.0, -1.0, 0.0)));
    return vec2i(floor(math::unrotate(frame, bodies::poses[body].position).xy / f32(1 << u32(level))));
}

fn tile_index(tile: vec2i, level: i32) -> u32 {
    return math::hash_pair(bitcast<u32>(tile.x * TILE_LEVELS + level), bitcast<u32>(tile.y)) % HOT_TILE_COUNT;
}

// One thread per word of the seed set, which it empties. All writers of a tile write the same value.
@compute @workgroup_size(GROUP_SIZE)
fn heat_tiles(thread: Thread) {
    let seeded = atomicLoad(&work::work.counters.seeded) != 0u;
    let slots = select(0u, work::unless_halted(params.body_slots), seeded);
    for (var first = thread.id.x * 32u; first < slots; first += stride(thread) * 32u) {
        let seeds = atomicExchange(&work::work.words[work::set_word(work::WAKE_SEEDS, first)], 0u);
        for (var left = select(0u, seeds, is_waking()); left != 0u; left &= left - 1u) {
            let body = first + firstTrailingBit(left);
            nodes[body].seeded_at = params.step;
            for (var level = 0; level < TILE_LEVELS; level++) {
                let tile = tile_at(body, level);
                for (var near = 0; near < 9; near++) {
                    work::put(work::HOT_TILES, tile_index(tile + vec2i(near % 3, near / 3) - 1, level), params.step);
                }
            }
        }
    }
}

// One thread per body. The emptied seed set now marks the bodies in hot columns.
@compute @workgroup_size(GROUP_SIZE)
fn mark_hot_bodies(thread: Thread) {
    let count = if_waking(params.body_slots);
    for (var body = thread.id.x; body < count; body += stride(thread)) {
        let is_seed = body != 0u && nodes[body].seeded_at == params.step;
        atomicStore(&nodes[body].parent, select(NO_PARENT, WAKE_ROOT, is_seed));
        let exponent = i32(bitcast<u32>(TILE_REACHES * bodies::masses[body].reach) >> 23u) - 126;
        let level = clamp(exponent, 0, TILE_LEVELS - 1);
        if work::item(work::HOT_TILES, tile_index(tile_at(body, level), level)) == params.step {
            work::include(work::WAKE_SEEDS, body);
        }
    }
}

fn root_of(body: u32) -> u32 {
    var node = body;
    for (var hops = 0u; hops < params.body_slots; hops++) {
        let parent = atomicLoad(&nodes[node].parent);
        if parent == NO_PARENT {
            break;
        }
        let grandparent = atomicLoad(&nodes[parent].parent);
        if grandparent == NO_PARENT {
            return parent;
        }
        atomicMin(&nodes[node].parent, grandparent);
        node = grandparent;
    }
    return node;
}

// Parents only ever decrease, and a link that is overwritten is joined again, so the sets come
// out the same in any order.
fn join(a: u32, b: u32) {
    var roots = vec2u(a, b);
    for (var tries = 0u; tries < params.body_slots; tries++) {
        roots = vec2u(root_of(roots.x), root_of(roots.y));
        if roots.x == roots.y {
            return;
        }
        let low = min(roots.x, roots.y);
        let replaced = atomicMin(&nodes[max(roots.x, roots.y)].parent, low);
        if replaced == NO_PARENT {
            return;
        }
        roots = vec2u(replaced, low);
    }
}

fn is_dynamic(body: u32) -> bool {
    return bodies::has(motions[body].flags, bodies::BODY_ALIVE | bodies::BODY_DYNAMIC);
}

@compute @workgroup_size(GROUP_SIZE)
fn join_islands(thread: Thread) {
    let manifolds = pool::extent(work::MANIFOLD_POOL);
    let count = if_waking(manifolds + params.joint_slots);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let edge = graph::edge_of(select(i - manifolds + JOINT_ITEM, i, i < manifolds));
        if work::includes(work::WAKE_SEEDS, edge.body_a) || work::includes(work::WAKE_SEEDS, edge.body_b) {
            if edge.pair != 0u && is_dynamic(edge.body_a) && is_dynamic(edge.body_b) {
                join(edge.body_a, edge.body_b);
            }
        }
    }
}

// One thread per body; it writes only that body, and takes it out of the hot set.
@compute @workgroup_size(GROUP_SIZE)
fn wake_islands(thread: Thread) {
    let count = if_waking(params.body_slots);
    for (var body = thread.id.x; body < count; body += stride(thread)) {
        if work::includes(work::WAKE_SEEDS, body) {
            work::exclude(work::WAKE_SEEDS, body);
        }
        if root_of(body) == WAKE_ROOT && body != 0u && is_dynamic(body) {
            motions[body].calm = min(motions[body].calm, calm::woken_calm());
            if bodies::is_sleeper(motions[body].flags) {
                motions[body].flags |= bodies::BODY_AWAKE;
                work::include(work::AWAKE_BODIES, body);
                work::push(work::AWAKE_BODIES, body);
                atomicStore(&work::work.counters.woken, 1u);
            }
        }
    }
}
