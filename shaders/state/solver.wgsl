// The solver's scratch: bodies by slot, and constraints in colour order.
import package::state::work::SORT_KEYS;

// One cache line. Sweeps read the first five rows and write the two velocities.
struct SolverBody {
    linear: vec3f,
    inverse_mass: f32,
    angular: vec3f,
    // Among how many constraints a hub's mass is split; 1 for any other body.
    split: f32,
    // How far it has moved and turned in this step.
    shift: vec3f,
    inverse_inertia_xy: f32,
    turn: vec3f,
    inverse_inertia_yz: f32,
    inverse_inertia_diagonal: vec3f,
    inverse_inertia_zx: f32,
    // The velocities that this substep would have without constraints.
    free_linear: vec3f,
    hub: u32,
    free_angular: vec3f,
    gravity_scale: f32,
    centre: vec3f,
    damping: u32,
}

struct Anchor {
    // From the centre of mass.
    arm: vec3f,
    body: u32,
}

// A negative yield impulse is what an element's bonds take. Past that the element itself is brought
// up to speed, and `grip` has the bits of its mass.
struct Response {
    grip: u32,
    scales: u32,
    // Negative for a contact that is not expected to push; see solver/hubs.
    compliance: f32,
    yield_impulse: f32,
}

struct Extras {
    rolling: vec2f,
    // The speed at which each point is to part, as halves.
    rebound: vec2u,
}

// A field of a tile is one line of a GPU's cache, and a tile is what a software adapter solves at once.
const TILE_SIZE = 8u;

// Field by field, so that neighbouring threads read neighbouring memory, in the order that a sweep reads it. See `Manifold`.
struct ConstraintTile {
    response: array<Response, TILE_SIZE>,
    a: array<Anchor, TILE_SIZE>,
    b: array<Anchor, TILE_SIZE>,
    frame: array<vec4f, TILE_SIZE>,
    points: array<vec4u, TILE_SIZE>,
    // Friction, and in w the impulse along the normal summed over the step so far.
    friction: array<vec4f, TILE_SIZE>,
    gaps: array<vec4f, TILE_SIZE>,
    pushes: array<vec4f, TILE_SIZE>,
    extras: array<Extras, TILE_SIZE>,
}

const COLOUR_COUNT = 32u;
// Colours from this many on share a dispatch of one workgroup.
const TAIL_FROM = 64u;

// Where the constraints of each sort key start. A key is twice the colour, plus one for a joint.
struct Schedule {
    starts: array<u32, SORT_KEYS + 1u>,
    colours: u32,
}

var<storage, read_write> solver_bodies: array<SolverBody>;
var<storage, read_write> constraints: array<ConstraintTile>;
var<storage, read_write> schedule: Schedule;
