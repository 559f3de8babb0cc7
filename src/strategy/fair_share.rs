//! The part of all copies that each node would hold if the strategy were perfectly fair.

use std::collections::HashMap;

use super::registry::of;
use crate::scenario::{Decimal, Name, Scenario};

/// The nodes that share out some of each key's copies.
#[derive(Default)]
struct Group {
    nodes: u64,
    weight: u128,
}

/// One for each node. They add up to 1, unless no node is meant to hold anything.
///
/// Where each datacenter keeps its own copies, its part follows the number of those, and not the number of its nodes.
/// Within it, shares go by weight, whether or not the strategy heeds weights.
pub fn fair_shares(scenario: &Scenario) -> Vec<f64> {
    let spec = of(scenario.strategy);
    let weights = (spec.fair_weights)(scenario);
    let dcs: Vec<Option<&Name>> =
        scenario.nodes.iter().map(|node| node.dc.as_ref().filter(|_| spec.copies_per_dc)).collect();
    let mut groups: HashMap<Option<&Name>, Group> = HashMap::new();
    for (dc, weight) in dcs.iter().zip(&weights).filter(|(_, weight)| **weight > Decimal::ZERO) {
        let group = groups.entry(*dc).or_default();
        group.nodes += 1;
        group.weight += weight.billionths();
    }
    let copies_in = |group: &Group| group.nodes.min(scenario.replicas) as f64;
    let all_copies: f64 = groups.values().map(copies_in).sum();
    let share = |(dc, weight): (Option<&Name>, &Decimal)| {
        groups
            .get(&dc)
            .map_or(0.0, |group| copies_in(group) / all_copies * (weight.billionths() as f64 / group.weight as f64))
    };
    dcs.into_iter().zip(&weights).map(share).collect()
}
