//! Runs one scene and gathers its figures.

use std::time::{Duration, Instant};

use riprap::{EventKind, Gpu, Result, Stats, Timing, World};
use serde::Serialize;

use crate::{
    output,
    stage::{Source, Stage},
};

pub struct Case {
    pub source: Source,
    pub warmup: u32,
    pub steps: u32,
    pub before_step: Option<fn(&mut World) -> Result<()>>,
}

/// In ms.
#[derive(Clone, Copy, Serialize)]
pub struct Spread {
    pub median: f64,
    pub p99: f64,
}

#[derive(Serialize)]
pub struct StageTime {
    pub name: &'static str,
    #[serde(flatten)]
    pub ms: Spread,
}

#[derive(Serialize)]
pub struct Quarter {
    pub mean_wall_ms: f64,
    /// At its end.
    pub memory_bytes: u64,
}

#[derive(Serialize)]
pub struct Measurement {
    pub scene: String,
    pub bodies: usize,
    pub elements: usize,
    pub items: usize,
    /// From the scene's definition to a world that has it on the GPU.
    pub load_ms: f64,
    /// The timed step, from 1, in which the first bond broke.
    pub first_break: Option<u64>,
    pub awake_bodies: u32,
    pub pairs: u32,
    pub contacts: u32,
    pub colours: u32,
    pub steps: u32,
    /// From a step's first command until its reports are in.
    pub wall_ms: Spread,
    pub mean_wall_ms: f64,
    /// The same for each quarter of the steps, so that a drift shows.
    pub quarters: Vec<Quarter>,
    /// The calling thread's part of that, without its waiting for the GPU and for the threads of the statics.
    pub cpu_ms: Spread,
    /// Of the step alone, without queries or saves. Null where no timestamps came back.
    pub gpu_ms: Option<Vec<StageTime>>,
    /// Over the whole wall time.
    pub cell_updates_per_second: f64,
    pub most_dispatches: u32,
    pub memory_bytes: u64,
    /// The deepest overlap at the end, so that a fast wrong answer shows.
    pub deepest_overlap_mm: f32,
}

fn spread(times: impl Iterator<Item = Duration>) -> Spread {
    let mut sorted: Vec<Duration> = times.collect();
    sorted.sort_unstable();
    let at = |share: f64| sorted[((sorted.len() as f64 * share).ceil() as usize).max(1) - 1].as_secs_f64() * 1e3;
    Spread { median: at(0.5), p99: at(0.99) }
}

fn mean_ms(times: &[Duration]) -> f64 {
    times.iter().sum::<Duration>().as_secs_f64() * 1e3 / times.len() as f64
}

fn quarters(walls: &[Duration], samples: &[Stats]) -> Vec<Quarter> {
    let length = walls.len().div_ceil(4);
    let quarter = |(walls, samples): (_, &[Stats])| Quarter {
        mean_wall_ms: mean_ms(walls),
        memory_bytes: samples[samples.len() - 1].memory,
    };
    walls.chunks(length).zip(samples.chunks(length)).map(quarter).collect()
}

fn stage_times(samples: &[Stats]) -> Option<Vec<StageTime>> {
    let fullest = samples.iter().map(|stats| &stats.gpu_times).max_by_key(|times| times.len())?;
    let time_of = |name, stats: &Stats| {
        stats.gpu_times.iter().find(|(known, _)| *known == name).map_or(Duration::ZERO, |&(_, time)| time)
    };
    let times = fullest
        .iter()
        .map(|&(name, _)| StageTime { name, ms: spread(samples.iter().map(|stats| time_of(name, stats))) });
    Some(times.collect()).filter(|_| !fullest.is_empty())
}

impl Case {
    /// Waits for each step, so that its time stands alone.
    pub fn measure(&self, gpu: &Gpu, timing: Timing) -> Result<Measurement> {
        let scene = self.source.name.display().to_string();
        let started = Instant::now();
        let mut stage = Stage::new(&self.source, gpu)?;
        stage.world.flush();
        gpu.device().poll(riprap::wgpu::PollType::wait_indefinitely()).map_err(|_| riprap::Error::DeviceLost)?;
        let (load_ms, mut first_break) = (started.elapsed().as_secs_f64() * 1e3, None);
        stage.world.set_timing(timing);
        let bar = output::progress(&scene, u64::from(self.warmup) + u64::from(self.steps));
        let (mut walls, mut cpus, mut samples) = (Vec::new(), Vec::new(), Vec::new());
        for step in bar.wrap_iter(0..self.warmup.saturating_add(self.steps)) {
            let started = Instant::now();
            self.before_step.map_or(Ok(()), |work| work(&mut stage.world))?;
            stage.step_blocking()?;
            let submitted = started.elapsed();
            stage.world.finish_blocking()?;
            let events = stage.poll()?;
            if step >= self.warmup {
                walls.push(started.elapsed());
                cpus.push(submitted + stage.world.stats().report_time);
                let breaks = events.iter().any(|event| matches!(event.kind, EventKind::BondBroken { .. }));
                first_break = first_break.or(breaks.then_some(walls.len() as u64));
                samples.push(stage.world.stats().clone());
            }
        }

        let last = stage.world.stats().clone();
        let gaps = stage.world.contacts_blocking()?.into_iter().map(|contact| contact.gap);
        Ok(Measurement {
            scene,
            bodies: stage.world.body_count(),
            elements: stage.world.element_count(),
            items: stage.world.item_count(),
            quarters: quarters(&walls, &samples),
            load_ms,
            first_break,
            awake_bodies: last.awake_bodies,
            pairs: last.pairs,
            contacts: last.contacts,
            colours: last.colours,
            steps: self.steps,
            mean_wall_ms: mean_ms(&walls),
            cell_updates_per_second: samples.iter().map(|stats| f64::from(stats.cell_updates)).sum::<f64>()
                / walls.iter().sum::<Duration>().as_secs_f64(),
            wall_ms: spread(walls.into_iter()),
            cpu_ms: spread(cpus.into_iter()),
            gpu_ms: stage_times(&samples),
            most_dispatches: samples.iter().map(|stats| stats.dispatches).max().unwrap_or(0),
            memory_bytes: last.memory,
            deepest_overlap_mm: gaps.fold(0.0, f32::min).abs() * 1e3,
        })
    }
}
