//! Where a strategy keeps the points that a user places by hand.

use crate::scenario::{Node, Position, Scenario, Space};

/// How `move`, `add … at=` and dragging change a node.
pub struct Pins {
    /// The ring that typed positions refer to.
    pub space: fn(&Scenario) -> Space,
    /// Makes these the node's first points.
    pub set: fn(&mut Node, &[Position]),
    /// The pins that `set` drops unless it is given them again.
    pub lost_on_set: fn(&Node) -> &[Position],
    /// Whether two versions of one node are pinned differently.
    pub differ: fn(&Node, &Node) -> bool,
}

impl Pins {
    /// In the node's own `at`.
    pub(super) const AT: Self = Self {
        space: Scenario::space,
        set: |node, positions| node.at = positions.into(),
        lost_on_set: |node| &node.at,
        differ: |was, now| was.at != now.at,
    };
}
