//! How long each buffer is for a given capacity.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::registry::Features;
use crate::gpu::{
    buffers::bytes_of,
    shaders::{self as wgsl, Column},
};

/// How many of each thing the GPU buffers have room for. They grow by themselves, and results
/// never depend on it; [`World::reserve`](crate::World::reserve) only spares the growing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capacity {
    /// Bodies.
    pub bodies: u32,
    /// Colliders.
    pub colliders: u32,
    /// Pairs of colliders that are near each other. A pile has about 6 per collider.
    pub pairs: u32,
    /// Pairs that touch. A pile has about 3 per collider.
    pub contacts: u32,
    /// Joints and characters.
    pub joints: u32,
}

/// Slots are packed into words beside flags, and shuffled within 32 bits.
pub const MOST_SLOTS: u32 = 1 << 26;

/// Lists that take over the words of one which the step has finished with.
const SHARED_LISTS: [(u32, u32); 7] = [
    (wgsl::HOPPERS, wgsl::STALE_BUCKETS),
    (wgsl::WIDE_PAIRS, wgsl::BOX_PAIRS),
    (wgsl::WOKEN_COLLIDERS, wgsl::LARGE_MOVERS),
    (wgsl::UNCOLOURED_EVEN, wgsl::BOX_PAIRS),
    (wgsl::UNCOLOURED_ODD, wgsl::ROUND_PAIRS),
    (wgsl::SORT_RANKS, wgsl::BOX_PAIRS),
    (wgsl::IMPACT_CANDIDATES, wgsl::ROUND_PAIRS),
];

/// A capacity, and the sizes of the buffers that follow something else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    pub capacity: Capacity,
    pub features: Features,
    pub geometry_rows: u32,
    /// Commands to bodies, colliders, joints, items, bouncers and compartments.
    pub commands: [u32; 6],
    pub edits: u32,
    pub queries: u32,
    pub answers: u32,
    pub impacts: u32,
    pub grids: u32,
    pub gauges: u32,
    /// Slots of items, of tiles of piles and of motes of dust; 0 in a world that has had none.
    pub items: u32,
    pub pile_tiles: u32,
    pub dust: u32,
    pub ripples: u32,
    pub compartments: u32,
}

impl Capacity {
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            bodies: self.bodies.max(other.bodies),
            colliders: self.colliders.max(other.colliders),
            pairs: self.pairs.max(other.pairs),
            contacts: self.contacts.max(other.contacts),
            joints: self.joints.max(other.joints),
        }
    }
}

impl Layout {
    pub fn max(self, other: Self) -> Self {
        Self {
            capacity: self.capacity.max(other.capacity),
            features: self.features.with(other.features),
            geometry_rows: self.geometry_rows.max(other.geometry_rows),
            commands: std::array::from_fn(|kind| self.commands[kind].max(other.commands[kind])),
            edits: self.edits.max(other.edits),
            queries: self.queries.max(other.queries),
            answers: self.answers.max(other.answers),
            impacts: self.impacts.max(other.impacts),
            grids: self.grids.max(other.grids),
            gauges: self.gauges.max(other.gauges),
            items: self.items.max(other.items),
            pile_tiles: self.pile_tiles.max(other.pile_tiles),
            dust: self.dust.max(other.dust),
            ripples: self.ripples.max(other.ripples),
            compartments: self.compartments.max(other.compartments),
        }
    }

    pub fn pile_cells(&self) -> u32 {
        self.pile_tiles.saturating_mul(wgsl::PILE_CELLS)
    }

    pub fn buckets(&self) -> u32 {
        (2 * self.capacity.colliders).next_power_of_two()
    }

    /// Runs of words that the bit sets take.
    pub fn set_runs(&self) -> u32 {
        let Capacity { bodies, colliders, pairs, .. } = self.capacity;
        bodies.max(colliders).max(pairs).div_ceil(32 * wgsl::RUN_WORDS)
    }

    /// The length in words of one list in the work arena.
    fn list_words(&self, list: u32) -> u32 {
        let Capacity { bodies, colliders, pairs, contacts, joints } = self.capacity;
        let edges = contacts + joints;
        match list {
            wgsl::AWAKE_BODIES => bodies,
            wgsl::ACTIVE_COLLIDERS | wgsl::MOVED_COLLIDERS | wgsl::LARGE_MOVERS | wgsl::STALE_BUCKETS => colliders,
            wgsl::ACTIVE_PAIRS | wgsl::PARTED_PAIRS | wgsl::FREE_PAIRS => pairs,
            wgsl::BOX_PAIRS | wgsl::ROUND_PAIRS | wgsl::CONTACTS => edges,
            wgsl::FREE_MANIFOLDS => contacts,
            wgsl::WATER_SUMS if self.features.water && self.features.compounds => bodies * wgsl::SUM_WORDS,
            wgsl::BUOYANCY if self.features.water => bodies * wgsl::BUOYANCY_WORDS,
            wgsl::CROWDS if self.features.water => wgsl::CROWD_WORDS,
            wgsl::RIPPLE_SOURCES => self.ripples,
            wgsl::LOOSE_ITEMS => self.items,
            wgsl::GENERAL_PAIRS if self.features.general_shapes => contacts,
            wgsl::SURFACE_PAIRS if self.features.surfaces => contacts,
            wgsl::HUBS => wgsl::HUB_WORDS * (2 * edges).div_ceil(wgsl::MOST_CONTACTS + 1),
            wgsl::NOTICES => {
                let Features { contact_notices, damage, structures, blasts, bouncers, debris, water, .. } =
                    self.features;
                // A contact can both begin to touch and yield, and damage or load both its sides.
                let short = bodies + joints + 2 * contacts * (u32::from(contact_notices) + u32::from(damage));
                let of_waves = wgsl::MOST_BLASTS * (self.gauges + 1) + 2 * colliders;
                // An item can be struck and shoved, let go and seated.
                let of_debris = (colliders + 4 * self.items) * u32::from(debris) + self.pile_cells();
                let of_bodies = (bodies + 2 * edges) * u32::from(structures) + bodies * u32::from(bouncers);
                let of_water = (bodies + self.compartments + colliders * u32::from(structures)) * u32::from(water);
                let long = (of_bodies + of_water + of_waves * u32::from(blasts)).saturating_add(of_debris);
                wgsl::NOTICE_WORDS.saturating_mul(short.saturating_add(long.saturating_mul(3)))
            }
            wgsl::SET_TOTALS => wgsl::SET_COUNT * self.set_runs(),
            wgsl::SETS => wgsl::SET_COUNT * wgsl::RUN_WORDS * self.set_runs(),
            wgsl::IMPACT_HISTOGRAM => wgsl::IMPACT_BINS,
            wgsl::KEY_STARTS => wgsl::SORT_KEYS,
            wgsl::BUCKETS | wgsl::CLUSTERS => self.buckets(),
            wgsl::HOT_TILES => wgsl::HOT_TILE_COUNT,
            _ => 0,
        }
    }

    /// The words of the work arena that each list takes.
    pub fn lists(&self) -> [Range<u64>; wgsl::LIST_COUNT as usize] {
        let mut end = 0;
        let mut lists: [Range<u64>; _] = std::array::from_fn(|list| {
            let start = end;
            end += u64::from(self.list_words(list as u32));
            start..end
        });
        for (late, early) in SHARED_LISTS {
            lists[late as usize] = lists[early as usize].clone();
        }
        lists
    }

    /// The bytes of the work buffer that one list takes.
    pub fn list_bytes(&self, list: u32) -> Range<u64> {
        let words = &self.lists()[list as usize];
        let header = Column::Work.info().header;
        header + 4 * words.start..header + 4 * words.end
    }

    /// In elements.
    pub fn length_of(&self, column: Column) -> u64 {
        let Capacity { bodies, colliders, pairs, contacts, joints } = self.capacity;
        let edges = contacts + joints;
        u64::from(match column {
            Column::Poses | Column::PreviousPoses | Column::Motions | Column::Masses => bodies,
            Column::BodyIds | Column::Nodes | Column::SolverBodies => bodies,
            Column::Colliders | Column::Placements | Column::Proxies | Column::Pairings => colliders,
            Column::Pairs => pairs,
            Column::Edges | Column::Manifolds => contacts,
            Column::Borne => 2 * contacts * u32::from(self.features.structures),
            Column::Constraints => edges.div_ceil(wgsl::TILE_SIZE),
            Column::Joints => joints,
            Column::Geometry => self.geometry_rows,
            Column::BodyCommands => self.commands[0],
            Column::ColliderCommands => self.commands[1],
            Column::JointCommands => self.commands[2],
            Column::ItemCommands => self.commands[3],
            Column::BouncerCommands => self.commands[4],
            Column::CompartmentCommands => self.commands[5],
            Column::Compartments => self.compartments,
            Column::Ripples => self.ripples,
            Column::Upthrusts => colliders * u32::from(self.features.water && self.features.structures),
            Column::Items | Column::Shows => self.items,
            Column::Specks => self.items.saturating_add(self.dust),
            Column::CubeWatches => bodies * self.items.min(1),
            Column::Bouncers => bodies * u32::from(self.features.bouncers),
            Column::Rests => colliders * u32::from(self.features.debris),
            Column::PileCells => self.pile_cells(),
            Column::PileOrders => self.pile_tiles,
            Column::Motes => self.dust,
            Column::Puffs => wgsl::MOST_PUFFS,
            Column::GeometryEdits => self.edits,
            Column::Queries => self.queries,
            Column::Answers => self.answers,
            Column::Impacts => self.impacts,
            Column::Air => self.grids,
            Column::Gas => self.grids * 2 * wgsl::GAS_FIELDS * wgsl::GRID_BLOCKS * wgsl::BLOCK_CELLS,
            Column::CellRecords => self.grids * wgsl::GRID_BLOCKS * wgsl::BLOCK_CELLS,
            Column::Walls => self.grids * wgsl::GRID_BLOCKS * 3 * wgsl::ROW_WORDS * 64,
            Column::Exposures => colliders * u32::from(self.features.blasts),
            Column::Kicks => {
                6 * bodies * u32::from(self.features.blasts || self.features.weather || self.features.water)
            }
            Column::Gauges => self.gauges,
            Column::Params | Column::Dispatch | Column::Blasts | Column::Waters | Column::Schedule => 1,
            Column::Work => return self.lists().last().map_or(0, |words| words.end),
        })
    }

    pub fn column_bytes(&self) -> impl Iterator<Item = u64> {
        Column::ALL.into_iter().map(|column| bytes_of(column, self.length_of(column)))
    }
}
