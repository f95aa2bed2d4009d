//! The stiffness matrix of a set of rigid nodes: symmetric, sparse and in blocks.

use glam::DVec3;

use super::algebra::{Block, Wrench};

/// Lists by row.
pub struct Rows<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Rows<T> {
    /// Each row keeps its items in the order in which they come.
    pub fn collect(count: usize, entries: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        entries.clone().for_each(|(row, _)| starts[row + 2] += 1);
        (2..count + 2).for_each(|row| starts[row] += starts[row - 1]);
        let mut items = vec![T::default(); starts[count + 1] as usize];
        for (row, item) in entries {
            items[starts[row + 1] as usize] = item;
            starts[row + 1] += 1;
        }
        Self { starts, items }
    }

    pub fn row(&self, row: usize) -> &[T] {
        &self.items[self.starts[row] as usize..self.starts[row + 1] as usize]
    }
}

pub struct Matrix {
    /// The point that each node's shift and torque refer to.
    pub centres: Vec<DVec3>,
    pub diagonal: Vec<Block>,
    /// The part below the diagonal: where each row starts, then columns in rising order and their blocks.
    pub starts: Vec<u32>,
    pub columns: Vec<u32>,
    pub blocks: Vec<Block>,
}

impl Matrix {
    /// All zero, with room for a block between each of these pairs of nodes.
    pub fn joining(centres: Vec<DVec3>, pairs: impl Iterator<Item = [usize; 2]> + Clone) -> Self {
        let count = centres.len();
        let rows = Rows::collect(count, pairs.filter(|[a, b]| a != b).map(|[a, b]| (a.max(b), a.min(b) as u32)));
        let (mut starts, mut columns, mut own) = (vec![0], Vec::new(), Vec::new());
        for row in 0..count {
            rows.row(row).clone_into(&mut own);
            own.sort_unstable();
            own.dedup();
            columns.extend_from_slice(&own);
            starts.push(columns.len() as u32);
        }
        Self { centres, diagonal: vec![Block::ZERO; count], starts, blocks: vec![Block::ZERO; columns.len()], columns }
    }

    pub fn len(&self) -> usize {
        self.centres.len()
    }

    fn places(&self, row: usize) -> std::ops::Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    /// The columns and blocks of a row, left of the diagonal.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, &Block)> + Clone {
        self.columns[self.places(row)].iter().map(|&column| column as usize).zip(&self.blocks[self.places(row)])
    }

    /// Every block below the diagonal, with its row and column.
    pub fn entries(&self) -> impl Iterator<Item = ([usize; 2], &Block)> + Clone {
        (0..self.len()).flat_map(|row| self.row(row).map(move |(column, block)| ([row, column], block)))
    }

    /// Adds a multiple of a block at a row and column, and of its transpose where those are swapped.
    pub fn couple(&mut self, [row, column]: [usize; 2], block: &Block, factor: f64) {
        if row == column {
            self.diagonal[row].add(block, factor);
            self.diagonal[row].add(&block.transposed(), factor);
            return;
        }
        let places = self.places(row.max(column));
        let place = places.start + self.columns[places].partition_point(|&known| (known as usize) < row.min(column));
        self.blocks[place].add(&if row > column { *block } else { block.transposed() }, factor);
    }

    pub fn times(&self, vector: &[Wrench]) -> Vec<Wrench> {
        let mut product = Vec::with_capacity(self.len());
        for row in 0..self.len() {
            let mut sum = self.diagonal[row].times(vector[row]);
            for (column, block) in self.row(row) {
                sum += block.times(vector[column]);
                product[column] += block.transposed_times(vector[row]);
            }
            product.push(sum);
        }
        product
    }

    /// The operations of one pass over it.
    pub fn work(&self) -> u64 {
        200 * (self.len() + 2 * self.blocks.len()) as u64
    }
}
