//! `riprap bench`: times the standard scenes or any others, and compares results.

mod launch;
mod measure;
mod page;
mod results;
mod table;

use std::path::{Path, PathBuf};

use riprap::{
    Error, Gpu, PendingFile, Timing,
    glam::UVec2,
    scene::{Benchmark, Scene, Sizing},
    wgpu::DeviceType,
};

use self::{measure::Case, results::Results};
use crate::{
    floor::Floor,
    output,
    picture::{Painter, Quality},
    source::{Source, Subject},
};

const MOST_BODIES: i64 = 4_000_000;
/// What the largest buffer of a world takes for each body at the most, in bytes.
const LARGEST_COLUMN: u64 = 1000;

#[derive(clap::Args)]
#[command(after_help = standard_scenes())]
pub struct Arguments {
    /// Standard scenes, or whatever `run` takes [default: every standard scene that suits the adapter]
    scenes: Vec<PathBuf>,
    /// Body counts [default: 100,1000,10000 on a software adapter, and ten times those on hardware]
    #[arg(long, value_delimiter = ',', value_name = "N,...", value_parser = clap::value_parser!(u32).range(1..=MOST_BODIES))]
    sizes: Vec<u32>,
    /// Steps to time [default: the scene's own number]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    steps: Option<u32>,
    /// Steps to run first [default: the scene's own number]
    #[arg(long, value_name = "W")]
    warmup: Option<u32>,
    /// Time each kernel instead of each stage. This slows the step down
    #[arg(long)]
    kernels: bool,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Write the JSON to this file
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a page with plots to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Run nothing, and compare two JSON files
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set, conflicts_with_all = ["scenes", "json", "out"])]
    compare: Vec<PathBuf>,
}

/// A case that has yet to be made, since a large scene takes much memory.
enum Plan {
    Standard(Benchmark, u32),
    Other(Source),
}

fn standard_scenes() -> String {
    let lines = Benchmark::ALL.iter().map(|benchmark| format!("\n  {:<15} {}", benchmark.name, benchmark.description));
    format!("Standard scenes:{}", lines.collect::<String>())
}

/// A small, a medium and a large size; and the most bodies of a scene that has only one.
fn sizes_for(gpu: &Gpu) -> ([u32; 3], u32) {
    let fitting = (gpu.device().limits().max_storage_buffer_binding_size / LARGEST_COLUMN).min(u32::MAX.into()) as u32;
    let (large, most) = match gpu.device().adapter_info().device_type {
        DeviceType::Cpu => (10_000, 11_000),
        DeviceType::DiscreteGpu => (100_000, 1_000_000),
        _ => (100_000, 120_000),
    };
    ([100, 10, 1].map(|share| large.min(fitting) / share), most.min(fitting))
}

impl Arguments {
    fn plans(&self, gpu: &Gpu) -> riprap::Result<Vec<Plan>> {
        let (usual, most) = sizes_for(gpu);
        let sizes = if self.sizes.is_empty() { &usual[..] } else { &self.sizes };
        let standard = |benchmark: Benchmark| match benchmark.sizing {
            Sizing::Fixed(only) => vec![Plan::Standard(benchmark, only)],
            Sizing::Free => sizes.iter().map(|&size| Plan::Standard(benchmark, size)).collect(),
        };
        let suits = |benchmark: &Benchmark| {
            !benchmark.is_long && !matches!(benchmark.sizing, Sizing::Fixed(only) if only > most)
        };
        let all = Benchmark::ALL.iter().copied().filter(|benchmark| self.scenes.is_empty() && suits(benchmark));
        let mut plans = Vec::from_iter(all.flat_map(standard));
        for name in &self.scenes {
            match name.to_str().and_then(Benchmark::named) {
                Some(benchmark) => plans.extend(standard(benchmark)),
                None if name.extension().is_none()
                    && !name.exists()
                    && Scene::built_in_names().all(|own| name != own) =>
                {
                    let names = Benchmark::ALL.iter().map(|own| own.name).chain(Scene::built_in_names());
                    let problem = format!("no such file or scene; those are {}", Vec::from_iter(names).join(", "));
                    return Err(Error::Invalid { field: name.display().to_string(), problem });
                }
                None => plans.push(Plan::Other(Subject { scene: Some(name.clone()), pieces: None }.open()?)),
            }
        }
        Ok(plans)
    }

    fn case_of(&self, plan: Plan) -> Case {
        let (source, size, standard) = match plan {
            Plan::Standard(benchmark, size) => {
                (Source::of_scene(benchmark.name, benchmark.scene(size)), Some(size), Some(benchmark))
            }
            Plan::Other(source) => (source, None, None),
        };
        let (warmup, steps) = standard.map_or((10, 120), |own| (own.warmup, own.steps));
        Case { source, size, warmup: self.warmup.unwrap_or(warmup), steps: self.steps.unwrap_or(steps), standard }
    }

    fn run(&self, adapter: Option<&str>) -> anyhow::Result<Results> {
        let gpu = Gpu::open(adapter)?;
        let plans = self.plans(&gpu)?;
        let mut results = Results {
            version: results::VERSION,
            adapter: gpu.description(),
            floor: Floor::measure(&gpu)?,
            launches: if self.scenes.is_empty() { launch::measure(adapter)? } else { Vec::new() },
            results: Vec::new(),
            skipped: Vec::new(),
        };
        let as_table = |text: String| if self.json { Ok(()) } else { output::print(&text) };
        as_table(table::heading(&results))?;
        let mut painter = Painter::new(&gpu, Quality::live_on(&gpu), UVec2::new(1280, 720));
        let timing = if self.kernels { Timing::Kernels } else { Timing::Stages };
        for case in plans.into_iter().map(|plan| self.case_of(plan)) {
            match case.measure(&gpu, &mut painter, timing) {
                Ok(measurement) => as_table(table::rows(results.results.push_mut(measurement), results.floor))?,
                Err(error) if self.scenes.is_empty() && is_too_large(&error) => {
                    let reason = format!("{} at {}: {error}", case.source.name.display(), case.size.unwrap_or(0));
                    as_table(format!("\nLeft out: {}\n", results.skipped.push_mut(reason)))?;
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(results)
    }
}

fn is_too_large(error: &Error) -> bool {
    match error {
        Error::InFile { problem, .. } => is_too_large(problem),
        other => matches!(other, Error::MemoryBudget { .. } | Error::DeviceLimit { .. }),
    }
}

pub fn execute(arguments: &Arguments, adapter: Option<&str>) -> anyhow::Result<()> {
    let inputs = Vec::from_iter(arguments.scenes.iter().chain(&arguments.compare).map(PathBuf::as_path));
    output::keep_apart(&inputs, &[("--out", arguments.out.as_deref()), ("--html", arguments.html.as_deref())])?;
    let create = |path: Option<&Path>| path.map(PendingFile::create).transpose();
    let (out, html) = (create(arguments.out.as_deref())?, create(arguments.html.as_deref())?);
    if let [old, new] = &arguments.compare[..] {
        let (old, new) = (Results::load(old)?, Results::load(new)?);
        html.map_or(Ok(()), |file| file.write_bytes(page::of_comparison(&old, &new).as_bytes()))?;
        return output::print(&table::comparison(&old, &new));
    }
    let results = arguments.run(adapter)?;
    let json = serde_json::to_string(&results)? + "\n";
    out.map_or(Ok(()), |file| file.write_bytes(json.as_bytes()))?;
    html.map_or(Ok(()), |file| file.write_bytes(page::of_results(&results).as_bytes()))?;
    if arguments.json { output::print(&json) } else { Ok(()) }
}
