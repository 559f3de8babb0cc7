//! Cassandra's `Murmur3Partitioner` with `NetworkTopologyStrategy` or `SimpleStrategy`.
//!
//! Its rack rule takes the same nodes as the shared replica walk does in each datacenter.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::{
    scenario::{
        Name, Node, NodeIndex, Position, Result, Scenario, limits,
        systems::cassandra::{CassandraNode, TOKENS, token_position},
    },
    strategy::{
        pins::Pins,
        points::{Points, Ring, Ties, pinned_then_hashed},
        remark::Remark,
        replication::Replication,
        rule::Parts,
        spec::Spec,
        storage::Storage,
        theory::{Balance, JoinCost, Theory},
        weights::Weights,
    },
    workload::KeyHash,
};

pub const SPEC: Spec = Spec {
    how: "Murmur3 tokens; copies in distinct racks per datacenter.",
    when: "To try a change on a Cassandra cluster. A down node keeps its ranges.",
    used_by: "Apache Cassandra",
    weights: Weights::Any,
    // A down node keeps its ranges.
    fair_weights: |scenario| scenario.nodes.iter().map(|node| node.weight).collect(),
    heeds_vnodes: true,
    heeds_pins: true,
    replication,
    has_quorums: true,
    why_others_move: |_| Some("the copies of a range follow the racks, and those have changed"),
    remarks,
    hash: |scenario| KeyHash::CassandraToken(scenario.stored.cassandra.key_type.unwrap_or_default()),
    table_size: |scenario| scenario.nodes.iter().map(|node| token_count(scenario, node)).fold(0, u64::saturating_add),
    build,
    draws_points: true,
    pins: TOKEN_PINS,
    theory: Theory::of(Balance::RandomArcs, JoinCost::NewShare),
    storage: Some(&Tokens),
    ..Spec::PLAIN
};

const TOKEN_PINS: Pins = Pins {
    space: |_| TOKENS,
    set: set_first_tokens,
    lost_on_set: |_| &[],
    differ: |was, now| was.stored.cassandra.tokens != now.stored.cassandra.tokens,
};

/// The node's further tokens stay: they are real, and must not turn into a random draw.
fn set_first_tokens(node: &mut Node, first: &[Position]) {
    let tokens = &mut node.stored.cassandra.tokens;
    let further = tokens.iter().skip(first.len()).copied();
    *tokens = first.iter().map(|&position| TOKENS.number(position) as i64).chain(further).collect();
}

struct Tokens;

impl Storage for Tokens {
    fn check(&self, scenario: &Scenario) -> Result<()> {
        scenario.stored.cassandra.copies.values().try_for_each(|&copies| limits::REPLICAS.check(copies))
    }

    fn after_set_replicas(&self, scenario: &mut Scenario) -> Result<()> {
        scenario.stored.cassandra.copies.clear();
        Ok(())
    }

    fn set_copies_in(&self, scenario: &mut Scenario, dc: &Name, copies: u64) {
        let keyspace = &mut scenario.stored.cassandra;
        keyspace.is_simple = false;
        keyspace.copies.insert(dc.clone(), copies);
    }

    /// A new node gets as many tokens as the others of its datacenter.
    fn before_add(&self, scenario: &Scenario, node: &mut Node) -> Result<()> {
        let peer = scenario.nodes.iter().find(|peer| peer.dc == node.dc);
        node.stored.cassandra.num_tokens = peer.and_then(|peer| peer.stored.cassandra.num_tokens);
        Ok(())
    }

    fn after_set_vnodes(&self, scenario: &mut Scenario) {
        let has_own_count = |node: &Node| node.stored.cassandra.num_tokens.is_some();
        scenario.nodes.change_where(has_own_count, |node| node.stored.cassandra.num_tokens = None);
    }

    fn forget_placement(&self, node: &mut Node) {
        node.stored.cassandra = CassandraNode::default();
    }
}

fn copies_in(scenario: &Scenario, dc: Option<&Name>) -> u64 {
    dc.and_then(|dc| scenario.stored.cassandra.copies.get(dc)).copied().unwrap_or(scenario.replicas)
}

fn replication(scenario: &Scenario) -> Replication {
    if scenario.stored.cassandra.is_simple {
        return Replication { heeds_zones: false, ..Replication::whole(scenario) };
    }
    Replication::by_dc(scenario, |dc| copies_in(scenario, dc))
}

fn token_count(scenario: &Scenario, node: &Node) -> u64 {
    node.point_count(node.stored.cassandra.num_tokens.map_or(scenario.vnodes, u64::from))
}

fn build(scenario: &Scenario, earlier: Option<&Points>) -> Option<Parts> {
    let tokens = |index: NodeIndex, ordinals: Range<u32>| {
        let node = &scenario.nodes[index.get()];
        let known = node.stored.cassandra.tokens.iter().copied().map(token_position);
        pinned_then_hashed(node, known, scenario.seed, TOKENS).skip(ordinals.start as usize)
    };
    // The tokens of a datacenter without copies only cut ranges that have the same nodes.
    let keyspace = &scenario.stored.cassandra;
    let is_on_ring = |node: &Node| keyspace.is_simple || copies_in(scenario, node.dc.as_ref()) > 0;
    let recipe = |_, node: &Node| {
        let (known, count) = (node.stored.cassandra.tokens.clone(), token_count(scenario, node));
        let seed = (count > known.len() as u64).then_some(scenario.seed);
        ((node.name.clone(), known, seed), count as u32)
    };
    Points::new(scenario, Ring { space: TOKENS, ties: Ties::ByName, earlier }, is_on_ring, recipe, tokens)
        .map(Parts::clockwise)
}

fn remarks(before: &Scenario, after: &Scenario) -> Vec<Remark> {
    let grew = after.nodes.iter().zip(after.nodes.places_in(&before.nodes)).find(|&(node, was)| {
        let had = was.map_or(0, |was| token_count(before, &before.nodes[was.get()]));
        token_count(after, node) > had.max(node.stored.cassandra.tokens.len() as u64)
    });
    let old_dcs: FxHashSet<&Name> = before.nodes.iter().filter_map(|node| node.dc.as_ref()).collect();
    let is_unplanned =
        |dc: &&Name| !old_dcs.is_empty() && !old_dcs.contains(dc) && !after.stored.cassandra.copies.contains_key(*dc);
    let new_dc = after
        .nodes
        .iter()
        .filter_map(|node| node.dc.as_ref())
        .find(is_unplanned)
        .filter(|_| !after.stored.cassandra.is_simple);
    let remarks = [
        new_dc.map(|dc| Remark::NewDatacenter(dc.clone(), after.replicas)),
        (before.stored.cassandra.is_simple && !after.stored.cassandra.is_simple).then_some(Remark::NowByDatacenter),
        grew.map(|_| Remark::PointsAreDrawn),
    ];
    remarks.into_iter().flatten().collect()
}
