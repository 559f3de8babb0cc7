//! What has been worked out so far, for the screen to show.

use std::sync::Arc;

use super::{
    answers::{Answers, Freshness},
    focus::Zoom,
    tasks::{self, ListKeysInRange, LookUp, MeasureUnder, TryDraws},
};
use crate::{
    analysis::{
        KeysInRange, Lookup, Measurement, Outcome, Query,
        finding::Finding,
        sweep::{Axis, Plan, Run, SweepFigure},
    },
    edit::EditSequence,
    scenario::{Error, Result, Scenario, Strategy},
};

/// Some edits and what they did.
#[derive(Clone)]
pub struct Measured {
    pub sequence: EditSequence,
    pub outcome: Arc<Outcome>,
}

#[derive(Default)]
pub struct Figures {
    /// The latest main figures, which lag behind the edits while a long measurement runs.
    pub measured: Option<Measured>,
    pub answers: Answers,
}

/// A sweep's plan and its runs so far; `Ok(None)` before the first.
pub type SweepSoFar<'a> = Result<Option<(&'a Plan, Vec<Run>)>, &'a Error>;

impl Figures {
    pub fn measurement(&self) -> Option<&Measurement> {
        self.measured.as_ref().map(|measured| &measured.outcome.measurement)
    }

    /// What `edits` come to under `strategy`. Under the one that they were made in, that is the main figures.
    pub fn outcome_under(&self, edits: &EditSequence, strategy: Strategy) -> Freshness<'_> {
        match &self.measured {
            Some(measured) if measured.sequence == *edits && edits.is_all_under(strategy) => {
                Freshness::Fresh(&measured.outcome)
            }
            _ => self.answers.outcome(edits, &MeasureUnder(strategy)),
        }
    }

    /// The lookup that goes with the main figures. An older one is never given.
    pub fn lookup(&self, query: &Query) -> Option<Result<&Lookup, &Error>> {
        self.answers.get(&self.measured.as_ref()?.sequence, &LookUp(query.clone()))
    }

    /// The keys under `zoom`, and whether they are of exactly that stretch. While panning, the last stretch will do.
    pub fn keys_under(&self, zoom: Zoom) -> Option<(&KeysInRange, bool)> {
        let (first, last) = zoom.ends(self.measurement()?.layout.space());
        let (edits, task, keys) = self.answers.all::<ListKeysInRange>().next()?;
        (*edits == self.measured.as_ref()?.sequence).then_some((keys.ok()?, *task == ListKeysInRange(first, last)))
    }

    pub fn luck_of_the_draw(&self) -> Option<&Finding> {
        self.answers.output(&self.measured.as_ref()?.sequence, &TryDraws(self.measurement()?.drawn_node()?))
    }

    pub fn sweep(&self, scenario: &Arc<Scenario>, axis: Axis, figure: SweepFigure) -> SweepSoFar<'_> {
        let (edits, mut so_far) = (EditSequence::empty(scenario), None);
        for task in tasks::Sweep::all(scenario, axis, figure) {
            if let Some((plan, runs)) = self.answers.get(&edits, &task).transpose()? {
                so_far.get_or_insert((plan, Vec::new())).1.extend_from_slice(runs);
            }
        }
        Ok(so_far)
    }
}
