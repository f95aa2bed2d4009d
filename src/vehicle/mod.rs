//! The host's record of vehicles: their grids of parts, and which stands on which.

mod stowage;
pub mod wheel;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

pub use self::stowage::Mount;
use self::wheel::{Springs, Wheel};
use crate::{
    assembly::groups,
    model::{
        error::{Error, Result},
        vehicle::{Cell, Controls, PartKind, VehicleDef, VehiclePart},
    },
};

/// How far a part reaches under its vehicle's origin, in cells.
pub const UNDERSIDE: f32 = 0.125;

pub type Placing = (Vec3, Quat);

pub fn placed((position, rotation): Placing, inner: Placing) -> Placing {
    (position + rotation * inner.0, rotation * inner.1)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Vehicle {
    pub cell_size: f32,
    pub springs: Springs,
    pub controls: Controls,
    pub data: Arc<str>,
    pub parts: BTreeMap<Cell, Part>,
    pub mount: Option<Mount>,
    /// Their body slots.
    pub cargo: Vec<u32>,
    /// Of mass, with its cargo, while it is not cargo itself.
    pub centre: Vec3,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Part {
    pub kind: PartKind,
    pub is_bed: bool,
    pub mass: f32,
    pub height: f32,
    pub collider: u32,
    pub wheel: Option<Wheel>,
}

impl Part {
    pub fn colliders(&self) -> impl Iterator<Item = u32> + use<> {
        [self.collider].into_iter().chain(self.wheel.map(|wheel| wheel.tyre))
    }
}

/// The patches of cells that share sides.
pub fn patches(cells: impl IntoIterator<Item = Cell>) -> Vec<BTreeSet<Cell>> {
    groups::connected(cells, |[x, z]| [[x - 1, z], [x + 1, z], [x, z - 1], [x, z + 1]])
}

impl Vehicle {
    /// It has no colliders yet. `parts` are those of the definition.
    pub fn new(def: &VehicleDef, parts: &[VehiclePart]) -> Result<Self> {
        if let [first, second, ..] = &patches(parts.iter().map(|part| part.cell))[..] {
            let [first, second] = [first, second].map(|patch| patch.first().copied().unwrap_or_default());
            return Err(Error::invalid(
                "parts",
                format_args!("do not connect: no way leads from {first:?} to {second:?}"),
            ));
        }
        let cell_size = def.cell_size.unwrap_or(1.0);
        let wheels = Vec::from_iter(parts.iter().filter(|part| part.kind == PartKind::Wheel));
        let middle = wheels.iter().map(|part| Vec3::new(part.cell[0] as f32, 0.0, part.cell[1] as f32)).sum::<Vec3>()
            / wheels.len().max(1) as f32;
        let part = |own: &VehiclePart| {
            let [mass, _, height] = own.kind.usual().0;
            let part = Part {
                kind: own.kind,
                is_bed: own.bed || own.kind == PartKind::Flatbed,
                mass: own.mass.unwrap_or(mass * cell_size.powi(3)),
                height: own.height.unwrap_or(height * cell_size),
                collider: 0,
                wheel: (own.kind == PartKind::Wheel).then(|| Wheel::new(own, middle, cell_size)),
            };
            (own.cell, part)
        };
        let parts = BTreeMap::from_iter(parts.iter().map(part));
        let springs = Springs::new(def.chassis, &parts, cell_size);
        let data = Arc::clone(&def.data);
        Ok(Self {
            cell_size,
            springs,
            controls: Controls::PARKED,
            data,
            parts,
            mount: None,
            cargo: Vec::new(),
            centre: Vec3::ZERO,
        })
    }

    pub fn own_mass(&self) -> f32 {
        self.parts.values().map(|part| part.mass).sum()
    }

    /// The middle of a part's box, and its half extents.
    pub fn box_of(&self, cell: Cell) -> (Vec3, Vec3) {
        let half = Vec3::new(self.cell_size, self.parts[&cell].height, self.cell_size) / 2.0;
        (Vec3::new(cell[0] as f32, -UNDERSIDE, cell[1] as f32) * self.cell_size + Vec3::Y * half.y, half)
    }

    /// Each of its colliders, as it lies at rest.
    pub fn placings(&self) -> impl Iterator<Item = (u32, Placing)> {
        self.parts.iter().flat_map(|(&cell, part)| {
            let tyre = part.wheel.map(|wheel| (wheel.tyre, wheel.at_rest(&self.springs)));
            [(part.collider, (self.box_of(cell).0, Quat::IDENTITY))].into_iter().chain(tyre)
        })
    }

    /// How high its origin is over what it stands on.
    pub fn ride_height(&self) -> f32 {
        let of_wheels = self
            .parts
            .values()
            .filter_map(|part| part.wheel)
            .map(|wheel| self.springs.radius - wheel.at_rest(&self.springs).0.y);
        of_wheels.fold(UNDERSIDE * self.cell_size, f32::max)
    }

    pub fn nearest_cell(&self, point: Vec3) -> Option<Cell> {
        self.parts.keys().copied().min_by_key(|&cell| self.box_of(cell).0.distance_squared(point).to_bits())
    }

    pub fn beds(&self) -> Vec<BTreeSet<Cell>> {
        patches(self.parts.iter().filter(|(_, part)| part.is_bed).map(|(&cell, _)| cell))
    }
}

/// By body slot.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fleet(pub BTreeMap<u32, Vehicle>);

impl std::ops::Index<u32> for Fleet {
    type Output = Vehicle;

    fn index(&self, slot: u32) -> &Vehicle {
        &self.0[&slot]
    }
}

impl std::ops::IndexMut<u32> for Fleet {
    fn index_mut(&mut self, slot: u32) -> &mut Vehicle {
        self.0.get_mut(&slot).expect("the body is a vehicle")
    }
}

impl Fleet {
    /// Takes any body.
    pub fn carrier_of(&self, slot: u32) -> Option<u32> {
        Some(self.0.get(&slot)?.mount?.carrier)
    }

    /// It, and then each vehicle under it.
    pub fn chain(&self, slot: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(slot), |&own| self.carrier_of(own))
    }

    /// The outermost carrier, and where the vehicle is in that one's frame.
    pub fn root_of(&self, slot: u32) -> (u32, Placing) {
        let outward = |(_, placing): (u32, Placing), own: u32| {
            let vehicle = &self[own];
            (own, vehicle.mount.map_or(placing, |mount| placed(mount.placing(vehicle.cell_size), placing)))
        };
        self.chain(slot).fold((slot, (Vec3::ZERO, Quat::IDENTITY)), outward)
    }

    /// It, and then all that is on it, each after its carrier.
    pub fn stack(&self, slot: u32) -> Vec<u32> {
        let (mut all, mut done) = (vec![slot], 0);
        while let Some(&next) = all.get(done) {
            all.extend(&self[next].cargo);
            done += 1;
        }
        all
    }

    pub fn laden_mass(&self, slot: u32) -> f32 {
        self.stack(slot).into_iter().map(|own| self[own].own_mass()).sum()
    }

    /// For each loaded cell of a carrier: the vehicle that is on it, and which cell of that.
    pub fn loads_on(&self, carrier: u32) -> BTreeMap<Cell, (u32, Cell)> {
        let mounts = self[carrier].cargo.iter().filter_map(|&cargo| Some((cargo, self[cargo].mount?)));
        mounts
            .flat_map(|(cargo, mount)| {
                self[cargo].parts.keys().map(move |&cell| (mount.cell_under(cell), (cargo, cell)))
            })
            .collect()
    }
}
