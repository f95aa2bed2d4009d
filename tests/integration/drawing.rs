//! What a host draws from.

use riprap::{DrawBuffers, Stress, wgpu};

use crate::fixture::*;

#[test]
fn changed_poses_are_read_once_and_sleepers_not_again() {
    for tight_buffers in [false, true] {
        let mut world = on_ground([cube(1, [0.0, 0.5, 0.0]), cube(2, [3.0, 500.0, 0.0])]);
        world.set_stress(Stress { tight_buffers, ..Stress::default() });
        let mut changes_after = |steps| {
            let pending = world.run(steps).read_changes().unwrap();
            world.wait_blocking(&pending).unwrap()
        };
        assert_eq!([0, 0, 60].map(|steps| changes_after(steps).len()), [3, 0, 3]);
        assert_eq!(changes_after(1), [world.state(2)]);
    }
}

#[test]
fn snippet_gives_a_host_shader_the_blended_pose_and_the_id() {
    let id = (7 << 32) + 5;
    let mut world = weightless([
        BodyDef::new(id, Shape::compound([ColliderDef::new(Shape::sphere(0.5), Vec3::Y)])).moving([60.0, 0.0, 0.0])
    ]);
    let first_generation = world.run(1).draw_buffers().generation;
    (0..500).for_each(|id| _ = world.spawn(ball(id, 0.1, Vec3::Z * (5.0 + id as f32))).unwrap());
    let buffers = world.run(2).draw_buffers();
    assert_ne!(buffers.generation, first_generation);

    let device = GPU.device();
    let source = DrawBuffers::wgsl(0) + "@group(1) @binding(0) var<storage, read_write> seen: array<vec4f, 2>;
        @compute @workgroup_size(1) fn main() {
            let instance = riprap_instance(1u, 0.25);
            seen = array(vec4f(instance.position, f32(instance.exists)), vec4f(vec2f(instance.id), instance.half_extents.xy));
        }";
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let buffer = |usage| {
        device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 32, usage, mapped_at_creation: false })
    };
    let (seen, staging) = (
        buffer(wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC),
        buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST),
    );
    let ty = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Storage { read_only: false },
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let entries =
        &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }];
    let own_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let layouts = wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(&DrawBuffers::layout(device)), Some(&own_layout)],
        ..Default::default()
    };
    let layout = Some(&device.create_pipeline_layout(&layouts));
    let pipeline = wgpu::ComputePipelineDescriptor {
        label: None,
        layout,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    };
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: seen.as_entire_binding() }];

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&device.create_compute_pipeline(&pipeline));
    pass.set_bind_group(0, &buffers.bind_group(device), &[]);
    pass.set_bind_group(
        1,
        &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &own_layout, entries }),
        &[],
    );
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&seen, 0, &staging, 0, 32);
    let (sender, mapped) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    GPU.queue().submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();

    let values: Vec<f32> = bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..).unwrap());
    assert_close(Vec3::from_slice(&values), [2.25, 1.0, 0.0], 1e-5);
    assert_eq!(values[3..], [1.0, 5.0, 7.0, 0.5, 0.5]);
}
