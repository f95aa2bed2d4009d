//! The submissions that the GPU has not yet confirmed.
//!
//! A step that would overflow a buffer halts the GPU, which then skips all that is queued behind it.
//! Each job is kept until it is confirmed, so that the host can grow the buffer and submit it again.

use std::{
    collections::VecDeque,
    mem::offset_of,
    time::{Duration, Instant},
};

use crate::{
    gpu::{
        context::Gpu,
        frame::Frame,
        readback::{Readback, Staging},
        shaders::{self as wgsl, Column, Counters, Params},
        timing::{self, Timer, Timing},
    },
    model::{error::Result, settings::Settings},
    passes::{capacity, commands, reports::Reports},
    state::{
        capacity::{Capacity, Layout},
        commands::Commands,
        forecast::Forecast,
        params,
        storage::Storage,
    },
    step::{self, Plan},
};

/// Words of notices that a read-back has room for at first.
const FIRST_NOTICE_WINDOW: u32 = 4096;

// The parts of a step's read-back.
const COUNTERS: usize = 0;
const NOTICES: usize = 1;
const IMPACTS: usize = 2;
const TICKS: usize = 3;

/// What follows a job's commands.
#[derive(Clone, Copy)]
pub enum Task {
    Nothing,
    Step(Plan),
    /// Reads the reports of a step that has run, but had more than its read-back had room for.
    Reread,
}

pub struct Job {
    pub commands: Commands,
    pub task: Task,
    /// The step that it runs, or that comes next.
    pub step: u64,
    pub settings: Settings,
    /// The body and collider slots in use.
    pub slots: Capacity,
}

struct Submitted {
    job: Job,
    commanded: u32,
    readback: Option<Readback>,
    overlooked: u32,
    cost: Cost,
    labels: Vec<&'static str>,
}

#[derive(Clone, Default)]
pub struct Cost {
    pub dispatches: u32,
    pub cpu_time: Duration,
    pub gpu_times: Vec<(&'static str, Duration)>,
}

/// A step that has run.
pub struct Outcome {
    pub step: u64,
    pub settings: Settings,
    pub reports: Reports,
    pub cost: Cost,
}

pub struct Flight {
    pub storage: Storage,
    pub staging: Staging,
    pub forecast: Forecast,
    /// Bytes.
    pub budget: u64,
    /// How often jobs had to be submitted again.
    pub replays: u64,
    /// Whether commands have been submitted since the last step.
    pub after_commands: bool,
    jobs: VecDeque<Submitted>,
    timer: Option<Timer>,
    notice_window: u32,
}

impl Flight {
    pub fn new(gpu: &Gpu, budget: u64) -> Self {
        Self {
            storage: Storage::new(gpu, Layout::default()),
            staging: Staging::default(),
            forecast: Forecast::new(gpu.is_software()),
            budget,
            replays: 0,
            after_commands: false,
            jobs: VecDeque::new(),
            timer: None,
            notice_window: FIRST_NOTICE_WINDOW,
        }
    }

    pub fn set_timing(&mut self, timing: Timing) {
        self.timer = Timer::new(self.storage.gpu(), timing);
    }

    /// The first step that is not confirmed, if any is in flight.
    pub fn oldest_step(&self) -> Option<u64> {
        self.jobs.iter().find(|submitted| submitted.readback.is_some()).map(|submitted| submitted.job.step)
    }

    pub fn submit(&mut self, job: Job) {
        let commands = (job.commands.len() as u32).next_power_of_two();
        self.make_room(Layout { capacity: job.slots, commands, impacts: job.settings.impact_budget });
        let commanded = job.commands.len() as u32;
        self.forecast.commanded += commanded;
        let submitted = self.send(job, commanded);
        self.jobs.push_back(submitted);
        self.drop_confirmed_commands();
    }

    fn make_room(&mut self, needed: Layout) {
        let capacity = match self.forecast.stress.tight_buffers {
            true => needed.capacity,
            false => capacity::with_headroom(needed.capacity, self.storage.layout.capacity),
        };
        self.storage.grow_towards(needed, Layout { capacity, ..needed }, self.budget);
    }

    /// Only a step can halt the GPU, so commands with no step ahead of them are sure to apply.
    fn drop_confirmed_commands(&mut self) {
        while self.jobs.front().is_some_and(|submitted| submitted.readback.is_none()) {
            self.jobs.pop_front();
        }
    }

    fn params_for(&self, job: &Job) -> Params {
        let layout = &self.storage.layout;
        let notices = layout.lists()[wgsl::NOTICES as usize].clone();
        let window = if self.forecast.stress.tight_buffers && !matches!(job.task, Task::Reread) {
            0
        } else {
            self.notice_window
        };
        Params {
            body_slots: job.slots.bodies,
            collider_slots: job.slots.colliders,
            body_commands: job.commands.bodies.len() as u32,
            collider_commands: job.commands.colliders.len() as u32,
            notice_window: window.min((notices.end - notices.start) as u32),
            shuffle: self.forecast.stress.shuffle.into(),
            ..params::for_step(layout, &job.settings, job.step)
        }
    }

    fn send(&mut self, job: Job, commanded: u32) -> Submitted {
        let started = Instant::now();
        self.forecast.capacity = self.storage.layout.capacity;
        let params = self.params_for(&job);
        let (buffers, gpu) = (&self.storage.buffers, self.storage.gpu());
        buffers.write(Column::Params, 0, &[params]);
        buffers.write(Column::BodyCommands, 0, &job.commands.bodies);
        buffers.write(Column::ColliderCommands, 0, &job.commands.colliders);

        let mut timer = self.timer.as_mut().filter(|_| matches!(job.task, Task::Step(_)));
        let mut frame = Frame::new(buffers, timer.as_deref_mut());
        frame.most_groups =
            self.forecast.stress.most_workgroups.map_or(frame.most_groups, |most| most.clamp(1, frame.most_groups));
        commands::apply(&mut frame, &params);
        if let Task::Step(plan) = job.task {
            step::record(&mut frame, &self.forecast, &params, plan);
        }
        let dispatches = frame.dispatches;
        let mut encoder = frame.into_encoder();

        let mut labels = Vec::new();
        let readback = if matches!(job.task, Task::Nothing) {
            gpu.queue().submit([encoder.finish()]);
            None
        } else {
            let (work, impacts) = (buffers.get(Column::Work), buffers.get(Column::Impacts));
            let notices = self.storage.layout.list_bytes(wgsl::NOTICES).start;
            let mut sources = vec![
                (work, 0..size_of::<Counters>() as u64),
                (work, notices..notices + 4 * u64::from(params.notice_window)),
                (impacts, 0..impacts.size()),
            ];
            if let Some(timer) = timer {
                let (spans, ticks, length) = timer.resolve(&mut encoder);
                labels = spans;
                sources.push((ticks, 0..length));
            }
            Some(self.staging.submit(gpu, encoder, &sources))
        };
        let cost = Cost { dispatches, cpu_time: started.elapsed(), gpu_times: Vec::new() };
        Submitted { job, commanded, readback, overlooked: 0, cost, labels }
    }

    /// The oldest step's outcome, if it is in. With `wait`, `None` means that nothing is in flight.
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

            let counters = readback.all::<Counters>(COUNTERS)?[0];
            let notice_words = counters.lengths[wgsl::NOTICES as usize];
            let needed = Layout { capacity: capacity::demand(&counters), ..Layout::default() };
            self.notice_window = self.notice_window.max(notice_words.saturating_mul(2));
            match (counters.halt, oldest.job.task) {
                (wgsl::HALT_OVERFLOW, _) => {
                    let step = oldest.job.step;
                    self.storage.check(needed, self.budget, || format!("the contacts of step {step}"))?;
                    self.make_room(needed);
                    self.replay(false);
                }
                (wgsl::HALT_UNREAD, Task::Step(_)) => {
                    oldest.job.task = Task::Reread;
                    self.replay(true);
                }
                _ => {
                    let outcome = self.confirm(counters)?;
                    self.make_room(needed);
                    return Ok(outcome);
                }
            }
        }
    }

    fn confirm(&mut self, counters: Counters) -> Result<Option<Outcome>> {
        let Some(Submitted { job, readback: Some(readback), mut cost, labels, .. }) = self.jobs.pop_front() else {
            return Ok(None);
        };
        let notices = counters.lengths[wgsl::NOTICES as usize] / wgsl::NOTICE_WORDS;
        let mut reports = Reports {
            counters,
            notices: readback.first(NOTICES, notices as usize)?,
            impacts: readback.first(IMPACTS, counters.impacts as usize)?,
        };
        reports.sort();
        if !labels.is_empty() {
            cost.gpu_times = timing::durations(self.storage.gpu(), &labels, &readback.all(TICKS)?);
        }
        self.staging.recycle(readback);
        self.forecast.counters = counters;
        self.forecast.commanded = self.jobs.iter().map(|submitted| submitted.commanded).sum();
        self.drop_confirmed_commands();
        Ok(Some(Outcome { step: job.step, settings: job.settings, reports, cost }))
    }

    /// Lifts the halt and submits every job again. The oldest one's commands have been applied.
    fn replay(&mut self, is_reread: bool) {
        self.replays += 1;
        self.storage.buffers.write(Column::Work, offset_of!(Counters, halt) as u64, &[0_u32]);
        for (index, mut old) in std::mem::take(&mut self.jobs).into_iter().enumerate() {
            if index == 0 {
                old.job.commands = Commands::default();
            }
            let mut new = self.send(old.job, old.commanded);
            if index == 0 && is_reread {
                new.cost = old.cost;
            }
            self.jobs.push_back(new);
        }
    }
}
