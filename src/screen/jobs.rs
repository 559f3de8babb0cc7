//! Work that places keys, as values. One worker runs them; `render` and the tests run them inline.

use std::sync::Arc;

use crate::{
    analysis::{
        KeysInRange, Lab, Lookup, Metric, MovedKey, Outcome, Query,
        finding::Finding,
        risk, sample,
        sweep::{Axis, Plan, Run, SweepFigure},
        trials::Trials,
    },
    edit::{Applied, Edit, EditSequence},
    lesson::{Lesson, LessonPosition, Stage},
    scenario::{NodeIndex, Position, Result, Strategy},
};

/// How many moved keys Flows lists.
pub(super) const MOST_MOVED_KEYS: usize = 1000;
/// A sweep fills in so many seeds at a time.
pub(super) const SEEDS_A_JOB: u64 = 2;

/// One question about some edits. Equal jobs have equal answers.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub(super) sequence: EditSequence,
    pub(super) task: Task,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Task {
    Cascade(Edit),
    Stage(Arc<Lesson>, LessonPosition),
    /// The main figures.
    Observe,
    /// Makes later edits quick.
    Prepare,
    Under(Strategy),
    Trials(Strategy),
    LookUp(Query),
    Window(Position, Position),
    MovedKeys,
    /// The line of this step in the history.
    Step(usize),
    Draws(NodeIndex),
    /// From this seed on.
    Sweep(Axis, SweepFigure, u64),
    Preview,
}

/// What a [`Job`] found.
#[derive(Clone, Debug)]
pub enum Answer {
    Applied(Applied),
    Stage(Stage),
    Outcome(Arc<Outcome>),
    Prepared,
    Trials(Trials),
    Lookup(Lookup),
    Window(KeysInRange),
    MovedKeys(Vec<MovedKey>),
    Step { moved: f64, peak: Option<f64> },
    Finding(Finding),
    Runs(Plan, Vec<Run>),
}

impl Job {
    pub(super) fn new(sequence: &EditSequence, task: Task) -> Self {
        Self { sequence: sequence.clone(), task }
    }

    /// Whether the screen is out of date until it is done.
    pub fn is_urgent(&self) -> bool {
        matches!(self.task, Task::Cascade(_) | Task::Stage(..) | Task::Observe | Task::LookUp(_))
    }

    /// Cancelling `lab.progress` ends it early, with an error.
    pub fn run(&self, lab: &mut Lab) -> Result<Answer> {
        let Self { sequence, task } = self;
        Ok(match task {
            Task::Cascade(edit) => Answer::Applied(edit.apply(sequence.end(), lab)?),
            Task::Stage(lesson, cue) => Answer::Stage(lesson.stage(*cue, lab)?),
            Task::Observe => {
                let outcome = Outcome::of(&sequence.change(), lab)?;
                lab.keep(&outcome.measurement);
                Answer::Outcome(Arc::new(outcome))
            }
            Task::Prepare => lab.prepare(sequence.end()).map(|()| Answer::Prepared)?,
            Task::Under(strategy) => {
                let change = sequence.under(*strategy, lab)?.change();
                Answer::Outcome(Arc::new(Outcome::of(&change, lab)?))
            }
            Task::Trials(strategy) => {
                let scenario = sequence.under(*strategy, lab)?.end().clone();
                Answer::Trials(Trials::of(&scenario, lab)?)
            }
            Task::LookUp(query) => Answer::Lookup(Lookup::of(query, sequence.end(), lab)?),
            Task::Window(first, last) => Answer::Window(sample::keys_in_range(&sequence.change(), *first, *last, lab)?),
            Task::MovedKeys => Answer::MovedKeys(sample::moved_keys(&sequence.change(), MOST_MOVED_KEYS, lab)?),
            Task::Draws(node) => Answer::Finding(risk::luck_of_the_draw(sequence.end(), *node, lab)?),
            Task::Sweep(axis, figure, first) => {
                let plan = Plan::new(sequence.end(), *axis, *figure, &[])?;
                let runs = plan.run(*first..first + SEEDS_A_JOB, lab)?;
                Answer::Runs(plan, runs)
            }
            // These may have other keys, and a clone leaves the present ones sorted.
            Task::Preview => Answer::Outcome(Arc::new(Outcome::of(&sequence.change(), &mut lab.clone())?)),
            Task::Step(_) => {
                let measurement = lab.clone().measure(&sequence.change())?;
                let moved = measurement.movement.as_ref().map_or(0.0, |movement| movement.moved_share());
                Answer::Step { moved, peak: measurement.peak(Metric::Copies) }
            }
        })
    }
}
