//! The figures of one change: loads, peaks and movement.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::{
    change::Change,
    difference::{Difference, NodeChange, SettingChange},
    layout_pair::LayoutPair,
    movement::Movement,
    row::{Datacenter, Load, Presence, Row, RowIndex, Rows},
    row_map::RowMap,
    share::part,
    tally::{Flow, Tally},
};
use crate::{
    scenario::{Name, Node, NodeIndex, Position, Scenario},
    strategy::{self, Layout, Placement, Service},
};

/// What a load counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Metric {
    /// The keys that a node owns.
    Keys,
    /// All the copies that it holds, its own keys' among them.
    Copies,
    /// The requests that it serves.
    Requests,
}

impl Metric {
    /// Each of them.
    pub const ALL: [Self; 3] = [Self::Keys, Self::Copies, Self::Requests];

    /// That part of `load`.
    pub fn of(self, load: Load) -> u64 {
        match self {
            Self::Keys => load.keys,
            Self::Copies => load.copies,
            Self::Requests => load.requests,
        }
    }
}

/// All the figures of one change.
#[derive(Clone, Debug)]
pub struct Measurement {
    /// What was measured.
    pub change: Change,
    /// The layout before the change.
    pub layout_before: Arc<Layout>,
    /// The layout after it.
    pub layout: Arc<Layout>,
    /// How many keys there are, placed or not.
    pub keys: u64,
    /// How many requests there are.
    pub requests: u64,
    /// Whether every key has exactly one request.
    pub has_even_requests: bool,
    /// Each node's figures.
    pub rows: Rows,
    /// The sum of the rows' loads.
    pub placed: Load,
    /// The same before the change.
    pub placed_before: Load,
    /// Keys that are placed, but only on nodes that are down, as some real systems leave them.
    /// While a cluster is down as a whole, that is every key.
    pub unavailable: u64,
    /// `None` if there was no edit.
    pub movement: Option<Movement>,
    /// For a system that can stop as a whole.
    pub(crate) service: Option<Service>,
    pub(crate) datacenters: Vec<Datacenter>,
    row_map: Arc<RowMap>,
    /// For each metric, once it has been asked for. Every frame asks many times.
    fullest: [OnceLock<Option<(RowIndex, f64)>>; 3],
    pub(super) endless_peak: OnceLock<Option<f64>>,
}

impl Measurement {
    pub(super) fn new(change: &Change, layouts: &LayoutPair, after: &Placement, mut tally: Tally) -> Self {
        let fair_shares = strategy::fair_shares(&change.after);
        let mut nodes = change.after.nodes.iter();
        let row = |(row, name): (usize, &Name)| {
            let presence = match nodes.next() {
                None => Presence::Removed,
                Some(node) if node.down => Presence::Down,
                Some(node) if node.is_live() => Presence::Live,
                Some(_) => Presence::Drained,
            };
            Row {
                name: name.clone(),
                presence,
                before: tally.before[row],
                now: tally.after[row],
                fair_share: fair_shares.get(row).copied().unwrap_or(0.0),
                cap: (presence == Presence::Live).then(|| after.cap(NodeIndex::new(row))).flatten(),
                was: None,
                fair_share_before: 0.0,
            }
        };
        let mut rows: Vec<Row> = layouts.row_map.names.iter().enumerate().map(row).collect();
        for ((index, _), fair_share) in change.before.indexed().zip(strategy::fair_shares(&change.before)) {
            let row = &mut rows[layouts.row_map.row(index).get()];
            (row.was, row.fair_share_before) = (Some(index), fair_share);
        }
        let total = |side: fn(&Row) -> Load| {
            let sum = |metric: Metric| rows.iter().map(|row| metric.of(side(row))).sum();
            Load { keys: sum(Metric::Keys), copies: sum(Metric::Copies), requests: sum(Metric::Requests) }
        };
        let service = (strategy::of(change.after.strategy).service)(&change.after);
        let mut measurement = Self {
            change: change.clone(),
            layout_before: layouts.before.clone(),
            layout: layouts.after.clone(),
            keys: layouts.workload.count() as u64,
            requests: layouts.workload.requests.total,
            has_even_requests: layouts.workload.requests.are_even(),
            placed: total(|row| row.now),
            placed_before: total(|row| row.before),
            rows: Rows(rows),
            unavailable: if service.as_ref().is_none_or(Service::is_up) {
                tally.totals.unavailable
            } else {
                layouts.workload.count() as u64
            },
            service,
            datacenters: Vec::new(),
            movement: None,
            row_map: layouts.row_map.clone(),
            fullest: Default::default(),
            endless_peak: OnceLock::new(),
        };
        measurement.datacenters = measurement.measure_datacenters();
        measurement.movement = (!change.is_none()).then(|| measurement.movement_in(&mut tally));
        measurement
    }

    fn movement_in(&self, tally: &mut Tally) -> Movement {
        let (flows, totals) = (tally.take_flows(), tally.totals);
        let touched: Vec<bool> = self.rows.iter().map(|row| self.change.touched.contains(&row.name)).collect();
        let is_between_others =
            |flow: &&Flow| ![flow.from(), flow.to()].into_iter().flatten().any(|row| touched[row.get()]);
        let between_others = flows.iter().filter(is_between_others).map(|flow| flow.copies()).sum();
        let has_failed_node =
            |difference: &Difference| difference.has(NodeChange::Failed) || difference.has(NodeChange::Promoted);
        Movement {
            moved: flows.iter().map(|flow| flow.copies()).sum(),
            transferred: totals.transferred,
            dropped: totals.dropped,
            ideal: self.ideal(totals.dropped),
            between_others: (!self.change.touched.is_empty()).then_some(between_others),
            requests_moved: totals.requests_moved,
            lost: totals.lost,
            below_majority: totals.below_majority,
            below_local_majority: strategy::replicates_per_dc(self.scenario()).then_some(totals.below_local_majority),
            to_recopy: totals.to_recopy,
            involves_failure: totals.lost > 0
                || self.change.difference().has(NodeChange::Promoted)
                || (self.rows.iter().any(|row| row.presence == Presence::Down)
                    && has_failed_node(self.change.difference())),
            flows,
            out_of: self.keys * self.layout.copies().max(self.layout_before.copies()) as u64,
        }
    }

    /// Every copy that a node's fair share gains must move, and so must every one that it sheds, unless it is dropped.
    fn ideal(&self, dropped: u64) -> f64 {
        let (before, after) = (self.placed_before.copies as f64, self.placed.copies as f64);
        let shifts = self.rows.iter().map(|row| row.fair_share * after - row.fair_share_before * before);
        let gained: f64 = shifts.clone().map(|shift| shift.max(0.0)).sum();
        let shed: f64 = shifts.map(|shift| (-shift).max(0.0)).sum();
        // Less than this is what rounding leaves of nothing.
        Some(gained.max(shed - dropped as f64)).filter(|&ideal| ideal > 1e-4).unwrap_or(0.0)
    }

    /// The scenario after the change.
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.change.after
    }

    /// The rows of the nodes that are still there, with those nodes.
    pub fn nodes(&self) -> impl Iterator<Item = (&Node, &Row)> {
        self.scenario().nodes.iter().zip(self.rows.iter())
    }

    /// The row of the node with this name, which may be one that was removed.
    pub fn row_named(&self, name: &str) -> Option<RowIndex> {
        self.rows.iter().position(|row| row.name.as_str() == name).map(RowIndex::new)
    }

    /// Keys that found no node, or no room.
    pub fn unplaced(&self) -> u64 {
        self.keys - self.placed.keys
    }

    /// The part of the keys that the change lost.
    pub fn lost_share(&self) -> f64 {
        part(self.movement.as_ref().map_or(0, |movement| movement.lost), self.keys)
    }

    /// A node's part of what is placed ÷ its fair share, if it has one.
    pub fn fullness(&self, row: &Row, metric: Metric) -> Option<f64> {
        fullness(metric.of(row.now), metric.of(self.placed), row.fair_share)
    }

    /// The node that is furthest above its fair share (the first of equals), and by what factor.
    pub fn fullest(&self, metric: Metric) -> Option<(&Row, f64)> {
        let find = || {
            // A cluster that is wholly down may still hold its data evenly, but that is nothing to report.
            self.rows.iter().find(|row| row.presence != Presence::Down && row.fair_share > 0.0)?;
            let rated = self.rows.indices().filter_map(|row| Some((row, self.fullness(&self.rows[row], metric)?)));
            rated.reduce(|best, next| if next.1 > best.1 { next } else { best })
        };
        self.fullest[metric as usize].get_or_init(find).map(|(row, peak)| (&self.rows[row], peak))
    }

    /// How many times its fair share the fullest node has; `None` if nothing is placed, or every node is down.
    pub fn peak(&self, metric: Metric) -> Option<f64> {
        self.fullest(metric).map(|(_, peak)| peak)
    }

    /// The peak before the change.
    pub fn peak_before(&self, metric: Metric) -> Option<f64> {
        let before = |row: &Row| fullness(metric.of(row.before), metric.of(self.placed_before), row.fair_share_before);
        self.rows.iter().filter_map(before).max_by(f64::total_cmp)
    }

    /// Whether the strategy leaves some copies on nodes that are down, instead of placing them elsewhere.
    pub fn has_copies_on_down_nodes(&self) -> bool {
        self.rows.iter().any(|row| row.presence == Presence::Down && row.now.copies > 0)
    }

    /// How the cluster stands, if it has stopped as a whole.
    pub(crate) fn stoppage(&self) -> Option<&Service> {
        self.service.as_ref().filter(|service| !service.is_up())
    }

    /// Whether a key has more than one copy on either side.
    pub fn has_copies(&self) -> bool {
        self.layout.copies().max(self.layout_before.copies()) > 1
    }

    /// Whether `metric` comes to the same as counting copies.
    pub(crate) fn counts_copies(&self, metric: Metric) -> bool {
        match metric {
            Metric::Copies => true,
            Metric::Keys => self.layout.copies() == 1,
            Metric::Requests => self.layout.copies() == 1 && self.has_even_requests,
        }
    }

    /// The metric that tells the most about this scenario.
    pub(crate) fn natural_metric(&self) -> Metric {
        if self.has_copies() {
            Metric::Copies
        } else if self.has_even_requests {
            Metric::Keys
        } else {
            Metric::Requests
        }
    }

    /// The size of `copies` copies, taking keys as equal, if the scenario says how much data there is.
    pub fn bytes(&self, copies: u64) -> Option<f64> {
        Some(self.scenario().data_size.as_ref()?.bytes() * part(copies, self.keys))
    }

    /// The part of the ring that a node owns, if the strategy has arcs.
    pub fn ring_share(&self, row: RowIndex) -> Option<f64> {
        self.layout.ring_shares()?.get(row.get()).copied()
    }

    /// How many slots a node has, under a system that has slots.
    pub fn slots(&self, row: RowIndex) -> Option<u64> {
        let space = Some(self.layout.space()).filter(|space| space.has_slots())?;
        Some((self.ring_share(row)? * space.size() as f64).round() as u64)
    }

    /// Whether arcs can have changed hands: there was an edit, and both sides have arcs on the same ring.
    pub(crate) fn has_moved_arcs(&self) -> bool {
        let (before, after) = (&self.layout_before, &self.layout);
        !self.change.is_none() && before.hash == after.hash && before.ring_shares().and(after.ring_shares()).is_some()
    }

    /// For each row, the copies that the change gave it.
    pub(crate) fn arrivals(&self) -> Vec<u64> {
        let mut arrivals = vec![0; self.rows.len()];
        for flow in self.movement.iter().flat_map(|movement| &movement.flows) {
            flow.to().into_iter().for_each(|taker| arrivals[taker.get()] += flow.copies());
        }
        arrivals
    }

    /// Whether the edits were only to the keys or the title. Both sides use the new keys, so "0% moved" would say nothing.
    pub(crate) fn has_same_cluster(&self) -> bool {
        let Difference { nodes, settings } = self.change.difference();
        nodes.is_empty()
            && !settings.is_empty()
            && settings.iter().all(|it| matches!(it, SettingChange::Keys | SettingChange::Title))
    }

    /// Whether keys are lost, but only with nodes that were down before the change.
    pub(crate) fn has_only_old_losses(&self) -> bool {
        self.movement.as_ref().is_some_and(|movement| movement.lost > 0) && !self.change.fails_a_node()
    }

    /// Who owned `position` before the change, if keys had the same positions then.
    pub(crate) fn owner_before(&self, position: Position) -> Option<RowIndex> {
        let was = self.layout_before.owner(position).filter(|_| self.layout_before.hash == self.layout.hash)?;
        Some(self.row_before(was))
    }

    /// The row of a node of the scenario before the change.
    pub(crate) fn row_before(&self, was: NodeIndex) -> RowIndex {
        RowIndex::of(self.row_map.row(was))
    }

    /// Who owned `position` before, if its arc has changed hands.
    pub(crate) fn former_owner(&self, position: Position) -> Option<RowIndex> {
        let was = self.has_moved_arcs().then(|| self.owner_before(position))??;
        (Some(was) != self.layout.owner(position).map(RowIndex::of)).then_some(was)
    }

    /// Where a row's node stands on the ring, as a part of a turn; for one that is gone, where it stood.
    pub(crate) fn home(&self, row: RowIndex) -> Option<f64> {
        let home = |layout: &Layout, node| Some(layout.space().turn(layout.home(node)?));
        match self.rows[row].presence {
            Presence::Removed => home(&self.layout_before, self.rows[row].was?),
            _ => home(&self.layout, NodeIndex::new(row.get())),
        }
    }
}

fn fullness(held: u64, placed: u64, fair_share: f64) -> Option<f64> {
    (fair_share > 0.0 && placed > 0).then(|| part(held, placed) / fair_share)
}
