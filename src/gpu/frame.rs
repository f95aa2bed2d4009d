//! Records dispatches into one submission.

use super::{
    buffers::{ARGUMENT_STRIDE, Buffers},
    shaders::{Column, GROUP_SIZE, Kernel},
    timing::{Timer, Timing},
};

/// WebGPU's default limit on workgroups along one axis.
pub const MOST_GROUPS: u32 = 65_535;

pub struct Frame<'a> {
    buffers: &'a Buffers,
    timer: Option<&'a mut Timer>,
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    bound: Option<Kernel>,
    stage: &'static str,
    /// Kernels stride over their items, so this may be as low as 1.
    pub most_groups: u32,
    pub dispatches: u32,
}

impl<'a> Frame<'a> {
    pub fn new(buffers: &'a Buffers, timer: Option<&'a mut Timer>) -> Self {
        let encoder = buffers.gpu().device().create_command_encoder(&Default::default());
        Self { buffers, timer, pass: None, encoder, bound: None, stage: "", most_groups: MOST_GROUPS, dispatches: 0 }
    }

    /// Names the dispatches that follow, for timing and for graphics debuggers.
    pub fn stage(&mut self, name: &'static str) {
        self.stage = name;
        if self.timer.is_some() {
            self.pass = None;
        }
    }

    /// Dispatches about `threads` threads.
    pub fn run(&mut self, kernel: Kernel, threads: u32) {
        self.run_with(kernel, threads, 0);
    }

    /// The kernel reads `argument` as `dispatch.argument`.
    pub fn run_with(&mut self, kernel: Kernel, threads: u32, argument: u32) {
        self.dispatch(kernel, threads.div_ceil(kernel.info().width).min(self.most_groups), argument);
    }

    /// For a kernel in which a whole workgroup takes each of about `items`.
    pub fn run_teams(&mut self, kernel: Kernel, items: u32) {
        self.dispatch(kernel, items.min(self.most_groups * GROUP_SIZE).min(MOST_GROUPS), 0);
    }

    fn dispatch(&mut self, kernel: Kernel, groups: u32, argument: u32) {
        let info = kernel.info();
        let by_kernel = self.timer.as_ref().is_some_and(|timer| timer.detail == Timing::Kernels);
        if by_kernel && self.bound != Some(kernel) {
            self.pass = None;
        }
        let pass = self.pass.get_or_insert_with(|| {
            self.bound = None;
            let label = if by_kernel { info.name } else { self.stage };
            let timestamp_writes = self.timer.as_mut().and_then(|timer| timer.next_span(label));
            self.encoder
                .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes })
                .forget_lifetime()
        });

        let takes_argument = info.bindings.iter().any(|&(column, _)| column == Column::Dispatch);
        if self.bound.replace(kernel) != Some(kernel) {
            pass.set_pipeline(&self.buffers.gpu().pipeline(kernel).compiled);
        }
        let offsets = [argument * ARGUMENT_STRIDE];
        pass.set_bind_group(0, self.buffers.bind_group(kernel), &offsets[..usize::from(takes_argument)]);
        pass.dispatch_workgroups(groups.max(1), 1, 1);
        self.dispatches += 1;
        self.timer.iter_mut().for_each(|timer| timer.count_dispatch());
    }

    /// Ends the dispatches. Copies may follow before the encoder is submitted.
    pub fn into_encoder(mut self) -> wgpu::CommandEncoder {
        self.pass = None;
        self.encoder
    }
}
