// Finds what the cells of a pile lie on, and what stands in their way. One thread per cell; it writes only that cell.
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::piles::slump;
import package::query::{ray, search};
import package::state::{colliders, piles};
import package::state::piles::{PILE_CELLS, PILE_PITCH, PILE_SIDE, PILE_WINDOW, PileCell, pile_cells, pile_orders};

// In m: how high over a floor walls are looked for, and how high over a pile what lies on it.
const FENCE_HEIGHT = 0.5;
const CAP_HEIGHT = 0.3;

@compute @workgroup_size(GROUP_SIZE)
fn find_floors(thread: Thread) {
    for (var i = thread.id.x; i < slump::count(); i += stride(thread)) {
        if pile_orders[i / PILE_CELLS].finds_floors != 0u {
            survey(i / PILE_CELLS, i % PILE_CELLS);
        }
    }
}

fn survey(order: u32, index: u32) {
    let slot = slump::slot_of(order, index);
    var cell = pile_cells[slot];
    if pile_orders[order].is_new != 0u {
        cell = PileCell();
    }
    let base = pile_orders[order].corner + PILE_PITCH * vec3f(f32(index % PILE_SIDE), 0.0, f32(index / PILE_SIDE));
    cell.flags = 0u;
    // Down to the floor, along x and z for walls, and up for what lies on it.
    for (var line = 0u; line < 4u; line++) {
        let way = select(vec3f(), vec3f(1.0, -1.0, 1.0), vec3u(line) == vec3u(1u, 0u, 2u)) + vec3f(0.0, f32(line == 3u), 0.0);
        let surface = cell.floor + f32(cell.volume) * piles::DEPTH_PER_VOLUME;
        let height = select(select(cell.floor + FENCE_HEIGHT, surface, line == 3u), PILE_WINDOW, line == 0u);
        let limit = select(select(PILE_PITCH, CAP_HEIGHT, line == 3u), 2.0 * PILE_WINDOW, line == 0u);
        var wanted = search::solids_without(colliders::TRAIT_NO_SEAT | colliders::TRAIT_PILE);
        wanted.kinds = select(search::FIND_FIXED, search::FIND_DYNAMIC | search::FIND_KINEMATIC, line == 3u);
        let hit = ray::nearest(base + vec3f(0.0, height, 0.0), way, limit, wanted);
        if line == 0u {
            cell.floor = PILE_WINDOW - hit.distance;
            cell.ground = hit.collider;
            cell.flags = select(select(0u, piles::CELL_WALL, hit.distance == 0.0), piles::CELL_VOID, hit.collider == 0u);
        } else if hit.collider != 0u && (hit.distance > 0.0 || line == 3u) {
            cell.flags |= select(piles::CELL_FENCED_X << (line - 1u), piles::CELL_CAPPED, line == 3u);
        }
    }
    cell.news = piles::NEWS_OF_FLOOR;
    pile_cells[slot] = cell;
}
