//! A strategy applied to a cluster: immutable, and blind to the keys.

use std::sync::OnceLock;

use super::{Points, Step, Stop, Trace, order::Order, spill::Bound, trace::Observer};
use crate::{
    scenario::{NodeIndex, Position, Result, Scenario, Space},
    workload::KeyHash,
};

/// The part of a layout that differs between strategies.
pub(super) trait Rule: Send + Sync {
    /// The stop at which a key at `position` lands.
    fn find(&self, position: Position, observer: Observer) -> Stop;

    fn find_all(&self, positions: &[Position], stops: &mut [Stop]) {
        for (stop, &position) in stops.iter_mut().zip(positions) {
            *stop = self.find(position, None);
        }
    }

    /// Fills `holders` for a key that landed at `stop`, for a rule that ranks nodes anew for each key.
    fn copies(&self, _position: Position, stop: Stop, order: &Order, holders: &mut [NodeIndex]) {
        holders.copy_from_slice(order.holders(stop));
    }

    /// The nodes' points, if they have any.
    fn points(&self) -> Option<&Points> {
        None
    }

    /// Sorted positions such that all keys after one, up to and including the next, are placed alike.
    fn arc_ends(&self) -> Option<Vec<Position>> {
        None
    }

    /// What the stops are, in the plural.
    fn stop_noun(&self) -> &'static str;
}

/// The rule when no node can take a key.
struct Nowhere;

impl Rule for Nowhere {
    fn find(&self, _position: Position, observer: Observer) -> Stop {
        if let Some(trace) = observer {
            trace.note(0, Step::new("find", "no node can take a key".into()));
        }
        0
    }

    fn stop_noun(&self) -> &'static str {
        "nodes"
    }
}

/// The positions after `from`, up to and including `to`; the whole ring if the two are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RingArc {
    pub from: Position,
    pub to: Position,
    pub stop: Stop,
}

impl RingArc {
    /// How many positions the arc has.
    pub fn length(self, space: Space) -> u128 {
        if self.from == self.to { space.size() } else { space.distance(self.from, self.to).into() }
    }
}

/// Gives any position its nodes, in order of preference.
pub struct Layout {
    pub hash: KeyHash,
    pub(super) rule: Box<dyn Rule>,
    pub(super) order: Order,
    pub(super) bound: Option<Bound>,
    node_count: usize,
    survey: OnceLock<Survey>,
}

/// What takes a pass over the arcs to know.
struct Survey {
    shares: Option<Vec<f64>>,
    homes: Vec<Option<Position>>,
}

impl Layout {
    /// Costs a sort of the points, and memory in proportion to points × copies.
    pub fn new(scenario: &Scenario) -> Result<Self> {
        super::check(scenario)?;
        let built = (super::of(scenario.strategy).build)(scenario);
        Ok(built.unwrap_or_else(|| Self::with(scenario, Nowhere, Vec::new())))
    }

    /// `rule`, whose stops belong to the nodes of `order` in turn.
    pub(super) fn with(scenario: &Scenario, rule: impl Rule + 'static, order: Vec<NodeIndex>) -> Self {
        Self {
            hash: super::hash_of(scenario),
            rule: Box::new(rule),
            order: Order::new(order, scenario),
            bound: None,
            node_count: scenario.nodes.len(),
            survey: OnceLock::new(),
        }
    }

    pub(super) fn bounded(self, bound: Option<Bound>) -> Self {
        Self { bound, ..self }
    }

    pub fn space(&self) -> Space {
        self.hash.space()
    }

    /// How many copies a placed key has: `replicas`, or fewer if there are too few nodes.
    pub fn copies(&self) -> usize {
        self.order.copies
    }

    /// How many zones a key's copies are in.
    pub fn zones_per_key(&self) -> usize {
        self.order.domains.spread
    }

    /// Whether nodes have caps, so that a key's place depends on the keys before it.
    pub fn is_bounded(&self) -> bool {
        self.bound.is_some()
    }

    pub fn caps_requests(&self) -> bool {
        self.bound.as_ref().is_some_and(Bound::counts_requests)
    }

    pub fn points(&self) -> Option<&Points> {
        self.rule.points()
    }

    /// The size of the table that a lookup reads, and what its entries are.
    pub fn table(&self) -> (usize, &'static str) {
        (self.order.len(), self.rule.stop_noun())
    }

    /// The node that `position` goes to while no node is full.
    pub fn owner(&self, position: Position) -> Option<NodeIndex> {
        self.order.owner(self.rule.find(position, None)).placed()
    }

    /// The nodes of an arc's keys, owner first, while no node is full; empty if they are unplaced.
    pub fn holders(&self, arc: RingArc) -> &[NodeIndex] {
        let holders = self.order.holders(arc.stop);
        if holders[0] == NodeIndex::NONE { &[] } else { holders }
    }

    /// Looks `position` up as if no node were full, and records how.
    pub fn trace(&self, position: Position, trace: &mut Trace) -> Stop {
        self.rule.find(position, Some(trace))
    }

    /// The distinct ends of the arcs, sorted; `None` if the strategy has no arcs.
    pub fn arc_ends(&self) -> Option<Vec<Position>> {
        let mut ends = self.rule.arc_ends()?;
        ends.dedup();
        Some(ends)
    }

    /// The arcs, in order of their ends.
    pub fn arcs(&self) -> Option<impl Iterator<Item = RingArc>> {
        let ends = self.arc_ends()?;
        let mut from = *ends.last()?;
        let arc = move |to| RingArc { from: std::mem::replace(&mut from, to), to, stop: self.rule.find(to, None) };
        Some(ends.into_iter().map(arc))
    }

    /// The part of the ring that each node owns, if there are arcs.
    pub fn ring_shares(&self) -> Option<&[f64]> {
        self.survey().shares.as_deref()
    }

    /// Where a node stands on the ring: at its first point, or else in the middle of its longest arc.
    pub fn home(&self, node: NodeIndex) -> Option<Position> {
        self.survey().homes[node.get()]
    }

    fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| {
            let space = self.space();
            let mut homes = vec![None; self.node_count];
            let shares = self.arcs().map(|arcs| {
                let (mut owned, mut longest) = (vec![0; self.node_count], vec![0; self.node_count]);
                for arc in arcs {
                    let Some(node) = self.order.owner(arc.stop).placed().map(NodeIndex::get) else { continue };
                    let length = arc.length(space);
                    owned[node] += length;
                    if length > longest[node] {
                        longest[node] = length;
                        homes[node] = Some(space.offset(arc.from, length.div_ceil(2) as i128));
                    }
                }
                owned.into_iter().map(|owned: u128| owned as f64 / space.size() as f64).collect()
            });
            Survey { shares, homes: self.points().map_or(homes, |points| points.firsts.clone()) }
        })
    }
}

impl std::fmt::Debug for Layout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Layout").field("hash", &self.hash).field("table", &self.table()).finish_non_exhaustive()
    }
}
