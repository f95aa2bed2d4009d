//! Lays the figures out for a terminal.

use riprap::Gpu;

use super::measure::{Measurement, Spread};

pub fn heading(gpu: &Gpu) -> String {
    format!("{}\nTimes are ms a step: median, then 99th percentile.\n", gpu.description())
}

fn row(label: &str, time: Spread) -> String {
    format!("  {label:<26}{:>9.3}{:>9.3}\n", time.median, time.p99)
}

pub fn rows(result: &Measurement) -> String {
    let title = format!(
        "\n{}: {} bodies, {} elements, {} items, {} awake, {} pairs, {} contacts in {} colours\n",
        result.scene,
        result.bodies,
        result.elements,
        result.items,
        result.awake_bodies,
        result.pairs,
        result.contacts,
        result.colours
    );
    let stages = result.gpu_ms.as_ref().map_or_else(
        || format!("  {:<26}{:>18}\n", "gpu", "unavailable"),
        |stages| stages.iter().map(|stage| row(&format!("gpu {}", stage.name), stage.ms)).collect(),
    );
    let totals = format!(
        "  {} dispatches, {:.1} MiB, {} bytes a body, element or item, deepest overlap {:.1} mm, loaded in {:.0} ms\n",
        result.most_dispatches,
        result.memory_bytes as f64 / f64::from(1 << 20),
        result.memory_bytes / result.bodies.max(result.elements).max(result.items).max(1) as u64,
        result.deepest_overlap_mm,
        result.load_ms
    );
    let first_break =
        result.first_break.map_or(String::new(), |step| format!("  the first bond broke in step {step}\n"));
    let cells = Some(result.cell_updates_per_second / 1e6).filter(|&rate| rate > 0.0);
    let cells = cells.map_or(String::new(), |rate| format!("  {rate:.1} million cell updates a second\n"));
    let quarters = result
        .quarters
        .iter()
        .map(|own| format!("{:.2} ms, {:.1} MiB", own.mean_wall_ms, own.memory_bytes as f64 / f64::from(1 << 20)));
    let means = format!("  mean {:.3} ms; by quarter {}\n", result.mean_wall_ms, Vec::from_iter(quarters).join("; "));
    [title, row("wall", result.wall_ms), row("cpu", result.cpu_ms), stages, means, totals, first_break, cells].concat()
}
