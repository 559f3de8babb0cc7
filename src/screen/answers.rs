//! The latest answer to each task. A newer one takes its place, so memory does not grow with the history.

use std::sync::Arc;

use super::{Answer, Job, jobs::Task};
use crate::{
    analysis::Outcome,
    edit::EditSequence,
    scenario::{Error, Result},
};

#[derive(Default)]
pub(super) struct Answers(Vec<(Job, Result<Answer>)>);

/// How much is known of an outcome.
#[derive(Clone, Copy)]
pub(super) enum Known<'a> {
    Fresh(&'a Outcome),
    /// From before the last edit.
    Stale(&'a Outcome),
    Refused(&'a Error),
    Pending,
}

impl<'a> Known<'a> {
    /// Fresh or stale.
    pub fn outcome(self) -> Option<&'a Outcome> {
        match self {
            Self::Fresh(outcome) | Self::Stale(outcome) => Some(outcome),
            Self::Refused(_) | Self::Pending => None,
        }
    }
}

impl Task {
    /// Whether the answer to one makes the other's useless.
    fn shares_a_slot(&self, other: &Self) -> bool {
        matches!((self, other), (Self::LookUp(_), Self::LookUp(_)) | (Self::Window(..), Self::Window(..)))
            || self == other
    }
}

impl Answers {
    /// Stores an answer, and drops those that are neither `wanted` nor about the `present`.
    pub fn insert(&mut self, job: Job, answer: Result<Answer>, wanted: &[Job], present: &EditSequence) {
        self.0.retain(|(known, _)| {
            let is_of_use = Arc::ptr_eq(known.sequence.end(), present.end())
                || wanted.iter().any(|wanted| wanted.task.shares_a_slot(&known.task));
            is_of_use && !known.task.shares_a_slot(&job.task)
        });
        self.0.push((job, answer));
    }

    /// The answer in `task`'s slot, whatever it was asked about.
    pub fn latest(&self, task: &Task) -> Option<&(Job, Result<Answer>)> {
        self.0.iter().find(|(known, _)| known.task.shares_a_slot(task))
    }

    pub fn get(&self, sequence: &EditSequence, task: &Task) -> Option<&Result<Answer>> {
        self.latest(task)
            .filter(|(known, _)| known.sequence == *sequence && known.task == *task)
            .map(|(_, answer)| answer)
    }

    pub fn outcome(&self, sequence: &EditSequence, task: &Task) -> Known<'_> {
        match self.latest(task) {
            Some((job, Ok(Answer::Outcome(outcome)))) if job.sequence == *sequence => Known::Fresh(outcome),
            Some((_, Ok(Answer::Outcome(outcome)))) => Known::Stale(outcome),
            Some((job, Err(error))) if job.sequence == *sequence => Known::Refused(error),
            _ => Known::Pending,
        }
    }
}
