//! Guesses, from the last counters that came back, how much work a step will have.
//! The guesses only size dispatches: a wrong one costs time, and changes no result.

use bytemuck::Zeroable;

use super::capacity::Capacity;
use crate::gpu::shaders::{self as wgsl, Counters};

/// Deliberately awkward ways to run, for tests that results do not depend on them.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stress {
    /// Buffers grow only once they have overflowed, and only to the size that was needed.
    pub tight_buffers: bool,
    /// No dispatch has more workgroups than this, or 64 times as many where each takes a single item.
    pub most_workgroups: Option<u32>,
    /// Work items come in a shuffled order.
    pub shuffle: bool,
    /// This many colours, and as many rounds of colouring, get dispatches of their own.
    pub wide_colours: Option<u32>,
    /// Calls that do not wait overlook each read-back this many times.
    pub readback_delay: u32,
}

pub struct Forecast {
    pub counters: Counters,
    /// Bodies and colliders that commands have touched since those counters.
    pub commanded: u32,
    pub capacity: Capacity,
    /// Idle threads cost time on a software adapter, and next to none on hardware.
    pub is_software: bool,
    pub stress: Stress,
    /// Answers to expect of a batch of queries with overlaps.
    pub overlaps: u32,
    pub last_changes: u32,
}

/// Contacts, and pairs, to expect per commanded body or collider.
const CONTACTS_PER_COMMAND: u32 = 3;

impl Forecast {
    pub fn new(is_software: bool) -> Self {
        Self {
            counters: Counters::zeroed(),
            commanded: 0,
            capacity: Capacity::default(),
            is_software,
            stress: Stress::default(),
            overlaps: 0,
            last_changes: 0,
        }
    }

    /// `commanded` counts the commands that were submitted after that step.
    pub fn note_step(&mut self, counters: Counters, commanded: u32) {
        (self.counters, self.commanded) = (counters, commanded);
    }

    pub fn note_hits(&mut self, hits: u32, queries: u32) {
        if hits > queries && !self.stress.tight_buffers {
            self.overlaps = hits.saturating_mul(2).max(self.overlaps / 2);
        }
    }

    pub fn changes(&self) -> u32 {
        let expected = self.last_changes.max(self.last(wgsl::AWAKE_BODIES)).saturating_add(self.commanded);
        if self.stress.tight_buffers { 0 } else { expected.saturating_add(expected / 4 + 64) }
    }

    /// Threads for a kernel that had `last` items and can have `most`.
    fn threads(&self, last: u32, commanded: u32, most: u32) -> u32 {
        (last + last / 8).saturating_add(commanded).min(most).max(self.for_rare(most))
    }

    /// Threads for a kernel that mostly has nothing to do, but can have `most` items.
    pub fn for_rare(&self, most: u32) -> u32 {
        most / if self.is_software { 64 } else { 4 }
    }

    fn last(&self, list: u32) -> u32 {
        self.counters.lengths[list as usize]
    }

    pub fn awake_bodies(&self) -> u32 {
        self.threads(self.last(wgsl::AWAKE_BODIES), self.commanded, self.capacity.bodies)
    }

    /// For any list of colliders.
    pub fn colliders(&self, list: u32) -> u32 {
        self.threads(self.last(list), self.commanded, self.capacity.colliders)
    }

    /// For any list of pairs.
    pub fn pairs(&self, list: u32) -> u32 {
        self.threads(self.last(list), self.commanded.saturating_mul(CONTACTS_PER_COMMAND), self.capacity.pairs)
    }

    /// For any list of contacts.
    pub fn contacts(&self, list: u32) -> u32 {
        self.contacts_like(self.last(list))
    }

    /// Any pair with a surface can turn wide at once, as when something starts to move fast.
    pub fn wide_pairs(&self) -> u32 {
        let unseen = self.contacts(wgsl::SURFACE_PAIRS).min(if self.is_software { 64 } else { 1024 });
        self.last(wgsl::WIDE_PAIRS) + unseen
    }

    /// Any number of `all` items can come loose at once.
    pub fn loose_items(&self, all: u32) -> u32 {
        self.last(wgsl::LOOSE_ITEMS).max(all / 8)
    }

    pub fn new_contacts(&self) -> u32 {
        self.counters.uncoloured.saturating_add(self.commanded.saturating_mul(CONTACTS_PER_COMMAND))
    }

    pub fn contacts_like(&self, last: u32) -> u32 {
        self.threads(
            last,
            self.commanded.saturating_mul(CONTACTS_PER_COMMAND),
            self.capacity.contacts + self.capacity.joints,
        )
    }

    pub fn in_colour(&self, colour: u32) -> u32 {
        let last: u32 = self.counters.key_counts[2 * colour as usize..][..2].iter().sum();
        let unseen = if self.is_software { 0 } else { self.capacity.contacts / 64 };
        (last + last / 8 + self.commanded / 4).max(unseen)
    }
}
