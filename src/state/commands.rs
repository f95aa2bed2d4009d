//! Commands on their way to the GPU.

use bytemuck::Zeroable;
use glam::{Quat, Vec3, Vec4};

use crate::{
    gpu::shaders::{self as wgsl, BodyCommand, Collider, ColliderCommand, Mass},
    model::body::{BodyDef, Motion},
};

/// Commands of each kind in one submission. More are split over several.
pub const BATCH_SIZE: usize = 1024;

/// In call order. Commands to different slots do not affect each other.
#[derive(Clone, Default)]
pub struct Commands {
    pub bodies: Vec<BodyCommand>,
    pub colliders: Vec<ColliderCommand>,
}

pub fn motion_flags(motion: Motion) -> u32 {
    match motion {
        Motion::Dynamic => wgsl::BODY_DYNAMIC,
        Motion::Kinematic => wgsl::BODY_KINEMATIC,
        Motion::Fixed => 0,
    }
}

impl Commands {
    /// The length of the longer list.
    pub fn len(&self) -> usize {
        self.bodies.len().max(self.colliders.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Empties the queue into batches that are sorted by slot, as the kernels expect.
    pub fn take_batches(&mut self) -> Vec<Self> {
        fn batch_of<T: Clone>(all: &[T], index: usize, slot: impl Fn(&T) -> u32) -> Vec<T> {
            let mut batch = all.chunks(BATCH_SIZE).nth(index).unwrap_or_default().to_vec();
            batch.sort_by_key(slot);
            batch
        }
        let all = std::mem::take(self);
        let batch = |index| Self {
            bodies: batch_of(&all.bodies, index, |command| command.body),
            colliders: batch_of(&all.colliders, index, |command| command.slot),
        };
        (0..all.len().div_ceil(BATCH_SIZE)).map(batch).collect()
    }

    fn push(&mut self, kind: u32, body: u32, words: [u32; 2], given: &[Vec4]) {
        let values = std::array::from_fn(|index| given.get(index).copied().unwrap_or_default().into());
        self.bodies.push(BodyCommand { kind, body, words, values });
    }

    pub fn create(&mut self, body: u32, def: &BodyDef) {
        let flags = motion_flags(def.motion) | if def.can_sleep { 0 } else { wgsl::BODY_NEVER_SLEEPS };
        let moves = f32::from(def.motion != Motion::Fixed);
        let values = [
            def.position.extend(flags as f32),
            def.rotation.normalize().into(),
            def.velocity.extend(0.0) * moves,
            def.angular_velocity.extend(0.0) * moves,
        ];
        self.push(wgsl::COMMAND_CREATE, body, bytemuck::cast(def.id), &values);
    }

    /// If `is_change`, the body had a mass before, and its material keeps the velocity it had.
    pub fn set_mass(&mut self, body: u32, mass: &Mass, is_change: bool) {
        self.push(wgsl::COMMAND_SET_MASS, body, [is_change.into(), 0], &bytemuck::cast::<_, [Vec4; 4]>(*mass));
    }

    pub fn remove(&mut self, body: u32) {
        self.push(wgsl::COMMAND_REMOVE, body, [0; 2], &[]);
    }

    pub fn wake(&mut self, body: u32) {
        self.push(wgsl::COMMAND_WAKE, body, [0; 2], &[]);
    }

    pub fn set_pose(&mut self, body: u32, (position, rotation): (Vec3, Quat)) {
        self.push(wgsl::COMMAND_SET_POSE, body, [0; 2], &[position.extend(0.0), rotation.into()]);
    }

    pub fn move_to(&mut self, body: u32, (position, rotation): (Vec3, Quat)) {
        self.push(wgsl::COMMAND_MOVE_TO, body, [0; 2], &[position.extend(0.0), rotation.into()]);
    }

    pub fn set_velocity(&mut self, body: u32, linear: Option<Vec3>, angular: Option<Vec3>) {
        let given = [linear, angular];
        let values = given.map(|velocity| velocity.unwrap_or_default().extend(0.0));
        self.push(wgsl::COMMAND_SET_VELOCITY, body, given.map(|velocity| velocity.is_some().into()), &values);
    }

    pub fn impulse(&mut self, body: u32, linear: Vec3, angular: Vec3) {
        self.push(wgsl::COMMAND_IMPULSE, body, [0; 2], &[linear.extend(0.0), angular.extend(0.0)]);
    }

    pub fn impulse_at(&mut self, body: u32, impulse: Vec3, point: Vec3) {
        self.push(wgsl::COMMAND_IMPULSE_AT, body, [0; 2], &[impulse.extend(0.0), point.extend(0.0)]);
    }

    pub fn set_motion(&mut self, body: u32, motion: Motion) {
        self.push(wgsl::COMMAND_SET_MOTION, body, [motion_flags(motion), 0], &[]);
    }

    /// A collider without a body is removed.
    pub fn write_collider(&mut self, slot: u32, collider: Collider) {
        self.colliders.push(ColliderCommand { collider, slot, ..ColliderCommand::zeroed() });
    }
}
