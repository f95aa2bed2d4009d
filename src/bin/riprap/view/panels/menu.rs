//! The menus, the choice of overlay, and the side panel's tabs.

use std::sync::LazyLock;

use clap::ValueEnum;
use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};
use riprap::scene::Scene;

use super::{
    Tab,
    files::{Chooser, Purpose},
};
use crate::{
    picture::Overlay,
    view::viewer::{Action, Viewer},
};

/// The built-in scenes, each with what to try.
static GALLERY: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
    Scene::built_in_names().filter_map(|name| Some((name, Scene::built_in(name)?.description))).collect()
});

const FILE_COMMANDS: [(Purpose, Key); 3] =
    [(Purpose::Open, Key::O), (Purpose::Save, Key::S), (Purpose::Record, Key::E)];
const TABS: [(Tab, &str); 4] =
    [(Tab::Inspect, "Inspect"), (Tab::Events, "Events"), (Tab::Plots, "Plots"), (Tab::Settings, "Settings")];
const HELP: [(&str, &str); 7] = [
    ("Drag", "Orbit"),
    ("Right drag, or shift and drag", "Pan"),
    ("Scroll", "Zoom"),
    ("F", "Look at the selection, or rejoin the scene's camera"),
    ("Escape", "Select nothing"),
    ("Backspace", "Go back 60 steps"),
    ("Drop a file", "Open it"),
];

pub fn show(ui: &mut egui::Ui, viewer: &mut Viewer) -> Option<Action> {
    let shortcut = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
    let typed =
        FILE_COMMANDS.into_iter().find(|&(_, key)| ui.input_mut(|input| input.consume_shortcut(&shortcut(key))));
    let (mut purpose, mut opened) = (typed.map(|(purpose, _)| purpose), None);
    ui.horizontal_wrapped(|ui| {
        ui.menu_button("File", |ui| {
            for (own, key) in FILE_COMMANDS {
                let button = egui::Button::new(own.title()).shortcut_text(ui.ctx().format_shortcut(&shortcut(key)));
                purpose = ui.add(button).clicked().then_some(own).or(purpose);
            }
        });
        ui.menu_button("Scenes", |ui| opened = gallery(ui));
        ui.menu_button("Help", help);
        ui.separator();
        overlays(ui, viewer);
        ui.separator();
        for (tab, label) in TABS {
            let is_open = viewer.panels.tab == Some(tab);
            if ui.selectable_label(is_open, label).clicked() {
                viewer.panels.tab = (!is_open).then_some(tab);
            }
        }
    });
    purpose
        .into_iter()
        .for_each(|purpose| viewer.panels.chooser = Some(Chooser::new(purpose, &viewer.playback.source.name)));
    opened
}

fn help(ui: &mut egui::Ui) {
    egui::Grid::new("help").show(ui, |ui| {
        for (input, does) in HELP {
            ui.add(egui::Label::new(input).extend());
            ui.add(egui::Label::new(egui::RichText::new(does).strong()).extend());
            ui.end_row();
        }
    });
}

fn gallery(ui: &mut egui::Ui) -> Option<Action> {
    let mut opened = None;
    let rows = |ui: &mut egui::Ui| {
        for (name, description) in GALLERY.iter() {
            opened = ui.button(*name).clicked().then(|| Action::Open(name.into())).or(opened.take());
            ui.add(egui::Label::new(description).extend());
            ui.end_row();
        }
    };
    ui.set_max_width(900.0);
    egui::ScrollArea::both().show(ui, |ui| egui::Grid::new("gallery").show(ui, rows));
    opened
}

fn overlays(ui: &mut egui::Ui, viewer: &mut Viewer) {
    ui.label("Show");
    for (overlay, value) in Overlay::value_variants().iter().filter_map(|own| Some((*own, own.to_possible_value()?))) {
        let help = value.get_help().map(ToString::to_string).unwrap_or_default();
        if ui.selectable_value(&mut viewer.shot.overlay, overlay, value.get_name()).on_hover_text(&help).clicked() {
            viewer.notice = if overlay == Overlay::Materials { String::new() } else { help };
        }
    }
    if matches!(viewer.shot.overlay, Overlay::Rooms | Overlay::Light) {
        ui.add(egui::DragValue::new(&mut viewer.shot.storey).prefix("Storey ").speed(0.05));
    }
}
