// Makes rebounds harmless, and tells each bouncing body what it has hit.
// One thread per contact; it writes only that contact, and adds to sums in fixed point.
import package::colouring::sort;
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::state::{colliders, work};
import package::state::bouncers::{BOUNCE_NONE, bouncers, is_rebounding};
import package::state::contacts::{edges, forget_approach, pairs};
import package::state::params::params;
import package::state::solver::{Anchor, TILE_SIZE, constraints, solver_bodies};

const SUM_UNITS = 4096.0;
// These keep the sums from overflowing, in m/s.
const MOST_WEIGHT = 50.0;
const FASTEST_SURFACE = 100.0;

// Before the sweeps.
@compute @workgroup_size(GROUP_SIZE)
fn soften_rebounds(thread: Thread) {
    for (var i = thread.id.x; i < work::count(work::CONTACTS); i += stride(thread)) {
        if !sort::is_solved_contact(i) {
            continue;
        }
        let tile = &constraints[sort::place_of(i) / TILE_SIZE];
        let lane = sort::place_of(i) % TILE_SIZE;
        let moved = vec2f(f32(is_rebounding(tile.a[lane].body)), f32(is_rebounding(tile.b[lane].body)));
        if any(moved != vec2f()) {
            let response = &tile.response[lane];
            let lightness = dot(moved, vec2f(solver_bodies[tile.a[lane].body].inverse_mass, solver_bodies[tile.b[lane].body].inverse_mass));
            response.scales = pack2x16float(moved);
            response.compliance = math::side(response.compliance) * params.softness * lightness;
            response.grip = 0u;
            response.yield_impulse = select(colliders::UNYIELDING, 0.0, response.yield_impulse == 0.0);
            tile.friction[lane] = vec4f();
            tile.extras[lane].rolling = vec2f();
            tile.extras[lane].rebound = vec2u();
        }
    }
}

// After them, and before anything reports on the contact.
@compute @workgroup_size(GROUP_SIZE)
fn gather_hits(thread: Thread) {
    for (var i = thread.id.x; i < work::count(work::CONTACTS); i += stride(thread)) {
        if !sort::is_solved_contact(i) {
            continue;
        }
        let slot = work::item(work::CONTACTS, i);
        let tile = &constraints[sort::place_of(i) / TILE_SIZE];
        let lane = sort::place_of(i) % TILE_SIZE;
        let impulse = tile.friction[lane].w;
        let normal = math::axes(tile.frame[lane])[2];
        if impulse > 0.0 {
            note_hit(tile.a[lane].body, -normal, impulse, tile.b[lane], pairs[edges[slot].pair].b);
            note_hit(tile.b[lane].body, normal, impulse, tile.a[lane], pairs[edges[slot].pair].a);
        }
        if is_rebounding(tile.a[lane].body) || is_rebounding(tile.b[lane].body) {
            forget_approach(slot);
            tile.friction[lane].w = 0.0;
            tile.pushes[lane] = vec4f();
        }
    }
}

fn add(body: u32, first: u32, amount: vec3f) {
    let units = vec3i(round(amount * SUM_UNITS));
    atomicAdd(&bouncers[body].sums[first], units.x);
    atomicAdd(&bouncers[body].sums[first + 1u], units.y);
    atomicAdd(&bouncers[body].sums[first + 2u], units.z);
}

fn note_hit(body: u32, normal: vec3f, impulse: f32, other: Anchor, collider: u32) {
    if bouncers[body].thrown.phase != BOUNCE_NONE {
        let weight = clamp(impulse * solver_bodies[body].inverse_mass, 0.05, MOST_WEIGHT);
        let surface = solver_bodies[other.body].linear + cross(solver_bodies[other.body].angular, other.arm);
        add(body, 0u, normal * weight);
        add(body, 3u, math::limited(surface, FASTEST_SURFACE) * weight);
        atomicAdd(&bouncers[body].sums[6], i32(weight * SUM_UNITS));
        atomicOr(&bouncers[body].sums[7], i32(colliders::has_trait(collider, colliders::TRAIT_ABSORBS)));
    }
}
