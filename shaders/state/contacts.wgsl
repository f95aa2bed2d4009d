// Pairs and their manifolds. Both keep their slots while they last, so those of sleeping bodies
// form a store that a step does not touch.
import package::common::math;
import package::state::work;

// Two colliders whose loose bounds overlap; `a` is the mesh, or else the larger. A free slot has a = 0.
struct Pair {
    a: u32,
    b: u32,
    state: u32,
    // The first of its manifolds. Only a pair with a mesh or heightfield has more than one.
    manifold: u32,
}

// Its last notice said that it touches.
const PAIR_TOUCHING = 1u;
// A sensor that the other collider was about to reach in the last step.
const PAIR_CROSSING = 2u;
// It was kept for that, although its loose bounds had parted, and must go in the next step.
const PAIR_OUTLIVED = 4u;

// The colour's number, and for which of the two bodies no other contact shares it.
const COLOUR_BITS = 31u;
const COLOURED_FOR_A = 32u;
const COLOURED_FOR_B = 64u;

// A manifold as an edge of the contact graph. A free slot has pair = 0.
struct Edge {
    body_a: u32,
    body_b: u32,
    pair: u32,
    colouring: u32,
    // The pair's next manifold, or 0.
    next: u32,
    // A hash of what the edge joins, which does not depend on any slot that the GPU chose.
    luck: u32,
}

// The gap of a point that does not exist.
const NO_POINT = 1e9f;
const LARGEST_HALF = 65504.0f;

// Up to four contact points in one plane, in the axes of collider a. While b stays close to the
// pose that they were found at, they are reused. It fills one line of a GPU's cache.
struct Manifold {
    // The pose of b as seen from a.
    position: vec3f,
    // Friction and the rolling resistance's lever in m, as halves.
    grip: u32,
    rotation: vec4f,
    // Takes z to the normal, which points from a to b.
    frame: vec4f,
    // Each point's x and y in the frame, as halves.
    points: vec4u,
    // The middle of the points, from b's position.
    centre: vec3f,
    yield_impulse: f32,
    // See `pack_gaps`.
    gaps: vec2u,
    // The shares of the impulse that a and b feel, as halves.
    scales: u32,
    // At the start of the step, as halves: how fast the bodies closed, in m/s, and the least gap.
    outset: u32,
    // Impulses on b over the last substep, in the frame: per point along the normal, then x, y and
    // twist at the centre, then against rolling as two floats cut to their upper halves.
    pushes: vec4f,
    friction: vec3f,
    rolling: u32,
}

// The load on an element that the host has been told of: in its body's axes, about its own middle.
struct Borne {
    force: vec3f,
    // Or 0.
    collider: u32,
    torque: vec3f,
    // 1 if it comes from something that is not dynamic.
    seat: i32,
}

var<storage, read_write> pairs: array<Pair>;
var<storage, read_write> edges: array<Edge>;
var<storage, read_write> manifolds: array<Manifold>;
// Two per manifold, in a world with structures.
var<storage, read_write> borne: array<Borne>;

fn pack_points(xs: vec4f, ys: vec4f) -> vec4u {
    return vec4u(pack2x16float(xs.xy), pack2x16float(xs.zw), pack2x16float(ys.xy), pack2x16float(ys.zw));
}

// Columns: every x, then every y.
fn unpack_points(bits: vec4u) -> mat2x4f {
    return mat2x4f(
        vec4f(unpack2x16float(bits.x), unpack2x16float(bits.y)),
        vec4f(unpack2x16float(bits.z), unpack2x16float(bits.w)),
    );
}

// As halves, of which the largest stands for no point.
fn pack_gaps(gaps: vec4f) -> vec2u {
    return math::pack_halves(clamp(gaps, vec4f(-LARGEST_HALF), vec4f(LARGEST_HALF)));
}

fn gaps_of(slot: u32) -> vec4f {
    let gaps = math::unpack_halves(manifolds[slot].gaps);
    return select(vec4f(NO_POINT), gaps, gaps < vec4f(LARGEST_HALF));
}

fn has_points(slot: u32) -> bool {
    return math::least(gaps_of(slot)) < NO_POINT;
}

fn set_outset(slot: u32, approach: f32, gaps: vec4f) {
    manifolds[slot].outset = pack_gaps(vec4f(approach, math::least(gaps), 0.0, 0.0)).x;
}

fn forget_approach(slot: u32) {
    manifolds[slot].outset &= 0xffff0000u;
}

fn approach_of(slot: u32) -> f32 {
    return unpack2x16float(manifolds[slot].outset).x;
}

fn pack_rolling(impulse: vec2f) -> u32 {
    let upper = (bitcast<vec2u>(impulse) + 0x8000u) >> vec2u(16u);
    return upper.x | (upper.y << 16u);
}

fn unpack_rolling(bits: u32) -> vec2f {
    return bitcast<vec2f>(vec2u(bits << 16u, bits & 0xffff0000u));
}

// Lists a pair's manifolds, as they are, for the solver.
fn list_chain(first: u32) {
    for (var slot = first; slot != 0u; slot = edges[slot].next) {
        // Only a chain has empty manifolds, and its first is never its only one then.
        if (slot == first && edges[slot].next == 0u) || has_points(slot) {
            work::push(work::CONTACTS, slot);
        }
    }
}
