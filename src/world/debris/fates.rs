//! What falls, blows and heat do to items.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::Vec3;

use super::news::{Happening, ItemNews};
use crate::{
    gpu::shaders as wgsl,
    items::{
        Place,
        gather::{self, Loose, WIDEST},
        kinds::BURNT_TRASH,
    },
    model::{
        blast::BlastDef,
        check,
        error::Result,
        event::EventKind,
        item::{Effect, ItemKind},
        shape::Shape,
        weather::DustDef,
    },
    world::{World, recording::Call},
};

/// A wave or the weather gathers items into cubes of at most this many tiles, so that each goes its own way.
const WIDEST_KICKED: u32 = 3;
/// A slower change, in m/s, does not overcome friction.
const LEAST_SPEED: f32 = wgsl::LEAST_KICK;

impl World {
    /// Strikes an item with a blow of `energy`, in J, which may destroy it. It does not move.
    pub fn damage_item(&mut self, id: u64, energy: f32) -> Result<()> {
        let _call = self.record(|| Call::DamageItem(id, energy));
        check::between("energy", energy, 0.0..=f32::INFINITY)?;
        let slot = self.item_slot(id)?;
        self.break_item(slot, (f64::from(energy) / self.ledger.items.records[slot].mass) as f32);
        self.weigh_holders();
        Ok(())
    }

    /// Heats an item as a fire would, which destroys it unless it resists that or cannot burn.
    pub fn burn_item(&mut self, id: u64) -> Result<()> {
        let _call = self.record(|| Call::BurnItem(id));
        self.heat_item(self.item_slot(id)?, None);
        self.weigh_holders();
        Ok(())
    }

    /// None for an item that nothing more can happen to.
    fn frail_kind(&self, slot: u32) -> Option<Arc<ItemKind>> {
        let item = &self.ledger.items.records[slot];
        self.ledger.items.kinds.of(&item.kind).filter(|kind| !kind.immune && !item.is_wreck)
    }

    /// An item has come down, with all that is on it.
    pub(super) fn land_hard(&mut self, slot: u32, speed: f32, position: Vec3) {
        for own in self.ledger.items.stack(slot) {
            self.jolt_item(own, speed, position);
            if speed > wgsl::SPILL_SPEED && matches!(self.ledger.items.records[own].place, Place::On(_)) {
                self.release_item(own, wgsl::ORDER_SPILL, Vec3::ZERO);
            }
        }
    }

    fn jolt_item(&mut self, slot: u32, speed: f32, position: Vec3) {
        let Some(kind) = self.frail_kind(slot).filter(|kind| speed >= kind.impact_speed) else { return };
        let Some(effect) = &kind.effect else { return };
        self.ledger.announce(EventKind::Effect {
            id: self.ledger.items.records[slot].id,
            effect: effect.clone(),
            position,
        });
        match *effect {
            Effect::Shatter if !kind.resists_blows => {
                self.raise_cloud(DustDef { position, radius: 0.2, count: 12, ..DustDef::default() }, 0);
                self.destroy_item(slot, &kind.broken, kind.wrecks);
            }
            Effect::Spill => self.spill(slot),
            Effect::Explode { energy } => {
                if let Err(error) = self.detonate(BlastDef::of_energy(position, energy)) {
                    self.ledger.announce(EventKind::Refused { reason: format!("an item did not explode: {error}") });
                }
                self.destroy_item(slot, &kind.burnt.clone().unwrap_or(BURNT_TRASH.into()), false);
            }
            _ => {}
        }
    }

    /// `blow` is in J per kg.
    fn break_item(&mut self, slot: u32, blow: f32) {
        if let Some(kind) = self.frail_kind(slot).filter(|kind| blow >= kind.toughness && !kind.resists_blows) {
            self.destroy_item(slot, &kind.broken, kind.wrecks);
        }
    }

    /// An explosive whose `position` is known goes off.
    fn heat_item(&mut self, slot: u32, position: Option<Vec3>) {
        let Some(kind) = self.frail_kind(slot).filter(|kind| !kind.resists_heat) else { return };
        let material = self.ledger.items.records[slot].material.resolve(&self.ledger.registry.materials);
        let burns = material.is_ok_and(|material| material.flammable);
        if let (Some(Effect::Explode { .. }), Some(position)) = (&kind.effect, position) {
            self.jolt_item(slot, f32::MAX, position);
        } else if let Some(burnt) = kind.burnt.clone().or(burns.then(|| BURNT_TRASH.into())) {
            self.destroy_item(slot, &burnt, kind.wrecks);
        }
    }

    /// It keeps its id, mass, quantity and data as a low heap of another kind.
    fn destroy_item(&mut self, slot: u32, became: &Arc<str>, wrecks: bool) {
        let id = self.ledger.items.records[slot].id;
        if wrecks {
            self.ledger.items.records[slot].is_wreck = true;
            return self.ledger.announce(EventKind::Wrecked { id });
        }
        self.spill(slot);
        self.drop_riders(slot);
        let items = &mut self.ledger.items;
        let class = items.kinds.of(&Some(Arc::clone(became))).and_then(|kind| kind.litter);
        let item = &mut items.records[slot];
        let width = item.outline().1.element_product().cbrt().max(1e-3);
        item.shape = Shape::cuboid(1.2 * width, 0.3 * width, 1.2 * width);
        (item.kind, item.litter) = (Some(Arc::clone(became)), class.map(|class| (class, self.ledger.step)));
        items.revision += 1;
        self.ledger.litter.remove(id);
        self.describe(slot);
        match self.ledger.items.records[slot].place {
            Place::Resting(..) => self.release_item(slot, wgsl::ORDER_SETTLE, Vec3::ZERO),
            Place::On(_) => self.release_item(slot, wgsl::ORDER_SPILL, Vec3::ZERO),
            _ => {}
        }
        self.ledger.announce(EventKind::ItemDestroyed { id, became: Arc::clone(became) });
    }

    /// The contents of a container that is inside another end up in that.
    pub(super) fn spill(&mut self, slot: u32) {
        let items = &self.ledger.items;
        let (contents, id, place) = (items.children(slot, true), items.records[slot].id, items.records[slot].place);
        let mut ids = Vec::from_iter(contents.iter().map(|&own| items.records[own].id));
        for own in contents {
            if let Place::Inside(_) = place {
                self.move_item(own, Some(place));
            } else {
                self.bring_out(own);
                self.release_item(own, wgsl::ORDER_SPILL, Vec3::ZERO);
            }
        }
        if !ids.is_empty() {
            ids.sort_unstable();
            self.ledger.announce(EventKind::Spilled { id, contents: ids });
        }
    }

    /// Takes what a step told of items, each with whether the item has had no command since.
    pub(super) fn hear_blows(&mut self, all: &[(ItemNews, bool)], step: u64) {
        let records = &self.ledger.items.records;
        let is_seen = |own: &ItemNews| records.contains(own.item) && !records[own.item.slot].is_inside();
        let is_blow = |own: &ItemNews| matches!(own.happening, Happening::Struck { .. } | Happening::Shoved(_));
        let blows = Vec::from_iter(all.iter().copied().filter(|(own, _)| is_blow(own) && is_seen(own)));
        let struck = |(own, _): &&(ItemNews, bool)| matches!(own.happening, Happening::Struck { .. });
        let (cubes, loose) = self.victims(blows.iter().filter(struck));
        for (own, _) in &blows {
            if let Happening::Struck { blow, heat } = own.happening {
                if heat >= 1.0 {
                    self.heat_item(own.item.slot, Some(own.berth.middle));
                }
                self.strike_item(own, blow);
            }
        }
        for (body, impulse) in cubes {
            self.push_cube(body, impulse);
        }
        self.form_cubes(
            loose.into_iter().filter(|own| own.velocity.length() >= LEAST_SPEED).collect(),
            WIDEST_KICKED,
            false,
        );

        let sent = self.ledger.items.sent_shoves.iter().find(|(sent, _)| *sent == step);
        for (index, shove) in sent.map_or(Vec::new(), |(_, shoves)| shoves.clone()).into_iter().enumerate() {
            let is_hit = |(own, _): &&(ItemNews, bool)| matches!(own.happening, Happening::Shoved(bits) if bits >> index & 1 != 0);
            self.share_impulse(&Vec::from_iter(blows.iter().filter(is_hit).copied()), shove.impulse);
        }
    }

    fn strike_item(&mut self, own: &ItemNews, speed: f32) {
        self.jolt_item(own.item.slot, speed, own.berth.middle);
        self.break_item(own.item.slot, speed * speed / 2.0);
    }

    /// The cubes that hit items are in, each with the impulse that those got, and the other items that bear their own weight.
    fn victims<'a>(
        &self,
        hit: impl Iterator<Item = &'a (ItemNews, bool)> + Clone,
    ) -> (BTreeMap<u32, Vec3>, Vec<Loose>) {
        let items = &self.ledger.items;
        let slots = BTreeSet::from_iter(hit.clone().map(|(own, _)| own.item.slot));
        let (mut cubes, mut loose) = (BTreeMap::<u32, Vec3>::new(), BTreeMap::<u32, Loose>::new());
        for (own, is_current) in hit {
            let slot = own.item.slot;
            if let Some(cube) = items.cube_of(slot) {
                *cubes.entry(cube).or_default() += own.velocity * items.records[slot].mass as f32;
            } else if *is_current && items.lineage(slot).skip(1).all(|holder| !slots.contains(&holder)) {
                loose.entry(slot).and_modify(|known| known.velocity += own.velocity).or_insert(self.loose(own));
            }
        }
        (cubes, loose.into_values().collect())
    }

    fn share_impulse(&mut self, hit: &[(ItemNews, bool)], impulse: Vec3) {
        let (cubes, loose) = self.victims(hit.iter());
        let groups = gather::gather(loose, self.settings().tile, WIDEST);
        let share = impulse / (cubes.len() + groups.len()).max(1) as f32;
        let velocity_of = |mass: f64| Some(share / mass as f32).filter(|velocity| velocity.length() >= LEAST_SPEED);
        for body in cubes.into_keys() {
            if velocity_of(self.ledger.items.cubes[&body].mass).is_some() {
                self.push_cube(body, share);
            }
        }
        for mut group in groups {
            if let Some(velocity) = velocity_of(group.iter().map(|own| own.mass).sum()) {
                group.iter_mut().for_each(|own| own.velocity = velocity.clamp_length_max(check::FASTEST));
                self.form_or_drop(&group, false);
            }
        }
        let items = &self.ledger.items;
        let speed_of = |own: &ItemNews| Some(velocity_of(items.cubes[&items.cube_of(own.item.slot)?].mass)?.length());
        for (own, speed) in Vec::from_iter(hit.iter().filter_map(|(own, _)| Some((own, speed_of(own)?)))) {
            self.strike_item(own, speed);
        }
    }
}
