//! `riprap bench`: times the standard scenes, or any scene file.

mod measure;
mod table;

use std::path::{Path, PathBuf};

use riprap::{Gpu, Timing, scene::Benchmark};
use serde::Serialize;

use self::measure::{Case, Measurement};
use crate::{output, stage::Source};

#[derive(clap::Args)]
#[command(after_help = standard_scenes())]
pub struct Arguments {
    /// Standard scenes or scene files [default: every standard scene]
    scenes: Vec<PathBuf>,
    /// Body counts of the standard scenes [default: 1000,10000 on a software adapter, and 100000 too on hardware]
    #[arg(long, value_delimiter = ',', value_name = "N,...", value_parser = clap::value_parser!(u32).range(1..))]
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
}

#[derive(Serialize)]
struct Results {
    adapter: String,
    results: Vec<Measurement>,
}

fn standard_scenes() -> String {
    let lines = Benchmark::ALL.iter().map(|benchmark| format!("\n  {:<12} {}", benchmark.name, benchmark.description));
    format!("Standard scenes:{}", lines.collect::<String>())
}

impl Arguments {
    fn cases_of(&self, name: &Path, sizes: &[u32]) -> riprap::Result<Vec<Case>> {
        let case = |source, warmup, steps, before_step| Case {
            source,
            warmup: self.warmup.unwrap_or(warmup),
            steps: self.steps.unwrap_or(steps),
            before_step,
        };
        let Some(standard) = Benchmark::ALL.iter().find(|benchmark| name == benchmark.name) else {
            return Ok(vec![case(Source::open(Some(name))?, 10, 120, None)]);
        };
        let source = |size| Source { name: name.to_owned(), scene: standard.scene(size) };
        Ok(sizes
            .iter()
            .map(|&size| case(source(size), standard.warmup, standard.steps, standard.before_step))
            .collect())
    }
}

pub fn execute(arguments: &Arguments, adapter: Option<&str>) -> anyhow::Result<()> {
    let gpu = Gpu::open(adapter)?;
    let usual_sizes = &[1000, 10_000, 100_000][..if gpu.is_software() { 2 } else { 3 }];
    let sizes = if arguments.sizes.is_empty() { usual_sizes } else { &arguments.sizes };
    let all: Vec<PathBuf> = Benchmark::ALL.iter().map(|benchmark| benchmark.name.into()).collect();
    let names = if arguments.scenes.is_empty() { &all } else { &arguments.scenes };
    let cases = names.iter().map(|name| arguments.cases_of(name, sizes)).collect::<Result<Vec<_>, _>>()?;

    let as_table = |text: String| if arguments.json { Ok(()) } else { output::print(&text) };
    as_table(table::heading(&gpu))?;
    let mut results = Vec::new();
    for case in cases.iter().flatten() {
        let measurement = case.measure(&gpu, if arguments.kernels { Timing::Kernels } else { Timing::Stages })?;
        as_table(table::rows(&measurement))?;
        results.push(measurement);
    }
    if arguments.json {
        output::print(&(serde_json::to_string_pretty(&Results { adapter: gpu.description(), results })? + "\n"))?;
    }
    Ok(())
}
