//! One failure, and the failures that it brings on.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Edit, neighbours::Neighbours};
use crate::{
    analysis::{Change, Lab, Measurement, Presence, Row},
    scenario::{Decimal, Name, Result, Scenario},
    strategy,
};

/// How a cascade went.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cascade {
    /// The nodes that failed in each round. The first has only the node that was named.
    pub rounds: Vec<Vec<Name>>,
    /// Nodes that were past their headroom before it began, and so fall at the first extra request.
    pub already_over: Vec<Name>,
    /// How many nodes are live at the end.
    pub survivors: usize,
    /// The requests under which each node broke. The first did not break; it was made to fail.
    #[serde(skip)]
    pub(crate) broke_at: FxHashMap<Name, u64>,
}

impl Cascade {
    /// Fails `first`, and then in each round every node whose requests have risen and exceed its breaking point.
    pub(super) fn run(start: &Arc<Scenario>, first: &Name, lab: &mut Lab) -> Result<(Arc<Scenario>, Self)> {
        let mut rounds = vec![vec![first.clone()]];
        let mut scenario = Edit::Fail(rounds[0].clone()).next_scenario(start)?;
        let calm = lab.measure(&Change::none(start.clone()))?;
        let (tolerance, mut broke_at) = (Tolerance::of(&calm), FxHashMap::default());
        let mut if_broken = |name: &Name, requests: u64| {
            tolerance.breaks(name, requests).then(|| {
                broke_at.insert(name.clone(), requests);
                name.clone()
            })
        };
        if let Some(mut neighbours) = Neighbours::of(start, lab)? {
            // On a plain ring a cascade can take a round for each node, so a round must cost only what it changes.
            while let Some(falling) = rounds.last().map(|failed| neighbours.fail(failed)) {
                let falling: Vec<Name> =
                    falling.into_iter().filter_map(|(name, requests)| if_broken(name, requests)).collect();
                if falling.is_empty() {
                    break;
                }
                rounds.push(falling);
            }
            scenario = Edit::Fail(rounds.concat()).next_scenario(start)?;
        } else {
            lab.keep(&calm);
            loop {
                // A cascade that gets this far may take many rounds, which sorting the keys makes cheap.
                if rounds.len() == 3 {
                    lab.prepare(&scenario)?;
                }
                let measured = lab.measure(&Change::none(scenario.clone()))?;
                lab.keep(&measured);
                let falling: Vec<Name> =
                    live_rows(&measured).filter_map(|row| if_broken(&row.name, row.now.requests)).collect();
                if falling.is_empty() {
                    break;
                }
                scenario = Edit::Fail(falling.clone()).next_scenario(&scenario)?;
                rounds.push(falling);
            }
        }
        let already_over = live_rows(&calm)
            .filter(|row| tolerance.is_exceeded(&row.name, row.now.requests))
            .map(|row| row.name.clone())
            .collect();
        let survivors = scenario.live().count();
        Ok((scenario, Self { rounds, already_over, survivors, broke_at }))
    }
}

fn live_rows(measured: &Measurement) -> impl Iterator<Item = &Row> {
    measured.rows.iter().filter(|row| row.presence == Presence::Live)
}

/// What each node can bear: `headroom` × its fair share of the requests from before the cascade.
struct Tolerance<'a> {
    calm: &'a Measurement,
    /// Each live node's weight and requests before the cascade.
    nodes: FxHashMap<&'a Name, (Decimal, u64)>,
    total_weight: u128,
}

impl<'a> Tolerance<'a> {
    fn of(calm: &'a Measurement) -> Self {
        let live = calm.nodes().filter(|(node, _)| node.is_live());
        let nodes: FxHashMap<_, _> = live.map(|(node, row)| (&node.name, (node.weight, row.now.requests))).collect();
        // A backup that stands idle bears none of the load.
        let sharing = calm.nodes().zip(strategy::fair_weights(calm.scenario())).filter(|((node, _), _)| node.is_live());
        Self { calm, total_weight: sharing.map(|(_, weight)| weight.billionths()).sum(), nodes }
    }

    /// A node that was past its headroom all along holds until it is given more.
    fn breaks(&self, name: &Name, requests: u64) -> bool {
        self.is_exceeded(name, requests) && self.nodes.get(name).is_some_and(|&(_, before)| requests > before)
    }

    /// In whole numbers, so that a node exactly at its headroom holds.
    fn is_exceeded(&self, name: &Name, requests: u64) -> bool {
        let Some((weight, _)) = self.nodes.get(name) else { return false };
        let headroom = self.calm.scenario().headroom;
        u128::from(requests) * self.total_weight * Decimal::ONE.billionths()
            > headroom.billionths() * u128::from(self.calm.requests) * weight.billionths()
    }
}
