//! Progress on standard error, for work that turns out to be long.

use std::{
    io::{self, IsTerminal},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

use crate::{analysis::Lab, workload::Progress};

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
    let (sender, items_done) = mpsc::channel();
    let progress = lab.progress.clone();
    std::thread::scope(|scope| {
        if io::stderr().is_terminal() {
            scope.spawn(move || draw_bar_until_done(label, count, &items_done, &progress));
        }
        // Moved in here, so that dropping it ends the bar's thread before the scope waits for that.
        let sender = sender;
        let mut results = Vec::new();
        for item in items {
            results.push(work(lab, item));
            _ = sender.send(results.len());
        }
        results
    })
}

/// The bar follows the items that are done or, if there is only one, its pass over the keys.
fn draw_bar_until_done(label: &str, count: usize, items_done: &Receiver<usize>, progress: &Progress) {
    const STEPS: u64 = 1000;
    let (started, mut done, mut bar) = (Instant::now(), 0, None);
    loop {
        match items_done.recv_timeout(INTERVAL) {
            Ok(items) => done = items,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return bar.iter().for_each(ProgressBar::finish_and_clear),
        }
        if started.elapsed() > DELAY {
            let style = ProgressStyle::with_template("{spinner} {msg} {bar:30} {elapsed}")
                .unwrap_or(ProgressStyle::default_bar());
            let bar =
                bar.get_or_insert_with(|| ProgressBar::new(STEPS).with_style(style).with_message(label.to_owned()));
            let part = if count == 1 { progress.part_done() } else { done as f64 / count as f64 };
            bar.set_position((part * STEPS as f64) as u64);
            bar.tick();
        }
    }
}
