//! All the nodes' points on a ring.

use std::ops::Range;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    point::Point,
    search::Search,
    trace::{LookupStep, Observer},
};
use crate::scenario::{Node, NodeIndex, Position, Scenario, Space};

/// The points of all nodes, in ring order. There is at least one.
pub struct Points {
    pub(super) search: Search,
    pub(super) nodes: Vec<NodeIndex>,
    ordinals: Vec<u32>,
    /// Each node's first point, which a failed node has too.
    pub(super) firsts: Vec<Option<Position>>,
}

/// Whose point comes first where two coincide.
#[derive(Clone, Copy)]
pub(super) enum Ties {
    ByName,
    ByListOrder,
}

impl Points {
    /// The points that `positions_of` gives each node. Those of a node that `is_on_ring` rejects only mark its home.
    pub(super) fn new<I: Iterator<Item = Position>>(
        scenario: &Scenario,
        space: Space,
        ties: Ties,
        is_on_ring: impl Fn(&Node) -> bool,
        positions_of: impl Fn(NodeIndex) -> I,
    ) -> Option<Self> {
        let mut by_rank: Vec<NodeIndex> = scenario.indexed().map(|(index, _)| index).collect();
        if let Ties::ByName = ties {
            by_rank.sort_unstable_by_key(|node| &scenario.nodes[node.get()].name);
        }
        // Position, rank and ordinal in one number, which sorts faster than a tuple.
        let mut packed: Vec<u128> = Vec::new();
        let mut firsts = vec![None; by_rank.len()];
        for (rank, &node) in by_rank.iter().enumerate() {
            let mut positions = positions_of(node).peekable();
            firsts[node.get()] = positions.peek().copied();
            if is_on_ring(&scenario.nodes[node.get()]) {
                let pack = |(ordinal, position): (usize, Position)| {
                    u128::from(position.0) << 64 | (rank as u128) << 32 | ordinal as u128
                };
                packed.extend(positions.enumerate().map(pack));
            }
        }
        if packed.len() > 50_000 {
            packed.par_sort_unstable();
        } else {
            packed.sort_unstable();
        }

        (!packed.is_empty()).then(|| Self {
            search: Search::new(packed.iter().map(|point| Position((point >> 64) as u64)), space),
            nodes: packed.iter().map(|point| by_rank[(point >> 32) as u32 as usize]).collect(),
            ordinals: packed.iter().map(|&point| point as u32).collect(),
            firsts,
        })
    }

    /// `count` points for each live node: its pins, then hashes of its name.
    pub(super) fn hashed(scenario: &Scenario, count: impl Fn(&Node) -> u64) -> Option<Self> {
        Self::new(scenario, scenario.space(), Ties::ByName, Node::is_live, |index| {
            let node = &scenario.nodes[index.get()];
            let pins = node.at.iter().copied();
            pinned_then_hashed(node, pins, scenario.seed, scenario.space()).take(count(node).max(1) as usize)
        })
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn get(&self, index: usize) -> Point {
        Point { position: self.search.positions()[index], node: self.nodes[index], ordinal: self.ordinals[index] }
    }

    pub fn iter(&self) -> impl Iterator<Item = Point> {
        (0..self.count()).map(|index| self.get(index))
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

/// The `ordinal`th of an endless series of hashes of one name. The name seeds the hash of the number,
/// so `db1`'s point 11 has nothing to do with `db11`'s point 1.
pub(super) fn name_hashes(node: &Node, seed: u64) -> impl Fn(u32) -> u64 + use<> {
    let name = xxh3_64_with_seed(node.name.as_str().as_bytes(), seed);
    move |ordinal| xxh3_64_with_seed(&ordinal.to_le_bytes(), name)
}

/// A node's points without end. They depend on no other node, and more weight only extends them.
pub(super) fn pinned_then_hashed(
    node: &Node,
    pins: impl ExactSizeIterator<Item = Position>,
    seed: u64,
    space: Space,
) -> impl Iterator<Item = Position> {
    let hash = name_hashes(node, seed);
    let hashed = (pins.len() as u32..u32::MAX).map(move |ordinal| space.reduce(hash(ordinal)));
    pins.chain(hashed)
}
