//! Finding the first of some sorted positions that is at or after another.

use crate::scenario::{Position, Space};

/// Sorted positions, with a table on their top bits that answers most searches in one comparison.
pub struct Search {
    /// Ends with a sentinel that no position exceeds.
    positions: Vec<Position>,
    /// For each bucket, how many positions lie before it.
    starts: Vec<u32>,
    shift: u32,
}

impl Search {
    pub fn new(mut positions: Vec<Position>, space: Space) -> Self {
        positions.push(Position(u64::MAX));
        // Four buckets a position while the table fits a cache. Past that, filling it would cost more than it saves.
        let bucket_bits = (positions.len() * 4).min((positions.len() / 2).max(1 << 18)).next_power_of_two().ilog2();
        let shift = (u64::BITS - space.last().0.leading_zeros()).saturating_sub(bucket_bits);
        let mut starts = vec![0; (space.last().0 >> shift) as usize + 2];
        // Each bucket ends after its last position, or where the bucket before it does.
        for (position, count) in positions[..positions.len() - 1].iter().zip(1..) {
            starts[(position.0 >> shift) as usize + 1] = count;
        }
        let mut end = 0;
        for start in &mut starts {
            end = end.max(*start);
            *start = end;
        }
        Self { positions, starts, shift }
    }

    pub fn positions(&self) -> &[Position] {
        &self.positions[..self.positions.len() - 1]
    }

    /// The index of the first position at or after `position`, wrapping to the start.
    #[expect(
        clippy::inline_always,
        reason = "it is the whole inner loop of placing keys, and is otherwise left as a call"
    )]
    #[inline(always)]
    pub fn at_or_after(&self, position: Position) -> usize {
        let bucket = (position.0 >> self.shift) as usize;
        let mut index = self.starts[bucket] as usize;
        index += usize::from(self.positions[index] < position);
        if self.positions[index] < position {
            index += self.positions[index..self.starts[bucket + 1] as usize].partition_point(|&p| p < position);
        }
        if index + 1 == self.positions.len() { 0 } else { index }
    }

    /// The comparisons that a plain binary search would take.
    pub fn depth(&self) -> u64 {
        self.positions.len().next_power_of_two().ilog2().into()
    }
}
