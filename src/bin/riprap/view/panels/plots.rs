//! Plots the cost and counts of recent steps, and what the gauges have measured.

use std::collections::{BTreeSet, VecDeque};

use eframe::egui;
use egui_plot::{Line, Plot, PlotPoints, PlotUi};
use riprap::{GaugeReading, Stats};

use crate::view::viewer::Viewer;

const COLORS: [[u8; 3]; 8] = [
    [90, 160, 255],
    [255, 160, 70],
    [110, 205, 110],
    [240, 100, 100],
    [190, 140, 240],
    [90, 210, 210],
    [230, 210, 90],
    [240, 150, 200],
];
const POINTS: u16 = 400;

/// A name, and points.
type Series = (String, Vec<[f64; 2]>);

/// Under it stands a key, which would hide a plot so small.
fn plot(ui: &mut egui::Ui, title: &str, lines: impl IntoIterator<Item = Series>) {
    let lines = Vec::from_iter(lines.into_iter().zip(COLORS.map(|[r, g, b]| egui::Color32::from_rgb(r, g, b))));
    let draw = |plot: &mut PlotUi| {
        for ((name, points), color) in &lines {
            plot.line(Line::new(name, PlotPoints::from(points.clone())).color(*color));
        }
    };
    ui.separator();
    ui.strong(title);
    Plot::new(title).height(100.0).include_y(0.0).allow_scroll(false).show(ui, draw);
    ui.horizontal_wrapped(|ui| {
        for ((name, _), color) in &lines {
            ui.add(egui::Label::new(egui::RichText::new(name).color(*color)).extend());
        }
    });
}

fn series(samples: &VecDeque<Stats>, name: &str, value: impl Fn(&Stats) -> f64) -> Series {
    let points = Vec::from_iter(samples.iter().map(|stats| [stats.step as f64, value(stats)]));
    let last = points.last().map_or(0.0, |point| point[1]);
    (format!("{name} {last:.*}", if last.fract() == 0.0 { 0 } else { 2 }), points)
}

pub fn show(ui: &mut egui::Ui, viewer: &Viewer) {
    let (world, samples) = (&viewer.playback.stage.world, &viewer.playback.samples);
    let piled = world.piled().iter().map(|own| own.milligrams).sum::<u64>() as f64 / 1e6;
    let rows = [
        ("Bodies", world.body_count().to_string()),
        ("Elements", world.element_count().to_string()),
        ("Items", format!("{} ({} cubes)", world.item_count(), world.cubes().count())),
        ("In piles", format!("{piled:.0} kg")),
        ("Dispatches", world.stats().dispatches.to_string()),
    ];
    super::table(ui, "counts", &rows);
    stages(ui, samples);
    let counts = [
        series(samples, "awake bodies", |stats| stats.awake_bodies.into()),
        series(samples, "awake contacts", |stats| stats.awake_contacts.into()),
        series(samples, "contacts", |stats| stats.contacts.into()),
    ];
    plot(ui, "Counts", counts);
    plot(ui, "GPU memory, MiB", [series(samples, "buffers", |stats| stats.memory as f64 / f64::from(1 << 20))]);
    gauges(ui, &world.gauges());
    ui.separator();
    ui.weak(world.gpu().description());
}

/// The whole step, and those stages that have cost most.
fn stages(ui: &mut egui::Ui, samples: &VecDeque<Stats>) {
    let names = BTreeSet::from_iter(samples.iter().flat_map(|stats| stats.gpu_times.iter().map(|own| own.name)));
    if names.is_empty() {
        ui.label(if samples.is_empty() { "GPU time: no step yet" } else { "GPU time: unavailable" });
        return;
    }
    let ms = |stats: &Stats, wanted: Option<&str>| -> f64 {
        let times = stats.gpu_times.iter().filter(|own| wanted.is_none_or(|wanted| wanted == own.name));
        times.fold(0.0, |sum, own| sum + own.time.as_secs_f64() * 1e3)
    };
    let mut lines = Vec::from_iter(names.into_iter().map(|name| series(samples, name, |stats| ms(stats, Some(name)))));
    lines.push(series(samples, "step", |stats| ms(stats, None)));
    lines.sort_by_cached_key(|(_, points)| {
        std::cmp::Reverse(points.iter().map(|point| point[1]).sum::<f64>().to_bits())
    });
    plot(ui, "GPU time by stage, ms", lines);
}

/// The last pulse of each gauge, over the wave's own time.
fn gauges(ui: &mut egui::Ui, readings: &[GaugeReading]) {
    let reached = readings.iter().zip(1..).filter_map(|(own, number)| Some((number, *own.pulses.last()?)));
    let pulses = Vec::from_iter(reached.take(COLORS.len()));
    let ends = pulses.iter().map(|(_, pulse)| pulse.arrival + 5.0 * pulse.impulse / pulse.peak_overpressure);
    let Some(end) = ends.reduce(f32::max) else { return };
    let line = |(number, pulse): (u32, riprap::Pulse)| {
        let even = (0..=POINTS).map(|index| end * f32::from(index) / f32::from(POINTS));
        let mut times = Vec::from_iter(even.chain([pulse.arrival]));
        times.sort_by(f32::total_cmp);
        let point = |time: f32| [1e3 * time, 1e-3 * pulse.overpressure_after(time - pulse.arrival)].map(f64::from);
        (format!("{number}: {:.1} kPa", 1e-3 * pulse.peak_overpressure), times.into_iter().map(point).collect())
    };
    plot(ui, "Gauges, kPa over ms", pulses.into_iter().map(line));
}
