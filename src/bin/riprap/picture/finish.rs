//! Picks a pattern for a collider from the name of its material.

use riprap::ColliderInfo;

/// As in `shaders/viewer/finishes.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    Plain,
    Brick,
    Wood,
    Stone,
    Glass,
    Metal,
    Tiles,
    Paving,
    Earth,
}

/// Anything of brick that reaches less far than this, in m, is a single one.
const SMALLEST_WALL: f32 = 0.35;

impl Finish {
    /// By the name's first word, so that a scene's own `wood_crate` looks like wood.
    pub fn of(collider: &ColliderInfo) -> Self {
        match collider.material.and_then(|name| name.split('_').next()).unwrap_or_default() {
            "brick" if collider.half_extents.max_element() > SMALLEST_WALL => Self::Brick,
            "wood" => Self::Wood,
            "brick" | "concrete" | "stone" | "gravel" => Self::Stone,
            "glass" | "ice" => Self::Glass,
            "steel" | "aluminium" => Self::Metal,
            "roof" => Self::Tiles,
            "paving" => Self::Paving,
            "soil" | "sand" | "grass" | "asphalt" | "foliage" => Self::Earth,
            _ => Self::Plain,
        }
    }
}
