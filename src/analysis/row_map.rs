//! Matching the nodes of two scenarios by name, and with that a key's holders before and after.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::change::Change;
use crate::{
    scenario::{Name, Node, NodeIndex},
    strategy::hooks,
};

/// Rows are the nodes of the last scenario in order, then those that are gone. To keep the tally's loops simple, a row
/// is held as a `NodeIndex` here, and `NONE` stands for no node.
#[derive(Debug)]
pub(super) struct RowMap {
    pub names: Vec<Name>,
    /// The row of each node of the first scenario.
    rows_before: Vec<NodeIndex>,
    /// For a replica, the row of the master whose data it had from the start.
    predecessors: FxHashMap<NodeIndex, NodeIndex>,
    /// Whether each row is down at the end; empty if none is.
    down: Vec<bool>,
    /// How many copies of each key the last scenario has nodes for.
    copies_after: usize,
}

impl RowMap {
    pub fn new(change: &Change, copies_after: usize) -> Self {
        let Change { before, after, .. } = change;
        let mut names: Vec<Name> = after.nodes.iter().map(|node| node.name.clone()).collect();
        let row_of = |(node, place): (&Node, Option<NodeIndex>)| {
            place.unwrap_or_else(|| {
                names.push(node.name.clone());
                NodeIndex::new(names.len() - 1)
            })
        };
        let rows_before = before.nodes.iter().zip(before.nodes.places_in(&after.nodes)).map(row_of).collect();
        let rows = LazyCell::new(|| names.iter().zip((0..).map(NodeIndex::new)).collect::<FxHashMap<_, _>>());
        let row_pair = |(successor, first)| Some((*rows.get(successor)?, *rows.get(first)?));
        let predecessors = before
            .nodes
            .iter()
            .filter_map(|node| Some((&node.name, hooks::master_of(node)?)))
            .filter_map(row_pair)
            .collect();
        drop(rows);
        let down: Vec<bool> = after.nodes.iter().map(|node| node.down).collect();
        let down = if down.contains(&true) { down } else { Vec::new() };
        Self { names, rows_before, predecessors, down, copies_after }
    }

    /// The row of a node of the first scenario; `NONE` stays `NONE`.
    #[inline]
    pub fn row(&self, before: NodeIndex) -> NodeIndex {
        self.rows_before.get(before.get()).copied().unwrap_or(NodeIndex::NONE)
    }

    #[inline]
    pub fn are_all_down(&self, rows: &[NodeIndex]) -> bool {
        rows.iter().all(|row| self.down.get(row.get()) == Some(&true))
    }

    /// Whether `row` took over from one of the holders `before`, and so needed no copy.
    #[inline]
    pub fn had_the_data(&self, row: NodeIndex, before: &[NodeIndex]) -> bool {
        self.predecessors.get(&row).is_some_and(|&first| before.iter().any(|&node| self.row(node) == first))
    }

    /// How many of a key's copies are deleted and not replaced, as fewer are wanted or fewer nodes are left.
    #[inline]
    pub fn dropped(&self, before: &[NodeIndex]) -> usize {
        if before[0] == NodeIndex::NONE { 0 } else { before.len().saturating_sub(self.copies_after) }
    }

    /// Visits the holders that a key left, paired with those that it gained. `NONE` is the giver of a copy that did not
    /// exist, and the taker of a key that is now unplaced. Dropped copies are not visited.
    #[inline]
    pub fn moves(&self, before: &[NodeIndex], after: &[NodeIndex], mut visit: impl FnMut(NodeIndex, NodeIndex)) {
        let was = || before.iter().map(|&node| self.row(node));
        if was().eq(after.iter().copied()) {
            return;
        }
        let mut left = was().filter(|row| *row != NodeIndex::NONE && !after.contains(row));
        if after[0] == NodeIndex::NONE {
            return left.take(self.copies_after).for_each(|from| visit(from, NodeIndex::NONE));
        }
        for &to in after.iter().filter(|&&row| !was().any(|held| held == row)) {
            visit(left.next().unwrap_or(NodeIndex::NONE), to);
        }
    }
}
