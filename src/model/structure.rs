//! Structures, as they are defined and as they are read back.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    blueprint::Blueprint,
    body::Layers,
    check,
    error::{self, Error, Result, Within},
    handle::{BodyHandle, ColliderHandle},
    material::{MaterialRef, Strength},
    shape::Shape,
};

/// The most elements in one structure.
pub const MOST_ELEMENTS: usize = 4 << 20;

/// Elements that are bonded together. It is also the form of a structure in a scene file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StructureDef {
    /// Your own name for it, and for its main body: the part that stands, or its largest part if nothing is anchored.
    pub id: u64,
    /// Of the frame that its elements are given in, in m.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Of that frame.
    #[serde(default)]
    #[schemars(with = "[f32; 4]")]
    pub rotation: Quat,
    /// Makes elements, whose ids count up from the structure's. Those in `elements` are added to them.
    #[serde(default)]
    pub from: Option<Blueprint>,
    /// They may touch, but not overlap.
    #[serde(default)]
    pub elements: Vec<ElementDef>,
    /// Bonds given by hand. Each takes the place of the one that its two elements would get.
    #[serde(default)]
    pub bonds: Vec<BondDef>,
    /// Whether elements that share a face stay apart unless `bonds` joins them.
    #[serde(default)]
    pub only_given_bonds: bool,
    /// Strengthens all bonds alike, if need be, until it could bear its own weight this many times.
    #[serde(default)]
    pub reserve: Option<f32>,
    /// The grid that rooms and light are found on. Floor plans and generated buildings bring their own.
    #[serde(default)]
    pub tiles: Option<Tiles>,
    /// What its elements collide with.
    #[serde(default)]
    pub layers: Layers,
}

/// A rigid box or hull in a structure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ElementDef {
    /// Your own name for it: unique in the world, and below 2^63.
    pub id: u64,
    /// Makes it a box, in m.
    #[serde(default)]
    #[schemars(with = "Option<[f32; 3]>")]
    pub half_extents: Option<Vec3>,
    /// Makes it the convex hull of these points instead.
    #[serde(default)]
    #[schemars(with = "Option<Vec<[f32; 3]>>")]
    pub points: Option<Arc<[Vec3]>>,
    /// In the structure's frame.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// In the structure's frame.
    #[serde(default)]
    #[schemars(with = "[f32; 4]")]
    pub rotation: Quat,
    /// Whether the ground holds it, so that it never moves.
    #[serde(default)]
    pub anchored: bool,
    /// What it is made of.
    #[serde(default)]
    pub material: MaterialRef,
    /// Takes the place of the material's colour, in sRGB.
    #[serde(default)]
    pub color: Option<[u8; 3]>,
    /// Takes the place of the material's hardness.
    #[serde(default)]
    pub hardness: Option<f32>,
    /// The name of the part list that it breaks into.
    #[serde(default)]
    pub parts: Option<Arc<str>>,
    /// Whether it takes no damage. Its bonds can still break.
    #[serde(default)]
    pub immune: bool,
    /// Whether it is litter once it has come loose by itself.
    #[serde(default)]
    pub debris: bool,
    /// Whether it is a door, which can be opened.
    #[serde(default)]
    pub door: bool,
}

/// A bond given by hand. Its elements need not touch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BondDef {
    /// The two elements.
    pub ids: [u64; 2],
    /// Makes its section a square of this area, in m². By default, the face that the two share.
    #[serde(default)]
    pub area: Option<f32>,
    /// Its middle, in the structure's frame. By default, that of the shared face, or else halfway between the two.
    #[serde(default)]
    #[schemars(with = "Option<[f32; 3]>")]
    pub position: Option<Vec3>,
    /// By default, the weaker of the two materials' values.
    #[serde(default)]
    pub strength: Option<Strength>,
}

/// A grid in a structure's frame. Tile `[0, 0]` starts at its origin, and so does storey 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tiles {
    /// The width of a tile, in m.
    pub size: f32,
    /// From one floor to the next, in m.
    pub storey_height: f32,
}

impl Default for Tiles {
    fn default() -> Self {
        Self { size: 1.0, storey_height: 3.0 }
    }
}

/// How a bond fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Failure {
    /// It is pressed together, as a whole or at one edge.
    Compression,
    /// It is pulled apart, as a whole or at one edge.
    Tension,
    /// It is sheared or twisted.
    Shear,
}

/// What a bond carries.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BondState {
    /// The two elements, the lower id first.
    pub ids: [u64; 2],
    /// What the first exerts on the second, in N, in the structure's own axes.
    pub force: Vec3,
    /// The same for the torque about `position`, in N m.
    pub torque: Vec3,
    /// The share of its strength that this takes. It breaks above 1.
    pub share: f32,
    /// How it would break.
    pub failure: Failure,
    /// Its middle, in the structure's frame as it was built.
    pub position: Vec3,
    /// Takes the x axis to its normal.
    #[serde(skip)]
    pub rotation: Quat,
    /// Its widths along its y and z axes, in m.
    #[serde(skip)]
    pub size: Vec2,
}

/// What the host knows of a structure.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StructureInfo {
    /// Your id for it.
    pub id: u64,
    /// Its main body, whose frame is the structure's.
    pub body: BodyHandle,
    /// How many elements it has, loose ones included.
    pub elements: u32,
    /// The grid that it was given, or that its blueprint brought.
    pub tiles: Option<Tiles>,
}

/// What the host knows of an element.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ElementInfo {
    /// The id of the structure that it was built into.
    pub structure: u64,
    /// The body that it is part of now.
    pub body: BodyHandle,
    /// Where that body's origin is in the structure's frame. Their axes are the same.
    pub body_origin: Vec3,
    /// Its collider.
    pub collider: ColliderHandle,
    /// Of the middle of its bounding box, in the structure's frame as it was built.
    pub centre: Vec3,
    /// In that frame.
    pub rotation: Quat,
    /// Of that box, in m.
    pub half_extents: Vec3,
    /// What it is made of.
    pub material: MaterialRef,
    /// Whether the ground holds it.
    pub anchored: bool,
    /// Whether bonds connect it to the ground.
    pub stands: bool,
    /// For a door, whether it is open.
    pub open: Option<bool>,
}

/// What would come of adding an element.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Assessment {
    /// Whether it would be held, and break no bond.
    pub stands: bool,
    /// The largest share of its strength that one of its own bonds would carry. None if nothing would hold it.
    pub share: Option<f32>,
    /// The same among all the bonds that it would be connected to.
    pub worst_share: Option<f32>,
}

impl StructureDef {
    /// A structure of these elements, at the origin.
    pub fn new(id: u64, elements: impl IntoIterator<Item = ElementDef>) -> Self {
        Self { id, elements: elements.into_iter().collect(), ..Self::default() }
    }

    /// The structure that a blueprint makes, at the origin.
    pub fn from_blueprint(id: u64, blueprint: Blueprint) -> Self {
        Self { id, from: Some(blueprint), ..Self::default() }
    }

    /// The same structure at `position`.
    pub fn at(self, position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::id(self.id)?;
        check::pose(self.position, self.rotation)?;
        check::between("reserve", self.reserve.unwrap_or(1.0), 1.0..=1000.0)?;
        self.tiles.map_or(Ok(()), Tiles::check).within("tiles")?;
        Self::check_parts(&self.elements, &self.bonds)
    }

    pub(crate) fn check_parts(elements: &[ElementDef], bonds: &[BondDef]) -> Result<()> {
        check::between("elements", elements.len(), 0..=MOST_ELEMENTS)?;
        for (index, element) in elements.iter().enumerate() {
            element.check().within(format_args!("elements[{index}]"))?;
        }
        bonds.iter().enumerate().try_for_each(|(index, bond)| bond.check().within(format_args!("bonds[{index}]")))
    }
}

impl ElementDef {
    /// A box of the default material, which nothing anchors.
    pub fn cuboid(id: u64, half_extents: impl Into<Vec3>, position: impl Into<Vec3>) -> Self {
        Self { id, half_extents: Some(half_extents.into()), position: position.into(), ..Self::default() }
    }

    /// The same for the convex hull of some points.
    pub fn hull(id: u64, points: impl Into<Arc<[Vec3]>>, position: impl Into<Vec3>) -> Self {
        Self { id, points: Some(points.into()), position: position.into(), ..Self::default() }
    }

    /// The same element, made of a material or of the one with this name.
    pub fn made_of(self, material: impl Into<MaterialRef>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// The same element, held by the ground.
    pub fn anchored(self) -> Self {
        Self { anchored: true, ..self }
    }

    pub(crate) fn shape(&self) -> Shape {
        match &self.points {
            Some(points) => Shape::hull(Arc::clone(points)),
            None => Shape::Box { half_extents: self.half_extents.unwrap_or_default() },
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::id(self.id)?;
        check::pose(self.position, self.rotation)?;
        check::positive("hardness", self.hardness.unwrap_or(1.0), 0.0..=check::STRONGEST)?;
        match (self.half_extents, &self.points) {
            (Some(half), None) => half.to_array().into_iter().try_for_each(|half| check::size("half_extents", half)),
            (None, Some(_)) => self.shape().check().map_err(error::as_points),
            _ => Err(Error::invalid("half_extents", "must be given, or else `points`, but not both")),
        }
    }
}

impl BondDef {
    pub(crate) fn check(&self) -> Result<()> {
        if self.ids[0] == self.ids[1] {
            return Err(Error::invalid("ids", format_args!("must differ, got {} twice", self.ids[0])));
        }
        check::positive("area", self.area.unwrap_or(1.0), 1e-8..=1e8)?;
        check::vector("position", self.position.unwrap_or_default(), check::FARTHEST)?;
        self.strength.map_or(Ok(()), |strength| strength.check()).within("strength")
    }
}

impl Tiles {
    pub(crate) fn check(self) -> Result<()> {
        check::positive("size", self.size, 0.05..=100.0)?;
        check::positive("storey_height", self.storey_height, 0.1..=1000.0)
    }
}
