//! Groups a world's colliders by mesh, for one instanced draw each. Poses never reach the host.

use std::{collections::BTreeMap, ops::Range};

use bytemuck::{Pod, Zeroable};
use riprap::{
    ColliderInfo, World,
    wgpu::{self, util::DeviceExt},
};

use super::{
    finish::Finish,
    marks::{Mark, Tint, UNTINTED},
    meshes::{Mesh, MeshKey, Outline},
    overlay::Markings,
};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    pub slot: u32,
    pub tint: Tint,
    pub finish: u32,
}

struct Batch {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    instances: Range<u32>,
}

#[derive(Default)]
pub struct MeshBatches {
    batches: BTreeMap<MeshKey, Batch>,
    instances: Option<wgpu::Buffer>,
}

#[derive(Default)]
pub struct Batches {
    colliders: MeshBatches,
    revision: Option<u64>,
    /// With the generation of the buffers that it binds.
    engine_group: Option<(u64, wgpu::BindGroup)>,
}

/// Copies of one mesh, which are given anew for each picture.
pub struct MarkBatch {
    mesh: Batch,
    marks: Option<wgpu::Buffer>,
}

impl MarkBatch {
    pub fn new(device: &wgpu::Device, mesh: &Mesh) -> Self {
        Self { mesh: Batch::new(device, mesh, 0..0), marks: None }
    }

    pub fn set(&mut self, device: &wgpu::Device, marks: &[Mark]) {
        self.mesh.instances = 0..marks.len() as u32;
        self.marks = (!marks.is_empty()).then(|| upload(device, marks, wgpu::BufferUsages::VERTEX));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        if let Some(marks) = &self.marks {
            pass.set_pipeline(pipeline);
            self.mesh.draw(pass, marks);
        }
    }
}

fn upload<T: Pod>(device: &wgpu::Device, items: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(items),
        usage,
    })
}

impl Batch {
    fn new(device: &wgpu::Device, mesh: &Mesh, instances: Range<u32>) -> Self {
        let vertices = upload(device, &mesh.vertices, wgpu::BufferUsages::VERTEX);
        Self { vertices, indices: upload(device, &mesh.indices, wgpu::BufferUsages::INDEX), instances }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, instances: &wgpu::Buffer) {
        if self.indices.size() > 0 && !self.instances.is_empty() {
            pass.set_vertex_buffer(0, self.vertices.slice(..));
            pass.set_vertex_buffer(1, instances.slice(..));
            pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..(self.indices.size() / 4) as u32, 0, self.instances.clone());
        }
    }
}

impl MeshBatches {
    pub fn fill<'a>(&mut self, device: &wgpu::Device, things: impl Iterator<Item = (Outline<'a>, Instance)>) {
        let mut groups = BTreeMap::new();
        things.for_each(|(outline, instance)| {
            groups.entry(outline.key).or_insert((outline, Vec::new())).1.push(instance)
        });
        let (mut old, mut all) = (std::mem::take(&mut self.batches), Vec::new());
        for (key, (first, own)) in groups {
            let instances = all.len() as u32..(all.len() + own.len()) as u32;
            all.extend(own);
            let batch = match old.remove(&key) {
                Some(batch) => Batch { instances, ..batch },
                None => Batch::new(device, &Mesh::of(&first), instances),
            };
            self.batches.insert(key, batch);
        }
        self.instances = Some(upload(device, &all, wgpu::BufferUsages::VERTEX));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.instances.iter().for_each(|instances| self.batches.values().for_each(|batch| batch.draw(pass, instances)));
    }
}

impl Batches {
    pub fn update(&mut self, world: &mut World, markings: &Markings, are_markings_new: bool) {
        let buffers = world.draw_buffers();
        let device = world.gpu().device();
        if self.engine_group.as_ref().is_none_or(|(generation, _)| *generation != buffers.generation) {
            self.engine_group = Some((buffers.generation, buffers.bind_group(device)));
        }
        if self.revision.replace(world.collider_revision()) == Some(world.collider_revision()) && !are_markings_new {
            return;
        }

        let instance = |collider: &ColliderInfo| {
            let slot = collider.handle.slot();
            Instance {
                slot,
                tint: markings.tints.get(&slot).copied().unwrap_or(UNTINTED),
                finish: Finish::of(collider) as u32,
            }
        };
        let solid = world.all_colliders().filter(|collider| !collider.sensor);
        self.colliders.fill(device, solid.map(|collider| (Outline::of_collider(&collider), instance(&collider))));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_bind_group(1, self.engine_group.as_ref().map(|(_, group)| group), &[]);
        self.colliders.draw(pass);
    }

    /// After [`draw`](Self::draw), in the same pass.
    pub fn draw_bounds(&self, pass: &mut wgpu::RenderPass) {
        if let Some(instances) = self.colliders.instances.as_ref().filter(|buffer| buffer.size() > 0) {
            pass.set_vertex_buffer(0, instances.slice(..));
            pass.draw(0..24, 0..(instances.size() / size_of::<Instance>() as u64) as u32);
        }
    }
}
