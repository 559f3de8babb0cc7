//! The keys' positions in ring order, so that an arc's load is a subtraction.

use rayon::prelude::*;

use super::{KeyHash, Progress, Workload, leading::count_leading};
use crate::scenario::{Position, Result};

/// Sorted once, at 12 bytes a key. After that, counting costs a search per arc and nothing per key.
#[derive(Debug)]
pub struct SortedPositions {
    pub hash: KeyHash,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
struct Entry {
    position: Position,
    /// For this key and all before it.
    requests: u32,
}

impl SortedPositions {
    pub fn new(workload: &Workload, hash: KeyHash, progress: &Progress) -> Result<Self> {
        let mut entries = workload.map_blocks(hash, progress, |first, positions, entries| {
            for ((entry, &position), key) in entries.iter_mut().zip(positions).zip(first..) {
                *entry = Entry { position, requests: workload.requests.of(key) };
            }
        })?;
        entries.par_sort_unstable_by_key(|entry| entry.position);
        let mut so_far = 0;
        for entry in &mut entries {
            so_far += entry.requests;
            entry.requests = so_far;
        }
        Ok(Self { hash, entries })
    }

    /// How many keys lie at or before `end`, given that `known` of them do.
    pub fn keys_through(&self, end: Position, known: usize) -> usize {
        known + count_leading(&self.entries[known..], |entry| end >= { entry.position })
    }

    /// The requests for the first `keys` keys in ring order.
    pub fn requests_for(&self, keys: usize) -> u64 {
        keys.checked_sub(1).map_or(0, |last| self.entries[last].requests.into())
    }
}
