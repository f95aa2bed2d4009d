//! What a benchmark run gives, as it is written to JSON.

use std::{fs, path::Path};

use riprap::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::floor::Floor;

pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Results {
    pub version: u32,
    pub adapter: String,
    pub floor: Floor,
    /// Only a run of all the standard scenes has these.
    pub launches: Vec<Launch>,
    pub results: Vec<Measurement>,
    /// Why each case that did not fit the adapter was left out.
    pub skipped: Vec<String>,
}

/// From the start of the program to the end of a scene's first step.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub scene: String,
    /// With the driver's shader cache turned off, and on.
    pub cold_seconds: f64,
    pub warm_seconds: f64,
}

/// In ms.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Spread {
    pub median: f64,
    pub p99: f64,
    pub worst: f64,
}

#[derive(Serialize, Deserialize)]
pub struct StageTime {
    pub name: String,
    #[serde(flatten)]
    pub ms: Spread,
    pub mean_ms: f64,
    pub mean_dispatches: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Quarter {
    pub mean_wall_ms: f64,
    /// At its end: the world's buffers, and all that the program holds of the host's memory.
    pub memory_bytes: u64,
    pub host_bytes: Option<u64>,
}

/// What users feel besides the step, in ms.
#[derive(Serialize, Deserialize)]
pub struct Chores {
    /// From the scene's definition to a world that has it on the GPU.
    pub load_ms: f64,
    /// Of every body's state.
    pub read_back_ms: f64,
    /// To bytes, with the cache.
    pub save_ms: f64,
    /// Of 1280 by 720 pixels, as the viewer draws it on this adapter.
    pub frame_ms: f64,
}

/// So that a fast wrong answer shows.
#[derive(Serialize, Deserialize)]
pub struct Quality {
    /// At the end.
    pub deepest_overlap_mm: f32,
    /// How far the bodies have moved during the timed steps, on average. In a scene that stands, it is all error.
    pub drift_mm: f32,
    /// Those that have left the world, or are under its ground.
    pub bodies_lost: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Measurement {
    pub scene: String,
    /// What was asked for; none for a file.
    pub size: Option<u32>,
    pub bodies: usize,
    pub elements: usize,
    pub items: usize,
    /// The timed step, from 1, in which the first bond broke.
    pub first_break: Option<u64>,
    pub awake_bodies: u32,
    pub pairs: u32,
    pub contacts: u32,
    pub colours: u32,
    pub steps: u32,
    /// The steps before those, which were not timed.
    pub warmup: u32,
    /// Whether each kernel was timed, which costs time.
    pub by_kernel: bool,
    /// From a step's first command until its reports are in.
    pub wall_ms: Spread,
    pub mean_wall_ms: f64,
    /// The same for each quarter of the steps, so that a slowing or a leak shows.
    pub quarters: Vec<Quarter>,
    /// The calling thread's part of that, without its waiting for the GPU and for the threads of the statics.
    pub cpu_ms: Spread,
    /// Of the step alone, without queries or saves. Null where no timestamps came back.
    pub gpu_ms: Option<Vec<StageTime>>,
    /// Over the whole wall time.
    pub cell_updates_per_second: f64,
    pub most_dispatches: u32,
    pub memory_bytes: u64,
    #[serde(flatten)]
    pub chores: Chores,
    #[serde(flatten)]
    pub quality: Quality,
}

pub fn mebibytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

impl Results {
    pub fn load(path: &Path) -> Result<Self> {
        let refuse = |problem: String| Error::Invalid { field: "results".to_owned(), problem };
        let read = || {
            let bytes = fs::read(path)?;
            let unreadable = |error: serde_json::Error| refuse(error.to_string());
            let file: serde_json::Value =
                serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(unreadable)?;
            match file["version"].as_u64().unwrap_or(0) {
                version if version <= VERSION.into() => serde_json::from_value(file).map_err(unreadable),
                newer => Err(refuse(format!("have version {newer}, but this build reads up to {VERSION}"))),
            }
        };
        read().map_err(|error| error.in_file(path))
    }

    /// Each of `newer`'s cases that these have run in the same way: first this one's, then that one's.
    pub fn paired<'a>(&'a self, newer: &'a Self) -> impl Iterator<Item = [&'a Measurement; 2]> {
        let way = |own: &Measurement| (own.label(), own.steps, own.warmup, own.by_kernel);
        let old_of = move |new: &Measurement| self.results.iter().find(|old| way(old) == way(new));
        newer.results.iter().filter_map(move |new| Some([old_of(new)?, new]))
    }
}

impl Measurement {
    pub fn label(&self) -> String {
        self.size.map_or_else(|| self.scene.clone(), |size| format!("{} {size}", self.scene))
    }

    pub fn bytes_per_thing(&self) -> u64 {
        self.memory_bytes / self.bodies.max(self.elements).max(self.items).max(1) as u64
    }
}

impl StageTime {
    /// What its dispatches would cost if they did nothing.
    pub fn floor_ms(&self, floor: Floor) -> f64 {
        self.mean_dispatches * floor.dispatch_microseconds / 1e3
    }

    /// The bytes that could have been copied for each awake body in the rest of its time.
    pub fn copies(&self, floor: Floor, awake_bodies: u32) -> f64 {
        (self.mean_ms - self.floor_ms(floor)).max(0.0) * floor.gigabytes_per_second * 1e6
            / f64::from(awake_bodies.max(1))
    }
}
