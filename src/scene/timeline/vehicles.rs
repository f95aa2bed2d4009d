//! The actions of a timeline for vehicles.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use crate::{
    model::{
        check,
        error::{Error, Result},
        vehicle::{Cell, Controls},
    },
    world::World,
};

/// What a vehicle's driver does from now on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Drive {
    /// The vehicle's id.
    pub id: u64,
    /// From -1, backward, to 1.
    #[serde(default)]
    pub throttle: f32,
    /// From 0 to 1.
    #[serde(default)]
    pub brake: f32,
    /// From -1, left, to 1.
    #[serde(default)]
    pub steer: f32,
}

/// A vehicle that is to go onto another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Loading {
    /// The other's id.
    pub carrier: u64,
    /// Its own.
    pub cargo: u64,
}

/// A vehicle that is to be set down.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Unloading {
    /// Its id.
    pub cargo: u64,
}

/// A blow on a vehicle. Exactly one of `cell` and `point` is given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dent {
    /// The vehicle's id.
    pub id: u64,
    /// The one part to damage.
    pub cell: Option<Cell>,
    /// Where it crashes with all its cargo, in its own frame.
    #[schemars(with = "Option<[f32; 3]>")]
    pub point: Option<Vec3>,
    /// In J.
    pub energy: f32,
}

impl Drive {
    fn controls(self) -> Controls {
        Controls { throttle: self.throttle, brake: self.brake, steer: self.steer }
    }
}

impl Dent {
    fn check(self) -> Result<()> {
        if self.cell.is_some() == self.point.is_some() {
            return Err(Error::invalid("", "must have exactly one of cell, point"));
        }
        check::between("energy", self.energy, 0.0..=f32::INFINITY)
    }
}

/// Each action's name, and if it is given, whether it is sound.
pub(super) fn checks(entry: &Entry) -> [(&'static str, Option<Result<()>>); 5] {
    [
        ("spawn_vehicle", entry.spawn_vehicle.as_ref().map(|def| def.checked_parts().map(drop))),
        ("drive", entry.drive.map(|control| control.controls().check())),
        ("load", entry.load.map(|_| Ok(()))),
        ("unload", entry.unload.map(|_| Ok(()))),
        ("dent", entry.dent.map(Dent::check)),
    ]
}

pub(super) fn apply(entry: &Entry, world: &mut World) -> Result<()> {
    match entry {
        Entry { spawn_vehicle: Some(def), .. } => world.spawn_vehicle(def.clone()).map(drop),
        Entry { drive: Some(control), .. } => world.drive(control.id, control.controls()),
        Entry { load: Some(Loading { carrier, cargo }), .. } => world.load_cargo_blocking(*carrier, *cargo),
        Entry { unload: Some(Unloading { cargo }), .. } => world.unload_cargo_blocking(*cargo),
        Entry { dent: Some(Dent { id, cell: Some(cell), energy, .. }), .. } => world.damage_part(*id, *cell, *energy),
        Entry { dent: Some(Dent { id, point: Some(point), energy, .. }), .. } => {
            world.crash_vehicle(*id, *point, *energy)
        }
        _ => Ok(()),
    }
}
