//! Definitions, handles, events and errors. Nothing here knows wgpu.

pub mod blast;
pub mod blueprint;
pub mod body;
pub mod breaking;
pub mod character;
pub mod check;
pub mod error;
pub mod event;
pub mod handle;
pub mod heightfield;
pub mod joint;
pub mod mass;
pub mod material;
pub mod query;
pub mod rooms;
pub mod settings;
pub mod shape;
pub mod slots;
pub mod structure;
pub mod bounce;
pub mod item;
pub mod litter;
pub mod weather;
mod named;
