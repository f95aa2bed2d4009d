// What a step tells the host. Notices are never dropped; impacts are thinned to a budget.
import package::state::work;

// A notice is its kind and first slot in one word, a second slot, and a value.
const NOTICE_WORDS = 3u;
const NOTICE_KIND_SHIFT = 26u;

// Of a body.
const NOTICE_REMOVED = 0u;
const NOTICE_LEFT_WORLD = 1u;
const NOTICE_WOKE = 2u;
const NOTICE_SLEPT = 3u;
// Of two colliders.
const NOTICE_YIELDED = 4u;
const NOTICE_TOUCHED = 5u;
const NOTICE_PARTED = 6u;
// Of a joint, with the bits of its torque and its force.
const NOTICE_JOINT_BROKEN = 7u;
// Of a character's leg, and the body that it now stands on, or 0.
const NOTICE_FOOTING = 8u;
// Of a collider, with the energy that it took.
const NOTICE_DAMAGED = 9u;
// Of debris that had settled, and has moved.
const NOTICE_UNSETTLED = 10u;
// From here on, a notice is followed by two vectors.
// Of an element and what struck it, if anything: the change in its counts of loads and of seats, their force and their torque.
const NOTICE_LOAD = 11u;
// Of an element and what tore it out: the impulse that it carries off, then all that it took.
const NOTICE_TORN = 12u;
// Of a body: what a step with a blow took from the velocity of its origin, and from its spin.
const NOTICE_STRUCK = 13u;
// Of a blast, with its cell updates in this step: its time, its front, and 1 if its grid runs.
const NOTICE_WAVE = 14u;
// Of a collider and a blast under the radius rule: the impulse on it in its body's axes; then the share
// of what breaks it, the rule's power after its roll, and its distance from that blast or else how long the pulse lasted.
const NOTICE_BLASTED = 15u;
// Of a collider, with where it is.
const NOTICE_IGNITED = 16u;
// Of a heightfield and a blast, with where that is from the heightfield's middle.
const NOTICE_CRATER = 17u;
// Of a gauge and a blast: arrival, peak and impulse.
const NOTICE_GAUGED = 18u;
// Of a body and which hop it starts, with its sound: its position and its velocity.
const NOTICE_BOUNCED = 19u;
// Of debris and the fixed collider under it, if any: its position; then how far down that is, and its own reach.
const NOTICE_SETTLED = 20u;
// Of a cube's collider and its `CUBE_` signs: its position, and the speed of a hit.
const NOTICE_CUBE = 21u;
// Of an item; see `post` in state/items. The detail is a bit for each shove that has hit it, and a `MOVED_` constant.
const NOTICE_ITEM_STRUCK = 22u;
const NOTICE_ITEM_MOVED = 23u;
// Of an item and its collider, with its turn and speed: its position in the world, and in the collider's frame.
const NOTICE_ITEM_SEATED = 24u;
// Of a pile's cell, with its volume and flags: its floor, ground and news; then what was taken, and shed to other tiles along x and z.
const NOTICE_PILE = 25u;
// Of a body, with its flags now and before: its centre of buoyancy, and its velocity.
const NOTICE_WETTED = 26u;
// Of a compartment: its lift in its body's axes, and the share of it that is flooded.
const NOTICE_FLOODED = 27u;

struct Impact {
    position: vec3f,
    impulse: f32,
    normal: vec3f,
    speed: f32,
    a: u32,
    b: u32,
    luck: u32,
}

const IMPACT_BINS = 2048u;

var<storage, read_write> impacts: array<Impact>;

fn put(at: u32, words: vec3u) {
    work::put(work::NOTICES, at, words.x);
    work::put(work::NOTICES, at + 1u, words.y);
    work::put(work::NOTICES, at + 2u, words.z);
}

fn post(kind: u32, first: u32, second: u32, value: f32) {
    put(work::reserve(work::NOTICES, NOTICE_WORDS), vec3u((kind << NOTICE_KIND_SHIFT) | first, second, bitcast<u32>(value)));
}

fn post_words(kind: u32, first: u32, second: u32, value: u32, some: vec3u, more: vec3u) {
    let at = work::reserve(work::NOTICES, 3u * NOTICE_WORDS);
    put(at, vec3u((kind << NOTICE_KIND_SHIFT) | first, second, value));
    put(at + NOTICE_WORDS, some);
    put(at + 2u * NOTICE_WORDS, more);
}

fn post_vectors(kind: u32, first: u32, second: u32, counts: vec2i, linear: vec3f, angular: vec3f) {
    post_words(kind, first, second, bitcast<u32>((counts.x & 0xffff) | (counts.y << 16u)), bitcast<vec3u>(linear), bitcast<vec3u>(angular));
}
