//! One of a node's places on the ring.

use crate::scenario::{NodeIndex, Position};

/// One of a node's places on the ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub position: Position,
    pub node: NodeIndex,
    /// Which of the node's points this is, from 0.
    pub ordinal: u32,
}
