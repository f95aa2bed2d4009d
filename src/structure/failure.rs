//! Decides which bonds a load breaks.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    bond::{Bond, Stress},
    statics::{FEWEST_SEATS, Frame, GROUND, Solver, Wrench},
};
use crate::model::shape::bounds_of;
use crate::worker::Meter;

/// Bonds below this share of the worst one's stress wait, since its breaking may relieve them.
const BAND: f32 = 0.6;
/// The cosine between the normals of two bonds of an element that carry the same load in turn.
const IN_SERIES: f32 = -0.7;
/// A solve follows its cracks further only while it has taken less work than this.
const CRACKING_WORK: u64 = 100_000_000;

/// On a node, about its centre.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Load {
    pub node: u32,
    pub wrench: Wrench,
    /// Whether all of it comes from things that cannot be pushed away.
    pub is_seat: bool,
}

/// A frame, and its loads at one moment, in the structure's axes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Case {
    pub frame: Arc<Frame>,
    pub gravity: Vec3,
    pub loads: Vec<Load>,
    /// Whether an earlier solve has paid for the frame's solver.
    pub is_prepared: bool,
}

#[derive(Default)]
pub struct Verdict {
    /// Places among the frame's bonds, in the order of breaking.
    pub breaks: Vec<(u32, Stress)>,
    /// The largest share of its strength that a bond was given while all were whole.
    pub worst: f32,
    /// How much the loads may change before a bond could break, in N.
    pub slack: f32,
}

impl Case {
    /// Counts the same work whether or not the frame happens to have its solver still.
    fn solver(&self, meter: &mut Meter) -> Option<&Solver> {
        let mut free = Meter::default();
        let meter = if self.is_prepared { &mut free } else { meter };
        let before = meter.spent;
        if self.frame.solver.get().is_none() {
            let solver = Solver::new(&self.frame, &vec![false; self.frame.bonds.len()], meter);
            // A solve that was called off says nothing about the frame.
            meter.spend(0)?;
            self.frame.solver.get_or_init(|| (solver, meter.spent - before));
        }
        let (solver, work) = self.frame.solver.get()?;
        meter.spend(before + work - meter.spent)?;
        solver.as_ref()
    }

    fn node_loads(&self) -> Vec<Wrench> {
        let gravity = if self.frame.is_loose { Vec3::ZERO } else { self.gravity }.as_dvec3();
        let mut loads =
            Vec::from_iter(self.frame.nodes.iter().map(|node| Wrench::of_force(gravity * f64::from(node.mass))));
        self.loads.iter().for_each(|load| loads[load.node as usize] += load.wrench);
        loads
    }

    /// What each bond carries while all are whole.
    pub fn carried(&self, meter: &mut Meter) -> Option<Vec<Wrench>> {
        if self.loads.is_empty() && (self.frame.is_loose || self.gravity == Vec3::ZERO) {
            return Some(vec![Wrench::ZERO; self.frame.bonds.len()]);
        }
        self.share_out(self.solver(meter)?, &vec![false; self.frame.bonds.len()], 0.0, meter)
    }

    /// Seating takes new factors, so it is only done if a bond would otherwise carry more than `harmless`.
    fn share_out(&self, solver: &Solver, is_broken: &[bool], harmless: f32, meter: &mut Meter) -> Option<Vec<Wrench>> {
        let carried = solver.solve(&self.frame, self.node_loads(), meter)?;
        let seats = self.loads.iter().filter(|load| load.is_seat && self.frame.is_loose);
        let seats = Vec::from_iter(seats.map(|load| (load.node, load.wrench)));
        if seats.len() < FEWEST_SEATS || worst_of(&self.stresses(&carried)) <= harmless {
            return Some(carried);
        }
        solver.solve_seated(&self.frame, is_broken, self.node_loads(), &seats, meter).or(Some(carried))
    }

    pub fn stresses(&self, carried: &[Wrench]) -> Vec<Stress> {
        self.frame.bonds.iter().zip(carried).map(|(bond, &load)| bond.stress(load)).collect()
    }

    /// Breaks the worst bonds, shares the load out again, and goes on until the rest hold.
    pub fn judge(&self, meter: &mut Meter) -> Option<Verdict> {
        let (frame, started) = (&*self.frame, meter.spent);
        let mut verdict = Verdict::default();
        let mut is_broken = vec![false; frame.bonds.len()];
        let (mut solver, mut cracked) = (self.solver(meter)?, None);
        while let Some(carried) = self.share_out(solver, &is_broken, 1.0, meter) {
            let stresses = self.stresses(&carried);
            let worst = worst_of(&stresses);
            verdict.worst = if verdict.breaks.is_empty() { worst } else { verdict.worst };
            if worst <= 1.0 {
                let (lower, upper) = bounds_of(&Vec::from_iter(frame.bonds.iter().map(|bond| bond.section.centre)));
                let reach = frame.nodes.iter().map(|node| (node.centre - lower).max(upper - node.centre).length());
                let lever = reach.fold(0.0, f32::max);
                let slack = |(bond, stress): (&Bond, &Stress)| (1.0 - stress.share) / bond.sensitivity(lever);
                verdict.slack = frame.bonds.iter().zip(&stresses).map(slack).fold(f32::MAX, f32::min);
                break;
            }
            let overloaded = (0..).zip(&stresses).filter(|(_, stress)| stress.share > (BAND * worst).max(1.0));
            for (bond, &stress) in overloaded.filter(|&(bond, _)| is_weakest_link(frame, solver, &stresses, bond)) {
                is_broken[bond as usize] = true;
                verdict.breaks.push((bond, stress));
            }
            if meter.spent - started > CRACKING_WORK {
                break;
            }
            let Some(next) = Solver::new(frame, &is_broken, meter) else { break };
            solver = cracked.insert(next);
        }
        Some(verdict)
    }
}

pub fn worst_of(stresses: &[Stress]) -> f32 {
    stresses.iter().fold(0.0, |worst, stress| stress.share.max(worst))
}

/// Of bonds that pass one load on from element to element, only the worst breaks. So a beam snaps
/// in one place, and a slab cracks along a line.
fn is_weakest_link(frame: &Frame, solver: &Solver, stresses: &[Stress], index: u32) -> bool {
    let bond = &frame.bonds[index as usize];
    let rank = |bond: u32| (stresses[bond as usize].share, bond);
    bond.ends.into_iter().filter(|&end| end != GROUND).all(|end| {
        let is_in_series =
            |other: u32| frame.bonds[other as usize].normal_from(end).dot(bond.normal_from(end)) < IN_SERIES;
        !solver.bonds_of.row(end as usize).iter().any(|&other| rank(other) > rank(index) && is_in_series(other))
    })
}
