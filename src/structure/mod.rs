//! Bond graphs and their statics. Nothing here knows the GPU, or where a loose part is.
//!
//! An island is a set of elements that bonds connect without passing through an anchored one. It
//! either stands on anchored elements or is loose, and it is what one solve is about.

pub mod blueprint;
mod bond;
mod failure;
mod holds;
mod islands;
mod joining;
mod loads;
mod reading;
mod rooms;
mod solid;
mod solves;
mod statics;

use std::{
    collections::{BTreeSet, VecDeque},
    sync::{Arc, OnceLock},
};

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use self::{bond::Bond, islands::Island, joining::Index, loads::Burden, solves::Solve, statics::Node};
pub use self::{
    holds::Holds,
    islands::Upheaval,
    joining::Draft,
    solid::Solid,
    solves::{Landing, Recoil},
};
use crate::model::{
    body::Layers,
    handle::Key,
    mass::Distribution,
    material::{Material, Strength},
    rooms::Storey,
    slots::Slots,
    structure::{ElementDef, Failure, StructureDef, Tiles},
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Graph {
    pub structures: Slots<Structure>,
    pub elements: Slots<Element>,
    pub bonds: Slots<Bond>,
    pub islands: Slots<Island>,
    /// Islands that are due for a solve.
    waiting: BTreeSet<u32>,
    /// Those that nothing has disturbed since they were spawned, which take turns for their first one.
    unseen: VecDeque<Key>,
    solves: Vec<Solve>,
    /// Islands that may hold a solver, each after the step at which that was last looked at.
    resting: VecDeque<(u64, Key)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Structure {
    pub id: u64,
    /// Its main body.
    pub body: Key,
    /// Of that body, if it stands.
    pub rotation: Quat,
    pub is_anchored: bool,
    /// Unless it is anchored, the island on its main body.
    main_island: u32,
    pub element_count: u32,
    body_count: u32,
    pub layers: Layers,
    pub tiles: Option<Tiles>,
    only_given_bonds: bool,
    /// What its materials' strength is multiplied by.
    strengthened: f32,
    #[serde(skip)]
    index: Option<Index>,
    #[serde(skip)]
    storeys: OnceLock<Arc<[Storey]>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Element {
    pub id: u64,
    pub structure: u32,
    pub collider: u32,
    /// 0 for one that is anchored.
    pub island: u32,
    /// Among its island's members.
    place: u32,
    pub is_anchored: bool,
    /// For a door, whether it is open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub is_open: Option<bool>,
    pub solid: Solid,
    pub node: Node,
    stiffness: f32,
    strength: Strength,
    bonds: Vec<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    burden: Option<Box<Burden>>,
}

impl Structure {
    /// It has no body or elements yet.
    pub fn new(def: &StructureDef) -> Self {
        Self {
            id: def.id,
            body: Key { slot: 0, generation: 0 },
            rotation: def.rotation.normalize(),
            is_anchored: def.elements.iter().any(|element| element.anchored),
            main_island: 0,
            element_count: 0,
            body_count: 0,
            layers: def.layers,
            tiles: def.tiles,
            only_given_bonds: def.only_given_bonds,
            strengthened: 1.0,
            index: None,
            storeys: OnceLock::new(),
        }
    }
}

impl Element {
    /// `distribution` is in the structure's frame.
    pub fn new(def: &ElementDef, material: &Material, solid: Solid, distribution: Distribution) -> Self {
        Self {
            id: def.id,
            structure: 0,
            collider: 0,
            island: 0,
            place: 0,
            is_anchored: def.anchored,
            is_open: def.door.then_some(false),
            solid,
            node: Node {
                centre: distribution.centre.as_vec3(),
                mass: distribution.mass as f32,
                inertia: distribution.inertia().as_mat3(),
            },
            stiffness: material.stiffness,
            strength: material.strength.unwrap_or_default(),
            bonds: Vec::new(),
            burden: None,
        }
    }

    /// Its shortest way out from between two things that press it along `normal`, and how long that is.
    pub fn way_out(&self, normal: Vec3) -> (Vec3, f32) {
        let pressed = (self.solid.rotation.inverse() * normal).abs().max_position();
        let axis = (self.solid.half + Vec3::AXES[pressed] * f32::MAX).min_position();
        let side = if self.id.count_ones().is_multiple_of(2) { 1.0 } else { -1.0 };
        (self.solid.rotation * Vec3::AXES[axis] * side, 2.0 * self.solid.half[axis])
    }
}

impl Graph {
    pub fn stands(&self, element: u32) -> bool {
        let element = &self.elements[element];
        element.is_anchored || !self.islands[element.island].is_loose
    }

    /// Whether it is part of its structure's main body.
    fn is_attached(&self, element: u32) -> bool {
        let Element { structure, island, .. } = self.elements[element];
        self.stands(element) || self.structures[structure].main_island == island
    }

    /// A structure lasts as long as any of its bodies.
    pub fn count_body(&mut self, structure: u32, change: i32) {
        let own = &mut self.structures[structure];
        own.body_count = own.body_count.saturating_add_signed(change);
        if own.body_count == 0 {
            own.index = None;
            self.structures.remove_now(structure);
        }
    }

    /// How each of an element's bonds would fail if it were forced along `direction`.
    pub fn failures_of(&self, element: u32, direction: Vec3) -> Vec<([u64; 2], Failure)> {
        let failure = |&bond: &u32| match self.bonds[bond].normal_from(element).dot(direction.normalize_or_zero()) {
            0.5.. => (self.ids_of(bond), Failure::Compression),
            ..-0.5 => (self.ids_of(bond), Failure::Tension),
            _ => (self.ids_of(bond), Failure::Shear),
        };
        self.elements[element].bonds.iter().map(failure).collect()
    }

    /// The ids of a bond's elements, the lower one first.
    pub fn ids_of(&self, bond: u32) -> [u64; 2] {
        let [first, second] = self.bonds[bond].ends.map(|end| self.elements[end].id);
        [first.min(second), first.max(second)]
    }
}
