//! Shares loads among bonds by their stiffness. Elements are rigid, and each bond is a spring.
//!
//! Tree-like parts are peeled off and solved exactly. What is left is the core. Whatever its solution
//! leaves unbalanced is carried down a spanning tree, so that the reactions always sum to the load.

mod algebra;
mod cholesky;
mod matrix;
mod multigrid;
mod seating;

use std::sync::OnceLock;

use glam::{DMat3, DVec3, Mat3, Vec3};
use serde::{Deserialize, Serialize};

use self::{algebra::Block, matrix::Matrix, multigrid::Multigrid};
pub use self::{algebra::Wrench, matrix::Rows, seating::FEWEST_SEATS};
use super::bond::Bond;
use crate::model::handle::Key;
use crate::worker::{self, Meter};

/// The end of a bond to an anchored element.
pub const GROUND: u32 = u32::MAX;
/// The operations of a pass over a frame, per node and per bond.
const PASS_WORK: u64 = 1500;
/// A seat is this much as stiff sideways as a bond, which only keeps the matrix regular.
const SEAT_GRIP: f64 = 1e-6;
const LARGE_FRAME: usize = 500;

/// An element's mass, in the structure's frame.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Node {
    pub centre: Vec3,
    pub mass: f32,
    pub inertia: Mat3,
}

/// A frozen copy of an island. Its bonds' ends are places in `nodes`.
#[derive(Serialize, Deserialize)]
pub struct Frame {
    pub nodes: Vec<Node>,
    pub bonds: Vec<Bond>,
    /// Of each bond: its key in the graph, and the ids of its ends.
    pub names: Vec<(Key, [u64; 2])>,
    /// Whether nothing holds it, so that loads speed it up.
    pub is_loose: bool,
    /// This many of its last bonds only push; see [`seating`].
    #[serde(skip)]
    seats: usize,
    /// With all of its bonds whole, and the work that this took.
    #[serde(skip)]
    pub solver: OnceLock<(Option<Solver>, u64)>,
}

/// Solves the part of a frame that is connected to the ground, or else to its middle.
pub struct Solver {
    /// The bonds of each node that are whole.
    pub bonds_of: Rows<u32>,
    /// The nodes of that part, outward from what holds it, each with the bond that it is reached by.
    /// A loose frame is held at its first node, by no bond.
    pub tree: Vec<(u32, u32)>,
    /// The same for those that are peeled, leaves first.
    peeled: Vec<(u32, u32)>,
    core: Vec<u32>,
    /// Each with the places in `core` of its ends.
    core_bonds: Vec<(u32, [u32; 2])>,
    multigrid: Option<Multigrid>,
}

impl Drop for Frame {
    /// Giving a large factor's memory back takes milliseconds.
    fn drop(&mut self) {
        if self.nodes.len() > LARGE_FRAME {
            let parts = (self.solver.take(), std::mem::take(&mut self.bonds), std::mem::take(&mut self.names));
            worker::in_background(|| drop(parts));
        }
    }
}

impl Frame {
    pub fn new(is_loose: bool, nodes: usize, bonds: usize) -> Self {
        let (nodes, names, bonds) = (Vec::with_capacity(nodes), Vec::with_capacity(bonds), Vec::with_capacity(bonds));
        Self { nodes, bonds, names, is_loose, seats: 0, solver: OnceLock::new() }
    }

    pub fn pass_work(&self) -> u64 {
        PASS_WORK * (self.nodes.len() + self.bonds.len()) as u64
    }

    fn arm(&self, node: u32, bond: &Bond) -> DVec3 {
        bond.section.centre.as_dvec3() - self.nodes[node as usize].centre.as_dvec3()
    }

    fn spring(&self, bond: u32) -> Block {
        let grip = if (bond as usize) < self.bonds.len() - self.seats { 1.0 } else { SEAT_GRIP };
        let bond = &self.bonds[bond as usize];
        let (shifts, turns) = bond.stiffness();
        Block::spring(
            (shifts * DVec3::new(1.0, grip, grip), turns * grip),
            bond.section.rotation.as_dquat().normalize(),
        )
    }

    /// The mass and the centre of mass of some nodes.
    fn weigh(&self, nodes: impl Iterator<Item = u32>) -> (f64, DVec3) {
        let nodes = nodes.map(|node| &self.nodes[node as usize]);
        let (mass, moment) = nodes.fold((0.0, DVec3::ZERO), |(mass, moment), node| {
            (mass + f64::from(node.mass), moment + node.centre.as_dvec3() * f64::from(node.mass))
        });
        (mass, moment / mass)
    }

    /// Adds to what a bond carries, and so to what is left unbalanced at its ends.
    fn carry(&self, bond: u32, load: Wrench, carried: &mut [Wrench], left: &mut [Wrench]) {
        carried[bond as usize] += load;
        let bond = &self.bonds[bond as usize];
        for (end, load) in bond.ends.into_iter().zip([-load, load]).filter(|&(end, _)| end != GROUND) {
            left[end as usize] += load.at_arm(self.arm(end, bond));
        }
    }

    /// Balances each node in turn by its bond.
    fn carry_along<'a>(&self, way: impl Iterator<Item = &'a (u32, u32)>, carried: &mut [Wrench], left: &mut [Wrench]) {
        for &(node, index) in way.filter(|&&(_, bond)| bond != GROUND) {
            let bond = &self.bonds[index as usize];
            let load = left[node as usize].at_arm(-self.arm(node, bond));
            self.carry(index, if bond.ends[0] == node { load } else { -load }, carried, left);
        }
    }
}

impl Solver {
    pub fn new(frame: &Frame, is_broken: &[bool], meter: &mut Meter) -> Option<Self> {
        meter.spend(frame.pass_work())?;
        let whole = (0..).zip(&frame.bonds).filter(|&(index, _)| !is_broken[index as usize]);
        let ends = whole.flat_map(|(index, bond)| bond.ends.map(|end| (end, index)));
        let count = frame.nodes.len();
        // The ground's bonds make the last row.
        let bonds_of = Rows::collect(count + 1, ends.map(|(end, index)| ((end as usize).min(count), index)));
        let tree = span(frame, &bonds_of);

        let mut is_in_core = vec![false; count];
        tree.iter().for_each(|&(node, bond)| is_in_core[node as usize] = bond != GROUND);
        let mut degrees = Vec::from_iter((0..count).map(|node| bonds_of.row(node).len()));
        let mut peeled = Vec::new();
        for &(node, bond) in tree.iter().rev() {
            if degrees[node as usize] == 1 && bond != GROUND {
                peeled.push((node, bond));
                is_in_core[node as usize] = false;
                degrees
                    .get_mut(frame.bonds[bond as usize].other_end(node) as usize)
                    .into_iter()
                    .for_each(|left| *left -= 1);
            }
        }

        let core = Vec::from_iter((0..count as u32).filter(|&node| is_in_core[node as usize]));
        let mut places = vec![GROUND; count];
        (0..).zip(&core).for_each(|(place, &node)| places[node as usize] = place);
        let mut is_left_out = is_broken.to_vec();
        peeled.iter().for_each(|&(_, bond)| is_left_out[bond as usize] = true);
        let placed = |(index, bond): (u32, &Bond)| {
            let ends = bond.ends.map(|end| places.get(end as usize).copied().unwrap_or(GROUND));
            (ends != [GROUND; 2] && !is_left_out[index as usize]).then_some((index, ends))
        };
        let core_bonds: Vec<_> = (0..).zip(&frame.bonds).filter_map(placed).collect();
        let multigrid =
            if core.is_empty() { None } else { Some(Multigrid::new(assemble(frame, &core, &core_bonds), meter)?) };
        Some(Self { bonds_of, tree, peeled, core, core_bonds, multigrid })
    }

    /// What each bond's first end exerts on its second, given the load on each node about its centre.
    pub fn solve(&self, frame: &Frame, mut left: Vec<Wrench>, meter: &mut Meter) -> Option<Vec<Wrench>> {
        meter.spend(frame.pass_work())?;
        if frame.is_loose {
            self.subtract_inertia(frame, &mut left);
        }
        let mut carried = vec![Wrench::ZERO; frame.bonds.len()];
        frame.carry_along(self.peeled.iter(), &mut carried, &mut left);
        if let Some(multigrid) = &self.multigrid {
            let moves = multigrid.solve(self.core.iter().map(|&node| left[node as usize]).collect(), meter)?;
            for &(index, places) in &self.core_bonds {
                let [first, second] = places.map(|place| match moves.get(place as usize) {
                    Some(own) => own.motion_at(frame.arm(self.core[place as usize], &frame.bonds[index as usize])),
                    None => Wrench::ZERO,
                });
                frame.carry(index, frame.spring(index).times(first - second), &mut carried, &mut left);
            }
            frame.carry_along(self.tree.iter().rev(), &mut carried, &mut left);
        }
        Some(carried)
    }

    /// Takes from each node the load that speeds it up along with the rest. Of a frame that has lost
    /// parts, the rest needs less of a push to stop it; this returns by what share.
    fn subtract_inertia(&self, frame: &Frame, loads: &mut [Wrench]) -> f64 {
        let members = || self.tree.iter().map(|&(node, _)| node);
        let (mass, centre) = frame.weigh(members());
        let share = mass / frame.weigh(0..frame.nodes.len() as u32).0;
        let (mut total, mut inertia) = (Wrench::ZERO, DMat3::ZERO);
        for (index, node) in members().map(|node| (node as usize, &frame.nodes[node as usize])) {
            let arm = node.centre.as_dvec3() - centre;
            let [x, y, z] = DVec3::AXES.map(|axis| arm.cross(axis.cross(arm)) * f64::from(node.mass));
            inertia += node.inertia.as_dmat3() + DMat3::from_cols(x, y, z);
            total += loads[index].at_arm(arm);
        }
        let acceleration = Wrench { force: total.force / mass, torque: inertia.inverse() * total.torque };
        for (index, node) in members().map(|node| (node as usize, &frame.nodes[node as usize])) {
            let own = acceleration.motion_at(node.centre.as_dvec3() - centre);
            let needed =
                Wrench { force: own.force * f64::from(node.mass), torque: node.inertia.as_dmat3() * own.torque };
            loads[index] = (loads[index] - needed) * share;
        }
        share
    }
}

/// Breadth first, so that a node comes after the one that holds it.
fn span(frame: &Frame, bonds_of: &Rows<u32>) -> Vec<(u32, u32)> {
    let count = frame.nodes.len();
    let mut is_reached = vec![false; count];
    let mut tree = Vec::with_capacity(count);
    let mut reach = |node: u32, bond: u32, tree: &mut Vec<(u32, u32)>| {
        if is_reached.get_mut(node as usize).is_some_and(|known| !std::mem::replace(known, true)) {
            tree.push((node, bond));
        }
    };
    if frame.is_loose {
        let middle = frame.weigh(0..count as u32).1.as_vec3();
        let distance = |node: &u32| frame.nodes[*node as usize].centre.distance_squared(middle);
        reach(
            (0..count as u32).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(GROUND),
            GROUND,
            &mut tree,
        );
    }
    let (mut from, mut next) = (Some(GROUND), 0);
    while let Some(node) = from {
        for &bond in bonds_of.row((node as usize).min(count)) {
            reach(frame.bonds[bond as usize].other_end(node), bond, &mut tree);
        }
        from = tree.get(next).map(|&(node, _)| node);
        next += 1;
    }
    tree
}

fn assemble(frame: &Frame, core: &[u32], bonds: &[(u32, [u32; 2])]) -> Matrix {
    let centres = core.iter().map(|&node| frame.nodes[node as usize].centre.as_dvec3()).collect();
    let inner = bonds.iter().filter(|(_, ends)| !ends.contains(&GROUND));
    let mut matrix = Matrix::joining(centres, inner.map(|(_, ends)| ends.map(|end| end as usize)));
    for &(index, places) in bonds {
        let spring = frame.spring(index);
        let arms = places.map(|place| Some(frame.arm(*core.get(place as usize)?, &frame.bonds[index as usize])));
        for (place, arm) in places.into_iter().zip(arms).filter_map(|(place, arm)| Some((place, arm?))) {
            matrix.diagonal[place as usize].add(&spring.at_arms(arm, arm), 1.0);
        }
        if let [Some(first), Some(second)] = arms {
            matrix.couple(places.map(|place| place as usize), &spring.at_arms(first, second), -1.0);
        }
    }
    matrix
}
