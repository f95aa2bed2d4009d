// Gives the solver's bodies what water does to them. A body of one collider gets it from that collider's thread.
// Those of a compound add to sums in fixed point, and the body's own thread takes them.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::shapes::{convex, triangles};
import package::state::{bodies, colliders, notices, work};
import package::state::bodies::{masses, motions};
import package::state::colliders::placements;
import package::state::params::params;
import package::state::solver::solver_bodies;
import package::state::water::{NO_WATER, waters};
import package::water::{immersion, lift, surface};
import package::water::lift::Lift;

// Per body: five rows of four sums of two words, then its signs, and its water plus one.
const SUM_WORDS = 42u;
// Per body: its centre of buoyancy, from its centre of mass, and its wet volume.
const BUOYANCY_WORDS = 4u;
// Under the rule of weight per area, water bears this share of a body that it has let through.
const SWAMPED_SHARE = 0.6;
// A body under water hangs still if its weight is borne to within this share.
const BALANCE = 1e-4;
// One at the surface does if it speeds up by less than this, in m/s², beyond what rounding its height does.
const BALANCED_ACCELERATION = 0.02;

// Sleepers that woke in this step are not in the list of active colliders.
fn collider_count() -> u32 {
    return work::count(work::ACTIVE_COLLIDERS) + work::count(work::WOKEN_COLLIDERS);
}

// The i-th of those, or 0 if water cannot move it.
fn floater(i: u32) -> u32 {
    let listed = work::count(work::ACTIVE_COLLIDERS);
    let slot = work::item(select(work::WOKEN_COLLIDERS, work::ACTIVE_COLLIDERS, i < listed), select(i - listed, i, i < listed));
    let flags = placements[slot].flags;
    let is_solid = (flags & (colliders::COLLIDER_DYNAMIC | colliders::COLLIDER_SENSOR)) == colliders::COLLIDER_DYNAMIC && !triangles::is_surface(flags);
    return select(0u, slot, is_solid && work::includes(work::AWAKE_BODIES, placements[slot].body));
}

fn water_of(placement: colliders::Placement) -> u32 {
    return surface::water_at(placement.position, length(placement.half));
}

@compute @workgroup_size(GROUP_SIZE)
fn float_colliders(thread: Thread) {
    let count = collider_count();
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let slot = floater(i);
        if slot == 0u {
            continue;
        }
        let placement = placements[slot];
        let body = placement.body;
        let water = water_of(placement);
        let flags = motions[body].flags;
        if water == NO_WATER && (flags & bodies::BODY_WET) == 0u {
            continue;
        }
        let shape = convex::of_collider(slot, placement);
        let volume = immersion::volume_of(shape);
        var makeup = unpack2x16float(masses[body].makeup);
        var own = Lift(vec3f(), 0.0, vec3f(), 0.0, vec3f(), vec3f(), vec3f(), lift::SOAK_EXPOSED);
        if water != NO_WATER {
            if (flags & bodies::BODY_SWAMPED) != 0u {
                makeup.x = min(makeup.x, SWAMPED_SHARE * colliders::own_mass(slot) / (volume * waters.all[water].density));
            }
            own = lift::of_shape(water, shape, colliders::pose_of(placement), body, makeup.x, makeup.y);
        }
        if makeup.y == 1.0 {
            apply(body, own, volume, water);
        } else {
            add(body, own, volume, water);
        }
    }
}

// What each row of sums is counted in.
fn units_of(body: u32) -> vec3f {
    let reach = max(masses[body].reach, 1e-4);
    return vec3f(1.0, reach, reach * reach) / masses[body].inverse_mass;
}

// A whole part and a fraction, with a carry, so that the order of the sums does not matter.
fn add_row(body: u32, row: u32, values: vec4f) {
    for (var index = 0u; index < 4u; index++) {
        let at = work::address(work::WATER_SUMS, body * SUM_WORDS + 8u * row + 2u * index);
        let value = clamp(values[index], -1e8, 1e8);
        let fraction = u32(min(fract(value), 0.99999994) * 4294967296.0);
        if value != 0.0 {
            let carries = atomicAdd(&work::work.words[at], fraction) > ~fraction;
            atomicAdd(&work::work.words[at + 1u], bitcast<u32>(i32(floor(value))) + u32(carries));
        }
    }
}

fn take_word(body: u32, word: u32) -> u32 {
    return atomicExchange(&work::work.words[work::address(work::WATER_SUMS, body * SUM_WORDS + word)], 0u);
}

fn take_row(body: u32, row: u32) -> vec4f {
    var values = vec4f();
    for (var index = 0u; index < 4u; index++) {
        let fraction = bitcast<i32>(take_word(body, 8u * row + 2u * index));
        let whole = bitcast<i32>(take_word(body, 8u * row + 2u * index + 1u)) + i32(fraction < 0);
        values = select(values, vec4f(f32(whole) + f32(fraction) / 4294967296.0), vec4u(0u, 1u, 2u, 3u) == vec4u(index));
    }
    return values;
}

// Volumes are counted as if they were water's mass.
fn add(body: u32, own: Lift, volume: f32, water: u32) {
    let units = units_of(body);
    add_row(body, 0u, vec4f(own.force, own.inertia) / units.x);
    add_row(body, 1u, vec4f(own.torque / units.y, 1e3 * own.wet_volume / units.x));
    add_row(body, 2u, vec4f(own.turning / units.z, 1e3 * volume / units.x));
    add_row(body, 3u, vec4f(own.products / units.z, 0.0));
    add_row(body, 4u, vec4f(1e3 * own.moment / units.y, 0.0));
    let signs = work::address(work::WATER_SUMS, body * SUM_WORDS + 40u);
    atomicOr(&work::work.words[signs], own.signs);
    atomicMax(&work::work.words[signs + 1u], water + 1u);
}

@compute @workgroup_size(GROUP_SIZE)
fn float_compounds(thread: Thread) {
    for (var i = thread.id.x; i < work::count(work::AWAKE_BODIES); i += stride(thread)) {
        let body = work::item(work::AWAKE_BODIES, i);
        if unpack2x16float(masses[body].makeup).y == 1.0 {
            continue;
        }
        let signs = take_word(body, 40u);
        if signs != 0u {
            let units = units_of(body);
            let first = take_row(body, 0u) * units.x;
            let second = take_row(body, 1u) * vec4f(units.yyy, 1e-3 * units.x);
            let third = take_row(body, 2u) * vec4f(units.zzz, 1e-3 * units.x);
            let all = Lift(first.xyz, first.w, second.xyz, second.w, third.xyz, take_row(body, 3u).xyz * units.z, take_row(body, 4u).xyz * (1e-3 * units.y), signs);
            apply(body, all, third.w, take_word(body, 41u) - 1u);
        }
    }
}

fn apply(body: u32, own: Lift, volume: f32, water: u32) {
    let solved = &solver_bodies[body];
    let time = params.step_time;
    let mass = 1.0 / solved.inverse_mass;
    let weight = params.gravity.y * solved.gravity_scale * mass;
    let centre = own.moment / max(own.wet_volume, 1e-20);
    let slack = (BALANCED_ACCELERATION + 5e-7 * abs(solved.centre.y) / (time * time)) * (mass + own.inertia);
    let is_balanced = abs(own.force.y + weight) <= select(BALANCE * abs(weight), slack, (own.signs & lift::SOAK_EXPOSED) != 0u);
    note(body, own.signs, own.wet_volume / max(volume, 1e-20), water, centre, is_balanced);
    let at = body * BUOYANCY_WORDS;
    work::put(work::BUOYANCY, at, bitcast<u32>(centre.x));
    work::put(work::BUOYANCY, at + 1u, bitcast<u32>(centre.y));
    work::put(work::BUOYANCY, at + 2u, bitcast<u32>(centre.z));
    work::put(work::BUOYANCY, at + 3u, bitcast<u32>(own.wet_volume));
    if own.inertia <= 0.0 {
        return;
    }

    // What acts along gravity is spread over the substeps as that is, so that a floater at rest has no speed.
    let inverse_mass = 1.0 / (mass + own.inertia);
    let has_gravity = params.gravity.y < -1e-3;
    let borne = select(0.0, own.force.y / params.gravity.y, has_gravity);
    solved.inverse_mass = inverse_mass;
    solved.gravity_scale = (solved.gravity_scale * mass + borne) * inverse_mass;
    let linear = solved.linear + (own.force - params.gravity * borne) * (inverse_mass * time);
    solved.linear = linear;
    solved.free_linear = linear;

    let bare = symmetric(solved.inverse_inertia_diagonal, vec3f(solved.inverse_inertia_xy, solved.inverse_inertia_yz, solved.inverse_inertia_zx));
    let sum = math::diagonal(vec3f(1.0)) + bare * symmetric(own.turning, own.products);
    let scaled = sum * (1.0 / (sum[0].x + sum[1].y + sum[2].z));
    let rows = mat3x3f(cross(scaled[1], scaled[2]), cross(scaled[2], scaled[0]), cross(scaled[0], scaled[1]));
    let inverse = transpose(rows) * bare * (1.0 / dot(sum[0], rows[0]));
    solved.inverse_inertia_diagonal = vec3f(inverse[0].x, inverse[1].y, inverse[2].z);
    solved.inverse_inertia_xy = inverse[0].y;
    solved.inverse_inertia_yz = inverse[1].z;
    solved.inverse_inertia_zx = inverse[2].x;
    let angular = solved.angular + inverse * own.torque * time;
    solved.angular = angular;
    solved.free_angular = angular;
}

fn symmetric(diagonal: vec3f, products: vec3f) -> mat3x3f {
    return mat3x3f(diagonal.x, products.x, products.z, products.x, diagonal.y, products.y, products.z, products.y, diagonal.z);
}

// Writes the body's flags, and tells the host if it has gone in, out, under or up.
fn note(body: u32, signs: u32, share: f32, water: u32, centre: vec3f, is_balanced: bool) {
    let old = motions[body].flags;
    var flags = old & ~bodies::BODY_IN_WATER;
    if (signs & lift::SOAK_WET) != 0u {
        let is_under = (signs & select(lift::SOAK_SHALLOW | lift::SOAK_EXPOSED, lift::SOAK_EXPOSED, (old & bodies::BODY_SUNK) != 0u)) == 0u;
        flags |= bodies::BODY_WET | (old & bodies::BODY_SWAMPED) | select(0u, bodies::BODY_SUNK, is_under);
        flags |= select(0u, bodies::BODY_AFLOAT, is_balanced && (signs & lift::SOAK_MOVING) == 0u);
        flags |= (water << bodies::WATER_SHIFT) | (u32(round(saturate(share) * bodies::WHOLE_SHARE)) << bodies::SHARE_SHIFT);
    }
    if (signs & lift::SOAK_FLOODING) != 0u {
        motions[body].calm = min(motions[body].calm, 0);
    }
    motions[body].flags = flags;
    if ((old ^ flags) & (bodies::BODY_WET | bodies::BODY_SUNK)) != 0u {
        notices::post_words(notices::NOTICE_WETTED, body, flags, old, bitcast<vec3u>(solver_bodies[body].centre + centre), bitcast<vec3u>(solver_bodies[body].linear));
    }
}
