//! The output of `nodetool ring`.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::listing::Listing;
use crate::{
    file::{Result, Text},
    scenario::{DataSize, Name, Node, Scenario, Strategy},
    workload::hash::scramble,
};

/// What the lines of one node say beside its name and place.
#[derive(Default)]
struct NodeDetails {
    tokens: Vec<i64>,
    bytes: Option<f64>,
    /// Its part of the ring, counting all copies.
    owns: Option<f64>,
}

/// One token's line.
struct Line<'a> {
    address: &'a str,
    rack: String,
    is_down: bool,
    is_settled: bool,
    bytes: Option<f64>,
    owns: Option<f64>,
    token: &'a str,
}

pub(super) fn read(text: &Text, replicas: Option<u64>) -> Result<Scenario> {
    let (mut listing, mut details) = (Listing::new(text), Vec::<NodeDetails>::new());
    let (mut places, mut seen_tokens) = (HashMap::new(), HashSet::new());
    let (mut dc, mut is_settled) = (None, true);
    for whole in text.statements() {
        if let Some(name) = whole.strip_prefix("Datacenter:") {
            dc = Some(Name::new(name.trim()).map_err(|error| text.fault_in(whole, error))?);
            continue;
        }
        let is_remark = ["=", "Address", "Warning:", "To view", "Note:"].iter().any(|start| whole.starts_with(start));
        let is_lone_token = !whole.contains(char::is_whitespace);
        // Before the first section, the JVM may have had something to say.
        let Some(line) = parse_line(whole) else {
            if is_remark || is_lone_token || dc.is_none() {
                continue;
            }
            return Err(text
                .fault_in(whole, "expected a line of nodetool ring: address, rack, status, state, load, owns, token"));
        };
        let token: i64 = line.token.parse().map_err(|_| {
            text.not_modelled(line.token, "another partitioner", "this is not a token of Murmur3Partitioner")
        })?;
        if !seen_tokens.insert(token) {
            return Err(text.fault_in(line.token, "this token is listed twice"));
        }
        let place = *places.entry(line.address).or_insert(listing.nodes.len());
        if place == listing.nodes.len() {
            let node = listing.add(line.address)?;
            node.zone = Some(Name::new(&line.rack).map_err(|error| text.fault_in(whole, error))?);
            (node.dc, node.down) = (dc.clone(), line.is_down);
            details.push(NodeDetails { tokens: Vec::new(), bytes: line.bytes, owns: line.owns });
        } else if listing.nodes[place].dc != dc {
            return Err(text.fault_in(whole, "this address is in two datacenters; run nodetool with --print-port"));
        }
        details[place].tokens.push(token);
        is_settled &= line.is_settled;
    }

    let mut by_dc = BTreeMap::<Option<Name>, Vec<&NodeDetails>>::new();
    for (node, detail) in listing.nodes.iter().zip(&details) {
        by_dc.entry(node.dc.clone()).or_default().push(detail);
    }
    let replicas = replicas.or_else(|| copies_owned(&by_dc)).ok_or_else(|| {
        text.fault(
            "the Owns column does not give one number of copies; pass --replicas N, or run nodetool ring KEYSPACE",
        )
    })?;
    let copies: u64 = by_dc.values().map(|details| replicas.min(details.len() as u64)).sum();
    let usual: BTreeMap<_, _> = by_dc.iter().map(|(dc, details)| (dc, usual_token_count(details))).collect();
    let vnodes = usual.values().next().copied().unwrap_or(1);
    for (node, detail) in listing.nodes.iter_mut().zip(&details) {
        give_tokens(node, detail, usual[&node.dc], vnodes)?;
    }
    listing
        .nodes
        .sort_by_cached_key(|node| (node.dc.clone(), node.zone.clone(), node.name.as_str().len(), node.name.clone()));
    listing.finish(|defaults| Scenario {
        title: "Cassandra ring".into(),
        about: if is_settled {
            ""
        } else {
            "Some nodes are joining, leaving or moving; all their listed tokens count."
        }
        .into(),
        strategy: Strategy::Cassandra,
        vnodes: vnodes as u64,
        replicas,
        data_size: one_copy_size(&details, copies),
        ..defaults
    })
}

/// From the end, as a long rack name runs into the status and a load is one word or two.
fn parse_line(line: &str) -> Option<Line<'_>> {
    // Some locales print a decimal comma.
    let number = |word: &str| word.replace(',', ".").parse::<f64>().ok();
    let mut words: Vec<&str> = line.split_whitespace().take(32).collect();
    let token = words.pop()?;
    let owns = match words.pop()? {
        "?" => None,
        word => Some(number(word.strip_suffix('%')?)? / 100.0),
    };
    let bytes = match words.pop()? {
        "?" => None,
        // Older releases print KB and mean KiB.
        unit => Some(number(words.pop()?)? * 1024f64.powi("bKMGTP".find(unit.chars().next()?)? as i32)),
    };
    let state = words.pop().filter(|state| ["Normal", "Leaving", "Moving", "Joining"].contains(state))?;
    let (address, rest) = words.split_first()?;
    let rest = rest.join(" ");
    let (rack, status) =
        ["Up", "Down", "?"].into_iter().find_map(|status| Some((rest.strip_suffix(status)?, status)))?;
    Some(Line {
        address,
        rack: rack.trim().into(),
        is_down: status == "Down",
        is_settled: state == "Normal",
        bytes,
        owns,
        token,
    })
}

/// In each datacenter, Owns adds up to the number of copies there.
fn copies_owned(by_dc: &BTreeMap<Option<Name>, Vec<&NodeDetails>>) -> Option<u64> {
    let mut counts = Vec::new();
    for details in by_dc.values() {
        let sum: f64 = details.iter().map(|detail| detail.owns).sum::<Option<f64>>()?;
        // Each figure is rounded to a hundredth of a percent.
        if (sum - sum.round()).abs() > 0.0001 * details.len() as f64 {
            return None;
        }
        counts.push((sum.round() as u64, details.len() as u64));
    }
    let most = counts.iter().map(|(copies, _)| *copies).max().unwrap_or(1);
    (most > 0 && counts.iter().all(|&(copies, nodes)| copies == most.min(nodes))).then_some(most)
}

fn usual_token_count(details: &[&NodeDetails]) -> usize {
    let mut counts: Vec<usize> = details.iter().map(|detail| detail.tokens.len()).collect();
    counts.sort_unstable();
    counts.chunk_by(|a, b| a == b).rev().max_by_key(|run| run.len()).map_or(1, |run| run[0])
}

/// A node with the `usual` number of tokens for its datacenter weighs 1.
fn give_tokens(node: &mut Node, detail: &NodeDetails, usual: usize, vnodes: usize) -> Result<()> {
    let mut tokens = detail.tokens.clone();
    // A lower weight keeps the first tokens, which must not all lie on one side of the ring.
    tokens.sort_by_key(|&token| scramble(token as u64));
    node.weight = (tokens.len() as f64 / usual as f64).try_into()?;
    node.stored.cassandra.num_tokens = (usual != vnodes).then_some(usual as u32);
    node.stored.cassandra.tokens = tokens.into();
    Ok(())
}

/// A node that reports no load is taken to hold the mean.
fn one_copy_size(details: &[NodeDetails], copies: u64) -> Option<DataSize> {
    let loads: Vec<f64> = details.iter().filter_map(|detail| detail.bytes).collect();
    let bytes = loads.iter().sum::<f64>() / loads.len() as f64 * details.len() as f64 / copies as f64;
    let binary: DataSize = "1 KiB".parse().ok()?;
    binary.show(Some(bytes).filter(|bytes| bytes.is_finite())?).parse().ok()
}
