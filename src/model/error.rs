//! Everything that can go wrong.

use std::{fmt::Display, io, path::PathBuf};

/// The result of a call that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. A call that is refused for its input leaves the world unchanged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is not allowed.
    #[error("{field}: {problem}")]
    Invalid {
        /// The path to the value, such as `bodies[12].shape.sphere.radius`.
        field: String,
        /// What is wrong with it, and what would be right.
        problem: String,
    },
    /// A handle names something that has been removed.
    #[error("stale {0} handle: it has been removed")]
    StaleHandle(&'static str),
    /// The world needs more GPU memory than it may take.
    #[error("{what} would take {} MiB of GPU memory, but settings.memory_budget_mib is {}", needed >> 20, budget >> 20)]
    MemoryBudget {
        /// What the memory is for.
        what: String,
        /// Bytes.
        needed: u64,
        /// Bytes.
        budget: u64,
    },
    /// The device was opened with a limit that is too low.
    #[error("the device's {limit} is {available}, but {needed} is needed")]
    DeviceLimit {
        /// The name of the field in `wgpu::Limits`.
        limit: &'static str,
        /// The value that would do.
        needed: u64,
        /// The device's value.
        available: u64,
    },
    /// No adapter could be opened.
    #[error("{0}")]
    NoAdapter(String),
    /// The device is gone. The world cannot go on.
    #[error("the GPU device was lost")]
    DeviceLost,
    /// The device has refused an allocation. The world cannot go on, but others can, and its last save.
    #[error(
        "the GPU has run out of memory. A lower settings.memory_budget_mib refuses what is too much, and keeps the world"
    )]
    OutOfMemory,
    /// A save cannot be restored.
    #[error("the save cannot be used: {0}")]
    BadSave(String),
    /// A recording cannot be replayed.
    #[error("the recording cannot be used: {0}")]
    BadRecording(String),
    /// A file could not be read or written.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// Another error, and the file that it is about.
    #[error("{}: {problem}", path.display())]
    InFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: Box<Error>,
    },
}

impl Error {
    pub(crate) fn invalid(field: impl Display, problem: impl Display) -> Self {
        Self::Invalid { field: field.to_string(), problem: problem.to_string() }
    }

    pub(crate) fn id_in_use(id: u64) -> Self {
        Self::invalid("id", format_args!("{id} is already in use"))
    }

    /// Says which file the error is about.
    pub fn in_file(self, path: impl Into<PathBuf>) -> Self {
        Self::InFile { path: path.into(), problem: Box::new(self) }
    }

    /// Whether the input is wrong or past a limit, as opposed to the machine having failed.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::InFile { problem, .. } => problem.is_bad_input(),
            Self::NoAdapter(_) | Self::DeviceLost | Self::OutOfMemory => false,
            _ => true,
        }
    }
}

/// Names an element's `points` as its definition does, and not as its shape.
pub(crate) fn as_points(error: Error) -> Error {
    match error {
        Error::Invalid { field, problem } => {
            Error::Invalid { field: field.trim_start_matches("shape.").replacen("hull.", "", 1), problem }
        }
        other => other,
    }
}

/// Builds up the path to an invalid field on the way out of nested checks.
pub(crate) trait Within {
    fn within(self, outer: impl Display) -> Self;
}

impl<T> Within for Result<T> {
    fn within(self, outer: impl Display) -> Self {
        self.map_err(|error| match error {
            Error::Invalid { field, problem } if field.is_empty() => Error::invalid(outer, problem),
            Error::Invalid { field, problem } => Error::invalid(format_args!("{outer}.{field}"), problem),
            other => other,
        })
    }
}
