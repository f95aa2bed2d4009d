//! A device with the engine's pipelines compiled for it.

use std::{
    fmt,
    num::NonZero,
    sync::{Arc, OnceLock, atomic::AtomicBool},
    thread,
};

use super::{
    adapter,
    shaders::{Access, Column, Kernel},
};
use crate::model::error::{Error, Result};

/// A device, its queue, and the engine's pipelines compiled for them.
///
/// It is cheap to clone. Worlds made with [`World::on`](crate::World::on) share the pipelines.
#[derive(Clone)]
pub struct Gpu {
    shared: Arc<Shared>,
    /// Set once an allocation has failed. Each world has its own.
    pub(super) has_run_out: Arc<AtomicBool>,
}

struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    pipelines: Vec<OnceLock<Pipeline>>,
}

pub struct Pipeline {
    pub compiled: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

impl Gpu {
    /// Compiles the pipelines on the host's own device.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        check_limits(&device.limits())?;
        let pipelines = Kernel::ALL.iter().map(|_| OnceLock::new()).collect();
        let shared = Shared { device: device.clone(), queue: queue.clone(), info: device.adapter_info(), pipelines };
        let gpu = Self { shared: Arc::new(shared), has_run_out: Arc::default() };
        // A software driver compiles a kernel when it first runs, whatever is done here.
        if !gpu.is_software() {
            let threads = thread::available_parallelism().map_or(1, NonZero::get);
            thread::scope(|scope| {
                for share in Kernel::ALL.chunks(Kernel::ALL.len().div_ceil(threads)) {
                    scope.spawn(|| share.iter().for_each(|&kernel| _ = gpu.pipeline(kernel)));
                }
            });
        }
        Ok(gpu)
    }

    /// Opens a device on the adapter that [`find_adapter`](crate::find_adapter) picks.
    pub fn open(wanted: Option<&str>) -> Result<Self> {
        let adapter = adapter::find_adapter(wanted)?;
        let opened = pollster::block_on(adapter.request_device(&adapter::device_descriptor(&adapter)));
        let (device, queue) = opened.map_err(|error| Error::NoAdapter(error.to_string()))?;
        Self::new(&device, &queue)
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.shared.device
    }

    /// The queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.shared.queue
    }

    /// The adapter's name, backend and driver.
    pub fn description(&self) -> String {
        adapter::describe_adapter(&self.shared.info)
    }

    /// Whether the adapter is a software one.
    pub fn is_software(&self) -> bool {
        self.shared.info.device_type == wgpu::DeviceType::Cpu
    }

    pub(crate) fn pipeline(&self, kernel: Kernel) -> &Pipeline {
        self.shared.pipelines[kernel as usize].get_or_init(|| {
            let _excuse = self.excuse_loss();
            let is_wide = self.is_software() && self.device().features().contains(wgpu::Features::SHADER_INT64);
            compile(self.device(), kernel, is_wide)
        })
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Gpu").field(&self.description()).finish()
    }
}

fn check_limits(limits: &wgpu::Limits) -> Result<()> {
    let kernels = || Kernel::ALL.into_iter().map(Kernel::info);
    let buffers = kernels().map(|info| info.bindings.iter().filter(|(_, access)| *access != Access::Uniform).count());
    let width = kernels().map(|info| info.width).max().unwrap_or(1);
    let needs = [
        (
            "max_storage_buffers_per_shader_stage",
            buffers.max().unwrap_or(0) as u32,
            limits.max_storage_buffers_per_shader_stage,
        ),
        ("max_compute_invocations_per_workgroup", width, limits.max_compute_invocations_per_workgroup),
        ("max_compute_workgroup_size_x", width, limits.max_compute_workgroup_size_x),
        ("max_compute_workgroup_storage_size", 8192, limits.max_compute_workgroup_storage_size),
        (
            "max_compute_workgroups_per_dimension",
            super::frame::MOST_GROUPS,
            limits.max_compute_workgroups_per_dimension,
        ),
    ];
    match needs.into_iter().find(|(_, needed, available)| needed > available) {
        Some((limit, needed, available)) => {
            Err(Error::DeviceLimit { limit, needed: needed.into(), available: available.into() })
        }
        None => Ok(()),
    }
}

fn compile(device: &wgpu::Device, kernel: Kernel, is_wide: bool) -> Pipeline {
    let info = kernel.info();
    let label = Some(info.name);
    let entry = |(binding, &(column, access)): (u32, &(Column, Access))| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: access.binding_type(),
            has_dynamic_offset: column == Column::Dispatch,
            min_binding_size: None,
        },
        count: None,
    };
    let entries: Vec<_> = (0..).zip(info.bindings).map(entry).collect();
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let layouts = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };

    let text = if is_wide { info.wide_source } else { info.source };
    let source = wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(text.into()) };
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
    // SAFETY: every loop in the kernels has a bound of its own, and bounds checks stay on.
    // Without wgpu's added loop counters, drivers can unroll the short loops.
    let module = unsafe { device.create_shader_module_trusted(source, checks) };
    let compiled = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&device.create_pipeline_layout(&layouts)),
        module: &module,
        entry_point: Some(info.name),
        // The kernels write their workgroup memory before they read it.
        compilation_options: wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        },
        cache: None,
    });
    Pipeline { compiled, layout }
}
