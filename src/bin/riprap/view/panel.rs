//! The side panel: scene picker, transport, counts and times.

use clap::ValueEnum;
use eframe::egui;
use riprap::{Bounce, Stats};

use super::{
    driving, nature, plots,
    tools::Tool,
    viewer::{Action, Viewer},
};
use crate::picture::Overlay;

pub fn show(ui: &mut egui::Ui, viewer: &mut Viewer) -> Option<Action> {
    let contents = |ui: &mut egui::Ui| {
        ui.add_space(6.0);
        let opened = scene_picker(ui, viewer);
        let pressed = ui.horizontal(|ui| transport(ui, viewer.paused)).inner;
        ui.add(egui::Slider::new(&mut viewer.speed, 0.02..=1.0).logarithmic(true).text("Speed"));
        ui.checkbox(&mut viewer.shot.tint_sleepers, "Tint sleeping bodies");
        ui.separator();
        tools(ui, viewer);
        let blown =
            ui.collapsing("Weather", |ui| nature::weather(ui, viewer.stage.world.wind())).body_returned.flatten();
        let flooded = ui.collapsing("Water", |ui| nature::waters(ui, &viewer.stage.world)).body_returned.flatten();
        if let Some(error) = &viewer.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
        plots::gauges(ui, &viewer.stage.world.gauges());
        ui.separator();
        counts(ui, viewer);
        ui.separator();
        stage_times(ui, viewer.stage.world.stats());
        ui.separator();
        ui.label("Drag: orbit\nRight drag or shift drag: pan\nScroll: zoom");
        ui.label("Space: pause   N: step   R: reset");
        ui.separator();
        ui.weak(viewer.stage.world.gpu().description());
        opened.or(pressed).or(blown).or(flooded)
    };
    egui::ScrollArea::vertical().show(ui, contents).inner
}

fn scene_picker(ui: &mut egui::Ui, viewer: &Viewer) -> Option<Action> {
    let name = |index: usize| viewer.sources[index].name.file_name().unwrap_or_default().display().to_string();
    let mut chosen = viewer.current;
    egui::ComboBox::from_label("Scene").width(170.0).truncate().show_index(ui, &mut chosen, viewer.sources.len(), name);
    ui.label(&viewer.sources[viewer.current].scene.description);
    (chosen != viewer.current).then_some(Action::Open(chosen))
}

fn transport(ui: &mut egui::Ui, paused: bool) -> Option<Action> {
    let buttons = [
        (if paused { "Play" } else { "Pause" }, Action::TogglePause),
        ("Step", Action::Step),
        ("Reset", Action::Reset),
    ];
    let mut pressed = None;
    for (label, action) in buttons {
        if ui.add_sized([70.0, 24.0], egui::Button::new(label)).clicked() {
            pressed = Some(action);
        }
    }
    pressed
}

fn tools(ui: &mut egui::Ui, viewer: &mut Viewer) {
    ui.horizontal_wrapped(|ui| {
        Tool::ALL.into_iter().for_each(|(tool, label, _)| _ = ui.selectable_value(&mut viewer.tool, tool, label));
    });
    Tool::ALL.into_iter().filter(|&(tool, ..)| tool == viewer.tool).for_each(|(.., hint)| _ = ui.weak(hint));
    if viewer.tool == Tool::Throw {
        let label = |preset: Option<&str>| preset.unwrap_or("steel ball").replace('_', " ");
        egui::ComboBox::from_id_salt("thrown").selected_text(label(viewer.gear.preset)).show_ui(ui, |ui| {
            for preset in [None].into_iter().chain(Bounce::preset_names().map(Some)) {
                ui.selectable_value(&mut viewer.gear.preset, preset, label(preset));
            }
        });
    }
    viewer.driven.into_iter().for_each(|id| driving::tree(ui, &viewer.stage.world, id));
    if viewer.tool == Tool::Blast {
        let gear = &mut viewer.gear;
        ui.checkbox(&mut gear.is_by_radius, "By destruction radius");
        ui.add(match gear.is_by_radius {
            true => egui::Slider::new(&mut gear.radius, 2.0..=500.0).logarithmic(true).text("m"),
            false => egui::Slider::new(&mut gear.kilograms, 0.05..=5000.0).logarithmic(true).text("kg TNT"),
        });
    }
    let described = |overlay: &Overlay| Some((*overlay, overlay.to_possible_value()?));
    let overlays = Vec::from_iter(Overlay::value_variants().iter().filter_map(described));
    ui.horizontal_wrapped(|ui| {
        overlays
            .iter()
            .for_each(|(overlay, value)| _ = ui.selectable_value(&mut viewer.shot.overlay, *overlay, value.get_name()));
    });
    let chosen = overlays.iter().filter(|(overlay, _)| *overlay == viewer.shot.overlay);
    chosen.filter_map(|(_, value)| value.get_help()).for_each(|help| _ = ui.weak(help.to_string()));
    if matches!(viewer.shot.overlay, Overlay::Rooms | Overlay::Light) {
        ui.add(egui::DragValue::new(&mut viewer.shot.storey).prefix("Storey ").speed(0.05));
    }
    if !viewer.notice.is_empty() {
        ui.strong(&viewer.notice);
    }
}

fn counts(ui: &mut egui::Ui, viewer: &Viewer) {
    let world = &viewer.stage.world;
    let stats = world.stats();
    let while_playing = |text: String| if viewer.paused { "paused".to_owned() } else { text };
    let rows = [
        ("Step", world.step_count().to_string()),
        ("Bodies", world.body_count().to_string()),
        ("Elements", world.element_count().to_string()),
        ("Items", format!("{} ({} cubes)", world.item_count(), world.cubes().count())),
        ("In piles", format!("{:.0} kg", world.piled().iter().map(|own| own.milligrams).sum::<u64>() as f64 / 1e6)),
        ("Awake", stats.awake_bodies.to_string()),
        ("Contacts", format!("{} ({} awake)", stats.contacts, stats.awake_contacts)),
        ("Dispatches", stats.dispatches.to_string()),
        ("GPU memory", format!("{:.1} MiB", stats.memory as f64 / f64::from(1 << 20))),
        ("Frame", while_playing(format!("{:.1} ms", viewer.frame_time * 1e3))),
        ("Speed", while_playing(format!("{:.0}% of real time", viewer.pace * 100.0))),
    ];
    egui::Grid::new("counts").show(ui, |ui| {
        for (label, value) in rows {
            ui.label(label);
            ui.strong(value);
            ui.end_row();
        }
    });
}

fn stage_times(ui: &mut egui::Ui, stats: &Stats) {
    if stats.gpu_times.is_empty() {
        ui.label(if stats.step == 0 { "GPU time: no step yet" } else { "GPU time: unavailable" });
        return;
    }
    let total: f32 = stats.gpu_times.iter().map(|(_, time)| time.as_secs_f32()).sum();
    ui.label(format!("GPU time: {:.2} ms a step", total * 1e3));
    egui::Grid::new("stages").show(ui, |ui| {
        for (name, time) in &stats.gpu_times {
            ui.label(*name);
            let bar = egui::ProgressBar::new(time.as_secs_f32() / total).desired_width(130.0).corner_radius(2);
            ui.add(bar.text(format!("{:.2} ms", time.as_secs_f32() * 1e3)));
            ui.end_row();
        }
    });
}
