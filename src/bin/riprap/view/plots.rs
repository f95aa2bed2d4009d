//! Plots what the gauges have measured.

use eframe::egui;
use egui_plot::{Legend, Line, Plot, PlotPoints};
use riprap::GaugeReading;

const MOST_LINES: usize = 8;
const POINTS: u16 = 400;

/// The last pulse of each gauge, in kPa over the wave's own time in ms.
pub fn gauges(ui: &mut egui::Ui, readings: &[GaugeReading]) {
    let pulses = Vec::from_iter(
        readings.iter().zip(1..).filter_map(|(own, number)| Some((number, *own.pulses.last()?))).take(MOST_LINES),
    );
    if pulses.is_empty() {
        return;
    }
    let end = pulses
        .iter()
        .fold(0.0, |end: f32, (_, pulse)| end.max(pulse.arrival + 5.0 * pulse.impulse / pulse.peak_overpressure));
    ui.label("Gauges: kPa over ms");
    Plot::new("gauges").height(140.0).legend(Legend::default()).allow_scroll(false).show(ui, |plot| {
        for (number, pulse) in pulses {
            let mut times = Vec::from_iter(
                (0..=POINTS).map(|index| end * f32::from(index) / f32::from(POINTS)).chain([pulse.arrival]),
            );
            times.sort_by(f32::total_cmp);
            let point = |time: f32| [1e3 * time, 1e-3 * pulse.overpressure_after(time - pulse.arrival)].map(f64::from);
            let name = format!("{number}: {:.1} kPa", 1e-3 * pulse.peak_overpressure);
            plot.line(Line::new(name, PlotPoints::from_iter(times.into_iter().map(point))));
        }
    });
}
