//! Figures that come from the arcs alone, and so hold for any keys.

use std::{collections::HashSet, sync::Arc};

use super::{Lab, Measurement, format::percent};
use crate::{
    scenario::{NodeIndex, Result, Scenario},
    strategy::{self, Layout},
};

const DRAWS: u64 = 20;

impl Measurement {
    /// How many different sets of nodes hold all the copies of some arc: the failures that would lose data.
    pub fn copy_sets(&self) -> Option<usize> {
        let set = |arc| {
            let mut holders = self.layout.holders(arc).to_vec();
            holders.sort_unstable();
            holders
        };
        Some(self.layout.arcs()?.map(set).filter(|set| !set.is_empty()).collect::<HashSet<_>>().len())
    }

    /// A new node whose points are only one of the draws that the real system might make.
    pub fn drawn_node(&self) -> Option<NodeIndex> {
        let is_drawn = strategy::of(self.scenario().strategy).heeds_vnodes && !self.layout.hash.heeds_pins();
        let new = self.nodes().position(|(node, row)| is_drawn && row.was.is_none() && node.tokens.is_empty());
        new.map(NodeIndex::new)
    }
}

impl Lab {
    /// A sentence on how much `node`'s part of the copies depends on the seed.
    pub fn spread_over_seeds(&mut self, scenario: &Arc<Scenario>, node: NodeIndex) -> Result<String> {
        let mut shares = Vec::new();
        for draw in 0..DRAWS {
            self.watch.check()?;
            let layout =
                Layout::new(&Scenario { seed: scenario.seed.wrapping_add(draw), ..Scenario::clone(scenario) })?;
            let space = layout.space();
            let held = layout.arcs().into_iter().flatten().filter(|&arc| layout.holders(arc).contains(&node));
            shares.push(
                held.map(|arc| arc.length(space)).sum::<u128>() as f64 / space.size() as f64 / layout.copies() as f64,
            );
        }
        shares.sort_by(f64::total_cmp);
        let [least, most, fair] =
            [shares[0], shares[shares.len() - 1], scenario.fair_shares()[node.get()]].map(percent);
        let name = &scenario.nodes[node.get()].name;
        Ok(format!("Over {DRAWS} seeds, {name} gets {least} to {most} of the data (fair: {fair})."))
    }
}
