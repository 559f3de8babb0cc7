//! Weighted rendezvous hashing: every node scores every key, and the highest score wins.

use super::{Layout, Spec, Step, Stop, Weights, layout::Rule, order::Order, points::name_hashes, trace::Observer};
use crate::{
    scenario::{NodeIndex, Position, Scenario},
    workload::hash::scramble,
};

pub const SPEC: Spec = Spec {
    how: "Every node draws a score for the key; the highest wins.",
    when: "Up to a few hundred nodes: even, weighted, least movement, nothing to tune.",
    used_by: "Ceph (straw2), Apache Ignite",
    weights: Weights::Any,
    build,
    ..Spec::PLAIN
};

/// A draw's low bits hold the stop that drew it, so one `max` finds the winner.
const STOP_MASK: u64 = (1 << 14) - 1;

struct Rendezvous {
    /// One for each stop: by weight, heaviest first, and then by name.
    salts: Vec<u64>,
    nodes: Vec<NodeIndex>,
    /// Runs of stops with one weight. In a run the highest draw has the highest score, which saves the logarithms.
    teams: Vec<(std::ops::Range<usize>, f64)>,
}

fn build(scenario: &Scenario) -> Option<Layout> {
    let mut live: Vec<_> = scenario.live().collect();
    live.sort_unstable_by_key(|(_, node)| (std::cmp::Reverse(node.weight), &node.name));
    let mut end = 0;
    let teams = live.chunk_by(|a, b| a.1.weight == b.1.weight).map(|team| {
        end += team.len();
        (end - team.len()..end, team[0].1.weight.get())
    });
    let nodes: Vec<NodeIndex> = live.iter().map(|(index, _)| *index).collect();
    let salts = live.iter().map(|(_, node)| name_hashes(node, scenario.seed)(0)).collect();
    let rule = Rendezvous { salts, nodes: nodes.clone(), teams: teams.collect() };
    (!nodes.is_empty()).then(|| Layout::with(scenario, rule, nodes))
}

/// A node's draw for a key: the two halves of one wide product, folded together.
#[inline]
fn draw(key: (u64, u64), salt: u64, stop: usize) -> u64 {
    let product = u128::from(key.0 ^ salt) * u128::from(key.1);
    ((product >> 64) as u64 ^ product as u64) & !STOP_MASK | stop as u64
}

fn key_words(position: Position) -> (u64, u64) {
    (scramble(position.0), scramble(!position.0) | 1 << 63 | 1)
}

/// A draw as a number strictly between 0 and 1.
#[inline]
fn unit(draw: u64) -> f64 {
    ((draw >> 14) as f64 + 0.5) / (1u64 << 50) as f64
}

/// With this score, and not with weight × draw, a node wins in proportion to its weight.
fn score(weight: f64, draw: u64) -> f64 {
    -weight / libm::log(unit(draw))
}

impl Rendezvous {
    /// The stop with the highest score, where `best_draw` gives the highest draw that counts in a team.
    #[inline]
    fn winner(&self, best_draw: impl Fn(std::ops::Range<usize>) -> Option<u64>) -> usize {
        let mut best = (0.0, 0);
        for (stops, weight) in &self.teams {
            let Some(draw) = best_draw(stops.clone()) else { continue };
            if self.teams.len() == 1 {
                best.1 = draw;
            // -ln u is at least 1 - u, which rules most teams out without a logarithm.
            } else if *weight > best.0 * (1.0 - unit(draw)) && score(*weight, draw) > best.0 {
                best = (score(*weight, draw), draw);
            }
        }
        (best.1 & STOP_MASK) as usize
    }

    #[inline]
    fn draws(&self, key: (u64, u64), stops: std::ops::Range<usize>) -> impl Iterator<Item = u64> {
        self.salts[stops.clone()].iter().zip(stops).map(move |(&salt, stop)| draw(key, salt, stop))
    }
}

impl Rule for Rendezvous {
    #[inline]
    fn find(&self, position: Position, observer: Observer) -> Stop {
        let key = key_words(position);
        if let Some(trace) = observer {
            let scores = self
                .teams
                .iter()
                .flat_map(|(stops, weight)| self.draws(key, stops.clone()).map(|draw| score(*weight, draw)));
            let mut ranked: Vec<(f64, NodeIndex)> = scores.zip(self.nodes.iter().copied()).collect();
            ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            let top: Vec<_> =
                ranked.iter().take(3).map(|&(score, node)| format!("{} {score:.2}", trace.name(node))).collect();
            let text = format!("of {} scores, the highest: {}", ranked.len(), top.join(", "));
            trace.note(ranked.len() as u64, Step::new("score", text));
        }
        self.winner(|stops| Some(self.draws(key, stops).fold(0, u64::max))) as Stop
    }

    fn copies(&self, position: Position, stop: Stop, order: &Order, holders: &mut [NodeIndex]) {
        let key = key_words(position);
        holders[0] = order.owner(stop);
        order.pick_copies(holders, |allows| {
            // Only a draw that would take the lead needs its zone looked at.
            let leads = |best: u64, draw: u64| draw > best && allows(self.nodes[(draw & STOP_MASK) as usize]);
            let best_allowed = |stops| {
                let best = self.draws(key, stops).fold(0, |best, draw| if leads(best, draw) { draw } else { best });
                (best > 0).then_some(best)
            };
            self.nodes[self.winner(best_allowed)]
        });
    }

    fn stop_noun(&self) -> &'static str {
        "nodes"
    }
}
