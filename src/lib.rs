//! How distributed systems spread keys over nodes: fifteen strategies, measured exactly.
//!
//! A [`Scenario`](scenario::Scenario) is a value, an [`Edit`](edit::Edit) turns one into the next, and a
//! [`Lab`](analysis::Lab) measures the change.
//!
//! ```
//! use std::sync::Arc;
//!
//! use ringlab::{
//!     analysis::{Change, Lab},
//!     edit::Edit,
//!     scenario::Scenario,
//!     strategy::Layout,
//! };
//!
//! // node-1 to node-9 with 100 points each, and 10,000 keys.
//! let before = Arc::new(Scenario::numbered(9)?);
//! let mut lab = Lab::default();
//! let after = "add".parse::<Edit>()?.apply(&before, &mut lab)?.scenario;
//!
//! // About a tenth of the keys move, all of them to the new node.
//! let movement = lab.measure(&Change::between(before, after.clone()))?.movement.unwrap();
//! assert!((700..1300).contains(&movement.moved));
//! assert_eq!(movement.between_others, Some(0));
//!
//! // One key's owner.
//! let layout = Layout::new(&after)?;
//! let owner = layout.owner(layout.hash.of(b"user:42")).unwrap();
//! assert!(after.nodes[owner.get()].name.as_str().starts_with("node-"));
//! # Ok::<(), ringlab::scenario::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Build a scenario | [`scenario`], or [`mod@file`] to read one from RON or from a real system's own text |
//! | Edit it | [`edit::Edit`] |
//! | Place keys | [`strategy::Layout`] for one position, or [`analysis::Lab::locate`] for all the scenario's keys |
//! | Measure | [`analysis::Lab::measure`] |
//!
//! No call panics on a value that its type allows: an unsound scenario is an error, and a position off the ring has no
//! owner. Only indexing a list with `[]` does, as it does for a `Vec`.

#![warn(missing_docs)]

pub mod analysis;
pub mod edit;
pub mod file;
pub mod scenario;
pub mod strategy;
pub mod workload;

mod cli;
mod drawing;
#[expect(missing_docs, reason = "only the tests see it from outside")]
mod explorer;
mod lesson;
#[expect(missing_docs, reason = "only the tests see it from outside")]
mod terminal;
#[expect(missing_docs, reason = "only the tests see it from outside")]
mod view;
mod wording;

/// What the binary and the tests need. It is no part of the library, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::{
        analysis::{
            lookup::{Lookup, Query},
            outcome::Outcome,
        },
        cli::{main, run_to},
        edit::history::History,
        explorer::{Effect, Event, Explorer, Setup},
        file::save::{Saved, save_scenario},
        terminal::{
            Guard,
            graphics::{Canvas, Protocol},
            run_effect,
        },
        view::{
            Background, Screen, Theme,
            export::{ansi, svg, text},
        },
        wording::describe_change,
        workload::keys::Workload,
    };

    pub mod presets {
        pub use crate::file::presets::{load, names};
    }
}
