//! Turns blueprints into elements.

mod buildings;
mod plan;
mod vox_file;
mod voxels;

use glam::Vec3;

use crate::model::{
    blueprint::Blueprint,
    check,
    error::{Result, Within},
    material::MaterialRef,
    structure::{ElementDef, MOST_ELEMENTS, StructureDef, Tiles},
};

/// Numbers boxes as they are added.
struct Builder {
    elements: Vec<ElementDef>,
    last_id: u64,
}

impl Builder {
    /// The box between two corners.
    fn add(&mut self, lower: Vec3, upper: Vec3, material: &MaterialRef) -> &mut ElementDef {
        self.last_id += 1;
        let element = ElementDef::cuboid(self.last_id, (upper - lower) / 2.0, lower.midpoint(upper));
        self.elements.push_mut(element.made_of(material.clone()))
    }
}

/// Refuses a blueprint before anything is made of it. `factors` multiply to about its count of elements.
fn check_count(factors: &[u32]) -> Result<()> {
    let count = factors.iter().fold(1_u64, |count, &factor| count.saturating_mul(factor.into()));
    check::between("the count of elements", count, 0..=MOST_ELEMENTS as u64)
}

impl StructureDef {
    /// A copy that stands for the same structure on any machine.
    pub(crate) fn without_files(&self) -> Self {
        let read = matches!(self.from, Some(Blueprint::Voxels(_))).then(|| self.clone().expanded().ok());
        read.flatten().unwrap_or_else(|| self.clone())
    }

    /// The same structure with its blueprint turned into elements, which come first. Reads a voxel model's file.
    pub fn expanded(mut self) -> Result<Self> {
        self.check()?;
        let Some(blueprint) = self.from.take() else { return Ok(self) };
        let mut builder = Builder { elements: Vec::new(), last_id: self.id };
        let tiles: Tiles = self.tiles.unwrap_or_default();
        match &blueprint {
            Blueprint::Plan(plan) => plan::build(plan, tiles, &mut builder).within("plan"),
            Blueprint::House(house) => buildings::house(*house, tiles, &mut builder).within("house"),
            Blueprint::TowerBlock(block) => buildings::tower_block(*block, tiles, &mut builder).within("tower_block"),
            Blueprint::Bridge(bridge) => buildings::bridge(*bridge, tiles, &mut builder).within("bridge"),
            Blueprint::Voxels(voxels) => voxels::build(voxels, &mut builder).within("voxels"),
        }
        .within("from")?;
        if !matches!(blueprint, Blueprint::Bridge(_) | Blueprint::Voxels(_)) {
            self.tiles = Some(tiles);
        }
        builder.elements.iter().try_for_each(ElementDef::check).within("from")?;
        builder.elements.append(&mut self.elements);
        Ok(Self { elements: builder.elements, ..self })
    }
}
