// One body of a constraint, held in registers while the constraint is solved.
import package::solver::hubs;
import package::state::solver::{Anchor, solver_bodies};

struct Side {
    body: u32,
    arm: vec3f,
    linear: vec3f,
    angular: vec3f,
    first_linear: vec3f,
    first_angular: vec3f,
    split: f32,
    inverse_mass: f32,
    inverse_inertia: mat3x3f,
}

// `scale` is the share of the constraint's impulse that the body feels.
fn load(anchor: Anchor, scale: f32, is_idle: bool) -> Side {
    let body = &solver_bodies[anchor.body];
    var split = max(body.split, 1.0);
    if split > 1.0 {
        split = hubs::split_for(anchor.body, is_idle);
    }
    let diagonal = body.inverse_inertia_diagonal;
    let xy = body.inverse_inertia_xy;
    let yz = body.inverse_inertia_yz;
    let zx = body.inverse_inertia_zx;
    let inertia = (scale * split) * mat3x3f(diagonal.x, xy, zx, xy, diagonal.y, yz, zx, yz, diagonal.z);
    let linear = body.linear;
    let angular = body.angular;
    return Side(anchor.body, anchor.arm, linear, angular, linear, angular, split, scale * split * body.inverse_mass, inertia);
}

fn store(side: Side) {
    if side.inverse_mass == 0.0 {
        return;
    }
    if side.split == 1.0 {
        solver_bodies[side.body].linear = side.linear;
        solver_bodies[side.body].angular = side.angular;
    } else {
        hubs::add_change(side.body, side.split, side.linear - side.first_linear, side.angular - side.first_angular);
    }
}

// Of the point `offset` from the anchor.
fn velocity_at(side: Side, offset: vec3f) -> vec3f {
    return side.linear + cross(side.angular, side.arm + offset);
}

// Gives b an impulse at its anchor and a twist, and a the opposite.
fn exchange(a: ptr<function, Side>, b: ptr<function, Side>, impulse: vec3f, twist: vec3f) {
    a.linear -= a.inverse_mass * impulse;
    a.angular -= a.inverse_inertia * (cross(a.arm, impulse) + twist);
    b.linear += b.inverse_mass * impulse;
    b.angular += b.inverse_inertia * (cross(b.arm, impulse) + twist);
}
