//! A naive model of placement and of the figures, written from their definitions, which the fast code must match.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use proptest::prelude::*;
use ringlab::{
    analysis::{Change, Lab, Metric},
    internal::Workload,
    scenario::{Limit, Node, Scenario, Strategy as Rule},
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::common::{any_edit, any_scenario, cases, edited, placement};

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
            ((factor.get() * 100.0).round() as u64 * scenario.keys.most() * halves(node)).div_ceil(100 * total)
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
    (0..scenario.keys.most()).map(place).collect()
}

/// The weight of a node that is meant to hold data, by each system's own account.
fn fair_weight(scenario: &Scenario, node: &Node) -> f64 {
    let has_slots = |node: &Node| !node.stored.redis.slots.is_empty();
    let is_drained = node.weight.get() == 0.0;
    match scenario.strategy {
        Rule::Redis if has_slots(node) && is_drained => 1.0,
        Rule::Redis if has_slots(node) || !scenario.nodes.iter().any(has_slots) => node.weight.get(),
        Rule::Cassandra => node.weight.get(),
        _ if node.down => 0.0,
        Rule::Memcached if is_drained => 1.0,
        _ => node.weight.get(),
    }
}

fn fair_share(scenario: &Scenario, name: &str) -> f64 {
    let Some(node) = scenario.node(name).filter(|node| fair_weight(scenario, node) > 0.0) else { return 0.0 };
    let mut weights_by_dc = BTreeMap::<_, Vec<f64>>::new();
    let dc = |node: &Node| node.dc.clone().filter(|_| scenario.strategy == Rule::Cassandra);
    for node in scenario.nodes.iter().filter(|node| fair_weight(scenario, node) > 0.0) {
        weights_by_dc.entry(dc(node)).or_default().push(fair_weight(scenario, node));
    }
    let copies = |weights: &Vec<f64>| weights.len().min(scenario.replicas as usize) as f64;
    let own = &weights_by_dc[&dc(node)];
    copies(own) / weights_by_dc.values().map(copies).sum::<f64>() * fair_weight(scenario, node)
        / own.iter().sum::<f64>()
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn placement_matches_a_linear_scan(scenario in any_scenario(MODELLED)) {
        let scenario = edited(&scenario, "skew 0").unwrap();
        prop_assert_eq!(placement(&scenario), model(&scenario));
    }

    #[test]
    fn figures_match_a_count_key_by_key(before in any_scenario(Rule::ALL), edit in any_edit(Rule::ALL)) {
        let Ok(after) = edited(&before, &edit) else { return Ok(()) };
        let measured = Lab::default().measure(&Change::between(before.clone(), after.clone())).unwrap();
        let movement = measured.movement.as_ref().unwrap();
        let was = placement(&Scenario { keys: after.keys.clone(), ..Scenario::clone(&before) });
        let (now, workload) = (placement(&after), Workload::new(&after));

        let (mut flows, mut requests_moved, mut lost) = (BTreeMap::new(), 0, 0);
        let is_dead = |name: &String| after.node(name).is_some_and(|node| node.down && node.stored.redis.replaced_by.is_none());
        for (key, (was, now)) in was.iter().zip(&now).enumerate() {
            let left: Vec<_> = was.iter().filter(|name| !now.contains(name)).collect();
            let gained: Vec<_> = now.iter().filter(|name| !was.contains(name)).collect();
            for pair in 0..left.len().max(gained.len()) {
                *flows.entry([&left, &gained].map(|names| names.get(pair).map(ToString::to_string))).or_insert(0) += 1;
            }
            requests_moved += if was.first() == now.first() { 0 } else { u64::from(workload.requests.of(key)) };
            lost += u64::from(!was.is_empty() && was.iter().all(is_dead));
        }
        let name = |row: Option<ringlab::analysis::RowIndex>| row.map(|row| measured.rows[row].name.as_str().to_owned());
        let measured_flows: BTreeMap<_, _> = movement.flows.iter().map(|flow| ([flow.from(), flow.to()].map(name), flow.keys())).collect();
        prop_assert_eq!(&measured_flows, &flows);
        prop_assert_eq!((movement.moved, movement.requests_moved, movement.lost), (flows.values().sum(), requests_moved, lost));

        let [copies_before, copies] = [&was, &now].map(|side| side.concat().len() as f64);
        let names: BTreeSet<&str> = before.nodes.iter().chain(after.nodes.iter()).map(|node| node.name.as_str()).collect();
        let shifts: Vec<f64> = names.iter().map(|name| fair_share(&after, name) * copies - fair_share(&before, name) * copies_before).collect();
        let ideal = f64::midpoint(shifts.iter().map(|shift| shift.abs()).sum::<f64>(), shifts.iter().sum::<f64>().abs());
        prop_assert!((movement.ideal - ideal).abs() < 1e-6);

        let held = |name: &str| now.concat().iter().filter(|holder| *holder == name).count() as f64;
        let ratios = names.iter().filter(|name| fair_share(&after, name) > 0.0 && copies > 0.0);
        let peak = ratios.map(|name| held(name) / copies / fair_share(&after, name)).max_by(f64::total_cmp);
        prop_assert!((measured.peak(Metric::Copies).unwrap_or(-1.0) - peak.unwrap_or(-1.0)).abs() < 1e-9);
    }

    #[test]
    fn counting_by_arc_matches_counting_by_key(before in any_scenario(Rule::ALL), edit in any_edit(Rule::ALL)) {
        // Arcs are counted only where keys outnumber them.
        let before = edited(&before, "keys 3000").unwrap();
        let Ok(after) = edited(&before, &edit) else { return Ok(()) };
        let change = Change::between(before, Arc::clone(&after));
        let mut prepared = Lab::default();
        prepared.prepare(&after).unwrap();
        let (by_arc, by_key) = (prepared.measure(&change).unwrap(), Lab::default().measure(&change).unwrap());
        prop_assert_eq!((by_arc.rows, by_arc.movement, by_arc.stranded), (by_key.rows, by_key.movement, by_key.stranded));
    }
}
