//! Caps, and the walk past full nodes.

use super::{Stop, order::Order, wakes::Wakes};
use crate::{
    scenario::{Decimal, Limit, NodeIndex},
    workload::Workload,
};

/// How a layout caps its nodes. A node of weight 0 takes no part.
pub(super) enum Bound {
    /// Caps set in advance, from the whole workload.
    Fixed { limit: Limit, weights: Vec<Decimal> },
    /// HAProxy's: caps that grow with the requests in flight.
    Growing { factor: Decimal, weights: Vec<u64> },
}

impl Bound {
    pub fn counts_requests(&self) -> bool {
        matches!(self, Self::Growing { .. } | Self::Fixed { limit: Limit::Requests(_), .. })
    }
}

/// The nodes' loads as keys or requests arrive one by one.
#[derive(Clone)]
pub(super) struct Spill {
    pub loads: Vec<u64>,
    room: Room,
}

#[derive(Clone)]
enum Room {
    Fixed {
        caps: Vec<u64>,
        /// Nodes with room left.
        open: usize,
        /// For a stop whose node is full, a later stop with only full nodes before it. A full node stays full,
        /// so walks shorten these links for one another, and none goes far even at `limit 1x`.
        skip: Vec<Stop>,
    },
    Growing {
        factor: Decimal,
        /// The weight listed before each node, and then the total.
        weight_before: Vec<u64>,
        arrived: u64,
        /// For each stop, a number of slots below which its node is surely full.
        wakes: Wakes,
    },
}

impl Spill {
    pub fn new(bound: &Bound, order: &Order, workload: &Workload) -> Self {
        match bound {
            Bound::Fixed { limit, weights } => {
                let one = Decimal::ONE.billionths();
                let total: u128 = weights.iter().map(|weight| weight.billionths()).sum();
                // Whole numbers throughout: in floating point, 1.1 × 100 ÷ 10 rounds up to 12.
                let (numerator, denominator) = match *limit {
                    Limit::Keys(keys) => (keys.into(), one),
                    Limit::Factor(factor) => (factor.billionths() * workload.count() as u128, one * total),
                    Limit::Requests(factor) => (factor.billionths() * u128::from(workload.requests.total), one * total),
                };
                let cap = |weight: &Decimal| (numerator * weight.billionths()).div_ceil(denominator) as u64;
                let caps: Vec<u64> = weights.iter().map(cap).collect();
                let stops = order.len() as Stop;
                let skip = (1..=stops).map(|next| next % stops).collect();
                let open = caps.iter().filter(|&&cap| cap > 0).count();
                Self { loads: vec![0; weights.len()], room: Room::Fixed { caps, open, skip } }
            }
            Bound::Growing { factor, weights } => {
                let mut weight_before = vec![0];
                for (node, weight) in weights.iter().enumerate() {
                    weight_before.push(weight_before[node] + weight);
                }
                Self {
                    loads: vec![0; weights.len()],
                    room: Room::Growing { factor: *factor, weight_before, arrived: 0, wakes: Wakes::new(order.len()) },
                }
            }
        }
    }

    /// The node's cap, as it stood for the last arrival.
    pub fn cap(&self, node: NodeIndex) -> u64 {
        match &self.room {
            Room::Fixed { caps, .. } => caps[node.get()],
            Room::Growing { factor, weight_before, arrived, .. } => {
                growing_cap(weight_before, slots(*factor, *arrived), node)
            }
        }
    }

    /// Gives one arrival to the first node with room, from `start` on, and returns its stop.
    #[inline]
    pub fn admit(&mut self, order: &Order, start: Stop) -> Stop {
        let nowhere = order.len() as Stop;
        let loads = &mut self.loads;
        let mut stop = start;
        match &mut self.room {
            Room::Fixed { open: 0, .. } => return nowhere,
            Room::Fixed { caps, open, skip } => {
                let is_full = |stop| loads[order.owner(stop).get()] >= caps[order.owner(stop).get()];
                while is_full(stop) {
                    let next = skip[stop as usize];
                    if is_full(next) {
                        skip[stop as usize] = skip[next as usize];
                    }
                    stop = skip[stop as usize];
                }
                let node = order.owner(stop).get();
                *open -= usize::from(loads[node] + 1 == caps[node]);
            }
            Room::Growing { factor, weight_before, arrived, wakes } => {
                *arrived += 1;
                // The caps add up to at least `arrived`, so some node has room.
                let slots = slots(*factor, *arrived);
                while loads[order.owner(stop).get()] >= growing_cap(weight_before, slots, order.owner(stop)) {
                    // A cap is at most the node's exact part of the slots, rounded up.
                    let (node, total) = (order.owner(stop).get(), weight_before[loads.len()]);
                    let wake = loads[node] * total / (weight_before[node + 1] - weight_before[node]);
                    wakes.put_off(stop, wake);
                    stop = wakes.first_awake((stop + 1) % nowhere, slots);
                }
            }
        }
        loads[order.owner(stop).get()] += 1;
        stop
    }
}

/// The room in a whole HAProxy pool with `in_flight` requests.
#[inline]
fn slots(factor: Decimal, in_flight: u64) -> u64 {
    (factor.billionths() * u128::from(in_flight)).div_ceil(Decimal::ONE.billionths()) as u64
}

/// A server's part of `slots`. HAProxy rounds running totals down, so the parts add up.
#[inline]
fn growing_cap(weight_before: &[u64], slots: u64, node: NodeIndex) -> u64 {
    let through = |node: usize| {
        u128::from(weight_before[node]) * u128::from(slots) / u128::from(weight_before[weight_before.len() - 1])
    };
    ((through(node.get() + 1) - through(node.get())) as u64).max(1)
}
