//! Picking the terminal's answer about its background out from among the keys.
//!
//! The answer is `ESC ] 11;rgb:RRRR/GGGG/BBBB`, and then `ESC \` or a bell. crossterm reads it as keys: an ESC and the
//! character after it as one key with Alt if they arrive together, and as two keys if they do not.

use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyModifiers};

use crate::view::Background;

const ESC: char = '\x1b';
const OPENING: &str = "\x1b]11;";
const ENDINGS: [&str; 2] = ["\x1b\\", "\x07"];
const LONGEST: usize = 48;

/// How long an Esc is held back while an answer is due, in case it is the start of that.
const WAIT_WHILE_DUE: Duration = Duration::from_millis(300);
/// How long the rest of an answer may take, once it has begun.
const WAIT_FOR_REST: Duration = Duration::from_secs(1);

#[derive(Debug, PartialEq)]
pub(super) enum Sifted {
    Input(Event),
    Background(Background),
}

pub(super) struct Sieve {
    /// Whether the terminal was asked, and has yet to answer.
    is_awaited: bool,
    /// What may be the start of the answer.
    text: String,
    /// The events that `text` came as, to pass on if it turns out not to be.
    held: Vec<Event>,
}

impl Sieve {
    pub fn new(is_awaited: bool) -> Self {
        Self { is_awaited, text: String::new(), held: Vec::new() }
    }

    /// How long to wait for more before calling [`Self::give_up`]; `None` if nothing is held.
    /// Once the answer `is_overdue` it will probably never come, so Esc is no longer kept waiting for it.
    pub fn patience(&self, is_overdue: bool) -> Option<Duration> {
        match self.text.len() {
            _ if self.held.is_empty() => None,
            1 if is_overdue => Some(Duration::from_millis(1)),
            length if length < OPENING.len() => Some(WAIT_WHILE_DUE),
            _ => Some(WAIT_FOR_REST),
        }
    }

    /// Passes on what was held as keys. The text is kept, so that if the rest comes after all, it is still no keys.
    pub fn give_up(&mut self) -> Vec<Sifted> {
        let held = std::mem::take(&mut self.held);
        if self.text.starts_with(OPENING) { Vec::new() } else { held.into_iter().map(Sifted::Input).collect() }
    }

    pub fn sift(&mut self, event: Event) -> Vec<Sifted> {
        let Some(typed) = characters(&event).filter(|_| self.is_awaited) else {
            // A resize or a click can come in the middle of the answer.
            let is_key = matches!(event, Event::Key(_));
            let mut sifted = if is_key { self.reset() } else { Vec::new() };
            sifted.push(Sifted::Input(event));
            return sifted;
        };
        let mut sifted = Vec::new();
        if !could_be_answer(&format!("{}{typed}", self.text)) {
            sifted = self.reset();
            if !could_be_answer(&typed) {
                sifted.push(Sifted::Input(event));
                return sifted;
            }
        }
        self.text.push_str(&typed);
        self.held.push(event);
        if let Some(answer) = ENDINGS.iter().find_map(|ending| self.text.strip_suffix(ending)) {
            sifted.extend(background(answer).map(Sifted::Background));
            *self = Self::new(false);
        }
        sifted
    }

    fn reset(&mut self) -> Vec<Sifted> {
        let sifted = self.give_up();
        self.text.clear();
        sifted
    }
}

/// What the terminal sent, if that could be part of an answer.
fn characters(event: &Event) -> Option<String> {
    let Event::Key(key) = event else { return None };
    match (key.modifiers - KeyModifiers::SHIFT, key.code) {
        (KeyModifiers::NONE, KeyCode::Esc) => Some(ESC.into()),
        (KeyModifiers::NONE, KeyCode::Char(c)) => Some(c.into()),
        (KeyModifiers::ALT, KeyCode::Char(c)) => Some([ESC, c].iter().collect()),
        (KeyModifiers::CONTROL, KeyCode::Char('g')) => Some(ENDINGS[1].into()),
        _ => None,
    }
}

fn could_be_answer(text: &str) -> bool {
    let Some(rest) = text.strip_prefix(OPENING) else { return OPENING.starts_with(text) };
    let ending = rest.trim_start_matches(|c: char| c.is_ascii_hexdigit() || "rg:/".contains(c));
    text.len() <= LONGEST && ENDINGS.iter().any(|known| known.starts_with(ending))
}

/// A channel has one to four hexadecimal digits.
fn background(reply: &str) -> Option<Background> {
    let mut channels = reply.split_once(':')?.1.split('/').map(|digits| {
        let most = 16u32.checked_pow(digits.len() as u32).filter(|_| (1..=4).contains(&digits.len()))? - 1;
        Some((u32::from_str_radix(digits, 16).ok()? * 255 / most) as u8)
    });
    Some(Background::Known([channels.next()??, channels.next()??, channels.next()??]))
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyEvent;

    use super::*;

    /// As crossterm reads `bytes` when they arrive in one piece.
    fn keys(bytes: &str) -> Vec<Event> {
        let (mut chars, mut keys) = (bytes.chars(), Vec::new());
        while let Some(c) = chars.next() {
            keys.push(Event::Key(match c {
                ESC => chars.next().map_or(KeyCode::Esc.into(), |c| KeyEvent::new(KeyCode::Char(c), KeyModifiers::ALT)),
                '\x07' => KeyEvent::new(KeyCode::Char('g'), KeyModifiers::CONTROL),
                c => KeyCode::Char(c).into(),
            }));
        }
        keys
    }

    fn sift(sieve: &mut Sieve, bytes: &str) -> Vec<Sifted> {
        keys(bytes).into_iter().flat_map(|key| sieve.sift(key)).collect()
    }

    #[test]
    fn an_answer_is_no_keys_wherever_it_is_split() {
        for ending in ENDINGS {
            let answer = format!("\x1b]11;rgb:ffff/8080/0000{ending}");
            for split in 0..answer.len() {
                let (mut sieve, (first, rest)) = (Sieve::new(true), answer.split_at(split));
                let sifted: Vec<_> = [first, rest].into_iter().flat_map(|piece| sift(&mut sieve, piece)).collect();
                assert_eq!(sifted, [Sifted::Background(Background::Known([255, 128, 0]))], "{split}");
            }
        }
    }

    #[test]
    fn keys_that_only_begin_like_an_answer_all_arrive_in_order() {
        let (mut sieve, pieces) = (Sieve::new(true), ["\x1b", "]1", "\x1b", "a"]);
        let sifted: Vec<_> = pieces.into_iter().flat_map(|piece| sift(&mut sieve, piece)).collect();
        assert_eq!(sifted, pieces.into_iter().flat_map(keys).map(Sifted::Input).collect::<Vec<_>>());
    }

    #[test]
    fn the_rest_of_an_answer_is_no_keys_even_after_its_first_byte_has_been_given_up_on() {
        let mut sieve = Sieve::new(true);
        assert_eq!((sift(&mut sieve, "\x1b").len(), sieve.give_up().len()), (0, 1));
        assert_eq!(sift(&mut sieve, "]11;rgb:0/0/0\x07"), [Sifted::Background(Background::Known([0; 3]))]);
    }
}
