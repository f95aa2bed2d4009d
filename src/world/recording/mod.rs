//! Records what a host does to a world, and replays it.

mod calls;

use std::{fmt, fs, ops::Range, path::Path, sync::Arc};

use serde::{Deserialize, Serialize};

pub(super) use self::calls::Call;
use super::{
    World,
    envelope::{self, Format},
};
use crate::{
    file::PendingFile,
    gpu::context::Gpu,
    model::error::{Error, Result},
};

/// The version of the recording format that this build writes. It reads this and every earlier one.
pub const RECORDING_VERSION: u32 = 1;
const RECORDING: Format =
    Format { name: "recording", magic: *b"riprap tape\n", version: RECORDING_VERSION, refuse: Error::BadRecording };

/// A save, and every call that has changed the world since. On the same build and adapter it replays bit for bit.
#[derive(Clone)]
pub struct Recording {
    start: Arc<[u8]>,
    contents: Contents,
    /// One after the other, each as MessagePack with named fields.
    calls: Vec<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Contents {
    adapter: String,
    first_step: u64,
    /// For each step count from the first, where the calls start that were made at it.
    starts: Vec<usize>,
}

pub(super) struct Recorder {
    recording: Recording,
    /// Shared with the call or the step that is under way, whose own calls a replay makes by itself.
    busy: Arc<()>,
}

fn bad_recording(problem: impl fmt::Display) -> Error {
    Error::BadRecording(problem.to_string())
}

impl Recording {
    /// Whether these are the first bytes of a recording.
    pub fn recognises(bytes: &[u8]) -> bool {
        bytes.starts_with(&RECORDING.magic)
    }

    /// Reads a recording. One that is cut off, corrupt or from a newer release is refused.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (start, mut calls) = RECORDING.parts_of(bytes)?;
        let contents: Contents = rmp_serde::from_read(&mut calls).map_err(bad_recording)?;
        let Contents { first_step, starts, .. } = &contents;
        let fits = starts.is_sorted() && starts.last().is_some_and(|&last| last <= calls.len());
        if !fits || first_step.checked_add(starts.len() as u64).is_none() {
            return Err(bad_recording("its steps do not match its calls"));
        }
        Ok(Self { start: start.into(), contents, calls: calls.to_vec() })
    }

    /// The same, from a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let read = || Self::from_bytes(&fs::read(&path)?);
        read().map_err(|error| error.in_file(path.as_ref()))
    }

    /// What [`from_bytes`](Self::from_bytes) reads. It needs no other file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = envelope::open();
        bytes.extend_from_slice(&self.start);
        let middle = bytes.len();
        rmp_serde::encode::write_named(&mut bytes, &self.contents).map_err(bad_recording)?;
        bytes.extend_from_slice(&self.calls);
        Ok(RECORDING.seal(bytes, middle))
    }

    /// Writes it to a file. A failure leaves what was there before.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        PendingFile::create(path)?.write_bytes(&self.to_bytes()?)
    }

    /// The adapter that it was made on.
    pub fn adapter(&self) -> &str {
        &self.contents.adapter
    }

    /// The world's step counts at its start and at its end.
    pub fn steps(&self) -> Range<u64> {
        self.contents.first_step..self.contents.first_step + self.contents.starts.len() as u64 - 1
    }

    /// A new world, as the recorded one was at the start.
    pub fn start(&self, gpu: &Gpu) -> Result<World> {
        World::restore(gpu, &self.start)
    }

    /// Makes the calls that were recorded at the world's step count: call it once before each step, and once after
    /// the last. Says whether each hash that was taken there is the same again. What was refused is refused again, silently.
    /// It waits only where the recorded call did.
    pub fn apply_blocking(&self, world: &mut World) -> Result<bool> {
        let (mut calls, mut is_same) = (&self.calls[self.calls_at(world.step_count())], true);
        while !calls.is_empty() {
            let call: Call = rmp_serde::from_read(&mut calls).map_err(bad_recording)?;
            let is_check = matches!(call, Call::Hash(_));
            match call.repeat(world) {
                Err(error) if error.is_bad_input() && !is_check => {}
                outcome => is_same &= outcome?,
            }
        }
        Ok(is_same)
    }

    fn place_of(&self, step: u64) -> Option<usize> {
        let place = usize::try_from(step.checked_sub(self.contents.first_step)?).ok();
        place.filter(|&place| place < self.contents.starts.len())
    }

    fn calls_at(&self, step: u64) -> Range<usize> {
        let starts = &self.contents.starts;
        self.place_of(step).map_or(0..0, |place| starts[place]..*starts.get(place + 1).unwrap_or(&self.calls.len()))
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Recording").field("steps", &self.steps()).finish_non_exhaustive()
    }
}

impl World {
    /// Saves the world, and from now on records every call that changes it, and every hash that is taken.
    pub fn start_recording_blocking(&mut self) -> Result<()> {
        let start = self.save_blocking()?.to_bytes()?.into();
        let contents = Contents { adapter: self.gpu().description(), first_step: self.step_count(), starts: vec![0] };
        self.continue_recording(Recording { start, contents, calls: Vec::new() })
    }

    /// For a world that has replayed `recording` up to its own step count: drops the calls that were made at that count
    /// and later, and records this world's instead.
    pub fn continue_recording(&mut self, mut recording: Recording) -> Result<()> {
        let (step, Range { start, end }) = (self.step_count(), recording.steps());
        let outside = || bad_recording(format_args!("it covers steps {start} to {end}, but the world is at {step}"));
        let place = recording.place_of(step).ok_or_else(outside)?;
        recording.calls.truncate(recording.contents.starts[place]);
        recording.contents.starts.truncate(place + 1);
        self.recorder = Some(Recorder { recording, busy: Arc::default() });
        Ok(())
    }

    /// What has been recorded so far. It can be had after any error, also from a world whose device is lost.
    /// Call [`hash_blocking`](Self::hash_blocking) first, so that a replay can check its end.
    pub fn recording(&self) -> Option<&Recording> {
        self.recorder.as_ref().map(|recorder| &recorder.recording)
    }

    /// The same, and records no more.
    pub fn stop_recording(&mut self) -> Option<Recording> {
        self.recorder.take().map(|recorder| recorder.recording)
    }

    /// Records a call of the host's. Keep the result until the call ends.
    pub(super) fn record(&mut self, call: impl FnOnce() -> Call) -> Option<Arc<()>> {
        let Recorder { recording, busy } = self.recorder.as_mut().filter(|own| Arc::strong_count(&own.busy) == 1)?;
        // Only the path of a file that has not been read can fail to encode, and such a call is refused.
        recording.calls.extend(rmp_serde::to_vec_named(&call()).unwrap_or_default());
        Some(Arc::clone(busy))
    }

    /// The same for a step.
    pub(super) fn record_step(&mut self) -> Option<Arc<()>> {
        let Recorder { recording, busy } = self.recorder.as_mut()?;
        recording.contents.starts.push(recording.calls.len());
        Some(Arc::clone(busy))
    }
}
