//! Bodies of water, and the compartments of hulls.

use glam::{Quat, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    check,
    error::{Error, Result, Within},
    shape::Shape,
};

const MOST_RIPPLE_CELLS: u32 = 1024;

/// A body of water, whose surface is level along x and z. It is also the form of one in a scene file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WaterDef {
    /// Your own name for it, unique among waters.
    pub id: u64,
    /// The height of its surface when still, in m.
    pub level: f32,
    /// In kg/m³.
    pub density: f32,
    /// In m/s.
    #[schemars(with = "[f32; 3]")]
    pub current: Vec3,
    /// The middle of its bounds and of its ripples, along x and z.
    #[schemars(with = "[f32; 2]")]
    pub centre: Vec2,
    /// Of its bounds along x and z, in m. By default it has none.
    #[schemars(with = "Option<[f32; 2]>")]
    pub half_extents: Option<Vec2>,
    /// How far down it reaches, in m. By default, without end.
    pub depth: Option<f32>,
    /// Its wind waves.
    pub waves: Waves,
    /// The most cells of its ripples along x and z; 0 for no ripples.
    pub ripple_cells: u32,
    /// Their width, in m. By default they span its bounds, or are 0.5 m wide.
    pub ripple_cell_size: Option<f32>,
    /// Multiplies drag and damping.
    pub drag: f32,
    /// Multiplies the water that moves along with a body.
    pub added_mass: f32,
    /// A game rule: whatever weighs more than this per area, in kg/m², breaks the surface and sinks until it is spread.
    pub most_load: Option<f32>,
}

impl Default for WaterDef {
    fn default() -> Self {
        Self {
            id: 0,
            level: 0.0,
            density: 1000.0,
            current: Vec3::ZERO,
            centre: Vec2::ZERO,
            half_extents: None,
            depth: None,
            waves: Waves::default(),
            ripple_cells: 128,
            ripple_cell_size: None,
            drag: 1.0,
            added_mass: 1.0,
            most_load: None,
        }
    }
}

/// Wind waves: a main one, and three smaller ones that cross it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Waves {
    /// The most from trough to crest, in m.
    pub height: f32,
    /// Of the main one, in m.
    pub length: f32,
    /// Which way that one travels, along x and z.
    #[schemars(with = "[f32; 2]")]
    pub direction: Vec2,
    /// The share of the height, from 0 to 1, that the smaller ones make up.
    pub chop: f32,
}

impl Default for Waves {
    fn default() -> Self {
        Self { height: 0.0, length: 12.0, direction: Vec2::X, chop: 0.45 }
    }
}

impl WaterDef {
    /// Still, fresh water without bounds.
    pub fn at_level(level: f32) -> Self {
        Self { level, ..Self::default() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::between("level", self.level, -check::FARTHEST..=check::FARTHEST)?;
        check::positive("density", self.density, 1e-3..=1e6)?;
        check::vector("current", self.current, 100.0)?;
        check::vector("centre", self.centre.extend(0.0), check::FARTHEST)?;
        self.half_extents.iter().flat_map(Vec2::to_array).try_for_each(|half| check::size("half_extents", half))?;
        check::size("depth", self.depth.unwrap_or(1.0))?;
        self.waves.check().within("waves")?;
        check::between("ripple_cells", self.ripple_cells, 0..=MOST_RIPPLE_CELLS)?;
        check::positive("ripple_cell_size", self.ripple_cell_size.unwrap_or(1.0), 0.05..=1e3)?;
        check::between("drag", self.drag, 0.0..=1000.0)?;
        check::between("added_mass", self.added_mass, 0.0..=100.0)?;
        check::positive("most_load", self.most_load.unwrap_or(1.0), 0.0..=1e6)
    }
}

impl Waves {
    fn check(&self) -> Result<()> {
        check::between("height", self.height, 0.0..=100.0)?;
        check::positive("length", self.length, 0.1..=1e4)?;
        check::between("chop", self.chop, 0.0..=1.0)?;
        check::direction("direction", self.direction.extend(0.0)).map(drop)
    }
}

/// A hollow that is pressed into the ripples of any water whose surface is within its radius.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Splash {
    /// Its middle.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// In m.
    pub radius: f32,
    /// In m. Below 0, it is a hump.
    pub depth: f32,
}

impl Splash {
    pub(crate) fn check(&self) -> Result<()> {
        check::vector("position", self.position, check::FARTHEST)?;
        check::size("radius", self.radius)?;
        check::between("depth", self.depth, -100.0..=100.0)
    }
}

/// The surface over or under a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sounding {
    /// The water's id.
    pub water: u64,
    /// With waves and ripples, in m.
    pub height: f32,
    /// Of the surface.
    pub normal: Vec3,
    /// Of the water at the point, in m/s.
    pub flow: Vec3,
}

/// What water bears of a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Buoyancy {
    /// The body.
    pub id: u64,
    /// Of what it displaces, in the world.
    pub centre: Vec3,
    /// Its centre of mass.
    pub centre_of_mass: Vec3,
    /// Of what is under water, with its compartments, in m³.
    pub volume: f32,
}

/// A space of air in a body, which can flood. It is also the form of one in a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CompartmentDef {
    /// Your own name for it, unique among compartments.
    pub id: u64,
    /// The id of the body or structure that it is in.
    pub body: u64,
    /// A box, sphere, capsule or cylinder.
    pub shape: Shape,
    /// In the frame of that body or structure.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// In that frame.
    #[serde(default)]
    #[schemars(with = "[f32; 4]")]
    pub rotation: Quat,
    /// Whether it lies within the body's own solid shape, as in a barrel, and so displaces nothing more.
    #[serde(default)]
    pub in_solid: bool,
    /// Whether it has no deck, so that water comes in over its upper edge.
    #[serde(default)]
    pub open: bool,
    /// The share of it, from 0 to 1, that is water at first.
    #[serde(default)]
    pub flooded: f32,
}

impl CompartmentDef {
    /// A sealed, dry one between the colliders of `body`.
    pub fn new(id: u64, body: u64, shape: Shape, position: impl Into<Vec3>) -> Self {
        Self {
            id,
            body,
            shape,
            position: position.into(),
            rotation: Quat::IDENTITY,
            in_solid: false,
            open: false,
            flooded: 0.0,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.shape.check().within("shape")?;
        if !self.shape.is_convex() || matches!(self.shape, Shape::Hull { .. }) {
            return Err(Error::invalid("shape", "must be a box, sphere, capsule or cylinder"));
        }
        check::pose(self.position, self.rotation)?;
        check::between("flooded", self.flooded, 0.0..=1.0)
    }
}

/// A hole in a compartment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Breach {
    /// The compartment's id.
    pub id: u64,
    /// In the frame that the compartment was given in.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// In m².
    pub area: f32,
}

impl Breach {
    pub(crate) fn check(&self) -> Result<()> {
        check::vector("position", self.position, check::FARTHEST)?;
        check::positive("area", self.area, 0.0..=1e6)
    }
}

/// A compartment as the host last heard of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CompartmentInfo {
    /// Your id for it.
    pub id: u64,
    /// The body that it is in.
    pub body: u64,
    /// The share of it that is water, to within 0.01.
    pub flooded: f32,
    /// Of all its holes, in m².
    pub breach_area: f32,
}
