//! Copies parts of buffers to the host without waiting for them.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use bytemuck::Pod;

use super::context::Gpu;
use crate::model::error::{Error, Result};

/// Larger staging buffers are not kept for reuse.
const LARGEST_KEPT: u64 = 16 << 20;
const MOST_KEPT: usize = 16;

/// A buffer, and the bytes of it to read.
pub type Source<'a> = (&'a wgpu::Buffer, Range<u64>);

/// Staging buffers that have been read, so that a steady step makes none.
#[derive(Default)]
pub struct Staging(Vec<wgpu::Buffer>);

/// Copies on their way to the host.
pub struct Readback {
    submission: wgpu::SubmissionIndex,
    parts: Vec<Part>,
}

struct Part {
    buffer: wgpu::Buffer,
    length: u64,
    /// Set once the mapping has succeeded or failed.
    mapped: Arc<OnceLock<bool>>,
}

impl Staging {
    /// Submits the encoder, followed by a copy of each source.
    pub fn submit(&mut self, gpu: &Gpu, mut encoder: wgpu::CommandEncoder, sources: &[Source]) -> Readback {
        let copy = |(source, bytes): &Source| {
            let length = bytes.end - bytes.start;
            let buffer = self.take(gpu, length);
            let mapped = Arc::new(OnceLock::new());
            let flag = Arc::clone(&mapped);
            encoder.copy_buffer_to_buffer(source, bytes.start, &buffer, 0, length);
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| _ = flag.set(result.is_ok()));
            Part { buffer, length, mapped }
        };
        let parts = sources.iter().map(copy).collect();
        Readback { submission: gpu.queue().submit([encoder.finish()]), parts }
    }

    fn take(&mut self, gpu: &Gpu, length: u64) -> wgpu::Buffer {
        let size = if length > LARGEST_KEPT { length } else { length.max(256).next_power_of_two() };
        match self.0.iter().position(|buffer| buffer.size() == size) {
            Some(index) => self.0.remove(index),
            None => gpu.allocate(&wgpu::BufferDescriptor {
                label: Some("read-back"),
                size,
                usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }),
        }
    }

    /// Takes back the buffers of a read-back that has arrived.
    pub fn recycle(&mut self, gpu: &Gpu, readback: Readback) {
        let _excuse = gpu.excuse_loss();
        for part in readback.parts.into_iter().filter(|part| part.buffer.size() <= LARGEST_KEPT) {
            part.buffer.unmap();
            self.0.push(part.buffer);
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_KEPT));
    }
}

impl Readback {
    /// Only changes when the device is polled.
    pub fn has_arrived(&self) -> bool {
        self.parts.iter().all(|part| part.mapped.get().is_some())
    }

    pub fn wait(&self, gpu: &Gpu) -> Result<()> {
        gpu.check_memory()?;
        let until = wgpu::PollType::Wait { submission_index: Some(self.submission.clone()), timeout: None };
        gpu.device().poll(until).map_err(|_| Error::DeviceLost)?;
        // Another thread's poll may be the one that runs the callbacks.
        self.parts.iter().for_each(|part| _ = part.mapped.wait());
        Ok(())
    }

    /// Hands over the bytes of one source, once the read-back has arrived.
    pub fn with_bytes<T>(&self, source: usize, take: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let part = &self.parts[source];
        if part.mapped.get() != Some(&true) {
            return Err(Error::DeviceLost);
        }
        let view = part.buffer.get_mapped_range(..).map_err(|_| Error::DeviceLost)?;
        Ok(take(&view[..part.length as usize]))
    }

    /// The first `most` items of one source.
    pub fn first<T: Pod>(&self, source: usize, most: usize) -> Result<Vec<T>> {
        self.with_bytes(source, |bytes| {
            bytemuck::pod_collect_to_vec(&bytes[..most.min(bytes.len() / size_of::<T>()) * size_of::<T>()])
        })
    }

    pub fn all<T: Pod>(&self, source: usize) -> Result<Vec<T>> {
        self.first(source, usize::MAX)
    }
}
