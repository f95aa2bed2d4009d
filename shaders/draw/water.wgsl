// What a host's shaders need to draw water straight from the engine's buffers.
import package::state::water::{NO_WATER, waters};
import package::water::surface;

// The height of a water's surface over a point, then its slope along x and z. Waves that are shorter
// than `detail`, in m, fade out. `blend` runs from the previous step, at 0, to the current one, at 1.
fn riprap_water(index: u32, place: vec2f, detail: f32, blend: f32) -> vec3f {
    let point = vec3f(place.x, waters.all[index].level, place.y);
    let found = surface::with_ripples(surface::waves_at(index, point, detail, (blend - 1.0) * waters.step_time), index, point);
    return vec3f(found.height, found.slope);
}

fn riprap_water_bounds(index: u32) -> vec4f {
    return vec4f(waters.all[index].lower, waters.all[index].upper);
}

fn riprap_water_depth(point: vec3f) -> f32 {
    let index = surface::water_at(point, 0.0);
    if index == NO_WATER {
        return 0.0;
    }
    return max(waters.all[index].level - point.y, 0.0);
}
