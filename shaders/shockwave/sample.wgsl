// What a blast brings to a point: from the grid within its rim, and from the curves beyond. There the
// curves are scaled by what the grid has at the rim in that direction, so the two meet without a seam.
import package::common::math;
import package::shockwave::{curve, obstacles};
import package::state::air;
import package::state::air::{CellRecord, NO_GRID, RIM, blasts};

// What is left of a wave that the far field finds a wall in the way of.
const SHADE = 0.15;
// The grid reads a peak at most this many times too low.
const MOST_CORRECTION = 5.0;

struct Reading {
    // False while the wave is still to come, or still passing.
    is_complete: bool,
    is_in_grid: bool,
    // Whether the blast can be seen from there.
    is_exposed: bool,
    arrival: f32,
    peak: f32,
    impulse: f32,
    direction: vec3f,
}

fn is_running(blast: u32) -> bool {
    return blasts.all[blast].grid != NO_GRID && air::air.grids[blasts.all[blast].grid].is_running != 0u;
}

fn is_in_grid(blast: u32, point: vec3f) -> bool {
    return blasts.all[blast].grid != NO_GRID && distance(point, blasts.all[blast].position) < RIM * blasts.all[blast].cell;
}

// A grid gets the impulse right but rounds the peak off, so the curve's peak is scaled by the impulse.
fn corrected_peak(blast: u32, distance: f32, record: CellRecord) -> f32 {
    let scaled = curve::peak(blast, distance) * record.impulse / curve::impulse(blast, distance);
    return clamp(scaled, record.peak, MOST_CORRECTION * record.peak);
}

fn corner_of(index: i32) -> vec3i {
    return vec3i(index, index >> 1u, index >> 2u) & vec3i(1);
}

// Whether the wave has passed the cells around a point, and whether walls are near them.
fn survey(grid: u32, first: vec3i) -> vec2<bool> {
    var strongest = CellRecord();
    var has_walls = false;
    for (var index = 0; index < 8; index++) {
        let record = air::record_at(grid, first + corner_of(index));
        let block = min(air::block_of(first + corner_of(index)), air::GRID_BLOCKS - 1u);
        has_walls |= (atomicLoad(&air::air.grids[grid].walled[block >> 5u]) & (1u << (block & 31u))) != 0u;
        if record.impulse > strongest.impulse {
            strongest = record;
        }
    }
    return vec2(strongest.ended != 0.0, has_walls);
}

// `own` is a collider that casts no shadow on the point. With `so_far`, an incomplete reading is filled in too.
fn at(blast: u32, point: vec3f, own: u32, so_far: bool) -> Reading {
    let source = &blasts.all[blast];
    let offset = point - source.position;
    let range = length(offset);
    let up = vec3f(0.0, 1.0, 0.0);
    var reading = Reading(true, is_in_grid(blast, point), true, curve::arrival(blast, range), 0.0, 0.0, math::direction_or(offset, up));
    let has_grid = source.grid != NO_GRID;
    let near = select(0.0, min(range, RIM * source.cell), has_grid);
    let probe = source.position + reading.direction * near;
    var place = vec3f();
    var state = vec2(true, false);
    if has_grid {
        place = air::in_cells(source.grid, probe) - 0.5;
        state = survey(source.grid, vec3i(floor(place)));
    }
    let has_come = reading.is_in_grid || air::air.times[blast] >= reading.arrival;
    reading.is_complete = has_come && (state.x || !is_running(blast));
    if !has_come || !(reading.is_complete || so_far) || !curve::acts_towards(blast, offset) {
        reading.is_exposed = false;
        return reading;
    }

    // Eight lines to the cells around the probe, one on from it to the point, and one from the blast.
    // Under the radius rule, the blast is as high as its first zone is wide, and only shaded past its radius.
    let eye = source.position + up * (source.zones[1].x * source.radius + 0.02 * source.cell);
    // A point that lies on the ground or on a wall is not hidden by it.
    let clearance = min(0.02 * source.cell, 0.01);
    let is_shaded = range > source.radius;
    var sum = CellRecord();
    var weights = 0.0;
    var gain = 1.0;
    for (var line = select(8, 0, has_grid); line < select(9, 10, has_grid); line++) {
        let cell = vec3i(floor(place)) + corner_of(line);
        var ends = mat2x3f(point + up * clearance, select(eye, probe + up * clearance, line == 8 && has_grid));
        var is_needed = is_shaded && (line == 9 || !reading.is_in_grid);
        if line < 8 {
            ends = mat2x3f(probe, air::centre_of(source.grid, cell));
            is_needed = state.y;
        }
        let start = ends[0] + 0.2 * clearance * math::direction_or(ends[1] - ends[0], up);
        let is_hidden = is_needed && obstacles::is_hidden(start, ends[1], source.cell, own, line < 8);
        if line >= 8 {
            gain *= select(1.0, SHADE, is_hidden && line == 8 && source.radius == 0.0);
            reading.is_exposed &= !is_hidden;
        } else if !is_hidden {
            let shares = 1.001 - abs(place - vec3f(cell));
            let weight = shares.x * shares.y * shares.z;
            let record = air::record_at(source.grid, cell);
            sum = CellRecord(sum.flow + weight * record.flow, sum.peak + weight * record.peak, sum.rise + weight * record.rise, sum.impulse + weight * record.impulse, 0.0);
            weights += weight;
            reading.is_complete &= record.ended != 0.0 || !is_running(blast);
        }
    }

    reading.peak = gain * curve::peak(blast, range);
    reading.impulse = gain * curve::impulse(blast, range);
    if has_grid {
        let mean = CellRecord(sum.flow, sum.peak / max(weights, 1e-12), 0.0, sum.impulse / max(weights, 1e-12), 0.0);
        reading.peak *= corrected_peak(blast, near, mean) / curve::peak(blast, near);
        reading.impulse *= mean.impulse / curve::impulse(blast, near);
        reading.arrival += sum.rise / max(sum.peak, 1e-20) - curve::arrival(blast, near);
        reading.direction = select(reading.direction, math::direction_or(sum.flow, reading.direction), reading.is_in_grid);
    }
    return reading;
}
