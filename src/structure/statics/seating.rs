//! Lets a loose frame settle onto the ground.
//!
//! The GPU takes a body as rigid, so it spreads the ground's push evenly under it. A real floor bends
//! away between its walls, and leaves the load to the ground right under those.

use glam::{Quat, Vec2, Vec3};

use super::{Frame, GROUND, Solver, Wrench};
use crate::{
    structure::{bond::Bond, solid::Section},
    worker::Meter,
};

/// Fewer seats than this have no choice in how they share a load.
pub const FEWEST_SEATS: usize = 3;
/// How often seats that would pull are given up.
const LIFTING_ROUNDS: u32 = 3;

impl Solver {
    /// Like [`solve`](Self::solve), with each node of `seats` on a spring along the load that it has there.
    pub fn solve_seated(
        &self,
        frame: &Frame,
        is_broken: &[bool],
        mut loads: Vec<Wrench>,
        seats: &[(u32, Wrench)],
        meter: &mut Meter,
    ) -> Option<Vec<Wrench>> {
        let share = self.subtract_inertia(frame, &mut loads);
        let mut is_reached = vec![false; frame.nodes.len()];
        self.tree.iter().for_each(|&(node, _)| is_reached[node as usize] = true);
        let seat = |&(node, load): &(u32, Wrench)| {
            let stiffest = self.bonds_of.row(node as usize).iter().map(|&bond| frame.bonds[bond as usize]);
            let like = stiffest.max_by(|a, b| a.stiffness().0.x.total_cmp(&b.stiffness().0.x))?;
            let normal = load.force.try_normalize().filter(|_| is_reached[node as usize])?;
            let section = Section {
                centre: frame.nodes[node as usize].centre + (normal.cross(load.torque) / load.force.length()).as_vec3(),
                rotation: Quat::from_rotation_arc(Vec3::X, normal.as_vec3()),
                size: Vec2::splat(like.section.size.element_product().sqrt()),
            };
            Some((Bond { ends: [GROUND, node], section, ..like }, load * share))
        };
        let seats = Vec::from_iter(seats.iter().filter_map(seat));

        let known = frame.bonds.len();
        let mut seated = Frame::new(false, 0, 0);
        (seated.nodes, seated.seats) = (frame.nodes.clone(), seats.len());
        seated.bonds = frame.bonds.iter().chain(seats.iter().map(|(bond, _)| bond)).copied().collect();
        let mut is_broken = [is_broken, &vec![false; seats.len()]].concat();
        let mut round = 0;
        loop {
            let mut carried = Self::new(&seated, &is_broken, meter)?.solve(&seated, loads.clone(), meter)?;
            let pulls = |&place: &usize| {
                let given = seats[place].1.force;
                !is_broken[known + place] && (given + carried[known + place].force).dot(given) < 0.0
            };
            let lifting = Vec::from_iter((0..seats.len()).filter(pulls));
            round += 1;
            if lifting.is_empty() || round > LIFTING_ROUNDS {
                carried.truncate(known);
                return Some(carried);
            }
            for place in lifting {
                is_broken[known + place] = true;
                loads[seats[place].0.ends[1] as usize] -= seats[place].1;
            }
        }
    }
}
