//! `riprap run`: steps a scene without a window and reports on it.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use riprap::{Error, Event, GaugeReading, Gpu, PendingFile, World};
use serde::Serialize;

use crate::{
    frame::Frame,
    output,
    source::{Contents, Source, Subject},
    stage::Stage,
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// How many steps to run [default: 600, a recording's own, or 36000 at most with --until-settled]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Stop once the timeline is over and all is at rest
    #[arg(long)]
    until_settled: bool,
    /// Where to write the report. Without it, only a summary is printed
    #[arg(long, value_name = "OUT.json")]
    report: Option<PathBuf>,
    /// Add a frame to the report after every K-th step. The last step always has one
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Leave the first W steps out of ms_per_step
    #[arg(long, value_name = "W", default_value_t = 0)]
    warmup: u64,
    /// Write the world to this file after the last step
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Start from this save, and go on with the scene's timeline from its step
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Write a recording of the run to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    adapter: String,
    hash: String,
    ms_per_step: f64,
    frames: Vec<Frame>,
    events: Vec<Event>,
    gauges: Vec<GaugeReading>,
    settled: bool,
    #[serde(skip)]
    steps: u64,
}

impl Arguments {
    /// A save may replace the one that the run goes on from.
    fn keep_files_apart(&self, source: &Source) -> riprap::Result<()> {
        let [report, save, record, resume] =
            [&self.report, &self.save, &self.record, &self.resume].map(Option::as_deref);
        let outputs = [("--report", report), ("--record", record), ("--save", save)];
        let is_save = matches!(source.contents, Contents::Save(_));
        output::keep_apart(&Vec::from_iter(resume.into_iter().chain([&*source.name])), &outputs[..2])?;
        output::keep_apart((!is_save).then_some(&*source.name).as_slice(), &outputs)
    }
}

pub fn execute(arguments: &Arguments, adapter: Option<&str>) -> anyhow::Result<()> {
    let source = arguments.subject.open()?;
    arguments.keep_files_apart(&source)?;
    let file = arguments.report.as_deref().map(PendingFile::create).transpose()?;
    let save = arguments.save.as_deref().map(PendingFile::create).transpose()?;
    let record = arguments.record.as_deref().map(PendingFile::create).transpose()?;
    let gpu = Gpu::open(adapter)?;
    let mut stage = match &arguments.resume {
        Some(path) => Stage::playing(&source, World::load(&gpu, path)?),
        None => Stage::new(&source, &gpu)?,
    };
    let usual =
        stage.recording().map_or(600, |recording| recording.steps().end.saturating_sub(stage.world.step_count()));
    let steps = arguments.steps.unwrap_or(if arguments.until_settled { 36_000 } else { usual });
    if arguments.warmup >= steps.max(1) {
        let problem = format!("must be less than --steps, which is {steps}");
        return Err(Error::Invalid { field: "--warmup".to_owned(), problem }.into());
    }
    if record.is_some() {
        stage.record_blocking()?;
    }
    let played = play(&mut stage, steps, arguments);
    // A recording of a run that has failed is the most useful kind.
    if let Some((file, recording)) = record.zip(stage.recording()) {
        file.write_bytes(&recording.to_bytes()?)?;
    }
    let report = played.map_err(|error| error.in_file(&source.name))?;

    let bodies = report.frames.last().map_or(&[][..], |frame| &frame.bodies);
    let asleep = bodies.iter().filter(|body| body.asleep).count();
    let summary = format!(
        "{} steps, {} bodies, {asleep} asleep, {:.2} ms a step, hash {} on {}\n",
        report.steps,
        bodies.len(),
        report.ms_per_step,
        report.hash,
        report.adapter
    );
    if arguments.until_settled && !report.settled {
        eprintln!("warning: the world is not at rest after {} steps", report.steps);
    }
    if let Some(save) = save {
        save.write_bytes(&stage.world.save_blocking()?.to_bytes()?)?;
    }
    if let Some(file) = file {
        file.write(|writer| anyhow::Ok(serde_json::to_writer(writer, &report)?))?;
    }
    output::print(&summary)?;
    stage.divergence().map_or(Ok(()), |problem| anyhow::bail!("{}: {problem}", source.name.display()))
}

fn play(stage: &mut Stage, most_steps: u64, arguments: &Arguments) -> riprap::Result<Report> {
    let bar = output::progress("running", most_steps);
    let frame = |stage: &mut Stage| Frame::of(&mut stage.world, arguments.report.is_some());
    let (mut frames, mut events) = (Vec::new(), Vec::new());
    let mut started = Instant::now();
    let (mut reading, first_step) = (Duration::ZERO, stage.world.step_count());
    for done in 0..most_steps {
        if done == arguments.warmup {
            stage.world.finish_blocking()?;
            (started, reading) = (Instant::now(), Duration::ZERO);
        }
        stage.step_blocking()?;
        events.extend(stage.poll()?.into_iter().inspect(output::warn_of).filter(|_| arguments.report.is_some()));
        if arguments.until_settled && stage.is_at_rest_blocking()? {
            break;
        }
        if done + 1 < most_steps && arguments.every.is_some_and(|every| stage.world.step_count().is_multiple_of(every))
        {
            stage.world.finish_blocking()?;
            let finished = Instant::now();
            frames.push(frame(stage)?);
            reading += finished.elapsed();
        }
        bar.inc(1);
    }
    stage.catch_up()?;
    stage.world.finish_blocking()?;
    let steps = stage.world.step_count() - first_step;
    let timed_steps = steps.checked_sub(arguments.warmup).unwrap_or(steps).max(1) as f64;
    let ms_per_step = if steps == 0 { 0.0 } else { (started.elapsed() - reading).as_secs_f64() * 1e3 / timed_steps };

    frames.push(frame(stage)?);
    events.extend(stage.poll()?.into_iter().inspect(output::warn_of));
    events.sort_by_key(|event| event.step);
    if arguments.record.is_some() {
        stage.take_over()?;
    }
    let hash = format!("{:016x}", stage.world.hash_blocking()?);
    let (gauges, settled) = (stage.world.gauges(), stage.is_at_rest_blocking()?);
    Ok(Report { adapter: stage.world.gpu().description(), hash, ms_per_step, frames, events, gauges, settled, steps })
}
