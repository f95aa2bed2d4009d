// What a step tells the host. Notices are never dropped; impacts are thinned to a budget.
import package::state::work;

// A notice is its kind and first slot in one word, a second slot, and a value.
const NOTICE_WORDS = 3u;
const NOTICE_KIND_SHIFT = 28u;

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

fn post(kind: u32, first: u32, second: u32, value: f32) {
    let at = work::reserve(work::NOTICES, NOTICE_WORDS);
    work::put(work::NOTICES, at, (kind << NOTICE_KIND_SHIFT) | first);
    work::put(work::NOTICES, at + 1u, second);
    work::put(work::NOTICES, at + 2u, bitcast<u32>(value));
}
