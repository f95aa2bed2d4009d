//! Items, their kinds, and the cubes that they travel in.

use std::sync::Arc;

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    check,
    error::{Error, Result, Within},
    handle::{BodyHandle, ColliderHandle},
    litter::LitterClass,
    material::MaterialRef,
    shape::Shape,
};

/// The most bytes of an item's `data`.
pub const MOST_ITEM_DATA: usize = 1 << 20;
/// The most items that one can be inside of, or on.
pub const MOST_ITEM_NESTING: usize = 32;
/// Of an item's longest side, in m.
const LONGEST_ITEM: f32 = 32.0;

/// A thing that lies about, and is no body. It is also the form of an item in a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ItemDef {
    /// Your own name for it: unique in the world, and below 2^63.
    pub id: u64,
    /// Its form. It lies and is found by the box around that.
    pub shape: Shape,
    /// The name of its kind. An item without one is inactive, and nothing destroys it.
    #[serde(default)]
    pub kind: Option<Arc<str>>,
    /// Of its own origin, in m. It is set on the surface under that, or falls.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// A quaternion, `[x, y, z, w]`.
    #[serde(default)]
    #[schemars(with = "[f32; 4]")]
    pub rotation: Quat,
    /// What it is made of.
    #[serde(default)]
    pub material: MaterialRef,
    /// Of one, in kg. By default, that of its shape when solid.
    #[serde(default)]
    pub mass: Option<f32>,
    /// How many of it there are. Its mass counts that many times.
    #[serde(default = "one")]
    pub quantity: u32,
    /// Anything of yours, which the engine only keeps.
    #[serde(default)]
    pub data: Arc<str>,
    /// The id of the item that contains it.
    #[serde(default)]
    pub inside: Option<u64>,
    /// The id of the item that it stands on. Its pose is then in that one's frame, and its height is ignored.
    #[serde(default)]
    pub on: Option<u64>,
    /// Whether a pile may take it once it lies on the ground.
    #[serde(default)]
    pub debris: bool,
}

fn one() -> u32 {
    1
}

impl ItemDef {
    /// One item of no kind and the default material, at the origin.
    pub fn new(id: u64, shape: Shape) -> Self {
        Self {
            id,
            shape,
            kind: None,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            material: MaterialRef::default(),
            mass: None,
            quantity: 1,
            data: Arc::default(),
            inside: None,
            on: None,
            debris: false,
        }
    }

    /// The same item at `position`.
    pub fn at(self, position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// The same item, of the kind with this name.
    pub fn of_kind(self, kind: &str) -> Self {
        Self { kind: Some(kind.into()), ..self }
    }

    /// The same item, made of a material or of the one with this name.
    pub fn made_of(self, material: impl Into<MaterialRef>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// The same item, inside another.
    pub fn inside(self, container: u64) -> Self {
        Self { inside: Some(container), ..self }
    }

    /// All but its id, which may be one that the engine has made.
    pub(crate) fn check(&self) -> Result<()> {
        self.shape.check().within("shape")?;
        let (lower, upper) = self.shape.bounds();
        check::between("the length of its shape", (upper - lower).max_element(), 0.0..=LONGEST_ITEM)?;
        check::pose(self.position, self.rotation)?;
        check::positive("mass", self.mass.unwrap_or(1.0), 1e-9..=1e9)?;
        check::between("quantity", self.quantity, 1..=u32::MAX)?;
        check_data(&self.data)?;
        match self.inside.and(self.on) {
            Some(_) => Err(Error::invalid("on", "must not be given along with `inside`")),
            None => Ok(()),
        }
    }
}

pub fn check_data(data: &str) -> Result<()> {
    let problem = || format!("must have at most {MOST_ITEM_DATA} bytes, got {}", data.len());
    (data.len() <= MOST_ITEM_DATA).then_some(()).ok_or_else(|| Error::invalid("data", problem()))
}

/// What falls, blows and heat do to the items of one kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ItemKind {
    /// What an impact sets off, which makes the kind active. Without one it is inactive, and just lands.
    pub effect: Option<Effect>,
    /// The least speed of such an impact, in m/s.
    pub impact_speed: f32,
    /// The blow that destroys it, in J per kg.
    pub toughness: f32,
    /// The name of the kind that a blow makes of it: `trash`, `debris`, or one of yours.
    pub broken: Arc<str>,
    /// The same for heat. By default, `burnt_trash` if its material is flammable.
    pub burnt: Option<Arc<str>>,
    /// Whether it survives every blow.
    pub resists_blows: bool,
    /// Whether it survives all heat.
    pub resists_heat: bool,
    /// Whether it survives both, and raises no effect.
    pub immune: bool,
    /// Whether what would destroy it makes it a wreck that keeps its contents. Otherwise they spill.
    pub wrecks: bool,
    /// The class that clean-up counts it under. Without one it is never cleaned up.
    pub litter: Option<LitterClass>,
    /// For drawing an item that has become this kind, in sRGB.
    pub color: Option<[u8; 3]>,
}

impl Default for ItemKind {
    fn default() -> Self {
        Self {
            effect: None,
            impact_speed: 3.0,
            toughness: 100.0,
            broken: "trash".into(),
            burnt: None,
            resists_blows: false,
            resists_heat: false,
            immune: false,
            wrecks: false,
            litter: None,
            color: None,
        }
    }
}

impl ItemKind {
    pub(crate) fn check(&self) -> Result<()> {
        check::positive("impact_speed", self.impact_speed, 0.0..=check::FASTEST)?;
        check::positive("toughness", self.toughness, 0.0..=check::STRONGEST)?;
        match self.effect {
            Some(Effect::Explode { energy }) => {
                super::blast::BlastDef::of_energy(Vec3::ZERO, energy).check().within("effect.explode")
            }
            _ => Ok(()),
        }
    }
}

/// What an active item does on impact. Each raises an [`Effect`](crate::EventKind::Effect) event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Effect {
    /// It is destroyed as by a blow.
    Shatter,
    /// Only the event.
    Combust,
    /// Only the event.
    Burn,
    /// Its contents come out.
    Spill,
    /// Only the event.
    Splash,
    /// It sets a blast off, and is destroyed as by heat.
    Explode {
        /// In J.
        energy: f32,
    },
    /// Only the event, with a name of the game's own.
    Custom(Arc<str>),
}

/// A blow on the items within a sphere. Its impulse is shared equally among the cubes that those make.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Shove {
    /// The sphere's middle.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// In m.
    pub radius: f32,
    /// In N s.
    #[schemars(with = "[f32; 3]")]
    pub impulse: Vec3,
}

impl Shove {
    pub(crate) fn check(&self) -> Result<()> {
        check::vector("position", self.position, check::FARTHEST)?;
        check::size("radius", self.radius)?;
        check::vector("impulse", self.impulse, check::STRONGEST)
    }
}

/// What the host knows of an item.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ItemInfo {
    /// Your id for it.
    pub id: u64,
    /// The name of its kind, which changes when it is destroyed.
    pub kind: Option<Arc<str>>,
    /// How many of it there are.
    pub quantity: u32,
    /// Yours.
    pub data: Arc<str>,
    /// Of all of its quantity, without its contents, in kg.
    pub mass: f64,
    /// The item that contains it.
    pub inside: Option<u64>,
    /// The item, body or element that it rests on.
    pub on: Option<u64>,
    /// The cube that it travels in, also if it is inside or on another item there.
    pub cube: Option<u64>,
    /// Whether it is a damaged container that has kept its contents.
    pub wreck: bool,
}

/// An item as it was read back from the GPU.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ItemState {
    /// All but its pose.
    #[serde(flatten)]
    pub info: ItemInfo,
    /// Of its own origin as it is drawn, in m. Contents have that of their container.
    pub position: Vec3,
    /// Its orientation.
    pub rotation: Quat,
}

/// An item that a query found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ItemHit {
    /// Your id for it.
    pub id: u64,
    /// How far the query went, in m.
    pub distance: f32,
    /// The middle of its bounding box.
    pub position: Vec3,
    /// Its orientation.
    pub rotation: Quat,
}

/// A collapse cube.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CubeInfo {
    /// The id that the engine made for it.
    pub id: u64,
    /// Its body, whose origin is the middle of its solid part.
    #[serde(skip)]
    pub body: BodyHandle,
    /// That body's one collider.
    #[serde(skip)]
    pub collider: ColliderHandle,
    /// The side of its square: 1, 3, 6, 9, 12 or 16.
    pub tiles: u32,
    /// Of its solid part, which spans its items and is as high as its standing level.
    pub half_extents: Vec3,
    /// Of everything in it, in kg.
    pub mass: f64,
    /// How many items stand in it, not counting those inside or on them.
    pub items: usize,
}
