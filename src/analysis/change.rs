//! The two scenarios that a measurement compares.

use std::{collections::HashSet, sync::Arc};

use super::difference::Difference;
use crate::scenario::{Name, Scenario};

/// A cluster before and after some edits, or none.
#[derive(Clone, Debug)]
pub struct Change {
    /// The first scenario.
    pub before: Arc<Scenario>,
    /// Just before the last edit. Copying completes between edits, so only that one can lose keys.
    pub(crate) last: Arc<Scenario>,
    /// The last scenario.
    pub after: Arc<Scenario>,
    /// The nodes that some edit added, removed, failed or changed.
    pub(crate) touched: HashSet<Name>,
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
        self.touched.extend(Difference::between(&self.after, &next).names().cloned());
        self.last = std::mem::replace(&mut self.after, next);
        self
    }

    /// Whether there was no edit.
    pub fn is_none(&self) -> bool {
        Arc::ptr_eq(&self.before, &self.after)
    }

    pub(crate) fn difference(&self) -> Difference {
        Difference::between(&self.before, &self.after)
    }
}
