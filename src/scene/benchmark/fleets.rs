//! The benchmarks of vehicles.

use glam::Vec3;

use super::{on_ground, plots};
use crate::{
    model::{error::Result, vehicle::VehicleDef},
    scene::{Entry, Scene, timeline::Drive},
    world::World,
};

/// All drive the same curve, so that none meets another.
fn fleet(count: u32, vehicle: fn(u64) -> VehicleDef) -> Scene {
    let vehicles = Vec::from_iter(
        (1..).zip(plots(count, [12.0; 2])).map(|(index, at)| vehicle(4 * index).at(at + Vec3::Y * 0.77)),
    );
    let start = |def: &VehicleDef| Entry {
        drive: Some(Drive { id: def.id, throttle: 0.6, brake: 0.0, steer: 0.2 }),
        ..Entry::default()
    };
    Scene { timeline: vehicles.iter().map(start).collect(), vehicles, ..on_ground([]) }
}

/// Trucks with a cart on a trolley: 28 colliders each.
pub fn laden(count: u32) -> Scene {
    fleet(count, |id| {
        let trolley = VehicleDef {
            cargo: vec![VehicleDef::from_plan(id + 2, &["F"])],
            ..VehicleDef::from_plan(id + 1, &["OO", "OO"])
        };
        VehicleDef { cargo: vec![trolley], ..VehicleDef::from_plan(id, &["OBBCW", "BBBCG", "OBBCW"]) }
    })
}

/// Longer trucks, of as many colliders.
pub fn plain(count: u32) -> Scene {
    fleet(count, |id| VehicleDef::from_plan(id, &["FWFFFFCW", "FFFFFFCG", "FWFFFFCW"]))
}

/// A truck and a cart, far from the origin. In each step the cart is loaded or set down.
pub fn shuttle(world: &mut World) -> Result<()> {
    let [truck, cart] = [1 << 60, 1 << 61];
    if world.find(truck).is_none() {
        world.spawn_vehicle(VehicleDef::from_plan(truck, &["OBBW", "OBBW"]).at([0.0, 0.77, 900.0]))?;
        world.spawn_vehicle(VehicleDef::from_plan(cart, &["F"]).at([0.0, 0.125, 902.3]))?;
    }
    let is_carried = world.vehicle(cart).is_some_and(|own| own.carried_by.is_some());
    if is_carried { world.unload_cargo_blocking(cart) } else { world.load_cargo_blocking(truck, cart) }
}
