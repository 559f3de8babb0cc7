//! The classic ring, with one point a node or many, and with or without caps.

use super::{Layout, Points, Spec, Weights, spill::Bound};
use crate::scenario::{Decimal, Node, Scenario};

pub const RING: Spec = Spec {
    how: "One point a node; a key goes clockwise to the first.",
    when: "Little state matters more than even loads: a change touches one neighbour.",
    used_by: "Chord, early Cassandra",
    heeds_pins: true,
    build,
    ..Spec::PLAIN
};

pub const BOUNDED: Spec = Spec {
    how: "A ring with caps; a key walks on past full nodes.",
    when: "No node may be overloaded, and some extra movement is acceptable.",
    used_by: "Google Pub/Sub, Vimeo",
    heeds_limit: true,
    why_others_move: "keys that spill past full nodes push others on",
    ..RING
};

pub const VNODES: Spec = Spec {
    how: "A ring with many points a node, in proportion to weight.",
    when: "The usual choice: even, weighted, and a failure is shared by all.",
    used_by: "Dynamo, Cassandra, ketama",
    weights: Weights::Any,
    heeds_vnodes: true,
    stop_count: |scenario| scenario.live().map(|(_, node)| node.point_count(scenario.vnodes)).sum(),
    ..RING
};

pub const BOUNDED_VNODES: Spec = Spec {
    how: "Many points a node, and caps that scale with weight.",
    when: "Load balancers: a hard ceiling, with few keys that need to spill.",
    used_by: "HAProxy, Envoy",
    heeds_limit: true,
    why_others_move: BOUNDED.why_others_move,
    ..VNODES
};

fn build(scenario: &Scenario) -> Option<Layout> {
    let spec = super::of(scenario.strategy);
    let points =
        Points::hashed(scenario, |node| if spec.heeds_vnodes { node.point_count(scenario.vnodes) } else { 1 })?;
    let weight = |node: &Node| match spec.weights {
        _ if !node.is_live() => Decimal::ZERO,
        Weights::Ignored => Decimal::ONE,
        _ => node.weight,
    };
    let bound = || Bound::Fixed { limit: scenario.limit, weights: scenario.nodes.iter().map(weight).collect() };
    Some(points.into_layout(scenario).bounded(spec.heeds_limit.then(bound)))
}
