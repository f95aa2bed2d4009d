//! Heightfields: a word per sample, whose lowest bit makes a hole of its cell.

use glam::{UVec2, Vec3};

use super::{Outline, Row};
use crate::{
    gpu::shaders::HEIGHTFIELD_HEADER,
    model::{heightfield::Heightfield, mass::Distribution},
};

/// How deep under its surface a heightfield still pushes bodies out, in m.
pub const THICKNESS: f32 = 1.0;
/// What comes this near to a floor from below, in m, is not yet buried.
const CLEARANCE: f32 = 0.03;
/// Room above and below, in m, so that most edits leave the bounds as they are.
const HEADROOM: f32 = 4.0;
/// The same for one with a floor, as piles have: all that falls through that room is paired with it.
const LOW_HEADROOM: f32 = 1.25;

/// Takes the bounds that it had when it was first cooked, so that a restored one lies exactly as it did.
pub fn cook(field: &Heightfield, (lower, upper): (Vec3, Vec3)) -> (Outline, Vec<Row>) {
    let room = Vec3::Y * if field.floor.is_some() { LOW_HEADROOM } else { HEADROOM };
    let outline = Outline::around((lower - room, upper + room), Distribution::EMPTY);
    let [cell_x, cell_z] = field.cell_size;
    let (floor, thickness) = field.floor.map_or((-1e9, THICKNESS), |floor| (floor + CLEARANCE - outline.centre.y, 1e9));
    let mut rows = vec![
        [field.samples[0], field.samples[1], f32::to_bits(floor), 0],
        [cell_x, cell_z, outline.centre.y, thickness].map(f32::to_bits),
    ];
    rows.extend((0..field.heights.len().div_ceil(4)).map(|index| sample_row(field, index).1));
    (outline, rows)
}

/// The `index`-th four samples, and which row of the heightfield they are.
pub fn sample_row(field: &Heightfield, index: usize) -> (u32, Row) {
    let word = |sample: usize| {
        let cell = [sample as u32 % field.samples[0], sample as u32 / field.samples[0]];
        field.heights.get(sample).map_or(0, |height| height.to_bits() & !1 | u32::from(field.holes.contains(&cell)))
    };
    (HEIGHTFIELD_HEADER + index as u32, std::array::from_fn(|place| word(4 * index + place)))
}

pub fn triangles(field: &Heightfield) -> Vec<[Vec3; 3]> {
    let cells = (0..field.samples[1] - 1).flat_map(|z| (0..field.samples[0] - 1).map(move |x| UVec2::new(x, z)));
    let halves = |cell: UVec2| {
        let [near, along_x, along_z, far] =
            [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| field.point(cell + step));
        [[near, along_z, along_x], [far, along_x, along_z]]
    };
    cells.filter(|cell| !field.holes.contains(&cell.to_array())).flat_map(halves).collect()
}
