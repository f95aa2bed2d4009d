//! Follows what leaves a tile of a pile: for its neighbours, as pieces, or for good.

use glam::Vec3;

use super::{
    Made,
    news::{CellNews, News},
    noise,
};
use crate::{
    assembly::damage::Condition,
    gpu::shaders as wgsl,
    model::{
        body::Motion,
        error::Result,
        event::EventKind,
        litter::{Area, LitterClass},
        material::Material,
        shape::Shape,
    },
    piles::{
        pieces,
        stock::Stock,
        tile::{CELLS, Cell, Purpose, SIDE},
    },
    state::registry::BodyRecord,
    world::{World, recording::Call},
};

/// What is dug out comes down about this many times the hole's radius away, and this much more, in m.
const DIG_RANGE: f32 = 2.0;
const DIG_MARGIN: f32 = 1.0;

impl World {
    /// Throws what piles have within an area out of it, as debris. That appears after the lag.
    pub fn dig(&mut self, area: Area) -> Result<()> {
        let _call = self.record(|| Call::Dig(area));
        area.check()?;
        self.throw_out(area, (self.settings().gravity.length() * (DIG_RANGE * area.radius + DIG_MARGIN)).sqrt());
        Ok(())
    }

    /// `speed` is in m/s.
    pub(super) fn throw_out(&mut self, area: Area, speed: f32) {
        for (slot, volumes) in self.ledger.piles.within(area, self.ledger.origin) {
            self.take_from(slot, Purpose::Throw(area.position - self.ledger.piles.tiles[slot].middle, speed), volumes);
        }
    }

    pub(super) fn take_from(&mut self, slot: u32, purpose: Purpose, volumes: Vec<u32>) {
        self.ledger.piles.tiles[slot].takes.push_back((purpose, volumes));
        self.wake_tile(slot);
    }

    pub(super) fn hear_piles(&mut self, news: &News) {
        let tile_of = |own: &CellNews| own.slot / wgsl::PILE_CELLS;
        let (mut imports, mut heard) = (Vec::new(), Vec::new());
        for cells in news.cells.chunk_by(|a, b| tile_of(a) == tile_of(b)) {
            let slot = tile_of(&cells[0]);
            let tile = &mut self.ledger.piles.tiles[slot];
            tile.cells.resize(CELLS, Cell::default());
            let (mut taken, mut exported) = (vec![0; CELLS], [0; 4]);
            for own in cells {
                let index = own.slot as usize % CELLS;
                let floor = if own.cell.has_floor() { own.cell.floor } else { tile.cells[index].floor };
                let ground = if own.has_floor_news { own.cell.ground } else { tile.cells[index].ground };
                (tile.cells[index], taken[index]) = (Cell { floor, ground, ..own.cell }, own.taken);
                exported[usize::from(!index.is_multiple_of(SIDE))] += u64::from(own.exported[0]);
                exported[2 + usize::from(index / SIDE > 0)] += u64::from(own.exported[1]);
            }
            let stock = tile.stock.split_off(taken.iter().copied().map(u64::from).sum());
            imports.extend(
                (0..4)
                    .filter(|&way| exported[way] > 0)
                    .map(|way| (tile.neighbours[way], tile.stock.split_off(exported[way]))),
            );
            match tile.sent_takes.remove(&news.step).filter(|_| !stock.0.is_empty()) {
                Some(Purpose::Clear(cause)) => {
                    for (material, portion) in stock.0 {
                        let name = self.ledger.piles.materials[material as usize].0.clone();
                        let (position, mass) = (self.ledger.piles.tiles[slot].middle, portion.kilograms());
                        self.ledger.announce(EventKind::Cleared {
                            id: None,
                            class: LitterClass::Debris,
                            name,
                            mass,
                            position,
                            cause,
                        });
                    }
                }
                Some(purpose) => self.unearth(slot, &taken, stock, purpose),
                None => {}
            }
            heard.push(slot);
        }
        imports.into_iter().for_each(|(slot, stock)| self.ledger.piles.tiles[slot].stock.merge(stock));
        for slot in heard {
            self.wake_tile(slot);
            self.ledger.piles.note_change(slot);
            self.extend_pile(slot);
        }
    }

    /// A piece for which there is no room goes back.
    fn unearth(&mut self, slot: u32, taken: &[u32], stock: Stock, purpose: Purpose) {
        let tile = &self.ledger.piles.tiles[slot];
        let (middle, pile, mut pieces) = (tile.middle, self.ledger.registry.bodies[tile.body].id, Vec::new());
        for piece in pieces::cut(tile, taken, stock) {
            let id = self.ledger.registry.make_id();
            let noise = noise(id, 0);
            let velocity = match purpose {
                Purpose::Throw(from, speed) => {
                    let outward = ((piece.offset - from).with_y(0.0) + 0.1 * noise).normalize_or_zero();
                    (0.6 * outward + 0.8 * Vec3::Y) * (speed * (1.0 + 0.25 * noise.y))
                }
                _ => Vec3::ZERO,
            };
            let (name, material) = self.ledger.piles.materials[piece.material as usize].clone();
            let density =
                (piece.portion.kilograms() / (8.0 * piece.half.as_dvec3().element_product())).max(1e-3) as f32;
            let condition = Condition { is_debris: true, ..Condition::default() };
            let made = self.make_body(Made {
                record: BodyRecord { condition, ..BodyRecord::new(id, Motion::Dynamic) },
                shape: Shape::Box { half_extents: piece.half },
                material: (name.as_ref(), Material { density, ..material }),
                position: middle + piece.offset,
                velocity,
            });
            match made {
                Ok(_) => pieces.push(id),
                Err(_) => self.deposit(slot, piece.offset, piece.material, piece.portion),
            }
        }
        if !pieces.is_empty() {
            self.ledger.announce(EventKind::Unearthed { pile, pieces });
        }
    }
}
