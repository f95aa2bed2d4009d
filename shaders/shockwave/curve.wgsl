// A blast in free air, after Kinney and Graham, and the radius rule's figures.
import package::common::math;
import package::state::air::{AIR_PRESSURE, blasts};

// Of 1 kg of TNT, in J.
const TNT_ENERGY = 4.184e6f;
const SOUND_SPEED = 340.3f;
// In m for 1 kg. The curves are held at their values here closer in.
const NEAREST = 0.15;
// The impulse of a charge in an ideal gas, which is what the grid has, as a share of the measured one.
const IDEAL_SHARE = 0.86;
// The share of a blast's energy that it radiates, and what sets wood alight, in J/m².
const HEAT_SHARE = 0.3;
const IGNITING_HEAT = 5e4;

fn scaled(blast: u32, distance: f32) -> f32 {
    return clamp(distance / blasts.all[blast].scale, NEAREST, 1e5);
}

fn peak(blast: u32, distance: f32) -> f32 {
    let z = scaled(blast, distance);
    let terms = vec3f(z) / vec3f(0.048, 0.32, 1.35);
    let roots = sqrt(1.0 + terms * terms);
    return AIR_PRESSURE * 808.0 * (1.0 + z * z / 20.25) / (roots.x * roots.y * roots.z);
}

fn impulse(blast: u32, distance: f32) -> f32 {
    let z = scaled(blast, distance);
    let above = sqrt(1.0 / (z * z * z * z) + 1.0 / (0.23 * 0.23 * 0.23 * 0.23));
    return IDEAL_SHARE * 6.7 * above / pow(1.0 + z * z * z / (1.55 * 1.55 * 1.55), 1.0 / 3.0) * blasts.all[blast].scale;
}

// A fit to the time that a shock of that peak takes.
fn arrival(blast: u32, distance: f32) -> f32 {
    let z = min(distance / blasts.all[blast].scale, 1e8);
    let lead = 0.47 * log(1.0 + 1.8 * z + 11.4 * z * z * z / (z * z + 3.2));
    return (z - lead) * blasts.all[blast].scale / SOUND_SPEED;
}

// How far the shock has come by then. Its lead on sound grows so slowly that a few rounds find it.
fn front(blast: u32, time: f32) -> f32 {
    var distance = 0.0;
    for (var round = 0; round < 16; round++) {
        distance += (time - arrival(blast, distance)) * SOUND_SPEED;
    }
    return distance;
}

// Under the radius rule, wood catches fire as far out as the second zone reaches.
fn heat(blast: u32, distance: f32) -> f32 {
    let z = scaled(blast, distance);
    let own = &blasts.all[blast];
    let reach = own.zones[2].x * own.radius / (z * own.scale);
    return select(HEAT_SHARE * TNT_ENERGY * own.scale / (12.566 * z * z), IGNITING_HEAT * reach * reach, own.radius > 0.0);
}

fn radiation(blast: u32, distance: f32) -> f32 {
    let own = &blasts.all[blast];
    return own.radiation * exp2(-min(distance / max(own.radiation_halving * own.radius, 1e-9), 120.0));
}

fn power(blast: u32, distance: f32) -> f32 {
    let own = &blasts.all[blast];
    let share = distance / max(own.radius, 1e-9);
    var found = 0.0;
    for (var zone = 5; zone > 0; zone--) {
        let inner = own.zones[zone - 1].xy;
        let outer = own.zones[zone].xy;
        found = select(found, mix(inner.y, outer.y, (share - inner.x) / (outer.x - inner.x)), share <= outer.x);
    }
    return found;
}

// From 0 to 1, the same for one blast, thing and purpose.
fn roll(blast: u32, thing: u32, purpose: u32) -> f32 {
    return math::share_of(math::hash_pair(math::hash_pair(blasts.all[blast].seed, purpose), thing));
}

// Straight above and below a blast, every direction counts.
fn acts_towards(blast: u32, offset: vec3f) -> bool {
    let is_plumb = offset.x == 0.0 && offset.z == 0.0;
    let sector = u32(atan2(offset.x, select(-offset.z, 1.0, is_plumb)) * 1.27324 + 8.5) & 7u;
    return is_plumb || (blasts.all[blast].sectors & (1u << sector)) != 0u;
}
