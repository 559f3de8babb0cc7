//! Readers of real systems' own text. They only read: no connection is made, and no name is resolved.
//!
//! A setting that changes placement and is not modelled is refused, never ignored.

mod cassandra;
mod haproxy;
mod listing;
mod memcached;
mod nginx;
mod redis;

use super::{Result, Text};
use crate::scenario::Scenario;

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
        match self.system {
            System::Haproxy => haproxy::read(text, pool),
            System::Nginx => nginx::read(text, pool),
            _ if pool.is_some() => Err(text.fault("--pool is for haproxy and nginx")),
            System::Redis => redis::read(text),
            System::Cassandra => cassandra::read(text, self.replicas),
            System::Memcached => memcached::read(text),
        }
    }
}
