//! Sets blasts off, and answers questions about them.

use std::time::{Duration, Instant};

use bytemuck::Zeroable;
use glam::Vec3;

use super::{
    World,
    job::Task,
    recording::Call,
    requests::{Pending, Request},
};
use crate::{
    gpu::{
        context::Gpu,
        shaders::{self as wgsl, Answer},
    },
    model::{
        blast::{BlastDef, BlastState, Exposure, GaugeDef, GaugeReading, Subject},
        check,
        error::{Result, Within},
        settings::{Settings, WAVE_BUDGETS},
    },
    state::{air::Burst, capacity::Layout, registry::Features},
};

/// In Pa.
const DEAFENING: f32 = 1000.0;
const MOST_WAITING: usize = 1 << 16;
/// What the waves may take of a step, unless the caller says.
const SPARE_IN_SOFTWARE: Duration = Duration::from_millis(8);
const SPARE_IN_HARDWARE: Duration = Duration::from_micros(700);

impl World {
    /// Sets a blast off in the next step. Past 32 at once, it waits for an earlier one to end.
    pub fn detonate(&mut self, def: BlastDef) -> Result<()> {
        let _call = self.record(|| Call::Detonate(def.clone()));
        def.check()?;
        check::between("the count of waiting blasts", self.ledger.air.waiting.len() + 1, 0..=MOST_WAITING)?;
        self.expect_blasts(def.energy.is_some().into())?;
        self.ledger.air.waiting.push_back(def);
        Ok(())
    }

    fn expect_blasts(&mut self, grids: u32) -> Result<()> {
        let features = Features { blasts: true, ..Features::default() };
        self.check_room(Layout { features, grids, ..Layout::default() }, || "a blast".to_owned())?;
        self.ledger.registry.features.blasts = true;
        Ok(())
    }

    pub(super) fn set_off_blasts(&mut self) {
        if self.ledger.air.waiting.is_empty() && !self.ledger.air.holds_grids() {
            return;
        }
        let (needs, settings) = (self.needs(0, 0, 0), self.ledger.settings);
        let has_room =
            |grids| self.flight.storage.check(Layout { grids, ..needs }, self.flight.budget, String::new).is_ok();
        self.ledger.air.set_off(self.ledger.step + 1, &settings, has_room);
    }

    /// The last 32 blasts that have gone off.
    pub fn blasts(&self) -> impl Iterator<Item = BlastState> {
        self.ledger.air.bursts.iter().map(Burst::state)
    }

    /// Adds a gauge, which measures the blasts that go off from now on. There can be 4,096.
    pub fn add_gauge(&mut self, def: GaugeDef) -> Result<()> {
        let _call = self.record(|| Call::AddGauge(def));
        self.ledger.air.gauges.add(def)
    }

    /// Removes the gauge with your id `id`.
    pub fn remove_gauge(&mut self, id: u64) -> Result<()> {
        let _call = self.record(|| Call::RemoveGauge(id));
        self.ledger.air.gauges.remove(id, self.reusable_from())
    }

    /// What each gauge has reported so far, in order of id. A pulse is reported once it has passed.
    pub fn gauges(&self) -> Vec<GaugeReading> {
        self.ledger.air.gauges.readings()
    }

    /// Asks what some points, bodies and elements have received. A body of several colliders gets the most of each figure.
    pub fn read_exposures(&mut self, subjects: &[Subject]) -> Result<Pending<Vec<Exposure>>> {
        let mut questions = Vec::new();
        for (index, &subject) in (0..).zip(subjects) {
            let mut ask = |second, point: Vec3| {
                questions.push(Answer {
                    first: index,
                    second,
                    values: [point.extend(0.0).into(); 4],
                    ..Answer::zeroed()
                });
            };
            let asked = match subject {
                Subject::Point(point) => check::vector("point", point, check::FARTHEST).map(|()| ask(0, point)),
                Subject::Id(id) => {
                    self.colliders_with_id(id).map(|all| all.into_iter().for_each(|slot| ask(slot, Vec3::ZERO)))
                }
            };
            asked.within(format_args!("subjects[{index}]"))?;
        }
        let (pending, result) = Pending::pair();
        if self.ledger.air.bursts.is_empty() {
            result.fill(vec![Exposure::default(); subjects.len()]);
            return Ok(pending);
        }
        let count = u32::try_from(questions.len()).unwrap_or(u32::MAX);
        let needs = Layout { answers: count, ..Layout::default() };
        self.check_room(needs, || format!("{count} exposures"))?;
        self.submit(Task::Expose(questions), needs, count);
        self.requests.push_back(Request::Exposures(subjects.len(), result));
        Ok(pending)
    }

    /// Like [`read_exposures`](Self::read_exposures), and waits for the result.
    pub fn exposures_blocking(&mut self, subjects: &[Subject]) -> Result<Vec<Exposure>> {
        let pending = self.read_exposures(subjects)?;
        self.wait_blocking(&pending)
    }

    fn colliders_with_id(&self, id: u64) -> Result<Vec<u32>> {
        let registry = &self.ledger.registry;
        let of_body = |_| Ok(registry.bodies[registry.body_with_id("id", id)?.slot()].colliders.clone());
        self.element_collider(id).map(|collider| vec![collider]).or_else(of_body)
    }

    /// Times a blast on the adapter, and returns the [`wave_budget`](Settings::wave_budget) at which waves take
    /// `spare` of a step: by default 0.7 ms, or 8 ms in software. It also compiles their kernels.
    pub fn suggest_wave_budget_blocking(gpu: &Gpu, spare: Option<Duration>) -> Result<u32> {
        let spare = spare.unwrap_or(if gpu.is_software() { SPARE_IN_SOFTWARE } else { SPARE_IN_HARDWARE });
        let mut settings = Settings { wave_budget: 2 * wgsl::BLOCK_CELLS * 64, ..Settings::default() };
        let mut world = Self::on(gpu, settings)?;
        let time_steps = |world: &mut Self| {
            let mut times = [Duration::ZERO; 5];
            for time in &mut times {
                let started = Instant::now();
                world.step_blocking().and_then(|()| world.finish_blocking())?;
                *time = started.elapsed();
            }
            times.sort_unstable();
            Result::Ok(times[2])
        };
        let idle = time_steps(&mut world)?;
        for _ in 0..4 {
            if world.blasts().all(|blast| blast.grid_radius.is_none()) {
                world.detonate(BlastDef::of_energy(Vec3::ZERO, wgsl::TNT_ENERGY))?;
            }
            let taken = time_steps(&mut world)?.saturating_sub(idle).max(spare / 4);
            let budget = (f64::from(settings.wave_budget) * spare.div_duration_f64(taken)) as u32;
            settings.wave_budget = budget.clamp(*WAVE_BUDGETS.start(), *WAVE_BUDGETS.end());
            world.set_settings(settings)?;
        }
        Ok(settings.wave_budget)
    }
}

pub(super) fn exposures_of(answers: &[Answer], count: usize) -> Vec<Exposure> {
    let mut all = vec![Exposure::default(); count];
    for answer in answers {
        let own = &mut all[answer.first as usize];
        let [peak, impulse, heat, radiation] = answer.values[0];
        *own = Exposure {
            peak_overpressure: own.peak_overpressure.max(peak),
            impulse: own.impulse.max(impulse),
            heat: own.heat.max(heat),
            radiation: own.radiation.max(radiation),
            deafening: own.deafening || peak >= DEAFENING,
            overpressure: answer.values[1][0],
            power: answer.values[1][1],
        };
    }
    all
}
