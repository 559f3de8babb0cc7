//! The edit language. Keys, the mouse, the prompt, `--do` and lessons all make the same [`Edit`].

mod apply;
mod cascade;
mod history;
mod naming;
mod syntax;

pub use apply::Applied;
pub use cascade::Cascade;
pub use history::{EditSequence, History};
pub use syntax::{VERBS, Verb, parse_pinned_name, quoted};

use crate::scenario::{Decimal, Limit, Name, Strategy};

/// A position as typed. What it means depends on the ring: Cassandra's are signed.
pub type TypedPosition = i128;

/// Turns one scenario into the next, or says why it can't. It reads from and displays as one line of text.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Add(NewNode),
    Remove(Vec<Name>),
    Weight(Name, Decimal),
    Move(Name, Vec<TypedPosition>),
    Zone(Name, Name),
    Fail(Vec<Name>),
    Recover(Vec<Name>),
    FailZone(Name),
    Cascade(Name),
    Key(String, Option<TypedPosition>),
    Strategy(Strategy),
    Vnodes(u64),
    Limit(Limit),
    Replicas(u64),
    Headroom(Decimal),
    Keys(u64),
    Skew(Decimal),
    Seed(u64),
}

/// What `add` was told; the rest follows from the cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NewNode {
    pub name: Option<Name>,
    pub weight: Option<Decimal>,
    pub zone: Option<Name>,
    pub dc: Option<Name>,
    pub at: Vec<TypedPosition>,
}
