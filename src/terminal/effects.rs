//! Carrying out the explorer's effects on files.

use std::sync::mpsc::{self, Sender};

use super::message::Message;
use crate::{
    explorer::{Effect, Event, Explorer, Purpose, Save, Saving},
    file::{self, Document, Source},
    view::Screen,
};

/// Runs an effect about files here and now. Any other gives `None`.
pub fn run_effect(effect: Effect, explorer: &Explorer, screen: &Screen) -> Option<Event> {
    Some(match effect {
        Effect::ListFiles => Event::FilesListed(file::scenario_files()),
        Effect::Load(source, purpose) => Event::Loaded(source.clone(), purpose, source.load()),
        Effect::Save(save) => {
            let saved = match &save.content {
                Saving::Scenario(document) => file::save_scenario(document, &save.path, save.may_replace),
                Saving::Svg(svg) => file::save_picture(svg, &save.path, save.may_replace),
            };
            Event::Saved(save, saved)
        }
        Effect::TakePicture(path) => {
            let save = Save { path, content: Saving::Svg(screen.picture(explorer)), may_replace: false };
            return run_effect(Effect::Save(save), explorer, screen);
        }
        Effect::Quit | Effect::Suspend | Effect::Repaint | Effect::CaptureMouse(_) => return None,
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
