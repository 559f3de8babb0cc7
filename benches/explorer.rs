//! The real explorer in a pseudo-terminal of 120 × 36: from a keypress to a whole frame with the new figures.

mod common;

use std::{
    io::{Read, Write},
    sync::mpsc::{self, Receiver},
    thread::sleep,
    time::{Duration, Instant},
};

use common::{RINGLAB, is_wanted, median, millis};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

const END_OF_FRAME: &[u8] = b"\x1b[?2026l";
const EDITS: usize = 11;

struct Explorer {
    keyboard: Box<dyn Write + Send>,
    /// The text of each whole frame.
    frames: Receiver<String>,
    child: Box<dyn Child + Send + Sync>,
    _terminal: Box<dyn MasterPty + Send>,
}

impl Explorer {
    fn start(arguments: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let pair = native_pty_system().openpty(PtySize { rows: 36, cols: 120, ..PtySize::default() })?;
        let mut command = CommandBuilder::new(RINGLAB);
        command.args(arguments.split_whitespace());
        command.env("TERM", "xterm-256color");
        let (child, mut output) = (pair.slave.spawn_command(command)?, pair.master.try_clone_reader()?);
        let (mut parser, (sender, frames)) = (vt100::Parser::new(36.try_into()?, 120.try_into()?, 0), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = vec![0; 1 << 16];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                parser.process(&bytes[..count]);
                if bytes[..count].ends_with(END_OF_FRAME) {
                    _ = sender.send(parser.screen().contents());
                }
            }
        });
        Ok(Self { keyboard: pair.master.take_writer()?, frames, child, _terminal: pair.master })
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).expect("an open terminal");
    }

    fn wait_for(&self, text: &str) -> String {
        self.frames.iter().find(|frame| frame.contains(text)).expect("a frame")
    }

    /// Lets the animation and the other strategies finish, as they would while a person reads.
    fn rest(&self) {
        while self.frames.recv_timeout(Duration::from_millis(700)).is_ok() {}
    }

    /// Only Linux tells.
    fn peak_memory(&self) -> String {
        let status = self.child.process_id().and_then(|id| std::fs::read_to_string(format!("/proc/{id}/status")).ok());
        let kilobytes = || status?.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse::<u64>().ok();
        kilobytes().map_or("–".into(), |kilobytes| format!("{} MB", kilobytes * 1024 / 1_000_000))
    }

    /// Drags the selected node for a second, and counts the frames whose figures are fresh.
    fn drag(&mut self, label: &str) -> usize {
        self.press("\x1b[H");
        let frame = self.wait_for("›");
        self.rest();
        let ring =
            frame.lines().zip(1..).filter_map(|(line, row)| Some((line[..line.find(label)?].chars().count() + 2, row)));
        let (column, row) = ring.min().expect("a label");
        self.press(&format!("\x1b[<0;{column};{row}M"));
        let start = Instant::now();
        for step in (0..).take_while(|_| start.elapsed() < Duration::from_secs(1)) {
            self.press(&format!("\x1b[<32;{};5M", 10 + step % 50));
            sleep(Duration::from_millis(8));
        }
        self.frames.try_iter().filter(|frame| !frame.contains("stale")).count()
    }
}

impl Drop for Explorer {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let million = ["vnodes", "ring", "range", "redis", "cassandra", "memcached", "haproxy", "nginx"];
    let slower = ["modulo", "jump", "maglev", "bounded-vnodes", "rendezvous", "multi-probe"];
    let mut rows: Vec<_> = million.into_iter().chain(slower).map(|strategy| (strategy, 100, 160, "1M")).collect();
    rows.extend([("vnodes", 100, 160, "10M"), ("vnodes", 1000, 256, "10M"), ("vnodes", 9000, 100, "1M")]);
    println!(
        "| Strategy | Nodes × points | Keys | Some answer | New figures | Slowest | Peak memory |\n|{}",
        " --- |".repeat(7)
    );
    for (strategy, nodes, points, keys) in
        rows.into_iter().filter(|row| is_wanted(&format!("{} {} {}", row.0, row.1, row.3)))
    {
        let mut explorer =
            Explorer::start(&format!("--strategy {strategy} --nodes {nodes} --vnodes {points} --keys {keys}"))?;
        explorer.wait_for("fullest");
        let (mut answers, mut figures) = (Vec::new(), Vec::new());
        for added in 1..=EDITS {
            explorer.rest();
            let (start, headline) = (Instant::now(), format!("added node-{}", nodes + added));
            explorer.press("a");
            let first = explorer.wait_for("");
            answers.push(start.elapsed());
            if !first.contains(&headline) {
                explorer.wait_for(&headline);
            }
            figures.push(start.elapsed());
        }
        let slowest = figures.iter().max().copied().unwrap_or_default();
        let [answer, figures, slowest] = [median(answers), median(figures), slowest].map(millis);
        println!(
            "| `{strategy}` | {nodes} × {points} | {keys} | {answer} | {figures} | {slowest} | {} |",
            explorer.peak_memory()
        );
    }
    if is_wanted("drag") {
        let mut explorer = Explorer::start("--nodes 100 --vnodes 160 --keys 1M")?;
        explorer.press("j");
        explorer.rest();
        println!("\nA drag at 1M keys, moving 120 times a second: {} fresh frames a second", explorer.drag("node-1"));
    }
    if is_wanted("paste") {
        let mut explorer = Explorer::start("--nodes 5")?;
        explorer.rest();
        let (mut last, mut longest) = (Instant::now(), Duration::ZERO);
        explorer.press(&"a".repeat(3000));
        while !explorer.wait_for("").contains("added node-3005") {
            longest = longest.max(std::mem::replace(&mut last, Instant::now()).elapsed());
        }
        println!(
            "3,000 `a` at once: at most {} between frames, {}",
            millis(longest.max(last.elapsed())),
            explorer.peak_memory()
        );
    }
    let listed: Vec<String> = (0..200_000).map(|key| format!("(name: \"listed-{key}\")")).collect();
    let file = tempfile::Builder::new().suffix(".ron").tempfile()?;
    std::fs::write(&file, format!("(nodes: [(name: \"a\")], keys: Listed([{}]))", listed.join(",")))?;
    let path = file.path().to_string_lossy();
    let histories = [("--nodes 9000 --strategy ring", "a", 999, "added node-9999"), (&path, "n", 100, "200,100 keys")];
    for (scene, key, edits, last) in histories.into_iter().filter(|_| is_wanted("history")) {
        let mut explorer = Explorer::start(scene)?;
        explorer.wait_for("fullest");
        explorer.press(key);
        explorer.rest();
        let after_one = explorer.peak_memory();
        explorer.press(&key.repeat(edits - 1));
        explorer.wait_for(last);
        explorer.rest();
        println!("`{key}` {edits} times, to {last}: {after_one} after one, {} after all", explorer.peak_memory());
    }
    for (arguments, first_words) in
        [("", "fullest"), ("practice", "question 1")].into_iter().filter(|_| is_wanted("start"))
    {
        let first_frame = |_| {
            let start = Instant::now();
            let explorer = Explorer::start(arguments).expect("ringlab");
            explorer.wait_for(first_words);
            start.elapsed()
        };
        println!(
            "From the start of `ringlab {arguments}` to its first frame: {}",
            millis(median((0..EDITS).map(first_frame).collect()))
        );
    }
    Ok(())
}
