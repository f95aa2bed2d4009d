//! A GPU destruction physics engine on wgpu. Rigid bodies live in GPU buffers and are stepped by
//! compute shaders; the host sends commands, and gets events and answers back a few steps later.
#![doc = include_str!("../docs/embedding.md")]
#![warn(missing_docs)]

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

mod assembly;
mod file;
mod geometry;
mod gpu;
mod items;
#[cfg(test)]
mod kernel_tests;
mod model;
mod passes;
mod piles;
pub mod scene;
mod state;
mod step;
mod structure;
mod vehicle;
mod worker;
mod world;

pub use glam;
pub use wgpu;

pub use crate::{
    file::PendingFile,
    geometry::MOST_HULL_VERTICES,
    gpu::{
        adapter::{adapters, describe_adapter, device_descriptor, find_adapter},
        context::Gpu,
        timing::{GpuTime, Timing},
    },
    model::{
        blast::{BlastDef, BlastRule, BlastState, Compass, Exposure, GaugeDef, GaugeReading, Pulse, Subject, Zone},
        blueprint::{Blueprint, Bridge, House, Plan, TowerBlock, Voxels},
        body::{BodyDef, BodyState, Contact, Layers, Motion},
        bounce::Bounce,
        breaking::{Fracture, Fragments, PartDef},
        character::{CharacterDef, Physique},
        error::{Error, Result},
        event::{Event, EventKind},
        handle::{BodyHandle, ColliderHandle, JointHandle},
        heightfield::{Heightfield, TerrainEdit},
        item::{
            CubeInfo, Effect, ItemDef, ItemHit, ItemInfo, ItemKind, ItemState, MOST_ITEM_DATA, MOST_ITEM_NESTING, Shove,
        },
        joint::{JointDef, JointKind, JointState, Motor},
        litter::{Appetite, Area, Cleanup, Clearing, Litter, LitterClass, Piled},
        material::{Material, MaterialRef, Soaking, Strength},
        query::{Filter, Hit, Query},
        rooms::{Light, Room, Storey, Tile, TileKind},
        settings::Settings,
        shape::{ColliderDef, ModelUse, Shape},
        structure::{
            Assessment, BondDef, BondState, ElementDef, ElementInfo, Failure, StructureDef, StructureInfo, Tiles,
        },
        vehicle::{
            Cell, Chassis, Controls, MOST_CARGO_NESTING, PartInfo, PartKind, VehicleDef, VehicleInfo, VehiclePart,
        },
        water::{Breach, Buoyancy, CompartmentDef, CompartmentInfo, Sounding, Splash, WaterDef, Waves},
        weather::{DustDef, Motes, Quake, Wind},
    },
    state::{capacity::Capacity, forecast::Stress},
    world::{
        ColliderInfo, DrawBuffers, ItemLook, Pending, RECORDING_VERSION, Recording, SAVE_VERSION, Snapshot,
        SpeckBuffer, Stats, WaterBuffers, World,
    },
};

/// That of a kilogram of TNT, in J.
pub const TNT_ENERGY: f32 = gpu::shaders::TNT_ENERGY;
