//! Figures on what could go wrong: sets of copies, and an unlucky draw.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{finding::Finding, lab::Lab, measurement::Measurement};
use crate::{
    scenario::{NodeIndex, Result, Scenario},
    strategy::{self, Layout, RingArc, hooks},
};

const DRAWS: u64 = 20;

impl Measurement {
    /// How many different sets of nodes hold all the copies of some arc: the failures that would lose data.
    pub fn copy_sets(&self) -> Option<usize> {
        let set = |arc: RingArc| {
            let mut holders = arc.holders.to_vec();
            holders.sort_unstable();
            holders
        };
        Some(self.layout.arcs()?.map(set).filter(|set| !set.is_empty()).collect::<FxHashSet<_>>().len())
    }

    /// A new node whose points are only one of the draws that the real system might make.
    pub(crate) fn drawn_node(&self) -> Option<NodeIndex> {
        let is_drawn = strategy::of(self.scenario().strategy).draws_points;
        let new = self.nodes().position(|(node, row)| is_drawn && row.was.is_none() && !hooks::is_pinned(node));
        new.map(NodeIndex::new)
    }
}

/// How much `node`'s part of the copies depends on the draw of its points, while the other nodes stay where they are.
pub fn luck_of_the_draw(scenario: &Arc<Scenario>, node: NodeIndex, lab: &Lab) -> Result<Finding> {
    let (mut least, mut most, actual) = (f64::INFINITY, 0.0_f64, lab.layout(scenario)?);
    let points = actual.points().map_or(0, |points| points.of(node).count());
    for draw in 0..DRAWS {
        lab.progress.check()?;
        let layout = Layout::following(
            Some(&actual),
            &hooks::redrawn(scenario, node, points, scenario.seed.wrapping_add(draw)),
        )?;
        let share = layout.copy_shares().map_or(0.0, |shares| shares[node.get()]);
        (least, most) = (least.min(share), most.max(share));
    }
    let (own, fair_share) = (&scenario.nodes[node.get()], strategy::fair_shares(scenario)[node.get()]);
    Ok(Finding::LuckOfTheDraw { node: own.name.clone(), draws: DRAWS, least, most, fair_share })
}
