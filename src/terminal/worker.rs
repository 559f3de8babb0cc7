//! The one thread that runs jobs, so that drawing and input never wait for keys to be placed.

use std::{
    sync::{
        Arc,
        mpsc::{self, Sender},
    },
    time::{Duration, Instant},
};

use super::message::Message;
use crate::{
    analysis::Lab,
    explorer::{Answer, Event, Job},
    workload::Progress,
};

pub(super) struct Worker {
    jobs: Sender<Job>,
    progress: Arc<Progress>,
    running: Option<Job>,
    started_at: Instant,
    /// How long the last figures after an edit took.
    pub last_wait: Duration,
}

impl Worker {
    pub fn spawn(messages: Sender<Message>) -> Self {
        let (jobs, inbox) = mpsc::channel::<Job>();
        let mut lab = Lab::default();
        let progress = lab.progress.clone();
        std::thread::spawn(move || {
            for job in inbox {
                _ = messages.send(Message::Event(Event::Answered(job.run(&mut lab))));
            }
        });
        Self { jobs, progress, running: None, started_at: Instant::now(), last_wait: Duration::ZERO }
    }

    /// Starts `job`, or if another is running, cancels that. Jobs never queue up.
    pub fn want(&mut self, job: Option<Job>) {
        match (&self.running, job) {
            (None, Some(job)) => {
                self.progress.reset();
                (self.running, self.started_at) = (Some(job.clone()), Instant::now());
                _ = self.jobs.send(job);
            }
            (Some(running), job) if Some(running) != job.as_ref() => self.progress.cancel(),
            _ => {}
        }
    }

    /// The running job has sent its answer.
    pub fn note_done(&mut self, answer: &Answer) {
        if answer.is_awaited() && !answer.job().edits.edits.is_empty() {
            self.last_wait = self.started_at.elapsed();
        }
        self.running = None;
    }

    pub fn running(&self) -> Option<&Job> {
        self.running.as_ref()
    }

    pub fn progress(&self) -> f64 {
        self.progress.part_done()
    }
}
