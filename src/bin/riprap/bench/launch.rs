//! Times the program from its start to the end of its first step, most of which is the compiling of shaders.

use std::{env, process::Command, time::Instant};

use riprap::scene::Scene;

use super::results::Launch;

/// These turn off the shader caches of Mesa and of NVIDIA's driver. Other drivers keep theirs.
const NO_CACHE: [(&str, &str); 2] = [("MESA_SHADER_CACHE_DISABLE", "true"), ("__GL_SHADER_DISK_CACHE", "0")];

fn seconds(scene: &str, adapter: Option<&str>, environment: &[(&str, &str)]) -> anyhow::Result<f64> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["run", scene, "--steps", "1"]).args(adapter.iter().flat_map(|name| ["--adapter", name]));
    let started = Instant::now();
    let output = command.envs(environment.iter().copied()).output()?;
    anyhow::ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(started.elapsed().as_secs_f64())
}

/// A scene of plain bodies, and one with every system.
pub fn measure(adapter: Option<&str>) -> anyhow::Result<Vec<Launch>> {
    let launch = |scene: &str| {
        let cold_seconds = seconds(scene, adapter, &NO_CACHE)?;
        // The first of these fills the cache.
        let warm_seconds = seconds(scene, adapter, &[])?.min(seconds(scene, adapter, &[])?);
        Ok(Launch { scene: scene.to_owned(), cold_seconds, warm_seconds })
    };
    ["pyramid", Scene::TOWN].into_iter().map(launch).collect()
}
