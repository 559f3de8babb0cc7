//! Weighted ketama, as libmemcached builds it.

use crate::{
    scenario::{Decimal, Node, NodeIndex, Position, Scenario, Space, limits},
    strategy::{
        points::{Points, Ties},
        remark::Remark,
        rule::Parts,
        spec::Spec,
        theory::{JoinCost, Theory},
        weights::{Weights, whole_weights},
    },
    workload::{KeyHash, hash::md5_words},
};

pub const SPEC: Spec = Spec {
    how: "Ketama: about 160 MD5 points a server, in the client.",
    when: "To try a change on a Memcached pool whose clients use libmemcached.",
    used_by: "libmemcached, PHP, pylibmc",
    weights: Weights::Whole { least: 0, most: limits::DECIMAL },
    why_others_move: Some("ketama recounts every server's points from the total weight"),
    fair_weights,
    remarks,
    hash: |_| KeyHash::Ketama,
    table_size: |scenario| 160 * scenario.nodes.len() as u64,
    build,
    heeds_seed: false,
    theory: Theory { balance: None, join_cost: Some(JoinCost::NewShare) },
    ..Spec::PLAIN
};

const DEFAULT_PORT: &str = "11211";

fn build(scenario: &Scenario) -> Option<Parts> {
    let weights: Vec<u64> = whole_weights(scenario, limits::DECIMAL).into_iter().map(|weight| weight.max(1)).collect();
    let up = || scenario.nodes.iter().zip(&weights).filter(|(node, _)| !node.down);
    let (servers, total) = (up().count() as f32, up().map(|(_, weight)| weight).sum::<u64>().max(1) as f32);
    let points = |index: NodeIndex| {
        let name = &scenario.nodes[index.get()].name;
        let label = match name.host_and_port() {
            (host, DEFAULT_PORT) => host,
            _ => name.as_str(),
        };
        // In 32 bits and in this order: exact arithmetic gives other counts, and so other servers.
        let digests = (weights[index.get()] as f32 / total * 160.0 / 4.0 * servers).floor() as u32;
        let words = (0..digests).flat_map(move |digest| md5_words(format!("{label}-{digest}").as_bytes()));
        words.map(|word| Position(word.into()))
    };
    Points::new(scenario, Space::BITS_32, Ties::ByListOrder, |node| !node.down, points).map(Parts::clockwise)
}

/// libmemcached reads a weight of 0 as 1, so no server that is up is drained.
fn fair_weights(scenario: &Scenario) -> Vec<Decimal> {
    let weight = |node: &Node| match node.weight {
        _ if node.down => Decimal::ZERO,
        Decimal::ZERO => Decimal::ONE,
        weight => weight,
    };
    scenario.nodes.iter().map(weight).collect()
}

fn remarks(_before: &Scenario, after: &Scenario) -> Vec<Remark> {
    let undrained = after.nodes.iter().filter(|node| !node.down && node.weight == Decimal::ZERO);
    let undrained: Vec<_> = undrained.map(|node| node.name.clone()).collect();
    let remarks = [
        after.nodes.iter().any(|node| node.down).then_some(Remark::AssumesAutoEject),
        (!undrained.is_empty()).then_some(Remark::ZeroWeightCountsAsOne(undrained)),
    ];
    remarks.into_iter().flatten().collect()
}
