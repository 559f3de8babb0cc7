//! What is wrong with a file, and where.

use std::{io, path::Path};

use crate::scenario;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each variant is printable, and may take several lines.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// `excerpt` is the line, with a pointer on a line below it.
    #[error("{origin}:{line}:{column}: {message}\n{excerpt}")]
    At { origin: String, line: usize, column: usize, message: String, excerpt: String },
    #[error("{origin}: {message}")]
    In { origin: String, message: String },
    #[error(transparent)]
    Scenario(#[from] scenario::Error),
}

impl Error {
    pub(super) fn in_file(path: &Path, message: impl std::fmt::Display) -> Self {
        Self::In { origin: super::origin(path), message: scenario::printable(&message.to_string()).into_owned() }
    }

    pub(super) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::in_file(path, error)
    }
}
