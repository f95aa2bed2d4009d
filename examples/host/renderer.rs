//! The host's own renderer. Poses go from the engine's buffers to the screen without visiting the CPU.

use riprap::{
    DrawBuffers, World,
    glam::{Vec3, Vec4, camera::rh},
    wgpu,
};

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub struct Renderer {
    pipeline: wgpu::RenderPipeline,
    view: wgpu::Buffer,
    view_group: wgpu::BindGroup,
    /// With the generation of the engine's buffers that it binds.
    engine_group: Option<(u64, wgpu::BindGroup)>,
    depth: Option<wgpu::Texture>,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let source = DrawBuffers::wgsl(1) + include_str!("boxes.wgsl");
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let view =
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 80, usage, mapped_at_creation: false });
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let entries =
            &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::VERTEX, ty, count: None }];
        let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: view.as_entire_binding() }];
        let view_group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });

        let bind_group_layouts = &[Some(layout), Some(&DrawBuffers::layout(device))];
        let pipeline =
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts,
                    ..Default::default()
                })),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(format.into())],
                }),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(wgpu::CompareFunction::Less),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                primitive: Default::default(),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            });
        Self { pipeline, view, view_group, engine_group: None, depth: None }
    }

    pub fn draw(&mut self, world: &mut World, target: &wgpu::Texture) {
        let buffers = world.draw_buffers();
        let (device, queue) = (world.gpu().device(), world.gpu().queue());
        self.engine_group.take_if(|(generation, _)| *generation != buffers.generation);
        let (_, engine_group) =
            self.engine_group.get_or_insert_with(|| (buffers.generation, buffers.bind_group(device)));
        self.depth.take_if(|depth| depth.size() != target.size());
        let depth = self.depth.get_or_insert_with(|| {
            device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: target.size(),
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: DEPTH,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            })
        });

        let lens = rh::proj::directx::perspective(0.8, target.width() as f32 / target.height() as f32, 0.1, 500.0);
        let camera = lens * rh::view::look_at_mat4(Vec3::new(10.0, 7.0, 12.0), Vec3::Y * 2.0, Vec3::Y);
        let view = [camera.x_axis, camera.y_axis, camera.z_axis, camera.w_axis, Vec4::splat(world.interpolation())];
        queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&view));

        let (color, depth) = (target.create_view(&Default::default()), depth.create_view(&Default::default()));
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() });
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.view_group, &[]);
        pass.set_bind_group(1, &*engine_group, &[]);
        pass.draw(0..36, 0..buffers.collider_slots);
        drop(pass);
        queue.submit([encoder.finish()]);
    }
}
