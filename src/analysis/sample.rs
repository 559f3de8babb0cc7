//! Single keys to draw or list. The counts here are exact; only the lists are cut short.

use super::{
    change::Change,
    count::{BlockPair, PlacementPair},
    lab::Lab,
    row::RowIndex,
};
use crate::{
    scenario::{NodeIndex, Position, Result, printable},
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
    /// The name as it is, if that is not printable.
    pub unescaped: Option<String>,
    pub position: Position,
    pub owner: Option<RowIndex>,
    pub previous_owner: Option<RowIndex>,
    /// From where to where the first of its copies to move went; `None` at an end stands for unplaced.
    pub first_move: Option<(Option<RowIndex>, Option<RowIndex>)>,
    /// Whether failures have left it with no live copy.
    pub is_lost: bool,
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
    /// Whether the key is lost, so that its new holder has nothing.
    pub is_lost: bool,
}

/// The keys in one stretch of the ring.
#[derive(Clone, Debug, PartialEq)]
pub struct KeysInRange {
    pub keys: u64,
    /// All of them, or an even sample.
    pub sample: Vec<SampledKey>,
}

impl SampledKey {
    fn of(index: KeyIndex, placements: PlacementPair, blocks: &mut BlockPair) -> Self {
        placements.place(index..index + 1, blocks);
        let (before, after, position) = (&blocks.before.holders, &blocks.after.holders, blocks.after.positions[0]);
        let mut first_move = None;
        placements.row_map.moves(before, after, |from, to| _ = first_move.get_or_insert((row(from), row(to))));
        let first_met = placements.after.applies_caps().then(|| placements.after.layout.owner(position)).flatten();
        let own_name = placements.after.workload.name(index);
        let name = printable(&own_name).into_owned();
        Self {
            index,
            unescaped: (name != own_name).then(|| own_name.to_string()),
            name,
            position,
            owner: row(after[0]),
            previous_owner: row(placements.row_map.row(before[0])),
            first_move,
            is_lost: placements.fates.of(index, before).is_lost,
            spilled_from: row(first_met.filter(|&node| node != after[0]).unwrap_or(NodeIndex::NONE)),
        }
    }
}

fn row(node: NodeIndex) -> Option<RowIndex> {
    node.placed().map(RowIndex::of)
}

fn sampled(keys: impl Iterator<Item = KeyIndex>, placements: PlacementPair) -> Vec<SampledKey> {
    let mut blocks = BlockPair::default();
    keys.map(|key| SampledKey::of(key, placements, &mut blocks)).collect()
}

/// All keys, or a sample that is spread over the whole order of arrival: under a cap, it is the late keys that spill.
pub(super) fn even_sample(placements: PlacementPair) -> Vec<SampledKey> {
    let count = placements.after.workload.count();
    sampled((0..count).step_by(count.div_ceil(MOST_SAMPLED).max(1)), placements)
}

/// Hottest first.
pub(super) fn hot_keys(placements: PlacementPair) -> Vec<HotKey> {
    let requests = &placements.after.workload.requests;
    let keys = sampled(requests.hottest.iter().copied(), placements);
    keys.into_iter().map(|key| HotKey { requests: requests.of(key.index).into(), key }).collect()
}

/// The first `most` moves, in key order.
pub fn moved_keys(change: &Change, most: usize, lab: &mut Lab) -> Result<Vec<MovedKey>> {
    let layouts = lab.layout_pair(change)?;
    layouts.with_placements(&lab.progress, |placements| {
        let (mut moved, mut placed) = (Vec::new(), BlockPair::default());
        lab.progress.begin(layouts.workload.count());
        for keys in blocks(0..layouts.workload.count()) {
            placements.place(keys.clone(), &mut placed);
            for ((before, after), key) in placements.holders(&placed).zip(keys) {
                placements.row_map.moves(before, after, |from, to| {
                    let name = printable(&layouts.workload.name(key)).into_owned();
                    moved.push(MovedKey {
                        name,
                        from: row(from),
                        to: row(to),
                        is_lost: placements.fates.of(key, before).is_lost,
                    });
                });
            }
            if moved.len() >= most {
                break;
            }
            lab.progress.advance(BLOCK)?;
        }
        moved.truncate(most);
        Ok(moved)
    })
}

/// What one core has found of the keys in a range.
#[derive(Default)]
struct RangeScan {
    count: u64,
    sample: Vec<KeyIndex>,
    positions: Vec<Position>,
}

/// The keys from `first` clockwise through `last`.
pub fn keys_in_range(change: &Change, first: Position, last: Position, lab: &mut Lab) -> Result<KeysInRange> {
    let layouts = lab.layout_pair(change)?;
    let (workload, hash, space) = (&layouts.workload, layouts.after.hash, layouts.after.space());
    let length = space.distance(first, last);
    let expected = workload.count() as f64 * length as f64 / space.size() as f64;
    let stride = (expected / MOST_SAMPLED as f64).ceil().max(1.0) as usize;
    // Pinned keys can crowd a range far beyond what is expected.
    let most = 2 * MOST_SAMPLED;
    let scans = workload.fold_blocks(&lab.progress, RangeScan::default, |scan, keys| {
        scan.positions.resize(keys.len(), Position(0));
        workload.positions(keys.start, hash, &mut scan.positions);
        for (key, _) in keys.zip(&scan.positions).filter(|(_, position)| space.distance(first, **position) <= length) {
            scan.count += 1;
            if key % stride == 0 && scan.sample.len() < most {
                scan.sample.push(key);
            }
        }
    })?;
    let mut keys: Vec<KeyIndex> = scans.iter().flat_map(|scan| scan.sample.iter().copied()).collect();
    keys.sort_unstable();
    let sample =
        layouts.with_placements(&lab.progress, |placements| Ok(sampled(keys.into_iter().take(most), placements)))?;
    Ok(KeysInRange { keys: scans.iter().map(|scan| scan.count).sum(), sample })
}
