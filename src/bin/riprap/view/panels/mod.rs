//! Everything in the window but the picture.

pub mod events;
mod files;
mod inspector;
mod menu;
mod nature;
mod plots;
mod settings;
mod toolbar;
mod transport;

use eframe::egui::{self, Key};

use self::files::Chooser;
use super::{
    tools::Tool,
    viewer::{Action, Viewer},
};

/// Steps that a key goes back by.
const REWIND: u64 = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Inspect,
    Events,
    Plots,
    Settings,
}

#[derive(Default)]
pub struct Panels {
    /// Without one, the side panel is shut.
    pub tab: Option<Tab>,
    chooser: Option<Chooser>,
}

fn table(ui: &mut egui::Ui, id: &str, rows: &[(&str, String)]) {
    egui::Grid::new(id).num_columns(2).show(ui, |ui| {
        for (label, value) in rows {
            ui.label(*label);
            ui.add(egui::Label::new(egui::RichText::new(value).strong()).wrap());
            ui.end_row();
        }
    });
}

fn shortcut(key: Key) -> Option<Action> {
    Some(match key {
        Key::Space => Action::TogglePause,
        Key::N => Action::Step,
        Key::P => Action::Back(1),
        Key::Backspace => Action::Back(REWIND),
        Key::R => Action::Reset,
        Key::F => Action::Frame,
        Key::Escape => Action::Select(None),
        _ => Action::Take(Tool::ALL.into_iter().find(|(_, _, own, _)| *own == key)?.0),
    })
}

/// Each press counts, in its order, however long the frame took. A key that is held acts once a frame.
fn shortcuts(input: &egui::InputState) -> Vec<Action> {
    let mut has_repeated = false;
    let action = |event: &egui::Event| match event {
        egui::Event::Key { repeat: true, .. } if std::mem::replace(&mut has_repeated, true) => None,
        egui::Event::Key { key, pressed: true, modifiers, .. } if !modifiers.command => shortcut(*key),
        _ => None,
    };
    input.events.iter().filter_map(action).collect()
}

/// Returns what the user has asked for, by them, by a key, or by dropping a file.
pub fn show(ui: &mut egui::Ui, viewer: &mut Viewer) -> Vec<Action> {
    let is_typing = ui.ctx().text_edit_focused() || viewer.panels.chooser.is_some();
    let mut actions = if is_typing { Vec::new() } else { ui.input(shortcuts) };
    actions.extend(ui.input(|input| input.raw.dropped_files.last().map(|file| Action::Open(file.path().to_owned()))));
    egui::Panel::top("bars").show(ui, |ui| {
        actions.extend(menu::show(ui, viewer));
        actions.extend(toolbar::show(ui, viewer));
    });
    egui::Panel::bottom("transport").show(ui, |ui| actions.extend(transport::show(ui, viewer)));
    if let Some(tab) = viewer.panels.tab {
        egui::Panel::right("side")
            .default_size(310.0)
            .min_size(220.0)
            .show(ui, |ui| actions.extend(side(ui, viewer, tab)));
    }
    actions.extend(files::show(ui.ctx(), &mut viewer.panels.chooser));
    actions
}

fn side(ui: &mut egui::Ui, viewer: &mut Viewer, tab: Tab) -> Option<Action> {
    ui.add_space(6.0);
    let scrolling = egui::ScrollArea::vertical().auto_shrink(false).id_salt(tab as u8);
    match tab {
        Tab::Events => viewer.playback.log.show(ui, viewer.playback.stage.world.step_count()),
        Tab::Inspect => {
            scrolling.show(ui, |ui| inspector::show(ui, &viewer.playback.stage.world, viewer.inspection.as_ref())).inner
        }
        Tab::Settings => scrolling.show(ui, |ui| settings::show(ui, viewer)).inner,
        Tab::Plots => {
            scrolling.show(ui, |ui| plots::show(ui, viewer));
            None
        }
    }
}

/// Over the picture: what to try, and what has gone wrong.
pub fn captions(ui: &egui::Ui, viewer: &mut Viewer) {
    let area = viewer.viewport.area.shrink(8.0);
    let frame = egui::Frame::new().fill(egui::Color32::from_black_alpha(170)).corner_radius(4).inner_margin(6);
    let description = viewer.playback.source.scene().map_or("", |scene| &scene.description);
    let lines = [description, viewer.playback.stage.divergence().unwrap_or_default(), &viewer.notice];
    let corner = egui::Area::new(egui::Id::unique("captions")).fixed_pos(area.min).order(egui::Order::Background);
    corner.interactable(viewer.error.is_some()).show(ui.ctx(), |ui| {
        ui.set_max_width(area.width().max(100.0));
        for line in lines.into_iter().filter(|line| !line.is_empty()) {
            frame.show(ui, |ui| {
                ui.add(egui::Label::new(egui::RichText::new(line).color(egui::Color32::WHITE)).selectable(false))
            });
        }
        viewer.error.take_if(|error| {
            let contents = |ui: &mut egui::Ui| {
                ui.colored_label(egui::Color32::WHITE, &*error);
                ui.button("Dismiss").clicked()
            };
            frame.fill(egui::Color32::from_rgb(140, 30, 25)).show(ui, contents).inner
        });
    });
}
