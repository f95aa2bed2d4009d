//! Reads state back from the GPU, and waits for it.

use std::ops::Range;

use glam::{Quat, Vec3, Vec4};
use xxhash_rust::xxh3::Xxh3;

use super::{World, recording::Call};
use crate::{
    assembly::groups,
    gpu::{
        readback::Readback,
        shaders::{self as wgsl, Column},
    },
    model::{
        body::{BodyState, Contact, Motion},
        error::{Error, Result},
        handle::{BodyHandle, JointHandle},
        joint::JointState,
    },
};

impl World {
    /// The state of every body after all commands and steps so far, in order of id.
    /// A body that is made of elements is listed as those, and cubes and piles are left out.
    pub fn bodies_blocking(&mut self) -> Result<Vec<BodyState>> {
        let bodies = self.whole_bodies_blocking()?;
        let mut states = Vec::from_iter(bodies.into_iter().flat_map(|body| self.with_elements(body)));
        states.sort_unstable_by_key(|state| state.id);
        Ok(states)
    }

    /// The same in order of slot, with cubes and piles, and with each body that is made of elements listed as itself.
    pub fn whole_bodies_blocking(&mut self) -> Result<Vec<BodyState>> {
        let mut states = self.states_blocking(1..self.ledger.registry.bodies.extent())?;
        for cargo in Vec::from_iter(states.iter().flat_map(|&state| self.cargo_states(state))) {
            if let Ok(place) = states.binary_search_by_key(&cargo.handle.slot(), |state| state.handle.slot()) {
                states[place] = cargo;
            }
        }
        Ok(states)
    }

    /// The state of one body after all commands and steps so far.
    pub fn body_blocking(&mut self, body: BodyHandle) -> Result<BodyState> {
        let slot = self.ledger.registry.body_slot(body)?;
        let root = self.ledger.fleet.chain(slot).last().unwrap_or(slot);
        let state = self.states_blocking(root..root + 1)?.pop().ok_or(Error::StaleHandle("body"))?;
        Ok(self.cargo_states(state).into_iter().find(|cargo| cargo.handle == body).unwrap_or(state))
    }

    /// A hash of the step count and of the state of every body, element, joint, bond, item, cube and pile. Equal runs have equal hashes.
    pub fn hash_blocking(&mut self) -> Result<u64> {
        let mut hasher = Xxh3::new();
        hasher.update(&self.ledger.step.to_le_bytes());
        let mut states = self.bodies_blocking()?;
        if !self.ledger.items.cubes.is_empty() {
            let all = self.whole_bodies_blocking()?;
            states.extend(all.into_iter().filter(|state| self.ledger.items.cubes.contains_key(&state.handle.slot())));
        }
        for state in states {
            hasher.update(&state.id.to_le_bytes());
            hasher.update(bytemuck::bytes_of(&[state.position, state.velocity, state.angular_velocity]));
            hasher.update(bytemuck::bytes_of(&state.rotation));
            hasher.update(bytemuck::bytes_of(&[state.mass, f32::from(state.asleep)]));
        }
        self.joints_blocking()?.iter().for_each(|joint| hasher.update(&joint.id.to_le_bytes()));
        self.ledger
            .graph
            .bonds
            .iter()
            .for_each(|(key, _)| hasher.update(bytemuck::bytes_of(&self.ledger.graph.ids_of(key.slot))));
        self.compartments().for_each(|own| hasher.update(bytemuck::bytes_of(&[own.flooded, own.breach_area])));
        self.vehicles().flat_map(|own| own.parts).for_each(|part| hasher.update(&part.health.to_le_bytes()));
        self.hash_items_blocking(&mut hasher)?;
        for (_, tile) in self.ledger.piles.tiles.iter() {
            tile.cells.iter().for_each(|cell| hasher.update(&cell.volume.to_le_bytes()));
            tile.stock.0.values().for_each(|portion| hasher.update(&portion.milligrams.to_le_bytes()));
        }
        let hash = hasher.digest();
        self.record(|| Call::Hash(hash));
        Ok(hash)
    }

    /// The contacts as the last step found them, those of sleepers included, in order of the bodies' ids.
    pub fn contacts_blocking(&mut self) -> Result<Vec<Contact>> {
        self.finish_blocking()?;
        let all = |column| (column, 0..self.flight.storage.layout.length_of(column) as u32);
        let readback =
            self.read_blocking(&[Column::Pairs, Column::Edges, Column::Manifolds, Column::Placements].map(all))?;
        let (pairs, edges) = (readback.all::<wgsl::Pair>(0)?, readback.all::<wgsl::Edge>(1)?);
        let (manifolds, placements) = (readback.all::<wgsl::Manifold>(2)?, readback.all(3)?);
        let per_second = self.ledger.settings.hz * self.ledger.settings.substep_count() as f32;
        let live = edges
            .iter()
            .zip(&manifolds)
            .filter(|(edge, manifold)| edge.pair != 0 && gaps_of(manifold).min_element() < wgsl::LARGEST_HALF);
        let mut contacts = Vec::from_iter(live.map(|(edge, manifold)| {
            let pair = &pairs[edge.pair as usize];
            let ids = [pair.a, pair.b].map(|slot| self.ledger.registry.id_of_collider(slot));
            (edge.luck, contact_of(ids, manifold, &placements[pair.a as usize], per_second))
        }));
        contacts.sort_unstable_by_key(|&(luck, contact)| (contact.ids, luck));
        Ok(contacts.into_iter().map(|(_, contact)| contact).collect())
    }

    /// The groups of dynamic bodies that contacts and joints connect, each in order of slot.
    pub fn islands_blocking(&mut self) -> Result<Vec<Vec<BodyHandle>>> {
        let contacts = self.contacts_blocking()?;
        let registry = &self.ledger.registry;
        let touching =
            contacts.iter().map(|contact| contact.ids.map(|id| registry.find(id).map_or(0, BodyHandle::slot)));
        let mut neighbours = vec![Vec::new(); registry.bodies.extent() as usize];
        for [first, second] in touching.chain(registry.joints.iter().map(|(_, joint)| joint.bodies)) {
            neighbours[first as usize].push(second);
            neighbours[second as usize].push(first);
        }
        let moving = registry.bodies.iter().filter(|(_, body)| body.motion == Motion::Dynamic).map(|(key, _)| key.slot);
        let islands = groups::connected(moving, |slot| neighbours[slot as usize].iter().copied()).into_iter();
        Ok(islands.map(|own| own.into_iter().map(|slot| BodyHandle(registry.bodies.key_of(slot))).collect()).collect())
    }

    /// The load and position of every joint that holds, in order of id.
    pub fn joints_blocking(&mut self) -> Result<Vec<JointState>> {
        self.finish_blocking()?;
        let joints =
            self.read_blocking(&[(Column::Joints, 0..self.ledger.registry.joints.extent())])?.all::<wgsl::Joint>(0)?;
        let mut states = Vec::from_iter(self.ledger.registry.joints.iter().filter_map(|(key, record)| {
            let joint = Some(&joints[key.slot as usize]).filter(|joint| joint.edge.pair != 0)?;
            let (force, torque) = (joint.force.into(), joint.torque.into());
            Some(JointState { handle: JointHandle(key), id: record.def()?.id, force, torque, position: joint.position })
        }));
        states.sort_unstable_by_key(|state| state.id);
        Ok(states)
    }

    fn states_blocking(&mut self, slots: Range<u32>) -> Result<Vec<BodyState>> {
        self.finish_blocking()?;
        let readback = self.read_blocking(&[(Column::Poses, slots.clone()), (Column::Motions, slots.clone())])?;
        let (poses, motions) = (readback.all::<wgsl::Pose>(0)?, readback.all::<wgsl::Motion>(1)?);
        self.flight.staging.recycle(self.flight.storage.gpu(), readback);
        let alive =
            slots.zip(poses.iter().zip(&motions)).filter(|(_, (_, motion))| motion.flags & wgsl::BODY_ALIVE != 0);
        Ok(alive.map(|(slot, (pose, motion))| self.state_of(slot, pose, motion)).collect())
    }

    pub(super) fn state_of(&self, slot: u32, pose: &wgsl::Pose, motion: &wgsl::Motion) -> BodyState {
        let record = &self.ledger.registry.bodies[slot];
        BodyState {
            handle: BodyHandle(self.ledger.registry.bodies.key_of(slot)),
            id: record.id,
            position: pose.position.into(),
            rotation: Quat::from_array(pose.rotation),
            velocity: motion.linear.into(),
            angular_velocity: motion.angular.into(),
            mass: record.mass,
            asleep: motion.flags & (wgsl::BODY_SLEPT | wgsl::BODY_AWAKE) == wgsl::BODY_SLEPT,
            submerged: (motion.flags >> wgsl::SHARE_SHIFT) as f32 / wgsl::WHOLE_SHARE,
            carried_by: None,
        }
    }

    /// The states of a body's elements, or else its own and its cargo's; none for a cube, a pile or cargo.
    pub(super) fn with_elements(&self, body: BodyState) -> impl Iterator<Item = BodyState> {
        let record = &self.ledger.registry.bodies[body.handle.slot()];
        let of_element = move |&collider: &u32| {
            let (chunk, own) = (record.chunk?, &self.ledger.registry.colliders[collider]);
            let element = &self.ledger.graph.elements[own.element.as_ref()?.slot];
            let arm = body.rotation * (element.node.centre - chunk.origin - chunk.centre);
            Some(BodyState {
                id: element.id,
                position: body.position + body.rotation * own.position,
                rotation: body.rotation * own.rotation,
                velocity: body.velocity + body.angular_velocity.cross(arm),
                mass: element.node.mass,
                ..body
            })
        };
        let is_listed = record.chunk.is_none()
            && record.duty.is_listed()
            && self.ledger.fleet.carrier_of(body.handle.slot()).is_none();
        record.colliders.iter().map_while(of_element).chain(is_listed.then_some(body)).chain(self.cargo_states(body))
    }

    /// Reads ranges of elements. Nothing may be in flight.
    pub(super) fn read_blocking(&mut self, ranges: &[(Column, Range<u32>)]) -> Result<Readback> {
        let buffers = &self.flight.storage.buffers;
        let source = |(column, elements): &(Column, Range<u32>)| {
            let stride = column.info().stride;
            (buffers.get(*column), u64::from(elements.start) * stride..u64::from(elements.end) * stride)
        };
        let _excuse = buffers.gpu().excuse_loss();
        let encoder = buffers.gpu().device().create_command_encoder(&Default::default());
        let readback = self.flight.staging.submit(buffers.gpu(), encoder, &Vec::from_iter(ranges.iter().map(source)));
        readback.wait(buffers.gpu())?;
        Ok(readback)
    }
}

fn gaps_of(manifold: &wgsl::Manifold) -> Vec4 {
    bytemuck::cast::<_, [half::f16; 4]>(manifold.gaps).map(half::f16::to_f32).into()
}

fn contact_of(ids: [u64; 2], manifold: &wgsl::Manifold, first: &wgsl::Placement, substeps_per_second: f32) -> Contact {
    let rotation = Quat::from_array(first.rotation);
    let frame = rotation * Quat::from_array(manifold.frame);
    let coordinates = bytemuck::cast::<_, [half::f16; 8]>(manifold.points).map(half::f16::to_f32);
    let (xs, ys, pushes) =
        (Vec4::from_slice(&coordinates), Vec4::from_slice(&coordinates[4..]), Vec4::from(manifold.pushes));
    let [along_x, along_y, twist] = manifold.friction;
    let rolling = [manifold.rolling << 16, manifold.rolling & 0xffff_0000].map(f32::from_bits);
    let moment = Vec3::new(rolling[0] + pushes.dot(ys), rolling[1] - pushes.dot(xs), twist);
    let deepest = gaps_of(manifold).min_position();
    let offset = Vec3::new(xs[deepest], ys[deepest], 0.0);
    let impulse = Vec3::new(along_x, along_y, pushes.element_sum());
    let centre = Vec3::from(first.position) + rotation * (Vec3::from(manifold.position) + Vec3::from(manifold.centre));
    Contact {
        ids,
        position: centre + frame * offset,
        normal: frame * Vec3::Z,
        gap: bytemuck::cast::<_, [half::f16; 2]>(manifold.outset)[1].to_f32(),
        force: frame * impulse * substeps_per_second,
        torque: frame * (moment - offset.cross(impulse)) * substeps_per_second,
    }
}
