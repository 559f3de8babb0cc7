//! Caps on the nodes' loads, and the walk past nodes that are full.

use super::table::{EntryIndex, NodeTable};
use crate::{
    scenario::{Decimal, Limit, NodeIndex},
    workload::Workload,
};

/// How a layout caps its nodes.
pub trait CapRule: Send + Sync {
    /// Whether each request is placed by itself. Otherwise the caps count keys.
    fn counts_requests(&self) -> bool;

    /// The nodes while they are all empty.
    fn new_capacity(&self, table: &NodeTable, workload: &Workload) -> Box<dyn Capacity>;
}

/// How full the nodes are, as keys or requests arrive one by one.
pub trait Capacity: Send + Sync {
    /// Gives one arrival to the first node with room, from `start` on, and returns its entry.
    /// If every node is full, that is the entry past the end, which has no node.
    fn admit(&mut self, table: &NodeTable, start: EntryIndex) -> EntryIndex;

    /// Admits each of `entries` in turn, and puts where it ended in place of where it started.
    fn admit_all(&mut self, table: &NodeTable, entries: &mut [EntryIndex]) {
        for entry in entries {
            *entry = self.admit(table, *entry);
        }
    }

    /// Where one more arrival would end, without admitting it.
    fn next_arrival(&self, table: &NodeTable, start: EntryIndex) -> EntryIndex;

    /// The node's cap, as it stood for the last arrival.
    fn cap(&self, node: NodeIndex) -> u64;

    /// How many arrivals each node has taken.
    fn loads(&self) -> &[u64];
}

/// Caps that are set in advance, from the whole workload. A node of weight 0 has no room.
pub struct FixedCaps {
    pub limit: Limit,
    pub weights: Vec<Decimal>,
}

impl CapRule for FixedCaps {
    fn counts_requests(&self) -> bool {
        matches!(self.limit, Limit::Requests(_))
    }

    fn new_capacity(&self, table: &NodeTable, workload: &Workload) -> Box<dyn Capacity> {
        let one = Decimal::ONE.billionths();
        let total: u128 = self.weights.iter().map(|weight| weight.billionths()).sum();
        // Whole numbers throughout: in floating point, 1.1 × 100 ÷ 10 rounds up to 12.
        let (numerator, denominator) = match self.limit {
            Limit::Keys(keys) => (keys.into(), one),
            Limit::Factor(factor) => (factor.billionths() * workload.count() as u128, one * total),
            Limit::Requests(factor) => (factor.billionths() * u128::from(workload.requests.total), one * total),
        };
        let cap = |weight: &Decimal| (numerator * weight.billionths()).div_ceil(denominator) as u64;
        let caps: Vec<u64> = self.weights.iter().map(cap).collect();
        let entries = table.len() as EntryIndex;
        Box::new(FixedCapacity {
            loads: vec![0; caps.len()],
            nodes_with_room: caps.iter().filter(|&&cap| cap > 0).count(),
            skip: (1..=entries).map(|next| next % entries).collect(),
            caps,
        })
    }
}

#[derive(Clone)]
struct FixedCapacity {
    loads: Vec<u64>,
    caps: Vec<u64>,
    nodes_with_room: usize,
    /// For an entry whose node is full, a later entry such that all those in between are full too. A full node
    /// stays full, so each walk lengthens these jumps for the next, and none takes long even at `limit 1x`.
    skip: Vec<EntryIndex>,
}

impl Capacity for FixedCapacity {
    fn admit(&mut self, table: &NodeTable, start: EntryIndex) -> EntryIndex {
        let mut entries = [start];
        self.admit_all(table, &mut entries);
        entries[0]
    }

    fn admit_all(&mut self, table: &NodeTable, entries: &mut [EntryIndex]) {
        // As slices, so that the loop need not fetch each list's address again after every write.
        let (loads, caps, skip) = (&mut self.loads[..], &self.caps[..], &mut self.skip[..]);
        for entry in entries {
            if self.nodes_with_room == 0 {
                *entry = table.len() as EntryIndex;
                continue;
            }
            let is_full = |entry| loads[table.owner(entry).get()] >= caps[table.owner(entry).get()];
            while is_full(*entry) {
                let next = skip[*entry as usize];
                if is_full(next) {
                    skip[*entry as usize] = skip[next as usize];
                }
                *entry = skip[*entry as usize];
            }
            let node = table.owner(*entry).get();
            loads[node] += 1;
            if loads[node] == caps[node] {
                self.nodes_with_room -= 1;
            }
        }
    }

    fn next_arrival(&self, table: &NodeTable, start: EntryIndex) -> EntryIndex {
        self.clone().admit(table, start)
    }

    fn cap(&self, node: NodeIndex) -> u64 {
        self.caps[node.get()]
    }

    fn loads(&self) -> &[u64] {
        &self.loads
    }
}
