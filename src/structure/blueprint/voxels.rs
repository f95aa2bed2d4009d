//! Merges a model's voxels into boxes.

use glam::{IVec3, UVec3};
use rustc_hash::FxHashMap;

use super::{Builder, check_count, vox_file::VoxFile};
use crate::model::{blueprint::Voxels, check, error::Result, structure::MOST_ELEMENTS};

/// No box reaches beyond a block of this many voxels a side, so that a large wall can still break.
const BLOCK: i32 = 8;
/// A model that would have more boxes than this is merged across colours, and each box gets their mean.
const MOST_BOXES: usize = 50_000;

/// Colour numbers, by x, then z, then y. 0 is empty.
type Block = [u8; (BLOCK * BLOCK * BLOCK) as usize];

struct Merged {
    lower: IVec3,
    upper: IVec3,
    number: u8,
    color: UVec3,
}

fn index(at: IVec3) -> usize {
    ((at.y * BLOCK + at.z) * BLOCK + at.x) as usize
}

fn between(lower: IVec3, upper: IVec3) -> impl Iterator<Item = IVec3> {
    let rows = (lower.y..upper.y).flat_map(move |y| (lower.z..upper.z).map(move |z| (y, z)));
    rows.flat_map(move |(y, z)| (lower.x..upper.x).map(move |x| IVec3::new(x, y, z)))
}

/// Grows each box as far as it will go along x, then z, then y. Voxels merge if their `classes` are equal.
fn merge(
    file: &VoxFile,
    blocks: &[(IVec3, Block)],
    classes: &[u8; 256],
    is_anchored: bool,
    most: usize,
) -> Vec<Merged> {
    let mut boxes = Vec::new();
    for &(origin, mut block) in blocks {
        for lower in between(IVec3::ZERO, IVec3::splat(BLOCK)) {
            let number = block[index(lower)];
            if number == 0 {
                continue;
            }
            let is_alike = |at: IVec3| classes[usize::from(block[index(at)])] == classes[usize::from(number)];
            let mut upper = lower + 1;
            // Only the lowest layer is anchored, so it stays a layer of its own.
            for axis in [0, 2, 1].into_iter().filter(|&axis| axis != 1 || !is_anchored || origin.y + lower.y != 0) {
                let step = IVec3::AXES[axis];
                while upper[axis] < BLOCK && between(lower + step * (upper - lower), upper + step).all(is_alike) {
                    upper += step;
                }
            }
            let colors = between(lower, upper).map(|at| file.color(std::mem::take(&mut block[index(at)])));
            let sum: UVec3 = colors.map(|color| UVec3::from(color.map(u32::from))).sum();
            let color = sum / (upper - lower).element_product() as u32;
            boxes.push(Merged { lower: origin + lower, upper: origin + upper, number, color });
        }
        if boxes.len() > most {
            break;
        }
    }
    boxes
}

pub fn build(def: &Voxels, builder: &mut Builder) -> Result<()> {
    check::positive("voxel_size", def.voxel_size, 1e-3..=100.0)?;
    let file = VoxFile::load(&def.file).map_err(|error| error.in_file(&def.file))?;
    let corner = file.voxels().fold(IVec3::MAX, |corner, (at, _)| corner.min(at));
    let mut blocks = FxHashMap::<IVec3, Block>::default();
    for (at, number) in file.voxels().map(|(at, number)| (at - corner, number)) {
        blocks.entry(at / BLOCK * BLOCK).or_insert([0; _])[index(at % BLOCK)] = number;
        if blocks.len() > MOST_ELEMENTS {
            break;
        }
    }
    let mut blocks = Vec::from_iter(blocks);
    blocks.sort_unstable_by_key(|(origin, _)| (origin.y, origin.z, origin.x));

    let material = |number: u8| def.palette.get(&number).unwrap_or(&def.material);
    let mut boxes = merge(&file, &blocks, &std::array::from_fn(|number| number as u8), def.anchored, MOST_BOXES);
    if boxes.len() > MOST_BOXES {
        let first_like = |number: u8| (1..number).find(|&other| material(other) == material(number)).unwrap_or(number);
        let classes = std::array::from_fn(|number| first_like(number as u8));
        boxes = merge(&file, &blocks, &classes, def.anchored, MOST_ELEMENTS);
    }
    check_count(&[boxes.len() as u32])?;
    for Merged { lower, upper, number, color } in boxes {
        let element = builder.add(lower.as_vec3() * def.voxel_size, upper.as_vec3() * def.voxel_size, material(number));
        (element.anchored, element.color) = (def.anchored && lower.y == 0, Some(color.as_u8vec3().into()));
    }
    Ok(())
}
