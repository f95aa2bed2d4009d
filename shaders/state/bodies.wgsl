// Columns indexed by body slot. Slot 0 stands for the immovable world.
import package::common::math;

const BODY_ALIVE = 1u;
const BODY_DYNAMIC = 2u;
const BODY_KINEMATIC = 4u;
// Stepped. A fixed or removed body is awake for the one step after a command names it.
const BODY_AWAKE = 8u;
// Its last event said that it fell asleep.
const BODY_SLEPT = 16u;
// Its last event said that it is gone.
const BODY_GONE = 32u;
const BODY_NEVER_SLEEPS = 64u;
// A kinematic body that stops after this step, having reached the pose it was sent to.
const BODY_STOPS = 128u;
// Its pose has changed since the host last asked for changed poses.
const BODY_CHANGED = 256u;
const BODY_REPORTS_SLEEP = 512u;
// The ground under it has been edited, so its manifolds may not be reused in this step.
const BODY_STIRRED = 1024u;
// A loose part of a structure, or a piece of something that broke.
const BODY_RUBBLE = 2048u;
// Its last notice said that it is in water, and that it is wholly under.
const BODY_WET = 4096u;
const BODY_SUNK = 8192u;
// Still water bears it, so it may sleep without a contact.
const BODY_AFLOAT = 16384u;
// It is in a crowd that has broken the surface.
const BODY_SWAMPED = 32768u;
// Then come four bits for which water it is in, and twelve for the share of it that is.
const WATER_SHIFT = 16u;
const SHARE_SHIFT = 20u;
const WHOLE_SHARE = 4095.0f;
const BODY_IN_WATER = 0xfffff000u;

// Speeds are clamped to these: m/s, and radians per step.
const MAX_SPEED = 2000.0;
const MAX_TURN = 10.0;

// Of the body's own origin.
struct Pose {
    position: vec3f,
    rotation: vec4f,
}

struct Motion {
    // Of the centre of mass.
    linear: vec3f,
    flags: u32,
    angular: vec3f,
    // Steps since this body or one near it last moved; negative on a moving kinematic support.
    calm: i32,
}

struct Mass {
    centre: vec3f,
    inverse_mass: f32,
    // About the principal axes.
    inverse_inertia: vec3f,
    gravity_scale: f32,
    principal_axes: vec4f,
    // Linear and angular, in 1/s.
    damping: vec2f,
    // From the centre of mass to the farthest point of any collider.
    reach: f32,
    // As halves: the share of its shapes that displaces water, and the share of their sides that a flow meets.
    // The second is 1 only for a body of one collider and no compartment.
    makeup: u32,
}

// The body as a node of the contact graph. Each step leaves the first five clean.
struct Node {
    colours: atomic<u32>,
    uncoloured: atomic<u32>,
    bid: atomic<u32>,
    neighbour_calm: atomic<i32>,
    // The bits of the shares of this step's shift that it must give up; see solver/guard.
    lost_shares: array<atomic<u32>, 2>,
    // The bits of the masses that the solver is to give it in the next step; see solver/burden.
    lent_mass: atomic<u32>,
    lent_turning: atomic<u32>,
    parent: atomic<u32>,
    seeded_at: u32,
    // Shift and turn since it last counted as moving, as six halves.
    stray: array<u32, 3>,
    // For how many steps that has been little.
    stayed: i32,
}

var<storage, read_write> poses: array<Pose>;
var<storage, read_write> previous_poses: array<Pose>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> masses: array<Mass>;
var<storage, read_write> body_ids: array<vec2u>;
var<storage, read_write> nodes: array<Node>;

const NEVER = 0x7fffffffi;

fn has(flags: u32, wanted: u32) -> bool {
    return (flags & wanted) == wanted;
}

fn water_of(flags: u32) -> u32 {
    return (flags >> WATER_SHIFT) & 15u;
}

// Contacts can change its velocity in this step.
fn is_movable(flags: u32) -> bool {
    return has(flags, BODY_ALIVE | BODY_DYNAMIC | BODY_AWAKE);
}

fn is_sleeper(flags: u32) -> bool {
    return (flags & (BODY_ALIVE | BODY_DYNAMIC | BODY_AWAKE)) == (BODY_ALIVE | BODY_DYNAMIC);
}

// `blend` runs from the previous step's pose, at 0, to the current one, at 1.
fn pose_between(body: u32, blend: f32) -> math::Transform {
    let now = poses[body];
    if blend == 1.0 {
        return math::Transform(now.position, now.rotation);
    }
    let before = previous_poses[body];
    let rotation = normalize(mix(before.rotation * math::side(dot(before.rotation, now.rotation)), now.rotation, blend));
    return math::Transform(mix(before.position, now.position, blend), rotation);
}

fn centre_of_mass(pose: Pose, local_centre: vec3f) -> vec3f {
    return pose.position + math::rotate(pose.rotation, local_centre);
}

fn world_inverse_inertia(rotation: vec4f, mass: Mass) -> mat3x3f {
    let axes = math::axes(math::compose(rotation, mass.principal_axes));
    let moments = mass.inverse_inertia;
    return mat3x3f(axes[0] * moments.x, axes[1] * moments.y, axes[2] * moments.z) * transpose(axes);
}

fn clean_node(body: u32) {
    atomicStore(&nodes[body].colours, 0u);
    atomicStore(&nodes[body].uncoloured, 0u);
    atomicStore(&nodes[body].bid, 0xffffffffu);
    atomicStore(&nodes[body].neighbour_calm, NEVER);
    atomicStore(&nodes[body].lost_shares[0], 0u);
    atomicStore(&nodes[body].lost_shares[1], 0u);
    atomicStore(&nodes[body].lent_mass, 0u);
    atomicStore(&nodes[body].lent_turning, 0u);
}
