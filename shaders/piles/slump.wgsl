// Pours onto piles, and lets them slump to their angle of repose. Each kernel has one thread per cell, which writes
// only fields of that cell that no other reads meanwhile. What one cell sheds another gains, in integers.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::state::{notices, piles, work};
import package::state::params::params;
import package::state::piles::{DEPTH_PER_VOLUME, PILE_CELLS, PILE_PITCH, PILE_SIDE, pile_cells, pile_orders};

// The share of its height past the angle that a cell sheds in a step, and the least such height, in m.
const SLUMP_SHARE = 0.35;
const LEAST_EXCESS = 0.003;

fn count() -> u32 {
    return work::unless_halted(params.chores.pile_orders * PILE_CELLS);
}

fn slot_of(order: u32, index: u32) -> u32 {
    return pile_orders[order].slot * PILE_CELLS + index;
}

// The order, from 1 or else 0, and the index of the next cell one way; see `sheds`.
fn neighbour_of(order: u32, index: u32, way: u32) -> vec2u {
    let step = select(vec2u(1u, 0u), vec2u(0u, 1u), way >= 2u) * select(0xffffffffu, 1u, way % 2u == 1u);
    let place = vec2u(index % PILE_SIDE, index / PILE_SIDE) + step;
    let wrapped = place % PILE_SIDE;
    return vec2u(select(pile_orders[order].neighbours[way], order + 1u, all(place == wrapped)), wrapped.y * PILE_SIDE + wrapped.x);
}

// From the height of the tile `base`.
fn surface_of(order: u32, index: u32, base: u32) -> f32 {
    let cell = &pile_cells[slot_of(order, index)];
    let depth = select(f32(cell.volume) * DEPTH_PER_VOLUME, 0.0, (cell.flags & piles::CELL_VOID) != 0u);
    return (pile_orders[order].corner.y - pile_orders[base].corner.y) + cell.floor + depth;
}

@compute @workgroup_size(GROUP_SIZE)
fn pour_piles(thread: Thread) {
    for (var i = thread.id.x; i < count(); i += stride(thread)) {
        let cell = &pile_cells[slot_of(i / PILE_CELLS, i % PILE_CELLS)];
        let change = pile_orders[i / PILE_CELLS].changes[i % PILE_CELLS];
        cell.taken = min(u32(max(-change, 0)), cell.volume);
        cell.volume = cell.volume + u32(max(change, 0)) - cell.taken;
        cell.news |= select(0u, piles::NEWS_OF_VOLUME, change > 0 || cell.taken != 0u);
    }
}

// The steepest way down lies between the lower neighbour along x and the one along z, which keeps a cone round.
@compute @workgroup_size(GROUP_SIZE)
fn shed_piles(thread: Thread) {
    for (var i = thread.id.x; i < count(); i += stride(thread)) {
        let order = i / PILE_CELLS;
        let cell = &pile_cells[slot_of(order, i % PILE_CELLS)];
        let surface = surface_of(order, i % PILE_CELLS, order);
        var drops = vec4f();
        for (var way = 0u; way < 4u && cell.volume != 0u; way++) {
            let next = neighbour_of(order, i % PILE_CELLS, way);
            if next.x != 0u {
                let flags = pile_cells[slot_of(next.x - 1u, next.y)].flags;
                let fence = select(flags, cell.flags, way % 2u == 1u) & (piles::CELL_FENCED_X << (way / 2u));
                let is_open = (fence | (flags & (piles::CELL_WALL | piles::CELL_CAPPED)) | (cell.flags & piles::CELL_VOID)) == 0u;
                let drop = max(surface - surface_of(next.x - 1u, next.y, order), 0.0);
                drops += select(vec4f(), vec4f(drop), (vec4u(0u, 1u, 2u, 3u) == vec4u(way)) & vec4(is_open));
            }
        }
        // Along a ridge, the drops to its two sides cancel.
        let steepest = max(drops.xz, drops.yw);
        let net = drops.xz - drops.yw;
        let excess = max(length(vec2f(steepest.x, net.y)), length(vec2f(net.x, steepest.y))) - pile_orders[order].slope * PILE_PITCH;
        let amount = min(SLUMP_SHARE * excess / DEPTH_PER_VOLUME, f32(cell.volume));
        var sheds = vec4u();
        if excess > LEAST_EXCESS {
            sheds = vec4u(0.999 * amount * drops / math::sum(drops));
            // The last of it goes one way, so that no crumb is left by rounding.
            let way = firstTrailingBit(dot(select(vec4u(), vec4u(1u, 2u, 4u, 8u), -drops == vec4f(math::least(-drops))), vec4u(1u)));
            let rest = select(0u, cell.volume - dot(sheds, vec4u(1u)), amount == f32(cell.volume));
            sheds += select(vec4u(), vec4u(rest), vec4u(0u, 1u, 2u, 3u) == vec4u(way));
        }
        cell.sheds = sheds;
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn gather_piles(thread: Thread) {
    for (var i = thread.id.x; i < count(); i += stride(thread)) {
        let order = i / PILE_CELLS;
        let index = i % PILE_CELLS;
        let cell = &pile_cells[slot_of(order, index)];
        var gained = 0u;
        // To other tiles, along x and z.
        var exported = vec2u();
        for (var way = 0u; way < 4u; way++) {
            let next = neighbour_of(order, index, way);
            if next.x != 0u {
                gained += pile_cells[slot_of(next.x - 1u, next.y)].sheds[way ^ 1u];
                exported += select(vec2u(), vec2u(cell.sheds[way]), (vec2u(0u, 1u) == vec2u(way / 2u)) & vec2(next.x != order + 1u));
            }
        }
        let lost = dot(cell.sheds, vec4u(1u));
        cell.volume = cell.volume + gained - lost;
        if (cell.news | gained | lost) != 0u {
            let ground = vec3u(bitcast<u32>(cell.floor), cell.ground, cell.news);
            notices::post_words(notices::NOTICE_PILE, slot_of(order, index), cell.volume, cell.flags, ground, vec3u(cell.taken, exported));
        }
        cell.news = 0u;
    }
}
