//! Gives bodies compartments, and holes those as their walls go.

use std::collections::BTreeSet;

use bytemuck::Zeroable;
use glam::{IVec2, Vec3};

use super::news::Lift;
use crate::{
    assembly::groups,
    gpu::shaders::{self as wgsl, CompartmentCommand},
    model::{
        check,
        error::{Error, Result},
        event::EventKind,
        handle::Key,
        shape::enclose,
        water::{Breach, CompartmentDef, CompartmentInfo},
    },
    state::{
        collider::Form,
        compartment::{Compartment, Wall},
    },
    world::{World, recording::Call},
};

/// A smaller hole, in m², is a seam.
const LEAST_AREA: f32 = 1e-6;

impl World {
    /// Gives a body or a loose structure a space of air. A collider or element that bounds it leaves a hole when it goes.
    pub fn add_compartment(&mut self, def: CompartmentDef) -> Result<()> {
        let _call = self.record(|| Call::AddCompartment(def.clone()));
        def.check()?;
        if self.ledger.waters.compartments_by_id.contains_key(&def.id) {
            return Err(Error::id_in_use(def.id));
        }
        let body = self.ledger.registry.body_with_id("body", def.body)?.slot();
        if !self.ledger.registry.bodies[body].duty.is_plain() {
            self.check_is_plain(body)?;
        }
        self.expect_water(0, self.ledger.waters.compartments.extent_after(1))?;

        let registry = &self.ledger.registry;
        let origin = registry.bodies[body].chunk.map_or(Vec3::ZERO, |chunk| -chunk.origin);
        let mut compartment = Compartment {
            id: def.id,
            body,
            origin,
            position: origin + def.position,
            rotation: def.rotation.normalize(),
            half: def.shape.bounds().1,
            shape: Form::Plain(def.shape).kind(&registry.geometry),
            displaces: !def.in_solid,
            is_open: def.open,
            breaches: Vec::new(),
            joined: BTreeSet::new(),
            flooded: def.flooded,
            walls: Vec::new(),
        };
        let elements =
            registry.bodies[body].colliders.iter().filter(|&&slot| registry.colliders[slot].element.is_some());
        let wall = |&slot| Wall {
            collider: registry.colliders.key_of(slot),
            area: self.wall_area(&compartment, slot),
            borne: None,
        };
        compartment.walls = elements.map(wall).filter(|wall| wall.area.length() > LEAST_AREA).collect();
        let slot = self.ledger.waters.compartments.insert(compartment).slot;
        self.ledger.waters.compartments_by_id.insert(def.id, slot);
        self.ledger.registry.bodies[body].compartments.push(slot);
        self.commands.set_mass(body, &self.ledger.registry.weigh(body), wgsl::KEEP_MATERIAL_VELOCITY);
        self.send_compartment(slot, true);
        Ok(())
    }

    /// Every compartment, in order of id.
    pub fn compartments(&self) -> impl Iterator<Item = CompartmentInfo> {
        self.ledger.waters.compartments_by_id.iter().map(|(&id, &slot)| {
            let own = &self.ledger.waters.compartments[slot];
            let breach_area = own.breaches.iter().map(|(_, area)| area).sum();
            CompartmentInfo { id, body: self.ledger.registry.bodies[own.body].id, flooded: own.flooded, breach_area }
        })
    }

    fn compartment_slot(&self, id: u64) -> Result<u32> {
        let missing = || Error::invalid("id", format_args!("no compartment has the id {id}"));
        self.ledger.waters.compartments_by_id.get(&id).copied().ok_or_else(missing)
    }

    /// Makes a hole in a compartment.
    pub fn breach(&mut self, breach: Breach) -> Result<()> {
        let _call = self.record(|| Call::Breach(breach));
        breach.check()?;
        let slot = self.compartment_slot(breach.id)?;
        self.open_breach(slot, &[self.ledger.waters.compartments[slot].origin + breach.position], breach.area);
        Ok(())
    }

    /// Closes all the holes of a compartment, and leaves this share of it flooded.
    pub fn mend_compartment(&mut self, id: u64, flooded: f32) -> Result<()> {
        let _call = self.record(|| Call::MendCompartment(id, flooded));
        check::between("flooded", flooded, 0.0..=1.0)?;
        let slot = self.compartment_slot(id)?;
        let own = &mut self.ledger.waters.compartments[slot];
        own.breaches.clear();
        own.flooded = flooded;
        self.send_joined(slot);
        self.send_compartment(slot, true);
        Ok(())
    }

    fn open_breach(&mut self, slot: u32, places: &[Vec3], area: f32) {
        let own = &mut self.ledger.waters.compartments[slot];
        own.breaches.extend(places.iter().map(|&place| (place, area / places.len() as f32)));
        let id = own.id;
        self.ledger.announce(EventKind::Breached { id, area });
        self.send_joined(slot);
    }

    /// It, and all that water can get to from it.
    fn joined_to(&self, slot: u32) -> BTreeSet<u32> {
        groups::reached(slot, |own| self.ledger.waters.compartments[own].joined.iter().copied())
    }

    fn send_joined(&mut self, slot: u32) {
        self.joined_to(slot).into_iter().for_each(|own| self.send_compartment(own, false));
    }

    /// Those that are joined share their holes.
    fn send_compartment(&mut self, slot: u32, sets_flood: bool) {
        let (joined, all) = (self.joined_to(slot), &self.ledger.waters.compartments);
        let holes =
            joined.iter().flat_map(|&own| &all[own].breaches).map(|&(place, area)| (place, area / joined.len() as f32));
        let sets_flood =
            sets_flood || self.commands.compartments.get(&slot).is_some_and(|earlier| earlier.sets_flood != 0);
        let (compartment, sets_flood) = (all[slot].for_gpu(holes), sets_flood.into());
        self.commands
            .compartments
            .insert(slot, CompartmentCommand { compartment, slot, sets_flood, ..CompartmentCommand::zeroed() });
        self.commands.wake(all[slot].body);
    }

    /// For a save without the GPU's buffers. Its ripples are lost.
    pub(in crate::world) fn restore_water(&mut self, floods: &[[f32; 2]]) {
        self.ledger.waters.all.iter_mut().for_each(|water| water.is_new = true);
        for slot in Vec::from_iter(self.ledger.waters.compartments_by_id.values().copied()) {
            self.send_compartment(slot, true);
            if let Some((command, &flood)) = self.commands.compartments.get_mut(&slot).zip(floods.get(slot as usize)) {
                [command.compartment.flooded, command.compartment.density] = flood;
            }
        }
    }

    fn box_of(&self, collider: u32) -> (Vec3, glam::Quat, Vec3) {
        let record = &self.ledger.registry.colliders[collider];
        let (centre, half, _) = record.form.outline(&self.ledger.registry.geometry);
        (record.position + record.rotation * centre, record.rotation, half)
    }

    fn wall_area(&self, compartment: &Compartment, collider: u32) -> Vec3 {
        let (middle, rotation, half) = self.box_of(collider);
        compartment.shared_area(middle, rotation, half)
    }

    /// Before a collider leaves its body. A bulkhead joins the compartments on its two sides, and any other wall opens them.
    pub(in crate::world) fn lose_wall(&mut self, collider: u32) {
        let (registry, all) = (&self.ledger.registry, &self.ledger.waters.compartments);
        let slots = registry.bodies[registry.colliders[collider].body].compartments.iter();
        let areas = slots.map(|&slot| (slot, self.wall_area(&all[slot], collider).length()));
        let sides = Vec::from_iter(areas.filter(|&(slot, area)| area > LEAST_AREA && all[slot].displaces));
        if sides.is_empty() {
            return;
        }
        let (middle, rotation, half) = self.box_of(collider);
        let (lower, upper) = enclose(sides.iter().map(|&(slot, _)| all[slot].bounds()));
        // Water gets in wherever the hole is lowest, so it is taken at four of the wall's corners.
        let signs = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
        let corners = signs.map(|signs| (middle + rotation * (half * Vec3::from(signs))).clamp(lower, upper));
        let is_bulkhead = sides.len() > 1 && middle.clamp(lower, upper) == middle;
        for &(slot, area) in &sides {
            self.bear_lift(slot, None);
            let own = &mut self.ledger.waters.compartments[slot];
            own.walls.retain(|wall| wall.collider.slot != collider);
            if is_bulkhead {
                own.joined.extend(sides.iter().map(|&(other, _)| other));
                self.send_joined(slot);
            } else {
                self.open_breach(slot, &corners, area);
            }
        }
    }

    /// Before a body's record goes.
    pub(in crate::world) fn forget_compartments(&mut self, body: u32) {
        let reusable_from = self.reusable_from();
        for slot in std::mem::take(&mut self.ledger.registry.bodies[body].compartments) {
            let waters = &mut self.ledger.waters;
            waters.compartments_by_id.remove(&waters.compartments[slot].id);
            waters.compartments.remove(slot, reusable_from);
            self.commands.compartments.insert(slot, CompartmentCommand { slot, ..CompartmentCommand::zeroed() });
        }
    }

    pub(super) fn hear_compartment(&mut self, key: Key, lift: Lift, flooded: f32) {
        if self.ledger.waters.compartments.contains(key) {
            let own = &mut self.ledger.waters.compartments[key.slot];
            let id = own.id;
            if std::mem::replace(&mut own.flooded, flooded) < 1.0 && flooded == 1.0 {
                self.ledger.announce(EventKind::Flooded { id });
            }
            self.bear_lift(key.slot, Some(lift));
        }
    }

    /// Shares a compartment's lift among the elements under it, in place of the last.
    fn bear_lift(&mut self, slot: u32, lift: Option<Lift>) {
        let walls = &mut self.ledger.waters.compartments[slot].walls;
        let down = lift.map_or(Vec3::ZERO, |lift| -lift.force.normalize_or_zero() * lift.rise.signum());
        // With no wall under it, the others bear it.
        let weight = |wall: &Wall| wall.area.dot(down).max(1e-4 * wall.area.length());
        let total: f32 = walls.iter().map(weight).sum();
        for wall in walls {
            let Some(element) = &self.ledger.registry.colliders[wall.collider.slot].element else { continue };
            let new = lift.map(|lift| lift.force * (weight(wall) / total));
            let old = std::mem::replace(&mut wall.borne, new);
            let sources = IVec2::X * (i32::from(new.is_some()) - i32::from(old.is_some()));
            self.ledger.graph.change_load(
                element.slot,
                [new.unwrap_or_default() - old.unwrap_or_default(), Vec3::ZERO],
                sources,
            );
            self.ledger.graph.note_peak(element.slot, false, self.ledger.step + 1);
        }
    }
}
