//! What all the failures in a change did to each key.

use std::collections::BTreeMap;

use super::outage::{EditNumber, Fate, Outage};
use crate::{
    scenario::{NodeIndex, Result},
    strategy::{Block, Layout, Placement},
    workload::{BLOCK, KeyIndex, Progress, Workload, blocks},
};

#[derive(Debug)]
pub(super) enum Fates {
    /// No node is ever down.
    Unharmed,
    /// Nodes fail in the first edit alone, so a key's fate follows from its first holders, and needs no storing.
    OneOutage(Outage),
    /// One for each key.
    ByKey(Vec<Fate>),
}

impl Fates {
    /// Where nodes fail after the first edit, this takes a pass over the keys for each edit in which they do.
    pub fn after(mut outages: Vec<Outage>, workload: &Workload, progress: &Progress) -> Result<Self> {
        if outages.iter().all(|outage| outage.edit == 1) {
            return Ok(outages.pop().map_or(Self::Unharmed, Self::OneOutage));
        }
        let mut fates = vec![Fate::default(); workload.count()];
        // For each edit, the keys of which it brings a copy back.
        let mut recoveries: BTreeMap<EditNumber, Vec<u32>> = BTreeMap::new();
        let mut block = Block::default();
        for outage in &outages {
            while let Some(earlier) = recoveries.first_entry().filter(|entry| *entry.key() < outage.edit) {
                bring_back(&earlier.remove(), &mut fates);
            }
            let layout = Layout::new(&outage.scenario)?;
            let placement = Placement::new(&layout, workload, outage.scenario.seed, progress)?;
            progress.begin(workload.count());
            for keys in blocks(0..workload.count()) {
                placement.place(keys.clone(), &mut block);
                for (key, holders) in keys.zip(block.holders.chunks_exact(layout.copies())) {
                    outage
                        .strike(&mut fates[key], holders, |edit| recoveries.entry(edit).or_default().push(key as u32));
                }
                progress.advance(BLOCK)?;
            }
        }
        for keys in recoveries.values() {
            bring_back(keys, &mut fates);
        }
        Ok(Self::ByKey(fates))
    }

    /// Whether all keys that have the same first holders have the same fate.
    pub fn follow_from_holders(&self) -> bool {
        !matches!(self, Self::ByKey(_))
    }

    /// The fate of a key that the first scenario places on `holders`. `key` matters only if fates do not
    /// [follow from holders](Self::follow_from_holders).
    #[inline]
    pub fn of(&self, key: KeyIndex, holders: &[NodeIndex]) -> Fate {
        match self {
            Self::Unharmed => Fate::default(),
            Self::OneOutage(outage) => outage.fate_of(holders),
            Self::ByKey(fates) => fates[key],
        }
    }
}

fn bring_back(keys: &[u32], fates: &mut [Fate]) {
    for &key in keys {
        fates[key as usize].is_lost = false;
    }
}
