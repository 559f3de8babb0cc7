//! What is open.

use std::path::PathBuf;

use super::{badges::Badges, lesson_progress::LessonProgress};
use crate::{
    edit::History,
    file::{Document, Source},
};

/// A document, and all that the user has done to it.
pub struct OpenDocument {
    pub source: Option<Source>,
    pub history: History,
    pub lesson: Option<LessonProgress>,
    pub badges: Badges,
}

impl OpenDocument {
    pub fn new(document: Document, source: Option<Source>) -> Self {
        Self {
            source,
            badges: Badges::of(&document.scenario),
            history: History::new(document.scenario),
            lesson: document.lesson.map(LessonProgress::new),
        }
    }

    /// Whether the user has edited the lesson's scene, so that its words may no longer be true.
    pub fn has_left_lesson(&self) -> bool {
        let words = self.lesson.as_ref().and_then(|lesson| lesson.words.as_ref());
        words.is_some_and(|words| words.sequence != self.history.sequence())
    }

    pub fn is_asking(&self) -> bool {
        self.lesson.as_ref().is_some_and(|lesson| lesson.position.is_asking)
    }

    pub fn has_edits_to_lose(&self) -> bool {
        self.history.present() > 0 || self.history.can_redo()
    }

    /// A name to offer for a file with this `extension`.
    pub fn file_name(&self, extension: &str) -> String {
        let path = match &self.source {
            Some(source @ Source::File(path)) if self.lesson.is_none() && source.can_reload() => path.clone(),
            _ => PathBuf::from("scene"),
        };
        path.with_extension(extension).to_string_lossy().into_owned()
    }
}
