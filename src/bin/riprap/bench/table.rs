//! Lays the figures out for a terminal.

use super::results::{Chores, Measurement, Quality, Results, Spread, StageTime, mebibytes};
use crate::floor::Floor;

pub const STAGE_KEY: &str = "Beside a stage stand what its dispatches would cost if they did nothing, and the bytes for each \
    awake body that could have been copied in the rest of its time.";

pub fn adapter_lines(results: &Results) -> Vec<String> {
    let Floor { gigabytes_per_second, dispatch_microseconds } = results.floor;
    let floor =
        format!("It copies {gigabytes_per_second:.1} GB/s, and an empty dispatch takes {dispatch_microseconds:.1} µs.");
    let launches = results.launches.iter().map(|own| {
        let (scene, cold, warm) = (&own.scene, own.cold_seconds, own.warm_seconds);
        format!("The first step of {scene} ends {cold:.1} s after launch with a cold shader cache, and {warm:.1} s with a warm one.")
    });
    [results.adapter.clone(), floor].into_iter().chain(launches).collect()
}

pub fn heading(results: &Results) -> String {
    format!(
        "{}\nTimes are ms a step: median, 99th percentile, worst.\n{STAGE_KEY}\n",
        adapter_lines(results).join("\n")
    )
}

fn row(label: &str, time: Spread) -> String {
    format!("  {label:<26}{:>9.3}{:>9.3}{:>9.3}", time.median, time.p99, time.worst)
}

pub fn counts(result: &Measurement) -> String {
    let Measurement { bodies, elements, items, awake_bodies, pairs, contacts, colours, .. } = result;
    format!(
        "{bodies} bodies, {elements} elements, {items} items, {awake_bodies} awake, {pairs} pairs, {contacts} contacts in {colours} colours"
    )
}

pub fn quarters(result: &Measurement) -> String {
    let quarters = result.quarters.iter().map(|own| {
        let host = own.host_bytes.map_or(String::new(), |bytes| format!(" (host {:.0})", mebibytes(bytes)));
        format!("{:.2} ms, {:.1} MiB{host}", own.mean_wall_ms, mebibytes(own.memory_bytes))
    });
    format!("mean {:.3} ms; by quarter {}", result.mean_wall_ms, Vec::from_iter(quarters).join("; "))
}

pub fn rows(result: &Measurement, floor: Floor) -> String {
    let stage = |stage: &StageTime| {
        let (time, copies) = (row(&format!("gpu {}", stage.name), stage.ms), stage.copies(floor, result.awake_bodies));
        format!("{time}   floor{:>7.3}{copies:>9.0} B", stage.floor_ms(floor))
    };
    let Chores { load_ms, read_back_ms, save_ms, frame_ms } = result.chores;
    let Quality { deepest_overlap_mm, drift_mm, bodies_lost } = result.quality;
    let (memory, each) = (mebibytes(result.memory_bytes), result.bytes_per_thing());
    let mut lines = vec![
        format!("\n{}: {}", result.label(), counts(result)),
        row("wall", result.wall_ms),
        row("cpu", result.cpu_ms),
    ];
    match &result.gpu_ms {
        Some(stages) => lines.extend(stages.iter().map(stage)),
        None => lines.push(format!("  {:<26}{:>18}", "gpu", "unavailable")),
    }
    lines.extend([
        format!("  {}", quarters(result)),
        format!("  {} dispatches, {memory:.1} MiB, {each} bytes a body, element or item", result.most_dispatches),
        format!("  load {load_ms:.1} ms, read-back {read_back_ms:.1}, save {save_ms:.1}, viewer frame {frame_ms:.1}"),
        format!("  deepest overlap {deepest_overlap_mm:.1} mm, mean drift {drift_mm:.1} mm, {bodies_lost} bodies lost"),
    ]);
    lines.extend(result.first_break.map(|step| format!("  the first bond broke in step {step}")));
    let cells = Some(result.cell_updates_per_second / 1e6).filter(|&rate| rate > 0.0);
    lines.extend(cells.map(|rate| format!("  {rate:.1} million cell updates a second")));
    lines.join("\n") + "\n"
}

pub fn speed_up([old, new]: [&Measurement; 2]) -> f64 {
    old.mean_wall_ms / new.mean_wall_ms
}

pub fn verdict(old: &Results, new: &Results) -> String {
    let logs = Vec::from_iter(old.paired(new).map(|pair| speed_up(pair).ln()));
    let (count, mean) = (logs.len(), (logs.iter().sum::<f64>() / logs.len() as f64).exp());
    match count {
        0 => "The two have no case in common, with the same size, steps, warm-up and timing.".to_owned(),
        _ => format!(
            "Over the {count} cases that both ran alike, the new one is {mean:.2} times as fast, as a geometric mean."
        ),
    }
}

pub const COMPARED: [&str; 8] = ["case", "old mean", "new mean", "speed-up", "worst ms", "MiB", "overlap mm", "lost"];

/// In the order of [`COMPARED`].
pub fn compared(pair @ [old, new]: [&Measurement; 2]) -> [String; 8] {
    let both =
        |figure: fn(&Measurement) -> f64, places: usize| format!("{:.places$} → {:.places$}", figure(old), figure(new));
    [
        new.label(),
        format!("{:.3}", old.mean_wall_ms),
        format!("{:.3}", new.mean_wall_ms),
        format!("{:.2}", speed_up(pair)),
        both(|own| own.wall_ms.worst, 1),
        both(|own| mebibytes(own.memory_bytes), 1),
        both(|own| own.quality.deepest_overlap_mm.into(), 1),
        both(|own| own.quality.bodies_lost as f64, 0),
    ]
}

pub fn comparison(old: &Results, new: &Results) -> String {
    let line = |[case, old, new, ratio, worst, memory, overlap, lost]: [String; 8]| {
        format!("{case:<24}{old:>10}{new:>10}{ratio:>10}{worst:>18}{memory:>18}{overlap:>16}{lost:>10}\n")
    };
    let lines = [COMPARED.map(str::to_owned)].into_iter().chain(old.paired(new).map(compared)).map(line);
    format!("old: {}\nnew: {}\n{}{}\n", old.adapter, new.adapter, String::from_iter(lines), verdict(old, new))
}
