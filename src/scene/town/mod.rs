//! The harbour town, in which every system meets the others.
//!
//! The quay's edge runs along x at z = 0, with the sea towards +z. The town is made of districts, which are all laid out
//! alike and have the same things happen to them, each a little later than its neighbour.

mod buildings;
mod district;
mod land;
mod ship;

use glam::{Vec2, Vec3, vec3};

use self::district::District;
use super::{Camera, Entry, Scene, Stop};
use crate::model::{
    breaking::{Fracture, Fragments},
    item::{Effect, ItemKind},
    material::Material,
    settings::Settings,
    water::{WaterDef, Waves},
    weather::Wind,
};

/// In m.
const SEA_LEVEL: f32 = -1.2;
const QUAY_DEPTH: f32 = 11.0;
const PLOT_WIDTH: f32 = 11.0;
const PLOT_DEPTH: f32 = 10.0;
const STREET_WIDTH: f32 = 7.0;
/// The plots along one row of a district, of which it has two.
const PLOTS: u8 = 5;
const DISTRICT_SIZE: Vec2 = Vec2::new(PLOTS as f32 * PLOT_WIDTH + STREET_WIDTH, 2.0 * (PLOT_DEPTH + STREET_WIDTH));
/// Steps between the same event in one district and in the next.
const DELAY: u64 = 45;

/// A scene in the making.
struct Town {
    scene: Scene,
    last_id: u64,
    random: fastrand::Rng,
}

impl Town {
    /// The first of `count` new ids.
    fn ids(&mut self, count: u64) -> u64 {
        self.last_id += count;
        self.last_id + 1 - count
    }

    fn at(&mut self, step: u64, entry: Entry) {
        self.scene.timeline.push(Entry { step, ..entry });
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }
}

fn materials() -> [(&'static str, Material); 8] {
    let like = |name: &str| Material::built_in()[name];
    let hollow = |density, color| Material {
        density,
        color,
        rolling_resistance: 0.08,
        linear_damping: 0.2,
        angular_damping: 0.2,
        ..Material::default()
    };
    let fracture = Some(Fracture { toughness: 90e3, into: Fragments::Chunks, smallest: 0.8 });
    [
        ("grass", Material { color: [104, 134, 70], ..like("soil") }),
        ("paving", Material { color: [166, 158, 144], ..like("stone") }),
        ("foliage", Material { color: [54, 98, 52], ..like("soil") }),
        ("roof_tiles", Material { density: 110.0, friction: 0.8, fracture, soaking: None, ..like("wood") }),
        ("wood_crate", hollow(250.0, [206, 170, 104])),
        ("steel_drum", hollow(400.0, [190, 84, 40])),
        ("cabin", hollow(120.0, [232, 230, 220])),
        ("china", Material { density: 2300.0, color: [236, 238, 244], ..Material::default() }),
    ]
}

/// It opens on the whole town, visits what happens in the first district, and draws back again.
fn tour(width: f32) -> (Camera, Vec<Stop>) {
    let far = (width / DISTRICT_SIZE.x).powf(0.8);
    let view = |eye: [f32; 3], target: [f32; 3]| Camera { eye: eye.into(), target: target.into() };
    let whole = |eye: Vec3| Camera { eye: eye * far, target: vec3(0.0, 2.0, -12.0 * far) };
    let stops = [
        (110, view([-42.0, 12.0, -19.0], [-10.0, 2.5, -24.0])),
        (230, view([-38.0, 17.0, -13.0], [-8.0, 2.0, -24.0])),
        (320, view([-7.0, 11.0, 20.0], [11.0, 6.0, -15.0])),
        (510, view([0.0, 10.0, 21.0], [11.0, 3.5, -14.0])),
        (590, view([5.0, 7.0, 26.0], [-7.0, 0.0, 3.0])),
        (770, view([9.0, 8.0, 25.0], [-7.0, 0.0, 1.0])),
        (900, view([24.0, 7.0, 13.0], [3.0, 1.0, -6.0])),
        (1080, view([34.0, 9.0, 14.0], [12.0, 1.0, -7.0])),
        (1320, whole(vec3(30.0, 24.0, 40.0))),
    ];
    (whole(vec3(-28.0, 17.0, 42.0)), stops.map(|(step, camera)| Stop { step, camera }).into())
}

impl Scene {
    /// The name of the default built-in scene, which is [`harbour_town`](Self::harbour_town) at its usual size.
    pub const TOWN: &str = "harbour_town";
    /// That size: the elements and items of one district.
    pub const TOWN_PIECES: u32 = 3300;

    /// A harbour town of about that many elements and items, in which every system is at work. It grows by whole
    /// districts, and below half of one is a hamlet of two buildings.
    pub fn harbour_town(pieces: u32) -> Self {
        let count = (pieces as f32 / Self::TOWN_PIECES as f32).round().max(1.0) as u32;
        let across = (count as f32).sqrt().round() as u32;
        let (camera, tour) = tour(across as f32 * DISTRICT_SIZE.x);
        let waves = Waves { height: 0.25, length: 9.0, direction: Vec2::new(0.5, -1.0), ..Waves::default() };
        let sea = WaterDef { density: 1025.0, waves, ..WaterDef::at_level(SEA_LEVEL) };
        let fragile = ItemKind { effect: Some(Effect::Shatter), ..ItemKind::default() };
        let scene = Self {
            description: "A gas main blows, a warehouse falls and a ship breaks up. Join in with any tool.".to_owned(),
            camera: Some(camera),
            tour,
            settings: Settings {
                pile_delay: 1.0,
                wave_budget: 250_000 * count.min(8),
                dust_budget: 2500 * count.min(40),
                ..Settings::default()
            },
            materials: materials().map(|(name, material)| (name.into(), material)).into(),
            item_kinds: [("crockery".into(), fragile)].into(),
            wind: Wind { velocity: vec3(5.0, 0.0, 1.5), gusts: 0.5, swirl: 0.4 },
            water: Some(sea),
            ..Self::default()
        };
        let mut town = Town { scene, last_id: 0, random: fastrand::Rng::with_seed(7) };
        town.lay_land(across, count.div_ceil(across));
        for index in 0..count {
            // Columns go outward from the middle, to either side in turn.
            let (row, column) = (index / across, index % across);
            let side = column.div_ceil(2) as f32 * if column.is_multiple_of(2) { -1.0 } else { 1.0 };
            town.settle(District {
                front: vec3(side * DISTRICT_SIZE.x, 0.0, -QUAY_DEPTH - row as f32 * DISTRICT_SIZE.y),
                delay: u64::from(column + 2 * row) * DELAY,
                has_quay: row == 0,
                is_hamlet: 2 * pieces < Self::TOWN_PIECES,
            });
        }
        town.scene
    }
}
