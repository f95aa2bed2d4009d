//! One buffer per column that the shaders declare, and each kernel's bind group over them.

use std::{num::NonZero, sync::OnceLock};

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::{
    context::Gpu,
    shaders::{Column, Kernel},
};

/// A dispatch's argument is one of a table of numbers, picked by a dynamic offset.
const ARGUMENT_COUNT: u32 = 128;
pub const ARGUMENT_STRIDE: u32 = 256;

pub struct Buffers {
    gpu: Gpu,
    columns: Vec<wgpu::Buffer>,
    bind_groups: Vec<OnceLock<wgpu::BindGroup>>,
}

/// The size of a column that has `length` elements.
pub fn bytes_of(column: Column, length: u64) -> u64 {
    match column {
        Column::Dispatch => (ARGUMENT_COUNT * ARGUMENT_STRIDE).into(),
        // A binding must hold at least one element, padded to the widest alignment.
        _ => (column.info().header + length.max(1) * column.info().stride).next_multiple_of(16),
    }
}

fn create(gpu: &Gpu, column: Column, length: u64) -> wgpu::Buffer {
    let role = match column {
        Column::Params | Column::Dispatch | Column::Blasts | Column::Waters => BufferUsages::UNIFORM,
        Column::Specks => BufferUsages::STORAGE | BufferUsages::VERTEX,
        _ => BufferUsages::STORAGE,
    };
    gpu.allocate(&wgpu::BufferDescriptor {
        label: Some(column.info().name),
        size: bytes_of(column, length),
        usage: role | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

impl Buffers {
    /// All columns start zeroed.
    pub fn new(gpu: &Gpu, length_of: impl Fn(Column) -> u64) -> Self {
        let buffers = Self {
            gpu: gpu.clone(),
            columns: Column::ALL.iter().map(|&column| create(gpu, column, length_of(column))).collect(),
            bind_groups: vec![OnceLock::new(); Kernel::ALL.len()],
        };
        let words = ARGUMENT_STRIDE / 4;
        buffers.write(Column::Dispatch, 0, &Vec::from_iter((0..ARGUMENT_COUNT * words).map(|word| word / words)));
        buffers
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn get(&self, column: Column) -> &wgpu::Buffer {
        &self.columns[column as usize]
    }

    pub fn total_bytes(&self) -> u64 {
        self.columns.iter().map(wgpu::Buffer::size).sum()
    }

    /// Takes effect before the whole of the next submission.
    pub fn write<T: Pod>(&self, column: Column, offset: u64, items: &[T]) {
        if !items.is_empty() {
            let _excuse = self.gpu.excuse_loss();
            self.gpu.queue().write_buffer(self.get(column), offset, bytemuck::cast_slice(items));
        }
    }

    /// Puts a zeroed buffer in the column's place, and returns the old one.
    pub fn replace(&mut self, column: Column, length: u64) -> wgpu::Buffer {
        for (kernel, bind_group) in Kernel::ALL.iter().zip(&mut self.bind_groups) {
            if kernel.info().bindings.iter().any(|&(bound, _)| bound == column) {
                bind_group.take();
            }
        }
        std::mem::replace(&mut self.columns[column as usize], create(&self.gpu, column, length))
    }

    pub fn bind_group(&self, kernel: Kernel) -> &wgpu::BindGroup {
        self.bind_groups[kernel as usize].get_or_init(|| {
            let entry = |(binding, &(column, _)): (u32, &(Column, _))| {
                let size = NonZero::new(16).filter(|_| column == Column::Dispatch);
                let resource =
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: self.get(column), offset: 0, size });
                wgpu::BindGroupEntry { binding, resource }
            };
            self.gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some(kernel.info().name),
                layout: &self.gpu.pipeline(kernel).layout,
                entries: &(0..).zip(kernel.info().bindings).map(entry).collect::<Vec<_>>(),
            })
        })
    }
}
