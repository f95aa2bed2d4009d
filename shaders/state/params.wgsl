// What the host tells the kernels, once per submission and once per dispatch.
import package::state::chores::Chores;

const LIST_COUNT = 36u;

struct Params {
    gravity: vec3f,
    step_time: f32,
    world_lower: vec3f,
    substep_time: f32,
    world_upper: vec3f,
    // Speed at which an overlap is pushed out, per metre of it, in 1/s.
    push_rate: f32,
    // Compliance of a contact point, per unit of the two bodies' inverse mass.
    softness: f32,
    // How deep a body rests under its own weight on one point, in m.
    resting_depth: f32,
    // Least distance around a collider within which contacts are made, in m.
    least_skin: f32,
    // Steps of stillness after which a body sleeps; 0 turns sleep off.
    sleep_steps: i32,
    step: u32,
    // Slots below these counts have been used.
    body_slots: u32,
    collider_slots: u32,
    set_runs: u32,
    body_commands: u32,
    collider_commands: u32,
    // How many words of notices, or how many answers, the read-back has room for.
    window: u32,
    shuffle: u32,
    impact_speed: f32,
    impact_impulse: f32,
    impact_budget: u32,
    joint_slots: u32,
    joint_commands: u32,
    item_commands: u32,
    bouncer_commands: u32,
    compartment_commands: u32,
    query_count: u32,
    edit_count: u32,
    origin_shift: vec3f,
    // A heightfield, and the box in its frame that an edit has changed.
    edited_collider: u32,
    edited_lower: vec3f,
    edited_upper: vec3f,
    chores: Chores,
    // Per list in the work arena: x is its first word, y its length in words.
    lists: array<vec4u, LIST_COUNT>,
}

struct Dispatch {
    argument: u32,
}

var<uniform> params: Params;
var<uniform> dispatch: Dispatch;
