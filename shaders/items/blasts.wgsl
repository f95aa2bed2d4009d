// Tells the host what a wave does to each item, once it has passed. One thread per item; it writes only that item.
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::shockwave::{curve, expose, sample};
import package::state::{air, items, notices, work};
import package::state::air::blasts;
import package::state::params::params;
import package::weather::wind;

// A slower kick than this, in m/s, moves nothing.
const LEAST_KICK = 0.3f;
// Walls and corridors can make a wave this many times as strong as it is in the open.
const MOST_GAIN = 8.0;

@compute @workgroup_size(GROUP_SIZE)
fn blast_items(thread: Thread) {
    let live = expose::live_blasts();
    for (var slot = thread.id.x; slot < work::unless_halted(params.chores.item_slots); slot += stride(thread)) {
        if items::exists(slot) {
            strike(slot, live);
        }
    }
}

fn strike(slot: u32, live: u32) {
    let item = &items::items[slot];
    let speed_per_impulse = expose::REFLECTION * item.drag / wind::DRAG_PER_AREA;
    var kick = vec3f();
    var blow = 0.0;
    var heat = 0.0;
    for (var left = live; left != 0u; left &= left - 1u) {
        let blast = firstTrailingBit(left);
        let source = &blasts.all[blast];
        let range = distance(item.place, source.position);
        let bit = 1u << blast;
        if params.step == source.followed_from {
            let is_felt = MOST_GAIN * speed_per_impulse * curve::impulse(blast, range) > LEAST_KICK || curve::heat(blast, range) >= curve::IGNITING_HEAT;
            let is_near = select(is_felt, range <= source.radius, source.radius > 0.0);
            item.reached = (item.reached & ~bit) | select(bit, 0u, is_near && source.time <= curve::arrival(blast, range));
        } else if (item.reached & bit) == 0u && expose::CHANNELLING * air::air.times[blast] >= curve::arrival(blast, range) {
            let reading = sample::at(blast, item.place, 0u, false);
            if reading.is_complete {
                item.reached |= bit;
                let power = select(0.0, curve::power(blast, range), reading.is_exposed);
                let speed = select(speed_per_impulse * reading.impulse, power / expose::POWER_PER_SPEED, source.radius > 0.0);
                kick += select(reading.direction * speed, expose::throw_velocity(blast, slot, power, reading.direction), source.radius > 0.0);
                blow = max(blow, speed);
                heat += select(0.0, curve::heat(blast, range) / curve::IGNITING_HEAT, reading.is_exposed);
            }
        }
    }
    if max(blow, length(kick)) >= LEAST_KICK || heat >= 1.0 {
        items::post(notices::NOTICE_ITEM_STRUCK, slot, 0u, kick, blow, heat);
    }
}
