//! The host's record of the waters, and what the GPU is told of them.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    f64::consts::TAU,
};

use bytemuck::Zeroable;
use glam::{IVec3, UVec2, Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::compartment::Compartment;
use crate::{
    gpu::shaders::{self as wgsl, DEEPEST_RIPPLES},
    model::{handle::Key, settings::Settings, slots::Slots, water::WaterDef},
};

/// Per wind wave: its length and its turn from the main one's, in radians; and for the others, their share of the chop.
const WAVES: [(f32, f32, f32); 4] = [(1.0, 0.0, 0.0), (0.61, 0.55, 0.5), (0.37, -0.7, 0.32), (0.23, 0.25, 0.18)];
/// In m: the cells of open water, and the finest of a bounded one.
const USUAL_CELL: f32 = 0.5;
const FINEST_CELL: f32 = 0.25;
const MOST_UPDATES: u32 = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Waters {
    pub all: Vec<Water>,
    pub compartments: Slots<Compartment>,
    pub compartments_by_id: BTreeMap<u64, u32>,
    /// For the next steps: a water's place, and a hollow's middle, radius and depth.
    pub drops: VecDeque<(usize, Vec2, f32, f32)>,
    pub has_changed: bool,
    /// The kernels run up to this step even with no water, so that bodies dry off.
    pub drying_until: u64,
    /// Wet bodies that soak water up, each after the step in which it next does.
    pub soaking: BTreeSet<(u64, Key)>,
    pub wet: BTreeMap<Key, u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Water {
    pub def: WaterDef,
    /// Its ripples are to start afresh; and all that is in it is to wake.
    pub is_new: bool,
    pub is_changed: bool,
}

/// What a submission needs to know of the waters.
#[derive(Clone)]
pub struct Tide {
    pub waters: wgsl::Waters,
    /// Of the ripples, in a step.
    pub updates: u32,
}

impl WaterDef {
    /// The middle of its first cell of ripples, how many there are, and their width.
    pub(crate) fn ripple_grid(&self) -> (Vec2, UVec2, f32) {
        let spanning =
            self.half_extents.map(|half| (2.0 * half.max_element() / self.ripple_cells.max(1) as f32).max(FINEST_CELL));
        let cell = self.ripple_cell_size.or(spanning).unwrap_or(USUAL_CELL);
        let cells = self
            .half_extents
            .map_or(UVec2::MAX, |half| (2.0 * half / cell).ceil().as_uvec2())
            .min(UVec2::splat(self.ripple_cells));
        (self.centre - (cells.as_vec2() - 1.0) * cell / 2.0, cells, cell)
    }
}

impl Waters {
    pub fn ripple_slots(&self) -> u32 {
        self.all.iter().map(|water| water.def.ripple_grid().1.element_product()).sum()
    }

    pub fn is_in_use(&self, step: u64) -> bool {
        !self.all.is_empty() || self.compartments.len() > 0 || self.drying_until >= step
    }

    /// As it is once `steps` steps have run.
    pub fn tide(&self, steps: u64, settings: &Settings, origin: IVec3) -> Tide {
        let (gravity, time) = ((-settings.gravity.y).max(0.0), steps as f64 / f64::from(settings.hz));
        let mut waters = wgsl::Waters {
            count: self.all.len() as u32,
            compartment_slots: self.compartments.extent(),
            step_time: settings.step_time(),
            has_changed: self.has_changed.into(),
            ..wgsl::Waters::zeroed()
        };
        let mut finest = f32::MAX;
        for (sent, Water { def, is_new, is_changed }) in waters.all.iter_mut().zip(&self.all) {
            let (half, (corner, cells, cell)) = (def.half_extents.unwrap_or(Vec2::splat(1e30)), def.ripple_grid());
            for (index, (length, turn, chop)) in WAVES.into_iter().enumerate() {
                let cycles =
                    Vec2::from_angle(turn).rotate(def.waves.direction.normalize()) / (length * def.waves.length);
                let number = TAU as f32 * cycles.length();
                let frequency = (gravity * number * def.depth.map_or(1.0, |depth| (number * depth).tanh())).sqrt();
                let phase = cycles.as_dvec2().dot(origin.xz().as_dvec2()) - f64::from(frequency) * time / TAU
                    + 0.37 * index as f64;
                let share = if index == 0 { 1.0 - def.waves.chop } else { chop * def.waves.chop };
                sent.waves[index] = [cycles.x, cycles.y, share * def.waves.height / 2.0, phase.rem_euclid(1.0) as f32];
                sent.frequencies[index] = frequency;
            }
            let of_waves = if def.waves.height > 0.0 { def.waves.length / 6.0 } else { f32::MAX };
            *sent = wgsl::Water {
                lower: (def.centre - half).into(),
                upper: (def.centre + half).into(),
                current: def.current.into(),
                level: def.level,
                swell: def.waves.height / 2.0,
                flat_length: of_waves.min(if cells == UVec2::ZERO { 1e30 } else { 4.0 * cell }),
                bottom: def.depth.map_or(-1e30, |depth| def.level - depth),
                density: def.density,
                drag: def.drag,
                added_mass: def.added_mass,
                most_load: def.most_load.unwrap_or(0.0),
                first: waters.ripple_slots,
                corner: corner.into(),
                cells: cells.into(),
                cell,
                is_new: (*is_new).into(),
                is_open: (cells.as_vec2() * cell).cmplt(2.0 * half - cell).any().into(),
                is_changed: (*is_changed).into(),
                ..*sent
            };
            waters.ripple_slots += cells.element_product();
            finest = if cells == UVec2::ZERO { finest } else { finest.min(cell) };
        }
        // Past the most updates, ripples run in slow motion, and stay stable.
        let longest = 0.65 * finest / (gravity * DEEPEST_RIPPLES).sqrt().max(1.0);
        let updates = ((waters.step_time / longest).ceil() as u32).clamp(1, MOST_UPDATES);
        waters.ripple_time = (waters.step_time / updates as f32).min(longest);
        Tide { waters, updates }
    }

    /// Adds what a step does once.
    pub fn hand_over(&mut self, Tide { waters, .. }: &mut Tide) {
        let drops = self.drops.drain(..self.drops.len().min(waters.drops.len()));
        for (sent, (water, place, radius, depth)) in waters.drops.iter_mut().zip(drops) {
            *sent = wgsl::Drop { place: place.into(), radius, depth, water: [water as u32; 4] };
            waters.drop_count += 1;
        }
        self.has_changed = false;
        self.all.iter_mut().for_each(|water| (water.is_new, water.is_changed) = (false, false));
    }
}
