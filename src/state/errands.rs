//! What a submission needs to know of items, piles, bounces and weather.

use bytemuck::Zeroable;

use crate::gpu::shaders::{Chores, PileOrder, Puff};

#[derive(Clone)]
pub struct Errands {
    pub chores: Chores,
    pub piles: Vec<PileOrder>,
    pub puffs: Vec<Puff>,
    /// Whether any item can change in this step.
    pub watches_items: bool,
    pub has_cubes: bool,
    pub has_dust: bool,
    /// Whether the last step's weather may have pushed anything.
    pub after_kicks: bool,
}

impl Default for Errands {
    fn default() -> Self {
        Self {
            chores: Chores { blend: 1.0, ..Chores::zeroed() },
            piles: Vec::new(),
            puffs: Vec::new(),
            watches_items: false,
            has_cubes: false,
            has_dust: false,
            after_kicks: false,
        }
    }
}
