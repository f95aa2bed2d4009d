//! The actions of a timeline for items, piles, bounces and weather.

use std::sync::Arc;

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    body,
    entry::{Entry, Target},
    water,
};
use crate::{
    model::{
        bounce::{self, Bounce},
        check,
        error::{Error, Result, Within},
        event::EventKind,
        item::ItemDef,
        query::Query,
    },
    world::World,
};

/// Where an item is to go. With neither `inside` nor `position`, it is thrown from where it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ItemMove {
    /// The item's id.
    pub id: u64,
    /// The id of the item to put it in.
    pub inside: Option<u64>,
    /// Where to set it down.
    #[schemars(with = "Option<[f32; 3]>")]
    pub position: Option<Vec3>,
    /// What to throw it at, in m/s.
    #[schemars(with = "Option<[f32; 3]>")]
    pub velocity: Option<Vec3>,
}

/// A body or an element that is to become an item.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Salvage {
    /// Its id.
    pub id: u64,
    /// The name of the item's kind.
    pub kind: Option<Arc<str>>,
}

/// A toss of a body or an item.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Toss {
    /// Its id.
    pub id: u64,
    /// How far away it comes down.
    pub tiles: f32,
    /// Whether it raises no event.
    #[serde(default)]
    pub silent: bool,
}

/// A body's new bounce profile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rebound {
    /// The body's id.
    pub id: u64,
    /// A preset's name or a table. Without one, the body's throw is cancelled.
    #[serde(default, deserialize_with = "bounce::preset_or_table")]
    #[schemars(with = "Option<bounce::BounceRef>")]
    pub profile: Option<Bounce>,
}

impl ItemMove {
    fn check(self) -> Result<()> {
        check::vector("position", self.position.unwrap_or_default(), check::FARTHEST)?;
        check::vector("velocity", self.velocity.unwrap_or_default(), check::FASTEST)?;
        match self.inside.and(self.position.or(self.velocity)) {
            Some(_) => Err(Error::invalid("inside", "must not be given along with `position` or `velocity`")),
            None => Ok(()),
        }
    }

    fn run(self, world: &mut World) -> Result<()> {
        if let Some(container) = self.inside {
            return world.stow_item(self.id, container);
        }
        self.position.map_or(Ok(()), |position| world.place_item(self.id, position, Quat::IDENTITY))?;
        let velocity = self.velocity.or(self.position.is_none().then_some(Vec3::ZERO));
        velocity.map_or(Ok(()), |velocity| world.throw_item(self.id, velocity))
    }
}

/// Each action's name, and if it is given, whether it is sound.
pub(super) fn checks(entry: &Entry) -> Vec<(&'static str, Option<Result<()>>)> {
    let check_items = |items: &Vec<ItemDef>| (0..).zip(items).try_for_each(|(index, item)| item.check().within(index));
    let check_profile = |own: &Rebound| own.profile.as_ref().map_or(Ok(()), Bounce::check).within("profile");
    vec![
        ("add_items", entry.add_items.as_ref().map(check_items)),
        ("move_item", entry.move_item.map(ItemMove::check)),
        ("to_item", entry.to_item.as_ref().map(|_| Ok(()))),
        ("to_body", entry.to_body.map(|_| Ok(()))),
        ("burn", entry.burn.map(|_| Ok(()))),
        ("shove", entry.shove.map(|shove| shove.check())),
        ("branch", entry.branch.map(|_| Ok(()))),
        ("divide", entry.divide.map(|_| Ok(()))),
        ("find_items", entry.find_items.as_ref().map(Query::check)),
        ("toss", entry.toss.map(|toss| check::size("tiles", toss.tiles))),
        ("bounce", entry.bounce.as_ref().map(check_profile)),
        ("dig", entry.dig.map(|area| area.check())),
        ("consume", entry.consume.map(|appetite| appetite.check())),
        ("find_litter", entry.find_litter.map(|area| area.check())),
        ("wind", entry.wind.map(|wind| wind.check())),
        ("quake", entry.quake.map(|quake| quake.check())),
        ("dust", entry.dust.map(|dust| dust.check())),
    ]
}

/// Returns the answer to a question.
pub(super) fn apply(index: usize, entry: &Entry, world: &mut World) -> Result<Option<EventKind>> {
    match entry {
        Entry { find_items: Some(query), .. } => {
            let hits = world.query_items_blocking(std::slice::from_ref(query))?.concat();
            return Ok(Some(EventKind::ItemsFound { entry: index, hits }));
        }
        Entry { find_litter: Some(area), .. } => {
            return Ok(Some(EventKind::LitterFound { entry: index, litter: world.litter_within(*area)? }));
        }
        Entry { add_items: Some(items), .. } => world.add_items(items)?,
        Entry { move_item: Some(errand), .. } => errand.run(world)?,
        Entry { to_item: Some(Salvage { id, kind }), .. } => world.body_to_item(*id, kind.as_deref())?,
        Entry { to_body: Some(Target { id }), .. } => _ = world.item_to_body(*id)?,
        Entry { burn: Some(Target { id }), .. } => world.burn_item(*id)?,
        Entry { shove: Some(shove), .. } => world.shove_items(*shove)?,
        Entry { branch: Some(Target { id }), .. } => _ = world.branch_item(*id)?,
        Entry { divide: Some(Target { id }), .. } => {
            _ = world.divide_cube(world.item(*id).and_then(|item| item.cube).unwrap_or(*id))?;
        }
        Entry { toss: Some(Toss { id, tiles, silent }), .. } => world.toss(*id, *tiles, *silent)?,
        Entry { bounce: Some(Rebound { id, profile: None }), .. } => world.cancel_throw(body(world, *id)?)?,
        Entry { bounce: Some(Rebound { id, profile }), .. } => world.set_bounce(body(world, *id)?, profile.clone())?,
        Entry { dig: Some(area), .. } => world.dig(*area)?,
        Entry { consume: Some(appetite), .. } => world.consume_litter(*appetite)?,
        Entry { wind: Some(wind), .. } => world.set_wind(*wind)?,
        Entry { quake: Some(quake), .. } => world.shake(*quake)?,
        Entry { dust: Some(dust), .. } => world.raise_dust(*dust)?,
        _ => return water::apply(index, entry, world),
    }
    Ok(None)
}
