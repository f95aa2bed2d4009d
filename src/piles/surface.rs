//! Makes a tile's heightfield from its cells and those around it.

use std::collections::BTreeSet;

use super::{
    Piles,
    tile::{Cell, SIDE},
};
use crate::{
    gpu::shaders::{self as wgsl, PILE_PITCH},
    model::heightfield::Heightfield,
};

/// A sample for each cell, and a ring of the neighbours' cells.
const SAMPLES: usize = SIDE + 2;
/// In m. The surface is this much lower than the pile, so that its rim is in the floor.
const SINK: f32 = 0.01;
/// No surface spans floors that differ by more than this, in m.
const HIGHEST_STEP: f32 = 0.6;

fn quads() -> impl Iterator<Item = [usize; 2]> {
    (0..SAMPLES - 1).flat_map(|z| (0..SAMPLES - 1).map(move |x| [x, z]))
}

/// All holes.
pub fn empty() -> Heightfield {
    let holes = quads().map(|quad| quad.map(|index| index as u32)).collect();
    Heightfield { holes, floor: Some(0.0), ..Heightfield::from_fn([SAMPLES as u32; 2], PILE_PITCH, |_, _| 0.0) }
}

impl Piles {
    /// With its floor from the height of the tile in `slot`.
    fn cell_at(&self, slot: u32, [x, z]: [usize; 2]) -> Option<Cell> {
        let step = |from: u32, place: usize, first_way: usize| match place {
            0 => Some(self.tiles[from].neighbours[first_way]).filter(|&next| next != 0),
            1..=SIDE => Some(from),
            _ => Some(self.tiles[from].neighbours[first_way + 1]).filter(|&next| next != 0),
        };
        let owner = step(slot, x, 0).and_then(|next| step(next, z, 2)).or_else(|| step(step(slot, z, 2)?, x, 0))?;
        let cell = *self.tiles[owner].cells.get((z + SIDE - 1) % SIDE * SIDE + (x + SIDE - 1) % SIDE)?;
        Some(Cell { floor: cell.floor + (self.tiles[owner].middle.y - self.tiles[slot].middle.y), ..cell })
    }

    /// A quad belongs to the tile of its first corner, or if there is none, to this one.
    pub fn surface_of(&self, slot: u32) -> Heightfield {
        let cells = Vec::from_iter((0..SAMPLES * SAMPLES).map(|at| self.cell_at(slot, [at % SAMPLES, at / SAMPLES])));
        let floored = |at: usize| cells[at].filter(Cell::has_floor);
        let mut heights = vec![f32::MAX; cells.len()];
        let (mut holes, mut lowest) = (BTreeSet::new(), f32::MAX);
        for [x, z] in quads() {
            let first = z * SAMPLES + x;
            let corners = [first, first + 1, first + SAMPLES, first + SAMPLES + 1];
            let floors = || corners.into_iter().filter_map(floored).map(|cell| cell.floor);
            let (low, high) = (floors().fold(f32::MAX, f32::min), floors().fold(f32::MIN, f32::max));
            let (along_x, along_z) = (wgsl::CELL_FENCED_X, wgsl::CELL_FENCED_Z);
            let edges = [(0, 1, along_x), (2, 3, along_x), (0, 2, along_z), (1, 3, along_z)];
            let is_fenced = edges.into_iter().any(|(from, to, fence)| {
                floored(corners[from]).is_some_and(|cell| cell.has(fence)) && floored(corners[to]).is_some()
            });
            let is_ours = (x > 0 && z > 0) || cells[first].is_none();
            let shows = corners.into_iter().filter_map(floored).any(|cell| cell.depth() > 1.2 * SINK);
            if !(is_ours && shows) || is_fenced || high - low > HIGHEST_STEP {
                holes.insert([x as u32, z as u32]);
                continue;
            }
            lowest = lowest.min(low);
            for at in corners {
                heights[at] = floored(at).map_or(heights[at].min(low - SINK), |cell| cell.floor + cell.depth() - SINK);
            }
        }
        let floor = if lowest == f32::MAX { 0.0 } else { lowest };
        let heights = heights.into_iter().map(|height| if height == f32::MAX { floor } else { height }).collect();
        Heightfield { samples: [SAMPLES as u32; 2], cell_size: [PILE_PITCH; 2], heights, holes, floor: Some(floor) }
    }
}
