//! One square of a pile: the host's copy of its cells, and what is on its way to and from them.

use std::collections::{BTreeMap, VecDeque};

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::stock::Stock;
use crate::{
    gpu::shaders::{self as wgsl, DEPTH_PER_VOLUME, PILE_PITCH},
    model::{
        handle::Key,
        litter::{Area, Clearing},
    },
};

pub const SIDE: usize = wgsl::PILE_SIDE as usize;
pub const CELLS: usize = wgsl::PILE_CELLS as usize;
/// In m.
pub const WIDTH: f32 = SIDE as f32 * PILE_PITCH;
/// A piece is spread until it is no deeper than this, and over no floor that is higher than its own by this, in m.
const SPREAD_DEPTH: f32 = 0.25;
const HIGHEST_STEP: f32 = 0.3;

#[derive(Clone, Serialize, Deserialize)]
pub struct Tile {
    /// Along x and z, in tiles from the world's first origin.
    pub place: [i32; 2],
    /// Its middle, at the height that its floors are measured from.
    pub middle: Vec3,
    pub body: u32,
    pub collider: u32,
    /// As the GPU last told of them; none until it has.
    pub cells: Vec<Cell>,
    /// Includes what is still to be poured.
    pub stock: Stock,
    /// Slots, or 0, towards -x, +x, -z and +z.
    pub neighbours: [u32; 4],
    pub deposits: Vec<Deposit>,
    /// Those that wait; and those that a step has had, by that step.
    pub takes: VecDeque<(Purpose, Vec<u32>)>,
    pub sent_takes: BTreeMap<u64, Purpose>,
    pub needs_floors: bool,
    /// The steps in which its floors were last found, and in which it last dropped what had none. 0 for never.
    pub floors_at: u64,
    pub dropped_at: u64,
    /// All that the GPU has done to it is known by this step.
    pub quiet_from: u64,
    /// The colliders that bear it, each with that mass in kg.
    pub loads: Vec<(Key, f64)>,
    /// How many contacts press on it, and how hard, in mN.
    pub pressed: (i32, i64),
    /// The material that its collider has.
    pub shown: Option<u32>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Cell {
    /// From its tile's height. A cell that has lost its floor keeps this.
    pub floor: f32,
    pub ground: Option<Key>,
    pub flags: u32,
    pub volume: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Deposit {
    /// On the floor or the pile that it lay on, from its tile's middle.
    pub offset: Vec3,
    pub volume: u64,
}

/// Why something is taken from a pile.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Purpose {
    Fall,
    /// Away from a point that is given from the tile's middle, in m/s.
    Throw(Vec3, f32),
    Clear(Clearing),
}

impl Cell {
    pub fn has(&self, any_of: u32) -> bool {
        self.flags & any_of != 0
    }

    pub fn has_floor(&self) -> bool {
        !self.has(wgsl::CELL_VOID | wgsl::CELL_WALL)
    }

    pub fn depth(&self) -> f32 {
        self.volume as f32 * DEPTH_PER_VOLUME
    }
}

/// The middle of a cell, from that of its tile.
pub fn offset_of(index: usize) -> Vec3 {
    let level = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) * PILE_PITCH - WIDTH / 2.0;
    Vec3::new(level.x, 0.0, level.y)
}

impl Tile {
    pub fn new(place: [i32; 2], middle: Vec3, body: u32, collider: u32) -> Self {
        Self {
            place,
            middle,
            body,
            collider,
            cells: Vec::new(),
            stock: Stock::default(),
            neighbours: [0; 4],
            deposits: Vec::new(),
            takes: VecDeque::new(),
            sent_takes: BTreeMap::new(),
            needs_floors: true,
            floors_at: 0,
            dropped_at: 0,
            quiet_from: 0,
            loads: Vec::new(),
            pressed: (0, 0),
            shown: None,
        }
    }

    /// The volume of each cell that is within an area.
    pub fn within(&self, area: Area) -> Vec<u32> {
        let centre = area.position - self.middle;
        let inside = |(index, cell): (usize, &Cell)| {
            let reach = (area.radius.powi(2) - offset_of(index).distance_squared(centre.with_y(0.0))).max(0.0).sqrt();
            let depth = (centre.y + reach - cell.floor).min(cell.depth()) - (centre.y - reach - cell.floor).max(0.0);
            if depth >= cell.depth() { cell.volume } else { (depth / DEPTH_PER_VOLUME) as u32 }
        };
        self.cells.iter().enumerate().map(inside).collect()
    }

    /// What its cells without a floor hold.
    pub fn hanging(&self) -> Option<Vec<u32>> {
        let is_void = |cell: &Cell| cell.has(wgsl::CELL_VOID);
        let all = || self.cells.iter().map(|cell| if is_void(cell) { u32::MAX } else { 0 }).collect();
        self.cells.iter().any(|cell| is_void(cell) && cell.volume > 0).then(all)
    }

    /// What to add to each cell in one step, less what `taken` asks of it.
    pub fn changes(&mut self, taken: &[u32]) -> [i32; CELLS] {
        let taken = |index: usize| taken.get(index).map_or(0, |&volume| volume.min(i32::MAX as u32) as i32);
        let mut changes: [i32; CELLS] = std::array::from_fn(|index| -taken(index));
        let has_floors = self.cells.iter().any(Cell::has_floor);
        let is_free = |index: usize, cell: &Cell| taken(index) == 0 && (cell.has_floor() || !has_floors);
        let free = (0..)
            .zip(&self.cells)
            .filter(|(index, cell)| is_free(*index, cell))
            .fold(0, |all, (index, _)| all | 1 << index);
        for deposit in self.deposits.split_off(if free == 0 { self.deposits.len() } else { 0 }) {
            let cells = self.spread(deposit, free);
            for (rank, &index) in (0..).zip(&cells) {
                changes[index] += ((deposit.volume + rank) / cells.len() as u64) as i32;
            }
        }
        changes
    }

    /// The cells that a deposit covers: the fittest near it, and as many as it needs of those that that leads to.
    /// `free` has a bit for each cell that it may cover.
    fn spread(&self, Deposit { offset, volume }: Deposit, mut free: u64) -> Vec<usize> {
        let faults = |index: usize| {
            (self.cells[index].floor > offset.y + HIGHEST_STEP, self.cells[index].has(wgsl::CELL_CAPPED))
        };
        let rank =
            |&index: &usize| (faults(index), offset_of(index).distance_squared(offset.with_y(0.0)).to_bits(), index);
        let mut frontier = Vec::from_iter((0..CELLS).filter(|index| free >> index & 1 != 0).min_by_key(rank));
        let (wanted, mut covered) = (1 + (volume as f32 * DEPTH_PER_VOLUME / SPREAD_DEPTH) as usize, Vec::new());
        while let Some(index) = frontier.iter().copied().min_by_key(rank).filter(|_| covered.len() < wanted) {
            frontier.retain(|&other| other != index);
            covered.push(index);
            free &= !(1 << index);
            for (step, fence) in [(1, wgsl::CELL_FENCED_X), (SIDE, wgsl::CELL_FENCED_Z)] {
                let place = index / step % SIDE;
                let beside = [(place > 0).then(|| index - step), (place + 1 < SIDE).then_some(index + step)];
                let is_open = |&next: &usize| {
                    free >> next & 1 != 0 && faults(next) == faults(index) && !self.cells[next.min(index)].has(fence)
                };
                frontier.extend(beside.into_iter().flatten().filter(is_open));
            }
        }
        covered
    }
}
