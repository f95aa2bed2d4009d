//! Loads vehicles onto each other, and takes them off again.

use glam::{Quat, Vec3, Vec3Swizzles};

use crate::{
    gpu::shaders as wgsl,
    model::{
        body::{BodyState, Motion},
        error::{Error, Result},
        event::EventKind,
        handle::BodyHandle,
        query::{Filter, Hit, Query},
        shape::{Shape, enclose, placed_bounds},
        vehicle::{Controls, MOST_CARGO_NESTING},
    },
    state::commands::Start,
    vehicle::{Placing, placed},
    world::{World, recording::Call},
};

/// In cells: how far over or under its carrier cargo may be; and the gaps at which free ground is looked for.
const LOADING_HEIGHT: f32 = 4.0;
const UNLOADING_GAPS: [f32; 4] = [0.3, 1.0, 2.5, 4.0];
/// That ground may lie this far over and under the carrier's own, in cells, and be as steep as this cosine.
const HIGHEST_GROUND: f32 = 1.0;
const LOWEST_GROUND: f32 = 2.0;
const LEAST_UPNESS: f32 = 0.8;

fn relative((position, rotation): Placing, outer: Placing) -> Placing {
    (rotation.inverse() * (outer.0 - position), rotation.inverse() * outer.1)
}

impl World {
    fn vehicle_state_blocking(&mut self, slot: u32) -> Result<BodyState> {
        self.body_blocking(BodyHandle(self.ledger.registry.bodies.key_of(slot)))
    }

    /// Puts a vehicle on the first free spot of another's beds. It must stand within one cell of that. Takes your ids.
    pub fn load_cargo_blocking(&mut self, carrier: u64, cargo: u64) -> Result<()> {
        let _call = self.record(|| Call::LoadCargo(carrier, cargo));
        let [under, slot] = [self.vehicle_slot("carrier", carrier)?, self.vehicle_slot("cargo", cargo)?];
        let (fleet, registry) = (&self.ledger.fleet, &self.ledger.registry);
        let refused = |problem: &str| Err(Error::invalid("cargo", format_args!("{cargo} {problem}")));
        let height = fleet.stack(slot).into_iter().map(|own| fleet.chain(own).count()).max().unwrap_or(1);
        if under == slot {
            return refused("cannot be loaded onto itself");
        } else if fleet.chain(under).any(|own| own == slot) {
            return refused("cannot be loaded onto its own cargo");
        } else if fleet.carrier_of(slot).is_some() {
            return refused("is carried already");
        } else if fleet.chain(under).count() + height - 1 > MOST_CARGO_NESTING {
            return refused(&format!("would be nested too deep: the limit is {MOST_CARGO_NESTING}"));
        } else if registry.bodies[slot].joints.iter().any(|&joint| registry.joints[joint].def().is_some()) {
            return refused("is held by a joint");
        }
        let mount = fleet[under].spot_for(under, &fleet[slot], &fleet.loads_on(under).into_keys().collect())?;
        let [below, own] = [self.vehicle_state_blocking(under)?, self.vehicle_state_blocking(slot)?];
        if !self.is_beside(under, slot, relative((below.position, below.rotation), (own.position, own.rotation))) {
            return refused(&format!("is too far away: it must stand within one cell of {carrier}"));
        }

        let fleet = &mut self.ledger.fleet;
        fleet[under].cargo.push(slot);
        (fleet[slot].mount, fleet[slot].controls) = (Some(mount), Controls::PARKED);
        self.ledger.registry.bodies[slot].motion = Motion::Fixed;
        self.commands.set_motion(slot, Motion::Fixed);
        self.house_stack(slot, wgsl::KEEP_MATERIAL_VELOCITY);
        self.ledger.announce(EventKind::Loaded { id: cargo, carrier });
        Ok(())
    }

    /// `placing` is that of the cargo in the carrier's frame.
    fn is_beside(&self, carrier: u32, cargo: u32, placing: Placing) -> bool {
        let (carrier, cargo) = (&self.ledger.fleet[carrier], &self.ledger.fleet[cargo]);
        cargo.parts.keys().any(|&cell| {
            let place = (placing.0 + placing.1 * cargo.box_of(cell).0) / carrier.cell_size;
            let mut around =
                (0..25).map(|index| place.xz().round() + glam::ivec2(index % 5 - 2, index / 5 - 2).as_vec2());
            let is_near = |other: glam::Vec2| {
                (other - place.xz()).abs().max_element() <= 2.01
                    && carrier.parts.contains_key(&other.as_ivec2().to_array())
            };
            place.y.abs() <= LOADING_HEIGHT && around.any(is_near)
        })
    }

    /// Sets the vehicle with your id `cargo` down on free ground near its outermost carrier, at that one's velocity.
    pub fn unload_cargo_blocking(&mut self, cargo: u64) -> Result<()> {
        let _call = self.record(|| Call::UnloadCargo(cargo));
        let slot = self.vehicle_slot("cargo", cargo)?;
        let refused = |problem: &str| Error::invalid("cargo", format_args!("{cargo} {problem}"));
        let under = self.ledger.fleet.carrier_of(slot).ok_or_else(|| refused("is not carried"))?;
        let root = self.vehicle_state_blocking(self.ledger.fleet.root_of(slot).0)?;
        let spot = self
            .free_ground_blocking(slot, &root)?
            .ok_or_else(|| refused("has no room: there is no free ground near its carrier"))?;
        self.release(slot, relative((root.position, root.rotation), spot));
        self.ledger.announce(EventKind::Unloaded { id: cargo, carrier: self.ledger.registry.bodies[under].id });
        self.break_ruined(root.handle.slot());
        Ok(())
    }

    /// The middle and half extents of a box around a vehicle and its cargo, down to what it stands on, in its own frame.
    fn stack_bounds(&self, slot: u32) -> (Vec3, Vec3) {
        let fleet = &self.ledger.fleet;
        let boxes = fleet.stack(slot).into_iter().flat_map(|own| {
            let (position, rotation) = relative(fleet.root_of(slot).1, fleet.root_of(own).1);
            let corners = fleet[own].parts.keys().map(move |&cell| fleet[own].box_of(cell));
            corners.map(move |(middle, half)| placed_bounds((middle - half, middle + half), position, rotation))
        });
        let (lower, upper) = enclose(boxes);
        let lower = lower.with_y(-fleet[slot].ride_height());
        (lower.midpoint(upper), (upper - lower) / 2.0)
    }

    /// Lets the cargo's box down at each side of the carrier, nearest first. It must not get there through a wall.
    fn free_ground_blocking(&mut self, slot: u32, root: &BodyState) -> Result<Option<Placing>> {
        let (fleet, cell) = (&self.ledger.fleet, self.ledger.fleet[slot].cell_size);
        let ((middle, half), (centre, extent)) = (self.stack_bounds(slot), self.stack_bounds(root.handle.slot()));
        let forward = root.rotation * Vec3::X;
        let heading = Quat::from_rotation_y((-forward.z).atan2(forward.x));
        let (lower, upper) =
            placed_bounds((centre - extent, centre + extent), Vec3::ZERO, heading.inverse() * root.rotation);
        let floor = root.position + heading * lower.midpoint(upper).with_y(lower.y);
        let sides = UNLOADING_GAPS.into_iter().flat_map(|gap| {
            [Vec3::Z, Vec3::NEG_Z, Vec3::NEG_X, Vec3::X].map(|side| side * ((upper - lower) / 2.0 + half + gap * cell))
        });
        let probes = sides.flat_map(|side| {
            let start = floor + heading * side + Vec3::Y * (half.y + HIGHEST_GROUND * cell);
            let down =
                Query { rotation: heading, ..Query::cast(Shape::Box { half_extents: half }, start, Vec3::NEG_Y) };
            let filter = Filter { skip: Some(root.id), ..Filter::default() };
            let across = Query { filter, ..Query::ray(floor + Vec3::Y * (HIGHEST_GROUND * cell), heading * side) };
            [
                Query { max_distance: Some((HIGHEST_GROUND + LOWEST_GROUND) * cell), ..down },
                Query { max_distance: Some(side.length()), ..across },
            ]
        });
        let (probes, mass) = (Vec::from_iter(probes), fleet.laden_mass(slot));
        let answers = self.query_blocking(&probes)?;
        let is_ground = |hit: &&Hit| {
            let body = &self.ledger.registry.bodies[hit.body.slot()];
            let bears = body.motion != Motion::Dynamic
                || (body.mass > mass && !self.ledger.fleet.0.contains_key(&hit.body.slot()));
            bears && hit.distance > 0.0 && hit.normal.y >= LEAST_UPNESS
        };
        let spot = |(probes, hits): (&[Query], &[Vec<Hit>])| {
            let ground = hits[0].first().filter(is_ground).filter(|_| hits[1].is_empty())?;
            Some(placed((probes[0].position - Vec3::Y * ground.distance, heading), (-middle, Quat::IDENTITY)))
        };
        Ok(probes.chunks(2).zip(answers.chunks(2)).find_map(spot))
    }

    /// Makes cargo a body of its own again, at a place in its outermost carrier's frame.
    fn release(&mut self, slot: u32, pose: Placing) {
        let fleet = &mut self.ledger.fleet;
        let root = fleet.root_of(slot).0;
        let Some(mount) = fleet[slot].mount.take() else { return };
        fleet[mount.carrier].cargo.retain(|&other| other != slot);
        let record = &mut self.ledger.registry.bodies[slot];
        record.motion = Motion::Dynamic;
        self.commands.create(slot, record, Start { pose, velocities: [Vec3::ZERO; 2], flags: 0 });
        self.house_stack(slot, wgsl::KEEP_VELOCITIES);
        self.commands.inherit(slot, root);
        self.limit_rounds();
    }

    /// Lets cargo go where it is.
    pub(super) fn dump(&mut self, slot: u32) {
        if let Some(under) = self.ledger.fleet.carrier_of(slot) {
            self.release(slot, self.ledger.fleet.root_of(slot).1);
            let bodies = &self.ledger.registry.bodies;
            self.ledger.announce(EventKind::Dumped { id: bodies[slot].id, carrier: bodies[under].id });
        }
    }

    /// Before any body is removed.
    pub(in crate::world) fn part_from_stack(&mut self, slot: u32) {
        let Some(vehicle) = self.ledger.fleet.0.get(&slot) else { return };
        vehicle.cargo.clone().into_iter().for_each(|cargo| self.dump(cargo));
        self.release(slot, self.ledger.fleet.root_of(slot).1);
    }

    /// Before any body's record goes. A carrier that has left the world takes its cargo along.
    pub(in crate::world) fn forget_vehicle(&mut self, slot: u32) {
        if self.ledger.fleet.0.contains_key(&slot) {
            let stack = self.ledger.fleet.stack(slot);
            stack.iter().for_each(|own| _ = self.ledger.fleet.0.remove(own));
            stack.into_iter().skip(1).for_each(|cargo| self.take_away(cargo));
        }
    }
}
