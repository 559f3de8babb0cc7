//! One consecutive arc a node, in list order.

use super::{Layout, Mark, Spec, Step, Stop, Weights, layout::Rule, points::Search, trace::Observer};
use crate::scenario::{NodeIndex, Position, Scenario, Space};

pub const SPEC: Spec = Spec {
    how: "One range a node, in list order and sized by weight.",
    when: "The nodes seldom change: exactly even, but a new cut moves half of the keys.",
    used_by: "static shard maps",
    weights: Weights::Any,
    why_others_move: "every boundary shifts when the ranges are cut again",
    build,
    ..Spec::PLAIN
};

fn build(scenario: &Scenario) -> Option<Layout> {
    let space = scenario.space();
    let total: u128 = scenario.live().map(|(_, node)| node.weight.billionths()).sum();
    let mut so_far = 0;
    let cuts = scenario.live().map(|(index, node)| {
        so_far += node.weight.billionths();
        (space.offset(Position(0), (so_far * space.size() / total) as i128 - 1), so_far * space.size() < total, index)
    });
    let mut cuts: Vec<_> = cuts.collect();
    // Leading nodes too light for a single position end before the top. At the back, they keep their circular order.
    let empty = cuts.iter().take_while(|(_, is_empty, _)| *is_empty).count();
    cuts.rotate_left(empty);
    let ranges: Vec<_> = cuts.into_iter().map(|(end, _, node)| (end, node)).collect();
    Ranges::layout(scenario, &ranges, space)
}

/// Arcs that have owners but no points.
pub(super) struct Ranges(Search);

impl Ranges {
    /// `ranges` has each one's last position and node, in order, through the end of `space`.
    pub fn layout(scenario: &Scenario, ranges: &[(Position, NodeIndex)], space: Space) -> Option<Layout> {
        let rule = Self(Search::new(ranges.iter().map(|range| range.0), space));
        let nodes: Vec<NodeIndex> = ranges.iter().map(|range| range.1).collect();
        nodes.iter().any(|node| node.placed().is_some()).then(|| Layout::with(scenario, rule, nodes))
    }
}

impl Rule for Ranges {
    #[inline]
    fn find(&self, position: Position, observer: Observer) -> Stop {
        let index = self.0.at_or_after(position);
        if let Some(trace) = observer {
            let ends = self.0.positions();
            let first = index.checked_sub(1).map_or(Position(0), |previous| Position(ends[previous].0 + 1));
            let text = format!("it lies in {} to {}", trace.space.brief(first), trace.space.brief(ends[index]));
            trace.note(self.0.depth(), Step::new("range", text).marked(Mark::Walk(first, ends[index])));
        }
        index as Stop
    }

    fn arc_ends(&self) -> Option<Vec<Position>> {
        Some(self.0.positions().to_vec())
    }

    fn stop_noun(&self) -> &'static str {
        "ranges"
    }
}
