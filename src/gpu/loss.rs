//! Keeps a lost device, or one without memory, from ending the program.
//!
//! What is made on one is invalid, and wgpu takes each use of that for a mistake, which by default is a panic.
//! The failure itself is reported by the next read-back.

use std::sync::{Arc, atomic::Ordering};

use wgpu::ErrorFilter;

use super::context::Gpu;
use crate::model::error::{Error, Result};

/// While it lives, this thread's calls are excused if the device is lost or has run out of memory.
pub struct Excuse {
    gpu: Gpu,
    scopes: Option<[wgpu::ErrorScopeGuard; 2]>,
}

impl Gpu {
    pub(crate) fn excuse_loss(&self) -> Excuse {
        let scopes =
            [ErrorFilter::Validation, ErrorFilter::OutOfMemory].map(|kind| self.device().push_error_scope(kind));
        Excuse { gpu: self.clone(), scopes: Some(scopes) }
    }

    /// The same device, whatever allocations have failed so far.
    pub(crate) fn for_new_world(&self) -> Self {
        let mut gpu = self.clone();
        gpu.has_run_out = Arc::default();
        gpu
    }

    /// A failure is known at once, so that the uses of the buffer are excused.
    pub(super) fn allocate(&self, descriptor: &wgpu::BufferDescriptor) -> wgpu::Buffer {
        let _excuse = self.excuse_loss();
        self.device().create_buffer(descriptor)
    }

    pub(crate) fn check_memory(&self) -> Result<()> {
        if self.has_run_out.load(Ordering::Relaxed) { Err(Error::OutOfMemory) } else { Ok(()) }
    }

    /// The host owns the callback that would tell, so this tries a buffer out.
    fn is_lost(&self) -> bool {
        let scope = self.device().push_error_scope(ErrorFilter::Validation);
        let probe = wgpu::BufferDescriptor {
            label: None,
            size: 4,
            usage: wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        self.queue().write_buffer(&self.device().create_buffer(&probe), 0, &[0; 4]);
        pollster::block_on(scope.pop()).is_some()
    }
}

impl Drop for Excuse {
    fn drop(&mut self) {
        let Some([misuse, shortage]) = self.scopes.take() else { return };
        self.gpu.has_run_out.fetch_or(pollster::block_on(shortage.pop()).is_some(), Ordering::Relaxed);
        if let Some(error) = pollster::block_on(misuse.pop()) {
            let has_failed = self.gpu.check_memory().is_err() || self.gpu.is_lost();
            assert!(has_failed || std::thread::panicking(), "riprap has misused wgpu: {error}");
        }
    }
}
