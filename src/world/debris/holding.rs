//! Keeps what holds an item, what that weighs, and the GPU's record of the item in step.

use std::collections::BTreeSet;

use bytemuck::Zeroable;
use glam::{Quat, Vec3};

use super::news::{Happening, ItemNews, News};
use crate::{
    gpu::shaders as wgsl,
    items::{
        Place,
        gather::{Loose, WIDEST},
        litter::{Bed, Lying},
    },
    model::{body::Motion, event::EventKind, handle::Key, litter::LitterClass},
    state::{errands::Errands, registry::Duty},
    world::World,
};

/// How long an item's show goes on after it has last been moved, in s.
const SHOW_TIME: f32 = 1.2;
/// Items under new rubble are looked for once in this many steps, and resting ones feel the weather as often.
const LOOK_STEPS: u64 = 16;
/// Changes of a body's load wake it once they add up to this share of its mass, and for rubble to this many kg.
/// A ruin that woke for a book would shift, bury another, and so wake again when that is dug out.
const FELT_SHARE: f32 = 0.02;
const FELT_BY_RUBBLE: f32 = 50.0;
/// No report is later than this many steps.
pub const LONGEST_LAG: u64 = 128;

impl World {
    /// Changes what an item weighs with all that it holds, and so what holds it.
    pub(super) fn add_gross(&mut self, slot: u32, mass: f64) {
        self.ledger.items.records[slot].gross += mass;
        self.weigh_on(self.ledger.items.records[slot].place, 0, mass);
        self.describe(slot);
    }

    fn weigh_on(&mut self, place: Place, count: i32, mass: f64) {
        let items = &mut self.ledger.items;
        match place {
            Place::Inside(parent) | Place::On(parent) => self.add_gross(parent, mass),
            Place::Resting(collider, point) => {
                collider.into_iter().for_each(|collider| self.ledger.registry.load(collider, count, mass, point));
            }
            Place::InCube(cube) => {
                items.cubes.entry(cube).and_modify(|cube| cube.mass += mass);
                items.unweighed_cubes.insert(cube);
            }
            Place::Moving => items.moving = items.moving.saturating_add_signed(count),
        }
    }

    /// Takes an item from what holds it, or with `None` from the world.
    pub(super) fn move_item(&mut self, slot: u32, place: Option<Place>) {
        let items = &mut self.ledger.items;
        let item = &mut items.records[slot];
        let (id, gross, old) = (item.id, item.gross, item.place);
        item.place = place.unwrap_or(Place::Moving);
        if item.litter.is_some() {
            self.ledger.litter.remove(id);
        }
        match old {
            Place::Inside(parent) | Place::On(parent) => _ = items.records[parent].children.remove(&slot),
            Place::InCube(cube) => _ = items.cubes.entry(cube).and_modify(|cube| _ = cube.berths.remove(&slot)),
            _ => {}
        }
        if let Some(parent) = items.records[slot].parent() {
            items.records[parent].children.insert(slot);
        }
        self.weigh_on(old, -1, -gross);
        place.into_iter().for_each(|place| self.weigh_on(place, 1, gross));
    }

    /// Tells the GPU what has changed in the weights of cubes, and of all that items and piles rest on.
    pub(super) fn weigh_holders(&mut self) {
        self.weigh_cubes();
        let (graph, registry) = (&mut self.ledger.graph, &mut self.ledger.registry);
        let mut bodies = BTreeSet::new();
        for (collider, old) in std::mem::take(&mut registry.payloads.unweighed) {
            let payload = registry.payloads.all.get(&collider).copied().unwrap_or_default();
            registry.note_rider(collider);
            let is_same =
                (payload.mass - old.mass).abs() <= 1e-9 * old.mass && payload.centre().distance(old.centre()) < 1e-3;
            if is_same || !registry.colliders.contains(registry.colliders.key_of(collider)) {
                continue;
            }
            let record = &registry.colliders[collider];
            if let Some(element) = &record.element {
                let arm = record.rotation * payload.centre().as_vec3();
                graph.carry(element.slot, payload.mass as f32, arm, self.ledger.settings.gravity);
            }
            match registry.bodies[record.body].duty {
                Duty::Pile(tile) => _ = self.ledger.piles.changed.insert(tile),
                _ if registry.bodies[record.body].motion == Motion::Dynamic => {
                    let moved = (payload.moment - old.moment).length()
                        / f64::from(record.form.outline(&registry.geometry).1.length());
                    registry.bodies[record.body].unfelt_load += (payload.mass - old.mass).abs().max(moved) as f32;
                    bodies.insert(record.body);
                }
                _ => {}
            }
        }
        for body in bodies {
            let (mass, record) = (registry.weigh(body), &mut registry.bodies[body]);
            let is_felt =
                record.unfelt_load >= (FELT_SHARE * record.mass).max(FELT_BY_RUBBLE * f32::from(record.is_rubble()));
            record.unfelt_load *= f32::from(!is_felt);
            self.commands.set_mass(body, &mass, if is_felt { wgsl::KEEP_MATERIAL_VELOCITY } else { wgsl::KEEP_CALM });
        }
    }

    /// What rests on a collider that has gone, moved or come loose needs a look.
    pub(super) fn notice_upsets(&mut self) {
        let upset = BTreeSet::from_iter(std::mem::take(&mut self.ledger.registry.payloads.upset));
        if !upset.is_empty() {
            upset.iter().for_each(|&collider| self.ledger.registry.note_rider(collider));
            self.keep_items_busy();
            let tiles = self.ledger.piles.tiles.iter();
            let borne = tiles.filter(|(_, tile)| tile.loads.iter().any(|(ground, _)| upset.contains(&ground.slot)));
            Vec::from_iter(borne.map(|(key, _)| key.slot)).into_iter().for_each(|tile| self.doubt_floors(tile));
        }
    }

    /// Until the next step has reported.
    fn keep_items_busy(&mut self) {
        if self.item_count() > 0 {
            self.ledger.items.busy_until = self.ledger.items.busy_until.max(self.reusable_from());
        }
    }

    fn keep_show_on(&mut self) {
        self.ledger.items.shown_until = self.ledger.step + (SHOW_TIME * self.settings().hz) as u64;
    }

    /// What the GPU keeps of an item's size and looks.
    pub(super) fn described(&self, slot: u32) -> wgsl::Item {
        let item = &self.ledger.items.records[slot];
        let material = item.material.resolve(&self.ledger.registry.materials).unwrap_or_default();
        let [red, green, blue] =
            self.ledger.items.kinds.of(&item.kind).and_then(|kind| kind.color).unwrap_or(material.color);
        let half = item.outline().1;
        // A quarter of its surface is what a body shows on average.
        let area = 2.0 * half.dot(Vec3::new(half.y, half.z, half.x));
        wgsl::Item {
            rotation: Quat::IDENTITY.into(),
            half: half.into(),
            drag: (f64::from(wgsl::DRAG_PER_AREA * area) / item.gross.max(item.mass)).min(1e4) as f32,
            color: u32::from_le_bytes([red, green, blue, (255.0 * material.restitution) as u8]),
            bulk: (item.volume / item.gross.max(item.mass)) as f32,
            turn: item.turn.into(),
            reached: u32::MAX,
            ..wgsl::Item::zeroed()
        }
    }

    pub(super) fn describe(&mut self, slot: u32) {
        if !self.ledger.items.records[slot].is_inside() {
            self.commands.item(wgsl::ITEM_RESHAPE, slot, self.described(slot));
        }
    }

    fn next_turn(&mut self, slot: u32) -> u32 {
        self.keep_items_busy();
        self.ledger.items.has_orders = true;
        let turn = &mut self.ledger.items.records[slot].turn;
        *turn = turn.wrapping_add(1);
        u32::from(*turn)
    }

    /// Makes an item appear with the middle of its bounding box at a pose. `frame` is a mode, and the slot of a body or an item.
    pub(super) fn show_item(&mut self, slot: u32, frame: (u32, u32), pose: (Vec3, Quat), order: u32) {
        self.next_turn(slot);
        self.ledger.items.revision += 1;
        let ((mode, body), position, rotation) = (frame, pose.0.into(), pose.1.into());
        self.commands.item(
            wgsl::ITEM_WRITE,
            slot,
            wgsl::Item { mode, body, position, rotation, order, ..self.described(slot) },
        );
    }

    pub(super) fn order_item(&mut self, slot: u32, order: u32, goal: Vec3, goal_collider: u32) {
        let turn = self.next_turn(slot);
        self.ledger.items.revision += u64::from(order == wgsl::ORDER_VANISH);
        let item = wgsl::Item { order, goal: goal.into(), goal_collider, turn, ..wgsl::Item::zeroed() };
        self.commands.item(wgsl::ITEM_ORDER, slot, item);
    }

    /// Takes an item from what holds it, with an order that the GPU will report on.
    pub(super) fn release_item(&mut self, slot: u32, order: u32, goal: Vec3) {
        self.move_item(slot, Some(Place::Moving));
        self.order_item(slot, order, goal, 0);
    }

    pub(super) fn loose(&self, own: &ItemNews) -> Loose {
        let slot = own.item.slot;
        Loose { slot, berth: own.berth, velocity: own.velocity, mass: self.ledger.items.records[slot].gross }
    }

    pub(super) fn hear_items(&mut self, news: &News, shift: Vec3) {
        if news.items.is_empty() {
            return;
        }
        self.keep_show_on();
        let records = &self.ledger.items.records;
        let alive = news.items.iter().filter(|own| records.contains(own.item)).map(|&own| {
            let berth = crate::items::gather::Berth { middle: own.berth.middle + shift, ..own.berth };
            (ItemNews { berth, ..own }, records[own.item.slot].turn == own.turn)
        });
        let all = Vec::from_iter(alive);
        let (mut falling, mut landed) = (Vec::new(), Vec::new());
        for &(own, _) in all.iter().filter(|(_, is_current)| *is_current) {
            let slot = own.item.slot;
            match own.happening {
                Happening::Shoved(_) | Happening::Struck { .. } => {}
                Happening::Flew => self.move_item(slot, Some(Place::Moving)),
                Happening::LeftWorld => self.discard_item(slot, |id| EventKind::LeftWorld { id }),
                Happening::Unsupported => falling.push(self.loose(&own)),
                Happening::Seated { collider, point, speed } => {
                    self.seat_item(slot, collider, point, own.berth.middle);
                    landed.extend((speed > 0.0).then_some((slot, speed, own.berth.middle)));
                }
            }
        }
        self.form_cubes(falling, WIDEST, true);
        landed.into_iter().for_each(|(slot, speed, position)| self.land_hard(slot, speed, position));
        self.hear_blows(&all, news.step);
    }

    fn seat_item(&mut self, slot: u32, collider: Option<Key>, point: Vec3, position: Vec3) {
        self.move_item(slot, Some(Place::Resting(collider, point)));
        let item = &self.ledger.items.records[slot];
        if let Some((class, since)) = item.litter {
            let (depth, settled_at) = (item.outline().1.min_element(), self.ledger.step);
            let bed = collider.filter(|_| class == LitterClass::Debris).map(|ground| Bed { ground, depth, settled_at });
            self.ledger.litter.insert(item.id, Lying { class, since, position, bed });
        }
    }

    pub(super) fn add_item_errands(&mut self, errands: &mut Errands) {
        let step = self.ledger.step + 1;
        let (items, chores) = (&mut self.ledger.items, &mut errands.chores);
        let shoves = Vec::from_iter(items.shoves.drain(..items.shoves.len().min(wgsl::MOST_SHOVES as usize)));
        let unsettled = items.unsettled.take_if(|_| step.is_multiple_of(LOOK_STEPS));
        if items.records.len() == 0 && items.busy_until < step {
            return;
        }
        for (sent, shove) in chores.shoves.iter_mut().zip(&shoves) {
            *sent = shove.position.extend(shove.radius).into();
        }
        chores.shove_count = shoves.len() as u32;
        while items.sent_shoves.pop_front_if(|(sent, _)| *sent + LONGEST_LAG < step).is_some() {}
        items.sent_shoves.extend((!shoves.is_empty()).then_some((step, shoves)));
        let (lower, upper) = unsettled.unwrap_or((Vec3::MAX, Vec3::MIN));
        (chores.unsettled_lower, chores.unsettled_upper) = (lower.into(), upper.into());

        let shakes = self.ledger.weather.quake.is_some();
        chores.lifts_items = ((shakes || chores.wind != [0.0; 3]) && step.is_multiple_of(LOOK_STEPS)).into();
        let has_waves = !self.ledger.air.is_calm();
        chores.locates_all = (chores.shove_count + chores.lifts_items > 0 || unsettled.is_some() || has_waves).into();
        errands.has_cubes = !items.cubes.is_empty();
        errands.locates_items = std::mem::take(&mut items.has_orders) || chores.locates_all != 0;
        let is_moving = items.moving > 0;
        if errands.locates_items || is_moving {
            self.keep_items_busy();
        }
        if errands.has_cubes || is_moving || shakes {
            self.keep_show_on();
        }
        let has_riders = !self.ledger.registry.payloads.riders.is_empty();
        errands.chores.item_slots = self.ledger.items.records.extent();
        errands.chores.are_items_busy = (self.ledger.items.busy_until >= step).into();
        errands.steers_items = errands.chores.are_items_busy != 0 || has_riders;
        self.size_show(errands, has_riders);
    }

    /// The show only thins out while it goes on.
    fn size_show(&mut self, errands: &mut Errands, has_riders: bool) {
        let (budget, items, chores) = (self.ledger.settings.show_budget, &mut self.ledger.items, &mut errands.chores);
        let is_on = items.shown_until > self.ledger.step;
        let crowd = items.moving + items.cubes.values().map(|cube| cube.berths.len() as u32).sum::<u32>();
        let wanted = if budget == 0 { 0 } else { crowd.div_ceil(budget).next_power_of_two() };
        chores.show_stride = if is_on && wanted != 0 { wanted.max(items.show_stride) } else { wanted };
        let is_new = std::mem::replace(&mut items.show_stride, chores.show_stride) != chores.show_stride;
        chores.show_hop = if is_new { 1 } else { chores.show_stride };
        chores.is_show_on = (is_on || is_new).into();
        errands.shows_items = (is_on || has_riders || is_new) && chores.show_hop != 0;
    }
}
