//! Takes settled debris into piles, and keeps their tiles' colliders and loads up to date.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use bytemuck::Zeroable;
use glam::{IVec2, Vec3};

use super::{Made, holding::LONGEST_LAG, news::News};
use crate::{
    gpu::shaders::{self as wgsl, PileOrder},
    items::litter::{Bed, Lying},
    model::{
        body::Motion,
        error::Result,
        event::EventKind,
        handle::Key,
        heightfield::{Heightfield, TerrainEdit},
        litter::{LitterClass, Piled},
        material::Material,
        shape::Shape,
    },
    piles::{
        self,
        stock::Portion,
        surface,
        tile::{self, Deposit, Purpose, Tile},
    },
    state::{
        capacity::Layout,
        registry::{BodyRecord, Duty},
    },
    world::World,
};

/// Debris on bare ground goes to a tile whose height is within this, in m.
const SAME_FLOOR: f32 = 0.8;
/// While a tile is poured on, its floors are found again after this many steps.
const FLOOR_STEPS: u64 = 30;
/// What has no floor drops once in this many steps, so that a trickle makes few pieces.
const DROP_STEPS: u64 = 12;
/// A surface that has moved by less than this, in m, is left as it is, and wakes nothing.
const UNSEEN_CHANGE: f32 = 0.004;
const ROLLING_RESISTANCE: f32 = 0.2;

impl World {
    /// Whether an id in a hit or an event is that of a part of a pile.
    pub fn is_pile(&self, id: u64) -> bool {
        self.find(id).is_some_and(|body| matches!(self.ledger.registry.bodies[body.slot()].duty, Duty::Pile(_)))
    }

    /// All that piles hold, for each material.
    pub fn piled(&self) -> Vec<Piled> {
        let piles = &self.ledger.piles;
        let mut totals = BTreeMap::<u32, u64>::new();
        for (&material, portion) in piles.tiles.iter().flat_map(|(_, tile)| &tile.stock.0) {
            *totals.entry(material).or_default() += portion.milligrams;
        }
        let piled =
            |(index, milligrams): (u32, u64)| Piled { material: piles.materials[index as usize].0.clone(), milligrams };
        totals.into_iter().map(piled).collect()
    }

    pub(super) fn hear_rubble(&mut self, news: &News, shift: Vec3) {
        let ledger = &mut self.ledger;
        let registry = &ledger.registry;
        let is_litter = |key: Key| registry.colliders.contains(key) && registry.is_debris(key.slot);
        for key in news.unsettled.iter().filter(|&&key| is_litter(key)) {
            ledger.litter.remove(registry.id_of_collider(key.slot));
        }
        for own in &news.settled {
            let position = own.position + shift;
            ledger.items.unsettle(position - own.reach, position + own.reach);
            if is_litter(own.collider) {
                let ground = own.ground.filter(|_| registry.is_small_debris(own.collider.slot));
                let bed = ground.map(|ground| Bed { ground, depth: own.depth, settled_at: ledger.step });
                let lying = Lying { class: LitterClass::Debris, since: news.step, position, bed };
                ledger.litter.insert(registry.id_of_collider(own.collider.slot), lying);
            }
        }
    }

    fn is_firm(&self, collider: Key) -> bool {
        let registry = &self.ledger.registry;
        registry.colliders.contains(collider)
            && registry.bodies[registry.colliders[collider.slot].body].motion == Motion::Fixed
    }

    pub(super) fn pile_settled(&mut self) {
        let settings = *self.settings();
        let is_on = settings.piles && settings.gravity.y < 0.0;
        let delay = if is_on { (settings.pile_delay * settings.hz) as u64 } else { 0 };
        let Some(settled_by) = self.ledger.step.checked_sub(delay) else { return };
        while let Some((id, lying)) = self.ledger.litter.next_for_pile(settled_by) {
            if let Some(bed) = lying.bed.filter(|bed| is_on && self.is_firm(bed.ground)) {
                self.absorb(id, lying.position - Vec3::Y * bed.depth, bed.ground);
            }
        }
    }

    /// Its material, mass and solid volume, if a pile may take it now.
    fn makeup_of(&self, id: u64) -> Option<(Option<Arc<str>>, Material, f64, f32)> {
        let registry = &self.ledger.registry;
        if let Ok(slot) = self.item_slot(id) {
            let item = Some(&self.ledger.items.records[slot]).filter(|item| item.children.is_empty())?;
            let material = item.material.resolve(&registry.materials).ok()?;
            let solid = item.mass as f32 / material.density;
            let is_small = solid.cbrt() <= 2.0 * crate::state::collider::LARGEST_PIECE;
            return is_small.then(|| (item.material.name().cloned(), material, item.mass, solid));
        }
        let collider = self.object_with_id(id).ok().filter(|&collider| registry.is_small_debris(collider))?;
        let record = Some(&registry.colliders[collider]).filter(|own| registry.bodies[own.body].joints.is_empty())?;
        let mass = record.distribution(&registry.geometry).mass;
        Some((record.material_name.clone(), record.material, mass, record.volume(&registry.geometry)))
    }

    /// `foot` is on the ground under it.
    fn absorb(&mut self, id: u64, foot: Vec3, ground: Key) {
        let Some((name, material, mass, solid)) = self.makeup_of(id) else { return };
        let (registry, piles) = (&self.ledger.registry, &self.ledger.piles);
        let place = piles::place_of(foot, self.ledger.origin);
        let (height, known) = match registry.bodies[registry.colliders[ground.slot].body].duty {
            Duty::Pile(under) => (piles.tiles[under].middle.y, piles.on_storey(place, piles.tiles[under].middle.y)),
            _ => (foot.y, piles.nearest(place, foot.y, SAME_FLOOR)),
        };
        let Ok(slot) = known.map_or_else(|| self.add_tile(place, height), Ok) else { return };
        let material = self.ledger.piles.material_index(&name, material);
        self.deposit(
            slot,
            foot - self.ledger.piles.tiles[slot].middle,
            material,
            Portion::new(mass, solid, self.ledger.step),
        );
        self.ledger.announce(EventKind::Absorbed { id });
        self.remove_litter(id);
    }

    pub(super) fn deposit(&mut self, slot: u32, offset: Vec3, material: u32, portion: Portion) {
        let tile = &mut self.ledger.piles.tiles[slot];
        tile.stock.add(material, portion);
        tile.deposits.push(Deposit { offset, volume: portion.volume });
        self.wake_tile(slot);
    }

    fn add_tile(&mut self, place: IVec2, height: f32) -> Result<u32> {
        let slot_count = self.ledger.piles.tiles.extent_after(1);
        self.check_room(Layout { pile_tiles: slot_count, ..Layout::default() }, || "a pile".to_owned())?;
        let (id, middle) = (self.ledger.registry.make_id(), piles::middle_of(place, height, self.ledger.origin));
        let [body, collider] = self.make_body(Made {
            record: BodyRecord { duty: Duty::Pile(0), report_sleep: false, ..BodyRecord::new(id, Motion::Fixed) },
            shape: Shape::heightfield(surface::empty()),
            material: (Some(&"pile".into()), Material::default()),
            position: middle,
            velocity: Vec3::ZERO,
        })?;
        let slot = self.ledger.piles.insert(Tile::new(place.into(), middle, body, collider));
        self.ledger.registry.bodies[body].duty = Duty::Pile(slot);
        self.wake_tile(slot);
        Ok(slot)
    }

    pub(super) fn wake_tile(&mut self, slot: u32) {
        self.ledger.piles.awake.insert(slot, self.reusable_from());
    }

    pub(super) fn doubt_floors(&mut self, slot: u32) {
        self.ledger.piles.tiles[slot].needs_floors = true;
        self.wake_tile(slot);
    }

    pub(super) fn tend_tiles(&mut self) {
        let (step, piles) = (self.ledger.step + 1, &mut self.ledger.piles);
        let is_quiet = |slot: &u32| piles.tiles[*slot].quiet_from < step && !piles.awake.contains_key(slot);
        for slot in Vec::from_iter(piles.touched.extract_if(.., is_quiet)) {
            if self.ledger.piles.tiles[slot].stock.0.is_empty() {
                self.load_floors(slot);
                self.take_away(self.ledger.piles.tiles[slot].body);
                self.ledger.piles.remove(slot);
            }
        }
        for slot in std::mem::take(&mut self.ledger.piles.changed) {
            self.load_floors(slot);
            self.dress_tile(slot);
            self.shape_tile(slot);
        }
    }

    /// Gives a tile the neighbours that it is about to slump into. Without room for one, its edge is a wall.
    pub(super) fn extend_pile(&mut self, slot: u32) {
        for (place, height) in self.ledger.piles.missing_beside(slot) {
            _ = self.add_tile(place, height);
        }
    }

    /// Shares a tile's weight, and that of all that is on it, among the colliders under it.
    fn load_floors(&mut self, slot: u32) {
        let pressed = &mut self.ledger.piles.tiles[slot].pressed;
        // The changes were rounded, so they need not cancel.
        pressed.1 *= i64::from(pressed.0 != 0);
        let tile = &self.ledger.piles.tiles[slot];
        let pressing = tile.pressed.1 as f64 / 1000.0 / f64::from(self.settings().gravity.length().max(1e-3));
        let mass = tile.stock.kilograms() + self.ledger.registry.payload_of(tile.collider).mass + pressing.max(0.0);
        let volume: f64 = tile.cells.iter().map(|cell| f64::from(cell.volume)).sum();
        let mut loads = BTreeMap::<Key, f64>::new();
        for (ground, cell) in
            tile.cells.iter().filter_map(|cell| Some((cell.ground.filter(|_| cell.volume > 0)?, cell)))
        {
            *loads.entry(ground).or_default() += mass * f64::from(cell.volume) / volume;
        }
        if loads.extract_if(.., |&ground, _| !self.is_firm(ground)).count() > 0 {
            self.doubt_floors(slot);
        }
        let (tile, registry) = (&mut self.ledger.piles.tiles[slot], &mut self.ledger.registry);
        tile.loads.drain(..).for_each(|(ground, mass)| registry.load(ground, -1, -mass, Vec3::ZERO));
        loads.iter().for_each(|(&ground, &mass)| registry.load(ground, 1, mass, Vec3::ZERO));
        tile.loads.extend(loads);
    }

    /// A tile looks and grips like its main material, or while it is empty like that of a neighbour.
    fn dress_tile(&mut self, slot: u32) {
        let piles = &mut self.ledger.piles;
        let main =
            [slot].into_iter().chain(piles.neighbours_of(slot)).find_map(|own| piles.tiles[own].stock.main_material());
        let tile = &mut piles.tiles[slot];
        if let Some(index) = main.filter(|_| main != tile.shown) {
            let Material { friction, color, absorbs_bounces, .. } = piles.materials[index as usize].1;
            let record = &mut self.ledger.registry.colliders[tile.collider];
            let rolling_resistance = ROLLING_RESISTANCE;
            record.material = Material { friction, color, absorbs_bounces, rolling_resistance, ..Material::default() };
            tile.shown = main;
            let body = tile.body;
            self.rewrite_colliders(body);
        }
    }

    fn shape_tile(&mut self, slot: u32) {
        let Tile { body, collider, middle, .. } = self.ledger.piles.tiles[slot];
        let (new, registry) = (self.ledger.piles.surface_of(slot), &self.ledger.registry);
        let Shape::Heightfield(old) = registry.colliders[collider].form.shape(&registry.geometry) else { return };
        let is_near = |(old, new): (&f32, &f32)| (old - new).abs() < UNSEEN_CHANGE;
        if old.holes == new.holes && old.heights.iter().zip(&new.heights).all(is_near) {
            return;
        }
        let edit = TerrainEdit {
            first: [0; 2],
            heights: new.heights.chunks(new.samples[0] as usize).map(<[f32]>::to_vec).collect(),
            open: new.holes.difference(&old.holes).copied().collect(),
            close: old.holes.difference(&new.holes).copied().collect(),
        };
        let [(old_lower, old_upper), (lower, upper)] = [&**old, &new].map(Heightfield::bounds);
        let floor = new.floor.filter(|floor| old.floor.is_none_or(|old| !is_near((&old, floor))));
        if self.write_terrain(collider, &edit, floor).is_ok() {
            self.commands.stir(body);
            self.ledger.items.unsettle(middle + lower.min(old_lower), middle + upper.max(old_upper) + UNSEEN_CHANGE);
        }
    }

    /// The tiles that are awake, and those beside them.
    pub(super) fn pile_orders(&mut self) -> Vec<PileOrder> {
        let (step, quiet_from, piles) = (self.ledger.step + 1, self.reusable_from(), &mut self.ledger.piles);
        let has_work = |tile: &Tile| !tile.deposits.is_empty() || !tile.takes.is_empty() || tile.hanging().is_some();
        piles.awake.retain(|&slot, until| *until >= step || has_work(&piles.tiles[slot]));
        let listed = BTreeSet::from_iter(piles.awake.keys().flat_map(|&slot| piles.neighbours_of(slot).chain([slot])));
        let places = BTreeMap::from_iter(listed.iter().copied().zip(1..));
        let order = |slot: u32| {
            let slope = piles.slope_of(slot);
            let tile = &mut piles.tiles[slot];
            let dropped = tile.hanging().filter(|_| tile.dropped_at + DROP_STEPS <= step && tile.takes.is_empty());
            tile.dropped_at = if dropped.is_some() { step } else { tile.dropped_at };
            let take = tile.takes.pop_front().or(dropped.map(|all| (Purpose::Fall, all)));
            tile.sent_takes.retain(|&sent, _| sent + LONGEST_LAG >= step);
            tile.sent_takes.extend(take.as_ref().map(|&(purpose, _)| (step, purpose)));
            let is_stale = !tile.deposits.is_empty() && tile.floors_at + FLOOR_STEPS <= step;
            let (is_new, finds_floors) = (tile.floors_at == 0, std::mem::take(&mut tile.needs_floors) || is_stale);
            (tile.floors_at, tile.quiet_from) = (if finds_floors { step } else { tile.floors_at }, quiet_from);
            let changes = tile.changes(&take.map_or(Vec::new(), |(_, volumes)| volumes));
            piles
                .awake
                .extend((finds_floors || changes.iter().any(|&change| change != 0)).then_some((slot, quiet_from)));
            piles.touched.insert(slot);
            PileOrder {
                corner: (tile.middle + tile::offset_of(0)).into(),
                slot,
                neighbours: tile.neighbours.map(|other| places.get(&other).copied().unwrap_or(0)),
                slope,
                is_new: is_new.into(),
                finds_floors: finds_floors.into(),
                changes,
                ..wgsl::PileOrder::zeroed()
            }
        };
        listed.iter().copied().map(order).collect()
    }
}
