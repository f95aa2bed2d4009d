//! Makes many bodies from one.

use std::f32::consts::TAU;

use glam::{Quat, UVec3, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::masonry;
use crate::model::{
    body::BodyDef,
    check,
    error::{Error, Result, Within},
    shape::Shape,
};

/// Copies of a body, laid out in a pattern.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Generator {
    /// The body to copy. Ids count up from its id. Its position is the middle of the pattern's
    /// underside, and its rotation turns the whole pattern.
    pub body: BodyDef,
    /// How the copies lie. They are spaced by the body's bounding box.
    pub pattern: Pattern,
}

/// How a generator lays out its bodies. Walls and towers are built of boxes, whose length is along x.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Pattern {
    /// Rows, layers and columns.
    Grid {
        /// Along x, y and z.
        count: [u32; 3],
        /// The space between neighbours along x, y and z, in m.
        #[serde(default)]
        gap: [f32; 3],
    },
    /// A wall along x in running bond, with cut bricks at its ends.
    Wall {
        /// In bricks.
        length: u32,
        /// In courses.
        height: u32,
    },
    /// Layers that are each one body narrower than the one below.
    Pyramid {
        /// Bodies along the bottom edge.
        base: u32,
        /// One body thick, instead of square.
        #[serde(default)]
        flat: bool,
        /// The space between layers, in m.
        #[serde(default)]
        gap: f32,
    },
    /// Four walls that interlock at the corners.
    Tower {
        /// In bricks along x.
        width: u32,
        /// In bricks along z.
        depth: u32,
        /// In courses.
        height: u32,
        /// Whether it has rows of windows, each under a lintel.
        #[serde(default)]
        windows: bool,
    },
    /// Bodies turned at random, in loose layers from which they fall. None overlap.
    Scatter {
        /// How many.
        count: u32,
        /// The area to cover along x and z, in m. There are as many layers as it takes.
        area: [f32; 2],
        /// Each size of a box, sphere, capsule or cylinder shrinks at random by up to this share.
        #[serde(default)]
        variation: f32,
        /// Another seed gives another scatter.
        #[serde(default)]
        seed: u64,
    },
}

/// One copy: the middle of its bounding box in the pattern's frame, and its size relative to the original.
pub(super) struct Piece {
    pub centre: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Piece {
    fn at(centre: Vec3) -> Self {
        Self { centre, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

impl Generator {
    /// Checks the generator, and bounds how many bodies it makes without making them.
    pub fn most_bodies(&self) -> Result<u64> {
        self.body.check().within("body")?;
        let counted = |field, count: u32| check::between(field, count, 1..=u32::MAX).map(|()| u128::from(count));
        let spaced = |field, gap: f32| check::between(field, gap, 0.0..=check::FARTHEST);
        let is_box = matches!(self.body.shape, Shape::Box { .. });
        let count = || match self.pattern {
            Pattern::Grid { count: [x, y, z], gap } => {
                gap.into_iter().try_for_each(|gap| spaced("grid.gap", gap))?;
                Ok(counted("grid.count", x)? * counted("grid.count", y)? * counted("grid.count", z)?)
            }
            Pattern::Wall { .. } | Pattern::Tower { .. } if !is_box => {
                Err(Error::invalid("", "needs a body whose shape is a box"))
            }
            Pattern::Wall { length, height } => {
                Ok((counted("wall.length", length)? + 1) * counted("wall.height", height)?)
            }
            Pattern::Pyramid { base, flat, gap } => {
                spaced("pyramid.gap", gap)?;
                let base = counted("pyramid.base", base)?;
                Ok(base * (base + 1) * if flat { 3 } else { 2 * base + 1 } / 6)
            }
            Pattern::Tower { width, depth, height, .. } => Ok(2
                * (counted("tower.width", width)? + counted("tower.depth", depth)?)
                * counted("tower.height", height)?),
            Pattern::Scatter { count, area, variation, .. } => {
                area.into_iter().try_for_each(|side| check::size("scatter.area", side))?;
                check::between("scatter.variation", variation, 0.0..=0.9)?;
                counted("scatter.count", count)
            }
        };
        Ok(u64::try_from(count().within("pattern")?).unwrap_or(u64::MAX))
    }

    /// The bodies, made one by one.
    pub fn bodies(&self) -> Result<impl Iterator<Item = BodyDef>> {
        self.most_bodies()?;
        let body = &self.body;
        let (lower, upper) = body.shape.bounds();
        let frame = body.rotation.normalize();
        Ok(self.pattern.pieces(upper - lower).zip(body.id..).map(move |(piece, id)| BodyDef {
            id,
            shape: scaled(&body.shape, piece.scale),
            position: body.position + frame * (piece.centre - piece.rotation * lower.midpoint(upper)),
            rotation: frame * piece.rotation,
            material: body.material.clone(),
            parts: body.parts.clone(),
            bounce: body.bounce.clone(),
            ..*body
        }))
    }
}

fn scaled(shape: &Shape, scale: Vec3) -> Shape {
    match *shape {
        Shape::Box { half_extents } => Shape::Box { half_extents: half_extents * scale },
        Shape::Sphere { radius } => Shape::sphere(radius * scale.x),
        Shape::Capsule { radius, half_height } => Shape::capsule(radius * scale.x, half_height * scale.y),
        Shape::Cylinder { radius, half_height } => Shape::cylinder(radius * scale.x, half_height * scale.y),
        _ => shape.clone(),
    }
}

impl Pattern {
    /// `size` is that of the body's bounding box.
    fn pieces(self, size: Vec3) -> Box<dyn Iterator<Item = Piece>> {
        match self {
            Self::Grid { count, gap } => {
                Box::new(block(count.into(), size + Vec3::from(gap), size.y / 2.0).map(Piece::at))
            }
            Self::Wall { length, height } => Box::new(masonry::wall(size, length, height)),
            Self::Pyramid { base, flat, gap } => Box::new((0..base).flat_map(move |layer| {
                let count = UVec3::new(base - layer, 1, if flat { 1 } else { base - layer });
                block(count, size, size.y / 2.0 + layer as f32 * (size.y + gap)).map(Piece::at)
            })),
            Self::Tower { width, depth, height, windows } => {
                Box::new(masonry::tower(size, [width, depth], height, windows))
            }
            Self::Scatter { count, area, variation, seed } => Box::new(scatter(size, count, area, variation, seed)),
        }
    }
}

/// The points of a lattice, layer by layer, centred over the origin with the first layer at `lowest`.
fn block(count: UVec3, pitch: Vec3, lowest: f32) -> impl Iterator<Item = Vec3> {
    let first = ((1.0 - count.as_vec3()) / 2.0 * pitch).with_y(lowest);
    let cells =
        (0..count.y).flat_map(move |y| (0..count.z).flat_map(move |z| (0..count.x).map(move |x| UVec3::new(x, y, z))));
    cells.map(move |cell| first + cell.as_vec3() * pitch)
}

fn scatter(size: Vec3, count: u32, area: [f32; 2], variation: f32, seed: u64) -> impl Iterator<Item = Piece> {
    let diameter = size.length();
    let pitch = 1.05 * diameter;
    let [across, along] = area.map(|side| ((side / pitch) as u32).clamp(1, count));
    let cells = block(UVec3::new(across, u32::MAX, along), Vec3::splat(pitch), pitch / 2.0);
    cells.zip(0..count).map(move |(cell, index)| {
        let random = |draw: u32| {
            let unit = |axis| {
                (xxh3_64_with_seed(bytemuck::bytes_of(&[index, draw, axis]), seed) >> 40) as f32 / (1 << 24) as f32
            };
            Vec3::from([0, 1, 2].map(unit))
        };
        // Shoemake's uniform rotation.
        let turn = random(0);
        let (first, second) = (glam::Vec2::from_angle(TAU * turn.y), glam::Vec2::from_angle(TAU * turn.z));
        let (first, second) = (first * (1.0 - turn.x).sqrt(), second * turn.x.sqrt());
        Piece {
            centre: cell + (random(1) - 0.5) * (pitch - diameter),
            rotation: Quat::from_xyzw(first.x, first.y, second.x, second.y),
            scale: 1.0 - variation * random(2),
        }
    })
}
