//! Jump consistent hash (Lamping and Veach, 2014).

use crate::{
    scenario::Position,
    strategy::{
        rule::{Parts, Rule},
        spec::Spec,
        table::{EntryIndex, NodeTable},
        theory::{Balance, JoinCost, Theory},
        trace::{LookupStep, Observer},
    },
};

pub const SPEC: Spec = Spec {
    how: "The key jumps along the list; its last landing wins.",
    when: "Numbered shards that only grow or shrink at the end. Even, with no table.",
    used_by: "sharded stores, Guava",
    why_others_move: |_| Some("jump numbers its nodes, and a gap in the middle renumbers every later one"),
    build: |scenario, _| Parts::over_list(scenario, Jump),
    theory: Theory::of(Balance::Even, JoinCost::NewShare),
    ..Spec::PLAIN
};

struct Jump(u64);

/// From here up, floats are whole numbers.
const WHOLE: f64 = (1_u64 << 52) as f64;
/// So many keys jump in step. More would wait longer for the slowest.
const LANES: usize = 8;

/// The generator's next state, and the bucket that it jumps to from `bucket`.
///
/// It gets to and from whole numbers by way of [`WHOLE`], and with no cast, so that several keys can jump in one instruction.
#[inline]
fn jump(state: u64, bucket: f64) -> (u64, f64) {
    let state = state.wrapping_mul(2_862_933_555_777_941_757).wrapping_add(1);
    let divisor = f64::from_bits(WHOLE.to_bits() + (state >> 33) + 1) - WHOLE;
    let landing = (bucket + 1.0) * (f64::from(1_u32 << 31) / divisor);
    let nearest = (landing + WHOLE) - WHOLE;
    (state, nearest - if nearest > landing { 1.0 } else { 0.0 })
}

impl Rule for Jump {
    fn find(&self, position: Position, observer: Observer) -> EntryIndex {
        let buckets = std::iter::successors(Some((position.0, 0.0)), |&(state, bucket)| {
            let (state, next) = jump(state, bucket);
            (next < self.0 as f64).then_some((state, next))
        });
        if let Some(trace) = observer {
            let path: Vec<_> = buckets.clone().map(|(_, bucket)| bucket as EntryIndex).collect();
            trace.note(path.len() as u64, LookupStep::Jump { path, nodes: self.0 });
        }
        buckets.last().map_or(0, |(_, bucket)| bucket as EntryIndex)
    }

    fn find_all(&self, positions: &[Position], entries: &mut [EntryIndex]) {
        let count = self.0 as f64;
        let ((groups, rest), (found, found_rest)) = (positions.as_chunks::<LANES>(), entries.as_chunks_mut::<LANES>());
        for (positions, entries) in groups.iter().zip(found) {
            let (mut states, mut buckets, mut last) =
                (positions.map(|position| position.0), [0.0; LANES], [0.0; LANES]);
            let mut is_jumping = true;
            while std::mem::take(&mut is_jumping) {
                for lane in 0..LANES {
                    let (state, next) = jump(states[lane], buckets[lane]);
                    // A key that has left the list waits at its end, from where no jump leads back.
                    (states[lane], buckets[lane]) = (state, if next < count { next } else { count });
                    last[lane] = if next < count { next } else { last[lane] };
                    is_jumping |= next < count;
                }
            }
            *entries = last.map(|bucket| bucket as EntryIndex);
        }
        for (entry, &position) in found_rest.iter_mut().zip(rest) {
            *entry = self.find(position, None);
        }
    }

    fn copy_shares(&self, table: &NodeTable) -> Option<Vec<f64>> {
        Some(table.even_copy_shares())
    }
}
