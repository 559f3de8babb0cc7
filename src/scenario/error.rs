//! Why a value, an edit or a measurement was refused.

use super::{grouped, printable};

/// A value, or why it was refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each variant reads as a sentence for the user.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// More of something than [`limits`](super::limits) allows.
    #[error("{} {what} is past the limit of {}", grouped(*.asked), grouped(*.limit))]
    PastLimit {
        /// What there is too much of.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
        /// How much there would be.
        asked: u64,
    },
    /// A name that nothing has.
    #[error("there is no {kind} named '{}'{}", printable(.name), offer(.near))]
    Unknown {
        /// What was looked for, such as a node.
        kind: &'static str,
        /// The name as given.
        name: String,
        /// The known names that are most like it.
        near: Vec<String>,
    },
    /// Any other fault.
    #[error("{0}")]
    Invalid(String),
    /// Another error, and the part of the scenario that is at fault, so that a file's reader can point there.
    #[error("{error}")]
    About {
        /// Where it is.
        subject: Subject,
        /// What it is.
        error: Box<Error>,
    },
    /// The work was no longer wanted.
    #[error("cancelled")]
    Cancelled,
}

/// A part of a scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The field of this name.
    Field(&'static str),
    /// The node at this index.
    Node(usize),
    /// The listed key at this index.
    ListedKey(usize),
}

impl Error {
    /// An unknown `name`, with the nearest of the `known` ones.
    pub(crate) fn unknown<'a>(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let typed: String = name.chars().take(64).flat_map(char::to_lowercase).collect();
        let closeness = |known: &str| {
            let known = known.to_lowercase();
            strsim::jaro_winkler(&typed, &known) + if known.contains(&typed) { 0.5 } else { 0.0 }
        };
        let mut ranked: Vec<_> = known.into_iter().map(|known| (closeness(known), known)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let near = ranked.iter().take(3).map(|(_, known)| printable(known).into_owned()).collect();
        Self::Unknown { kind, name: name.to_owned(), near }
    }

    /// Says where the fault is, unless that is known more exactly already.
    pub(crate) fn about(self, subject: Subject) -> Self {
        match self {
            Self::About { .. } => self,
            _ => Self::About { subject, error: Box::new(self) },
        }
    }
}

fn offer(near: &[String]) -> String {
    if near.is_empty() { String::new() } else { format!("; the nearest: {}", near.join(", ")) }
}
