//! The ground of the town: sea bed, quay, streets, hills and trees.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::{DISTRICT_SIZE, PLOT_DEPTH, QUAY_DEPTH, STREET_WIDTH, Town};
use crate::model::{
    body::BodyDef,
    heightfield::Heightfield,
    shape::{ColliderDef, Shape},
};

/// How far land and sea bed go, and how deep that lies, in m.
const REACH: f32 = 4000.0;
const SEA_BED: f32 = -6.0;
const HILL_CELL: f32 = 12.0;
const HILL_SAMPLES: [u32; 2] = [101, 31];
const TREES: u32 = 70;

/// From the middle of the hills. They rise from just under the plain.
fn hill_height(x: f32, z: f32) -> f32 {
    let [across, along] = [(x, 0), (z, 1)].map(|(at, axis)| 2.0 * at / (HILL_CELL * (HILL_SAMPLES[axis] - 1) as f32));
    let rolling = 30.0 + 13.0 * (0.017 * x + 1.0).sin() + 7.0 * (0.043 * x + 0.03 * z).sin();
    rolling * (1.0 - across.powi(6)) * (1.0 - along * along).powi(2) - 0.5
}

fn fir(height: f32) -> Shape {
    let cone = |foot: f32, radius: f32, tip: f32| {
        let rim =
            (0..7_u8).map(|corner| Quat::from_rotation_y(TAU * f32::from(corner) / 7.0) * vec3(radius, foot, 0.0));
        ColliderDef::new(
            Shape::hull(Vec::from_iter(rim.chain([Vec3::Y * tip]).map(|point| point * height))),
            Vec3::ZERO,
        )
    };
    let trunk = ColliderDef::new(Shape::cylinder(0.035 * height, 0.25 * height), Vec3::ZERO);
    Shape::compound([
        ColliderDef { material: Some("wood".into()), ..trunk },
        cone(0.18, 0.27, 0.75),
        cone(0.5, 0.19, 1.0),
    ])
}

impl Town {
    fn fix(&mut self, shape: Shape, position: Vec3, material: &str) {
        let body = BodyDef::new(self.ids(1), shape).at(position).fixed().made_of(material);
        self.scene.bodies.push(body);
    }

    /// A strip along x from `near` inland. Returns where it ends.
    fn lay_strip(&mut self, near: f32, depth: f32, material: &str) -> f32 {
        let shape = Shape::cuboid(REACH, -SEA_BED / 2.0, depth / 2.0);
        self.fix(shape, vec3(0.0, SEA_BED / 2.0, near - depth / 2.0), material);
        near - depth
    }

    /// For that many districts along the quay, and inland.
    pub(super) fn lay_land(&mut self, across: u32, inland: u32) {
        self.fix(Shape::cuboid(REACH, 1.0, REACH), Vec3::Y * (SEA_BED - 1.0), "sand");
        let mut edge = self.lay_strip(0.0, QUAY_DEPTH, "paving");
        for _ in 0..2 * inland {
            edge = self.lay_strip(edge, PLOT_DEPTH, "grass");
            edge = self.lay_strip(edge, STREET_WIDTH, "asphalt");
        }
        self.lay_strip(edge, REACH + edge, "grass");

        let middle = Vec3::Z * (edge - 10.0 - HILL_CELL * (HILL_SAMPLES[1] - 1) as f32 / 2.0);
        self.fix(Shape::heightfield(Heightfield::from_fn(HILL_SAMPLES, HILL_CELL, hill_height)), middle, "grass");
        for _ in 0..TREES {
            let x = (self.random.f32() - 0.5) * (across as f32 * DISTRICT_SIZE.x + 130.0);
            let z = edge - 4.0 - 60.0 * self.random.f32().powi(2);
            let height = self.pick(&[7.0, 9.0, 12.0]);
            self.fix(fir(height), vec3(x, hill_height(x, z - middle.z).max(0.0), z), "foliage");
        }
    }
}
