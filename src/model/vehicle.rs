//! Vehicles: grids of parts on wheels, which can carry each other.

use std::sync::Arc;

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    body::Layers,
    check,
    error::{Error, Result, Within},
    handle::BodyHandle,
    material::MaterialRef,
};

/// A place in a vehicle's grid, along x and z. +x is forward, and -z is left.
pub type Cell = [i32; 2];

/// How many carriers a vehicle can have under it.
pub const MOST_CARGO_NESTING: usize = 16;
const MOST_PARTS: usize = 4096;
const FARTHEST_CELL: i32 = 1024;

/// What a part is. It sets the part's usual mass, health, height and material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PartKind {
    /// `F` in a plan.
    #[default]
    Frame,
    /// `W`, or `O` under a flatbed.
    Wheel,
    /// `G`.
    Glass,
    /// `A`.
    Armour,
    /// `B`.
    Flatbed,
    /// `C`.
    Cab,
}

impl PartKind {
    /// For a cell of 1 m: its mass, health and height, its material and its colour.
    pub(crate) fn usual(self) -> ([f32; 3], &'static str, Option<[u8; 3]>) {
        match self {
            Self::Frame => ([60.0, 40e3, 0.25], "steel", None),
            Self::Wheel => ([60.0, 40e3, 0.25], "steel", None),
            Self::Glass => ([25.0, 2e3, 1.1], "glass", None),
            Self::Armour => ([300.0, 400e3, 0.8], "steel", Some([78, 86, 66])),
            Self::Flatbed => ([50.0, 40e3, 0.25], "wood", None),
            Self::Cab => ([120.0, 60e3, 1.3], "steel", None),
        }
    }
}

/// One cell of a vehicle: a box that fills it, from 0.125 cells under the vehicle's origin up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VehiclePart {
    /// Along x and z.
    pub cell: Cell,
    /// What it is.
    #[serde(default)]
    pub kind: PartKind,
    /// Whether it can take cargo, whatever its kind.
    #[serde(default)]
    pub bed: bool,
    /// In kg.
    pub mass: Option<f32>,
    /// The damage that destroys it, in J.
    pub health: Option<f32>,
    /// In m.
    pub height: Option<f32>,
    /// Its density is not used.
    pub material: Option<MaterialRef>,
    /// In sRGB.
    pub color: Option<[u8; 3]>,
    /// Whether a wheel steers. By default, those ahead of the wheels' middle do.
    pub steers: Option<bool>,
    /// Whether a wheel is driven. By default, all are.
    pub driven: Option<bool>,
}

impl VehiclePart {
    /// With the usual values of its kind.
    pub fn new(cell: Cell, kind: PartKind) -> Self {
        Self { cell, kind, ..Self::default() }
    }

    fn check(&self) -> Result<()> {
        self.cell.iter().try_for_each(|&along| check::between("cell", along, -FARTHEST_CELL..=FARTHEST_CELL))?;
        check::positive("mass", self.mass.unwrap_or(1.0), 0.01..=1e6)?;
        check::positive("health", self.health.unwrap_or(1.0), 1e-3..=1e12)?;
        check::positive("height", self.height.unwrap_or(1.0), 0.01..=100.0)
    }
}

/// How a vehicle's wheels behave.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Chassis {
    /// Of each spring, in N/m. By default, the vehicle sags by a third of their travel without cargo.
    pub stiffness: Option<f32>,
    /// As a share of critical damping without cargo.
    pub damping: f32,
    /// The tyres' friction coefficient.
    pub grip: f32,
    /// Of all driven wheels together at full throttle, in N. By default, 0.6 times its weight without cargo.
    pub drive: Option<f32>,
    /// In m/s.
    pub top_speed: f32,
    /// The angle of the wheels at full steering, in radians.
    pub lock: f32,
}

impl Default for Chassis {
    fn default() -> Self {
        Self { stiffness: None, damping: 0.6, grip: 1.2, drive: None, top_speed: 25.0, lock: 0.55 }
    }
}

impl Chassis {
    fn check(&self) -> Result<()> {
        check::positive("stiffness", self.stiffness.unwrap_or(1.0), 0.0..=1e12)?;
        check::between("damping", self.damping, 0.0..=100.0)?;
        check::between("grip", self.grip, 0.0..=100.0)?;
        check::between("drive", self.drive.unwrap_or(0.0), 0.0..=1e12)?;
        check::between("top_speed", self.top_speed, 0.0..=check::FASTEST)?;
        check::between("lock", self.lock, 0.0..=1.5)
    }
}

/// What a driver does. It holds until it is set again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Controls {
    /// From -1, backward, to 1.
    pub throttle: f32,
    /// From 0 to 1, which locks the wheels. Any of it cuts the drive.
    pub brake: f32,
    /// From -1, left, to 1.
    pub steer: f32,
}

impl Controls {
    /// As a vehicle starts, and as it is after it has been cargo.
    pub const PARKED: Self = Self { throttle: 0.0, brake: 1.0, steer: 0.0 };

    pub(crate) fn check(&self) -> Result<()> {
        check::between("throttle", self.throttle, -1.0..=1.0)?;
        check::between("brake", self.brake, 0.0..=1.0)?;
        check::between("steer", self.steer, -1.0..=1.0)
    }
}

/// A vehicle to add. It is also the form of one in a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VehicleDef {
    /// Your own name for it, as for a body.
    pub id: u64,
    /// Of the middle of its cell `[0, 0]`.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Its orientation.
    #[serde(default)]
    #[schemars(with = "[f32; 4]")]
    pub rotation: Quat,
    /// In m/s.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub velocity: Vec3,
    /// The width of a cell, in m. By default, 1.
    pub cell_size: Option<f32>,
    /// Rows from left to right, each from back to front, of the letters of [`PartKind`]. A space or `.` is no part.
    #[serde(default)]
    pub plan: Vec<String>,
    /// Parts besides those, or in their place.
    #[serde(default)]
    pub parts: Vec<VehiclePart>,
    /// Of its steel parts, in sRGB.
    pub color: Option<[u8; 3]>,
    /// Its wheels.
    #[serde(default)]
    pub chassis: Chassis,
    /// Any text of yours.
    #[serde(default)]
    pub data: Arc<str>,
    /// What it collides with.
    #[serde(default)]
    pub layers: Layers,
    /// Vehicles that start on its beds, wherever they say they are.
    #[serde(default)]
    pub cargo: Vec<VehicleDef>,
}

impl VehicleDef {
    /// At the origin.
    pub fn new(id: u64, parts: impl IntoIterator<Item = VehiclePart>) -> Self {
        Self {
            id,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            cell_size: None,
            plan: Vec::new(),
            parts: parts.into_iter().collect(),
            color: None,
            chassis: Chassis::default(),
            data: Arc::default(),
            layers: Layers::default(),
            cargo: Vec::new(),
        }
    }

    /// At the origin; see [`plan`](Self::plan).
    pub fn from_plan(id: u64, rows: &[&str]) -> Self {
        Self { plan: rows.iter().map(|&row| row.to_owned()).collect(), ..Self::new(id, []) }
    }

    /// The same somewhere else.
    pub fn at(self, position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// All but its cargo. Returns its parts, in order of cell.
    pub(crate) fn checked_parts(&self) -> Result<Vec<VehiclePart>> {
        check::pose(self.position, self.rotation)?;
        check::vector("velocity", self.velocity, check::FASTEST)?;
        check::positive("cell_size", self.cell_size.unwrap_or(1.0), 0.05..=20.0)?;
        check::between("the length of data", self.data.len(), 0..=1 << 20)?;
        self.chassis.check().within("chassis")?;
        let count = self.parts.len() + self.plan.iter().map(String::len).sum::<usize>();
        check::between("the count of parts", count, 0..=MOST_PARTS)?;
        let mut all = std::collections::BTreeMap::new();
        for (index, part) in self.parts.iter().enumerate() {
            let taken = || Error::invalid("cell", format_args!("{:?} has a part already", part.cell));
            let added = part.check().and(all.insert(part.cell, part.clone()).map_or(Ok(()), |_| Err(taken())));
            added.within(format_args!("parts[{index}]"))?;
        }
        for (z, row) in (0..).zip(&self.plan) {
            for (x, letter) in (0..).zip(row.chars()).filter(|(_, letter)| !" .".contains(*letter)) {
                let kind = kind_of(letter).within(format_args!("plan[{z}]"))?;
                all.entry([x, z]).or_insert(VehiclePart { bed: letter == 'O', ..VehiclePart::new([x, z], kind) });
            }
        }
        if all.is_empty() {
            return Err(Error::invalid("parts", "a vehicle must have at least one, here or in `plan`"));
        }
        Ok(all.into_values().collect())
    }
}

fn kind_of(letter: char) -> Result<PartKind> {
    match letter {
        'F' => Ok(PartKind::Frame),
        'W' | 'O' => Ok(PartKind::Wheel),
        'G' => Ok(PartKind::Glass),
        'A' => Ok(PartKind::Armour),
        'B' => Ok(PartKind::Flatbed),
        'C' => Ok(PartKind::Cab),
        _ => {
            Err(Error::invalid("", format_args!("has `{letter}`, which is none of F, W, O, G, A, B, C, `.` and space")))
        }
    }
}

/// A vehicle as it is now.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct VehicleInfo {
    /// Your id for it.
    pub id: u64,
    /// Its body, also while it is cargo.
    #[serde(skip)]
    pub body: BodyHandle,
    /// Of its own parts, in kg.
    pub own_mass: f32,
    /// With all its cargo.
    pub mass: f32,
    /// The vehicle that it stands on.
    pub carried_by: Option<u64>,
    /// Those that stand on it.
    pub cargo: Vec<u64>,
    /// What its driver does.
    pub controls: Controls,
    /// Your text.
    pub data: Arc<str>,
    /// In order of cell.
    pub parts: Vec<PartInfo>,
}

/// A part as it is now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PartInfo {
    /// Where it is.
    pub cell: Cell,
    /// What it is.
    pub kind: PartKind,
    /// Whether it can take cargo.
    pub bed: bool,
    /// In kg.
    pub mass: f32,
    /// The share of its health that is left.
    pub health: f32,
    /// The vehicle that is on it, and which cell of that.
    pub holds: Option<(u64, Cell)>,
}
