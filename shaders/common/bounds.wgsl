// Axis-aligned boxes.
import package::common::math;

struct Bounds {
    lower: vec3f,
    upper: vec3f,
}

fn nowhere() -> Bounds {
    return Bounds(vec3f(math::HUGE), vec3f(-math::HUGE));
}

fn overlap(a: Bounds, b: Bounds) -> bool {
    return all(a.lower <= b.upper) && all(b.lower <= a.upper);
}

fn contain(outer: Bounds, inner: Bounds) -> bool {
    return all(outer.lower <= inner.lower) && all(inner.upper <= outer.upper);
}

fn grown(box: Bounds, margin: f32) -> Bounds {
    return Bounds(box.lower - margin, box.upper + margin);
}

// Around an oriented box as it moves by `travel`.
fn of_sweep(pose: math::Transform, half: vec3f, travel: vec3f) -> Bounds {
    let extent = math::absolute(math::axes(pose.rotation)) * half;
    return Bounds(pose.position - extent + min(travel, vec3f(0.0)), pose.position + extent + max(travel, vec3f(0.0)));
}

// A box that moves by `travel` per unit of time, from time 0 to `limit`.
struct Sweep {
    origin: vec3f,
    half: vec3f,
    travel: vec3f,
    limit: f32,
}

// The sweep of a box around an oriented one, widened by `margin`.
fn sweep_of(pose: math::Transform, half: vec3f, margin: f32, travel: vec3f, limit: f32) -> Sweep {
    return Sweep(pose.position, math::absolute(math::axes(pose.rotation)) * half + margin, travel, limit);
}

// When the sweep enters the box and when it leaves; the first is later if it never does.
fn times_within(sweep: Sweep, box: Bounds) -> vec2f {
    let inverse = 1.0 / select(sweep.travel, vec3f(1e-20), abs(sweep.travel) < vec3f(1e-20));
    // The extra covers rounding, so that a ray along a face still counts as inside.
    let half = sweep.half + 1e-5 + 2e-7 * abs(sweep.origin);
    let low = (box.lower - half - sweep.origin) * inverse;
    let high = (box.upper + half - sweep.origin) * inverse;
    return vec2f(max(0.0, math::largest(min(low, high))), min(sweep.limit, math::smallest(max(low, high))));
}

fn meets(sweep: Sweep, box: Bounds) -> bool {
    let times = times_within(sweep, box);
    return times.x <= times.y;
}

// Around the sweep between two times.
fn during(sweep: Sweep, times: vec2f) -> Bounds {
    let first = sweep.origin + sweep.travel * times.x;
    let last = sweep.origin + sweep.travel * times.y;
    return Bounds(min(first, last) - sweep.half, max(first, last) + sweep.half);
}
