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
