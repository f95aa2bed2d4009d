//! What a scene does at given steps.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Scene;
use crate::{
    model::{
        body::BodyDef,
        check,
        error::{Error, Result, Within},
        event::{Event, EventKind},
        handle::BodyHandle,
        material::Material,
    },
    world::World,
};

/// One action of a timeline. Exactly one of the fields after `step` is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// It applies once this many steps have run, before the next.
    pub step: u64,
    /// Adds a body.
    pub spawn: Option<BodyDef>,
    /// Removes a body.
    pub remove: Option<Target>,
    /// Pushes a dynamic body.
    pub impulse: Option<Push>,
    /// Moves a body, or changes how it moves.
    pub set: Option<Change>,
}

/// Names what an entry acts on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// Its id.
    pub id: u64,
}

/// An impulse on a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Push {
    /// The body's id.
    pub id: u64,
    /// In N s.
    #[schemars(with = "[f32; 3]")]
    pub impulse: Vec3,
    /// Where it acts, in the world. By default, at the centre of mass.
    #[schemars(with = "Option<[f32; 3]>")]
    pub point: Option<Vec3>,
}

/// New values for a body. What is not given stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// The body's id.
    pub id: u64,
    /// What moves it.
    pub motion: Option<crate::Motion>,
    /// Where it is put.
    pub pose: Option<Pose>,
    /// In m/s.
    #[schemars(with = "Option<[f32; 3]>")]
    pub velocity: Option<Vec3>,
    /// In rad/s.
    #[schemars(with = "Option<[f32; 3]>")]
    pub angular_velocity: Option<Vec3>,
}

/// A position and an orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pose {
    /// In m.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// A quaternion, `[x, y, z, w]`.
    #[schemars(with = "[f32; 4]")]
    pub rotation: glam::Quat,
}

impl Entry {
    /// Finds what is wrong with an entry whatever the state of the world.
    pub(super) fn check(&self, materials: &BTreeMap<Arc<str>, Material>) -> Result<()> {
        let actions = [self.spawn.is_some(), self.remove.is_some(), self.impulse.is_some(), self.set.is_some()];
        if actions.into_iter().filter(|&given| given).count() != 1 {
            return Err(Error::invalid("", "must have exactly one of `spawn`, `remove`, `impulse` and `set`"));
        }
        if let Some(body) = &self.spawn {
            body.check().within("spawn")?;
            body.material.resolve(materials).within("spawn.material")?;
        }
        if let Some(push) = self.impulse {
            check::vector("impulse.impulse", push.impulse, check::STRONGEST)?;
            check::vector("impulse.point", push.point.unwrap_or_default(), check::FARTHEST)?;
        }
        let change = self.set.unwrap_or_default();
        let pose = change.pose.unwrap_or_default();
        check::pose(pose.position, pose.rotation).within("set.pose")?;
        check::vector("set.velocity", change.velocity.unwrap_or_default(), check::FASTEST)?;
        check::vector("set.angular_velocity", change.angular_velocity.unwrap_or_default(), check::FASTEST)
    }

    fn apply(&self, world: &mut World) -> Result<()> {
        if let Some(body) = &self.spawn {
            world.spawn(body.clone())?;
        }
        if let Some(Target { id }) = self.remove {
            world.remove(find(world, id)?)?;
        }
        match self.impulse {
            Some(Push { id, impulse, point: Some(point) }) => {
                world.apply_impulse_at(find(world, id)?, impulse, point)?
            }
            Some(Push { id, impulse, point: None }) => world.apply_impulse(find(world, id)?, impulse)?,
            None => {}
        }
        self.set.map_or(Ok(()), |change| change.apply(world))
    }
}

impl Change {
    fn apply(self, world: &mut World) -> Result<()> {
        let body = find(world, self.id)?;
        let is_fixed = self.motion.unwrap_or(world.motion(body)?) == crate::Motion::Fixed;
        if is_fixed && self.velocity.or(self.angular_velocity).is_some() {
            return Err(Error::invalid("velocity", format_args!("body {} is fixed", self.id)));
        }
        self.motion.map_or(Ok(()), |motion| world.set_motion(body, motion))?;
        self.pose.map_or(Ok(()), |pose| world.set_pose(body, pose.position, pose.rotation))?;
        self.velocity.map_or(Ok(()), |velocity| world.set_velocity(body, velocity))?;
        self.angular_velocity.map_or(Ok(()), |spin| world.set_angular_velocity(body, spin))
    }
}

fn find(world: &World, id: u64) -> Result<BodyHandle> {
    world.find(id).ok_or_else(|| Error::invalid("id", format_args!("no body has the id {id}")))
}

/// Plays a scene's timeline.
#[derive(Clone, Debug)]
pub struct Timeline {
    /// By step, each with its place in the file.
    entries: BTreeMap<u64, Vec<(usize, Entry)>>,
}

impl Timeline {
    /// The timeline of `scene`.
    pub fn of(scene: &Scene) -> Self {
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for (index, entry) in scene.timeline.iter().enumerate() {
            entries.entry(entry.step).or_default().push((index, entry.clone()));
        }
        Self { entries }
    }

    /// Call this once before each step. Returns an event for each entry that could not be carried out.
    pub fn apply(&self, world: &mut World) -> Vec<Event> {
        let step = world.step_count();
        let refusal = |(index, entry): &(usize, Entry)| {
            let reason = format!("timeline[{index}]: {}", entry.apply(world).err()?);
            Some(Event { step: step + 1, kind: EventKind::Refused { reason } })
        };
        self.entries.get(&step).into_iter().flatten().filter_map(refusal).collect()
    }

    /// Whether no entry is left after `step` steps.
    pub fn is_over(&self, step: u64) -> bool {
        self.entries.range(step..).next().is_none()
    }
}
