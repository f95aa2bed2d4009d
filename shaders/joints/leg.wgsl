// A character's capsule floats a step's height above its feet, on a leg. The leg is solved like a
// contact whose surface moves at the walking velocity, so the ground feels its weight and its push.
import package::common::math;
import package::joints::{link, prepare};
import package::joints::link::{Link, Wrench};
import package::solver::contact::{SWEEP_PUSH, SWEEP_RELAX, SWEEP_WARM_START};
import package::state::joints::joints;
import package::state::params::params;

// The feet's friction coefficient, and the acceleration that steers a jump, in m/s².
const TRACTION = 2.0;
const AIR_CONTROL = 4.0;
// A leg that is too short stretches at this rate per metre, up to this speed in m/s.
const RISE_RATE = 30.0;
const RISE_SPEED = 4.0;

fn mobility_along(own: Link, direction: vec3f) -> f32 {
    return dot(direction, link::response(own, Wrench(direction, vec3f())).linear);
}

fn solve(sweep: u32, slot: u32, own: ptr<function, Link>) {
    let joint = &joints[slot];
    let up = math::axes(own.frame_b)[1];
    let has_ground = joint.edge.body_a != 0u;
    let normal = select(up, math::axes(joint.a.world_frame)[2], has_ground);
    // The ground is pushed where the foot is, not at the character's middle.
    own.a.arm -= own.offset;
    var load = joint.axial.x;
    var grip = joint.linear - normal * dot(joint.linear, normal);
    link::renew(own, slot, Wrench(normal * load + grip, vec3f()), sweep == SWEEP_RELAX);

    if sweep != SWEEP_WARM_START {
        let gap = select(1e6, dot(own.offset, normal), has_ground);
        let is_walkable = prepare::is_walkable(slot);
        let stands = is_walkable && joint.position < prepare::STANDING_GAP;
        var slack = max(gap, 0.0) / params.substep_time;
        if sweep == SWEEP_PUSH {
            slack += max(min(gap, 0.0) * RISE_RATE, -RISE_SPEED);
        }
        let jump = select(0.0, joint.tuning.jump, stands);
        slack = select(slack, -jump * dot(up, normal), jump > 0.0);
        let borne = max(load - (dot(link::speeds(*own).linear, normal) + slack) / mobility_along(*own, normal), 0.0);
        link::push(own, Wrench(normal * (borne - load), vec3f()));
        load = borne;

        // Along the ground, at the speed that was asked for as seen from above.
        let wanted = joint.tuning.walk - up * dot(joint.tuning.walk, normal) / max(dot(up, normal), 0.1) + up * jump;
        let is_airborne = gap > prepare::STANDING_GAP;
        var slip = link::speeds(*own).linear - wanted;
        slip -= normal * dot(slip, normal);
        let plane = math::axes(math::frame_about(normal));
        let mobility = mobility_along(*own, plane[0]) + mobility_along(*own, plane[1]) - own.b.inverse_mass;
        let steering = select(0.0, AIR_CONTROL * params.substep_time / max(own.b.inverse_mass, 1e-20), is_airborne && own.b.inverse_mass > 0.0 && any(joint.tuning.walk != vec3f()));
        let held = math::limited(grip - slip / mobility, max(select(0.0, TRACTION * load, is_walkable), steering));
        link::push(own, Wrench(held - grip, vec3f()));
        grip = held;
        joint.axial.x = load;
        joint.linear = grip;
    }
    link::store(*own, slot, Wrench(normal * load + grip, vec3f()), sweep == SWEEP_RELAX);
}
