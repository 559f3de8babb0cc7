//! Work that places keys, as values. One worker runs them; `render` and the tests run them inline.
//!
//! Each kind of work is a type that names the type of its output. A [`Job`] hides that type so that all kinds can
//! wait in one list, and [`Answer::to`] gives it back.

use std::{any::Any, fmt::Debug, sync::Arc};

use crate::{
    analysis::Lab,
    edit::EditSequence,
    scenario::{Error, Result},
};

/// One kind of question about some edits. Equal tasks about the same edits have equal outputs.
pub trait Task: Debug + PartialEq + Send + Sync + 'static {
    type Output: Send + Sync + 'static;

    /// Whether the screen is out of date until it is done.
    const IS_URGENT: bool = false;
    /// Whether an answer makes those to all other tasks of this type useless.
    const SUPERSEDES_ITS_KIND: bool = false;

    /// Cancelling `lab.progress` ends it early, with an error.
    fn run(&self, edits: &EditSequence, lab: &mut Lab) -> Result<Self::Output>;
}

type AnyOutput = Box<dyn Any + Send + Sync>;

/// A [`Task`] of any type.
trait AnyTask: Any + Debug + Send + Sync {
    fn run_boxed(&self, edits: &EditSequence, lab: &mut Lab) -> Result<AnyOutput>;
    fn is_urgent(&self) -> bool;
    fn equals(&self, other: &dyn Any) -> bool;
    fn supersedes(&self, other: &dyn Any) -> bool;
}

impl<T: Task> AnyTask for T {
    fn run_boxed(&self, edits: &EditSequence, lab: &mut Lab) -> Result<AnyOutput> {
        Ok(Box::new(self.run(edits, lab)?))
    }

    fn is_urgent(&self) -> bool {
        T::IS_URGENT
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn supersedes(&self, other: &dyn Any) -> bool {
        self.equals(other) || (T::SUPERSEDES_ITS_KIND && other.is::<T>())
    }
}

/// A task, and the edits that it is about.
#[derive(Clone, Debug)]
pub struct Job {
    pub edits: EditSequence,
    task: Arc<dyn AnyTask>,
}

impl Job {
    pub fn new(edits: &EditSequence, task: impl Task) -> Self {
        Self { edits: edits.clone(), task: Arc::new(task) }
    }

    pub fn is_urgent(&self) -> bool {
        self.task.is_urgent()
    }

    /// Whether an answer to this takes the place of one to `other`, whatever edits each is about.
    pub fn supersedes(&self, other: &Self) -> bool {
        self.task.supersedes(&*other.task)
    }

    pub fn run(self, lab: &mut Lab) -> Answer {
        let output = self.task.run_boxed(&self.edits, lab);
        // A task may turn a cancellation into another error, so any error after one is reported as `Cancelled`.
        let output = output.map_err(|error| lab.progress.check().err().unwrap_or(error));
        Answer { job: self, output }
    }
}

impl PartialEq for Job {
    fn eq(&self, other: &Self) -> bool {
        self.edits == other.edits && self.task.equals(&*other.task)
    }
}

/// A job, and what running it gave.
#[derive(Debug)]
pub struct Answer {
    job: Job,
    output: Result<AnyOutput>,
}

impl Answer {
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// Whether it brings figures without which the screen is out of date.
    pub fn is_awaited(&self) -> bool {
        self.job.is_urgent() && !self.was_cancelled()
    }

    pub fn was_cancelled(&self) -> bool {
        matches!(self.output, Err(Error::Cancelled))
    }

    /// The task and its output, if the task is a `T`.
    pub fn to<T: Task>(&self) -> Option<(&T, Result<&T::Output, &Error>)> {
        let task: &dyn Any = &*self.job.task;
        let task = task.downcast_ref()?;
        match &self.output {
            Ok(output) => Some((task, Ok(output.downcast_ref()?))),
            Err(error) => Some((task, Err(error))),
        }
    }
}
