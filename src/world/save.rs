//! Snapshots, and the save format.
//!
//! A save is a header, a logical part that every later release opens, and a cache: the GPU's
//! buffers as they were, which only a build with the same shaders can use.

use std::{fmt, fs, path::Path};

use bytemuck::Pod;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{
    World,
    debris::saved::SavedDebris,
    envelope::{self, Format},
    job::{SAVED_COLUMNS, Task, saved_columns},
    ledger::Ledger,
    requests::{Pending, Request},
};
use crate::{
    file::PendingFile,
    gpu::{
        context::Gpu,
        readback::Readback,
        shaders::{self as wgsl, Column, Kernel},
    },
    model::error::{Error, Result},
    state::capacity::Layout,
};

/// The version of the save format that this build writes. It reads this and every earlier one.
pub const SAVE_VERSION: u32 = 1;
pub(super) const SAVE: Format =
    Format { name: "save", magic: *b"riprap save\n", version: SAVE_VERSION, refuse: Error::BadSave };

/// MessagePack with named fields.
#[derive(Serialize, Deserialize)]
pub(super) struct Logical<L> {
    pub ledger: L,
    pub bodies: Vec<SavedBody>,
    pub joints: Vec<SavedJoint>,
    /// The slots of bodies that have been removed, but not yet reported.
    pub removing: Vec<u32>,
    #[serde(default)]
    pub debris: SavedDebris,
    /// By compartment slot: the share that is flooded, and that water's density.
    #[serde(default)]
    pub floods: Vec<[f32; 2]>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedBody {
    pub slot: u32,
    pub pose: (Vec3, Quat),
    pub velocities: [Vec3; 2],
    pub slept: bool,
    /// A kinematic body that stops after the next step.
    pub stops: bool,
    /// The flags that say whether it is wet, sunk and swamped.
    #[serde(default)]
    pub wetness: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedJoint {
    pub slot: u32,
    /// In the two bodies' own frames.
    pub ends: [(Vec3, Quat); 2],
}

/// Opens the cache. The saved columns follow whole, at the sizes that the layout gives.
#[derive(Serialize, Deserialize)]
pub(super) struct CacheKey {
    pub build: u64,
    pub layout: Layout,
}

/// A world at one moment. It can be turned into bytes on any thread.
pub struct Snapshot {
    ledger: Ledger,
    layout: Layout,
    readback: Readback,
}

/// Changes with any kernel, and with how the buffers are laid out for a capacity.
pub(super) fn build_key(layout: &Layout) -> u64 {
    let mut hasher = Xxh3::new();
    Kernel::ALL.iter().for_each(|kernel| hasher.update(kernel.info().source.as_bytes()));
    layout
        .lists()
        .iter()
        .map(|list| list.end)
        .chain(layout.column_bytes())
        .for_each(|size| hasher.update(&size.to_le_bytes()));
    hasher.digest()
}

pub(super) fn bad_save(problem: impl fmt::Display) -> Error {
    Error::BadSave(problem.to_string())
}

impl Snapshot {
    pub(super) fn new(ledger: Ledger, layout: Layout, readback: Readback) -> Self {
        Self { ledger, layout, readback }
    }

    /// Whether these are the first bytes of a save.
    pub fn recognises(bytes: &[u8]) -> bool {
        bytes.starts_with(&SAVE.magic)
    }

    /// The whole save. Restored on the same build and adapter, it continues bit for bit.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.encode(true)
    }

    /// The save without the solver's caches, which is much smaller. It restores as any save does on
    /// another build: the same bodies in the same state, but all awake, and with contacts found anew.
    pub fn to_portable_bytes(&self) -> Result<Vec<u8>> {
        self.encode(false)
    }

    /// Writes the whole save to a file. A failure leaves what was there before.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        PendingFile::create(path)?.write_bytes(&self.to_bytes()?)
    }

    pub(super) fn pile_cells(&self) -> usize {
        self.layout.pile_cells().min(self.ledger.piles.tiles.extent() * wgsl::PILE_CELLS) as usize
    }

    pub(super) fn column<T: Pod>(&self, wanted: Column) -> Result<Vec<T>> {
        self.readback.all(SAVED_COLUMNS.iter().position(|&column| column == wanted).unwrap_or_default())
    }

    fn logical(&self) -> Result<Logical<&Ledger>> {
        let poses: Vec<wgsl::Pose> = self.column(Column::Poses)?;
        let motions: Vec<wgsl::Motion> = self.column(Column::Motions)?;
        let with_flags =
            |mask: u32, wanted: u32| (0..).zip(&motions).filter(move |(_, motion)| motion.flags & mask == wanted);
        let body = |(slot, motion): (u32, &wgsl::Motion)| SavedBody {
            slot,
            pose: (poses[slot as usize].position.into(), Quat::from_array(poses[slot as usize].rotation)),
            velocities: [motion.linear.into(), motion.angular.into()],
            slept: motion.flags & wgsl::BODY_SLEPT != 0,
            stops: motion.flags & wgsl::BODY_STOPS != 0,
            wetness: motion.flags & (wgsl::BODY_WET | wgsl::BODY_SUNK | wgsl::BODY_SWAMPED),
        };
        let joint = |(slot, joint): (u32, wgsl::Joint)| {
            // Slot 0 carries the origin's shifts for anchors in the world.
            let origin = if joint.edge.body_a == 0 { poses[0].position.into() } else { Vec3::ZERO };
            let end =
                |end: wgsl::JointEnd, origin: Vec3| (origin + Vec3::from(end.anchor), Quat::from_array(end.frame));
            (joint.edge.pair != 0).then(|| SavedJoint { slot, ends: [end(joint.a, origin), end(joint.b, Vec3::ZERO)] })
        };
        let removing = with_flags(wgsl::BODY_ALIVE | wgsl::BODY_GONE | wgsl::BODY_AWAKE, wgsl::BODY_AWAKE);
        Ok(Logical {
            ledger: &self.ledger,
            bodies: with_flags(wgsl::BODY_ALIVE, wgsl::BODY_ALIVE).map(body).collect(),
            joints: (0..).zip(self.column(Column::Joints)?).filter_map(joint).collect(),
            removing: removing
                .map(|(slot, _)| slot)
                .filter(|&slot| self.ledger.registry.bodies[slot].duty.is_listed())
                .collect(),
            floods: self
                .column::<wgsl::Compartment>(Column::Compartments)?
                .iter()
                .map(|own| [own.flooded, own.density])
                .collect(),
            debris: self.saved_debris(&poses, &motions)?,
        })
    }

    fn encode(&self, with_cache: bool) -> Result<Vec<u8>> {
        let mut bytes = envelope::open();
        rmp_serde::encode::write_named(&mut bytes, &self.logical()?).map_err(bad_save)?;
        let logical_end = bytes.len();
        if with_cache {
            bytes.reserve(self.layout.column_bytes().sum::<u64>() as usize);
            let key = CacheKey { build: build_key(&self.layout), layout: self.layout };
            rmp_serde::encode::write_named(&mut bytes, &key).map_err(bad_save)?;
            for source in 0..saved_columns(self.ledger.air.holds_grids()).len() {
                self.readback.with_bytes(source, |column| bytes.extend_from_slice(column))?;
            }
        }
        Ok(SAVE.seal(bytes, logical_end))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Snapshot").field("step", &self.ledger.step).finish_non_exhaustive()
    }
}

impl World {
    /// Asks for a snapshot of the world after all commands and steps so far, with the events that have
    /// not been polled. The world runs on meanwhile.
    pub fn save(&mut self) -> Pending<Snapshot> {
        self.submit(Task::Save { with_grids: self.ledger.air.holds_grids() }, Layout::default(), 0);
        let (pending, result) = Pending::pair();
        self.requests.push_back(Request::Save(Box::new(self.ledger.clone()), result));
        pending
    }

    /// Like [`save`](Self::save), and waits for the snapshot.
    pub fn save_blocking(&mut self) -> Result<Snapshot> {
        let pending = self.save();
        self.wait_blocking(&pending)
    }

    /// Like [`restore`](Self::restore), from a file.
    pub fn load(gpu: &Gpu, path: impl AsRef<Path>) -> Result<Self> {
        let read = || Self::restore(gpu, &fs::read(&path)?);
        read().map_err(|error| error.in_file(path.as_ref()))
    }
}
