//! Cassandra's `Murmur3Partitioner` with `NetworkTopologyStrategy`.
//!
//! Its rack rule takes the same nodes as the shared replica walk does in each datacenter.

use crate::{
    scenario::{
        Node, Scenario,
        systems::cassandra::{TOKENS, token_position},
    },
    strategy::{
        points::{Points, Ties, pinned_then_hashed},
        rule::Parts,
        spec::Spec,
        weights::Weights,
    },
    workload::KeyHash,
};

pub const SPEC: Spec = Spec {
    how: "Murmur3 tokens; copies in distinct racks per datacenter.",
    when: "To try a change on a Cassandra cluster. A down node keeps its ranges.",
    used_by: "Apache Cassandra",
    weights: Weights::Any,
    heeds_vnodes: true,
    heeds_pins: true,
    copies_per_dc: true,
    why_others_move: "the copies of a range follow the racks, and those have changed",
    remark,
    hash: |_| KeyHash::CassandraToken,
    table_size: |scenario| scenario.nodes.iter().map(|node| token_count(scenario, node)).fold(0, u64::saturating_add),
    build,
    ..Spec::PLAIN
};

fn token_count(scenario: &Scenario, node: &Node) -> u64 {
    node.point_count(node.stored.cassandra.num_tokens.map_or(scenario.vnodes, u64::from))
}

fn build(scenario: &Scenario) -> Option<Parts> {
    let tokens = |index: crate::scenario::NodeIndex| {
        let node = &scenario.nodes[index.get()];
        let known = node.stored.cassandra.tokens.iter().copied().map(token_position);
        pinned_then_hashed(node, known, scenario.seed, TOKENS).take(token_count(scenario, node) as usize)
    };
    Points::new(scenario, TOKENS, Ties::ByName, |_| true, tokens).map(Parts::clockwise)
}

fn remark(before: &Scenario, after: &Scenario) -> Option<String> {
    let known: std::collections::HashMap<_, _> = before.nodes.iter().map(|node| (&node.name, node)).collect();
    let grew = after.nodes.iter().find(|node| {
        let had = known.get(&node.name).map_or(0, |was| token_count(before, was));
        token_count(after, node) > had.max(node.stored.cassandra.tokens.len() as u64)
    });
    grew.map(|_| "New tokens are a random draw, which Cassandra's own allocator will not match.".into())
}
