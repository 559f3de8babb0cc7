//! Feeding the tally from sorted positions, at a cost that does not depend on the number of keys.

use std::ops::Range;

use rayon::prelude::*;

use super::{
    count::{BlockPair, PlacementPair},
    outage::Fate,
    row::Load,
    tally::Tally,
};
use crate::{
    scenario::{NodeIndex, Position, Result},
    strategy::{Layout, Placement},
    workload::{BLOCK, Progress, SortedPositions},
};

impl<'a> PlacementPair<'a> {
    /// Walks round both rings in step, and looks up the keys of only those arcs that have other nodes, or a failed one.
    #[expect(clippy::needless_bitwise_bool, reason = "a loop with no branch tests many entries in one instruction")]
    pub(super) fn by_changed_arc(self, sorted: &SortedPositions, known: &[Load]) -> Option<Tally<'a>> {
        let (before, after) = (self.before.layout, self.after.layout);
        let suits = |side: &Layout| side.hash == sorted.hash && !side.has_caps() && side.copies() == after.copies();
        let (old, new) =
            (before.ends_of_entries().filter(|_| suits(before))?, after.ends_of_entries().filter(|_| suits(after))?);
        let row_if_unharmed = |node: NodeIndex| {
            Some(self.row_map.row(node))
                .filter(|&row| self.fates.of(0, &[node]) == Fate::default() && !self.row_map.are_all_down(&[row]))
        };
        // No node has the index `harmed`, so an arc with such a holder, or with none, never counts as unchanged.
        let harmed = NodeIndex::new(NodeIndex::NONE.get() - 1);
        let rows = (0..known.len()).map(NodeIndex::new).map(|node| row_if_unharmed(node).unwrap_or(harmed));
        let (unharmed, copies): (Vec<NodeIndex>, _) = (rows.chain([harmed]).collect(), after.copies());
        let (were, are) = (before.all_holders(), after.all_holders());
        let are_in_place = unharmed[..known.len()].iter().enumerate().all(|(was, now)| was == now.get());
        let are_alike = |i: usize, j: usize, count: usize| {
            let Some((old, new)) = old.get(i..i + count).zip(new.get(j..j + count)) else { return false };
            let holders = were[i * copies..][..count * copies].iter().zip(&are[j * copies..]);
            let has_other_holders = if are_in_place {
                holders.fold(false, |differs, (&was, &now)| differs | (was != now) | (was == NodeIndex::NONE))
            } else {
                holders.fold(false, |differs, (was, &now)| differs | (unharmed[was.get().min(known.len())] != now))
            };
            !has_other_holders && old.iter().zip(new).fold(0, |bits, (old, new)| bits | (old.0 ^ new.0)) == 0
        };
        let (mut tally, last) = (Tally::new(self.row_map), sorted.hash.space().last());
        let (mut i, mut j, mut start, mut counted) = (0, 0, None, 0);
        while start != Some(last) {
            let mut alike = 0;
            // One alone comes first, as where most arcs have changed, a whole block would be looked at for each.
            for stride in [64, 1].into_iter().filter(|_| are_alike(i, j, 1)) {
                while are_alike(i + alike, j + alike, stride) {
                    alike += stride;
                }
            }
            (i, j) = (i + alike, j + alike);
            let end = if alike > 0 {
                old[i - 1]
            } else {
                let end = *old.get(i).unwrap_or(&last).min(new.get(j).unwrap_or(&last));
                // Past the last point, keys go round to the first.
                let (was, now) = (before.holders_at(i % old.len()), after.holders_at(j % new.len()));
                let first = start.map_or(0, |start| sorted.keys_through(start, counted));
                counted = sorted.keys_through(end, first);
                self.add_arc(&mut tally, [was, now], sorted, first..counted);
                end
            };
            start = Some(end);
            // Of several points on one position, only the first has an arc.
            i += old[i..].iter().take_while(|&&other| other == end).count();
            j += new[j..].iter().take_while(|&&other| other == end).count();
        }
        tally.add_unmoved(known);
        Some(tally)
    }

    /// Adds the sorted `keys`, which all have the same holders before and after.
    #[inline]
    fn add_arc(
        self,
        tally: &mut Tally,
        [before, after]: [&[NodeIndex]; 2],
        sorted: &SortedPositions,
        keys: Range<usize>,
    ) {
        if !keys.is_empty() {
            let requests = sorted.requests_for(keys.end) - sorted.requests_for(keys.start);
            tally.add(before, after, self.fates.of(0, before), keys.len() as u64, requests);
        }
    }

    /// Cuts the ring wherever either side does, if counting between the cuts is right and is less work.
    pub(super) fn shared_arc_ends(self, sorted: &SortedPositions) -> Option<Vec<Position>> {
        let ends = |side: &Placement| {
            let suits = side.layout.hash == sorted.hash && !side.applies_caps();
            (suits && side.layout.table_size() <= side.workload.count()).then(|| side.layout.arc_ends())?
        };
        let mut shared = [ends(self.before)?, ends(self.after)?, vec![sorted.hash.space().last()]].concat();
        // A stable sort merges sorted runs in one pass.
        shared.sort();
        shared.dedup();
        Some(shared)
    }

    /// An arc's last position stands for all of its keys.
    pub(super) fn by_arc(
        self,
        sorted: &SortedPositions,
        ends: &[Position],
        progress: &Progress,
    ) -> Result<Vec<Tally<'a>>> {
        let share = ends.len().div_ceil(rayon::current_num_threads()).max(BLOCK);
        let count = |(part, own_ends): (usize, &[Position])| {
            let (mut tally, mut blocks) = (Tally::new(self.row_map), BlockPair::default());
            let mut counted =
                (part * share).checked_sub(1).map_or(0, |previous| sorted.keys_through(ends[previous], 0));
            for block in own_ends.chunks(BLOCK) {
                progress.check()?;
                block.clone_into(&mut blocks.after.positions);
                self.after.place_hashed(0, &mut blocks.after);
                self.place_before_alike(0, &mut blocks);
                for ((before, after), &end) in self.holders(&blocks).zip(block) {
                    let through = sorted.keys_through(end, counted);
                    self.add_arc(&mut tally, [before, after], sorted, counted..through);
                    counted = through;
                }
            }
            Ok(tally)
        };
        ends.par_chunks(share).enumerate().map(count).collect()
    }
}
