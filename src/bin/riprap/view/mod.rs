//! `riprap view`: the viewer's window.

mod history;
mod panels;
mod playback;
mod selection;
#[cfg(test)]
mod tests;
mod tools;
mod viewer;
mod viewport;

use std::{env, path::Path, sync::Arc};

use eframe::{egui, egui_wgpu};
use riprap::{Gpu, scene::Scene, wgpu};

use self::viewer::Viewer;
use crate::{floor::Floor, render, source::Subject};

/// Where the demo goes when there is no display.
const FILM: &str = "riprap-demo.gif";
/// In GB/s.
const BANDWIDTH_PER_DISTRICT: f64 = 35.0;

#[derive(clap::Args, Default)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Start paused
    #[arg(long)]
    paused: bool,
}

/// Shows the viewer's picture in its window.
struct Window {
    viewer: Viewer,
    state: egui_wgpu::RenderState,
    shown: wgpu::TextureView,
}

impl Window {
    fn new(context: &egui::Context, state: egui_wgpu::RenderState, arguments: Arguments) -> riprap::Result<Self> {
        let gpu = Gpu::new(&state.device, &state.queue)?;
        let pieces = Some(arguments.subject.pieces.map_or_else(|| suitable_pieces(&gpu), Ok)?);
        let mut viewer = Viewer::new(context, gpu, Subject { pieces, ..arguments.subject })?;
        let shown = viewer.viewport.painter.picture().clone();
        let texture = state.renderer.write().register_native_texture(&state.device, &shown, wgpu::FilterMode::Linear);
        (viewer.viewport.texture, viewer.playback.is_paused) = (texture, arguments.paused);
        Ok(Self { viewer, state, shown })
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.viewer.show(ui);
        let (picture, texture) = (self.viewer.viewport.painter.picture(), self.viewer.viewport.texture);
        if std::mem::replace(&mut self.shown, picture.clone()) != *picture {
            let mut renderer = self.state.renderer.write();
            renderer.update_egui_texture_from_wgpu_texture(
                &self.state.device,
                picture,
                wgpu::FilterMode::Linear,
                texture,
            );
        }
    }
}

/// A step is bound by memory, so the town grows with the adapter's bandwidth, by squares of districts.
fn suitable_pieces(gpu: &Gpu) -> riprap::Result<u32> {
    let bandwidth = if gpu.is_software() { 0.0 } else { Floor::measure(gpu)?.gigabytes_per_second };
    let side = (bandwidth / BANDWIDTH_PER_DISTRICT).sqrt().clamp(1.0, 8.0) as u32;
    Ok(side * side * Scene::TOWN_PIECES)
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
    // Bad input is refused before a window opens.
    arguments.subject.open()?;
    let preferred = riprap::find_adapter(adapter)?.get_info();
    if preferred.device_type == wgpu::DeviceType::Cpu {
        eprintln!("This is a software adapter. The first start compiles its shaders, which can take a minute.");
    }
    if !has_display() {
        eprintln!("There is no display, so the scene is rendered to {FILM} instead.");
        return render::execute(&render::Arguments::film(arguments.subject, Path::new(FILM)), adapter);
    }

    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_inner_size([1280.0, 800.0]).with_min_inner_size([480.0, 360.0]),
        wgpu_options: egui_wgpu::WgpuConfiguration { wgpu_setup: wgpu_setup(preferred), ..Default::default() },
        ..Default::default()
    };
    let create: eframe::AppCreator = Box::new(|context| {
        let state = context.wgpu_render_state.clone().ok_or("the window has no wgpu device")?;
        Ok(Box::new(Window::new(&context.egui_ctx, state, arguments)?))
    });
    eframe::run_native("riprap", options, create).map_err(|error| match error {
        eframe::Error::AppCreation(cause) => match cause.downcast::<riprap::Error>() {
            Ok(refusal) => anyhow::Error::new(*refusal),
            Err(other) => anyhow::anyhow!("{other}"),
        },
        other => anyhow::anyhow!("cannot open a window: {other}. `riprap render` needs none"),
    })
}
