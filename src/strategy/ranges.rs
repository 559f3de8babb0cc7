//! The rule of the strategies that give each node whole ranges of the ring.

use std::borrow::Cow;

use super::{
    rule::{Parts, Rule},
    search::Search,
    table::EntryIndex,
    trace::{LookupStep, Observer},
};
use crate::scenario::{NodeIndex, Position, Space};

/// Arcs that have owners but no points.
pub struct Ranges(Search);

impl Ranges {
    /// `ranges` has each one's last position and node, in order, through the end of `space`.
    pub fn parts(ranges: &[(Position, NodeIndex)], space: Space) -> Option<Parts> {
        let rule = Self(Search::new(ranges.iter().map(|range| range.0).collect(), space));
        let nodes: Vec<NodeIndex> = ranges.iter().map(|range| range.1).collect();
        nodes.iter().any(|node| node.placed().is_some()).then(|| Parts::new(rule, nodes))
    }
}

impl Rule for Ranges {
    #[inline]
    fn find(&self, position: Position, observer: Observer) -> EntryIndex {
        let index = self.0.at_or_after(position);
        if let Some(trace) = observer {
            let ends = self.0.positions();
            let first = index.checked_sub(1).map_or(Position(0), |previous| Position(ends[previous].0 + 1));
            trace.note(self.0.depth(), LookupStep::InRange { first, last: ends[index] });
        }
        index as EntryIndex
    }

    fn arc_ends(&self) -> Option<Cow<'_, [Position]>> {
        Some(self.0.positions().into())
    }
}
