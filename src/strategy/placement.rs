//! A layout applied to keys.

use std::{collections::HashSet, ops::Range, sync::Arc};

use rustc_hash::FxHashMap;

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
    known: Option<Arc<Entries>>,
}

/// The entry of each key.
pub struct Entries {
    by_key: Vec<EntryIndex>,
    /// Under caps, how full the nodes ended up.
    capacity: Option<Box<dyn Capacity>>,
    /// How many keys went from the full node that they met first to each owner.
    spills: FxHashMap<(NodeIndex, NodeIndex), u32>,
}

impl Entries {
    fn uncapped(by_key: Vec<EntryIndex>) -> Arc<Self> {
        Arc::new(Self { by_key, capacity: None, spills: FxHashMap::default() })
    }
}

impl std::fmt::Debug for Entries {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Entries").finish_non_exhaustive()
    }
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
        let mut spills = FxHashMap::default();
        let mut note_spill = |start: EntryIndex, end: EntryIndex| {
            if start != end {
                *spills.entry((table.owner(start), table.owner(end))).or_default() += 1;
            }
        };
        if caps.counts_requests() && !workload.requests.are_even() {
            // A key ends where its first request does, and one that nobody asks for stays at its start.
            const IS_ASKED: EntryIndex = 1 << 31;
            let mut starts = entries.clone();
            let (mut found, mut arrivals) = ([0; BLOCK], [0; BLOCK]);
            workload.requests.for_each_block(seed, progress, |keys| {
                // Looked up together, as each is a cache miss, and those overlap only while nothing depends on them.
                for ((&key, found), arrival) in keys.iter().zip(&mut found).zip(&mut arrivals) {
                    *found = starts[key as usize];
                    (starts[key as usize], *arrival) = (*found | IS_ASKED, *found & !IS_ASKED);
                }
                capacity.admit_all(table, &mut arrivals[..keys.len()]);
                for ((key, &found), &entry) in keys.iter().map(|&key| key as KeyIndex).zip(&found).zip(&arrivals) {
                    // One test for both, as either alone is true at random: it is the first request, and it spilled.
                    if (1..IS_ASKED).contains(&(found ^ entry)) {
                        entries[key] = entry;
                    }
                    follow(key, table.holders(entry));
                }
            })?;
            starts.into_iter().zip(&entries).for_each(|(start, &end)| note_spill(start & !IS_ASKED, end));
        } else {
            progress.begin(entries.len());
            for block in blocks(0..entries.len()) {
                let starts = entries[block.clone()].to_vec();
                capacity.admit_all(table, &mut entries[block.clone()]);
                starts.into_iter().zip(&entries[block.clone()]).for_each(|(start, &end)| note_spill(start, end));
                if caps.counts_requests() {
                    block.for_each(|key| follow(key, table.holders(entries[key])));
                }
                progress.advance(BLOCK)?;
            }
        }
        Ok(Self::known(layout, workload, Arc::new(Entries { by_key: entries, capacity: Some(capacity), spills })))
    }

    /// Where the keys would be if no node were ever full.
    pub fn uncapped(layout: &'a Layout, workload: &'a Workload) -> Self {
        Self { layout, workload, known: None }
    }

    /// With the [`Self::entries`] of an earlier placement of the same keys under the same layout.
    pub fn known(layout: &'a Layout, workload: &'a Workload, entries: Arc<Entries>) -> Self {
        Self { layout, workload, known: Some(entries) }
    }

    /// From where the same keys are under an `earlier` layout, if that is quicker than placing them afresh.
    /// `entries` is asked only then.
    pub fn from_earlier(
        layout: &'a Layout,
        workload: &'a Workload,
        earlier: &Layout,
        entries: impl FnOnce() -> Result<Arc<Entries>>,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let is_alike = layout.hash == earlier.hash && !layout.has_caps() && !earlier.has_caps();
        let Some(refind) = is_alike.then(|| layout.rule.refind(&*earlier.rule)).flatten() else { return Ok(None) };
        let known = entries()?;
        let by_key = workload.map_blocks(layout.hash, progress, |first, positions, entries| {
            for ((entry, &position), &was) in entries.iter_mut().zip(positions).zip(&known.by_key[first..]) {
                *entry = refind(position, was);
            }
        })?;
        Ok(Some(Self::known(layout, workload, Entries::uncapped(by_key))))
    }

    /// Places all the keys, if that is not done yet.
    pub fn entries(self, progress: &Progress) -> Result<Arc<Entries>> {
        let find =
            |_, positions: &[Position], entries: &mut [EntryIndex]| self.layout.rule.find_all(positions, entries);
        let fresh = || self.workload.map_blocks(self.layout.hash, progress, find).map(Entries::uncapped);
        self.known.clone().map_or_else(fresh, Ok)
    }

    fn capacity(&self) -> Option<&dyn Capacity> {
        self.known.as_ref()?.capacity.as_deref()
    }

    /// How many keys went from a full node to another, or to none.
    pub fn spills(&self) -> impl Iterator<Item = (&(NodeIndex, NodeIndex), &u32)> {
        self.known.iter().flat_map(|known| &known.spills)
    }

    /// Whether [`Self::place_hashed`] can do without the keys' positions.
    pub fn needs_no_positions(&self) -> bool {
        self.known.is_some() && self.layout.copies() == 1
    }

    pub fn applies_caps(&self) -> bool {
        self.capacity().is_some()
    }

    /// The most keys, or requests, that `node` may take.
    pub fn cap(&self, node: NodeIndex) -> Option<u64> {
        self.capacity().map(|capacity| capacity.cap(node))
    }

    /// Each node's requests, if they were placed one by one and so do not follow their keys.
    pub fn requests_per_node(&self) -> Option<&[u64]> {
        self.capacity().filter(|_| self.layout.caps_requests()).map(Capacity::loads)
    }

    /// Hashes and places `keys`.
    pub fn place(&self, keys: Range<KeyIndex>, block: &mut Block) {
        block.positions.resize(keys.len(), Position(0));
        self.workload.positions(keys.start, self.layout.hash, &mut block.positions);
        self.place_hashed(keys.start, block);
    }

    /// Places the keys from `first` on, whose positions `block` has. `first` matters only if entries are stored.
    pub fn place_hashed(&self, first: KeyIndex, block: &mut Block) {
        let Block { positions, entries, holders } = block;
        let Layout { rule, table, .. } = self.layout;
        let entries = if let Some(known) = &self.known {
            &known.by_key[first..first + positions.len()]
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
        if let Some((known, capacity)) = self.known.as_ref().zip(self.capacity()) {
            let start = entry;
            entry = key.map_or_else(|| capacity.next_arrival(table, start), |key| known.by_key[key]);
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
