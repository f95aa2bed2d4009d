//! Lays bricks in courses. Places along a course are counted in brick lengths.

use std::{f32::consts::FRAC_PI_2, ops::Range};

use glam::{Quat, Vec3};

use super::generator::Piece;

/// A window and the pier beside it, in bricks.
const BAY: f32 = 6.0;
const WINDOW_WIDTH: f32 = 2.0;
/// How far a lintel reaches past its window on each side.
const LINTEL_BEARING: f32 = 0.5;
/// A storey's height, and the courses within it that a window leaves out.
const STOREY: u32 = 16;
const WINDOW_COURSES: Range<u32> = 5..12;
/// A shorter offcut is left out.
const SHORTEST: f32 = 0.1;

/// The piece that fills `stretch` of a course of a wall along x.
fn piece(size: Vec3, course: u32, stretch: &Range<f32>) -> Piece {
    let centre = Vec3::new(stretch.start.midpoint(stretch.end), course as f32 + 0.5, 0.0) * size;
    Piece { centre, rotation: Quat::IDENTITY, scale: Vec3::new(stretch.end - stretch.start, 1.0, 1.0) }
}

fn whole_bricks(start: f32, count: u32) -> impl Iterator<Item = Range<f32>> {
    (0..count).map(move |index| start + index as f32..start + index as f32 + 1.0)
}

pub fn wall(size: Vec3, length: u32, height: u32) -> impl Iterator<Item = Piece> {
    let end = length as f32 / 2.0;
    (0..height).flat_map(move |course| {
        let bricks = whole_bricks(-end - 0.5 * (course % 2) as f32, length + course % 2);
        bricks.map(move |brick| piece(size, course, &(brick.start.max(-end)..brick.end.min(end))))
    })
}

/// Each wall ends against the side of the next, and every other course they swap which.
pub fn tower(size: Vec3, lengths: [u32; 2], height: u32, windows: bool) -> impl Iterator<Item = Piece> {
    let sides = (0..height).flat_map(|course| (0..4).map(move |side| (course, side)));
    sides.flat_map(move |(course, side): (u32, usize)| {
        let (length, across) = (lengths[side % 2], lengths[1 - side % 2]);
        let corner = size.z / size.x / 2.0 * if course % 2 == 0 { 1.0 } else { -1.0 };
        let bricks = whole_bricks(corner - length as f32 / 2.0, length);
        let has_lintel = windows && course - course % STOREY + WINDOW_COURSES.end < height;
        let stretches = if has_lintel { around_windows(bricks, length, course % STOREY) } else { bricks.collect() };
        let rotation = Quat::from_rotation_y(side as f32 * FRAC_PI_2);
        stretches.into_iter().map(move |stretch| {
            let flat = piece(size, course, &stretch);
            Piece { centre: rotation * flat.centre.with_z(across as f32 * size.x / 2.0), rotation, ..flat }
        })
    })
}

/// Cuts the windows, or their lintels, into a course of a storey.
fn around_windows(bricks: impl Iterator<Item = Range<f32>>, length: u32, course: u32) -> Vec<Range<f32>> {
    let is_lintel = course == WINDOW_COURSES.end;
    let bays = if is_lintel || WINDOW_COURSES.contains(&course) { (length as f32 / BAY) as u32 } else { 0 };
    let half = WINDOW_WIDTH / 2.0 + if is_lintel { LINTEL_BEARING } else { 0.0 };
    let middles = (0..bays).map(|bay| (bay as f32 + 0.5 - bays as f32 / 2.0) * BAY);
    let holes: Vec<Range<f32>> = middles.map(|middle| middle - half..middle + half).collect();

    let cut = |brick: Range<f32>| match holes.get(holes.partition_point(|hole| hole.end <= brick.start)) {
        Some(hole) if hole.start <= brick.start => hole.end..brick.end,
        Some(hole) => brick.start..brick.end.min(hole.start),
        None => brick,
    };
    let kept = bricks.map(cut).filter(|brick| brick.end - brick.start > SHORTEST);
    kept.chain(holes.iter().filter(|_| is_lintel).cloned()).collect()
}
