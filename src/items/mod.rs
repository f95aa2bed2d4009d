//! Item records: what each is, what holds it, and what it holds. Knows no GPU.

pub mod gather;
pub mod kinds;
pub mod litter;
pub mod nesting;

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use self::{gather::Berth, kinds::Kinds};
use crate::{
    assembly::damage::Condition,
    model::{handle::Key, item::Shove, litter::LitterClass, material::MaterialRef, shape::Shape, slots::Slots},
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Items {
    pub records: Slots<Item>,
    pub kinds: Kinds,
    /// By the slot of their bodies.
    pub cubes: BTreeMap<u32, Cube>,
    /// Those whose contents have changed since they were last weighed.
    pub unweighed_cubes: BTreeSet<u32>,
    /// How many have the place `Moving`.
    pub moving: u32,
    /// The GPU looks at all items up to the first step, and moves them for show up to the second.
    pub busy_until: u64,
    pub shown_until: u64,
    /// One item in this many is in the show; 0 for none.
    pub show_stride: u32,
    /// Whether any has an order for the next step.
    pub has_orders: bool,
    /// Shoves that wait for a step, and those that a step has had, with that step.
    pub shoves: VecDeque<Shove>,
    pub sent_shoves: VecDeque<(u64, Vec<Shove>)>,
    /// The corners of a box in which the ground may have changed, or rubble have come down on items.
    pub unsettled: Option<(Vec3, Vec3)>,
    /// Counts changes to what is drawn.
    pub revision: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Item {
    pub id: u64,
    pub kind: Option<Arc<str>>,
    pub shape: Shape,
    pub material: MaterialRef,
    pub quantity: u32,
    pub data: Arc<str>,
    /// Of all its quantity; and with all that is inside and on it. In kg.
    pub mass: f64,
    pub gross: f64,
    /// Of all its quantity, as its shape is, in m³.
    #[serde(default)]
    pub volume: f64,
    pub place: Place,
    /// Those that are inside it or on it.
    pub children: BTreeSet<u32>,
    pub is_wreck: bool,
    /// With the step since which it has been that.
    pub litter: Option<(LitterClass, u64)>,
    /// Counts the commands to it. What the GPU tells of an earlier turn no longer holds.
    pub turn: u16,
    /// What it had as a body, and has again as one.
    #[serde(default, skip_serializing_if = "Condition::is_plain")]
    pub condition: Condition,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Place {
    Inside(u32),
    On(u32),
    /// On a collider, at a point in the frame of its bounding box. Without gravity it needs none.
    Resting(Option<Key>, Vec3),
    /// By the slot of the cube's body.
    InCube(u32),
    /// The GPU is to tell where it ends up.
    Moving,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cube {
    /// By item slot, in the cube's frame.
    pub berths: BTreeMap<u32, Berth>,
    pub tiles: u32,
    pub half: Vec3,
    /// In kg.
    pub mass: f64,
    /// The step in which its fall began, and the last in which the host pushed it.
    pub since: u64,
    pub pushed_at: u64,
}

impl Item {
    /// The middle and the half extents of its bounding box, in its own frame.
    pub fn outline(&self) -> (Vec3, Vec3) {
        let (lower, upper) = self.shape.bounds();
        (lower.midpoint(upper), (upper - lower) / 2.0)
    }

    pub fn parent(&self) -> Option<u32> {
        match self.place {
            Place::Inside(parent) | Place::On(parent) => Some(parent),
            _ => None,
        }
    }

    pub fn is_inside(&self) -> bool {
        matches!(self.place, Place::Inside(_))
    }
}

impl Items {
    /// The item itself, then what it is inside of or on, and so on.
    pub fn lineage(&self, slot: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(slot), |&slot| self.records[slot].parent())
    }

    pub fn root_of(&self, slot: u32) -> u32 {
        self.lineage(slot).last().unwrap_or(slot)
    }

    /// The nearest in its lineage that can be seen.
    pub fn outermost(&self, slot: u32) -> u32 {
        self.lineage(slot).find(|&slot| !self.records[slot].is_inside()).unwrap_or(slot)
    }

    pub fn cube_of(&self, slot: u32) -> Option<u32> {
        match self.records[self.root_of(slot)].place {
            Place::InCube(cube) => Some(cube),
            _ => None,
        }
    }

    /// Those right inside it if `inside`, or else right on it.
    pub fn children(&self, slot: u32, inside: bool) -> Vec<u32> {
        let all = self.records[slot].children.iter().copied();
        all.filter(|&child| self.records[child].is_inside() == inside).collect()
    }

    /// It, and all that is on it and can be seen.
    pub fn stack(&self, slot: u32) -> Vec<u32> {
        [slot].into_iter().chain(self.children(slot, false).into_iter().flat_map(|child| self.stack(child))).collect()
    }

    /// How many levels of items are inside or on it.
    pub fn height(&self, slot: u32) -> usize {
        self.records[slot].children.iter().map(|&child| 1 + self.height(child)).max().unwrap_or(0)
    }

    pub fn unsettle(&mut self, lower: Vec3, upper: Vec3) {
        if self.records.len() > 0 {
            let (old_lower, old_upper) = self.unsettled.unwrap_or((lower, upper));
            self.unsettled = Some((lower.min(old_lower), upper.max(old_upper)));
        }
    }

    pub fn unsettle_all(&mut self) {
        self.unsettle(Vec3::MIN, Vec3::MAX);
    }

    pub fn is_calm(&self, step: u64) -> bool {
        self.moving == 0
            && self.cubes.is_empty()
            && self.shoves.is_empty()
            && self.unsettled.is_none()
            && self.busy_until.max(self.shown_until) <= step
    }
}
