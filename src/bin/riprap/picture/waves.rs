//! Shows blasts: their fronts, their zones, a slice of their pressure, and the gauges.

use std::f32::consts::TAU;

use riprap::{
    BlastState, Exposure, Pending, Result, Subject, TNT_ENERGY, World,
    glam::{Quat, Vec3},
};

use super::marks::{Mark, Tint, heat};

/// In m for a kilogram of TNT: the radius of the fireball, and how far the front can be seen.
const FIREBALL: f32 = 1.7;
const VISIBLE_RANGE: f32 = 22.0;
const RING_DASHES: u16 = 96;
/// Tiles along each side of the slice.
const SLICE_SIDE: u16 = 80;
/// The pressures, in Pa, at the two ends of the slice's colours.
const SLICE_RANGE: [f32; 2] = [300.0, 100_000.0];
const SUCTION: Tint = [120, 70, 170, 255];

/// Keeps the slice up to date, without waiting for the GPU.
#[derive(Default)]
pub struct WaveMarks {
    slice: Vec<Mark>,
    /// The step that it was last asked for at, and the points and tile width of a slice that is on its way.
    step: Option<u64>,
    asked: Option<(Vec<Vec3>, f32, Pending<Vec<Exposure>>)>,
}

/// Each live blast's fireball and front, which fade as it spreads.
pub fn shells(world: &World) -> Vec<Mark> {
    let of_blast = |blast: BlastState| {
        let by_radius = blast.def.radius.unwrap_or(0.0) / (0.5 * VISIBLE_RANGE);
        let scale = blast.def.energy.map_or(by_radius, |energy| (energy / TNT_ENERGY).cbrt());
        let left = (1.0 - blast.front / (VISIBLE_RANGE * scale)).max(0.0);
        let shell = |radius: f32, [red, green, blue]: [u8; 3], opacity: f32| {
            let tint = [red, green, blue, (255.0 * opacity) as u8];
            (opacity > 0.0).then(|| Mark::in_world(blast.def.position, Quat::IDENTITY, Vec3::splat(radius), tint))
        };
        let fire = FIREBALL * scale * (blast.front / (2.0 * FIREBALL * scale)).tanh();
        [shell(fire, [250, 110, 20], 1.6 * left - 0.6), shell(blast.front, [255; 3], 0.7 * left)]
    };
    world.blasts().filter(|blast| blast.is_live).flat_map(of_blast).flatten().collect()
}

fn zone_rings(blast: &BlastState) -> impl Iterator<Item = Mark> {
    let ring = move |(radius, zone): (f32, u8)| {
        (0..RING_DASHES).map(move |dash| {
            let turn = Quat::from_rotation_y(TAU * f32::from(dash) / f32::from(RING_DASHES));
            let width = 0.003 * blast.def.radius.unwrap_or(0.0);
            let half = Vec3::new(width, width, 2.0 * radius / f32::from(RING_DASHES));
            Mark::in_world(blast.def.position + turn * Vec3::X * radius, turn, half, heat(1.0 - f32::from(zone) / 4.0))
        })
    };
    blast
        .def
        .radius
        .into_iter()
        .flat_map(|radius| blast.def.rule.edges.map(|edge| edge * radius))
        .zip(0..)
        .flat_map(ring)
}

fn tile(point: Vec3, width: f32, pressure: f32) -> Option<Mark> {
    let tint =
        if pressure < 0.0 { SUCTION } else { heat((pressure / SLICE_RANGE[0]).log(SLICE_RANGE[1] / SLICE_RANGE[0])) };
    let half = width * Vec3::new(0.5, 0.01, 0.5);
    (pressure.abs() >= SLICE_RANGE[0]).then(|| Mark::in_world(point, Quat::IDENTITY, half, tint))
}

impl WaveMarks {
    pub fn is_busy(&self) -> bool {
        self.asked.is_some()
    }

    /// The slice is level, through the youngest blast. With `wait`, it is that of the world as it is now.
    pub fn update(&mut self, world: &mut World, with_slice: bool, wait: bool) -> Result<Vec<Mark>> {
        let blasts = Vec::from_iter(world.blasts());
        match blasts.iter().filter(|blast| blast.is_live && with_slice).min_by(|a, b| a.time.total_cmp(&b.time)) {
            Some(youngest) => self.update_slice(world, youngest, wait)?,
            None => *self = Self::default(),
        }
        let gauge = |position| Mark::in_world(position, Quat::IDENTITY, Vec3::splat(0.1), [255, 0, 200, 255]);
        let mut marks = self.slice.clone();
        marks.extend(blasts.iter().filter(|blast| blast.is_live || with_slice).flat_map(zone_rings));
        marks.extend(world.gauges().into_iter().map(|reading| gauge(reading.position)));
        Ok(marks)
    }

    fn update_slice(&mut self, world: &mut World, blast: &BlastState, wait: bool) -> Result<()> {
        if !self.is_busy() && self.step.replace(world.step_count()) != self.step {
            let width = 2.0 * blast.grid_radius.unwrap_or(1.1 * blast.front) / f32::from(SLICE_SIDE);
            let along = |index: u16| (f32::from(index) + 0.5 - f32::from(SLICE_SIDE / 2)) * width;
            let at = |index: u16| {
                blast.def.position + Vec3::new(along(index % SLICE_SIDE), 0.1 * width, along(index / SLICE_SIDE))
            };
            let points = Vec::from_iter((0..SLICE_SIDE * SLICE_SIDE).map(at));
            let pending = world.read_exposures(&Vec::from_iter(points.iter().copied().map(Subject::Point)))?;
            self.asked = Some((points, width, pending));
        }
        if let Some((points, width, pending)) = &self.asked
            && let Some(exposures) = if wait { Some(world.wait_blocking(pending)?) } else { pending.take() }
        {
            self.slice = points
                .iter()
                .zip(exposures)
                .filter_map(|(&point, own)| tile(point, *width, own.overpressure))
                .collect();
            self.asked = None;
        }
        Ok(())
    }
}
