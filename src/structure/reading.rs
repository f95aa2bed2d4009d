//! Solves that answer a question, and change nothing.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use rayon::prelude::*;

use super::{
    Draft, Graph,
    bond::Bond,
    failure::{Case, Load, worst_of},
    joining::DRAFTED,
    statics::{Frame, GROUND},
};
use crate::model::{
    error::{Error, Result},
    structure::{Assessment, BondState},
};
use crate::worker::{self, Meter};

fn unsolvable(case: &Case) -> Error {
    let id = case.frame.names.first().map_or(0, |(_, ids)| ids[0]);
    Error::invalid(
        format_args!("element {id}"),
        "the statics of its structure do not converge: its bonds differ too much",
    )
}

fn states(case: &Case) -> Result<Vec<BondState>> {
    let carried = case.carried(&mut Meter::default()).ok_or_else(|| unsolvable(case))?;
    let state = |((bond, &(_, [first, second])), load): ((&Bond, &(_, [u64; 2])), _)| {
        let stress = bond.stress(load);
        let load = if first < second { load } else { -load };
        BondState {
            ids: [first.min(second), first.max(second)],
            force: load.force.as_vec3(),
            torque: load.torque.as_vec3(),
            share: stress.share,
            failure: stress.failure,
            position: bond.section.centre,
            rotation: bond.section.rotation,
            size: bond.section.size,
        }
    };
    Ok(case.frame.bonds.iter().zip(&case.frame.names).zip(carried).map(state).collect())
}

impl Graph {
    pub fn islands_of(&self, structure: Option<u32>) -> Vec<u32> {
        let is_meant = |first: u32| structure.is_none_or(|slot| self.elements[first].structure == slot);
        self.islands.iter().filter(|(_, island)| is_meant(island.members[0])).map(|(key, _)| key.slot).collect()
    }

    /// Work for any thread, which gives the bonds of these islands under the loads of now, in order of ids.
    pub fn read(&mut self, islands: &[u32], gravity: Vec3) -> impl FnOnce() -> Result<Vec<BondState>> + use<> {
        let freeze = |&island: &u32| {
            let known = Arc::clone(self.islands[island].reading.get_or_insert_default());
            (known.get().is_none().then(|| self.case_of(island, gravity)), known)
        };
        let frozen: Vec<_> = islands.iter().map(freeze).collect();
        move || {
            let solve = |(case, known): (Option<Case>, Arc<OnceLock<_>>)| {
                let solved = case.as_ref().map(states).transpose()?;
                Ok(known.get_or_init(|| solved.unwrap_or_default()).clone())
            };
            let mut all = match frozen.len() {
                0..2 => frozen.into_iter().map(solve).collect::<Result<Vec<_>>>(),
                _ => frozen.into_par_iter().map(solve).collect(),
            }?
            .concat();
            all.sort_unstable_by_key(|bond| bond.ids);
            Ok(all)
        }
    }

    /// Work for any thread, which tells what would come of committing a draft of one element.
    pub fn assess(&self, structure: u32, draft: &Draft, gravity: Vec3) -> impl FnOnce() -> Result<Assessment> + use<> {
        let own = &self.structures[structure];
        let is_anchored = draft.elements[0].is_anchored;
        let mut frame = Frame::new(!own.is_anchored, 0, 0);
        let (mut loads, mut starts) = (Vec::new(), Vec::new());
        let mut place_of = |end: u32| {
            let element = &self.elements[end];
            if !element.is_anchored && !starts.iter().any(|&(island, _)| island == element.island) {
                let (start, part) = (frame.nodes.len() as u32, self.case_of(element.island, gravity));
                let moved = |bond: &Bond| Bond { ends: bond.ends.map(|end| end.saturating_add(start)), ..*bond };
                frame.nodes.extend(&part.frame.nodes);
                frame.bonds.extend(part.frame.bonds.iter().map(moved));
                frame.names.extend(&part.frame.names);
                loads.extend(part.loads.iter().map(|&load| Load { node: start + load.node, ..load }));
                starts.push((element.island, start));
            }
            starts
                .iter()
                .find(|&&(island, _)| island == element.island)
                .map_or(GROUND, |(_, start)| start + element.place)
        };
        let neighbours = Vec::from_iter(draft.bonds.iter().map(|bond| place_of(bond.other_end(DRAFTED))));
        let (known, new) = (frame.bonds.len(), if is_anchored { GROUND } else { frame.nodes.len() as u32 });
        frame.nodes.extend((!is_anchored).then_some(draft.elements[0].node));
        frame
            .bonds
            .extend(draft.bonds.iter().zip(neighbours).map(|(bond, other)| Bond { ends: [other, new], ..*bond }));

        let is_held = is_anchored || frame.bonds.len() > known;
        let case = Case { frame: frame.into(), gravity: own.rotation.inverse() * gravity, loads, is_prepared: false };
        move || {
            if !is_held {
                return Ok(Assessment { stands: false, share: None, worst_share: None });
            }
            let stresses = case.stresses(&case.carried(&mut Meter::default()).ok_or_else(|| unsolvable(&case))?);
            let worst = worst_of(&stresses);
            Ok(Assessment { stands: worst <= 1.0, share: Some(worst_of(&stresses[known..])), worst_share: Some(worst) })
        }
    }

    /// Takes a structure that has just been committed. Returns the worst share that its own weight
    /// gives a bond, and the factor by which all have been strengthened to leave the reserve.
    pub fn prove(&mut self, structure: u32, elements: &[u32], gravity: Vec3, reserve: Option<f32>) -> (f32, f32) {
        let firsts = elements.iter().map(|&slot| &self.elements[slot]).filter(|own| !own.is_anchored && own.place == 0);
        let cases = Vec::from_iter(firsts.map(|first| self.case_of(first.island, gravity)));
        let keys = Vec::from_iter(cases.iter().flat_map(|case| &case.frame.names).map(|(key, _)| key.slot));
        let worst_in =
            |case: Case| case.carried(&mut Meter::default()).map_or(0.0, |carried| worst_of(&case.stresses(&carried)));
        let worst = worker::share_out(|| cases.into_par_iter().map(worst_in).reduce(|| 0.0, f32::max));
        let factor = reserve.map_or(1.0, |reserve| (reserve * worst).max(1.0));
        self.structures[structure].strengthened = factor;
        keys.into_iter().for_each(|bond| self.bonds[bond].strength = self.bonds[bond].strength.times(factor));
        (worst, factor)
    }
}
