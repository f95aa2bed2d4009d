//! `riprap view`: the viewer's window.

mod driving;
mod nature;
mod panel;
mod plots;
mod tools;
mod viewer;
mod viewport;

use std::{
    env,
    path::{Path, PathBuf},
    sync::Arc,
};

use eframe::{egui, egui_wgpu};
use riprap::wgpu;

use self::viewer::Viewer;
use crate::{render, stage::Source};

/// Where the demo goes when there is no display.
const FILM: &str = "riprap-demo.gif";

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// A scene file, or the name of a built-in scene [default: building]
    scene: Option<PathBuf>,
    /// Start paused
    #[arg(long)]
    paused: bool,
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(target_os = "windows", target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Lets the window use the adapter that the other commands would, if that one can present to it.
fn wgpu_setup(preferred: wgpu::AdapterInfo) -> egui_wgpu::WgpuSetup {
    let mut setup = egui_wgpu::WgpuSetupCreateNew::without_display_handle();
    setup.instance_descriptor.backends = preferred.backend.into();
    setup.device_descriptor = Arc::new(riprap::device_descriptor);
    setup.native_adapter_selector = Some(Arc::new(move |adapters, surface| {
        let usable =
            adapters.iter().filter(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
        let best = usable.min_by_key(|adapter| adapter.get_info().name != preferred.name);
        best.cloned().ok_or_else(|| "no adapter can draw to this display".to_owned())
    }));
    setup.into()
}

pub fn execute(arguments: Arguments, adapter: Option<&str>) -> anyhow::Result<()> {
    let source = Source::open(arguments.scene.as_deref())?;
    let preferred = riprap::find_adapter(adapter)?.get_info();
    if !has_display() {
        eprintln!("There is no display, so the scene is rendered to {FILM} instead.");
        return render::execute(&render::Arguments::film(arguments.scene, Path::new(FILM)), adapter);
    }

    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_inner_size([1280.0, 760.0]),
        wgpu_options: egui_wgpu::WgpuConfiguration { wgpu_setup: wgpu_setup(preferred), ..Default::default() },
        ..Default::default()
    };
    let create: eframe::AppCreator = Box::new(|context| {
        let state = context.wgpu_render_state.clone().ok_or("the window has no wgpu device")?;
        Ok(Box::new(Viewer::new(state, source, arguments.paused)?))
    });
    eframe::run_native("riprap", options, create).map_err(|error| match error {
        eframe::Error::AppCreation(cause) => match cause.downcast::<riprap::Error>() {
            Ok(refusal) => anyhow::Error::new(*refusal),
            Err(other) => anyhow::anyhow!("{other}"),
        },
        other => anyhow::anyhow!("cannot open a window: {other}. `riprap render` needs none"),
    })
}
