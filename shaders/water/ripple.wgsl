// Ripples: the wave equation on a grid, whose speed follows the depth. Each kernel has one thread per
// cell, which writes only a field of that cell that no other reads meanwhile. Bodies add to sums in fixed point.
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::query::{ray, search};
import package::state::{colliders, work};
import package::state::params::{dispatch, params};
import package::state::water::{DEEPEST_RIPPLES, HIGHEST_RIPPLE, Ripple, ripples, waters};
import package::water::immersion::Immersion;
import package::water::surface;

// Per m of height.
const SOURCE_UNITS = 1e6;
// Ripples fade at this rate, in 1/s, and are left alone this long after the last stir, in s.
const FADING = 0.6;
const FADED_TIME = 10.0;
// Over this many cells, the rim of open water takes them up, at up to this rate.
const RIM_CELLS = 12.0;
const RIM_FADING = 12.0;
// A body stirs the water from this speed on, in m/s, and splashes from this one.
const STIRRING_SPEED = 0.1;
const SPLASHING_SPEED = 1.5;
// What a floater displaces pushes back on it. With a greater share than this, light ones would shiver.
const FLOATING_SHARE = 0.3;
// One with less draught than this, in m, is too light to push the water fully.
const STIRRING_DRAUGHT = 0.1;
// While there are ripples, each depth is found again once in this many steps.
const SOUNDING_STEPS = 128u;

// As of the start of this step.
fn are_live() -> bool {
    return params.step < work::work.counters.rippling_until;
}

fn keep_live() {
    atomicStore(&work::work.counters.is_stirred, 1u);
}

fn raise(water: u32, point: vec3f, height: f32) {
    let place = round(surface::place_in_ripples(water, point));
    let cells = waters.all[water].cells;
    if all(place >= vec2f()) && all(place < vec2f(cells)) {
        let slot = waters.all[water].first + u32(place.y) * cells.x + u32(place.x);
        atomicAdd(&work::work.words[work::address(work::RIPPLE_SOURCES, slot)], bitcast<u32>(i32(clamp(height, -0.5, 0.5) * SOURCE_UNITS)));
        keep_live();
    }
}

// For a shape at the surface that moves through the water: it pushes water aside, and ahead of itself from behind.
fn stir(water: u32, point: vec3f, velocity: vec3f, wet: Immersion, reach: f32) {
    let cell = waters.all[water].cell;
    let cover = wet.waterplane / (cell * cell);
    let fall = -velocity.y * params.step_time * saturate(wet.volume / max(wet.waterplane * STIRRING_DRAUGHT, 1e-12));
    if velocity.y < -SPLASHING_SPEED {
        // It opens a crater, whose rim holds that water and what it displaces itself.
        let crater = min(fall * cover, 0.5);
        raise(water, point, -crater);
        for (var side = 0.0; side < 8.0; side += 1.0) {
            let way = vec3f(cos(0.785398 * side), 0.0, sin(0.785398 * side));
            raise(water, point + way * (reach + cell), (crater + fall * cover) / 8.0);
        }
    } else if abs(velocity.y) > STIRRING_SPEED {
        raise(water, point, fall * FLOATING_SHARE * min(cover, 1.0));
    }
    let speed = length(velocity.xz);
    if speed > 3.0 * STIRRING_SPEED {
        let ahead = vec3f(velocity.x, 0.0, velocity.z) * (max(reach, cell) / speed);
        let height = speed * params.step_time * min(wet.volume / (2.0 * max(reach, cell) * cell * cell), 2.0);
        raise(water, point + ahead, height);
        raise(water, point - ahead, -height);
    }
}

// One thread.
@compute @workgroup_size(1)
fn time_ripples() {
    if !work::halted() && (atomicExchange(&work::work.counters.is_stirred, 0u) | waters.drop_count) != 0u {
        work::work.counters.rippling_until = params.step + u32(FADED_TIME / params.step_time);
    }
}

// From here on, the argument is the water.
fn cell_count(is_needed: bool) -> u32 {
    let cells = waters.all[dispatch.argument].cells;
    return work::unless_halted(select(0u, cells.x * cells.y, is_needed));
}

fn place_of(index: u32) -> vec2u {
    let width = waters.all[dispatch.argument].cells.x;
    return vec2u(index % width, index / width);
}

fn middle_of(index: u32) -> vec2f {
    return waters.all[dispatch.argument].corner + vec2f(place_of(index)) * waters.all[dispatch.argument].cell;
}

// The slots beside a cell; its own at the rim.
fn neighbours_of(index: u32) -> vec4u {
    let cells = waters.all[dispatch.argument].cells;
    let place = place_of(index);
    let slot = waters.all[dispatch.argument].first + index;
    let beside = vec4u(slot - 1u, slot - cells.x, slot + 1u, slot + cells.x);
    return select(vec4u(slot), beside, vec4(place > vec2u(), place + 1u < cells));
}

@compute @workgroup_size(GROUP_SIZE)
fn sound_depths(thread: Thread) {
    let water = &waters.all[dispatch.argument];
    let count = cell_count(water.is_new != 0u || are_live());
    let share = select((count + SOUNDING_STEPS - 1u) / SOUNDING_STEPS, count, water.is_new != 0u);
    let first = select(params.step % SOUNDING_STEPS * share, 0u, water.is_new != 0u);
    for (var index = first + thread.id.x; index < min(first + share, count); index += stride(thread)) {
        let middle = middle_of(index);
        var wanted = search::solids_without(0u);
        wanted.kinds = search::FIND_FIXED;
        var depth = 0.0;
        // Down to the bed, then up to terrain that the point is under.
        for (var way = -1.0; way < 2.0; way += 2.0) {
            let limit = select(1e3, min(water.level - water.bottom, DEEPEST_RIPPLES), way < 0.0);
            let hit = ray::nearest(vec3f(middle.x, water.level, middle.y), vec3f(0.0, way, 0.0), limit, wanted);
            let shape = colliders::shape_of(colliders::placements[hit.collider].flags);
            let is_buried = hit.collider != 0u && (shape == colliders::SHAPE_HEIGHTFIELD || (shape == colliders::SHAPE_MESH && depth == DEEPEST_RIPPLES));
            depth = select(select(depth, 0.0, is_buried), hit.distance, way < 0.0);
        }
        if water.is_new != 0u || depth == 0.0 {
            ripples[water.first + index] = Ripple();
        }
        ripples[water.first + index].depth = depth;
    }
}

fn source_of(slot: u32) -> f32 {
    return f32(bitcast<i32>(work::item(work::RIPPLE_SOURCES, slot))) / SOURCE_UNITS;
}

// Open water's rim fades more.
fn kept_share(index: u32) -> f32 {
    let water = &waters.all[dispatch.argument];
    let inside = vec2f(min(place_of(index), water.cells - 1u - place_of(index)));
    let rim = saturate(1.0 - min(inside.x, inside.y) / RIM_CELLS) * f32(water.is_open);
    return 1.0 / (1.0 + (FADING + RIM_FADING * rim * rim) * waters.ripple_time);
}

fn move_cell(index: u32, takes_sources: bool) {
    let slot = waters.all[dispatch.argument].first + index;
    var height = ripples[slot].height * kept_share(index) + ripples[slot].rate * waters.ripple_time;
    if takes_sources {
        let beside = neighbours_of(index);
        height += 0.36 * source_of(slot) + 0.16 * (source_of(beside.x) + source_of(beside.y) + source_of(beside.z) + source_of(beside.w));
        for (var which = 0u; which < waters.drop_count; which++) {
            let drop = waters.drops[which];
            let offset = (middle_of(index) - drop.place) / max(drop.radius, 1.5 * waters.all[dispatch.argument].cell);
            // The ring around it holds what the hollow lacks.
            height -= select(0.0, drop.depth * (1.0 - dot(offset, offset)) * exp(-min(dot(offset, offset), 80.0)), drop.water.x == dispatch.argument);
        }
    }
    ripples[slot].height = select(0.0, clamp(height, -HIGHEST_RIPPLE, HIGHEST_RIPPLE), ripples[slot].depth > 0.0);
}

// A step's first update.
@compute @workgroup_size(GROUP_SIZE)
fn stir_ripples(thread: Thread) {
    for (var index = thread.id.x; index < cell_count(are_live()); index += stride(thread)) {
        move_cell(index, true);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn move_ripples(thread: Thread) {
    for (var index = thread.id.x; index < cell_count(are_live()); index += stride(thread)) {
        move_cell(index, false);
    }
}

// Nothing flows to or from land, which reflects them.
@compute @workgroup_size(GROUP_SIZE)
fn speed_ripples(thread: Thread) {
    let water = &waters.all[dispatch.argument];
    for (var index = thread.id.x; index < cell_count(are_live()); index += stride(thread)) {
        let slot = water.first + index;
        let beside = neighbours_of(index);
        let heights = vec4f(ripples[beside.x].height, ripples[beside.y].height, ripples[beside.z].height, ripples[beside.w].height);
        let depths = vec4f(ripples[beside.x].depth, ripples[beside.y].depth, ripples[beside.z].depth, ripples[beside.w].depth);
        let inflow = dot(min(depths, vec4f(ripples[slot].depth)), heights - ripples[slot].height) / (water.cell * water.cell);
        ripples[slot].rate = ripples[slot].rate * kept_share(index) + max(-params.gravity.y, 0.0) * inflow * waters.ripple_time;
        work::put(work::RIPPLE_SOURCES, slot, 0u);
    }
}
