//! The render pipelines, and the resources that do not depend on the picture's size.

use riprap::{DrawBuffers, Gpu, WaterBuffers, glam::UVec2, wgpu};

use super::{COLOR_FORMAT, DEPTH_FORMAT, Quality, View, batches::Instance, marks::Mark, meshes::Vertex, texture};

macro_rules! joined {
    ($($name:literal),*) => {
        concat!($(include_str!(concat!("../../../../shaders/viewer/", $name, ".wgsl"))),*)
    };
}

const SOURCE: &str = joined!["view", "finishes", "surface", "marks", "dust", "sky", "water"];

pub struct Pipelines {
    pub shadow: wgpu::RenderPipeline,
    pub surface: wgpu::RenderPipeline,
    pub mark: wgpu::RenderPipeline,
    /// Marks that show through what is in front of them.
    pub pin: wgpu::RenderPipeline,
    pub bounds: wgpu::RenderPipeline,
    pub shell: wgpu::RenderPipeline,
    pub dust: wgpu::RenderPipeline,
    pub water: wgpu::RenderPipeline,
    pub sky: wgpu::RenderPipeline,
    pub view: wgpu::Buffer,
    view_layout: wgpu::BindGroupLayout,
    pub shadow_map: wgpu::TextureView,
    pub shadow_group: wgpu::BindGroup,
}

const MESH: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32],
};

const INSTANCES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Instance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![4 => Uint32, 5 => Unorm8x4, 6 => Uint32],
};

const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [Some(MESH), Some(INSTANCES)];
const BOUNDS_BUFFERS: [Option<wgpu::VertexBufferLayout>; 1] = [Some(INSTANCES)];

const MARK_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(MESH),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Mark>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Float32x4, 5 => Float32x3, 6 => Float32x3, 7 => Uint32, 8 => Unorm8x4],
    }),
];

fn layout_of(device: &wgpu::Device, bound: &[(wgpu::BindingType, wgpu::ShaderStages)]) -> wgpu::BindGroupLayout {
    let entry = |(binding, &(ty, visibility))| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = Vec::from_iter((0..).zip(bound).map(entry));
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn group_of(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    bound: [wgpu::BindingResource; 2],
) -> wgpu::BindGroup {
    let entries =
        Vec::from_iter((0..).zip(bound).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

impl Pipelines {
    pub fn view_group(&self, device: &wgpu::Device, specks: &wgpu::Buffer) -> wgpu::BindGroup {
        group_of(device, &self.view_layout, [self.view.as_entire_binding(), specks.as_entire_binding()])
    }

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
        let ty = wgpu::BufferBindingType::Storage { read_only: true };
        let specks = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let view_layout =
            layout_of(device, &[(uniform, wgpu::ShaderStages::VERTEX_FRAGMENT), (specks, wgpu::ShaderStages::VERTEX)]);

        let shadow_map = texture(gpu, UVec2::splat(quality.shadow_size), DEPTH_FORMAT, 1);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let (sample_type, view_dimension) = (wgpu::TextureSampleType::Depth, wgpu::TextureViewDimension::D2);
        let shadow_types = [
            wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false },
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        ];
        let shadow_layout = layout_of(device, &shadow_types.map(|ty| (ty, wgpu::ShaderStages::FRAGMENT)));
        let shadow_resources =
            [wgpu::BindingResource::TextureView(&shadow_map), wgpu::BindingResource::Sampler(&sampler)];
        let shadow_group = group_of(device, &shadow_layout, shadow_resources);

        let source = DrawBuffers::wgsl(1) + &WaterBuffers::wgsl(3) + SOURCE;
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("viewer"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let layouts = [&view_layout, &DrawBuffers::layout(device), &shadow_layout, &WaterBuffers::layout(device)];
        let pipeline = |name: &str, groups: usize, buffers, samples, compare| {
            let bind_group_layouts = &layouts.map(Some)[..groups];
            let (vertex, fragment) = (format!("{name}_vertex"), format!("{}_fragment", name.replace("bounds", "mark")));
            let (is_shadow, is_sheer) = (name == "shadow", matches!(name, "dust" | "water" | "shell"));
            let topology = match name {
                "water" => wgpu::PrimitiveTopology::TriangleStrip,
                "bounds" => wgpu::PrimitiveTopology::LineList,
                _ => wgpu::PrimitiveTopology::TriangleList,
            };
            let target = wgpu::ColorTargetState {
                blend: is_sheer.then_some(wgpu::BlendState::ALPHA_BLENDING),
                ..COLOR_FORMAT.into()
            };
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
                    targets: &[Some(target)],
                })
                .filter(|_| !is_shadow),
                primitive: wgpu::PrimitiveState {
                    topology,
                    cull_mode: (!is_sheer).then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(!is_sheer),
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
            surface: pipeline("surface", 4, &VERTEX_BUFFERS, quality.samples, wgpu::CompareFunction::Greater),
            mark: pipeline("mark", 2, &MARK_BUFFERS, quality.samples, wgpu::CompareFunction::Greater),
            pin: pipeline("mark", 2, &MARK_BUFFERS, quality.samples, wgpu::CompareFunction::Always),
            bounds: pipeline("bounds", 2, &BOUNDS_BUFFERS, quality.samples, wgpu::CompareFunction::Greater),
            shell: pipeline("shell", 1, &MARK_BUFFERS, quality.samples, wgpu::CompareFunction::Greater),
            dust: pipeline("dust", 1, &[], quality.samples, wgpu::CompareFunction::Greater),
            water: pipeline("water", 4, &[], quality.samples, wgpu::CompareFunction::Greater),
            sky: pipeline("sky", 4, &[], quality.samples, wgpu::CompareFunction::GreaterEqual),
            view,
            view_layout,
            shadow_map,
            shadow_group,
        }
    }
}
