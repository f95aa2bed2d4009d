//! Cuts what is taken from a pile into pieces.

use glam::Vec3;

use super::{
    stock::{PACKING, Portion, Stock},
    tile::{Tile, offset_of},
};

/// Of one piece as it lies, in cm³; and its greatest width, in m, which is a little less than a cell's.
const PIECE_VOLUME: u64 = 20_000;
const WIDEST: f32 = 0.22;
/// Between a piece and what is under it, in m.
const CLEARANCE: f32 = 0.02;

pub struct Piece {
    pub material: u32,
    pub portion: Portion,
    pub half: Vec3,
    /// From its tile's middle.
    pub offset: Vec3,
}

/// Each stands over a cell that `taken` has some of, on what is left there or on the piece before it.
pub fn cut(tile: &Tile, taken: &[u32], stock: Stock) -> Vec<Piece> {
    let mut heights = Vec::from_iter(tile.cells.iter().map(|cell| cell.floor + cell.depth()));
    let (mut pieces, mut cell, mut passed, mut cut) = (Vec::new(), 0, 0, 0);
    for (material, mut left) in stock.0 {
        for count in (1..=left.volume.div_ceil(PIECE_VOLUME)).rev() {
            let portion = left.split_off(left.volume / count);
            while cell + 1 < taken.len() && passed + u64::from(taken[cell]) <= cut + portion.volume / 2 {
                passed += u64::from(taken[cell]);
                cell += 1;
            }
            cut += portion.volume;
            let solid = portion.volume as f32 * 1e-6 * PACKING;
            let width = solid.cbrt().min(WIDEST);
            let half = Vec3::new(width, solid / (width * width), width) / 2.0;
            heights[cell] += CLEARANCE + 2.0 * half.y;
            pieces.push(Piece { material, portion, half, offset: offset_of(cell).with_y(heights[cell] - half.y) });
        }
    }
    pieces
}
