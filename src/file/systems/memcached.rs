//! A Memcached client's list of servers.

use super::listing::Listing;
use crate::{
    file::{Result, Text},
    scenario::{Decimal, Scenario, Strategy, limits},
};

pub(super) fn read(text: &Text) -> Result<Scenario> {
    let mut listing = Listing::new(text);
    for line in text.statements() {
        let malformed = |part| text.fault_in(part, "expected host:port, and perhaps a weight after a space");
        let mut words = line.split_whitespace();
        let node = listing.add(words.next().unwrap_or(line))?;
        let (host, port) = node.name.host_and_port();
        let is_ipv6 = host.starts_with('[') && host.ends_with(']');
        let is_host = is_ipv6 || (!host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || "._-".contains(c)));
        let is_port = host == node.name.as_str() || (port.parse::<u16>().is_ok() && !port.starts_with('0'));
        if !is_host || !is_port {
            return Err(malformed(line));
        }
        if let Some(weight) = words.next() {
            // libmemcached reads 0 as 1.
            node.weight = text.weight(weight, 0..=limits::DECIMAL as u32)?.max(Decimal::ONE);
        }
        if let Some(extra) = words.next() {
            return Err(malformed(extra));
        }
    }
    listing.finish(|defaults| Scenario { title: "Memcached pool".into(), strategy: Strategy::Memcached, ..defaults })
}
