//! Races riprap against Rapier and Nexus on the same scenes, one engine after the other.
//!
//! `scripts/race` runs it with both; `cargo bench` alone leaves Nexus out.

mod nexus;
mod rapier;

use std::{collections::BTreeMap, error::Error, path::PathBuf, time::Instant};

use clap::Parser;
use riprap::{
    Gpu, Material, MaterialRef, Motion, PendingFile,
    scene::{Benchmark, Scene, Sizing},
};
use serde::Serialize;

/// The largest scene of a fixed size that runs unasked on a software adapter, and on hardware.
const MOST_BODIES: [u32; 2] = [11_000, 120_000];

#[derive(Parser)]
struct Arguments {
    /// Standard scenes of plain bodies [default: rubble, and other engines' scenes that suit the adapter]
    scenes: Vec<String>,
    /// Body counts of the scenes that have any size
    #[arg(long, value_delimiter = ',', default_value = "30,100,300,1000,3000")]
    sizes: Vec<u32>,
    /// A Python that has Nexus
    #[arg(long, value_name = "PYTHON")]
    nexus: Option<PathBuf>,
    /// Write the figures to this file, as JSON
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Cargo adds this
    #[arg(long, hide = true)]
    bench: bool,
}

/// One scene at one size, with its bodies listed one by one and their materials given inline.
struct Heat {
    benchmark: Benchmark,
    scene: Scene,
}

#[derive(Clone, Copy, Serialize)]
struct Figures {
    ms_per_step: f64,
    /// Of the moving bodies at the end, so that a fast wrong answer shows: in m, and how many are under the ground.
    mean_height: f32,
    below: usize,
}

#[derive(Serialize)]
struct Outcome {
    scene: &'static str,
    bodies: usize,
    riprap: Figures,
    peers: BTreeMap<&'static str, Figures>,
}

impl Figures {
    fn of(ms_per_step: f64, heights: impl Iterator<Item = f32>) -> Self {
        let heights = Vec::from_iter(heights);
        let below = heights.iter().filter(|height| height.is_nan() || **height < -1.0).count();
        Self { ms_per_step, mean_height: heights.iter().sum::<f32>() / heights.len() as f32, below }
    }
}

impl Outcome {
    fn ratio(&self, peer: &str) -> Option<f64> {
        Some(self.peers.get(peer)?.ms_per_step / self.riprap.ms_per_step)
    }

    fn print(&self) {
        println!("{} with {} bodies", self.scene, self.bodies);
        for (name, own) in [(&"riprap", &self.riprap)].into_iter().chain(&self.peers) {
            let ratio = self.ratio(name).map_or(String::new(), |ratio| format!(": riprap is {ratio:.2} times as fast"));
            println!(
                "  {name:<8}{:>10.3} ms, mean height {:.3} m, {} below{ratio}",
                own.ms_per_step, own.mean_height, own.below
            );
        }
    }
}

impl Heat {
    fn new(benchmark: Benchmark, size: u32) -> riprap::Result<Self> {
        let mut scene = benchmark.scene(size);
        for generator in std::mem::take(&mut scene.generators) {
            scene.bodies.extend(generator.bodies()?);
        }
        for body in &mut scene.bodies {
            let Material { density, friction, restitution, .. } = body.material.resolve(&scene.materials)?;
            body.material = MaterialRef::Inline(Material { density, friction, restitution, ..Material::default() });
        }
        Ok(Self { benchmark, scene })
    }

    fn is_plain(&self) -> bool {
        let Scene { structures, vehicles, item_generators, timeline, water, .. } = &self.scene;
        let others = structures.len() + vehicles.len() + item_generators.len() + timeline.len();
        others == 0 && water.is_none() && self.benchmark.before_step.is_none()
    }
}

/// In ms a step.
fn time_steps(heat: &Heat, mut run: impl FnMut(u32) -> riprap::Result<()>) -> riprap::Result<f64> {
    run(heat.benchmark.warmup)?;
    let started = Instant::now();
    run(heat.benchmark.steps)?;
    Ok(started.elapsed().as_secs_f64() * 1e3 / f64::from(heat.benchmark.steps))
}

fn on_riprap(gpu: &Gpu, heat: &Heat) -> riprap::Result<Figures> {
    let mut world = heat.scene.build(gpu)?;
    let ms = time_steps(heat, |steps| {
        (0..steps).try_for_each(|_| world.step_blocking().and_then(|()| world.poll().map(drop)))?;
        world.finish_blocking()
    })?;
    let bodies = world.bodies_blocking()?;
    let moving = bodies.iter().filter(|body| world.motion(body.handle).is_ok_and(|motion| motion == Motion::Dynamic));
    Ok(Figures::of(ms, moving.map(|body| body.position.y)))
}

/// The least size from which riprap wins at every size that was run.
fn verdict(series: &[Outcome], peer: &str) -> Option<String> {
    let (scene, most) =
        series.last().filter(|last| last.ratio(peer).is_some()).map(|last| (last.scene, last.bodies))?;
    let wins = series.iter().rev().take_while(|outcome| outcome.ratio(peer) > Some(1.0));
    Some(match wins.last() {
        Some(first) => format!("In {scene}, riprap beats {peer} from {} bodies on.", first.bodies),
        None => format!("In {scene}, {peer} is still ahead at {most} bodies."),
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = Arguments::parse();
    arguments.sizes.sort_unstable();
    let (file, gpu) = (arguments.out.map(PendingFile::create).transpose()?, Gpu::open(None)?);
    let most = MOST_BODIES[usize::from(!gpu.is_software())];
    let is_usual = |own: &Benchmark| {
        own.name == "rubble" || (!own.is_long && matches!(own.sizing, Sizing::Fixed(only) if only <= most))
    };
    let mut benchmarks =
        Vec::from_iter(Benchmark::ALL.iter().copied().filter(|own| arguments.scenes.is_empty() && is_usual(own)));
    for name in &arguments.scenes {
        benchmarks.push(Benchmark::named(name).ok_or_else(|| format!("no standard scene is called {name}"))?);
    }

    println!("{}", gpu.description());
    let (mut outcomes, mut verdicts) = (Vec::new(), Vec::new());
    for benchmark in benchmarks {
        let first = outcomes.len();
        for &size in if benchmark.sizing == Sizing::Free { &arguments.sizes[..] } else { &[1] } {
            let heat = Heat::new(benchmark, size)?;
            if !heat.is_plain() {
                return Err(format!("{} has more than bodies and joints, so no peer can run it", benchmark.name).into());
            }
            let riprap = on_riprap(&gpu, &heat)?;
            let nexus = arguments.nexus.as_deref().map(|python| nexus::run(python, &heat)).transpose()?.flatten();
            let peers = [("Nexus", nexus), ("Rapier", rapier::run(&heat))];
            let peers = peers.into_iter().filter_map(|(name, figures)| Some((name, figures?))).collect();
            let bodies = heat.scene.bodies.iter().filter(|body| body.motion == Motion::Dynamic).count();
            outcomes.push_mut(Outcome { scene: benchmark.name, bodies, riprap, peers }).print();
        }
        let series = Some(&outcomes[first..]).filter(|series| series.len() > 1);
        verdicts.extend(["Nexus", "Rapier"].into_iter().filter_map(|peer| verdict(series?, peer)));
    }
    verdicts.iter().for_each(|verdict| println!("{verdict}"));
    let results = serde_json::json!({ "adapter": gpu.description(), "outcomes": outcomes, "verdicts": verdicts });
    Ok(file.map_or(Ok(()), |file| file.write_bytes(format!("{results:#}\n").as_bytes()))?)
}
