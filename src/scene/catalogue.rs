//! The harbour town, and the scenes in `assets/scenes`, built into the program.

use super::Scene;

macro_rules! scenes {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../assets/scenes/", $name, ".json")))),*]
    };
}

const SCENES: &[(&str, &str)] = &scenes![
    "building",
    "wrecking_ball",
    "roof",
    "pancake",
    "overload",
    "village",
    "shockwave",
    "ruin",
    "household",
    "rubble_field",
    "bouncing",
    "harbour",
    "carriers",
    "bridge",
    "quarry",
    "pyramid",
    "rubble",
    "shapes",
    "city"
];

impl Scene {
    /// The names of the built-in scenes. The first is the default one.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        [Self::TOWN].into_iter().chain(SCENES.iter().map(|&(name, _)| name))
    }

    /// The built-in scene of that name.
    pub fn built_in(name: &str) -> Option<Self> {
        if name == Self::TOWN {
            return Some(Self::harbour_town(Self::TOWN_PIECES));
        }
        let (_, json) = SCENES.iter().find(|&&(known, _)| known == name)?;
        Some(Self::parse(json).expect("a test reads every built-in scene"))
    }
}
