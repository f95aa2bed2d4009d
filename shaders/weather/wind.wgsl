// The wind at a point, and what it does to things that are too small to turn it aside.
import package::common::math;
import package::query::{ray, search};
import package::state::colliders;
import package::state::params::params;

// Half the air's density times a drag coefficient of 1, in kg/m³.
const DRAG_PER_AREA = 0.6125f;
// Things move once they are pushed with this share of their weight.
const GRIP = 0.6;
// Whatever is within this distance upwind, in m, and this share of that higher, gives shelter.
const SHELTER = 15.0;
const SHELTER_RISE = 0.2;
// The size of gusts and eddies, in m.
const GUST_LENGTH = 24.0;
const EDDY_LENGTH = 7.0;

// A smooth wave of period 1, from -1 to 1, that is the same on every adapter.
fn wave(phase: vec3f) -> vec3f {
    let ramp = 2.0 * fract(phase) - 1.0;
    return 4.0 * ramp * (1.0 - abs(ramp));
}

// Gusts and eddies drift along with the mean wind.
fn at(point: vec3f) -> vec3f {
    let chores = &params.chores;
    let speed = length(chores.wind);
    let drifted = point - chores.wind * chores.time;
    let along = dot(drifted, math::direction_or(chores.wind, vec3f())) / GUST_LENGTH;
    let gust = dot(wave(vec3f(1.0, 0.37, 2.3) * along + vec3f(0.013, 0.031, 0.022) * (point.x - point.z)), vec3f(0.5, 0.35, 0.15));
    let eddy = wave(drifted.zxy / EDDY_LENGTH + 0.11 * chores.time) + wave(drifted.yzx / (0.61 * EDDY_LENGTH) + 0.37);
    return chores.wind * (1.0 + chores.gusts * gust) + eddy * (0.5 * chores.swirl * speed);
}

// The same, or nothing in the lee of something. `own` is a body that gives no shelter.
fn felt_at(point: vec3f, own: u32) -> vec3f {
    var wanted = search::solids_without(colliders::TRAIT_NO_SEAT);
    wanted.skipped_body = own;
    let upwind = normalize(vec3f(0.0, SHELTER_RISE, 0.0) - math::direction_or(params.chores.wind, vec3f()) * vec3f(1.0, 0.0, 1.0));
    return select(vec3f(), at(point), ray::nearest(point, upwind, SHELTER, wanted).collider == 0u);
}

fn overcomes_grip(acceleration: f32) -> bool {
    return acceleration > GRIP * length(params.gravity);
}

// The velocity at which a gust takes a light thing off the ground.
fn lift_off(gust: vec3f, luck: u32) -> vec3f {
    return 0.3 * gust * vec3f(1.0, 0.0, 1.0) + vec3f(0.0, length(gust) * (0.3 + 0.5 * math::share_of(luck)), 0.0);
}

// The velocity a step later. What is light flutters from side to side, and glides on the air that passes under it.
fn carried(point: vec3f, velocity: vec3f, drag: f32, luck: u32) -> vec3f {
    let falling = velocity + params.gravity * params.step_time;
    let flutter = wave(vec3f(0.9, 0.4, 0.7) * params.chores.time + math::noise(luck, 0u));
    let air = at(point) + flutter * (saturate(drag) * min(0.6 * length(velocity), 2.0));
    return mix(air, falling, 1.0 / (1.0 + drag * distance(air, falling) * params.step_time));
}
