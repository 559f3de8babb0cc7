//! The figures that a strategy's theory expects, for equal nodes and one copy.

use crate::{
    scenario::{Limit, Scenario},
    strategy::{self, Balance, JoinCost},
};

/// The expected peak with endless keys, where there is a formula for it. Under a cap, it is the cap.
pub(super) fn peak(scenario: &Scenario) -> Option<f64> {
    let spec = strategy::of(scenario.strategy);
    let balance = spec.theory.balance.filter(|_| is_textbook(scenario))?;

    match balance {
        Balance::Even => Some(1.0),
        Balance::RandomArcs => {
            let points = if spec.heeds_vnodes { scenario.nodes[0].point_count(scenario.vnodes) } else { 1 };
            Some(ring_peak(scenario.nodes.len() as f64, points))
        }
        Balance::Probes(probes) => Some(probes as f64 / (probes - 1) as f64),
        Balance::Capped => match scenario.limit {
            Limit::Factor(factor) | Limit::Requests(factor) => Some(factor.get()),
            Limit::Keys(_) => None,
        },
    }
}

/// The part of the keys that is expected to move when one node joins, where there is a formula for it.
pub(super) fn moved_by_join(scenario: &Scenario) -> Option<f64> {
    let nodes = scenario.nodes.len() as f64;
    Some(match strategy::of(scenario.strategy).theory.join_cost.filter(|_| is_textbook(scenario))? {
        JoinCost::NewShare => 1.0 / (nodes + 1.0),
        JoinCost::Half => 0.5,
        JoinCost::AllButOneShare => nodes / (nodes + 1.0),
    })
}

/// The peak that so few keys give even on perfectly equal shares. A node holds each key with chance p, so its load has
/// CV² = (1 − p) ÷ (keys × p).
pub(super) fn peak_by_chance(nodes: u64, keys: u64, copies: usize) -> f64 {
    let chance = copies as f64 / nodes as f64;
    largest_of(nodes as f64, (1.0 - chance).max(0.0) / (keys as f64 * chance))
}

pub(super) fn is_textbook(scenario: &Scenario) -> bool {
    scenario.replicas == 1 && scenario.nodes.iter().all(|node| node.weight == scenario.nodes[0].weight)
}

/// With one point a node the longest arc is exactly the harmonic number H(n). With more, the shares have
/// CV² = (n − 1) ÷ (n × points + 1).
fn ring_peak(nodes: f64, points: u64) -> f64 {
    if points <= 1 {
        return (1..=nodes as u32).map(|k| 1.0 / f64::from(k)).sum();
    }
    largest_of(nodes, (nodes - 1.0) / (nodes * points as f64 + 1.0))
}

/// The expected largest of `count` loads with mean 1 and the given CV², taking them as gamma-distributed.
fn largest_of(count: f64, cv_squared: f64) -> f64 {
    const STEP: f64 = 0.01;
    if count < 2.0 {
        return 1.0;
    }
    // Loads that must add up vary less than independent ones, but lie just as far from their mean.
    let variance = cv_squared * count / (count - 1.0);
    // Wilson and Hilferty: the cube root of a gamma variable is nearly normal.
    let load_at = |z: f64| (1.0 - variance / 9.0 + z * variance.sqrt() / 3.0).max(0.0).powi(3);
    let all_below = |z: f64| (libm::erfc(-z / std::f64::consts::SQRT_2) / 2.0).powf(count);
    let slices = (-600..800).map(|slice| f64::from(slice) * STEP);
    slices.map(|z| load_at(z + STEP / 2.0) * (all_below(z + STEP) - all_below(z))).sum()
}
