//! Keeps each element in the right island as bonds come and go.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize};

use super::{Element, Graph, bond::Bond, solves::Recoils, statics::Frame};
use crate::model::structure::BondState;

const UNSEEN: u32 = u32::MAX;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Island {
    pub members: Vec<u32>,
    pub is_loose: bool,
    /// Its bonds to anchored elements.
    pub(super) supports: u32,
    /// How much its loads have changed since its last solve began, and may change before it needs one, in mN.
    pub(super) drift: u64,
    pub(super) slack: u64,
    /// Until this step, the loads that come in are from before it came loose.
    pub(super) deaf_until: u64,
    pub(super) is_solving: bool,
    /// The step from which every solve has found it overloaded.
    pub(super) overloaded_since: Option<u64>,
    /// Whether a solve has paid for the solver of the frame as it is now.
    pub(super) is_prepared: bool,
    /// Whether it is among the graph's `resting`, and has been solved again since it was put there.
    pub(super) is_watched: bool,
    pub(super) was_solved: bool,
    pub(super) recoils: Recoils,
    #[serde(skip)]
    pub(super) frame: Option<Arc<Frame>>,
    /// What its bonds carry, once that has been asked for.
    #[serde(skip)]
    pub(super) reading: Option<Arc<OnceLock<Vec<BondState>>>>,
}

/// What some edits have done, and the bodies must follow.
#[derive(Default)]
pub struct Upheaval {
    /// Elements that have lost a bond, and whose islands may have parted there.
    seeds: Vec<u32>,
    /// Islands that need a body of their own, in order once they are regrouped.
    pub loosened: Vec<u32>,
    /// Islands that have parted, in order.
    pub parted: Vec<u32>,
    /// Elements that are held differently now.
    pub rebonded: Vec<u32>,
}

impl Island {
    pub(super) fn forget_solver(&mut self) {
        (self.frame, self.is_prepared) = (None, false);
    }
}

fn root_of(parents: &mut [u32], mut group: u32) -> u32 {
    while parents[group as usize] != group {
        parents[group as usize] = parents[parents[group as usize] as usize];
        group = parents[group as usize];
    }
    group
}

impl Graph {
    pub(super) fn neighbours(&self, element: u32) -> impl Iterator<Item = u32> {
        self.elements[element].bonds.iter().map(move |&bond| self.bonds[bond].other_end(element))
    }

    /// Its frame and its last solve are out of date.
    pub(super) fn note_edit(&mut self, slot: u32) {
        let island = &mut self.islands[slot];
        island.forget_solver();
        (island.reading, island.drift) = (None, u64::MAX);
        self.waiting.insert(slot);
    }

    fn enrol(&mut self, element: u32, island: u32) {
        let members = &mut self.islands[island].members;
        (self.elements[element].island, self.elements[element].place) = (island, members.len() as u32);
        members.push(element);
    }

    fn expel(&mut self, element: u32) {
        let Element { island, place, .. } = self.elements[element];
        let members = &mut self.islands[island].members;
        members.swap_remove(place as usize);
        members.get(place as usize).into_iter().for_each(|&moved| self.elements[moved].place = place);
    }

    /// Gives an element that is not anchored an island, if it has none.
    pub(super) fn island_for(&mut self, element: u32) -> u32 {
        if self.elements[element].island == 0 && !self.elements[element].is_anchored {
            let island = self.islands.insert(Island::default()).slot;
            self.enrol(element, island);
        }
        self.elements[element].island
    }

    fn drop_island(&mut self, island: u32, structure: u32) {
        self.islands[island] = Island::default();
        self.islands.remove_now(island);
        self.waiting.remove(&island);
        let main = &mut self.structures[structure].main_island;
        *main = if *main == island { 0 } else { *main };
    }

    /// Adds a bond between two elements on a main body, and makes one island of theirs.
    pub(super) fn link(&mut self, bond: Bond) {
        let slot = self.bonds.insert(bond).slot;
        bond.ends.into_iter().for_each(|end| self.elements[end].bonds.push(slot));
        let structure = self.elements[bond.ends[0]].structure;
        let rank = |&end: &u32| match self.elements[end].island {
            0 => (!self.elements[end].is_anchored, false, 0),
            island => (true, island == self.structures[structure].main_island, self.islands[island].members.len()),
        };
        let greater = std::cmp::max_by_key(bond.ends[0], bond.ends[1], rank);
        let lesser = bond.other_end(greater);
        let (kept, merged) = (self.island_for(greater), self.elements[lesser].island);
        if self.elements[lesser].is_anchored {
            self.islands[kept].supports += 1;
        } else if merged == 0 {
            self.enrol(lesser, kept);
        } else if merged != kept {
            self.islands[kept].supports += self.islands[merged].supports;
            std::mem::take(&mut self.islands[merged].members).into_iter().for_each(|member| self.enrol(member, kept));
            self.drop_island(merged, structure);
        }
    }

    /// Takes the islands that new elements and bonds have ended up in.
    pub(super) fn settle_new(&mut self, structure: u32, islands: &[u32], upheaval: &mut Upheaval) {
        let own = &mut self.structures[structure];
        if !own.is_anchored && own.main_island == 0 {
            let largest = islands.iter().copied().rev().max_by_key(|&island| self.islands[island].members.len());
            own.main_island = largest.unwrap_or(0);
        }
        for &island in islands {
            self.note_edit(island);
            if island == self.structures[structure].main_island {
                self.islands[island].is_loose = true;
            } else {
                self.loosen_if_unsupported(island, upheaval);
            }
        }
    }

    fn loosen_if_unsupported(&mut self, slot: u32, upheaval: &mut Upheaval) {
        let island = &mut self.islands[slot];
        if island.supports == 0 && !std::mem::replace(&mut island.is_loose, true) {
            upheaval.loosened.push(slot);
            self.structures[self.elements[island.members[0]].structure].storeys.take();
        }
    }

    /// Call [`regroup`](Self::regroup) after any number of these.
    pub fn sever(&mut self, bond: u32, upheaval: &mut Upheaval) {
        let ends = self.bonds[bond].ends;
        self.bonds.remove_now(bond);
        for (end, other) in [(ends[0], ends[1]), (ends[1], ends[0])] {
            self.elements[end].bonds.retain(|&own| own != bond);
            if !self.elements[end].is_anchored {
                self.islands[self.elements[end].island].supports -= u32::from(self.elements[other].is_anchored);
                upheaval.seeds.push(end);
            }
        }
    }

    /// Severs all of an element's bonds, and its hold on the ground.
    pub fn tear_out(&mut self, element: u32, upheaval: &mut Upheaval) {
        std::mem::take(&mut self.elements[element].bonds).into_iter().for_each(|bond| self.sever(bond, upheaval));
        self.elements[element].is_anchored = false;
        self.island_for(element);
        upheaval.seeds.push(element);
    }

    pub fn remove(&mut self, slot: u32, upheaval: &mut Upheaval) {
        self.tear_out(slot, upheaval);
        let Element { island, structure, .. } = self.elements[slot];
        self.expel(slot);
        if self.islands[island].members.is_empty() {
            self.drop_island(island, structure);
        }
        (self.elements[slot].island, self.elements[slot].burden) = (0, None);
        self.elements.remove_now(slot);
        self.structures[structure].element_count -= 1;
        self.structures[structure].storeys.take();
    }

    /// Parts the islands that are no longer connected, and lets go of those that nothing holds.
    pub fn regroup(&mut self, upheaval: &mut Upheaval) {
        let placed = upheaval.seeds.drain(..).map(|seed| (self.elements[seed].island, seed));
        let mut seeds = Vec::from_iter(placed.filter(|&(island, _)| island != 0));
        seeds.sort_unstable();
        seeds.dedup();
        upheaval.rebonded.extend(seeds.iter().map(|&(_, seed)| seed));
        for own in seeds.chunk_by(|a, b| a.0 == b.0) {
            let island = own[0].0;
            let parts = self.parts_of(island, own.iter().map(|&(_, seed)| seed).collect());
            upheaval.parted.extend((!parts.is_empty()).then_some(island));
            parts.iter().flatten().for_each(|&member| self.expel(member));
            for members in parts {
                let is_anchored = |&other: &u32| self.elements[other].is_anchored;
                let supports =
                    members.iter().flat_map(|&member| self.neighbours(member)).filter(is_anchored).count() as u32;
                let part = self.islands.insert(Island { supports, ..Island::default() }).slot;
                self.islands[island].supports -= supports;
                members.into_iter().for_each(|member| self.enrol(member, part));
                self.note_edit(part);
                self.loosen_if_unsupported(part, upheaval);
            }
            self.note_edit(island);
            self.loosen_if_unsupported(island, upheaval);
        }
        upheaval.loosened.sort_unstable();
    }

    /// The connected parts of an island, but for the largest. Searches spread from all seeds at
    /// once and join where they meet, so they go no farther than it takes to leave one going.
    fn parts_of(&self, island: u32, mut queue: VecDeque<u32>) -> Vec<Vec<u32>> {
        let members = &self.islands[island].members;
        let place = |element: u32| self.elements[element].place as usize;
        let mut groups = vec![UNSEEN; members.len()];
        (0..).zip(&queue).for_each(|(group, &seed)| groups[place(seed)] = group);
        let mut parents = Vec::from_iter(0..queue.len() as u32);
        let mut queued = vec![1_u32; queue.len()];
        let (mut going, mut has_parted) = (queue.len(), false);
        while let Some(element) = queue.pop_front().filter(|_| going > 1) {
            let own = root_of(&mut parents, groups[place(element)]);
            for other in self.neighbours(element).filter(|&other| !self.elements[other].is_anchored) {
                if groups[place(other)] == UNSEEN {
                    groups[place(other)] = own;
                    queued[own as usize] += 1;
                    queue.push_back(other);
                } else if let met = root_of(&mut parents, groups[place(other)])
                    && met != own
                {
                    parents[met as usize] = own;
                    queued[own as usize] += queued[met as usize];
                    going -= 1;
                }
            }
            queued[own as usize] -= 1;
            if queued[own as usize] == 0 && going > 1 {
                (going, has_parted) = (going - 1, true);
            }
        }

        let (mut parts, mut rest) = (BTreeMap::<u32, Vec<u32>>::new(), Vec::new());
        for (&member, &group) in members.iter().zip(&groups).take_while(|_| has_parted) {
            let root = (group != UNSEEN).then(|| root_of(&mut parents, group));
            root.filter(|&root| queued[root as usize] == 0)
                .map_or(&mut rest, |root| parts.entry(root).or_default())
                .push(member);
        }
        let mut parts = Vec::from_iter(parts.into_values().chain([rest]));
        parts.sort_by_key(Vec::len);
        parts.pop();
        parts
    }
}
