//! Finds how far loads move the nodes, by conjugate gradients.
//!
//! A matrix whose factor is affordable is its own preconditioner, and needs one iteration. Otherwise
//! neighbouring nodes are gathered into rigid groups, level by level, until the factor is.

use glam::DVec3;

use super::{
    algebra::{Block, Wrench},
    cholesky::{Factor, Order},
    matrix::{Matrix, Rows},
};
use crate::worker::Meter;

/// The most work, per node of the finest level, for the factor itself and for each use of a coarse one.
const FACTORING_WORK: u64 = 500_000;
const COARSE_SOLVING_WORK: u64 = 4000;
/// Whatever the count of nodes, which bounds the factor's memory.
const MOST_SOLVING_WORK: u64 = 2_000_000_000;
/// A coupling that is weaker than this share of a node's firmest does not make a group.
const FIRM_SHARE: f64 = 0.2;
/// Rigid groups are too stiff, so what they move is scaled up.
const OVERCORRECTION: f64 = 1.6;
/// Of the error, as a share of the answer, both measured by the root of their energy.
const TOLERANCE: f64 = 1e-5;
const MOST_ITERATIONS: u32 = 2000;
const UNGROUPED: usize = usize::MAX;

struct Coarsening {
    inverse_diagonal: Vec<Block>,
    /// The coarse node of each fine one.
    groups: Vec<usize>,
}

pub struct Multigrid {
    /// The finest first, with a coarsening between each two.
    matrices: Vec<Matrix>,
    coarsenings: Vec<Coarsening>,
    factor: Factor,
}

fn dot(a: &[Wrench], b: &[Wrench]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum()
}

/// Each node whose firm neighbours are all free starts a group with them. The rest join their firmest neighbour's.
fn group(matrix: &Matrix) -> (Vec<usize>, usize) {
    let both_ways = |([a, b], block): ([usize; 2], &Block)| [(a, (b, block.weight())), (b, (a, block.weight()))];
    let neighbours = Rows::collect(matrix.len(), matrix.entries().flat_map(both_ways));
    let (mut groups, mut count) = (vec![UNGROUPED; matrix.len()], 0);
    for node in 0..matrix.len() {
        let least = FIRM_SHARE * neighbours.row(node).iter().fold(0.0, |most, &(_, weight)| weight.max(most));
        let firm = neighbours.row(node).iter().filter(|&&(_, weight)| weight >= least);
        let members = firm.map(|&(other, _)| other).chain([node]);
        if members.clone().all(|member| groups[member] == UNGROUPED) {
            members.for_each(|member| groups[member] = count);
            count += 1;
        }
    }
    let joined = |node: usize| {
        let grouped = neighbours.row(node).iter().filter(|&&(other, _)| groups[other] != UNGROUPED);
        let firmest = grouped.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| groups[node] == UNGROUPED);
        groups[firmest.map_or(node, |&(other, _)| other)]
    };
    ((0..matrix.len()).map(joined).collect(), count)
}

fn coarsen(fine: &Matrix, groups: &[usize], count: usize) -> Matrix {
    let mut sums = vec![(DVec3::ZERO, 0.0); count];
    groups
        .iter()
        .zip(&fine.centres)
        .for_each(|(&group, centre)| sums[group] = (sums[group].0 + centre, sums[group].1 + 1.0));
    let centres: Vec<DVec3> = sums.into_iter().map(|(sum, members)| sum / members).collect();
    let arms = Vec::from_iter(groups.iter().zip(&fine.centres).map(|(&group, centre)| centre - centres[group]));
    let mut coarse = Matrix::joining(centres, fine.entries().map(|(nodes, _)| nodes.map(|node| groups[node])));
    for (node, block) in fine.diagonal.iter().enumerate() {
        coarse.diagonal[groups[node]].add(&block.at_arms(arms[node], arms[node]), 1.0);
    }
    for ([row, column], block) in fine.entries() {
        coarse.couple([groups[row], groups[column]], &block.at_arms(arms[row], arms[column]), 1.0);
    }
    coarse
}

impl Multigrid {
    pub fn new(finest: Matrix, meter: &mut Meter) -> Option<Self> {
        let nodes = finest.len() as u64;
        let (mut matrices, mut coarsenings) = (vec![finest], Vec::new());
        loop {
            let matrix = matrices.last()?;
            meter.spend(8 * matrix.work())?;
            let order = Order::of(matrix)?;
            let most_solving = if coarsenings.is_empty() { MOST_SOLVING_WORK } else { COARSE_SOLVING_WORK * nodes };
            if order.factoring_work <= FACTORING_WORK * nodes && order.solving_work <= most_solving {
                meter.spend(order.factoring_work)?;
                return Some(Self { factor: Factor::of(matrix, &order)?, matrices, coarsenings });
            }
            let (groups, count) = group(matrix);
            let inverse_diagonal = matrix.diagonal.iter().map(Block::inverse).collect();
            matrices.push(coarsen(matrix, &groups, count));
            coarsenings.push(Coarsening { inverse_diagonal, groups });
        }
    }

    /// A sweep of Gauss-Seidel each way, with the coarser levels' correction between them.
    fn estimate(&self, level: usize, loads: &[Wrench]) -> Vec<Wrench> {
        let Some(Coarsening { inverse_diagonal, groups }) = self.coarsenings.get(level) else {
            return self.factor.solve(loads);
        };
        let (fine, coarse) = (&self.matrices[level], &self.matrices[level + 1]);
        let arm = |node: usize| fine.centres[node] - coarse.centres[groups[node]];
        let mut moves = vec![Wrench::ZERO; fine.len()];
        let sweep_at = |moves: &mut [Wrench], row: usize, load: Wrench, left: &mut [Wrench]| {
            let rest = fine.row(row).fold(load, |rest, (column, block)| rest - block.times(moves[column]));
            moves[row] = inverse_diagonal[row].times(rest);
            fine.row(row).for_each(|(column, block)| left[column] -= block.transposed_times(moves[row]));
        };

        let mut left = vec![Wrench::ZERO; fine.len()];
        (0..fine.len()).for_each(|row| sweep_at(&mut moves, row, loads[row], &mut left));
        let mut gathered = vec![Wrench::ZERO; coarse.len()];
        (0..fine.len()).for_each(|node| gathered[groups[node]] += left[node].at_arm(arm(node)));
        let corrections = self.estimate(level + 1, &gathered);
        (0..fine.len()).for_each(|node| moves[node] += corrections[groups[node]].motion_at(arm(node)) * OVERCORRECTION);
        left.copy_from_slice(loads);
        (0..fine.len()).rev().for_each(|row| sweep_at(&mut moves, row, left[row], &mut left));
        moves
    }

    /// Nothing, if it does not converge.
    pub fn solve(&self, mut left: Vec<Wrench>, meter: &mut Meter) -> Option<Vec<Wrench>> {
        let matrix = &self.matrices[0];
        let sweeps: u64 = self.matrices[..self.coarsenings.len()].iter().map(Matrix::work).sum();
        let mut moves = vec![Wrench::ZERO; left.len()];
        let (mut direction, mut last_error, mut energy) = (moves.clone(), 1.0, 0.0);
        for _ in 0..MOST_ITERATIONS {
            meter.spend(matrix.work() + 2 * sweeps + self.factor.solving_work)?;
            let estimate = self.estimate(0, &left);
            let error = dot(&estimate, &left);
            if error <= TOLERANCE * TOLERANCE * energy {
                return Some(moves);
            }
            direction
                .iter_mut()
                .zip(estimate)
                .for_each(|(own, estimate)| *own = estimate + *own * (error / last_error));
            let answer = matrix.times(&direction);
            let length = Some(error / dot(&direction, &answer)).filter(|length| length.is_finite())?;
            moves.iter_mut().zip(&direction).for_each(|(own, &direction)| *own += direction * length);
            left.iter_mut().zip(answer).for_each(|(own, answer)| *own -= answer * length);
            (last_error, energy) = (error, energy + length * error);
        }
        None
    }
}
