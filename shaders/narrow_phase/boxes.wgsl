// Box against box, by separating axes and clipping. It uses no arrays, so it stays in registers.
import package::common::math;
import package::narrow_phase::touch;
import package::narrow_phase::touch::{Candidates, Touch};
import package::state::contacts::NO_POINT;

// Boxes that overlap sideways by less than this, in m, only graze. Making no contact for them
// lets a body slide over the seam between flush blocks, and spares diagonal neighbours in a stack.
const GRAZE = 0.004;

struct Box {
    centre: vec3f,
    axes: mat3x3f,
    half: vec3f,
}

struct Axis {
    normal: vec3f,
    gap: f32,
}

fn graze_of(half_a: vec3f, half_b: vec3f) -> f32 {
    return min(GRAZE, 0.1 * math::smallest(min(half_a, half_b)));
}

// The gaps along the first box's three face normals, then along the second's.
fn face_gaps(half_a: vec3f, half_b: vec3f, centre: vec3f, axes: mat3x3f) -> mat2x3f {
    let spread = math::absolute(axes);
    return mat2x3f(abs(centre) - half_a - spread * half_b, abs(centre * axes) - half_b - half_a * spread);
}

// The best of the three axes across the first box's edges and the direction `edge`.
// `spread` is the second shape's extent along each of those axes, before they are normalised.
fn best_edge_axis(half: vec3f, centre: vec3f, edge: vec3f, spread: vec3f) -> Axis {
    let lengths = edge.yzx * edge.yzx + edge.zxy * edge.zxy;
    let scales = inverseSqrt(max(lengths, vec3f(1e-12)));
    let offsets = cross(edge, centre);
    let raw = abs(offsets) - half.yzx * abs(edge.zxy) - half.zxy * abs(edge.yzx) - spread;
    let gaps = select(raw * scales, vec3f(-math::HUGE), lengths < vec3f(1e-4));
    let pick = math::largest_axis(gaps);
    return Axis(cross(pick, edge) * dot(pick, scales * math::sides(offsets)), math::largest(gaps));
}

fn wider(a: Axis, b: Axis) -> Axis {
    return Axis(select(a.normal, b.normal, b.gap > a.gap), max(a.gap, b.gap));
}

fn collide(half_a: vec3f, half_b: vec3f, pose: math::Transform, reach: f32) -> Touch {
    let axes = math::axes(pose.rotation);
    let a = Box(vec3f(), math::diagonal(vec3f(1.0)), half_a);
    let b = Box(pose.position, axes, half_b);
    let gaps = face_gaps(half_a, half_b, b.centre, axes);
    let spread = math::absolute(axes);
    let edge = wider(
        best_edge_axis(half_a, b.centre, axes[0], half_b.y * spread[2] + half_b.z * spread[1]),
        wider(
            best_edge_axis(half_a, b.centre, axes[1], half_b.z * spread[0] + half_b.x * spread[2]),
            best_edge_axis(half_a, b.centre, axes[2], half_b.x * spread[1] + half_b.y * spread[0]),
        ),
    );

    // The tolerance keeps the choice from flickering between axes that are equally good.
    let graze = graze_of(half_a, half_b);
    let tolerance = 0.1 * graze;
    let on_b = math::largest(gaps[1]) > math::largest(gaps[0]) + tolerance;
    let face_gaps = select(gaps[0], gaps[1], on_b);
    let pick = math::largest_axis(face_gaps);
    let face_gap = math::largest(face_gaps);
    var found = clip(choose(a, b, on_b), choose(b, a, on_b), pick, reach);
    found.normal *= select(1.0, -1.0, on_b);
    found.gap = face_gap;

    // An edge axis next to a face normal is better served by the face's several points.
    let face_serves = dot(edge.normal, found.normal) > 0.99 && found.gaps.x < NO_POINT;
    if edge.gap > face_gap + tolerance && !face_serves {
        return touch::at_point(edge.normal, crossing(a, b, edge), edge.gap);
    }
    if math::median(face_gaps) > -graze {
        return touch::apart(found.normal, face_gap);
    }
    return found;
}

fn choose(first: Box, second: Box, take_second: bool) -> Box {
    let axes = mat3x3f(
        select(first.axes[0], second.axes[0], take_second),
        select(first.axes[1], second.axes[1], take_second),
        select(first.axes[2], second.axes[2], take_second),
    );
    return Box(select(first.centre, second.centre, take_second), axes, select(first.half, second.half, take_second));
}

// Midway between the two edges that face each other along `axis`.
fn crossing(a: Box, b: Box, axis: Axis) -> vec3f {
    let in_b = axis.normal * b.axes;
    let along_a = math::largest_axis(-abs(axis.normal));
    let pick_b = math::largest_axis(-abs(in_b));
    let along_b = b.axes * pick_b;
    let middle_a = math::sides(axis.normal) * a.half * (1.0 - along_a);
    let middle_b = b.centre - b.axes * (math::sides(in_b) * b.half * (1.0 - pick_b));
    let between = middle_a - middle_b;
    let cosine = dot(along_a, along_b);
    let offset = (dot(along_b, between) - cosine * dot(along_a, between)) / max(1.0 - cosine * cosine, 1e-6);
    let limit = dot(pick_b, b.half);
    return middle_b + along_b * clamp(offset, -limit, limit) - 0.5 * axis.gap * axis.normal;
}

// The part of each edge, from 0 to 1, that lies within `limit` of zero: where it enters, then leaves.
fn within(starts: vec4f, limit: f32) -> mat2x4f {
    let spans = starts.yzwx - starts;
    let inverse = 1.0 / select(spans, vec4f(1e-12), abs(spans) < vec4f(1e-12));
    let low = (-limit - starts) * inverse;
    let high = (limit - starts) * inverse;
    return mat2x4f(min(low, high), max(low, high));
}

// Where the face `pick` of the reference box overlaps the face of the other that opposes it.
fn clip(reference: Box, incident: Box, pick: vec3f, reach: f32) -> Touch {
    let offset = incident.centre - reference.centre;
    let normal = reference.axes * pick * math::side(dot(reference.axes * pick, offset));
    let plane = mat3x3f(reference.axes * pick.zxy, reference.axes * pick.yzx, normal);
    let limits = vec2f(dot(reference.half, pick.zxy), dot(reference.half, pick.yzx));
    let height = dot(reference.half, pick);

    let axes = transpose(plane) * incident.axes;
    let slopes = vec3f(axes[0].z, axes[1].z, axes[2].z);
    let facing = math::largest_axis(abs(slopes));
    let middle = offset * plane - vec3f(0.0, 0.0, height) - axes * (facing * incident.half * math::sides(slopes));
    let u = axes * (facing.zxy * incident.half);
    let v = axes * (facing.yzx * incident.half);
    let signs_u = vec4f(1.0, -1.0, -1.0, 1.0);
    let signs_v = vec4f(1.0, 1.0, -1.0, -1.0);

    // The incident face's edges, cut to the reference face.
    let xs = middle.x + u.x * signs_u + v.x * signs_v;
    let ys = middle.y + u.y * signs_u + v.y * signs_v;
    let zs = middle.z + u.z * signs_u + v.z * signs_v;
    let along_x = within(xs, limits.x * 1.0001);
    let along_y = within(ys, limits.y * 1.0001);
    let enters = max(max(along_x[0], along_y[0]), vec4f(0.0));
    let leaves = min(min(along_x[1], along_y[1]), vec4f(1.0));
    let crosses = enters <= leaves;
    let starts = select(vec4f(), enters, crosses);
    let ends = select(vec4f(), leaves, crosses);

    // The reference face's corners, where the incident face covers them.
    let corner_xs = limits.x * signs_u;
    let corner_ys = limits.y * signs_v;
    let inverse_area = 1.0 / (u.x * v.y - u.y * v.x);
    let us = ((corner_xs - middle.x) * v.y - (corner_ys - middle.y) * v.x) * inverse_area;
    let vs = ((corner_ys - middle.y) * u.x - (corner_xs - middle.x) * u.y) * inverse_area;
    let covered = max(abs(us), abs(vs)) <= vec4f(1.0);

    let candidates = Candidates(
        mat4x4f(mix(xs, xs.yzwx, starts), mix(xs, xs.yzwx, ends), corner_xs, vec4f()),
        mat4x4f(mix(ys, ys.yzwx, starts), mix(ys, ys.yzwx, ends), corner_ys, vec4f()),
        mat4x4f(
            near(mix(zs, zs.yzwx, starts), crosses, reach),
            near(mix(zs, zs.yzwx, ends), crosses, reach),
            near(middle.z + us * u.z + vs * v.z, covered, reach),
            vec4f(NO_POINT),
        ),
    );
    return touch::reduce(candidates, plane, reference.centre + normal * height, 0.0);
}

fn near(gaps: vec4f, exists: vec4<bool>, reach: f32) -> vec4f {
    return select(vec4f(NO_POINT), gaps, exists & (gaps < vec4f(reach)));
}
