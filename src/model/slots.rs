//! Hands out slots, on the GPU or in a graph. Slot 0 is never used, so that zeroed memory means "none".

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::handle::Key;

#[derive(Clone, Serialize, Deserialize)]
struct Entry<T> {
    generation: u32,
    alive: bool,
    /// Outlives its removal until the slot is reused, so that late reports can still name it.
    value: T,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Slots<T> {
    entries: Vec<Entry<T>>,
    free: Vec<u32>,
    /// Removed slots, each with the step from which it may be reused.
    retiring: Vec<(u64, u32)>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), free: Vec::new(), retiring: Vec::new() }
    }
}

impl<T> Slots<T> {
    /// One more than the highest slot ever used.
    pub fn extent(&self) -> u32 {
        self.entries.len() as u32 + 1
    }

    /// What `extent` would be after `more` insertions.
    pub fn extent_after(&self, more: u64) -> u32 {
        u32::try_from(more.saturating_sub(self.free.len() as u64)).unwrap_or(u32::MAX).saturating_add(self.extent())
    }

    pub fn len(&self) -> usize {
        self.entries.len() - self.free.len() - self.retiring.len()
    }

    pub fn insert(&mut self, value: T) -> Key {
        let Some(slot) = self.free.pop() else {
            self.entries.push(Entry { generation: 0, alive: true, value });
            return Key { slot: self.entries.len() as u32, generation: 0 };
        };
        let entry = &mut self.entries[slot as usize - 1];
        *entry = Entry { generation: entry.generation.wrapping_add(1), alive: true, value };
        Key { slot, generation: entry.generation }
    }

    /// The slot's latest occupant, alive or not.
    pub fn key_of(&self, slot: u32) -> Key {
        Key { slot, generation: self.entries[slot as usize - 1].generation }
    }

    pub fn contains(&self, key: Key) -> bool {
        let entry = self.entries.get((key.slot as usize).wrapping_sub(1));
        entry.is_some_and(|entry| entry.alive && entry.generation == key.generation)
    }

    /// The slot's key is stale at once, but the slot is not reused before step `reusable_from`.
    pub fn remove(&mut self, slot: u32, reusable_from: u64) {
        self.entries[slot as usize - 1].alive = false;
        self.retiring.push((reusable_from, slot));
    }

    /// For a slot that nothing in flight can name without its key.
    pub fn remove_now(&mut self, slot: u32) {
        self.entries[slot as usize - 1].alive = false;
        self.free.push(slot);
    }

    pub fn reserve(&mut self, more: usize) {
        self.entries.reserve(more.saturating_sub(self.free.len()));
    }

    pub fn postpone(&mut self, steps: u64) {
        self.retiring.iter_mut().for_each(|(from, _)| *from += steps);
    }

    pub fn release_until(&mut self, step: u64) {
        self.free.extend(self.retiring.extract_if(.., |(from, _)| *from <= step).map(|(_, slot)| slot));
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        let alive = (1..).zip(&self.entries).filter(|(_, entry)| entry.alive);
        alive.map(|(slot, entry)| (Key { slot, generation: entry.generation }, &entry.value))
    }
}

impl<T> Index<u32> for Slots<T> {
    type Output = T;

    fn index(&self, slot: u32) -> &T {
        &self.entries[slot as usize - 1].value
    }
}

impl<T> IndexMut<u32> for Slots<T> {
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.entries[slot as usize - 1].value
    }
}
