//! Maglev's lookup table (Eisenbud et al., 2016).

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::{
    scenario::{Error, NodeIndex, Result, Scenario, Subject, grouped, limits},
    strategy::{
        points::{Points, name_hashes},
        remainder::TableRemainder,
        rule::Parts,
        spec::Spec,
        storage::Storage,
        theory::{Balance, JoinCost, Theory},
        weights::Weights,
    },
};

pub const SPEC: Spec = Spec {
    how: "Nodes take turns to fill a table; a key reads one entry.",
    when: "Packet rates: one read a lookup and very even, for a little needless movement.",
    used_by: "Google Maglev, Envoy, Cilium",
    weights: Weights::Any,
    why_others_move: |_| Some("the table is filled afresh, and entries fall to other nodes"),
    heeds_table: true,
    storage: Some(&FixedSize),
    table_size,
    build,
    theory: Theory::of(Balance::Even, JoinCost::NewShare),
    ..Spec::PLAIN
};

fn table_size(scenario: &Scenario) -> u64 {
    scenario.table.unwrap_or_else(|| size_for_new_table(scenario))
}

/// The paper's default or, if that is more, above 100 entries a node, which keeps the balance within 1%.
fn size_for_new_table(scenario: &Scenario) -> u64 {
    prime_from((100 * scenario.live().count() as u64 + 1).max(65_537))
}

fn prime_from(least: u64) -> u64 {
    (least..u64::MAX).find(|&number| is_prime(number)).unwrap_or(least)
}

fn is_prime(number: u64) -> bool {
    number > 1 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

/// Another size would rehash every key, so a table keeps its size whatever happens to the nodes.
struct FixedSize;

impl Storage for FixedSize {
    /// Only in a table of prime size does every node's stride visit every entry.
    fn check(&self, scenario: &Scenario) -> Result<()> {
        let Some(size) = scenario.table else { return Ok(()) };
        let checked = limits::TABLE.check(size).and_then(|()| {
            let why = || {
                format!(
                    "a table's size must be prime, and {} is not; the next is {}",
                    grouped(size),
                    grouped(prime_from(size))
                )
            };
            if is_prime(size) { Ok(()) } else { Err(Error::Invalid(why())) }
        });
        checked.map_err(|error| error.about(Subject::Field("table")))
    }

    fn after_edit(&self, before: &Scenario, after: &mut Scenario, _is_rebalance: bool) {
        if after.table.is_none() && size_for_new_table(after) != table_size(before) {
            after.table = Some(table_size(before));
        }
    }
}

/// A node's order of preference among the entries, and its weight.
struct Claimant {
    node: NodeIndex,
    next: u64,
    skip: u64,
    weight: f64,
}

fn build(scenario: &Scenario, _earlier: Option<&Points>) -> Option<Parts> {
    let size = table_size(scenario);
    let mut live: Vec<_> = scenario.live().collect();
    // Turns go by name, so that the order of the list changes nothing.
    live.sort_unstable_by_key(|(_, node)| &node.name);
    let claimants = live.iter().map(|&(index, node)| {
        let hash = name_hashes(node, scenario.seed);
        Claimant { node: index, next: hash(0) % size, skip: hash(1) % (size - 1) + 1, weight: node.weight.get() }
    });
    (!live.is_empty()).then(|| Parts::new(TableRemainder(size), fill(size, claimants.collect())))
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
    // A bit for each entry stays in the cache, and the last turns look at very many.
    let (mut unclaimed, mut claimed) = (table.len(), vec![0_u64; table.len().div_ceil(64)]);
    while unclaimed > 0
        && let Some(Reverse((_, group, turn))) = turns.pop()
    {
        for claimant in groups[group].iter_mut().take(unclaimed) {
            let mut entry = claimant.next;
            while claimed[(entry / 64) as usize] >> (entry % 64) & 1 == 1 {
                entry += claimant.skip;
                entry = entry.min(entry.wrapping_sub(size));
            }
            claimed[(entry / 64) as usize] |= 1 << (entry % 64);
            (table[entry as usize], claimant.next) = (claimant.node, entry);
            unclaimed -= 1;
        }
        turns.push(Reverse(((f64::from(turn) / groups[group][0].weight).to_bits(), group, turn + 1)));
    }
    table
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
