//! The two scenarios that a measurement compares.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::difference::Difference;
use crate::scenario::{Name, Scenario};

/// A cluster before and after some edits, or none.
#[derive(Clone, Debug)]
pub struct Change {
    /// The first scenario.
    pub before: Arc<Scenario>,
    /// The scenario after each edit but the last.
    between: Vec<Arc<Scenario>>,
    /// The last scenario.
    pub after: Arc<Scenario>,
    /// The nodes that some edit added, removed, failed or changed.
    pub(crate) touched: FxHashSet<Name>,
    /// Between the first scenario and the last, once it has been asked for.
    difference: OnceLock<Difference>,
}

impl Change {
    /// A scenario with no edit.
    pub fn none(scenario: Arc<Scenario>) -> Self {
        Self {
            before: scenario.clone(),
            between: Vec::new(),
            after: scenario,
            touched: FxHashSet::default(),
            difference: OnceLock::new(),
        }
    }

    /// One edit.
    pub fn between(before: Arc<Scenario>, after: Arc<Scenario>) -> Self {
        Self::none(before).then(after)
    }

    /// This change and one more edit.
    pub fn then(mut self, next: Arc<Scenario>) -> Self {
        let step = Difference::between(&self.after, &next);
        self.touched.extend(step.names().cloned());
        self.difference = if Arc::ptr_eq(&self.before, &self.after) { step.into() } else { OnceLock::new() };
        let previous = std::mem::replace(&mut self.after, next);
        if !(self.between.is_empty() && Arc::ptr_eq(&previous, &self.before)) {
            self.between.push(previous);
        }
        self
    }

    /// Whether there was no edit.
    pub fn is_none(&self) -> bool {
        self.between.is_empty() && Arc::ptr_eq(&self.before, &self.after)
    }

    /// Every scenario from the first to the last. With no edit, it is the one scenario twice.
    pub(crate) fn scenarios(&self) -> Vec<&Arc<Scenario>> {
        [&self.before].into_iter().chain(&self.between).chain([&self.after]).collect()
    }

    /// Whether a node is down at some point that was not down at the start.
    pub(crate) fn fails_a_node(&self) -> bool {
        let were_down: FxHashSet<&Name> =
            self.before.nodes.iter().filter(|node| node.down).map(|node| &node.name).collect();
        self.scenarios()
            .iter()
            .any(|scenario| scenario.nodes.iter().any(|node| node.down && !were_down.contains(&node.name)))
    }

    pub(crate) fn difference(&self) -> &Difference {
        self.difference.get_or_init(|| Difference::between(&self.before, &self.after))
    }
}
