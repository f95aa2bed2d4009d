//! The 3D picture in the window, and the mouse on it.

use eframe::{egui, egui_wgpu::RenderState};
use riprap::{
    Gpu, World,
    glam::{UVec2, Vec2},
    wgpu::FilterMode,
};

use super::viewer::Action;
use crate::picture::{Painter, Quality, Shot};

/// Points of scrolling that halve the camera's distance.
const SCROLL_PER_HALVING: f32 = 250.0;

pub struct Viewport {
    pub painter: Painter,
    state: RenderState,
    texture: egui::TextureId,
}

fn to_glam(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

impl Viewport {
    pub fn new(state: RenderState, gpu: &Gpu) -> Self {
        let painter = Painter::new(gpu, if gpu.is_software() { Quality::QUICK } else { Quality::FINE }, UVec2::ONE);
        let texture =
            state.renderer.write().register_native_texture(&state.device, painter.picture(), FilterMode::Nearest);
        Self { painter, state, texture }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, world: &mut World, shot: &mut Shot) -> riprap::Result<Option<Action>> {
        let (area, mouse) = ui.allocate_exact_size(ui.available_size(), egui::Sense::click_and_drag());
        let size = to_glam(area.size()).max(Vec2::ONE);
        let orbit = &mut shot.orbit;
        if mouse.dragged_by(egui::PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            orbit.turn(to_glam(mouse.drag_delta()));
        } else {
            orbit.pan(to_glam(mouse.drag_delta()) / size.y);
        }
        if mouse.hovered() {
            orbit
                .zoom(ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL_PER_HALVING).exp2()));
        }

        if self.painter.resize((size * ui.pixels_per_point()).round().as_uvec2()) {
            let mut renderer = self.state.renderer.write();
            renderer.update_egui_texture_from_wgpu_texture(
                &self.state.device,
                self.painter.picture(),
                FilterMode::Nearest,
                self.texture,
            );
        }
        self.painter.draw(world, shot, false)?;
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        ui.painter().image(self.texture, area, whole, egui::Color32::WHITE);

        let ray = |clicked: egui::Pos2| {
            let across = to_glam(clicked - area.center()) / size * Vec2::new(2.0, -2.0);
            Action::Click((shot.orbit.rays(size.x / size.y) * across.extend(1.0)).normalize())
        };
        Ok(mouse.interact_pointer_pos().filter(|_| mouse.clicked()).map(ray))
    }
}
