//! Finds the bonds of new elements, and adds both to the graph.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use parry3d::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy},
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Element, Graph, Solid, Structure, Upheaval,
    bond::Bond,
    solid::{Meeting, Section},
};
use crate::model::{
    error::{Error, Result, Within},
    handle::Key,
    material::Strength,
    structure::BondDef,
};
use crate::worker;

/// Marks a bond's end that is a place among a draft's elements, and not a slot.
pub const DRAFTED: u32 = 1 << 31;
/// Elements that one thread searches around at a time.
const BATCH: usize = 2048;

/// Elements and bonds that have been checked, and are not yet in the graph.
pub struct Draft {
    pub elements: Vec<Element>,
    pub(super) bonds: Vec<Bond>,
}

/// The bounds of the elements on a structure's main body, and of some that have left it.
#[derive(Clone)]
pub struct Index {
    tree: Arc<Bvh>,
    leaves: Vec<Key>,
    /// Past this many leaves it is made anew.
    most: usize,
}

fn bounds(solid: &Solid) -> Aabb {
    let (lower, upper) = solid.bounds();
    Aabb::new(lower - solid.tolerance(), upper + solid.tolerance())
}

fn tree_of<'a>(elements: impl Iterator<Item = &'a Element>) -> Bvh {
    Bvh::from_iter(BvhBuildStrategy::Binned, elements.map(|element| bounds(&element.solid)).enumerate())
}

impl Graph {
    /// Call this before drafting for a structure that exists. `attached` gives the elements on its main body.
    pub fn index(&mut self, structure: u32, attached: impl FnOnce() -> Vec<u32>) {
        if self.structures[structure].index.as_ref().is_none_or(|index| index.leaves.len() > index.most) {
            let members = attached();
            self.structures[structure].index = Some(Index {
                tree: tree_of(members.iter().map(|&member| &self.elements[member])).into(),
                leaves: members.iter().map(|&member| self.elements.key_of(member)).collect(),
                most: 2 * members.len() + 64,
            });
        }
    }

    /// `find` gives the slot of an element of the structure by its id.
    pub fn draft(
        &self,
        structure: &Structure,
        elements: Vec<Element>,
        given: &[BondDef],
        find: impl Fn(u64) -> Option<u32>,
    ) -> Result<Draft> {
        let joiner = Joiner { graph: self, structure, drafted: &elements };
        let tree = tree_of(elements.iter());
        let search = |first: usize| {
            let mut bonds = Vec::new();
            (first..elements.len().min(first + BATCH))
                .try_for_each(|place| joiner.join(place as u32, &tree, &mut bonds))?;
            Ok(bonds)
        };
        let found: Vec<Result<Vec<Bond>>> = match elements.len() {
            0..=BATCH => vec![search(0)],
            count => worker::share_out(|| (0..count).into_par_iter().step_by(BATCH).map(search).collect()),
        };
        let mut bonds = found.into_iter().collect::<Result<Vec<_>>>()?.concat();

        if !given.is_empty() {
            let places: FxHashMap<u64, u32> = elements.iter().map(|element| element.id).zip(DRAFTED..).collect();
            let find = |id| places.get(&id).copied().or(find(id).filter(|&slot| self.is_attached(slot)));
            let mut pairs = FxHashSet::default();
            let by_hand = |(index, def)| joiner.by_hand(def, find, &mut pairs).within(format_args!("bonds[{index}]"));
            let by_hand = given.iter().enumerate().map(by_hand).collect::<Result<Vec<_>>>()?;
            bonds.retain(|bond| !pairs.contains(&bond.ends));
            bonds.extend(by_hand.into_iter().flatten());
        }
        Ok(Draft { elements, bonds })
    }

    /// Returns the slots of the draft's elements.
    pub fn commit(&mut self, structure: u32, draft: Draft, upheaval: &mut Upheaval) -> Vec<u32> {
        let Draft { elements, bonds } = draft;
        self.elements.reserve(elements.len());
        self.bonds.reserve(bonds.len());
        let own = &mut self.structures[structure];
        let is_spawned = own.element_count == 0;
        own.element_count += elements.len() as u32;
        own.storeys.take();
        let add = |element: Element| {
            let bounds = bounds(&element.solid);
            let key = self.elements.insert(Element { structure, ..element });
            if let Some(Index { tree, leaves, .. }) = &mut own.index {
                Arc::make_mut(tree).insert(bounds, leaves.len() as u32);
                leaves.push(key);
            }
            key.slot
        };
        let slots: Vec<u32> = elements.into_iter().map(add).collect();

        let mut joined = slots.clone();
        for bond in bonds {
            joined.extend(bond.ends.into_iter().filter(|end| end & DRAFTED == 0));
            let ends = bond.ends.map(|end| if end & DRAFTED == 0 { end } else { slots[(end - DRAFTED) as usize] });
            self.link(Bond { ends, ..bond });
        }
        upheaval.rebonded.extend(self.within_holding_reach(&joined[slots.len()..]));
        let mut islands =
            Vec::from_iter(joined.iter().map(|&element| self.island_for(element)).filter(|&island| island != 0));
        islands.dedup();
        islands.sort_unstable();
        islands.dedup();
        self.settle_new(structure, &islands, upheaval);
        if is_spawned {
            islands.iter().for_each(|island| _ = self.waiting.remove(island));
            self.unseen.extend(islands.iter().map(|&island| self.islands.key_of(island)));
        }
        slots
    }
}

struct Joiner<'a> {
    graph: &'a Graph,
    structure: &'a Structure,
    drafted: &'a [Element],
}

impl Joiner<'_> {
    fn element(&self, end: u32) -> &Element {
        if end & DRAFTED == 0 { &self.graph.elements[end] } else { &self.drafted[(end - DRAFTED) as usize] }
    }

    /// Adds the bonds of a drafted element to those before it, in an order that no tree has a say in.
    fn join(&self, place: u32, tree: &Bvh, bonds: &mut Vec<Bond>) -> Result<()> {
        let own = &self.drafted[place as usize];
        let (around, known) = (bounds(&own.solid), bonds.len());
        let old = self.structure.index.iter().flat_map(|index| {
            let near = index.tree.intersect_aabb(&around).map(|leaf| index.leaves[leaf as usize]);
            near.filter(|&key| self.graph.elements.contains(key) && self.graph.is_attached(key.slot))
        });
        let earlier = tree.intersect_aabb(&around).filter(|&other| other < place);
        let mut overlapped = None;
        for other in old.map(|key| key.slot).chain(earlier.map(|other| other + DRAFTED)) {
            match self.element(other).solid.meet(&own.solid) {
                Meeting::Overlap => overlapped = overlapped.max(Some(self.element(other).id)),
                Meeting::Share(section) if !self.structure.only_given_bonds => {
                    bonds.extend(self.bond([other, place + DRAFTED], section, None));
                }
                _ => {}
            }
        }
        bonds[known..].sort_unstable_by_key(|bond| bond.ends);
        overlapped.map_or(Ok(()), |id| {
            Err(Error::invalid("elements", format_args!("element {} overlaps element {id}", own.id)))
        })
    }

    /// Two anchored elements need none.
    fn bond(&self, ends: [u32; 2], section: Section, strength: Option<Strength>) -> Option<Bond> {
        let [first, second] = ends.map(|end| self.element(end));
        let compliance = |element: &Element| {
            let length = (section.centre - element.node.centre).dot(section.normal()).abs();
            if element.is_anchored {
                0.0
            } else {
                length.max(0.5 * element.solid.half.min_element()) / element.stiffness
            }
        };
        let strength = strength.unwrap_or(first.strength.weaker(second.strength)).times(self.structure.strengthened);
        let bond = Bond { ends, section, strength, compliance: compliance(first) + compliance(second) };
        (!first.is_anchored || !second.is_anchored).then_some(bond)
    }

    fn by_hand(
        &self,
        def: &BondDef,
        find: impl Fn(u64) -> Option<u32>,
        pairs: &mut FxHashSet<[u32; 2]>,
    ) -> Result<Option<Bond>> {
        let refusal = |field, problem: std::fmt::Arguments| Error::invalid(field, problem);
        let [a, b] = def.ids;
        let [first, second] = def.ids.map(|id| {
            find(id).ok_or_else(|| refusal("ids", format_args!("no element of this structure has the id {id}")))
        });
        let (first, second) = (first?, second?);
        let ends = [first.min(second), first.max(second)];
        let is_known = ends[1] & DRAFTED == 0 && self.graph.neighbours(ends[0]).any(|other| other == ends[1]);
        if is_known || !pairs.insert(ends) {
            return Err(refusal("ids", format_args!("elements {a} and {b} have a bond already")));
        }
        let [from, to] = ends.map(|end| &self.element(end).solid);
        let section = match (from.meet(to), def.area) {
            (Meeting::Share(section), _) => section,
            (_, Some(_)) => {
                let rotation = Quat::from_rotation_arc(Vec3::X, (to.centre - from.centre).normalize_or(Vec3::X));
                Section { centre: from.centre.midpoint(to.centre), rotation, size: Vec2::ZERO }
            }
            _ => return Err(refusal("area", format_args!("must be given, since elements {a} and {b} share no face"))),
        };
        let size = def.area.map_or(section.size, |area| Vec2::splat(area.sqrt()));
        Ok(self.bond(ends, Section { centre: def.position.unwrap_or(section.centre), size, ..section }, def.strength))
    }
}
