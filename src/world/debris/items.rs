//! Adds, moves and removes items.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use glam::{Quat, Vec3};

use crate::{
    assembly::damage::Condition,
    gpu::shaders as wgsl,
    items::{
        Item, Place,
        nesting::{self, Batch},
    },
    model::{
        body::{Layers, Motion},
        check,
        error::{Error, Result, Within},
        event::EventKind,
        item::{self, ItemDef, ItemKind, MOST_ITEM_NESTING, Shove},
        litter::LitterClass,
        material::MaterialRef,
        shape::{Shape, placed_bounds},
    },
    state::{capacity::Layout, collider::Inherited, registry::Features},
    world::{World, colliders::check_has_mass, recording::Call},
};

const MOST_WAITING_SHOVES: usize = 1 << 16;

/// In kg and m³.
#[derive(Clone, Copy)]
pub struct Heft {
    pub mass: f64,
    pub volume: f64,
}

impl World {
    /// Adds kinds of item by name. They may name each other and earlier ones. One with a known name takes that kind's place.
    pub fn add_item_kinds(&mut self, kinds: &BTreeMap<Arc<str>, ItemKind>) -> Result<()> {
        let _call = self.record(|| Call::AddItemKinds(kinds.clone()));
        self.ledger.items.kinds.add(kinds)
    }

    /// Adds an item. In the next step it is set on the surface under it, or starts to fall.
    pub fn add_item(&mut self, def: ItemDef) -> Result<()> {
        let _call = self.record(|| Call::AddItem(def.clone()));
        self.add_named_items(&[def], |_, error| error)
    }

    /// Adds all these items or none. They may be inside and on each other in any order, and one that is put
    /// on top of another of them stands on that.
    pub fn add_items(&mut self, defs: &[ItemDef]) -> Result<()> {
        let _call = self.record(|| Call::AddItems(defs.to_vec()));
        self.add_named_items(defs, |index, error| error.within(format_args!("items[{index}]")))
    }

    /// `named` says in an error which of them it is about.
    pub(crate) fn add_named_items(
        &mut self,
        defs: &[ItemDef],
        named: impl Fn(usize, Result<()>) -> Result<()>,
    ) -> Result<()> {
        self.expect_items(defs.len() as u64)?;
        let (mut places, mut masses) = (HashMap::with_capacity(defs.len()), Vec::<Heft>::with_capacity(defs.len()));
        for (index, def) in defs.iter().enumerate() {
            let is_twice = places.insert(def.id, index).is_some();
            let like = |old: &ItemDef| (&old.shape, &old.material, old.mass) == (&def.shape, &def.material, def.mass);
            let known = masses.last().copied().filter(|_| like(&defs[index - 1]));
            let checked =
                check::id(def.id).and(self.ledger.registry.check_id_is_free(def.id)).and_then(|()| match is_twice {
                    true => Err(Error::id_in_use(def.id)),
                    false => self.check_item(def, known).map(|mass| masses.push(mass)),
                });
            named(index, checked)?;
        }
        let batch = Batch { defs, places, items: &self.ledger.items, slots: &self.ledger.registry.items_by_id };
        let mut nested = Vec::new();
        for index in 0..defs.len() {
            named(index, batch.depth_of(index).map(|depth| nested.extend((depth > 0).then_some((depth, index)))))?;
        }
        nested.sort_unstable();

        for (index, base) in nesting::stacks(defs) {
            let (def, slot) = (&defs[index], self.insert_item(&defs[index], masses[index]));
            let pose = self.middle_of(slot, def.position, def.rotation);
            match base.map(|base| &defs[base]) {
                None => self.show_item(slot, (wgsl::ITEM_WAITING, 0), pose, wgsl::ORDER_PLACE),
                Some(base) => {
                    let parent = self.ledger.registry.items_by_id[&base.id];
                    let (middle, rotation) = self.middle_of(parent, base.position, base.rotation);
                    self.stack_item(
                        slot,
                        parent,
                        (rotation.inverse() * (pose.0 - middle), rotation.inverse() * pose.1),
                    );
                }
            }
        }
        for (def, mass) in nested.into_iter().map(|(_, index)| (&defs[index], masses[index])) {
            let (slot, parent) =
                (self.insert_item(def, mass), self.item_slot(def.inside.or(def.on).unwrap_or_default())?);
            if def.inside.is_some() {
                self.move_item(slot, Some(Place::Inside(parent)));
            } else {
                let ((middle, rotation), (base_middle, base_half)) =
                    (self.middle_of(slot, def.position, def.rotation), self.ledger.items.records[parent].outline());
                let half = self.ledger.items.records[slot].outline().1;
                let height = base_half.y + placed_bounds((-half, half), Vec3::ZERO, rotation).1.y;
                self.stack_item(slot, parent, ((middle - base_middle).with_y(height), rotation));
            }
        }
        self.weigh_holders();
        Ok(())
    }

    pub(crate) fn expect_items(&self, more: u64) -> Result<()> {
        let features = Features { debris: true, ..Features::default() };
        let needs = Layout { features, items: self.ledger.items.records.extent_after(more), ..Layout::default() };
        if more == 0 { Ok(()) } else { self.check_room(needs, || format!("{more} items")) }
    }

    /// Returns the mass and the volume of one, unless those are `known`.
    pub(super) fn check_item(&mut self, def: &ItemDef, known: Option<Heft>) -> Result<Heft> {
        def.check()?;
        def.kind.as_ref().map(|kind| self.ledger.items.kinds.get("kind", kind)).transpose()?;
        let solid = known.map_or_else(|| self.solid_heft(&def.shape, &def.material), Ok)?;
        Ok(Heft { mass: def.mass.map_or(solid.mass, f64::from), ..solid })
    }

    fn solid_heft(&mut self, shape: &Shape, material: &MaterialRef) -> Result<Heft> {
        let (registry, mut records) = (&mut self.ledger.registry, Vec::new());
        let inherited = Inherited { material, layers: Layers::default(), sensor: false, report_touch: false };
        let made = registry.flatten(shape, inherited, &mut records).and_then(|()| {
            check_has_mass(Motion::Dynamic, records.iter()).map_err(|_| Error::invalid("shape", "must have a volume"))
        });
        let mass = registry.distribution_of(records.iter()).0.mass;
        let volume = records.iter().map(|record| f64::from(record.volume(&registry.geometry))).sum();
        registry.discard(&records);
        made.map(|()| Heft { mass, volume })
    }

    /// It is on nothing yet, and cannot be seen.
    pub(super) fn insert_item(&mut self, def: &ItemDef, unit: Heft) -> u32 {
        let (items, mass) = (&mut self.ledger.items, unit.mass * f64::from(def.quantity));
        let class =
            items.kinds.of(&def.kind).and_then(|kind| kind.litter).or(def.debris.then_some(LitterClass::Debris));
        let key = items.records.insert(Item {
            id: def.id,
            kind: def.kind.clone(),
            shape: def.shape.clone(),
            material: def.material.clone(),
            quantity: def.quantity,
            data: Arc::clone(&def.data),
            mass,
            gross: mass,
            volume: unit.volume * f64::from(def.quantity),
            place: Place::Moving,
            children: Default::default(),
            is_wreck: false,
            litter: class.map(|class| (class, self.ledger.step)),
            turn: 0,
            condition: Condition::default(),
        });
        items.moving += 1;
        self.ledger.registry.features.debris = true;
        self.ledger.registry.items_by_id.insert(def.id, key.slot);
        key.slot
    }

    /// The pose of an item's bounding box, given that of its origin.
    pub(super) fn middle_of(&self, slot: u32, position: Vec3, rotation: Quat) -> (Vec3, Quat) {
        (position + rotation.normalize() * self.ledger.items.records[slot].outline().0, rotation.normalize())
    }

    fn stack_item(&mut self, slot: u32, base: u32, pose: (Vec3, Quat)) {
        self.move_item(slot, Some(Place::On(base)));
        self.show_item(slot, (wgsl::ITEM_STACKED, base), pose, wgsl::ORDER_NONE);
    }

    pub(super) fn item_slot(&self, id: u64) -> Result<u32> {
        let missing = || Error::invalid("id", format_args!("no item has the id {id}"));
        self.ledger.registry.items_by_id.get(&id).copied().ok_or_else(missing)
    }

    /// Removes an item and all that is inside it, each with an event. What stood on it drops.
    pub fn remove_item(&mut self, id: u64) -> Result<()> {
        let _call = self.record(|| Call::RemoveItem(id));
        let slot = self.item_slot(id)?;
        self.drop_riders(slot);
        self.discard_item(slot, |id| EventKind::Removed { id });
        self.weigh_holders();
        Ok(())
    }

    pub(super) fn drop_riders(&mut self, slot: u32) {
        for rider in self.ledger.items.children(slot, false) {
            self.release_item(rider, wgsl::ORDER_SETTLE, Vec3::ZERO);
        }
    }

    /// With all that is inside it and on it.
    pub(super) fn discard_item(&mut self, slot: u32, event: fn(u64) -> EventKind) {
        for child in self.ledger.items.records[slot].children.clone() {
            self.discard_item(child, event);
        }
        self.ledger.announce(event(self.ledger.items.records[slot].id));
        self.forget_item(slot);
    }

    /// Takes one that holds no others.
    pub(super) fn forget_item(&mut self, slot: u32) {
        self.order_item(slot, wgsl::ORDER_VANISH, Vec3::ZERO, 0);
        self.move_item(slot, None);
        let reusable_from = self.reusable_from();
        self.ledger.registry.items_by_id.remove(&self.ledger.items.records[slot].id);
        self.ledger.items.records[slot].data = Arc::default();
        self.ledger.items.records.remove(slot, reusable_from);
    }

    /// Puts an item inside another, from wherever it is. What stood on it drops.
    pub fn stow_item(&mut self, id: u64, container: u64) -> Result<()> {
        let _call = self.record(|| Call::StowItem(id, container));
        let (slot, parent) = (self.item_slot(id)?, self.item_slot(container).within("inside")?);
        let items = &self.ledger.items;
        let holders = Vec::from_iter(items.lineage(parent));
        let place = holders.iter().position(|&holder| holder == slot);
        if place.is_some_and(|place| place == 0 || items.records[holders[place - 1]].is_inside()) {
            return Err(nesting::inside_itself("inside", id));
        }
        if holders.len() + items.height(slot) > MOST_ITEM_NESTING {
            return Err(nesting::too_deep("inside"));
        }
        self.drop_riders(slot);
        self.order_item(slot, wgsl::ORDER_VANISH, Vec3::ZERO, 0);
        self.move_item(slot, Some(Place::Inside(parent)));
        self.weigh_holders();
        Ok(())
    }

    /// Takes an item from wherever it is, with all that it holds, and sets it on the surface under `position`.
    pub fn place_item(&mut self, id: u64, position: Vec3, rotation: Quat) -> Result<()> {
        let _call = self.record(|| Call::PlaceItem(id, position, rotation));
        let (slot, pose) = (self.item_slot(id)?, check::pose(position, rotation)?);
        self.move_item(slot, Some(Place::Moving));
        self.show_item(slot, (wgsl::ITEM_WAITING, 0), self.middle_of(slot, pose.0, pose.1), wgsl::ORDER_PLACE);
        self.weigh_holders();
        Ok(())
    }

    /// Sends an item flying from where it is, at `velocity` in m/s. One that is inside another leaves from there.
    pub fn throw_item(&mut self, id: u64, velocity: Vec3) -> Result<()> {
        let _call = self.record(|| Call::ThrowItem(id, velocity));
        check::vector("velocity", velocity, check::FASTEST)?;
        let slot = self.item_slot(id)?;
        self.bring_out(slot);
        self.release_item(slot, wgsl::ORDER_FLY, velocity);
        self.weigh_holders();
        Ok(())
    }

    /// Shows an item that is inside another on top of that, until its next order.
    pub(super) fn bring_out(&mut self, slot: u32) {
        let outermost = self.ledger.items.outermost(slot);
        if outermost != slot {
            let (half, own) = (self.ledger.items.records[outermost].outline().1, &self.ledger.items.records[slot]);
            let position = (0.5 * half * super::noise(own.id, self.ledger.step)).with_y(half.y);
            self.show_item(slot, (wgsl::ITEM_STACKED, outermost), (position, Quat::IDENTITY), wgsl::ORDER_NONE);
        }
    }

    /// Changes how many of an item there are. Its mass follows.
    pub fn set_item_quantity(&mut self, id: u64, quantity: u32) -> Result<()> {
        let _call = self.record(|| Call::SetItemQuantity(id, quantity));
        check::between("quantity", quantity, 1..=u32::MAX)?;
        let slot = self.item_slot(id)?;
        let item = &mut self.ledger.items.records[slot];
        let factor = f64::from(quantity) / f64::from(std::mem::replace(&mut item.quantity, quantity));
        let mass = item.mass * factor;
        item.volume *= factor;
        let old = std::mem::replace(&mut item.mass, mass);
        self.add_gross(slot, mass - old);
        self.weigh_holders();
        Ok(())
    }

    /// Replaces an item's data.
    pub fn set_item_data(&mut self, id: u64, data: &str) -> Result<()> {
        let _call = self.record(|| Call::SetItemData(id, data.to_owned()));
        item::check_data(data)?;
        let slot = self.item_slot(id)?;
        self.ledger.items.records[slot].data = data.into();
        Ok(())
    }

    /// Strikes the items within a sphere in the next step. They start to move after the lag.
    pub fn shove_items(&mut self, shove: Shove) -> Result<()> {
        let _call = self.record(|| Call::ShoveItems(shove));
        shove.check()?;
        check::between("the count of waiting shoves", self.ledger.items.shoves.len() + 1, 0..=MOST_WAITING_SHOVES)?;
        self.ledger.items.shoves.push_back(shove);
        Ok(())
    }
}
