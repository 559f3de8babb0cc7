//! What theory expects of a sweep, for equal nodes and one copy.

use super::sweep::{Axis, Plan, SweepFigure};
use crate::{
    scenario::{Limit, Scenario, Strategy},
    strategy::PROBES,
};

/// The expected figure at `value`, where there is a formula for it. For the bounded strategies it is the cap.
pub(super) fn expected(plan: &Plan, value: f64) -> Option<f64> {
    let scenario = &plan.scenario;
    let weight = is_textbook(scenario).then(|| scenario.nodes[0].weight)?;
    let nodes = if plan.axis == Axis::Nodes { value } else { scenario.nodes.len() as f64 };
    let vnodes = if plan.axis == Axis::Vnodes { value as u64 } else { scenario.vnodes };
    let keys = scenario.keys.most() as f64;
    match (plan.figure, scenario.strategy) {
        (SweepFigure::Moved, Strategy::Modulo) => Some(nodes / (nodes + 1.0)),
        (SweepFigure::Moved, Strategy::Range) => Some(0.5),
        (SweepFigure::Moved, Strategy::Bounded | Strategy::BoundedVnodes) => None,
        (SweepFigure::Moved, _) => Some(1.0 / (nodes + 1.0)),
        (SweepFigure::Peak, Strategy::Ring) => Some(ring_peak(nodes, 1, keys)),
        (SweepFigure::Peak, Strategy::Vnodes | Strategy::Cassandra) => {
            Some(ring_peak(nodes, weight.times_rounded(vnodes), keys))
        }
        (SweepFigure::Peak, Strategy::Bounded | Strategy::BoundedVnodes) => match scenario.limit {
            _ if plan.axis == Axis::Limit => Some(value),
            Limit::Factor(factor) => Some(factor.get()),
            _ => None,
        },
        (SweepFigure::Peak, Strategy::MultiProbe) => Some(PROBES as f64 / (PROBES - 1) as f64),
        (
            SweepFigure::Peak,
            Strategy::Modulo | Strategy::Range | Strategy::Rendezvous | Strategy::Jump | Strategy::Maglev,
        ) => Some(largest_of(nodes, (nodes - 1.0) / keys)),
        (SweepFigure::Peak, _) => None,
    }
}

/// The peak that so few keys give even on perfectly equal shares.
pub(super) fn key_noise_peak(scenario: &Scenario) -> Option<f64> {
    let nodes = scenario.nodes.len() as f64;
    is_textbook(scenario).then(|| largest_of(nodes, (nodes - 1.0) / scenario.keys.most() as f64))
}

fn is_textbook(scenario: &Scenario) -> bool {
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
