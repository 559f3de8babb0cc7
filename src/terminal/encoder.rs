//! Paints and encodes pictures on a thread of its own, so that the keyboard never waits for that.

use std::sync::{
    Arc,
    mpsc::{self, Sender},
};

use super::{
    graphics::{Canvas, Image},
    message::Message,
};
use crate::view::Frame;

pub(super) struct Encoder {
    frames: Sender<(Frame, Canvas)>,
    /// Whether a frame has yet to come back.
    pub is_busy: bool,
}

impl Encoder {
    /// Each frame comes back as [`Message::Encoded`], so that its words and its image are shown together.
    pub fn spawn(messages: Sender<Message>) -> Self {
        let (frames, waiting) = mpsc::channel::<(Frame, Canvas)>();
        std::thread::spawn(move || {
            let mut last: Option<(Canvas, Option<Arc<Image>>)> = None;
            for (frame, canvas) in waiting {
                let image = match last {
                    Some((drawn, image)) if drawn == canvas => image,
                    last => canvas.encode(last.and_then(|(_, image)| image).as_deref()).map(Arc::new),
                };
                last = Some((canvas, image.clone()));
                _ = messages.send(Message::Encoded(frame, image));
            }
        });
        Self { frames, is_busy: false }
    }

    pub fn encode(&mut self, frame: Frame, canvas: Canvas) {
        self.is_busy = self.frames.send((frame, canvas)).is_ok();
    }
}
