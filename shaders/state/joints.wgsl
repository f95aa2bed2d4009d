// Joints, by joint slot. Slot 0 means "none". A leg or a wheel is a joint too, to whatever it stands on.
import package::state::contacts::{Borne, Edge};

const JOINT_WELD = 0u;
const JOINT_BALL = 1u;
const JOINT_HINGE = 2u;
const JOINT_SLIDER = 3u;
const JOINT_ROPE = 4u;
const JOINT_LEG = 5u;
const JOINT_WHEEL = 6u;

// Marks an item of the contact list that is a joint's slot, and not a manifold's.
const JOINT_ITEM = 0x80000000u;
// A limit, or a breaking load, that is never reached.
const UNLIMITED = 1e30f;

// What the host sets, and may change later.
struct JointTuning {
    // Of the angle about the axis or the distance along it. A rope's upper limit is its length.
    limits: vec2f,
    // How far a ball joint's axes may part, in radians.
    swing_limit: f32,
    motor_speed: f32,
    // The motor's largest force or torque; 0 turns it off.
    motor_effort: f32,
    breaking_force: f32,
    breaking_torque: f32,
    // A leg's: the speed to jump at in this step, the velocity to walk at, and its dimensions.
    jump: f32,
    walk: vec3f,
    radius: f32,
    step_height: f32,
    // The cosine of the steepest slope that can be walked on.
    least_upness: f32,
    collider: u32,
    // A wheel's; see `joints/wheel` for what it keeps in the other fields.
    tyre: u32,
}

// One end of a joint. The x axis of its frame is the joint's axis.
struct JointEnd {
    // In the body's own frame.
    anchor: vec3f,
    // The element that it is fixed to, or what a leg stands on; else 0.
    collider: u32,
    frame: vec4f,
    // In the world at the start of the step: from the centre of mass, and the solver's slot.
    arm: vec3f,
    solved: u32,
    world_frame: vec4f,
    // The angular impulse that the solver holds this body to have been given per substep.
    applied: vec3f,
    borne: Borne,
}

struct Joint {
    a: JointEnd,
    b: JointEnd,
    tuning: JointTuning,
    // From a's anchor to b's at the start of the step.
    offset: vec3f,
    kind: u32,
    // Impulses per substep: on the locked axes of a's frame, then of motor, both limits and swing.
    linear: vec3f,
    // The angle or distance that the limits apply to. For a leg, how far its feet are off the ground.
    position: f32,
    angular: vec3f,
    // What a leg was last reported to stand on: a body slot, or 0. For a wheel, 1 if its vehicle is to wake.
    footing: u32,
    axial: vec4f,
    // The linear impulse that b has been given per substep, and a the opposite of.
    applied: vec3f,
    // What a exerted on b over the last step, in N and N m.
    force: vec3f,
    torque: vec3f,
    // Its `pair` is 1 while the joint holds, and otherwise 0.
    edge: Edge,
}

var<storage, read_write> joints: array<Joint>;
