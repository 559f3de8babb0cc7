//! Asking a terminal about itself, and picking its answers out from among the keys.
//!
//! crossterm drops one answer and reads the others as keys, so until the last has come we read the bytes ourselves.

use std::time::Duration;

use crossterm::event::Event;

use super::graphics::Protocol;
use crate::view::Background;

/// Its background, its name, and its attributes. Every terminal answers the last, and answers in order.
pub(super) const QUESTIONS: &str = "\x1b]11;?\x1b\\\x1b[>0q\x1b[c";

const ESC: u8 = 0x1b;
const BACKGROUND: &str = "\x1b]11;";
const NAME: &str = "\x1bP>|";
const ATTRIBUTES: &str = "\x1b[?";
const OPENINGS: [&str; 3] = [BACKGROUND, NAME, ATTRIBUTES];
const SIXEL_ATTRIBUTE: &str = "4";
const LONGEST: usize = 128;

/// How long an Esc is held back while an answer is due, in case it is the start of that.
const WAIT_WHILE_DUE: Duration = Duration::from_millis(300);
/// How long the rest of an answer may take, once it has begun.
const WAIT_FOR_REST: Duration = Duration::from_secs(1);

#[derive(Debug, PartialEq)]
pub(super) enum Sifted {
    Input(Event),
    Background(Background),
    /// The last answer.
    Graphics(Option<Protocol>),
}

#[derive(Default)]
pub(super) struct Sieve {
    /// What may be the start of an answer.
    text: String,
    /// The part of that to pass on if it is none, each byte with whether it was the last of a read.
    held: Vec<(u8, bool)>,
    /// The start of a key.
    key: Vec<u8>,
    name: String,
    has_last_answer: bool,
}

impl Sieve {
    /// Whether all is answered, and no key is half read.
    pub fn is_done(&self) -> bool {
        self.has_last_answer && self.held.is_empty() && self.key.is_empty()
    }

    /// How long to wait for more before calling [`Self::give_up`]; `None` if nothing is held.
    /// Once the answers are overdue they will probably never come, so Esc is no longer kept waiting for them.
    pub fn patience(&self, is_overdue: bool) -> Option<Duration> {
        match () {
            () if self.held.is_empty() => None,
            () if self.has_opening() => Some(WAIT_FOR_REST),
            () if is_overdue => Some(Duration::from_millis(1)),
            () => Some(WAIT_WHILE_DUE),
        }
    }

    fn has_opening(&self) -> bool {
        OPENINGS.iter().any(|opening| self.text.starts_with(opening))
    }

    /// Passes on what was held as keys. The text is kept, so that if the rest comes after all, it is still no keys.
    pub fn give_up(&mut self) -> Vec<Sifted> {
        let held = std::mem::take(&mut self.held);
        if self.has_opening() {
            Vec::new()
        } else {
            held.into_iter().filter_map(|(byte, is_last)| self.read_key(byte, is_last)).collect()
        }
    }

    /// Stops taking what comes next for the rest of an answer.
    pub fn forget(&mut self) {
        self.text.clear();
    }

    /// Takes the bytes of one read.
    pub fn sift(&mut self, bytes: &[u8]) -> Vec<Sifted> {
        let mut sifted = Vec::new();
        for (place, &byte) in bytes.iter().enumerate() {
            let is_last = place + 1 == bytes.len();
            if !could_be_answer(&format!("{}{}", self.text, char::from(byte))) {
                sifted.extend(self.give_up());
                self.text.clear();
                if byte != ESC {
                    sifted.extend(self.read_key(byte, is_last));
                    continue;
                }
            }
            self.text.push(byte.into());
            self.held.push((byte, is_last));
            sifted.extend(self.take_answer());
        }
        sifted
    }

    /// An ESC is the Esc key only if nothing came with it.
    fn read_key(&mut self, byte: u8, is_last: bool) -> Option<Sifted> {
        self.key.push(byte);
        let parsed = if self.key == [ESC] && !is_last { Ok(None) } else { terminput::Event::parse_from(&self.key) };
        if !matches!(parsed, Ok(None)) {
            self.key.clear();
        }
        terminput_crossterm::to_crossterm(parsed.ok()??).ok().map(Sifted::Input)
    }

    fn take_answer(&mut self) -> Option<Sifted> {
        let (opening, rest) =
            OPENINGS.into_iter().find_map(|opening| Some((opening, self.text.strip_prefix(opening)?)))?;
        let body = endings(opening).iter().find_map(|ending| rest.strip_suffix(ending))?.to_owned();
        (self.text, self.held) = Default::default();
        match opening {
            BACKGROUND => background(&body).map(Sifted::Background),
            NAME => {
                self.name = body;
                None
            }
            _ => {
                self.has_last_answer = true;
                // The first number is the terminal's class, and no attribute.
                let has_sixel = body.split(';').skip(1).any(|attribute| attribute == SIXEL_ATTRIBUTE);
                Some(Sifted::Graphics(Protocol::of(&self.name, has_sixel)))
            }
        }
    }
}

fn endings(opening: &str) -> &'static [&'static str] {
    if opening == ATTRIBUTES { &["c"] } else { &["\x1b\\", "\x07"] }
}

fn could_be_answer(text: &str) -> bool {
    OPENINGS.into_iter().any(|opening| {
        let Some(rest) = text.strip_prefix(opening) else { return opening.starts_with(text) };
        let ending = rest.trim_start_matches(|c: char| match opening {
            BACKGROUND => c.is_ascii_hexdigit() || "rg:/".contains(c),
            NAME => !c.is_control(),
            _ => c.is_ascii_digit() || c == ';',
        });
        text.len() <= LONGEST && endings(opening).iter().any(|known| known.starts_with(ending))
    })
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
    use crossterm::event::KeyCode;

    use super::*;

    fn sift(sieve: &mut Sieve, reads: &[&str]) -> Vec<Sifted> {
        reads.iter().flat_map(|read| sieve.sift(read.as_bytes())).collect()
    }

    fn key(code: KeyCode) -> Sifted {
        Sifted::Input(Event::Key(code.into()))
    }

    #[test]
    fn answers_are_no_keys_wherever_they_are_split() {
        for ending in endings(BACKGROUND) {
            let answers = format!("\x1b]11;rgb:ffff/8080/0000{ending}a\x1bP>|foot(1.21)\x1b\\\x1b[?62;4;22c");
            for split in 0..answers.len() {
                let (mut sieve, (first, rest)) = (Sieve::default(), answers.split_at(split));
                let background = Sifted::Background(Background::Known([255, 128, 0]));
                let expected = [background, key(KeyCode::Char('a')), Sifted::Graphics(Some(Protocol::Sixel))];
                assert_eq!(sift(&mut sieve, &[first, rest]), expected, "{split}");
                assert!(sieve.is_done());
            }
        }
    }

    #[test]
    fn a_name_outranks_the_attributes() {
        for (answers, protocol) in [
            ("\x1bP>|kitty(0.41.1)\x1b\\\x1b[?62;c", Some(Protocol::Kitty)),
            ("\x1bP>|WezTerm 20240203\x1b\\\x1b[?65;4;6c", Some(Protocol::Iterm2)),
            ("\x1bP>|tmux 3.5\x1b\\\x1b[?1;2;4c", None),
            ("\x1b[?4;6c", None),
        ] {
            assert_eq!(sift(&mut Sieve::default(), &[answers]), [Sifted::Graphics(protocol)]);
        }
    }

    #[test]
    fn keys_that_only_begin_like_an_answer_all_arrive_in_order() {
        use KeyCode::{Char, Esc, Up};
        let sifted = sift(&mut Sieve::default(), &["\x1b", "]1", "\x1b", "a\x1b[A", "é"]);
        assert_eq!(sifted, [Esc, Char(']'), Char('1'), Esc, Char('a'), Up, Char('é')].map(key));
    }

    #[test]
    fn the_rest_of_an_answer_is_no_keys_even_after_its_first_byte_has_been_given_up_on() {
        let mut sieve = Sieve::default();
        assert_eq!((sift(&mut sieve, &["\x1b"]).len(), sieve.give_up().len()), (0, 1));
        assert_eq!(sift(&mut sieve, &["]11;rgb:0/0/0\x07"]), [Sifted::Background(Background::Known([0; 3]))]);
    }
}
