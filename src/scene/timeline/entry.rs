//! The actions of a timeline.

use glam::{IVec3, Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::debris::{self, ItemMove, Rebound, Salvage, Toss};
use super::vehicles::{self, Dent, Drive, Loading, Unloading};
use super::water::{self, Repair};
use super::works::{Damage, Door, ElementStress, Extension, Proposal};
use crate::model::{
    blast::{BlastDef, Subject},
    body::{BodyDef, Layers, Motion},
    check,
    error::{Error, Result, Within},
    heightfield::TerrainEdit,
    item::{ItemDef, Shove},
    joint::{JointDef, Motor},
    litter::{Appetite, Area},
    query::Query,
    shape::ColliderDef,
    structure::StructureDef,
    vehicle::VehicleDef,
    water::{Breach, CompartmentDef, Splash, WaterDef},
    weather::{DustDef, Quake, Wind},
};

/// One action of a timeline. Exactly one of the fields after `step` is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// It applies once this many steps have run, before the next.
    pub step: u64,
    /// Adds a body.
    pub spawn: Option<BodyDef>,
    /// Removes a body, character, joint, structure, element or item.
    pub remove: Option<Target>,
    /// Pushes a dynamic body.
    pub impulse: Option<Impulse>,
    /// Moves a body, or changes how it moves.
    pub set: Option<BodyChange>,
    /// Adds a collider to a body.
    pub add_collider: Option<NewCollider>,
    /// Takes a collider off a body.
    pub remove_collider: Option<ColliderPlace>,
    /// Adds a joint.
    pub join: Option<JointDef>,
    /// Changes a joint's motor or limits.
    pub set_joint: Option<JointChange>,
    /// Makes a character walk or jump.
    pub move_character: Option<CharacterMove>,
    /// Edits a heightfield.
    pub edit_terrain: Option<TerrainChange>,
    /// Moves the origin to this point, in whole metres.
    #[schemars(with = "Option<[i32; 3]>")]
    pub shift_origin: Option<IVec3>,
    /// Asks a query. The answer is an `answered` event.
    pub query: Option<Query>,
    /// Adds a structure.
    pub spawn_structure: Option<StructureDef>,
    /// Adds elements or bonds to a structure.
    pub build: Option<Extension>,
    /// Asks whether an element would stand. The answer is an `assessed` event.
    pub assess: Option<Proposal>,
    /// Loads an element until it is set again.
    pub stress: Option<ElementStress>,
    /// Opens or shuts a door.
    pub door: Option<Door>,
    /// Damages a body, an element or an item.
    pub damage: Option<Damage>,
    /// Sets a blast off.
    pub blast: Option<BlastDef>,
    /// Asks what something has received from blasts. The answer is an `exposed` event.
    pub exposure: Option<Subject>,
    /// Adds items.
    pub add_items: Option<Vec<ItemDef>>,
    /// Stows an item, sets it down or throws it.
    pub move_item: Option<ItemMove>,
    /// Turns a body or an element into an item.
    pub to_item: Option<Salvage>,
    /// Turns an item into a body.
    pub to_body: Option<Target>,
    /// Heats an item as a fire would.
    pub burn: Option<Target>,
    /// Strikes the items within a sphere.
    pub shove: Option<Shove>,
    /// Gives an item in a cube a cube of its own.
    pub branch: Option<Target>,
    /// Divides a cube, or the one that an item is in.
    pub divide: Option<Target>,
    /// Asks which items a query meets. The answer is an `items_found` event.
    pub find_items: Option<Query>,
    /// Tosses a body or an item.
    pub toss: Option<Toss>,
    /// Gives a body a bounce profile, or cancels its throw.
    pub bounce: Option<Rebound>,
    /// Throws a part of a pile out as debris.
    pub dig: Option<Area>,
    /// Removes litter.
    pub consume: Option<Appetite>,
    /// Asks what litter lies in an area. The answer is a `litter_found` event.
    pub find_litter: Option<Area>,
    /// Sets the wind.
    pub wind: Option<Wind>,
    /// Starts a quake.
    pub quake: Option<Quake>,
    /// Raises a cloud.
    pub dust: Option<DustDef>,
    /// Adds a body of water, or replaces the one with that id.
    pub water: Option<WaterDef>,
    /// Removes a body of water.
    pub drain: Option<Target>,
    /// Makes ripples.
    pub splash: Option<Splash>,
    /// Asks for the surface of the water at a point. The answer is a `sounded` event.
    #[schemars(with = "Option<[f32; 3]>")]
    pub sounding: Option<Vec3>,
    /// Adds a compartment.
    pub compartment: Option<CompartmentDef>,
    /// Makes a hole in a compartment.
    pub breach: Option<Breach>,
    /// Closes the holes of a compartment.
    pub mend: Option<Repair>,
    /// Adds a vehicle.
    pub spawn_vehicle: Option<VehicleDef>,
    /// Drives a vehicle.
    pub drive: Option<Drive>,
    /// Puts a vehicle on another.
    pub load: Option<Loading>,
    /// Sets a carried vehicle down.
    pub unload: Option<Unloading>,
    /// Damages a vehicle.
    pub dent: Option<Dent>,
}

/// Names what an entry acts on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// Its id.
    pub id: u64,
}

/// An impulse on a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Impulse {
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
pub struct BodyChange {
    /// The body's id.
    pub id: u64,
    /// What moves it.
    pub motion: Option<Motion>,
    /// Where it is put.
    pub pose: Option<Pose>,
    /// In m/s.
    #[schemars(with = "Option<[f32; 3]>")]
    pub velocity: Option<Vec3>,
    /// In rad/s.
    #[schemars(with = "Option<[f32; 3]>")]
    pub angular_velocity: Option<Vec3>,
    /// What it collides with.
    pub layers: Option<Layers>,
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
    pub rotation: Quat,
}

/// A collider for a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewCollider {
    /// The body's id.
    pub id: u64,
    /// What to add.
    pub collider: ColliderDef,
}

/// One collider of a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ColliderPlace {
    /// The body's id.
    pub id: u64,
    /// Its place among the colliders that the body has now, from 0.
    pub index: usize,
}

/// New values for a joint. What is not given stays as it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JointChange {
    /// The joint's id.
    pub id: u64,
    /// With no effort, it is off.
    pub motor: Option<Motor>,
    /// The least and greatest angle or distance.
    pub limits: Option<[f32; 2]>,
}

/// What a character is to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CharacterMove {
    /// The character's id.
    pub id: u64,
    /// The velocity to walk at from now on, in m/s.
    #[schemars(with = "Option<[f32; 3]>")]
    pub walk: Option<Vec3>,
    /// The speed to jump at, in m/s.
    pub jump: Option<f32>,
}

/// An edit of a body's heightfield.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TerrainChange {
    /// The body's id.
    pub id: u64,
    /// The heightfield's place among its colliders.
    #[serde(default)]
    pub index: usize,
    /// What changes.
    pub edit: TerrainEdit,
}

impl Entry {
    /// Finds what is wrong with an entry whatever the state of the world.
    pub(crate) fn check(&self) -> Result<()> {
        let actions = [
            ("spawn", self.spawn.as_ref().map(BodyDef::check)),
            ("remove", self.remove.map(|_| Ok(()))),
            ("impulse", self.impulse.map(Impulse::check)),
            ("set", self.set.map(BodyChange::check)),
            ("add_collider", self.add_collider.as_ref().map(|addition| addition.collider.check().within("collider"))),
            ("remove_collider", self.remove_collider.map(|_| Ok(()))),
            ("join", self.join.as_ref().map(JointDef::check)),
            ("set_joint", self.set_joint.map(|_| Ok(()))),
            ("move_character", self.move_character.map(CharacterMove::check)),
            ("edit_terrain", self.edit_terrain.as_ref().map(|_| Ok(()))),
            ("shift_origin", self.shift_origin.map(|origin| check::vector("", origin.as_vec3(), check::FARTHEST))),
            ("query", self.query.as_ref().map(Query::check)),
            ("spawn_structure", self.spawn_structure.as_ref().map(StructureDef::check)),
            ("build", self.build.as_ref().map(|more| StructureDef::check_parts(&more.elements, &more.bonds))),
            ("assess", self.assess.as_ref().map(|proposal| proposal.element.check().within("element"))),
            ("stress", self.stress.map(|strain| check::vector("force", strain.force, check::STRONGEST))),
            ("blast", self.blast.as_ref().map(BlastDef::check)),
            ("exposure", self.exposure.map(|_| Ok(()))),
            ("door", self.door.map(|_| Ok(()))),
            (
                "damage",
                self.damage.map(|blow| check::between("energy", blow.energy.unwrap_or(0.0), 0.0..=f32::INFINITY)),
            ),
        ];
        let actions = Vec::from_iter(
            actions.into_iter().chain(debris::checks(self)).chain(water::checks(self)).chain(vehicles::checks(self)),
        );
        let names = Vec::from_iter(actions.iter().map(|(name, _)| *name));
        let mut given = actions.into_iter().filter_map(|(name, checked)| Some(checked?.within(name)));
        match (given.next(), given.next()) {
            (Some(checked), None) => checked,
            _ => Err(Error::invalid("", format_args!("must have exactly one of {}", names.join(", ")))),
        }
    }
}

impl Impulse {
    fn check(self) -> Result<()> {
        check::vector("impulse", self.impulse, check::STRONGEST)?;
        check::vector("point", self.point.unwrap_or_default(), check::FARTHEST)
    }
}

impl BodyChange {
    fn check(self) -> Result<()> {
        let pose = self.pose.unwrap_or_default();
        check::pose(pose.position, pose.rotation).within("pose")?;
        check::vector("velocity", self.velocity.unwrap_or_default(), check::FASTEST)?;
        check::vector("angular_velocity", self.angular_velocity.unwrap_or_default(), check::FASTEST)
    }
}

impl CharacterMove {
    fn check(self) -> Result<()> {
        check::vector("walk", self.walk.unwrap_or_default(), check::FASTEST)?;
        check::positive("jump", self.jump.unwrap_or(1.0), 0.0..=check::FASTEST)
    }
}
