//! Which jobs the present screen needs, most urgent first, and taking in their answers.
//!
//! The list follows from the state alone. A job that an edit made stale is simply no longer on it.

use super::{
    Answer, Explorer, Job, Shown,
    editing::Queued,
    jobs::{SEEDS_A_JOB, Task},
    overlay::Overlay,
};
use crate::{
    analysis::{Measurement, sweep::Plan},
    edit::EditSequence,
    lesson::View,
    scenario::{Error, Result, Strategy},
};

/// Flows measures the steps of the history this near its cursor.
const STEPS_IN_REACH: usize = 40;

impl Explorer {
    /// The most urgent job that has no answer. Any other that is running can be cancelled.
    pub fn next_job(&self) -> Option<Job> {
        self.wanted().into_iter().find(|job| self.answers.get(&job.sequence, &job.task).is_none())
    }

    /// Whether the figures on screen are from before the last edit.
    pub fn is_stale(&self) -> bool {
        self.blocking_job().is_some() || self.shown.as_ref().is_none_or(|shown| shown.sequence != self.sequence())
    }

    /// What the figures measure: the last edit, or the round of a cascade that is playing.
    fn sequence(&self) -> EditSequence {
        self.playback.round().map_or_else(|| self.scene.history.sequence(), |(_, sequence)| sequence.clone())
    }

    /// The strategies to set side by side, which always include the present one in Compare.
    pub(super) fn compared(&self) -> Vec<Strategy> {
        if self.focus.view != View::Compare {
            return Strategy::CLASSIC.into();
        }
        let present = Some(self.scenario().strategy).filter(|present| !self.focus.compared.contains(present));
        self.focus.compared.iter().copied().chain(present).collect()
    }

    /// The job that decides the next scenario, if one does.
    pub(super) fn blocking_job(&self) -> Option<Job> {
        let task = match (&self.scene.course, self.queued.front()) {
            (Some(course), _) if course.is_waiting => Task::Stage(course.lesson.clone(), course.cue),
            (_, Some(Queued::Edit(edit))) => Task::Cascade(edit.clone()),
            _ => return None,
        };
        Some(Job { sequence: self.scene.history.sequence(), task })
    }

    fn wanted(&self) -> Vec<Job> {
        if let Some(job) = self.blocking_job() {
            return vec![job];
        }
        let (sequence, history) = (self.sequence(), &self.scene.history);
        let mut jobs = vec![Job::new(&sequence, Task::Observe)];
        if let Some(Overlay::Picker(picker)) = &self.overlay {
            jobs.extend(picker.previewed().map(|sequence| Job::new(sequence, Task::Preview)));
        }
        let measurement =
            self.shown.as_ref().filter(|shown| shown.sequence == sequence).map(|it| &it.outcome.measurement);
        let mut tasks = Vec::new();
        if self.focus.view == View::Explore {
            tasks.extend(self.focus.query.clone().map(Task::LookUp));
            let ends = self.focus.zoom.zip(measurement).map(|(zoom, it)| zoom.ends(it.layout.space()));
            tasks.extend(ends.map(|(first, last)| Task::Window(first, last)));
        }
        tasks.push(Task::Prepare);
        tasks.extend(measurement.and_then(Measurement::drawn_node).map(Task::Draws));
        jobs.extend(tasks.into_iter().map(|task| Job::new(&sequence, task)));

        let to_compare = history.sequence_to_compare();
        let each_strategy = |task: fn(Strategy) -> Task| {
            self.compared().into_iter().map(task).map(|task| Job::new(&to_compare, task)).collect::<Vec<_>>()
        };
        match self.focus.view {
            View::Explore => jobs.extend(each_strategy(Task::Under)),
            View::Compare => jobs.extend([Task::Under, Task::Trials].into_iter().flat_map(each_strategy)),
            View::Flows => {
                let has_moves = measurement.and_then(|it| it.movement.as_ref()).is_some_and(|it| it.moved > 0);
                jobs.extend(has_moves.then(|| Job::new(&sequence, Task::MovedKeys)));
                let cursor = history.present().saturating_sub(self.focus.steps_back);
                let steps = cursor.saturating_sub(STEPS_IN_REACH)..=history.present().min(cursor + STEPS_IN_REACH);
                jobs.extend(steps.rev().map(|step| Job { sequence: self.step_sequence(step), task: Task::Step(step) }));
            }
            View::Sweep => jobs.extend(self.sweep_jobs()),
        }
        jobs
    }

    /// The one edit that led to `step`.
    pub(super) fn step_sequence(&self, step: usize) -> EditSequence {
        self.scene.history.between(step.saturating_sub(1), step)
    }

    pub(super) fn sweep_jobs(&self) -> impl Iterator<Item = Job> {
        let sequence = EditSequence { start: self.scenario().clone(), edits: Vec::new() };
        let seeds = if Plan::varies_in(self.scenario(), self.focus.axis) { Plan::SEEDS } else { 1 };
        let task = |seed| Task::Sweep(self.focus.axis, self.focus.figure, seed);
        (0..seeds).step_by(SEEDS_A_JOB as usize).map(move |seed| Job::new(&sequence, task(seed)))
    }

    pub(super) fn accept(&mut self, job: Job, answer: Result<Answer>) {
        let wanted = self.wanted();
        if !wanted.contains(&job) || matches!(answer, Err(Error::Cancelled)) {
            return;
        }
        match (&job.task, answer) {
            (_, Ok(Answer::Stage(stage))) => self.enter_stage(Ok(stage)),
            (Task::Stage(..), Err(error)) => self.enter_stage(Err(error)),
            (Task::Cascade(_), answer) => {
                self.queued.pop_front();
                match answer {
                    Ok(Answer::Applied(applied)) => self.record(applied),
                    Ok(_) => {}
                    Err(error) => self.refuse(error),
                }
            }
            (task, answer) => {
                if let Ok(Answer::Outcome(outcome)) = &answer
                    && *task != Task::Preview
                {
                    self.scene.badges.admit(outcome.measurement.rows.iter().map(|row| &row.name));
                    if *task == Task::Observe {
                        let was =
                            self.shown.replace(Shown { sequence: job.sequence.clone(), outcome: outcome.clone() });
                        self.playback.show(was.as_ref().map(|was| &was.outcome.measurement));
                    }
                }
                self.answers.insert(job, answer, &wanted, &self.scene.history.sequence());
            }
        }
        self.apply_queued();
    }
}
