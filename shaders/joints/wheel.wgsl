// A wheel is a joint to whatever is under it: a spring and a bump stop along the ground's normal, and a tyre
// whose push along the ground is limited by its load. So the ground feels the vehicle's weight and its drive.
import package::common::math;
import package::joints::{leg, link};
import package::joints::link::{Link, Wrench};
import package::solver::contact::{SWEEP_PUSH, SWEEP_RELAX, SWEEP_WARM_START};
import package::state::joints::joints;
import package::state::params::params;

// A wheel that is past its bump stop is pushed out at this rate per metre, up to this speed in m/s.
const BUMP_RATE = 20.0;
const BUMP_SPEED = 1.5;

// What a wheel keeps in a joint's tuning.
struct Wheel {
    stiffness: f32,
    damping: f32,
    travel: f32,
    radius: f32,
    // To the left, in radians.
    angle: f32,
    grip: f32,
    // The share of its load with which it resists rolling.
    holding: f32,
}

fn of_joint(slot: u32) -> Wheel {
    let tuning = &joints[slot].tuning;
    return Wheel(tuning.limits.x, tuning.limits.y, tuning.step_height, tuning.radius, tuning.walk.x, tuning.walk.y, tuning.walk.z);
}

// In the vehicle's frame.
fn heading_of(wheel: Wheel) -> vec3f {
    return vec3f(cos(wheel.angle), 0.0, -sin(wheel.angle));
}

// The joint's `position` is how far the spring is stretched at the start of the step. Its `axial` holds the impulses forward,
// sideways and up, and its `angular` the friction coefficient and the angle that the tyre has rolled through.
fn solve(sweep: u32, slot: u32, own: ptr<function, Link>) {
    let joint = &joints[slot];
    let wheel = of_joint(slot);
    let time = params.substep_time;
    let frame = math::axes(own.frame_b);
    let normal = math::axes(joint.a.world_frame)[2];
    let left = math::direction_or(cross(normal, frame * heading_of(wheel)), -frame[2]);
    let axes = mat3x3f(cross(left, normal), left, normal);
    // Both are pushed where the tyre meets the ground.
    own.a.arm -= joint.offset;
    own.b.arm -= joint.offset;
    var held = joint.axial.xyz;
    link::renew(own, slot, Wrench(axes * held, vec3f()), sweep == SWEEP_RELAX);

    if sweep != SWEEP_WARM_START && joint.edge.body_a != 0u {
        let upness = max(dot(normal, frame[1]), 0.3);
        let stretch = joint.position + dot(own.offset - joint.offset, normal) / upness;
        let mobility = leg::mobility_along(*own, normal);
        let unborne = dot(link::speeds(*own).linear, normal) - mobility * held.z;
        let damping = wheel.damping + select(0.0, wheel.stiffness * time, sweep == SWEEP_PUSH);
        let sprung = time * (wheel.stiffness * (wheel.travel - stretch) - damping * unborne) / (1.0 + time * damping * mobility);
        let bump = select(0.0, min(-stretch * BUMP_RATE, BUMP_SPEED), sweep == SWEEP_PUSH);
        let stopped = (select(bump, -stretch * upness / time, stretch > 0.0) - unborne) / mobility;
        let load = max(max(select(0.0, sprung, stretch < wheel.travel), stopped), 0.0);
        link::push(own, Wrench(normal * (load - held.z), vec3f()));

        let speeds = link::speeds(*own).linear * axes;
        // One mobility for both ways, so that a sliding tyre pushes straight against its slip.
        let level_mobility = max(leg::mobility_along(*own, axes[0]), leg::mobility_along(*own, left));
        let wanted = held.xy - (speeds.xy - vec2f(joint.tuning.motor_speed, 0.0)) / level_mobility;
        let most = joint.tuning.motor_effort * time + wheel.holding * load;
        let grip = math::limited(vec3f(clamp(wanted.x, -most, most), wanted.y, 0.0), joint.angular.x * load).xy;
        link::push(own, Wrench(axes * vec3f(grip - held.xy, 0.0), vec3f()));
        held = vec3f(grip, load);
        joint.axial = vec4f(held, 0.0);
        let rolls = sweep == SWEEP_RELAX && wheel.holding < joint.angular.x;
        joint.angular.y = (joint.angular.y + select(0.0, speeds.x * time / wheel.radius, rolls)) % 6.2831853;
    }
    link::store(*own, slot, Wrench(axes * held, vec3f()), sweep == SWEEP_RELAX);
}
