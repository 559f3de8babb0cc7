//! What the other threads tell the event loop.

use super::guard::Signal;
use crate::{explorer::Event, view::Background};

#[expect(clippy::large_enum_variant, reason = "nearly every message is an event")]
pub(super) enum Message {
    Event(Event),
    Background(Background),
    Signal(Signal),
    InputEnded,
}
