//! A world being played, by its scene's timeline or by a recording.

use riprap::{Event, Gpu, Recording, Result, World, scene::Timeline};

use crate::source::{Contents, Source};

pub struct Stage {
    pub world: World,
    script: Script,
}

#[derive(Default)]
struct Script {
    timeline: Timeline,
    events: Vec<Event>,
    /// While the world is short of its end, it plays in the timeline's place.
    replay: Option<Recording>,
    /// Whether the world records once the replay is over.
    is_recorded: bool,
    divergence: Option<String>,
}

impl Script {
    fn repeat(&mut self, recording: &Recording, world: &mut World) -> Result<()> {
        if !recording.apply_blocking(world)? && self.divergence.is_none() {
            let (step, adapter) = (world.step_count(), recording.adapter());
            self.divergence = Some(format!(
                "the hash at step {step} is not the recorded one. It repeats only on the build and adapter that made it: {adapter}"
            ));
        }
        Ok(())
    }

    /// Makes the last calls of a replay that has reached its end.
    fn catch_up(&mut self, world: &mut World) -> Result<()> {
        let Some(recording) = self.replay.take_if(|own| own.steps().end <= world.step_count()) else { return Ok(()) };
        if self.is_recorded && world.recording().is_none() {
            world.continue_recording(recording.clone())?;
        }
        self.repeat(&recording, world)
    }

    fn prepare_step(&mut self, world: &mut World) -> Result<()> {
        self.catch_up(world)?;
        match self.replay.take() {
            Some(recording) => {
                let repeated = self.repeat(&recording, world);
                self.replay = Some(recording);
                repeated?;
            }
            None => self.events.extend(self.timeline.apply_blocking(world)?),
        }
        Ok(())
    }
}

impl Stage {
    pub fn new(source: &Source, gpu: &Gpu) -> Result<Self> {
        let world = match &source.contents {
            Contents::Scene(scene) => scene.build(gpu),
            Contents::Save(bytes) => World::restore(gpu, bytes),
            Contents::Recording(recording) => recording.start(gpu),
        };
        Ok(Self::playing(source, world.map_err(|error| error.in_file(&source.name))?))
    }

    /// Plays the source on a world from elsewhere, from the step that it has reached.
    pub fn playing(source: &Source, world: World) -> Self {
        let replay = if let Contents::Recording(recording) = &source.contents { Some(recording.clone()) } else { None };
        let timeline = source.scene().map(Timeline::of).unwrap_or_default();
        Self { world, script: Script { timeline, replay, ..Script::default() } }
    }

    /// Records from here on, or from the start of the replay that is playing.
    pub fn record_blocking(&mut self) -> Result<()> {
        self.script.is_recorded = true;
        if self.is_replaying() { Ok(()) } else { self.world.start_recording_blocking() }
    }

    /// All of it, also what a replay has still ahead.
    pub fn recording(&self) -> Option<&Recording> {
        self.script.replay.as_ref().or(self.world.recording())
    }

    pub fn is_replaying(&self) -> bool {
        self.script.replay.is_some()
    }

    /// Where a replay has first left its recording.
    pub fn divergence(&self) -> Option<&str> {
        self.script.divergence.as_deref()
    }

    /// Replays what has been recorded on `world`, which is this one at another step.
    pub fn jump_to(&mut self, world: World) -> Result<()> {
        if !self.is_replaying() {
            // A world that has failed gives no hash, and can still be rewound.
            _ = self.world.hash_blocking();
            self.script.replay = self.world.stop_recording();
        }
        self.world = world;
        self.script.events.clear();
        Ok(())
    }

    /// Drops what a replay has still ahead, so that the world can be changed.
    pub fn take_over(&mut self) -> Result<&mut World> {
        self.catch_up()?;
        self.script.replay.take().map_or(Ok(()), |recording| self.world.continue_recording(recording))?;
        Ok(&mut self.world)
    }

    pub fn catch_up(&mut self) -> Result<()> {
        self.script.catch_up(&mut self.world)
    }

    pub fn step_blocking(&mut self) -> Result<()> {
        self.script.prepare_step(&mut self.world)?;
        self.world.step_blocking()
    }

    pub fn advance(&mut self, elapsed: f32) -> Result<u32> {
        self.world.advance_with(elapsed, |world| self.script.prepare_step(world))
    }

    pub fn is_at_rest_blocking(&mut self) -> Result<bool> {
        self.catch_up()?;
        self.world.finish_blocking()?;
        Ok(!self.is_replaying() && self.script.timeline.is_over(self.world.step_count()) && self.world.is_at_rest())
    }

    /// The timeline's events, then the world's.
    pub fn poll(&mut self) -> Result<Vec<Event>> {
        let mut events = std::mem::take(&mut self.script.events);
        events.append(&mut self.world.poll()?);
        Ok(events)
    }
}
