//! What is open, and opening, reloading and saving it.

use std::path::PathBuf;

use super::{
    Errand, Explorer, Save, Saving, answers::Answers, badges::Badges, course::Course, focus::Focus, overlay::Overlay,
};
use crate::{
    edit::History,
    file::{Document, Saved, Source},
    scenario::printable,
};

/// A document, and all that the user has done to it.
pub(super) struct Scene {
    pub source: Option<Source>,
    pub history: History,
    pub course: Option<Course>,
    pub badges: Badges,
}

impl Scene {
    pub fn new(document: Document, source: Option<Source>) -> Self {
        Self {
            source,
            badges: Badges::of(&document.scenario),
            history: History::new(document.scenario),
            course: document.lesson.map(Course::new),
        }
    }

    /// A name to offer for a file with this `extension`.
    pub fn file_name(&self, extension: &str) -> String {
        let path = match &self.source {
            Some(source @ Source::File(path)) if self.course.is_none() && source.can_reload() => path.clone(),
            _ => PathBuf::from("scene"),
        };
        path.with_extension(extension).to_string_lossy().into_owned()
    }
}

impl Explorer {
    pub(super) fn open(&mut self, document: Document, source: Source) {
        let scene = Scene::new(document, Some(source));
        let was = self.swap_scene(scene);
        // Of scenes with no edits to lose, only the last is worth coming back to.
        self.earlier.retain(|scene| scene.history.present() > 0 || scene.history.can_redo());
        self.earlier.push(was);
    }

    /// Opens the same source again, at the same step and in the same view.
    pub(super) fn reload(&mut self, document: Document, source: Source) {
        let (focus, cue) = (self.focus.clone(), self.scene.course.as_ref().map(|course| course.cue));
        let notice = format!("Reloaded {source}.");
        self.open(document, source);
        self.focus = focus;
        self.focus.keep_selection(&self.scene.history.scenario().clone(), self.scene.history.scenario());
        if let (Some(course), Some(was)) = (&mut self.scene.course, cue) {
            let mut cue = course.lesson.cue(was.step);
            cue.is_asking &= was.is_asking;
            course.go_to(cue, None);
        }
        self.tell(notice);
    }

    /// Shows `scene`, and gives back the one that was shown.
    pub(super) fn swap_scene(&mut self, scene: Scene) -> Scene {
        self.focus = Focus::on(scene.history.scenario());
        (self.shown, self.notice, self.answers) = (None, None, Answers::default());
        self.queued.clear();
        self.playback.stop();
        self.mouse.let_go();
        std::mem::replace(&mut self.scene, scene)
    }

    /// `extension` is added to a name that has none.
    pub(super) fn save(name: &str, extension: &str, content: Saving) -> Errand {
        let mut path = PathBuf::from(name);
        if path.extension().is_none() {
            path.set_extension(extension);
        }
        Errand::Save(Save { path, content, may_replace: false })
    }

    pub(super) fn finish_saving(&mut self, save: Save, saved: Saved) {
        if saved == Saved::WouldReplace {
            self.overlay = Some(Overlay::Confirm(save));
            return;
        }
        self.tell(format!("Saved {}.", printable(&save.path.to_string_lossy())));
        if matches!(save.content, Saving::Scenario(_)) && self.scene.course.is_none() {
            self.scene.source = Some(Source::File(save.path));
        }
    }
}
