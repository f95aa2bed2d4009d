//! Measures spans of GPU work with timestamps.

use std::time::Duration;

use super::context::Gpu;

const MOST_SPANS: u32 = 512;
const SPAN_BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

/// How finely a step's GPU time is measured. It needs `wgpu::Features::TIMESTAMP_QUERY`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Timing {
    /// Not at all.
    #[default]
    Off,
    /// Per stage of the step.
    Stages,
    /// Per kernel. The many passes make the step itself slower.
    Kernels,
}

/// What one stage or kernel of a step has cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuTime {
    /// The stage's or the kernel's.
    pub name: &'static str,
    /// On the GPU.
    pub time: Duration,
    /// How many it took.
    pub dispatches: u32,
}

pub struct Timer {
    pub detail: Timing,
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    /// Without their times.
    spans: Vec<GpuTime>,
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
                spans: Vec::new(),
            }
        })
    }

    pub fn next_span(&mut self, label: &'static str) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let span = self.spans.len() as u32;
        (span < MOST_SPANS).then(|| {
            self.spans.push(GpuTime { name: label, time: Duration::ZERO, dispatches: 0 });
            wgpu::ComputePassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: Some(2 * span),
                end_of_pass_write_index: Some(2 * span + 1),
            }
        })
    }

    pub fn count_dispatch(&mut self) {
        self.spans.last_mut().into_iter().for_each(|span| span.dispatches += 1);
    }

    /// Ends a frame's spans. Returns them, and the buffer and length to read their ticks from.
    pub fn resolve(&mut self, encoder: &mut wgpu::CommandEncoder) -> (Vec<GpuTime>, &wgpu::Buffer, u64) {
        let spans = std::mem::take(&mut self.spans);
        encoder.resolve_query_set(&self.queries, 0..2 * spans.len() as u32, &self.resolved, 0);
        let bytes = spans.len() as u64 * SPAN_BYTES;
        (spans, &self.resolved, bytes)
    }
}

/// The sums per name, in order of first use. Empty if the adapter's clock did not run.
pub fn totals(gpu: &Gpu, spans: &[GpuTime], ticks: &[[u64; 2]]) -> Vec<GpuTime> {
    let nanoseconds = f64::from(gpu.queue().get_timestamp_period());
    let mut totals: Vec<GpuTime> = Vec::new();
    for (&span, &[start, end]) in spans.iter().zip(ticks) {
        let time = Duration::from_nanos((end.saturating_sub(start) as f64 * nanoseconds) as u64);
        match totals.iter_mut().find(|total| total.name == span.name) {
            Some(total) => (total.time, total.dispatches) = (total.time + time, total.dispatches + span.dispatches),
            None => totals.push(GpuTime { time, ..span }),
        }
    }
    if totals.iter().all(|total| total.time.is_zero()) {
        totals.clear();
    }
    totals
}
