// What water does to an item, which is too small to feel ripples or to make them.
import package::state::items;
import package::state::params::params;
import package::state::water::{NO_WATER, waters};
import package::water::{lift, surface};
import package::weather::wind;

// Besides its drag, a wet item loses its speed at this rate, in 1/s.
const SWIMMING_DAMPING = 3.0;

struct Dip {
    // The share of its height that is under water.
    share: f32,
    // What water that it could displace weighs, in its own weights.
    lightness: f32,
    flow: vec3f,
    density: f32,
}

fn dip_of(slot: u32, middle: vec3f) -> Dip {
    let half = items::extents(slot).y;
    let water = surface::water_at(middle, half);
    if water == NO_WATER {
        return Dip();
    }
    let local = surface::waves_at(water, middle, 0.0, 0.0);
    let density = waters.all[water].density;
    return Dip(saturate(0.5 + 0.5 * (local.height - middle.y) / half), density * items::items[slot].bulk, local.flow, density);
}

// Whether the water would lift it off something there.
fn lifts_off(slot: u32, middle: vec3f) -> bool {
    let dip = dip_of(slot, middle);
    return dip.share * dip.lightness > 1.0;
}

// The velocity a step later. Its stiffness is taken implicitly, as for bodies.
fn swum(slot: u32, dip: Dip, velocity: vec3f) -> vec3f {
    let time = params.step_time;
    let passing = velocity - dip.flow;
    let stiffness = select(0.0, -params.gravity.y * dip.lightness * 0.5 / items::extents(slot).y, dip.share < 1.0);
    let drag = 0.5 * dip.density * items::items[slot].drag / wind::DRAG_PER_AREA * length(passing) * sqrt(dip.share);
    let damping = (drag + SWIMMING_DAMPING * (1.0 + dip.share * dip.lightness)) * time + vec3f(0.0, max(stiffness, 0.0) * time * time, 0.0);
    let added = 1.0 + lift::ADDED_SHARE * dip.share * dip.lightness;
    return dip.flow + (passing * added + params.gravity * ((1.0 - dip.share * dip.lightness) * time)) / (added + damping);
}
