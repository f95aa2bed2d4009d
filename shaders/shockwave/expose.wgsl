// Gives each collider what a blast has for it, once, when the wave has passed.
// One thread per collider; it writes only that collider's exposure.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::reports::damage::RESISTED_SHARE;
import package::shapes::triangles;
import package::shockwave::{curve, loading, obstacles, sample};
import package::shockwave::loading::Push;
import package::state::{air, colliders, notices, work};
import package::state::air::{Dose, MOST_BLASTS, NO_GRID, blasts, exposures};
import package::state::colliders::placements;
import package::state::params::params;
import package::structure::bearing;

// A wave in a corridor can be this many times as fast as in the open.
const CHANNELLING = 3.0;
// How much harder a face that meets a wave is pushed; less where the grid has part of that already.
const REFLECTION = 2.0;
const REFLECTION_IN_GRID = 1.3;
// The host is not told of a weaker wave on an element than this, in Pa.
const LEAST_LOAD = 100.0;
// Under the radius rule, a thrown thing gets 1 m/s for this much power, and goes up by this share of that.
const POWER_PER_SPEED = 30.0;
const LIFT = 0.35;
// It goes no faster than would carry it about a third of the radius at a power of 1000, so that it stays in the ruins.
const FLIGHT_SHARE = 4.5e-4;
// One that is not thrown is shifted at this share of the speed.
const SHIFT_SHARE = 0.2;

// All that a collider has to tell in one step.
struct Tidings {
    impulse: vec3f,
    damage: f32,
    // Under the radius rule: the power, after its roll, the blast, and how far that is.
    // Without a power, `extent` is how long the pulse lasted.
    power: f32,
    blast: u32,
    extent: f32,
    is_lit: bool,
    is_worth_telling: bool,
}

// A bit for each.
fn live_blasts() -> u32 {
    var live = 0u;
    for (var blast = 0u; blast < MOST_BLASTS; blast++) {
        live |= select(0u, 1u << blast, blasts.all[blast].is_live != 0u);
    }
    return live;
}

// A cube is pushed by what its items get.
@compute @workgroup_size(GROUP_SIZE)
fn expose_colliders(thread: Thread) {
    let live = live_blasts();
    for (var slot = thread.id.x; slot < work::unless_halted(params.collider_slots); slot += stride(thread)) {
        if colliders::colliders[slot].body != 0u && !colliders::has_trait(slot, colliders::TRAIT_CUBE) {
            expose(slot, live);
        }
    }
}

fn expose(slot: u32, live: u32) {
    let exposure = &exposures[slot];
    let is_other = any(exposure.id != colliders::colliders[slot].id);
    if is_other {
        exposures[slot] = Dose();
        exposure.id = colliders::colliders[slot].id;
    }
    var tidings = Tidings();
    var has_told = false;
    for (var left = live; left != 0u; left &= left - 1u) {
        let blast = firstTrailingBit(left);
        let source = &blasts.all[blast];
        let range = distance(placements[slot].position, source.position);
        if params.step == source.followed_from {
            begin(slot, blast, range);
        } else if triangles::is_surface(placements[slot].flags) {
            // A heightfield tells of one crater a step, so that its notices have a bound.
            if (exposure.reached & (1u << blast)) == 0u && !is_other && !has_told {
                let place = math::unrotate(placements[slot].rotation, source.position - placements[slot].position);
                notices::post_vectors(notices::NOTICE_CRATER, slot, blast, vec2i(), place, vec3f());
                has_told = true;
                exposure.reached |= 1u << blast;
            }
            exposure.reached |= select(0u, 1u << blast, is_other);
        } else if is_other && air::air.times[blast] > curve::arrival(blast, range) {
            // It has come into being behind the front, perhaps as a piece of what that broke.
            exposure.reached |= 1u << blast;
        } else if (exposure.reached & (1u << blast)) == 0u {
            let soonest = curve::arrival(blast, max(range - length(placements[slot].half), 0.0));
            if CHANNELLING * air::air.times[blast] >= soonest && reach(slot, blast, range, &tidings) {
                exposure.reached |= 1u << blast;
            }
        }
    }
    if tidings.is_worth_telling {
        let impulse = bearing::in_structure(slot, tidings.impulse);
        notices::post_vectors(notices::NOTICE_BLASTED, slot, tidings.blast, vec2i(), impulse, vec3f(tidings.damage, tidings.power, tidings.extent));
    }
    if tidings.is_lit {
        notices::post_vectors(notices::NOTICE_IGNITED, slot, 0u, vec2i(), placements[slot].position, vec3f());
    }
}

fn begin(slot: u32, blast: u32, range: f32) {
    let source = &blasts.all[blast];
    let placement = placements[slot];
    let is_passed = source.time > curve::arrival(blast, range);
    let is_dug = !colliders::has_trait(slot, colliders::TRAIT_PILE) && colliders::shape_of(placement.flags) == colliders::SHAPE_HEIGHTFIELD && source.radius > 0.0 && source.time == 0.0;
    let is_inert = (triangles::is_surface(placement.flags) && !is_dug) || (placement.flags & colliders::COLLIDER_SENSOR) != 0u;
    exposures[slot].reached = (exposures[slot].reached & ~(1u << blast)) | select(0u, 1u << blast, is_passed || is_inert);
    if source.grid != NO_GRID {
        exposures[slot].breached[source.grid] = 0u;
    }
}

// Says whether the wave has passed.
fn reach(slot: u32, blast: u32, range: f32, tidings: ptr<function, Tidings>) -> bool {
    let source = &blasts.all[blast];
    let placement = placements[slot];
    let breached = select(0u, exposures[slot].breached[source.grid % air::MOST_GRIDS], source.grid != NO_GRID);
    let is_wall = obstacles::is_wall(slot, source.cell) && breached == 0u;
    let is_seen_by_grid = is_wall && sample::is_in_grid(blast, placement.position) && 2.0 * math::median(placement.half) >= source.cell;
    var push = Push();
    if is_seen_by_grid {
        push = loading::as_a_wall(blast, placement);
        if !push.is_complete {
            return false;
        }
    }
    let face = loading::face_towards(placement, source.position);
    let point = placement.position + face.xyz * select(0.0, face.w + 0.02 * min(source.cell, 1.0), is_wall || colliders::is_bonded(slot));
    let reading = sample::at(blast, point, slot, is_seen_by_grid);
    if !is_seen_by_grid {
        push = loading::in_the_open(blast, placement, reading, select(REFLECTION, REFLECTION_IN_GRID, is_wall && reading.is_in_grid));
        if colliders::is_bonded(slot) {
            // Its other faces are covered by its neighbours.
            push.impulse = face.xyz * dot(push.impulse, face.xyz);
        }
    }
    if !push.is_complete || !curve::acts_towards(blast, placement.position - source.position) {
        return push.is_complete;
    }

    let exposure = &exposures[slot];
    let luck = math::hash_pair(exposure.id.x, exposure.id.y);
    let noise = 1.0 + source.noise * (2.0 * curve::roll(blast, luck, 0u) - 1.0);
    let heat = select(0.0, noise * curve::heat(blast, distance(point, source.position)), reading.is_exposed);
    exposure.peak = max(exposure.peak, push.peak);
    exposure.impulse += push.wave_impulse;
    exposure.heat += heat;
    exposure.radiation += curve::radiation(blast, range);
    tidings.is_lit |= heat >= curve::IGNITING_HEAT && (placement.flags & colliders::COLLIDER_FLAMMABLE) != 0u;

    let is_element = (placement.flags & colliders::COLLIDER_ELEMENT) != 0u;
    if source.radius > 0.0 {
        let power = select(0.0, noise * curve::power(blast, range), reading.is_exposed);
        let rolled = power * (0.75 + 0.25 * curve::roll(blast, luck, 1u));
        push.impulse = colliders::own_mass(slot) * throw_velocity(blast, placement.body, select(0.0, power, range <= source.radius), reading.direction);
        push.twist = cross(placement.half * (curve::roll(blast, luck, 3u) - 0.5), push.impulse);
        if rolled > tidings.power {
            tidings.power = rolled;
            tidings.blast = blast;
            tidings.extent = range;
        }
        let pressure = obstacles::breaking_pressure(slot);
        tidings.is_worth_telling |= power > 0.0 && select(pressure > 0.0 && pressure < obstacles::FRAGILE, is_element || pressure > 0.0, range <= source.radius);
    } else {
        tidings.damage += max(obstacles::damage_share(slot, push.peak, push.wave_impulse), f32(breached != 0u && obstacles::breaking_pressure(slot) > 0.0));
        tidings.extent = select(tidings.extent, 2.0 * push.wave_impulse / max(push.peak, 1e-9), tidings.power == 0.0);
        tidings.is_worth_telling |= tidings.damage >= RESISTED_SHARE || (colliders::is_bonded(slot) && push.peak > LEAST_LOAD);
    }
    tidings.impulse += push.impulse;
    if (placement.flags & colliders::COLLIDER_DYNAMIC) != 0u {
        exposure.push += push.impulse;
        exposure.twist += push.twist;
    }
    return true;
}

// The colliders of one body share its `luck`.
fn throw_velocity(blast: u32, luck: u32, power: f32, direction: vec3f) -> vec3f {
    let is_thrown = curve::roll(blast, luck, 2u) * blasts.all[blast].throwing_power < power;
    let up = -math::direction_or(params.gravity, vec3f());
    let outward = math::direction_or(direction - up * min(dot(direction, up), 0.0), up);
    let speed = min(power / POWER_PER_SPEED, sqrt(FLIGHT_SHARE * power * blasts.all[blast].radius * max(length(params.gravity), 1.0)));
    return select(SHIFT_SHARE * outward, outward + LIFT * up, is_thrown) * speed;
}
