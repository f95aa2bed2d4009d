// The face that a convex shape turns towards a direction, and the overlap of two such faces.
// A face is up to eight corners held in vectors, the last one repeated, so nothing is indexed.
import package::common::math;
import package::shapes::convex;
import package::shapes::convex::Convex;
import package::state::{colliders, geometry};
import package::state::contacts::NO_POINT;

// Half the width, in m, of the sliver that stands for a line or a point.
const HAIR = 2e-5;

struct Face {
    // Counter-clockwise about the normal.
    first: mat4x3f,
    last: mat4x3f,
    normal: vec3f,
    corners: u32,
    // False for the sliver of a curved surface.
    is_flat: bool,
}

fn quad(middle: vec3f, u: vec3f, v: vec3f, normal: vec3f, is_flat: bool) -> Face {
    let end = middle - u - v;
    return Face(mat4x3f(middle + u - v, middle + u + v, middle - u + v, end), mat4x3f(end, end, end, end), normal, 4u, is_flat);
}

fn is_curved_towards(shape: Convex, direction: vec3f) -> bool {
    return shape.kind == colliders::SHAPE_ROUND || (shape.kind == colliders::SHAPE_CYLINDER && abs(direction.y) < 0.7);
}

// `width` widens a curved shape's sliver, as a share of its radius.
fn facing(shape: Convex, direction: vec3f, width: f32) -> Face {
    let half = shape.half;
    let outward = math::direction_or(vec3f(direction.x, 0.0, direction.z), vec3f(1.0, 0.0, 0.0));
    if is_curved_towards(shape, direction) {
        let radius = convex::radius_of(shape);
        let across = max(HAIR, width * half.x);
        // A capsule that points along the direction shows only its end.
        if radius > 0.0 && (abs(direction.y) > 0.7 || half.y <= half.x) {
            let axes = math::axes(math::frame_about(direction));
            return quad(convex::farthest(shape, direction) + direction * radius, axes[0] * across, axes[1] * across, direction, false);
        }
        let middle = select(outward, direction, radius > 0.0) * half.x;
        return quad(middle, vec3f(outward.z, 0.0, -outward.x) * across, vec3f(0.0, half.y - radius, 0.0), outward, false);
    }
    if shape.kind == colliders::SHAPE_CYLINDER {
        // An octagon with a corner on the rim's deepest point.
        let normal = vec3f(0.0, math::side(direction.y), 0.0);
        let u = select(outward, vec3f(1.0, 0.0, 0.0), abs(direction.y) > 0.99999) * half.x;
        let v = cross(normal, u);
        let middle = normal * half.y;
        let middles = mat4x3f(middle, middle, middle, middle);
        let half_turn = mat4x3f(u, 0.70710678 * (u + v), v, 0.70710678 * (v - u));
        return Face(middles + half_turn, middles - half_turn, normal, 8u, true);
    }
    if shape.kind == convex::SHAPE_TRIANGLE {
        let corners = shape.triangle.corners;
        let end = corners[2];
        return Face(mat4x3f(corners[0], corners[1], end, end), mat4x3f(end, end, end, end), convex::normal_of(shape.triangle), 3u, true);
    }
    if shape.kind == colliders::SHAPE_HULL {
        return hull_face(shape, direction);
    }
    let pick = math::largest_axis(abs(direction));
    let normal = pick * math::sides(direction);
    return quad(normal * half, normal.zxy * half, pick.yzx * half, normal, true);
}

fn hull_corners(shape: Convex, bytes: u32) -> mat4x3f {
    let rows = shape.geometry + 1u + ((vec4u(bytes) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u));
    return mat4x3f(geometry::point(rows.x), geometry::point(rows.y), geometry::point(rows.z), geometry::point(rows.w));
}

// The best aligned among the faces that hold the farthest vertex.
fn hull_face(shape: Convex, direction: vec3f) -> Face {
    let tip = convex::farthest(shape, direction);
    let tolerance = 1e-3 * length(shape.half);
    let rows = convex::face_rows(shape);
    var best = rows.x;
    var best_score = -math::HUGE;
    for (var row = rows.x; row < rows.y; row += 2u) {
        let plane = geometry::numbers(row);
        let score = dot(plane.xyz, direction) - select(0.0, 2.0, plane.w - dot(plane.xyz, tip) > tolerance);
        best = select(best, row, score > best_score);
        best_score = max(best_score, score);
    }
    let corners = geometry::geometry[best + 1u];
    return Face(hull_corners(shape, corners.x), hull_corners(shape, corners.y), geometry::point(best), corners.z, true);
}

fn moved(face: Face, axes: mat3x3f, offset: vec3f) -> Face {
    let offsets = mat4x3f(offset, offset, offset, offset);
    return Face(axes * face.first + offsets, axes * face.last + offsets, axes * face.normal, face.corners, face.is_flat);
}

// Columns: x, y and z of four points; the last is NO_POINT where there is none.
alias Points = mat3x4f;

// Where each of four edges, from `starts` to `ends`, enters the outline of `other` as seen along z.
// The edges are walked backwards if `reversed`. Returns x, y and the height above `other`.
fn entries(starts: Points, ends: Points, other: Face, reversed: bool) -> Points {
    let spans = ends - starts;
    var enters = vec4f(0.0);
    var leaves = vec4f(1.0);
    var first = other.first;
    var last = other.last;
    var corner = last[3].xy;
    for (var i = 0u; i < other.corners; i++) {
        let edge = (first[0].xy - corner) * math::side(other.normal.z);
        let inside = edge.x * (starts[1] - corner.y) - edge.y * (starts[0] - corner.x) + 0.25 * HAIR * length(edge);
        let gain = edge.x * spans[1] - edge.y * spans[0];
        let crossing = -inside / select(gain, vec4f(1e-20), abs(gain) < vec4f(1e-20));
        let falls = gain <= vec4f(-1e-20);
        enters = select(max(enters, crossing), enters, falls);
        leaves = select(leaves, min(leaves, crossing), falls);
        corner = first[0].xy;
        first = mat4x3f(first[1], first[2], first[3], last[0]);
        last = mat4x3f(last[1], last[2], last[3], last[3]);
    }
    let exists = enters <= leaves;
    let shares = select(vec4f(), select(enters, leaves, reversed), exists);
    let xs = starts[0] + spans[0] * shares;
    let ys = starts[1] + spans[1] * shares;
    let on_other = other.first[0];
    let heights = starts[2] + spans[2] * shares - on_other.z + ((xs - on_other.x) * other.normal.x + (ys - on_other.y) * other.normal.y) / other.normal.z;
    return Points(xs, ys, select(vec4f(NO_POINT), heights * math::side(other.normal.z), exists));
}

// The corners of the overlap of `own` and `other` that begin on an edge of `own`. With z pointing
// from a to b, the two faces wind in opposite senses, so those of b are walked backwards.
fn overlap_corners(own: Face, other: Face) -> array<Points, 2> {
    let first = transpose(own.first);
    let last = transpose(own.last);
    let after_first = transpose(mat4x3f(own.first[1], own.first[2], own.first[3], own.last[0]));
    let after_last = transpose(mat4x3f(own.last[1], own.last[2], own.last[3], own.first[0]));
    return array(entries(first, after_first, other, own.normal.z < 0.0), entries(last, after_last, other, own.normal.z < 0.0));
}
