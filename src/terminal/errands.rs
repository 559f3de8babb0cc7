//! The explorer's errands among files.

use std::sync::mpsc::{self, Sender};

use super::Message;
use crate::{
    file::{self, Document, Source},
    screen::{Errand, Event, Purpose, Saving},
};

/// Runs an errand about files here and now. Any other gives `None`.
pub fn run_errand(errand: Errand) -> Option<Event> {
    Some(match errand {
        Errand::ListFiles => Event::FilesListed(file::scenario_files()),
        Errand::Load(source, purpose) => Event::Loaded(source.clone(), purpose, source.load()),
        Errand::Save(save) => {
            let saved = match &save.content {
                Saving::Scenario(document) => file::save_scenario(document, &save.path, save.may_replace),
                Saving::Svg(svg) => file::save_picture(svg, &save.path, save.may_replace),
            };
            Event::Saved(save, saved)
        }
        Errand::Quit | Errand::Suspend | Errand::Repaint | Errand::CaptureMouse(_) => return None,
    })
}

/// Loads on a thread of its own, as a scenario's key file can take seconds.
pub(super) struct Loader(Sender<(Source, Purpose)>);

impl Loader {
    pub fn spawn(
        messages: Sender<Message>,
        reload: impl Fn(&Source) -> file::Result<Document> + Send + 'static,
    ) -> Self {
        let (requests, inbox) = mpsc::channel::<(Source, Purpose)>();
        std::thread::spawn(move || {
            while let Ok(first) = inbox.recv() {
                // Only the latest is still wanted, but a mere preview displaces no other.
                let waiting = std::iter::once(first).chain(inbox.try_iter());
                let Some((source, purpose)) = waiting.max_by_key(|(_, purpose)| *purpose != Purpose::Preview) else {
                    continue;
                };
                let loaded = if purpose == Purpose::Reload { reload(&source) } else { source.load() };
                _ = messages.send(Message::Event(Event::Loaded(source, purpose, loaded)));
            }
        });
        Self(requests)
    }

    pub fn load(&self, source: Source, purpose: Purpose) {
        _ = self.0.send((source, purpose));
    }
}
