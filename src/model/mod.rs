//! Definitions, handles, events and errors. Nothing here knows wgpu.

pub mod body;
pub mod check;
pub mod error;
pub mod event;
pub mod handle;
pub mod mass;
pub mod material;
pub mod settings;
pub mod shape;
