//! Files, standard output and progress bars.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use indicatif::{ProgressBar, ProgressStyle};
use riprap::Error;
use tempfile::NamedTempFile;

/// A file that takes its name only once it is whole. Make it before long work, so that a bad path shows at once.
pub struct PendingFile {
    path: PathBuf,
    temporary: NamedTempFile,
}

impl PendingFile {
    pub fn create(path: &Path) -> Result<Self, Error> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let made = if path.is_dir() {
            Err(io::ErrorKind::IsADirectory.into())
        } else {
            // Opened by hand, so that it gets a plain file's permissions.
            tempfile::Builder::new().make_in(folder, |name| File::create_new(name))
        };
        let temporary = made.map_err(|error| Error::Io(error.kind().into()).in_file(path))?;
        Ok(Self { path: path.to_owned(), temporary })
    }

    pub fn write(self, fill: impl FnOnce(&mut BufWriter<&File>) -> anyhow::Result<()>) -> anyhow::Result<()> {
        let mut writer = BufWriter::new(self.temporary.as_file());
        fill(&mut writer)?;
        writer.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
        self.temporary.persist(&self.path).map_err(|failure| Error::Io(failure.error).in_file(&self.path))?;
        Ok(())
    }
}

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
