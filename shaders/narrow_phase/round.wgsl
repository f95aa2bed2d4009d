// A sphere or capsule against a box, sphere or capsule. The first shape is a core box with a radius
// around it, which is a point for a sphere and a segment for a capsule; the second is a segment.
import package::common::math;
import package::narrow_phase::{boxes, touch};
import package::narrow_phase::boxes::Axis;
import package::narrow_phase::touch::Touch;
import package::state::contacts::NO_POINT;

// An end of the segment shares the contact's plane if its own normal is this close to it.
const SAME_NORMAL = 0.95;

fn outside(core: vec3f, point: vec3f) -> vec3f {
    return point - clamp(point, -core, core);
}

// The way out of, or away from, the core.
fn distance_to(core: vec3f, point: vec3f) -> Axis {
    let away = outside(core, point);
    let depths = abs(point) - core;
    let nearest_face = math::largest_axis(depths) * math::sides(point);
    return Axis(math::direction_or(away, nearest_face), length(away) + min(math::largest(depths), 0.0));
}

// Where, from -1 to 1, the segment comes nearest to the core. The distance is convex and its slope
// piecewise linear, so bisection and one interpolation find it.
fn nearest_place(core: vec3f, middle: vec3f, arm: vec3f) -> f32 {
    var low = -1.0;
    var high = 1.0;
    for (var i = 0; i < 12; i++) {
        let place = 0.5 * (low + high);
        let rising = dot(outside(core, middle + place * arm), arm) > 0.0;
        low = select(place, low, rising);
        high = select(high, place, rising);
    }
    let slope_low = dot(outside(core, middle + low * arm), arm);
    let slope_high = dot(outside(core, middle + high * arm), arm);
    return mix(low, high, clamp(-slope_low / max(slope_high - slope_low, 1e-20), 0.0, 1.0));
}

// The shortest way out for a segment that pierces the core.
fn way_out(core: vec3f, middle: vec3f, arm: vec3f) -> Axis {
    let gaps = abs(middle) - core - abs(arm);
    let face = Axis(math::largest_axis(gaps) * math::sides(middle), math::largest(gaps));
    return boxes::wider(face, boxes::best_edge_axis(core, middle, normalize(arm), vec3f()));
}

// The stretch of the segment, from -1 to 1, that lies alongside the core as seen along `normal`.
fn alongside(core: vec3f, middle: vec3f, arm: vec3f, normal: vec3f) -> vec2f {
    let limits = select(core, vec3f(1e9), abs(normal) > vec3f(0.2));
    let inverse = 1.0 / select(arm, vec3f(1e-12), abs(arm) < vec3f(1e-12));
    let low = (-limits - middle) * inverse;
    let high = (limits - middle) * inverse;
    return vec2f(max(-1.0, math::largest(min(low, high))), min(1.0, math::smallest(max(low, high))));
}

// `half` is the second shape's bounding box, which gives its radius and length.
fn collide(core: vec3f, core_radius: f32, half: vec3f, pose: math::Transform) -> Touch {
    let radii = core_radius + half.x;
    let middle = pose.position;
    if half.y <= half.x {
        let axis = distance_to(core, middle);
        return touch::at_point(axis.normal, surface_point(middle, axis, half.x, radii), axis.gap - radii);
    }

    let arm = math::rotate(pose.rotation, vec3f(0.0, half.y - half.x, 0.0));
    let nearest = middle + arm * nearest_place(core, middle, arm);
    var axis = distance_to(core, nearest);
    if axis.gap < 1e-3 * radii {
        axis = way_out(core, middle, arm);
    }
    var found = touch::at_point(axis.normal, surface_point(nearest, axis, half.x, radii), axis.gap - radii);

    // A capsule that lies along the other shape needs a point at each end to rest.
    let stretch = alongside(core + 0.3 * core_radius * step(core, vec3f(0.0)), middle, arm, axis.normal);
    if stretch.y - stretch.x > 1e-3 {
        let first = middle + arm * stretch.x;
        let last = middle + arm * stretch.y;
        let first_axis = distance_to(core, first);
        let last_axis = distance_to(core, last);
        found.points[1] = surface_point(first, first_axis, half.x, radii);
        found.points[2] = surface_point(last, last_axis, half.x, radii);
        found.gaps.y = select(NO_POINT, first_axis.gap - radii, dot(first_axis.normal, axis.normal) > SAME_NORMAL);
        found.gaps.z = select(NO_POINT, last_axis.gap - radii, dot(last_axis.normal, axis.normal) > SAME_NORMAL);
        let covered = min(found.gaps.y, found.gaps.z) < found.gaps.x + 1e-3 * radii;
        let at_end = min(distance(nearest, first), distance(nearest, last)) < 0.1 * radii;
        if covered && (at_end || max(found.gaps.y, found.gaps.z) < NO_POINT) {
            found.gaps.x = NO_POINT;
        }
    }
    return found;
}

fn surface_point(on_segment: vec3f, axis: Axis, radius: f32, radii: f32) -> vec3f {
    return on_segment - axis.normal * (radius + 0.5 * (axis.gap - radii));
}
