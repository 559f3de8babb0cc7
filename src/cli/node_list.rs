//! The value of `--nodes`.

use std::str::FromStr;

use crate::{
    edit::{TypedPosition, parse_pinned_name},
    scenario::{self, Error, Name, Node, Scenario, number::parse_count},
    strategy::hooks,
};

/// So many nodes, or these.
#[derive(Clone)]
pub enum NodeList {
    Count(u64),
    /// Each with its pins.
    Named(Vec<(Name, Vec<TypedPosition>)>),
}

impl FromStr for NodeList {
    type Err = Error;

    /// A name given twice, as in `A@0,A@32`, is one node with two points.
    fn from_str(text: &str) -> scenario::Result<Self> {
        if let Ok(count) = parse_count(text) {
            return Ok(Self::Count(count));
        }
        if text.trim().parse::<f64>().is_ok_and(f64::is_finite) {
            return parse_count(text).map(Self::Count);
        }
        let mut nodes: Vec<(Name, Vec<TypedPosition>)> = Vec::new();
        for item in text.split(',').map(str::trim) {
            let (name, at) = parse_pinned_name(item)?;
            match nodes.iter_mut().find(|(known, _)| !at.is_empty() && *known == name) {
                Some((_, pins)) => pins.extend(at),
                None => nodes.push((name, at)),
            }
        }
        Ok(Self::Named(nodes))
    }
}

impl NodeList {
    /// Puts these nodes in place of `scenario`'s own. Pins mean what they would in an `add` under its strategy.
    pub fn replace_nodes_of(&self, scenario: &mut Scenario) -> scenario::Result<()> {
        let named = match self {
            Self::Count(count) => return Scenario::numbered(*count).map(|numbered| scenario.nodes = numbered.nodes),
            Self::Named(named) => named,
        };
        scenario.nodes = named.iter().map(|(name, _)| Node::new(name.clone())).collect();
        for (index, (name, at)) in named.iter().enumerate() {
            hooks::pin(scenario, index, at, scenario.strategy)
                .map_err(|error| Error::Invalid(format!("{name}: {error}")))?;
        }
        // Just enough points to use every pin, as in a file.
        if let Some(most_pins @ 1..) = named.iter().map(|(_, at)| at.len() as u64).max() {
            scenario.vnodes = most_pins;
        }
        Ok(())
    }
}
