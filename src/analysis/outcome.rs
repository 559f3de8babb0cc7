//! The keys that get drawn or listed, and all that the explorer shows of one change.

use super::{
    Change, Flow, Lab, Measurement, RowIndex,
    caption::Caption,
    count::{Blocks, PlacementPair},
    tally::RowMap,
};
use crate::{
    scenario::{NodeIndex, Position, Result, printable},
    strategy::Placement,
    workload::{BLOCK, KeyIndex, blocks},
};

/// The most keys drawn at once.
const MOST_SAMPLED: usize = 1200;

/// One key, as drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct SampledKey {
    pub index: KeyIndex,
    /// Printable.
    pub name: String,
    pub position: Position,
    pub owner: Option<RowIndex>,
    pub previous_owner: Option<RowIndex>,
    /// From where to where the first of its copies to move went; `None` at an end stands for unplaced.
    pub first_move: Option<(Option<RowIndex>, Option<RowIndex>)>,
    /// The full node whose arc it lies in, if it had to walk on.
    pub spilled_from: Option<RowIndex>,
}

/// One of the keys with the most requests.
#[derive(Clone, Debug, PartialEq)]
pub struct HotKey {
    pub key: SampledKey,
    pub requests: u64,
}

/// One move of one copy.
#[derive(Clone, Debug, PartialEq)]
pub struct MovedKey {
    /// Printable.
    pub name: String,
    pub from: Option<RowIndex>,
    pub to: Option<RowIndex>,
}

/// The keys in one stretch of the ring.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub keys: u64,
    /// All of them, or an even sample.
    pub sample: Vec<SampledKey>,
}

/// A measurement, with what it takes to draw it and to tell of it.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub measurement: Measurement,
    /// All keys, or an even sample.
    pub sample: Vec<SampledKey>,
    pub hot_keys: Vec<HotKey>,
    /// From the full node that a key met first to its owner, largest first.
    pub spills: Vec<Flow>,
    pub caption: Caption,
}

impl Outcome {
    pub fn spilled(&self) -> u64 {
        self.spills.iter().map(|flow| flow.keys()).sum()
    }
}

fn row(node: NodeIndex) -> Option<RowIndex> {
    node.placed().map(NodeIndex::get)
}

impl PlacementPair<'_> {
    fn sampled_key(self, key: KeyIndex, blocks: &mut Blocks) -> SampledKey {
        self.place(key..key + 1, blocks);
        let (before, after, position) = (&blocks.before.holders, &blocks.after.holders, blocks.after.positions[0]);
        let mut first_move = None;
        self.row_map.moves(before, after, |from, to| _ = first_move.get_or_insert((row(from), row(to))));
        let first_met = self.after.is_capped().then(|| self.after.layout.owner(position)).flatten();
        SampledKey {
            index: key,
            name: printable(&self.after.workload.name(key)).into_owned(),
            position,
            owner: row(after[0]),
            previous_owner: row(self.row_map.row(before[0])),
            first_move,
            spilled_from: first_met.filter(|&node| node != after[0]).map(NodeIndex::get),
        }
    }

    fn sampled_keys(self, keys: impl Iterator<Item = KeyIndex>) -> Vec<SampledKey> {
        let mut blocks = Blocks::default();
        keys.map(|key| self.sampled_key(key, &mut blocks)).collect()
    }
}

impl Lab {
    /// Measures `change`, samples its keys and words its caption.
    pub fn observe(&mut self, change: &Change) -> Result<Outcome> {
        let layouts = self.layout_pair(&change.before, &change.after)?;
        layouts.with_placements(&self.progress.clone(), |placements| {
            let measurement = self.measure_placed(change, &layouts, placements)?;
            let workload = &layouts.workload;
            // Spread over the whole order of arrival: under a cap, it is the late keys that spill.
            let dots =
                placements.sampled_keys((0..workload.count()).step_by(workload.count().div_ceil(MOST_SAMPLED).max(1)));
            let hot = |key: SampledKey| HotKey { requests: workload.requests.of(key.index).into(), key };
            let hot_keys =
                placements.sampled_keys(workload.requests.hottest.iter().copied()).into_iter().map(hot).collect();
            let spills = if placements.after.is_capped() { self.spills(change, placements.after)? } else { Vec::new() };
            let mut outcome = Outcome { measurement, sample: dots, hot_keys, spills, caption: Caption::default() };
            outcome.caption = Caption::of(&outcome);
            // Drawing will ask for the survey, and must not be the one to pay for it.
            rayon::join(|| layouts.before.ring_shares(), || layouts.after.ring_shares());
            Ok(outcome)
        })
    }

    /// A spill is a move from where a key would be without caps.
    fn spills(&self, change: &Change, capped: &Placement) -> Result<Vec<Flow>> {
        let row_map = RowMap::new(&change.after, &change.after);
        let uncapped = Placement::uncapped(capped.layout, capped.workload);
        let placements = PlacementPair { row_map: &row_map, before: &uncapped, after: capped };
        Ok(placements.tally_owners(&self.progress)?.take_flows())
    }

    /// The first `most` moves, in key order.
    pub fn moved_keys(&mut self, change: &Change, most: usize) -> Result<Vec<MovedKey>> {
        let layouts = self.layout_pair(&change.before, &change.after)?;
        layouts.with_placements(&self.progress, |placements| {
            let (mut moved, mut placed) = (Vec::new(), Blocks::default());
            self.progress.begin(layouts.workload.count());
            for keys in blocks(0..layouts.workload.count()) {
                placements.place(keys.clone(), &mut placed);
                for ((before, after), key) in placements.holders(&placed).zip(keys) {
                    placements.row_map.moves(before, after, |from, to| {
                        let name = printable(&layouts.workload.name(key)).into_owned();
                        moved.push(MovedKey { name, from: row(from), to: row(to) });
                    });
                }
                if moved.len() >= most {
                    break;
                }
                self.progress.advance(BLOCK)?;
            }
            moved.truncate(most);
            Ok(moved)
        })
    }

    /// The keys from `first` clockwise through `last`.
    pub fn window(&mut self, change: &Change, first: Position, last: Position) -> Result<Window> {
        let layouts = self.layout_pair(&change.before, &change.after)?;
        let (workload, hash, space) = (&layouts.workload, layouts.after.hash, layouts.after.space());
        let reach = space.distance(first, last);
        let expected = workload.count() as f64 * reach as f64 / space.size() as f64;
        let stride = (expected / MOST_SAMPLED as f64).ceil().max(1.0) as usize;
        let parts =
            workload.fold_blocks(&self.progress, Default::default, |part: &mut (u64, Vec<_>, Vec<_>), keys| {
                let (count, sample, positions) = part;
                positions.resize(keys.len(), Position(0));
                workload.positions(keys.start, hash, positions);
                for (key, _) in keys.zip(positions).filter(|(_, position)| space.distance(first, **position) <= reach) {
                    *count += 1;
                    if key % stride == 0 && sample.len() < 2 * MOST_SAMPLED {
                        sample.push(key);
                    }
                }
            })?;
        let mut sample: Vec<KeyIndex> = parts.iter().flat_map(|part| part.1.iter().copied()).collect();
        sample.sort_unstable();
        let dots = layouts.with_placements(&self.progress, |placements| {
            Ok(placements.sampled_keys(sample.into_iter().take(2 * MOST_SAMPLED)))
        })?;
        Ok(Window { keys: parts.iter().map(|part| part.0).sum(), sample: dots })
    }
}
