//! The sizes past which ringlab refuses. They keep every key, request and point index within 32 bits,
//! and every node index within 14.

use super::{Error, Result};

/// The most that there may be of something.
#[derive(Clone, Copy, Debug)]
pub struct Maximum {
    /// The most that is allowed.
    pub value: u64,
    what: &'static str,
}

/// Nodes in a scenario.
pub const NODES: Maximum = Maximum { value: 10_000, what: "nodes" };
/// Zones to deal the nodes out over.
pub const ZONES: Maximum = Maximum { what: "zones", ..NODES };
/// Entries in a layout's table.
pub const POINTS: Maximum = Maximum { value: 10_000_000, what: "points" };
/// Entries in a lookup table of a set size.
pub const TABLE: Maximum = Maximum { what: "entries in a table", ..POINTS };
/// Distinct keys.
pub const KEYS: Maximum = Maximum { value: 50_000_000, what: "keys" };
/// Requests for all keys.
pub const REQUESTS: Maximum = Maximum { value: 100_000_000, what: "requests" };
/// Copies of one key.
pub const REPLICAS: Maximum = Maximum { value: 100, what: "replicas" };
/// A layout stores every copy's node for each of its points.
pub const POINT_COPIES: Maximum = Maximum { value: 200_000_000, what: "points × copies" };
/// A tally counts the moves between two nodes in 32 bits.
pub const KEY_COPIES: Maximum = Maximum { value: 4_000_000_000, what: "keys × copies" };
/// The length of a name.
pub const NAME_BYTES: Maximum = Maximum { value: 255, what: "bytes in a name" };
/// The length of a key.
pub const KEY_BYTES: Maximum = Maximum { value: 64 << 10, what: "bytes in a key" };
/// The size of a scenario or configuration file.
pub const SCENARIO_FILE_BYTES: u64 = 64 << 20;
/// The size of a key file.
pub const KEY_FILE_BYTES: u64 = 2 << 30;
/// The largest weight, factor or exponent.
pub const DECIMAL: u64 = 1_000_000;

impl Maximum {
    #[inline]
    pub(crate) fn check(self, asked: u64) -> Result<()> {
        if asked > self.value { Err(Error::PastLimit { what: self.what, limit: self.value, asked }) } else { Ok(()) }
    }
}
