//! All the nodes' points on a ring.

mod build;

pub(super) use build::{Ring, Ties, name_hashes, pinned_then_hashed};

use std::ops::Range;

use super::{
    point::Point,
    search::Search,
    trace::{LookupStep, Observer},
};
use crate::scenario::{NodeIndex, Position};

/// The points of all nodes, in ring order. There is at least one.
pub struct Points {
    pub(super) search: Search,
    pub(super) nodes: Vec<NodeIndex>,
    ordinals: Vec<u32>,
    /// Each node's first point, which a failed node has too.
    pub(super) firsts: Vec<Option<Position>>,
    recipes: Vec<build::Recipe>,
}

impl Points {
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn get(&self, index: usize) -> Point {
        Point { position: self.search.positions()[index], node: self.nodes[index], ordinal: self.ordinals[index] }
    }

    pub fn iter(&self) -> impl Iterator<Item = Point> {
        (0..self.count()).map(|index| self.get(index))
    }

    /// The positions of one node's points.
    #[expect(clippy::needless_bitwise_bool, reason = "a loop with no branch tests many entries in one instruction")]
    pub fn of(&self, node: NodeIndex) -> impl Iterator<Item = Position> {
        // Most blocks have none of them, which a test of a whole block finds far sooner.
        let blocks = self
            .nodes
            .chunks(64)
            .zip(self.search.positions().chunks(64))
            .filter(move |(nodes, _)| nodes.iter().fold(false, |has, &own| has | (own == node)));
        blocks
            .flat_map(|(nodes, positions)| nodes.iter().zip(positions))
            .filter(move |(own, _)| **own == node)
            .map(|(_, &position)| position)
    }

    /// The indices of the points from `from` clockwise through `to`. Those past the end wrap: take them mod `count`.
    pub fn between(&self, from: Position, to: Position) -> Range<usize> {
        let positions = self.search.positions();
        let lap = if to < from { positions.len() } else { 0 };
        positions.partition_point(|&p| p < from)..positions.partition_point(|&p| p <= to) + lap
    }

    /// The index of the first point at or after `position`.
    #[inline]
    pub(super) fn find_clockwise(&self, position: Position, observer: Observer) -> usize {
        let index = self.search.at_or_after(position);
        if let Some(trace) = observer {
            trace.note(self.search.depth(), LookupStep::Clockwise { from: position, to: self.get(index) });
        }
        index
    }
}
