// Solves all of a joint's locked axes at once. The angular ones are eliminated first: a far anchor
// makes the linear ones ill-conditioned, and that error must not be multiplied.
import package::common::math;
import package::joints::link::{Link, Wrench};

// About what rounding can take from a pivot, as a share of the numbers that it is the difference of.
const ROUNDING = 2e-6;

struct Block {
    // The locked axes in the world; free ones are zero.
    linear_axes: mat3x3f,
    angular_axes: mat3x3f,
    angular_mass: mat3x3f,
    // From linear impulse to angular speed.
    coupling: mat3x3f,
    // With the locked angular axes held.
    linear_mass: mat3x3f,
}

fn levers(arm: vec3f, axes: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(arm, axes[0]), cross(arm, axes[1]), cross(arm, axes[2]));
}

fn inverse_pivot(pivot: f32, size: f32) -> f32 {
    return select(0.0, 1.0 / (max(pivot, 0.0) + ROUNDING * size), size > 1e-30);
}

// Of a symmetric matrix, by L D Lᵀ. `whole` is what it was before anything was subtracted.
// Rows and columns that are zero there are zero in the result.
fn inverse(m: mat3x3f, whole: mat3x3f) -> mat3x3f {
    let first = inverse_pivot(m[0].x, whole[0].x);
    let under_first = m[0].yz * first;
    let second = inverse_pivot(m[1].y - under_first.x * m[0].y, whole[1].y);
    let mixed = m[1].z - under_first.y * m[0].y;
    let under_second = mixed * second;
    let third = inverse_pivot(m[2].z - under_first.y * m[0].z - under_second * mixed, whole[2].z);
    let undo = mat3x3f(1.0, -under_first.x, under_first.x * under_second - under_first.y, 0.0, 1.0, -under_second, 0.0, 0.0, 1.0);
    return transpose(undo) * math::diagonal(vec3f(first, second, third)) * undo;
}

fn of_link(link: Link, linear_locks: vec3f, angular_locks: vec3f) -> Block {
    let axes = math::axes(link.frame_a);
    let linear_axes = axes * math::diagonal(linear_locks);
    let angular_axes = axes * math::diagonal(angular_locks);
    let turning = transpose(angular_axes) * (link.a.inverse_inertia + link.b.inverse_inertia) * angular_axes;
    let angular_mass = inverse(turning, turning);
    let levers_a = levers(link.a.arm, linear_axes);
    let levers_b = levers(link.b.arm, linear_axes);
    let spins_a = link.a.inverse_inertia * levers_a;
    let spins_b = link.b.inverse_inertia * levers_b;
    let coupling = transpose(angular_axes) * (spins_a + spins_b);
    let sliding = math::diagonal((link.a.inverse_mass + link.b.inverse_mass) * linear_locks)
        + transpose(levers_a) * spins_a + transpose(levers_b) * spins_b;
    return Block(linear_axes, angular_axes, angular_mass, coupling, inverse(sliding - transpose(coupling) * angular_mass * coupling, sliding));
}

// The impulse, in the joint's axes, that cancels `speeds` on the locked ones.
fn cancel(block: Block, speeds: Wrench) -> Wrench {
    let alone = block.angular_mass * (speeds.angular * block.angular_axes);
    let linear = block.linear_mass * (speeds.linear * block.linear_axes - alone * block.coupling);
    return Wrench(-linear, block.angular_mass * (block.coupling * linear) - alone);
}

fn in_world(block: Block, impulse: Wrench) -> Wrench {
    return Wrench(block.linear_axes * impulse.linear, block.angular_axes * impulse.angular);
}
