// Writes the step's outcome to the bodies, and retires those that sleep or are gone.
// One thread per awake body; it writes only that body.
import package::colouring::graph;
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::sleep::settle;
import package::solver::{burden, gyroscope, hubs};
import package::state::{bodies, notices, work};
import package::state::bodies::{Motion, Pose, motions, poses, previous_poses};
import package::state::params::params;
import package::state::solver::solver_bodies;
import package::weather::wind;

// A heavy part would rock on the splinters under it for minutes. Below this speed, in m/s, it loses its motion at this rate, in 1/s.
const ROCKING_SPEED = 0.4;
const ROCKING_DAMPING = 2.0;
// Rubble that is crushed under many times its weight would shiver until it shoots out. It loses its motion at this rate instead.
const CRUSHED_DAMPING = 120.0;
// A sliver that is pinched would fly for kilometres. Rubble under this mass, in kg, feels the air above this speed, in m/s.
const SLIVER_MASS = 1.0;
const SLIVER_SPEED = 15.0;

@compute @workgroup_size(GROUP_SIZE)
fn finish_bodies(thread: Thread) {
    let count = work::count(work::AWAKE_BODIES);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let body = work::item(work::AWAKE_BODIES, i);
        let flags = motions[body].flags;
        var lent = vec2f();
        if bodies::has(flags, bodies::BODY_ALIVE) {
            finish(body);
            lent = select(lent, burden::lent_to(body), bodies::has(flags, bodies::BODY_RUBBLE) && is_rocking(body, motions[body], bodies::masses[body].reach));
        } else {
            if !bodies::has(flags, bodies::BODY_GONE) {
                notices::post(notices::NOTICE_REMOVED, body, 0u, 0.0);
            }
            motions[body].flags = 0u;
            work::exclude(work::AWAKE_BODIES, body);
        }
        bodies::clean_node(body);
        burden::renew(body, lent);
    }
}

fn is_rocking(body: u32, motion: Motion, reach: f32) -> bool {
    let is_slow = length(motion.linear) + length(motion.angular) * reach < ROCKING_SPEED;
    return is_slow && graph::contact_count(body) != 0u && any(params.gravity != vec3f());
}

fn finish(body: u32) {
    hubs::merge(body);
    let solved = &solver_bodies[body];
    let lost = &bodies::nodes[body].lost_shares;
    let shift = solved.shift * (1.0 - bitcast<f32>(atomicLoad(&lost[0]))) * (1.0 - bitcast<f32>(atomicLoad(&lost[1])));
    let turn = solved.turn;
    let start = poses[body];
    var mass = bodies::masses[body];
    var motion = Motion(solved.linear, motions[body].flags, solved.angular, motions[body].calm);
    let was_finite = math::is_finite(motion.linear + motion.angular + shift + turn);
    if !bodies::has(motion.flags, bodies::BODY_DYNAMIC) {
        mass.inverse_inertia = vec3f(1.0);
    }

    let spin = gyroscope::advance(start.rotation, turn, math::limited(motion.angular, bodies::MAX_TURN / params.step_time), mass, params.step_time);
    let rotation = select(start.rotation, spin.rotation, any(turn != vec3f()));
    let pose = Pose(start.position + (shift + math::rotate(start.rotation, mass.centre) - math::rotate(rotation, mass.centre)), rotation);
    motion.linear = math::limited(motion.linear, bodies::MAX_SPEED);
    motion.angular = spin.angular;

    let inside = all(pose.position >= params.world_lower) && all(pose.position <= params.world_upper);
    if !(was_finite && math::is_finite(pose.position + rotation.xyz) && inside) {
        // It stays awake for one more step, in which its colliders and pairs are cleared away.
        motions[body] = Motion(vec3f(), bodies::BODY_AWAKE | bodies::BODY_GONE, vec3f(), 0);
        notices::post(notices::NOTICE_LEFT_WORLD, body, 0u, 0.0);
        return;
    }

    let is_falling = graph::contact_count(body) == 0u && !bodies::has(motion.flags, bodies::BODY_AFLOAT) && any(params.gravity * mass.gravity_scale != vec3f());
    let has_air = any(params.gravity != vec3f());
    if bodies::has(motion.flags, bodies::BODY_RUBBLE | bodies::BODY_DYNAMIC) && !bodies::has(motion.flags, bodies::BODY_WET) {
        let rate = select(select(0.0, ROCKING_DAMPING, is_rocking(body, motion, mass.reach)), CRUSHED_DAMPING, burden::is_crushed(body, mass.inverse_mass));
        motion.linear /= 1.0 + rate * params.step_time;
        motion.angular /= 1.0 + rate * params.step_time;
    }
    let excess = length(motion.linear) - SLIVER_SPEED;
    if excess > 0.0 && mass.inverse_mass * SLIVER_MASS > 1.0 && has_air && bodies::has(motion.flags, bodies::BODY_RUBBLE) {
        motion.linear /= 1.0 + wind::DRAG_PER_AREA * mass.reach * mass.reach * mass.inverse_mass * excess * params.step_time;
    }
    motion.calm = settle::next_calm(body, motion, shift, turn, mass.reach, is_falling);
    let sleeps = settle::falls_asleep(motion);
    if sleeps || bodies::has(motion.flags, bodies::BODY_STOPS) {
        motion.linear = vec3f();
        motion.angular = vec3f();
    }
    if sleeps {
        work::exclude(work::AWAKE_BODIES, body);
    }
    motion.flags = flags_after(body, motion.flags, sleeps);
    motions[body] = motion;
    poses[body] = pose;
    previous_poses[body] = Pose(select(start.position, pose.position, sleeps), select(start.rotation, rotation, sleeps));
}

fn flags_after(body: u32, flags: u32, sleeps: bool) -> u32 {
    let is_fixed = (flags & (bodies::BODY_DYNAMIC | bodies::BODY_KINEMATIC)) == 0u;
    let slept = sleeps && !is_fixed;
    if slept != bodies::has(flags, bodies::BODY_SLEPT) && bodies::has(flags, bodies::BODY_REPORTS_SLEEP) {
        notices::post(select(notices::NOTICE_WOKE, notices::NOTICE_SLEPT, slept), body, 0u, 0.0);
    }
    let kept = flags & ~(bodies::BODY_AWAKE | bodies::BODY_SLEPT | bodies::BODY_STOPS | bodies::BODY_STIRRED);
    return kept | bodies::BODY_CHANGED | select(bodies::BODY_AWAKE, 0u, sleeps) | select(0u, bodies::BODY_SLEPT, slept);
}
