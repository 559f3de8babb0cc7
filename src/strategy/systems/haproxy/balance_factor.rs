//! HAProxy's `hash-balance-factor`: caps that grow with the number of requests in flight.
//!
//! The pool has room for factor × the requests in flight, rounded up. HAProxy calls each place a slot, and shares the
//! slots out by weight.

use super::min_tree::MinTree;
use crate::{
    scenario::{Decimal, NodeIndex},
    strategy::{
        capacity::{CapRule, Capacity},
        table::{EntryIndex, NodeTable},
    },
    workload::Workload,
};

pub struct BalanceFactor {
    pub factor: Decimal,
    /// 0 for a server that is down.
    pub weights: Vec<u64>,
}

impl CapRule for BalanceFactor {
    fn counts_requests(&self) -> bool {
        true
    }

    fn new_capacity(&self, table: &NodeTable, _workload: &Workload) -> Box<dyn Capacity> {
        let mut weight_before = vec![0];
        for (node, weight) in self.weights.iter().enumerate() {
            weight_before.push(weight_before[node] + weight);
        }
        Box::new(GrowingCapacity {
            factor: self.factor,
            weight_before,
            loads: vec![0; self.weights.len()],
            in_flight: 0,
            slots_needed: MinTree::new(table.len()),
        })
    }
}

#[derive(Clone)]
struct GrowingCapacity {
    factor: Decimal,
    /// The weight listed before each server, and then the total.
    weight_before: Vec<u64>,
    loads: Vec<u64>,
    in_flight: u64,
    /// For each entry, how many slots the pool needs before its server can have room again. Without this, each
    /// request for a hot key would walk past every server that the key has already filled.
    slots_needed: MinTree,
}

impl GrowingCapacity {
    #[inline]
    fn slots(&self) -> u64 {
        (self.factor.billionths() * u128::from(self.in_flight)).div_ceil(Decimal::ONE.billionths()) as u64
    }

    fn total_weight(&self) -> u64 {
        self.weight_before[self.loads.len()]
    }

    /// A server's part of `slots`. HAProxy rounds running totals down, so that the parts add up.
    #[inline]
    fn part_of(&self, slots: u64, node: usize) -> u64 {
        let slots_before =
            |node: usize| u128::from(self.weight_before[node]) * u128::from(slots) / u128::from(self.total_weight());
        ((slots_before(node + 1) - slots_before(node)) as u64).max(1)
    }
}

impl Capacity for GrowingCapacity {
    #[inline]
    fn admit(&mut self, table: &NodeTable, start: EntryIndex) -> EntryIndex {
        self.in_flight += 1;
        let slots = self.slots();
        let mut entry = start as usize;
        // The caps add up to at least the requests in flight, so some server has room and the walk ends.
        loop {
            let node = table.owner(entry as EntryIndex).get();
            if self.loads[node] < self.part_of(slots, node) {
                self.loads[node] += 1;
                return entry as EntryIndex;
            }
            // A cap is at most the server's exact part of the slots, rounded up.
            let weight = self.weight_before[node + 1] - self.weight_before[node];
            self.slots_needed.set(entry, self.loads[node] * self.total_weight() / weight);
            entry = self.slots_needed.first_at_most((entry + 1) % table.len(), slots);
        }
    }

    fn next_arrival(&self, table: &NodeTable, start: EntryIndex) -> EntryIndex {
        self.clone().admit(table, start)
    }

    fn cap(&self, node: NodeIndex) -> u64 {
        self.part_of(self.slots(), node.get())
    }

    fn loads(&self) -> &[u64] {
        &self.loads
    }
}
