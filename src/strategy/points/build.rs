//! Making the points of a ring, afresh or from those before an edit.

use std::{cmp::Ordering, hash::Hash, ops::Range};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

use super::Points;
use crate::{
    scenario::{Node, NodeIndex, Position, Scenario, Space},
    strategy::{point::Point, search::Search},
    workload::count_leading,
};

/// Whose point comes first where two coincide.
#[derive(Clone, Copy)]
pub(in crate::strategy) enum Ties {
    ByName,
    ByListOrder,
}

/// Where points go.
#[derive(Clone, Copy)]
pub(in crate::strategy) struct Ring<'a> {
    pub space: Space,
    pub ties: Ties,
    /// The points of the same strategy before an edit.
    pub earlier: Option<&'a Points>,
}

/// What one node's points are made from: the first so many of a series.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    /// A fingerprint of all that the series depends on.
    series: u128,
    count: u32,
}

/// Earlier points, and what becomes of those of each of their nodes.
struct Kept<'a> {
    points: &'a Points,
    /// Its index now; `NONE` if no node has its series.
    indices: Vec<NodeIndex>,
    /// How many of its points it keeps.
    counts: Vec<u32>,
    are_all_in_place: bool,
}

impl<'a> Kept<'a> {
    /// `None` if the nodes are in another order, where that settles ties.
    fn of(points: &'a Points, recipes: &[Recipe], ties: Ties) -> Option<Self> {
        let mut now: FxHashMap<u128, NodeIndex> =
            recipes.iter().map(|recipe| recipe.series).zip((0..).map(NodeIndex::new)).collect();
        let indices: Vec<NodeIndex> =
            points.recipes.iter().map(|recipe| now.remove(&recipe.series).unwrap_or(NodeIndex::NONE)).collect();
        let fates = || points.recipes.iter().zip(&indices);
        let counts: Vec<u32> =
            fates().map(|(was, now)| recipes.get(now.get()).map_or(0, |now| now.count.min(was.count))).collect();
        let are_all_in_place = fates()
            .zip(&counts)
            .enumerate()
            .all(|(index, ((was, now), &count))| now.get() == index && count == was.count);
        let keeps_ties = matches!(ties, Ties::ByName) || indices.iter().filter_map(|index| index.placed()).is_sorted();
        keeps_ties.then_some(Self { points, indices, counts, are_all_in_place })
    }
}

/// Points in ring order.
struct Columns {
    positions: Vec<Position>,
    nodes: Vec<NodeIndex>,
    ordinals: Vec<u32>,
}

impl Columns {
    fn merged(
        fresh: impl ExactSizeIterator<Item = Point>,
        kept: Option<&Kept>,
        order: impl Fn(NodeIndex, NodeIndex) -> Ordering,
    ) -> Self {
        // One more for the sentinel that a search adds.
        let room = fresh.len() + kept.map_or(0, |kept| kept.points.count()) + 1;
        // Rounded up, so that the next layout, which is a little larger, fits in the memory that an earlier one has freed.
        let room = room.next_power_of_two();
        let mut all = Self {
            positions: Vec::with_capacity(room),
            nodes: Vec::with_capacity(room),
            ordinals: Vec::with_capacity(room),
        };
        let mut copied = 0;
        for point in fresh {
            if let Some(kept) = kept {
                let (positions, nodes) = (kept.points.search.positions(), &kept.points.nodes);
                let tied = copied + count_leading(&positions[copied..], |&position| position < point.position);
                let wins_tie = |&index: &usize| {
                    let node = kept.indices[nodes[index].get()];
                    positions[index] == point.position && (node == NodeIndex::NONE || order(node, point.node).is_le())
                };
                let end = tied + (tied..positions.len()).take_while(wins_tie).count();
                all.copy(kept, std::mem::replace(&mut copied, end)..end);
            }
            all.push(point);
        }
        if let Some(kept) = kept {
            all.copy(kept, copied..kept.points.count());
        }
        all
    }

    #[inline]
    fn push(&mut self, point: Point) {
        self.positions.push(point.position);
        self.nodes.push(point.node);
        self.ordinals.push(point.ordinal);
    }

    /// The points of `range` whose nodes keep them.
    fn copy(&mut self, kept: &Kept, range: Range<usize>) {
        let Kept { points, indices, counts, are_all_in_place } = kept;
        let mut start = range.start;
        while start < range.end {
            let nodes = &points.nodes[start..range.end];
            let run = if *are_all_in_place {
                self.nodes.extend_from_slice(nodes);
                nodes.len()
            } else {
                let run = nodes
                    .iter()
                    .zip(&points.ordinals[start..])
                    .take_while(|(node, ordinal)| **ordinal < counts[node.get()])
                    .count();
                self.nodes.extend(nodes[..run].iter().map(|node| indices[node.get()]));
                run
            };
            self.positions.extend_from_slice(&points.search.positions()[start..start + run]);
            self.ordinals.extend_from_slice(&points.ordinals[start..start + run]);
            start += run + 1;
        }
    }
}

/// On both cores if there are many. The standard sort takes half the work of rayon's.
fn sort(packed: &mut [u128]) {
    if packed.len() < 50_000 {
        return packed.sort_unstable();
    }
    let (lower, _, upper) = packed.select_nth_unstable(packed.len() / 2);
    rayon::join(|| lower.sort_unstable(), || upper.sort_unstable());
}

/// At 128 bits, two recipes that differ never meet.
fn fingerprint(recipe: &impl Hash) -> u128 {
    let mut hasher = Xxh3Default::new();
    recipe.hash(&mut hasher);
    hasher.digest128()
}

impl Points {
    /// Each node has the first so many points of a series of its own. `recipe_of` gives all that the series depends on,
    /// and how many. A node with the same series as one of `ring.earlier` keeps those points, so that an edit hashes and
    /// sorts only what it changed.
    ///
    /// `positions_of` gives a node's points from the start of a range on; any past its end are ignored. The points of a
    /// node that `is_on_ring` rejects only mark its home.
    pub(in crate::strategy) fn new<'a, R: Hash, I: Iterator<Item = Position>>(
        scenario: &'a Scenario,
        ring: Ring,
        is_on_ring: impl Fn(&Node) -> bool,
        recipe_of: impl Fn(NodeIndex, &'a Node) -> (R, u32),
        positions_of: impl Fn(NodeIndex, Range<u32>) -> I,
    ) -> Option<Self> {
        let recipe = |(index, node)| {
            let (series, count) = recipe_of(index, node);
            Recipe { series: fingerprint(&(series, is_on_ring(node))), count }
        };
        let recipes: Vec<Recipe> = scenario.indexed().map(recipe).collect();
        let kept = ring.earlier.and_then(|earlier| Kept::of(earlier, &recipes, ring.ties));
        let (mut firsts, mut has) = (vec![None; recipes.len()], vec![0; recipes.len()]);
        let earlier = kept.iter().flat_map(|kept| kept.points.firsts.iter().zip(&kept.indices).zip(&kept.counts));
        for ((&first, now), &count) in earlier.filter(|(_, count)| **count > 0) {
            (firsts[now.get()], has[now.get()]) = (first, count);
        }

        let name = |node: NodeIndex| &scenario.nodes[node.get()].name;
        let order = |a: NodeIndex, b: NodeIndex| match ring.ties {
            Ties::ByName => name(a).cmp(name(b)),
            Ties::ByListOrder => a.cmp(&b),
        };
        let mut by_rank: Vec<NodeIndex> =
            (0..recipes.len()).filter(|&index| has[index] < recipes[index].count).map(NodeIndex::new).collect();
        by_rank.sort_unstable_by(|&a, &b| order(a, b));
        // Position, rank and ordinal in one number, which sorts faster than a tuple.
        let mut packed: Vec<u128> = Vec::new();
        for (rank, &node) in by_rank.iter().enumerate() {
            let ordinals = has[node.get()]..recipes[node.get()].count;
            let mut positions = positions_of(node, ordinals.clone()).peekable();
            firsts[node.get()] = firsts[node.get()].or(positions.peek().copied());
            if is_on_ring(&scenario.nodes[node.get()]) {
                let pack = |(ordinal, position): (u32, Position)| {
                    u128::from(position.0) << 64 | (rank as u128) << 32 | u128::from(ordinal)
                };
                packed.extend(ordinals.zip(positions).map(pack));
            }
        }
        sort(&mut packed);
        let unpack = |&point: &u128| Point {
            position: Position((point >> 64) as u64),
            node: by_rank[(point >> 32) as u32 as usize],
            ordinal: point as u32,
        };
        let Columns { positions, nodes, ordinals } = Columns::merged(packed.iter().map(unpack), kept.as_ref(), order);
        (!nodes.is_empty()).then(|| Self {
            search: Search::new(positions, ring.space),
            nodes,
            ordinals,
            firsts,
            recipes,
        })
    }

    /// `count` points for each live node: its pins, then hashes of its name.
    pub(in crate::strategy) fn hashed<'a>(
        scenario: &'a Scenario,
        earlier: Option<&Self>,
        count: impl Fn(&Node) -> u64,
    ) -> Option<Self> {
        let (space, seed) = (scenario.space(), scenario.seed);
        let recipe = |_, node: &'a Node| {
            ((&node.name, &node.at, seed, space.last()), count(node).max(1).min(u32::MAX.into()) as u32)
        };
        Self::new(scenario, Ring { space, ties: Ties::ByName, earlier }, Node::is_live, recipe, |index, ordinals| {
            let node = &scenario.nodes[index.get()];
            pinned_then_hashed(node, node.at.iter().copied(), seed, space).skip(ordinals.start as usize)
        })
    }
}

/// The `ordinal`th of an endless series of hashes of one name. The name seeds the hash of the number,
/// so `db1`'s point 11 has nothing to do with `db11`'s point 1.
pub(in crate::strategy) fn name_hashes(node: &Node, seed: u64) -> impl Fn(u32) -> u64 + use<> {
    let name = xxh3_64_with_seed(node.name.as_str().as_bytes(), seed);
    move |ordinal| xxh3_64_with_seed(&ordinal.to_le_bytes(), name)
}

/// A node's points without end. They depend on no other node, and more weight only extends them.
pub(in crate::strategy) fn pinned_then_hashed(
    node: &Node,
    pins: impl ExactSizeIterator<Item = Position>,
    seed: u64,
    space: Space,
) -> impl Iterator<Item = Position> {
    let hash = name_hashes(node, seed);
    let hashed = (pins.len() as u32..u32::MAX).map(move |ordinal| space.reduce(hash(ordinal)));
    pins.chain(hashed)
}
