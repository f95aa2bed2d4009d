//! Standard output, progress bars and the files to write.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use indicatif::{ProgressBar, ProgressStyle};
use riprap::{Error, Event, EventKind};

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
    if let EventKind::Refused { reason } = &event.kind {
        return Some(format!("refused in step {}: {reason}", event.step));
    }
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

/// Refuses an output, which comes with its option's name, that would replace an input or another output.
pub fn keep_apart(inputs: &[&Path], outputs: &[(&str, Option<&Path>)]) -> riprap::Result<()> {
    let real = |path: &Path| {
        let in_folder = || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_folder)
    };
    let mut taken: Vec<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    for (option, path) in outputs.iter().filter_map(|&(option, path)| Some((option, real(path?)?))) {
        if taken.contains(&path) {
            let problem = format!("would replace {}, which this command also reads or writes", path.display());
            return Err(Error::Invalid { field: option.to_owned(), problem });
        }
        taken.push(path);
    }
    Ok(())
}
