//! Redis Cluster: a stored table of 16,384 slots.
//!
//! The table lives in the nodes' `slots`. While no node has any, the cluster counts as newly created.

use std::{cmp::Reverse, collections::HashMap};

use crate::{
    scenario::{
        Decimal, Error, Node, NodeIndex, Position, Result, Scenario, Strategy,
        systems::redis::{SLOT_COUNT, SLOTS, SlotRange},
    },
    strategy::{ranges::Ranges, rule::Parts, spec::Spec, weights::Weights},
    workload::KeyHash,
};

pub const SPEC: Spec = Spec {
    how: "A stored table gives each of 16,384 slots to a master.",
    when: "To try a change on a Redis Cluster. Even and stable, but the table must be shared.",
    used_by: "Redis Cluster, Valkey",
    weights: Weights::Any,
    why_others_move: "a rebalance also evens out masters that were already unequal",
    remark,
    hash: |_| KeyHash::RedisSlot,
    table_size: |_| SLOT_COUNT as u64,
    build,
    check_stored: check_table,
    update_stored: update,
    ..Spec::PLAIN
};

/// Each slot's master.
type Table = Vec<NodeIndex>;

fn build(scenario: &Scenario) -> Option<Parts> {
    let table = stored(scenario).unwrap_or_else(|| create(scenario));
    let ranges: Vec<_> = runs(&table).map(|(node, _, last)| (Position(last.into()), node)).collect();
    Ranges::parts(&ranges, SLOTS)
}

fn has_table(scenario: &Scenario) -> bool {
    scenario.nodes.iter().any(|node| !node.stored.redis.slots.is_empty())
}

fn stored(scenario: &Scenario) -> Option<Table> {
    has_table(scenario).then(|| {
        let mut table = vec![NodeIndex::NONE; SLOT_COUNT];
        for (index, node) in scenario.indexed() {
            for range in node.stored.redis.slots.iter() {
                table[range.slots()].fill(index);
            }
        }
        table
    })
}

/// Each run of slots with one master: the master, the first slot and the last.
fn runs(table: &Table) -> impl Iterator<Item = (NodeIndex, u16, u16)> {
    let mut end = 0;
    table.chunk_by(|a, b| a == b).map(move |run| {
        end += run.len();
        (run[0], (end - run.len()) as u16, (end - 1) as u16)
    })
}

fn check_table(scenario: &Scenario) -> Result<()> {
    let mut ranges: Vec<_> = scenario
        .nodes
        .iter()
        .flat_map(|node| node.stored.redis.slots.iter().map(|&range| (range, &node.name)))
        .collect();
    ranges.sort_unstable();
    match ranges.array_windows().find(|[(earlier, _), (later, _)]| later.slots().start() <= earlier.slots().end()) {
        Some([(_, one), (later, other)]) => {
            let slot = *later.slots().start();
            Err(Error::Invalid(format!("slot {slot} is given to both {one} and {other}"))
                .about(format!("\"{}\"", other.as_str())))
        }
        None => Ok(()),
    }
}

/// The split that `redis-cli --cluster create` makes, and then a rebalance if the weights differ.
fn create(scenario: &Scenario) -> Table {
    let masters: Vec<_> = scenario.indexed().filter(|(_, node)| node.weight > Decimal::ZERO).collect();
    let mut table = vec![NodeIndex::NONE; SLOT_COUNT];
    // In 32 bits, as redis-cli has it: from 78 masters on, 64 bits give another split.
    let step = SLOT_COUNT as f32 / masters.len() as f32;
    let (mut total, mut first) = (0.0f32, 0);
    for (place, (index, _)) in masters.iter().enumerate() {
        total += step;
        let end = if place + 1 == masters.len() {
            SLOT_COUNT
        } else {
            ((total - 1.0).round() as usize + 1).clamp(first, SLOT_COUNT)
        };
        table[first..end].fill(*index);
        first = end;
    }
    if masters.iter().any(|(_, node)| node.weight != masters[0].1.weight) {
        rebalance(&mut table, scenario);
    }
    table
}

/// Gives every live master its share, rounded down or up, in the fewest moves. As with redis-cli, a giver
/// hands over its lowest slots. A dead master can hand over nothing.
fn rebalance(table: &mut Table, scenario: &Scenario) {
    let total: u128 = scenario.live().map(|(_, node)| node.weight.billionths()).sum();
    if total == 0 {
        return;
    }
    let is_stuck = |master: NodeIndex| scenario.nodes.get(master.get()).is_some_and(|node| node.down);
    let mut held = vec![0usize; scenario.nodes.len()];
    for master in table.iter().filter_map(|master| master.placed()) {
        held[master.get()] += 1;
    }
    let movable = table.iter().filter(|&&master| !is_stuck(master)).count();
    let mut due = vec![0usize; held.len()];
    let mut claims = Vec::new();
    for (index, node) in scenario.live() {
        let (index, exact) = (index.get(), movable as u128 * node.weight.billionths());
        due[index] = (exact / total) as usize;
        // A slot left over by rounding costs no move at a master that would otherwise give it away.
        claims.push((Reverse((exact % total > 0, held[index] > due[index], exact % total)), index));
    }
    claims.sort_unstable();
    for &(_, index) in &claims[..movable - due.iter().sum::<usize>()] {
        due[index] += 1;
    }
    let wants = scenario.live().map(|(index, _)| (index, due[index.get()].saturating_sub(held[index.get()])));
    let mut takers = wants.flat_map(|(index, count)| std::iter::repeat_n(index, count)).collect::<Vec<_>>().into_iter();
    for master in table.iter_mut().filter(|master| !is_stuck(**master)) {
        if let Some(giver) = master.placed().map(NodeIndex::get) {
            if held[giver] <= due[giver] {
                continue;
            }
            held[giver] -= 1;
        }
        *master = takers.next().unwrap_or(*master);
    }
}

/// Carries the table of `before` over to `after`. It is kept up to date under any strategy, once it exists.
fn update(before: &Scenario, after: &mut Scenario) {
    let is_redis = after.strategy == Strategy::Redis;
    if !is_redis {
        // Elsewhere a node that has been up has keys of its own, which no replica holds.
        let is_still_down = |node: &Node| node.down && before.node(node.name.as_str()).is_some_and(|was| was.down);
        after.nodes.change_where(
            |node| node.stored.redis.replaced_by.is_some() && !is_still_down(node),
            |node| node.stored.redis.replaced_by = None,
        );
    }
    if before.nodes == after.nodes || !(is_redis || has_table(before)) {
        return;
    }
    let places: HashMap<_, _> = after.indexed().map(|(index, node)| (&node.name, index)).collect();
    let heirs: Vec<_> = before.nodes.iter().map(|node| places.get(&node.name).copied()).collect();
    let mut table = stored(before).unwrap_or_else(|| create(before));
    // Slots that a removal orphaned while every master was dead find a home when one recovers.
    let mut has_orphans = table.contains(&NodeIndex::NONE) && before.live().next().is_none();
    for master in table.iter_mut().filter(|master| **master != NodeIndex::NONE) {
        *master = heirs[master.get()].unwrap_or(NodeIndex::NONE);
        has_orphans |= *master == NodeIndex::NONE;
    }
    // Forgetting a master that has no slots is no reason to move any.
    let weights: HashMap<_, _> = before.nodes.iter().map(|node| (&node.name, node.weight)).collect();
    let has_new_weight = |node: &Node| node.weight != weights.get(&node.name).copied().unwrap_or(Decimal::ZERO);
    if has_orphans || after.nodes.iter().any(|node| !node.down && has_new_weight(node)) {
        rebalance(&mut table, after);
    }
    let mut slots = vec![Vec::new(); after.nodes.len()];
    for (master, first, last) in runs(&table).filter(|run| run.0 != NodeIndex::NONE) {
        slots[master.get()].extend(SlotRange::new(first, last));
    }
    for (index, slots) in slots.into_iter().enumerate() {
        if *after.nodes[index].stored.redis.slots != slots {
            after.nodes[index].stored.redis.slots = slots.into();
        }
    }
    if is_redis {
        let was_up = before.nodes.iter().zip(heirs).filter(|(was, _)| !was.down);
        for index in was_up.filter_map(|(_, heir)| heir) {
            fail_over(after, index.get());
        }
        rejoin(after);
    }
}

/// If this master is down and has a replica, the replica becomes a master with its slots.
fn fail_over(scenario: &mut Scenario, index: usize) {
    let master = &scenario.nodes[index];
    let is_free = |name: &&crate::scenario::Name| scenario.node(name.as_str()).is_none();
    let Some(name) = master.stored.redis.replicas.iter().filter(|_| master.down).find(is_free).cloned() else { return };
    let master = &mut scenario.nodes[index];
    let mut heir = Node { weight: master.weight, ..Node::new(name.clone()) };
    heir.stored.redis.slots = std::mem::take(&mut master.stored.redis.slots);
    heir.stored.redis.replicas =
        std::mem::take(&mut master.stored.redis.replicas).into_iter().filter(|other| *other != name).collect();
    master.stored.redis.replaced_by = Some(name);
    scenario.nodes.push(heir);
}

/// A master that recovers after a failover comes back as a replica of the one that took over.
fn rejoin(scenario: &mut Scenario) {
    let has_recovered = |node: &Node| !node.down && node.stored.redis.replaced_by.is_some();
    loop {
        let Some(index) = scenario.nodes.iter().position(has_recovered) else { return };
        let heir =
            scenario.nodes[index].stored.redis.replaced_by.take().and_then(|heir| scenario.find(heir.as_str()).ok());
        if let Some(heir) = heir.filter(|&heir| heir != index && scenario.nodes[index].stored.redis.slots.is_empty()) {
            let name = scenario.nodes[index].name.clone();
            scenario.nodes[heir].stored.redis.replicas.push(name.clone());
            scenario.nodes.retain(|node| node.name != name);
        }
    }
}

fn remark(before: &Scenario, after: &Scenario) -> Option<String> {
    let took_over = after.nodes.iter().filter_map(|node| Some((node, node.stored.redis.replaced_by.as_ref()?)));
    if let Some((master, heir)) = took_over.into_iter().find(|(_, heir)| before.node(heir.as_str()).is_none()) {
        return Some(format!("{heir} was {}'s replica and already held its data.", master.name));
    }
    let replicas =
        |scenario: &Scenario| scenario.nodes.iter().map(|node| node.stored.redis.replicas.len()).sum::<usize>();
    if replicas(after) < replicas(before) && after.nodes.len() == before.nodes.len() {
        return Some("A replica that fails is struck from its master's list, and can no longer take over.".into());
    }
    let dead =
        after.nodes.iter().find(|node| node.down && (!node.stored.redis.slots.is_empty() || !has_table(after)))?;
    Some(format!("No replica took over from {}, so it keeps its slots.", dead.name))
}
