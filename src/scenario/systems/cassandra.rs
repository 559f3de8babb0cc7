//! What Cassandra stores about a node.

use std::sync::Arc;

use crate::scenario::{Position, Space};

/// Cassandra calls a position a token. Tokens are signed, so the lowest stands at the top of the ring.
pub const TOKENS: Space = Space::FULL.called("token").numbered_from(i64::MIN);

/// A node's places on the ring.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CassandraNode {
    /// Its first tokens. If its weight calls for more, those are drawn at random.
    pub tokens: Arc<[i64]>,
    /// Tokens per unit of weight, where its datacenter departs from the scenario's `vnodes`.
    pub num_tokens: Option<u32>,
}

/// Where `token` lies on [`TOKENS`].
pub fn token_position(token: i64) -> Position {
    Position(token.wrapping_sub(i64::MIN) as u64)
}
