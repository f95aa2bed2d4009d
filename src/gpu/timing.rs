//! Measures spans of GPU work with timestamps.

use std::time::Duration;

use super::context::Gpu;

const MOST_SPANS: u32 = 512;
const SPAN_BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

/// How finely a step's GPU time is measured. It needs `wgpu::Features::TIMESTAMP_QUERY`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timing {
    /// Not at all.
    #[default]
    Off,
    /// Per stage of the step.
    Stages,
    /// Per kernel. The many passes make the step itself slower.
    Kernels,
}

pub struct Timer {
    pub detail: Timing,
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    labels: Vec<&'static str>,
}

impl Timer {
    pub fn new(gpu: &Gpu, detail: Timing) -> Option<Self> {
        let device = gpu.device();
        (detail != Timing::Off && device.features().contains(wgpu::Features::TIMESTAMP_QUERY)).then(|| {
            let label = Some("timestamps");
            let queries = wgpu::QuerySetDescriptor { label, ty: wgpu::QueryType::Timestamp, count: 2 * MOST_SPANS };
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            let resolved = wgpu::BufferDescriptor {
                label,
                size: u64::from(MOST_SPANS) * SPAN_BYTES,
                usage,
                mapped_at_creation: false,
            };
            Self {
                detail,
                queries: device.create_query_set(&queries),
                resolved: device.create_buffer(&resolved),
                labels: Vec::new(),
            }
        })
    }

    pub fn next_span(&mut self, label: &'static str) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let span = self.labels.len() as u32;
        (span < MOST_SPANS).then(|| {
            self.labels.push(label);
            wgpu::ComputePassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: Some(2 * span),
                end_of_pass_write_index: Some(2 * span + 1),
            }
        })
    }

    /// Ends a frame's spans. Returns their labels, and the buffer and length to read their ticks from.
    pub fn resolve(&mut self, encoder: &mut wgpu::CommandEncoder) -> (Vec<&'static str>, &wgpu::Buffer, u64) {
        let labels = std::mem::take(&mut self.labels);
        encoder.resolve_query_set(&self.queries, 0..2 * labels.len() as u32, &self.resolved, 0);
        let bytes = labels.len() as u64 * SPAN_BYTES;
        (labels, &self.resolved, bytes)
    }
}

/// The time per label, in order of first use. Empty if the adapter's clock did not run.
pub fn durations(gpu: &Gpu, labels: &[&'static str], ticks: &[[u64; 2]]) -> Vec<(&'static str, Duration)> {
    let nanoseconds = f64::from(gpu.queue().get_timestamp_period());
    let mut totals: Vec<(&'static str, Duration)> = Vec::new();
    for (&label, &[start, end]) in labels.iter().zip(ticks) {
        let span = Duration::from_nanos((end.saturating_sub(start) as f64 * nanoseconds) as u64);
        match totals.iter_mut().find(|(known, _)| *known == label) {
            Some((_, total)) => *total += span,
            None => totals.push((label, span)),
        }
    }
    if totals.iter().all(|(_, total)| total.is_zero()) {
        totals.clear();
    }
    totals
}
