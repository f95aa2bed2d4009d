//! Standard output and progress bars.

use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};
use riprap::{Event, EventKind};

/// Prints, and takes no offence at a reader that has stopped listening.
pub fn print(text: &str) -> anyhow::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Shown only on a terminal.
pub fn progress(label: &str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {pos}/{len} steps, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    ProgressBar::new(steps)
        .with_style(style)
        .with_message(label.to_owned())
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// What the user should hear of even without a report.
pub fn warning(event: &Event) -> Option<String> {
    let EventKind::Overloaded { id, share, strengthened } = event.kind else { return None };
    let outcome = match strengthened > 1.0 {
        true => format!("it has been made {strengthened:.1} times as strong"),
        false => "give it a `reserve` to make it stand".to_owned(),
    };
    Some(format!(
        "structure {id} cannot bear its own weight, which takes {:.0}% of its strength; {outcome}",
        100.0 * share
    ))
}

pub fn warn_of(event: &Event) {
    warning(event).into_iter().for_each(|warning| eprintln!("warning: {warning}"));
}
