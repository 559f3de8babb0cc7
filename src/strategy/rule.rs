//! What a strategy must supply: a rule that turns a position into an entry of a table of nodes.

use std::{any::Any, borrow::Cow};

use super::{
    capacity::CapRule,
    points::Points,
    table::{EntryIndex, NodeTable},
    trace::Observer,
};
use crate::scenario::{NodeIndex, Position, Scenario};

/// From a key's position and its entry under an earlier rule, its entry now.
pub type Refind<'a> = Box<dyn Fn(Position, EntryIndex) -> EntryIndex + Sync + 'a>;

/// The part of a layout that differs between strategies.
pub trait Rule: Any + Send + Sync {
    /// The entry at which a key at `position` lands.
    fn find(&self, position: Position, observer: Observer) -> EntryIndex;

    /// As `find` for a block of keys, for a rule that is faster in bulk.
    fn find_all(&self, positions: &[Position], entries: &mut [EntryIndex]) {
        for (entry, &position) in entries.iter_mut().zip(positions) {
            *entry = self.find(position, None);
        }
    }

    /// For a rule that is slow to find a key: a quicker way for one that `earlier` has found already, if there is any.
    fn refind(&self, _earlier: &dyn Rule) -> Option<Refind<'_>> {
        None
    }

    /// Fills `holders` for a key that landed at `entry`. Override it if nodes are ranked anew for each key.
    fn copies(&self, _position: Position, entry: EntryIndex, table: &NodeTable, holders: &mut [NodeIndex]) {
        holders.copy_from_slice(table.holders(entry));
    }

    /// For a rule without arcs: each node's part of all copies if there were endless keys, where that is known.
    fn copy_shares(&self, _order: &NodeTable) -> Option<Vec<f64>> {
        None
    }

    /// The nodes' points, if they have any.
    fn points(&self) -> Option<&Points> {
        None
    }

    /// For a rule that gives a key to the first of these at or after it, and takes that one's index for its entry.
    fn ends_of_entries(&self) -> Option<&[Position]> {
        None
    }

    /// Sorted positions such that all keys after one, up to and including the next, are placed alike.
    fn arc_ends(&self) -> Option<Cow<'_, [Position]>> {
        None
    }
}

/// What a strategy builds for one cluster. A `Layout` is made from it.
pub struct Parts {
    pub rule: Box<dyn Rule>,
    /// The node of each entry that the rule can find; `NONE` at an entry that takes no keys.
    pub table: Vec<NodeIndex>,
    /// `None` if nodes are never full.
    pub caps: Option<Box<dyn CapRule>>,
}

impl Parts {
    pub fn new(rule: impl Rule + 'static, table: Vec<NodeIndex>) -> Self {
        Self { rule: Box::new(rule), table, caps: None }
    }

    /// A key belongs to the first of `points` at or after it.
    pub fn clockwise(points: Points) -> Self {
        // With room for the row that a table adds.
        let mut table = Vec::with_capacity(points.nodes.capacity());
        table.extend_from_slice(&points.nodes);
        Self::new(points, table)
    }

    /// The table is the live nodes in list order, and `rule` needs only their number. `None` if there are none.
    pub fn over_list<R: Rule + 'static>(scenario: &Scenario, rule: fn(u64) -> R) -> Option<Self> {
        let list: Vec<NodeIndex> = scenario.live().map(|(index, _)| index).collect();
        (!list.is_empty()).then(|| Self::new(rule(list.len() as u64), list))
    }

    pub fn capped(self, caps: impl CapRule + 'static) -> Self {
        Self { caps: Some(Box::new(caps)), ..self }
    }
}

impl Rule for Points {
    #[inline]
    fn find(&self, position: Position, observer: Observer) -> EntryIndex {
        self.find_clockwise(position, observer) as EntryIndex
    }

    fn points(&self) -> Option<&Points> {
        Some(self)
    }

    fn ends_of_entries(&self) -> Option<&[Position]> {
        Some(self.search.positions())
    }

    fn arc_ends(&self) -> Option<Cow<'_, [Position]>> {
        Some(self.search.positions().into())
    }
}
