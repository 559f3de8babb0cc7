//! Readers of real systems' own text. They only read: no connection is made, and no name is resolved.
//!
//! A setting that changes placement and is not modelled is refused, never ignored.

mod cassandra;
mod haproxy;
mod memcached;
mod nginx;
mod redis;

use super::{Error, Result, Text};
use crate::{
    scenario::{self, Decimal, Name, Node, Scenario, limits},
    strategy,
};

/// A system whose text can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum System {
    /// The output of `redis-cli cluster nodes`, or a nodes.conf
    Redis,
    /// The output of `nodetool ring`
    Cassandra,
    /// One `host:port [weight]` a line
    Memcached,
    /// A haproxy.cfg
    Haproxy,
    /// An nginx.conf, or the output of `nginx -T`
    Nginx,
}

/// Which system, and what its text does not say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SystemOptions {
    pub system: System,
    /// Which backend or upstream, where there are several.
    pub pool: Option<String>,
    /// Cassandra's copies in each datacenter.
    pub replicas: Option<u64>,
}

impl SystemOptions {
    pub fn read(&self, text: &Text) -> Result<Scenario> {
        let pool = self.pool.as_deref();
        let scenario = match self.system {
            System::Haproxy => haproxy::read(text, pool),
            System::Nginx => nginx::read(text, pool),
            _ if pool.is_some() => Err(text.fault("--pool is for haproxy and nginx")),
            System::Redis => redis::read(text),
            System::Cassandra => cassandra::read(text, self.replicas),
            System::Memcached => memcached::read(text),
        }?;
        if scenario.nodes.is_empty() {
            return Err(text.fault(format_args!("it lists no {} nodes", scenario.strategy)));
        }
        strategy::check(&scenario).map_err(|error| text.locate(&error))?;
        Ok(scenario)
    }
}

impl Text {
    /// The lines that say something, without their `#` comments.
    fn statements(&self) -> impl Iterator<Item = &str> {
        self.content.lines().filter_map(|line| line.split('#').next()).map(str::trim).filter(|line| !line.is_empty())
    }

    /// Adds a node named by `name`, a slice of the content, unless that makes too many.
    fn add_node<'a>(&self, nodes: &'a mut Vec<Node>, name: &str) -> Result<&'a mut Node> {
        let node = limits::NODES.check(nodes.len() as u64 + 1).and_then(|()| Name::new(name)).map(Node::new);
        Ok(nodes.push_mut(node.map_err(|error| self.fault_in(name, error))?))
    }

    /// Reads `word`, a slice of the content, as a whole weight within `range`.
    fn weight(&self, word: &str, range: std::ops::RangeInclusive<u32>) -> Result<Decimal> {
        let weight = word.parse().ok().filter(|weight| range.contains(weight));
        weight.and_then(|weight| f64::from(weight).try_into().ok()).ok_or_else(|| {
            let (least, most) = (range.start(), scenario::number::grouped((*range.end()).into()));
            self.fault_in(
                word,
                format_args!("expected a whole weight from {least} to the limit of {most}, not '{word}'"),
            )
        })
    }

    /// Refuses the setting at `part`.
    fn not_modelled(&self, part: &str, setting: &str, why: &str) -> Error {
        self.fault_in(part, format_args!("'{setting}' is not modelled: {why}"))
    }

    /// The one of `pools` that is `wanted`, or the only one.
    fn choose_pool<P>(&self, mut pools: Vec<(&str, P)>, wanted: Option<&str>, noun: &str) -> Result<(String, P)> {
        let names = pools.iter().take(100).map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        pools.retain(|(name, _)| wanted.is_none_or(|wanted| wanted == *name));
        match (pools.pop(), pools.is_empty(), wanted) {
            (Some((name, pool)), true, _) => Ok((name.into(), pool)),
            (None, ..) if names.is_empty() => Err(self.fault(format_args!("it has no {noun} with servers"))),
            (None, _, wanted) => {
                Err(self.fault(format_args!("no {noun} is named '{}'; there are: {names}", wanted.unwrap_or(""))))
            }
            (Some(_), _, None) => Err(self.fault(format_args!("choose one {noun} with --pool NAME: {names}"))),
            (Some((name, _)), ..) => Err(self.fault_in(name, format_args!("more than one {noun} is named {name}"))),
        }
    }
}
