//! Shows blasts: their fronts, their zones, a slice of their pressure, and the gauges.

use std::f32::consts::{PI, TAU};

use riprap::{
    BlastState, Exposure, Pending, Result, Subject, World,
    glam::{Quat, Vec3},
};

use super::overlay::{Mark, Tint, heat};

const FRONT_DOTS: u16 = 900;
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

/// Dots, evenly spread on a Fibonacci spiral.
fn front(blast: &BlastState) -> impl Iterator<Item = Mark> {
    (0..FRONT_DOTS).map(f32::from).map(|index| {
        let up = 1.0 - (2.0 * index + 1.0) / f32::from(FRONT_DOTS);
        let way = Quat::from_rotation_y(index * PI * (3.0 - 5_f32.sqrt())) * Vec3::new((1.0 - up * up).sqrt(), up, 0.0);
        Mark::in_world(
            blast.def.position + way * blast.front,
            Quat::IDENTITY,
            Vec3::splat(0.004 * blast.front + 0.02),
            [255, 250, 235, 255],
        )
    })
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
        marks.extend(blasts.iter().filter(|blast| blast.is_live && !with_slice).flat_map(front));
        marks.extend(blasts.iter().flat_map(zone_rings));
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
