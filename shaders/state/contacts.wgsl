// Pairs and their manifolds. Both keep their slots while they last, so those of sleeping bodies
// form a store that a step does not touch.

// Two colliders whose loose bounds overlap; `a` is the larger. A free slot has a = 0.
struct Pair {
    a: u32,
    b: u32,
    // Which triangle of `a`, plus one; otherwise 0.
    part: u32,
    manifold: u32,
}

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
}

// The gap of a point that does not exist.
const NO_POINT = 1e9;

// Up to four contact points in one plane, in the axes of collider a. While b stays close to the
// pose that they were found at, they are reused.
struct Manifold {
    // Takes z to the normal, which points from a to b.
    frame: vec4f,
    // The middle of the points, from b's position.
    centre: vec3f,
    yield_impulse: f32,
    // Each point's x and y in the frame, as halves.
    points: vec4u,
    gaps: vec4f,
    // The pose of b as seen from a.
    position: vec3f,
    // Friction and the rolling resistance's lever in m, as halves.
    grip: u32,
    rotation: vec4f,
    // Impulses on b over the last substep, in the frame: per point along the normal, then x, y and
    // twist at the centre, then against rolling.
    pushes: vec4f,
    friction: vec3f,
    restitution: f32,
    rolling: vec2f,
    // The shares of the impulse that a and b feel, as halves.
    scales: u32,
    // How fast the bodies closed at the start of the step, in m/s.
    approach: f32,
}

var<storage, read_write> pairs: array<Pair>;
var<storage, read_write> edges: array<Edge>;
var<storage, read_write> manifolds: array<Manifold>;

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
