//! Draws items and dust, which the engine writes to a buffer of their own.

use std::ops::Range;

use riprap::{Result, World, glam::Vec3, wgpu};

use super::{
    batches::{Instance, MeshBatches},
    finish::Finish,
    marks::{self, Mark, UNTINTED},
    meshes::Outline,
    pipelines::Pipelines,
};

/// Marks a slot as an item's; see `instance_of` in `shaders/viewer/surface.wgsl`.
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
        let specks = world.speck_buffer(blend)?;
        let device = world.gpu().device();
        if self.view_group.as_ref().is_none_or(|(generation, _)| *generation != specks.generation) {
            self.view_group = Some((specks.generation, pipelines.view_group(device, &specks.buffer)));
        }
        self.dust = specks.dust;
        if self.revision.replace(world.item_revision()) != Some(world.item_revision()) {
            let instance =
                |slot: u32| Instance { slot: slot | ITEM_SLOT, tint: UNTINTED, finish: Finish::Plain as u32 };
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
            marks.extend(marks::edges(half, Vec3::Y * height, LINE, tint).map(|edge| edge.following(cube.collider)));
        }
    }
    marks
}
