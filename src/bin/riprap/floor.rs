//! Measures what an adapter can do at best: how fast it copies memory, and what an empty dispatch costs.

use std::time::Instant;

use riprap::{Error, Gpu, Result, wgpu};
use serde::{Deserialize, Serialize};

/// Larger than any cache.
const COPIED_BYTES: u64 = 128 << 20;
const COPIES: u32 = 4;
const DISPATCHES: u32 = 400;
const TRIES: u32 = 3;

/// Each dispatch writes to the buffer, so that it must wait for the one before, as those of a step do.
const SOURCE: &str = "
@group(0) @binding(0) var<storage, read_write> count: u32;
@compute @workgroup_size(1) fn main() { count += 1u; }
";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Floor {
    /// Read and written together.
    pub gigabytes_per_second: f64,
    pub dispatch_microseconds: f64,
}

pub fn wait_for(gpu: &Gpu) -> Result<()> {
    gpu.device().poll(wgpu::PollType::wait_indefinitely()).map(drop).map_err(|_| Error::DeviceLost)
}

/// The best of a few tries, in s.
fn time(gpu: &Gpu, record: impl Fn(&mut wgpu::CommandEncoder)) -> Result<f64> {
    (0..TRIES).try_fold(f64::MAX, |best, _| {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        record(&mut encoder);
        let (commands, started) = (encoder.finish(), Instant::now());
        gpu.queue().submit([commands]);
        wait_for(gpu).map(|()| best.min(started.elapsed().as_secs_f64()))
    })
}

impl Floor {
    pub fn measure(gpu: &Gpu) -> Result<Self> {
        let device = gpu.device();
        let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::STORAGE;
        let [from, to, count] = [COPIED_BYTES, COPIED_BYTES, 4].map(|size| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("floor"),
                size,
                usage,
                mapped_at_creation: false,
            })
        });
        let copying =
            time(gpu, |encoder| (0..COPIES).for_each(|_| encoder.copy_buffer_to_buffer(&from, 0, &to, 0, None)))?;

        let source = wgpu::ShaderSource::Wgsl(SOURCE.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("floor"),
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: count.as_entire_binding() }];
        let layout = &pipeline.get_bind_group_layout(0);
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        let dispatching = time(gpu, |encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            (0..DISPATCHES).for_each(|_| pass.dispatch_workgroups(1, 1, 1));
        })?;
        Ok(Self {
            gigabytes_per_second: (2 * COPIED_BYTES * u64::from(COPIES)) as f64 / copying / 1e9,
            dispatch_microseconds: dispatching * 1e6 / f64::from(DISPATCHES),
        })
    }
}
