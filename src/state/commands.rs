//! Commands on their way to the GPU.

use std::collections::BTreeMap;

use bytemuck::Zeroable;
use glam::{Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{capacity::Layout, joint::JointRecord, registry::BodyRecord};
use crate::{
    gpu::shaders::{
        self as wgsl, BodyCommand, Collider, ColliderCommand, GeometryEdit, Item, ItemCommand, JointCommand,
        JointTuning, Mass, Throw,
    },
    model::body::Motion,
};

/// Commands of each kind in one submission. More are split over several, since their buffers are kept.
const BATCH_SIZE: usize = 1024;
/// Items come by the thousand.
const ITEM_BATCH_SIZE: usize = 8192;

/// In call order. Commands to different slots do not affect each other, except that a new joint
/// reads its bodies' poses; so those to joints go last, and are flushed before a body is put elsewhere.
#[derive(Clone, Default)]
pub struct Commands {
    pub bodies: Vec<BodyCommand>,
    pub colliders: Vec<ColliderCommand>,
    pub joints: Vec<JointCommand>,
    pub items: Vec<ItemCommand>,
    /// By body slot.
    pub bouncers: BTreeMap<u32, Throw>,
    /// By their slots.
    pub compartments: BTreeMap<u32, wgsl::CompartmentCommand>,
    /// No two are for the same row.
    pub edits: Vec<GeometryEdit>,
    /// Of the bodies that inherit, or are inherited from: the round of the last command, and of the next.
    turns: FxHashMap<u32, [u32; 2]>,
    pub last_round: u32,
}

/// How a body begins.
pub struct Start {
    pub pose: (Vec3, Quat),
    pub velocities: [Vec3; 2],
    /// Besides those that follow from its record.
    pub flags: u32,
}

pub fn motion_flags(motion: Motion) -> u32 {
    match motion {
        Motion::Dynamic => wgsl::BODY_DYNAMIC,
        Motion::Kinematic => wgsl::BODY_KINEMATIC,
        Motion::Fixed => 0,
    }
}

impl Commands {
    /// The length of the longest list of those that can make contacts.
    pub fn len(&self) -> usize {
        self.bodies.len().max(self.colliders.len()).max(self.joints.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() + self.items.len() + self.bouncers.len() + self.compartments.len() + self.edits.len() == 0
    }

    pub fn needs(&self) -> Layout {
        let lengths = [
            self.bodies.len(),
            self.colliders.len(),
            self.joints.len(),
            self.items.len(),
            self.bouncers.len(),
            self.compartments.len(),
        ];
        Layout {
            commands: lengths.map(|length| (length as u32).next_power_of_two()),
            edits: self.edits.len() as u32,
            ..Layout::default()
        }
    }

    /// Empties the queue into batches that are sorted by slot, as the kernels expect.
    pub fn take_batches(&mut self) -> Vec<Self> {
        fn batch_of<T: Clone, K: Ord>(all: &[T], index: Option<usize>, slot: impl Fn(&T) -> K) -> Vec<T> {
            let mut batch = index.and_then(|index| all.chunks(BATCH_SIZE).nth(index)).unwrap_or_default().to_vec();
            batch.sort_by_key(slot);
            batch
        }
        let all = std::mem::take(self);
        let has_others = all.bouncers.len() + all.compartments.len() + all.edits.len() > 0;
        let before_joints = all.bodies.len().max(all.colliders.len()).div_ceil(BATCH_SIZE);
        let first_with_joints = before_joints.saturating_sub(1);
        let batch = |index: usize| Self {
            bodies: batch_of(&all.bodies, Some(index), |command| (command.kind >> wgsl::ROUND_SHIFT, command.body)),
            colliders: batch_of(&all.colliders, Some(index), |command| command.slot),
            joints: batch_of(&all.joints, index.checked_sub(first_with_joints), |command| command.slot),
            ..Self::default()
        };
        let item_batches = all.items.chunks(ITEM_BATCH_SIZE);
        let count = before_joints.max(first_with_joints + all.joints.len().div_ceil(BATCH_SIZE));
        let mut batches = Vec::from_iter((0..count.max(item_batches.len()).max(has_others.into())).map(batch));
        for (batch, items) in batches.iter_mut().zip(item_batches) {
            batch.items = items.to_vec();
            batch.items.sort_by_key(|command| command.slot);
        }
        if let Some(first) = batches.first_mut() {
            (first.bouncers, first.compartments, first.edits) = (all.bouncers, all.compartments, all.edits);
        }
        batches
    }

    fn push(&mut self, kind: u32, body: u32, words: [u32; 2], given: &[Vec4]) {
        let values = std::array::from_fn(|index| given.get(index).copied().unwrap_or_default().into());
        let round = self.turns.get_mut(&body).map_or(0, |[last, next]| {
            *last = *next;
            *next
        });
        self.last_round = self.last_round.max(round);
        self.bodies.push(BodyCommand { kind: kind | round << wgsl::ROUND_SHIFT, body, words, values });
    }

    /// Those that a batch has commands in.
    pub fn rounds(&self) -> impl Iterator<Item = u32> {
        let round = |command: &BodyCommand| command.kind >> wgsl::ROUND_SHIFT;
        self.bodies.chunk_by(move |a, b| round(a) == round(b)).map(move |same| round(&same[0]))
    }

    /// Takes the pose and velocity that a new body was created with as relative to its parent's, as they are now.
    pub fn inherit(&mut self, body: u32, parent: u32) {
        let [last, next] = self.turns.entry(parent).or_default();
        let round = *last + 1;
        *next = round + 1;
        self.turns.insert(body, [round; 2]);
        self.push(wgsl::COMMAND_INHERIT, body, [parent, 0], &[]);
    }

    /// Adds to the velocity of a body's origin, and to its spin.
    pub fn recoil(&mut self, body: u32, velocities: [Vec3; 2]) {
        self.push(wgsl::COMMAND_RECOIL, body, [0; 2], &velocities.map(|velocity| velocity.extend(0.0)));
    }

    pub fn impulse_within(&mut self, body: u32, impulse: Vec3, point: Vec3) {
        self.push(wgsl::COMMAND_IMPULSE_WITHIN, body, [0; 2], &[impulse.extend(0.0), point.extend(0.0)]);
    }

    pub fn mark_changed(&mut self, body: u32) {
        self.push(wgsl::COMMAND_MARK_CHANGED, body, [0; 2], &[]);
    }

    pub fn create(&mut self, body: u32, record: &BodyRecord, Start { pose, velocities, flags }: Start) {
        let options = [
            (!record.can_sleep, wgsl::BODY_NEVER_SLEEPS),
            (record.report_sleep, wgsl::BODY_REPORTS_SLEEP),
            (record.is_rubble(), wgsl::BODY_RUBBLE),
        ];
        let flags = flags
            | motion_flags(record.motion)
            | options.map(|(is_set, flag)| u32::from(is_set) * flag).iter().sum::<u32>();
        let [linear, angular] =
            velocities.map(|velocity| velocity.extend(0.0) * f32::from(record.motion != Motion::Fixed));
        let values = [pose.0.extend(flags as f32), pose.1.into(), linear, angular];
        self.push(wgsl::COMMAND_CREATE, body, bytemuck::cast(record.id), &values);
    }

    /// `kept` is one of the shader's `KEEP_` constants.
    pub fn set_mass(&mut self, body: u32, mass: &Mass, kept: u32) {
        self.push(
            wgsl::COMMAND_SET_MASS,
            body,
            [kept, mass.makeup],
            &bytemuck::cast::<_, [Vec4; 4]>(Mass { makeup: 0, ..*mass }),
        );
    }

    pub fn remove(&mut self, body: u32) {
        self.push(wgsl::COMMAND_REMOVE, body, [0; 2], &[]);
    }

    pub fn wake(&mut self, body: u32) {
        self.push(wgsl::COMMAND_WAKE, body, [0; 2], &[]);
    }

    /// For a body whose heightfield has been edited.
    pub fn stir(&mut self, body: u32) {
        self.push(wgsl::COMMAND_STIR, body, [0; 2], &[]);
    }

    /// `kind` is one of the shader's `ITEM_` commands.
    pub fn item(&mut self, kind: u32, slot: u32, item: Item) {
        self.items.push(ItemCommand { item, slot, kind, ..ItemCommand::zeroed() });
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

    /// `action` says whether the ends are given in the world or in the bodies' frames.
    pub fn create_joint(
        &mut self,
        slot: u32,
        record: &JointRecord,
        ends: [(Vec3, Quat); 2],
        action: u32,
        next_step: u64,
    ) {
        self.joints.push(JointCommand {
            tuning: record.tuning(next_step),
            anchors: ends.map(|(anchor, _)| anchor.extend(0.0).into()),
            frames: ends.map(|(_, frame)| frame.into()),
            bodies: record.bodies,
            colliders: record.elements,
            action,
            slot,
            kind: record.kind(),
            ..JointCommand::zeroed()
        });
    }

    pub fn tune_joint(&mut self, slot: u32, tuning: JointTuning) {
        self.joints.push(JointCommand { tuning, action: wgsl::JOINT_TUNE, slot, ..JointCommand::zeroed() });
    }

    /// `origins` are those of the record's bodies, in the frames of the ones that it had.
    pub fn hand_over_joint(&mut self, slot: u32, record: &JointRecord, origins: [Vec3; 2]) {
        let (anchors, action) = (origins.map(|origin| origin.extend(0.0).into()), wgsl::JOINT_HAND_OVER);
        self.joints.push(JointCommand { anchors, bodies: record.bodies, action, slot, ..JointCommand::zeroed() });
    }

    pub fn remove_joint(&mut self, slot: u32) {
        self.joints.push(JointCommand { action: wgsl::JOINT_REMOVE, slot, ..JointCommand::zeroed() });
    }

    pub fn write_limits(&mut self, slot: u32, collider: Collider) {
        self.colliders.push(ColliderCommand { collider, slot, only_limits: 1, ..ColliderCommand::zeroed() });
    }

    /// A collider without a body is removed.
    pub fn write_collider(&mut self, slot: u32, collider: Collider) {
        self.colliders.push(ColliderCommand { collider, slot, ..ColliderCommand::zeroed() });
    }
}
