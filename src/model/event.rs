//! What a world reports.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    blast::Exposure,
    item::{Effect, ItemHit},
    litter::{Clearing, Litter, LitterClass},
    query::Hit,
    structure::{Assessment, Failure},
    vehicle::Cell,
    water::Sounding,
};

/// Something that happened in a step. Events name bodies and elements by your ids, even once they are removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The step in which it happened. The first step is 1.
    pub step: u64,
    /// What happened.
    #[serde(flatten)]
    pub kind: EventKind,
}

/// The kinds of event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// Two bodies hit each other.
    Impact {
        /// The two bodies, the lower id first.
        ids: [u64; 2],
        /// What the contact took along its normal in this step, in N s.
        impulse: f32,
        /// How fast they closed, in m/s.
        speed: f32,
        /// Where they hit.
        position: Vec3,
        /// From the first body to the second.
        normal: Vec3,
        /// The names of the two materials; none for an inline one, and `pile` for a pile.
        materials: [Option<Arc<str>>; 2],
    },
    /// The step had more impacts than its budget.
    ImpactsThinned {
        /// How many were left out.
        count: u32,
    },
    /// A contact reached its material's `yield_impulse` and gave way.
    Yielded {
        /// The two bodies, the lower id first.
        ids: [u64; 2],
        /// What it took before it gave way, in N s.
        impulse: f32,
    },
    /// Two bodies began to touch, and one of them has `report_touch`.
    TouchBegin {
        /// The two bodies, the lower id first.
        ids: [u64; 2],
    },
    /// They no longer touch.
    TouchEnd {
        /// The two bodies, the lower id first.
        ids: [u64; 2],
    },
    /// A body entered a sensor.
    SensorEnter {
        /// The body that has the sensor.
        sensor: u64,
        /// The body that entered.
        id: u64,
    },
    /// A body left a sensor, or one of them is gone.
    SensorExit {
        /// The body that has the sensor.
        sensor: u64,
        /// The body that left.
        id: u64,
    },
    /// A joint broke. It holds nothing from the next step on.
    JointBroken {
        /// The joint.
        id: u64,
        /// What it carried, in N.
        force: f32,
        /// What it carried, in N m.
        torque: f32,
    },
    /// A bond between two elements broke.
    BondBroken {
        /// The two elements, the lower id first.
        ids: [u64; 2],
        /// How it failed.
        failure: Failure,
    },
    /// Elements came loose, and are a body of their own from this step on.
    Detached {
        /// The body that they were part of.
        parent: u64,
        /// The new body.
        id: u64,
        /// The elements, in order of id.
        elements: Vec<u64>,
    },
    /// A body or an element was damaged, and is still whole.
    Damaged {
        /// The body or element.
        id: u64,
        /// The damage that would break it now, as a share of what it took when new.
        health: f32,
    },
    /// A body or an element broke, and is gone.
    Broke {
        /// The body or element.
        id: u64,
        /// The bodies that it became, in the order of its part list if it has one.
        pieces: Vec<u64>,
    },
    /// A voxel model, or a structure with a `reserve`, cannot bear its own weight as it was given.
    Overloaded {
        /// The structure.
        id: u64,
        /// The largest share of its strength that a bond would carry.
        share: f32,
        /// What its strength was multiplied by; 1 without a `reserve`.
        strengthened: f32,
    },
    /// A blast's heat has set a body or an element alight. What comes of that is up to the game.
    Ignited {
        /// The body or element.
        id: u64,
        /// Where it was.
        position: Vec3,
    },
    /// A body with a bounce profile started a hop.
    Bounce {
        /// The body.
        id: u64,
        /// Which hop of its throw that is, from 1.
        hop: u32,
        /// Of its centre of mass.
        position: Vec3,
        /// What it leaves at, in m/s.
        velocity: Vec3,
        /// Its profile's cue.
        sound: Option<Arc<str>>,
    },
    /// A body or an item was tossed, and not silently.
    Tossed {
        /// The body or item.
        id: u64,
        /// The cue of its bounce profile.
        sound: Option<Arc<str>>,
    },
    /// Items were gathered into a cube.
    CubeFormed {
        /// The cube.
        id: u64,
        /// The cube that it divided or branched off from.
        parent: Option<u64>,
        /// The side of its square.
        tiles: u32,
        /// Those that stand in it, in order of id. What is inside or on them goes along.
        items: Vec<u64>,
    },
    /// A cube is gone.
    CubeDissolved {
        /// The cube.
        id: u64,
        /// Those that it set down, in order of id; none if it divided or was emptied.
        items: Vec<u64>,
    },
    /// An active item took an impact.
    Effect {
        /// The item.
        id: u64,
        /// That of its kind.
        effect: Effect,
        /// Where it was.
        position: Vec3,
    },
    /// A blow or heat destroyed an item, which keeps its id, mass, quantity and data.
    ItemDestroyed {
        /// The item.
        id: u64,
        /// The name of the kind that it is now.
        became: Arc<str>,
    },
    /// A container became a wreck, and keeps its contents.
    Wrecked {
        /// The container.
        id: u64,
    },
    /// The contents of a container came out.
    Spilled {
        /// The container.
        id: u64,
        /// In order of id.
        contents: Vec<u64>,
    },
    /// A pile took in a body, an element or an item, which is then removed.
    Absorbed {
        /// What it took in.
        id: u64,
    },
    /// A part of a pile fell, or was dug or blown out.
    Unearthed {
        /// The part of the pile that it came from.
        pile: u64,
        /// The bodies of debris that it became.
        pieces: Vec<u64>,
    },
    /// Litter was cleaned up.
    Cleared {
        /// The item, body or element, which is then removed; none for a part of a pile.
        id: Option<u64>,
        /// Its class.
        class: LitterClass,
        /// An item's kind, or else its material's name.
        name: Option<Arc<str>>,
        /// In kg.
        mass: f64,
        /// Where it lay.
        position: Vec3,
        /// Why it went.
        cause: Clearing,
    },
    /// A vehicle was put on another.
    Loaded {
        /// The cargo.
        id: u64,
        /// The vehicle right under it.
        carrier: u64,
    },
    /// A vehicle was set down.
    Unloaded {
        /// The cargo.
        id: u64,
        /// The vehicle right under it.
        carrier: u64,
    },
    /// A vehicle fell off a bed that fell apart or was removed.
    Dumped {
        /// The cargo.
        id: u64,
        /// The vehicle right under it.
        carrier: u64,
    },
    /// A vehicle's part was damaged.
    Dented {
        /// The vehicle.
        id: u64,
        /// The part.
        cell: Cell,
        /// The share that is left.
        health: f32,
    },
    /// A vehicle's part came off.
    Shed {
        /// The vehicle.
        id: u64,
        /// The part.
        cell: Cell,
        /// The body that it is now.
        debris: u64,
    },
    /// A vehicle came in two.
    Split {
        /// The heavier piece, which keeps the id.
        parent: u64,
        /// The new vehicle.
        id: u64,
    },
    /// A body or a cube went into water, no slower than `impact_speed`.
    Splash {
        /// The body or cube.
        id: u64,
        /// The middle of what is wet.
        position: Vec3,
        /// In m/s.
        speed: f32,
    },
    /// All of a body or a cube has gone well under water.
    Sunk {
        /// The body or cube.
        id: u64,
    },
    /// One that had sunk shows above the water again.
    Surfaced {
        /// The body or cube.
        id: u64,
    },
    /// A compartment got a hole.
    Breached {
        /// The compartment.
        id: u64,
        /// Of the hole, in m².
        area: f32,
    },
    /// A compartment has filled with water.
    Flooded {
        /// The compartment.
        id: u64,
    },
    /// A scene's timeline asked for the surface of the water at a point.
    Sounded {
        /// The entry's place in the timeline.
        entry: usize,
        /// None if the point is neither in water nor over it.
        surface: Option<Sounding>,
    },
    /// More dust was raised in one step than there is room for.
    DustThinned {
        /// How many motes were left out.
        count: u32,
    },
    /// A scene's timeline asked which items a query meets.
    ItemsFound {
        /// The entry's place in the timeline.
        entry: usize,
        /// What it found.
        hits: Vec<ItemHit>,
    },
    /// A scene's timeline asked what litter lies in an area.
    LitterFound {
        /// The entry's place in the timeline.
        entry: usize,
        /// What lies there.
        litter: Vec<Litter>,
    },
    /// A character landed, stepped onto another body or left the ground.
    Footing {
        /// The character.
        id: u64,
        /// The body that it now stands on.
        ground: Option<u64>,
    },
    /// A body fell asleep.
    Sleep {
        /// The body.
        id: u64,
    },
    /// A sleeping body woke.
    Wake {
        /// The body.
        id: u64,
    },
    /// A body, an element or an item was removed by a command or by clean-up, or it broke or was absorbed.
    Removed {
        /// The body or element.
        id: u64,
    },
    /// A body or an item left the world's bounds or stopped being finite, and was removed.
    LeftWorld {
        /// The body.
        id: u64,
    },
    /// A scene's timeline asked whether an element would stand.
    Assessed {
        /// The entry's place in the timeline.
        entry: usize,
        /// The answer.
        #[serde(flatten)]
        assessment: Assessment,
    },
    /// A scene's timeline asked what something has received from blasts.
    Exposed {
        /// The entry's place in the timeline.
        entry: usize,
        /// The answer.
        #[serde(flatten)]
        exposure: Exposure,
    },
    /// A query in a scene's timeline was answered.
    Answered {
        /// The entry's place in the timeline.
        entry: usize,
        /// What it found.
        hits: Vec<Hit>,
    },
    /// An entry of a scene's timeline could not be carried out.
    Refused {
        /// Which entry, and why.
        reason: String,
    },
}
