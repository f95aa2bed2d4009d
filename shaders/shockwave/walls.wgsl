// Finds the faces that walls close: those where the line from one cell's centre to the next meets one,
// however thin it is. One workgroup per block, and a thread per row along each axis; it writes only those.
import package::common::bounds;
import package::common::bounds::Sweep;
import package::query::{ray, search};
import package::shockwave::obstacles;
import package::state::{air, colliders};
import package::state::air::{ROW_FACES, STAGE_COUNT, STAGE_WALLS, walls};

// A block with more walls than this near it is searched row by row.
const LISTED_WALLS = 24u;

var<workgroup> nearby: array<u32, LISTED_WALLS>;
var<workgroup> nearby_count: u32;
var<workgroup> block_count: u32;

@compute @workgroup_size(64)
fn find_walls(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) row: u32) {
    for (var grid = 0u; grid < air::MOST_GRIDS; grid++) {
        let fresh = air::air.grids[min(grid, arrayLength(&air::air.grids) - 1u)].ranges[STAGE_WALLS];
        let again = air::air.grids[min(grid, arrayLength(&air::air.grids) - 1u)].ranges[STAGE_COUNT];
        let count = fresh.y - fresh.x;
        if row == 0u {
            block_count = select(0u, count + again.y - again.x, grid < arrayLength(&air::air.grids));
        }
        let blocks = workgroupUniformLoad(&block_count);
        for (var i = group.x; i < blocks; i += groups.x) {
            let block = air::air.grids[grid].blocks[select(again.x + i - count, fresh.x + i, i < count)];
            if row == 0u {
                list_walls(grid, block);
            }
            let listed = workgroupUniformLoad(&nearby_count);
            for (var axis = 0u; axis < 3u; axis++) {
                trace(grid, block, axis, row, listed);
            }
            workgroupBarrier();
        }
    }
}

// Most blocks have few walls, but may have many loose things that each row would have to look through.
fn list_walls(grid: u32, block: u32) {
    let cell = air::air.grids[grid].cell;
    let middle = air::centre_of(grid, air::place_of(block) * air::BLOCK_SIDE) + 3.5 * cell;
    var count = 0u;
    var cursor = search::start();
    while count <= LISTED_WALLS {
        let slot = search::next(&cursor, Sweep(middle, vec3f(5.6 * cell), vec3f(), 0.0), obstacles::solids());
        if slot == 0u {
            break;
        }
        if obstacles::is_wall(slot, cell) {
            if count < LISTED_WALLS {
                nearby[count] = slot;
            }
            count++;
        }
    }
    nearby_count = count;
}

fn trace(grid: u32, block: u32, axis: u32, row: u32, listed: u32) {
    let step = air::unit(axis);
    let first = air::row_start(block, axis, row) - 2 * step;
    let cell = air::air.grids[grid].cell;
    let way = vec3f(step) * cell;
    let sweep = Sweep(air::centre_of(grid, first), vec3f(), way, f32(ROW_FACES));
    var closed = 0u;
    var cursor = search::Search();
    if listed > LISTED_WALLS {
        cursor = search::start();
    }
    for (var i = 0u; i < listed || listed > LISTED_WALLS; i++) {
        var slot = nearby[min(i, LISTED_WALLS - 1u)];
        if listed > LISTED_WALLS {
            slot = search::next(&cursor, sweep, obstacles::solids());
        }
        if slot == 0u {
            break;
        }
        let times = bounds::times_within(sweep, colliders::swept_bounds(colliders::placements[slot]));
        let end = select(0, min(i32(times.y) + 1, i32(ROW_FACES)), times.x <= times.y && obstacles::is_wall(slot, cell));
        for (var face = i32(clamp(times.x, 0.0, f32(ROW_FACES))); face < end; face++) {
            if ray::at_collider(slot, air::centre_of(grid, first + face * step), vec3f(step), cell).collider != 0u {
                let word = air::wall_word(grid, block, axis, row, 1u + u32(face));
                if (closed & (1u << u32(face))) == 0u || is_firmer(slot, walls[word]) {
                    walls[word] = slot;
                }
                closed |= 1u << u32(face);
            }
        }
    }
    walls[air::wall_word(grid, block, axis, row, 0u)] = closed;
    if closed != 0u {
        atomicOr(&air::air.grids[grid].walled[block >> 5u], 1u << (block & 31u));
    }
}

// A face goes with the strongest of its walls. One that cannot break has a pressure of 0.
fn is_firmer(slot: u32, other: u32) -> bool {
    let firmness = bitcast<vec2u>(vec2f(obstacles::breaking_pressure(slot), obstacles::breaking_pressure(other))) - 1u;
    return firmness.x > firmness.y || (firmness.x == firmness.y && slot < other);
}
