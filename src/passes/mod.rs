//! The host side of each stage: which kernels of the `shaders/` folder of the same name run, and how wide.

pub mod activity;
pub mod bounces;
pub mod broad_phase;
pub mod capacity;
pub mod colouring;
pub mod commands;
pub mod cubes;
pub mod items;
pub mod joints;
pub mod narrow_phase;
pub mod piles;
pub mod query;
pub mod reports;
pub mod shockwave;
pub mod sleep;
pub mod solver;
pub mod structure;
pub mod water;
pub mod weather;
