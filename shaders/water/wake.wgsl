// Wakes the sleepers that water is about to move, and applies the rule of weight per area.
// Threads write only their own body's flags, or set bits and add to sums of integers.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::shockwave::kick;
import package::state::{bodies, colliders, work};
import package::state::bodies::motions;
import package::state::colliders::placements;
import package::state::params::params;
import package::state::water::{NO_WATER, waters};
import package::water::{float, ripple, surface};

// A ripple of this height, in m, wakes what it meets.
const WAKING_HEIGHT = 0.01;
// Weight is counted in squares of 1 m, in two tables that few squares share, and judged over three by three of them.
const CROWD_WORDS = 65536u;
const CROWD_AREA = 9.0;
const CROWD_UNITS = 64.0;
// What has sunk comes up again below this share of the limit.
const SPREAD_SHARE = 0.85;

// One thread per collider.
@compute @workgroup_size(GROUP_SIZE)
fn wake_floaters(thread: Thread) {
    let count = work::unless_halted(select(0u, params.collider_slots, waters.has_changed != 0u || ripple::are_live()));
    for (var slot = thread.id.x; slot < count; slot += stride(thread)) {
        let body = colliders::colliders[slot].body;
        if !bodies::is_sleeper(motions[body].flags) {
            continue;
        }
        let placement = placements[slot];
        let water = float::water_of(placement);
        var is_moved = waters.has_changed != 0u && (motions[body].flags & bodies::BODY_WET) != 0u;
        if water != NO_WATER {
            let own = &waters.all[water];
            let extent = (math::absolute(math::axes(placement.rotation)) * placement.half).y;
            let ripple = surface::with_ripples(surface::WaterSurface(), water, placement.position).height;
            is_moved |= own.is_changed != 0u && placement.position.y - extent < own.level + own.swell;
            is_moved |= abs(ripple) > WAKING_HEIGHT && abs(placement.position.y - own.level - ripple) < extent;
        }
        if is_moved {
            kick::wake(body);
        }
    }
}

fn crowd_word(square: vec2i, water: u32, table: u32) -> u32 {
    let key = math::hash_pair(math::hash_pair(bitcast<u32>(square.x), bitcast<u32>(square.y)), 2u * water + table);
    return work::address(work::CROWDS, table * (CROWD_WORDS / 2u) + key % (CROWD_WORDS / 2u));
}

@compute @workgroup_size(GROUP_SIZE)
fn clear_crowds(thread: Thread) {
    for (var word = thread.id.x; word < work::unless_halted(CROWD_WORDS); word += stride(thread)) {
        work::put(work::CROWDS, word, 0u);
    }
}

// One thread per collider. Of one that is wider than the area, only its share counts.
@compute @workgroup_size(GROUP_SIZE)
fn weigh_crowds(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.collider_slots); slot += stride(thread)) {
        let placement = placements[slot];
        let water = float::water_of(placement);
        if (placement.flags & colliders::COLLIDER_DYNAMIC) != 0u && water != NO_WATER {
            let mass = colliders::own_mass(slot) * min(CROWD_AREA / colliders::outline_area(placement, vec3f(0.0, 1.0, 0.0)), 1.0);
            for (var table = 0u; table < 2u; table++) {
                atomicAdd(&work::work.words[crowd_word(vec2i(floor(placement.position.xz)), water, table)], u32(min(mass, 1e6) * CROWD_UNITS));
            }
        }
    }
}

// One thread per body.
@compute @workgroup_size(GROUP_SIZE)
fn swamp_crowds(thread: Thread) {
    for (var body = thread.id.x; body < work::unless_halted(params.body_slots); body += stride(thread)) {
        let flags = motions[body].flags;
        if !bodies::has(flags, bodies::BODY_ALIVE | bodies::BODY_WET) {
            continue;
        }
        let water = bodies::water_of(flags);
        let middle = vec2i(floor(bodies::centre_of_mass(bodies::poses[body], bodies::masses[body].centre).xz));
        var weight = 0.0;
        for (var index = 0; index < 9; index++) {
            let square = middle + vec2i(index % 3, index / 3) - 1;
            weight += f32(min(atomicLoad(&work::work.words[crowd_word(square, water, 0u)]), atomicLoad(&work::work.words[crowd_word(square, water, 1u)])));
        }
        let was_swamped = (flags & bodies::BODY_SWAMPED) != 0u;
        let limit = waters.all[water].most_load * select(1.0, SPREAD_SHARE, was_swamped);
        if (limit > 0.0 && weight > limit * CROWD_AREA * CROWD_UNITS) != was_swamped {
            motions[body].flags = flags ^ bodies::BODY_SWAMPED;
            kick::wake(body);
        }
    }
}
