//! Tells what litter lies where, and cleans it up.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    items::litter::Lying,
    model::{
        error::Result,
        event::EventKind,
        litter::{Appetite, Area, Clearing, Litter, LitterClass},
    },
    piles::tile::{CELLS, Purpose},
    world::{World, recording::Call},
};

/// Piles are looked at for their age once in this many steps.
const AGEING_STEPS: u64 = 32;

impl World {
    /// How much litter lies still within an area, and since when: one entry per class and name, and another for piles.
    /// It goes by where the host last heard that things lay.
    pub fn litter_within(&self, area: Area) -> Result<Vec<Litter>> {
        area.check()?;
        let mut found = BTreeMap::new();
        let mut add = |own: Litter| {
            let known = found.entry((own.class, own.piled, own.name.clone())).or_insert(Litter {
                count: 0,
                mass: 0.0,
                ..own.clone()
            });
            (known.count, known.mass, known.since) =
                (known.count + own.count, known.mass + own.mass, known.since.min(own.since));
        };
        for (id, Lying { class, since, .. }) in self.ledger.litter.within(area) {
            let (name, mass) = self.name_and_mass(id);
            add(Litter { class, name, piled: false, count: 1, mass, since });
        }
        let piles = &self.ledger.piles;
        for (slot, volumes) in piles.within(area, self.ledger.origin) {
            for (material, portion) in piles.tiles[slot].stock.clone().split_off(sum(&volumes)).0 {
                let (name, mass) = (piles.materials[material as usize].0.clone(), portion.kilograms());
                add(Litter { class: LitterClass::Debris, name, piled: true, count: 0, mass, since: portion.since });
            }
        }
        Ok(found.into_values().collect())
    }

    /// Removes litter that lies still within an area: whole items and bodies from the oldest on, then from piles.
    /// [`Cleared`](EventKind::Cleared) events tell what went; those of piles come after the lag.
    pub fn consume_litter(&mut self, appetite: Appetite) -> Result<()> {
        let _call = self.record(|| Call::ConsumeLitter(appetite));
        appetite.check()?;
        let is_wanted = |class: LitterClass| appetite.class.is_none_or(|wanted| wanted == class);
        let mut hunger = appetite.mass.map_or(f64::INFINITY, f64::from);
        for (id, lying) in self.ledger.litter.within(appetite.area).into_iter().filter(|(_, own)| is_wanted(own.class))
        {
            let mass = self.name_and_mass(id).1;
            if mass <= hunger {
                hunger -= mass;
                self.clear(id, lying, Clearing::Consumed);
            }
        }
        let piles = &self.ledger.piles;
        let portions = piles.within(appetite.area, self.ledger.origin);
        let mass_of =
            |(slot, volumes): &(u32, Vec<u32>)| piles.tiles[*slot].stock.clone().split_off(sum(volumes)).kilograms();
        let share = (hunger / portions.iter().map(mass_of).sum::<f64>()).min(1.0);
        for (slot, volumes) in portions.into_iter().filter(|_| is_wanted(LitterClass::Debris) && hunger > 0.0) {
            let volumes = volumes.into_iter().map(|volume| (f64::from(volume) * share) as u32).collect();
            self.take_from(slot, Purpose::Clear(Clearing::Consumed), volumes);
        }
        self.weigh_holders();
        Ok(())
    }

    fn name_and_mass(&self, id: u64) -> (Option<Arc<str>>, f64) {
        let registry = &self.ledger.registry;
        match self.item(id) {
            Some(item) => (item.kind, item.mass),
            None => self.find(id).map_or((None, 0.0), |body| {
                let colliders = registry.bodies[body.slot()].colliders.iter().map(|&slot| &registry.colliders[slot]);
                let name = colliders.clone().next().and_then(|first| first.material_name.clone());
                (name, registry.distribution_of(colliders).0.mass)
            }),
        }
    }

    fn clear(&mut self, id: u64, Lying { class, position, .. }: Lying, cause: Clearing) {
        let (name, mass) = self.name_and_mass(id);
        self.ledger.announce(EventKind::Cleared { id: Some(id), class, name, mass, position, cause });
        self.remove_litter(id);
    }

    /// What an item holds is left behind.
    pub(super) fn remove_litter(&mut self, id: u64) {
        self.ledger.litter.remove(id);
        if let Ok(slot) = self.item_slot(id) {
            self.spill(slot);
            self.drop_riders(slot);
            self.discard_item(slot, |id| EventKind::Removed { id });
        } else if let Some(body) = self.find(id) {
            self.take_away(body.slot());
        }
    }

    pub(super) fn clean_up(&mut self) {
        let (step, cleanup, hz) = (self.ledger.step, self.settings().cleanup, self.settings().hz);
        for (class, _, lifetime) in cleanup.lifetimes() {
            let Some(born_by) = lifetime.and_then(|time| step.checked_sub((f64::from(time) * f64::from(hz)) as u64))
            else {
                continue;
            };
            while let Some((id, lying)) = self.ledger.litter.oldest(Some(class)).filter(|(_, own)| own.since <= born_by)
            {
                self.clear(id, lying, Clearing::Expired);
            }
            if class == LitterClass::Debris && step.is_multiple_of(AGEING_STEPS) {
                let tiles = self.ledger.piles.tiles.iter();
                let old = tiles.filter(|(_, tile)| {
                    tile.stock.0.values().map(|own| own.latest).max().is_some_and(|latest| latest <= born_by)
                });
                for slot in Vec::from_iter(old.map(|(key, _)| key.slot)) {
                    self.take_from(slot, Purpose::Clear(Clearing::Expired), vec![u32::MAX; CELLS]);
                }
            }
        }
        let budget = cleanup.budget.map_or(usize::MAX, |budget| budget as usize);
        while let Some((id, lying)) = self.ledger.litter.oldest(None).filter(|_| self.ledger.litter.len() > budget) {
            self.clear(id, lying, Clearing::OverBudget);
        }
    }
}

fn sum(volumes: &[u32]) -> u64 {
    volumes.iter().copied().map(u64::from).sum()
}
