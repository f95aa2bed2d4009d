//! Shares cooked shapes between colliders, and hands out rows of the geometry arena.

use std::{collections::BTreeMap, ops::Range};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    geometry::{self, Outline, Row},
    model::{error::Result, shape::Shape},
};

/// Heightfields can be edited, so each gets a key of its own, below those that are fingerprints.
const FIRST_FINGERPRINT: u64 = 1 << 32;

/// A save holds only the shapes; [`Geometry::cook_all`] makes the rest again.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Geometry {
    shapes: BTreeMap<u64, Shared>,
    heightfields: u64,
    #[serde(skip)]
    cooked: BTreeMap<u64, Cooked>,
    #[serde(skip)]
    pub arena: Arena,
    /// Hulls that another thread has cooked, and that are about to be acquired.
    #[serde(skip)]
    pub ready: Vec<(Shape, (Outline, Vec<Row>))>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Shared {
    shape: Shape,
    /// Edits of a heightfield leave these as they are, until it outgrows them.
    first_bounds: (Vec3, Vec3),
    users: u32,
}

#[derive(Clone)]
pub struct Cooked {
    pub outline: Outline,
    pub rows: Range<u32>,
}

impl Geometry {
    /// Takes a share in a checked shape that has rows, and returns its key.
    pub fn acquire(&mut self, shape: &Shape) -> Result<u64> {
        let key = match shape {
            Shape::Hull { points } => geometry::fingerprint(points, &[]) | FIRST_FINGERPRINT,
            Shape::Mesh { vertices, triangles } => geometry::fingerprint(vertices, triangles) | FIRST_FINGERPRINT,
            _ => self.heightfields % FIRST_FINGERPRINT,
        };
        match self.shapes.get_mut(&key) {
            Some(shared) => shared.users += 1,
            None => self.cook(key, Shared { shape: shape.clone(), first_bounds: shape.bounds(), users: 1 })?,
        }
        self.heightfields += u64::from(key < FIRST_FINGERPRINT);
        Ok(key)
    }

    fn cook(&mut self, key: u64, shared: Shared) -> Result<()> {
        let (outline, rows) = match self.ready.iter().position(|(shape, _)| *shape == shared.shape) {
            Some(place) => self.ready.swap_remove(place).1,
            None => geometry::cook(&shared.shape, shared.first_bounds)?,
        };
        self.cooked.insert(key, Cooked { outline, rows: self.arena.add(rows) });
        self.shapes.insert(key, shared);
        Ok(())
    }

    pub fn cook_all(&mut self) -> Result<()> {
        std::mem::take(&mut self.shapes).into_iter().try_for_each(|(key, shared)| self.cook(key, shared))
    }

    /// Cooks an edited shape into new rows. The old ones stay as they are until step `reusable_from`.
    pub fn cook_again(&mut self, key: u64, reusable_from: u64) -> Result<()> {
        self.arena.retire(self.cooked[&key].rows.clone(), reusable_from);
        self.cook(key, Shared { first_bounds: self.shape(key).bounds(), ..self.shapes[&key].clone() })
    }

    pub fn release(&mut self, key: u64, reusable_from: u64) {
        let Some(shared) = self.shapes.get_mut(&key) else { return };
        shared.users -= 1;
        if shared.users == 0 {
            self.shapes.remove(&key);
            self.cooked.remove(&key).into_iter().for_each(|cooked| self.arena.retire(cooked.rows, reusable_from));
        }
    }

    pub fn shape(&self, key: u64) -> &Shape {
        &self.shapes[&key].shape
    }

    pub fn shape_mut(&mut self, key: u64) -> Option<&mut Shape> {
        self.shapes.get_mut(&key).map(|shared| &mut shared.shape)
    }

    pub fn cooked(&self, key: u64) -> &Cooked {
        &self.cooked[&key]
    }

    /// Drops the shapes that only queries in flight had a share in.
    pub fn recount(&mut self, used: impl Iterator<Item = u64>) {
        self.shapes.values_mut().for_each(|shared| shared.users = 0);
        used.for_each(|key| _ = self.shapes.entry(key).and_modify(|shared| shared.users += 1));
        self.shapes.retain(|_, shared| shared.users > 0);
    }
}

/// Row 0 stays empty. New rows are never ones that a step in flight can read, so they are simply written.
#[derive(Clone, Default)]
pub struct Arena {
    last_used: u32,
    /// The ends of the free stretches, by their starts.
    free: BTreeMap<u32, u32>,
    retiring: Vec<(u64, Range<u32>)>,
    /// By their first row.
    pub unwritten: Vec<(u32, Vec<Row>)>,
}

impl Arena {
    pub fn extent(&self) -> u32 {
        self.last_used + 1
    }

    pub fn add(&mut self, rows: Vec<Row>) -> Range<u32> {
        let length = rows.len() as u32;
        let fitting = self.free.iter().map(|(&start, &end)| start..end).find(|stretch| stretch.len() >= rows.len());
        let stretch = fitting.unwrap_or_else(|| {
            self.last_used += length;
            self.extent() - length..self.extent()
        });
        self.free.remove(&stretch.start);
        if stretch.len() > rows.len() {
            self.free.insert(stretch.start + length, stretch.end);
        }
        self.unwritten.push((stretch.start, rows));
        stretch.start..stretch.start + length
    }

    /// From step 0 on means at once: the GPU never saw these rows.
    pub fn retire(&mut self, rows: Range<u32>, reusable_from: u64) {
        if reusable_from == 0 {
            self.unwritten.retain(|(start, _)| *start != rows.start);
            self.give_back(rows);
        } else {
            self.retiring.push((reusable_from, rows));
        }
    }

    pub fn postpone(&mut self, steps: u64) {
        self.retiring.iter_mut().for_each(|(from, _)| *from += steps);
    }

    pub fn release_until(&mut self, step: u64) {
        let due: Vec<_> = self.retiring.extract_if(.., |(from, _)| *from <= step).collect();
        due.into_iter().for_each(|(_, rows)| self.give_back(rows));
    }

    fn give_back(&mut self, rows: Range<u32>) {
        if rows.is_empty() {
            return;
        }
        let end = self.free.remove(&rows.end).unwrap_or(rows.end);
        let before = self.free.range(..rows.start).next_back().filter(|&(_, &end)| end == rows.start);
        let start = before.map_or(rows.start, |(&start, _)| start);
        if end == self.extent() {
            self.free.remove(&start);
            self.last_used = start - 1;
        } else {
            self.free.insert(start, end);
        }
    }
}
