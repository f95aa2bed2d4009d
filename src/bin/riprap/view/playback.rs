//! What is open in the viewer, and where in its time the world is.

use std::{
    collections::VecDeque,
    fs,
    ops::Range,
    path::Path,
    time::{Duration, Instant, SystemTime},
};

use riprap::{Gpu, Result, Settings, Stats, Timing, World, scene::Scene};

use super::{history::History, panels::events::Log};
use crate::{
    output,
    source::{Source, Subject},
    stage::Stage,
};

/// Steps that the plots show.
const MOST_SAMPLES: usize = 600;
/// What one frame spends on replaying towards a step.
const SEEKING_TIME: Duration = Duration::from_millis(100);
const LEAST_WAVE_BUDGET: f32 = 10_000.0;

/// When a file was last changed, and its length.
type Stamp = Option<(SystemTime, u64)>;

pub struct Playback {
    pub source: Source,
    pub stage: Stage,
    /// Holds only the camera and its tour.
    pub tour: Scene,
    pub is_paused: bool,
    pub log: Log,
    pub samples: VecDeque<Stats>,
    /// The last warning among the events.
    pub warning: Option<String>,
    /// The step that it is replaying towards.
    pub goal: Option<u64>,
    /// What the scene or the user has asked for.
    pub wave_budget: u32,
    /// Counts the worlds that it has had.
    pub jumps: u64,
    history: History,
    stamp: Stamp,
}

fn stamp_of(path: &Path) -> Stamp {
    fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

impl Playback {
    pub fn open(subject: &Subject, gpu: &Gpu) -> Result<Self> {
        Self::of(stamp_of(subject.name()), subject.open()?, gpu)
    }

    pub fn restarted(&self) -> Result<Self> {
        Self::of(self.stamp, self.source.clone(), self.stage.world.gpu())
    }

    fn of(stamp: Stamp, source: Source, gpu: &Gpu) -> Result<Self> {
        let mut stage = Stage::new(&source, gpu)?;
        stage.record_blocking()?;
        stage.world.set_timing(Timing::Stages);
        Ok(Self {
            tour: source.tour(&mut stage.world)?,
            wave_budget: stage.world.settings().wave_budget,
            source,
            stage,
            is_paused: false,
            log: Log::default(),
            samples: VecDeque::new(),
            warning: None,
            goal: None,
            jumps: 0,
            history: History::default(),
            stamp,
        })
    }

    /// True once for each change of the scene's file. One that is gone for a moment, as in an editor's save, is none.
    pub fn has_file_changed(&mut self) -> bool {
        let stamp = stamp_of(&self.source.name).filter(|_| self.source.scene().is_some());
        stamp.is_some() && std::mem::replace(&mut self.stamp, stamp) != stamp
    }

    /// The first and the last step that it can go to.
    pub fn span(&self) -> Range<u64> {
        self.stage.recording().map_or(0..0, |recording| recording.steps())
    }

    /// The step that it is at, or on its way to.
    pub fn position(&self) -> u64 {
        self.goal.unwrap_or(self.stage.world.step_count())
    }

    /// The world, for a change. What had been recorded after this step is dropped.
    pub fn take_over(&mut self) -> Result<&mut World> {
        self.goal = None;
        self.history.forget_after(self.stage.world.step_count());
        self.log.forget_replay_after(self.stage.world.step_count());
        self.stage.take_over()
    }

    pub fn seek(&mut self, step: u64) -> Result<()> {
        let (span, now, gpu) = (self.span(), self.stage.world.step_count(), self.stage.world.gpu().clone());
        let goal = step.clamp(span.start, span.end);
        (self.goal, self.is_paused) = (Some(goal), true);
        if goal >= now && self.history.last_before(goal).is_none_or(|keyframe| keyframe <= now) {
            return Ok(());
        }
        // A step that has failed would only fail again.
        _ = self.stage.world.finish_blocking().and_then(|()| self.take_reports());
        self.log.expect_again(now);
        let from_start = || self.stage.recording().map(|recording| recording.start(&gpu)).transpose();
        let Some(mut world) = self.history.restore(&gpu, goal)?.map_or_else(from_start, |world| Ok(Some(world)))?
        else {
            return Ok(());
        };
        world.set_timing(Timing::Stages);
        // The log has these already.
        world.poll()?;
        self.samples.retain(|stats| stats.step <= world.step_count());
        self.jumps += 1;
        self.stage.jump_to(world)
    }

    pub fn step(&mut self) -> Result<()> {
        self.stage.step_blocking()?;
        self.history.note_step(&mut self.stage.world);
        self.stage.world.finish_blocking()?;
        self.take_reports()
    }

    /// Runs what is due after `elapsed` seconds of the world's time, and returns the time that it has run.
    pub fn advance(&mut self, elapsed: f32) -> Result<f32> {
        let started = Instant::now();
        self.goal.take_if(|goal| *goal <= self.stage.world.step_count());
        while self.goal.is_some() && started.elapsed() < SEEKING_TIME {
            self.step()?;
            self.goal.take_if(|goal| *goal <= self.stage.world.step_count());
        }
        let steps = if self.is_paused || self.goal.is_some() { 0 } else { self.stage.advance(elapsed)? };
        if steps > 0 {
            self.history.note_step(&mut self.stage.world);
        }
        self.stage.catch_up()?;
        self.take_reports()?;
        Ok(steps as f32 * self.stage.world.settings().step_time())
    }

    fn take_reports(&mut self) -> Result<()> {
        for event in self.stage.poll()? {
            self.warning = output::warning(&event).or(self.warning.take());
            self.log.add(&event);
        }
        let stats = self.stage.world.stats();
        if stats.step > self.samples.back().map_or(0, |last| last.step) {
            self.samples.push_back(stats.clone());
            self.samples.drain(..self.samples.len().saturating_sub(MOST_SAMPLES));
        }
        Ok(())
    }

    /// Slow motion also slows a wave within a step. A replay keeps the budgets that it was recorded with.
    pub fn fit_wave_budget(&mut self, affordable: u32, speed: f32) -> Result<()> {
        let wanted = (self.wave_budget as f32 * speed).max(LEAST_WAVE_BUDGET) as u32;
        let settings = Settings { wave_budget: affordable.min(wanted), ..*self.stage.world.settings() };
        let is_due = settings != *self.stage.world.settings() && !self.stage.is_replaying();
        if is_due { self.stage.world.set_settings(settings) } else { Ok(()) }
    }
}
