//! The host's side of debris piles: which tiles there are, and what each is made of. The GPU makes them slump.

pub mod pieces;
pub mod stock;
pub mod surface;
pub mod tile;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use self::tile::{SIDE, Tile, WIDTH};
use crate::model::{litter::Area, material::Material, slots::Slots};

/// Tiles whose heights differ by less than this, in m, are on one storey.
const SAME_STOREY: f32 = 1.5;
/// A cell at the edge that is deeper than this, in m, needs a tile beside it to slump into.
const SPILLING_DEPTH: f32 = 0.05;
const WAYS: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Piles {
    pub tiles: Slots<Tile>,
    by_place: BTreeSet<([i32; 2], u32)>,
    /// Each with its name, if it has one.
    pub materials: Vec<(Option<Arc<str>>, Material)>,
    /// Those that the GPU works on, each with the last step in which it must.
    pub awake: BTreeMap<u32, u64>,
    /// Those that it has worked on, and that go if they turn out empty.
    pub touched: BTreeSet<u32>,
    /// Those whose surfaces and loads are out of date.
    pub changed: BTreeSet<u32>,
}

/// The tile under a point, where `origin` is how far the world's has moved.
pub fn place_of(point: Vec3, origin: IVec3) -> IVec2 {
    ((point.xz().as_dvec2() + origin.xz().as_dvec2()) / f64::from(WIDTH)).floor().as_ivec2()
}

pub fn middle_of(place: IVec2, height: f32, origin: IVec3) -> Vec3 {
    let level = ((place.as_dvec2() + 0.5) * f64::from(WIDTH) - origin.xz().as_dvec2()).as_vec2();
    Vec3::new(level.x, height, level.y)
}

impl Piles {
    /// Pieces of one material differ in density by a little, so that is left out.
    pub fn material_index(&mut self, name: &Option<Arc<str>>, material: Material) -> u32 {
        let is_same = |(known, old): &(Option<Arc<str>>, Material)| {
            known == name && (name.is_some() || Material { density: old.density, ..material } == *old)
        };
        let index = self.materials.iter().position(is_same).unwrap_or_else(|| {
            self.materials.push((name.clone(), material));
            self.materials.len() - 1
        });
        index as u32
    }

    fn between(&self, first: IVec2, last: IVec2) -> impl Iterator<Item = u32> {
        let rows = self.by_place.range((first.into(), 0)..=(last.into(), u32::MAX));
        rows.filter(move |(place, _)| (first.y..=last.y).contains(&place[1])).map(|&(_, slot)| slot)
    }

    /// The tile at a place whose height is nearest to `height`, if that is within `reach`.
    pub fn nearest(&self, place: IVec2, height: f32, reach: f32) -> Option<u32> {
        let distance = |slot: u32| (self.tiles[slot].middle.y - height).abs();
        self.between(place, place).filter(|&slot| distance(slot) <= reach).min_by_key(|&slot| distance(slot).to_bits())
    }

    pub fn on_storey(&self, place: IVec2, height: f32) -> Option<u32> {
        self.nearest(place, height, SAME_STOREY)
    }

    /// The tiles that have anything within an area, each with that volume of each of its cells.
    pub fn within(&self, area: Area, origin: IVec3) -> Vec<(u32, Vec<u32>)> {
        let [first, last] = [-area.radius, area.radius].map(|step| place_of(area.position + step, origin));
        let near = self.between(first, last).map(|slot| (slot, self.tiles[slot].within(area)));
        near.filter(|(_, volumes)| volumes.iter().any(|&volume| volume > 0)).collect()
    }

    /// Adds a tile, joins it to those beside it, and returns its slot.
    pub fn insert(&mut self, tile: Tile) -> u32 {
        let (place, height) = (tile.place, tile.middle.y);
        let slot = self.tiles.insert(tile).slot;
        self.by_place.insert((place, slot));
        for (way, step) in WAYS.into_iter().enumerate() {
            let beside = self.on_storey(IVec2::from(place) + step, height);
            if let Some(other) = beside.filter(|&other| self.tiles[other].neighbours[way ^ 1] == 0) {
                (self.tiles[slot].neighbours[way], self.tiles[other].neighbours[way ^ 1]) = (other, slot);
            }
        }
        slot
    }

    pub fn remove(&mut self, slot: u32) {
        self.note_change(slot);
        for (way, other) in self.tiles[slot].neighbours.into_iter().enumerate().filter(|&(_, other)| other != 0) {
            self.tiles[other].neighbours[way ^ 1] = 0;
        }
        self.by_place.remove(&(self.tiles[slot].place, slot));
        self.changed.remove(&slot);
        self.tiles.remove_now(slot);
    }

    pub fn neighbours_of(&self, slot: u32) -> impl Iterator<Item = u32> + use<> {
        self.tiles[slot].neighbours.into_iter().filter(|&other| other != 0)
    }

    /// The surfaces of the eight tiles around it depend on it too.
    pub fn note_change(&mut self, slot: u32) {
        let neighbours = self.tiles[slot].neighbours;
        for (way, other) in neighbours.into_iter().enumerate().filter(|&(_, other)| other != 0) {
            let across = &self.tiles[other].neighbours[2 - way / 2 * 2..][..2];
            self.changed.extend(across.iter().copied().filter(|&corner| corner != 0).chain([other]));
        }
        self.changed.insert(slot);
    }

    /// The place and the height of each tile that is missing beside this one.
    pub fn missing_beside(&self, slot: u32) -> Vec<(IVec2, f32)> {
        let tile = &self.tiles[slot];
        let wanted = |way: usize| {
            let (across, along) = if way < 2 { (1, SIDE) } else { (SIDE, 1) };
            let edge = (0..SIDE).filter_map(|index| tile.cells.get(way % 2 * (SIDE - 1) * across + index * along));
            let deepest = edge.filter(|cell| cell.has_floor()).max_by_key(|cell| cell.volume)?;
            let (place, height) = (IVec2::from(tile.place) + WAYS[way], tile.middle.y + deepest.floor);
            (deepest.depth() > SPILLING_DEPTH && self.on_storey(place, height).is_none()).then_some((place, height))
        };
        (0..4).filter(|&way| tile.neighbours[way] == 0).filter_map(wanted).collect()
    }

    /// The tangent of a tile's angle of repose.
    pub fn slope_of(&self, slot: u32) -> f32 {
        let stock = &self.tiles[slot].stock;
        let angles = stock.0.iter().map(|(&index, own)| self.materials[index as usize].1.repose * own.volume as f32);
        let angle = angles.sum::<f32>() / stock.volume() as f32;
        // What has just reached an empty tile is not known yet, and must not run farther than it may.
        if angle.is_finite() { angle.to_radians().tan() } else { 1e3 }
    }

    /// Takes a change in how many contacts press on a tile, and in their downward force, in N.
    pub fn press(&mut self, slot: u32, contacts: i32, force: f32) {
        let pressed = &mut self.tiles[slot].pressed;
        *pressed = (pressed.0 + contacts, pressed.1.wrapping_add((f64::from(force) * 1000.0) as i64));
        self.changed.insert(slot);
    }

    pub fn shift(&mut self, origin: Vec3) {
        for slot in Vec::from_iter(self.by_place.iter().map(|&(_, slot)| slot)) {
            self.tiles[slot].middle -= origin;
        }
    }

    pub fn is_calm(&self) -> bool {
        self.awake.is_empty() && self.touched.is_empty() && self.changed.is_empty()
    }
}
