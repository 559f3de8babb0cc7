//! The figures of each datacenter, where those keep copies of their own.

use super::{Measurement, Metric, row::Datacenter};
use crate::{
    scenario::Name,
    strategy::{self, RingArc},
};

impl Measurement {
    /// Those that keep any copies. There are none under a strategy without quorums.
    pub(super) fn measure_datacenters(&self) -> Vec<Datacenter> {
        let (scenario, layout) = (self.scenario(), &self.layout);
        if !strategy::of(scenario.strategy).has_quorums {
            return Vec::new();
        }
        let replication = strategy::replication(scenario);
        let down: Vec<bool> = scenario.nodes.iter().map(|node| node.down).collect();
        let (mut short, mut live) = (vec![0; replication.groups.len()], vec![0; replication.groups.len()]);
        let wanted = replication.wanted() as usize;
        let lacks_a_copy =
            |arc: &RingArc| arc.holders.len() < wanted || arc.holders.iter().any(|node| down[node.get()]);
        for arc in down.contains(&true).then(|| layout.arcs()).flatten().into_iter().flatten().filter(lacks_a_copy) {
            live.fill(0);
            arc.holders
                .iter()
                .filter(|node| !down[node.get()])
                .for_each(|node| live[replication.group_of[node.get()]] += 1);
            for ((short, live), (_, copies)) in short.iter_mut().zip(&live).zip(&replication.groups) {
                *short += if 2 * live <= *copies { arc.length(layout.space()) } else { 0 };
            }
        }
        let only_dc = scenario.nodes.get(0).and_then(|node| node.dc.clone()).filter(|_| !scenario.has_several_dcs());
        let datacenter = |(group, ((name, copies), short)): (usize, ((Option<Name>, u64), u128))| {
            let rows = self.rows.iter().zip(&replication.group_of).filter(|(_, own)| **own == group);
            let peak = rows.filter_map(|(row, _)| self.fullness(row, Metric::Copies)).reduce(f64::max);
            Datacenter {
                name: name.or(only_dc.clone()),
                copies,
                peak,
                below_local_quorum: short as f64 / layout.space().size() as f64,
            }
        };
        replication.groups.iter().cloned().zip(short).enumerate().map(datacenter).filter(|it| it.copies > 0).collect()
    }

    /// The datacenter in which most of the ring has lost its quorum, if any has.
    pub(crate) fn worst_datacenter(&self) -> Option<&Datacenter> {
        let harmed = self.datacenters.iter().filter(|it| it.below_local_quorum > 0.0);
        harmed.rev().max_by(|a, b| a.below_local_quorum.total_cmp(&b.below_local_quorum))
    }
}
