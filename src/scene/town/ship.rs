//! A laden wooden ship, which its engine and ballast sink once it is holed.

use glam::{Vec3, vec3};

use super::{SEA_LEVEL, Town};
use crate::model::{
    body::BodyDef,
    shape::Shape,
    structure::{ElementDef, StructureDef},
    water::CompartmentDef,
};

const KEEL: [u8; 3] = [120, 42, 36];
const TOPSIDES: [u8; 3] = [40, 62, 92];
const DECK: [u8; 3] = [196, 160, 110];
/// Over the middle of the hull, in m: the deck, and the sea when it lies laden.
const DECK_HEIGHT: f32 = 1.12;
const WATERLINE: f32 = -0.5;

/// Half extents, position and paint. The hull is 12 m long and 4 m wide, with its bow towards +x.
fn planks() -> Vec<(Vec3, Vec3, [u8; 3])> {
    let mut all = vec![
        (vec3(1.05, 0.05, 1.35), vec3(-4.8, 2.57, 0.0), KEEL),
        (vec3(0.12, 2.2, 0.12), vec3(4.6, DECK_HEIGHT + 2.2, 0.0), DECK),
    ];
    for x in [-5.0, -3.0, -1.0, 1.0, 3.0, 5.0] {
        for z in [-1.5, -0.5, 0.5, 1.5] {
            all.extend([(vec3(1.0, 0.1, 0.5), vec3(x, -0.9, z), KEEL), (vec3(1.0, 0.06, 0.5), vec3(x, 1.06, z), DECK)]);
        }
        for z in [-1.9, 1.9] {
            all.extend(
                [(-0.35, KEEL), (0.55, TOPSIDES)].map(|(y, paint)| (vec3(1.0, 0.45, 0.1), vec3(x, y, z), paint)),
            );
        }
    }
    for x in [-5.9, -2.0, 2.0, 5.9] {
        all.extend([-0.9, 0.9].map(|z| (vec3(0.1, 0.9, 0.9), vec3(x, 0.1, z), TOPSIDES)));
    }
    all
}

impl Town {
    /// `berth` is on the quay's level, over the ship's middle.
    pub(super) fn moor_ship(&mut self, berth: Vec3) {
        let (id, middle) = (self.ids(1), berth.with_y(SEA_LEVEL - WATERLINE));
        let painted = |def: ElementDef, paint| ElementDef { color: Some(paint), ..def.made_of("wood") };
        let stem = [-1.0, DECK_HEIGHT].map(|y| [vec3(6.0, y, -2.0), vec3(6.0, y, 2.0), vec3(7.9 + 0.7 * y, y, 0.0)]);
        let fittings = [
            painted(ElementDef::hull(0, stem.as_flattened(), Vec3::ZERO), TOPSIDES),
            ElementDef::cuboid(0, [0.9, 0.7, 1.2], [-4.8, DECK_HEIGHT + 0.7, 0.0]).made_of("cabin"),
            ElementDef::cuboid(0, [0.5, 0.35, 0.5], [-4.0, -0.45, 0.0]).made_of("steel"),
            ElementDef::cuboid(0, [0.5, 0.25, 0.5], [1.0, -0.55, 0.0]).made_of("steel"),
            ElementDef::cuboid(0, [0.5, 0.25, 0.5], [4.0, -0.55, 0.0]).made_of("steel"),
        ];
        let hull = planks().into_iter().map(|(half, at, paint)| painted(ElementDef::cuboid(0, half, at), paint));
        let ship = StructureDef::new(id, hull.chain(fittings).map(|element| ElementDef { id: self.ids(1), ..element }));
        self.scene.structures.push(ship.at(middle));
        for (x, half_length) in [(-3.95, 1.85), (0.0, 1.9), (3.95, 1.85)] {
            let hold = CompartmentDef::new(self.ids(1), id, Shape::cuboid(half_length, 0.9, 1.8), [x, 0.1, 0.0]);
            self.scene.compartments.push(hold);
        }
        for (x, z) in [-2.6, -1.6, 0.4, 1.4].into_iter().flat_map(|x| [(x, -1.0), (x, 1.0)]) {
            self.stand_freight(middle + vec3(x, DECK_HEIGHT, z), x < 0.0);
        }
    }

    /// A crate, or else a drum.
    pub(super) fn stand_freight(&mut self, foot: Vec3, is_crate: bool) {
        let (shape, material) = if is_crate {
            (Shape::cuboid(0.4, 0.4, 0.4), "wood_crate")
        } else {
            (Shape::cylinder(0.3, 0.4), "steel_drum")
        };
        let body = BodyDef::new(self.ids(1), shape).made_of(material).at(foot + Vec3::Y * 0.4);
        self.scene.bodies.push(body);
    }
}
