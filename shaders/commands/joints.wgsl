// Applies commands to joints, after those to bodies. One thread runs all of a joint's in order.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::joints::prepare;
import package::state::contacts::Edge;
import package::state::joints::{JOINT_ITEM, Joint, JointEnd, JointTuning, joints};
import package::state::params::params;
import package::state::work;

// Anchors and frames are given in the world, or in the bodies' own frames.
const JOINT_CREATE_IN_WORLD = 0u;
const JOINT_CREATE_IN_BODIES = 1u;
const JOINT_TUNE = 2u;
const JOINT_REMOVE = 3u;
// Its ends go to other bodies, whose origins lie at the given anchors in the old ones.
const JOINT_HAND_OVER = 4u;

struct JointCommand {
    tuning: JointTuning,
    anchors: array<vec4f, 2>,
    frames: array<vec4f, 2>,
    bodies: vec2u,
    colliders: vec2u,
    action: u32,
    slot: u32,
    kind: u32,
}

var<storage, read> joint_commands: array<JointCommand>;

@compute @workgroup_size(GROUP_SIZE)
fn command_joints(thread: Thread) {
    let count = work::unless_halted(params.joint_commands);
    for (var first = thread.id.x; first < count; first += stride(thread)) {
        let slot = joint_commands[first].slot;
        if first > 0u && joint_commands[first - 1u].slot == slot {
            continue;
        }
        for (var i = first; i < count && joint_commands[i].slot == slot; i++) {
            let command = joint_commands[i];
            if command.action == JOINT_REMOVE {
                joints[slot].edge.pair = 0u;
            } else if command.action == JOINT_TUNE {
                joints[slot].tuning = command.tuning;
            } else if command.action == JOINT_HAND_OVER {
                hand_over(command);
            } else {
                create(command);
            }
        }
    }
}

fn hand_over(command: JointCommand) {
    let joint = &joints[command.slot];
    joint.a.anchor -= command.anchors[0].xyz;
    joint.b.anchor -= command.anchors[1].xyz;
    joint.edge.body_a = command.bodies.x;
    joint.edge.body_b = command.bodies.y;
    joint.edge.colouring = 0u;
}

fn end_of(body: u32, given: math::Transform, is_in_world: bool) -> JointEnd {
    let local = math::relative(prepare::pose_of(body), given);
    var end = JointEnd();
    end.anchor = select(given.position, local.position, is_in_world);
    end.frame = select(given.rotation, local.rotation, is_in_world);
    return end;
}

fn create(command: JointCommand) {
    let is_in_world = command.action == JOINT_CREATE_IN_WORLD;
    var joint = Joint();
    joint.a = end_of(command.bodies.x, math::Transform(command.anchors[0].xyz, command.frames[0]), is_in_world);
    joint.b = end_of(command.bodies.y, math::Transform(command.anchors[1].xyz, command.frames[1]), is_in_world);
    joint.a.collider = command.colliders.x;
    joint.b.collider = command.colliders.y;
    joint.tuning = command.tuning;
    joint.kind = command.kind;
    // No body has this slot, so a leg reports its first footing, even if it is none.
    joint.footing = 0xffffffffu;
    joint.edge = Edge(command.bodies.x, command.bodies.y, 1u, 0u, 0u, math::hash(command.slot | JOINT_ITEM));
    joints[command.slot] = joint;
}
