//! Groups a world's colliders by mesh, for one instanced draw each. Poses never reach the host.

use std::{collections::BTreeMap, ops::Range};

use bytemuck::{Pod, Zeroable};
use riprap::{
    World,
    wgpu::{self, util::DeviceExt},
};

use super::{
    meshes::{Mesh, MeshKey, Outline},
    overlay::{Mark, Markings, Tint, UNTINTED},
};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    pub slot: u32,
    pub tint: Tint,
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
    marks: Option<(Batch, wgpu::Buffer)>,
    revision: Option<u64>,
    /// With the generation of the buffers that it binds.
    engine_group: Option<(u64, wgpu::BindGroup)>,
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

        let instance = |slot: u32| Instance { slot, tint: markings.tints.get(&slot).copied().unwrap_or(UNTINTED) };
        let solid = world.all_colliders().filter(|collider| !collider.sensor);
        self.colliders
            .fill(device, solid.map(|collider| (Outline::of_collider(&collider), instance(collider.handle.slot()))));
    }

    pub fn set_marks(&mut self, device: &wgpu::Device, marks: &[Mark]) {
        let cube = self.marks.take().map(|(cube, _)| cube);
        self.marks = (!marks.is_empty()).then(|| {
            let cube = cube.unwrap_or_else(|| Batch::new(device, &Mesh::cube(), 0..0));
            (Batch { instances: 0..marks.len() as u32, ..cube }, upload(device, marks, wgpu::BufferUsages::VERTEX))
        });
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_bind_group(1, self.engine_group.as_ref().map(|(_, group)| group), &[]);
        self.colliders.draw(pass);
    }

    /// After [`draw`](Self::draw), in the same pass.
    pub fn draw_marks(&self, pass: &mut wgpu::RenderPass) {
        self.marks.iter().for_each(|(batch, marks)| batch.draw(pass, marks));
    }
}
