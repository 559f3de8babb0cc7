//! What the benchmarks share. `cargo bench -- WORD` runs only the rows that have that word.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::{
    process::{Command, Stdio},
    time::{Duration, Instant},
};

pub const RINGLAB: &str = env!("CARGO_BIN_EXE_ringlab");

pub fn is_wanted(row: &str) -> bool {
    std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).all(|word| row.contains(&word))
}

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The whole life of the process, with its output thrown away. 0 `threads` is one for each core.
pub fn time_command(line: &str, threads: usize) -> Duration {
    let mut command = Command::new(RINGLAB);
    command.args(shlex::split(line).expect("a command line")).env("RAYON_NUM_THREADS", threads.to_string());
    time(|| assert!(command.stdout(Stdio::null()).stderr(Stdio::null()).status().expect("ringlab").success(), "{line}"))
}

pub fn millis(time: Duration) -> String {
    let millis = time.as_secs_f64() * 1000.0;
    format!("{millis:.*} ms", usize::from(millis < 100.0))
}
