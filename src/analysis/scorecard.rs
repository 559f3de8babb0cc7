//! The five criteria: evenness, stability, weights, isolation and speed.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Change, Lab, Measurement, Metric,
    format::{grouped, part, percent, times},
};
use crate::{
    scenario::{Decimal, Name, NodeIndex, Result, Scenario},
    strategy::{self, Placement, Trace},
};

/// In a larger cluster, only so many of the fullest nodes and zones are failed.
const MOST_FAILURES: usize = 10;
const LOOKUPS_TRACED: usize = 256;

/// What it takes further experiments to know about a strategy.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Trials {
    pub double_weight: Option<DoubleWeight>,
    pub worst_failure: Option<Failure>,
    /// The mean, over an even sample of the keys.
    pub lookup_steps: f64,
    pub table_size: usize,
}

/// What a node gets when its weight is doubled.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct DoubleWeight {
    pub node: Name,
    pub share_before: f64,
    pub share: f64,
    pub fair_share: f64,
}

/// The failure of one node or zone.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Failure {
    pub name: String,
    /// Among the survivors.
    pub peak: Option<f64>,
    pub lost: u64,
    /// Whether only the ten fullest nodes and zones were tried.
    pub among_fullest: bool,
}

impl Lab {
    /// Runs the experiments.
    pub fn trials(&mut self, scenario: &Arc<Scenario>) -> Result<Trials> {
        let measurement = &self.measure(&Change::none(scenario.clone()))?;
        let mut lab = self.clone();
        lab.keep(measurement);
        lab.prepare_unless_shared(scenario)?;
        Ok(Trials {
            double_weight: lab.double_weight(scenario)?,
            worst_failure: lab.worst_failure(measurement)?,
            lookup_steps: lab.lookup_steps(measurement)?,
            table_size: measurement.layout.table_size(),
        })
    }

    fn what_if(&mut self, scenario: &Arc<Scenario>, edit: impl FnOnce(&mut Scenario)) -> Result<Measurement> {
        let mut after = Scenario::clone(scenario);
        edit(&mut after);
        strategy::hooks::after_edit(scenario, &mut after);
        self.measure(&Change::between(scenario.clone(), Arc::new(after)))
    }

    /// Doubles the lightest node, so that every strategy is asked about the same one.
    fn double_weight(&mut self, scenario: &Arc<Scenario>) -> Result<Option<DoubleWeight>> {
        let Some((index, node)) = scenario.live().min_by_key(|(_, node)| node.weight) else { return Ok(None) };
        let Ok(doubled) = Decimal::try_from(2.0 * node.weight.get()) else { return Ok(None) };
        let tried = self.what_if(scenario, |after| after.nodes[index.get()].weight = doubled);
        self.progress.check()?;
        // Doubling can go past the limit on points, and then there is no figure.
        Ok(tried.ok().map(|tried| {
            let row = &tried.rows[index.get()];
            let share = part(row.now.copies, tried.placed.copies);
            let share_before = part(row.before.copies, tried.placed_before.copies);
            DoubleWeight { node: node.name.clone(), share_before, share, fair_share: row.fair_share }
        }))
    }

    /// With copies, the worst is the one that loses most. Without, each loses its keys, so it is the highest peak.
    fn worst_failure(&mut self, measurement: &Measurement) -> Result<Option<Failure>> {
        let scenario = measurement.scenario();
        let live = scenario.live().count();
        let nodes = scenario.live().map(|(index, node)| (node.name.to_string(), vec![index])).collect();
        let zones = scenario.zones().into_iter().map(|zone| (format!("zone {}", zone.label), zone.members));
        let live_in =
            |members: &[NodeIndex]| members.iter().filter(|member| scenario.nodes[member.get()].is_live()).count();
        // A zone that is one node adds nothing, and one that is the whole cluster says nothing of the strategy.
        let zones = zones.filter(|(_, members)| (2..live).contains(&live_in(members))).collect();
        let groups: [Vec<(String, Vec<NodeIndex>)>; 2] = [nodes, zones];
        let among_fullest = groups.iter().any(|group| group.len() > MOST_FAILURES);
        let mut failures = Vec::new();
        for mut group in groups {
            let held = |members: &[NodeIndex]| {
                members.iter().map(|member| measurement.rows[member.get()].now.copies).sum::<u64>()
            };
            group.sort_by_key(|(_, members)| std::cmp::Reverse(held(members)));
            for (name, members) in group.into_iter().take(MOST_FAILURES) {
                let fail =
                    |after: &mut Scenario| members.iter().for_each(|member| after.nodes[member.get()].down = true);
                let tried = self.what_if(scenario, fail)?;
                let lost = tried.movement.as_ref().map_or(0, |movement| movement.lost);
                let peak = tried.fullest_among_peers().map(|(_, peak)| peak);
                failures.push(Failure { name, peak, lost, among_fullest });
            }
        }
        let badness = |failure: &Failure| {
            (if measurement.has_copies() { failure.lost } else { 0 }, failure.peak.unwrap_or(f64::INFINITY).to_bits())
        };
        Ok(failures.into_iter().rev().max_by_key(badness))
    }

    fn lookup_steps(&mut self, measurement: &Measurement) -> Result<f64> {
        let (scenario, layout) = (measurement.scenario(), &measurement.layout);
        let workload = self.workload(scenario);
        let placement = Placement::new(layout, &workload, scenario.seed, &self.progress)?;
        let keys = (0..workload.count()).step_by(workload.count().div_ceil(LOOKUPS_TRACED).max(1));
        let mut trace = Trace::default();
        for key in keys.clone() {
            placement.trace(Some(key), workload.position(key, layout.hash), &mut trace);
            trace.steps.clear();
        }
        Ok(part(trace.work, keys.len() as u64))
    }
}

/// One strategy's column, as far as it is known.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub measurement: Option<&'a Measurement>,
    pub trials: Option<&'a Trials>,
}

/// One measured row of the scorecard.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub criterion: &'static str,
    pub label: String,
    /// Whether it is the one to show if there is room for only one row a criterion.
    pub is_chief: bool,
    /// One for each entry; `None` while it is unknown.
    pub cells: Vec<Option<Cell>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub text: String,
    /// Whether no other is better, and some other is worse.
    pub is_best: bool,
}

/// A cell's text, and its cost: the lower, the better.
type Rating = Option<(String, Option<f64>)>;

fn line(criterion: &'static str, label: &str, ratings: impl Iterator<Item = Rating>) -> Line {
    let ratings: Vec<Rating> = ratings.collect();
    let rated = || ratings.iter().flatten().filter_map(|(text, cost)| Some((text, (*cost)?)));
    let best = rated().min_by(|a, b| a.1.total_cmp(&b.1));
    // Figures that read alike are a tie, and so are equal costs.
    let winner = best.filter(|best| rated().any(|(text, cost)| text != best.0 && cost > best.1));
    let cell = |(text, cost): &(String, Option<f64>)| Cell {
        text: text.clone(),
        is_best: winner.is_some_and(|best| text == best.0 || *cost == Some(best.1)),
    };
    Line {
        criterion,
        label: label.into(),
        is_chief: false,
        cells: ratings.iter().map(|rating| rating.as_ref().map(cell)).collect(),
    }
}

/// The scorecard's rows, for the explorer and the command line alike.
pub fn lines(entries: &[Entry]) -> Vec<Line> {
    let none = || ("–".to_owned(), None);
    let measured = |criterion, label: &str, rate: &dyn Fn(&Measurement) -> Rating| {
        line(criterion, label, entries.iter().map(|entry| entry.measurement.map(|it| rate(it).unwrap_or_else(none))))
    };
    let tried = |criterion, label: &str, rate: &dyn Fn(&Trials) -> Rating| {
        line(criterion, label, entries.iter().map(|entry| entry.trials.map(|it| rate(it).unwrap_or_else(none))))
    };
    let ratio = |ratio: Option<f64>| Some((times(ratio), ratio));
    let moved = |measurement: &Measurement, copies: fn(&super::Movement) -> Option<u64>| {
        let movement = measurement.movement.as_ref()?;
        copies(movement).map(|copies| (percent(movement.part(copies as f64)), Some(movement.part(copies as f64))))
    };
    // A cascade can leave each strategy with other nodes, and then no one yardstick fits all.
    let noted = |label: &str, note: &dyn Fn(&Entry) -> Option<String>| {
        let notes: BTreeSet<String> = entries.iter().filter_map(note).collect();
        notes.first().filter(|_| notes.len() == 1).map_or(label.into(), |note| format!("{label} ({note})"))
    };
    let ideal = |entry: &Entry| {
        let movement = entry.measurement?.movement.as_ref()?;
        Some(format!("ideal {}", percent(movement.ideal_share())))
    };
    let fair = |entry: &Entry| Some(format!("fair {}", percent(entry.trials?.double_weight.as_ref()?.fair_share)));
    let survivors = measured("Isolation", "nodes left up", &|it| {
        let up = it.scenario().nodes.iter().filter(|node| !node.down).count();
        Some((grouped(up as u64), Some(-(up as f64))))
    });
    let is_partial = entries
        .iter()
        .any(|entry| entry.trials.and_then(|it| it.worst_failure.as_ref()).is_some_and(|it| it.among_fullest));
    let chief = |line| Line { is_chief: true, ..line };
    let worst = if is_partial { "worst of 10 fullest" } else { "worst one to fail" };
    let mut lines = vec![
        chief(measured("Evenness", "fullest ÷ fair share", &|it| ratio(it.peak(Metric::Copies)))),
        measured("Evenness", "busiest ÷ fair share", &|it| ratio(it.peak(Metric::Requests))),
        chief(measured("Stability", &noted("moved", &ideal), &|it| moved(it, |movement| Some(movement.moved)))),
        measured("Stability", "moved between others", &|it| moved(it, |movement| movement.between_others)),
        chief(tried("Weights", &noted("doubled", &fair), &|it| {
            let DoubleWeight { share, share_before, fair_share, .. } = *it.double_weight.as_ref()?;
            // A strategy that ignores weights can be near the mark only by chance.
            Some(if share > share_before {
                (percent(share), Some((share - fair_share).abs()))
            } else {
                (format!("still {}", percent(share)), Some(1.0))
            })
        })),
        tried("Isolation", worst, &|it| it.worst_failure.as_ref().map(|it| (it.name.clone(), None))),
        chief(tried("Isolation", "peak after a failure", &|it| ratio(it.worst_failure.as_ref()?.peak))),
        tried("Isolation", "keys lost in it", &|it| {
            it.worst_failure.as_ref().map(|it| (grouped(it.lost), Some(it.lost as f64)))
        }),
        chief(tried("Speed", "steps a lookup", &|it| {
            (it.table_size > 0).then(|| (format!("{:.1}", it.lookup_steps), Some(it.lookup_steps)))
        })),
        tried("Speed", "table size", &|it| {
            (it.table_size > 0).then(|| (grouped(it.table_size as u64), Some(it.table_size as f64)))
        }),
    ];
    if survivors.cells.iter().flatten().any(|cell| cell.is_best) {
        lines.insert(lines.iter().take_while(|line| line.criterion != survivors.criterion).count(), chief(survivors));
    }
    lines
}
