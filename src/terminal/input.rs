//! Reads the keyboard and the mouse, and picks out the terminal's answer about its background.

use std::sync::mpsc::Sender;

use crossterm::event::{self, KeyCode, KeyModifiers, MouseEventKind};

use super::message::Message;
use crate::{explorer::Event, view::Background};

/// The thread is never joined: once the terminal has hung up, the read may never return.
pub(super) fn spawn(messages: Sender<Message>) {
    std::thread::spawn(move || {
        let mut reply = Reply::default();
        while let Ok(event) = event::read() {
            if reply.sift(event).is_some_and(|message| messages.send(message).is_err()) {
                return;
            }
        }
        _ = messages.send(Message::InputEnded);
    });
}

/// The answer, `ESC ] 11;rgb:RRRR/GGGG/BBBB` and then `ESC \` or a bell, which crossterm reads as keys.
#[derive(Default)]
struct Reply(Option<String>);

impl Reply {
    const OPENING: &str = "11;";

    fn sift(&mut self, event: event::Event) -> Option<Message> {
        let typed = match &event {
            event::Event::Key(key) => (key.modifiers - KeyModifiers::SHIFT, key.code),
            event::Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved => return None,
            _ => return Some(Message::Event(Event::Input(event))),
        };
        match (self.0.take(), typed) {
            (_, (KeyModifiers::ALT, KeyCode::Char(']'))) => self.0 = Some(String::new()),
            (Some(text), (KeyModifiers::ALT, KeyCode::Char('\\')) | (KeyModifiers::CONTROL, KeyCode::Char('g'))) => {
                return background(&text).map(Message::Background);
            }
            (Some(text), (KeyModifiers::NONE, KeyCode::Char(c)))
                if text.len() < 40 && Self::OPENING.chars().nth(text.len()).is_none_or(|expected| expected == c) =>
            {
                self.0 = Some(format!("{text}{c}"));
            }
            _ => return Some(Message::Event(Event::Input(event))),
        }
        None
    }
}

/// A channel has one to four hexadecimal digits.
fn background(reply: &str) -> Option<Background> {
    let mut channels = reply.split_once(':')?.1.split('/').map(|digits| {
        let most = 16u32.checked_pow(digits.len() as u32).filter(|_| (1..=4).contains(&digits.len()))? - 1;
        Some((u32::from_str_radix(digits, 16).ok()? * 255 / most) as u8)
    });
    Some(Background::Known([channels.next()??, channels.next()??, channels.next()??]))
}
