//! What a scene's timeline can hold, and how it is played.

mod debris;
mod entry;
mod vehicles;
mod water;
mod works;

use std::collections::BTreeMap;

pub use self::{
    debris::{ItemMove, Rebound, Salvage, Toss},
    entry::{
        BodyChange, CharacterMove, ColliderPlace, Entry, Impulse, JointChange, NewCollider, Pose, Target, TerrainChange,
    },
    vehicles::{Dent, Drive, Loading, Unloading},
    water::Repair,
    works::{Damage, Door, ElementStress, Extension, Proposal},
};
use super::Scene;
use crate::{
    model::{
        body::Motion,
        error::{Error, Result},
        event::{Event, EventKind},
        handle::{BodyHandle, ColliderHandle},
    },
    world::World,
};

/// Plays a scene's timeline.
#[derive(Clone, Debug, Default)]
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

    /// Whether no entry is left for a world that has run this many steps.
    pub fn is_over(&self, step: u64) -> bool {
        self.entries.range(step..).next().is_none()
    }

    /// Call this once before each step. Returns an event for each question, and for each entry that was refused.
    /// It waits only for questions and for cargo.
    pub fn apply_blocking(&self, world: &mut World) -> Result<Vec<Event>> {
        let step = world.step_count();
        let event_of = |(index, entry): &(usize, Entry)| {
            let kind = apply(*index, entry, world).or_else(|error| match error.is_bad_input() {
                true => Ok(Some(EventKind::Refused { reason: format!("timeline[{index}]: {error}") })),
                false => Err(error),
            });
            Some(kind.transpose()?.map(|kind| Event { step: step + 1, kind }))
        };
        self.entries.get(&step).into_iter().flatten().filter_map(event_of).collect()
    }
}

fn body(world: &World, id: u64) -> Result<BodyHandle> {
    world.find(id).ok_or_else(|| Error::invalid("id", format_args!("no body has the id {id}")))
}

fn collider(world: &World, ColliderPlace { id, index }: ColliderPlace) -> Result<ColliderHandle> {
    let all = world.colliders(body(world, id)?)?;
    all.get(index)
        .copied()
        .ok_or_else(|| Error::invalid("index", format_args!("body {id} has only {} colliders", all.len())))
}

/// Returns the answer to a question.
fn apply(index: usize, entry: &Entry, world: &mut World) -> Result<Option<EventKind>> {
    match entry {
        Entry { query: Some(query), .. } => {
            let hits = world.query_blocking(std::slice::from_ref(query))?.concat();
            return Ok(Some(EventKind::Answered { entry: index, hits }));
        }
        Entry { assess: Some(Proposal { structure, element }), .. } => {
            return Ok(Some(EventKind::Assessed {
                entry: index,
                assessment: world.assess_blocking(*structure, element)?,
            }));
        }
        Entry { exposure: Some(subject), .. } => {
            return Ok(world
                .exposures_blocking(&[*subject])?
                .pop()
                .map(|exposure| EventKind::Exposed { entry: index, exposure }));
        }
        Entry { blast: Some(def), .. } => world.detonate(def.clone())?,
        Entry { spawn_structure: Some(def), .. } => _ = world.spawn_structure(def.clone())?,
        Entry { build: Some(Extension { structure, elements, bonds }), .. } => {
            world.add_elements(*structure, elements, bonds)?
        }
        Entry { stress: Some(ElementStress { id, force }), .. } => world.stress_element(*id, *force)?,
        Entry { door: Some(Door { id, open }), .. } => world.set_door(*id, *open)?,
        Entry { damage: Some(Damage { id, energy }), .. } if world.item(*id).is_some() => {
            world.damage_item(*id, energy.unwrap_or(f32::INFINITY))?;
        }
        Entry { damage: Some(Damage { id, energy: Some(energy) }), .. } => world.damage(*id, *energy)?,
        Entry { damage: Some(Damage { id, energy: None }), .. } => world.destroy(*id)?,
        Entry { spawn: Some(def), .. } => _ = world.spawn(def.clone())?,
        Entry { remove: Some(Target { id }), .. } => match world.find_joint(*id) {
            Some(joint) => world.remove_joint(joint)?,
            None if world.item(*id).is_some() => world.remove_item(*id)?,
            None if world.element(*id).is_some() => world.remove_elements(&[*id])?,
            None if world.structure(*id).is_some() => world.remove_structure(*id)?,
            None => world.remove(body(world, *id)?)?,
        },
        Entry { impulse: Some(Impulse { id, impulse, point }), .. } => match point {
            Some(point) => world.apply_impulse_at(body(world, *id)?, *impulse, *point)?,
            None => world.apply_impulse(body(world, *id)?, *impulse)?,
        },
        Entry { set: Some(change), .. } => set(*change, world)?,
        Entry { add_collider: Some(new), .. } => _ = world.add_collider(body(world, new.id)?, new.collider.clone())?,
        Entry { remove_collider: Some(part), .. } => world.remove_collider(collider(world, *part)?)?,
        Entry { join: Some(def), .. } => _ = world.add_joint(*def)?,
        Entry { set_joint: Some(JointChange { id, motor, limits }), .. } => {
            let joint =
                world.find_joint(*id).ok_or_else(|| Error::invalid("id", format_args!("no joint has the id {id}")))?;
            limits.map_or(Ok(()), |limits| world.set_limits(joint, Some(limits)))?;
            motor.map_or(Ok(()), |motor| world.set_motor(joint, Some(motor)))?;
        }
        Entry { move_character: Some(CharacterMove { id, walk, jump }), .. } => {
            let character = body(world, *id)?;
            walk.map_or(Ok(()), |velocity| world.walk(character, velocity))?;
            jump.map_or(Ok(()), |speed| world.jump(character, speed))?;
        }
        Entry { edit_terrain: Some(work), .. } => {
            world.edit_terrain(collider(world, ColliderPlace { id: work.id, index: work.index })?, &work.edit)?;
        }
        Entry { shift_origin: Some(origin), .. } => world.shift_origin(*origin)?,
        _ => return debris::apply(index, entry, world),
    }
    Ok(None)
}

fn set(change: BodyChange, world: &mut World) -> Result<()> {
    let body = body(world, change.id)?;
    let is_fixed = change.motion.unwrap_or(world.motion(body)?) == Motion::Fixed;
    if is_fixed && change.velocity.or(change.angular_velocity).is_some() {
        return Err(Error::invalid("velocity", format_args!("body {} is fixed", change.id)));
    }
    change.motion.map_or(Ok(()), |motion| world.set_motion(body, motion))?;
    change.pose.map_or(Ok(()), |pose| world.set_pose(body, pose.position, pose.rotation))?;
    change.velocity.map_or(Ok(()), |velocity| world.set_velocity(body, velocity))?;
    change.angular_velocity.map_or(Ok(()), |spin| world.set_angular_velocity(body, spin))?;
    change.layers.map_or(Ok(()), |layers| world.set_layers(body, layers))
}
