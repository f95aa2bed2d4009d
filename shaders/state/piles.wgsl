// Debris piles. A tile is a square of cells about one height, each with a floor and a volume on it.

const PILE_SIDE = 8u;
const PILE_CELLS = 64u;
// In m: a cell's width, and how far over and under its tile's height its floor can be.
const PILE_PITCH = 0.25f;
const PILE_WINDOW = 1.2f;
// Volumes are whole cm³. This is how deep one of those fills a cell, in m.
const DEPTH_PER_VOLUME = 1.6e-5f;

// It has no floor, so what gets there falls.
const CELL_VOID = 1u;
const CELL_WALL = 2u;
// A large loose body lies on it, which the pile must not lift.
const CELL_CAPPED = 4u;
// A wall stands between it and the next cell along x, or along z.
const CELL_FENCED_X = 8u;
const CELL_FENCED_Z = 16u;

const NEWS_OF_VOLUME = 1u;
// Its ground may go, and the slot be used again, so that only holds in the step in which it is found.
const NEWS_OF_FLOOR = 2u;

struct PileCell {
    // What leaves it in this step towards -x, +x, -z and +z.
    sheds: vec4u,
    // From its tile's height, and the collider that it is on.
    floor: f32,
    ground: u32,
    flags: u32,
    volume: u32,
    // What the host has had taken from it in this step, and what else is new to the host.
    taken: u32,
    news: u32,
}

// A tile that this step works on.
struct PileOrder {
    // The middle of its first cell, at its height.
    corner: vec3f,
    slot: u32,
    // Places among the orders, from 1, as in `sheds`. Nothing flows to one that is 0.
    neighbours: vec4u,
    // The tangent of its angle of repose.
    slope: f32,
    is_new: u32,
    finds_floors: u32,
    // What to add to each cell, or to take from it as far as it has that.
    changes: array<i32, PILE_CELLS>,
}

// By tile slot, then in rows along x.
var<storage, read_write> pile_cells: array<PileCell>;
var<storage, read> pile_orders: array<PileOrder>;
