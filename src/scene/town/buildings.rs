//! The town's houses and warehouses, and what is in them.

use glam::{Vec3, vec3};

use super::Town;
use crate::{
    model::{
        blueprint::{Blueprint, Plan, TowerBlock},
        item::ItemDef,
        shape::Shape,
        structure::{ElementDef, StructureDef, Tiles},
    },
    scene::{ItemGenerator, Pattern},
};

const PAINTS: [[u8; 3]; 7] =
    [[172, 84, 58], [232, 220, 196], [226, 178, 84], [110, 150, 176], [190, 104, 76], [214, 150, 132], [140, 166, 132]];
const ROOFS: [[u8; 3]; 3] = [[168, 76, 50], [84, 88, 100], [140, 66, 52]];
/// From the back to the front, which faces the sea.
const GROUND_FLOOR: [&str; 6] = ["#W#W#W#", "#.....#", "W.....W", "#.....#", "#.....#", "#W#D#W#"];
const UPPER_FLOOR: [&str; 6] = ["#W#W#W#", "#.....#", "W.....W", "#.....#", "#.....#", "#W#W#W#"];
/// In m.
const RIDGE_HEIGHT: f32 = 2.2;
/// More than any building has elements.
const IDS: u64 = 1000;

impl Town {
    fn expand(&mut self, blueprint: Blueprint, corner: Vec3) -> StructureDef {
        StructureDef::from_blueprint(self.ids(IDS), blueprint).at(corner).expanded().expect("a test builds the town")
    }

    fn stock(&mut self, item: ItemDef, count: [u32; 3]) {
        let id = self.ids(count.iter().product::<u32>().into());
        let pattern = Pattern::Grid { count, gap: [0.12, 0.0, 0.12] };
        self.scene.item_generators.push(ItemGenerator { item: ItemDef { id, ..item }, pattern });
    }

    /// `front` is the middle of its front wall's foot.
    pub(super) fn build_house(&mut self, front: Vec3, storeys: u32) {
        let rows = |level| Vec::from(if level == 0 { GROUND_FLOOR } else { UPPER_FLOOR }.map(str::to_owned));
        let plan = Plan { storeys: (0..storeys).map(rows).collect(), ..Plan::default() };
        let (floor, storey) = (plan.floor_thickness, Tiles::default().storey_height);
        let (width, depth) = (GROUND_FLOOR[0].len() as u8, GROUND_FLOOR.len() as f32);
        let corner = front - vec3(f32::from(width) / 2.0, 0.0, depth);
        let mut house = self.expand(Blueprint::Plan(Box::new(plan)), corner);

        let (paint, color) = (self.pick(&PAINTS), Some(self.pick(&ROOFS)));
        house
            .elements
            .iter_mut()
            .filter(|own| own.material == "brick".into())
            .for_each(|wall| wall.color = Some(paint));
        let eaves = vec3(0.5, storeys as f32 * storey + floor, depth / 2.0);
        for (slice, side) in (0..width).flat_map(|slice| [-1.0, 1.0].map(|side| (slice, side))) {
            let gable = [Vec3::ZERO, Vec3::Y * RIDGE_HEIGHT, Vec3::Z * side * (depth / 2.0 + 0.3)];
            let points = [-0.5, 0.5].map(|end| gable.map(|point| point + Vec3::X * end));
            let wedge = ElementDef::hull(self.ids(1), points.as_flattened(), eaves + Vec3::X * f32::from(slice));
            house.elements.push(ElementDef { color, ..wedge.made_of("roof_tiles") });
        }
        self.scene.structures.push(house);

        for level in 0..storeys {
            let middle = front + vec3(0.0, level as f32 * storey + floor, -depth / 2.0);
            let plate = ItemDef::new(0, Shape::cylinder(0.12, 0.04)).made_of("china").of_kind("crockery");
            self.stock(plate.at(middle + Vec3::X), [2, 2, 2]);
            self.stock(
                ItemDef::new(0, Shape::cuboid(0.14, 0.05, 0.1)).made_of("plastic").at(middle - Vec3::X),
                [3, 2, 2],
            );
        }
    }

    /// Open floors of crates. Returns the ids of the columns of its ground floor that are not at its back.
    pub(super) fn build_warehouse(&mut self, front: Vec3, block: TowerBlock) -> Vec<u64> {
        let [width, depth] = block.bays.map(|bays| 4.0 * bays as f32 + 1.0);
        let mut frame = self.expand(Blueprint::TowerBlock(block), front - vec3(width / 2.0, 0.0, depth));
        let (is_column, storey) =
            (|own: &ElementDef| own.half_extents.is_some_and(|half| half.y > 1.0), Tiles::default().storey_height);
        frame.elements.iter_mut().filter(|own| is_column(own)).for_each(|column| column.color = Some([150, 60, 50]));
        let doomed =
            frame.elements.iter().filter(|own| is_column(own) && own.position.y < storey && own.position.z > 1.0);
        let doomed = Vec::from_iter(doomed.map(|column| column.id));
        self.scene.structures.push(frame);

        for level in 1..block.storeys {
            for bay in 0..block.bays[0] {
                let material = self.pick(&["wood_crate", "plastic", "steel_drum", "wood_crate"]);
                let shape =
                    if material == "steel_drum" { Shape::cylinder(0.2, 0.25) } else { Shape::cuboid(0.2, 0.2, 0.2) };
                let middle = front + vec3(2.5 + 4.0 * bay as f32 - width / 2.0, level as f32 * storey + 0.25, -2.2);
                self.stock(
                    ItemDef { mass: Some(8.0), ..ItemDef::new(0, shape).made_of(material).at(middle) },
                    [5, 2, 4],
                );
            }
        }
        doomed
    }
}
