//! The submissions that the GPU has not yet confirmed.
//!
//! A job that would overflow a buffer halts the GPU, which then skips all that is queued behind it.
//! Each job is kept until it is confirmed, so that the host can grow the buffer and submit it again.

use std::{collections::VecDeque, mem::offset_of, time::Instant};

use super::job::{COUNTERS, Cost, IMPACTS, ITEMS, Job, Outcome, Stepped, TICKS, Task};
use crate::{
    gpu::{
        context::Gpu,
        frame::Frame,
        readback::{Readback, Staging},
        shaders::{self as wgsl, Column, Counters},
        timing::{self, GpuTime, Timer, Timing},
    },
    model::error::Result,
    passes::{capacity, items, piles, reports::Reports},
    state::{capacity::Layout, commands::Commands, forecast::Forecast, storage::Storage},
};

const LONG_STEP_BODIES: u32 = 5000;

struct Submitted {
    job: Job,
    commanded: u32,
    readback: Option<Readback>,
    /// The layout that the read-back was copied from.
    layout: Layout,
    overlooked: u32,
    cost: Cost,
    spans: Vec<GpuTime>,
}

pub struct Flight {
    pub storage: Storage,
    pub staging: Staging,
    pub forecast: Forecast,
    /// Bytes.
    pub budget: u64,
    /// How often jobs had to be submitted again.
    pub replays: u64,
    jobs: VecDeque<Submitted>,
    timer: Option<Timer>,
}

impl Flight {
    pub fn new(gpu: &Gpu, budget: u64) -> Self {
        Self {
            storage: Storage::new(gpu, Layout::default()),
            staging: Staging::default(),
            forecast: Forecast::new(gpu.is_software()),
            budget,
            replays: 0,
            jobs: VecDeque::new(),
            timer: None,
        }
    }

    pub fn set_timing(&mut self, timing: Timing) {
        self.timer = Timer::new(self.storage.gpu(), timing);
    }

    /// The first step that must wait for a step in flight, each of which keeps the lag that it was submitted with.
    pub fn first_waiting_step(&self) -> Option<u64> {
        let steps = self.jobs.iter().map(|submitted| &submitted.job).filter(|job| job.is_step());
        steps.map(|job| job.step + job.settings.lag_steps()).min()
    }

    /// On a software driver, a submission waits for the one before it. That only matters behind a long step.
    pub fn would_block(&self) -> bool {
        self.forecast.is_software
            && self.forecast.awake_bodies() > LONG_STEP_BODIES
            && self.first_waiting_step().is_some()
    }

    pub fn make_room(&mut self, needed: Layout) {
        if needed.features.damage && !self.storage.layout.features.damage {
            piles::compile_ahead(self.storage.gpu());
        }
        if needed.items > 0 && self.storage.layout.items == 0 {
            items::compile_ahead(self.storage.gpu());
        }
        let roomy = if self.forecast.stress.tight_buffers {
            needed
        } else {
            capacity::with_headroom(needed, self.storage.layout)
        };
        self.storage.grow_towards(needed, roomy, self.budget);
    }

    /// The buffers must have room for the job's needs.
    pub fn submit(&mut self, job: Job) {
        let commanded = job.commands.len() as u32;
        self.forecast.commanded += commanded;
        let submitted = self.send(job, commanded);
        self.jobs.push_back(submitted);
        self.drop_confirmed_commands();
    }

    /// A job without a read-back cannot halt the GPU, so with none ahead of it, it is sure to apply.
    fn drop_confirmed_commands(&mut self) {
        while self.jobs.pop_front_if(|submitted| submitted.readback.is_none()).is_some() {}
    }

    fn send(&mut self, job: Job, commanded: u32) -> Submitted {
        let started = Instant::now();
        let (storage, gpu) = (&self.storage, self.storage.gpu());
        let _excuse = gpu.excuse_loss();
        self.forecast.capacity = storage.layout.capacity;
        let params = job.upload(storage, &self.forecast);

        let mut timer = self.timer.as_mut().filter(|_| matches!(job.task, Task::Step));
        let mut frame = Frame::new(&storage.buffers, timer.as_deref_mut());
        frame.most_groups = self.forecast.stress.most_workgroups.unwrap_or(u32::MAX).clamp(1, frame.most_groups);
        job.record(&mut frame, &self.forecast, &params);
        let dispatches = frame.dispatches;
        let mut encoder = frame.into_encoder();

        let mut sources = job.sources(storage, &params);
        let spans = timer.map_or(Vec::new(), |timer| {
            let (spans, ticks, length) = timer.resolve(&mut encoder);
            sources.push((ticks, 0..length));
            spans
        });
        let readback = Some(self.staging.submit(gpu, encoder, &sources)).filter(|_| !sources.is_empty());
        let cost = Cost { dispatches, cpu_time: started.elapsed(), ..Cost::default() };
        Submitted { job, commanded, readback, layout: storage.layout, overlooked: 0, cost, spans }
    }

    /// The oldest job's outcome, if it is in. With `wait`, `None` means that nothing is in flight.
    pub fn receive(&mut self, wait: bool) -> Result<Option<Outcome>> {
        loop {
            let Some(oldest) = self.jobs.front_mut() else { return Ok(None) };
            let Some(readback) = &oldest.readback else { return Ok(None) };
            if wait {
                readback.wait(self.storage.gpu())?;
            } else if !readback.has_arrived() || oldest.overlooked < self.forecast.stress.readback_delay {
                oldest.overlooked += u32::from(readback.has_arrived());
                return Ok(None);
            }
            if matches!(oldest.job.task, Task::Save { .. }) {
                return Ok(self.confirm().and_then(|saved| Some(Outcome::Saved(saved.layout, saved.readback?))));
            }
            let counters = readback.all::<Counters>(COUNTERS)?[0];
            if counters.halt == 0 {
                return self.outcome(counters);
            }
            match self.give_room(&counters) {
                Ok(()) => self.replay(),
                Err(error) if self.jobs[0].job.is_step() => return Err(error),
                // The world can go on without the answers.
                Err(error) => {
                    self.jobs.pop_front();
                    self.replay();
                    return Ok(Some(Outcome::Refused(error)));
                }
            }
        }
    }

    fn confirm(&mut self) -> Option<Submitted> {
        let oldest = self.jobs.pop_front();
        self.drop_confirmed_commands();
        oldest
    }

    fn outcome(&mut self, counters: Counters) -> Result<Option<Outcome>> {
        let Some(Submitted { job, readback: Some(readback), mut cost, spans, .. }) = self.confirm() else {
            return Ok(None);
        };
        let length = |list: u32| counters.lengths[list as usize] as usize;
        let outcome = if job.is_step() {
            let started = Instant::now();
            let notices = readback.first(ITEMS, length(wgsl::NOTICES) / wgsl::NOTICE_WORDS as usize)?;
            let reports = Reports::new(counters, notices, readback.first(IMPACTS, counters.impacts as usize)?);
            if !spans.is_empty() {
                cost.gpu_times = timing::totals(self.storage.gpu(), &spans, &readback.all(TICKS)?);
            }
            self.forecast.note_step(counters, self.jobs.iter().map(|submitted| submitted.commanded).sum());
            self.make_room(capacity::demand(&counters));
            cost.report_time = started.elapsed();
            Outcome::Stepped(Box::new(Stepped {
                step: job.step,
                settings: job.settings,
                origin: job.origin,
                reports,
                cost,
            }))
        } else {
            Outcome::Answered(readback.first(ITEMS, length(wgsl::ANSWERS))?)
        };
        self.staging.recycle(self.storage.gpu(), readback);
        Ok(Some(outcome))
    }

    /// Gives the oldest job the room that it lacked.
    fn give_room(&mut self, counters: &Counters) -> Result<()> {
        let job = &mut self.jobs[0].job;
        let (needed, what) = if counters.halt == wgsl::HALT_UNREAD {
            (job.task, job.window) = (Task::Reread, counters.lengths[wgsl::NOTICES as usize]);
            (Layout::default(), String::new())
        } else if job.is_step() {
            (capacity::demand(counters), format!("the contacts of step {}", job.step))
        } else {
            job.window = counters.lengths[wgsl::ANSWERS as usize];
            (Layout { answers: job.window, ..Layout::default() }, format!("{} answers", job.window))
        };
        // Its commands came before the halt, and have been applied.
        job.commands = Commands::default();
        self.storage.check(needed, self.budget, || what.clone())?;
        self.make_room(needed);
        Ok(())
    }

    /// Lifts the halt, and submits every job again.
    fn replay(&mut self) {
        self.replays += 1;
        self.storage.buffers.write(Column::Work, offset_of!(Counters, halt) as u64, &[0_u32]);
        for old in std::mem::take(&mut self.jobs) {
            let new = self.send(old.job, old.commanded);
            let cost = if matches!(new.job.task, Task::Reread) { old.cost } else { new.cost };
            self.jobs.push_back(Submitted { cost, ..new });
        }
        self.drop_confirmed_commands();
    }
}
