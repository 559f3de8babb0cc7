//! What the other threads tell the event loop.

use std::sync::Arc;

use super::{
    graphics::{Image, Protocol},
    guard::Signal,
};
use crate::{
    explorer::Event,
    view::{Background, Frame},
};

pub(super) enum Message {
    Event(Event),
    #[cfg_attr(not(unix), expect(dead_code, reason = "only on Unix is the terminal asked"))]
    Background(Background),
    /// The terminal's last answer.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only on Unix is the terminal asked"))]
    Graphics(Option<Protocol>),
    Encoded(Frame, Option<Arc<Image>>),
    Signal(Signal),
    InputEnded,
}

impl Message {
    pub fn is_awaited_answer(&self) -> bool {
        matches!(self, Self::Event(Event::Answered(answer)) if answer.is_awaited())
    }
}
