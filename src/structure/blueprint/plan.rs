//! Builds floor plans.

use glam::{Vec2, Vec3};

use super::{Builder, check_count};
use crate::model::{
    blueprint::Plan,
    check,
    error::{Error, Result},
    structure::Tiles,
};

/// Shares of a storey's clear height.
const SILL: f32 = 0.3;
const LINTEL: f32 = 0.75;
/// Shares of a wall's thickness.
const PANE: f32 = 0.1;
const LEAF: f32 = 0.2;

#[derive(Clone, Copy, Default, PartialEq)]
enum Mark {
    #[default]
    Nothing,
    Room,
    Yard,
    Porch,
    Column,
    Wall,
    Window,
    Door,
}

impl Mark {
    fn of(character: char) -> Option<Self> {
        Some(match character {
            ' ' => Self::Nothing,
            '.' => Self::Room,
            ',' => Self::Yard,
            '^' => Self::Porch,
            'o' => Self::Column,
            '#' => Self::Wall,
            'W' => Self::Window,
            'D' => Self::Door,
            _ => return None,
        })
    }

    fn is_in_wall(self) -> bool {
        matches!(self, Self::Wall | Self::Window | Self::Door)
    }
}

/// By storey, row and place in the row.
struct Marks(Vec<Vec<Vec<Mark>>>);

impl Marks {
    fn read(plan: &Plan) -> Result<Self> {
        let characters: usize = plan.storeys.iter().flatten().map(String::len).sum();
        check_count(&[u32::try_from(characters).unwrap_or(u32::MAX)])?;
        let storey = |(level, rows): (usize, &Vec<String>)| {
            let row = |(z, row): (usize, &String)| {
                let unknown = |character| {
                    let problem = format_args!("has {character:?}, but a tile is one of `#WDo.,^` or a space");
                    Error::invalid(format_args!("storeys[{level}][{z}]"), problem)
                };
                row.chars().map(|character| Mark::of(character).ok_or_else(|| unknown(character))).collect()
            };
            rows.iter().enumerate().map(row).collect()
        };
        plan.storeys.iter().enumerate().map(storey).collect::<Result<_>>().map(Self)
    }

    fn row(&self, level: usize, z: usize) -> &[Mark] {
        self.0.get(level).and_then(|rows| rows.get(z)).map_or(&[], Vec::as_slice)
    }

    fn at(&self, level: usize, x: usize, z: usize) -> Mark {
        self.row(level, z).get(x).copied().unwrap_or_default()
    }

    /// The tiles of a storey and of the one below it, as x and z.
    fn tiles(&self, level: usize) -> impl Iterator<Item = (usize, usize)> {
        let both = [level, level.saturating_sub(1)];
        let depth = both.into_iter().filter_map(|level| self.0.get(level)).map(Vec::len).max().unwrap_or(0);
        (0..depth)
            .flat_map(move |z| (0..self.row(both[0], z).len().max(self.row(both[1], z).len())).map(move |x| (x, z)))
    }
}

pub fn build(plan: &Plan, tiles: Tiles, builder: &mut Builder) -> Result<()> {
    check::positive("wall_thickness", plan.wall_thickness, 0.01..=tiles.size)?;
    check::positive("column_width", plan.column_width, 0.01..=tiles.size)?;
    check::positive("floor_thickness", plan.floor_thickness, 0.01..=0.3 * tiles.storey_height)?;
    let marks = Marks::read(plan)?;
    for level in 0..=plan.storeys.len() {
        let bottom = level as f32 * tiles.storey_height;
        let middle = |x: usize, z: usize| (Vec2::new(x as f32, z as f32) + 0.5) * tiles.size;
        for (x, z) in marks.tiles(level) {
            let is_floor = !matches!(marks.at(level, x, z), Mark::Nothing | Mark::Porch);
            if is_floor || !matches!(marks.at(level.wrapping_sub(1), x, z), Mark::Nothing | Mark::Yard) {
                let (lower, upper) =
                    corners(middle(x, z), Vec2::splat(tiles.size), [bottom, bottom + plan.floor_thickness]);
                let tile = builder.add(lower, upper, if level == 0 { &plan.foundation } else { &plan.floor });
                (tile.anchored, tile.hardness) = (level == 0, plan.floor_hardness);
            }
        }
        for (x, z) in marks.tiles(level) {
            let is_in_wall = |x, z| marks.at(level, x, z).is_in_wall();
            let runs = [
                is_in_wall(x.wrapping_sub(1), z) || is_in_wall(x + 1, z),
                is_in_wall(x, z.wrapping_sub(1)) || is_in_wall(x, z + 1),
            ];
            let heights = [bottom + plan.floor_thickness, (level + 1) as f32 * tiles.storey_height];
            raise(
                plan,
                marks.at(level, x, z),
                Footing { middle: middle(x, z), size: tiles.size, runs, heights },
                builder,
            );
        }
    }
    Ok(())
}

/// Where something stands.
struct Footing {
    middle: Vec2,
    size: f32,
    /// Whether a wall goes on from it along x, and along z.
    runs: [bool; 2],
    /// Of the floor and the ceiling.
    heights: [f32; 2],
}

fn corners(middle: Vec2, size: Vec2, heights: [f32; 2]) -> (Vec3, Vec3) {
    let corner = |point: Vec2, height| Vec3::new(point.x, height, point.y);
    (corner(middle - size / 2.0, heights[0]), corner(middle + size / 2.0, heights[1]))
}

/// A straight wall is thin. A corner fills its tile, and so meets the walls on every side.
fn raise(
    plan: &Plan,
    mark: Mark,
    Footing { middle, size, runs, heights: [floor, ceiling] }: Footing,
    builder: &mut Builder,
) {
    let mut add = |thinness: f32, shares: [f32; 2], material| {
        let footprint = match runs {
            _ if mark == Mark::Column => Vec2::splat(plan.column_width),
            [true, true] | [false, false] if thinness == 1.0 => Vec2::splat(size),
            [false, true] => Vec2::new(thinness * plan.wall_thickness, size),
            _ => Vec2::new(size, thinness * plan.wall_thickness),
        };
        let (lower, upper) = corners(middle, footprint, shares.map(|share| floor + share * (ceiling - floor)));
        builder.add(lower, upper, material).door = mark == Mark::Door && shares[0] == 0.0;
    };
    match mark {
        Mark::Wall | Mark::Column => add(1.0, [0.0, 1.0], &plan.wall),
        Mark::Window => {
            add(1.0, [0.0, SILL], &plan.wall);
            add(PANE, [SILL, LINTEL], &plan.window);
            add(1.0, [LINTEL, 1.0], &plan.wall);
        }
        Mark::Door => {
            add(LEAF, [0.0, LINTEL], &plan.door);
            add(1.0, [LINTEL, 1.0], &plan.wall);
        }
        Mark::Nothing | Mark::Room | Mark::Yard | Mark::Porch => {}
    }
}
