//! Reads the keyboard and the mouse on a thread of its own.

use std::{
    io,
    sync::mpsc::Sender,
    time::{Duration, Instant},
};

use crossterm::event::{self, MouseEventKind};

use super::{
    message::Message,
    reply::{Sieve, Sifted},
};
use crate::explorer::Event;

/// Even over a slow line, a terminal that answers at all has done so by then.
const ANSWER_IS_DUE: Duration = Duration::from_secs(2);

/// `awaits_reply` says whether the terminal has been asked for its background.
/// The thread is never joined: once the terminal has hung up, the read may never return.
pub(super) fn spawn(messages: Sender<Message>, awaits_reply: bool) {
    std::thread::spawn(move || {
        let (mut sieve, asked_at) = (Sieve::new(awaits_reply), Instant::now());
        while let Ok(sifted) = next(&mut sieve, asked_at.elapsed() > ANSWER_IS_DUE) {
            for message in sifted.into_iter().filter_map(message) {
                _ = messages.send(message);
            }
        }
        _ = messages.send(Message::InputEnded);
    });
}

fn next(sieve: &mut Sieve, is_overdue: bool) -> io::Result<Vec<Sifted>> {
    match sieve.patience(is_overdue) {
        Some(patience) if !event::poll(patience)? => Ok(sieve.give_up()),
        _ => Ok(sieve.sift(event::read()?)),
    }
}

fn message(sifted: Sifted) -> Option<Message> {
    match sifted {
        Sifted::Input(event::Event::Mouse(mouse)) if mouse.kind == MouseEventKind::Moved => None,
        Sifted::Input(input) => Some(Message::Event(Event::Input(input))),
        Sifted::Background(background) => Some(Message::Background(background)),
    }
}
