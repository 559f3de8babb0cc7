//! The two scenarios that a measurement compares, and how they differ.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::format::{counted, nodes};
use crate::{
    scenario::{Name, Node, Scenario},
    strategy::hooks,
};

/// A cluster before and after some edits, or none.
#[derive(Clone, Debug)]
pub struct Change {
    pub before: Arc<Scenario>,
    /// Just before the last edit. Copying completes between edits, so only that one can lose keys.
    pub last: Arc<Scenario>,
    pub after: Arc<Scenario>,
    /// The nodes that some edit added, removed, failed or changed.
    pub touched: HashSet<Name>,
}

impl Change {
    /// A scenario with no edit.
    pub fn none(scenario: Arc<Scenario>) -> Self {
        Self { before: scenario.clone(), last: scenario.clone(), after: scenario, touched: HashSet::new() }
    }

    /// One edit.
    pub fn between(before: Arc<Scenario>, after: Arc<Scenario>) -> Self {
        Self::none(before).then(after)
    }

    /// This change and one more edit.
    pub fn then(mut self, next: Arc<Scenario>) -> Self {
        self.touched.extend(Difference::between(&self.after, &next).nodes().cloned());
        self.last = std::mem::replace(&mut self.after, next);
        self
    }

    pub fn is_none(&self) -> bool {
        Arc::ptr_eq(&self.before, &self.after)
    }

    pub fn difference(&self) -> Difference<'_> {
        Difference::between(&self.before, &self.after)
    }
}

/// The nodes that differ between two scenarios, by name.
#[derive(Debug)]
pub struct Difference<'a> {
    pub before: &'a Scenario,
    pub after: &'a Scenario,
    pub added: Vec<&'a Name>,
    /// Replicas that took over from a failed node.
    pub promoted: Vec<&'a Name>,
    pub removed: Vec<&'a Name>,
    pub failed: Vec<&'a Name>,
    pub recovered: Vec<&'a Name>,
    pub reweighted: Vec<&'a Name>,
    pub repinned: Vec<&'a Name>,
    pub rezoned: Vec<&'a Name>,
}

impl<'a> Difference<'a> {
    pub fn between(before: &'a Scenario, after: &'a Scenario) -> Self {
        let mut unmatched: HashMap<&Name, &Node> = before.nodes.iter().map(|node| (&node.name, node)).collect();
        let pairs: Vec<_> = after.nodes.iter().map(|now| (unmatched.remove(&now.name), now)).collect();
        let those = |differs: fn(&Node, &Node) -> bool| {
            pairs
                .iter()
                .filter(|(was, now)| was.is_some_and(|was| differs(was, now)))
                .map(|(_, now)| &now.name)
                .collect()
        };
        let heirs: HashSet<&Name> = hooks::takeovers(after).iter().map(|takeover| takeover.successor).collect();
        let new = pairs.iter().filter(|(was, _)| was.is_none()).map(|(_, now)| &now.name);
        let (promoted, added) = new.partition(|name| heirs.contains(name));
        Self {
            before,
            after,
            added,
            promoted,
            removed: before.nodes.iter().map(|node| &node.name).filter(|name| unmatched.contains_key(name)).collect(),
            failed: those(|was, now| !was.down && now.down),
            recovered: those(|was, now| was.down && !now.down),
            reweighted: those(|was, now| was.weight != now.weight),
            repinned: those(|was, now| !std::ptr::eq(was, now) && hooks::is_repinned(was, now)),
            rezoned: those(|was, now| was.zone != now.zone || was.dc != now.dc),
        }
    }

    fn by_verb(&self) -> [(&'static str, &[&'a Name]); 8] {
        [
            ("failed", &self.failed),
            ("promoted", &self.promoted),
            ("added", &self.added),
            ("removed", &self.removed),
            ("recovered", &self.recovered),
            ("reweighted", &self.reweighted),
            ("moved", &self.repinned),
            ("rezoned", &self.rezoned),
        ]
    }

    /// Every node that differs, perhaps more than once.
    pub fn nodes(&self) -> impl Iterator<Item = &'a Name> {
        self.by_verb().into_iter().flat_map(|(_, names)| names.iter().copied())
    }

    /// The settings that differ, each with its new value.
    pub fn settings(&self) -> Vec<String> {
        let Self { before, after, .. } = self;
        let differing = [
            (before.strategy != after.strategy, format!("switched to {}", after.strategy)),
            (before.vnodes != after.vnodes, counted(after.vnodes, "vnode")),
            (before.limit != after.limit, format!("limit {}", after.limit)),
            (before.replicas != after.replicas, counted(after.replicas, "copy")),
            (before.keys != after.keys, "new keys".into()),
            (before.skew != after.skew, format!("skew {}", after.skew)),
            (before.seed != after.seed, format!("seed {}", after.seed)),
            (before.headroom != after.headroom, format!("headroom {}", after.headroom)),
        ];
        differing.into_iter().filter(|(differs, _)| *differs).map(|(_, words)| words).collect()
    }

    /// A few words for it all, such as "added fir".
    pub fn headline(&self) -> String {
        let of_nodes = self.by_verb().into_iter().filter(|(_, names)| !names.is_empty());
        let parts: Vec<_> =
            of_nodes.map(|(verb, names)| format!("{verb} {}", nodes(names))).chain(self.settings()).collect();
        match parts.len() {
            0 => "no change".into(),
            1 | 2 => parts.join(", "),
            many => format!("{many} changes"),
        }
    }
}
