// The patterns of materials. Each gives a factor for a colour, which fades to an even one where a pixel is too coarse.

// `Finish` in `picture/finish.rs`.
const PLAIN = 0u;
const BRICK = 1u;
const WOOD = 2u;
const STONE = 3u;
const GLASS = 4u;
const METAL = 5u;
const TILES = 6u;
const PAVING = 7u;
const EARTH = 8u;
// In m.
const PEBBLE_SIZE = 0.16;

// How much of a pixel a line covers, where `distance` is from the line's middle.
fn line_cover(distance: f32, half_width: f32, pixel: f32) -> f32 {
    return saturate((half_width - distance) / pixel + 0.5) * min(1.0, 2.0 * half_width / pixel);
}

// Blocks of a size in m, each row shifted by half of one, with joints that take this share of the light away.
fn courses(point: vec2f, size: vec2f, joints: f32, pixel: f32) -> f32 {
    let place = point / size + vec2f(0.5 * floor(point.y / size.y), 0.0);
    let to_joint = (0.5 - abs(fract(place) - 0.5)) * size;
    let joint = line_cover(min(to_joint.x, to_joint.y), min(0.07 * size.y, 0.015), pixel);
    return 1.0 + (0.3 * (luck_of(floor(place)).x - 0.5) - joints * joint) * saturate(1.5 - 1.5 * pixel / size.y);
}

fn mottle(point: vec2f, size: vec2f, pixel: f32) -> f32 {
    return (noise(point / size) - 0.5) * saturate(1.5 - 1.5 * pixel / size.y);
}

// `point` is on a face, in m, with x level where the face is upright.
fn pattern(finish: u32, point: vec2f, pixel: f32) -> f32 {
    var shade = 1.0;
    if finish == BRICK || finish == TILES || finish == PAVING {
        let size = select(select(vec2f(0.4, 0.175), vec2f(0.33, 0.4), finish == TILES), vec2f(1.4, 0.7), finish == PAVING);
        shade = courses(point, size, select(0.5, 0.3, finish == BRICK), pixel);
    } else if finish == WOOD || finish == STONE || finish == EARTH {
        let size = select(select(vec2f(0.35), vec2f(1.2, 0.07), finish == WOOD), vec2f(1.1), finish == EARTH);
        shade += 0.28 * mottle(point, size, pixel);
    }
    if finish == EARTH || finish == PAVING {
        shade += 0.35 * mottle(point, vec2f(13.0), pixel);
    }
    return shade;
}

// The pebble of a pile that a point is on: two numbers of its own from -1 to 1, and how near its rim is, from 0 to 1.
fn pebble_at(point: vec2f) -> vec3f {
    let place = point / PEBBLE_SIZE;
    var nearest = vec2f(9.0);
    var own = vec2f();
    for (var index = 0; index < 4; index++) {
        let cell = floor(place - 0.5) + vec2f(vec2i(index & 1, index >> 1u));
        let luck = luck_of(cell);
        let away = distance(place, cell + 0.15 + 0.7 * luck);
        own = select(own, fract(7.0 * luck), away < nearest.x);
        nearest = vec2f(min(nearest.x, away), max(nearest.x, min(nearest.y, away)));
    }
    return vec3f(2.0 * own - 1.0, saturate(1.0 - 7.0 * (nearest.y - nearest.x)));
}
