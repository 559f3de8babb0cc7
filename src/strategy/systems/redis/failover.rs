//! Replicas taking over from their masters, and masters coming back.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use super::slots;
use crate::{
    scenario::{Decimal, Name, Node, NodeIndex, Scenario, systems::redis::SLOT_COUNT},
    strategy::Service,
};

pub fn master_of(node: &Node) -> Option<&Name> {
    node.stored.redis.replica_of.as_ref()
}

pub fn can_take_over(replica: &Node) -> bool {
    !replica.down && !replica.stored.redis.no_failover
}

/// Only masters that have slots vote, whether or not they are up.
pub fn service(scenario: &Scenario) -> Service {
    let mut held = vec![0; scenario.nodes.len()];
    slots::table(scenario).into_iter().filter_map(NodeIndex::placed).for_each(|master| held[master.get()] += 1);
    let live = || {
        held.iter()
            .zip(scenario.nodes.iter())
            .filter(|(slots, node)| **slots > 0 && !node.down)
            .map(|(slots, _)| *slots)
    };
    Service {
        voters: held.iter().filter(|&&slots| slots > 0).count() as u64,
        live_voters: live().count() as u64,
        covered_slots: live().sum(),
        all_slots: SLOT_COUNT as u64,
        promoted: scenario.nodes.iter().filter_map(|node| node.stored.redis.replaced_by.clone()).collect(),
    }
}

/// If a majority of the voters is up, each dead one hands its slots to its first replica that can take over.
/// The majority is tested once, before any promotion, so masters that die together do not elect each other's heirs.
pub fn elect(scenario: &mut Scenario) {
    if !scenario.nodes.iter().any(|node| node.down) || !service(scenario).has_majority() {
        return;
    }
    let mut heirs = FxHashMap::default();
    for (index, replica) in scenario.nodes.iter().enumerate().filter(|(_, node)| can_take_over(node)) {
        if let Some(master) = master_of(replica) {
            heirs.entry(master.clone()).or_insert(index);
        }
    }
    for master in 0..scenario.nodes.len() {
        let node = &scenario.nodes[master];
        if let Some(&heir) = heirs.get(&node.name).filter(|_| node.down && !node.stored.redis.slots.is_empty()) {
            hand_over(scenario, master, heir);
        }
    }
}

fn hand_over(scenario: &mut Scenario, master: usize, heir: usize) {
    let ([old, new], weight) =
        ([master, heir].map(|index| scenario.nodes[index].name.clone()), scenario.nodes[master].weight);
    let slots = mem::take(&mut scenario.nodes[master].stored.redis.slots);
    scenario.nodes[master].stored.redis.replaced_by = Some(new.clone());
    let heir = &mut scenario.nodes[heir];
    (heir.weight, heir.stored.redis.slots, heir.stored.redis.replica_of) = (weight, slots, None);
    repoint_replicas(scenario, &old, &new);
}

pub fn repoint_replicas(scenario: &mut Scenario, old: &Name, new: &Name) {
    scenario
        .nodes
        .change_where(|node| master_of(node) == Some(old), |node| node.stored.redis.replica_of = Some(new.clone()));
}

/// A master that recovers after a failover comes back as a replica of whichever node has its place now.
pub fn demote_recovered(scenario: &mut Scenario) {
    for index in 0..scenario.nodes.len() {
        let node = &scenario.nodes[index];
        if node.down || node.stored.redis.replaced_by.is_none() {
            continue;
        }
        let next = |node: &&Node| scenario.node(node.stored.redis.replaced_by.as_ref().or(master_of(node))?.as_str());
        let line = std::iter::successors(next(&node), next).take(scenario.nodes.len());
        let master = line.last().filter(|last| next(last).is_none() && node.stored.redis.slots.is_empty());
        let (can_sync, master) = (master.is_none_or(|master| !master.down), master.map(|master| master.name.clone()));
        let node = &mut scenario.nodes[index];
        // Until it has copied its new master's data, its own is too old for it to be elected.
        if !can_sync {
            node.weight = Decimal::ZERO;
            continue;
        }
        node.stored.redis.replaced_by = None;
        if master.is_some() {
            (node.weight, node.stored.redis.replica_of) = (Decimal::ZERO, master);
        }
    }
}

/// A dead master's data is safe once it is replaced, and while a replica of it is up, even one that cannot be elected.
pub fn drop_mirrored(down: &mut FxHashSet<&Name>, scenario: &Scenario, earlier: &Scenario) {
    let up: FxHashSet<&Name> = scenario.nodes.iter().filter(|node| !node.down).map(|node| &node.name).collect();
    let mirrored = earlier.nodes.iter().filter(|node| up.contains(&node.name)).filter_map(master_of);
    let replaced = scenario.nodes.iter().filter(|node| node.stored.redis.replaced_by.is_some()).map(|node| &node.name);
    let safe: FxHashSet<&Name> = mirrored.chain(replaced).collect();
    down.retain(|name| !safe.contains(name));
}
