// The surface of a body of water at a point: its level, its wind waves and its ripples.
import package::state::water::{HIGHEST_RIPPLE, NO_WATER, WAVE_COUNT, ripples, waters};

struct WaterSurface {
    height: f32,
    // Along x and z.
    slope: vec2f,
    // Of the water at the point, in m/s.
    flow: vec3f,
}

// The highest water that something at `point` can reach, which spans `extent` up and down from it. So no two count it.
fn water_at(point: vec3f, extent: f32) -> u32 {
    var found = NO_WATER;
    var highest = -1e30;
    for (var index = 0u; index < waters.count; index++) {
        let water = &waters.all[index];
        let is_over = all(point.xz >= water.lower) && all(point.xz <= water.upper) && point.y > water.bottom;
        let wins = is_over && point.y - extent < water.level + water.swell + HIGHEST_RIPPLE && water.level > highest;
        found = select(found, index, wins);
        highest = select(highest, water.level, wins);
    }
    return found;
}

// Waves that are shorter than a thing of this `reach` fade out, as do all with depth. `later` is in s.
fn waves_at(index: u32, point: vec3f, reach: f32, later: f32) -> WaterSurface {
    let water = &waters.all[index];
    var surface = WaterSurface(water.level, vec2f(), water.current);
    if water.swell > 0.0 {
        let depth = max(water.level - point.y - reach, 0.0);
        for (var which = 0u; which < WAVE_COUNT; which++) {
            let wave = water.waves[which];
            let frequency = water.frequencies[which];
            let phase = 6.2831853 * (fract(dot(wave.xy, point.xz) + wave.w - 0.15915494 * frequency * later) - 0.5);
            let number = 6.2831853 * length(wave.xy);
            let amplitude = wave.z * exp(-number * (depth + number * reach * reach / 6.0));
            let rise = amplitude * cos(phase);
            let height = amplitude * sin(phase);
            let way = normalize(wave.xy);
            surface.height += height;
            surface.slope += way * (number * rise);
            surface.flow += vec3f(way.x * height, -rise, way.y * height) * frequency;
        }
    }
    return surface;
}

// In cells, from the middle of the first.
fn place_in_ripples(index: u32, point: vec3f) -> vec2f {
    return (point.xz - waters.all[index].corner) / waters.all[index].cell;
}

fn with_ripples(waves: WaterSurface, index: u32, point: vec3f) -> WaterSurface {
    let cells = waters.all[index].cells;
    let place = place_in_ripples(index, point);
    if any(place < vec2f()) || any(place >= vec2f(cells) - 1.0) || waters.all[index].is_new != 0u {
        return waves;
    }
    let first = waters.all[index].first + u32(place.y) * cells.x + u32(place.x);
    let near = vec2f(ripples[first].height, ripples[first + 1u].height);
    let far = vec2f(ripples[first + cells.x].height, ripples[first + cells.x + 1u].height);
    let share = fract(place);
    let across = mix(near, far, share.y);
    let slope = vec2f(across.y - across.x, mix(far.x - near.x, far.y - near.y, share.x)) / waters.all[index].cell;
    return WaterSurface(waves.height + mix(across.x, across.y, share.x), waves.slope + slope, waves.flow);
}
