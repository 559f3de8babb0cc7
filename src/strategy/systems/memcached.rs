//! Four Memcached clients: three of libmemcached, and libketama.

use std::ops::Range;

use crate::{
    scenario::{Decimal, Node, NodeIndex, Position, Scenario, Space, limits, systems::memcached::Client},
    strategy::{
        points::{Points, Ring, Ties},
        remainder::Remainder,
        remark::Remark,
        rule::Parts,
        rules::modulo,
        spec::Spec,
        weights::{Weights, whole_weights},
    },
    workload::{
        KeyHash,
        hash::{md5_words, one_at_a_time},
    },
};

pub const SPEC: Spec = Spec {
    how: "The client decides: a ketama ring, or modulo.",
    when: "To try a change on a Memcached pool under one of four clients.",
    used_by: "libmemcached, PHP, pylibmc",
    weights: Weights::Whole { least: 0, most: limits::DECIMAL },
    why_others_move: |scenario| match scenario.stored.memcached {
        Client::Modula => (modulo::SPEC.why_others_move)(scenario),
        _ => Some("ketama recounts every server's points from the total weight"),
    },
    fair_weights,
    remarks,
    hash: |scenario| match scenario.stored.memcached {
        Client::KetamaWeighted | Client::Libketama => KeyHash::Ketama,
        Client::Ketama | Client::Modula => KeyHash::OneAtATime,
    },
    client: |scenario| Some(scenario.stored.memcached.name()),
    table_size: |scenario| 160 * scenario.nodes.len() as u64,
    build,
    heeds_seed: false,

    ..Spec::PLAIN
};

const DEFAULT_PORT: &str = "11211";

const POINTS_A_DIGEST: u32 = 4;
const POINTS_WITHOUT_WEIGHTS: u32 = 100;

fn is_listed(node: &Node) -> bool {
    !node.down && node.stored.redis.replica_of.is_none()
}

fn build(scenario: &Scenario, earlier: Option<&Points>) -> Option<Parts> {
    let client = scenario.stored.memcached;
    let up: Vec<NodeIndex> = scenario.indexed().filter(|(_, node)| is_listed(node)).map(|(index, _)| index).collect();
    if client == Client::Modula {
        return (!up.is_empty()).then(|| Parts::new(Remainder(up.len() as u64), up));
    }
    let weights: Vec<u64> = whole_weights(scenario, limits::DECIMAL).into_iter().map(|weight| weight.max(1)).collect();
    let (servers, total) = (up.len() as u64, up.iter().map(|node| weights[node.get()]).sum::<u64>().max(1));
    // Any weight above 1 makes the plain client build the weighted client's points, though it keeps its own hash for keys.
    let has_md5_points = client != Client::Ketama || total > servers;
    let points = |index: NodeIndex, ordinals: Range<u32>| {
        let name = &scenario.nodes[index.get()].name;
        let label = match name.host_and_port() {
            (host, DEFAULT_PORT) if client != Client::Libketama => host,
            _ => name.as_str(),
        };
        let labels =
            |numbers: Range<u32>| numbers.map(move |number| [label, "-", itoa::Buffer::new().format(number)].concat());
        let words: Vec<u32> = if has_md5_points {
            labels(ordinals.start / POINTS_A_DIGEST..ordinals.end / POINTS_A_DIGEST)
                .flat_map(|label| md5_words(label.as_bytes()))
                .collect()
        } else {
            labels(ordinals).map(|label| one_at_a_time(label.as_bytes())).collect()
        };
        words.into_iter().map(|word| Position(word.into()))
    };
    let recipe = |index: NodeIndex, node: &Node| {
        let count = if has_md5_points {
            POINTS_A_DIGEST * digests(client, weights[index.get()], total, servers)
        } else {
            POINTS_WITHOUT_WEIGHTS
        };
        ((node.name.clone(), client.name(), has_md5_points), count)
    };
    Points::new(scenario, Ring { space: Space::BITS_32, ties: Ties::ByListOrder, earlier }, is_listed, recipe, points)
        .map(Parts::clockwise)
}

/// How many MD5 digests a server gets, each of which makes four points.
fn digests(client: Client, weight: u64, total: u64, servers: u64) -> u32 {
    // A server that is down has its weight in no total, and needs only a first point to be drawn at.
    let weight = weight.min(total);
    if client == Client::Libketama {
        return (40 * servers * weight / total) as u32;
    }
    // In 32 bits and in this order: exact arithmetic gives other counts, and so other servers.
    (weight as f32 / total as f32 * 160.0 / 4.0 * servers as f32).floor() as u32
}

/// libmemcached reads a weight of 0 as 1, so no server that is up is drained.
fn fair_weights(scenario: &Scenario) -> Vec<Decimal> {
    let weight = |node: &Node| match node.weight {
        _ if !is_listed(node) => Decimal::ZERO,
        Decimal::ZERO => Decimal::ONE,
        weight => weight,
    };
    scenario.nodes.iter().map(weight).collect()
}

fn remarks(_before: &Scenario, after: &Scenario) -> Vec<Remark> {
    let undrained = after.nodes.iter().filter(|node| is_listed(node) && node.weight == Decimal::ZERO);
    let undrained: Vec<_> = undrained.map(|node| node.name.clone()).collect();
    let remarks = [
        after.nodes.iter().any(|node| node.down).then_some(Remark::AssumesAutoEject),
        (!undrained.is_empty()).then_some(Remark::ZeroWeightCountsAsOne(undrained)),
    ];
    remarks.into_iter().flatten().collect()
}
