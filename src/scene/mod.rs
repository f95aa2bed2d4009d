//! Scene files, and the scenes that come with the engine.
//!
//! `docs/scene-format.md` describes the format, and [`Scene::schema`] gives its JSON Schema.

mod benchmark;
mod build;
mod camera;
mod catalogue;
mod generator;
mod item_generator;
mod masonry;
mod model_file;
mod read;
pub mod timeline;
mod town;

use std::{collections::BTreeMap, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    benchmark::{Benchmark, Sizing},
    camera::{Camera, Stop},
    generator::{Generator, Pattern},
    item_generator::ItemGenerator,
    timeline::{Entry, Timeline},
};
use crate::model::{
    blast::GaugeDef,
    body::BodyDef,
    breaking::PartDef,
    character::CharacterDef,
    item::{ItemDef, ItemKind},
    joint::JointDef,
    material::Material,
    settings::Settings,
    structure::StructureDef,
    vehicle::VehicleDef,
    water::{CompartmentDef, WaterDef},
    weather::Wind,
};

/// The version of the scene format that this build writes. It reads this and every earlier one.
pub const FORMAT_VERSION: u32 = 1;

/// The contents of a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// Where an editor finds the JSON Schema.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// The version of the format.
    pub version: u32,
    /// One line on what to watch or try.
    pub description: String,
    /// Where the viewer looks at first. By default, at all that can move.
    pub camera: Option<Camera>,
    /// Where it goes from there, until the user takes it over.
    pub tour: Vec<Stop>,
    /// How the world runs.
    pub settings: Settings,
    /// Materials to add to the built-in ones, by name.
    pub materials: BTreeMap<Arc<str>, Material>,
    /// What objects break into, by name.
    pub part_lists: BTreeMap<Arc<str>, Vec<PartDef>>,
    /// Single bodies.
    pub bodies: Vec<BodyDef>,
    /// Many bodies at a time.
    pub generators: Vec<Generator>,
    /// Elements that are bonded together.
    pub structures: Vec<StructureDef>,
    /// Capsules that walk.
    pub characters: Vec<CharacterDef>,
    /// Grids of parts, which can drive and carry each other.
    pub vehicles: Vec<VehicleDef>,
    /// Joints between the bodies.
    pub joints: Vec<JointDef>,
    /// Pressure probes.
    pub gauges: Vec<GaugeDef>,
    /// Kinds of item to add to the built-in ones, by name.
    pub item_kinds: BTreeMap<Arc<str>, ItemKind>,
    /// Things that lie about, and are no bodies.
    pub items: Vec<ItemDef>,
    /// Many items at a time.
    pub item_generators: Vec<ItemGenerator>,
    /// The wind at the start.
    pub wind: Wind,
    /// A body of water.
    pub water: Option<WaterDef>,
    /// More of them, each with an id of its own.
    pub waters: Vec<WaterDef>,
    /// Spaces of air in bodies and structures.
    pub compartments: Vec<CompartmentDef>,
    /// What happens later.
    pub timeline: Vec<Entry>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            schema: None,
            version: FORMAT_VERSION,
            description: String::new(),
            camera: None,
            tour: Vec::new(),
            settings: Settings::default(),
            materials: BTreeMap::new(),
            part_lists: BTreeMap::new(),
            structures: Vec::new(),
            bodies: Vec::new(),
            generators: Vec::new(),
            characters: Vec::new(),
            vehicles: Vec::new(),
            joints: Vec::new(),
            gauges: Vec::new(),
            item_kinds: BTreeMap::new(),
            items: Vec::new(),
            item_generators: Vec::new(),
            wind: Wind::default(),
            water: None,
            waters: Vec::new(),
            compartments: Vec::new(),
            timeline: Vec::new(),
        }
    }
}

impl Scene {
    /// The JSON Schema of scene files.
    pub fn schema() -> String {
        format!("{:#}\n", schemars::schema_for!(Self).as_value())
    }
}
