//! The value of `--nodes`.

use std::str::FromStr;

use crate::{
    edit::parse_pinned_name,
    scenario::{self, Error, Node, Space, number::parse_count},
};

/// So many nodes, or these.
#[derive(Clone)]
pub enum NodeList {
    Count(u64),
    Named(Vec<Node>),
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
        let mut nodes: Vec<Node> = Vec::new();
        for item in text.split(',').map(str::trim) {
            let (name, numbers) = parse_pinned_name(item)?;
            let at =
                numbers.into_iter().map(|number| Space::FULL.position(number)).collect::<scenario::Result<Vec<_>>>()?;
            match nodes.iter_mut().find(|node| !at.is_empty() && node.name == name) {
                Some(node) => node.at = [&node.at[..], &at].concat().into(),
                None => nodes.push(Node { at: at.into(), ..Node::new(name) }),
            }
        }
        Ok(Self::Named(nodes))
    }
}
