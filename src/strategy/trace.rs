//! Explaining a lookup: the rule that places a key also says what it does, if anyone is listening.

use crate::scenario::{Name, NodeIndex, Position, Scenario, Space};

/// One thing that a lookup did.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// One word for the kind of step.
    pub verb: &'static str,
    pub text: String,
    pub mark: Option<Mark>,
}

/// What a step looks like on the ring.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// The stretch clockwise from the first position to the second.
    Walk(Position, Position),
    Probe(Position),
}

impl Step {
    pub fn new(verb: &'static str, text: String) -> Self {
        Self { verb, text, mark: None }
    }

    pub fn marked(self, mark: Mark) -> Self {
        Self { mark: Some(mark), ..self }
    }
}

/// The record of one lookup.
#[derive(Debug)]
pub struct Trace<'a> {
    scenario: &'a Scenario,
    pub space: Space,
    pub steps: Vec<Step>,
    /// Comparisons, hashes and hops, as the textbook form of the rule takes them.
    pub work: u64,
}

impl<'a> Trace<'a> {
    pub fn new(scenario: &'a Scenario, space: Space) -> Self {
        Self { scenario, space, steps: Vec::new(), work: 0 }
    }

    pub(super) fn name(&self, node: NodeIndex) -> &'a Name {
        &self.scenario.nodes[node.get()].name
    }

    pub(super) fn note(&mut self, work: u64, step: Step) {
        self.work += work;
        self.steps.push(step);
    }
}

/// `None` when keys are placed in bulk, and then the explaining compiles away.
pub type Observer<'a, 'b> = Option<&'a mut Trace<'b>>;
