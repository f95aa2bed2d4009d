//! The actions of a timeline for vehicles, and their benchmarks.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Scene,
    benchmark::{on_ground, plots},
    entry::Entry,
};
use crate::{
    model::{
        check,
        error::{Error, Result},
        vehicle::{Cell, Controls, VehicleDef},
    },
    world::World,
};

/// What a vehicle's driver does from now on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Control {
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

impl Control {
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
        ("control", entry.control.map(|control| control.controls().check())),
        ("load", entry.load.map(|_| Ok(()))),
        ("unload", entry.unload.map(|_| Ok(()))),
        ("dent", entry.dent.map(Dent::check)),
    ]
}

pub(super) fn apply(entry: &Entry, world: &mut World) -> Result<()> {
    match entry {
        Entry { spawn_vehicle: Some(def), .. } => world.spawn_vehicle(def).map(drop),
        Entry { control: Some(control), .. } => world.drive(control.id, control.controls()),
        Entry { load: Some(Loading { carrier, cargo }), .. } => world.load_blocking(*carrier, *cargo),
        Entry { unload: Some(Unloading { cargo }), .. } => world.unload_blocking(*cargo),
        Entry { dent: Some(Dent { id, cell: Some(cell), energy, .. }), .. } => world.damage_part(*id, *cell, *energy),
        Entry { dent: Some(Dent { id, point: Some(point), energy, .. }), .. } => {
            world.crash_vehicle(*id, *point, *energy)
        }
        _ => Ok(()),
    }
}

/// All drive the same curve, so that none meets another.
fn fleet(count: u32, vehicle: fn(u64) -> VehicleDef) -> Scene {
    let vehicles = Vec::from_iter(
        (1..).zip(plots(count, [12.0; 2])).map(|(index, at)| vehicle(4 * index).at(at + Vec3::Y * 0.77)),
    );
    let start = |def: &VehicleDef| Entry {
        control: Some(Control { id: def.id, throttle: 0.6, brake: 0.0, steer: 0.2 }),
        ..Entry::default()
    };
    Scene { timeline: vehicles.iter().map(start).collect(), vehicles, ..on_ground([]) }
}

/// Trucks with a cart on a trolley: 28 colliders each.
pub(super) fn laden(count: u32) -> Scene {
    fleet(count, |id| {
        let trolley = VehicleDef {
            cargo: vec![VehicleDef::from_plan(id + 2, &["F"])],
            ..VehicleDef::from_plan(id + 1, &["OO", "OO"])
        };
        VehicleDef { cargo: vec![trolley], ..VehicleDef::from_plan(id, &["OBBCW", "BBBCG", "OBBCW"]) }
    })
}

/// Longer trucks, of as many colliders.
pub(super) fn plain(count: u32) -> Scene {
    fleet(count, |id| VehicleDef::from_plan(id, &["FWFFFFCW", "FFFFFFCG", "FWFFFFCW"]))
}

/// A truck and a cart, far from the origin. In each step the cart is loaded or set down.
pub(super) fn shuttle(world: &mut World) -> Result<()> {
    let [truck, cart] = [1 << 60, 1 << 61];
    if world.find(truck).is_none() {
        world.spawn_vehicle(&VehicleDef::from_plan(truck, &["OBBW", "OBBW"]).at([0.0, 0.77, 900.0]))?;
        world.spawn_vehicle(&VehicleDef::from_plan(cart, &["F"]).at([0.0, 0.125, 902.3]))?;
    }
    let is_carried = world.vehicle(cart).is_some_and(|own| own.carried_by.is_some());
    if is_carried { world.unload_blocking(cart) } else { world.load_blocking(truck, cart) }
}
