//! The render pipelines, and the resources that do not depend on the picture's size.

use riprap::{DrawBuffers, Gpu, glam::UVec2, wgpu};

use super::{COLOR_FORMAT, DEPTH_FORMAT, Quality, View, batches::Instance, meshes::Vertex, overlay::Mark, texture};

pub struct Pipelines {
    pub shadow: wgpu::RenderPipeline,
    pub surface: wgpu::RenderPipeline,
    pub mark: wgpu::RenderPipeline,
    pub sky: wgpu::RenderPipeline,
    pub view: wgpu::Buffer,
    pub view_group: wgpu::BindGroup,
    pub shadow_map: wgpu::TextureView,
    pub shadow_group: wgpu::BindGroup,
}

const MESH: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32],
};

const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(MESH),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Uint32, 5 => Unorm8x4],
    }),
];

const MARK_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(MESH),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Mark>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Float32x4, 5 => Float32x3, 6 => Float32x3, 7 => Uint32, 8 => Unorm8x4],
    }),
];

/// A bind group of the given resources, and its layout.
fn group(
    device: &wgpu::Device,
    bound: &[(wgpu::BindingType, wgpu::BindingResource)],
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let (types, entries): (Vec<_>, Vec<_>) = (0..)
        .zip(bound.iter().cloned())
        .map(|(binding, (ty, resource))| {
            (
                wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
                wgpu::BindGroupEntry { binding, resource },
            )
        })
        .unzip();
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &types });
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
    (layout, group)
}

impl Pipelines {
    pub fn new(gpu: &Gpu, quality: Quality) -> Self {
        let device = gpu.device();
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let view = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("view"),
            size: size_of::<View>() as u64,
            usage,
            mapped_at_creation: false,
        });
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let (view_layout, view_group) = group(device, &[(uniform, view.as_entire_binding())]);

        let shadow_map = texture(gpu, UVec2::splat(quality.shadow_size), DEPTH_FORMAT, 1);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let (sample_type, view_dimension) = (wgpu::TextureSampleType::Depth, wgpu::TextureViewDimension::D2);
        let (shadow_layout, shadow_group) = group(
            device,
            &[
                (
                    wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false },
                    wgpu::BindingResource::TextureView(&shadow_map),
                ),
                (
                    wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
                    wgpu::BindingResource::Sampler(&sampler),
                ),
            ],
        );

        let source = DrawBuffers::wgsl(1) + include_str!("../../../../shaders/viewer/scene.wgsl");
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("viewer"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let layouts = [&view_layout, &DrawBuffers::layout(device), &shadow_layout];
        let pipeline = |name: &str, groups: usize, buffers, samples, compare| {
            let bind_group_layouts = &layouts.map(Some)[..groups];
            let (vertex, fragment) = (format!("{name}_vertex"), format!("{name}_fragment"));
            let is_shadow = name == "shadow";
            let bias = wgpu::DepthBiasState { constant: 4, slope_scale: 1.5, clamp: 0.0 };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts,
                    ..Default::default()
                })),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(&vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(&fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(COLOR_FORMAT.into())],
                })
                .filter(|_| !is_shadow),
                primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(compare),
                    stencil: Default::default(),
                    bias: if is_shadow { bias } else { Default::default() },
                }),
                multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            shadow: pipeline("shadow", 2, &VERTEX_BUFFERS, 1, wgpu::CompareFunction::Less),
            surface: pipeline("surface", 3, &VERTEX_BUFFERS, quality.samples, wgpu::CompareFunction::Greater),
            mark: pipeline("mark", 2, &MARK_BUFFERS, quality.samples, wgpu::CompareFunction::Greater),
            sky: pipeline("sky", 1, &[], quality.samples, wgpu::CompareFunction::GreaterEqual),
            view,
            view_group,
            shadow_map,
            shadow_group,
        }
    }
}
