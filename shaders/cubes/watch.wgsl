// Tells the host when a cube has been hit, is caught on an edge or inside something, or has come to rest.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::cubes::show;
import package::state::{bodies, colliders, contacts, notices, work};
import package::state::colliders::{has_trait, placements};
import package::state::contacts::{edges, manifolds, pairs};
import package::state::params::params;
import package::state::solver::solver_bodies;

const CUBE_AT_REST = 1u;
const CUBE_CAUGHT = 2u;
const CUBE_OVERLAPS = 4u;
// Not told.
const CUBE_ON_CUBE = 8u;
const CUBE_ON_FLOATER = 16u;

// In m: an overlap that a contact begins with, and a gap that counts as touching.
const DEEP = 0.04;
const TOUCHING = 0.02;
// A cube is at rest once it has been slower than this, in m/s, for this long, in s.
const REST_SPEED = 0.08;
const REST_TIME = 0.35;
// In water, or on what floats, it lets its items go after this long, in s.
const WET_TIME = 1.5;
// What its support spans is counted in mm from this far behind its middle.
const SUPPORT_RANGE = 1e4;

// By body slot. Each step leaves the first two clean.
struct CubeWatch {
    // How far its support reaches along +x, +z, -x and -z; 0 with none.
    support: array<atomic<u32>, 4>,
    signs: atomic<u32>,
    // In s.
    still: f32,
    // Of the hit that is going on, in m/s.
    hit: f32,
}

var<storage, read_write> cube_watches: array<CubeWatch>;

// After the narrow phase. One thread per contact; it writes only that manifold, and maxima.
@compute @workgroup_size(GROUP_SIZE)
fn feel_cubes(thread: Thread) {
    for (var i = thread.id.x; i < work::count(work::CONTACTS); i += stride(thread)) {
        let slot = work::item(work::CONTACTS, i);
        let pair = pairs[edges[slot].pair];
        if has_trait(pair.a, colliders::TRAIT_CUBE) {
            feel(slot, pair.a, pair.b, -1.0);
        }
        if has_trait(pair.b, colliders::TRAIT_CUBE) {
            feel(slot, pair.b, pair.a, 1.0);
        }
    }
}

fn feel(slot: u32, cube: u32, other: u32, side: f32) {
    let manifold = &manifolds[slot];
    let watch = &cube_watches[placements[cube].body];
    let first = colliders::pose_of(placements[select(cube, other, side > 0.0)]);
    let axes = math::axes(math::compose(first.rotation, manifold.frame));
    let upward = side * axes[2].y;
    let is_on_cube = has_trait(other, colliders::TRAIT_CUBE);
    // A cube that is made around a wall must not shove itself through it. It lets the wall be, and divides.
    if math::least(contacts::gaps_of(slot)) < -DEEP && math::sum(manifold.pushes) == 0.0 {
        let divides = has_trait(cube, colliders::TRAIT_DIVISIBLE) && !is_on_cube;
        atomicOr(&watch.signs, select(0u, CUBE_OVERLAPS, divides));
        if is_on_cube || (divides && upward < 0.5) {
            manifold.scales = 0u;
        }
    }
    if upward < 0.5 || manifold.scales == 0u {
        return;
    }
    // A manifold of a fast cube was found where it will be.
    let second = math::relative(first, colliders::pose_of(placements[select(other, cube, side > 0.0)])).position;
    let gaps = contacts::gaps_of(slot) + math::unrotate(manifold.frame, second - manifold.position).z;
    let middle = math::apply(first, manifold.position + manifold.centre) - placements[cube].position;
    let points = contacts::unpack_points(manifold.points);
    let xs = middle.x + axes[0].x * points[0] + axes[1].x * points[1];
    let zs = middle.z + axes[0].z * points[0] + axes[1].z * points[1];
    let missing = select(vec4f(math::HUGE), vec4f(), gaps < vec4f(TOUCHING));
    if math::least(missing) == 0.0 {
        let reach = -vec4f(math::least(missing - xs), math::least(missing - zs), math::least(missing + xs), math::least(missing + zs));
        let units = vec4u(1000.0 * (SUPPORT_RANGE + clamp(reach, vec4f(-1e3), vec4f(1e3))));
        atomicMax(&watch.support[0], units.x);
        atomicMax(&watch.support[1], units.y);
        atomicMax(&watch.support[2], units.z);
        atomicMax(&watch.support[3], units.w);
        let is_on_floater = bodies::has(bodies::motions[placements[other].body].flags, bodies::BODY_WET);
        atomicOr(&watch.signs, select(select(0u, CUBE_ON_FLOATER, is_on_floater), CUBE_ON_CUBE, is_on_cube));
    }
}

// After the solver. One thread per active collider; a cube has one, and it writes only that cube's watch.
@compute @workgroup_size(GROUP_SIZE)
fn watch_cubes(thread: Thread) {
    for (var i = thread.id.x; i < work::count(work::ACTIVE_COLLIDERS); i += stride(thread)) {
        let slot = work::item(work::ACTIVE_COLLIDERS, i);
        if has_trait(slot, colliders::TRAIT_CUBE) && colliders::colliders[slot].body != 0u {
            watch_cube(slot, colliders::colliders[slot].body);
        }
    }
}

fn watch_cube(slot: u32, body: u32) {
    let watch = &cube_watches[body];
    if (placements[slot].flags & colliders::COLLIDER_REFRESHED) != 0u {
        watch.still = 0.0;
        watch.hit = 0.0;
    }
    let support = &watch.support;
    let units = vec4u(atomicExchange(&support[0], 0u), atomicExchange(&support[1], 0u), atomicExchange(&support[2], 0u), atomicExchange(&support[3], 0u));
    var signs = atomicExchange(&watch.signs, 0u);
    let is_supported = units.x != 0u;
    // Water that moves would never let it be still.
    let is_wet = bodies::has(bodies::motions[body].flags, bodies::BODY_WET) || (signs & CUBE_ON_FLOATER) != 0u;
    let is_still = (length(solver_bodies[body].linear) < REST_SPEED || is_wet) && (signs & CUBE_ON_CUBE) == 0u;
    watch.still = select(0.0, watch.still + params.step_time, is_still);
    signs |= select(0u, CUBE_AT_REST, watch.still >= select(REST_TIME, WET_TIME, is_wet));
    signs |= select(0u, CUBE_CAUGHT, is_supported && math::least(vec4f(units)) < 1000.0 * (SUPPORT_RANGE - 0.05 * params.chores.tile));
    signs &= ~(CUBE_ON_CUBE | CUBE_ON_FLOATER);

    // A hit can be spread over two steps.
    let jolt = show::jolt_of(body);
    let hit = select(0.0, watch.hit + jolt, watch.hit > 0.0);
    watch.hit = select(jolt, 0.0, watch.hit > 0.0);
    if signs != 0u || hit > 0.0 {
        notices::post_vectors(notices::NOTICE_CUBE, slot, signs, vec2i(), placements[slot].position, vec3f(hit));
    }
}
