//! Reads state back from the GPU, and waits for it.

use std::ops::Range;

use glam::{Quat, Vec3, Vec4};
use xxhash_rust::xxh3::Xxh3;

use super::World;
use crate::{
    gpu::{
        readback::Readback,
        shaders::{self as wgsl, Column},
    },
    model::{
        body::{BodyState, Contact},
        error::{Error, Result},
        handle::BodyHandle,
    },
};

impl World {
    /// The state of every body after all commands and steps so far, in order of id.
    pub fn bodies_blocking(&mut self) -> Result<Vec<BodyState>> {
        let mut states = self.states_blocking(1..self.registry.bodies.extent())?;
        states.sort_unstable_by_key(|state| state.id);
        Ok(states)
    }

    /// The state of one body after all commands and steps so far.
    pub fn body_blocking(&mut self, body: BodyHandle) -> Result<BodyState> {
        let slot = self.registry.body_slot(body)?;
        self.states_blocking(slot..slot + 1)?.pop().ok_or(Error::StaleHandle("body"))
    }

    /// A hash of the step count and of every body's state. Equal runs have equal hashes.
    pub fn hash_blocking(&mut self) -> Result<u64> {
        let mut hasher = Xxh3::new();
        hasher.update(&self.step.to_le_bytes());
        for state in self.bodies_blocking()? {
            hasher.update(&state.id.to_le_bytes());
            hasher.update(bytemuck::bytes_of(&[state.position, state.velocity, state.angular_velocity]));
            hasher.update(bytemuck::bytes_of(&state.rotation));
            hasher.update(bytemuck::bytes_of(&[state.mass, f32::from(state.asleep)]));
        }
        Ok(hasher.digest())
    }

    /// The contacts as the last step found them, those of sleepers included, in order of the bodies' ids.
    pub fn contacts_blocking(&mut self) -> Result<Vec<Contact>> {
        self.finish_blocking()?;
        let all = |column| (column, 0..self.flight.storage.layout.length_of(column) as u32);
        let readback = self.read_blocking(&[Column::Pairs, Column::Manifolds, Column::Placements].map(all))?;
        let (mut pairs, manifolds, placements) = (readback.all::<wgsl::Pair>(0)?, readback.all(1)?, readback.all(2)?);
        pairs.retain(|pair| pair.manifold != 0);
        let ids = |pair: &wgsl::Pair| [pair.a, pair.b].map(|slot| self.registry.id_of_collider(slot));
        pairs.sort_unstable_by_key(|pair| (ids(pair), pair.a, pair.b, pair.part));
        let per_second = self.settings.hz * self.settings.substep_count() as f32;
        let contact = |pair: &wgsl::Pair| {
            contact_of(ids(pair), &manifolds[pair.manifold as usize], &placements[pair.a as usize], per_second)
        };
        Ok(pairs.iter().map(contact).collect())
    }

    fn states_blocking(&mut self, slots: Range<u32>) -> Result<Vec<BodyState>> {
        self.finish_blocking()?;
        let readback = self.read_blocking(&[(Column::Poses, slots.clone()), (Column::Motions, slots.clone())])?;
        let (poses, motions) = (readback.all::<wgsl::Pose>(0)?, readback.all::<wgsl::Motion>(1)?);
        self.flight.staging.recycle(readback);
        let alive =
            slots.zip(poses.iter().zip(&motions)).filter(|(_, (_, motion))| motion.flags & wgsl::BODY_ALIVE != 0);
        Ok(alive.map(|(slot, (pose, motion))| self.state_of(slot, pose, motion)).collect())
    }

    pub(super) fn state_of(&self, slot: u32, pose: &wgsl::Pose, motion: &wgsl::Motion) -> BodyState {
        let record = &self.registry.bodies[slot];
        BodyState {
            handle: BodyHandle(self.registry.bodies.key_of(slot)),
            id: record.id,
            position: pose.position.into(),
            rotation: Quat::from_array(pose.rotation),
            velocity: motion.linear.into(),
            angular_velocity: motion.angular.into(),
            mass: record.mass,
            asleep: motion.flags & (wgsl::BODY_SLEPT | wgsl::BODY_AWAKE) == wgsl::BODY_SLEPT,
        }
    }

    /// Reads ranges of elements. Nothing may be in flight.
    fn read_blocking(&mut self, ranges: &[(Column, Range<u32>)]) -> Result<Readback> {
        let buffers = &self.flight.storage.buffers;
        let source = |(column, elements): &(Column, Range<u32>)| {
            let stride = column.info().stride;
            (buffers.get(*column), u64::from(elements.start) * stride..u64::from(elements.end) * stride)
        };
        let encoder = buffers.gpu().device().create_command_encoder(&Default::default());
        let readback = self.flight.staging.submit(buffers.gpu(), encoder, &Vec::from_iter(ranges.iter().map(source)));
        readback.wait(buffers.gpu())?;
        Ok(readback)
    }
}

fn contact_of(ids: [u64; 2], manifold: &wgsl::Manifold, first: &wgsl::Placement, substeps_per_second: f32) -> Contact {
    let rotation = Quat::from_array(first.rotation);
    let frame = rotation * Quat::from_array(manifold.frame);
    let coordinates = bytemuck::cast::<_, [half::f16; 8]>(manifold.points).map(half::f16::to_f32);
    let (xs, ys, pushes) =
        (Vec4::from_slice(&coordinates), Vec4::from_slice(&coordinates[4..]), Vec4::from(manifold.pushes));
    let [along_x, along_y, twist] = manifold.friction;
    let moment = Vec3::new(manifold.rolling[0] + pushes.dot(ys), manifold.rolling[1] - pushes.dot(xs), twist);
    let deepest = Vec4::from(manifold.gaps).min_position();
    let offset = Vec3::new(xs[deepest], ys[deepest], 0.0);
    let impulse = Vec3::new(along_x, along_y, pushes.element_sum());
    let centre = Vec3::from(first.position) + rotation * (Vec3::from(manifold.position) + Vec3::from(manifold.centre));
    Contact {
        ids,
        position: centre + frame * offset,
        normal: frame * Vec3::Z,
        gap: manifold.gaps[deepest],
        force: frame * impulse * substeps_per_second,
        torque: frame * (moment - offset.cross(impulse)) * substeps_per_second,
    }
}
