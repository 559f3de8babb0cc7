//! Explaining a lookup: the rule that places a key also records what it does, if anyone is listening.

use super::point::Point;
use crate::scenario::{NodeIndex, Position};

/// One thing that a lookup did with a key's position.
#[derive(Clone, Debug, PartialEq)]
pub enum LookupStep {
    /// No node can take a key.
    NoNode,
    /// Took the position mod the number of nodes.
    Divide { nodes: u64, remainder: u64 },
    /// Jumped along the list of nodes, landing on each of `path`.
    Jump { path: Vec<u32>, nodes: u64 },
    /// Read one entry of a table.
    ReadTable { size: u64, entry: u64 },
    /// Had every node score the key. The highest score is first.
    Score { ranked: Vec<(NodeIndex, f64)> },
    /// Hashed the position into several.
    Probe { probes: Vec<Position> },
    /// Chose the probe, counting from 0, that lies closest behind a point.
    ClosestProbe { number: usize, from: Position, to: Point },
    /// Found the range that holds the position.
    InRange { first: Position, last: Position },
    /// Went clockwise to the next point.
    Clockwise { from: Position, to: Point },
    /// Went to the nearest point, whichever way that is.
    Nearest { from: Position, to: Point, goes_back: bool },
    /// Went on from the point of a node that is down.
    PastDown { down: Point, to: Point },
    /// Met a node that is down, and hashed again until it came to this entry.
    Rehash { down: NodeIndex, entry: u64 },
    /// Met so many down nodes in a row that it gave up.
    AllDown { tries: usize },
    /// Went on past nodes that were full, each with its cap if that is a number of keys.
    PastFull { full: Vec<(NodeIndex, Option<u64>)>, from: Point, to: Point },
    /// Found every node full.
    AllFull,
}

impl LookupStep {
    /// The stretch of the ring that this step covered, clockwise from the first position to the second.
    pub fn stretch(&self) -> Option<(Position, Position)> {
        match *self {
            Self::InRange { first, last } => Some((first, last)),
            Self::Nearest { from, to, goes_back: true } => Some((to.position, from)),
            Self::Nearest { from, to, .. } | Self::Clockwise { from, to } | Self::ClosestProbe { from, to, .. } => {
                Some((from, to.position))
            }
            Self::PastDown { down: from, to } | Self::PastFull { from, to, .. } => Some((from.position, to.position)),
            _ => None,
        }
    }
}

/// The record of one lookup.
#[derive(Debug, Default)]
pub struct Trace {
    pub steps: Vec<LookupStep>,
    /// Comparisons, hashes and hops, as the textbook form of the rule takes them.
    pub work: u64,
    /// Whether only `work` is wanted, so that a step may leave out what is slow to tell.
    pub counts_only: bool,
}

impl Trace {
    pub(super) fn note(&mut self, work: u64, step: LookupStep) {
        self.work += work;
        self.steps.push(step);
    }
}

/// `None` when keys are placed in bulk, and then the recording compiles away.
pub type Observer<'a> = Option<&'a mut Trace>;
