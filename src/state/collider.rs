//! The host's record of a collider: how a shape becomes some, and what the GPU is told of each.

use std::{collections::hash_map::Entry, sync::Arc};

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    geometry::Geometry,
    registry::{Duty, Registry},
};
use crate::{
    assembly::damage::Condition,
    geometry::{self, concave},
    gpu::shaders::{self as wgsl, Collider},
    model::{
        body::{Layers, Motion},
        error::{Result, Within},
        mass::Distribution,
        material::{Material, MaterialRef},
        shape::{ColliderDef, Shape},
        vehicle::Cell,
    },
    structure::Holds,
};

/// Debris is small if its bounding box reaches no farther than this from its middle, in m.
pub const LARGEST_PIECE: f32 = 0.6;

/// A vehicle's part is darker by this share when it is about to come off.
const WRECK_SHADE: f32 = 0.7;

/// A shape that is not a compound.
#[derive(Clone, Serialize, Deserialize)]
pub enum Form {
    Plain(Shape),
    /// A key into the geometry.
    Cooked(u64),
}

/// In its body's frame.
#[derive(Clone, Serialize, Deserialize)]
pub struct ColliderRecord {
    pub body: u32,
    pub form: Form,
    pub is_surface: bool,
    pub position: Vec3,
    pub rotation: Quat,
    pub material: Material,
    pub material_name: Option<Arc<str>>,
    pub layers: Layers,
    pub sensor: bool,
    pub report_touch: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub element: Option<Membership>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fitting: Option<Box<Fitting>>,
}

/// What a collider has that is a part of a vehicle.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fitting {
    /// The vehicle's id and body slot. The collider's own body is that of the outermost carrier.
    pub id: u64,
    pub vehicle: u32,
    pub cell: Cell,
    /// A tyre meets nothing; its wheel's rays do.
    pub is_tyre: bool,
    pub condition: Condition,
}

/// What a collider has that is an element of a structure.
#[derive(Clone, Serialize, Deserialize)]
pub struct Membership {
    pub id: u64,
    /// In the graph.
    pub slot: u32,
    /// Among its body's colliders.
    pub place: u32,
    pub is_anchored: bool,
    pub holds: Option<Holds>,
    #[serde(default, skip_serializing_if = "Condition::is_plain")]
    pub condition: Condition,
}

impl Membership {
    /// Whether a bond or its anchor holds it.
    pub fn is_held(&self) -> bool {
        self.holds.is_some() || self.is_anchored
    }
}

/// Two floats cut to their upper halves, rounded up.
fn coarse_pair([low, high]: [f32; 2]) -> u32 {
    let coarse = |value: f32| value.min(wgsl::UNYIELDING).to_bits().div_ceil(1 << 16);
    coarse(low) | coarse(high) << 16
}

fn flag(is_set: bool, flag: u32) -> u32 {
    if is_set { flag } else { 0 }
}

/// What a part has unless it says otherwise.
#[derive(Clone, Copy)]
pub struct Inherited<'a> {
    pub material: &'a MaterialRef,
    pub layers: Layers,
    pub sensor: bool,
    pub report_touch: bool,
}

impl Form {
    /// Takes a checked shape.
    pub fn of(shape: &Shape, store: &mut Geometry) -> Result<Self> {
        Ok(if geometry::has_rows(shape) { Self::Cooked(store.acquire(shape)?) } else { Self::Plain(shape.clone()) })
    }

    pub fn shape<'a>(&'a self, store: &'a Geometry) -> &'a Shape {
        match self {
            Self::Plain(shape) => shape,
            Self::Cooked(key) => store.shape(*key),
        }
    }

    /// The middle and half extents of its bounding box, and its first row.
    pub fn outline(&self, store: &Geometry) -> (Vec3, Vec3, u32) {
        match self {
            Self::Plain(shape) => (Vec3::ZERO, shape.bounds().1, 0),
            Self::Cooked(key) => {
                let cooked = store.cooked(*key);
                (cooked.outline.centre, cooked.outline.half, cooked.rows.start)
            }
        }
    }

    pub fn kind(&self, store: &Geometry) -> u32 {
        match self.shape(store) {
            Shape::Sphere { .. } | Shape::Capsule { .. } => wgsl::SHAPE_ROUND,
            Shape::Cylinder { .. } => wgsl::SHAPE_CYLINDER,
            Shape::Hull { .. } => wgsl::SHAPE_HULL,
            Shape::Mesh { .. } => wgsl::SHAPE_MESH,
            Shape::Heightfield(_) => wgsl::SHAPE_HEIGHTFIELD,
            _ => wgsl::SHAPE_BOX,
        }
    }

    pub fn release(&self, store: &mut Geometry, reusable_from: u64) {
        if let Self::Cooked(key) = self {
            store.release(*key, reusable_from);
        }
    }
}

impl Registry {
    /// Adds the records of a checked shape's colliders, which have no body yet. Whether or not it
    /// fails, they hold shares in the geometry; see [`discard`](Self::discard).
    pub fn flatten(&mut self, shape: &Shape, inherited: Inherited, records: &mut Vec<ColliderRecord>) -> Result<()> {
        let Inherited { material: reference, layers, sensor, report_touch } = inherited;
        let material = reference.resolve(&self.materials).within("material")?;
        match shape {
            Shape::Compound { parts } => parts.iter().enumerate().try_for_each(|(index, part)| {
                self.flatten_part(part, inherited, records).within(format_args!("shape.compound.parts[{index}]"))
            }),
            Shape::Concave { vertices, triangles } => {
                let key = geometry::fingerprint(vertices, triangles);
                let hulls = match self.decompositions.entry(key) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        new.insert(concave::decompose(vertices, triangles).within("shape.concave")?.into())
                    }
                };
                Arc::clone(hulls).iter().try_for_each(|hull| self.flatten(hull, inherited, records))
            }
            _ => {
                records.push(ColliderRecord {
                    body: 0,
                    form: Form::of(shape, &mut self.geometry).within("shape")?,
                    is_surface: !shape.is_convex(),
                    position: Vec3::ZERO,
                    rotation: Quat::IDENTITY,
                    material,
                    material_name: reference.name().cloned(),
                    layers,
                    sensor,
                    report_touch,
                    element: None,
                    fitting: None,
                });
                Ok(())
            }
        }
    }

    pub fn flatten_part(
        &mut self,
        part: &ColliderDef,
        outer: Inherited,
        records: &mut Vec<ColliderRecord>,
    ) -> Result<()> {
        let inherited = Inherited {
            material: part.material.as_ref().unwrap_or(outer.material),
            layers: part.layers.unwrap_or(outer.layers),
            sensor: part.sensor.unwrap_or(outer.sensor),
            ..outer
        };
        let (known, rotation) = (records.len(), part.rotation.normalize());
        self.flatten(&part.shape, inherited, records)?;
        for record in &mut records[known..] {
            (record.position, record.rotation) =
                (part.position + rotation * record.position, rotation * record.rotation);
        }
        Ok(())
    }

    pub fn add_collider(&mut self, body: u32, record: ColliderRecord) -> u32 {
        let record = ColliderRecord { body, ..record };
        self.note_features(&record);
        let slot = self.colliders.insert(record).slot;
        self.put_on_body(slot, body);
        self.revision += 1;
        slot
    }

    pub fn put_on_body(&mut self, slot: u32, body: u32) {
        let (record, siblings) = (&mut self.colliders[slot], &mut self.bodies[body].colliders);
        record.body = body;
        record.element.iter_mut().for_each(|element| element.place = siblings.len() as u32);
        siblings.push(slot);
    }

    /// Their slots in the graph.
    pub fn elements_on(&self, body: u32) -> Vec<u32> {
        self.bodies[body]
            .colliders
            .iter()
            .filter_map(|&slot| Some(self.colliders[slot].element.as_ref()?.slot))
            .collect()
    }

    /// Gives up records that never reached the GPU.
    pub fn discard(&mut self, records: &[ColliderRecord]) {
        records.iter().for_each(|record| record.form.release(&mut self.geometry, 0));
    }

    pub fn gpu_collider(&self, slot: u32) -> Collider {
        let record = &self.colliders[slot];
        let is_tyre = record.fitting.as_ref().is_some_and(|own| own.is_tyre);
        let (material, layers) =
            (&record.material, if is_tyre { Layers { member_of: 0, collides_with: 0 } } else { record.layers });
        let (centre, half, geometry) = record.form.outline(&self.geometry);
        let worn = record.fitting.as_ref().map_or(0.0, |own| own.condition.wear / self.toughness(record).max(1e-9));
        let [red, green, blue] = material.color.map(|channel| (f32::from(channel) * (1.0 - WRECK_SHADE * worn)) as u8);
        // A pile tells of what presses on it as an element does, and never gives way.
        let of_pile = matches!(self.bodies[record.body].duty, Duty::Pile(_)).then_some([[wgsl::UNYIELDING; 2]; 3]);
        let holds = record.element.as_ref().and_then(|element| element.holds).or(of_pile);
        let [x, y, z] = holds.unwrap_or_default();
        let mass = record.volume(&self.geometry) * material.density;
        Collider {
            position: (record.position + record.rotation * centre).into(),
            body: record.body,
            rotation: record.rotation.into(),
            half: half.into(),
            flags: record.form.kind(&self.geometry)
                | flag(record.sensor, wgsl::COLLIDER_SENSOR)
                | flag(record.report_touch, wgsl::COLLIDER_REPORTS_TOUCH)
                | flag(record.element.is_some(), wgsl::COLLIDER_ELEMENT)
                | flag(holds.is_some(), wgsl::COLLIDER_BONDED)
                | flag(material.flammable, wgsl::COLLIDER_FLAMMABLE)
                | coarse_pair([0.0, self.breaking_pressure(record, mass)]),
            friction: if self.bodies[record.body].slipping.is_some() { 0.0 } else { material.friction },
            restitution: material.restitution,
            rolling_resistance: material.rolling_resistance,
            yield_impulse: material.yield_impulse.unwrap_or(wgsl::UNYIELDING),
            push_scale: material.push_scale,
            color: u32::from_le_bytes([red, green, blue, 0]) | self.traits_of(slot),
            layers: layers.member_of,
            layer_mask: layers.collides_with,
            geometry,
            excluded: self.bodies[record.body].excluded.start,
            id: bytemuck::cast(self.id_of_collider(slot)),
            limits: [x, y, z, [mass, self.least_damage(record)]].map(coarse_pair),
        }
    }

    /// Whether it stands for a loose body that is litter.
    pub fn is_debris(&self, slot: u32) -> bool {
        let (record, body) = (&self.colliders[slot], &self.bodies[self.colliders[slot].body]);
        let is_alone = record.element.is_none() || body.colliders.len() == 1;
        self.condition(record).is_debris && body.motion == Motion::Dynamic && is_alone && body.colliders[0] == slot
    }

    pub fn is_small_debris(&self, slot: u32) -> bool {
        let record = &self.colliders[slot];
        let is_single = self.is_debris(slot) && self.bodies[record.body].colliders.len() == 1;
        is_single && record.form.outline(&self.geometry).1.length() <= LARGEST_PIECE
    }

    fn traits_of(&self, slot: u32) -> u32 {
        let (record, body) = (&self.colliders[slot], &self.bodies[self.colliders[slot].body]);
        let rolls_away = body.motion == Motion::Dynamic && record.form.kind(&self.geometry) == wgsl::SHAPE_ROUND;
        let own = match body.duty {
            Duty::Cube { is_divisible } => {
                wgsl::TRAIT_CUBE | wgsl::TRAIT_NO_SEAT | flag(is_divisible, wgsl::TRAIT_DIVISIBLE)
            }
            Duty::Pile(_) => wgsl::TRAIT_PILE,
            Duty::Plain | Duty::Vehicle => flag(rolls_away || self.is_small_debris(slot), wgsl::TRAIT_NO_SEAT),
        };
        own | flag(self.condition(record).is_debris, wgsl::TRAIT_DEBRIS)
            | flag(record.material.absorbs_bounces, wgsl::TRAIT_ABSORBS)
    }

    fn note_features(&mut self, record: &ColliderRecord) {
        let is_breakable = self.condition(record).fracture(&record.material).is_some();
        self.features.debris |= self.condition(record).is_debris;
        let features = &mut self.features;
        features.damage |= is_breakable;
        features.structures |= record.element.is_some();
        features.bounce |= record.material.restitution > 0.0;
        features.general_shapes |= matches!(record.form.kind(&self.geometry), wgsl::SHAPE_CYLINDER | wgsl::SHAPE_HULL);
        // Pieces are hulls, and their kernel should not first be compiled in the middle of a collapse.
        features.general_shapes |= is_breakable;
        features.surfaces |= record.is_surface;
        features.contact_notices |= record.sensor || record.report_touch || record.material.yield_impulse.is_some();
    }
}

impl ColliderRecord {
    /// Whether it takes damage by itself, and not as a share of its body.
    pub fn stands_alone(&self) -> bool {
        self.element.is_some() || self.fitting.is_some()
    }

    pub fn geometry_key(&self) -> Option<u64> {
        match self.form {
            Form::Cooked(key) => Some(key),
            Form::Plain(_) => None,
        }
    }

    pub fn distribution(&self, store: &Geometry) -> Distribution {
        self.unit_distribution(store).scaled(self.material.density.into()).placed(self.position, self.rotation)
    }

    fn unit_distribution(&self, store: &Geometry) -> Distribution {
        match self.form {
            Form::Plain(Shape::Box { half_extents }) => Distribution::cuboid(half_extents.as_dvec3()),
            Form::Plain(Shape::Sphere { radius }) => Distribution::capsule(radius.into(), 0.0),
            Form::Plain(Shape::Capsule { radius, half_height }) => {
                Distribution::capsule(radius.into(), half_height.into())
            }
            Form::Plain(Shape::Cylinder { radius, half_height }) => {
                Distribution::cylinder(radius.into(), half_height.into())
            }
            Form::Plain(_) => Distribution::EMPTY,
            Form::Cooked(key) => store.cooked(key).outline.distribution,
        }
    }

    pub fn volume(&self, store: &Geometry) -> f32 {
        self.unit_distribution(store).mass as f32
    }

    pub fn reach_from(&self, point: Vec3, store: &Geometry) -> f32 {
        let (centre, half, _) = self.form.outline(store);
        let own = if self.form.kind(store) == wgsl::SHAPE_ROUND { half.y } else { half.length() };
        (self.position + self.rotation * centre).distance(point) + own
    }
}
