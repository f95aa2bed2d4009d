//! The world's GPU buffers and their sizes, and the host's record of which slot holds what.

pub mod air;
pub mod capacity;
pub mod collider;
pub mod commands;
pub mod compartment;
pub mod errands;
pub mod forecast;
mod frailty;
pub mod gauges;
pub mod geometry;
pub mod joint;
pub mod params;
pub mod payload;
pub mod registry;
pub mod storage;
pub mod water;
pub mod weather;
