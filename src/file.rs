//! Writes files whole or not at all.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::model::error::{Error, Result};

/// A file that takes its name only once it is whole. Make it before long work, so that a bad path shows at once.
#[derive(Debug)]
pub struct PendingFile {
    path: PathBuf,
    temporary: NamedTempFile,
}

impl PendingFile {
    /// Opens a temporary file beside `path`.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let made = if path.is_dir() {
            Err(io::ErrorKind::IsADirectory.into())
        } else {
            // Opened by hand, so that it gets a plain file's permissions.
            tempfile::Builder::new().make_in(folder, |name| File::create_new(name))
        };
        // The error's own text would name the temporary file.
        let plain = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => io::Error::new(error.kind(), "its folder does not exist"),
            kind => kind.into(),
        };
        let temporary = made.map_err(|error| Error::Io(plain(error)).in_file(path))?;
        Ok(Self { path: path.to_owned(), temporary })
    }

    /// Like [`write`](Self::write), for contents that are at hand.
    pub fn write_bytes(self, bytes: &[u8]) -> Result<()> {
        let path = self.path.clone();
        self.write(|writer| writer.write_all(bytes).map_err(|error| Error::Io(error).in_file(path)))
    }

    /// Fills the file, and then gives it its name. A failure leaves what had that name before.
    pub fn write<E: From<Error>>(
        self,
        fill: impl FnOnce(&mut BufWriter<&File>) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let named = |error: io::Error| Error::Io(error).in_file(&self.path);
        let mut writer = BufWriter::new(self.temporary.as_file());
        fill(&mut writer)?;
        writer.into_inner().map_err(io::IntoInnerError::into_error).and_then(File::sync_all).map_err(named)?;
        self.temporary.persist(&self.path).map_err(|failure| named(failure.error))?;
        Ok(())
    }
}
