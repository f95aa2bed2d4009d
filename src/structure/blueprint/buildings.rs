//! Houses, tower blocks and bridges, sized to stand with a reserve.

use glam::{Vec3, vec3};

use super::{Builder, check_count, plan};
use crate::model::{
    blueprint::{Bridge, House, Plan, TowerBlock},
    check,
    error::Result,
    material::MaterialRef,
    structure::Tiles,
};

/// The most tiles from one wall of a house to the next.
const ROOM: u32 = 6;
/// Tiles from one column of a tower block to the next.
const BAY: u32 = 4;
/// The stress, in Pa, that a tower block's lowest columns are sized for, and a floor's weight in N/m³.
const COLUMN_STRESS: f32 = 7e6;
const CONCRETE_WEIGHT: f32 = 23_500.0;
/// The stress, in Pa, that a bridge's deck is sized for over its piers.
const DECK_STRESS: f32 = 1e6;

fn draw([width, depth, storeys]: [u32; 3], mark: impl Fn(u32, u32, u32) -> char) -> Result<Vec<Vec<String>>> {
    check_count(&[width, depth, storeys, 2])?;
    let storey = |level| (0..depth).map(|z| (0..width).map(|x| mark(x, z, level)).collect()).collect();
    Ok((0..storeys).map(storey).collect())
}

/// How far a tile is past the last wall across a house of this length, and how far apart those walls are.
fn past_wall(at: u32, length: u32) -> (u32, u32) {
    let rooms = (length - 1).div_ceil(ROOM);
    let wall = |room: u32| room * (length - 1) / rooms;
    let room = ((at + 1) * rooms - 1) / (length - 1);
    (at - wall(room), wall(room + 1) - wall(room))
}

pub fn house(House { width, depth, storeys }: House, tiles: Tiles, builder: &mut Builder) -> Result<()> {
    check::between("width", width, 3..=1000)?;
    check::between("depth", depth, 3..=1000)?;
    check::between("storeys", storeys, 1..=6)?;
    let mark = |x: u32, z: u32, level: u32| {
        let (across, along) = (past_wall(x, width), past_wall(z, depth));
        let is_outer = x == 0 || z == 0 || x == width - 1 || z == depth - 1;
        match (across, along) {
            ((0, _), (0, _)) => '#',
            ((0, _), (past, pitch)) | ((past, pitch), (0, _)) if past == pitch / 2 => {
                let is_entrance = level == 0 && z == depth - 1 && x == past;
                if is_outer && !is_entrance { 'W' } else { 'D' }
            }
            ((0, _), _) | (_, (0, _)) => '#',
            _ => '.',
        }
    };
    let (storeys, thick) = (draw([width, depth, storeys], mark)?, Plan::default());
    let [wall_thickness, floor_thickness] = [thick.wall_thickness, thick.floor_thickness].map(|own| own * tiles.size);
    plan::build(
        &Plan { storeys, wall_thickness, floor_thickness, column_width: wall_thickness, ..thick },
        tiles,
        builder,
    )
}

pub fn tower_block(TowerBlock { bays, storeys }: TowerBlock, tiles: Tiles, builder: &mut Builder) -> Result<()> {
    bays.into_iter().try_for_each(|count| check::between("bays", count, 1..=250))?;
    check::between("storeys", storeys, 1..=60)?;
    let [width, depth] = bays.map(|count| count * BAY + 1);
    let mark = |x: u32, z: u32, _| if x.is_multiple_of(BAY) && z.is_multiple_of(BAY) { 'o' } else { '.' };
    let floor_thickness = 0.25 * tiles.size;
    let carried = CONCRETE_WEIGHT * floor_thickness * (BAY as f32 * tiles.size).powi(2) * storeys as f32;
    let column_width = (carried / COLUMN_STRESS).sqrt().clamp(0.4 * tiles.size, tiles.size);
    let plan = Plan {
        storeys: draw([width, depth, storeys], mark)?,
        wall: "concrete".into(),
        floor: "concrete".into(),
        wall_thickness: column_width,
        column_width,
        floor_thickness,
        floor_hardness: None,
        ..Plan::default()
    };
    plan::build(&plan, tiles, builder)
}

pub fn bridge(Bridge { spans, span, width, height }: Bridge, tiles: Tiles, builder: &mut Builder) -> Result<()> {
    check::between("spans", spans, 1..=1000)?;
    check::between("span", span, 2..=24)?;
    check::between("width", width, 1..=100)?;
    check::between("height", height, 1..=100)?;
    check_count(&[spans + 1, span + height, width])?;
    // A clamped span has the moment w L² / 12 at its ends.
    let length = span as f32 * tiles.size;
    let thickness = (CONCRETE_WEIGHT * length * length / (2.0 * DECK_STRESS)).max(0.3 * tiles.size);
    let concrete = MaterialRef::from("concrete");
    for (x, z) in (0..=spans * span).flat_map(|x| (0..width).map(move |z| (x, z))) {
        let corner = |y: u32| vec3(x as f32, y as f32, z as f32) * tiles.size;
        builder.add(corner(height), corner(height) + vec3(tiles.size, thickness, tiles.size), &concrete);
        for y in (0..height).filter(|_| x.is_multiple_of(span)) {
            // The end piers are abutments, which the banks hold.
            let is_held = y == 0 || x == 0 || x == spans * span;
            builder.add(corner(y), corner(y) + Vec3::splat(tiles.size), &concrete).anchored = is_held;
        }
    }
    Ok(())
}
