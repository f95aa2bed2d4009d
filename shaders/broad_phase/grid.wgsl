// A hashed grid with a level for every power of two. A collider is linked into the one cell that
// holds its centre, on the finest level whose cells are as wide as it is.
import package::common::math;
import package::common::bounds::Bounds;
import package::state::work;

// Set on a head while its list holds proxies that have left.
const STALE = 0x80000000u;
// Cells of this level are 1 m wide.
const METRE_LEVEL = 8;
// Cell coordinates wrap after this many, so a search may span no more.
const CELL_SPAN = 512;
// Cubes of this many cells a side count their proxies, so that a search can pass over the empty ones.
const CLUSTER_SIDE = 4;

// The cells of one level that can hold the centre of a proxy which overlaps some bounds.
struct CellRange {
    level: u32,
    first: vec3i,
    size: vec3u,
}

fn cell_at(level: u32, point: vec3f) -> vec3i {
    let per_metre = bitcast<f32>(u32(127 + METRE_LEVEL - i32(level)) << 23u);
    return vec3i(floor(clamp(point * per_metre, vec3f(-1e9), vec3f(1e9))));
}

fn key_of(level: u32, cell: vec3i) -> u32 {
    let wrapped = bitcast<vec3u>(cell) & vec3u(u32(CELL_SPAN - 1));
    return (level << 27u) | (wrapped.z << 18u) | (wrapped.y << 9u) | wrapped.x;
}

fn level_of(key: u32) -> u32 {
    return key >> 27u;
}

fn level_for(box: Bounds) -> u32 {
    let exponent = i32(bitcast<u32>(math::largest(box.upper - box.lower)) >> 23u) - 126;
    return u32(clamp(exponent + METRE_LEVEL, 1, i32(work::GRID_LEVELS) - 1));
}

// Neighbours along x get neighbouring buckets.
fn bucket_of(key: u32) -> u32 {
    return (math::hash(key >> 9u) + key) & (work::capacity(work::BUCKETS) - 1u);
}

fn first_in(key: u32) -> u32 {
    return work::item(work::BUCKETS, bucket_of(key));
}

fn occupied_levels() -> u32 {
    var levels = 0u;
    for (var level = 1u; level < work::GRID_LEVELS; level++) {
        levels |= select(0u, 1u << level, atomicLoad(&work::work.counters.level_counts[level]) != 0u);
    }
    return levels;
}

fn reach_of(level: u32) -> vec3f {
    let reach = &work::work.counters.level_reach[level];
    return bitcast<vec3f>(vec3u(atomicLoad(&reach[0]), atomicLoad(&reach[1]), atomicLoad(&reach[2])));
}

// Every cell of the level that has ever held a proxy is among these.
fn used_cells(level: u32) -> CellRange {
    let below = &work::work.counters.level_below[level];
    let above = &work::work.counters.level_above[level];
    let down = vec3u(atomicLoad(&below[0]), atomicLoad(&below[1]), atomicLoad(&below[2]));
    return CellRange(level, -vec3i(down), down + vec3u(atomicLoad(&above[0]), atomicLoad(&above[1]), atomicLoad(&above[2])) + 1u);
}

// Notes that the level holds these bounds, and returns the key of their cell.
fn enter(level: u32, box: Bounds) -> u32 {
    let half = 0.5 * (box.upper - box.lower);
    let cell = cell_at(level, box.lower + half);
    let used = used_cells(level);
    if any(half > reach_of(level)) || any(cell < used.first) || any(cell >= used.first + vec3i(used.size)) {
        for (var axis = 0; axis < 3; axis++) {
            atomicMax(&work::work.counters.level_reach[level][axis], bitcast<u32>(half[axis]));
            atomicMax(&work::work.counters.level_below[level][axis], u32(max(-cell[axis], 0)));
            atomicMax(&work::work.counters.level_above[level][axis], u32(max(cell[axis], 0)));
        }
    }
    return key_of(level, cell);
}

// Holds every proxy whose centre is in the range.
fn bounds_of(range: CellRange) -> Bounds {
    let width = bitcast<f32>(u32(127 - METRE_LEVEL + i32(range.level)) << 23u);
    let reach = reach_of(range.level) * 1.001;
    return Bounds(vec3f(range.first) * width - reach, vec3f(range.first + vec3i(range.size)) * width + reach);
}

fn used_cells_near(level: u32, box: Bounds) -> CellRange {
    // The extra covers rounding in the centres.
    let reach = reach_of(level) * 1.001 + 1e-6 * max(abs(box.lower), abs(box.upper));
    let used = used_cells(level);
    let first = max(cell_at(level, box.lower - reach), used.first);
    let end = min(cell_at(level, box.upper + reach) + 1, used.first + vec3i(used.size));
    return CellRange(level, first, vec3u(max(end - first, vec3i())));
}

// With no key twice.
fn cells_near(level: u32, box: Bounds) -> CellRange {
    let range = used_cells_near(level, box);
    return CellRange(level, range.first, min(range.size, vec3u(u32(CELL_SPAN))));
}

fn cell_count(range: CellRange) -> u32 {
    return range.size.x * range.size.y * range.size.z;
}

fn cell_in(range: CellRange, index: u32) -> vec3i {
    let row = index / range.size.x;
    let layer = row / range.size.y;
    return range.first + vec3i(vec3u(index - row * range.size.x, row - layer * range.size.y, layer));
}

// The cell after `offset` in the range; z passes the range's size at its end.
fn next_offset(range: CellRange, offset: vec3u) -> vec3u {
    let next_row = select(vec3u(0u, offset.y + 1u, offset.z), vec3u(0u, 0u, offset.z + 1u), offset.y + 1u == range.size.y);
    return select(vec3u(offset.x + 1u, offset.yz), next_row, offset.x + 1u == range.size.x);
}

fn cluster_of(key: u32) -> u32 {
    let within = key_of(0u, vec3i(CLUSTER_SIDE - 1));
    return math::hash(key & ~within) & (work::capacity(work::CLUSTERS) - 1u);
}

// Key 0 stands for no cell.
fn count_proxy(key: u32, change: i32) {
    if key != 0u {
        atomicAdd(&work::work.words[work::address(work::CLUSTERS, cluster_of(key))], bitcast<u32>(change));
    }
}

// The clusters that a range of cells reaches into.
fn clusters_over(range: CellRange) -> CellRange {
    let before = range.first & vec3i(CLUSTER_SIDE - 1);
    let size = (vec3u(before) + range.size + u32(CLUSTER_SIDE - 1)) / u32(CLUSTER_SIDE);
    return CellRange(range.level, (range.first - before) / CLUSTER_SIDE, select(vec3u(), size, all(range.size > vec3u())));
}

// The range's cells in one of those; none if that is empty.
fn cells_to_search(range: CellRange, cluster: vec3i) -> CellRange {
    let corner = cluster * CLUSTER_SIDE;
    let first = max(range.first, corner);
    let end = min(range.first + vec3i(range.size), corner + CLUSTER_SIDE);
    let is_empty = work::item(work::CLUSTERS, cluster_of(key_of(range.level, corner))) == 0u;
    return CellRange(range.level, first, select(vec3u(end - first), vec3u(), is_empty));
}

// How many of the range's cells must be searched. It stops counting once they are more than `most`.
fn effort_for(range: CellRange, most: u32) -> u32 {
    let clusters = clusters_over(range);
    var cells = 0u;
    for (var offset = vec3u(); offset.z < clusters.size.z && cells <= most; offset = next_offset(clusters, offset)) {
        cells += cell_count(cells_to_search(range, clusters.first + vec3i(offset)));
    }
    return cells;
}
