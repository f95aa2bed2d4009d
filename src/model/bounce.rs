//! Designed bounces.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::{check, error::Result, named::NameOrTable};

/// Each with the share of distance that it keeps, its most bounces and its chance to veer.
const PRESETS: [(&str, f32, u32, f32); 5] = [
    ("tennis_ball", 0.7, 4, 0.0),
    ("slime_core", 0.85, 6, 0.15),
    ("slime_extract", 0.35, 1, 0.25),
    ("casing", 0.5, 2, 0.5),
    ("rod", 0.3, 2, 0.5),
];

/// How a thrown body bounces, whatever its shape and material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Bounce {
    /// The share of its distance that each hop keeps, from 0 to 1.
    pub keep: f32,
    /// The most hops after one throw.
    pub max_bounces: u32,
    /// The chance, from 0 to 1, that a hop turns 45 degrees to either side.
    pub veer_chance: f32,
    /// The farthest that one hop goes, in tiles.
    pub max_tiles: f32,
    /// The sound cue of its events.
    pub sound: Option<Arc<str>>,
}

impl Default for Bounce {
    fn default() -> Self {
        Self { keep: 0.5, max_bounces: 3, veer_chance: 0.0, max_tiles: 8.0, sound: None }
    }
}

impl Bounce {
    /// The names of the presets.
    pub fn preset_names() -> impl Iterator<Item = &'static str> {
        PRESETS.into_iter().map(|(name, ..)| name)
    }

    /// The preset of that name, which is also its sound cue.
    pub fn preset(name: &str) -> Option<Self> {
        let (_, keep, max_bounces, veer_chance) = PRESETS.into_iter().find(|preset| preset.0 == name)?;
        Some(Self { keep, max_bounces, veer_chance, sound: Some(name.into()), ..Self::default() })
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::between("keep", self.keep, 0.0..=1.0)?;
        check::between("veer_chance", self.veer_chance, 0.0..=1.0)?;
        check::between("max_bounces", self.max_bounces, 0..=1_000_000)?;
        check::size("max_tiles", self.max_tiles)
    }
}

/// What a scene file may have for a bounce.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
pub enum BounceRef {
    /// `tennis_ball`, `slime_core`, `slime_extract`, `casing` or `rod`.
    Preset(String),
    /// A profile of your own.
    Inline(Bounce),
}

pub fn preset_or_table<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Option<Bounce>, D::Error> {
    let resolve = |given| match given {
        NameOrTable::Table(bounce) => Ok(bounce),
        NameOrTable::Name(name) => Bounce::preset(&name).ok_or_else(|| {
            let known = Vec::from_iter(Bounce::preset_names()).join(", ");
            de::Error::custom(format_args!("no preset is named `{name}`; there are {known}"))
        }),
    };
    Option::deserialize(deserializer)?.map(resolve).transpose()
}
