//! Play and pause, slow motion, and the timeline.

use eframe::egui;

use crate::view::viewer::{Action, Viewer};

/// What the timeline leaves for its number, in points.
const NUMBER_WIDTH: f32 = 110.0;

pub fn show(ui: &mut egui::Ui, viewer: &mut Viewer) -> Option<Action> {
    let (playback, mut asked) = (&viewer.playback, None);
    let (span, mut step) = (playback.span(), playback.position());
    let buttons = [
        (if playback.is_paused { "Play" } else { "Pause" }, "Space", Action::TogglePause),
        ("Back", "P", Action::Back(1)),
        ("Step", "N", Action::Step),
        ("Reset", "R", Action::Reset),
    ];
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let (width, end) = ((ui.available_width() - NUMBER_WIDTH).max(40.0), span.end.max(span.start + 1));
        ui.spacing_mut().slider_width = width;
        let slider =
            ui.add(egui::Slider::new(&mut step, span.start..=end).smart_aim(false).trailing_fill(true).text("step"));
        // A slider overlooks a click that begins and ends within one frame.
        let tap = ui.input(|input| {
            input.pointer.interact_pos().filter(|_| input.pointer.primary_pressed() && input.pointer.primary_released())
        });
        let share = tap.filter(|_| slider.contains_pointer()).map(|point| (point.x - slider.rect.left()) / width);
        let tapped = share
            .filter(|&share| share <= 1.0)
            .map(|share| span.start + (share * (end - span.start) as f32).round() as u64);
        asked = tapped.or(slider.changed().then_some(step)).map(Action::Seek);
    });
    ui.horizontal_wrapped(|ui| {
        for (label, key, action) in buttons {
            let button = egui::Button::new(label)
                .shortcut_text(key)
                .min_size(egui::vec2(if key == "Space" { 90.0 } else { 0.0 }, 0.0));
            asked = ui.add(button).clicked().then_some(action).or(asked.take());
        }
        ui.add(egui::Slider::new(&mut viewer.speed, 0.02..=1.0).logarithmic(true).text("Speed"));
        ui.separator();
        let stats = playback.stage.world.stats();
        ui.label(format!("{} awake", stats.awake_bodies));
        if !playback.is_paused {
            ui.label(format!("{:.0} ms a frame, {:.0}% of real time", 1e3 * viewer.frame_time, 100.0 * viewer.pace));
        }
        if playback.stage.is_replaying() {
            ui.colored_label(ui.visuals().warn_fg_color, "Replaying. A change drops what comes after it.");
        }
    });
    asked
}
