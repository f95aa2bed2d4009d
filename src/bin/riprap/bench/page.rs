//! Lays the figures out as a page that needs no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{
    results::{Chores, Measurement, Quality, Results, mebibytes},
    table,
};
use crate::floor::Floor;

/// In pixels: a plot's width and height, the room for its labels, and the longest bar.
const PLOT: [f64; 2] = [170.0, 110.0];
const MARGIN: f64 = 34.0;
const BAR: f64 = 260.0;

fn page(title: &str, contents: Markup) -> String {
    let style = PreEscaped(include_str!("page.css"));
    let head = html! { meta charset="utf-8"; meta name="viewport" content="width=device-width"; title { (title) } style { (style) } };
    html! { (DOCTYPE) html lang="en" { head { (head) } body { h1 { (title) } (contents) } } }.into_string()
}

/// The powers of ten around some values.
fn decades(values: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
    let lowest = values.clone().fold(f64::MAX, f64::min).log10().floor();
    [lowest, values.fold(0.0, f64::max).log10().ceil().max(lowest + 1.0)]
}

/// Time over size, both on logarithmic scales.
fn growth(cases: &[Measurement]) -> Markup {
    let size = |case: &Measurement| f64::from(case.size.unwrap_or(1));
    let [across, up] = [
        decades(cases.iter().map(size)),
        decades(cases.iter().flat_map(|case| [case.wall_ms.median, case.wall_ms.worst])),
    ];
    let x = |value: f64| (MARGIN + PLOT[0] * (value.log10() - across[0]) / (across[1] - across[0])).round();
    let y = |value: f64| (6.0 + PLOT[1] * (up[1] - value.log10()) / (up[1] - up[0])).round();
    let ticks = |[first, last]: [f64; 2]| (first as i32..=last as i32).map(|power| 10_f64.powi(power));
    let line = |time: fn(&Measurement) -> f64| {
        String::from_iter(cases.iter().map(|case| format!("{},{} ", x(size(case)), y(time(case)))))
    };
    html! { figure {
        figcaption { (cases[0].scene) }
        svg width=(PLOT[0] + 1.5 * MARGIN) height=(PLOT[1] + 24.0) {
            @for tick in ticks(up) {
                line x1=(MARGIN) x2=(MARGIN + PLOT[0]) y1=(y(tick)) y2=(y(tick)) {}
                text x=(MARGIN - 5.0) y=(y(tick) + 3.0) text-anchor="end" { (tick) }
            }
            @for tick in ticks(across) { text x=(x(tick)) y=(PLOT[1] + 20.0) text-anchor="middle" { (tick) } }
            polyline.worst points=(line(|case| case.wall_ms.worst)) {}
            polyline points=(line(|case| case.wall_ms.median)) {}
            @for case in cases { circle cx=(x(size(case))) cy=(y(case.wall_ms.median)) r="2.5" {} }
        }
    } }
}

/// Both are shares of the longest.
fn bar(share: f64, floor: f64) -> Markup {
    let width = |share: f64| (BAR * share.min(1.0)).round();
    html! { svg width=(BAR) height="10" { rect width=(width(share)) height="10" {} rect.floor width=(width(floor)) y="3" height="4" {} } }
}

fn stages(case: &Measurement, floor: Floor) -> Markup {
    let longest = case.gpu_ms.iter().flatten().fold(f64::MIN_POSITIVE, |longest, stage| longest.max(stage.mean_ms));
    html! { details {
        summary { (case.label()) ": " (table::counts(case)) }
        p { (table::quarters(case)) }
        @if let Some(stages) = &case.gpu_ms { table {
            tr { @for name in ["stage", "mean ms", "floor ms", "bytes", ""] { th { (name) } } }
            @for stage in stages { tr {
                td { (stage.name) }
                @for figure in [stage.mean_ms, stage.floor_ms(floor)] { td { (format!("{figure:.3}")) } }
                td { (stage.copies(floor, case.awake_bodies).round()) }
                td { (bar(stage.mean_ms / longest, stage.floor_ms(floor) / longest)) }
            } }
        } } @else { p { "GPU times are unavailable." } }
    } }
}

fn row(case: &Measurement) -> Markup {
    let Chores { load_ms, read_back_ms, save_ms, frame_ms } = case.chores;
    let Quality { deepest_overlap_mm, drift_mm, bodies_lost } = case.quality;
    html! { tr {
        td { (case.label()) }
        @for figure in [case.wall_ms.median, case.wall_ms.p99, case.wall_ms.worst, case.cpu_ms.median] { td { (format!("{figure:.2}")) } }
        @for figure in [deepest_overlap_mm, drift_mm] { td { (format!("{figure:.1}")) } }
        td.bad[bodies_lost > 0] { (bodies_lost) }
        @for figure in [mebibytes(case.memory_bytes), load_ms, read_back_ms, save_ms, frame_ms] { td { (format!("{figure:.1}")) } }
    } }
}

pub fn of_results(results: &Results) -> String {
    let columns = [
        "case",
        "median",
        "p99",
        "worst",
        "CPU",
        "overlap mm",
        "drift mm",
        "lost",
        "MiB",
        "load",
        "read-back",
        "save",
        "frame",
    ];
    let series =
        Vec::from_iter(results.results.chunk_by(|one, next| one.scene == next.scene).filter(|cases| cases.len() > 1));
    page(
        "riprap benchmark",
        html! {
            @for line in table::adapter_lines(results) { div { (line) } }
            @if !series.is_empty() {
                h2 { "Growth" }
                p { "Milliseconds a step over size: the median, and dashed the worst step." }
                div.plots { @for cases in series { (growth(cases)) } }
            }
            h2 { "Cases" }
            p { "Times are in ms. Drift is how far bodies moved while they were timed, which is error only in a scene that stands." }
            div.wide { table { tr { @for name in columns { th { (name) } } } @for case in &results.results { (row(case)) } } }
            @for reason in &results.skipped { p { "Left out: " (reason) } }
            h2 { "Stages" }
            p { (table::STAGE_KEY) }
            @for case in &results.results { (stages(case, results.floor)) }
        },
    )
}

pub fn of_comparison(old: &Results, new: &Results) -> String {
    let longest = old.paired(new).map(table::speed_up).fold(2.0, f64::max);
    page(
        "riprap benchmark, compared",
        html! {
            div { "Old: " (old.adapter) }
            div { "New: " (new.adapter) }
            p { (table::verdict(old, new)) " The thin bar is the old speed." }
            div.wide { table {
                tr { @for name in table::COMPARED { th { (name) } } th {} }
                @for pair in old.paired(new) { tr {
                    @for cell in table::compared(pair) { td { (cell) } }
                    td { (bar(table::speed_up(pair) / longest, 1.0 / longest)) }
                } }
            } }
        },
    )
}
