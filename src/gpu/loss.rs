//! Keeps a lost device from ending the program.
//!
//! What is made on one is invalid, and wgpu takes each use of that for a mistake, which by default is a panic.
//! The loss itself is reported by the next read-back.

use super::context::Gpu;

/// While it lives, this thread's calls are excused if the device is lost.
pub struct Excuse {
    gpu: Gpu,
    scope: Option<wgpu::ErrorScopeGuard>,
}

impl Gpu {
    pub(crate) fn excuse_loss(&self) -> Excuse {
        Excuse { gpu: self.clone(), scope: Some(self.device().push_error_scope(wgpu::ErrorFilter::Validation)) }
    }

    /// The host owns the callback that would tell, so this tries a buffer out.
    fn is_lost(&self) -> bool {
        let scope = self.device().push_error_scope(wgpu::ErrorFilter::Validation);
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
        if let Some(error) = self.scope.take().and_then(|scope| pollster::block_on(scope.pop())) {
            assert!(self.gpu.is_lost() || std::thread::panicking(), "riprap has misused wgpu: {error}");
        }
    }
}
