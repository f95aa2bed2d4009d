//! Shows what is selected.

use eframe::egui;
use riprap::{VehicleInfo, World};

use crate::view::{
    selection::{Inspection, Selection, name_of},
    viewer::Action,
};

/// The rest of a list is only counted.
const MOST_LINKS: usize = 60;

pub fn show(ui: &mut egui::Ui, world: &World, inspection: Option<&Inspection>) -> Option<Action> {
    let Some(inspection) = inspection else {
        ui.weak("Click something with Select, or a line of the events.");
        return None;
    };
    ui.heading(&inspection.title);
    let mut action = ui.horizontal(|ui| buttons(ui, world, inspection)).inner;
    super::table(ui, "facts", &inspection.facts);
    if let Selection::Thing(id) = inspection.of {
        action = action.or(tree(ui, world, id));
    }
    for (heading, links) in inspection.links.iter().filter(|(_, links)| !links.is_empty()) {
        ui.separator();
        ui.strong(*heading);
        for (label, target) in links.iter().take(MOST_LINKS) {
            action = action.or(ui.link(label).clicked().then_some(Action::Select(Some(*target))));
        }
        if links.len() > MOST_LINKS {
            ui.weak(format!("and {} more", links.len() - MOST_LINKS));
        }
    }
    action
}

fn buttons(ui: &mut egui::Ui, world: &World, inspection: &Inspection) -> Option<Action> {
    let framed = ui.button("Look at it").clicked().then_some(Action::Frame);
    let Selection::Thing(id) = inspection.of else { return framed };
    let Some(is_open) = world.element(id).and_then(|element| element.open) else { return framed };
    let is_swung = ui.button(if is_open { "Shut the door" } else { "Open the door" }).clicked();
    framed.or(is_swung.then(|| Action::change(move |world| world.set_door(id, !is_open))))
}

/// A vehicle's masses and a map of its parts' health, and under that the same for its cargo.
fn tree(ui: &mut egui::Ui, world: &World, id: u64) -> Option<Action> {
    let vehicle = world.vehicle(id)?;
    let name = if vehicle.data.is_empty() { name_of(id) } else { vehicle.data.to_string() };
    let is_clicked = ui.link(format!("{name}: {:.0} kg, laden {:.0}", vehicle.own_mass, vehicle.mass)).clicked();
    health_map(ui, &vehicle);
    let below = ui.indent(id, |ui| vehicle.cargo.iter().fold(None, |found, &cargo| tree(ui, world, cargo).or(found)));
    below.inner.or(is_clicked.then_some(Action::Select(Some(Selection::Thing(id)))))
}

fn health_map(ui: &mut egui::Ui, vehicle: &VehicleInfo) {
    const SQUARE: f32 = 10.0;
    let places =
        Vec::from_iter(vehicle.parts.iter().map(|part| egui::pos2(part.cell[0] as f32, part.cell[1] as f32) * SQUARE));
    let bounds = egui::Rect::from_points(&places);
    let (area, _) = ui.allocate_exact_size(bounds.size() + egui::Vec2::splat(SQUARE), egui::Sense::hover());
    for (part, place) in vehicle.parts.iter().zip(places) {
        let color =
            egui::Color32::from_rgb(230, 45, 35).lerp_to_gamma(egui::Color32::from_rgb(110, 205, 80), part.health);
        ui.painter().rect_filled(
            egui::Rect::from_min_size(area.min + (place - bounds.min), egui::Vec2::splat(SQUARE - 1.0)),
            0,
            color,
        );
    }
}
