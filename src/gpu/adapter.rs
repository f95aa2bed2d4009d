//! Finds and opens adapters, for callers that bring no device of their own.

use crate::model::error::{Error, Result};

const WHAT_TO_INSTALL: &str = "no GPU adapter was found. Install your GPU's Vulkan, Metal or DirectX 12 driver, or a \
    software one: conda-forge's mesa-lavapipe, or Debian's mesa-vulkan-drivers. In a checkout, scripts/demo does that";

/// The adapters that can run the engine, the fastest kind first.
pub fn adapters() -> Vec<wgpu::Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::PRIMARY;
    descriptor.flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(descriptor.with_env());
    let mut found = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    found.sort_by_key(|adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    });
    found
}

/// An adapter's name, backend and driver, on one line.
pub fn describe_adapter(info: &wgpu::AdapterInfo) -> String {
    format!("{} ({}, {})", info.name, info.backend, format!("{} {}", info.driver, info.driver_info).trim())
}

/// The first adapter, or the one that `wanted` names by its place in [`adapters`] or by part of its description.
pub fn find_adapter(wanted: Option<&str>) -> Result<wgpu::Adapter> {
    let all = adapters();
    let first = all.first().ok_or_else(|| Error::NoAdapter(WHAT_TO_INSTALL.to_owned()))?;
    let Some(wanted) = wanted else { return Ok(first.clone()) };
    let names: Vec<String> = all.iter().map(|adapter| describe_adapter(&adapter.get_info())).collect();
    let by_place = wanted.parse().ok().filter(|&place: &usize| place < all.len());
    let place = by_place.or_else(|| names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())));
    let unknown =
        || Error::invalid("adapter", format_args!("none matches `{wanted}`; there are: {}", names.join("; ")));
    place.map(|place| all[place].clone()).ok_or_else(unknown)
}

/// The device that suits the engine best: the adapter's largest buffers, and timestamps and 64-bit integers if it has them.
/// A host can start from this and add its own needs. The default WebGPU limits also do, for smaller worlds.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    let offered = adapter.limits();
    wgpu::DeviceDescriptor {
        label: Some("riprap"),
        required_features: adapter.features() & (wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::SHADER_INT64),
        required_limits: wgpu::Limits {
            max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
            max_buffer_size: offered.max_buffer_size,
            ..wgpu::Limits::default().using_resolution(offered)
        },
        ..Default::default()
    }
}
