//! The world at one step, as a report gives it.

use std::collections::HashMap;

use riprap::{
    BodyState, BondState, CompartmentInfo, CubeInfo, ItemState, JointState, Light, Piled, Result, Storey, Tile,
    TileKind, VehicleInfo, World, glam::Vec3,
};
use serde::Serialize;

#[derive(Serialize)]
pub struct Frame {
    step: u64,
    pub bodies: Vec<BodyState>,
    joints: Vec<JointState>,
    bonds: Vec<BondState>,
    storeys: Vec<StoreyMap>,
    items: Vec<ItemState>,
    cubes: Vec<Cube>,
    piled: Vec<Piled>,
    compartments: Vec<CompartmentInfo>,
    vehicles: Vec<VehicleInfo>,
}

#[derive(Serialize)]
struct Cube {
    #[serde(flatten)]
    info: CubeInfo,
    position: Vec3,
    velocity: Vec3,
}

fn cubes(world: &mut World) -> Result<Vec<Cube>> {
    let infos = Vec::from_iter(world.cubes());
    let bodies = if infos.is_empty() { Vec::new() } else { world.whole_bodies_blocking()? };
    let cube = |info: CubeInfo| {
        let body = bodies[bodies.binary_search_by_key(&info.body, |body| body.handle).ok()?];
        Some(Cube { info, position: body.position, velocity: body.velocity })
    };
    Ok(infos.into_iter().filter_map(cube).collect())
}

#[derive(Serialize)]
struct StoreyMap {
    structure: u64,
    #[serde(flatten)]
    storey: Storey,
    /// A row of characters for each row of tiles.
    light: Vec<String>,
}

fn mark(tile: &Tile) -> char {
    match (tile.kind, tile.light) {
        (TileKind::Wall, _) => '#',
        (TileKind::ClosedDoor, _) => 'D',
        (_, Light::Lit) => ' ',
        (_, Light::SoftDarkness) => '.',
        (_, Light::HardDarkness) => ':',
    }
}

/// Turns each bond's figures from its structure's frame to the world.
fn bonds_in_world(world: &mut World) -> Result<Vec<BondState>> {
    let mut bonds = world.bonds_blocking(None)?;
    let poses: HashMap<_, _> = world.whole_bodies_blocking()?.into_iter().map(|body| (body.handle, body)).collect();
    for bond in &mut bonds {
        if let Some((origin, body)) =
            world.element(bond.ids[0]).and_then(|own| Some((own.body_origin, poses.get(&own.body)?)))
        {
            bond.position = body.position + body.rotation * (bond.position - origin);
            (bond.force, bond.torque) = (body.rotation * bond.force, body.rotation * bond.torque);
        }
    }
    Ok(bonds)
}

fn storey_maps(world: &World) -> Result<Vec<StoreyMap>> {
    let mut maps = Vec::new();
    for structure in world.structures().filter(|structure| structure.tiles.is_some()) {
        let storeys = world.storeys(structure.id)?;
        maps.extend(storeys.iter().map(|storey| StoreyMap {
            structure: structure.id,
            light: storey.tiles.chunks(storey.width as usize).map(|row| row.iter().map(mark).collect()).collect(),
            storey: storey.clone(),
        }));
    }
    Ok(maps)
}

impl Frame {
    /// Structures are only surveyed, and items listed, for a frame that `is_written`.
    pub fn of(world: &mut World, is_written: bool) -> Result<Self> {
        let is_surveyed = is_written && world.element_count() > 0;
        Ok(Self {
            step: world.step_count(),
            bodies: world.bodies_blocking()?,
            joints: world.joints_blocking()?,
            bonds: if is_surveyed { bonds_in_world(world)? } else { Vec::new() },
            storeys: if is_surveyed { storey_maps(world)? } else { Vec::new() },
            items: if is_written { world.items_blocking()? } else { Vec::new() },
            cubes: cubes(world)?,
            piled: world.piled(),
            vehicles: world.vehicles().filter(|_| is_written).collect(),
            compartments: world.compartments().collect(),
        })
    }
}
