//! What goes into the explorer, and what it asks of the world outside.

use std::path::PathBuf;

use crossterm::event::{self as input, KeyEventKind};
use ratatui::layout::Size;

use super::{Answer, Explorer, Job, keys, overlay::Overlay};
use crate::{
    file::{self, Document, Saved, Source},
    scenario,
};

/// Something that happened.
#[derive(Debug)]
pub enum Event {
    Input(input::Event),
    Answered(Job, scenario::Result<Answer>),
    FilesListed(Vec<Source>),
    Loaded(Source, Purpose, file::Result<Document>),
    Saved(Save, file::Result<Saved>),
}

/// Something that takes I/O. Those about files come back as an [`Event`].
#[derive(Clone, Debug, PartialEq)]
pub enum Errand {
    Quit,
    Suspend,
    Repaint,
    CaptureMouse(bool),
    ListFiles,
    Load(Source, Purpose),
    Save(Save),
}

/// Why a document is being loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Reload,
    Preview,
}

/// A file to write.
#[derive(Clone, Debug, PartialEq)]
pub struct Save {
    pub path: PathBuf,
    pub content: Saving,
    pub may_replace: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Saving {
    Scenario(Document),
    Svg(String),
}

impl Explorer {
    /// Takes in one event. It never places a key, so it is quick whatever the scene.
    pub fn update(&mut self, event: Event) -> Option<Errand> {
        match event {
            Event::Input(input::Event::Key(key)) if key.kind != KeyEventKind::Release => {
                return match keys::action_for(key, &self.scopes()) {
                    Some(action) => self.act(action),
                    None => self.type_in(keys::typing(key)),
                };
            }
            Event::Input(input::Event::Paste(text)) => return self.type_in(keys::pasting(&text)),
            Event::Input(input::Event::Mouse(mouse)) => return self.point(mouse),
            Event::Input(input::Event::Resize(width, height)) => self.size = Size { width, height },
            Event::Input(_) => {}
            Event::Answered(job, answer) => self.accept(job, answer),
            Event::FilesListed(files) => {
                if let Some(Overlay::Picker(picker)) = &mut self.overlay {
                    return picker.offer(files);
                }
            }
            Event::Loaded(source, Purpose::Preview, loaded) => {
                if let Some(Overlay::Picker(picker)) = &mut self.overlay {
                    picker.take_preview(&source, loaded);
                }
            }
            Event::Loaded(source, Purpose::Open, Ok(document)) => self.open(document, source),
            Event::Loaded(source, Purpose::Reload, Ok(document)) => self.reload(document, source),
            Event::Saved(save, Ok(saved)) => self.finish_saving(save, saved),
            Event::Loaded(_, _, Err(error)) | Event::Saved(_, Err(error)) => self.refuse(error),
        }
        None
    }
}
