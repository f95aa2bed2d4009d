//! Runs one scene and gathers its figures.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use riprap::{BodyState, EventKind, Gpu, GpuTime, Motion, Result, Timing, World, scene::Benchmark};

use super::results::{Chores, Measurement, Quality, Quarter, Spread, StageTime};
use crate::{
    floor, output,
    picture::{Painter, Shot},
    source::Source,
    stage::Stage,
};

/// A long run keeps the stages' times of only so many steps, so that it does not itself grow.
const MOST_SAMPLES: u32 = 1000;
/// A fixed body that is wider than this, in m, is taken for the ground.
const NARROWEST_GROUND: f32 = 20.0;
const CHORE_TRIES: u32 = 3;

pub struct Case {
    pub source: Source,
    pub size: Option<u32>,
    pub warmup: u32,
    pub steps: u32,
    pub standard: Option<Benchmark>,
}

/// What the timed steps have given. Times are in ms.
#[derive(Default)]
struct Tally {
    walls: Vec<f64>,
    cpus: Vec<f64>,
    stages: Vec<Vec<GpuTime>>,
    quarters: Vec<Quarter>,
    first_break: Option<u64>,
    cell_updates: f64,
    most_dispatches: u32,
    left_world: usize,
}

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn spread(times: &[f64]) -> Spread {
    let mut sorted = times.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let at = |share: f64| sorted[((sorted.len() as f64 * share).ceil() as usize).max(1) - 1];
    Spread { median: at(0.5), p99: at(0.99), worst: at(1.0) }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |sum, value| sum + value) / values.len().max(1) as f64
}

/// The best of a few tries, in ms.
fn time_chore<T>(mut chore: impl FnMut() -> Result<T>) -> Result<f64> {
    (0..CHORE_TRIES).try_fold(f64::MAX, |best, _| {
        let started = Instant::now();
        chore().map(|_| best.min(ms(started.elapsed())))
    })
}

fn stage_times(samples: &[Vec<GpuTime>]) -> Option<Vec<StageTime>> {
    let mut names = Vec::new();
    for own in samples.iter().flatten() {
        names.extend((!names.contains(&own.name)).then_some(own.name));
    }
    let stage = |name: &str| {
        let found = || samples.iter().map(|step| step.iter().find(|own| own.name == name));
        let times = Vec::from_iter(found().map(|own| own.map_or(0.0, |own| ms(own.time))));
        let dispatches = Vec::from_iter(found().map(|own| own.map_or(0.0, |own| own.dispatches.into())));
        StageTime {
            name: name.to_owned(),
            ms: spread(&times),
            mean_ms: mean(&times),
            mean_dispatches: mean(&dispatches),
        }
    };
    (!names.is_empty()).then(|| names.into_iter().map(stage).collect())
}

impl Case {
    /// Waits for the step, so that its time stands alone. Returns that, the calling thread's part, and whether a bond broke.
    fn step(&self, stage: &mut Stage, left_world: &mut usize) -> Result<(f64, f64, bool)> {
        let started = Instant::now();
        self.standard.and_then(|own| own.before_step).map_or(Ok(()), |work| work(&mut stage.world))?;
        stage.step_blocking()?;
        let submitted = started.elapsed();
        stage.world.finish_blocking()?;
        let (events, wall) = (stage.poll()?, started.elapsed());
        *left_world += events.iter().filter(|event| matches!(event.kind, EventKind::LeftWorld { .. })).count();
        let breaks = events.iter().any(|event| matches!(event.kind, EventKind::BondBroken { .. }));
        Ok((ms(wall), ms(submitted + stage.world.stats().report_time), breaks))
    }

    fn note(&self, tally: &mut Tally, world: &World, (wall, cpu, breaks): (f64, f64, bool)) {
        let (stats, done) = (world.stats(), tally.walls.len() as u32 + 1);
        tally.walls.push(wall);
        tally.cpus.push(cpu);
        tally.first_break = tally.first_break.or(breaks.then_some(done.into()));
        tally.cell_updates += f64::from(stats.cell_updates);
        tally.most_dispatches = tally.most_dispatches.max(stats.dispatches);
        tally.stages.extend(done.is_multiple_of(self.steps.div_ceil(MOST_SAMPLES)).then(|| stats.gpu_times.clone()));
        let quarter = self.steps.div_ceil(4);
        if done.is_multiple_of(quarter) || done == self.steps {
            tally.quarters.push(Quarter {
                mean_wall_ms: mean(&tally.walls[tally.quarters.len() * quarter as usize..]),
                memory_bytes: stats.memory,
                host_bytes: memory_stats::memory_stats().map(|own| own.physical_mem as u64),
            });
        }
    }

    fn judge(&self, world: &mut World, before: &[BodyState], left_world: usize) -> Result<Quality> {
        let fixed =
            self.source.scene().into_iter().flat_map(|scene| &scene.bodies).filter(|body| body.motion == Motion::Fixed);
        let bounds = fixed.map(|body| (body.position.y, body.shape.bounds()));
        let grounds = bounds.filter(|(_, (lower, upper))| upper.x - lower.x > NARROWEST_GROUND);
        let lowest = grounds.map(|(height, (lower, _))| height + lower.y).reduce(f32::min).unwrap_or(f32::MIN);
        let (starts, after) =
            (HashMap::<_, _>::from_iter(before.iter().map(|own| (own.id, own.position))), world.bodies_blocking()?);
        let moves = after.iter().filter_map(|own| Some(f64::from(own.position.distance(*starts.get(&own.id)?))));
        let gaps = world.contacts_blocking()?.into_iter().map(|contact| contact.gap);
        Ok(Quality {
            deepest_overlap_mm: gaps.fold(0.0, f32::min).abs() * 1e3,
            drift_mm: mean(&Vec::from_iter(moves)) as f32 * 1e3,
            bodies_lost: left_world + after.iter().filter(|own| own.position.y < lowest).count(),
        })
    }

    fn time_chores(&self, world: &mut World, painter: &mut Painter, load_ms: f64) -> Result<Chores> {
        let shot = Shot::through(self.source.tour(world)?.camera_at(world.step_count() as f64));
        painter.forget_world();
        Ok(Chores {
            load_ms,
            read_back_ms: time_chore(|| world.bodies_blocking())?,
            save_ms: time_chore(|| world.save_blocking()?.to_bytes())?,
            frame_ms: time_chore(|| painter.draw(world, &shot, false).and_then(|()| floor::wait_for(world.gpu())))?,
        })
    }

    pub fn measure(&self, gpu: &Gpu, painter: &mut Painter, timing: Timing) -> Result<Measurement> {
        let (scene, started) = (self.source.name.display().to_string(), Instant::now());
        let mut stage = Stage::new(&self.source, gpu)?;
        stage.world.flush();
        floor::wait_for(gpu)?;
        let (load_ms, mut tally) = (ms(started.elapsed()), Tally::default());
        stage.world.set_timing(timing);
        let bar = output::progress(&scene, u64::from(self.warmup) + u64::from(self.steps));
        for _ in 0..self.warmup {
            self.step(&mut stage, &mut tally.left_world)?;
            bar.inc(1);
        }
        let before = stage.world.bodies_blocking()?;
        for _ in 0..self.steps {
            let outcome = self.step(&mut stage, &mut tally.left_world)?;
            self.note(&mut tally, &stage.world, outcome);
            bar.inc(1);
        }

        let (last, world) = (stage.world.stats().clone(), &mut stage.world);
        Ok(Measurement {
            scene,
            size: self.size,
            bodies: world.body_count(),
            elements: world.element_count(),
            items: world.item_count(),
            first_break: tally.first_break,
            awake_bodies: last.awake_bodies,
            pairs: last.pairs,
            contacts: last.contacts,
            colours: last.colours,
            steps: self.steps,
            warmup: self.warmup,
            by_kernel: timing == Timing::Kernels,
            wall_ms: spread(&tally.walls),
            mean_wall_ms: mean(&tally.walls),
            cell_updates_per_second: 1e3 * tally.cell_updates / tally.walls.iter().sum::<f64>(),
            quarters: tally.quarters,
            cpu_ms: spread(&tally.cpus),
            gpu_ms: stage_times(&tally.stages),
            most_dispatches: tally.most_dispatches,
            memory_bytes: last.memory,
            quality: self.judge(world, &before, tally.left_world)?,
            chores: self.time_chores(world, painter, load_ms)?,
        })
    }
}
