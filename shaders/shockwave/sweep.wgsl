// Moves the gas along one axis. One workgroup per block, and a thread per row of it. A thread reads
// one copy of the gas, and writes its own row of the other, and that row's records.
import package::common::math;
import package::shockwave::{euler, obstacles};
import package::shockwave::euler::Gas;
import package::state::{air, colliders};
import package::state::air::{AIR_PRESSURE, BLOCK_CELLS, BLOCK_SIDE, CellRecord, GRID_BLOCKS, GRID_SIDE, RIM, cell_records, exposures, gas, walls};
import package::state::params::dispatch;

// Less than this share of the air's pressure is no wave.
const STIRRED = 1e-4;
// A positive phase is over once it has fallen to this share of its peak.
const SPENT = 0.01;
// A block is wanted once the wave is this many cells from it.
const WARNING_CELLS = 3;
// A wave that breaks through one part of a wall breaks all of it, so a wall of more cells across than this takes more.
const BREACH_CELLS = 8.0;
const ABSENT = 0xffffffffu;

struct Row {
    grid: u32,
    block: u32,
    axis: u32,
    first: vec3i,
    // Where the gas of the blocks before it, its own and after it starts, or `ABSENT` for untouched air.
    sources: vec3u,
    // Of its first cell within a block, and from one cell to the next.
    offset: u32,
    stride: u32,
}

@compute @workgroup_size(64)
fn sweep_gas(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) lane: u32) {
    run(group.x, groups.x, lane, dispatch.argument, false);
}

// The last sweep of an update also keeps the records.
@compute @workgroup_size(64)
fn sweep_and_record_gas(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) lane: u32) {
    run(group.x, groups.x, lane, 2u, true);
}

fn run(group: u32, groups: u32, lane: u32, turn: u32, records: bool) {
    for (var grid = 0u; grid < arrayLength(&air::air.grids); grid++) {
        let range = air::air.grids[grid].ranges[1u + turn];
        for (var place = range.x + group; place < range.y; place += groups) {
            advance(grid, air::air.grids[grid].blocks[place], lane, turn, records);
        }
    }
}

// A new block has no gas in it before its first sweep.
fn source(grid: u32, block: u32, turn: u32) -> u32 {
    let own = &air::air.grids[grid];
    let word = min(block >> 5u, air::GRID_WORDS - 1u);
    let is_filled = block < GRID_BLOCKS && (select(own.working[word], own.known[word], turn == 0u) & (1u << (block & 31u))) != 0u;
    return select(ABSENT, air::gas_start(grid, own.updates + turn, block), is_filled);
}

// Where a field of a cell is, from its density: the momentum along the axis comes first.
fn fields_of(axis: u32) -> vec3u {
    return (1u + (axis + vec3u(0u, 1u, 2u)) % 3u) * BLOCK_CELLS;
}

fn sums_at(row: Row, place: i32) -> Gas {
    let start = select(select(row.sources.y, row.sources.z, place >= BLOCK_SIDE), row.sources.x, place < 0);
    if start == ABSENT {
        return untouched(row.grid, row.first + place * air::unit(row.axis));
    }
    let at = start + row.offset + u32(place & 7) * row.stride;
    let fields = at + fields_of(row.axis);
    return Gas(vec4f(gas[fields.x], gas[fields.y], gas[fields.z], gas[at]), gas[at + 4u * BLOCK_CELLS]);
}

fn untouched(grid: u32, cell: vec3i) -> Gas {
    let own = &air::air.grids[grid];
    let middle = bitcast<vec3u>(cell - (GRID_SIDE * BLOCK_SIDE / 2 - 2));
    let bit = (middle.z * 4u + middle.y) * 4u + middle.x;
    let share = f32(all(middle < vec3u(4u)) && (select(own.charge.x, own.charge.y, bit >= 32u) & (1u << (bit & 31u))) != 0u);
    return Gas(vec4f(0.0, 0.0, 0.0, 1.0 + share * own.charge_density), 1.0 / (euler::GAMMA - 1.0) + share * own.charge_energy);
}

// Without the faces whose walls are gone or breached. Marks those that the wave is breaching now.
fn closed_faces(row: Row, lane: u32) -> u32 {
    let own = &air::air.grids[row.grid];
    var closed = walls[air::wall_word(row.grid, row.block, row.axis, lane, 0u)];
    for (var left = closed; left != 0u; left &= left - 1u) {
        let face = firstTrailingBit(left);
        let slot = walls[air::wall_word(row.grid, row.block, row.axis, lane, 1u + face)];
        // Within a round, the tick only changes from 0 to the round's own, which both count as whole.
        let breached = exposures[slot].breached[row.grid];
        // A broken wall's slot may have gone to one of its pieces.
        let is_gone = colliders::colliders[slot].body == 0u || !obstacles::is_wall(slot, own.cell);
        if is_gone || (breached != 0u && breached < own.tick) {
            closed &= ~(1u << face);
        } else if obstacles::breaking_pressure(slot) > 0.0 {
            let bulk = max(2.0 * math::median(colliders::colliders[slot].half) / (BREACH_CELLS * own.cell), 1.0);
            for (var place = max(i32(face) - 2, 0); place < min(i32(face), BLOCK_SIDE); place++) {
                // The impulse on a wall is twice the wave's own, and the grid reads about half of a peak.
                let record = air::record_at(row.grid, row.first + place * air::unit(row.axis));
                if obstacles::damage_share(slot, record.peak, 0.5 * record.impulse) >= bulk {
                    exposures[slot].breached[row.grid] = own.tick;
                }
            }
        }
    }
    return closed;
}

fn advance(grid: u32, block: u32, lane: u32, turn: u32, records: bool) {
    let own = &air::air.grids[grid];
    // The order of the axes is reversed in every other update, which keeps the scheme's second order.
    let axis = select(turn, 2u - turn, (own.updates & 1u) != 0u);
    let around = vec2u(air::block_at(air::place_of(block) - air::unit(axis)), air::block_at(air::place_of(block) + air::unit(axis)));
    let sources = vec3u(source(grid, around.x, turn), source(grid, block, turn), source(grid, around.y, turn));
    let first = air::row_start(block, axis, lane);
    let row = Row(grid, block, axis, first, sources, air::index_in_block(first), 1u << (3u * axis));
    let closed = closed_faces(row, lane);
    let ratio = own.update_time * air::UNIT_SPEED / own.cell;
    let written = air::gas_start(grid, own.updates + turn + 1u, block) + row.offset;

    // A window slides along the row. Each turn finds the faces of one cell, and finishes the cell before it.
    var sums = sums_at(row, -1);
    var sums_before: Gas;
    var below = euler::state_of(sums_at(row, -2));
    var state = euler::state_of(sums);
    var upper = state;
    var inflow: Gas;
    var stirred = vec2f();
    var fastest = 0.0;
    var is_busy = false;
    for (var place = -1; place <= BLOCK_SIDE; place++) {
        let sums_above = sums_at(row, place + 1);
        let above = euler::state_of(sums_above);
        let is_closed = ((vec2u(closed) >> vec2u(u32(place + 1), u32(place + 2))) & vec2u(1u)) != vec2u();
        let faces = euler::faces_of(euler::beyond(state, below, is_closed.x), state, euler::beyond(state, above, is_closed.y), ratio);
        var outflow = euler::flux(upper, faces.lower);
        var next_inflow = outflow;
        if is_closed.x {
            outflow = euler::wall_flux(upper, upper.motion.x);
            next_inflow = euler::wall_flux(faces.lower, -faces.lower.motion.x);
        }
        if place > 0 {
            let next = Gas(sums_before.motion + ratio * (inflow.motion - outflow.motion), sums_before.last + ratio * (inflow.last - outflow.last));
            let at = written + u32(place - 1) * row.stride;
            let fields = at + fields_of(axis);
            gas[at] = next.motion.w;
            gas[fields.x] = next.motion.x;
            gas[fields.y] = next.motion.y;
            gas[fields.z] = next.motion.z;
            gas[at + 4u * BLOCK_CELLS] = next.last;
            stirred = max(stirred, select(vec2f(), vec2f(abs(below.last - 1.0)), vec2(place <= WARNING_CELLS, place > BLOCK_SIDE - WARNING_CELLS)));
            if records {
                let now = euler::state_of(next);
                fastest = max(fastest, math::largest(abs(now.motion.xyz)) + euler::sound_speed(now));
                is_busy |= record(row, place - 1, now);
            }
        }
        inflow = next_inflow;
        upper = faces.upper;
        below = state;
        state = above;
        sums_before = sums;
        sums = sums_above;
    }

    want(grid, select(GRID_BLOCKS, around.x, stirred.x > STIRRED));
    want(grid, select(GRID_BLOCKS, around.y, stirred.y > STIRRED));
    if records && bitcast<u32>(fastest) > atomicLoad(&own.speed) {
        atomicMax(&own.speed, bitcast<u32>(fastest));
    }
    if is_busy && atomicLoad(&own.is_busy) == 0u {
        atomicStore(&own.is_busy, 1u);
    }
}

// The corners of the cube, beyond the rim, are left out.
fn want(grid: u32, block: u32) {
    let nearest = max(abs(vec3f(air::place_of(block)) + 0.5 - f32(GRID_SIDE / 2)) - 0.5, vec3f()) * f32(BLOCK_SIDE);
    if block < GRID_BLOCKS && length(nearest) < RIM + 2.0 && (air::air.grids[grid].working[block >> 5u] & (1u << (block & 31u))) == 0u {
        atomicOr(&air::air.grids[grid].wanted[block >> 5u], 1u << (block & 31u));
    }
}

// Says whether the cell is in its positive phase. A much stronger pulse begins one anew.
fn record(row: Row, place: i32, state: Gas) -> bool {
    let own = &air::air.grids[row.grid];
    let at = (row.grid * GRID_BLOCKS + row.block) * BLOCK_CELLS + row.offset + u32(place) * row.stride;
    let pressure = (state.last - 1.0) * AIR_PRESSURE;
    if !air::is_known(row.grid, row.block) {
        cell_records[at] = CellRecord();
    }
    let record = &cell_records[at];
    let peak = record.peak;
    let is_on = record.ended == 0.0 || pressure > 2.0 * peak;
    if !is_on || max(pressure, peak) < STIRRED * AIR_PRESSURE {
        return false;
    }
    record.ended = select(0.0, own.time + own.update_time, pressure <= SPENT * peak);
    if pressure > peak {
        record.rise += (pressure - peak) * (own.time + 0.5 * own.update_time);
        record.peak = pressure;
    }
    let gained = max(pressure, 0.0) * own.update_time;
    record.impulse += gained;
    record.flow += gained * select(select(state.motion.yzx, state.motion.zxy, row.axis == 1u), state.motion.xyz, row.axis == 0u);
    return true;
}
