//! Runs steps at a fixed rate, and takes in their reports after a fixed lag.

use std::time::Instant;

use super::{
    World,
    job::{Job, Outcome, Task},
};
use crate::{
    gpu::shaders::{Column, NOTICES},
    model::{
        check,
        error::{Error, Result},
        event::Event,
    },
    passes::water,
    state::{capacity::Layout, commands::Commands, errands::Errands},
    step::Plan,
};

/// Words of notices that a step's read-back always has room for.
const LEAST_NOTICE_WINDOW: u32 = 8192;

impl World {
    /// Runs the steps that `elapsed` seconds make due, and returns how many.
    ///
    /// It never waits. If the GPU or the statics are behind, it runs fewer steps, and the world slows down.
    pub fn advance(&mut self, elapsed: f32) -> Result<u32> {
        self.advance_with(elapsed, |_| Ok(()))
    }

    /// Like [`advance`](Self::advance), and calls `before_step` before each step: the place for
    /// forces and other commands that must come once per step.
    pub fn advance_with(&mut self, elapsed: f32, mut before_step: impl FnMut(&mut Self) -> Result<()>) -> Result<u32> {
        check::between("elapsed", elapsed, 0.0..=f32::MAX)?;
        self.receive_arrived()?;
        let step_time = f64::from(self.settings().step_time());
        let most = self.settings().max_catch_up;
        self.ledger.unspent_time = (self.ledger.unspent_time + f64::from(elapsed)).min(f64::from(most + 1) * step_time);
        let mut steps = 0;
        while steps < most
            && self.ledger.unspent_time >= step_time
            && self.may_step()
            && !self.flight.would_block()
            && self.has_statics(false)
        {
            before_step(self)?;
            self.submit_step();
            self.ledger.unspent_time -= step_time;
            steps += 1;
        }
        if steps == most {
            self.ledger.unspent_time = self.ledger.unspent_time.min(step_time * (1.0 - f64::EPSILON));
        }
        if !self.flight.would_block() {
            self.flush();
        }
        Ok(steps)
    }

    /// Submits one step. It waits only until the step `lag` before it has reported, so the GPU stays
    /// busy, and for the statics that are due.
    pub fn step_blocking(&mut self) -> Result<()> {
        self.receive_arrived()?;
        while !self.may_step() {
            self.receive(true)?;
        }
        self.submit_step();
        Ok(())
    }

    /// Waits until every command, step and request so far has run and reported, and the next step need not wait.
    pub fn finish_blocking(&mut self) -> Result<()> {
        self.flush();
        while self.receive(true)? {}
        self.has_statics(true);
        Ok(())
    }

    /// Sends the queued commands to the GPU without a step, so that they show in what is drawn.
    pub fn flush(&mut self) {
        for commands in self.commands.take_batches() {
            self.submit_with(commands, Task::Nothing, Layout::default(), 0);
        }
    }

    /// The events that have come in since the last call, in an order that every run shares.
    /// It also fills the [`Pending`](crate::Pending) results that have arrived.
    pub fn poll(&mut self) -> Result<Vec<Event>> {
        self.receive_arrived()?;
        Ok(std::mem::take(&mut self.ledger.events))
    }

    /// How many steps have been submitted.
    pub fn step_count(&self) -> u64 {
        self.ledger.step
    }

    /// How far to blend from the previous poses to the current ones when drawing, from 0 to 1.
    pub fn interpolation(&self) -> f32 {
        (self.ledger.unspent_time as f32 * self.settings().hz).min(1.0)
    }

    /// The step from which a slot that is given up now may be used again: once the next step has
    /// cleared it on the GPU, and that step's reports are in.
    pub(super) fn reusable_from(&self) -> u64 {
        self.ledger.step + 1 + self.settings().lag_steps()
    }

    /// Whether the solves that the next step depends on are far enough. With `wait`, they always are.
    fn has_statics(&mut self, wait: bool) -> bool {
        self.ledger.graph.is_ready(self.ledger.settings.statics_work(), wait)
    }

    fn may_step(&self) -> bool {
        self.flight.first_waiting_step().is_none_or(|waiting| waiting > self.ledger.step + 1)
    }

    /// Submits a task after the queued commands. The caller has checked that its `needs` fit.
    pub(super) fn submit(&mut self, task: Task, needs: Layout, window: u32) {
        self.flush();
        self.submit_with(Commands::default(), task, needs, window);
    }

    fn submit_with(&mut self, commands: Commands, task: Task, needs: Layout, window: u32) {
        self.submit_job(commands, task, needs, window, Errands::default());
    }

    fn submit_job(&mut self, commands: Commands, task: Task, needs: Layout, window: u32, mut errands: Errands) {
        errands.tide = self.tide();
        if let (Task::Step, Some(tide)) = (&task, &mut errands.tide) {
            let step = self.ledger.step + 1;
            self.ledger.waters.hand_over(tide);
            self.ledger.weather.kicked_at =
                water::may_wake(tide, step as u32).then_some(step).or(self.ledger.weather.kicked_at);
        }
        let needs = self.needs(0, 0, 0).max(needs).max(commands.needs());
        self.flight.make_room(needs);
        self.write_geometry();
        self.after_commands |= !commands.is_empty();
        let settings = *self.settings();
        let (step, air) = (self.ledger.step + 1, &self.ledger.air);
        let after_waves = matches!(task, Task::Step) && air.has_pushed(step);
        let waves = (after_waves || matches!(task, Task::Expose(_))).then(|| air.orders(step, &settings));
        let (substeps, after_commands) = (settings.substep_count(), self.after_commands);
        let plan = Plan {
            substeps,
            after_commands,
            features: needs.features,
            after_waves,
            after_kicks: after_waves || errands.after_kicks,
        };
        self.after_commands = !matches!(task, Task::Step);
        self.is_disturbed = self.after_commands && (self.is_disturbed || !commands.is_empty());
        let (errands, origin) = (Box::new(errands), self.ledger.origin);
        self.flight.submit(Job { commands, task, plan, waves, errands, origin, step, settings, needs, window });
    }

    pub(super) fn write_geometry(&mut self) {
        for (first, rows) in self.ledger.registry.geometry.arena.unwritten.drain(..) {
            self.flight.storage.buffers.write(
                Column::Geometry,
                u64::from(first) * Column::Geometry.info().stride,
                &rows,
            );
        }
    }

    fn submit_step(&mut self) {
        let step = self.ledger.step + 1;
        let _step = self.record_step();
        self.prepare_step();
        let errands = self.errands_of_step();
        let mut batches = self.commands.take_batches();
        let last = batches.pop().unwrap_or_default();
        batches.into_iter().for_each(|commands| self.submit_with(commands, Task::Nothing, Layout::default(), 0));
        let forecast = &self.flight.forecast;
        let expected = forecast.counters.lengths[NOTICES as usize].saturating_add(forecast.commanded).saturating_mul(4);
        let window = if forecast.stress.tight_buffers { 0 } else { expected.max(LEAST_NOTICE_WINDOW) };
        self.submit_job(last, Task::Step, Layout::default(), window, errands);
        self.ledger.step = step;
        self.ledger.registry.release_until(step);
        self.ledger.air.gauges.slots.release_until(step);
        self.ledger.items.records.release_until(step);
        self.ledger.waters.compartments.release_until(step);
    }

    pub(super) fn receive_arrived(&mut self) -> Result<()> {
        self.gpu().check_memory()?;
        self.gpu().device().poll(wgpu::PollType::Poll).map_err(|_| Error::DeviceLost)?;
        while self.receive(false)? {}
        Ok(())
    }

    /// Takes in the oldest job's outcome, and says whether there was one.
    pub(super) fn receive(&mut self, wait: bool) -> Result<bool> {
        match self.flight.receive(wait)? {
            Some(Outcome::Stepped(mut stepped)) => {
                let started = Instant::now();
                self.ledger.absorb(&stepped);
                self.requests.iter_mut().for_each(|request| request.absorb(&stepped));
                stepped.cost.report_time += started.elapsed();
                self.note_stats(*stepped);
            }
            Some(outcome) => self.fulfil(outcome)?,
            None => return Ok(false),
        }
        Ok(true)
    }
}
