//! Telling new keys from repeated ones, as fast as memory allows.

use std::{hint::black_box, ops::Range};

use hashbrown::{HashTable, hash_table::Entry};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::scenario::{self, KeyLines, limits};

/// Lines gathered before they are looked up, so that the table's cache misses overlap.
const BATCH: usize = 256;
/// The keys are shared out by their hashes among so many tables, which are searched at the same time.
const SHARDS: usize = 2;

/// Where a key is in some text, and a short hash of it.
struct Key {
    start: u32,
    end: u32,
    hash: u32,
}

impl Key {
    fn place(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    fn shard(&self) -> usize {
        self.hash as usize % SHARDS
    }
}

/// The keys that are parts of one text.
#[derive(Default)]
pub(super) struct ChunkKeys {
    all: Vec<Key>,
    /// For each shard, the places of its own among them.
    by_shard: [Vec<u32>; SHARDS],
}

impl ChunkKeys {
    /// `key` is a part of `text`.
    #[inline]
    pub fn push(&mut self, text: &str, key: &str) {
        let start = (key.as_ptr().addr() - text.as_ptr().addr()) as u32;
        let key = Key { start, end: start + key.len() as u32, hash: xxh3_64(key.as_bytes()) as u32 };
        self.by_shard[key.shard()].push(self.all.len() as u32);
        self.all.push(key);
    }
}

/// Takes in some text and its keys at a time: first [`Self::look_up`], and then [`Self::append`].
#[derive(Default)]
pub(super) struct Collector {
    lines: KeyLines,
    shards: [Shard; SHARDS],
    /// The index of each of the last keys that were appended.
    indices: Vec<u32>,
}

/// An index, or for a key that is new, [`NEW`] and the place where it first came among the keys being looked up.
/// Its index depends on the other shards' new keys too, and so is known only afterwards.
type Found = u32;
const NEW: Found = 1 << 31;

#[derive(Default)]
struct Shard {
    /// With each key's short hash at hand, growing the table reads no key.
    known: HashTable<(u32, Found)>,
    /// For each of its own among the last keys that were looked up.
    found: Vec<Found>,
    /// The buckets that still have [`NEW`] in place of an index.
    unsettled: Vec<usize>,
}

fn widen(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
}

impl Shard {
    fn settle(&mut self, indices: &[u32]) {
        for bucket in self.unsettled.drain(..) {
            if let Some((_, found_as)) = self.known.get_bucket_mut(bucket) {
                *found_as = indices[(*found_as - NEW) as usize];
            }
        }
    }

    /// `own` has the places of its own among `keys`.
    fn look_up(&mut self, text: &str, keys: &[Key], own: &[u32], lines: &KeyLines) {
        let Self { known, found, unsettled } = self;
        // Beforehand, as growing moves the buckets.
        known.reserve(own.len(), |&(hash, _)| widen(hash));
        found.clear();
        let mut likely = Vec::with_capacity(BATCH);
        for batch in own.chunks(BATCH) {
            // These loops only bring into the cache what the last one reads. Being short, they wait for many misses at once.
            let hashes = batch.iter().map(|&place| keys[place as usize].hash);
            let home = |hash: u32| known.get_bucket(widen(hash) as usize & (known.num_buckets() - 1));
            // Hidden from the compiler, which would else skip it by a branch that goes either way at random.
            let empty = black_box(&(0, 0));
            black_box(hashes.clone().fold(0, |sum, hash| sum ^ home(hash).unwrap_or(empty).0));
            likely.extend(hashes.filter_map(|hash| Some(known.find(widen(hash), |known| known.0 == hash)?.1)));
            let ends = likely.drain(..).filter_map(|found_as| lines.ends.get(found_as as usize));
            black_box(ends.map(|&end| lines.text.as_bytes()[end as usize - 1]).fold(0, u8::wrapping_add));

            for (key, place) in batch.iter().map(|&place| (&keys[place as usize], place)) {
                let text_of = |found_as: Found| match found_as.checked_sub(NEW) {
                    Some(first) => &text[keys[first as usize].place()],
                    None => lines.key(found_as as usize),
                };
                let is_same =
                    |&(hash, found_as): &(u32, Found)| hash == key.hash && text_of(found_as) == &text[key.place()];
                found.push(match known.entry(widen(key.hash), is_same, |&(hash, _)| widen(hash)) {
                    Entry::Occupied(entry) => entry.get().1,
                    Entry::Vacant(entry) => {
                        unsettled.push(entry.insert((key.hash, NEW + place)).bucket_index());
                        NEW + place
                    }
                });
            }
        }
    }
}

impl Collector {
    pub fn look_up(&mut self, text: &str, keys: &ChunkKeys) {
        let Self { lines, shards, indices } = self;
        shards.par_iter_mut().zip(&keys.by_shard).for_each(|(shard, own)| {
            shard.settle(indices);
            shard.look_up(text, &keys.all, own, lines);
        });
    }

    /// An error comes with where in `text` the key that passed a limit starts.
    pub fn append(&mut self, text: &str, keys: &ChunkKeys) -> Result<(), (usize, scenario::Error)> {
        let Self { lines, shards, indices } = self;
        let mut taken = [0; SHARDS];
        indices.clear();
        for (key, place) in keys.all.iter().zip(0..) {
            let (found_as, next) = (shards[key.shard()].found[taken[key.shard()]], lines.ends.len() as u32);
            taken[key.shard()] += 1;
            let index = match found_as.checked_sub(NEW) {
                Some(first) if first == place => next,
                Some(first) => indices[first as usize],
                None => found_as,
            };
            if index == next {
                lines.text.push_str(&text[key.place()]);
                lines.ends.push(lines.text.len() as u32);
            } else if lines.requests.is_empty() {
                lines.requests.extend(0..next);
            }
            if !lines.requests.is_empty() {
                lines.requests.push(index);
            }
            indices.push(index);
            let within_limits = limits::KEYS
                .check(lines.ends.len() as u64)
                .and_then(|()| limits::REQUESTS.check(lines.requests.len() as u64));
            within_limits.map_err(|error| (key.place().start, error))?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> KeyLines {
        self.lines.text.shrink_to_fit();
        self.lines.ends.shrink_to_fit();
        self.lines.requests.shrink_to_fit();
        self.lines
    }
}
