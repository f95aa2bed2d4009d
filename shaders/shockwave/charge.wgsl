// Starts a blast's grid: the charge's energy and mass go into the open cells around it.
// One workgroup per blast, with a thread for each of the 64 middle cells.
import package::common::bounds::Sweep;
import package::common::math;
import package::query::{ray, search};
import package::shockwave::{curve, obstacles, sample};
import package::state::{air, colliders, work};
import package::state::air::{AIR_DENSITY, AIR_PRESSURE, BLOCK_SIDE, GRID_SIDE, GRID_WORDS, RIM, blasts, exposures};
import package::state::params::params;

// The grid runs for at most this many times as long as the wave takes to its rim in free air.
const LONGEST_RUN = 1.5;
// The tick at which what holds a charge is burst.
const FIRST_TICK = 1u;

var<workgroup> open_cells: array<atomic<u32>, 2>;

@compute @workgroup_size(64)
fn set_charges(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) lane: u32) {
    for (var slot = group.x; slot < air::MOST_BLASTS; slot += groups.x) {
        let blast = &blasts.all[slot];
        let goes_off = !work::halted() && blast.is_live != 0u && blast.first_step == params.step && blast.grid != air::NO_GRID;
        if lane < 2u {
            atomicStore(&open_cells[lane], 0u);
        }
        workgroupBarrier();
        if goes_off && is_open(slot, lane) {
            atomicOr(&open_cells[lane >> 5u], 1u << (lane & 31u));
        }
        workgroupBarrier();
        if goes_off && lane == 0u {
            start(slot, vec2u(atomicLoad(&open_cells[0]), atomicLoad(&open_cells[1])));
        }
        workgroupBarrier();
    }
}

// What the charge lies in is burst, if it can break or move. If not, the charge gets out only near its surface.
fn is_open(slot: u32, lane: u32) -> bool {
    let blast = &blasts.all[slot];
    let offset = vec3f(vec3u(lane, lane >> 2u, lane >> 4u) & vec3u(3u)) - 1.5;
    // A charge that lies on a surface is taken as just above it.
    let centre = blast.position - math::direction_or(params.gravity, vec3f(0.0, -1.0, 0.0)) * (0.02 * blast.cell);
    let way = blast.position + offset * blast.cell - centre;
    var is_open = dot(offset, offset) < 5.0;
    var cursor = search::start();
    loop {
        let other = search::next(&cursor, Sweep(centre, vec3f(), way, 1.0), obstacles::solids());
        if other == 0u {
            break;
        }
        var holds = vec2(false);
        var is_between = false;
        for (var end = 0; end < 2 && obstacles::is_wall(other, blast.cell); end++) {
            let hit = ray::at_collider(other, centre + way * f32(end), normalize(way) * f32(1 - 2 * end), length(way));
            holds = select(holds, vec2(hit.collider != 0u && hit.distance == 0.0), vec2(end) == vec2(0, 1));
            is_between |= hit.collider != 0u;
        }
        let can_burst = obstacles::breaking_pressure(other) > 0.0 || (colliders::placements[other].flags & colliders::COLLIDER_DYNAMIC) != 0u;
        if holds.x && can_burst {
            exposures[other].breached[blast.grid] = FIRST_TICK;
        } else {
            is_open &= select(!is_between, !holds.y, holds.x);
        }
    }
    return is_open;
}

fn start(slot: u32, charge: vec2u) {
    let blast = &blasts.all[slot];
    let grid = &air::air.grids[blast.grid];
    let cells = max(f32(countOneBits(charge.x) + countOneBits(charge.y)), 1.0);
    let tnt_density = pow(blast.scale / blast.cell, 3.0) / cells;
    grid.origin = blast.position - 0.5 * f32(GRID_SIDE * BLOCK_SIDE) * blast.cell;
    grid.cell = blast.cell;
    grid.time = 0.0;
    grid.goal = 0.0;
    grid.last_time = LONGEST_RUN * curve::arrival(slot, RIM * blast.cell) + 4e-3 * blast.scale;
    grid.charge = charge;
    grid.charge_density = tnt_density / AIR_DENSITY;
    grid.charge_energy = tnt_density * curve::TNT_ENERGY / AIR_PRESSURE;
    grid.is_running = 1u;
    grid.is_begun = 0u;
    grid.updates = 0u;
    grid.tick = FIRST_TICK;
    grid.stage = air::STAGE_WALLS;
    grid.count = 0u;
    grid.retraced = 0u;
    grid.swept = 0u;
    // The gas that first leaves the charge is faster than sound in it.
    atomicStore(&grid.speed, bitcast<u32>(2.0 * sqrt(1.4 * (1.0 + 0.4 * grid.charge_energy) / (1.0 + grid.charge_density))));
    for (var word = 0u; word < GRID_WORDS; word++) {
        grid.working[word] = 0u;
        grid.known[word] = 0u;
        atomicStore(&grid.wanted[word], 0u);
        atomicStore(&grid.walled[word], 0u);
    }
    for (var corner = 0; corner < 8; corner++) {
        let block = air::block_at(vec3i(GRID_SIDE / 2) - sample::corner_of(corner));
        atomicOr(&grid.wanted[block >> 5u], 1u << (block & 31u));
    }
}
