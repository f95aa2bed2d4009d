//! Tells where items are, and lets a host draw them and dust.

use std::{ops::Range, sync::Arc};

use glam::{Quat, Vec3, Vec4};
use xxhash_rust::xxh3::Xxh3;

use crate::{
    gpu::shaders::{self as wgsl, Answer, Column},
    items::Place,
    model::{
        check,
        error::Result,
        item::{ItemHit, ItemInfo, ItemState},
        query::Query,
        shape::Shape,
    },
    state::capacity::Layout,
    world::{
        Pending, World,
        job::Task,
        requests::{Found, Request},
    },
};

/// Items and dust as they are to be drawn.
///
/// Each takes 48 bytes, as in WGSL's `struct { position: vec3f, exists: u32, rotation: vec4f, half_extents: vec3f,
/// color: u32 }`. The pose is that of the middle of its bounding box, and the colour is sRGB, with red in the lowest byte.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpeckBuffer {
    /// For a storage binding, or as instances.
    pub buffer: wgpu::Buffer,
    /// Changes whenever that may have been replaced.
    pub generation: u64,
    /// The places of the motes of dust, which come after the items' slots.
    pub dust: Range<u32>,
}

/// An item that can be seen, for a host to choose its mesh.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ItemLook<'a> {
    /// Its place in the [`SpeckBuffer`].
    pub slot: u32,
    /// Your id for it.
    pub id: u64,
    /// Its form.
    pub shape: &'a Shape,
}

impl World {
    /// How many items there are, those inside others included.
    pub fn item_count(&self) -> usize {
        self.ledger.items.records.len()
    }

    /// What the host knows of the item with your id `id`. Where it rests is known after the lag.
    pub fn item(&self, id: u64) -> Option<ItemInfo> {
        self.item_slot(id).ok().map(|slot| self.info_of(slot))
    }

    /// The ids of the items that are right inside that one, in order.
    pub fn item_contents(&self, id: u64) -> Result<Vec<u64>> {
        let items = &self.ledger.items;
        let mut ids =
            Vec::from_iter(items.children(self.item_slot(id)?, true).into_iter().map(|own| items.records[own].id));
        ids.sort_unstable();
        Ok(ids)
    }

    fn info_of(&self, slot: u32) -> ItemInfo {
        let (items, registry) = (&self.ledger.items, &self.ledger.registry);
        let item = &items.records[slot];
        let (inside, on) = match item.place {
            Place::Inside(parent) => (Some(items.records[parent].id), None),
            Place::On(parent) => (None, Some(items.records[parent].id)),
            Place::Resting(Some(collider), _) if registry.colliders.contains(collider) => {
                (None, Some(registry.id_of_collider(collider.slot)))
            }
            _ => (None, None),
        };
        ItemInfo {
            id: item.id,
            kind: item.kind.clone(),
            quantity: item.quantity,
            data: Arc::clone(&item.data),
            mass: item.mass,
            inside,
            on,
            cube: items.cube_of(slot).map(|body| registry.bodies[body].id),
            wreck: item.is_wreck,
        }
    }

    /// Every item after all commands and steps so far, in order of id.
    pub fn items_blocking(&mut self) -> Result<Vec<ItemState>> {
        if self.item_count() == 0 {
            return Ok(Vec::new());
        }
        self.speck_buffer(1.0)?;
        let specks: Vec<wgsl::Speck> = self.item_column_blocking(Column::Specks)?;
        let items = &self.ledger.items;
        let state = |slot: u32| {
            let seen = items.outermost(slot);
            let rotation = Quat::from_array(specks[seen as usize].rotation);
            let position = Vec3::from(specks[seen as usize].position) - rotation * items.records[seen].outline().0;
            ItemState { info: self.info_of(slot), position, rotation }
        };
        let mut states = Vec::from_iter(items.records.iter().map(|(key, _)| state(key.slot)));
        states.sort_unstable_by_key(|state| state.info.id);
        Ok(states)
    }

    fn item_column_blocking<T: bytemuck::Pod>(&mut self, column: Column) -> Result<Vec<T>> {
        self.finish_blocking()?;
        self.read_blocking(&[(column, 0..self.ledger.items.records.extent())])?.all(0)
    }

    /// Leaves the show out.
    pub(in crate::world) fn hash_items_blocking(&mut self, hasher: &mut Xxh3) -> Result<()> {
        if self.item_count() > 0 {
            let on_gpu: Vec<wgsl::Item> = self.item_column_blocking(Column::Items)?;
            for (key, item) in self.ledger.items.records.iter() {
                let ItemInfo { id, kind, quantity, data, inside, on, cube, wreck, .. } = self.info_of(key.slot);
                let holders = [inside, on, cube].map(|holder| holder.unwrap_or(u64::MAX));
                hasher.update(bytemuck::bytes_of(&[[id, quantity.into(), wreck.into()], holders]));
                [kind.unwrap_or_default(), data].iter().for_each(|text| hasher.update(text.as_bytes()));
                if !item.is_inside() {
                    hasher.update(bytemuck::bytes_of(&on_gpu[key.slot as usize].position));
                    hasher.update(bytemuck::bytes_of(&on_gpu[key.slot as usize].rotation));
                }
            }
        }
        Ok(())
    }

    /// Asks which items each of a batch of queries meets, by their bounding boxes and the nearest first.
    /// Filters are ignored, and bodies hide nothing. Every item is tried against every query.
    pub fn query_items(&mut self, queries: &[Query]) -> Result<Pending<Vec<Vec<ItemHit>>>> {
        let forms = self.submit_queries(queries, Task::FindItems, true)?;
        let (pending, result) = Pending::pair();
        self.requests.push_back(Request::Hits { count: queries.len(), forms, result: Found::Items(result) });
        Ok(pending)
    }

    /// Like [`query_items`](Self::query_items), and waits for the result.
    pub fn query_items_blocking(&mut self, queries: &[Query]) -> Result<Vec<Vec<ItemHit>>> {
        let pending = self.query_items(queries)?;
        self.wait_blocking(&pending)
    }

    pub(in crate::world) fn item_hits_of(&self, answers: &[Answer], count: usize) -> Vec<Vec<ItemHit>> {
        let mut lists = vec![Vec::new(); count];
        for &Answer { values: [place, rotation, ..], first, second, .. } in answers {
            let (id, position) = (self.ledger.items.records[second].id, Vec4::from(place).truncate());
            lists[first as usize].push(ItemHit {
                id,
                distance: place[3],
                position,
                rotation: Quat::from_array(rotation),
            });
        }
        lists.iter_mut().for_each(|hits| hits.sort_unstable_by_key(|hit| (hit.distance.abs().to_bits(), hit.id)));
        lists
    }

    /// Has the GPU write items and dust for drawing, `blend` of the way from the previous step to the current one.
    pub fn speck_buffer(&mut self, blend: f32) -> Result<SpeckBuffer> {
        check::between("blend", blend, 0.0..=1.0)?;
        let Layout { items, dust, .. } = self.needs(0, 0, 0);
        let dust = if self.ledger.weather.dust.until >= self.ledger.step { dust } else { 0 };
        if items + dust > 0 {
            self.submit(Task::ListSpecks(blend), Layout::default(), 0);
        }
        let storage = &self.flight.storage;
        Ok(SpeckBuffer {
            buffer: storage.buffers.get(Column::Specks).clone(),
            generation: storage.generation,
            dust: items..items + dust,
        })
    }

    /// Every item that is not inside another, in order of slot.
    pub fn visible_items(&self) -> impl Iterator<Item = ItemLook<'_>> {
        let visible = self.ledger.items.records.iter().filter(|(_, item)| !item.is_inside());
        visible.map(|(key, item)| ItemLook { slot: key.slot, id: item.id, shape: &item.shape })
    }

    /// Changes whenever [`visible_items`](Self::visible_items) does.
    pub fn item_revision(&self) -> u64 {
        self.ledger.items.revision
    }
}
