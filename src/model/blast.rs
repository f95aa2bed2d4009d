//! Blasts and gauges, as they are defined and as they are read back.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    check,
    error::{Error, Result, Within},
};

/// A blast, given by either its energy or its radius. It is also the form of a blast in a timeline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BlastDef {
    /// In m.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// In J, for a physical wave. A kilogram of TNT has 4.184e6.
    #[serde(default)]
    pub energy: Option<f32>,
    /// In m, for a blast that follows `rule` instead.
    #[serde(default)]
    pub radius: Option<f32>,
    /// Of a physical wave's grid, in m. By default 0.25 for a kilogram of TNT, and growing with the cube
    /// root of the energy. It is held to between a quarter of that and four times that.
    #[serde(default)]
    pub cell_size: Option<f32>,
    /// The directions that it acts in. By default, all.
    #[serde(default)]
    pub directions: Option<Vec<Compass>>,
    /// For a blast with a `radius`.
    #[serde(default)]
    pub rule: BlastRule,
}

/// An eighth of the horizon. North is -z, and east is +x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Compass {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
}

/// What a blast with a destruction radius does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BlastRule {
    /// Where each [`Zone`] ends, as shares of the radius.
    pub edges: [f32; 5],
    /// The power at each of those edges. Between them it falls evenly, and past the last there is none.
    pub powers: [f32; 5],
    /// The power at the very centre.
    pub centre_power: f32,
    /// The share by which the power may differ from one thing to the next.
    pub noise: f32,
    /// Another seed gives other survivors.
    pub seed: u32,
    /// From this power up, every loose thing is thrown. Below it, the chance falls in proportion.
    pub throwing_power: f32,
    /// A loose thing gives way, and so counts as this many times as hard.
    pub loose_hardness: f32,
    /// At the centre, in the game's own unit.
    pub radiation: f32,
    /// The share of the radius over which that halves.
    pub radiation_halving: f32,
    /// The crater's radius, as a share of the first zone's.
    pub crater: f32,
}

impl Default for BlastRule {
    fn default() -> Self {
        Self {
            edges: [0.1, 0.4, 0.7, 1.0, 3.0],
            powers: [1000.0, 400.0, 110.0, 50.0, 25.0],
            centre_power: 1200.0,
            noise: 0.1,
            seed: 0,
            throwing_power: 150.0,
            loose_hardness: 3.0,
            radiation: 50_000.0,
            radiation_halving: 0.1,
            crater: 0.2,
        }
    }
}

/// The nested zones of a blast with a destruction radius, from the inside out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Zone {
    /// Everything is destroyed.
    Total,
    /// Nearly all buildings are destroyed, and fires start.
    Heavy,
    /// Buildings are often damaged.
    Partial,
    /// Only glass breaks, and loose things shift.
    Light,
    /// Exposed glass breaks, and the noise deafens.
    Glass,
}

/// What a point, a body or an element has received.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exposure {
    /// The highest overpressure, in Pa.
    pub peak_overpressure: f32,
    /// Of the positive phases, in Pa s.
    pub impulse: f32,
    /// In J/m².
    pub heat: f32,
    /// In the game's own unit.
    pub radiation: f32,
    /// Whether the peak was 1 kPa or more.
    pub deafening: bool,
    /// At a point: the overpressure now, as the grid has it, in Pa.
    pub overpressure: f32,
    /// At a point: the radius rule's power, without its noise.
    pub power: f32,
}

/// What to ask the exposure of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Subject {
    /// A place, which is asked about the blasts that are still remembered.
    Point(#[schemars(with = "[f32; 3]")] Vec3),
    /// The id of a body or an element, which remembers all that it has received.
    Id(u64),
}

/// A pressure probe.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GaugeDef {
    /// Your own name for it: unique among gauges.
    pub id: u64,
    /// In m.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
}

/// One wave's passing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pulse {
    /// When its blast went off, in s of the world's time.
    pub start: f64,
    /// When the pressure was at half its peak, in s of the wave's own time since then.
    pub arrival: f32,
    /// In Pa.
    pub peak_overpressure: f32,
    /// In Pa s.
    pub impulse: f32,
}

/// What a gauge has measured.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GaugeReading {
    /// Your id for it.
    pub id: u64,
    /// In m.
    pub position: Vec3,
    /// That of the first pulse; none if no wave has come.
    pub arrival: Option<f32>,
    /// Of all pulses together, in Pa.
    pub peak_overpressure: f32,
    /// Of all pulses together, in Pa s.
    pub impulse: f32,
    /// The last 32.
    pub pulses: Vec<Pulse>,
}

/// A blast that is under way or still remembered, as the host last heard of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BlastState {
    /// How it was given.
    pub def: BlastDef,
    /// Its own time, in s.
    pub time: f32,
    /// How far its front has come in free air, in m.
    pub front: f32,
    /// How far its grid reaches while that is being solved, in m.
    pub grid_radius: Option<f32>,
    /// Whether it is still to reach something.
    pub is_live: bool,
}

impl Pulse {
    /// The overpressure, in Pa, this long after its arrival: a decay that has its peak and its impulse.
    pub fn overpressure_after(&self, time: f32) -> f32 {
        if time < 0.0 { 0.0 } else { self.peak_overpressure * (-time * self.peak_overpressure / self.impulse).exp() }
    }
}

impl BlastDef {
    /// A physical wave of that many joules.
    pub fn of_energy(position: impl Into<Vec3>, energy: f32) -> Self {
        Self { position: position.into(), energy: Some(energy), ..Self::default() }
    }

    /// A blast with that destruction radius, under the default rule.
    pub fn of_radius(position: impl Into<Vec3>, radius: f32) -> Self {
        Self { position: position.into(), radius: Some(radius), ..Self::default() }
    }

    /// The innermost zone that a point is in. None beyond the last, and for a physical wave.
    pub fn zone_at(&self, point: impl Into<Vec3>) -> Option<Zone> {
        self.zone_within(point.into().distance(self.position))
    }

    pub(crate) fn zone_within(&self, distance: f32) -> Option<Zone> {
        let zones = [Zone::Total, Zone::Heavy, Zone::Partial, Zone::Light, Zone::Glass];
        let share = distance / self.radius?;
        zones.into_iter().zip(self.rule.edges).find(|&(_, edge)| share <= edge).map(|(zone, _)| zone)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::vector("position", self.position, check::FARTHEST)?;
        check::positive("cell_size", self.cell_size.unwrap_or(1.0), 0.0..=f32::MAX)?;
        self.rule.check().within("rule")?;
        match (self.energy, self.radius) {
            (Some(energy), None) => check::positive("energy", energy, 1e-3..=1e21),
            (None, Some(radius)) => check::positive("radius", radius, 0.01..=check::FARTHEST),
            _ => Err(Error::invalid("energy", "must be given, or else `radius`, but not both")),
        }
    }
}

impl BlastRule {
    fn check(&self) -> Result<()> {
        self.edges.iter().try_for_each(|&edge| check::positive("edges", edge, 0.0..=100.0))?;
        if !self.edges.is_sorted_by(|inner, outer| inner < outer) {
            return Err(Error::invalid("edges", format_args!("must rise, got {:?}", self.edges)));
        }
        self.powers.iter().try_for_each(|&power| check::between("powers", power, 0.0..=1e6))?;
        check::between("centre_power", self.centre_power, 0.0..=1e6)?;
        check::between("noise", self.noise, 0.0..=1.0)?;
        check::positive("throwing_power", self.throwing_power, 0.0..=1e9)?;
        check::positive("loose_hardness", self.loose_hardness, 0.0..=1e3)?;
        check::between("radiation", self.radiation, 0.0..=check::STRONGEST)?;
        check::positive("radiation_halving", self.radiation_halving, 0.0..=100.0)?;
        check::between("crater", self.crater, 0.0..=10.0)
    }
}
