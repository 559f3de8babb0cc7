//! The one tally behind every figure: (holders before, holders after, keys, requests).

use super::{
    row::{Load, RowIndex},
    row_map::RowMap,
};
use crate::scenario::NodeIndex;

/// Copies that went from one node to another; `None` stands for unplaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flow {
    // Narrow, as 10,000 nodes under modulo make tens of millions of flows.
    from: u16,
    to: u16,
    keys: u32,
}

const UNPLACED: u16 = u16::MAX;

impl Flow {
    /// The node that gave them up.
    pub fn from(self) -> Option<RowIndex> {
        (self.from != UNPLACED).then_some(RowIndex::new(self.from.into()))
    }

    /// The node that took them.
    pub fn to(self) -> Option<RowIndex> {
        (self.to != UNPLACED).then_some(RowIndex::new(self.to.into()))
    }

    /// How many there are.
    pub fn keys(self) -> u64 {
        self.keys.into()
    }
}

/// What failures did, counted in keys unless it says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Damage {
    pub lost: u64,
    pub below_majority: u64,
    pub below_local_majority: u64,
    /// Copies.
    pub to_recopy: u64,
}

/// Totals over any part of the keys. Parts merge.
pub(super) struct Tally<'a> {
    row_map: &'a RowMap,
    /// One for each row, then one for unplaced keys.
    pub before: Vec<Load>,
    pub after: Vec<Load>,
    pub requests_moved: u64,
    pub damage: Damage,
    /// Keys whose holders afterwards are all down.
    pub stranded: u64,
    /// A log that is summed up whenever it has doubled, so that it costs memory only for flows that exist.
    flows: Vec<Flow>,
    sum_up_at: usize,
}

impl<'a> Tally<'a> {
    const LEAST_LOG: usize = 1 << 16;

    pub fn new(row_map: &'a RowMap) -> Self {
        let loads = vec![Load::default(); row_map.names.len() + 1];
        Self {
            row_map,
            before: loads.clone(),
            after: loads,
            requests_moved: 0,
            damage: Damage::default(),
            stranded: 0,
            flows: Vec::new(),
            sum_up_at: Self::LEAST_LOG,
        }
    }

    /// Counts `keys` keys that have the same holders, and their `requests`.
    #[inline]
    pub fn add(&mut self, before: &[NodeIndex], after: &[NodeIndex], keys: u64, requests: u64) {
        let row_map = self.row_map;
        let was = before.iter().map(|&node| row_map.row(node));
        load(&mut self.before, was.clone(), keys, requests);
        load(&mut self.after, after.iter().copied(), keys, requests);
        self.requests_moved += if row_map.row(before[0]) == after[0] { 0 } else { requests };
        row_map.moves(before, after, |from, to| {
            self.flows.push(Flow { from: from.get() as u16, to: to.get() as u16, keys: keys as u32 });
        });
        if self.flows.len() >= self.sum_up_at {
            self.sum_up();
        }
        if row_map.has_dead() {
            let is_dead = |row: &NodeIndex| row_map.dead.get(row.get()) == Some(&true);
            let dead = was.clone().filter(is_dead).count();
            let lacks_local_majority = |casualty: NodeIndex| {
                let local = was.clone().filter(|row| row_map.dcs.get(row.get()) == row_map.dcs.get(casualty.get()));
                2 * local.clone().filter(is_dead).count() >= local.count()
            };
            if !row_map.dcs.is_empty() && was.clone().filter(is_dead).any(lacks_local_majority) {
                self.damage.below_local_majority += keys;
            }
            if dead == before.len() {
                self.damage.lost += keys;
            } else {
                self.damage.to_recopy += dead as u64 * keys;
            }
            self.damage.below_majority += if 2 * dead >= before.len() { keys } else { 0 };
            self.stranded += if after.iter().all(is_dead) { keys } else { 0 };
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        let pairs = self.before.iter_mut().zip(other.before).chain(self.after.iter_mut().zip(other.after));
        for (sum, part) in pairs {
            sum.keys += part.keys;
            sum.copies += part.copies;
            sum.requests += part.requests;
        }
        self.requests_moved += other.requests_moved;
        self.damage.lost += other.damage.lost;
        self.damage.below_majority += other.damage.below_majority;
        self.damage.below_local_majority += other.damage.below_local_majority;
        self.damage.to_recopy += other.damage.to_recopy;
        self.stranded += other.stranded;
        self.flows.extend(other.flows);
        self
    }

    fn sum_up(&mut self) {
        self.flows.sort_unstable_by_key(|flow| u32::from(flow.from) << 16 | u32::from(flow.to));
        self.flows.dedup_by(|next, kept| {
            let is_same = (next.from, next.to) == (kept.from, kept.to);
            kept.keys += if is_same { next.keys } else { 0 };
            is_same
        });
        self.sum_up_at = Self::LEAST_LOG.max(4 * self.flows.len());
    }

    /// The flows, largest first.
    pub fn take_flows(&mut self) -> Vec<Flow> {
        self.sum_up();
        self.flows.sort_by_key(|flow| std::cmp::Reverse(flow.keys));
        self.flows.shrink_to_fit();
        std::mem::take(&mut self.flows)
    }
}

#[inline]
fn load(loads: &mut [Load], holders: impl Iterator<Item = NodeIndex>, keys: u64, requests: u64) {
    let unplaced = loads.len() - 1;
    for (copy, row) in holders.enumerate() {
        let load = &mut loads[row.get().min(unplaced)];
        load.copies += keys;
        if copy == 0 {
            load.keys += keys;
            load.requests += requests;
        }
    }
}
