// Any two convex shapes: the separating direction, then the overlap of the faces across it.
import package::common::math;
import package::narrow_phase::{boxes, touch};
import package::narrow_phase::touch::{Candidates, Touch};
import package::shapes::{convex, faces, separation};
import package::shapes::convex::{Convex, Triangle};
import package::shapes::separation::{Couple, Separation};
import package::state::colliders;
import package::state::contacts::NO_POINT;

// A normal within this cosine of a flat face's is that face's.
const SAME_DIRECTION = 0.9999;
// A face at a shallower cosine than this to the normal has no usable outline.
const EDGE_ON = 0.05;

// The best face normal of the two bounding boxes, or a triangle's own.
fn first_guess(couple: Couple) -> vec3f {
    if couple.a.kind == convex::SHAPE_TRIANGLE {
        return convex::normal_of(couple.a.triangle);
    }
    let offset = -couple.position_a;
    let gaps = boxes::face_gaps(couple.a.half, couple.b.half, offset, couple.axes_b);
    let of_a = math::largest_axis(gaps[0]) * math::sides(offset);
    let of_b = couple.axes_b * (math::largest_axis(gaps[1]) * math::sides(offset * couple.axes_b));
    return select(of_a, of_b, math::largest(gaps[1]) > math::largest(gaps[0]));
}

// Of a large box only the part near b is kept, so that its far corners cost no precision.
fn couple_near(a: Convex, b: Convex, pose: math::Transform) -> Couple {
    var couple = separation::couple_of(a, b, pose);
    if a.kind == colliders::SHAPE_BOX {
        let nearest = clamp(pose.position, -a.half, a.half);
        let lower = max(-a.half, nearest - 4.0 * length(b.half)) - pose.position;
        let upper = min(a.half, nearest + 4.0 * length(b.half)) - pose.position;
        couple.a.half = 0.5 * (upper - lower);
        couple.position_a = 0.5 * (lower + upper);
    }
    return couple;
}

// Shapes that overlap at first sight have several ways out, so two are tried.
fn search(couple: Couple, guess: vec3f, reach: f32) -> Separation {
    var start = math::direction_or(guess, first_guess(couple));
    var best = Separation(start, -math::HUGE, vec3f());
    for (var tries = 0; tries < 2; tries++) {
        let found = separation::find(couple, start, reach);
        if found.gap > best.gap {
            best = found;
        }
        if best.gap >= 0.0 || any(guess != vec3f()) || couple.a.kind == convex::SHAPE_TRIANGLE {
            break;
        }
        start = math::direction_or(-couple.position_a, start);
    }
    return best;
}

// `guess` is last step's normal, or zero.
fn collide(a: Convex, b: Convex, pose: math::Transform, guess: vec3f, reach: f32) -> Touch {
    let couple = couple_near(a, b, pose);
    var found = search(couple, guess, reach);
    if found.gap > reach {
        return touch::apart(found.normal, found.gap);
    }
    var face_only = false;
    if a.kind == convex::SHAPE_TRIANGLE && !is_exposed(a.triangle, found, pose.position, 0.01 * length(b.half)) {
        found.normal = convex::normal_of(a.triangle);
        found.gap = dot(separation::corner_along(couple, found.normal)[0], found.normal) - convex::radius_of(b);
        face_only = true;
    }

    // Two lines side by side need some width to overlap.
    let towards_a = -found.normal * couple.axes_b;
    let width = select(0.0, 0.05, faces::is_curved_towards(b, towards_a));
    let face_a = faces::facing(couple.a, found.normal, width);
    let face_b = faces::moved(faces::facing(b, towards_a, 0.0), couple.axes_b, vec3f());
    var normal = select(found.normal, -face_b.normal, face_b.is_flat && -dot(face_b.normal, found.normal) > SAME_DIRECTION);
    normal = select(normal, face_a.normal, face_a.is_flat && dot(face_a.normal, found.normal) > SAME_DIRECTION);
    let plane = math::axes(math::frame_about(normal));
    let flat_a = faces::moved(face_a, transpose(plane), couple.position_a * plane);
    let flat_b = faces::moved(face_b, transpose(plane), vec3f());

    var candidates = Candidates(mat4x4f(), mat4x4f(), mat4x4f(vec4f(NO_POINT), vec4f(NO_POINT), vec4f(NO_POINT), vec4f(NO_POINT)));
    if min(flat_a.normal.z, -flat_b.normal.z) > EDGE_ON {
        let of_a = faces::overlap_corners(flat_a, flat_b);
        let of_b = faces::overlap_corners(flat_b, flat_a);
        candidates = Candidates(
            mat4x4f(of_a[0][0], of_a[1][0], of_b[0][0], of_b[1][0]),
            mat4x4f(of_a[0][1], of_a[1][1], of_b[0][1], of_b[1][1]),
            mat4x4f(in_reach(of_a[0][2], reach), in_reach(of_a[1][2], reach), in_reach(of_b[0][2], reach), in_reach(of_b[1][2], reach)),
        );
    }
    // The outlines can miss the deepest point: of a curved surface, or on another face.
    let deepest = found.point * plane;
    let least = math::least(min(min(candidates.gaps[0], candidates.gaps[1]), min(candidates.gaps[2], candidates.gaps[3])));
    if !face_only && least > found.gap + 1e-3 * length(b.half) {
        candidates.xs[3].z = deepest.x;
        candidates.ys[3].z = deepest.y;
        candidates.gaps[3].z = found.gap;
    }
    return touch::reduce(candidates, plane, pose.position + normal * (deepest.z - found.gap), found.gap);
}

fn in_reach(gaps: vec4f, reach: f32) -> vec4f {
    return boxes::near(gaps, vec4(true), reach);
}

// Whether a contact belongs to this triangle. One at an edge whose normal leans over the
// neighbouring triangle does not: taking it would make a kerb of the seam.
fn is_exposed(triangle: Triangle, found: Separation, position_b: vec3f, tolerance: f32) -> bool {
    let normal = convex::normal_of(triangle);
    let upward = dot(found.normal, normal);
    let point = position_b + found.point - found.gap * found.normal;
    let corners = triangle.corners;
    let outwards = mat3x3f(
        normalize(cross(corners[1] - corners[0], normal)),
        normalize(cross(corners[2] - corners[1], normal)),
        normalize(cross(corners[0] - corners[2], normal)),
    );
    let beyond = vec3f(dot(point - corners[0], outwards[0]), dot(point - corners[1], outwards[1]), dot(point - corners[2], outwards[2]));
    let wings = transpose(triangle.wings);
    let leans = (found.normal * outwards) * wings[0] + upward * wings[1];
    let at_edge = beyond >= vec3f(min(math::largest(beyond), 0.0) - tolerance);
    return upward > 0.99999 || (upward > -0.01 && !any(at_edge & (leans > vec3f(0.002))));
}
