//! Maglev's lookup table (Eisenbud et al., 2016).

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::{
    scenario::{NodeIndex, Position, Scenario},
    strategy::{
        order::{EntryIndex, Order},
        points::name_hashes,
        remark::Remark,
        rule::{Parts, Rule},
        spec::Spec,
        theory::{Balance, JoinCost, Theory},
        trace::{LookupStep, Observer},
        weights::Weights,
    },
};

pub const SPEC: Spec = Spec {
    how: "Nodes take turns to fill a table; a key reads one entry.",
    when: "Packet rates: one read a lookup and very even, for a little needless movement.",
    used_by: "Google Maglev, Envoy, Cilium",
    weights: Weights::Any,
    why_others_move: Some("the table is filled afresh, and entries fall to other nodes"),
    remark,
    table_size,
    build,
    theory: Theory::of(Balance::Even, JoinCost::NewShare),
    ..Spec::PLAIN
};

/// A prime, so that every node's stride visits every entry; and above 100 a node, for balance within 1%.
fn table_size(scenario: &Scenario) -> u64 {
    let is_prime = |n: &u64| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
    let least = (100 * scenario.live().count() as u64 + 1).max(65_537);
    (least..2 * least).find(is_prime).unwrap_or(least)
}

fn remark(before: &Scenario, after: &Scenario) -> Option<Remark> {
    let [was, now] = [before, after].map(table_size);
    (was != now && before.strategy == after.strategy).then_some(Remark::TableResized { before: was, after: now })
}

/// A node's order of preference among the entries, and its weight.
struct Claimant {
    node: NodeIndex,
    next: u64,
    skip: u64,
    weight: f64,
}

fn build(scenario: &Scenario) -> Option<Parts> {
    let size = table_size(scenario);
    let mut live: Vec<_> = scenario.live().collect();
    // Turns go by name, so that the order of the list changes nothing.
    live.sort_unstable_by_key(|(_, node)| &node.name);
    let claimants = live.iter().map(|&(index, node)| {
        let hash = name_hashes(node, scenario.seed);
        Claimant { node: index, next: hash(0) % size, skip: hash(1) % (size - 1) + 1, weight: node.weight.get() }
    });
    (!live.is_empty()).then(|| Parts::new(Table(size), fill(size, claimants.collect())))
}

/// A node takes its nth turn at time n ÷ weight, so every node gets one entry and then its share.
fn fill(size: u64, mut claimants: Vec<Claimant>) -> Vec<NodeIndex> {
    let mut table = vec![NodeIndex::NONE; size as usize];
    // Nodes of one weight take their turns together, so equal nodes need no queue at all.
    claimants.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut groups: Vec<&mut [Claimant]> =
        claimants.chunk_by_mut(|a, b| a.weight.total_cmp(&b.weight).is_eq()).collect();
    // The bits of non-negative floats sort as the floats do.
    let mut turns: BinaryHeap<Reverse<(u64, usize, u32)>> =
        (0..groups.len()).map(|group| Reverse((0, group, 1))).collect();
    let mut unclaimed = table.len();
    while unclaimed > 0
        && let Some(Reverse((_, group, turn))) = turns.pop()
    {
        for claimant in groups[group].iter_mut().take(unclaimed) {
            while table[claimant.next as usize] != NodeIndex::NONE {
                claimant.next += claimant.skip;
                claimant.next -= if claimant.next >= size { size } else { 0 };
            }
            table[claimant.next as usize] = claimant.node;
            unclaimed -= 1;
        }
        turns.push(Reverse(((f64::from(turn) / groups[group][0].weight).to_bits(), group, turn + 1)));
    }
    table
}

struct Table(u64);

impl Rule for Table {
    #[inline]
    fn find(&self, position: Position, observer: Observer) -> EntryIndex {
        let entry = position.0 % self.0;
        if let Some(trace) = observer {
            trace.note(1, LookupStep::ReadTable { size: self.0, entry });
        }
        entry as EntryIndex
    }

    fn copy_shares(&self, order: &Order) -> Option<Vec<f64>> {
        Some(order.even_copy_shares())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fills_the_table_of_the_paper() {
        let table = |nodes: &[(usize, u64, u64)]| -> String {
            let claimant = |&(node, next, skip)| Claimant { node: NodeIndex::new(node), next, skip, weight: 1.0 };
            fill(7, nodes.iter().map(claimant).collect()).iter().map(|node| ['A', 'B', 'C'][node.get()]).collect()
        };
        assert_eq!(table(&[(0, 3, 4), (1, 0, 2), (2, 3, 1)]), "BABACCA");
        assert_eq!(table(&[(0, 3, 4), (2, 3, 1)]), "AAAACCC");
    }

    #[test]
    fn removing_a_node_from_a_small_table_moves_more_between_survivors() {
        let mut moved = 0;
        for seed in 0..10 {
            let scenario = Scenario::numbered(10).unwrap();
            let table = |count| {
                let claimant = |(index, node)| {
                    let hash = name_hashes(node, seed);
                    Claimant { node: index, next: hash(0) % 251, skip: hash(1) % 250 + 1, weight: 1.0 }
                };
                fill(251, scenario.live().take(count).map(claimant).collect())
            };
            moved += table(10).iter().zip(table(9)).filter(|(was, now)| was.get() != 9 && *was != now).count();
        }
        let part = moved as f64 / 2510.0;
        assert!((0.055 / 2.0..0.055 * 2.0).contains(&part), "{part}");
    }
}
