//! The one thread that runs jobs, so that drawing and input never wait for keys to be placed.

use std::sync::{
    Arc,
    mpsc::{self, Sender},
};

use super::Message;
use crate::{
    analysis::Lab,
    scenario::Error,
    screen::{Event, Job},
    workload::Progress,
};

pub(super) struct Worker {
    jobs: Sender<Job>,
    progress: Arc<Progress>,
    running: Option<Job>,
}

impl Worker {
    pub fn spawn(messages: Sender<Message>) -> Self {
        let (jobs, inbox) = mpsc::channel::<Job>();
        let mut lab = Lab::default();
        let progress = lab.progress.clone();
        std::thread::spawn(move || {
            for job in inbox {
                let answer = job.run(&mut lab);
                _ = messages.send(Message::Event(Event::Answered(job, answer)));
            }
        });
        Self { jobs, progress, running: None }
    }

    /// Starts `job`, or if another is running, cancels that. Jobs never queue up.
    pub fn want(&mut self, job: Option<Job>) {
        match (&self.running, job) {
            (None, Some(job)) => {
                self.progress.reset();
                self.running = Some(job.clone());
                _ = self.jobs.send(job);
            }
            (Some(running), job) if Some(running) != job.as_ref() => self.progress.cancel(),
            _ => {}
        }
    }

    /// Notes the end of the running job. Whatever error a cancelled one gives, it only means "cancelled".
    pub fn pass_on(&mut self, event: Event) -> Event {
        let Event::Answered(job, answer) = event else { return event };
        self.running = None;
        Event::Answered(
            job,
            answer.map_err(|error| if self.progress.check().is_err() { Error::Cancelled } else { error }),
        )
    }

    pub fn running(&self) -> Option<&Job> {
        self.running.as_ref()
    }

    pub fn progress(&self) -> f64 {
        self.progress.part_done()
    }
}
