//! The position mod the number of nodes.

use crate::{
    scenario::Position,
    strategy::{
        rule::{Parts, Rule},
        spec::Spec,
        table::{EntryIndex, NodeTable},
        theory::{Balance, JoinCost, Theory},
        trace::{LookupStep, Observer},
    },
};

pub const SPEC: Spec = Spec {
    how: "Position mod the node count picks one from the list.",
    when: "The number of nodes never changes. It is even, and as fast as can be.",
    used_by: "hash tables, Kafka partitions",
    why_others_move: Some("a new divisor changes almost every remainder"),
    build: |scenario| Parts::over_list(scenario, Modulo),
    theory: Theory::of(Balance::Even, JoinCost::AllButOneShare),
    ..Spec::PLAIN
};

struct Modulo(u64);

impl Rule for Modulo {
    #[inline]
    fn find(&self, position: Position, observer: Observer) -> EntryIndex {
        let remainder = position.0 % self.0;
        if let Some(trace) = observer {
            trace.note(1, LookupStep::Divide { nodes: self.0, remainder });
        }
        remainder as EntryIndex
    }

    fn copy_shares(&self, table: &NodeTable) -> Option<Vec<f64>> {
        Some(table.even_copy_shares())
    }
}
