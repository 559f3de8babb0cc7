//! A naive model of placement, written from its definition, which the fast code must match.

use std::collections::BTreeMap;

use proptest::prelude::*;
use ringlab::scenario::{Limit, Node, Scenario, Strategy as Rule};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::common::{any_scenario, cases, edited, placement};

const MODELLED: &[Rule] = &[Rule::Modulo, Rule::Ring, Rule::Bounded, Rule::Vnodes, Rule::BoundedVnodes, Rule::Jump];

fn on_ring(scenario: &Scenario, hash: u64) -> u64 {
    scenario.ring_size.map_or(hash, |size| hash % size)
}

fn is_weighted(scenario: &Scenario) -> bool {
    matches!(scenario.strategy, Rule::Vnodes | Rule::BoundedVnodes)
}

fn live(scenario: &Scenario) -> Vec<&Node> {
    scenario.nodes.iter().filter(|node| !node.down && node.weight.get() > 0.0).collect()
}

fn points(scenario: &Scenario) -> Vec<(u64, &Node)> {
    let mut points = Vec::new();
    for node in live(scenario) {
        let count =
            if is_weighted(scenario) { (node.weight.get() * scenario.vnodes as f64).round().max(1.0) } else { 1.0 };
        let name = xxh3_64_with_seed(node.name.as_str().as_bytes(), scenario.seed);
        for ordinal in 0..count as u32 {
            let hashed = on_ring(scenario, xxh3_64_with_seed(&ordinal.to_le_bytes(), name));
            points.push((node.at.get(ordinal as usize).map_or(hashed, |pin| pin.0), node));
        }
    }
    points.sort_by_key(|(position, node)| (*position, node.name.as_str()));
    points
}

pub fn jump(mut key: u64, buckets: usize) -> usize {
    let (mut bucket, mut next) = (0, 0);
    while next < buckets {
        bucket = next;
        key = key.wrapping_mul(2_862_933_555_777_941_757).wrapping_add(1);
        next = ((bucket + 1) as f64 * (f64::from(1u32 << 31) / ((key >> 33) + 1) as f64)) as usize;
    }
    bucket
}

/// The nodes that a key at `position` meets, once round.
fn walk(scenario: &Scenario, position: u64) -> Vec<&Node> {
    let (mut nodes, points) = (live(scenario), points(scenario));
    let start = match scenario.strategy {
        _ if nodes.is_empty() => 0,
        Rule::Modulo => (position % nodes.len() as u64) as usize,
        Rule::Jump => jump(position, nodes.len()),
        _ => {
            nodes = points.iter().map(|point| point.1).collect();
            points.iter().position(|point| point.0 >= position).unwrap_or(0)
        }
    };
    nodes.rotate_left(start);
    nodes
}

fn cap(scenario: &Scenario, node: &Node) -> u64 {
    let halves = |node: &Node| if is_weighted(scenario) { (node.weight.get() * 2.0) as u64 } else { 2 };
    let total: u64 = live(scenario).into_iter().map(halves).sum();
    match scenario.limit {
        _ if !matches!(scenario.strategy, Rule::Bounded | Rule::BoundedVnodes) => u64::MAX,
        Limit::Keys(keys) => (keys * halves(node)).div_ceil(2),
        Limit::Factor(factor) | Limit::Requests(factor) => {
            ((factor.get() * 100.0).round() as u64 * scenario.keys.count_at_most() * halves(node)).div_ceil(100 * total)
        }
    }
}

fn model(scenario: &Scenario) -> Vec<Vec<String>> {
    let mut loads = BTreeMap::new();
    let place = |key| {
        let mut met =
            walk(scenario, on_ring(scenario, xxh3_64_with_seed(format!("key-{key}").as_bytes(), scenario.seed)));
        let Some(first) = met.iter().position(|node| loads.get(&node.name).unwrap_or(&0) < &cap(scenario, node)) else {
            return Vec::new();
        };
        met.rotate_left(first);
        *loads.entry(&met[0].name).or_insert(0) += 1;
        let mut holders: Vec<&Node> = Vec::new();
        for _ in 0..scenario.replicas {
            let mut free = met.iter().filter(|node| !holders.contains(node));
            let is_in_new_zone = |node: &&&Node| node.zone.is_none() || holders.iter().all(|it| it.zone != node.zone);
            let next = free.clone().find(is_in_new_zone).or(free.next()).copied();
            holders.extend(next);
        }
        holders.iter().map(|node| node.name.as_str().to_owned()).collect()
    };
    (0..scenario.keys.count_at_most()).map(place).collect()
}

proptest! {
#![proptest_config(cases(400))]

#[test]
fn placement_matches_a_linear_scan(scenario in any_scenario(MODELLED)) {
    let scenario = edited(&scenario, "skew 0").unwrap();
    prop_assert_eq!(placement(&scenario), model(&scenario));
}

}
