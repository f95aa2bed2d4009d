//! The scenes of other engines' own benchmarks, in their dimensions. They are plain bodies, which any engine can run.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fastrand::Rng;
use glam::{Quat, Vec3, vec3};

use super::side_of;
use crate::{
    model::{body::BodyDef, material::Material, settings::Settings, shape::Shape},
    scene::Scene,
};

const EARTH: f32 = 9.81;
const ROUNDED: f32 = 10.0;

fn made(density: f32, friction: f32) -> Material {
    Material { density, friction, ..Material::default() }
}

fn block(half_extents: Vec3, position: Vec3, material: Material) -> BodyDef {
    BodyDef::new(0, Shape::Box { half_extents }).at(position).made_of(material)
}

fn race(gravity: f32, ground: (f32, Material), bodies: impl IntoIterator<Item = BodyDef>) -> Scene {
    let ground = block(vec3(ground.0, 1.0, ground.0), Vec3::NEG_Y, ground.1).fixed();
    Scene {
        settings: Settings { gravity: Vec3::NEG_Y * gravity, sleep: false, ..Settings::default() },
        bodies: (0..).zip([ground].into_iter().chain(bodies)).map(|(id, body)| BodyDef { id, ..body }).collect(),
        ..Scene::default()
    }
}

fn lattice([across, up, along]: [u32; 3]) -> impl Iterator<Item = Vec3> {
    (0..across * up * along)
        .map(move |index| [index % across, index / across / along, index / across % along].map(|own| own as f32).into())
}

fn flat_pyramid(base: u32, foot: Vec3) -> impl Iterator<Item = BodyDef> {
    (0..base).flat_map(move |row| {
        let first = foot + vec3((1.0 - (base - row) as f32) / 2.0, row as f32 + 0.5, 0.0);
        lattice([base - row, 1, 1]).map(move |at| block(Vec3::splat(0.5), first + at, made(100.0, 0.6)))
    })
}

pub fn large_pyramid(_: u32) -> Scene {
    race(ROUNDED, (400.0, Material::default()), flat_pyramid(100, Vec3::ZERO))
}

pub fn many_pyramids(_: u32) -> Scene {
    let feet = lattice([14, 1, 14]).map(|at| (at - vec3(6.5, 0.0, 6.5)) * vec3(11.0, 0.0, 152.0 / 13.0));
    race(ROUNDED, (200.0, Material::default()), feet.flat_map(|foot| flat_pyramid(10, foot)))
}

pub fn jolt_pyramid(_: u32) -> Scene {
    let slippery = made(1000.0, 0.2);
    let layer = |level: u32| {
        let first = vec3(-14.0, 1.0, -14.0) + level as f32 * vec3(1.0, 2.5, 1.0);
        lattice([15 - level, 1, 15 - level]).map(move |at| block(Vec3::ONE, first + 2.0 * at, slippery))
    };
    race(EARTH, (50.0, slippery), (0..15).flat_map(layer))
}

pub fn rubble(count: u32) -> Scene {
    let (side, mut random) = (side_of(count.div_ceil(16)), Rng::with_seed(1));
    let corner = vec3(-0.55 * side as f32, 0.6, -0.55 * side as f32);
    let piece = |at: Vec3| {
        let [stray, size, axis] = [(); 3].map(|()| vec3(random.f32(), random.f32(), random.f32()));
        let body = block(0.15 + 0.15 * size, corner + 1.1 * at + 0.05 * stray.with_y(0.0), Material::default());
        BodyDef { rotation: Quat::from_axis_angle((axis - 0.5).normalize_or(Vec3::Y), PI * random.f32()), ..body }
    };
    race(EARTH, (side as f32 + 100.0, Material::default()), lattice([side, 16, side]).take(count as usize).map(piece))
}

/// Each is the hull of ten points on a Fibonacci spiral.
pub fn rocks(_: u32) -> Scene {
    let point = |index: u8| {
        let up = 0.9 - 0.2 * f32::from(index);
        Quat::from_rotation_y(-f32::from(index) * PI * (3.0 - 5_f32.sqrt())) * vec3((1.0 - up * up).sqrt(), up, 0.0)
    };
    let rock = Shape::hull(Vec::from_iter((0..10).map(|index| 1.5 * point(index))));
    let wall = |outward: Vec3| {
        let half = Vec3::splat(50.0) - 49.0 * outward.abs();
        block(half.with_y(8.0), (50.0 * outward).with_y(8.0), Material::default()).fixed()
    };
    let pen = [Vec3::NEG_X, Vec3::X, Vec3::NEG_Z, Vec3::Z].map(wall);
    let rocks = lattice([21, 24, 21]).map(|at| BodyDef::new(0, rock.clone()).at(4.0 * at + vec3(-40.0, 25.0, -40.0)));
    race(ROUNDED, (120.0, Material::default()), pen.into_iter().chain(rocks))
}

/// Forty courses, ten bricks thick at the foot and one at the top.
pub fn ring(_: u32) -> Scene {
    let material = made(1.0, 0.5);
    let circle = |(course, layer): (u16, u16)| {
        let radius = 80.25 + 0.52 * f32::from(layer);
        let count = (TAU * (radius - 0.25) / 1.02) as u16;
        (0..count).map(move |index| {
            let angle = TAU * (f32::from(index) + f32::from(course % 2) / 2.0) / f32::from(count);
            let position = vec3(radius * angle.cos(), 0.25 + 0.5 * f32::from(course), radius * angle.sin());
            let rotation = Quat::from_rotation_y(FRAC_PI_2 - angle);
            BodyDef { rotation, ..block(vec3(0.5, 0.25, 0.25), position, material) }
        })
    };
    let circles = (0..40).flat_map(|course| (0..10 - course / 4).map(move |layer| (course, layer)));
    race(ROUNDED, (400.0, material), circles.flat_map(circle))
}

pub fn struck_ring(size: u32) -> Scene {
    let mut scene = ring(size);
    let ball = BodyDef::new(scene.bodies.len() as u64, Shape::sphere(8.0)).made_of(made(10.0, 0.5));
    scene.bodies.push(ball.at([95.2, 8.0, 0.0]).moving([-30.0, 0.0, 0.0]));
    scene
}
