//! A strategy applied to a cluster: immutable, and blind to the keys.

use std::{borrow::Cow, sync::OnceLock};

use super::{
    capacity::CapRule,
    points::Points,
    registry,
    rule::{Parts, Rule},
    table::{EntryIndex, NodeTable},
    trace::{LookupStep, Observer, Trace},
};
use crate::{
    scenario::{NodeIndex, Position, Result, Scenario, Space, Strategy},
    workload::{BLOCK, KeyHash},
};

/// The rule when no node can take a key.
struct Nowhere;

impl Rule for Nowhere {
    fn find(&self, _position: Position, observer: Observer) -> EntryIndex {
        if let Some(trace) = observer {
            trace.note(0, LookupStep::NoNode);
        }
        0
    }
}

/// The positions after `from`, up to and including `to`; the whole ring if the two are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RingArc<'a> {
    /// The end of the arc before.
    pub from: Position,
    /// Its last position.
    pub to: Position,
    /// The nodes of its keys, owner first, while no node is full; empty if they are unplaced.
    pub holders: &'a [NodeIndex],
}

impl RingArc<'_> {
    /// How many positions the arc has.
    pub fn length(self, space: Space) -> u128 {
        if self.from == self.to { space.size() } else { space.distance(self.from, self.to).into() }
    }
}

/// Gives any position its nodes, in order of preference.
pub struct Layout {
    /// Turns a key into its position.
    pub hash: KeyHash,
    strategy: Strategy,
    space: Space,
    pub(super) rule: Box<dyn Rule>,
    pub(super) table: NodeTable,
    pub(super) caps: Option<Box<dyn CapRule>>,
    node_count: usize,
    summary: OnceLock<ArcSummary>,
}

/// What takes a pass over the arcs to know.
struct ArcSummary {
    shares: Option<Vec<f64>>,
    copy_shares: Option<Vec<f64>>,
    homes: Vec<Option<Position>>,
}

impl Layout {
    /// Costs a sort of the points, and memory in proportion to points × copies.
    pub fn new(scenario: &Scenario) -> Result<Self> {
        Self::following(None, scenario)
    }

    /// The same layout. Where `earlier` is of the same strategy, only the points that differ from its own are made.
    pub(crate) fn following(earlier: Option<&Self>, scenario: &Scenario) -> Result<Self> {
        registry::check(scenario)?;
        let spec = registry::of(scenario.strategy);
        let Parts { rule, table, caps } =
            (spec.build)(scenario, earlier.filter(|it| it.strategy == scenario.strategy).and_then(Self::points))
                .unwrap_or_else(|| Parts::new(Nowhere, Vec::new()));
        let hash = (spec.hash)(scenario);
        Ok(Self {
            hash,
            strategy: scenario.strategy,
            space: hash.space(),
            rule,
            table: NodeTable::new(table, scenario, &(spec.replication)(scenario)),
            caps,
            node_count: scenario.nodes.len(),
            summary: OnceLock::new(),
        })
    }

    /// The ring that its positions lie on.
    pub fn space(&self) -> Space {
        self.space
    }

    /// How many copies a placed key has: `replicas`, or fewer if there are too few nodes.
    pub fn copies(&self) -> usize {
        self.table.copies
    }

    /// Whether any node can take a key.
    pub(crate) fn has_nodes(&self) -> bool {
        self.zones_per_key() > 0
    }

    /// How many zones a key's copies are in.
    pub(crate) fn zones_per_key(&self) -> usize {
        self.table.domains.distinct_zones
    }

    /// Whether nodes have caps, so that a key's place depends on the keys before it.
    pub fn has_caps(&self) -> bool {
        self.caps.is_some()
    }

    /// Whether all the keys of an arc have the same nodes, so that they can be counted together.
    pub(crate) fn suits_sorted_keys(&self) -> bool {
        !self.has_caps() && self.ring_shares().is_some()
    }

    pub(crate) fn caps_requests(&self) -> bool {
        self.caps.as_ref().is_some_and(|caps| caps.counts_requests())
    }

    #[doc(hidden)]
    pub fn points(&self) -> Option<&Points> {
        self.rule.points()
    }

    /// How many entries the table that a lookup reads has: points, nodes, ranges or whatever the strategy keeps.
    pub fn table_size(&self) -> usize {
        self.table.len()
    }

    /// The node that `position` goes to while no node is full; `None` if it has none, or is off the ring.
    pub fn owner(&self, position: Position) -> Option<NodeIndex> {
        (position <= self.space.last()).then(|| self.table.owner(self.rule.find(position, None)))?.placed()
    }

    /// The entry of each of `positions`, as if no node were full.
    pub(crate) fn find_all(&self, positions: &[Position], entries: &mut [EntryIndex]) {
        self.rule.find_all(positions, entries);
    }

    /// Looks `position` up as if no node were full, and records how.
    pub(crate) fn trace(&self, position: Position, trace: &mut Trace) -> EntryIndex {
        self.rule.find(position, Some(trace))
    }

    /// The distinct ends of the arcs, sorted; `None` if the strategy has no arcs.
    pub(crate) fn arc_ends(&self) -> Option<Vec<Position>> {
        let mut ends = self.rule.arc_ends()?.into_owned();
        ends.dedup();
        Some(ends)
    }

    /// Where each entry of the table is one arc, the end of each; a position may be there twice.
    pub(crate) fn ends_of_entries(&self) -> Option<&[Position]> {
        self.rule.ends_of_entries()
    }

    /// The nodes of one entry of the table, owner first.
    #[inline]
    pub(crate) fn holders_at(&self, entry: usize) -> &[NodeIndex] {
        self.table.holders(entry as EntryIndex)
    }

    /// The nodes of every entry, [`Self::copies`] for each.
    pub(crate) fn all_holders(&self) -> &[NodeIndex] {
        self.table.all_holders()
    }

    /// The arcs, in order of their ends.
    pub fn arcs(&self) -> Option<impl Iterator<Item = RingArc<'_>>> {
        let ends: Cow<[Position]> = self.ends_of_entries().map(Cow::from).or_else(|| self.arc_ends().map(Cow::from))?;
        let (mut from, count, are_entries) = (*ends.last()?, ends.len(), matches!(ends, Cow::Borrowed(_)));
        let arc = move |index: usize| {
            let to = Some(ends[index]).filter(|&to| index == 0 || to != from)?;
            let holders = self.holders_at(if are_entries { index } else { self.rule.find(to, None) as usize });
            let holders = if holders[0] == NodeIndex::NONE { &[] } else { holders };
            Some(RingArc { from: std::mem::replace(&mut from, to), to, holders })
        };
        Some((0..count).filter_map(arc))
    }

    /// The part of the ring that each node owns, if there are arcs.
    pub fn ring_shares(&self) -> Option<&[f64]> {
        self.summary().shares.as_deref()
    }

    /// The part of all placed copies that each node would hold if there were endless keys and no node were ever full.
    /// `None` where there is no formula for it.
    pub fn copy_shares(&self) -> Option<&[f64]> {
        self.summary().copy_shares.as_deref()
    }

    /// Where a node stands on the ring: at its first point, or else in the middle of its longest arc.
    pub(crate) fn home(&self, node: NodeIndex) -> Option<Position> {
        self.summary().homes[node.get()]
    }

    fn summary(&self) -> &ArcSummary {
        self.summary.get_or_init(|| {
            if let Some(summary) = self.summarise_arcs() {
                return summary;
            }
            // The formulas take positions as endless, which those of a small ring are not.
            let is_vast = self.space.size() >= Space::BITS_32.size();
            let copy_shares = is_vast.then(|| self.rule.copy_shares(&self.table)).flatten();
            ArcSummary { shares: None, copy_shares, homes: self.first_points() }
        })
    }

    fn first_points(&self) -> Vec<Option<Position>> {
        self.points().map_or_else(|| vec![None; self.node_count], |points| points.firsts.clone())
    }

    fn summarise_arcs(&self) -> Option<ArcSummary> {
        let (ends, holders): (Cow<[Position]>, Cow<[NodeIndex]>) = if let Some(ends) = self.ends_of_entries() {
            (ends.into(), self.table.all_holders().into())
        } else {
            let ends = self.rule.arc_ends()?;
            let (mut entries, mut holders) = ([0; BLOCK], Vec::with_capacity(ends.len() * self.copies()));
            for block in ends.chunks(BLOCK) {
                self.rule.find_all(block, &mut entries[..block.len()]);
                for &entry in &entries[..block.len()] {
                    self.table.holders(entry).iter().for_each(|&holder| holders.push(holder));
                }
            }
            (ends, holders.into())
        };
        // The first arc is what the others leave, as it alone can be the whole ring, whose length needs 65 bits.
        let first_length = self.space.size() - u128::from(ends.last()?.0 - ends[0].0);
        let lengths_of_copy = |copy: usize| {
            // The last is for arcs that have no node.
            let (mut lengths, nobody) = (vec![0_u64; self.node_count + 1], self.node_count);
            for ([from, to], holders) in ends.array_windows().zip(holders.chunks_exact(self.copies()).skip(1)) {
                lengths[holders[copy].get().min(nobody)] += to.0 - from.0;
            }
            let mut lengths: Vec<u128> = lengths.into_iter().map(u128::from).collect();
            lengths[holders[copy].get().min(nobody)] += first_length;
            lengths.truncate(nobody);
            lengths
        };
        let owned = lengths_of_copy(0);
        let add = |sums: Vec<u128>, lengths: Vec<u128>| {
            sums.into_iter().zip(lengths).map(|(sum, length)| sum + length).collect()
        };
        let held: Vec<u128> = (1..self.copies()).map(lengths_of_copy).fold(owned.clone(), add);
        let parts_of =
            |whole: u128, lengths: &[u128]| lengths.iter().map(|&length| length as f64 / whole.max(1) as f64).collect();
        Some(ArcSummary {
            shares: Some(parts_of(self.space.size(), &owned)),
            copy_shares: Some(parts_of(held.iter().sum(), &held)),
            homes: if self.points().is_some() { self.first_points() } else { self.middles_of_longest_arcs()? },
        })
    }

    fn middles_of_longest_arcs(&self) -> Option<Vec<Option<Position>>> {
        let (mut middles, mut longest) = (vec![None; self.node_count], vec![0; self.node_count]);
        for arc in self.arcs()? {
            let length = arc.length(self.space);
            if let Some(owner) = arc.holders.first().map(|owner| owner.get()).filter(|&owner| length > longest[owner]) {
                (middles[owner], longest[owner]) =
                    (Some(self.space.offset(arc.from, length.div_ceil(2) as i128)), length);
            }
        }
        Some(middles)
    }
}

impl std::fmt::Debug for Layout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Layout")
            .field("hash", &self.hash)
            .field("table_size", &self.table_size())
            .finish_non_exhaustive()
    }
}
