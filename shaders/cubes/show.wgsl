// Makes items shift, bounce, spin and flutter about where they really are. One thread per item; it writes only that show.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::items::steer;
import package::state::{bodies, items, work};
import package::state::colliders::colliders;
import package::state::items::{Show, UP, shows};
import package::state::params::params;
import package::state::solver::solver_bodies;

// The fastest that an item moves inside a cube, and on a table, in m/s.
const FASTEST_IN_CUBE = 2.5;
const FASTEST_JIGGLE = 0.15;
// It is drawn back to its place, and upright, like a spring of this frequency, in rad/s.
const RETURN_RATE = 9.0;
// Even a dull material keeps this share of its speed in a bounce.
const LEAST_RESTITUTION = 0.12;
// Of the cube's speed: how hard things are stirred in it, in 1/s.
const STIRRING = 6.0;
// Even in free fall, things are drawn down to what holds them by this share of gravity.
const SINKING_SHARE = 0.4;
// In m and m/s: a smaller show is over.
const UNSEEN = 1e-3;

fn is_shown(slot: u32) -> bool {
    return params.chores.show_stride != 0u && slot % params.chores.show_stride == 0u;
}

// For an item that has been moved back by `offset`, so that it does not jump.
fn start_from(slot: u32, offset: vec3f) {
    if is_shown(slot) {
        shows[slot].offset += offset;
        shows[slot].is_playing = 1u;
    }
}

// What contacts have changed an awake body's velocity by in this step, in m/s; or 0 if that is no more than what
// holds it up and rubs against it.
fn jolt_of(body: u32) -> f32 {
    let solved = &solver_bodies[body];
    let change = length(solved.linear - bodies::motions[body].linear - params.gravity * (solved.gravity_scale * params.step_time));
    return select(0.0, change, change > 2.0 * length(params.gravity) * params.step_time);
}

@compute @workgroup_size(GROUP_SIZE)
fn play_shows(thread: Thread) {
    let count = steer::count_if(params.chores.is_show_on);
    let hop = params.chores.show_hop;
    for (var slot = thread.id.x * hop; slot < count; slot += stride(thread) * hop) {
        let item = &items::items[slot];
        let is_held = item.mode == items::ITEM_RESTING || item.mode == items::ITEM_IN_CUBE;
        let is_carried = is_held && work::includes(work::AWAKE_BODIES, item.body) && any(bodies::motions[item.body].linear != vec3f());
        let is_shaken = item.mode != items::ITEM_ABSENT && any(params.chores.shaking != vec3f());
        if is_shown(slot) && (is_carried || is_shaken || item.mode == items::ITEM_FLYING || shows[slot].is_playing != 0u) {
            play(slot, is_carried);
        } else if shows[slot].is_playing != 0u {
            shows[slot] = Show();
        }
    }
}

fn play(slot: u32, is_carried: bool) {
    let item = &items::items[slot];
    let time = params.step_time;
    let noise = math::noise(slot, params.step);
    let is_in_cube = item.mode == items::ITEM_IN_CUBE;
    let size = length(item.half);
    var show = shows[slot];
    var carrier = select(vec3f(), item.velocity, item.mode == items::ITEM_FLYING);
    var felt = (params.gravity + params.chores.shaking) * time;
    if is_carried && bodies::is_movable(bodies::motions[item.body].flags) {
        carrier = solver_bodies[item.body].linear;
        felt = params.gravity * time - (carrier - bodies::motions[item.body].linear);
    }
    let is_free = is_in_cube || item.mode == items::ITEM_FLYING;
    let fastest = select(FASTEST_JIGGLE, FASTEST_IN_CUBE, is_free || show.offset.y > 0.01);
    let lightness = saturate(item.drag * length(carrier));
    let stirring = min(length(carrier) + length(params.chores.shaking), fastest) * STIRRING * time;
    let sway = math::noise(slot, params.step / 16u);

    // The air holds light things back, so they rise in a falling cube.
    let held_back = select(vec3f(), -carrier * saturate(item.drag * length(carrier) * time), is_in_cube);
    felt.y = select(felt.y, min(felt.y, params.gravity.y * SINKING_SHARE * time), is_carried || is_in_cube);
    show.velocity += felt + held_back + stirring * (sway * (0.3 + lightness) + 0.5 * noise);
    let is_down = show.offset.y <= 0.01;
    let pull = select(0.3, select(3.0, 1.0, is_free), is_down) * RETURN_RATE;
    let returned = (show.velocity - show.offset * (pull * pull * time)) / (1.0 + pull * time * (2.0 + pull * time));
    let level = math::limited(returned * (1.0 - UP), max(fastest, RETURN_RATE * length(show.offset)));
    show.velocity = level + UP * min(select(show.velocity.y, returned.y, !is_in_cube && is_free), fastest);
    // One that has been lifted out of rubble comes up by degrees.
    let floor = min(show.offset.y, 0.0) / (1.0 + RETURN_RATE * time);
    show.offset += show.velocity * time;
    show.spin += sway * (stirring * select(1.0, 2.0 + 10.0 * lightness, is_free) * min(0.15 / size, 2.0));

    let restitution = max(unpack4x8unorm(item.color).w, LEAST_RESTITUTION);
    if show.offset.y < floor {
        let landing = max(-show.velocity.y - 2.0 * length(params.gravity) * time, 0.0);
        let speed = min(landing * restitution * (1.0 + 0.4 * noise.y), fastest);
        show.offset.y = floor;
        show.velocity = vec3f(show.velocity.x, 0.0, show.velocity.z) + speed * (UP + 0.5 * noise * (1.0 - UP));
        show.spin += noise * (speed * min(1.0 / size, 10.0));
    }
    if is_in_cube {
        let walls = colliders[item.collider].half * (1.0 - UP) + UP * params.chores.tile;
        let place = item.position * (1.0 - UP) + show.offset;
        show.velocity *= select(vec3f(1.0), vec3f(-restitution), (abs(place) > walls) & (place * show.velocity > vec3f()));
    }
    let righting = select(0.2, 1.0, is_down && lightness < 0.1) * RETURN_RATE;
    show.spin = (show.spin - show.tilt * (righting * righting * time)) / (1.0 + righting * time * (2.0 + righting * time));
    show.tilt = math::limited(show.tilt + show.spin * time, 3.0);
    show.is_playing = 1u;
    if length(show.offset) + length(show.velocity) + size * length(show.tilt) < UNSEEN {
        show = Show();
    }
    shows[slot] = show;
}
