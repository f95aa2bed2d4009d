// Rotations, rigid transforms and small numeric helpers.

const HUGE = 1e30;

struct Transform {
    position: vec3f,
    rotation: vec4f,
}

fn rotate(q: vec4f, v: vec3f) -> vec3f {
    let t = 2.0 * cross(q.xyz, v);
    return v + q.w * t + cross(q.xyz, t);
}

fn conjugate(q: vec4f) -> vec4f {
    return vec4f(-q.xyz, q.w);
}

fn unrotate(q: vec4f, v: vec3f) -> vec3f {
    return rotate(conjugate(q), v);
}

// The rotation that applies `inner` first.
fn compose(outer: vec4f, inner: vec4f) -> vec4f {
    let axis = outer.w * inner.xyz + inner.w * outer.xyz + cross(outer.xyz, inner.xyz);
    return vec4f(axis, outer.w * inner.w - dot(outer.xyz, inner.xyz));
}

// The rotated x, y and z axes, as columns.
fn axes(q: vec4f) -> mat3x3f {
    let twice = 2.0 * q.xyz;
    let square = q.xyz * twice;
    let mixed = q.xyz * twice.yzx;
    let scaled = q.w * twice;
    return mat3x3f(
        vec3f(1.0 - square.y - square.z, mixed.x + scaled.z, mixed.z - scaled.y),
        vec3f(mixed.x - scaled.z, 1.0 - square.x - square.z, mixed.y + scaled.x),
        vec3f(mixed.z + scaled.y, mixed.y - scaled.x, 1.0 - square.x - square.y),
    );
}

fn diagonal(v: vec3f) -> mat3x3f {
    return mat3x3f(v.x, 0.0, 0.0, 0.0, v.y, 0.0, 0.0, 0.0, v.z);
}

fn absolute(m: mat3x3f) -> mat3x3f {
    return mat3x3f(abs(m[0]), abs(m[1]), abs(m[2]));
}

// The x for which m x = b, where m is symmetric and of a size near 1.
fn solve(m: mat3x3f, b: vec3f) -> vec3f {
    let adjugate = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return adjugate * b / max(dot(m[0], adjugate[0]), 1e-20);
}

// A rotation that takes z to the unit vector `normal`.
fn frame_about(normal: vec3f) -> vec4f {
    let upright = vec4f(-normal.y, normal.x, 0.0, 1.0 + normal.z);
    let flipped = vec4f(1.0 - normal.z, 0.0, normal.x, -normal.y);
    return normalize(select(upright, flipped, normal.z < -0.7));
}

// The rotation by |turn| radians about `turn`. Hardware `sin` is too coarse, so this sums a series
// for a sixteenth of the turn and doubles it four times. Good to 10 radians.
fn rotation_by(turn: vec3f) -> vec4f {
    let half = turn / 32.0;
    let square = dot(half, half);
    let sinc = 1.0 - square / 6.0 * (1.0 - square / 20.0 * (1.0 - square / 42.0));
    let cosine = 1.0 - square / 2.0 * (1.0 - square / 12.0 * (1.0 - square / 30.0));
    return normalize(doubled(doubled(doubled(doubled(vec4f(half * sinc, cosine))))));
}

fn doubled(q: vec4f) -> vec4f {
    return vec4f(2.0 * q.w * q.xyz, q.w * q.w - dot(q.xyz, q.xyz));
}

fn apply(transform: Transform, point: vec3f) -> vec3f {
    return transform.position + rotate(transform.rotation, point);
}

fn inverse(transform: Transform) -> Transform {
    return Transform(-unrotate(transform.rotation, transform.position), conjugate(transform.rotation));
}

// `own` is given in the frame `parent`.
fn within(parent: Transform, own: Transform) -> Transform {
    return Transform(apply(parent, own.position), compose(parent.rotation, own.rotation));
}

// `other` as seen from `base`.
fn relative(base: Transform, other: Transform) -> Transform {
    let undo = conjugate(base.rotation);
    return Transform(rotate(undo, other.position - base.position), compose(undo, other.rotation));
}

fn largest(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

fn smallest(v: vec3f) -> f32 {
    return min(v.x, min(v.y, v.z));
}

fn median(v: vec3f) -> f32 {
    return max(min(v.x, v.y), min(max(v.x, v.y), v.z));
}

fn least(v: vec4f) -> f32 {
    return min(min(v.x, v.y), min(v.z, v.w));
}

fn sum(v: vec4f) -> f32 {
    return (v.x + v.y) + (v.z + v.w);
}

// The unit axis of the largest component; the first one wins a tie.
fn largest_axis(v: vec3f) -> vec3f {
    let y_or_z = select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), v.y >= v.z);
    return select(y_or_z, vec3f(1.0, 0.0, 0.0), v.x >= v.y && v.x >= v.z);
}

// Like `sign`, but never zero.
fn side(x: f32) -> f32 {
    return select(1.0, -1.0, x < 0.0);
}

fn sides(v: vec3f) -> vec3f {
    return select(vec3f(1.0), vec3f(-1.0), v < vec3f(0.0));
}

fn direction_or(v: vec3f, fallback: vec3f) -> vec3f {
    let square = dot(v, v);
    return select(fallback, v * inverseSqrt(max(square, 1e-30)), square > 1e-20);
}

fn limited(v: vec3f, limit: f32) -> vec3f {
    // Scaled first, so that the length of an enormous vector does not overflow.
    let bounded = v * min(1.0, 2.0 * limit / max(largest(abs(v)), 1e-20));
    return select(v, bounded * (limit / max(length(bounded), 1e-20)), dot(bounded, bounded) >= limit * limit);
}

// Tests the exponent bits, because compilers assume that `x != x` is false.
fn is_finite(v: vec3f) -> bool {
    return all((bitcast<vec3u>(v) & vec3u(0x7f800000u)) != vec3u(0x7f800000u));
}

fn hash(value: u32) -> u32 {
    var mixed = (value ^ (value >> 16u)) * 0x7feb352du;
    mixed = (mixed ^ (mixed >> 15u)) * 0x846ca68bu;
    return mixed ^ (mixed >> 16u);
}

fn hash_pair(first: u32, second: u32) -> u32 {
    return hash(hash(first) + second);
}

// From 0 to 1.
fn share_of(luck: u32) -> f32 {
    return f32(luck >> 8u) / 16777216.0;
}

// Three numbers from -1 to 1.
fn noise(first: u32, second: u32) -> vec3f {
    return vec3f((vec3u(hash_pair(first, second)) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 511.5 - 1.0;
}

fn pack_halves(v: vec4f) -> vec2u {
    return vec2u(pack2x16float(v.xy), pack2x16float(v.zw));
}

fn unpack_halves(bits: vec2u) -> vec4f {
    return vec4f(unpack2x16float(bits.x), unpack2x16float(bits.y));
}
