//! Adds elements, and takes things away.

use riprap::{ElementDef, Hit, Motion, Result, StructureDef, glam::Vec3};

use super::{Playback, Ray};

/// Half the width of a new structure's first block, in m.
const BLOCK: f32 = 0.5;

/// Beside an element it adds another like it, and on the ground it founds a structure. `ids` are free.
pub fn build(playback: &mut Playback, hit: &Hit, [id, structure]: [u64; 2]) -> Result<String> {
    let world = &playback.stage.world;
    if world.element(hit.id).is_some() {
        return add_beside(playback, hit, id);
    } else if world.motion(hit.body)? != Motion::Fixed {
        return Ok("Build on the ground, or on a structure.".to_owned());
    }
    let block = ElementDef::cuboid(id, Vec3::splat(BLOCK), Vec3::ZERO).made_of("concrete").anchored();
    playback
        .take_over()?
        .spawn_structure(StructureDef::new(structure, [block]).at(hit.position + BLOCK * hit.normal))?;
    Ok("That is the foot of a new structure.".to_owned())
}

fn add_beside(playback: &mut Playback, hit: &Hit, id: u64) -> Result<String> {
    let world = &mut playback.stage.world;
    let is_main = |structure, body| world.structure(structure).is_some_and(|own| own.body == body);
    let Some(old) = world.element(hit.id).filter(|old| is_main(old.structure, old.body)) else {
        return Ok("That has come loose.".to_owned());
    };
    let normal = (world.body_blocking(old.body)?.rotation * old.rotation).inverse() * hit.normal;
    let side = Vec3::AXES[normal.abs().max_position()] * normal.signum();
    let position = old.centre + old.rotation * (2.0 * side * old.half_extents);
    let new = ElementDef {
        rotation: old.rotation,
        ..ElementDef::cuboid(id, old.half_extents, position).made_of(old.material)
    };
    let worst = world.assess_blocking(old.structure, &new)?.worst_share;
    playback.take_over()?.add_elements(old.structure, &[new], &[])?;
    Ok(worst.map_or("Nothing holds it.".to_owned(), |share| {
        format!("The worst bond is at {:.0}% of its strength.", 100.0 * share)
    }))
}

pub fn remove(playback: &mut Playback, ray: Ray) -> Result<String> {
    let world = &mut playback.stage.world;
    let done = match (ray.first_item(world)?, ray.first_hit(world)?) {
        (Some(item), _) => playback.take_over()?.remove_item(item.id),
        (None, Some(hit)) if world.element(hit.id).is_some() => playback.take_over()?.remove_elements(&[hit.id]),
        (None, Some(hit)) if world.motion(hit.body)? != Motion::Fixed => playback.take_over()?.remove(hit.body),
        _ => return Ok("Nothing is there that can be removed.".to_owned()),
    };
    done.map(|()| String::new())
}
