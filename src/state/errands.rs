//! What a submission needs to know of items, piles, bounces, weather and water.

use bytemuck::Zeroable;

use super::water::Tide;
use crate::gpu::shaders::{Chores, PileOrder, Puff};

#[derive(Clone)]
pub struct Errands {
    pub chores: Chores,
    pub piles: Vec<PileOrder>,
    pub puffs: Vec<Puff>,
    pub tide: Option<Box<Tide>>,
    /// Whether any item needs its place in the world in this step, can change, and can move for show.
    pub locates_items: bool,
    pub steers_items: bool,
    pub shows_items: bool,
    pub has_cubes: bool,
    pub has_dust: bool,
    /// Whether the last step's weather or water may have pushed anything.
    pub after_kicks: bool,
}

impl Default for Errands {
    fn default() -> Self {
        Self {
            chores: Chores { blend: 1.0, ..Chores::zeroed() },
            piles: Vec::new(),
            puffs: Vec::new(),
            tide: None,
            locates_items: false,
            steers_items: false,
            shows_items: false,
            has_cubes: false,
            has_dust: false,
            after_kicks: false,
        }
    }
}
