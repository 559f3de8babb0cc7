//! What the other threads tell the event loop.

use super::guard::Signal;
use crate::{explorer::Event, view::Background};

pub(super) enum Message {
    Event(Event),
    Background(Background),
    Signal(Signal),
    InputEnded,
}
