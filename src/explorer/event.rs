//! What goes into the explorer, and what it asks of the world outside.

use std::path::PathBuf;

use crossterm::event as input;

use super::job::Answer;
use crate::file::{self, Document, Saved, Source};

/// Something that happened.
#[derive(Debug)]
pub enum Event {
    Input(input::Event),
    Answered(Answer),
    FilesListed(Vec<Source>),
    Loaded(Source, Purpose, file::Result<Document>),
    Saved(Save, file::Result<Saved>),
}

/// Something that takes I/O. Those about files come back as an [`Event`].
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Quit,
    Suspend,
    Repaint,
    /// Goes between cells and pixels.
    TogglePictures,
    CaptureMouse(bool),
    ListFiles,
    Load(Source, Purpose),
    Save(Save),
    /// Draw the screen as SVG, and save that here.
    TakePicture(PathBuf),
}

/// Why a document is being loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    /// `with_options` lays the command line's options over it again.
    Reload {
        with_options: bool,
    },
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
