//! Works out what each of a batch of new items is inside of, or stands on.

use std::collections::HashMap;

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::Items;
use crate::model::{
    error::{Error, Result},
    item::{ItemDef, MOST_ITEM_NESTING},
    shape::placed_bounds,
};

/// An item stands on another whose top is this near to its bottom, in m.
const TOUCHING: f32 = 0.02;
/// Higher up in a stack, items count as standing on the same one.
const DEEPEST_STACK: usize = 8;

#[derive(Clone, Copy)]
pub enum Parent {
    /// By its place in the batch.
    New(usize),
    /// By its slot.
    Old(u32),
}

pub struct Batch<'a> {
    pub defs: &'a [ItemDef],
    pub places: HashMap<u64, usize>,
    pub items: &'a Items,
    pub slots: &'a FxHashMap<u64, u32>,
}

pub fn too_deep(field: &str) -> Error {
    Error::invalid(field, format_args!("items must not be nested more than {MOST_ITEM_NESTING} deep"))
}

pub fn inside_itself(field: &str, id: u64) -> Error {
    Error::invalid(field, format_args!("item {id} would be {field} itself"))
}

impl Batch<'_> {
    /// Only what the definition names.
    pub fn parent_of(&self, index: usize) -> Option<Parent> {
        let id = self.defs[index].inside.or(self.defs[index].on)?;
        self.places.get(&id).copied().map(Parent::New).or(self.slots.get(&id).copied().map(Parent::Old))
    }

    /// How many items it is inside of or on, by what the definitions name.
    pub fn depth_of(&self, index: usize) -> Result<usize> {
        let def = &self.defs[index];
        let Some((field, id)) = def.inside.map(|id| ("inside", id)).or(def.on.map(|id| ("on", id))) else {
            return Ok(0);
        };
        let is_hidden = match self.parent_of(index) {
            Some(Parent::New(parent)) => self.defs[parent].inside.is_some(),
            Some(Parent::Old(slot)) => self.items.records[slot].is_inside(),
            None => return Err(Error::invalid(field, format_args!("no item has the id {id}"))),
        };
        if is_hidden && def.on.is_some() {
            return Err(Error::invalid(field, format_args!("item {id} is inside another, so nothing can stand on it")));
        }
        let (mut depth, mut next) = (0, self.parent_of(index));
        while let Some(parent) = next.filter(|_| depth <= MOST_ITEM_NESTING) {
            (depth, next) = match parent {
                Parent::New(parent) if parent == index => return Err(inside_itself(field, def.id)),
                Parent::New(parent) => (depth + 1, self.parent_of(parent)),
                Parent::Old(slot) => (depth + self.items.lineage(slot).count(), None),
            };
        }
        if depth > MOST_ITEM_NESTING { Err(too_deep(field)) } else { Ok(depth) }
    }
}

/// The items that name no other, from the lowest up, each with the one of them that it was put on.
pub fn stacks(defs: &[ItemDef]) -> Vec<(usize, Option<usize>)> {
    let bounds = |def: &ItemDef| placed_bounds(def.shape.bounds(), def.position, def.rotation.normalize());
    let free = defs.iter().enumerate().filter(|(_, def)| def.inside.or(def.on).is_none());
    let mut free = Vec::from_iter(free.map(|(index, def)| (index, bounds(def))));
    free.sort_by(|(_, a), (_, b)| a.0.y.total_cmp(&b.0.y));

    let cell = |point: Vec3| (point / Vec3::new(0.5, 2.0 * TOUCHING, 0.5)).floor().as_ivec3();
    let mut tops = FxHashMap::<_, Vec<usize>>::default();
    // Per place in `free`: the place of its base, and how many are under it.
    let mut bases: Vec<(Option<usize>, usize)> = Vec::with_capacity(free.len());
    for (place, &(_, (lower, upper))) in free.iter().enumerate() {
        let foot = lower.midpoint(upper).with_y(lower.y);
        let bears = |&other: &usize| {
            let (lower, upper) = free[other].1;
            let is_under = (upper.y - foot.y).abs() <= TOUCHING && lower.y.midpoint(upper.y) < foot.y;
            is_under && foot.xz().clamp(lower.xz(), upper.xz()) == foot.xz()
        };
        let near = [-TOUCHING, TOUCHING].into_iter().filter_map(|step| tops.get(&cell(foot + Vec3::Y * step)));
        let base = near.filter_map(|listed| listed.iter().rev().copied().find(bears)).max();
        bases.push(base.map_or((None, 0), |base| match bases[base] {
            deepest @ (_, DEEPEST_STACK) => deepest,
            (_, depth) => (Some(base), depth + 1),
        }));
        let (first, last) = (cell(lower.with_y(upper.y)), cell(upper));
        for (x, z) in (first.x..=last.x).flat_map(|x| (first.z..=last.z).map(move |z| (x, z))) {
            tops.entry(last.with_x(x).with_z(z)).or_default().push(place);
        }
    }
    free.iter().zip(bases).map(|(&(index, _), (base, _))| (index, base.map(|base| free[base].0))).collect()
}
