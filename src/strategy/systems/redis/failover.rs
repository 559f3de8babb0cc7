//! Replicas taking over from their masters, and masters coming back.

use std::mem;

use crate::scenario::{Name, Node, Scenario};

/// Each master that has just failed hands its slots to its first replica, which becomes a node.
pub fn promote_replicas(before: &Scenario, after: &mut Scenario) {
    for index in 0..after.nodes.len() {
        let master = &after.nodes[index];
        if !master.down || master.stored.redis.standbys.is_empty() {
            continue;
        }
        let was_up = before.node(master.name.as_str()).is_some_and(|was| !was.down);
        let replica = master.stored.redis.standbys.iter().find(|name| after.node(name.as_str()).is_none());
        if let Some(replica) = replica.filter(|_| was_up).cloned() {
            let successor = hand_over(&mut after.nodes[index], replica);
            after.nodes.push(successor);
        }
    }
}

fn hand_over(master: &mut Node, replica: Name) -> Node {
    let mut successor = Node { weight: master.weight, ..Node::new(replica.clone()) };
    let (old, new) = (&mut master.stored.redis, &mut successor.stored.redis);
    new.slots = mem::take(&mut old.slots);
    new.standbys = mem::take(&mut old.standbys).into_iter().filter(|other| *other != replica).collect();
    old.replaced_by = Some(replica);
    successor
}

/// A master that recovers after a failover comes back as a replica of the one that took over.
pub fn demote_recovered(scenario: &mut Scenario) {
    let has_recovered = |node: &Node| !node.down && node.stored.redis.replaced_by.is_some();
    loop {
        let Some(index) = scenario.nodes.iter().position(has_recovered) else { return };
        let successor = scenario.nodes[index].stored.redis.replaced_by.take();
        let successor = successor.and_then(|name| scenario.find(name.as_str()).ok()).filter(|&other| other != index);
        if let Some(successor) = successor.filter(|_| scenario.nodes[index].stored.redis.slots.is_empty()) {
            let name = scenario.nodes[index].name.clone();
            scenario.nodes[successor].stored.redis.standbys.push(name.clone());
            scenario.nodes.retain(|node| node.name != name);
        }
    }
}

/// Under another strategy, a node that has been up has keys of its own, which its old replica does not hold.
pub fn forget_outdated_takeovers(before: &Scenario, after: &mut Scenario) {
    let is_still_down = |node: &Node| node.down && before.node(node.name.as_str()).is_some_and(|was| was.down);
    let is_outdated = |node: &Node| node.stored.redis.replaced_by.is_some() && !is_still_down(node);
    after.nodes.change_where(is_outdated, |node| node.stored.redis.replaced_by = None);
}
