// Tells the host how the load that a contact or joint puts on an element has changed since it was last told.
import package::common::math;
import package::state::{colliders, notices};
import package::state::colliders::placements;
import package::state::contacts::Borne;
import package::state::params::params;

// A load is told again once it has changed by this share.
const LOAD_TOLERANCE = 0.004;

// In s, whatever the step rate.
const IMPACT_TIME = 1.0 / 60.0;
// What has come loose from a structure crumbles where it lands, which draws a blow out this many times.
const CRUMBLING = 4.0;

// A blow between two colliders counts as a force that gives its impulse in this time.
fn blow_time(a: u32, b: u32) -> f32 {
    let loose = colliders::COLLIDER_ELEMENT | colliders::COLLIDER_DYNAMIC;
    let kinds = vec2u(placements[a].flags, placements[b].flags) & vec2u(loose);
    let crumbles = any(kinds == vec2u(loose)) && all(kinds != vec2u(colliders::COLLIDER_DYNAMIC));
    return max(params.step_time, IMPACT_TIME * select(1.0, CRUMBLING, crumbles));
}

// Into the axes of a collider's body, which are those of its structure.
fn in_structure(collider: u32, vector: vec3f) -> vec3f {
    return math::rotate(colliders::colliders[collider].rotation, math::unrotate(placements[collider].rotation, vector));
}

// A force at an arm from the middle of the collider, and a torque, all in world axes.
fn load_on(collider: u32, force: vec3f, arm: vec3f, torque: vec3f, is_seat: bool) -> Borne {
    if !colliders::is_bonded(collider) || all((force == vec3f()) & (torque == vec3f())) {
        return Borne();
    }
    return Borne(in_structure(collider, force), collider, in_structure(collider, torque + cross(arm, force)), i32(is_seat));
}

fn lift(told: Borne) {
    if told.collider != 0u {
        notices::post_vectors(notices::NOTICE_LOAD, told.collider, 0u, vec2i(-1, -told.seat), -told.force, -told.torque);
    }
}

// Returns what the host has been told. `striker` is the other collider of a blow, or else 0.
fn tell(told: Borne, wanted: Borne, striker: u32, time: f32) -> Borne {
    let is_new = told.collider != wanted.collider;
    if is_new {
        lift(told);
    }
    if wanted.collider == 0u {
        return Borne();
    }
    let old_force = select(told.force, vec3f(), is_new);
    let old_torque = select(told.torque, vec3f(), is_new);
    let reach = length(placements[wanted.collider].half);
    let change = distance(wanted.force, old_force) * reach + distance(wanted.torque, old_torque);
    if !is_new && change <= LOAD_TOLERANCE * (length(old_force) * reach + length(old_torque)) {
        return told;
    }
    // Smoothing makes a blow the same load at any step rate.
    let force = mix(old_force, wanted.force, params.step_time / time);
    let torque = mix(old_torque, wanted.torque, params.step_time / time);
    notices::post_vectors(notices::NOTICE_LOAD, wanted.collider, striker, select(vec2i(), vec2i(1, wanted.seat), is_new), force - old_force, torque - old_torque);
    return Borne(force, wanted.collider, torque, wanted.seat);
}
