//! The table that gives each slot its master: creating it, rebalancing it, and keeping it in the nodes.

use std::{cmp::Reverse, collections::HashMap};

use crate::scenario::{
    Decimal, Error, Node, NodeIndex, Result, Scenario, Subject,
    systems::redis::{SLOT_COUNT, SlotRange},
};

/// Each slot's master.
type Table = Vec<NodeIndex>;

pub fn has_table(scenario: &Scenario) -> bool {
    scenario.nodes.iter().any(|node| !node.stored.redis.slots.is_empty())
}

/// The stored table, or else that of a new cluster.
pub fn table(scenario: &Scenario) -> Table {
    stored(scenario).unwrap_or_else(|| create(scenario))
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
pub fn runs(table: &Table) -> impl Iterator<Item = (NodeIndex, u16, u16)> {
    let mut end = 0;
    table.chunk_by(|a, b| a == b).map(move |run| {
        end += run.len();
        (run[0], (end - run.len()) as u16, (end - 1) as u16)
    })
}

/// Refuses a slot that has two masters.
pub fn check(scenario: &Scenario) -> Result<()> {
    let mut ranges = Vec::new();
    for (index, node) in scenario.nodes.iter().enumerate() {
        ranges.extend(node.stored.redis.slots.iter().map(|&range| (range, &node.name, index)));
    }
    ranges.sort_unstable();
    for [(earlier, one, _), (later, other, index)] in ranges.array_windows() {
        let slot = *later.slots().start();
        if earlier.slots().contains(&slot) {
            let error = Error::Invalid(format!("slot {slot} is given to both {one} and {other}"));
            return Err(error.about(Subject::Node(*index)));
        }
    }
    Ok(())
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

/// Carries the table of `before` over to `after`, and rebalances it if the edit calls for that.
pub fn carry_over(before: &Scenario, after: &mut Scenario) {
    let indices_after: HashMap<_, _> = after.indexed().map(|(index, node)| (&node.name, index)).collect();
    let new_index: Vec<_> = before.nodes.iter().map(|node| indices_after.get(&node.name).copied()).collect();
    let mut table = table(before);
    // Slots that a removal orphaned while every master was dead find a home when one recovers.
    let mut has_orphans = table.contains(&NodeIndex::NONE) && before.live().next().is_none();
    for master in table.iter_mut().filter(|master| **master != NodeIndex::NONE) {
        *master = new_index[master.get()].unwrap_or(NodeIndex::NONE);
        has_orphans |= *master == NodeIndex::NONE;
    }
    // Forgetting a master that has no slots is no reason to move any.
    let weights: HashMap<_, _> = before.nodes.iter().map(|node| (&node.name, node.weight)).collect();
    let has_new_weight = |node: &Node| node.weight != weights.get(&node.name).copied().unwrap_or(Decimal::ZERO);
    if has_orphans || after.nodes.iter().any(|node| !node.down && has_new_weight(node)) {
        rebalance(&mut table, after);
    }
    store(&table, after);
}

fn store(table: &Table, scenario: &mut Scenario) {
    let mut ranges = vec![Vec::new(); scenario.nodes.len()];
    for (master, first, last) in runs(table).filter(|run| run.0 != NodeIndex::NONE) {
        ranges[master.get()].extend(SlotRange::new(first, last));
    }
    for (index, ranges) in ranges.into_iter().enumerate() {
        // Writing to a node would stop it being shared with the scenario before.
        if *scenario.nodes[index].stored.redis.slots != ranges {
            scenario.nodes[index].stored.redis.slots = ranges.into();
        }
    }
}
