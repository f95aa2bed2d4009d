//! A GPU destruction physics engine on wgpu.

#![warn(missing_docs)]

mod gpu;
#[cfg(test)]
mod kernel_tests;
mod model;
mod passes;
pub mod scene;
mod state;
mod step;
mod world;

pub use glam;
pub use wgpu;

pub use crate::{
    gpu::{
        adapter::{adapters, describe_adapter, device_descriptor, find_adapter},
        context::Gpu,
        timing::Timing,
    },
    model::{
        body::{BodyDef, BodyState, Contact, Motion},
        error::{Error, Result},
        event::{Event, EventKind},
        handle::{BodyHandle, ColliderHandle},
        material::{Material, MaterialRef},
        settings::Settings,
        shape::{ColliderDef, Shape},
    },
    state::{capacity::Capacity, forecast::Stress},
    world::{ColliderInfo, DrawBuffers, Stats, World},
};
