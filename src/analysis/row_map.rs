//! Matching the nodes of two scenarios by name.

use std::collections::HashMap;

use crate::{
    scenario::{Name, NodeIndex, Scenario},
    strategy,
};

/// The nodes of two scenarios, matched by name. Rows are the nodes of `after` in order, then those that are gone.
#[derive(Debug)]
pub(super) struct RowMap {
    pub names: Vec<Name>,
    rows_before: Vec<NodeIndex>,
    /// Rows that are down now, with no replica to stand in; empty if there is none.
    pub dead: Vec<bool>,
    /// Each row's datacenter, where several keep copies of their own; else empty.
    pub dcs: Vec<Option<Name>>,
}

impl RowMap {
    pub fn new(before: &Scenario, after: &Scenario) -> Self {
        let rows: HashMap<&Name, NodeIndex> = after.indexed().map(|(index, node)| (&node.name, index)).collect();
        let mut names: Vec<Name> = after.nodes.iter().map(|node| node.name.clone()).collect();
        let row = |name: &Name| {
            rows.get(name).copied().unwrap_or_else(|| {
                names.push(name.clone());
                NodeIndex::new(names.len() - 1)
            })
        };
        let rows_before = before.nodes.iter().map(|node| &node.name).map(row).collect();
        let is_up = |name: &Name| rows.get(name).is_some_and(|row| !after.nodes[row.get()].down);
        let mut dead: Vec<_> = after.nodes.iter().map(|node| node.down).collect();
        for takeover in strategy::hooks::takeovers(after).iter().filter(|takeover| is_up(takeover.successor)) {
            dead[rows[takeover.failed].get()] = false;
        }
        dead.resize(if dead.contains(&true) { names.len() } else { 0 }, false);
        let mut dcs: Vec<_> = after.nodes.iter().map(|node| node.dc.clone()).collect();
        dcs.resize(if strategy::keeps_copies_apart(after) { names.len() } else { 0 }, None);
        Self { names, rows_before, dead, dcs }
    }

    /// The row of a node of `before`, as an index; `NONE` stays `NONE`.
    #[inline]
    pub fn row(&self, before: NodeIndex) -> NodeIndex {
        self.rows_before.get(before.get()).copied().unwrap_or(NodeIndex::NONE)
    }

    pub fn has_dead(&self) -> bool {
        !self.dead.is_empty()
    }

    /// The holders that a key left, paired with those that it gained. `NONE` fills up the shorter side.
    #[inline]
    pub fn moves(&self, before: &[NodeIndex], after: &[NodeIndex], mut visit: impl FnMut(NodeIndex, NodeIndex)) {
        let was = || before.iter().map(|&node| self.row(node));
        if was().eq(after.iter().copied()) {
            return;
        }
        let mut left = was().filter(|row| *row != NodeIndex::NONE && !after.contains(row));
        let mut gained = after.iter().copied().filter(|&row| row != NodeIndex::NONE && !was().any(|held| held == row));
        loop {
            match (left.next(), gained.next()) {
                (None, None) => return,
                (from, to) => visit(from.unwrap_or(NodeIndex::NONE), to.unwrap_or(NodeIndex::NONE)),
            }
        }
    }
}
