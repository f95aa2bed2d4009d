//! The log of events, and its filter.

use std::collections::VecDeque;

use eframe::egui;
use riprap::{Event, EventKind};
use serde_json::Value;

use crate::view::{
    selection::{Selection, name_of},
    viewer::Action,
};

/// Older lines are dropped.
const MOST_LINES: usize = 20_000;
/// Of a list within a line.
const MOST_LISTED: usize = 8;

struct Line {
    step: u64,
    text: String,
    about: Option<u64>,
}

#[derive(Default)]
pub struct Log {
    lines: VecDeque<Line>,
    /// Words that a line must have, or with a minus before them must not.
    filter: String,
    /// Whether impacts, sleep and waking are kept. They soon push all else out.
    keeps_chatter: bool,
    /// A replay's events up to this step are in the log already.
    known_until: u64,
}

fn brief(value: &Value) -> String {
    match value {
        Value::Number(number) => {
            number.as_u64().map_or_else(|| format!("{:.2}", number.as_f64().unwrap_or(0.0)), name_of)
        }
        Value::String(text) => text.clone(),
        Value::Array(all) => {
            let more = if all.len() > MOST_LISTED { " …" } else { "" };
            format!("[{}{more}]", Vec::from_iter(all.iter().take(MOST_LISTED).map(brief)).join(" "))
        }
        Value::Object(fields) => {
            let given = fields.iter().filter(|(name, value)| !value.is_null() && *name != "kind");
            Vec::from_iter(given.map(|(name, value)| format!("{name} {}", brief(value)))).join(", ")
        }
        other => other.to_string(),
    }
}

impl Log {
    pub fn add(&mut self, event: &Event) {
        use EventKind::{Impact, ImpactsThinned, Sleep, Wake};
        let is_chatter = matches!(event.kind, Impact { .. } | ImpactsThinned { .. } | Sleep { .. } | Wake { .. });
        if event.step <= self.known_until || (is_chatter && !self.keeps_chatter) {
            return;
        }
        let fields = serde_json::to_value(&event.kind).unwrap_or_default();
        let text = format!("{} {}: {}", event.step, brief(&fields["kind"]), brief(&fields));
        self.lines.push_back(Line {
            step: event.step,
            text,
            about: fields["id"].as_u64().or(fields["ids"][1].as_u64()),
        });
        self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
    }

    pub fn expect_again(&mut self, until: u64) {
        self.known_until = self.known_until.max(until);
    }

    pub fn forget_replay_after(&mut self, step: u64) {
        if step < self.known_until {
            self.lines.retain(|line| line.step <= step);
            self.known_until = step;
        }
    }

    /// With the same filter.
    pub fn emptied(self) -> Self {
        Self { lines: VecDeque::new(), known_until: 0, ..self }
    }

    fn passes(&self, line: &Line) -> bool {
        self.filter.split_whitespace().all(|word| match word.strip_prefix('-') {
            Some(unwanted) => unwanted.is_empty() || !line.text.contains(unwanted),
            None => line.text.contains(word),
        })
    }

    /// What a replay has still ahead of `step` is left out.
    pub fn show(&mut self, ui: &mut egui::Ui, step: u64) -> Option<Action> {
        ui.horizontal(|ui| {
            let label = ui.label("Filter");
            ui.add(egui::TextEdit::singleline(&mut self.filter).hint_text("bond_broken -shear")).labelled_by(label.id);
        });
        ui.checkbox(&mut self.keeps_chatter, "Keep impacts, sleep and waking");
        let past = || self.lines.iter().filter(|line| line.step <= step || line.step > self.known_until);
        let (shown, mut clicked) = (Vec::from_iter(past().filter(|line| self.passes(line))), None);
        ui.weak(format!("{} of {} events", shown.len(), past().count()));
        let height = ui.text_style_height(&egui::TextStyle::Body);
        egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
            ui,
            height,
            shown.len(),
            |ui, rows| {
                for line in &shown[rows] {
                    let label = egui::Label::new(&line.text).truncate().selectable(false).sense(egui::Sense::click());
                    clicked = ui.add(label).clicked().then_some(line.about).flatten().or(clicked);
                }
            },
        );
        clicked.map(|id| Action::Select(Some(Selection::Thing(id))))
    }
}
