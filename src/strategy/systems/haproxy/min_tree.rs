//! A list of numbers in which the next small one is found in logarithmic time.

/// A binary tree whose leaves are the numbers, and in which each parent is the lesser of its children.
#[derive(Clone)]
pub struct MinTree {
    /// The children of `tree[i]` are at `2i` and `2i + 1`. The second half has the numbers, and then [`PADDING`].
    tree: Vec<u32>,
}

/// Larger than any number, so that it is never found.
const PADDING: u32 = u32::MAX;

/// All numbers too large for 32 bits count as equal. A search may then stop early, which its caller must allow for.
fn narrow(number: u64) -> u32 {
    number.min((PADDING - 1).into()) as u32
}

impl MinTree {
    /// `count` zeros.
    pub fn new(count: usize) -> Self {
        let leaves = count.next_power_of_two();
        let mut tree = vec![0; 2 * leaves];
        tree[leaves + count..].fill(PADDING);
        for parent in (1..leaves).rev() {
            tree[parent] = tree[2 * parent].min(tree[2 * parent + 1]);
        }
        Self { tree }
    }

    pub fn set(&mut self, index: usize, number: u64) {
        let (mut place, mut least) = (self.tree.len() / 2 + index, narrow(number));
        // Up towards the root, until a parent is right already.
        while place > 0 && std::mem::replace(&mut self.tree[place], least) != least {
            least = least.min(self.tree[place ^ 1]);
            place /= 2;
        }
    }

    /// The first index from `start` on, wrapping, whose number is at most `most`. There must be one.
    pub fn first_at_most(&self, start: usize, most: u64) -> usize {
        let (leaves, most) = (self.tree.len() / 2, narrow(most));
        let mut place = leaves + start;
        while place > 1 && self.tree[place] > most {
            // The largest subtree that starts just after this one; past the end, that is the root.
            place = (place + 1) >> (place + 1).trailing_zeros();
        }
        while place < leaves {
            place = 2 * place + usize::from(self.tree[2 * place] > most);
        }
        place - leaves
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;

    #[test]
    fn finds_what_a_linear_walk_finds() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for entries in 1..40 {
            let (mut tree, mut plain) = (MinTree::new(entries), vec![0; entries]);
            for _ in 0..300 {
                let [entry, start] = [(); 2].map(|()| random.next_u32() as usize % entries);
                let [number, most] = [(); 2].map(|()| random.next_u64() % 50);
                tree.set(entry, number);
                plain[entry] = number;
                if let Some(first) = (start..entries).chain(0..start).find(|&entry| plain[entry] <= most) {
                    assert_eq!(tree.first_at_most(start, most), first);
                }
            }
        }
    }
}
