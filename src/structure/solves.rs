//! Starts the solves of islands that need one, and lands them at repeatable steps.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    Graph,
    bond::{Bond, Stress},
    failure::{Case, Load, Verdict},
    loads::UNITS_PER_NEWTON,
    statics::{Frame, GROUND},
};
use crate::{model::handle::Key, worker::Task};

/// Small islands share a solve, up to about this many elements.
const BATCH_ELEMENTS: usize = 128;
/// From this many, a solve takes several steps.
const LONG_ELEMENTS: usize = 1000;
/// An island keeps its solver for this many steps after a solve, in case its loads change again.
const KEPT_STEPS: u64 = 300;
/// Things that are set down overshoot their weight by up to this factor, for up to this long, in s. So an
/// overload within that, which no edit or blow has brought, must last before it breaks anything.
const OVERSHOOT: f32 = 2.0;
const SETTLING_TIME: f32 = 0.25;
/// No more first solves are started while those in progress have this many elements.
const UNSEEN_ELEMENTS: usize = 2000;

/// A body that was part of a blow, and the element that it struck if that was standing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Recoil {
    pub body: Key,
    /// In which the host heard of it.
    pub step: u64,
    pub struck: Option<Key>,
}

/// Each with what the blow took from the velocity of the body's origin, and from its spin.
pub type Recoils = BTreeMap<Recoil, [Vec3; 2]>;

#[derive(Clone, Serialize, Deserialize)]
struct Hearing {
    island: Key,
    case: Case,
    recoils: Recoils,
    may_be_settling: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Solve {
    hearings: Vec<Hearing>,
    /// The work that it has been allowed so far.
    allowed: u64,
    is_first: bool,
    #[serde(skip)]
    task: Option<Task<Vec<Option<Verdict>>>>,
}

/// A solve that found bonds overloaded.
pub struct Landing {
    pub island: Key,
    /// Some of them may have gone since.
    pub breaks: Vec<(Key, Stress)>,
    pub worst: f32,
    pub recoils: Recoils,
}

impl Solve {
    fn elements(&self) -> usize {
        self.hearings.iter().map(|hearing| hearing.case.frame.nodes.len()).sum()
    }

    /// A restored solve starts over, and comes to the same end.
    fn task(&mut self) -> &Task<Vec<Option<Verdict>>> {
        let is_long = self.elements() >= LONG_ELEMENTS;
        self.task.get_or_insert_with(|| {
            let cases = Vec::from_iter(self.hearings.iter().map(|hearing| hearing.case.clone()));
            Task::start(is_long, move |meter| cases.iter().map(|case| case.judge(meter)).collect())
        })
    }
}

impl Graph {
    fn frame_of(&self, slot: u32) -> Arc<Frame> {
        let island = &self.islands[slot];
        let freeze = || {
            let ends: usize = island.members.iter().map(|&member| self.elements[member].bonds.len()).sum();
            let mut frame = Frame::new(island.is_loose, island.members.len(), (ends + island.supports as usize) / 2);
            for &member in &island.members {
                frame.nodes.push(self.elements[member].node);
                for &index in &self.elements[member].bonds {
                    let bond = &self.bonds[index];
                    let other = &self.elements[bond.other_end(member)];
                    if bond.ends[0] == member || other.is_anchored {
                        let ends = bond.ends.map(|end| &self.elements[end]);
                        frame.bonds.push(Bond {
                            ends: ends.map(|end| if end.is_anchored { GROUND } else { end.place }),
                            ..*bond
                        });
                        frame.names.push((self.bonds.key_of(index), ends.map(|end| end.id)));
                    }
                }
            }
            Arc::new(frame)
        };
        island.frame.clone().unwrap_or_else(freeze)
    }

    /// `gravity` is in world axes.
    pub(super) fn case_of(&self, slot: u32, gravity: Vec3) -> Case {
        self.case_under(slot, gravity, self.loads_on(slot, false, gravity))
    }

    fn case_under(&self, slot: u32, gravity: Vec3, loads: Vec<Load>) -> Case {
        let island = &self.islands[slot];
        let rotation = self.structures[self.elements[island.members[0]].structure].rotation;
        Case {
            frame: self.frame_of(slot),
            gravity: rotation.inverse() * gravity,
            loads,
            is_prepared: island.is_prepared,
        }
    }

    /// For when gravity has changed, or a structure has been turned.
    pub fn reweigh(&mut self, structure: Option<u32>) {
        let is_meant = |members: &[u32]| structure.is_none_or(|slot| self.elements[members[0]].structure == slot);
        let standing = self.islands.iter().filter(|(_, island)| !island.is_loose && is_meant(&island.members));
        for key in Vec::from_iter(standing.map(|(key, _)| key)) {
            (self.islands[key.slot].drift, self.islands[key.slot].reading) = (u64::MAX, None);
            self.unseen.push_back(key);
        }
    }

    /// Keeps what a blow on an element did to a body, in case the blow breaks something.
    pub fn note_recoil(&mut self, element: u32, body: Key, velocities: [Vec3; 2], step: u64) {
        if let slot @ 1.. = self.elements[element].island {
            let island = &mut self.islands[slot];
            if island.drift > island.slack && step >= island.deaf_until {
                let struck = (!island.is_loose).then(|| self.elements.key_of(element));
                island.recoils.insert(Recoil { body, step, struck }, velocities);
            }
        }
    }

    pub fn start_solves(&mut self, gravity: Vec3, step: u64) {
        while let Some((_, key)) = self.resting.pop_front_if(|(since, _)| *since + KEPT_STEPS <= step) {
            if let Some(island) = self.islands.contains(key).then(|| &mut self.islands[key.slot]) {
                island.is_watched = std::mem::take(&mut island.was_solved);
                if island.is_watched { self.resting.push_back((step, key)) } else { island.forget_solver() }
            }
        }
        let is_free = |slot: &u32| !self.islands[*slot].is_solving && step >= self.islands[*slot].deaf_until;
        let due: Vec<u32> = self.waiting.extract_if(.., is_free).collect();
        self.start(due, gravity, step, false);

        let mut busy: usize = self.solves.iter().filter(|solve| solve.is_first).map(Solve::elements).sum();
        let mut unseen = Vec::new();
        while let Some(key) = self.unseen.pop_front_if(|_| busy < UNSEEN_ELEMENTS) {
            if self.islands.contains(key) && self.islands[key.slot].drift == u64::MAX {
                busy += self.islands[key.slot].members.len();
                unseen.push(key.slot);
            }
        }
        self.start(unseen, gravity, step, true);
    }

    fn start(&mut self, islands: Vec<u32>, gravity: Vec3, step: u64, is_first: bool) {
        let known = self.solves.len();
        for hearing in Vec::from_iter(islands.into_iter().filter_map(|island| self.open_hearing(island, gravity))) {
            let island = &mut self.islands[hearing.island.slot];
            island.was_solved = std::mem::replace(&mut island.is_watched, true);
            self.resting.extend((!island.was_solved).then_some((step, hearing.island)));
            let size = hearing.case.frame.nodes.len();
            match self.solves[known..].last_mut().filter(|batch| batch.elements() + size <= BATCH_ELEMENTS) {
                Some(batch) => batch.hearings.push(hearing),
                None => self.solves.push(Solve { hearings: vec![hearing], allowed: 0, is_first, task: None }),
            }
        }
        self.solves[known..].iter_mut().for_each(|solve| _ = solve.task());
    }

    fn open_hearing(&mut self, slot: u32, gravity: Vec3) -> Option<Hearing> {
        let island = &self.islands[slot];
        if island.is_solving {
            self.waiting.insert(slot);
            return None;
        }
        let (is_due, is_loose) = (island.drift > island.slack, island.is_loose);
        let loads = if is_due { self.loads_on(slot, true, gravity) } else { Vec::new() };
        let island = &mut self.islands[slot];
        let recoils = std::mem::take(&mut island.recoils);
        if !is_due {
            return None;
        } else if is_loose && (loads.is_empty() || island.members.len() == 1) {
            (island.drift, island.slack) = (0, 0);
            return None;
        }
        let case = self.case_under(slot, gravity, loads);
        let fallen = self.forget_peaks(slot);
        let island = &mut self.islands[slot];
        let may_be_settling = island.drift != u64::MAX && fallen == 0.0 && recoils.is_empty();
        (island.drift, island.slack) = ((fallen * UNITS_PER_NEWTON) as u64, 0);
        (island.frame, island.is_prepared, island.is_solving) = (Some(Arc::clone(&case.frame)), true, true);
        Some(Hearing { island: self.islands.key_of(slot), case, recoils, may_be_settling })
    }

    /// Whether every island that was to be weighed afresh has had its solve started.
    pub fn has_seen_all(&self) -> bool {
        self.unseen.is_empty()
    }

    pub fn is_calm(&self) -> bool {
        self.waiting.is_empty() && self.unseen.is_empty() && self.solves.is_empty()
    }

    /// Whether it is known of every solve if it lands in the next step. With `wait`, it always is.
    pub fn is_ready(&mut self, budget: u64, wait: bool) -> bool {
        self.solves.iter_mut().for_each(|solve| _ = solve.task());
        self.solves.iter_mut().all(|solve| {
            let allowed = solve.allowed + budget;
            solve.task().fits(allowed, wait).is_some()
        })
    }

    /// Allows every solve another step's work.
    pub fn land_solves(&mut self, budget: u64, step: u64, hz: f32) -> Vec<Landing> {
        let ends = |solve: &mut Solve| {
            solve.allowed += budget;
            let allowed = solve.allowed;
            solve.task().fits(allowed, true) == Some(true)
        };
        let mut landings = Vec::new();
        for mut solve in Vec::from_iter(self.solves.extract_if(.., ends)) {
            let mut verdicts = solve.task().take().into_iter().flatten();
            for hearing in solve.hearings {
                landings.extend(self.land(hearing, verdicts.next().flatten().unwrap_or_default(), step, hz));
            }
        }
        landings
    }

    fn land(
        &mut self,
        Hearing { island: key, case, recoils, may_be_settling }: Hearing,
        verdict: Verdict,
        step: u64,
        hz: f32,
    ) -> Option<Landing> {
        if self.islands.contains(key) {
            let island = &mut self.islands[key.slot];
            // One less than the most, so that an edit always passes it.
            (island.is_solving, island.slack) =
                (false, ((f64::from(verdict.slack) * UNITS_PER_NEWTON) as u64).min(u64::MAX - 1));
            island.overloaded_since = island.overloaded_since.or(Some(step)).filter(|_| !verdict.breaks.is_empty());
            let is_brief = island.overloaded_since.is_some_and(|since| ((step - since) as f32) < SETTLING_TIME * hz);
            if may_be_settling && is_brief && verdict.worst < OVERSHOOT {
                (island.drift, island.slack) = (island.drift.max(1), 0);
                self.waiting.insert(key.slot);
                return None;
            } else if island.drift > island.slack {
                self.waiting.insert(key.slot);
            } else if case.loads.is_empty() {
                island.forget_solver();
            }
        }
        let breaks = verdict.breaks.iter().map(|&(bond, stress)| (case.frame.names[bond as usize].0, stress));
        (!verdict.breaks.is_empty()).then(|| Landing {
            island: key,
            breaks: breaks.collect(),
            worst: verdict.worst,
            recoils,
        })
    }

    /// The element that gives way when a bond is crushed, the weaker or else the lighter, and the way to the bond.
    pub fn crushed_by(&self, bond: u32) -> Option<(u32, Vec3)> {
        let rank = |&end: &u32| {
            let element = &self.elements[end];
            (element.strength.compression.to_bits(), element.is_anchored, element.node.mass.to_bits())
        };
        let end = self.bonds[bond].ends.into_iter().min_by_key(rank).filter(|&end| !self.elements[end].is_anchored)?;
        Some((end, self.bonds[bond].normal_from(end)))
    }
}
