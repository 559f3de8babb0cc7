//! The way from one key to its nodes, step by step.

use std::{fmt, str::FromStr, sync::Arc};

use super::{
    Lab,
    format::{counted, grouped},
};
use crate::{
    scenario::{Error, NodeIndex, Position, Result, Scenario, printable},
    strategy::{Placement, Step, Trace},
};

/// What to look up: a key, or `@60` for a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Key(String),
    /// In the ring's own terms, which depend on the strategy.
    Position(i128),
}

impl FromStr for Query {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim() {
            "" => Err(Error::Invalid("type a key, or a position such as @60".into())),
            text => {
                let number = text.strip_prefix('@').and_then(|number| number.replace(['_', ','], "").parse().ok());
                Ok(number.map_or_else(|| Self::Key(text.into()), Self::Position))
            }
        }
    }
}

impl Query {
    /// The text that parses back to this query.
    pub fn as_typed(&self) -> String {
        match self {
            Self::Key(key) => key.clone(),
            Self::Position(number) => format!("@{number}"),
        }
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.as_typed()))
    }
}

/// The answer to a [`Query`], in one scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Lookup {
    pub position: Position,
    /// A step with no text is only a mark on the ring.
    pub steps: Vec<Step>,
    /// Owner first; empty if the key is unplaced.
    pub holders: Vec<NodeIndex>,
}

impl Lab {
    /// Looks a key up with the code that places it. One that is not among the keys arrives after them all.
    pub fn look_up(&mut self, scenario: &Arc<Scenario>, query: &Query) -> Result<Lookup> {
        let (layout, workload) = (self.layout(scenario)?, self.workload(scenario));
        let space = layout.space();
        let mut trace = Trace::new(scenario, space);
        let (key, position) = match query {
            Query::Position(number) => (None, space.position(*number)?),
            Query::Key(name) => {
                let key = workload.find(name);
                if !key.is_some_and(|key| workload.is_pinned(key, layout.hash)) {
                    trace.steps.push(Step::new("hash", layout.hash.explain(name)));
                }
                (key, key.map_or_else(|| layout.hash.of(name.as_bytes()), |key| workload.position(key, layout.hash)))
            }
        };
        let place = match (space.is_small(), key.is_some() && trace.steps.is_empty()) {
            (true, pinned) => format!("{}{} {}", if pinned { "pinned at " } else { "" }, space.noun, position.0),
            (false, _) => format!("{:.1}% of the way round", space.turn(position) * 100.0),
        };
        trace.steps.push(Step::new("place", place));
        if key.is_none() && layout.is_bounded() {
            trace.steps.push(Step::new("new", format!("it arrives after {}", counted(workload.count() as u64, "key"))));
        }

        let mut served = vec![0u64; scenario.nodes.len()];
        let placement =
            Placement::following_requests(&layout, &workload, scenario.seed, &self.progress, |asked, holders| {
                if let Some(node) = holders[0].placed().filter(|_| Some(asked) == key) {
                    served[node.get()] += 1;
                }
            })?;
        let holders = placement.trace(key, position, &mut trace);
        let mut steps = trace.steps;
        steps.extend(holder_steps(scenario, &holders));
        let servers = served.iter().filter(|&&requests| requests > 0).count() as u64;
        if servers > 1 {
            let (all, most) = (grouped(served.iter().sum()), grouped(served.iter().copied().max().unwrap_or(0)));
            steps.push(Step::new("spread", format!("{all} requests over {servers} nodes, at most {most} on one")));
        }
        Ok(Lookup { position, steps, holders })
    }
}

fn holder_steps(scenario: &Scenario, holders: &[NodeIndex]) -> Vec<Step> {
    if holders.is_empty() {
        return vec![Step::new("owner", "none: it is unplaced".into())];
    }
    let zones = scenario.zones();
    let step = |(copy, index): (usize, &NodeIndex)| {
        let node = &scenario.nodes[index.get()];
        let zone = zones.iter().find(|zone| zone.members.contains(index));
        let zone = zone.map_or(String::new(), |zone| format!(" in {}", zone.label));
        let state = if node.down { ", which is down" } else { "" };
        Step::new(if copy == 0 { "owner" } else { "copy" }, format!("{}{zone}{state}", node.name))
    };
    holders.iter().enumerate().map(step).collect()
}
