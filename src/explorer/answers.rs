//! The latest answer to each task. A newer one takes its place, so memory does not grow with the history.

use std::sync::Arc;

use super::job::{Answer, Job, Task};
use crate::{
    analysis::Outcome,
    edit::EditSequence,
    scenario::{Error, Result, Scenario},
};

#[derive(Default)]
pub struct Answers(Vec<Answer>);

/// How much is known of an outcome.
#[derive(Clone, Copy)]
pub enum Freshness<'a> {
    Fresh(&'a Outcome),
    /// From before the last edit.
    Stale(&'a Outcome),
    Refused(&'a Error),
    Pending,
}

impl<'a> Freshness<'a> {
    /// Fresh or stale.
    pub fn outcome(self) -> Option<&'a Outcome> {
        match self {
            Self::Fresh(outcome) | Self::Stale(outcome) => Some(outcome),
            Self::Refused(_) | Self::Pending => None,
        }
    }
}

impl Answers {
    /// Stores `answer`, and drops those that are neither `wanted` nor about the `present`.
    pub fn insert(&mut self, answer: Answer, wanted: &[Job], present: &Arc<Scenario>) {
        self.0.retain(|known| {
            let known = known.job();
            let is_of_use = Arc::ptr_eq(known.edits.end(), present) || wanted.iter().any(|job| job.supersedes(known));
            is_of_use && !answer.job().supersedes(known)
        });
        self.0.push(answer);
    }

    pub fn has(&self, job: &Job) -> bool {
        self.0.iter().any(|answer| answer.job() == job)
    }

    /// Every answer to a task of this type, with the edits that it is about.
    pub fn all<T: Task>(&self) -> impl Iterator<Item = (&EditSequence, &T, Result<&T::Output, &Error>)> {
        self.0.iter().filter_map(|answer| answer.to().map(|(task, output)| (&answer.job().edits, task, output)))
    }

    /// The output of exactly this job, once it has run.
    pub fn get<T: Task>(&self, edits: &EditSequence, task: &T) -> Option<Result<&T::Output, &Error>> {
        self.all::<T>().find(|answer| answer.0 == edits && answer.1 == task).map(|(_, _, output)| output)
    }

    /// As [`Self::get`], where an error is as good as no answer.
    pub fn output<T: Task>(&self, edits: &EditSequence, task: &T) -> Option<&T::Output> {
        self.get(edits, task)?.ok()
    }

    /// As [`Self::get`], but an outcome of earlier edits will do until there is a fresh one.
    pub fn outcome<T: Task<Output = Outcome>>(&self, edits: &EditSequence, task: &T) -> Freshness<'_> {
        match self.all::<T>().find(|answer| answer.1 == task) {
            Some((about, _, Ok(outcome))) if about == edits => Freshness::Fresh(outcome),
            Some((_, _, Ok(outcome))) => Freshness::Stale(outcome),
            Some((about, _, Err(error))) if about == edits => Freshness::Refused(error),
            _ => Freshness::Pending,
        }
    }
}
