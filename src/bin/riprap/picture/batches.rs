//! Groups a world's colliders by mesh, for one instanced draw each. Poses never reach the host.

use std::collections::BTreeMap;

use riprap::{
    World,
    wgpu::{self, util::DeviceExt},
};

use super::meshes::{Mesh, MeshKey};

struct Batch {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    slots: wgpu::Buffer,
}

#[derive(Default)]
pub struct Batches {
    batches: BTreeMap<MeshKey, Batch>,
    revision: Option<u64>,
    /// With the generation of the buffers that it binds.
    engine_group: Option<(u64, wgpu::BindGroup)>,
}

impl Batches {
    pub fn update(&mut self, world: &mut World) {
        let buffers = world.draw_buffers();
        let device = world.gpu().device();
        if self.engine_group.as_ref().is_none_or(|(generation, _)| *generation != buffers.generation) {
            self.engine_group = Some((buffers.generation, buffers.bind_group(device)));
        }
        if self.revision.replace(world.collider_revision()) == Some(world.collider_revision()) {
            return;
        }

        let mut groups = BTreeMap::new();
        for collider in world.all_colliders().filter(|collider| !collider.sensor) {
            groups.entry(MeshKey::of(&collider)).or_insert((collider, Vec::new())).1.push(collider.handle.slot());
        }
        let upload = |contents: &[u8], usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let mut old = std::mem::take(&mut self.batches);
        for (key, (first, slots)) in groups {
            let slots = upload(bytemuck::cast_slice(&slots), wgpu::BufferUsages::VERTEX);
            let batch = match old.remove(&key) {
                Some(batch) => Batch { slots, ..batch },
                None => {
                    let mesh = Mesh::of(key, &first);
                    let vertices = upload(bytemuck::cast_slice(&mesh.vertices), wgpu::BufferUsages::VERTEX);
                    Batch {
                        vertices,
                        indices: upload(bytemuck::cast_slice(&mesh.indices), wgpu::BufferUsages::INDEX),
                        slots,
                    }
                }
            };
            self.batches.insert(key, batch);
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_bind_group(1, self.engine_group.as_ref().map(|(_, group)| group), &[]);
        let words = |buffer: &wgpu::Buffer| (buffer.size() / 4) as u32;
        for batch in self.batches.values().filter(|batch| batch.indices.size() > 0) {
            pass.set_vertex_buffer(0, batch.vertices.slice(..));
            pass.set_vertex_buffer(1, batch.slots.slice(..));
            pass.set_index_buffer(batch.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..words(&batch.indices), 0, 0..words(&batch.slots));
        }
    }
}
