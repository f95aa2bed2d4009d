// Brings joints into a step and takes them out again. One thread per joint; it writes only that joint.
import package::colouring::sort;
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::sleep::calm;
import package::solver::burden;
import package::state::{bodies, notices, work};
import package::state::bodies::motions;
import package::state::joints::{JOINT_ITEM, JOINT_LEG, JOINT_SLIDER, JOINT_WHEEL, JointEnd, joints};
import package::state::params::params;
import package::state::solver::{TILE_SIZE, constraints};

// Feet nearer to the ground than this, in m, stand on it.
const STANDING_GAP = 0.05;

// Slot 0 is the world. Its position takes up shifts of the origin.
fn pose_of(body: u32) -> math::Transform {
    return math::Transform(bodies::poses[body].position, select(bodies::poses[body].rotation, vec4f(0.0, 0.0, 0.0, 1.0), body == 0u));
}

fn exists(body: u32) -> bool {
    return body == 0u || bodies::has(motions[body].flags, bodies::BODY_ALIVE);
}

fn holds(slot: u32) -> bool {
    return joints[slot].edge.pair != 0u && exists(joints[slot].edge.body_a) && exists(joints[slot].edge.body_b);
}

// Like a contact, a joint wakes a sleeper whose partner moves.
@compute @workgroup_size(GROUP_SIZE)
fn review_joints(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.joint_slots); slot += stride(thread)) {
        if joints[slot].edge.pair != 0u {
            review_end(joints[slot].edge.body_a, joints[slot].edge.body_b);
            review_end(joints[slot].edge.body_b, joints[slot].edge.body_a);
            if joints[slot].kind == JOINT_WHEEL && joints[slot].footing == 1u && bodies::is_sleeper(motions[joints[slot].edge.body_b].flags) {
                calm::notice_border(joints[slot].edge.body_b, true);
            }
        }
    }
}

fn review_end(own: u32, other: u32) {
    if bodies::is_sleeper(motions[own].flags) && bodies::has(motions[other].flags, bodies::BODY_AWAKE) {
        calm::notice_border(own, calm::is_restless(motions[other].calm));
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn list_joints(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.joint_slots); slot += stride(thread)) {
        let edge = joints[slot].edge;
        if (work::includes(work::AWAKE_BODIES, edge.body_a) || work::includes(work::AWAKE_BODIES, edge.body_b)) && holds(slot) {
            work::push(work::CONTACTS, slot | JOINT_ITEM);
            let stands = joints[slot].kind == JOINT_WHEEL || (joints[slot].kind == JOINT_LEG && joints[slot].position < STANDING_GAP);
            if stands && bodies::is_movable(motions[edge.body_a].flags) {
                burden::notice_footstep(edge.body_a, edge.body_b);
            }
            let slid = select(0.0, abs(joints[slot].position), joints[slot].kind == JOINT_SLIDER);
            burden::notice_lever(edge.body_a, distance(joints[slot].a.anchor, bodies::masses[edge.body_a].centre) + slid);
            burden::notice_lever(edge.body_b, distance(joints[slot].b.anchor, bodies::masses[edge.body_b].centre));
            // A motor keeps its bodies awake, however slowly it turns.
            if joints[slot].tuning.motor_effort > 0.0 && joints[slot].tuning.motor_speed != 0.0 {
                atomicMin(&bodies::nodes[edge.body_a].neighbour_calm, calm::hop());
                atomicMin(&bodies::nodes[edge.body_b].neighbour_calm, calm::hop());
            }
        }
    }
}

fn placed(end: JointEnd, body: u32) -> JointEnd {
    let pose = pose_of(body);
    let solved = select(0u, body, work::includes(work::AWAKE_BODIES, body));
    let arm = math::rotate(pose.rotation, end.anchor - bodies::masses[body].centre);
    return JointEnd(end.anchor, end.collider, end.frame, select(arm, vec3f(), solved == 0u), solved, math::compose(pose.rotation, end.frame), vec3f(), end.borne);
}

// The joint of the i-th contact, or 0 if that is not one that is solved.
fn joint_at(i: u32) -> u32 {
    let item = work::item(work::CONTACTS, i);
    return select(0u, item & ~JOINT_ITEM, item >= JOINT_ITEM && work::item(work::SORT_RANKS, i) != sort::UNSORTED);
}

@compute @workgroup_size(GROUP_SIZE)
fn prepare_joints(thread: Thread) {
    for (var i = thread.id.x; i < work::count(work::CONTACTS); i += stride(thread)) {
        let slot = joint_at(i);
        if slot == 0u {
            continue;
        }
        let joint = &joints[slot];
        let pose_a = pose_of(joint.edge.body_a);
        let pose_b = pose_of(joint.edge.body_b);
        joint.a = placed(joint.a, joint.edge.body_a);
        joint.b = placed(joint.b, joint.edge.body_b);
        joint.offset = (pose_b.position - pose_a.position) + (math::rotate(pose_b.rotation, joint.b.anchor) - math::rotate(pose_a.rotation, joint.a.anchor));
        joint.applied = vec3f();
        joint.force = vec3f();
        joint.torque = vec3f();
        let place = sort::place_of(i);
        constraints[place / TILE_SIZE].a[place % TILE_SIZE].body = slot;
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn finish_joints(thread: Thread) {
    for (var i = thread.id.x; i < work::count(work::CONTACTS); i += stride(thread)) {
        let slot = joint_at(i);
        if slot == 0u {
            continue;
        }
        let joint = &joints[slot];
        if joint.kind == JOINT_LEG {
            joint.tuning.jump = 0.0;
            let footing = select(0u, joint.edge.body_a, joint.position < STANDING_GAP && is_walkable(slot));
            if footing != joint.footing {
                joint.footing = footing;
                notices::post(notices::NOTICE_FOOTING, slot, footing, 0.0);
            }
        } else if length(joint.force) > joint.tuning.breaking_force || length(joint.torque) > joint.tuning.breaking_torque {
            joint.edge.pair = 0u;
            notices::post(notices::NOTICE_JOINT_BROKEN, slot, bitcast<u32>(length(joint.torque)), length(joint.force));
        }
    }
}

// A leg's first frame has the ground's normal as its z axis.
fn is_walkable(slot: u32) -> bool {
    let joint = &joints[slot];
    return joint.edge.body_a != 0u && dot(math::axes(joint.a.world_frame)[2], math::axes(joint.b.world_frame)[1]) >= joint.tuning.least_upness;
}
