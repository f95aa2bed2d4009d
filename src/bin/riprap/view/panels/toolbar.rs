//! The tools, and the settings of the one in hand.

use eframe::egui;
use riprap::Bounce;

use crate::view::{
    tools::{Tool, Toolbox},
    viewer::{Action, Viewer},
};

pub fn show(ui: &mut egui::Ui, viewer: &mut Viewer) -> Option<Action> {
    let (toolbox, mut taken) = (&mut viewer.toolbox, None);
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        for (tool, label, key, hint) in Tool::ALL {
            let button = egui::Button::new(label).shortcut_text(key.name()).selected(tool == toolbox.tool);
            taken = ui.add(button).on_hover_text(hint).clicked().then_some(tool).or(taken);
        }
    });
    ui.horizontal_wrapped(|ui| {
        Tool::ALL.into_iter().filter(|&(tool, ..)| tool == toolbox.tool).for_each(|(.., hint)| _ = ui.label(hint));
        options(ui, toolbox);
    });
    taken.map(Action::Take)
}

fn options(ui: &mut egui::Ui, toolbox: &mut Toolbox) {
    if toolbox.tool == Tool::Throw {
        for preset in [None].into_iter().chain(Bounce::preset_names().map(Some)) {
            ui.selectable_value(&mut toolbox.preset, preset, preset.unwrap_or("steel ball").replace('_', " "));
        }
    } else if toolbox.tool == Tool::Blast {
        ui.add(match toolbox.is_by_radius {
            true => egui::Slider::new(&mut toolbox.radius, 2.0..=500.0).logarithmic(true).text("m"),
            false => egui::Slider::new(&mut toolbox.kilograms, 0.05..=5000.0).logarithmic(true).text("kg TNT"),
        });
        ui.checkbox(&mut toolbox.is_by_radius, "By destruction radius");
    }
}
