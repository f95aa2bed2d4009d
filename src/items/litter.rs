//! The items and bodies of litter that lie still, by age.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::model::{
    handle::Key,
    litter::{Area, LitterClass},
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LitterIndex {
    /// By the id of the item, body or element.
    lying: BTreeMap<u64, Lying>,
    /// Each with its step and its id.
    by_age: BTreeSet<(LitterClass, u64, u64)>,
    /// What a pile can take: the step in which it settled, and its id.
    pileable: BTreeSet<(u64, u64)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Lying {
    pub class: LitterClass,
    pub since: u64,
    pub position: Vec3,
    pub bed: Option<Bed>,
}

/// The fixed collider under small debris.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bed {
    pub ground: Key,
    /// How far under the debris that is, in m.
    pub depth: f32,
    pub settled_at: u64,
}

impl LitterIndex {
    pub fn len(&self) -> usize {
        self.lying.len()
    }

    pub fn insert(&mut self, id: u64, lying: Lying) {
        self.remove(id);
        self.by_age.insert((lying.class, lying.since, id));
        self.pileable.extend(lying.bed.map(|bed| (bed.settled_at, id)));
        self.lying.insert(id, lying);
    }

    pub fn remove(&mut self, id: u64) -> Option<Lying> {
        let lying = self.lying.remove(&id)?;
        self.by_age.remove(&(lying.class, lying.since, id));
        lying.bed.iter().for_each(|bed| _ = self.pileable.remove(&(bed.settled_at, id)));
        Some(lying)
    }

    /// The oldest of a class, or of the first class that has any.
    pub fn oldest(&self, class: Option<LitterClass>) -> Option<(u64, Lying)> {
        let &(found, _, id) = self.by_age.range((class.unwrap_or(LitterClass::Trash), 0, 0)..).next()?;
        class.is_none_or(|class| class == found).then(|| (id, self.lying[&id]))
    }

    /// The next that has waited for a pile since `step` or longer. It does so no more.
    pub fn next_for_pile(&mut self, step: u64) -> Option<(u64, Lying)> {
        let &(_, id) = self.pileable.first().filter(|(settled_at, _)| *settled_at <= step)?;
        self.pileable.pop_first();
        Some((id, self.lying[&id]))
    }

    pub fn waits_for_pile(&self) -> bool {
        !self.pileable.is_empty()
    }

    /// From the oldest on.
    pub fn within(&self, area: Area) -> Vec<(u64, Lying)> {
        let inside = self.lying.iter().filter(|(_, lying)| lying.position.distance(area.position) <= area.radius);
        let mut found = Vec::from_iter(inside.map(|(&id, &lying)| (id, lying)));
        found.sort_by_key(|(_, lying)| lying.since);
        found
    }

    pub fn shift(&mut self, origin: Vec3) {
        self.lying.values_mut().for_each(|lying| lying.position -= origin);
    }
}
