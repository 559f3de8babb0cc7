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
//! Each module imports only those before it: [`scenario`], [`workload`], [`strategy`], [`analysis`], [`edit`],
//! [`wording`], [`lesson`], [`mod@file`], [`explorer`], [`view`], [`terminal`], [`cli`].

pub mod analysis;
pub mod cli;
pub mod edit;
pub mod explorer;
pub mod file;
pub mod lesson;
pub mod scenario;
pub mod strategy;
pub mod terminal;
pub mod view;
pub mod wording;
pub mod workload;
