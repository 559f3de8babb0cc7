//! What a change moved, copied, dropped and lost.

use super::tally::Flow;

/// The figures count copies, which with one replica are keys, unless they say otherwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Movement {
    /// Copies whose holder changed. Those of lost keys and of promotions count, though no data travels for them.
    pub moved: u64,
    /// New copies of keys that still have a live copy: the data that has to travel.
    pub transferred: u64,
    /// Copies that are deleted and not replaced, as fewer are wanted or fewer nodes are left.
    pub dropped: u64,
    /// What it would take to move if every node had exactly its fair share, before and after.
    pub ideal: f64,
    /// Moves of which neither end is a node that an edit touched; `None` if no edit touched one.
    pub between_others: Option<u64>,
    /// Requests for keys whose owner changed.
    pub requests_moved: u64,
    /// Keys with no live copy at the end.
    pub lost: u64,
    /// Keys that at some edit had half or more of their copies on nodes that failed and have not recovered.
    /// Lost keys count.
    pub below_majority: u64,
    /// The same within some datacenter; `None` unless several keep copies of their own.
    pub below_local_majority: Option<u64>,
    /// Copies that were on those nodes, of keys that are not lost.
    pub to_recopy: u64,
    /// Whether failures have a part in these figures. If so, `transferred` and `lost` tell what `moved` cannot.
    pub involves_failure: bool,
    /// Largest first. They add up to `moved`.
    pub flows: Vec<Flow>,
    /// All copies, on whichever side has more: the whole of which `moved` is a part.
    pub out_of: u64,
}

impl Movement {
    /// `copies` as a part of all copies.
    pub fn part(&self, copies: f64) -> f64 {
        copies / self.out_of.max(1) as f64
    }

    /// `moved` as a part of all copies.
    pub fn moved_share(&self) -> f64 {
        self.part(self.moved as f64)
    }

    /// `transferred` as a part of all copies.
    pub fn transferred_share(&self) -> f64 {
        self.part(self.transferred as f64)
    }

    /// `ideal` as a part of all copies.
    pub fn ideal_share(&self) -> f64 {
        self.part(self.ideal)
    }

    /// Whether `ideal` is a yardstick for `moved`. It is none where only a setting changed, or after a failure.
    pub(crate) fn has_ideal(&self) -> bool {
        self.ideal > 0.0 && !self.involves_failure
    }
}
