//! Damages the parts of vehicles, sheds those that are destroyed, and splits what no longer hangs together.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec3};

use crate::{
    assembly::damage::Condition,
    gpu::shaders as wgsl,
    model::{
        body::Motion,
        check,
        error::{Error, Result},
        event::EventKind,
        material::MaterialRef,
        vehicle::{Cell, Controls, PartKind},
    },
    state::{commands::Start, registry::BodyRecord},
    vehicle::{Vehicle, patches},
    world::{World, recording::Call},
};

/// Energies in J, by collider.
type Blows = BTreeMap<u32, f32>;

impl World {
    /// Damages one part of the vehicle with your id `id` by a blow of `energy`, in J. A loaded bed cell passes it on.
    pub fn damage_part(&mut self, id: u64, cell: Cell, energy: f32) -> Result<()> {
        let _call = self.record(|| Call::DamagePart(id, cell, energy));
        check::between("energy", energy, 0.0..=f32::INFINITY)?;
        let part = self.ledger.fleet[self.vehicle_slot("id", id)?].parts.get(&cell);
        let part = part.ok_or_else(|| Error::invalid("cell", format_args!("vehicle {id} has no part at {cell:?}")))?;
        self.strike_parts(Blows::from([(part.collider, energy)]));
        Ok(())
    }

    /// Damages a vehicle and all its cargo as a crash does, at the part nearest to a point in its own frame.
    pub fn crash_vehicle(&mut self, id: u64, point: Vec3, energy: f32) -> Result<()> {
        let _call = self.record(|| Call::CrashVehicle(id, point, energy));
        check::between("energy", energy, 0.0..=f32::INFINITY)?;
        check::vector("point", point, check::FARTHEST)?;
        let (slot, fleet) = (self.vehicle_slot("id", id)?, &self.ledger.fleet);
        let (position, rotation) = fleet.root_of(slot).1;
        let mut blows =
            Blows::from_iter(fleet[slot].nearest_cell(point).map(|cell| (fleet[slot].parts[&cell].collider, energy)));
        self.jolt_cargo(slot, position + rotation * point, energy, &mut blows);
        self.strike_parts(blows);
        Ok(())
    }

    fn fitted_at(&self, collider: u32) -> Option<(u32, Cell)> {
        self.ledger.registry.colliders[collider].fitting.as_ref().map(|own| (own.vehicle, own.cell))
    }

    /// The part itself, and then each that stands on it.
    fn parts_over(&self, collider: u32) -> impl Iterator<Item = u32> {
        let fleet = &self.ledger.fleet;
        let above = |&(slot, cell): &(u32, Cell)| fleet.loads_on(slot).get(&cell).copied();
        std::iter::successors(self.fitted_at(collider), above).map(|(slot, cell)| fleet[slot].parts[&cell].collider)
    }

    /// Adds what a step's impacts on each stack of vehicles do to its cargo. They count as one, at the hardest.
    pub(in crate::world) fn spread_crashes(&self, blows: &mut Blows) {
        let mut crashes = BTreeMap::<u32, (f32, f32, Vec3)>::new();
        for (record, &energy) in
            blows.iter().map(|(&collider, energy)| (&self.ledger.registry.colliders[collider], energy))
        {
            if record.fitting.is_some() {
                let (total, hardest, point) = crashes.entry(record.body).or_default();
                (*total, *hardest, *point) =
                    (*total + energy, hardest.max(energy), if energy > *hardest { record.position } else { *point });
            }
        }
        crashes.into_iter().for_each(|(root, (energy, _, point))| self.jolt_cargo(root, point, energy, blows));
    }

    /// Each vehicle on `carrier` that no blow reaches yet takes the share of `energy` that it has of the mass.
    /// `point` is in the outermost carrier's frame.
    fn jolt_cargo(&self, carrier: u32, point: Vec3, energy: f32, blows: &mut Blows) {
        let fleet = &self.ledger.fleet;
        let whole = fleet.laden_mass(carrier);
        let stack = fleet.stack(carrier);
        let hit =
            stack.iter().flat_map(|&own| fleet[own].parts.values()).filter(|part| blows.contains_key(&part.collider));
        let tops = hit.filter_map(|part| self.fitted_at(self.parts_over(part.collider).last()?));
        let mut reached = BTreeSet::from_iter(tops.map(|(slot, _)| slot));
        for &slot in stack.iter().skip(1).filter(|&&slot| reached.insert(slot)) {
            let ((position, rotation), vehicle) = (fleet.root_of(slot).1, &fleet[slot]);
            let (own_point, loads) = (rotation.inverse() * (point - position), fleet.loads_on(slot));
            // A loaded cell would pass its blow on to cargo that has had its own.
            let rank = |&&cell: &&Cell| {
                (loads.contains_key(&cell), vehicle.box_of(cell).0.distance_squared(own_point).to_bits())
            };
            if let Some(cell) = vehicle.parts.keys().min_by_key(rank).filter(|cell| !loads.contains_key(*cell)) {
                *blows.entry(vehicle.parts[cell].collider).or_default() += energy * vehicle.own_mass() / whole;
            }
        }
    }

    /// Takes blows on the parts of vehicles.
    pub(in crate::world) fn strike_parts(&mut self, blows: Blows) {
        let mut stacks = BTreeSet::new();
        for (collider, energy) in blows {
            let mut column = Vec::from_iter(self.parts_over(collider));
            let top = column.pop();
            column.retain(|&loaded| energy >= self.health_of(loaded));
            for part in column.into_iter().chain(top) {
                self.wear(part, energy);
                self.commands.write_limits(part, self.ledger.registry.gpu_collider(part));
            }
            stacks.insert(self.ledger.registry.colliders[collider].body);
        }
        stacks.into_iter().for_each(|root| self.break_ruined(root));
    }

    /// Beds go first, while what was on them still counts; then parts, from the top down.
    pub(super) fn break_ruined(&mut self, root: u32) {
        let stack = self.ledger.fleet.stack(root);
        let fallen = Vec::from_iter(stack.iter().map(|&slot| self.drop_ruined_beds(slot)));
        for (slot, mut cells) in stack.into_iter().zip(fallen).rev() {
            let (vehicle, loads) = (&self.ledger.fleet[slot], self.ledger.fleet.loads_on(slot));
            let ruined = vehicle
                .parts
                .iter()
                .filter(|(cell, part)| self.health_of(part.collider) == 0.0 && !loads.contains_key(*cell));
            cells.extend(ruined.map(|(&cell, _)| cell));
            if !cells.is_empty() {
                cells.into_iter().for_each(|cell| self.shed(slot, cell));
                self.split(slot);
            }
        }
    }

    /// Dumps the cargo of each bed that has half of its loaded cells ruined, and returns the cells of those beds.
    fn drop_ruined_beds(&mut self, slot: u32) -> BTreeSet<Cell> {
        let (vehicle, loads) = (&self.ledger.fleet[slot], self.ledger.fleet.loads_on(slot));
        let falls = |bed: &BTreeSet<Cell>| {
            let loaded = Vec::from_iter(bed.iter().filter(|cell| loads.contains_key(*cell)));
            let ruined = loaded.iter().filter(|cell| self.health_of(vehicle.parts[**cell].collider) == 0.0).count();
            ruined > 0 && 2 * ruined >= loaded.len()
        };
        let cells = BTreeSet::from_iter(vehicle.beds().into_iter().filter(falls).flatten());
        loads.into_iter().filter(|(cell, _)| cells.contains(cell)).for_each(|(_, (cargo, _))| self.dump(cargo));
        cells
    }

    /// A part becomes a body of debris, which breaks as its material does; glass at once.
    fn shed(&mut self, slot: u32, cell: Cell) {
        let Some(part) = self.ledger.fleet[slot].parts.remove(&cell) else { return };
        part.wheel.filter(|wheel| wheel.joint != 0).into_iter().for_each(|wheel| self.undo_joint(wheel.joint));
        let registry = &mut self.ledger.registry;
        let (debris, own) = (registry.make_id(), &registry.colliders[part.collider]);
        let (root, origin) = (own.body, own.position);
        let record =
            BodyRecord { condition: Condition::new(&None, false, true), ..BodyRecord::new(debris, Motion::Dynamic) };
        let body =
            self.create(record, Start { pose: (origin, Quat::IDENTITY), velocities: [Vec3::ZERO; 2], flags: 0 }).slot();
        let registry = &mut self.ledger.registry;
        registry.features.debris = true;
        for collider in part.colliders() {
            let record = &mut registry.colliders[collider];
            let material = record
                .material_name
                .clone()
                .and_then(|name| MaterialRef::Named(name).resolve(&registry.materials).ok());
            record.material.fracture = material.and_then(|material| material.fracture);
            (record.fitting, record.position) = (None, record.position - origin);
            registry.put_on_body(collider, body);
            registry.payloads.upset(collider);
        }
        self.commands.set_mass(body, &registry.weigh(body), wgsl::KEEP_VELOCITIES);
        self.commands.inherit(body, root);
        self.let_slip(body, 0);
        if part.kind == PartKind::Glass {
            self.crumble(part.collider, 0.0);
        }
        self.reweigh_vehicle(root, wgsl::KEEP_MATERIAL_VELOCITY);
        self.ledger.announce(EventKind::Shed { id: self.ledger.registry.bodies[slot].id, cell, debris });
        self.limit_rounds();
    }

    /// The heaviest patch of parts keeps the vehicle's id, and each other becomes a vehicle in the same frame.
    fn split(&mut self, slot: u32) {
        let vehicle = &self.ledger.fleet[slot];
        let mut others = patches(vehicle.parts.keys().copied());
        others.sort_by_cached_key(|patch| patch.iter().map(|cell| vehicle.parts[cell].mass).sum::<f32>().to_bits());
        if others.pop().is_none() {
            return self.take_away(slot);
        }
        for patch in others {
            let (loads, id) = (self.ledger.fleet.loads_on(slot), self.ledger.registry.make_id());
            let (mount, start) = (
                self.ledger.fleet[slot].mount,
                Start { pose: (Vec3::ZERO, Quat::IDENTITY), velocities: [Vec3::ZERO; 2], flags: 0 },
            );
            let new = self.create_vehicle_body(id, mount, start);
            let (fleet, registry) = (&mut self.ledger.fleet, &mut self.ledger.registry);
            let parts = BTreeMap::from_iter(patch.iter().filter_map(|cell| fleet[slot].parts.remove_entry(cell)));
            for collider in parts.values().flat_map(|part| part.colliders()) {
                registry.colliders[collider].fitting.iter_mut().for_each(|own| (own.id, own.vehicle) = (id, new));
            }
            let moves = |cargo: &mut u32| patch.iter().any(|cell| loads.get(cell).is_some_and(|(own, _)| own == cargo));
            let cargo = Vec::from_iter(fleet[slot].cargo.extract_if(.., moves));
            cargo.iter().for_each(|&own| fleet[own].mount.iter_mut().for_each(|mount| mount.carrier = new));
            mount.iter().for_each(|mount| fleet[mount.carrier].cargo.push(new));
            let controls = Controls::default();
            fleet.0.insert(new, Vehicle { parts, cargo, controls, ..fleet[slot].clone() });
            self.fit_wheels(new, false);
            self.house_stack(new, if mount.is_some() { wgsl::KEEP_MATERIAL_VELOCITY } else { wgsl::KEEP_VELOCITIES });
            if mount.is_none() {
                self.commands.inherit(new, slot);
            }
            self.ledger.announce(EventKind::Split { parent: self.ledger.registry.bodies[slot].id, id });
            self.limit_rounds();
        }
    }
}
