//! What theory expects of a strategy, for equal nodes and one copy of each key.

/// Which formulas hold. A strategy that names none gets no curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theory {
    pub balance: Option<Balance>,
    pub join_cost: Option<JoinCost>,
}

impl Theory {
    pub(super) const NONE: Self = Self { balance: None, join_cost: None };

    pub(super) const fn of(balance: Balance, join_cost: JoinCost) -> Self {
        Self { balance: Some(balance), join_cost: Some(join_cost) }
    }
}

/// How evenly the positions are shared among the nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Balance {
    /// Each node has the same share, so only the luck of the keys makes loads differ.
    Even,
    /// Each node has the arcs behind its random points.
    RandomArcs,
    /// The closest of so many probes wins.
    Probes(usize),
    /// No load exceeds the limit.
    Capped,
}

/// The part of the keys that moves when one node joins `n` others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JoinCost {
    /// The new node's own share, 1 ÷ (n + 1).
    NewShare,
    Half,
    /// n ÷ (n + 1).
    AllButOneShare,
}
