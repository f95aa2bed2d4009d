//! Draws a world straight from the engine's buffers. The viewer and `render` share it.

mod batches;
mod camera;
mod contacts;
mod finish;
mod marks;
mod meshes;
mod overlay;
mod pipelines;
mod specks;
mod water;
mod waves;

use bytemuck::{Pod, Zeroable};
use riprap::{
    Gpu, World,
    glam::{Mat3A, Mat4, UVec2, Vec3, camera::rh},
    scene::Camera,
    wgpu,
};

use self::{
    batches::{Batches, MarkBatch},
    meshes::Mesh,
    overlay::Surveyor,
    pipelines::Pipelines,
    specks::Specks,
    water::Surfaces,
    waves::WaveMarks,
};
pub use self::{
    camera::Orbit,
    marks::{Mark, edges},
    overlay::Overlay,
};

/// The shader encodes sRGB itself, which is what egui and image files expect.
const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const TO_SUN: Vec3 = Vec3::new(-0.58, 0.6, 0.55);

/// `View` in `shaders/viewer/view.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct View {
    world_to_clip: Mat4,
    world_to_shadow: Mat4,
    rays: Mat3A,
    eye: Vec3,
    blend: f32,
    to_sun: Vec3,
    shadow_texel: f32,
    haze: f32,
    tint_sleepers: f32,
    focus: [f32; 2],
    time: f32,
    shadow_taps: u32,
    padding: [u32; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Quality {
    samples: u32,
    shadow_size: u32,
    shadow_taps: u32,
}

impl Quality {
    pub const FINE: Self = Self { samples: 4, shadow_size: 4096, shadow_taps: 16 };
    /// For a live view on a software adapter.
    pub const QUICK: Self = Self { samples: 1, shadow_size: 1024, shadow_taps: 3 };

    pub fn live_on(gpu: &Gpu) -> Self {
        if gpu.is_software() { Self::QUICK } else { Self::FINE }
    }
}

/// What to show.
pub struct Shot {
    pub orbit: Orbit,
    /// From the previous step's poses, at 0, to the current ones.
    pub blend: f32,
    pub overlay: Overlay,
    /// The one whose rooms or light are shown.
    pub storey: i32,
    /// Marks that show through everything.
    pub pins: Vec<Mark>,
}

impl Shot {
    pub fn through(camera: Camera) -> Self {
        Self { orbit: Orbit::looking(camera), blend: 1.0, overlay: Overlay::Materials, storey: 0, pins: Vec::new() }
    }
}

pub struct Painter {
    gpu: Gpu,
    quality: Quality,
    pipelines: Pipelines,
    batches: Batches,
    marks: MarkBatch,
    pins: MarkBatch,
    shells: MarkBatch,
    specks: Specks,
    surveyor: Surveyor,
    waves: WaveMarks,
    water: Surfaces,
    size: UVec2,
    picture: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

fn texture(gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat, samples: u32) -> wgpu::TextureView {
    let readable = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
    let descriptor = wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT
            | if samples == 1 { readable } else { wgpu::TextureUsages::empty() },
        view_formats: &[],
    };
    gpu.device().create_texture(&descriptor).create_view(&Default::default())
}

fn depth_attachment(view: &wgpu::TextureView, far: f32) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(far), store: wgpu::StoreOp::Store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}

impl Painter {
    pub fn new(gpu: &Gpu, quality: Quality, size: UVec2) -> Self {
        let unsized_texture = texture(gpu, UVec2::ONE, COLOR_FORMAT, 1);
        let mut painter = Self {
            gpu: gpu.clone(),
            quality,
            pipelines: Pipelines::new(gpu, quality),
            batches: Batches::default(),
            marks: MarkBatch::new(gpu.device(), &Mesh::cube()),
            pins: MarkBatch::new(gpu.device(), &Mesh::cube()),
            shells: MarkBatch::new(gpu.device(), &Mesh::round()),
            specks: Specks::default(),
            surveyor: Surveyor::default(),
            waves: WaveMarks::default(),
            water: Surfaces::default(),
            size: UVec2::ZERO,
            picture: unsized_texture.clone(),
            multisampled: None,
            depth: unsized_texture,
        };
        painter.resize(size);
        painter
    }

    pub fn resize(&mut self, size: UVec2) {
        let size = size.clamp(UVec2::ONE, UVec2::splat(self.gpu.device().limits().max_texture_dimension_2d));
        if std::mem::replace(&mut self.size, size) != size {
            let samples = self.quality.samples;
            self.picture = texture(&self.gpu, size, COLOR_FORMAT, 1);
            self.multisampled = (samples > 1).then(|| texture(&self.gpu, size, COLOR_FORMAT, samples));
            self.depth = texture(&self.gpu, size, DEPTH_FORMAT, samples);
        }
    }

    pub fn quality(&self) -> Quality {
        self.quality
    }

    pub fn picture(&self) -> &wgpu::TextureView {
        &self.picture
    }

    /// Call this before drawing another world.
    pub fn forget_world(&mut self) {
        (self.batches, self.specks, self.surveyor, self.waves, self.water) = Default::default();
    }

    /// Whether the overlay is behind the world, and another picture would be better.
    pub fn is_behind(&self) -> bool {
        self.surveyor.is_busy() || self.waves.is_busy()
    }

    fn gather(&mut self, world: &mut World, shot: &Shot, wait: bool) -> riprap::Result<()> {
        let are_markings_new = self.surveyor.update(world, shot.overlay, shot.storey, wait)?;
        self.specks.update(world, shot.blend, &self.pipelines)?;
        self.batches.update(world, &self.surveyor.markings, are_markings_new);
        let (mut marks, mut pins) =
            (self.waves.update(world, shot.overlay == Overlay::Pressure, wait)?, shot.pins.clone());
        marks.extend(&self.surveyor.markings.marks);
        match shot.overlay {
            Overlay::Contacts => pins.extend(contacts::marks(world, &shot.orbit)?),
            Overlay::Cubes => marks.extend(specks::cube_marks(world)),
            Overlay::Buoyancy => marks.extend(water::buoyancy_marks(world)?),
            _ => {}
        }
        self.water.update(world);
        self.marks.set(self.gpu.device(), &marks);
        self.pins.set(self.gpu.device(), &pins);
        self.shells.set(self.gpu.device(), &waves::shells(world));
        Ok(())
    }

    /// With `wait`, the overlay is that of the world as it is now.
    pub fn draw(&mut self, world: &mut World, shot: &Shot, wait: bool) -> riprap::Result<()> {
        self.gather(world, shot, wait)?;
        let time = world.step_count() as f32 * world.settings().step_time();
        let (pipelines, view_group) = (&self.pipelines, self.specks.view_group.as_ref().map(|(_, group)| group));
        self.gpu.queue().write_buffer(&pipelines.view, 0, bytemuck::bytes_of(&self.view_of(shot, time)));
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());

        let depth_stencil_attachment = depth_attachment(&pipelines.shadow_map, 1.0);
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
        pass.set_pipeline(&pipelines.shadow);
        pass.set_bind_group(0, view_group, &[]);
        self.batches.draw(&mut pass);
        self.specks.items.draw(&mut pass);
        drop(pass);

        let color = wgpu::RenderPassColorAttachment {
            view: self.multisampled.as_ref().unwrap_or(&self.picture),
            resolve_target: self.multisampled.as_ref().map(|_| &self.picture),
            depth_slice: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: depth_attachment(&self.depth, 0.0),
            ..Default::default()
        });
        pass.set_pipeline(&pipelines.surface);
        pass.set_bind_group(0, view_group, &[]);
        pass.set_bind_group(2, &pipelines.shadow_group, &[]);
        self.water.bind(&mut pass);
        self.batches.draw(&mut pass);
        self.specks.items.draw(&mut pass);
        self.marks.draw(&mut pass, &pipelines.mark);
        if shot.overlay == Overlay::Bounds {
            pass.set_pipeline(&pipelines.bounds);
            self.batches.draw_bounds(&mut pass);
        }
        pass.set_pipeline(&pipelines.sky);
        pass.draw(0..3, 0..1);
        pass.set_pipeline(&pipelines.water);
        self.water.draw(&mut pass);
        pass.set_pipeline(&pipelines.dust);
        pass.draw(6 * self.specks.dust.start..6 * self.specks.dust.end, 0..1);
        self.shells.draw(&mut pass, &pipelines.shell);
        self.pins.draw(&mut pass, &pipelines.pin);
        drop(pass);
        self.gpu.queue().submit([encoder.finish()]);
        Ok(())
    }

    fn view_of(&self, shot: &Shot, time: f32) -> View {
        let orbit = &shot.orbit;
        let aspect = self.size.x as f32 / self.size.y as f32;
        // The shadow map follows the camera's target in whole texels, so that shadows do not crawl.
        let reach = 1.1 * orbit.distance + 12.0;
        let shadow_texel = 2.0 * reach / self.quality.shadow_size as f32;
        let to_sun = TO_SUN.normalize();
        let sunward = rh::view::look_to_mat4(Vec3::ZERO, -to_sun, Vec3::Y);
        let middle = (sunward.transform_point3(orbit.target) / shadow_texel).round() * shadow_texel;
        let slab = rh::proj::directx::orthographic(-reach, reach, -reach, reach, -4.0 * reach, 4.0 * reach);
        View {
            world_to_clip: orbit.world_to_clip(aspect),
            world_to_shadow: slab * Mat4::from_translation(-middle) * sunward,
            rays: orbit.rays(aspect).into(),
            eye: orbit.eye(),
            blend: shot.blend,
            to_sun,
            shadow_texel,
            haze: 9.0 * orbit.distance + 150.0,
            tint_sleepers: (shot.overlay == Overlay::Sleep).into(),
            focus: [orbit.target.x, orbit.target.z],
            time,
            shadow_taps: self.quality.shadow_taps,
            padding: [0; 2],
        }
    }

    /// Waits for the last picture drawn.
    pub fn read_blocking(&self) -> anyhow::Result<image::RgbaImage> {
        let device = self.gpu.device();
        let row_bytes = (4 * self.size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture"),
            size: u64::from(row_bytes) * u64::from(self.size.y),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let texture = self.picture.texture();
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.gpu.queue().submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely())?;

        let mapped = buffer.get_mapped_range(..)?;
        let pixels =
            mapped.chunks(row_bytes as usize).flat_map(|row| &row[..4 * self.size.x as usize]).copied().collect();
        image::RgbaImage::from_raw(self.size.x, self.size.y, pixels)
            .ok_or_else(|| anyhow::anyhow!("the picture came back short"))
    }
}
