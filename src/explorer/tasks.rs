//! Each kind of work that the explorer hands to the worker.

use std::sync::Arc;

use super::job::Task;
use crate::{
    analysis::{
        KeysInRange, Lab, Lookup, Metric, MovedKey, Outcome, Query,
        finding::Finding,
        risk, sample,
        sweep::{Axis, Plan, Run, SweepFigure},
        trials::Trials,
    },
    edit::{Applied, Edit, EditSequence},
    lesson::{Lesson, LessonPosition, PlayedStep},
    scenario::{NodeIndex, Position, Result, Scenario, Strategy},
    wording::movement::{Gist, gist},
};

/// How many moved keys Flows lists.
const MOST_MOVED_KEYS: usize = 1000;
/// A sweep fills in so many seeds at a time.
const SEEDS_A_JOB: u64 = 2;

/// Makes an edit that has to place keys, as a cascade does.
#[derive(Debug, PartialEq)]
pub struct ApplyEdit(pub Edit);

impl Task for ApplyEdit {
    type Output = Applied;
    const IS_URGENT: bool = true;

    fn run(&self, edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output> {
        self.0.apply(edits.end(), lab)
    }
}

/// Plays a lesson up to a position.
#[derive(Debug, PartialEq)]
pub struct PlayLesson(pub Arc<Lesson>, pub LessonPosition);

impl Task for PlayLesson {
    type Output = PlayedStep;
    const IS_URGENT: bool = true;

    fn run(&self, _edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output> {
        self.0.play_to(self.1, lab)
    }
}

/// The main figures.
#[derive(Debug, PartialEq)]
pub struct Measure;

impl Task for Measure {
    type Output = Arc<Outcome>;
    const IS_URGENT: bool = true;

    fn run(&self, edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output> {
        let outcome = Outcome::of(&edits.change(), lab)?;
        lab.keep(&outcome.measurement);
        Ok(Arc::new(outcome))
    }
}

/// Sorts the keys, which makes later edits quick.
#[derive(Debug, PartialEq)]
pub struct SortKeys;

impl Task for SortKeys {
    type Output = ();

    fn run(&self, edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output> {
        lab.prepare(edits.end())
    }
}

/// The same edits under another strategy.
#[derive(Debug, PartialEq)]
pub struct MeasureUnder(pub Strategy);

impl Task for MeasureUnder {
    type Output = Outcome;

    fn run(&self, edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output> {
        Outcome::of(&edits.under(self.0, lab)?.change(), lab)
    }
}

/// The scorecard's experiments under a strategy.
#[derive(Debug, PartialEq)]
pub struct RunTrials(pub Strategy);

impl Task for RunTrials {
    type Output = Trials;

    fn run(&self, edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output> {
        Trials::of(edits.under(self.0, lab)?.end(), lab)
    }
}

/// Follows one key to its nodes.
#[derive(Debug, PartialEq)]
pub struct LookUp(pub Query);

impl Task for LookUp {
    type Output = Lookup;
    const IS_URGENT: bool = true;
    const SUPERSEDES_ITS_KIND: bool = true;

    fn run(&self, edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output> {
        Lookup::of(&self.0, edits.end(), lab)
    }
}

/// The keys from one position clockwise through another.
#[derive(Debug, PartialEq)]
pub struct ListKeysInRange(pub Position, pub Position);

impl Task for ListKeysInRange {
    type Output = KeysInRange;
    const SUPERSEDES_ITS_KIND: bool = true;

    fn run(&self, edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output> {
        sample::keys_in_range(&edits.change(), self.0, self.1, lab)
    }
}

/// The first keys that moved.
#[derive(Debug, PartialEq)]
pub struct ListMovedKeys;

impl Task for ListMovedKeys {
    type Output = Vec<MovedKey>;

    fn run(&self, edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output> {
        sample::moved_keys(&edits.change(), MOST_MOVED_KEYS, lab)
    }
}

/// How much a new node's share depends on its random points.
#[derive(Debug, PartialEq)]
pub struct TryDraws(pub NodeIndex);

impl Task for TryDraws {
    type Output = Finding;

    fn run(&self, edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output> {
        risk::luck_of_the_draw(edits.end(), self.0, lab)
    }
}

/// A few runs of a sweep.
#[derive(Debug, PartialEq)]
pub struct Sweep {
    pub axis: Axis,
    pub figure: SweepFigure,
    pub first_seed: u64,
}

impl Sweep {
    /// The tasks that make up a whole sweep of `scenario`.
    pub fn all(scenario: &Scenario, axis: Axis, figure: SweepFigure) -> impl Iterator<Item = Self> + use<> {
        let seeds = if Plan::varies_in(scenario, axis) { Plan::SEEDS } else { 1 };
        (0..seeds).step_by(SEEDS_A_JOB as usize).map(move |first_seed| Self { axis, figure, first_seed })
    }
}

impl Task for Sweep {
    type Output = (Plan, Vec<Run>);

    fn run(&self, edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output> {
        let plan = Plan::new(edits.end(), self.axis, self.figure, &[])?;
        let runs = plan.run(self.first_seed..self.first_seed + SEEDS_A_JOB, lab)?;
        Ok((plan, runs))
    }
}

/// The picker's picture of a document.
#[derive(Debug, PartialEq)]
pub struct Preview;

impl Task for Preview {
    type Output = Outcome;

    fn run(&self, edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output> {
        // On a clone, as other keys would evict the lab's sorted positions.
        Outcome::of(&edits.change(), &mut lab.clone())
    }
}

/// The figures of one step of the history, for Flows.
#[derive(Debug, PartialEq)]
pub struct MeasureEdit(pub usize);

impl Task for MeasureEdit {
    type Output = EditFigures;

    fn run(&self, edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output> {
        // On a clone, as other keys would evict the lab's sorted positions.
        let measurement = lab.clone().measure(&edits.change())?;
        let gist = measurement.movement.as_ref().map(|movement| gist(&measurement, movement));
        Ok(EditFigures { gist, peak: measurement.peak(Metric::Copies) })
    }
}

pub struct EditFigures {
    /// `None` at the start, before any edit.
    pub gist: Option<Gist>,
    pub peak: Option<f64>,
}
