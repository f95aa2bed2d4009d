//! What a tile of a pile is made of, in integers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The share of a pile's volume that is solid.
pub const PACKING: f32 = 0.6;

/// By the material's place among those of all piles.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Stock(pub BTreeMap<u32, Portion>);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Portion {
    pub milligrams: u64,
    /// As it lies, in cm³. Never 0.
    pub volume: u64,
    /// The steps since which the oldest and the newest of it have lain.
    pub since: u64,
    pub latest: u64,
}

impl Portion {
    /// `solid` is in m³.
    pub fn new(kilograms: f64, solid: f32, step: u64) -> Self {
        let volume = (f64::from(solid / PACKING) * 1e6).round().max(1.0) as u64;
        Self { milligrams: (kilograms * 1e6).round() as u64, volume, since: step, latest: step }
    }

    pub fn kilograms(&self) -> f64 {
        self.milligrams as f64 / 1e6
    }

    /// Takes off this much of its volume, and as much of its mass.
    pub fn split_off(&mut self, volume: u64) -> Self {
        let milligrams = share(self.milligrams, volume, self.volume);
        (self.milligrams, self.volume) = (self.milligrams - milligrams, self.volume - volume);
        Self { milligrams, volume, ..*self }
    }
}

fn share(amount: u64, part: u64, whole: u64) -> u64 {
    (u128::from(amount) * u128::from(part)).checked_div(whole.into()).unwrap_or(0) as u64
}

impl Stock {
    pub fn volume(&self) -> u64 {
        self.0.values().map(|portion| portion.volume).sum()
    }

    pub fn kilograms(&self) -> f64 {
        self.0.values().map(Portion::kilograms).sum()
    }

    pub fn add(&mut self, material: u32, more: Portion) {
        let own = self.0.entry(material).or_insert(Portion { milligrams: 0, volume: 0, ..more });
        (own.milligrams, own.volume) = (own.milligrams + more.milligrams, own.volume + more.volume);
        (own.since, own.latest) = (own.since.min(more.since), own.latest.max(more.latest));
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(material, portion)| self.add(material, portion));
    }

    /// Takes off exactly this volume, or all that there is, of every material alike.
    pub fn split_off(&mut self, volume: u64) -> Self {
        let mut whole = self.volume();
        let (mut wanted, mut taken) = (volume.min(whole), Self::default());
        for (&material, portion) in &mut self.0 {
            let own = share(portion.volume, wanted, whole);
            (whole, wanted) = (whole - portion.volume, wanted - own);
            taken.0.extend((own > 0).then(|| (material, portion.split_off(own))));
        }
        self.0.retain(|_, portion| portion.volume > 0);
        taken
    }

    /// The material that it has the greatest volume of.
    pub fn main_material(&self) -> Option<u32> {
        self.0.iter().max_by_key(|(_, portion)| portion.volume).map(|(&material, _)| material)
    }
}
