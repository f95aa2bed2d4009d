//! What the tests of items and piles share.

pub use riprap::{Area, Effect, ItemDef, ItemKind, ItemState, Query, Shove};

use crate::fixture::*;

/// The id of a shelf.
pub const SHELF: u64 = 900;

/// Of 0.2 m and 8 kg, with its bottom at `foot`.
pub fn thing(id: u64, foot: impl Into<Vec3>) -> ItemDef {
    ItemDef::new(id, Shape::cuboid(0.1, 0.1, 0.1)).at(foot.into() + Vec3::Y * 0.1)
}

/// Things half a metre apart along x, with ids from 1.
pub fn row(count: u64, first: impl Into<Vec3>) -> Vec<ItemDef> {
    let first = first.into();
    (0..count).map(|index| thing(index + 1, first + Vec3::X * (0.5 * index as f32))).collect()
}

pub fn shelf(height: f32) -> BodyDef {
    slab(SHELF, [20.0, 0.05, 2.0]).at([0.0, height - 0.05, 0.0]).fixed()
}

/// The host knows where they rest.
pub fn furnished(mut world: World, items: &[ItemDef]) -> World {
    world.add_items(items).unwrap();
    world.run(5);
    world
}

pub fn with_kinds<const N: usize>(mut world: World, kinds: [(&str, ItemKind); N]) -> World {
    world.add_item_kinds(&kinds.map(|(name, kind)| (name.into(), kind)).into()).unwrap();
    world
}

pub fn quick_piles() -> Settings {
    Settings { pile_delay: 0.0, ..Settings::default() }
}

/// A cube of debris, which does not shatter.
pub fn lump(id: u64, half: f32, position: impl Into<Vec3>, material: &str) -> BodyDef {
    BodyDef { debris: true, immune: true, ..slab(id, [half; 3]).at(position).made_of(material) }
}

pub trait Rummage {
    fn thing(&mut self, id: u64) -> ItemState;
    fn take_out(&mut self, id: u64) -> &mut Self;
    fn come_to_rest(&mut self, most_steps: u64) -> &mut Self;
    fn height_at(&mut self, x: f32, z: f32) -> f32;
    /// In kg.
    fn piled_mass(&self) -> f64;
}

impl Rummage for World {
    fn thing(&mut self, id: u64) -> ItemState {
        self.items_blocking().unwrap().into_iter().find(|item| item.info.id == id).unwrap()
    }

    fn take_out(&mut self, id: u64) -> &mut Self {
        self.remove(self.handle(id)).unwrap();
        self
    }

    #[track_caller]
    fn come_to_rest(&mut self, most_steps: u64) -> &mut Self {
        assert!(self.settle_blocking(most_steps).unwrap(), "not at rest after {most_steps} steps");
        self
    }

    fn height_at(&mut self, x: f32, z: f32) -> f32 {
        self.query_blocking(&[Query::ray([x, 30.0, z], Vec3::NEG_Y)]).unwrap()[0][0].position.y
    }

    fn piled_mass(&self) -> f64 {
        self.piled().iter().map(|own| own.milligrams as f64 / 1e6).sum()
    }
}

/// Of all that can move, and of what has been cleared, in kg.
pub fn total_mass(world: &mut World, cleared: f64) -> f64 {
    let items = world.items_blocking().unwrap();
    let whole = world.whole_bodies_blocking().unwrap();
    // A plain, dynamic body's mass includes the items on it.
    let rides = |item: &&ItemState| {
        let holder = |own: &riprap::ItemInfo| world.item(own.inside.or(own.on)?);
        let root = std::iter::successors(Some(item.info.clone()), holder).last().unwrap();
        root.on.is_some_and(|on| whole.iter().any(|body| body.id == on && on >> 63 == 1) && !world.is_pile(on))
    };
    let loose: f64 = items.iter().filter(|item| !rides(item)).map(|item| item.info.mass).sum();
    let bodies = world
        .bodies_blocking()
        .unwrap()
        .into_iter()
        .filter(|body| world.element(body.id).is_some() || world.motion(body.handle).unwrap() != Motion::Fixed);
    bodies.map(|body| f64::from(body.mass)).sum::<f64>() + loose + world.piled_mass() + cleared
}
