//! The Rust side of `shaders/`, written by the build script: structs, constants, and the enums
//! `Column` (one variant per buffer) and `Kernel` (one per entry point).

// The host needs only some of what the shaders declare.
#![allow(dead_code)]

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Uniform,
    Read,
    Write,
}

pub struct ColumnInfo {
    pub name: &'static str,
    /// Bytes before the first element.
    pub header: u64,
    /// Bytes per element.
    pub stride: u64,
}

pub struct KernelInfo {
    pub name: &'static str,
    pub source: &'static str,
    /// The same kernel with 64-bit loads and stores, which a software adapter runs faster.
    pub wide_source: &'static str,
    /// Threads per workgroup.
    pub width: u32,
    /// In the order of their binding numbers.
    pub bindings: &'static [(Column, Access)],
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

impl Access {
    pub fn binding_type(self) -> wgpu::BufferBindingType {
        match self {
            Self::Uniform => wgpu::BufferBindingType::Uniform,
            _ => wgpu::BufferBindingType::Storage { read_only: self == Self::Read },
        }
    }
}
