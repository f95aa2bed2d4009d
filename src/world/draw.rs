//! Lets a host draw straight from the engine's buffers.

use glam::Vec3;

use super::{World, job::Task};
use crate::{
    gpu::shaders::{Access, Column, DRAW_BINDINGS, DRAW_SOURCE, WATER_BINDINGS, WATER_SOURCE},
    model::{handle::ColliderHandle, shape::Shape},
    state::capacity::Layout,
};

/// The buffers that a host draws from, and the WGSL that reads them.
///
/// The engine replaces them as they grow. Make the bind group anew when `generation` changes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawBuffers {
    /// Changes whenever the buffers may have been replaced.
    pub generation: u64,
    /// Colliders lie in the slots below this. Some of those may be empty.
    pub collider_slots: u32,
    /// Per body slot, 32 bytes: the position as `vec3f`, then at byte 16 the rotation as `vec4f`.
    pub poses: wgpu::Buffer,
    /// The same, one step earlier.
    pub previous_poses: wgpu::Buffer,
    /// Per body slot, your `u64` id.
    pub ids: wgpu::Buffer,
    bound: Vec<wgpu::Buffer>,
}

/// A collider, for a host to choose its mesh.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ColliderInfo<'a> {
    /// Its handle, whose slot `riprap_instance` takes.
    pub handle: ColliderHandle,
    /// Your id for its element, or else for its body.
    pub id: u64,
    /// Never a compound or a concave mesh: those are listed as their parts.
    pub shape: &'a Shape,
    /// The middle of the shape's bounding box, in the shape's own frame. That is where `riprap_instance` is.
    pub centre: Vec3,
    /// Those of that box. A heightfield's leave room for edits.
    pub half_extents: Vec3,
    /// Equal for colliders with the same hull or mesh; `None` for shapes that only have sizes.
    pub geometry: Option<u64>,
    /// The name of its material, unless that was given inline.
    pub material: Option<&'a str>,
    /// Whether it is a sensor.
    pub sensor: bool,
}

impl DrawBuffers {
    /// WGSL to put before your own, which binds the buffers in bind group `group`. It defines
    /// `riprap_instance(collider_slot, blend) -> RiprapInstance` and `riprap_rotate(rotation, vector)`.
    pub fn wgsl(group: u32) -> String {
        DRAW_SOURCE.replace("@group(0)", &format!("@group({group})"))
    }

    /// The layout of that bind group, for vertex and compute shaders.
    pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
        layout_of(device, DRAW_BINDINGS, wgpu::ShaderStages::VERTEX | wgpu::ShaderStages::COMPUTE)
    }

    /// That bind group.
    pub fn bind_group(&self, device: &wgpu::Device) -> wgpu::BindGroup {
        group_of(device, &Self::layout(device), &self.bound)
    }
}

/// The buffers that a host draws water from, and the WGSL that reads them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WaterBuffers {
    /// Changes whenever the buffers may have been replaced.
    pub generation: u64,
    bound: Vec<wgpu::Buffer>,
}

impl WaterBuffers {
    /// WGSL to put before your own, which binds the buffers in bind group `group`. It defines
    /// `riprap_water(index, place: vec2f, detail, blend) -> vec3f`: the height of that one of [`World::waters`] over a
    /// place, then its slope along x and z. Waves that are shorter than `detail`, in m, fade out.
    /// `riprap_water_bounds(index) -> vec4f` gives its least and its greatest x and z, and
    /// `riprap_water_depth(point: vec3f) -> f32` how far a point is under the still level of any water.
    pub fn wgsl(group: u32) -> String {
        WATER_SOURCE.replace("@group(0)", &format!("@group({group})"))
    }

    /// The layout of that bind group, for vertex, fragment and compute shaders.
    pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
        layout_of(device, WATER_BINDINGS, wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE)
    }

    /// That bind group.
    pub fn bind_group(&self, device: &wgpu::Device) -> wgpu::BindGroup {
        group_of(device, &Self::layout(device), &self.bound)
    }
}

fn layout_of(
    device: &wgpu::Device,
    bindings: &[(Column, Access)],
    visibility: wgpu::ShaderStages,
) -> wgpu::BindGroupLayout {
    let entry = |(binding, &(_, access)): (u32, &(Column, Access))| {
        let ty = access.binding_type();
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    let entries = Vec::from_iter((0..).zip(bindings).map(entry));
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("riprap draw"), entries: &entries })
}

fn group_of(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, bound: &[wgpu::Buffer]) -> wgpu::BindGroup {
    let entry = |(binding, buffer)| wgpu::BindGroupEntry { binding, resource: wgpu::Buffer::as_entire_binding(buffer) };
    let entries = Vec::from_iter((0..).zip(bound).map(entry));
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("riprap draw"), layout, entries: &entries })
}

impl World {
    /// The buffers to draw from. Queued commands are sent first, so that they show.
    pub fn draw_buffers(&mut self) -> DrawBuffers {
        self.flush();
        let storage = &self.flight.storage;
        let buffer = |column| storage.buffers.get(column).clone();
        DrawBuffers {
            generation: storage.generation,
            collider_slots: self.ledger.registry.colliders.extent(),
            poses: buffer(Column::Poses),
            previous_poses: buffer(Column::PreviousPoses),
            ids: buffer(Column::BodyIds),
            bound: DRAW_BINDINGS.iter().map(|&(column, _)| buffer(column)).collect(),
        }
    }

    /// The buffers to draw water from. Call it once a frame, after the steps: it also sets the waves' time.
    pub fn water_buffers(&mut self) -> WaterBuffers {
        if self.waters().next().is_some() {
            self.submit(Task::Nothing, Layout::default(), 0);
        }
        let storage = &self.flight.storage;
        let bound = WATER_BINDINGS.iter().map(|&(column, _)| storage.buffers.get(column).clone()).collect();
        WaterBuffers { generation: storage.generation, bound }
    }

    /// Every collider but those of cubes, which are invisible, in order of slot. Piles are heightfields.
    pub fn all_colliders(&self) -> impl Iterator<Item = ColliderInfo<'_>> {
        let registry = &self.ledger.registry;
        let colliders = registry.colliders.iter().filter(|(_, own)| !self.ledger.items.cubes.contains_key(&own.body));
        colliders.map(|(key, record)| {
            let (centre, half_extents, _) = record.form.outline(&registry.geometry);
            ColliderInfo {
                handle: ColliderHandle(key),
                id: registry.id_of_collider(key.slot),
                shape: record.form.shape(&registry.geometry),
                centre,
                half_extents,
                geometry: record.geometry_key(),
                material: record.material_name.as_deref(),
                sensor: record.sensor,
            }
        })
    }

    /// Changes whenever [`all_colliders`](Self::all_colliders) does, and when terrain is edited.
    pub fn collider_revision(&self) -> u64 {
        self.ledger.registry.revision
    }
}
