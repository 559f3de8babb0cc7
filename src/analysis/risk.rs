//! Figures on what could go wrong: sets of copies, overloaded survivors, and an unlucky draw.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::{finding::Finding, lab::Lab, measurement::Measurement, row::Row, share::part};
use crate::{
    scenario::{Decimal, Node, NodeIndex, Result, Scenario},
    strategy::{self, Layout, RingArc},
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
        Some(self.layout.arcs()?.map(set).filter(|set| !set.is_empty()).collect::<HashSet<_>>().len())
    }

    /// The node furthest above its share of what its peers hold: the live nodes, or those of its datacenter where each
    /// has its own copies. It departs from [`Self::fullest`] only where a real system keeps the rest out of reach.
    pub(crate) fn fullest_among_peers(&self) -> Option<(&Row, f64)> {
        let is_split = strategy::keeps_copies_apart(self.scenario());
        let live = || self.nodes().filter(|(node, _)| node.is_live());
        let mut totals = HashMap::<_, (u64, f64)>::new();
        for (node, row) in live() {
            let total = totals.entry(node.dc.as_ref().filter(|_| is_split)).or_default();
            *total = (total.0 + row.now.copies, total.1 + row.fair_share);
        }
        let rated = live().filter_map(|(node, row)| {
            let (copies, fair_share) = totals[&node.dc.as_ref().filter(|_| is_split)];
            (copies > 0).then(|| (row, part(row.now.copies, copies) / (row.fair_share / fair_share)))
        });
        rated.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// A new node whose points are only one of the draws that the real system might make.
    pub(crate) fn drawn_node(&self) -> Option<NodeIndex> {
        let is_drawn = strategy::of(self.scenario().strategy).draws_points;
        let is_pinned = |node: &Node| strategy::hooks::is_repinned(&Node::new(node.name.clone()), node);
        let new = self.nodes().position(|(node, row)| is_drawn && row.was.is_none() && !is_pinned(node));
        new.map(NodeIndex::new)
    }
}

/// How much `node`'s part of the copies depends on the seed.
pub fn luck_of_the_draw(scenario: &Arc<Scenario>, node: NodeIndex, lab: &mut Lab) -> Result<Finding> {
    let (mut least, mut most) = (f64::INFINITY, 0.0_f64);
    for draw in 0..DRAWS {
        lab.progress.check()?;
        let layout = Layout::new(&Scenario { seed: scenario.seed.wrapping_add(draw), ..Scenario::clone(scenario) })?;
        let share = share_of_copies(&layout, node);
        (least, most) = (least.min(share), most.max(share));
    }
    // Nodes that are down keep their ranges, and each datacenter has its own copies.
    let own = &scenario.nodes[node.get()];
    let peers = || scenario.nodes.iter().filter(|peer| peer.dc == own.dc && peer.weight > Decimal::ZERO);
    let of_dc = part(scenario.replicas.min(peers().count() as u64), lab.layout(scenario)?.copies() as u64);
    let fair_share =
        of_dc * own.weight.get() / peers().map(|peer| peer.weight.get()).sum::<f64>().max(f64::MIN_POSITIVE);
    Ok(Finding::LuckOfTheDraw { node: own.name.clone(), draws: DRAWS, least, most, fair_share })
}

/// The part of all copies that `node` would hold if keys covered the ring evenly.
fn share_of_copies(layout: &Layout, node: NodeIndex) -> f64 {
    let space = layout.space();
    let held = layout.arcs().into_iter().flatten().filter(|arc| arc.holders.contains(&node));
    held.map(|arc| arc.length(space)).sum::<u128>() as f64 / space.size() as f64 / layout.copies() as f64
}
