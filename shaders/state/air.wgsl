// Blasts, and the grids that carry their waves near by. A grid is a cube of blocks about its blast,
// and only the blocks that the wave has come near are worked on.

const MOST_BLASTS = 32u;
const MOST_GRIDS = 3u;
const NO_GRID = 0xffffffffu;

const BLOCK_SIDE = 8i;
const BLOCK_CELLS = 512u;
const GRID_SIDE = 12i;
const GRID_BLOCKS = 1728u;
const GRID_WORDS = 54u;
// In cells from the blast: where the far field takes over.
const RIM = 44.0f;

// Density, momentum and energy, in units of the still air's density and pressure.
const GAS_FIELDS = 5u;
const AIR_PRESSURE = 101325.0;
const AIR_DENSITY = 1.225;
// The root of their ratio, in m/s.
const UNIT_SPEED = 287.601;

// A row of a block has a bit for each face that it depends on, then each one's collider.
const ROW_FACES = 11u;
const ROW_WORDS = 12u;

struct Blast {
    position: vec3f,
    // The cube root of its mass of TNT in kg, which scales distance and time. 0 for an empty slot.
    scale: f32,
    cell: f32,
    grid: u32,
    // The step in which it goes off, and the one from which this build has followed it.
    first_step: u32,
    followed_from: u32,
    // The time that it had reached by then, in s.
    time: f32,
    // Non-zero while it is still to reach something.
    is_live: u32,
    // A bit for each compass direction that it acts in, clockwise from -z.
    sectors: u32,
    // Non-zero for a blast under the radius rule, which the rest is for.
    radius: f32,
    // Shares of the radius, and the power at each: the centre, then the five zones' edges.
    zones: array<vec4f, 6>,
    noise: f32,
    radiation: f32,
    radiation_halving: f32,
    throwing_power: f32,
    seed: u32,
}

struct Blasts {
    all: array<Blast, MOST_BLASTS>,
    // The cell updates that each running grid gets in this step.
    budget: u32,
    gauge_count: u32,
}

// What one update goes through: the walls of new blocks, then a sweep along each axis.
const STAGE_WALLS = 0u;
const STAGE_COUNT = 4u;

struct Grid {
    // Its lowest corner.
    origin: vec3f,
    cell: f32,
    // In s of the wave's own time: now, the length of this update, the end of this step, and the very end.
    time: f32,
    update_time: f32,
    goal: f32,
    last_time: f32,
    // A bit for each of the 64 middle cells that holds the charge, and what each of those gets.
    charge: vec2u,
    charge_density: f32,
    charge_energy: f32,
    is_running: u32,
    is_begun: u32,
    updates: u32,
    // Counts rounds, from 2.
    tick: u32,
    stage: u32,
    cursor: u32,
    // Places in `blocks`: how many there are, and the next whose walls are found again.
    count: u32,
    retraced: u32,
    // Of this step's budget, in thirds of a cell update, and what it has spent on sweeps.
    left: u32,
    swept: u32,
    // Per stage, the places in `blocks` that this round works on; then those that are retraced.
    ranges: array<vec2u, STAGE_COUNT + 1u>,
    // The bits of the fastest signal.
    speed: atomic<u32>,
    // Non-zero if a cell is still in its positive phase.
    is_busy: atomic<u32>,
    // Sets of blocks: being worked on, through their first update, near the wave, and with walls.
    working: array<u32, GRID_WORDS>,
    known: array<u32, GRID_WORDS>,
    wanted: array<atomic<u32>, GRID_WORDS>,
    walled: array<atomic<u32>, GRID_WORDS>,
    blocks: array<u32, GRID_BLOCKS>,
}

struct Air {
    // Each blast's own time, in s.
    times: array<f32, MOST_BLASTS>,
    grids: array<Grid>,
}

// What a cell has been through. Pressures are above the still air's, in Pa.
struct CellRecord {
    // The sum of velocity times pressure, which says where the wave went.
    flow: vec3f,
    peak: f32,
    // Each rise of the peak, times when it came.
    rise: f32,
    impulse: f32,
    // When its positive phase ended, or 0.
    ended: f32,
}

// What a collider has received.
struct Dose {
    // An impulse that its body is still to get, and that impulse's torque about the collider's middle.
    push: vec3f,
    // A bit for each blast that has reached it.
    reached: u32,
    twist: vec3f,
    peak: f32,
    // Per grid, the tick at which the wave broke through it, or 0.
    breached: array<u32, MOST_GRIDS>,
    impulse: f32,
    // The collider that all this is about.
    id: vec2u,
    heat: f32,
    radiation: f32,
}

struct Gauge {
    position: vec3f,
    // A bit for each blast that it is still to report.
    awaited: u32,
}

var<uniform> blasts: Blasts;
var<storage, read_write> air: Air;
// By grid, then by which of two copies, block, field and cell.
var<storage, read_write> gas: array<f32>;
// By grid, block and cell.
var<storage, read_write> cell_records: array<CellRecord>;
// By grid, block, axis, word and row.
var<storage, read_write> walls: array<u32>;
// By collider slot.
var<storage, read_write> exposures: array<Dose>;
// Six words per body slot: changes in velocity and spin, in fixed point.
var<storage, read_write> kicks: array<atomic<i32>>;
var<storage, read> gauges: array<Gauge>;

fn block_at(place: vec3i) -> u32 {
    let inside = all(place >= vec3i()) && all(place < vec3i(GRID_SIDE));
    return select(GRID_BLOCKS, u32((place.z * GRID_SIDE + place.y) * GRID_SIDE + place.x), inside);
}

fn place_of(block: u32) -> vec3i {
    return vec3i(i32(block), i32(block) / GRID_SIDE, i32(block) / (GRID_SIDE * GRID_SIDE)) % GRID_SIDE;
}

fn block_of(cell: vec3i) -> u32 {
    return block_at(cell >> vec3u(3u));
}

fn index_in_block(cell: vec3i) -> u32 {
    let own = vec3u(cell & vec3i(BLOCK_SIDE - 1));
    return (own.z * 8u + own.y) * 8u + own.x;
}

fn is_known(grid: u32, block: u32) -> bool {
    return block < GRID_BLOCKS && (air.grids[grid].known[block >> 5u] & (1u << (block & 31u))) != 0u;
}

// Where a block's first field starts.
fn gas_start(grid: u32, copy: u32, block: u32) -> u32 {
    return ((2u * grid + (copy & 1u)) * GRID_BLOCKS + block) * GAS_FIELDS * BLOCK_CELLS;
}

fn record_at(grid: u32, cell: vec3i) -> CellRecord {
    let block = block_of(cell);
    if !is_known(grid, block) {
        return CellRecord();
    }
    return cell_records[(grid * GRID_BLOCKS + block) * BLOCK_CELLS + index_in_block(cell)];
}

// The first cell of one of a block's 64 rows along an axis.
fn row_start(block: u32, axis: u32, row: u32) -> vec3i {
    let across = vec2i(i32(row & 7u), i32(row >> 3u));
    let along_y_or_z = select(vec3i(across, 0), vec3i(across.x, 0, across.y), axis == 1u);
    return place_of(block) * BLOCK_SIDE + select(along_y_or_z, vec3i(0, across), axis == 0u);
}

fn unit(axis: u32) -> vec3i {
    return vec3i(vec3u(axis) == vec3u(0u, 1u, 2u));
}

fn wall_word(grid: u32, block: u32, axis: u32, row: u32, word: u32) -> u32 {
    return (((grid * GRID_BLOCKS + block) * 3u + axis) * ROW_WORDS + word) * 64u + row;
}

fn centre_of(grid: u32, cell: vec3i) -> vec3f {
    return air.grids[grid].origin + (vec3f(cell) + 0.5) * air.grids[grid].cell;
}

fn in_cells(grid: u32, point: vec3f) -> vec3f {
    return clamp((point - air.grids[grid].origin) / air.grids[grid].cell, vec3f(-1e6), vec3f(1e6));
}
