//! The gist of a change. It is worked out from the figures and not from the edits, so it holds whatever the edits were.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{
    difference::{Difference, NodeChange},
    measurement::Measurement,
    movement::Movement,
    row::{Presence, RowIndex},
    tally::Flow,
};
use crate::{
    scenario::{Name, NodeIndex, Strategy},
    strategy::{self, Weights, table_setting},
};

/// Which story the figures tell. The figures themselves are in the measurement.
#[derive(Clone, Debug, PartialEq)]
pub enum Summary {
    NoKeys,
    /// There is no move to tell of, only how the loads stand.
    Loads,
    /// An edit that could have moved keys moved none.
    NothingMoved,
    /// The strategy has no use for what was edited, but `suggestion` has.
    Ignored {
        edit: IgnoredEdit,
        suggestion: Strategy,
    },
    /// No key moved, but their requests are now uneven.
    TrafficSkewed,
    HeadroomSet,
    /// Keys left their nodes, and none is placed now.
    NowhereToGo,
    /// Standbys took over from all the nodes that failed.
    Failover,
    /// Nodes failed, and these live ones took over their keys, with or without the data.
    Failure {
        takers: Vec<RowIndex>,
    },
    /// Copies were deleted, and none moved.
    CopiesDropped,
    /// Only nodes were edited, and so many copies moved between other nodes.
    Reshuffled {
        between_others: u64,
    },
    /// One node was edited, and every move is to or from it.
    OneNode(Exchange),
    /// These nodes were edited, and every move is to or from one of them.
    SomeNodes(Vec<Name>),
    StrategySwitched,
    CopiesAdded,
    /// Settings changed, and keys moved.
    Moved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IgnoredEdit {
    /// A weight, on a ring with one point a node.
    WeightOfOnePoint,
    Weight,
    Vnodes,
    Limit,
    Table,
    Pin,
}

/// What one node took from the others, and gave to them.
#[derive(Clone, Debug, PartialEq)]
pub struct Exchange {
    pub node: RowIndex,
    pub kind: ExchangeKind,
    pub taken: u64,
    pub givers: Vec<RowIndex>,
    pub given: u64,
    pub takers: Vec<RowIndex>,
    /// How many other nodes are live.
    pub others: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExchangeKind {
    /// It grew, in part by keys that were unplaced.
    TookUnplaced,
    /// Its keys are unplaced now.
    LeftUnplaced,
    /// It is new, and its one point cut one arc.
    TookOneArc,
    /// It is new, and each of its points cut an arc.
    TookSlivers {
        points: u64,
    },
    Took,
    /// All that it had went to one node.
    LeftAllToOne,
    /// All that it had went to several nodes, of which one took so much.
    LeftAllToSeveral {
        largest_part: u64,
    },
    Gave,
    GaveAndTook,
}

impl Summary {
    pub(super) fn of(measurement: &Measurement) -> Self {
        match &measurement.movement {
            _ if measurement.keys == 0 => Self::NoKeys,
            None => Self::Loads,
            Some(movement) if movement.involves_failure && !measurement.has_only_old_losses() => {
                Self::of_failure(measurement, movement)
            }
            Some(movement) if movement.dropped > 0 && measurement.placed.keys == 0 => Self::NowhereToGo,
            Some(movement) if movement.moved == 0 && movement.dropped > 0 => Self::CopiesDropped,
            Some(movement) if movement.moved == 0 => Self::without_moves(measurement),
            Some(movement) => Self::with_moves(measurement, movement),
        }
    }

    fn of_failure(measurement: &Measurement, movement: &Movement) -> Self {
        let difference = measurement.change.difference();
        let promoted: Vec<&Name> = difference.those(NodeChange::Promoted).collect();
        let takers: BTreeSet<RowIndex> = movement
            .flows
            .iter()
            .filter_map(|flow| flow.to())
            .filter(|&row| measurement.rows[row].presence != Presence::Down)
            .collect();
        let only_standbys_took = takers.iter().all(|&row| promoted.contains(&&measurement.rows[row].name));
        if !takers.is_empty() && only_standbys_took && movement.lost == 0 && movement.transferred == 0 {
            Self::Failover
        } else {
            Self::Failure { takers: takers.into_iter().collect() }
        }
    }

    fn without_moves(measurement: &Measurement) -> Self {
        let (before, after) = (&measurement.change.before, measurement.scenario());
        if let Some((edit, suggestion)) = ignored_edit(measurement) {
            Self::Ignored { edit, suggestion }
        } else if before.skew != after.skew && !measurement.has_even_requests {
            Self::TrafficSkewed
        } else if before.keys != after.keys || before.skew != after.skew {
            Self::Loads
        } else if before.headroom != after.headroom {
            Self::HeadroomSet
        } else {
            Self::NothingMoved
        }
    }

    fn with_moves(measurement: &Measurement, movement: &Movement) -> Self {
        let (before, after) = (&measurement.change.before, measurement.scenario());
        let difference = measurement.change.difference();
        if measurement.placed.keys == 0 {
            Self::NowhereToGo
        } else if difference.settings.is_empty() && !difference.nodes.is_empty() {
            Self::of_node_edits(measurement, movement, difference)
        } else if before.strategy != after.strategy {
            Self::StrategySwitched
        } else if before.replicas < after.replicas {
            Self::CopiesAdded
        } else {
            Self::Moved
        }
    }

    fn of_node_edits(measurement: &Measurement, movement: &Movement, difference: &Difference) -> Self {
        let edited: Vec<Name> = difference.names().cloned().collect();
        let names: FxHashSet<&Name> = edited.iter().collect();
        let is_edited = |row: Option<RowIndex>| row.is_some_and(|row| names.contains(&measurement.rows[row].name));
        match (movement.between_others, &edited[..]) {
            (Some(between_others @ 1..), _) => Self::Reshuffled { between_others },
            // Keys also moved for a node that was edited, and ended as it began.
            _ if movement.flows.iter().any(|flow| !is_edited(flow.from()) && !is_edited(flow.to())) => Self::Moved,
            (_, [name]) if let Some(node) = measurement.row_named(name.as_str()) => {
                Self::OneNode(Exchange::of(node, measurement, movement))
            }
            _ => Self::SomeNodes(edited),
        }
    }

    /// Where an edit did nothing: a strategy under which it would count.
    pub fn suggested_strategy(&self) -> Option<Strategy> {
        if let Self::Ignored { suggestion, .. } = self { Some(*suggestion) } else { None }
    }
}

/// What the strategy has no use for among the edits, and the nearest strategy that has.
pub(super) fn ignored_edit(measurement: &Measurement) -> Option<(IgnoredEdit, Strategy)> {
    let (before, after) = (&measurement.change.before, measurement.scenario());
    let (spec, difference) = (strategy::of(after.strategy), measurement.change.difference());
    let heeds_new_pins = |name: &Name| {
        let versions = before.node(name.as_str()).zip(after.node(name.as_str()));
        spec.heeds_pins && versions.is_some_and(|(was, now)| (spec.pins.differ)(was, now))
    };
    let weighted = if spec.heeds_limit() { Strategy::BoundedVnodes } else { Strategy::Vnodes };
    if difference.has(NodeChange::Reweighted) && spec.weights == Weights::Ignored {
        Some((if spec.heeds_pins { IgnoredEdit::WeightOfOnePoint } else { IgnoredEdit::Weight }, weighted))
    } else if before.vnodes != after.vnodes && !spec.heeds_vnodes {
        Some((IgnoredEdit::Vnodes, weighted))
    } else if before.limit != after.limit && !spec.heeds_limit() {
        Some((IgnoredEdit::Limit, if spec.heeds_vnodes { Strategy::BoundedVnodes } else { Strategy::Bounded }))
    } else if table_setting(before) != table_setting(after) && !spec.heeds_table {
        Some((IgnoredEdit::Table, Strategy::Maglev))
    } else if difference.those(NodeChange::Repinned).any(|name| !heeds_new_pins(name)) {
        Some((IgnoredEdit::Pin, Strategy::Ring))
    } else {
        None
    }
}

impl Exchange {
    fn of(node: RowIndex, measurement: &Measurement, movement: &Movement) -> Self {
        let is_other = |&row: &RowIndex| row != node && measurement.rows[row].presence == Presence::Live;
        let mut exchange = Self {
            node,
            kind: ExchangeKind::GaveAndTook,
            taken: 0,
            givers: Vec::new(),
            given: 0,
            takers: Vec::new(),
            others: measurement.rows.indices().filter(is_other).count(),
        };
        for flow in &movement.flows {
            let (Some(from), Some(to)) = (flow.from(), flow.to()) else { continue };
            if to == node {
                exchange.taken += flow.copies();
                exchange.givers.push(from);
            } else if from == node {
                exchange.given += flow.copies();
                exchange.takers.push(to);
            }
        }
        Self { kind: exchange.classify(measurement, movement), ..exchange }
    }

    fn classify(&self, measurement: &Measurement, movement: &Movement) -> ExchangeKind {
        let row = &measurement.rows[self.node];
        let (is_new, is_emptied) = (row.before.copies == 0, row.now.copies == 0);
        let involves_unplaced = self.taken + self.given < movement.moved;
        if involves_unplaced && row.now.copies > row.before.copies {
            return ExchangeKind::TookUnplaced;
        }
        match (self.givers.len(), self.takers.len()) {
            (0, 0) => ExchangeKind::LeftUnplaced,
            (givers, 0) => match points_that_end_arcs(self.node, measurement) {
                1 if is_new && givers == 1 => ExchangeKind::TookOneArc,
                points @ 2.. if is_new => ExchangeKind::TookSlivers { points },
                _ => ExchangeKind::Took,
            },
            (0, 1) if is_emptied && !involves_unplaced => ExchangeKind::LeftAllToOne,
            (0, 2..) if is_emptied => {
                let largest = movement.flows.iter().copied().find(|flow| flow.to().is_some());
                ExchangeKind::LeftAllToSeveral { largest_part: largest.map_or(0, Flow::copies) }
            }
            (0, _) => ExchangeKind::Gave,
            _ => ExchangeKind::GaveAndTook,
        }
    }
}

/// How many points `node` has, if it holds exactly the arcs behind them; else 0.
fn points_that_end_arcs(node: RowIndex, measurement: &Measurement) -> u64 {
    let layout = &measurement.layout;
    let points = layout.points().filter(|_| layout.ring_shares().is_some() && !measurement.has_copies());
    points.map_or(0, |points| points.of(NodeIndex::new(node.get())).count() as u64)
}
