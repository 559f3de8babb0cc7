//! Carrying out the explorer's effects on files.

use std::{
    path::PathBuf,
    sync::mpsc::{self, Sender},
    thread::JoinHandle,
};

use super::message::Message;
use crate::{
    explorer::{Effect, Event, Explorer, Purpose, Save, Saving},
    file::{self, Document, Saved, Source},
    view::Screen,
};

/// Runs an effect about files here and now. Any other gives `None`.
pub fn run_effect(effect: Effect, explorer: &Explorer, screen: &Screen) -> Option<Event> {
    Some(match effect {
        Effect::ListFiles => Event::FilesListed(file::scenario_files()),
        Effect::Load(source, purpose) => Event::Loaded(source.clone(), purpose, source.load()),
        Effect::Save(save) => write(save),
        Effect::TakePicture(path) => write(picture(path, explorer, screen)),
        Effect::Quit | Effect::Suspend | Effect::Repaint | Effect::TogglePictures | Effect::CaptureMouse(_) => {
            return None;
        }
    })
}

pub(super) fn picture(path: PathBuf, explorer: &Explorer, screen: &Screen) -> Save {
    Save { path, content: Saving::Svg(screen.picture(explorer)), may_replace: false }
}

fn write(save: Save) -> Event {
    let saved = match &save.content {
        Saving::Scenario(document) => file::save_scenario(document, &save.path, save.may_replace),
        Saving::Svg(svg) => file::save_picture(svg, &save.path, save.may_replace),
    };
    Event::Saved(save, saved)
}

/// Saves on threads of their own, as the file that is replaced must first be read, and that can take seconds.
/// Dropping it waits for them, so that no way out cuts a save short.
pub(super) struct Saver {
    messages: Sender<Message>,
    writing: Vec<JoinHandle<()>>,
}

impl Saver {
    pub fn new(messages: Sender<Message>) -> Self {
        Self { messages, writing: Vec::new() }
    }

    /// That there is such a file already is told at once, so that a `y` which is typed ahead finds its question.
    pub fn save(&mut self, save: Save) -> Option<Event> {
        if !save.may_replace && save.path.is_file() {
            return Some(Event::Saved(save, Ok(Saved::WouldReplace)));
        }
        let messages = self.messages.clone();
        self.writing.retain(|thread| !thread.is_finished());
        self.writing.push(std::thread::spawn(move || _ = messages.send(Message::Event(write(save)))));
        None
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        for thread in self.writing.drain(..) {
            _ = thread.join();
        }
    }
}

/// Loads on a thread of its own, as a scenario's key file can take seconds.
pub(super) struct Loader(Sender<(Source, Purpose)>);

impl Loader {
    pub fn spawn(
        messages: Sender<Message>,
        load_with_options: impl Fn(&Source) -> file::Result<Document> + Send + 'static,
    ) -> Self {
        let (requests, inbox) = mpsc::channel::<(Source, Purpose)>();
        std::thread::spawn(move || {
            while let Ok(first) = inbox.recv() {
                // Only the latest is still wanted, but a mere preview displaces no other.
                let waiting = std::iter::once(first).chain(inbox.try_iter());
                let Some((source, purpose)) = waiting.max_by_key(|(_, purpose)| *purpose != Purpose::Preview) else {
                    continue;
                };
                let loaded = if purpose == (Purpose::Reload { with_options: true }) {
                    load_with_options(&source)
                } else {
                    source.load()
                };
                _ = messages.send(Message::Event(Event::Loaded(source, purpose, loaded)));
            }
        });
        Self(requests)
    }

    pub fn load(&self, source: Source, purpose: Purpose) {
        _ = self.0.send((source, purpose));
    }
}
