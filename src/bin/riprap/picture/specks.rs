//! Draws items and dust, which the engine writes to a buffer of their own.

use std::ops::Range;

use riprap::{
    Result, World,
    glam::{Quat, Vec3},
    wgpu,
};

use super::{
    batches::{Instance, MeshBatches},
    meshes::Outline,
    overlay::{Mark, UNTINTED},
    pipelines::Pipelines,
};

/// Marks a slot as an item's; see `instance_of` in `shaders/viewer/scene.wgsl`.
const ITEM_SLOT: u32 = 1 << 31;
/// Half the width of a cube's outline, in m.
const LINE: f32 = 0.015;

#[derive(Default)]
pub struct Specks {
    pub items: MeshBatches,
    revision: Option<u64>,
    /// The view's bind group, with the generation of the buffer that it binds.
    pub view_group: Option<(u64, wgpu::BindGroup)>,
    pub dust: Range<u32>,
}

impl Specks {
    pub fn update(&mut self, world: &mut World, blend: f32, pipelines: &Pipelines) -> Result<()> {
        let specks = world.draw_specks(blend)?;
        let device = world.gpu().device();
        if self.view_group.as_ref().is_none_or(|(generation, _)| *generation != specks.generation) {
            self.view_group = Some((specks.generation, pipelines.view_group(device, &specks.buffer)));
        }
        self.dust = specks.dust;
        if self.revision.replace(world.item_revision()) != Some(world.item_revision()) {
            let instance = |slot: u32| Instance { slot: slot | ITEM_SLOT, tint: UNTINTED };
            self.items
                .fill(device, world.visible_items().map(|item| (Outline::of_shape(item.shape), instance(item.slot))));
        }
        Ok(())
    }
}

/// The edges of each cube's solid part, and the square of its tiles.
pub fn cube_marks(world: &World) -> Vec<Mark> {
    let mut marks = Vec::new();
    for cube in world.cubes() {
        let side = cube.tiles as f32 * world.settings().tile / 2.0;
        let square = (Vec3::new(side, 0.0, side), -cube.half_extents.y, [70, 210, 255, 255]);
        for (half, height, tint) in [(cube.half_extents, 0.0, [255, 200, 40, 255]), square] {
            for (axis, corner) in
                (0..3).filter(|&axis| half[axis] > 0.0).flat_map(|axis| (0..4).map(move |corner| (axis, corner)))
            {
                let side = |step: usize| Vec3::AXES[(axis + step) % 3] * if corner & step == 0 { -1.0 } else { 1.0 };
                let position = half * (side(1) + side(2)) + Vec3::Y * height;
                let edge = Mark::in_world(position, Quat::IDENTITY, half * Vec3::AXES[axis] + LINE, tint);
                marks.push(edge.following(cube.collider));
            }
        }
    }
    marks
}
