//! What the host does about a step. It waits for a fixed later step, however early the reports came,
//! so that the timing of read-backs never reaches a result.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{World, debris::news::News, water::news::WaterNews};
use crate::model::{event::EventKind, handle::Key};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Aftermath {
    pub due: u64,
    pub left_world: Vec<Key>,
    pub broken_joints: Vec<Key>,
    /// Colliders, each with the energy of a blow.
    pub damage: Vec<(Key, f32)>,
    pub torn: Vec<Torn>,
    /// In no fixed order.
    pub loads: Vec<LoadChange>,
    /// By body slot; see `NOTICE_STRUCK`.
    pub struck: BTreeMap<u32, [Vec3; 2]>,
    /// Blast slots, each with whether its grid runs, and its time.
    pub waves: Vec<(u32, bool, f32)>,
    pub blasted: Vec<Blasted>,
    /// See `NOTICE_CRATER`.
    pub craters: Vec<(Key, u32, Vec3)>,
    pub news: News,
    pub water: WaterNews,
}

/// See `NOTICE_BLASTED`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Blasted {
    pub collider: Key,
    pub blast: u32,
    pub impulse: Vec3,
    pub damage: f32,
    pub power: f32,
    pub extent: f32,
}

/// See `NOTICE_TORN`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Torn {
    pub collider: Key,
    pub striker: Key,
    pub impulse: Vec3,
    pub taken: f32,
}

/// See `NOTICE_LOAD`.
#[derive(Clone, Serialize, Deserialize)]
pub struct LoadChange {
    pub collider: Key,
    pub striker: u32,
    pub sources: IVec2,
    pub change: [Vec3; 2],
}

impl Aftermath {
    pub fn is_empty(&self) -> bool {
        let Self { left_world, broken_joints, damage, torn, loads, waves, .. } = self;
        left_world.len() + broken_joints.len() + damage.len() + torn.len() + loads.len() + waves.len() == 0
            && self.news.is_empty()
            && self.water.is_empty()
    }
}

impl World {
    /// All that the host does before the next step.
    pub(super) fn prepare_step(&mut self) {
        let step = self.ledger.step + 1;
        self.break_crumbling();
        while let Some(aftermath) = self.ledger.aftermaths.pop_front_if(|aftermath| aftermath.due <= step) {
            for &joint in &aftermath.broken_joints {
                if self.ledger.registry.joints.contains(joint) {
                    self.undo_joint(joint.slot);
                }
            }
            for &body in &aftermath.left_world {
                if self.ledger.registry.bodies.contains(body) {
                    self.lose_cube(body.slot);
                    self.forget(body.slot, |id| EventKind::LeftWorld { id });
                }
            }
            self.bear_loads(&aftermath);
            self.free_torn(&aftermath);
            self.take_damage(&aftermath);
            self.weather_blasts(&aftermath);
            let shift = (aftermath.news.origin - self.ledger.origin).as_vec3();
            self.hear_debris(&aftermath.news, shift);
            self.hear_water(&aftermath.water, shift);
        }
        self.soak_bodies();
        self.tend_debris();
        self.run_statics();
        self.restore_friction();
        self.set_off_blasts();
    }
}
