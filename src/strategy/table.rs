//! A layout's table of nodes, read as a circle, and the walk along it that finds each key's further copies.

use rustc_hash::FxHashMap;

use super::replication::Replication;
use crate::scenario::{NodeIndex, Scenario};

/// A place in a layout's table: one point of a ring, one node of a list, one range. One past the last stands for "no node".
pub type EntryIndex = u32;

/// Each entry's holders, worked out once, so that no lookup walks in search of a rare zone.
pub struct NodeTable {
    pub copies: usize,
    pub domains: Domains,
    /// `copies` nodes an entry, and a last row of `NONE`.
    holders: Vec<NodeIndex>,
}

impl NodeTable {
    /// `nodes` has `NONE` at an entry that takes no keys.
    pub fn new(mut nodes: Vec<NodeIndex>, scenario: &Scenario, replication: &Replication) -> Self {
        let mut domains = Domains::new(scenario, replication);
        let mut walks = domains.walks(&nodes, replication);
        let copies = walks.iter().map(|walk| walk.wanted).sum::<usize>().max(1);
        domains.distinct_zones = walks.iter().map(|walk| walk.distinct_zones).sum();
        if copies == 1 {
            nodes.push(NodeIndex::NONE);
            return Self { copies, domains, holders: nodes };
        }
        // An entry's walk is its own node and then the next entry's walk, so go backwards.
        // The first lap only learns what lies past the end.
        for node in nodes.iter().rev().filter_map(|node| node.placed()) {
            walks[domains.dcs[node.get()]].start_at(node, &domains);
        }
        let mut holders = vec![NodeIndex::NONE; (nodes.len() + 1) * copies];
        for (node, row) in nodes.iter().zip(holders.chunks_exact_mut(copies)).rev() {
            let Some(node) = node.placed() else { continue };
            let own = domains.dcs[node.get()];
            walks[own].start_at(node, &domains);
            let others = walks.iter().enumerate().filter(|(dc, _)| *dc != own).flat_map(|(_, walk)| walk.holders());
            for (holder, node) in row.iter_mut().zip(walks[own].holders().chain(others)) {
                *holder = node;
            }
        }
        Self { copies, domains, holders }
    }

    pub fn len(&self) -> usize {
        self.holders.len() / self.copies - 1
    }

    #[inline]
    pub fn owner(&self, entry: EntryIndex) -> NodeIndex {
        self.holders[entry as usize * self.copies]
    }

    #[inline]
    pub fn holders(&self, entry: EntryIndex) -> &[NodeIndex] {
        &self.holders[entry as usize * self.copies..][..self.copies]
    }

    /// Those of every entry, one after another.
    pub fn all_holders(&self) -> &[NodeIndex] {
        &self.holders[..self.holders.len() - self.copies]
    }

    /// Each node's part of all copies, where `chance` gives the part of the keys that lands on an entry.
    pub fn copy_shares(&self, chance: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut shares = vec![0.0; self.domains.zones.len()];
        for entry in 0..self.len() {
            for holder in self.holders(entry as EntryIndex).iter().filter_map(|node| node.placed()) {
                shares[holder.get()] += chance(entry) / self.copies as f64;
            }
        }
        shares
    }

    /// The same where every entry is as likely as any other.
    pub fn even_copy_shares(&self) -> Vec<f64> {
        self.copy_shares(|_| 1.0 / self.len() as f64)
    }

    /// An equal share for each of `nodes`, if their zones are all of one size, so that none is favoured.
    pub fn equal_shares_among(&self, nodes: &[NodeIndex]) -> Option<Vec<f64>> {
        let (mut shares, mut zone_sizes) = (vec![0.0; self.domains.zones.len()], FxHashMap::<usize, usize>::default());
        for node in nodes {
            shares[node.get()] = 1.0 / nodes.len() as f64;
            *zone_sizes.entry(self.domains.zones[node.get()]).or_default() += 1;
        }
        (zone_sizes.values().min() == zone_sizes.values().max()).then_some(shares)
    }

    /// The replica rule for a strategy that ranks nodes anew for each key. `holders` starts with the owner.
    /// `best` gives the highest-ranked node that its argument allows.
    pub fn pick_copies(
        &self,
        holders: &mut [NodeIndex],
        mut best: impl FnMut(&dyn Fn(NodeIndex) -> bool) -> NodeIndex,
    ) {
        for copy in 1..holders.len() {
            let taken = &holders[..copy];
            holders[copy] = if copy < self.domains.distinct_zones {
                best(&|node| !taken.iter().any(|&holder| self.domains.share_zone(holder, node)))
            } else {
                best(&|node| !taken.contains(&node))
            };
        }
    }
}

/// Each node's zone and datacenter, as numbers.
pub struct Domains {
    zones: Vec<usize>,
    /// All 0, unless the strategy keeps copies per datacenter.
    dcs: Vec<usize>,
    /// How many of a key's copies get a zone to themselves.
    pub distinct_zones: usize,
}

impl Domains {
    fn new(scenario: &Scenario, replication: &Replication) -> Self {
        // A node with no zone is a zone of its own.
        let mut zones: Vec<usize> = (0..scenario.nodes.len()).collect();
        for zone in scenario.zones().into_iter().filter(|_| replication.heeds_zones) {
            for member in &zone.members {
                zones[member.get()] = zone.members[0].get();
            }
        }

        Self { zones, dcs: replication.group_of.clone(), distinct_zones: 0 }
    }

    #[inline]
    fn share_zone(&self, a: NodeIndex, b: NodeIndex) -> bool {
        self.zones[a.get()] == self.zones[b.get()]
    }

    /// An empty walk for each datacenter, which asks no more than the nodes of `table` can give.
    fn walks(&self, table: &[NodeIndex], replication: &Replication) -> Vec<Walk> {
        let mut walks = vec![Walk::default(); replication.groups.len()];
        let (mut node_seen, mut zone_seen) = (vec![false; self.zones.len()], vec![false; self.zones.len()]);
        for node in table.iter().filter_map(|node| node.placed()).map(NodeIndex::get) {
            if !std::mem::replace(&mut node_seen[node], true) {
                let new_zone = !std::mem::replace(&mut zone_seen[self.zones[node]], true);
                let (walk, replicas) = (&mut walks[self.dcs[node]], replication.groups[self.dcs[node]].1 as usize);
                walk.wanted = replicas.min(walk.wanted + 1);
                walk.distinct_zones = replicas.min(walk.distinct_zones + usize::from(new_zone));
                if walks.len() == 1 && walks[0].distinct_zones == replicas {
                    break;
                }
            }
        }
        walks
    }
}

/// What a walk from some entry meets first.
#[derive(Clone, Default)]
struct Walk {
    wanted: usize,
    distinct_zones: usize,
    /// The first `wanted` distinct nodes.
    nodes: Vec<NodeIndex>,
    /// The first node of each of the first `distinct_zones` zones.
    zone_firsts: Vec<NodeIndex>,
}

impl Walk {
    fn start_at(&mut self, node: NodeIndex, domains: &Domains) {
        put_first(&mut self.zone_firsts, node, self.distinct_zones, |other| domains.share_zone(node, other));
        if self.wanted > self.distinct_zones {
            put_first(&mut self.nodes, node, self.wanted, |other| other == node);
        }
    }

    fn holders(&self) -> impl Iterator<Item = NodeIndex> {
        let doubled_up = self.nodes.iter().filter(|node| !self.zone_firsts.contains(node));
        self.zone_firsts.iter().chain(doubled_up).take(self.wanted).copied()
    }
}

/// Puts `node` at the front of `list`, in place of the one that it `displaces` or, past `most`, of the last.
#[inline]
fn put_first(list: &mut Vec<NodeIndex>, node: NodeIndex, most: usize, displaces: impl Fn(NodeIndex) -> bool) {
    let mut carried = node;
    for entry in list.iter_mut() {
        carried = std::mem::replace(entry, carried);
        if displaces(carried) {
            return;
        }
    }
    if list.len() < most {
        list.push(carried);
    }
}
