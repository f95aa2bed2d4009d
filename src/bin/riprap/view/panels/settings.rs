//! The settings that can be changed while the world runs.

use eframe::egui;
use riprap::Settings;

use super::nature::{self, slider};
use crate::{
    picture::Quality,
    view::viewer::{Action, Viewer},
};

pub fn show(ui: &mut egui::Ui, viewer: &mut Viewer) -> Option<Action> {
    let world = &viewer.playback.stage.world;
    ui.strong("World");
    let set = edit(ui, *world.settings(), &mut viewer.playback.wave_budget);
    ui.separator();
    ui.strong("Weather");
    let blown = nature::weather(ui, world.wind());
    ui.separator();
    ui.strong("Water");
    let flooded = nature::waters(ui, world);
    ui.separator();
    let mut is_fine = viewer.viewport.painter.quality() == Quality::FINE;
    let is_switched = ui.checkbox(&mut is_fine, "Anti-aliasing and soft shadows").changed();
    let painted = is_switched.then_some(Action::SetQuality(if is_fine { Quality::FINE } else { Quality::QUICK }));
    set.or(blown).or(flooded).or(painted)
}

fn budget(ui: &mut egui::Ui, value: &mut u32, range: std::ops::RangeInclusive<u32>, label: &str) {
    ui.add(egui::Slider::new(value, range).logarithmic(true).clamping(egui::SliderClamping::Edits).text(label));
}

fn edit(ui: &mut egui::Ui, old: Settings, wave_budget: &mut u32) -> Option<Action> {
    let mut new = old;
    slider(ui, &mut new.gravity.y, -30.0..=0.0, "Gravity, m/s²");
    slider(ui, &mut new.hz, 20.0..=240.0, "Steps a second");
    let mut substeps = new.substeps.unwrap_or(0);
    let label = |count: f64, _| if count == 0.0 { "auto".to_owned() } else { count.to_string() };
    ui.add(egui::Slider::new(&mut substeps, 0..=32).custom_formatter(label).text("Substeps"));
    new.substeps = Some(substeps).filter(|&count| count > 0);
    ui.checkbox(&mut new.sleep, "Bodies sleep");
    ui.checkbox(&mut new.piles, "Debris piles up");
    slider(ui, &mut new.pile_delay, 0.0..=10.0, "Pile delay, s");
    budget(ui, &mut new.statics_budget, 1..=10_000, "Statics budget");
    budget(ui, wave_budget, 10_000..=100_000_000, "Wave budget");
    budget(ui, &mut new.dust_budget, 0..=1_000_000, "Dust budget");
    (new != old).then(|| Action::change(move |world| world.set_settings(new)))
}
