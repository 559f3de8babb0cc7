//! Weighted rendezvous hashing: every node scores every key, and the highest score wins.

use std::any::Any;

use rustc_hash::FxHashMap;

use crate::{
    scenario::{NodeIndex, Position, Scenario},
    strategy::{
        points::{Points, name_hashes},
        rule::{Parts, Refind, Rule},
        spec::Spec,
        table::{EntryIndex, NodeTable},
        theory::{Balance, JoinCost, Theory},
        trace::{LookupStep, Observer},
        weights::Weights,
    },
    workload::hash::scramble,
};

pub const SPEC: Spec = Spec {
    how: "Every node draws a score for the key; the highest wins.",
    when: "Up to a few hundred nodes: even, weighted, least movement, nothing to tune.",
    used_by: "Ceph (straw2), Apache Ignite",
    weights: Weights::Any,
    build,
    theory: Theory::of(Balance::Even, JoinCost::NewShare),
    ..Spec::PLAIN
};

/// A draw's low bits hold the entry that drew it, so one `max` finds the winner.
const ENTRY_MASK: u64 = (1 << 14) - 1;

struct Rendezvous {
    /// One for each entry: by weight, heaviest first, and then by name.
    salts: Vec<u64>,
    nodes: Vec<NodeIndex>,
    /// Runs of entries with one weight. In a run the highest draw has the highest score, which saves the logarithms.
    groups: Vec<(std::ops::Range<usize>, f64)>,
}

fn build(scenario: &Scenario, _earlier: Option<&Points>) -> Option<Parts> {
    let mut live: Vec<_> = scenario.live().collect();
    live.sort_unstable_by_key(|(_, node)| (std::cmp::Reverse(node.weight), &node.name));
    let mut end = 0;
    let groups = live.chunk_by(|a, b| a.1.weight == b.1.weight).map(|group| {
        end += group.len();
        (end - group.len()..end, group[0].1.weight.get())
    });
    let nodes: Vec<NodeIndex> = live.iter().map(|(index, _)| *index).collect();
    let salts = live.iter().map(|(_, node)| name_hashes(node, scenario.seed)(0)).collect();
    let rule = Rendezvous { salts, nodes: nodes.clone(), groups: groups.collect() };
    (!nodes.is_empty()).then(|| Parts::new(rule, nodes))
}

/// A node's draw for a key: the two halves of one wide product, folded together.
#[inline]
fn draw(key: (u64, u64), salt: u64, entry: usize) -> u64 {
    let product = u128::from(key.0 ^ salt) * u128::from(key.1);
    ((product >> 64) as u64 ^ product as u64) & !ENTRY_MASK | entry as u64
}

fn key_words(position: Position) -> (u64, u64) {
    (scramble(position.0), scramble(!position.0) | 1 << 63 | 1)
}

/// A draw as a number strictly between 0 and 1.
#[inline]
fn unit(draw: u64) -> f64 {
    ((draw >> 14) as f64 + 0.5) / (1u64 << 50) as f64
}

/// With this score, and not with weight × draw, a node wins in proportion to its weight.
fn score(weight: f64, draw: u64) -> f64 {
    -weight / libm::log(unit(draw))
}

impl Rendezvous {
    /// The entry with the highest score, where `best_draw` gives the highest draw that counts in a group.
    #[inline]
    fn winner(&self, best_draw: impl Fn(std::ops::Range<usize>) -> Option<u64>) -> usize {
        let mut best = (0.0, 0);
        for (entries, weight) in &self.groups {
            let Some(draw) = best_draw(entries.clone()) else { continue };
            if self.groups.len() == 1 {
                best.1 = draw;
            // -ln u is at least 1 - u, which rules most groups out without a logarithm.
            } else if *weight > best.0 * (1.0 - unit(draw)) && score(*weight, draw) > best.0 {
                best = (score(*weight, draw), draw);
            }
        }
        (best.1 & ENTRY_MASK) as usize
    }

    /// The highest draw among those of `entries` whose nodes `allows` accepts.
    #[inline]
    fn best_allowed_draw(
        &self,
        key: (u64, u64),
        entries: std::ops::Range<usize>,
        allows: &dyn Fn(NodeIndex) -> bool,
    ) -> Option<u64> {
        let mut best = 0;
        for draw in self.draws(key, entries) {
            // Only a draw that would take the lead needs its zone looked at.
            if draw > best && allows(self.nodes[(draw & ENTRY_MASK) as usize]) {
                best = draw;
            }
        }
        (best > 0).then_some(best)
    }

    /// For each entry, all that its scores depend on.
    fn contenders(&self) -> impl Iterator<Item = (u64, u64)> {
        self.groups
            .iter()
            .flat_map(|(entries, weight)| self.salts[entries.clone()].iter().map(|&salt| (salt, weight.to_bits())))
    }

    /// Every node with its score, highest first.
    fn ranked(&self, key: (u64, u64)) -> Vec<(NodeIndex, f64)> {
        let mut ranked = Vec::with_capacity(self.nodes.len());
        for (entries, weight) in &self.groups {
            let scores = self.draws(key, entries.clone()).map(|draw| score(*weight, draw));
            ranked.extend(self.nodes[entries.clone()].iter().copied().zip(scores));
        }
        ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    #[inline]
    fn draws(&self, key: (u64, u64), entries: std::ops::Range<usize>) -> impl Iterator<Item = u64> {
        self.salts[entries.clone()].iter().zip(entries).map(move |(&salt, entry)| draw(key, salt, entry))
    }
}

impl Rule for Rendezvous {
    #[inline]
    fn find(&self, position: Position, observer: Observer) -> EntryIndex {
        let key = key_words(position);
        if let Some(trace) = observer {
            let ranked = if trace.counts_only { Vec::new() } else { self.ranked(key) };
            trace.note(self.nodes.len() as u64, LookupStep::Score { ranked });
        }
        self.winner(|entries| Some(self.draws(key, entries).fold(0, u64::max))) as EntryIndex
    }

    /// A key's last winner has beaten every node that was there, so only the newcomers can take the key from it.
    fn refind(&self, earlier: &dyn Rule) -> Option<Refind<'_>> {
        let earlier: &Self = (earlier as &dyn Any).downcast_ref()?;
        let mut unmatched: FxHashMap<_, usize> = self.contenders().zip(0..).collect();
        let kept: Vec<Option<usize>> = earlier.contenders().map(|contender| unmatched.remove(&contender)).collect();
        let mut newcomers: Vec<usize> = unmatched.into_values().collect();
        newcomers.sort_unstable();
        let is_quicker = 2 * newcomers.len() <= self.nodes.len();
        let refind = move |position, was: EntryIndex| {
            let Some(last_winner) = kept[was as usize] else { return self.find(position, None) };
            let key = key_words(position);
            self.winner(|entries| {
                let [first, end] =
                    [entries.start, entries.end].map(|entry| newcomers.partition_point(|&new| new < entry));
                let rivals =
                    newcomers[first..end].iter().copied().chain(entries.contains(&last_winner).then_some(last_winner));
                rivals.map(|entry| draw(key, self.salts[entry], entry)).max()
            }) as EntryIndex
        };
        is_quicker.then(|| Box::new(refind) as Refind)
    }

    fn copies(&self, position: Position, entry: EntryIndex, table: &NodeTable, holders: &mut [NodeIndex]) {
        let key = key_words(position);
        holders[0] = table.owner(entry);
        table.pick_copies(holders, |allows| {
            self.nodes[self.winner(|entries| self.best_allowed_draw(key, entries, allows))]
        });
    }

    /// A node wins in proportion to its weight. For further copies there is a formula only if all nodes are alike.
    fn copy_shares(&self, table: &NodeTable) -> Option<Vec<f64>> {
        if table.copies > 1 {
            return table.equal_shares_among(&self.nodes).filter(|_| self.groups.len() == 1);
        }
        let weights: Vec<f64> =
            self.groups.iter().flat_map(|(entries, weight)| entries.clone().map(|_| *weight)).collect();
        let total: f64 = weights.iter().sum();
        Some(table.copy_shares(|entry| weights[entry] / total))
    }
}
