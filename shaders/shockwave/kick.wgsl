// Gives bodies what the last step's waves left on their colliders, as a command would. The sums are
// in fixed point, so their order does not matter, and both kernels leave nothing for a second try.
import package::commands::bodies::disturb;
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::state::{bodies, colliders, work};
import package::state::air::{exposures, kicks};
import package::state::params::params;

// Per m/s or rad/s.
const KICK_UNITS = 65536.0;
const MOST_KICK = 2000.0;
// A sleeper that would get less than this, in m/s, sleeps on.
const WAKING_KICK = 0.01;

fn add(first: u32, change: vec3f) {
    let units = vec3i(round(math::limited(change, MOST_KICK) * KICK_UNITS));
    atomicAdd(&kicks[first], units.x);
    atomicAdd(&kicks[first + 1u], units.y);
    atomicAdd(&kicks[first + 2u], units.z);
}

// The least kick that wakes it, however many threads give that.
fn wake(body: u32) {
    atomicOr(&kicks[6u * body + 1u], 1 + i32(WAKING_KICK * KICK_UNITS));
}

fn take(first: u32) -> vec3f {
    return vec3f(vec3i(atomicExchange(&kicks[first], 0), atomicExchange(&kicks[first + 1u], 0), atomicExchange(&kicks[first + 2u], 0))) / KICK_UNITS;
}

@compute @workgroup_size(GROUP_SIZE)
fn gather_kicks(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.collider_slots); slot += stride(thread)) {
        let exposure = &exposures[slot];
        if any((exposure.push != vec3f()) | (exposure.twist != vec3f())) {
            let collider = &colliders::colliders[slot];
            if all(collider.id == exposure.id) && collider.body != 0u {
                let mass = bodies::masses[collider.body];
                let rotation = bodies::poses[collider.body].rotation;
                let torque = exposure.twist + cross(math::rotate(rotation, collider.position - mass.centre), exposure.push);
                add(6u * collider.body, mass.inverse_mass * exposure.push);
                add(6u * collider.body + 3u, bodies::world_inverse_inertia(rotation, mass) * torque);
            }
            exposure.push = vec3f();
            exposure.twist = vec3f();
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn kick_bodies(thread: Thread) {
    for (var body = thread.id.x; body < work::unless_halted(params.body_slots); body += stride(thread)) {
        var is_kicked = false;
        for (var word = 6u * body; word < 6u * body + 6u; word++) {
            is_kicked |= atomicLoad(&kicks[word]) != 0;
        }
        if is_kicked {
            kick(body, take(6u * body), take(6u * body + 3u));
        }
    }
}

fn kick(body: u32, linear: vec3f, angular: vec3f) {
    let motion = &bodies::motions[body];
    let is_felt = !bodies::is_sleeper(motion.flags) || length(linear) + length(angular) * bodies::masses[body].reach >= WAKING_KICK;
    if is_felt && bodies::has(motion.flags, bodies::BODY_ALIVE | bodies::BODY_DYNAMIC) {
        disturb(body, 0u);
        motion.linear = math::limited(motion.linear + linear, bodies::MAX_SPEED);
        motion.angular = math::limited(motion.angular + angular, bodies::MAX_TURN / params.step_time);
    }
}
