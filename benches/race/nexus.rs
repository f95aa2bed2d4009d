//! Runs a scene on Nexus, through its makers' Python wheel.

use std::{
    error::Error,
    fs,
    path::Path,
    process::{Command, Stdio},
};

use riprap::Shape;

use crate::{Figures, Heat};

/// `None` for a scene with parts that are not translated.
pub fn run(python: &Path, heat: &Heat) -> Result<Option<Figures>, Box<dyn Error>> {
    let Heat { scene, benchmark } = heat;
    let is_known = |shape: &Shape| matches!(shape, Shape::Box { .. } | Shape::Sphere { .. } | Shape::Hull { .. });
    if !scene.joints.is_empty() || !scene.bodies.iter().all(|body| is_known(&body.shape)) {
        return Ok(None);
    }
    let folder = tempfile::tempdir()?;
    let [task, answer] = ["task.json", "answer.json"].map(|name| folder.path().join(name));
    let contents = serde_json::json!({
        "settings": scene.settings, "bodies": scene.bodies, "warmup": benchmark.warmup, "steps": benchmark.steps
    });
    fs::write(&task, contents.to_string())?;
    let mut command = Command::new(python);
    let status =
        command.args(["-c", include_str!("nexus.py")]).args([&task, &answer]).stdout(Stdio::null()).status()?;
    if !status.success() {
        return Err(format!("Nexus ended with {status}").into());
    }
    let (ms, heights): (f64, Vec<Option<f32>>) = serde_json::from_slice(&fs::read(answer)?)?;
    Ok(Some(Figures::of(ms, heights.into_iter().map(|height| height.unwrap_or(f32::NAN)))))
}
