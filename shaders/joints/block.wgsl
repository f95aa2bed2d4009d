// Solves all of a joint's locked axes at once, by eliminating the linear ones first.
import package::common::math;
import package::joints::link::{Link, Wrench};

// Inverses are scaled to a size near 1 first, since masses span many powers of ten.
struct Block {
    // The locked axes in the world; free ones are zero.
    linear_axes: mat3x3f,
    angular_axes: mat3x3f,
    linear_mass: mat3x3f,
    // From linear impulse to angular speed.
    coupling: mat3x3f,
    angular_mass: mat3x3f,
}

fn levers(arm: vec3f, axes: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(arm, axes[0]), cross(arm, axes[1]), cross(arm, axes[2]));
}

// Of a symmetric matrix whose free rows and columns are zero, as they are in the result.
fn inverse(m: mat3x3f) -> mat3x3f {
    let diagonal = vec3f(m[0].x, m[1].y, m[2].z);
    let locked = diagonal > vec3f(1e-7 * math::largest(diagonal));
    let scale = math::diagonal(select(vec3f(), inverseSqrt(max(diagonal, vec3f(1e-30))), locked));
    let unit = scale * m * scale + math::diagonal(select(vec3f(1.0), vec3f(1e-6), locked));
    let adjugate = mat3x3f(cross(unit[1], unit[2]), cross(unit[2], unit[0]), cross(unit[0], unit[1]));
    return scale * ((1.0 / max(dot(unit[0], adjugate[0]), 1e-12)) * adjugate) * scale;
}

fn of_link(link: Link, linear_locks: vec3f, angular_locks: vec3f) -> Block {
    let axes = math::axes(link.frame_a);
    let linear_axes = axes * math::diagonal(linear_locks);
    let angular_axes = axes * math::diagonal(angular_locks);
    let levers_a = levers(link.a.arm, linear_axes);
    let levers_b = levers(link.b.arm, linear_axes);
    let spins_a = link.a.inverse_inertia * levers_a;
    let spins_b = link.b.inverse_inertia * levers_b;
    let sliding = math::diagonal((link.a.inverse_mass + link.b.inverse_mass) * linear_locks);
    let linear_mass = inverse(sliding + transpose(levers_a) * spins_a + transpose(levers_b) * spins_b);
    let coupling = transpose(angular_axes) * (spins_a + spins_b);
    let turning = transpose(angular_axes) * (link.a.inverse_inertia + link.b.inverse_inertia) * angular_axes;
    return Block(linear_axes, angular_axes, linear_mass, coupling, inverse(turning - coupling * linear_mass * transpose(coupling)));
}

// The impulse, in the joint's axes, that cancels `speeds` on the locked ones.
fn cancel(block: Block, speeds: Wrench) -> Wrench {
    let alone = block.linear_mass * (speeds.linear * block.linear_axes);
    let angular = block.angular_mass * (speeds.angular * block.angular_axes - block.coupling * alone);
    return Wrench(block.linear_mass * (angular * block.coupling) - alone, -angular);
}

fn in_world(block: Block, impulse: Wrench) -> Wrench {
    return Wrench(block.linear_axes * impulse.linear, block.angular_axes * impulse.angular);
}
