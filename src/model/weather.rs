//! Wind, quakes and dust.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{check, error::Result};

/// The wind, which is the same all over the world but for its gusts, its eddies and shelter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Wind {
    /// Its mean, in m/s.
    #[schemars(with = "[f32; 3]")]
    pub velocity: Vec3,
    /// The share, from 0 to 1, by which gusts change its speed.
    pub gusts: f32,
    /// The speed of its eddies, as a share of its own from 0 to 1.
    pub swirl: f32,
}

impl Default for Wind {
    fn default() -> Self {
        Self { velocity: Vec3::ZERO, gusts: 0.4, swirl: 0.3 }
    }
}

impl Wind {
    /// A wind with the usual gusts and swirl.
    pub fn of(velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..Self::default() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::vector("velocity", self.velocity, 300.0)?;
        check::between("gusts", self.gusts, 0.0..=1.0)?;
        check::between("swirl", self.swirl, 0.0..=1.0)
    }
}

/// A shaking of all the ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Quake {
    /// Its peak, in m/s². From about 6, things slide.
    pub acceleration: f32,
    /// In Hz.
    pub frequency: f32,
    /// In s.
    pub duration: f32,
}

impl Default for Quake {
    fn default() -> Self {
        Self { acceleration: 4.0, frequency: 1.5, duration: 6.0 }
    }
}

impl Quake {
    pub(crate) fn check(&self) -> Result<()> {
        check::between("acceleration", self.acceleration, 0.0..=100.0)?;
        check::positive("frequency", self.frequency, 0.01..=20.0)?;
        check::positive("duration", self.duration, 0.0..=3600.0)
    }
}

/// What a cloud is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Motes {
    /// Fine, and slow to fall.
    #[default]
    Dust,
    /// Dark flakes.
    Ash,
    /// Heavier grains.
    Sawdust,
    /// White scraps.
    Paper,
    /// Brown leaves.
    Leaves,
    /// Drops of water.
    Spray,
}

impl Motes {
    /// Their half extents in m, the speed at which they fall in m/s, and their colour.
    pub(crate) fn looks(self) -> (Vec3, f32, [u8; 3]) {
        match self {
            Self::Dust => (Vec3::splat(0.022), 0.5, [196, 186, 168]),
            Self::Ash => (Vec3::new(0.025, 0.003, 0.025), 0.6, [70, 68, 68]),
            Self::Sawdust => (Vec3::splat(0.014), 1.6, [222, 188, 130]),
            Self::Paper => (Vec3::new(0.07, 0.002, 0.05), 1.1, [240, 238, 230]),
            Self::Leaves => (Vec3::new(0.05, 0.002, 0.03), 1.3, [186, 116, 44]),
            Self::Spray => (Vec3::splat(0.02), 7.0, [250, 253, 255]),
        }
    }
}

/// A cloud of motes. They are only for show, and have no ids.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DustDef {
    /// They fill the upper half of a sphere about this point.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Of that sphere, in m.
    pub radius: f32,
    /// How many there are.
    pub count: u32,
    /// What they are.
    pub of: Motes,
    /// The fastest that they fly outward at first, in m/s.
    pub speed: f32,
    /// How long they last, in s.
    pub lifetime: f32,
    /// In sRGB. By default, their own.
    pub color: Option<[u8; 3]>,
}

impl Default for DustDef {
    fn default() -> Self {
        Self { position: Vec3::ZERO, radius: 1.0, count: 100, of: Motes::Dust, speed: 1.0, lifetime: 6.0, color: None }
    }
}

impl DustDef {
    pub(crate) fn check(&self) -> Result<()> {
        check::vector("position", self.position, check::FARTHEST)?;
        check::size("radius", self.radius)?;
        check::between("speed", self.speed, 0.0..=check::FASTEST)?;
        check::positive("lifetime", self.lifetime, 0.0..=1e4)
    }
}
