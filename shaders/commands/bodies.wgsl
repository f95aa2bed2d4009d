// Applies commands to bodies. They come sorted by round and body, and one thread runs all of a body's in
// a round, in order. A command that reads another body is in a round in which that one has none.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::sleep::calm;
import package::state::{bodies, work};
import package::state::bodies::{Mass, Motion, Pose, masses, motions, poses, previous_poses};
import package::state::params::{dispatch, params};

const COMMAND_CREATE = 0u;
const COMMAND_SET_MASS = 1u;
const COMMAND_REMOVE = 2u;
const COMMAND_SET_POSE = 3u;
const COMMAND_MOVE_TO = 4u;
const COMMAND_SET_VELOCITY = 5u;
const COMMAND_IMPULSE = 6u;
const COMMAND_IMPULSE_AT = 7u;
const COMMAND_WAKE = 8u;
const COMMAND_SET_MOTION = 9u;
// Takes a new body's pose and velocity as relative to its parent's.
const COMMAND_INHERIT = 10u;
// Adds to the velocity of the body's origin, and to its spin.
const COMMAND_RECOIL = 11u;
// An impulse at a point, both in the body's own frame.
const COMMAND_IMPULSE_WITHIN = 12u;
const COMMAND_MARK_CHANGED = 13u;
// Its heightfield has been edited.
const COMMAND_STIR = 14u;
// A command's round is in its kind, from this bit up.
const ROUND_SHIFT = 8u;

// What a change of mass keeps.
const KEEP_VELOCITIES = 0u;
const KEEP_MATERIAL_VELOCITY = 1u;
const KEEP_ANGULAR_MOMENTUM = 2u;
// The material's velocity, and the body's calm or sleep unless it is in water.
const KEEP_CALM = 3u;

struct BodyCommand {
    kind: u32,
    body: u32,
    words: vec2u,
    values: array<vec4f, 4>,
}

var<storage, read> body_commands: array<BodyCommand>;

@compute @workgroup_size(GROUP_SIZE)
fn command_bodies(thread: Thread) {
    let count = work::unless_halted(params.body_commands);
    for (var first = thread.id.x; first < count; first += stride(thread)) {
        let body = body_commands[first].body;
        if !is_for(first, body) || (first > 0u && is_for(first - 1u, body)) {
            continue;
        }
        for (var i = first; i < count && is_for(i, body); i++) {
            var command = body_commands[i];
            command.kind &= (1u << ROUND_SHIFT) - 1u;
            if command.kind == COMMAND_CREATE {
                create(command);
            } else if command.kind == COMMAND_MARK_CHANGED {
                motions[body].flags |= bodies::BODY_CHANGED;
            } else if bodies::has(motions[body].flags, bodies::BODY_ALIVE) {
                if command.kind != COMMAND_SET_MASS || command.words.x != KEEP_CALM || bodies::has(motions[body].flags, bodies::BODY_WET) {
                    disturb(body, select(0u, bodies::BODY_STIRRED, command.kind == COMMAND_STIR));
                }
                change(command);
            }
        }
    }
}

// The argument is the round.
fn is_for(index: u32, body: u32) -> bool {
    return body_commands[index].body == body && (body_commands[index].kind >> ROUND_SHIFT) == dispatch.argument;
}

fn within(parent: Pose, own: Pose) -> Pose {
    let pose = math::within(math::Transform(parent.position, parent.rotation), math::Transform(own.position, own.rotation));
    return Pose(pose.position, pose.rotation);
}

fn create(command: BodyCommand) {
    let body = command.body;
    let flags = u32(command.values[0].w) | bodies::BODY_ALIVE | bodies::BODY_AWAKE | bodies::BODY_CHANGED;
    place(body, command);
    motions[body] = Motion(command.values[2].xyz, flags, command.values[3].xyz, 0);
    masses[body] = Mass();
    bodies::body_ids[body] = command.words;
    bodies::clean_node(body);
    bodies::nodes[body].seeded_at = 0u;
    bodies::nodes[body].stray = array<u32, 3>();
    bodies::nodes[body].stayed = 0;
    work::include(work::AWAKE_BODIES, body);
}

fn place(body: u32, command: BodyCommand) {
    poses[body] = Pose(command.values[0].xyz, command.values[1]);
    previous_poses[body] = poses[body];
}

fn disturb(body: u32, flags: u32) {
    let motion = motions[body];
    if !bodies::has(motion.flags, bodies::BODY_AWAKE) {
        work::include(work::AWAKE_BODIES, body);
        atomicStore(&work::work.counters.woken, 1u);
    }
    if bodies::has(motion.flags, bodies::BODY_DYNAMIC) && calm::is_settled(motion.calm) {
        calm::seed_wake(body);
    }
    motions[body].flags = motion.flags | bodies::BODY_AWAKE | flags;
    motions[body].calm = min(motion.calm, 0);
}

fn change(command: BodyCommand) {
    let body = command.body;
    let values = command.values;
    let pose = poses[body];
    let mass = masses[body];
    var motion = motions[body];
    switch command.kind {
        case COMMAND_SET_MASS: {
            masses[body] = Mass(values[0].xyz, values[0].w, values[1].xyz, values[1].w, values[2], values[3].xy, values[3].z, command.words.y);
            let moved = math::rotate(pose.rotation, values[0].xyz - mass.centre);
            motion.linear += select(vec3f(), cross(motion.angular, moved), command.words.x == KEEP_MATERIAL_VELOCITY || command.words.x == KEEP_CALM);
            if command.words.x == KEEP_ANGULAR_MOMENTUM && all(mass.inverse_inertia > vec3f()) {
                let axes = math::compose(pose.rotation, mass.principal_axes);
                let momentum = math::rotate(axes, math::unrotate(axes, motion.angular) / mass.inverse_inertia);
                motion.angular = bodies::world_inverse_inertia(pose.rotation, masses[body]) * momentum;
            }
        }
        case COMMAND_INHERIT: {
            let parent = command.words.x;
            let rotation = poses[parent].rotation;
            let arm = math::rotate(rotation, bodies::centre_of_mass(pose, mass.centre) - masses[parent].centre);
            poses[body] = within(poses[parent], pose);
            previous_poses[body] = within(previous_poses[parent], pose);
            if !bodies::has(motions[parent].flags, bodies::BODY_ALIVE) {
                // The host broke it before hearing that it had left the world. Its pieces leave in their first step.
                poses[body].position.y = 2.0 * params.world_lower.y - params.world_upper.y + pose.position.y;
            }
            motion.angular = motions[parent].angular;
            motion.linear = motions[parent].linear + cross(motion.angular, arm) + math::rotate(rotation, motion.linear);
        }
        case COMMAND_RECOIL: {
            motion.linear += values[0].xyz + cross(values[1].xyz, math::rotate(pose.rotation, mass.centre));
            motion.angular += values[1].xyz;
        }
        case COMMAND_IMPULSE_WITHIN: {
            let torque = math::rotate(pose.rotation, cross(values[1].xyz - mass.centre, values[0].xyz));
            motion.linear += mass.inverse_mass * math::rotate(pose.rotation, values[0].xyz);
            motion.angular += bodies::world_inverse_inertia(pose.rotation, mass) * torque;
        }
        case COMMAND_REMOVE: {
            motion = Motion(vec3f(), motion.flags & ~bodies::BODY_ALIVE, vec3f(), 0);
        }
        case COMMAND_SET_POSE: {
            place(body, command);
            motion.flags |= bodies::BODY_CHANGED;
        }
        case COMMAND_MOVE_TO: {
            let goal = Pose(values[0].xyz, values[1]);
            let shift = bodies::centre_of_mass(goal, mass.centre) - bodies::centre_of_mass(pose, mass.centre);
            let change = math::compose(goal.rotation, math::conjugate(pose.rotation));
            let angle = 2.0 * atan2(length(change.xyz), abs(change.w)) * math::side(change.w);
            motion.linear = shift / params.step_time;
            motion.angular = math::direction_or(change.xyz, vec3f()) * (angle / params.step_time);
            motion.flags |= bodies::BODY_STOPS;
        }
        case COMMAND_SET_VELOCITY: {
            motion.linear = select(motion.linear, values[0].xyz, command.words.x != 0u);
            motion.angular = select(motion.angular, values[1].xyz, command.words.y != 0u);
            motion.flags &= ~bodies::BODY_STOPS;
        }
        case COMMAND_IMPULSE, COMMAND_IMPULSE_AT: {
            let arm = values[1].xyz - bodies::centre_of_mass(pose, mass.centre);
            let torque = select(values[1].xyz, cross(arm, values[0].xyz), command.kind == COMMAND_IMPULSE_AT);
            motion.linear += mass.inverse_mass * values[0].xyz;
            motion.angular += bodies::world_inverse_inertia(pose.rotation, mass) * torque;
        }
        case COMMAND_SET_MOTION: {
            let kinds = bodies::BODY_DYNAMIC | bodies::BODY_KINEMATIC;
            motion.flags = (motion.flags & ~(kinds | bodies::BODY_STOPS)) | command.words.x;
            if command.words.x == 0u {
                motion = Motion(vec3f(), motion.flags & ~(bodies::BODY_SLEPT | bodies::BODY_IN_WATER), vec3f(), 0);
            }
        }
        default: {}
    }
    motion.linear = math::limited(motion.linear, bodies::MAX_SPEED);
    motion.angular = math::limited(motion.angular, bodies::MAX_TURN / params.step_time);
    motions[body] = motion;
}
