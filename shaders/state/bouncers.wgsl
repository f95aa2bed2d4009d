// Bodies with a designed bounce, by body slot.

const BOUNCE_NONE = 0u;
// Its next hit is an ordinary one, and starts the first hop.
const BOUNCE_ARMED = 1u;
// In these two it does no damage and pushes nothing.
const BOUNCE_HOPPING = 2u;
const BOUNCE_SLIDING = 3u;
// An ordinary body, until it has come to rest.
const BOUNCE_SPENT = 4u;

struct Throw {
    phase: u32,
    hops: u32,
    most_hops: u32,
    // The share of its speed that a hop keeps.
    keep: f32,
    veer_chance: f32,
    // The farthest that one hop goes, in m.
    longest: f32,
    luck: u32,
    // Its place among the host's sound cues, from 1; or 0.
    sound: u32,
}

struct Bouncer {
    // The velocity of the hop that it asks for, and its place among those that do.
    launch: vec3f,
    rank: u32,
    thrown: Throw,
    // In fixed point, over this step's contacts: their normals, their surfaces' velocities, and the weights.
    // The last is non-zero if one absorbs. Each step leaves them clean.
    sums: array<atomic<i32>, 8>,
}

var<storage, read_write> bouncers: array<Bouncer>;

fn is_rebounding(body: u32) -> bool {
    let phase = bouncers[body].thrown.phase;
    return phase == BOUNCE_HOPPING || phase == BOUNCE_SLIDING;
}
