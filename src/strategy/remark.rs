//! What a strategy's own rule has to say about an edit.

use crate::scenario::Name;

/// Something about the step from one scenario to the next that might surprise.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    /// New points are a random draw, and the real system will make its own.
    PointsAreDrawn,
    /// Nodes without an explicit id now have other ids, and so other points.
    Renumbered,
    /// The limit was changed to one on keys, but only requests can be capped.
    OnlyRequestsAreCapped,
    /// A dead node is routed around only if the client ejects it.
    AssumesAutoEject,
    /// A weight of 0 does not drain this node.
    ZeroWeightCountsAsOne(Name),
    /// A standby took over, and needed no data.
    TookOver { failed: Name, successor: Name },
    /// A standby failed, and is no longer listed.
    StandbyForgotten,
    /// This node is down, and keeps its keys for want of a standby.
    NoTakeover(Name),
}
