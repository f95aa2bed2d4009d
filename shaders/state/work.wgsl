// The work arena: counters, lists, bit sets and free slots in one buffer, so that they cost one
// binding. Lists are filled in any order, so no result may depend on an item's place in one.
import package::state::params::{params, LIST_COUNT};

// Lists that the compaction of the sets fills, in the sets' order.
const AWAKE_BODIES = 0u;
const ACTIVE_COLLIDERS = 1u;
const ACTIVE_PAIRS = 2u;
// Lists that kernels push to.
const MOVED_COLLIDERS = 3u;
const LARGE_MOVERS = 4u;
const STALE_BUCKETS = 5u;
const BOX_PAIRS = 6u;
const ROUND_PAIRS = 7u;
const GENERAL_PAIRS = 8u;
const PARTED_PAIRS = 9u;
const CONTACTS = 10u;
const UNCOLOURED_EVEN = 11u;
const UNCOLOURED_ODD = 12u;
const HUBS = 13u;
const IMPACT_CANDIDATES = 14u;
const SURFACE_PAIRS = 15u;
const WOKEN_COLLIDERS = 16u;
// Pairs with a surface that have many triangles.
const WIDE_PAIRS = 17u;
// Bouncing bodies that ask for a hop, and items that fly or look for a surface.
const HOPPERS = 18u;
const LOOSE_ITEMS = 19u;
const NOTICES = 20u;
// Counts the items of a buffer of its own.
const ANSWERS = 21u;
// Plain arrays.
const SORT_RANKS = 22u;
const SET_TOTALS = 23u;
const IMPACT_HISTOGRAM = 24u;
const HOT_TILES = 25u;
const KEY_STARTS = 26u;
// Arrays that outlive a step.
const SETS = 27u;
const FREE_PAIRS = 28u;
const FREE_MANIFOLDS = 29u;
// Heads of the grid's linked lists of proxies.
const BUCKETS = 30u;

// For water: sums that each step leaves clean, a table that it fills anew, and each body's centre of buoyancy.
const WATER_SUMS = 31u;
const RIPPLE_SOURCES = 32u;
const CROWDS = 33u;
const BUOYANCY = 34u;
// How many proxies each of the grid's hashed clusters of cells holds. It outlives a step.
const CLUSTERS = 35u;

// Five bit sets are interleaved word by word. The first three match the lists of the same names.
const SET_COUNT = 5u;
const WAKE_SEEDS = 3u;
const STRUCK_BODIES = 4u;

const GRID_LEVELS = 32u;
const SORT_KEYS = 64u;

// Why the GPU is skipping all work until the host steps in.
const HALT_OVERFLOW = 1u;
const HALT_UNREAD = 2u;

const PAIR_POOL = 0u;
const MANIFOLD_POOL = 1u;

// Slots are taken from a stack of free ones, then from the never used end. Slot 0 means "none".
struct Pool {
    free: u32,
    used: u32,
    taken: atomic<u32>,
    returned: atomic<u32>,
}

struct Counters {
    halt: atomic<u32>,
    // Manifolds that the narrow phase may have to create.
    manifold_demand: atomic<u32>,
    // Non-zero if bodies may have woken whose colliders and pairs are not yet active.
    woken: atomic<u32>,
    // Non-zero if a wake seed is set, and if an awake body touches a sleeper.
    seeded: atomic<u32>,
    bordered: atomic<u32>,
    // Non-zero if a body has been stopped short; see solver/guard.
    stopped: atomic<u32>,
    // The capacities that this step needs, and how many contacts it had to colour.
    needed_pairs: u32,
    needed_manifolds: u32,
    uncoloured: u32,
    impacts: atomic<u32>,
    impact_cutoff: u32,
    // Non-zero if something has made ripples in this step; and the step from which there are none.
    is_stirred: atomic<u32>,
    rippling_until: u32,
    pools: array<Pool, 2>,
    lengths: array<atomic<u32>, LIST_COUNT>,
    key_counts: array<atomic<u32>, SORT_KEYS>,
    level_counts: array<atomic<u32>, GRID_LEVELS>,
    // Per grid level and axis, so far: the bits of the largest half extent, and how far the used
    // cells reach below zero and above it.
    level_reach: array<array<atomic<u32>, 3>, GRID_LEVELS>,
    level_below: array<array<atomic<u32>, 3>, GRID_LEVELS>,
    level_above: array<array<atomic<u32>, 3>, GRID_LEVELS>,
}

struct Work {
    counters: Counters,
    words: array<atomic<u32>>,
}

var<storage, read_write> work: Work;

fn halted() -> bool {
    return atomicLoad(&work.counters.halt) != 0u;
}

fn unless_halted(items: u32) -> u32 {
    return select(items, 0u, halted());
}

fn capacity(list: u32) -> u32 {
    return params.lists[list].y;
}

fn address(list: u32, index: u32) -> u32 {
    return params.lists[list].x + index;
}

// How many items were pushed, which can be more than fit.
fn demand(list: u32) -> u32 {
    return atomicLoad(&work.counters.lengths[list]);
}

fn count(list: u32) -> u32 {
    return unless_halted(min(demand(list), capacity(list)));
}

fn clear(list: u32) {
    atomicStore(&work.counters.lengths[list], 0u);
}

fn item(list: u32, index: u32) -> u32 {
    return atomicLoad(&work.words[address(list, index)]);
}

fn put(list: u32, index: u32, value: u32) {
    atomicStore(&work.words[address(list, index)], value);
}

fn reserve(list: u32, words: u32) -> u32 {
    return atomicAdd(&work.counters.lengths[list], words);
}

fn push(list: u32, value: u32) {
    let index = reserve(list, 1u);
    if index < capacity(list) {
        put(list, index, value);
    }
}

fn set_word(which: u32, slot: u32) -> u32 {
    return address(SETS, (slot >> 5u) * SET_COUNT + which);
}

fn include(which: u32, slot: u32) {
    atomicOr(&work.words[set_word(which, slot)], 1u << (slot & 31u));
}

fn exclude(which: u32, slot: u32) {
    atomicAnd(&work.words[set_word(which, slot)], ~(1u << (slot & 31u)));
}

fn includes(which: u32, slot: u32) -> bool {
    return (atomicLoad(&work.words[set_word(which, slot)]) & (1u << (slot & 31u))) != 0u;
}
