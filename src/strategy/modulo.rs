//! The position mod the number of nodes.

use super::{Layout, Spec, Step, Stop, layout::Rule, trace::Observer};
use crate::scenario::{NodeIndex, Position, Scenario};

pub const SPEC: Spec = Spec {
    how: "Position mod the node count picks one from the list.",
    when: "The number of nodes never changes. It is even, and as fast as can be.",
    used_by: "hash tables, Kafka partitions",
    why_others_move: "a new divisor changes almost every remainder",
    build: |scenario| over_list(scenario, Modulo),
    ..Spec::PLAIN
};

/// A layout over the live nodes in list order, whose `rule` needs only their number.
pub(super) fn over_list<R: Rule + 'static>(scenario: &Scenario, rule: fn(u64) -> R) -> Option<Layout> {
    let list: Vec<NodeIndex> = scenario.live().map(|(index, _)| index).collect();
    (!list.is_empty()).then(|| Layout::with(scenario, rule(list.len() as u64), list))
}

struct Modulo(u64);

impl Rule for Modulo {
    #[inline]
    fn find(&self, position: Position, observer: Observer) -> Stop {
        let remainder = position.0 % self.0;
        if let Some(trace) = observer {
            let text = format!("{} mod {} = {remainder}; the list counts from 0", position.0, self.0);
            trace.note(1, Step::new("divide", text));
        }
        remainder as Stop
    }

    fn stop_noun(&self) -> &'static str {
        "nodes"
    }
}
