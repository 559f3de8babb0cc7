//! Skipping stops whose nodes are full for now, where caps grow and so a full node does not stay full.

use super::Stop;

/// A time for each stop, before which it is asleep, in a tree of minima. Without it, each request for a hot key
/// would walk past every node that the key has already filled.
#[derive(Clone)]
pub(super) struct Wakes {
    /// The children of entry `i` are `2i` and `2i + 1`. The second half has the stops, and then [`NEVER`].
    tree: Vec<u32>,
}

const NEVER: u32 = u32::MAX;

/// Waking early is harmless, so all late times count as one.
fn narrow(time: u64) -> u32 {
    time.min((NEVER - 1).into()) as u32
}

impl Wakes {
    pub fn new(stops: usize) -> Self {
        let leaves = stops.next_power_of_two();
        let mut tree = vec![0; 2 * leaves];
        tree[leaves + stops..].fill(NEVER);
        for entry in (1..leaves).rev() {
            tree[entry] = tree[2 * entry].min(tree[2 * entry + 1]);
        }
        Self { tree }
    }

    pub fn put_off(&mut self, stop: Stop, until: u64) {
        let (mut entry, mut time) = (self.tree.len() / 2 + stop as usize, narrow(until));
        while entry > 0 && std::mem::replace(&mut self.tree[entry], time) != time {
            time = time.min(self.tree[entry ^ 1]);
            entry /= 2;
        }
    }

    /// The first stop from `start` on, wrapping, that is awake at `time`. There must be one.
    pub fn first_awake(&self, start: Stop, time: u64) -> Stop {
        let (leaves, time) = (self.tree.len() / 2, narrow(time));
        let mut entry = leaves + start as usize;
        while entry > 1 && self.tree[entry] > time {
            // The largest subtree that starts just after this one; past the end, that is the root.
            entry = (entry + 1) >> (entry + 1).trailing_zeros();
        }
        while entry < leaves {
            entry = 2 * entry + usize::from(self.tree[2 * entry] > time);
        }
        (entry - leaves) as Stop
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;

    #[test]
    fn finds_what_a_linear_walk_finds() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for stops in 1..40 {
            let (mut wakes, mut plain) = (Wakes::new(stops), vec![0; stops]);
            for _ in 0..300 {
                let [stop, start] = [(); 2].map(|()| random.next_u32() as usize % stops);
                let [until, time] = [(); 2].map(|()| random.next_u64() % 50);
                wakes.put_off(stop as Stop, until);
                plain[stop] = until;
                if let Some(first) = (start..stops).chain(0..start).find(|&stop| plain[stop] <= time) {
                    assert_eq!(wakes.first_awake(start as Stop, time) as usize, first);
                }
            }
        }
    }
}
