//! Devices, pipelines, buffers, dispatch, read-back and timing. Nothing here knows physics.

pub mod adapter;
pub mod buffers;
pub mod context;
pub mod frame;
mod loss;
pub mod readback;
pub mod shaders;
pub mod timing;
