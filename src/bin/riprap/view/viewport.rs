//! The 3D picture in the window, and the mouse on it.

use eframe::egui::{self, PointerButton};
use riprap::{
    Gpu, Result, World,
    glam::{UVec2, Vec2},
};

use super::tools::Ray;
use crate::picture::{Orbit, Painter, Quality, Shot};

/// Points of scrolling that halve the camera's distance.
const SCROLL_PER_HALVING: f32 = 250.0;
/// A quick picture is stretched from no more than these, however large or fine the screen is.
const MOST_QUICK_PIXELS: f32 = 400_000.0;

pub struct Viewport {
    pub painter: Painter,
    /// Under which the window knows the painter's picture.
    pub texture: egui::TextureId,
    /// Where it was last shown.
    pub area: egui::Rect,
}

fn to_glam(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

impl Viewport {
    pub fn new(gpu: &Gpu) -> Self {
        let painter = Painter::new(gpu, Quality::live_on(gpu), UVec2::ONE);
        Self { painter, texture: egui::TextureId::default(), area: egui::Rect::ZERO }
    }

    fn size(&self) -> Vec2 {
        to_glam(self.area.size()).max(Vec2::ONE)
    }

    /// Takes all the room that is left.
    pub fn place(&mut self, ui: &mut egui::Ui) -> egui::Response {
        let (area, mouse) =
            ui.allocate_exact_size(ui.available_size().max(egui::Vec2::ZERO), egui::Sense::click_and_drag());
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        ui.painter().image(self.texture, area, whole, egui::Color32::WHITE);
        self.area = area;
        mouse
    }

    pub fn ray_through(&self, orbit: &Orbit, point: egui::Pos2) -> Ray {
        let size = self.size();
        let across = to_glam(point - self.area.center()) / size * Vec2::new(2.0, -2.0);
        Ray { origin: orbit.eye(), direction: (orbit.rays(size.x / size.y) * across.extend(1.0)).normalize() }
    }

    /// Says whether the camera has moved.
    pub fn move_camera(&self, ui: &egui::Ui, mouse: &egui::Response, orbit: &mut Orbit) -> bool {
        let drag = to_glam(mouse.drag_delta());
        if mouse.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            orbit.turn(drag);
        } else {
            orbit.pan(drag / self.size().y);
        }
        let wheel = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL_PER_HALVING).exp2());
        let zoom = if mouse.hovered() { wheel } else { 1.0 };
        orbit.zoom(zoom);
        drag != Vec2::ZERO || zoom != 1.0
    }

    pub fn draw(&mut self, world: &mut World, shot: &Shot, pixels_per_point: f32) -> Result<()> {
        let most = if self.painter.quality() == Quality::QUICK { MOST_QUICK_PIXELS } else { f32::MAX };
        let scale = pixels_per_point.min((most / self.size().element_product()).sqrt());
        self.painter.resize((self.size() * scale).round().as_uvec2());
        self.painter.draw(world, shot, false)
    }
}
