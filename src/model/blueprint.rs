//! Ways to describe a structure without listing its elements.

use std::{collections::BTreeMap, path::PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::material::MaterialRef;

/// What a structure's elements are made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Blueprint {
    /// A building, drawn in characters.
    Plan(Box<Plan>),
    /// A brick house with wooden floors.
    House(House),
    /// Concrete floors on columns.
    TowerBlock(TowerBlock),
    /// A concrete deck on piers.
    Bridge(Bridge),
    /// A MagicaVoxel file.
    Voxels(Voxels),
}

/// Floor plans. Rows run along z and characters along x, a tile each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    /// From the ground up. `#` is a wall, `W` a window, `D` a door and `o` a column. `.` is a floor
    /// with a roof, `,` a floor alone and `^` a roof alone. A space is nothing, as is what a short row lacks.
    pub storeys: Vec<Vec<String>>,
    /// Of walls and columns.
    pub wall: MaterialRef,
    /// Of upper floors and roofs.
    pub floor: MaterialRef,
    /// Of the ground floor, which is anchored.
    pub foundation: MaterialRef,
    /// Of doors.
    pub door: MaterialRef,
    /// Of panes.
    pub window: MaterialRef,
    /// In m.
    pub wall_thickness: f32,
    /// In m.
    pub column_width: f32,
    /// In m.
    pub floor_thickness: f32,
    /// Takes the place of the floors' own hardness.
    pub floor_hardness: Option<f32>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            storeys: Vec::new(),
            wall: "brick".into(),
            floor: "wood".into(),
            foundation: "concrete".into(),
            door: "wood".into(),
            window: "glass".into(),
            wall_thickness: 0.3,
            column_width: 0.4,
            floor_thickness: 0.2,
            floor_hardness: Some(150.0),
        }
    }
}

/// A house with rooms, doors and windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct House {
    /// Tiles along x.
    pub width: u32,
    /// Tiles along z.
    pub depth: u32,
    /// How many.
    pub storeys: u32,
}

impl Default for House {
    fn default() -> Self {
        Self { width: 11, depth: 7, storeys: 2 }
    }
}

/// A tower block, with a column at the corners of each bay of four by four tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TowerBlock {
    /// Along x and z.
    pub bays: [u32; 2],
    /// How many.
    pub storeys: u32,
}

impl Default for TowerBlock {
    fn default() -> Self {
        Self { bays: [3, 3], storeys: 8 }
    }
}

/// A bridge along x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Bridge {
    /// How many.
    pub spans: u32,
    /// Tiles from one pier to the next.
    pub span: u32,
    /// Tiles across.
    pub width: u32,
    /// Tiles from the ground to the deck's underside.
    pub height: u32,
}

impl Default for Bridge {
    fn default() -> Self {
        Self { spans: 3, span: 12, width: 4, height: 5 }
    }
}

/// A `.vox` model. Its z axis becomes y, and the corner of its bounds lies at the structure's origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Voxels {
    /// Relative to the scene file.
    pub file: PathBuf,
    /// The width of a voxel, in m.
    pub voxel_size: f32,
    /// Materials by colour number, from 1 to 255 as in MagicaVoxel. Voxels keep their own colours.
    pub palette: BTreeMap<u8, MaterialRef>,
    /// Of the colours that `palette` leaves out.
    pub material: MaterialRef,
    /// Whether the ground holds its lowest voxels.
    pub anchored: bool,
}

impl Default for Voxels {
    fn default() -> Self {
        Self {
            file: PathBuf::new(),
            voxel_size: 0.1,
            palette: BTreeMap::new(),
            material: "concrete".into(),
            anchored: true,
        }
    }
}
