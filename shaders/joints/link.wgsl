// A joint's two bodies as they lie in the current substep.
import package::common::math;
import package::solver::side;
import package::solver::side::Side;
import package::state::joints::joints;
import package::state::params::params;
import package::state::solver::{Anchor, solver_bodies};

struct Link {
    a: Side,
    b: Side,
    frame_a: vec4f,
    frame_b: vec4f,
    // From a's anchor to b's.
    offset: vec3f,
    // What the bodies have not been given of the held impulses: linear, then angular on a and on b.
    lacking: mat3x3f,
}

// An impulse on b at its anchor, and a twist.
struct Wrench {
    linear: vec3f,
    angular: vec3f,
}

fn load(slot: u32) -> Link {
    let joint = &joints[slot];
    let turn_a = math::rotation_by(solver_bodies[joint.a.solved].turn);
    let turn_b = math::rotation_by(solver_bodies[joint.b.solved].turn);
    let arm_a = math::rotate(turn_a, joint.a.arm);
    let arm_b = math::rotate(turn_b, joint.b.arm);
    let moved_a = solver_bodies[joint.a.solved].shift + (arm_a - joint.a.arm);
    let moved_b = solver_bodies[joint.b.solved].shift + (arm_b - joint.b.arm);
    let offset = joint.offset + (moved_b - moved_a);
    // Both bodies are pushed at b's anchor, which keeps angular momentum when the anchors are apart.
    return Link(
        side::load(Anchor(arm_a + offset, joint.a.solved), 1.0, false),
        side::load(Anchor(arm_b, joint.b.solved), 1.0, false),
        math::compose(turn_a, joint.a.world_frame),
        math::compose(turn_b, joint.b.world_frame),
        offset,
        mat3x3f(),
    );
}

fn speeds(link: Link) -> Wrench {
    return Wrench(side::velocity_at(link.b, vec3f()) - side::velocity_at(link.a, vec3f()), link.b.angular - link.a.angular);
}

// What the anchors' curved paths add to their mean speed apart over a substep. Without it a joint
// that turns fast cuts each corner, and loses energy.
fn curvature(link: Link) -> vec3f {
    // As the last substep left them: the warm start can spin a thin body wildly before it is solved.
    let spin_a = solver_bodies[link.a.body].free_angular;
    let spin_b = solver_bodies[link.b.body].free_angular;
    return 0.5 * params.substep_time * (inward(spin_b, link.b.arm) - inward(spin_a, link.a.arm - link.offset));
}

// Fades out at speeds that a substep cannot follow.
fn inward(spin: vec3f, arm: vec3f) -> vec3f {
    let turn = dot(spin, spin) * params.substep_time * params.substep_time;
    return cross(spin, cross(spin, arm)) / (1.0 + turn);
}

fn push(link: ptr<function, Link>, wrench: Wrench) {
    var a = link.a;
    var b = link.b;
    side::exchange(&a, &b, wrench.linear, wrench.angular);
    link.a = a;
    link.b = b;
}

// What `speeds` would change by.
fn response(link: Link, wrench: Wrench) -> Wrench {
    let spin_a = link.a.inverse_inertia * (cross(link.a.arm, wrench.linear) + wrench.angular);
    let spin_b = link.b.inverse_inertia * (cross(link.b.arm, wrench.linear) + wrench.angular);
    let linear = (link.a.inverse_mass + link.b.inverse_mass) * wrench.linear + cross(spin_a, link.a.arm) + cross(spin_b, link.b.arm);
    return Wrench(linear, spin_a + spin_b);
}

fn along(first: Wrench, second: Wrench) -> f32 {
    return dot(first.linear, second.linear) + dot(first.angular, second.angular);
}

fn scaled(wrench: Wrench, factor: f32) -> Wrench {
    return Wrench(wrench.linear * factor, wrench.angular * factor);
}

fn added(first: Wrench, second: Wrench) -> Wrench {
    return Wrench(first.linear + second.linear, first.angular + second.angular);
}

// The bodies repeat last substep's impulses by themselves, but the joint has turned since. At the
// start of a substep this makes up the difference to `held`; in a step's first that is the whole warm
// start. At the end of one the impulses stay where they acted: moving them would damp every swing.
fn renew(link: ptr<function, Link>, slot: u32, held: Wrench, ends_substep: bool) {
    let joint = &joints[slot];
    let linear = held.linear - joint.applied;
    let on_a = cross(link.a.arm, held.linear) + held.angular - joint.a.applied;
    let on_b = cross(link.b.arm, held.linear) + held.angular - joint.b.applied;
    if ends_substep {
        link.lacking = mat3x3f(linear, on_a, on_b);
    } else {
        link.a.linear -= link.a.inverse_mass * linear;
        link.b.linear += link.b.inverse_mass * linear;
        link.a.angular -= link.a.inverse_inertia * on_a;
        link.b.angular += link.b.inverse_inertia * on_b;
    }
}

fn store(link: Link, slot: u32, held: Wrench, ends_substep: bool) {
    let joint = &joints[slot];
    joint.applied = held.linear - link.lacking[0];
    joint.a.applied = cross(link.a.arm, held.linear) + held.angular - link.lacking[1];
    joint.b.applied = cross(link.b.arm, held.linear) + held.angular - link.lacking[2];
    if ends_substep {
        joint.force += joint.applied / params.step_time;
        joint.torque += held.angular / params.step_time;
    }
    side::store(link.a);
    side::store(link.b);
}
