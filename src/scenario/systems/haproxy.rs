//! What HAProxy stores about a server, and about the whole backend.

use serde::{Deserialize, Serialize};

/// What a `server` line says beyond its name and weight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HaproxyServer {
    /// Its explicit `id`. Without one, it is numbered by its place in the list.
    pub id: Option<u32>,
}

/// What follows `hash-type consistent` in HAProxy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HashType {
    /// The hash of the key's bytes.
    pub function: HashFunction,
    /// Whether the result is mixed once more.
    #[serde(default)]
    pub avalanche: bool,
    /// Whether hashing stops at a `?`, as under `balance uri`.
    #[serde(default)]
    pub without_query: bool,
}

impl Default for HashType {
    fn default() -> Self {
        Self { function: HashFunction::Sdbm, avalanche: true, without_query: false }
    }
}

/// HAProxy's key hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HashFunction {
    /// `sdbm`, the default.
    Sdbm,
    /// `djb2`.
    Djb2,
    /// `wt6`.
    Wt6,
    /// `crc32`.
    Crc32,
}
