//! The figures that a strategy's theory expects, for equal nodes and one copy.

use crate::{
    scenario::{Limit, Scenario},
    strategy::{self, Balance, JoinCost},
};

/// The expected peak, where there is a formula for it. Under a cap, it is the cap.
pub(super) fn peak(scenario: &Scenario) -> Option<f64> {
    let spec = strategy::of(scenario.strategy);
    let balance = spec.theory.balance.filter(|_| is_textbook(scenario))?;
    let (nodes, keys) = (scenario.nodes.len() as f64, scenario.keys.most() as f64);
    match balance {
        Balance::Even => key_noise_peak(scenario),
        Balance::RandomArcs => {
            let points = if spec.heeds_vnodes { scenario.nodes[0].point_count(scenario.vnodes) } else { 1 };
            Some(ring_peak(nodes, points, keys))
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

/// The peak that so few keys give even on perfectly equal shares.
pub(super) fn key_noise_peak(scenario: &Scenario) -> Option<f64> {
    let nodes = scenario.nodes.len() as f64;
    is_textbook(scenario).then(|| largest_of(nodes, (nodes - 1.0) / scenario.keys.most() as f64))
}

pub(super) fn is_textbook(scenario: &Scenario) -> bool {
    scenario.replicas == 1 && scenario.nodes.iter().all(|node| node.weight == scenario.nodes[0].weight)
}

/// With one point a node the longest arc is exactly the harmonic number H(n). With more, the loads have
/// CV² = s + (n − 1 − s) ÷ keys, where s = (n − 1) ÷ (n × points + 1).
fn ring_peak(nodes: f64, points: u64, keys: f64) -> f64 {
    if points <= 1 {
        return (1..=nodes as u32).map(|k| 1.0 / f64::from(k)).sum();
    }
    let of_shares = (nodes - 1.0) / (nodes * points as f64 + 1.0);
    largest_of(nodes, of_shares + (nodes - 1.0 - of_shares) / keys)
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
