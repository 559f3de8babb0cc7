//! nginx's `hash … consistent`.

use std::{borrow::Cow, ops::Range};

use crate::{
    scenario::{Name, Node, NodeIndex, Position, Scenario, Space},
    strategy::{
        points::{Points, Ring, Ties},
        rule::{Parts, Rule},
        table::EntryIndex,
        trace::{LookupStep, Observer},
    },
    workload::crc::CRC32,
};

pub const POINTS_PER_WEIGHT: u64 = 160;
/// After so many tries that meet down servers, nginx falls back to round robin.
pub const TRIES: usize = 21;

struct Nginx {
    points: Points,
    down: Vec<bool>,
}

/// A backup has no points.
pub fn build(scenario: &Scenario, weights: &[u64], earlier: Option<&Points>) -> Option<Parts> {
    let chain_of =
        |index: NodeIndex, ordinals: Range<u32>| chain(&scenario.nodes[index.get()].name).skip(ordinals.start as usize);
    let ring = Ring { space: Space::BITS_32, ties: Ties::ByListOrder, earlier };
    let recipe = |index: NodeIndex, node: &Node| (node.name.clone(), (POINTS_PER_WEIGHT * weights[index.get()]) as u32);
    let rule = Nginx {
        points: Points::new(scenario, ring, |node| !node.stored.is_backup, recipe, chain_of)?,
        down: scenario.nodes.iter().map(|node| node.down).collect(),
    };
    let taker =
        |index| if rule.is_kept(index) && !rule.is_down(index) { rule.points.nodes[index] } else { NodeIndex::NONE };
    let table = (0..rule.points.count()).map(taker).collect();
    Some(Parts::new(rule, table))
}

/// Each point is the CRC-32 of the host, a zero byte, the port and the point before it.
fn chain(address: &Name) -> impl Iterator<Item = Position> + use<> {
    let (host, port) = match address.as_str().split_at_checked("unix:".len()) {
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("unix:") => (path, ""),
        _ => address.host_and_port(),
    };
    let mut base = CRC32.digest();
    base.update(&[host.as_bytes(), &[0], port.as_bytes()].concat());
    let mut point = 0u32;
    std::iter::repeat_with(move || {
        let mut digest = base.clone();
        digest.update(&point.to_le_bytes());
        point = digest.finalize();
        Position(point.into())
    })
}

impl Nginx {
    #[inline]
    fn is_down(&self, index: usize) -> bool {
        self.down[self.points.nodes[index].get()]
    }

    /// Of equal points nginx keeps only the first, even if its server is down.
    fn is_kept(&self, index: usize) -> bool {
        let positions = self.points.search.positions();
        index == 0 || positions[index - 1] != positions[index]
    }

    #[cold]
    fn step_past_down(&self, first: usize, observer: Observer) -> EntryIndex {
        let count = self.points.count();
        let tries = (first..).map(|index| index % count).filter(|&index| self.is_kept(index)).take(TRIES);
        let found = tries.enumerate().find(|&(_, index)| !self.is_down(index));
        if let Some(trace) = observer {
            match found {
                Some((passed, index)) => trace.note(
                    passed as u64,
                    LookupStep::PastDown { down: self.points.get(first), to: self.points.get(index) },
                ),
                None => trace.note(TRIES as u64, LookupStep::AllDown { tries: TRIES }),
            }
        }
        found.map_or(count, |(_, index)| index) as EntryIndex
    }
}

impl Rule for Nginx {
    #[inline]
    fn find(&self, position: Position, mut observer: Observer) -> EntryIndex {
        let first = self.points.find(position, observer.as_deref_mut());
        if self.is_down(first as usize) { self.step_past_down(first as usize, observer) } else { first }
    }

    fn points(&self) -> Option<&Points> {
        Some(&self.points)
    }

    fn arc_ends(&self) -> Option<Cow<'_, [Position]>> {
        self.points.arc_ends()
    }
}
