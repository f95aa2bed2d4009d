//! Sorts loose items into the groups that become cubes.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::model::shape::enclose;

/// The sides that a cube can have, in tiles.
const SIDES: [u32; 6] = [1, 3, 6, 9, 12, 16];
pub const WIDEST: u32 = 16;
/// Items share no cube if they lie this many tiles apart in height, or their velocities differ by this much, in m/s.
const TALLEST: f32 = 2.2;
const VELOCITY_SPREAD: f32 = 3.0;
/// In m.
const LOWEST_LEVEL: f32 = 0.02;

/// The upright box around an item.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Berth {
    pub middle: Vec3,
    pub half: Vec3,
}

#[derive(Clone, Copy)]
pub struct Loose {
    pub slot: u32,
    pub berth: Berth,
    pub velocity: Vec3,
    /// With all that it holds, in kg.
    pub mass: f64,
}

/// The cube that a group needs.
pub struct Plan {
    pub tiles: u32,
    /// Its solid part, which spans the group and is as high as its heaviest item.
    pub solid: Berth,
    pub mass: f64,
    pub velocity: Vec3,
}

fn bounds(group: &[Loose]) -> (Vec3, Vec3) {
    enclose(group.iter().map(|own| (own.berth.middle - own.berth.half, own.berth.middle + own.berth.half)))
}

impl Plan {
    pub fn of(group: &[Loose], tile: f32) -> Self {
        let (lower, upper) = bounds(group);
        let heaviest = group.iter().max_by(|a, b| a.mass.total_cmp(&b.mass));
        let half = ((upper - lower) / 2.0).with_y(heaviest.map_or(0.0, |own| own.berth.half.y));
        let half = half.max(Vec3::splat(LOWEST_LEVEL / 2.0));
        let mass: f64 = group.iter().map(|own| own.mass).sum();
        Self {
            tiles: SIDES.into_iter().find(|&side| side as f32 * tile >= 1.998 * half.x.max(half.z)).unwrap_or(WIDEST),
            solid: Berth { middle: lower.midpoint(upper).with_y(lower.y + half.y), half },
            mass,
            velocity: group.iter().map(|own| own.velocity * (own.mass / mass) as f32).sum(),
        }
    }
}

/// Items in neighbouring tiles go together, in groups of at most `widest` tiles a side.
pub fn gather(loose: impl IntoIterator<Item = Loose>, tile: f32, widest: u32) -> Vec<Vec<Loose>> {
    let mut cells = BTreeMap::<[i32; 3], Vec<Loose>>::new();
    for own in loose {
        cells.entry((own.berth.middle / tile).floor().as_ivec3().into()).or_default().push(own);
    }
    let mut unfitted = Vec::new();
    while let Some((first, mut patch)) = cells.pop_first() {
        let mut frontier = vec![first];
        while let Some(cell) = frontier.pop() {
            let around = (0..27).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
            for next in around.map(|step| IVec3::from(cell).saturating_add(step).to_array()) {
                if let Some(more) = cells.remove(&next) {
                    patch.extend(more);
                    frontier.push(next);
                }
            }
        }
        unfitted.push(patch);
    }
    let mut groups = Vec::new();
    while let Some(group) = unfitted.pop() {
        match parted(&group, tile, widest) {
            Some(parts) => unfitted.extend(parts),
            None => groups.push(group),
        }
    }
    groups
}

/// Cuts a group across the middle of whatever it is most too wide in, if anything.
fn parted(group: &[Loose], tile: f32, widest: u32) -> Option<[Vec<Loose>; 2]> {
    let (lower, upper) = bounds(group);
    let figures = |own: &Loose| [own.berth.middle - Vec3::Y * own.berth.half.y, own.velocity];
    let spans = [0, 1].map(|which| enclose(group.iter().map(|own| (figures(own)[which], figures(own)[which]))));
    let width = widest as f32 * tile;
    let excess = [
        (upper - lower).with_y(spans[0].1.y - spans[0].0.y) / Vec3::new(width, TALLEST * tile, width),
        (spans[1].1 - spans[1].0) / VELOCITY_SPREAD,
    ];
    let which = usize::from(excess[1].max_element() > excess[0].max_element());
    let axis = excess[which].max_position();
    let middle = spans[which].0.midpoint(spans[which].1)[axis];
    let halves: [Vec<Loose>; 2] =
        (excess[which][axis] > 1.0).then(|| group.iter().partition(|own| figures(own)[which][axis] < middle))?.into();
    halves.iter().all(|half| !half.is_empty()).then_some(halves)
}

/// Two sides of about equal mass, along the longer way. The group has at least two items.
pub fn halves(mut group: Vec<Loose>) -> [Vec<Loose>; 2] {
    let (lower, upper) = bounds(&group);
    let axis = (upper - lower).with_y(0.0).max_position();
    group.sort_by(|a, b| a.berth.middle[axis].total_cmp(&b.berth.middle[axis]));
    let (half, mut so_far) = (group.iter().map(|own| own.mass).sum::<f64>() / 2.0, 0.0);
    let before = group.iter().take_while(|own| {
        so_far += own.mass;
        so_far - own.mass / 2.0 < half
    });
    let second = group.split_off(before.count().clamp(1, group.len() - 1));
    [group, second]
}
