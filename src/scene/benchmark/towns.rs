//! The benchmarks of structures.

use super::{on_ground, plots};
use crate::{
    model::{
        blueprint::{Blueprint, TowerBlock},
        body::{BodyDef, Motion},
        error::Result,
        settings::Settings,
        structure::StructureDef,
    },
    scene::Scene,
    world::World,
};

/// By then, each block of a town of 100,000 elements has had its first solve.
pub const CALM_STEPS: u32 = 240;
/// Of 5,211 elements; a smaller town has one smaller block.
const BLOCK: TowerBlock = TowerBlock { bays: [5, 5], storeys: 10 };
const BLOCK_ELEMENTS: u32 = 5211;
const FIRST_BLOCK_ID: u64 = 1 << 32;

pub fn town(elements: u32) -> Scene {
    let bays = (5.0 * (elements as f32 / BLOCK_ELEMENTS as f32).sqrt()).round().clamp(1.0, 5.0) as u32;
    let block = |(at, index): (_, u64)| {
        StructureDef::from_blueprint(
            index * FIRST_BLOCK_ID,
            Blueprint::TowerBlock(TowerBlock { bays: [bays; 2], ..BLOCK }),
        )
        .at(at)
    };
    let structures = plots(elements.div_ceil(BLOCK_ELEMENTS), [80.0; 2]).zip(1..).map(block).collect();
    Scene { settings: Settings::default(), structures, ..on_ground([]) }
}

pub fn loose_town(elements: u32) -> Scene {
    let mut scene = on_ground([]);
    for structure in town(elements).structures.into_iter().flat_map(StructureDef::expanded) {
        scene.bodies.extend(structure.elements.iter().map(|element| {
            BodyDef {
                motion: if element.anchored { Motion::Fixed } else { Motion::Dynamic },
                ..BodyDef::new(element.id, element.shape())
                    .at(structure.position + element.position)
                    .made_of(element.material.clone())
            }
        }));
    }
    scene
}

/// Of the first block, once the town is calm.
pub fn knock_out_columns(world: &mut World) -> Result<()> {
    if world.step_count() != u64::from(CALM_STEPS) {
        return Ok(());
    }
    let elements = (FIRST_BLOCK_ID + 1..).map_while(|id| Some((id, world.element(id)?)));
    let columns =
        Vec::from_iter(elements.skip_while(|(_, own)| own.anchored).take_while(|(_, own)| own.half_extents.y > 1.0));
    world.remove_elements(&Vec::from_iter(columns[..columns.len() / 2].iter().map(|&(id, _)| id)))
}
