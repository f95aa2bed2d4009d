//! What a step tells of items, cubes, debris and piles.

use glam::{IVec3, Vec3};
use half::f16;
use serde::{Deserialize, Serialize};

use crate::{
    gpu::shaders as wgsl,
    items::gather::Berth,
    model::{event::EventKind, handle::Key},
    passes::reports::{LongNotice, Notice},
    piles::tile::Cell,
    world::ledger::Ledger,
};

/// Each list is in an order that every run shares.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct News {
    pub step: u64,
    /// How far the world's origin had moved by then.
    pub origin: IVec3,
    pub unsettled: Vec<Key>,
    pub settled: Vec<Settled>,
    pub cubes: Vec<CubeNews>,
    pub items: Vec<ItemNews>,
    pub cells: Vec<CellNews>,
}

/// See `NOTICE_SETTLED`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Settled {
    pub collider: Key,
    pub ground: Option<Key>,
    pub position: Vec3,
    pub depth: f32,
    pub reach: f32,
}

/// See `NOTICE_CUBE`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct CubeNews {
    pub collider: Key,
    pub signs: u32,
    pub position: Vec3,
    pub hit: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ItemNews {
    pub item: Key,
    pub turn: u16,
    pub berth: Berth,
    pub velocity: Vec3,
    pub happening: Happening,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Happening {
    /// A bit for each of the step's shoves.
    Shoved(u16),
    /// By a wave or the weather: at a speed, and with a share of the heat that sets wood alight.
    Struck {
        blow: f32,
        heat: f32,
    },
    Unsupported,
    Flew,
    LeftWorld,
    Seated {
        collider: Option<Key>,
        point: Vec3,
        speed: f32,
    },
}

/// See `NOTICE_PILE`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct CellNews {
    pub slot: u32,
    pub cell: Cell,
    /// Without it, the cell's ground is left out.
    pub has_floor_news: bool,
    pub taken: u32,
    pub exported: [u32; 2],
}

impl News {
    pub fn is_empty(&self) -> bool {
        self.unsettled.len() + self.settled.len() + self.cubes.len() + self.items.len() + self.cells.len() == 0
    }
}

fn halves(bits: u32) -> [f32; 2] {
    bytemuck::cast::<_, [f16; 2]>(bits).map(f16::to_f32)
}

fn words(vector: Vec3) -> [u32; 3] {
    bytemuck::cast(vector)
}

impl Ledger {
    /// Returns the events that need no more than these.
    pub(in crate::world) fn take_debris_notices(
        &self,
        mut notices: Vec<LongNotice>,
        news: &mut News,
    ) -> Vec<EventKind> {
        notices.sort_unstable_by_key(|LongNotice { head, vectors }| {
            (head.kind, head.first, head.value.to_bits(), vectors.map(words))
        });
        let registry = &self.registry;
        let collider = |slot: u32| (slot != 0).then(|| registry.colliders.key_of(slot));
        let mut events = Vec::new();
        for notice @ LongNotice { head: Notice { kind, first, second, value }, vectors: [position, more] } in notices {
            match kind {
                wgsl::NOTICE_BOUNCED => events.push(EventKind::Bounce {
                    id: registry.bodies[first].id,
                    hop: second,
                    position,
                    velocity: more,
                    sound: registry.sounds.get((value.to_bits() as usize).wrapping_sub(1)).cloned(),
                }),
                wgsl::NOTICE_SETTLED => news.settled.push(Settled {
                    collider: registry.colliders.key_of(first),
                    ground: collider(second),
                    position,
                    depth: more.x,
                    reach: more.y,
                }),
                wgsl::NOTICE_CUBE => {
                    let collider = registry.colliders.key_of(first);
                    news.cubes.push(CubeNews { collider, signs: second, position, hit: more.x });
                }
                wgsl::NOTICE_PILE => {
                    let has_floor_news = words(position)[2] & wgsl::NEWS_OF_FLOOR != 0;
                    let ground = collider(words(position)[1]).filter(|_| has_floor_news);
                    let cell = Cell { floor: position.x, ground, flags: value.to_bits(), volume: second };
                    let [taken, exported @ ..] = words(more);
                    news.cells.push(CellNews { slot: first, cell, has_floor_news, taken, exported });
                }
                _ => news.items.push(self.item_news(notice, collider)),
            }
        }
        events
    }

    fn item_news(&self, notice: LongNotice, collider: impl Fn(u32) -> Option<Key>) -> ItemNews {
        let LongNotice { head: Notice { kind, first, second, value }, vectors: [middle, more] } = notice;
        let [turn, detail]: [u16; 2] = bytemuck::cast(value);
        let ([half_x, half_z], [[x, y], [z, half_y], [blow, heat]]) = (halves(second), words(more).map(halves));
        let (mut half, mut velocity) = (Vec3::new(half_x, half_y, half_z), Vec3::new(x, y, z));
        let happening = match (kind, u32::from(detail)) {
            (wgsl::NOTICE_ITEM_STRUCK, 0) => Happening::Struck { blow, heat },
            (wgsl::NOTICE_ITEM_STRUCK, _) => Happening::Shoved(detail),
            (wgsl::NOTICE_ITEM_MOVED, wgsl::MOVED_UNSUPPORTED) => Happening::Unsupported,
            (wgsl::NOTICE_ITEM_MOVED, wgsl::MOVED_FLEW) => Happening::Flew,
            (wgsl::NOTICE_ITEM_MOVED, _) => Happening::LeftWorld,
            _ => {
                (half, velocity) = (Vec3::ZERO, Vec3::ZERO);
                Happening::Seated { collider: collider(second), point: more, speed: f16::from_bits(detail).to_f32() }
            }
        };
        ItemNews { item: self.items.records.key_of(first), turn, berth: Berth { middle, half }, velocity, happening }
    }
}
