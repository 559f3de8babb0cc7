//! Progress on standard error, for work that turns out to be long.

use std::{
    io::{self, IsTerminal},
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};

use crate::analysis::Lab;

/// Work that is done sooner shows nothing.
const DELAY: Duration = Duration::from_millis(250);
const INTERVAL: Duration = Duration::from_millis(80);

/// Runs `work`, and if standard error is a terminal, shows how far its pass over the keys has come.
pub fn show<T>(lab: &mut Lab, label: &str, work: impl FnOnce(&mut Lab) -> T) -> T {
    each(lab, label, 1, [work], |lab, work| work(lab)).remove(0)
}

/// Runs `work` on each of `count` `items`, under one bar.
pub fn each<I, T>(
    lab: &mut Lab,
    label: &str,
    count: usize,
    items: impl IntoIterator<Item = I>,
    mut work: impl FnMut(&mut Lab, I) -> T,
) -> Vec<T> {
    const STEPS: f64 = 1000.0;
    let (finished, news) = mpsc::channel::<usize>();
    let progress = lab.progress.clone();
    let follow = move || {
        let (started, mut done, mut bar) = (std::time::Instant::now(), 0, None);
        loop {
            match news.recv_timeout(INTERVAL) {
                Ok(count) => done = count,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return bar.iter().for_each(ProgressBar::finish_and_clear),
            }
            if started.elapsed() > DELAY {
                let style = ProgressStyle::with_template("{spinner} {msg} {bar:30} {elapsed}")
                    .unwrap_or(ProgressStyle::default_bar());
                let bar = bar.get_or_insert_with(|| {
                    ProgressBar::new(STEPS as u64).with_style(style).with_message(label.to_owned())
                });
                bar.set_position(
                    (if count == 1 { progress.part_done() } else { done as f64 / count as f64 } * STEPS) as u64,
                );
                bar.tick();
            }
        }
    };
    std::thread::scope(|scope| {
        if io::stderr().is_terminal() {
            scope.spawn(follow);
        }
        let run = move |(item, done)| {
            let result = work(lab, item);
            _ = finished.send(done);
            result
        };
        items.into_iter().zip(1..).map(run).collect()
    })
}
