//! Adds, drives and describes vehicles. A stack of them is one body: that of the outermost carrier.

mod carrying;
mod wrecking;

use std::collections::BTreeSet;

use glam::{Quat, Vec3};

use super::World;
use crate::{
    gpu::shaders as wgsl,
    model::{
        body::{BodyState, Motion},
        breaking::Fracture,
        check,
        error::{Error, Result, Within},
        handle::BodyHandle,
        material::MaterialRef,
        shape::Shape,
        vehicle::{Controls, MOST_CARGO_NESTING, PartInfo, VehicleDef, VehicleInfo, VehiclePart},
    },
    state::{
        collider::{ColliderRecord, Fitting, Inherited},
        commands::Start,
        joint::{JointRecord, Role},
        registry::{BodyRecord, Duty},
    },
    vehicle::{
        Mount, Vehicle, placed,
        wheel::{Axle, HALF_WIDTH},
    },
    world::recording::Call,
};

/// The share of a wheel's mass that is its tyre's.
const TYRE_SHARE: f32 = 0.25;

/// A part is hollow, so under the radius rule it is no harder than this times the root of its health for a cell of 1 m.
const HARDNESS_PER_ROOT: f32 = 0.7;

/// A vehicle that is known to be sound, with the records of its colliders, and its cargo.
struct Draft<'a> {
    def: &'a VehicleDef,
    vehicle: Vehicle,
    records: Vec<ColliderRecord>,
    cargo: Vec<(Mount, Draft<'a>)>,
}

impl World {
    /// Adds a vehicle, with its brakes on. Calls that move, push or read a body work on it too.
    pub fn spawn_vehicle(&mut self, def: VehicleDef) -> Result<BodyHandle> {
        let _call = self.record(|| Call::SpawnVehicle(def.clone()));
        let (mut ids, mut colliders) = (BTreeSet::new(), 0);
        let draft = self.draft_vehicle(&def, 0, &mut ids, &mut colliders)?;
        self.check_room(self.needs(ids.len() as u64, colliders, colliders / 2), || format!("vehicle {}", def.id))?;
        let slot = self.build_vehicle(draft, None);
        self.house_stack(slot, wgsl::KEEP_VELOCITIES);
        Ok(BodyHandle(self.ledger.registry.bodies.key_of(slot)))
    }

    fn draft_vehicle<'a>(
        &mut self,
        def: &'a VehicleDef,
        depth: usize,
        ids: &mut BTreeSet<u64>,
        colliders: &mut u64,
    ) -> Result<Draft<'a>> {
        check::between("the depth of cargo", depth, 0..=MOST_CARGO_NESTING)?;
        self.ledger.registry.check_id_is_free(def.id)?;
        if !ids.insert(def.id) {
            return Err(Error::id_in_use(def.id));
        }
        let parts = def.checked_parts()?;
        let (vehicle, mut records) = (Vehicle::new(def, &parts)?, Vec::new());
        for part in &parts {
            self.flatten_vehicle_part(def, &vehicle, part, &mut records)
                .within(format_args!("the part at {:?}", part.cell))?;
        }
        *colliders += records.len() as u64;
        let (mut cargo, mut taken) = (Vec::new(), BTreeSet::new());
        for (index, own) in def.cargo.iter().enumerate() {
            let stowed = self
                .draft_vehicle(own, depth + 1, ids, colliders)
                .and_then(|draft| Ok((vehicle.spot_for(0, &draft.vehicle, &taken)?, draft)));
            let (mount, draft) = stowed.within(format_args!("cargo[{index}]"))?;
            taken.extend(draft.vehicle.parts.keys().map(|&cell| mount.cell_under(cell)));
            cargo.push((mount, draft));
        }
        Ok(Draft { def, vehicle, records, cargo })
    }

    /// A box, and for a wheel a tyre. Neither takes a share in the geometry.
    fn flatten_vehicle_part(
        &mut self,
        def: &VehicleDef,
        vehicle: &Vehicle,
        part: &VehiclePart,
        records: &mut Vec<ColliderRecord>,
    ) -> Result<()> {
        let (([_, health, _], usual, color), own) = (part.kind.usual(), vehicle.parts[&part.cell]);
        let registry = &mut self.ledger.registry;
        let mut add = |shape: Shape, material: &MaterialRef, mass: f32, health: Option<f32>, color: Option<[u8; 3]>| {
            let inherited = Inherited { material, layers: def.layers, sensor: false, report_touch: false };
            registry.flatten(&shape, inherited, records)?;
            if let Some(record) = records.last_mut() {
                let (volume, material) = (record.volume(&registry.geometry), &mut record.material);
                (material.density, material.soaking, material.color) =
                    (mass / volume, None, color.unwrap_or(material.color));
                material.fracture = health.map(|health| Fracture { toughness: health / volume, ..Fracture::default() });
                let of_sheet = health.map(|health| HARDNESS_PER_ROOT * (health / vehicle.cell_size.powi(3)).sqrt());
                material.hardness = of_sheet.map(|own| own.min(material.hardness.unwrap_or(own)));
                let fitting = Fitting {
                    id: def.id,
                    vehicle: 0,
                    cell: part.cell,
                    is_tyre: health.is_none(),
                    condition: Default::default(),
                };
                record.fitting = Some(Box::new(fitting));
            }
            Ok::<(), Error>(())
        };
        let of_tyre = own.wheel.map_or(0.0, |_| TYRE_SHARE * own.mass);
        let paint = color.or(def.color.filter(|_| usual == "steel")).filter(|_| part.material.is_none());
        let health = part.health.unwrap_or(health * vehicle.cell_size.powi(3));
        let shape = Shape::Box { half_extents: vehicle.box_of(part.cell).1 };
        add(
            shape,
            &part.material.clone().unwrap_or(usual.into()),
            own.mass - of_tyre,
            Some(health),
            part.color.or(paint),
        )?;
        let tyre = Shape::cylinder(vehicle.springs.radius, HALF_WIDTH * vehicle.cell_size);
        own.wheel.map_or(Ok(()), |_| add(tyre, &"rubber".into(), of_tyre, None, None))
    }

    fn build_vehicle(&mut self, Draft { def, mut vehicle, records, cargo }: Draft, mount: Option<Mount>) -> u32 {
        let start =
            Start { pose: (def.position, def.rotation.normalize()), velocities: [def.velocity, Vec3::ZERO], flags: 0 };
        let slot = self.create_vehicle_body(def.id, mount, start);
        for mut record in records {
            let Some(fitting) = &mut record.fitting else { continue };
            fitting.vehicle = slot;
            let (part, is_tyre) = (vehicle.parts.get_mut(&fitting.cell), fitting.is_tyre);
            let collider = self.ledger.registry.add_collider(slot, record);
            match part {
                Some(part) if is_tyre => part.wheel.iter_mut().for_each(|wheel| wheel.tyre = collider),
                _ => part.into_iter().for_each(|part| part.collider = collider),
            }
        }
        vehicle.mount = mount;
        vehicle.cargo = cargo
            .into_iter()
            .map(|(mut mount, draft)| {
                mount.carrier = slot;
                self.build_vehicle(draft, Some(mount))
            })
            .collect();
        self.ledger.fleet.0.insert(slot, vehicle);
        slot
    }

    fn create_vehicle_body(&mut self, id: u64, mount: Option<Mount>, start: Start) -> u32 {
        let motion = if mount.is_some() { Motion::Fixed } else { Motion::Dynamic };
        self.ledger.registry.features.wheels = true;
        self.create(BodyRecord { duty: Duty::Vehicle, ..BodyRecord::new(id, motion) }, start).slot()
    }

    /// Puts the colliders of a vehicle and its cargo on the body of their outermost carrier, and gives wheels to that one alone.
    fn house_stack(&mut self, slot: u32, kept: u32) {
        let (root, mut former) = (self.ledger.fleet.root_of(slot).0, BTreeSet::new());
        for own in self.ledger.fleet.stack(slot) {
            let (fleet, registry) = (&self.ledger.fleet, &mut self.ledger.registry);
            let frame = fleet.root_of(own).1;
            for (collider, placing) in fleet[own].placings() {
                let record = &mut registry.colliders[collider];
                (record.position, record.rotation) = placed(frame, placing);
                if record.body != root {
                    former.insert(record.body);
                    registry.put_on_body(collider, root);
                    registry.payloads.upset(collider);
                }
                self.commands.write_collider(collider, registry.gpu_collider(collider));
            }
            self.fit_wheels(own, own == root);
        }
        former.into_iter().for_each(|body| self.reweigh_vehicle(body, wgsl::KEEP_MATERIAL_VELOCITY));
        self.reweigh_vehicle(root, kept);
    }

    /// Drops the colliders that have gone to other bodies.
    fn reweigh_vehicle(&mut self, slot: u32, kept: u32) {
        let registry = &mut self.ledger.registry;
        registry.bodies[slot].colliders.retain(|&collider| registry.colliders[collider].body == slot);
        registry.revision += 1;
        if !registry.bodies[slot].colliders.is_empty() {
            let mass = registry.weigh(slot);
            self.ledger.fleet[slot].centre = mass.centre.into();
            self.commands.set_mass(slot, &mass, kept);
        }
    }

    /// Makes, renews or removes the joints of a vehicle's wheels.
    fn fit_wheels(&mut self, slot: u32, are_down: bool) {
        let vehicle = &self.ledger.fleet[slot];
        let (springs, controls) = (vehicle.springs, vehicle.controls);
        let wheels =
            Vec::from_iter(vehicle.parts.iter().filter_map(|(&cell, part)| Some((cell, part.collider, part.wheel?))));
        for (cell, collider, mut wheel) in wheels {
            let role = Role::Wheel(Axle { wheel, springs, controls, collider });
            let record = JointRecord { bodies: [0, slot], elements: [0; 2], role };
            match (wheel.joint, are_down) {
                (0, false) => {}
                (0, true) => {
                    wheel.joint =
                        self.make_joint(record, [(wheel.hub, Quat::IDENTITY); 2], wgsl::JOINT_CREATE_IN_BODIES).0.slot
                }
                (_, false) => self.undo_joint(std::mem::take(&mut wheel.joint)),
                (joint, true) => {
                    self.commands.tune_joint(joint, record.tuning(0));
                    self.ledger.registry.joints[joint] = record;
                }
            }
            self.ledger.fleet[slot].parts.entry(cell).and_modify(|part| part.wheel = Some(wheel));
        }
    }

    /// `field` names the id in the error.
    pub(super) fn vehicle_slot(&self, field: &str, id: u64) -> Result<u32> {
        let slot = self.ledger.registry.bodies_by_id.get(&id).map(|body| body.slot());
        let missing = || Error::invalid(field, format_args!("no vehicle has the id {id}"));
        slot.filter(|slot| self.ledger.fleet.0.contains_key(slot)).ok_or_else(missing)
    }

    /// Takes any body.
    pub(super) fn check_is_no_cargo(&self, slot: u32) -> Result<()> {
        let id = |slot: u32| self.ledger.registry.bodies[slot].id;
        let refused = |carrier| {
            Err(Error::invalid("body", format_args!("{} is carried by {}; unload it first", id(slot), id(carrier))))
        };
        self.ledger.fleet.carrier_of(slot).map_or(Ok(()), refused)
    }

    /// Sets what the driver of the vehicle with your id `id` does.
    pub fn drive(&mut self, id: u64, controls: Controls) -> Result<()> {
        let _call = self.record(|| Call::Drive(id, controls));
        controls.check()?;
        let slot = self.vehicle_slot("id", id)?;
        self.check_is_no_cargo(slot)?;
        if std::mem::replace(&mut self.ledger.fleet[slot].controls, controls) != controls {
            self.fit_wheels(slot, true);
            self.commands.wake(slot);
        }
        Ok(())
    }

    /// The vehicle with your id `id`.
    pub fn vehicle(&self, id: u64) -> Option<VehicleInfo> {
        self.vehicle_slot("id", id).ok().map(|slot| self.describe_vehicle(slot))
    }

    /// Every vehicle, cargo too, in order of slot.
    pub fn vehicles(&self) -> impl Iterator<Item = VehicleInfo> {
        self.ledger.fleet.0.keys().map(|&slot| self.describe_vehicle(slot))
    }

    fn describe_vehicle(&self, slot: u32) -> VehicleInfo {
        let (fleet, bodies) = (&self.ledger.fleet, &self.ledger.registry.bodies);
        let (vehicle, loads) = (&fleet[slot], fleet.loads_on(slot));
        let parts = vehicle.parts.iter().map(|(&cell, part)| PartInfo {
            cell,
            kind: part.kind,
            bed: part.is_bed,
            mass: part.mass,
            health: self.health_of(part.collider) / self.toughness(part.collider),
            holds: loads.get(&cell).map(|&(cargo, cell)| (bodies[cargo].id, cell)),
        });
        VehicleInfo {
            id: bodies[slot].id,
            body: BodyHandle(bodies.key_of(slot)),
            own_mass: vehicle.own_mass(),
            mass: fleet.laden_mass(slot),
            carried_by: fleet.carrier_of(slot).map(|carrier| bodies[carrier].id),
            cargo: vehicle.cargo.iter().map(|&cargo| bodies[cargo].id).collect(),
            controls: vehicle.controls,
            data: vehicle.data.clone(),
            parts: parts.collect(),
        }
    }

    /// The states of all that a body carries, if that is an outermost carrier.
    pub(super) fn cargo_states(&self, carrier: BodyState) -> Vec<BodyState> {
        let (fleet, bodies, root) = (&self.ledger.fleet, &self.ledger.registry.bodies, carrier.handle.slot());
        if fleet.0.get(&root).is_none_or(|vehicle| vehicle.mount.is_some()) {
            return Vec::new();
        }
        let state = |slot: u32| {
            let local = fleet.root_of(slot).1;
            let (position, rotation) = placed((carrier.position, carrier.rotation), local);
            BodyState {
                handle: BodyHandle(bodies.key_of(slot)),
                id: bodies[slot].id,
                position,
                rotation,
                velocity: carrier.velocity
                    + carrier.angular_velocity.cross(carrier.rotation * (local.0 - fleet[root].centre)),
                mass: fleet.laden_mass(slot),
                carried_by: fleet.carrier_of(slot).map(|own| bodies[own].id),
                ..carrier
            }
        };
        fleet.stack(root).into_iter().skip(1).map(state).collect()
    }
}
