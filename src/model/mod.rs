//! Definitions, handles, events and errors. Nothing here knows wgpu.

pub mod blast;
pub mod blueprint;
pub mod body;
pub mod bounce;
pub mod breaking;
pub mod character;
pub mod check;
pub mod error;
pub mod event;
pub mod handle;
pub mod heightfield;
pub mod item;
pub mod joint;
pub mod litter;
pub mod mass;
pub mod material;
mod named;
pub mod query;
pub mod rooms;
pub mod settings;
pub mod shape;
pub mod slots;
pub mod structure;
pub mod vehicle;
pub mod water;
pub mod weather;
