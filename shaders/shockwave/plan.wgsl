// Shares a step's budget out over the stages of as many updates as it pays for. An update that it does
// not pay for in full goes on in the next step. One thread per grid, or per blast.
import package::shockwave::curve;
import package::state::{air, notices, work};
import package::state::air::{BLOCK_CELLS, GRID_WORDS, MOST_BLASTS, MOST_GRIDS, STAGE_COUNT, STAGE_WALLS, UNIT_SPEED, blasts};
import package::state::params::{dispatch, params};

// The share of a cell that the fastest signal crosses in an update.
const COURANT = 0.85;
// Finding a block's walls costs as much as this many sweeps over it.
const WALL_SWEEPS = 6u;
// The walls of known blocks are found again on one part in this many of the budget.
const RETRACING_PARTS = 8u;

// The argument is the round within the step.
@compute @workgroup_size(MOST_GRIDS)
fn plan_round(@builtin(local_invocation_index) index: u32) {
    if index >= arrayLength(&air::air.grids) {
        return;
    }
    let grid = &air::air.grids[index];
    grid.ranges = array<vec2u, STAGE_COUNT + 1u>();
    if work::halted() || grid.is_running == 0u {
        return;
    }
    grid.tick++;
    if grid.stage == STAGE_COUNT {
        end_update(index);
    }
    if dispatch.argument == 0u {
        begin_step(index);
    }
    if grid.is_begun == 0u && grid.is_running != 0u && grid.time < grid.goal && grid.left != 0u {
        begin_update(index);
    }
    while grid.is_begun != 0u && grid.stage < STAGE_COUNT {
        let cost = BLOCK_CELLS * select(1u, WALL_SWEEPS, grid.stage == STAGE_WALLS);
        let taken = min((grid.left + cost - 1u) / cost, grid.count - grid.cursor);
        grid.ranges[grid.stage] = vec2u(grid.cursor, grid.cursor + taken);
        grid.left -= min(grid.left, taken * cost);
        grid.swept += select(taken * cost, 0u, grid.stage == STAGE_WALLS);
        grid.cursor += taken;
        if grid.cursor < grid.count {
            break;
        }
        grid.cursor = 0u;
        grid.stage++;
    }
}

fn begin_step(index: u32) {
    let grid = &air::air.grids[index];
    grid.goal = min(grid.goal, grid.time) + params.step_time;
    grid.left = 3u * blasts.budget;
    let traced = select(grid.count, grid.cursor, grid.is_begun != 0u && grid.stage == STAGE_WALLS);
    let first = select(0u, grid.retraced, grid.retraced < traced);
    grid.retraced = min(first + max(grid.left / (RETRACING_PARTS * WALL_SWEEPS * BLOCK_CELLS), 1u), min(traced, first + 64u));
    grid.ranges[STAGE_COUNT] = vec2u(first, grid.retraced);
    grid.left -= min(grid.left / RETRACING_PARTS, (grid.retraced - first) * WALL_SWEEPS * BLOCK_CELLS);
}

fn begin_update(index: u32) {
    let grid = &air::air.grids[index];
    grid.cursor = grid.count;
    for (var word = 0u; word < GRID_WORDS; word++) {
        let wanted = atomicLoad(&grid.wanted[word]);
        for (var fresh = wanted & ~grid.working[word]; fresh != 0u; fresh &= fresh - 1u) {
            grid.blocks[grid.count] = 32u * word + firstTrailingBit(fresh);
            grid.count++;
        }
        grid.working[word] |= wanted;
    }
    grid.update_time = COURANT * grid.cell / (UNIT_SPEED * max(bitcast<f32>(atomicExchange(&grid.speed, 0u)), 1.0));
    grid.is_begun = 1u;
    atomicStore(&grid.is_busy, 0u);
}

fn end_update(index: u32) {
    let grid = &air::air.grids[index];
    grid.time += grid.update_time;
    grid.updates++;
    grid.stage = STAGE_WALLS;
    grid.is_begun = 0u;
    for (var word = 0u; word < GRID_WORDS; word++) {
        grid.known[word] = grid.working[word];
    }
    grid.is_running = u32(grid.time < grid.last_time && atomicLoad(&grid.is_busy) != 0u);
}

// A blast keeps its grid's time while that runs, and the world's from then on.
@compute @workgroup_size(MOST_BLASTS)
fn advance_blasts(@builtin(local_invocation_index) slot: u32) {
    let blast = &blasts.all[slot];
    if work::halted() || blast.is_live == 0u {
        return;
    }
    var time = select(air::air.times[slot], blast.time, params.step == blast.followed_from) + params.step_time;
    var running = vec2u();
    if blast.grid != air::NO_GRID {
        let grid = &air::air.grids[blast.grid];
        time = select(time, min(grid.time, grid.goal), grid.is_running != 0u);
        running = vec2u(grid.is_running, grid.swept / 3u);
        grid.swept = 0u;
    }
    air::air.times[slot] = time;
    notices::post_vectors(notices::NOTICE_WAVE, slot, running.y, vec2i(), vec3f(time, curve::front(slot, time), f32(running.x)), vec3f());
}
