//! Experiments on a scenario: doubling a weight, failing each node, and tracing lookups.

use std::{cmp::Reverse, sync::Arc};

use super::{chance::Peak, change::Change, lab::Lab, measurement::Measurement, row::RowIndex, share::part};
use crate::{
    scenario::{Decimal, Name, NodeIndex, Result, Scenario},
    strategy::{Placement, Trace, hooks},
};

/// In a larger cluster, only so many of the fullest nodes and zones are failed.
pub const MOST_FAILURES: usize = 10;
const LOOKUPS_TRACED: usize = 256;

/// What it takes further experiments to know about a strategy.
#[derive(Clone, Debug, PartialEq)]
pub struct Trials {
    pub double_weight: Option<DoubleWeight>,
    pub worst_failure: Option<Failure>,
    /// The mean, over an even sample of the keys.
    pub lookup_steps: f64,
    pub table_size: usize,
}

/// What a node gets when its weight is doubled.
#[derive(Clone, Debug, PartialEq)]
pub struct DoubleWeight {
    pub node: Name,
    pub share_before: f64,
    pub share: f64,
    pub fair_share: f64,
}

/// What fails at one time.
#[derive(Clone, Debug, PartialEq)]
pub enum FailureDomain {
    Node(Name),
    /// By its label.
    Zone(String),
}

/// The worst that the failure of one node or zone does. Each figure is the worst over all that were tried.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// The one that loses most keys; of those that lose alike, the one that leaves most below a majority of their
    /// copies, and then the highest peak.
    pub domain: FailureDomain,
    /// Beyond those that are lost already.
    pub lost: u64,
    /// Keys that are left with no node that is up.
    pub unavailable: u64,
    pub peak: Option<Peak>,
    /// The part of all copies that moves between nodes that are still up.
    pub between_others: f64,
    /// Whether only the fullest nodes and zones were tried.
    pub among_fullest: bool,
}

impl Trials {
    pub fn of(scenario: &Arc<Scenario>, lab: &mut Lab) -> Result<Self> {
        // First on the caller's lab, which then has the keys for its next call.
        lab.workload(scenario);
        // A clone, so that the caller's lab keeps the layouts that it has.
        let lab = &mut lab.clone();
        lab.prepare_unless_shared(scenario)?;
        let measurement = &lab.measure(&Change::none(scenario.clone()))?;
        lab.keep(measurement);
        Ok(Self {
            double_weight: double_weight(scenario, lab)?,
            worst_failure: worst_failure(measurement, lab)?,
            lookup_steps: lookup_steps(measurement, lab)?,
            table_size: measurement.layout.table_size(),
        })
    }
}

fn what_if(scenario: &Arc<Scenario>, lab: &mut Lab, edit: impl FnOnce(&mut Scenario)) -> Result<Measurement> {
    let mut after = Scenario::clone(scenario);
    edit(&mut after);
    hooks::after_edit(scenario, &mut after, false);
    lab.measure(&Change::between(scenario.clone(), Arc::new(after)))
}

/// Doubles the lightest node, so that every strategy is asked about the same one.
fn double_weight(scenario: &Arc<Scenario>, lab: &mut Lab) -> Result<Option<DoubleWeight>> {
    let lightest = scenario.live().min_by_key(|(_, node)| node.weight);
    // A node that is alone has all there is at any weight.
    let Some((index, node)) = lightest.filter(|_| scenario.live().count() > 1) else { return Ok(None) };
    let Ok(doubled) = Decimal::try_from(2.0 * node.weight.get()) else { return Ok(None) };
    let tried = what_if(scenario, lab, |after| after.nodes[index.get()].weight = doubled);
    lab.progress.check()?;
    // Doubling can go past the limit on points, and then there is no figure.
    let Ok(tried) = tried else { return Ok(None) };
    let row = &tried.rows[RowIndex::of(index)];
    Ok(Some(DoubleWeight {
        node: node.name.clone(),
        share_before: part(row.before.copies, tried.placed_before.copies),
        share: part(row.now.copies, tried.placed.copies),
        fair_share: row.fair_share,
    }))
}

/// A node or zone to fail, with its nodes.
type Candidate = (FailureDomain, Vec<NodeIndex>);

/// The live nodes, and then the zones, each fullest first.
fn candidates(measurement: &Measurement) -> [Vec<Candidate>; 2] {
    let scenario = measurement.scenario();
    let nodes: Vec<Candidate> =
        scenario.live().map(|(index, node)| (FailureDomain::Node(node.name.clone()), vec![index])).collect();
    let mut zones = Vec::new();
    // Where nodes have replicas, the machines that they share are what fails together.
    let has_replicas = scenario.nodes.iter().any(|node| hooks::master_of(node).is_some());
    let hosts = if has_replicas { scenario.hosts() } else { Vec::new() };
    for zone in scenario.zones().into_iter().chain(hosts) {
        let live = zone.members.iter().filter(|member| scenario.nodes[member.get()].is_live()).count();
        // A zone that is one node adds nothing, and one that is the whole cluster says nothing of the strategy.
        if (2..nodes.len()).contains(&live) || (has_replicas && live == 1 && zone.members.len() > 1) {
            zones.push((FailureDomain::Zone(zone.label), zone.members));
        }
    }
    let held = |members: &[NodeIndex]| {
        members.iter().map(|member| measurement.rows[RowIndex::of(*member)].now.copies).sum::<u64>()
    };
    [nodes, zones].map(|mut group| {
        group.sort_by_key(|(_, members)| Reverse(held(members)));
        group
    })
}

fn worst_failure(measurement: &Measurement, lab: &mut Lab) -> Result<Option<Failure>> {
    let groups = candidates(measurement);
    let among_fullest = groups.iter().any(|group| group.len() > MOST_FAILURES);
    let lost_in = |tried: &Measurement| tried.movement.as_ref().map_or(0, |movement| movement.lost);
    let already_lost = if measurement.has_copies_on_down_nodes() {
        lost_in(&what_if(measurement.scenario(), lab, |_| ())?)
    } else {
        0
    };
    let mut failures = Vec::new();
    for (domain, members) in groups.into_iter().flat_map(|group| group.into_iter().take(MOST_FAILURES)) {
        let fail = |after: &mut Scenario| members.iter().for_each(|member| after.nodes[member.get()].down = true);
        let tried = what_if(measurement.scenario(), lab, fail)?;
        lab.keep(&tried);
        let lost = lost_in(&tried).saturating_sub(already_lost);
        let unavailable = tried.unavailable + tried.unplaced();
        let movement = tried.movement.as_ref();
        let between_others =
            movement.map_or(0.0, |movement| movement.part(movement.between_others.unwrap_or(0) as f64));
        let below_majority = movement
            .filter(|_| tried.has_copies())
            .map_or(0, |movement| movement.below_majority.max(movement.below_local_majority.unwrap_or(0)));
        failures.push((
            Failure { domain, lost, unavailable, peak: Peak::of(&tried), between_others, among_fullest },
            below_majority,
        ));
    }
    // The bits of positive floats sort as the floats do. With no peak, no node is left, which is worst of all.
    let badness = |(failure, below_majority): &&(Failure, u64)| {
        (failure.lost, *below_majority, failure.peak.map_or(f64::INFINITY, |peak| peak.counted).to_bits())
    };
    let Some((worst, _)) = failures.iter().rev().max_by_key(badness) else { return Ok(None) };
    let all = || failures.iter().map(|(failure, _)| failure);
    Ok(Some(Failure {
        unavailable: all().map(|failure| failure.unavailable).max().unwrap_or(0),
        peak: all().filter_map(|failure| failure.peak).reduce(Peak::worse),
        between_others: all().map(|failure| failure.between_others).fold(0.0, f64::max),
        ..worst.clone()
    }))
}

fn lookup_steps(measurement: &Measurement, lab: &mut Lab) -> Result<f64> {
    let (scenario, layout) = (measurement.scenario(), &measurement.layout);
    let workload = lab.workload(scenario);
    let placement = Placement::new(layout, &workload, scenario.seed, &lab.progress)?;
    let keys = (0..workload.count()).step_by(workload.count().div_ceil(LOOKUPS_TRACED).max(1));
    let mut trace = Trace { counts_only: true, ..Trace::default() };
    for key in keys.clone() {
        placement.trace(Some(key), workload.position(key, layout.hash), &mut trace);
        trace.steps.clear();
    }
    Ok(part(trace.work, keys.len() as u64))
}
