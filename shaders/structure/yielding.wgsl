// Lets an element give way to a blow that its bonds cannot hold, in the step of the blow.
// One thread per contact; it writes only that constraint.
import package::colouring::sort;
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::reports::damage::{DAMAGE_SHARE, RESISTED_SHARE};
import package::state::{colliders, work};
import package::state::colliders::{COLLIDER_BONDED, COLLIDER_DYNAMIC, COLLIDER_GAVE_WAY, COLLIDER_KINEMATIC, UNYIELDING, placements};
import package::state::contacts::{Pair, approach_of, edges, manifolds, pairs};
import package::state::solver::{TILE_SIZE, constraints, solver_bodies};
import package::structure::bearing;

// Slower blows, in m/s, are left to the statics.
const YIELD_SPEED = 2.0;

struct Weakness {
    // Or 0, if neither side can give way.
    collider: u32,
    // What its bonds take first, in N s.
    impulse: f32,
}

// Per axis of an element, the force along a direction in the world that tears it out that way.
fn holds_of(slot: u32, direction: vec3f) -> vec3f {
    let limits = colliders::colliders[slot].limits.xyz;
    let own = math::unrotate(placements[slot].rotation, direction);
    let holds = bitcast<vec3f>(select(limits << vec3u(16u), limits & vec3u(0xffff0000u), own > vec3f()));
    return select(vec3f(UNYIELDING), holds / max(abs(own), vec3f(1e-4)), colliders::is_bonded(slot));
}

// The part of a push that is along the element's way out. Its neighbours take the rest.
fn carried_off(slot: u32, direction: vec3f) -> vec3f {
    let way = math::largest_axis(-holds_of(slot, direction));
    return math::rotate(colliders::colliders[slot].rotation, way * math::unrotate(placements[slot].rotation, direction));
}

// An element of a loose part would sink into what it lands on, so it only gives way to a single moving body.
fn may_yield(own: u32, other: u32) -> bool {
    let is_shot = (placements[other].flags & (COLLIDER_DYNAMIC | COLLIDER_KINEMATIC)) != 0u && !colliders::is_bonded(other);
    return colliders::is_bonded(own) && ((placements[own].flags & COLLIDER_DYNAMIC) == 0u || is_shot);
}

fn weakness_of(pair: Pair, normal: vec3f) -> Weakness {
    let holds = vec2f(math::smallest(holds_of(pair.a, -normal)), math::smallest(holds_of(pair.b, normal)));
    let own = select(pair.b, pair.a, holds.x < holds.y);
    return Weakness(select(0u, own, may_yield(own, pair.a + pair.b - own)), min(holds.x, holds.y) * bearing::blow_time(pair.a, pair.b));
}

@compute @workgroup_size(GROUP_SIZE)
fn limit_contacts(thread: Thread) {
    let count = work::count(work::CONTACTS);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        if sort::is_solved_contact(i) {
            limit(work::item(work::CONTACTS, i), sort::place_of(i));
        }
    }
}

fn limit(slot: u32, place: u32) {
    let pair = pairs[edges[slot].pair];
    let either = colliders::colliders[pair.a].flags | colliders::colliders[pair.b].flags;
    let tile = &constraints[place / TILE_SIZE];
    let lane = place % TILE_SIZE;
    if (either & COLLIDER_GAVE_WAY) != 0u {
        tile.response[lane].yield_impulse = 0.0;
        tile.pushes[lane] = vec4f();
        tile.friction[lane] = vec4f();
    } else if (either & COLLIDER_BONDED) != 0u && approach_of(slot) > YIELD_SPEED {
        let weakness = weakness_of(pair, math::axes(tile.frame[lane])[2]);
        let striker = select(tile.a[lane].body, tile.b[lane].body, weakness.collider == pair.a);
        if weakness.collider != 0u {
            give_way(slot, place, weakness, pair.a + pair.b - weakness.collider, solver_bodies[striker].inverse_mass);
        }
    }
}

fn give_way(slot: u32, place: u32, weakness: Weakness, striker: u32, inverse_mass: f32) {
    let tile = &constraints[place / TILE_SIZE];
    let lane = place % TILE_SIZE;
    let approach = approach_of(slot);
    var hold = weakness.impulse;
    var mass = colliders::own_mass(weakness.collider);
    // Of an element that the blow shatters, only the plug in the striker's way must be brought up to speed.
    let shattering = colliders::least_damage(weakness.collider) / (RESISTED_SHARE * DAMAGE_SHARE * approach);
    if shattering * (inverse_mass + 1.0 / mass) < approach && !colliders::is_bonded(striker) {
        let normal = math::axes(tile.frame[lane])[2];
        hold = shattering;
        mass *= min(outline_area(striker, normal) / outline_area(weakness.collider, normal), 1.0);
    }
    if approach > hold * inverse_mass && hold < manifolds[slot].yield_impulse {
        tile.response[lane].yield_impulse = -hold;
        tile.response[lane].grip = bitcast<u32>(mass);
        tile.extras[lane].rebound = vec2u();
    }
}

fn outline_area(slot: u32, direction: vec3f) -> f32 {
    return colliders::outline_area(placements[slot], direction);
}
