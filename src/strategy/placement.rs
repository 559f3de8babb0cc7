//! A layout applied to keys.

use std::{collections::HashSet, ops::Range};

use super::{
    capacity::Capacity,
    layout::Layout,
    table::EntryIndex,
    trace::{LookupStep, Trace},
};
use crate::{
    scenario::{NodeIndex, Position, Result},
    workload::{BLOCK, KeyIndex, Progress, Workload, blocks},
};

/// Where every key is. Without caps this is free, and each key is placed when asked for.
/// With caps, all keys are placed in order at once, at four bytes a key.
pub struct Placement<'a> {
    pub layout: &'a Layout,
    pub workload: &'a Workload,
    capped: Option<Capped>,
}

struct Capped {
    entries: Vec<EntryIndex>,
    capacity: Box<dyn Capacity>,
}

/// Space to place one block of keys in, reused from block to block.
#[derive(Default)]
pub struct Block {
    pub positions: Vec<Position>,
    entries: Vec<EntryIndex>,
    /// [`Layout::copies`] nodes for each key, owner first; all `NONE` for an unplaced key.
    pub holders: Vec<NodeIndex>,
}

impl<'a> Placement<'a> {
    /// `seed` orders skewed requests.
    pub fn new(layout: &'a Layout, workload: &'a Workload, seed: u64, progress: &Progress) -> Result<Self> {
        Self::following_requests(layout, workload, seed, progress, |_, _| ())
    }

    /// As [`Self::new`]. Where requests are capped, it tells `follow` each one's key and nodes as it is placed.
    pub fn following_requests(
        layout: &'a Layout,
        workload: &'a Workload,
        seed: u64,
        progress: &Progress,
        mut follow: impl FnMut(KeyIndex, &[NodeIndex]),
    ) -> Result<Self> {
        let Some(caps) = &layout.caps else { return Ok(Self::uncapped(layout, workload)) };
        let table = &layout.table;
        let mut capacity = caps.new_capacity(table, workload);
        let mut entries = workload.map_blocks(layout.hash, progress, |_, positions, entries| {
            layout.rule.find_all(positions, entries);
        })?;
        if caps.counts_requests() && !workload.requests.are_even() {
            // A key that nobody asks for stays at its start.
            let starts = entries.clone();
            let mut asked = vec![false; starts.len()];
            workload.requests.for_each(seed, progress, |key| {
                let entry = capacity.admit(table, starts[key]);
                if !std::mem::replace(&mut asked[key], true) {
                    entries[key] = entry;
                }
                follow(key, table.holders(entry));
            })?;
        } else {
            progress.begin(entries.len());
            for block in blocks(0..entries.len()) {
                capacity.admit_all(table, &mut entries[block.clone()]);
                if caps.counts_requests() {
                    block.for_each(|key| follow(key, table.holders(entries[key])));
                }
                progress.advance(BLOCK)?;
            }
        }
        Ok(Self { layout, workload, capped: Some(Capped { entries, capacity }) })
    }

    /// Where the keys would be if no node were ever full.
    pub fn uncapped(layout: &'a Layout, workload: &'a Workload) -> Self {
        Self { layout, workload, capped: None }
    }

    pub fn applies_caps(&self) -> bool {
        self.capped.is_some()
    }

    /// The most keys, or requests, that `node` may take.
    pub fn cap(&self, node: NodeIndex) -> Option<u64> {
        self.capped.as_ref().map(|capped| capped.capacity.cap(node))
    }

    /// Each node's requests, if they were placed one by one and so do not follow their keys.
    pub fn requests_per_node(&self) -> Option<&[u64]> {
        self.capped.as_ref().filter(|_| self.layout.caps_requests()).map(|capped| capped.capacity.loads())
    }

    /// Hashes and places `keys`.
    pub fn place(&self, keys: Range<KeyIndex>, block: &mut Block) {
        block.positions.resize(keys.len(), Position(0));
        self.workload.positions(keys.start, self.layout.hash, &mut block.positions);
        self.place_hashed(keys.start, block);
    }

    /// Places the keys from `first` on, whose positions `block` has. Without caps, `first` does not matter.
    pub fn place_hashed(&self, first: KeyIndex, block: &mut Block) {
        let Block { positions, entries, holders } = block;
        let Layout { rule, table, .. } = self.layout;
        let entries = if let Some(capped) = &self.capped {
            &capped.entries[first..first + positions.len()]
        } else {
            entries.resize(positions.len(), 0);
            rule.find_all(positions, entries);
            entries
        };
        holders.resize(positions.len() * table.copies, NodeIndex::NONE);
        if table.copies == 1 {
            for (owner, &entry) in holders.iter_mut().zip(entries) {
                *owner = table.owner(entry);
            }
        } else {
            for ((row, &entry), &position) in holders.chunks_exact_mut(table.copies).zip(entries).zip(&*positions) {
                rule.copies(position, entry, table, row);
            }
        }
    }

    /// Looks up `key` at `position` and records how. With no `key`, it is a newcomer that arrives after all others.
    /// Returns its nodes, owner first; none if it is unplaced.
    pub fn trace(&self, key: Option<KeyIndex>, position: Position, trace: &mut Trace) -> Vec<NodeIndex> {
        let Layout { rule, table, .. } = self.layout;
        let mut entry = self.layout.trace(position, trace);
        if let Some(Capped { entries, capacity }) = &self.capped {
            let start = entry;
            entry = key.map_or_else(|| capacity.next_arrival(table, start), |key| entries[key]);
            self.trace_spill(start, entry, trace);
        }
        if table.owner(entry) == NodeIndex::NONE {
            return Vec::new();
        }
        let mut holders = vec![NodeIndex::NONE; table.copies];
        rule.copies(position, entry, table, &mut holders);
        holders
    }

    /// Every entry between where a key started and where it ended was full when it arrived.
    fn trace_spill(&self, start: EntryIndex, end: EntryIndex, trace: &mut Trace) {
        let table = &self.layout.table;
        let Some(points) = self.layout.points().filter(|_| start != end) else { return };
        if table.owner(end) == NodeIndex::NONE {
            return trace.note(0, LookupStep::AllFull);
        }
        let passed = (end as usize + table.len() - start as usize) % table.len();
        let mut seen = HashSet::new();
        let owners = (start as usize..).take(passed).map(|entry| table.owner((entry % table.len()) as EntryIndex));
        let with_cap = |node| (node, self.cap(node).filter(|_| !self.layout.caps_requests()));
        let full = owners.filter(|&node| seen.insert(node)).map(with_cap).collect();
        let (from, to) = (points.get(start as usize), points.get(end as usize));
        trace.note(passed as u64, LookupStep::PastFull { full, from, to });
    }
}
