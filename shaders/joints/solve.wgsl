// Solves one joint: its locked axes as a block, then its motor and limits on the axes left free.
import package::common::math;
import package::joints::{block, leg, link, wheel};
import package::joints::block::Block;
import package::joints::link::{Link, Wrench};
import package::solver::contact::{SWEEP_PUSH, SWEEP_RELAX, SWEEP_WARM_START};
import package::state::joints;
import package::state::params::params;

// Joints are springs of 1.1 radians a substep, with a damping ratio of 5. These follow: the share of
// an error that a substep corrects, and the share of its impulse that it lets go. The first must stay
// under twice the second, or a chain that the solver has not caught up with starts to bounce.
const CORRECTED_SHARE = 0.0991;
const RELEASED_SHARE = 0.0757;
// Errors and curves are made up for no faster than this, in m/s or rad/s, so a joint cannot run away.
const MAX_CORRECTION = 10.0;
const FULL_TURN = 6.2831853;

// A free direction, and what an impulse along it does once the locked axes have answered.
struct Row {
    direction: Wrench,
    locked: Wrench,
    total: Wrench,
    mass: f32,
}

fn row_along(own: Link, locks: Block, direction: Wrench) -> Row {
    let locked = block::cancel(locks, link::response(own, direction));
    let total = link::added(direction, block::in_world(locks, locked));
    // Measured along the total, where rounding can only make it larger.
    let mobility = link::along(total, link::response(own, total));
    return Row(direction, locked, total, select(0.0, 1.0 / mobility, mobility > 1e-30));
}

fn push_row(own: ptr<function, Link>, held: ptr<function, Wrench>, row: Row, impulse: f32) {
    link::push(own, link::scaled(row.total, impulse));
    *held = link::added(*held, link::scaled(row.locked, impulse));
}

// The new impulse of a limit that the row's direction times `way` leads from. `margin` is how far off
// it is, and how fast the path's curve adds to that.
fn limit(own: ptr<function, Link>, held: ptr<function, Wrench>, row: Row, way: f32, margin: vec2f, previous: f32, softness: f32) -> f32 {
    let room = margin.x;
    let soft = select(softness, 0.0, room > 0.0);
    let slack = select(max(soft * CORRECTED_SHARE * room / params.substep_time, -MAX_CORRECTION), min(room, 1e9) / params.substep_time, room > 0.0);
    let speed = way * link::along(row.direction, link::speeds(*own)) + margin.y;
    let impulse = max((previous - row.mass * (speed + slack)) * (1.0 - soft * RELEASED_SHARE), 0.0);
    push_row(own, held, row, way * (impulse - previous));
    return impulse;
}

fn solve(sweep: u32, slot: u32) {
    var own = link::load(slot);
    let joint = &joints::joints[slot];
    let kind = joint.kind;
    if kind == joints::JOINT_LEG {
        leg::solve(sweep, slot, &own);
        return;
    } else if kind == joints::JOINT_WHEEL {
        wheel::solve(sweep, slot, &own);
        return;
    }
    let is_slider = kind == joints::JOINT_SLIDER;
    let is_rope = kind == joints::JOINT_ROPE;
    let is_hinge = kind == joints::JOINT_HINGE;
    let linear_locks = select(vec3f(f32(!is_slider), 1.0, 1.0), vec3f(), is_rope);
    let angular_locks = select(vec3f(f32(!is_hinge), 1.0, 1.0), vec3f(), is_rope || kind == joints::JOINT_BALL);
    let locks = block::of_link(own, linear_locks, angular_locks);

    let axis_a = math::axes(own.frame_a)[0];
    let axis_b = math::axes(own.frame_b)[0];
    var turn = math::compose(math::conjugate(own.frame_a), own.frame_b);
    turn *= math::side(turn.w);
    let bend = cross(axis_a, axis_b);
    var axial = Wrench(vec3f(), (axis_a + axis_b) / max(1.0 + dot(axis_a, axis_b), 0.1));
    var position = nearest_turn(2.0 * atan2(turn.x, turn.w), joint.tuning.limits);
    if is_slider || is_rope {
        axial = Wrench(select(axis_a, math::direction_or(own.offset, axis_a), is_rope), vec3f());
        position = dot(own.offset, axial.linear);
    }
    let swing = Wrench(vec3f(), math::direction_or(bend, vec3f()));

    var held = Wrench(joint.linear, joint.angular);
    var free = joint.axial;
    link::renew(&own, slot, sum_of(locks, held, axial, swing, free), sweep == SWEEP_RELAX);
    if sweep != SWEEP_WARM_START {
        let softness = f32(sweep == SWEEP_PUSH);
        let rate = softness * CORRECTED_SHARE / params.substep_time;
        let twisted = select(math::rotate(own.frame_a, 2.0 * turn.xyz), bend, is_hinge);
        let parted = own.offset - f32(is_slider) * position * axis_a;
        let curving = softness * math::limited(link::curvature(own), MAX_CORRECTION);
        let correction = Wrench(math::limited(rate * parted, MAX_CORRECTION) + curving, math::limited(rate * twisted, MAX_CORRECTION));
        let rigid = link::added(held, block::cancel(locks, link::added(link::speeds(own), correction)));
        let wanted = link::scaled(rigid, 1.0 - softness * RELEASED_SHARE);
        link::push(&own, block::in_world(locks, link::added(wanted, link::scaled(held, -1.0))));
        held = wanted;

        let limits = joint.tuning.limits;
        let most = joint.tuning.motor_effort * params.substep_time;
        if most > 0.0 || limits.y < joints::UNLIMITED || any(free.xyz != vec3f()) {
            let row = row_along(own, locks, axial);
            let driven = clamp(free.x - row.mass * (link::along(axial, link::speeds(own)) - joint.tuning.motor_speed), -most, most);
            push_row(&own, &held, row, driven - free.x);
            free.x = driven;
            // A taut rope curves the path too.
            let sideways = cross(link::speeds(own).linear, axial.linear);
            let swinging = softness * 0.5 * params.substep_time * dot(sideways, sideways) / max(abs(position), 0.01);
            let drift = select(0.0, min(swinging, MAX_CORRECTION) + dot(curving, axial.linear), is_rope);
            free.y = limit(&own, &held, row, 1.0, vec2f(position - limits.x, drift), free.y, softness);
            free.z = limit(&own, &held, row, -1.0, vec2f(limits.y - position, -drift), free.z, softness);
        }
        if joint.tuning.swing_limit < joints::UNLIMITED {
            let room = joint.tuning.swing_limit - atan2(length(bend), dot(axis_a, axis_b));
            free.w = limit(&own, &held, row_along(own, locks, swing), -1.0, vec2f(room, 0.0), free.w, softness);
        }
        joint.linear = held.linear;
        joint.angular = held.angular;
        joint.axial = free;
        joint.position = position;
    }
    link::store(own, slot, sum_of(locks, held, axial, swing, free), sweep == SWEEP_RELAX);
}

fn sum_of(locks: Block, held: Wrench, axial: Wrench, swing: Wrench, free: vec4f) -> Wrench {
    return link::added(block::in_world(locks, held), link::added(link::scaled(axial, free.x + free.y - free.z), link::scaled(swing, -free.w)));
}

// The angle, give or take whole turns, that is nearest to the middle of its limits.
fn nearest_turn(angle: f32, limits: vec2f) -> f32 {
    return angle - FULL_TURN * round((angle - 0.5 * (limits.x + limits.y)) / FULL_TURN);
}
