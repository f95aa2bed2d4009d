//! The world's buffers, which grow within a budget and keep their contents.

use super::{
    capacity::{Capacity, Layout, MOST_SLOTS},
    params,
};
use crate::{
    gpu::{
        buffers::Buffers,
        context::Gpu,
        frame::Frame,
        shaders::{self as wgsl, Column, Kernel},
    },
    model::error::{Error, Result},
};

pub struct Storage {
    pub buffers: Buffers,
    pub layout: Layout,
    /// Counts how often buffers were replaced.
    pub generation: u64,
}

/// Slot 0 and one more.
const SMALLEST: Capacity = Capacity { bodies: 2, colliders: 2, pairs: 2, contacts: 2, joints: 1 };

impl Storage {
    pub fn new(gpu: &Gpu, layout: Layout) -> Self {
        let _excuse = gpu.excuse_loss();
        let layout = layout.max(Layout { capacity: SMALLEST, ..layout });
        Self { buffers: Buffers::new(gpu, |column| layout.length_of(column)), layout, generation: 0 }
    }

    pub fn gpu(&self) -> &Gpu {
        self.buffers.gpu()
    }

    /// Whether the buffers could grow to hold `wanted`. `what` names it in the error.
    pub fn check(&self, wanted: Layout, budget: u64, what: impl Fn() -> String) -> Result<()> {
        let layout = self.layout.max(wanted);
        if layout == self.layout {
            return Ok(());
        }
        let Capacity { bodies, colliders, pairs, contacts, joints } = layout.capacity;
        let slots =
            bodies.max(colliders).max(pairs).max(contacts).max(joints).max(layout.items).max(layout.pile_cells());
        if slots > MOST_SLOTS {
            return Err(Error::invalid(
                what(),
                format_args!("would take {slots} slots, but a world has at most {MOST_SLOTS}"),
            ));
        }
        let needed = layout.column_bytes().sum();
        if needed > budget {
            return Err(Error::MemoryBudget { what: what(), needed, budget });
        }
        let needed = layout.column_bytes().max().unwrap_or(0);
        let limits = self.gpu().device().limits();
        let sizes = [
            ("max_storage_buffer_binding_size", limits.max_storage_buffer_binding_size),
            ("max_buffer_size", limits.max_buffer_size),
        ];
        match sizes.into_iter().find(|&(_, available)| needed > available) {
            Some((limit, available)) => Err(Error::DeviceLimit { limit, needed, available }),
            None => Ok(()),
        }
    }

    /// Grows to `roomy` if that is allowed, and otherwise to `needed`, which the caller has checked.
    pub fn grow_towards(&mut self, needed: Layout, roomy: Layout, budget: u64) {
        let roomy = roomy.max(needed);
        self.grow(if self.check(roomy, budget, String::new).is_ok() { roomy } else { needed });
    }

    /// The copies queue up behind the work that is in flight, so this does not wait.
    pub fn grow(&mut self, wanted: Layout) {
        let (old, new) = (self.layout, self.layout.max(wanted));
        if new == old {
            return;
        }
        let gpu = self.gpu().clone();
        let _excuse = gpu.excuse_loss();
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        for column in Column::ALL.into_iter().filter(|&column| new.length_of(column) != old.length_of(column)) {
            let from = self.buffers.replace(column, new.length_of(column));
            let to = self.buffers.get(column);
            match column {
                Column::Constraints | Column::Queries | Column::Answers => {}
                Column::Work => {
                    encoder.copy_buffer_to_buffer(&from, 0, to, 0, column.info().header);
                    let grid = [wgsl::BUCKETS, wgsl::CLUSTERS].into_iter().filter(|_| new.buckets() == old.buckets());
                    let lasting = [wgsl::NOTICES, wgsl::SETS, wgsl::FREE_PAIRS, wgsl::FREE_MANIFOLDS, wgsl::BUOYANCY];
                    for list in lasting.into_iter().chain(grid) {
                        let bytes = old.list_bytes(list);
                        encoder.copy_buffer_to_buffer(
                            &from,
                            bytes.start,
                            to,
                            new.list_bytes(list).start,
                            bytes.end - bytes.start,
                        );
                    }
                }
                _ => encoder.copy_buffer_to_buffer(&from, 0, to, 0, from.size()),
            }
        }
        gpu.queue().submit([encoder.finish()]);
        self.layout = new;
        self.generation += 1;

        if new.buckets() != old.buckets() {
            let mut params = params::for_layout(&new);
            params.collider_slots = old.capacity.colliders;
            self.buffers.write(Column::Params, 0, &[params]);
            let mut frame = Frame::new(&self.buffers, None);
            frame.run(Kernel::LinkAllProxies, params.collider_slots);
            gpu.queue().submit([frame.into_encoder().finish()]);
        }
    }
}
