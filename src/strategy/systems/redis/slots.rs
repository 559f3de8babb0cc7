//! The table that gives each slot its master: creating it, and keeping it in the nodes through edits.

use std::{cmp::Reverse, collections::VecDeque};

use super::rebalance::{Master, rebalance};
use crate::scenario::{
    Decimal, Error, NodeIndex, Result, Scenario, Subject,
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

/// The split that `redis-cli --cluster create` makes, and then the fewest moves that heed any weights.
/// Saved scenes without slots depend on it, so it must never change.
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
        heed_weights(&mut table, scenario);
    }
    table
}

/// Gives every live master its share, rounded down or up, in the fewest moves. As with redis-cli, a giver
/// hands over its lowest slots. A dead master can hand over nothing.
fn heed_weights(table: &mut Table, scenario: &Scenario) {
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
pub fn carry_over(before: &Scenario, after: &mut Scenario, is_rebalance: bool) {
    // An edit that keeps the number of nodes keeps their order, though it may change a name.
    let new_index: Vec<Option<NodeIndex>> = if before.nodes.len() == after.nodes.len() {
        before.indexed().map(|(index, _)| Some(index)).collect()
    } else {
        before.nodes.places_in(&after.nodes)
    };
    let old = table(before);
    let mut table: Table =
        old.iter().map(|master| new_index.get(master.get()).copied().flatten().unwrap_or(NodeIndex::NONE)).collect();
    // Slots that a removal orphaned while every master was dead find a home when one recovers.
    let has_orphans = table
        .iter()
        .zip(&old)
        .any(|(now, was)| *now == NodeIndex::NONE && (now != was || before.live().next().is_none()));
    let mut weights_before = vec![Decimal::ZERO; after.nodes.len()];
    for (node, index) in before.nodes.iter().zip(&new_index).filter_map(|(node, index)| Some((node, (*index)?))) {
        weights_before[index.get()] = node.weight;
    }
    // Forgetting a master that has no slots is no reason to move any.
    if is_rebalance
        || has_orphans
        || after.nodes.iter().zip(&weights_before).any(|(node, was)| !node.down && node.weight != *was)
    {
        let mut masters = masters_of(before, &old, &new_index, after);
        // A master that an earlier edit drained would by now be a replica, which takes no part.
        masters.retain(|it| {
            it.weight > 0.0
                || !it.slots.is_empty()
                || weights_before.get(it.node.get()).is_some_and(|was| is_rebalance || *was > Decimal::ZERO)
        });
        rebalance(&mut table, masters);
    }
    store(&table, after);
}

/// In the order of `redis-cli`. One that has been removed, and the slots of no master, weigh 0. A dead one takes no part.
fn masters_of(before: &Scenario, old: &Table, new_index: &[Option<NodeIndex>], after: &Scenario) -> Vec<Master> {
    let mut held = vec![VecDeque::new(); before.nodes.len() + 1];
    old.iter().enumerate().for_each(|(slot, master)| held[master.get().min(before.nodes.len())].push_back(slot));
    let kept = new_index.iter().flatten().count();
    let ranks = before.nodes.iter().map(|node| node.stored.redis.rank).chain([None]);
    let known = new_index.iter().copied().chain([None]).zip(held).zip(ranks);
    let added = (kept..after.nodes.len()).map(|index| ((Some(NodeIndex::new(index)), VecDeque::new()), None));
    let mut masters: Vec<_> = known.chain(added).collect();
    masters.sort_by_key(|(_, rank)| rank.unwrap_or(u16::MAX));
    let master = |((index, slots), _): ((Option<NodeIndex>, _), _)| match index
        .map(|index| (index, &after.nodes[index.get()]))
    {
        Some((_, node)) if node.down || node.stored.redis.replica_of.is_some() => None,
        Some((index, node)) => Some(Master { node: index, weight: node.weight.get() as f32, slots }),
        None => Some(Master { node: NodeIndex::NONE, weight: 0.0, slots }),
    };
    masters.into_iter().filter_map(master).collect()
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
