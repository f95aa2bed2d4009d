// Friction against sliding, twisting and rolling, for one contact.
import package::common::math;
import package::solver::side;
import package::solver::side::Side;

// A patch narrower than this, in m, is a point, and does not resist twisting.
const POINT_RADIUS = 1e-4;

// The impulse that brings `speed` to zero through `mobility`, if its length is within `limit`.
// Otherwise a step towards the one that points against the slip, whatever the bodies' shapes.
fn limited_impulse(previous: vec3f, speed: vec3f, mobility: mat3x3f, limit: f32) -> vec3f {
    let bound = math::largest(math::absolute(mobility) * vec3f(1.0));
    let slipping = previous - speed / bound;
    let sticking = previous - math::solve((1.0 / bound) * mobility, speed / bound);
    let clamped = slipping * min(1.0, limit / max(length(slipping), 1e-20));
    return select(clamped, sticking, dot(sticking, sticking) <= limit * limit);
}

fn resist_rolling(a: ptr<function, Side>, b: ptr<function, Side>, axes: mat3x3f, previous: vec2f, limit: f32) -> vec2f {
    let plane = mat3x3f(axes[0], axes[1], vec3f());
    var mobility = transpose(plane) * ((a.inverse_inertia + b.inverse_inertia) * plane);
    // Neither body can turn.
    if mobility[0].x + mobility[1].y == 0.0 {
        return vec2f();
    }
    mobility[2].z = mobility[0].x + mobility[1].y;
    let held = limited_impulse(vec3f(previous, 0.0), (b.angular - a.angular) * plane, mobility, limit).xy;
    side::exchange(a, b, vec3f(), plane * vec3f(held - previous, 0.0));
    return held;
}

fn mobility_of(own: Side, offset: vec3f, axes: mat3x3f, radius: f32) -> mat3x3f {
    let levers = mat3x3f(cross(own.arm + offset, axes[0]), cross(own.arm + offset, axes[1]), radius * axes[2]);
    var result = transpose(levers) * (own.inverse_inertia * levers);
    result[0].x += own.inverse_mass;
    result[1].y += own.inverse_mass;
    return result;
}

// Sliding and twisting act at the centre of pressure, and share one limit: a body that spins slides
// more easily. Twist is counted as a force at the patch's mean radius. `grip` is as in `Manifold`.
fn rub(
    a: ptr<function, Side>, b: ptr<function, Side>, axes: mat3x3f, points: mat2x4f,
    pushes: vec4f, previous: vec3f, grip: vec2f,
) -> vec3f {
    let load = math::sum(pushes);
    let shares = pushes / max(load, 1e-20);
    let centre = shares * points;
    let xs = points[0] - centre.x;
    let ys = points[1] - centre.y;
    let spread = dot(shares, sqrt(xs * xs + ys * ys)) + grip.y / max(grip.x, 0.01);
    let is_point = spread < POINT_RADIUS;
    let radius = select(spread, 0.0, is_point);

    let offset = axes * vec3f(centre, 0.0);
    let sliding = (side::velocity_at(*b, offset) - side::velocity_at(*a, offset)) * axes;
    let speed = vec3f(sliding.xy, radius * dot(b.angular - a.angular, axes[2]));
    var mobility = mobility_of(*a, offset, axes, radius) + mobility_of(*b, offset, axes, radius);
    mobility[2].z = select(max(mobility[2].z, 1e-6 * mobility[0].x), mobility[0].x, is_point);
    let old_twist = previous.z - (centre.x * previous.y - centre.y * previous.x);
    let old = vec3f(previous.xy, select(old_twist / spread, 0.0, is_point));
    let held = limited_impulse(old, speed, mobility, grip.x * load);

    let result = vec3f(held.xy, held.z * radius + centre.x * held.y - centre.y * held.x);
    side::exchange(a, b, axes * vec3f(result.xy - previous.xy, 0.0), axes[2] * (result.z - previous.z));
    return result;
}
