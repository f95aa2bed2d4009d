//! Draws the waters, and where they bear what floats.

use riprap::{Result, World, glam::Quat, glam::Vec3, wgpu};

use super::marks::Mark;

/// Squares along a side of a surface's mesh: `SQUARES` in `shaders/viewer/water.wgsl`.
const SQUARES: u32 = 160;

#[derive(Default)]
pub struct Surfaces {
    /// With the generation of the buffers that it binds.
    group: Option<(u64, wgpu::BindGroup)>,
    count: u32,
}

impl Surfaces {
    pub fn update(&mut self, world: &mut World) {
        let buffers = world.water_buffers();
        self.count = world.waters().count() as u32;
        if self.group.as_ref().is_none_or(|(generation, _)| *generation != buffers.generation) {
            self.group = Some((buffers.generation, buffers.bind_group(world.gpu().device())));
        }
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass) {
        pass.set_bind_group(3, self.group.as_ref().map(|(_, group)| group), &[]);
    }

    /// One strip of triangles for each water.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.draw(0..SQUARES * (2 * SQUARES + 4), 0..self.count);
    }
}

/// A post up from each centre of buoyancy, and a longer, thinner one up from the centre of mass.
pub fn buoyancy_marks(world: &mut World) -> Result<Vec<Mark>> {
    let mut marks = Vec::new();
    for borne in world.buoyancy_blocking()? {
        let size = borne.volume.cbrt().max(0.15);
        let posts =
            [(borne.centre, 0.05, 1.3, [255, 210, 40, 255]), (borne.centre_of_mass, 0.025, 1.6, [230, 45, 35, 255])];
        for (foot, width, height, tint) in posts {
            let half = Vec3::new(width, 0.0, width) * size.min(1.5) + Vec3::Y * (size * height / 2.0);
            marks.push(Mark::in_world(foot + Vec3::Y * half.y, Quat::IDENTITY, half, tint));
        }
    }
    Ok(marks)
}
