//! The actions of a timeline for water and hulls.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    entry::{Entry, Target},
    vehicles,
};
use crate::{
    model::{check, error::Result, event::EventKind, water::CompartmentDef},
    world::World,
};

/// A repair of a compartment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repair {
    /// Its id.
    pub id: u64,
    /// The share of it, from 0 to 1, that is left flooded.
    #[serde(default)]
    pub flooded: f32,
}

/// Each action's name, and if it is given, whether it is sound.
pub(super) fn checks(entry: &Entry) -> [(&'static str, Option<Result<()>>); 7] {
    [
        ("water", entry.water.map(|def| def.check())),
        ("drain", entry.drain.map(|_| Ok(()))),
        ("splash", entry.splash.map(|splash| splash.check())),
        ("sounding", entry.sounding.map(|point: Vec3| check::vector("", point, check::FARTHEST))),
        ("compartment", entry.compartment.as_ref().map(CompartmentDef::check)),
        ("breach", entry.breach.map(|breach| breach.check())),
        ("mend", entry.mend.map(|repair| check::between("flooded", repair.flooded, 0.0..=1.0))),
    ]
}

/// Returns the answer to a question.
pub(super) fn apply(index: usize, entry: &Entry, world: &mut World) -> Result<Option<EventKind>> {
    match entry {
        Entry { sounding: Some(point), .. } => {
            let surface = world.soundings_blocking(&[*point])?.pop().flatten();
            return Ok(Some(EventKind::Sounded { entry: index, surface }));
        }
        Entry { water: Some(def), .. } => world.set_water(*def)?,
        Entry { drain: Some(Target { id }), .. } => world.remove_water(*id)?,
        Entry { splash: Some(splash), .. } => world.splash(*splash)?,
        Entry { compartment: Some(def), .. } => world.add_compartment(def.clone())?,
        Entry { breach: Some(breach), .. } => world.breach(*breach)?,
        Entry { mend: Some(Repair { id, flooded }), .. } => world.mend_compartment(*id, *flooded)?,
        _ => vehicles::apply(entry, world)?,
    }
    Ok(None)
}
