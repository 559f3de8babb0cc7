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
    workload::Watch,
};

pub(super) struct Worker {
    jobs: Sender<Job>,
    watch: Arc<Watch>,
    running: Option<Job>,
}

impl Worker {
    pub fn spawn(messages: Sender<Message>) -> Self {
        let (jobs, inbox) = mpsc::channel::<Job>();
        let mut lab = Lab::default();
        let watch = lab.watch.clone();
        std::thread::spawn(move || {
            for job in inbox {
                let answer = job.run(&mut lab);
                _ = messages.send(Message::Event(Event::Answered(job, answer)));
            }
        });
        Self { jobs, watch, running: None }
    }

    /// Starts `job`, or if another is running, cancels that. Jobs never queue up.
    pub fn want(&mut self, job: Option<Job>) {
        match (&self.running, job) {
            (None, Some(job)) => {
                self.watch.reset();
                self.running = Some(job.clone());
                _ = self.jobs.send(job);
            }
            (Some(running), job) if Some(running) != job.as_ref() => self.watch.cancel(),
            _ => {}
        }
    }

    /// Notes the end of the running job. Whatever error a cancelled one gives, it only means "cancelled".
    pub fn pass_on(&mut self, event: Event) -> Event {
        let Event::Answered(job, answer) = event else { return event };
        self.running = None;
        Event::Answered(job, answer.map_err(|error| if self.watch.check().is_err() { Error::Cancelled } else { error }))
    }

    pub fn running(&self) -> Option<&Job> {
        self.running.as_ref()
    }

    pub fn progress(&self) -> f64 {
        self.watch.progress()
    }
}
