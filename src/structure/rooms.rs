//! Finds rooms and light from where the elements are.

use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};

use super::{Element, Graph};
use crate::model::{
    error::{Error, Result},
    rooms::{Light, Room, Storey, Tile, TileKind},
    shape::enclose,
    structure::Tiles,
};

/// In the box around one structure.
const MOST_TILES: f32 = (1 << 24) as f32;
/// An element must reach this share of a tile's width into it to count.
const MARGIN: f32 = 0.01;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

impl Graph {
    /// `attached` gives the elements on the structure's main body.
    pub fn storeys(&self, structure: u32, attached: impl FnOnce() -> Vec<u32>) -> Result<Arc<[Storey]>> {
        let own = &self.structures[structure];
        if let Some(known) = own.storeys.get() {
            return Ok(Arc::clone(known));
        }
        let elements = Vec::from_iter(attached().into_iter().map(|slot| &self.elements[slot]));
        let found = survey(&elements, own.tiles.unwrap_or_default())?;
        Ok(Arc::clone(own.storeys.get_or_init(|| found.into())))
    }

    pub fn set_open(&mut self, door: u32, is_open: bool) {
        self.elements[door].is_open = Some(is_open);
        self.structures[self.elements[door].structure].storeys.take();
    }
}

fn survey(elements: &[&Element], tiles: Tiles) -> Result<Vec<Storey>> {
    let cell = Vec3::new(tiles.size, tiles.storey_height, tiles.size);
    let bounds = |element: &&Element| {
        let (lower, upper) = element.solid.bounds();
        (lower / cell, upper / cell)
    };
    let (lower, upper) = enclose(elements.iter().map(bounds));
    // A ring of open ground lies around the building. A storey counts once something reaches its middle.
    let first = Vec3::new(lower.x.floor() - 1.0, (lower.y + 0.5).floor(), lower.z.floor() - 1.0);
    let size = Vec3::new(upper.x.ceil() + 1.0, (upper.y + 0.5).floor(), upper.z.ceil() + 1.0) - first;
    if size.with_y(size.y.max(1.0)).element_product() > MOST_TILES {
        return Err(Error::invalid(
            "tiles",
            format_args!("the structure spans {size} of them, but the limit is {MOST_TILES}"),
        ));
    }
    let (first, size) = (first.as_ivec3(), size.as_ivec3());
    let empty = |level: i32| Storey {
        level: first.y + level,
        first: first.xz(),
        width: size.x as u32,
        tiles: vec![Tile::default(); (size.x * size.z) as usize],
        rooms: Vec::new(),
    };
    let mut storeys: Vec<Storey> = (0..size.y).map(empty).collect();

    let mut ceilings = vec![f32::MIN; (size.x * size.z) as usize];
    for element in elements {
        let (lower, upper) = bounds(element);
        let (from, to) = ((lower + MARGIN).floor().as_ivec3() - first, (upper - MARGIN).ceil().as_ivec3() - first);
        let kind = element
            .is_open
            .map_or(TileKind::Wall, |is_open| if is_open { TileKind::OpenDoor } else { TileKind::ClosedDoor });
        for at in (from.z..to.z).flat_map(|z| (from.x..to.x).map(move |x| IVec3::new(x, 0, z))) {
            let (index, middle) = ((at.z * size.x + at.x) as usize, (at + first).as_vec3() + 0.5);
            if middle.xz().cmpge(lower.xz()).all() && middle.xz().cmple(upper.xz()).all() {
                ceilings[index] = ceilings[index].max(upper.y);
            }
            for level in (lower.y - 0.5).ceil() as i32..(upper.y - 0.5).ceil() as i32 {
                if let Some(storey) = storeys.get_mut((level - first.y) as usize) {
                    storey.tiles[index].kind = storey.tiles[index].kind.max(kind);
                }
            }
        }
    }
    for storey in &mut storeys {
        let middle = storey.level as f32 + 0.5;
        storey.tiles.iter_mut().zip(&ceilings).for_each(|(tile, &ceiling)| tile.roofed = ceiling > middle);
        find_light(storey);
        find_rooms(storey);
    }
    Ok(storeys)
}

fn position_of(storey: &Storey, index: usize) -> IVec2 {
    storey.first + IVec2::new((index as u32 % storey.width) as i32, (index as u32 / storey.width) as i32)
}

fn find_light(storey: &mut Storey) {
    let is_lit = |tile: Tile| !tile.roofed && tile.kind < TileKind::ClosedDoor;
    for index in 0..storey.tiles.len() {
        let (tile, at) = (storey.tiles[index], position_of(storey, index));
        storey.tiles[index].light = match tile.kind {
            _ if is_lit(tile) => Light::Lit,
            TileKind::Open | TileKind::OpenDoor if SIDES.iter().any(|side| is_lit(storey.tile(at + side))) => {
                Light::SoftDarkness
            }
            _ => Light::HardDarkness,
        };
    }
}

/// The first tile is open ground, so the area that it is part of is no room.
fn find_rooms(storey: &mut Storey) {
    let mut is_taken = Vec::from_iter(storey.tiles.iter().map(|tile| tile.kind != TileKind::Open));
    let width = storey.width as usize;
    for first in 0..storey.tiles.len() {
        let mut open = Vec::from_iter((!std::mem::replace(&mut is_taken[first], true)).then_some(first));
        let mut room = Room { first: position_of(storey, first), tiles: 0, indoors: true };
        while let Some(index) = open.pop() {
            storey.tiles[index].room = (first != 0).then_some(storey.rooms.len() as u32);
            (room.tiles, room.indoors) = (room.tiles + 1, room.indoors && storey.tiles[index].roofed);
            // Where a row wraps around, both tiles are open ground.
            let beside = [index + 1, index.wrapping_sub(1), index + width, index.wrapping_sub(width)];
            open.extend(
                beside
                    .into_iter()
                    .filter(|&next| is_taken.get_mut(next).is_some_and(|taken| !std::mem::replace(taken, true))),
            );
        }
        storey.rooms.extend((first != 0 && room.tiles > 0).then_some(room));
    }
}
