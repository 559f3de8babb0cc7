//! Telling new keys from repeated ones, as fast as memory allows.

use std::{hint::black_box, ops::Range};

use xxhash_rust::xxh3::xxh3_64;

use crate::scenario::{self, KeyLines, limits};

/// Lines gathered before they are looked up, so that the table's cache misses overlap.
pub(super) const BATCH: usize = 256;

/// Where a key is in some text, and a short hash of it.
pub(super) struct Key {
    pub place: Range<usize>,
    hash: u32,
}

impl Key {
    /// `key` is a part of `text`.
    pub fn within(text: &str, key: &str) -> Self {
        let start = key.as_ptr().addr() - text.as_ptr().addr();
        Self { place: start..start + key.len(), hash: xxh3_64(key.as_bytes()) as u32 }
    }
}

/// One place in the table of known keys.
///
/// A general hash table would not do: it cannot be asked to fetch a place ahead of time, and nearly all the time goes
/// in waiting for memory.
#[derive(Clone, Copy, Default)]
struct Slot {
    /// With it at hand, growing the table reads no key.
    hash: u32,
    /// The key's index and 1; 0 in an empty slot.
    number: u32,
}

#[derive(Default)]
pub(super) struct Collector {
    lines: KeyLines,
    /// At most three quarters full. A key is in the first free slot from its [`home`] on.
    slots: Vec<Slot>,
}

/// Homes are in the order of the hashes, so growing the table writes it from start to end.
fn home(hash: u32, slots: &[Slot]) -> usize {
    ((u64::from(hash) * slots.len() as u64) >> 32) as usize
}

/// The first slot from the home of `hash` on that is empty, or that `is_wanted`.
#[inline]
fn seek(slots: &[Slot], hash: u32, is_wanted: impl Fn(Slot) -> bool) -> usize {
    let mut place = home(hash, slots);
    while slots[place].number != 0 && !is_wanted(slots[place]) {
        place = if place + 1 == slots.len() { 0 } else { place + 1 };
    }
    place
}

impl Collector {
    fn make_room_for(&mut self, keys: usize) {
        if 4 * keys > 3 * self.slots.len() {
            let mut slots = vec![Slot::default(); 3 * keys];
            for slot in self.slots.iter().filter(|slot| slot.number != 0) {
                let place = seek(&slots, slot.hash, |_| false);
                slots[place] = *slot;
            }
            self.slots = slots;
        }
    }

    pub fn add(&mut self, text: &str, batch: &[Key]) -> scenario::Result<()> {
        self.make_room_for(self.lines.ends.len() + batch.len());
        let Self { lines, slots } = self;

        // These loops only bring into the cache what the last one reads. Being short, they wait for many misses at once.
        black_box(batch.iter().fold(0, |sum, key| sum ^ slots[home(key.hash, slots)].number));
        let mut likely = [0; BATCH];
        for (likely, key) in likely.iter_mut().zip(batch) {
            *likely = slots[seek(slots, key.hash, |slot| slot.hash == key.hash)].number;
        }
        let likely = &mut likely[..batch.len()];
        for likely in likely.iter_mut() {
            *likely = lines.ends.get(likely.saturating_sub(1) as usize).map_or(0, |end| end - 1);
        }
        black_box(likely.iter().fold(0, |sum, &last| sum ^ lines.text.as_bytes().get(last as usize).unwrap_or(&0)));

        for (key, hash) in batch.iter().map(|key| (&text[key.place.clone()], key.hash)) {
            let place = seek(slots, hash, |slot| slot.hash == hash && lines.key(slot.number as usize - 1) == key);
            let (slot, next) = (&mut slots[place], lines.ends.len() as u32);
            if slot.number == 0 {
                *slot = Slot { hash, number: next + 1 };
                lines.text.push_str(key);
                lines.ends.push(lines.text.len() as u32);
            } else if lines.requests.is_empty() {
                lines.requests.extend(0..next);
            }
            if !lines.requests.is_empty() {
                lines.requests.push(slot.number - 1);
            }
        }
        limits::KEYS.check(lines.ends.len() as u64).and(limits::REQUESTS.check(lines.requests.len() as u64))
    }

    pub fn finish(mut self) -> KeyLines {
        self.lines.text.shrink_to_fit();
        self.lines.ends.shrink_to_fit();
        self.lines.requests.shrink_to_fit();
        self.lines
    }
}
