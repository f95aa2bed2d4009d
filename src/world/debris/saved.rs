//! What the portable part of a save keeps of the GPU's items, piles and throws.

use bytemuck::Zeroable;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    gpu::shaders::{self as wgsl, Column},
    model::error::Result,
    world::{Snapshot, World},
};

#[derive(Default, Serialize, Deserialize)]
pub struct SavedDebris {
    items: Vec<SavedItem>,
    /// From slot 0 on: floor, ground, flags and volume.
    cells: Vec<(f32, u32, u32, u32)>,
    /// A body's slot, its phase and its hops.
    throws: Vec<[u32; 3]>,
}

/// See `Item` in `shaders/state/items.wgsl`.
#[derive(Serialize, Deserialize)]
struct SavedItem {
    slot: u32,
    mode: u32,
    order: u32,
    body: u32,
    collider: u32,
    pose: (Vec3, Quat),
    half: Vec3,
    velocity: Vec3,
    goal: (Vec3, u32),
    turn: u32,
}

impl Snapshot {
    pub(in crate::world) fn saved_debris(&self, poses: &[wgsl::Pose], motions: &[wgsl::Motion]) -> Result<SavedDebris> {
        let item = |(slot, item): (u32, wgsl::Item)| {
            let wgsl::Item { mode, mut order, mut body, collider, turn, .. } = item;
            let mut pose = (Vec3::from(item.position), Quat::from_array(item.rotation));
            // A body that has just gone is not saved, so what was on it goes by the world.
            if mode != wgsl::ITEM_STACKED && body != 0 && motions[body as usize].flags & wgsl::BODY_ALIVE == 0 {
                let (position, rotation) =
                    (poses[body as usize].position, Quat::from_array(poses[body as usize].rotation));
                (pose, body) = ((Vec3::from(position) + rotation * pose.0, rotation * pose.1), 0);
                order = if order == wgsl::ORDER_NONE { wgsl::ORDER_PLACE } else { order };
            }
            let (half, velocity, goal) =
                (item.half.into(), item.velocity.into(), (item.goal.into(), item.goal_collider));
            SavedItem { slot, mode, order, body, collider, pose, half, velocity, goal, turn }
        };
        let items =
            (0..).zip(self.column::<wgsl::Item>(Column::Items)?).filter(|(_, item)| item.mode != wgsl::ITEM_ABSENT);
        let cells = self.column::<wgsl::PileCell>(Column::PileCells)?.into_iter().take(self.pile_cells());
        let throws = (0..).zip(self.column::<wgsl::Bouncer>(Column::Bouncers)?);
        Ok(SavedDebris {
            items: items.map(item).collect(),
            cells: cells.map(|cell| (cell.floor, cell.ground, cell.flags, cell.volume)).collect(),
            throws: throws
                .map(|(slot, own)| [slot, own.thrown.phase, own.thrown.hops])
                .filter(|own| own[1] != 0)
                .collect(),
        })
    }
}

impl World {
    /// The buffers must have room.
    pub(in crate::world) fn restore_debris(&mut self, saved: SavedDebris) {
        for SavedItem { slot, mode, order, body, collider, pose, half, velocity, goal, turn } in saved.items {
            let (position, rotation, half, velocity) = (pose.0.into(), pose.1.into(), half.into(), velocity.into());
            let item = wgsl::Item {
                mode,
                order,
                body,
                collider,
                position,
                rotation,
                half,
                velocity,
                turn,
                ..self.described(slot)
            };
            self.commands.item(
                wgsl::ITEM_WRITE,
                slot,
                wgsl::Item { goal: goal.0.into(), goal_collider: goal.1, ..item },
            );
        }
        self.ledger.items.has_orders = true;
        let cell = |(floor, ground, flags, volume)| wgsl::PileCell {
            floor,
            ground,
            flags,
            volume,
            ..wgsl::PileCell::zeroed()
        };
        self.flight.storage.buffers.write(Column::PileCells, 0, &Vec::from_iter(saved.cells.into_iter().map(cell)));
        saved.throws.into_iter().for_each(|[slot, phase, hops]| self.send_throw(slot, phase, hops));
        for slot in Vec::from_iter(self.ledger.piles.tiles.iter().map(|(key, _)| key.slot)) {
            self.ledger.piles.tiles[slot].pressed = (0, 0);
        }
    }
}
