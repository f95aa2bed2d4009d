//! Terrain as a grid of heights.

use std::{collections::BTreeSet, sync::Arc};

use glam::{UVec2, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    check,
    error::{Error, Result},
};

const MOST_SAMPLES_A_SIDE: u32 = 8193;

/// A grid of heights, centred on its origin along x and z. It is solid from above only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Heightfield {
    /// How many samples there are along x and z: one more than cells.
    pub samples: [u32; 2],
    /// The distance between samples along x and z, in m.
    pub cell_size: [f32; 2],
    /// In m, in rows along x, from the lowest z.
    pub heights: Vec<f32>,
    /// The cells, as `[x, z]`, that are left out.
    #[serde(default)]
    pub holes: BTreeSet<[u32; 2]>,
    /// It lifts out what is buried in it down to this height. By default, down to 1 m under its surface.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor: Option<f32>,
}

/// New heights for a rectangle of a heightfield, and holes to open or close.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainEdit {
    /// The rectangle's first sample, as `[x, z]`.
    pub first: [u32; 2],
    /// Its rows along x, from the lowest z.
    pub heights: Vec<Vec<f32>>,
    /// Cells to make holes of.
    pub open: Vec<[u32; 2]>,
    /// Cells to make solid again.
    pub close: Vec<[u32; 2]>,
}

fn check_heights(heights: &[f32]) -> Result<()> {
    heights.iter().try_for_each(|&height| check::between("heights", height, -*check::SIZES.end()..=*check::SIZES.end()))
}

impl Heightfield {
    /// A heightfield whose heights come from a function of x and z, in m from its middle.
    pub fn from_fn(samples: [u32; 2], cell_size: f32, height: impl Fn(f32, f32) -> f32) -> Self {
        let place = |index: u32, axis: usize| (index as f32 - (samples[axis] as f32 - 1.0) / 2.0) * cell_size;
        let heights = (0..samples[1]).flat_map(|z| (0..samples[0]).map(move |x| (x, z)));
        let heights = heights.map(|(x, z)| height(place(x, 0), place(z, 1))).collect();
        Self { samples, cell_size: [cell_size; 2], heights, holes: BTreeSet::new(), floor: None }
    }

    fn half_size(&self) -> Vec2 {
        (UVec2::from(self.samples).as_vec2() - 1.0) * Vec2::from(self.cell_size) / 2.0
    }

    pub(crate) fn index_of(&self, [x, z]: [u32; 2]) -> usize {
        z as usize * self.samples[0] as usize + x as usize
    }

    pub(crate) fn point(&self, sample: UVec2) -> Vec3 {
        let place = sample.as_vec2() * Vec2::from(self.cell_size) - self.half_size();
        Vec3::new(place.x, self.heights[self.index_of(sample.into())], place.y)
    }

    pub(crate) fn bounds(&self) -> (Vec3, Vec3) {
        let (lowest, highest) =
            self.heights.iter().fold((f32::MAX, f32::MIN), |(low, high), &height| (low.min(height), high.max(height)));
        let half = self.half_size();
        (Vec3::new(-half.x, lowest, -half.y), Vec3::new(half.x, highest, half.y))
    }

    fn check_cell(&self, field: &str, cell: [u32; 2]) -> Result<()> {
        (0..2).try_for_each(|axis| check::between(field, cell[axis], 0..=self.samples[axis] - 2))
    }

    pub(crate) fn check(&self) -> Result<()> {
        for axis in 0..2 {
            check::between("samples", self.samples[axis], 2..=MOST_SAMPLES_A_SIDE)?;
            check::size("cell_size", self.cell_size[axis])?;
            check::between(
                "cell_size",
                self.cell_size[axis],
                0.0..=2.0 * check::SIZES.end() / self.samples[axis] as f32,
            )?;
        }
        let count = self.index_of([0, self.samples[1]]);
        if self.heights.len() != count {
            return Err(Error::invalid(
                "heights",
                format_args!("must have {count} values, one per sample, got {}", self.heights.len()),
            ));
        }
        check_heights(&self.heights)?;
        check::between("floor", self.floor.unwrap_or(0.0), -*check::SIZES.end()..=*check::SIZES.end())?;
        self.holes.iter().try_for_each(|&cell| self.check_cell("holes", cell))
    }

    pub(crate) fn check_edit(&self, edit: &TerrainEdit) -> Result<()> {
        let size = [edit.heights.iter().map(Vec::len).max().unwrap_or(0), edit.heights.len()];
        if (0..2).any(|axis| edit.first[axis] as usize + size[axis] > self.samples[axis] as usize) {
            let problem =
                format_args!("{size:?} samples from {:?} reach past the heightfield's {:?}", edit.first, self.samples);
            return Err(Error::invalid("heights", problem));
        }
        edit.heights.iter().try_for_each(|row| check_heights(row))?;
        edit.open.iter().try_for_each(|&cell| self.check_cell("open", cell))?;
        edit.close.iter().try_for_each(|&cell| self.check_cell("close", cell))
    }

    /// Applies a checked edit. Returns each sample that it touched, as it was and as it is.
    pub(crate) fn apply(field: &mut Arc<Self>, edit: &TerrainEdit) -> Vec<([u32; 2], [Vec3; 2])> {
        let field = Arc::make_mut(field);
        let mut touched = Vec::new();
        for (z, row) in (edit.first[1]..).zip(&edit.heights) {
            for (x, &height) in (edit.first[0]..).zip(row) {
                let (index, before) = (field.index_of([x, z]), field.point(UVec2::new(x, z)));
                field.heights[index] = height;
                touched.push(([x, z], [before, before.with_y(height)]));
            }
        }
        field.holes.extend(&edit.open);
        edit.close.iter().for_each(|cell| _ = field.holes.remove(cell));
        touched.extend(edit.open.iter().chain(&edit.close).map(|&cell| (cell, [field.point(cell.into()); 2])));
        touched
    }
}
