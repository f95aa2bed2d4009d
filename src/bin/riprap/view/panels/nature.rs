//! The controls for weather and water.

use std::ops::RangeInclusive;

use eframe::egui;
use riprap::{
    Quake, WaterDef, Wind, World,
    glam::{Vec2, Vec3, Vec3Swizzles},
};

use crate::view::viewer::Action;

/// Says whether it was moved. A scene's own value may lie outside the range.
pub fn slider(ui: &mut egui::Ui, value: &mut f32, range: RangeInclusive<f32>, label: &str) -> bool {
    ui.spacing_mut().slider_width = 72.0;
    ui.add(egui::Slider::new(value, range).clamping(egui::SliderClamping::Edits).text(label)).changed()
}

fn heading(ui: &mut egui::Ui, along: &mut Vec2) -> bool {
    let mut degrees = along.to_angle().to_degrees();
    let is_moved = slider(ui, &mut degrees, -180.0..=180.0, "Heading");
    *along = if is_moved { Vec2::from_angle(degrees.to_radians()) * along.length() } else { *along };
    is_moved
}

/// A speed and a heading for the level part of a velocity.
fn flow(ui: &mut egui::Ui, velocity: &mut Vec3, fastest: f32, label: &str) -> bool {
    let (mut level, mut speed) = (velocity.xz(), velocity.xz().length());
    if slider(ui, &mut speed, 0.0..=fastest, label) {
        level = level.normalize_or(Vec2::X) * speed;
    }
    heading(ui, &mut level);
    std::mem::replace(velocity, velocity.with_xz(level)) != *velocity
}

pub fn weather(ui: &mut egui::Ui, mut wind: Wind) -> Option<Action> {
    let is_changed = flow(ui, &mut wind.velocity, 60.0, "Wind, m/s")
        | slider(ui, &mut wind.gusts, 0.0..=1.0, "Gusts")
        | slider(ui, &mut wind.swirl, 0.0..=1.0, "Swirl");
    ui.button("Quake")
        .clicked()
        .then(|| Action::change(|world| world.shake(Quake::default())))
        .or(is_changed.then(|| Action::change(move |world| world.set_wind(wind))))
}

pub fn waters(ui: &mut egui::Ui, world: &World) -> Option<Action> {
    if world.waters().next().is_none() {
        return ui.button("Flood").clicked().then(|| Action::change(|world| world.set_water(WaterDef::at_level(1.0))));
    }
    world.waters().filter_map(|def| ui.push_id(def.id, |ui| water(ui, def)).inner).last()
}

fn water(ui: &mut egui::Ui, mut def: WaterDef) -> Option<Action> {
    let is_changed = slider(ui, &mut def.level, -10.0..=10.0, "Level, m")
        | slider(ui, &mut def.waves.height, 0.0..=4.0, "Waves, m")
        | slider(ui, &mut def.waves.length, 1.0..=60.0, "Length, m")
        | heading(ui, &mut def.waves.direction)
        | flow(ui, &mut def.current, 5.0, "Current, m/s");
    let drained = ui.button("Drain").clicked().then(|| Action::change(move |world| world.remove_water(def.id)));
    drained.or(is_changed.then(|| Action::change(move |world| world.set_water(def))))
}
