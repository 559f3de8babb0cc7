//! What it takes to draw how one key finds its nodes.

use super::lookup::Lookup;
use crate::{
    scenario::{NodeIndex, Position, Scenario},
    strategy::{Layout, LookupStep, Trace},
};

/// A walk for copies is followed no further than so many points.
const LONGEST_WALK: usize = 4096;

/// A key that stands for all: one that moved, if any did.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// Printable.
    pub name: String,
    pub lookup: Lookup,
}

/// What the walk for a key's copies made of one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// Its node holds this copy, counting from 1.
    Copy(usize),
    NodeIsDown,
    NodeHasOne,
    ZoneHasOne,
    /// For some other reason, such as a cap or a datacenter that has its share.
    Skipped,
}

/// The points from the key's position to its last copy. It is empty unless the copies lie along the ring.
pub fn walk_for_copies(lookup: &Lookup, layout: &Layout, scenario: &Scenario) -> Vec<(NodeIndex, Visit)> {
    let Some(points) = layout.points().filter(|_| layout.ring_shares().is_some()) else { return Vec::new() };
    let first = points.between(lookup.position, lookup.position).start;
    let (mut visits, mut found) = (Vec::new(), Vec::<NodeIndex>::new());
    for index in (first..).take(points.count().min(LONGEST_WALK)) {
        let met = points.get(index % points.count()).node;
        let node = &scenario.nodes[met.get()];
        let shares_zone = |other: &NodeIndex| {
            let other = &scenario.nodes[other.get()];
            node.zone.is_some() && (&other.zone, &other.dc) == (&node.zone, &node.dc)
        };
        let visit = match lookup.holders.iter().position(|&holder| holder == met) {
            _ if found.contains(&met) => Visit::NodeHasOne,
            Some(copy) => Visit::Copy(copy + 1),
            None if node.down => Visit::NodeIsDown,
            None if found.iter().any(shares_zone) => Visit::ZoneHasOne,
            None => Visit::Skipped,
        };
        found.extend(matches!(visit, Visit::Copy(_)).then_some(met));
        visits.push((met, visit));
        if found.len() == lookup.holders.len() {
            return visits;
        }
    }
    Vec::new()
}

/// The number by which a layout divides a position, if that is how it finds a node.
pub fn divisor(layout: &Layout) -> Option<u64> {
    let mut trace = Trace::default();
    layout.trace(Position(0), &mut trace);
    match trace.steps.first()? {
        LookupStep::Divide { nodes: size, .. } | LookupStep::ReadTable { size, .. } => Some(*size),
        _ => None,
    }
}
