//! Runs steps at a fixed rate, and takes in their reports after a fixed lag.

use super::{
    World,
    flight::{Job, Outcome, Task},
};
use crate::{
    gpu::shaders as wgsl,
    model::{
        check,
        error::{Error, Result},
        event::Event,
        handle::Key,
    },
    state::{capacity::Capacity, commands::Commands},
    step::Plan,
};

/// What the host does about a step. It waits for step `due`, however early the reports came,
/// so that the timing of read-backs never reaches a result.
#[derive(Clone)]
pub struct Aftermath {
    due: u64,
    left_world: Vec<Key>,
}

impl World {
    /// Runs the steps that `elapsed` seconds make due, and returns how many.
    ///
    /// It never waits. If the GPU is behind, it runs fewer steps, and the world slows down.
    pub fn advance(&mut self, elapsed: f32) -> Result<u32> {
        self.advance_with(elapsed, |_| Ok(()))
    }

    /// Like [`advance`](Self::advance), and calls `before_step` before each step: the place for
    /// forces and other commands that must come once per step.
    pub fn advance_with(&mut self, elapsed: f32, mut before_step: impl FnMut(&mut Self) -> Result<()>) -> Result<u32> {
        check::between("elapsed", elapsed, 0.0..=f32::MAX)?;
        self.receive_arrived()?;
        let step_time = f64::from(self.settings.step_time());
        let most = self.settings.max_catch_up;
        self.unspent_time = (self.unspent_time + f64::from(elapsed)).min(f64::from(most + 1) * step_time);
        let mut steps = 0;
        while steps < most && self.unspent_time >= step_time && self.may_step() {
            before_step(self)?;
            self.submit_step();
            self.unspent_time -= step_time;
            steps += 1;
        }
        if steps == most {
            self.unspent_time = self.unspent_time.min(step_time * (1.0 - f64::EPSILON));
        }
        self.flush();
        Ok(steps)
    }

    /// Submits one step. It waits only until the step `lag` before it has reported, so the GPU stays busy.
    pub fn step_blocking(&mut self) -> Result<()> {
        self.receive_arrived()?;
        while !self.may_step() {
            self.receive(true)?;
        }
        self.submit_step();
        Ok(())
    }

    /// Waits until every command and step so far has run and reported.
    pub fn finish_blocking(&mut self) -> Result<()> {
        self.flush();
        while self.receive(true)? {}
        Ok(())
    }

    /// Sends the queued commands to the GPU without a step, so that they show in what is drawn.
    pub fn flush(&mut self) {
        for commands in self.commands.take_batches() {
            self.submit(commands, Task::Nothing);
        }
    }

    /// The events that have come in since the last call, in an order that every run shares.
    pub fn poll(&mut self) -> Result<Vec<Event>> {
        self.receive_arrived()?;
        Ok(std::mem::take(&mut self.events))
    }

    /// How many steps have been submitted.
    pub fn step_count(&self) -> u64 {
        self.step
    }

    /// How far to blend from the previous poses to the current ones when drawing, from 0 to 1.
    pub fn interpolation(&self) -> f32 {
        (self.unspent_time as f32 * self.settings.hz).min(1.0)
    }

    fn may_step(&self) -> bool {
        self.flight.oldest_step().is_none_or(|oldest| oldest + self.settings.lag_steps() > self.step + 1)
    }

    fn submit(&mut self, commands: Commands, task: Task) {
        let (bodies, colliders) = (self.registry.bodies.extent(), self.registry.colliders.extent());
        let slots = Capacity { bodies, colliders, ..Capacity::default() };
        self.flight.after_commands = matches!(task, Task::Nothing);
        self.flight.submit(Job { commands, task, step: self.step + 1, settings: self.settings, slots });
    }

    fn submit_step(&mut self) {
        let step = self.step + 1;
        while let Some(aftermath) = self.aftermaths.pop_front_if(|aftermath| aftermath.due <= step) {
            for body in aftermath.left_world {
                if self.registry.bodies.contains(body) {
                    self.forget(body.slot);
                }
            }
        }
        self.registry.bodies.release_until(step);
        self.registry.colliders.release_until(step);

        let mut batches = self.commands.take_batches();
        let last = batches.pop().unwrap_or_default();
        batches.into_iter().for_each(|commands| self.submit(commands, Task::Nothing));
        let plan = Plan {
            substeps: self.settings.substep_count(),
            after_commands: self.flight.after_commands || !last.is_empty(),
            has_bounce: self.registry.has_bounce,
        };
        self.submit(last, Task::Step(plan));
        self.step = step;
    }

    fn receive_arrived(&mut self) -> Result<()> {
        self.gpu().device().poll(wgpu::PollType::Poll).map_err(|_| Error::DeviceLost)?;
        while self.receive(false)? {}
        Ok(())
    }

    /// Takes in the oldest step's reports, and says whether there were any.
    fn receive(&mut self, wait: bool) -> Result<bool> {
        let Some(outcome) = self.flight.receive(wait)? else { return Ok(false) };
        let Outcome { step, settings, reports, .. } = &outcome;
        self.events.extend(reports.events(&self.registry).map(|kind| Event { step: *step, kind }));
        let left_world: Vec<Key> =
            reports.slots_of(wgsl::NOTICE_LEFT_WORLD).map(|slot| self.registry.bodies.key_of(slot)).collect();
        if !left_world.is_empty() {
            self.aftermaths.push_back(Aftermath { due: step + settings.lag_steps(), left_world });
        }
        self.note_stats(outcome);
        Ok(true)
    }
}
