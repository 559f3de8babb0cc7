//! Reads the keyboard and the mouse on a thread of its own.

use std::{io, sync::mpsc::Sender};

use crossterm::event::{self, MouseEventKind};

use super::message::Message;
use crate::explorer::Event;

/// Starts reading. With `may_ask`, it first asks the terminal about itself, and says whether it did.
/// The terminal must be taken, or the answers would be echoed.
///
/// The thread is never joined: once the terminal has hung up, the read may never return.
pub(super) fn spawn(messages: Sender<Message>, may_ask: bool) -> io::Result<bool> {
    // The Linux console would print a part of the question.
    let asks = may_ask && cfg!(unix) && std::env::var("TERM").is_ok_and(|term| !["linux", "dumb"].contains(&&*term));
    #[cfg(unix)]
    if asks {
        crossterm::execute!(io::stdout(), crossterm::style::Print(super::reply::QUESTIONS))?;
    }
    std::thread::spawn(move || {
        #[cfg(unix)]
        let is_open = !asks || read_until_answered(&messages).is_ok();
        #[cfg(not(unix))]
        let is_open = true;
        while is_open && let Ok(input) = event::read() {
            pass_on(input, &messages);
        }
        _ = messages.send(Message::InputEnded);
    });
    Ok(asks)
}

fn pass_on(input: event::Event, messages: &Sender<Message>) {
    if !matches!(input, event::Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved) {
        _ = messages.send(Message::Event(Event::Input(input)));
    }
}

/// Keys are passed on as they come, so a terminal that never answers is as usable as any.
#[cfg(unix)]
fn read_until_answered(messages: &Sender<Message>) -> io::Result<()> {
    use std::{
        fs::File,
        io::Read,
        os::fd::AsRawFd,
        time::{Duration, Instant},
    };

    use filedescriptor::{POLLIN, poll, pollfd};

    use super::reply::{Sieve, Sifted};

    /// Even over a slow line, a terminal that answers at all has done so by then.
    const ANSWER_IS_DUE: Duration = Duration::from_secs(2);

    let (mut terminal, mut sieve, asked_at) = (File::open("/dev/tty")?, Sieve::default(), Instant::now());
    let mut bytes = [0; 1024];
    while !sieve.is_done() {
        let mut watched = [pollfd { fd: terminal.as_raw_fd(), events: POLLIN, revents: 0 }];
        let sifted = match sieve.patience(asked_at.elapsed() > ANSWER_IS_DUE) {
            Some(patience) if !poll(&mut watched, Some(patience)).is_ok_and(|ready| ready > 0) => sieve.give_up(),
            _ => match terminal.read(&mut bytes)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                count => sieve.sift(&bytes[..count]),
            },
        };
        if asked_at.elapsed() > ANSWER_IS_DUE && sieve.patience(true).is_none() {
            sieve.forget();
        }
        for sifted in sifted {
            match sifted {
                Sifted::Input(input) => pass_on(input, messages),
                Sifted::Background(background) => _ = messages.send(Message::Background(background)),
                Sifted::Graphics(protocol) => _ = messages.send(Message::Graphics(protocol)),
            }
        }
    }
    Ok(())
}
