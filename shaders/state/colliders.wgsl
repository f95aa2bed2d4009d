// Columns indexed by collider slot. Slot 0 means "none".
import package::common::{bounds, math};
import package::state::params::params;

const SHAPE_BOX = 1u;
// A segment along y with a radius: a capsule, or a sphere if the segment is a point.
const SHAPE_ROUND = 2u;
const SHAPE_CYLINDER = 3u;
const SHAPE_HULL = 4u;
const SHAPE_MESH = 5u;
const SHAPE_HEIGHTFIELD = 6u;
const SHAPE_BITS = 7u;

const COLLIDER_SENSOR = 8u;
const COLLIDER_REPORTS_TOUCH = 16u;
const COLLIDER_ELEMENT = 4096u;
// An element whose loads matter. This and the next may be out of date in a placement.
const COLLIDER_BONDED = 8192u;
// It has been torn out, and stops nothing until the host gives it a body of its own.
const COLLIDER_GAVE_WAY = 16384u;
// The upper half of the flags is that of a float: the pressure that breaks it, or 0.
const COLLIDER_FLAMMABLE = 32768u;
// The rest describe the parent body, and are only set in a placement.
const COLLIDER_DYNAMIC = 32u;
const COLLIDER_AWAKE = 64u;
// It has just moved, so it wakes the sleepers that it touches.
const COLLIDER_RESTLESS = 128u;
// It is still enough to have sleepers close by.
const COLLIDER_SETTLED = 256u;
const COLLIDER_KINEMATIC = 512u;
// See `PAIRING_REFRESH`.
const COLLIDER_REFRESHED = 1024u;
const COLLIDER_STIRRED = 2048u;

// Traits take the last byte of a collider's colour.
const TRAIT_CUBE = 0x01000000u;
// A cube with more than one item.
const TRAIT_DIVISIBLE = 0x02000000u;
const TRAIT_PILE = 0x04000000u;
const TRAIT_DEBRIS = 0x08000000u;
// Items and piles do not lie on it: a cube, small debris, or something loose and round.
const TRAIT_NO_SEAT = 0x10000000u;
// It takes a bouncing body's hop away.
const TRAIT_ABSORBS = 0x20000000u;

// The yield impulse of a collider that never gives way.
const UNYIELDING = 1e30f;

struct Collider {
    // Of the shape's bounding box, in the parent body's frame.
    position: vec3f,
    body: u32,
    rotation: vec4f,
    // Half extents of that box. They are all there is to a box, a round shape or a cylinder.
    half: vec3f,
    flags: u32,
    friction: f32,
    restitution: f32,
    rolling_resistance: f32,
    // The most that one contact takes in one step, in N s.
    yield_impulse: f32,
    // The share of a contact's impulse that the other body feels.
    push_scale: f32,
    color: u32,
    layers: u32,
    layer_mask: u32,
    // Where a hull, mesh or heightfield starts in the geometry arena.
    geometry: u32,
    // Where its list starts of the bodies that a joint keeps it from colliding with.
    excluded: u32,
    // Its element's, or else its body's.
    id: vec2u,
    // Eight floats, cut to their upper halves. Per axis, the forces that tear an element out in the
    // negative and the positive direction; then its mass, and the least blow that damages it, in J.
    limits: vec4u,
}

// A collider in the world, with its predicted motion over this step.
struct Placement {
    position: vec3f,
    // How far rotation can move its surface, in m.
    spin_reach: f32,
    rotation: vec4f,
    half: vec3f,
    flags: u32,
    travel: vec3f,
    body: u32,
}

// A node of the grid: loose bounds, which are only refitted when the collider leaves them.
struct Proxy {
    lower: vec3f,
    next: u32,
    upper: vec3f,
    // The grid cell that holds the centre, or 0.
    cell: u32,
}

// The proxy has changed since its pairs were last sought.
const PAIRING_MOVED = 1u;
const PAIRING_RELINK = 2u;
// Its pairs are void, and are to be found anew.
const PAIRING_REFRESH = 4u;

// The loose bounds that the existing pairs were found with.
struct Pairing {
    lower: vec3f,
    flags: u32,
    upper: vec3f,
}

var<storage, read_write> colliders: array<Collider>;
var<storage, read_write> placements: array<Placement>;
var<storage, read_write> proxies: array<Proxy>;
var<storage, read_write> pairings: array<Pairing>;

fn shape_of(flags: u32) -> u32 {
    return flags & SHAPE_BITS;
}

fn has_trait(collider: u32, any_of: u32) -> bool {
    return (colliders[collider].color & any_of) != 0u;
}

fn is_bonded(collider: u32) -> bool {
    return (colliders[collider].flags & COLLIDER_BONDED) != 0u;
}

fn own_mass(collider: u32) -> f32 {
    return bitcast<f32>(colliders[collider].limits.w << 16u);
}

fn least_damage(collider: u32) -> f32 {
    return bitcast<f32>(colliders[collider].limits.w & 0xffff0000u);
}

fn rolls(flags: u32) -> bool {
    return shape_of(flags) == SHAPE_ROUND || shape_of(flags) == SHAPE_CYLINDER;
}

fn pose_of(placement: Placement) -> math::Transform {
    return math::Transform(placement.position, placement.rotation);
}

// Of a box's faces.
fn areas_of(half: vec3f) -> vec3f {
    return 4.0 * half.yzx * half.zxy;
}

// The area that its bounding box shows in a direction.
fn outline_area(placement: Placement, direction: vec3f) -> f32 {
    return dot(areas_of(placement.half), abs(math::unrotate(placement.rotation, direction)));
}

// Contacts are made within twice the thinner skin of two colliders.
fn skin(half: vec3f) -> f32 {
    return max(params.least_skin, min(0.01, 0.025 * length(half)));
}

// Holds the collider and its skin throughout this step, as far as its motion can be predicted.
fn swept_bounds(placement: Placement) -> bounds::Bounds {
    let swept = bounds::of_sweep(pose_of(placement), placement.half, placement.travel);
    return bounds::grown(swept, skin(placement.half) + placement.spin_reach);
}

fn loose_bounds(collider: u32) -> bounds::Bounds {
    return bounds::Bounds(proxies[collider].lower, proxies[collider].upper);
}

fn paired_bounds(collider: u32) -> bounds::Bounds {
    return bounds::Bounds(pairings[collider].lower, pairings[collider].upper);
}
