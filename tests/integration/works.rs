//! What the tests of structures share.

pub use riprap::{Blueprint, BondDef, BondState, ElementDef, Failure, Strength, StructureDef};

use crate::fixture::*;

/// The id of the structure that the helpers make.
pub const WORK: u64 = 1_000_000;
/// Of a block, in N.
pub const BLOCK_WEIGHT: f32 = 300.0 * G;

pub fn concrete(strength: Strength) -> Material {
    Material { density: 2400.0, strength: Some(strength), ..Material::default() }
}

pub fn tension(tension: f32) -> Material {
    concrete(Strength { tension, ..Strength::default() })
}

/// Of 0.5 m and 300 kg, and unbreakable.
pub fn block(id: u64, position: impl Into<Vec3>) -> ElementDef {
    ElementDef::cuboid(id, [0.25; 3], position).made_of(dense(2400.0))
}

/// Blocks from 1 to `length` along x at y = 5. Block 0 is left for the caller.
pub fn beam(length: u64, material: Material) -> Vec<ElementDef> {
    (1..=length).map(|id| block(id, [0.5 * id as f32, 5.0, 0.0]).made_of(material)).collect()
}

/// Held by element 900.
pub fn cantilever(length: u64, material: Material) -> Vec<ElementDef> {
    [beam(length, material), vec![block(900, [0.0, 5.0, 0.0]).anchored()]].concat()
}

/// Of blocks in the plane x = 0, about z = 0, with ids from 1. Its lowest row is anchored.
pub fn wall(width: u64, height: u64, material: Material) -> Vec<ElementDef> {
    let at = |index: u64| {
        [0.0, 0.25 + 0.5 * (index / width) as f32, 0.5 * (index % width) as f32 - 0.5 * (width / 2) as f32]
    };
    (0..width * height)
        .map(|index| ElementDef { anchored: index < width, ..block(index + 1, at(index)).made_of(material) })
        .collect()
}

pub fn standing_with(settings: Settings, def: StructureDef, bodies: impl IntoIterator<Item = BodyDef>) -> World {
    let mut world = world_with(settings, [ground()].into_iter().chain(bodies));
    world.spawn_structure(def).unwrap();
    world
}

pub fn standing(elements: impl IntoIterator<Item = ElementDef>, bodies: impl IntoIterator<Item = BodyDef>) -> World {
    standing_with(Settings::default(), StructureDef::new(WORK, elements), bodies)
}

pub trait Survey {
    fn bonds(&mut self) -> Vec<BondState>;
    /// With the force and torque that `from` exerts on `to`.
    fn bond(&mut self, from: u64, to: u64) -> BondState;
    fn part(&mut self, id: u64) -> BodyState;
    fn broken(&mut self) -> Vec<([u64; 2], Failure)>;
}

impl Survey for World {
    fn bonds(&mut self) -> Vec<BondState> {
        self.bonds_blocking(None).unwrap()
    }

    fn bond(&mut self, from: u64, to: u64) -> BondState {
        let mut bond = self.bonds().into_iter().find(|bond| bond.ids == [from.min(to), from.max(to)]).unwrap();
        if from > to {
            (bond.force, bond.torque) = (-bond.force, -bond.torque);
        }
        bond
    }

    fn part(&mut self, id: u64) -> BodyState {
        self.bodies_blocking().unwrap().into_iter().find(|body| body.id == id).unwrap()
    }

    fn broken(&mut self) -> Vec<([u64; 2], Failure)> {
        let broken = |event: Event| {
            if let EventKind::BondBroken { ids, failure } = event.kind { Some((ids, failure)) } else { None }
        };
        self.events().into_iter().filter_map(broken).collect()
    }
}

#[track_caller]
pub fn assert_share(actual: f32, wanted: f32, share: f32) {
    assert_near(actual, wanted, share * wanted.abs());
}

/// The mass, the momentum, and the angular momentum about the origin, of boxes or points with these half extents.
pub fn momenta(world: &mut World, half_extents: impl Fn(u64) -> Vec3) -> (f32, Vec3, Vec3) {
    world.bodies_blocking().unwrap().iter().fold(Default::default(), |(mass, linear, angular), body| {
        let squares = half_extents(body.id).powf(2.0);
        let inertia = body.mass / 3.0 * (squares.element_sum() - squares);
        let spin = body.rotation * (inertia * (body.rotation.inverse() * body.angular_velocity));
        (
            mass + body.mass,
            linear + body.mass * body.velocity,
            angular + spin + body.mass * body.position.cross(body.velocity),
        )
    })
}
