//! Damages bodies and elements.

use std::{collections::BTreeMap, sync::Arc};

use super::{World, aftermath::Aftermath, recording::Call};
use crate::{
    gpu::shaders::RESISTED_SHARE,
    model::{
        breaking::PartDef,
        check,
        error::{Error, Result, Within},
        event::EventKind,
    },
    worker,
};

/// Blows break this many objects in one step, and one more for every so many that wait.
const BREAKS_PER_STEP: usize = 4;
const BACKLOG_DIVISOR: usize = 16;

impl World {
    /// Adds lists of parts for objects to break into, by name. They may name each other and earlier ones,
    /// but none may contain itself. One with a known name takes that list's place.
    pub fn add_part_lists(&mut self, lists: &BTreeMap<Arc<str>, Vec<PartDef>>) -> Result<()> {
        let _call = self.record(|| Call::AddPartLists(lists.clone()));
        let all = self.ledger.registry.part_lists.with(lists)?;
        for (name, parts) in lists {
            for (index, part) in parts.iter().enumerate() {
                let records =
                    self.flatten_parts(std::slice::from_ref(part), None).within(format_args!("{name}[{index}]"))?;
                self.ledger.registry.discard(&records.concat());
            }
        }
        self.ledger.registry.part_lists = all;
        Ok(())
    }

    /// Damages the body or element with your id `id` by a blow of `energy`, in J. Nothing happens to one
    /// that is immune, has neither a part list nor a material that fractures, or resists so weak a blow.
    pub fn damage(&mut self, id: u64, energy: f32) -> Result<()> {
        let _call = self.record(|| Call::Damage(id, energy));
        check::between("energy", energy, 0.0..=f32::INFINITY)?;
        let object = self.object_with_id(id)?;
        if self.wear(object, energy) { self.break_up(object, energy) } else { Ok(()) }
    }

    /// Damages a body or element by as much as it takes to break it. One that cannot break is refused.
    pub fn destroy(&mut self, id: u64) -> Result<()> {
        let _call = self.record(|| Call::Destroy(id));
        let problem = format_args!("{id} cannot break: it is immune, too small, or has neither `parts` nor `fracture`");
        self.health(id)?.ok_or_else(|| Error::invalid("id", problem))?;
        self.damage(id, self.toughness(self.object_with_id(id)?))
    }

    /// The damage that would break a body or element now, in J. None for one that cannot break.
    pub fn health(&self, id: u64) -> Result<Option<f32>> {
        let object = self.object_with_id(id)?;
        Ok((self.toughness(object) > 0.0).then(|| self.health_of(object)))
    }

    pub(super) fn health_of(&self, object: u32) -> f32 {
        let registry = &self.ledger.registry;
        (self.toughness(object) - registry.condition(&registry.colliders[object]).wear).max(0.0)
    }

    /// An object goes by its collider if it is an element, and else by its body's first.
    pub(super) fn object_with_id(&self, id: u64) -> Result<u32> {
        let registry = &self.ledger.registry;
        self.element_collider(id).or_else(|_| {
            let body = registry.body_with_id("id", id)?.slot();
            self.check_is_plain(body).map(|()| registry.bodies[body].colliders[0])
        })
    }

    pub(super) fn object_of(&self, collider: u32) -> u32 {
        let registry = &self.ledger.registry;
        let record = &registry.colliders[collider];
        if record.stands_alone() { collider } else { registry.bodies[record.body].colliders[0] }
    }

    /// The damage that breaks an object when it is new, in J.
    pub(super) fn toughness(&self, object: u32) -> f32 {
        let registry = &self.ledger.registry;
        let record = &registry.colliders[object];
        let colliders = if record.stands_alone() { &[object][..] } else { &registry.bodies[record.body].colliders };
        colliders.iter().map(|&collider| registry.toughness(&registry.colliders[collider])).sum()
    }

    /// Says whether the blow breaks the object.
    pub(super) fn wear(&mut self, object: u32, energy: f32) -> bool {
        let whole = self.toughness(object);
        if whole == 0.0 || energy < RESISTED_SHARE * whole {
            return false;
        }
        let registry = &mut self.ledger.registry;
        let (id, record) = (registry.id_of_collider(object), &mut registry.colliders[object]);
        let cell = record.fitting.as_ref().map(|own| own.cell);
        let own = record
            .element
            .as_mut()
            .map(|own| &mut own.condition)
            .or(record.fitting.as_mut().map(|own| &mut own.condition));
        let condition = own.unwrap_or(&mut registry.bodies[record.body].condition);
        condition.wear = (condition.wear + energy).min(whole);
        let health = 1.0 - condition.wear / whole;
        if health > 0.0 {
            self.ledger.announce(cell.map_or(EventKind::Damaged { id, health }, |cell| EventKind::Dented {
                id,
                cell,
                health,
            }));
        }
        health == 0.0
    }

    /// Takes in the blows that a step reported.
    pub(super) fn take_damage(&mut self, aftermath: &Aftermath) {
        let mut blows = BTreeMap::<u32, f32>::new();
        for &(collider, energy) in
            aftermath.damage.iter().filter(|(key, _)| self.ledger.registry.colliders.contains(*key))
        {
            *blows.entry(self.object_of(collider.slot)).or_default() += energy;
        }
        self.spread_crashes(&mut blows);
        self.strike(blows);
    }

    /// Takes the energy that each object is hit with.
    pub(super) fn strike(&mut self, blows: BTreeMap<u32, f32>) {
        let is_part = |&(object, _): &(u32, f32)| self.ledger.registry.colliders[object].fitting.is_some();
        let (of_parts, others): (_, BTreeMap<_, _>) = blows.into_iter().partition(is_part);
        self.strike_parts(of_parts);
        for (object, energy) in others {
            if self.wear(object, energy) {
                self.crumble(object, energy);
            }
        }
    }

    /// The object breaks in a later step, if it can. Meanwhile another thread cuts its pieces.
    pub(super) fn crumble(&mut self, object: u32, energy: f32) {
        if self.toughness(object) > 0.0 {
            self.ledger.crumbling.push_back((self.ledger.registry.colliders.key_of(object), energy));
            self.pattern_for(object)
                .into_iter()
                .for_each(|pattern| worker::in_background(move || _ = pattern.pieces()));
        }
    }

    pub(super) fn break_crumbling(&mut self) {
        let (mut broken, most) = (0, BREAKS_PER_STEP + self.ledger.crumbling.len() / BACKLOG_DIVISOR);
        while let Some((object, energy)) = self.ledger.crumbling.pop_front_if(|_| broken < most) {
            if self.ledger.registry.colliders.contains(object) {
                broken += 1;
                let id = self.ledger.registry.id_of_collider(object.slot);
                if let Err(error) = self.break_up(object.slot, energy) {
                    self.ledger.announce(EventKind::Refused { reason: format!("{id} stays whole: {error}") });
                }
            }
        }
    }
}
