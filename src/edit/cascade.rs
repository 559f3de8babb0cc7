//! One failure, and the failures that it brings on.

use std::{collections::HashMap, sync::Arc};

use serde::Serialize;

use super::{Applied, Edit, EditSequence};
use crate::{
    analysis::{Change, Lab, Row},
    scenario::{Decimal, Name, Result, Scenario},
};

/// How a cascade went.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cascade {
    /// The nodes that failed in each round. The first has only the node that was named.
    pub rounds: Vec<Vec<Name>>,
    /// Nodes that were past their headroom before it began, and so fall at the first extra request.
    pub already_over: Vec<Name>,
    pub survivors: usize,
}

impl Cascade {
    /// Fails `first`, and then in each round every node whose requests have risen and exceed
    /// `headroom` × its fair share from before the cascade.
    pub(super) fn run(start: &Arc<Scenario>, first: &Name, lab: &mut Lab) -> Result<(Arc<Scenario>, Self)> {
        let mut round = vec![first.clone()];
        let mut scenario = Edit::Fail(round.clone()).next_scenario(start)?;
        let calm = lab.measure(&Change::none(start.clone()))?;
        let total_weight: u128 = start.live().map(|(_, node)| node.weight.billionths()).sum();
        let live = calm.nodes().filter(|(node, _)| node.is_live());
        let before: HashMap<&Name, (Decimal, u64)> =
            live.map(|(node, row)| (&node.name, (node.weight, row.now.requests))).collect();
        // In whole numbers, so that a node exactly at its headroom holds.
        let exceeds = |requests: u64, weight: Decimal| {
            u128::from(requests) * total_weight * Decimal::ONE.billionths()
                > start.headroom.billionths() * u128::from(calm.requests) * weight.billionths()
        };
        let those = |rows: &crate::analysis::Rows, must_rise: bool| {
            let falls = |row: &&Row| {
                let over = |&(weight, was): &(Decimal, u64)| {
                    (!must_rise || row.now.requests > was) && exceeds(row.now.requests, weight)
                };
                row.fair_share > 0.0 && before.get(&row.name).is_some_and(over)
            };
            rows.iter().filter(falls).map(|row| row.name.clone()).collect::<Vec<_>>()
        };
        let mut rounds = Vec::new();
        loop {
            rounds.push(round);
            // On a ring, one that runs away takes a round for each node.
            if rounds.len() == 3 {
                lab.prepare(&scenario)?;
            }
            round = those(&lab.measure(&Change::none(scenario.clone()))?.rows, true);
            if round.is_empty() {
                let cascade =
                    Self { rounds, already_over: those(&calm.rows, false), survivors: scenario.live().count() };
                return Ok((scenario, cascade));
            }
            scenario = Edit::Fail(round.clone()).next_scenario(&scenario)?;
        }
    }

    /// The round with this index as an edit of its own, given the scenario before them all.
    pub fn round(&self, start: &Arc<Scenario>, index: usize) -> Option<EditSequence> {
        let edit = Edit::Fail(self.rounds.get(index)?.clone());
        let start = Edit::Fail(self.rounds[..index].concat()).next_scenario(start).ok()?;
        let scenario = edit.next_scenario(&start).ok()?;
        Some(EditSequence { start, edits: vec![Applied { edit, scenario, cascade: None }] })
    }
}
