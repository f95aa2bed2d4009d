// Items, by slot. They are no colliders: each is a box that is fixed to something, or flies as a point.
import package::common::math;
import package::common::math::Transform;
import package::state::{bodies, notices};

// An empty slot, or an item inside another.
const ITEM_ABSENT = 0u;
// In the frame of `body`, for as long as `collider` is part of that.
const ITEM_RESTING = 1u;
const ITEM_IN_CUBE = 2u;
// In the frame of the item in slot `body`.
const ITEM_STACKED = 3u;
// In the world's frame. One that waits hangs there until the host has a cube for it.
const ITEM_WAITING = 4u;
const ITEM_FLYING = 5u;

// What an item is to do in the next step, from wherever it is then.
const ORDER_NONE = 0u;
const ORDER_VANISH = 1u;
// Stand at `goal` in the cube that `goal_collider` is.
const ORDER_JOIN = 2u;
// Fly off at the velocity `goal`.
const ORDER_FLY = 3u;
// Fly clear of the item that it is on.
const ORDER_SPILL = 4u;
// Lie on the surface under it. With none near, the first drops, and the second asks for a cube.
const ORDER_SETTLE = 5u;
const ORDER_PLACE = 6u;
// Within a step: see whether the weather moves it.
const ORDER_LIFT = 7u;

// The details of `NOTICE_ITEM_MOVED`.
const MOVED_UNSUPPORTED = 0u;
const MOVED_FLEW = 1u;
const MOVED_LEFT_WORLD = 2u;

// No stack of items is this high.
const HIGHEST_STACK = 64u;

struct Item {
    mode: u32,
    order: u32,
    body: u32,
    collider: u32,
    // Of the middle of its bounding box.
    position: vec3f,
    // Counts the host's commands, which ignores what it hears of an earlier turn.
    turn: u32,
    rotation: vec4f,
    half: vec3f,
    // The air slows it by this times its speed squared, in 1/m.
    drag: f32,
    // While it rests, the normal of its surface instead, in its body's frame.
    velocity: vec3f,
    // A bit for each blast that has reached it.
    reached: u32,
    // Its pose in the world at the start of this step, where that is needed.
    place: vec3f,
    // In sRGB, with its restitution as the last byte.
    color: u32,
    facing: vec4f,
    goal: vec3f,
    goal_collider: u32,
    // Its volume over its mass with all that it holds, in m³/kg.
    bulk: f32,
}

// How an item is drawn away from where it is, in world axes. No result depends on it.
struct Show {
    offset: vec3f,
    is_playing: u32,
    velocity: vec3f,
    tilt: vec3f,
    spin: vec3f,
}

// An item or a mote of dust as it is drawn.
struct Speck {
    position: vec3f,
    // Non-zero unless its slot is empty.
    exists: u32,
    rotation: vec4f,
    half_extents: vec3f,
    color: u32,
}

var<storage, read_write> items: array<Item>;
var<storage, read_write> shows: array<Show>;
// By item slot, then by dust slot.
var<storage, read_write> specks: array<Speck>;

const UP = vec3f(0.0, 1.0, 0.0);

fn exists(slot: u32) -> bool {
    return items[slot].mode != ITEM_ABSENT && items[slot].order != ORDER_VANISH;
}

// `blend` is 1 for the bodies' current poses, and less for earlier ones.
fn pose_of(slot: u32, blend: f32) -> Transform {
    var pose = Transform(items[slot].position, items[slot].rotation);
    var base = slot;
    for (var depth = 0u; depth < HIGHEST_STACK && items[base].mode == ITEM_STACKED; depth++) {
        base = items[base].body;
        pose = math::within(Transform(items[base].position, items[base].rotation), pose);
    }
    let body = items[base].body;
    if body != 0u {
        pose = math::within(bodies::pose_between(body, blend), pose);
    }
    return pose;
}

// The half extents of the upright box around it.
fn extents(slot: u32) -> vec3f {
    return math::absolute(math::axes(items[slot].facing)) * items[slot].half;
}

// The least turn that puts one of its faces flat on a surface, and how high its middle is then.
fn laid_on(slot: u32, normal: vec3f) -> Transform {
    let facing = items[slot].facing;
    let own = math::unrotate(facing, normal);
    let axis = math::largest_axis(abs(own));
    let top = math::rotate(facing, axis * math::sides(own));
    let rotation = normalize(math::compose(vec4f(cross(top, normal), 1.0 + dot(top, normal)), facing));
    return Transform(normal * dot(axis, items[slot].half), rotation);
}

// `blow` is the speed of what has hit it, in m/s, and `heat` a share of what sets wood alight.
fn post(kind: u32, slot: u32, detail: u32, velocity: vec3f, blow: f32, heat: f32) {
    let half = extents(slot);
    let motion = math::pack_halves(vec4f(math::limited(velocity, bodies::MAX_SPEED), half.y));
    let harm = pack2x16float(min(vec2f(blow, heat), vec2f(6e4)));
    notices::post_words(kind, slot, pack2x16float(half.xz), items[slot].turn | (detail << 16u), bitcast<vec3u>(items[slot].place), vec3u(motion, harm));
}

// Takes it off whatever it is on, and tells the host. `mode` is to wait or to fly.
fn let_go(slot: u32, mode: u32, velocity: vec3f) {
    let item = &items[slot];
    item.mode = mode;
    item.body = 0u;
    item.collider = 0u;
    item.position = item.place;
    item.rotation = item.facing;
    item.velocity = velocity;
    post(notices::NOTICE_ITEM_MOVED, slot, select(MOVED_FLEW, MOVED_UNSUPPORTED, mode == ITEM_WAITING), velocity, 0.0, 0.0);
}
