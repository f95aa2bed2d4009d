//! Drives a vehicle from the keyboard, follows it with the camera, and shows what it carries.

use eframe::egui::{self, Key};
use riprap::{Controls, Query, Result, VehicleInfo, World, glam::Vec3};

use crate::picture::Orbit;

/// The keys that are down, and those that have just been pressed.
#[derive(Default)]
pub struct Keys {
    controls: Controls,
    loads: bool,
    unloads: bool,
}

impl Keys {
    pub fn of(input: &egui::InputState) -> Self {
        let down = |keys: [Key; 2]| f32::from(keys.into_iter().any(|key| input.key_down(key)));
        let controls = Controls {
            throttle: down([Key::W, Key::ArrowUp]) - down([Key::S, Key::ArrowDown]),
            brake: down([Key::B, Key::X]),
            steer: down([Key::D, Key::ArrowRight]) - down([Key::A, Key::ArrowLeft]),
        };
        Self { controls, loads: input.key_pressed(Key::L), unloads: input.key_pressed(Key::U) }
    }
}

/// The outermost carrier of the vehicle that a ray from the eye meets.
pub fn pick(world: &mut World, orbit: &Orbit, direction: Vec3) -> Result<Option<u64>> {
    let hit = world.query_blocking(&[Query::ray(orbit.eye(), direction)])?.concat().pop();
    Ok(hit.and_then(|hit| world.vehicle(world.id(hit.body).ok()?)).map(|vehicle| vehicle.id))
}

/// `elapsed` is the frame's time, in s.
pub fn drive(world: &mut World, id: u64, keys: &Keys, orbit: &mut Orbit, elapsed: f32) -> Result<()> {
    let Some(vehicle) = world.vehicle(id).filter(|own| own.carried_by.is_none()) else { return Ok(()) };
    let state = world.body_blocking(vehicle.body)?;
    orbit.chase(state.position, state.rotation * Vec3::X, elapsed);
    world.drive(id, keys.controls)?;
    if keys.loads {
        let others = world.bodies_blocking()?.into_iter().filter(|own| own.id != id && own.carried_by.is_none());
        let nearest = others
            .filter(|own| world.vehicle(own.id).is_some())
            .min_by_key(|own| own.position.distance(state.position).to_bits());
        nearest.map_or(Ok(()), |cargo| world.load_blocking(id, cargo.id))?;
    }
    vehicle.cargo.last().filter(|_| keys.unloads).map_or(Ok(()), |&cargo| world.unload_blocking(cargo))
}

/// A vehicle's masses and a map of its parts' health, and under that the same for its cargo.
pub fn tree(ui: &mut egui::Ui, world: &World, id: u64) {
    let Some(vehicle) = world.vehicle(id) else { return };
    let name = if vehicle.data.is_empty() {
        format!("Vehicle {}", id & u64::from(u32::MAX))
    } else {
        vehicle.data.to_string()
    };
    ui.label(format!("{name}: {:.0} kg, laden {:.0}", vehicle.own_mass, vehicle.mass));
    health_map(ui, &vehicle);
    ui.indent(id, |ui| vehicle.cargo.iter().for_each(|&cargo| tree(ui, world, cargo)));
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
