//! The explorer: its state, what each event does to it, and how it is drawn. No I/O and no clock.
//!
//! Whoever runs it does three things: passes events to [`Explorer::update`] and runs the [`Errand`]s that come back;
//! runs [`Explorer::next_job`] and passes on the answer; and calls [`Explorer::draw`].

mod actions;
mod answers;
mod badges;
mod course;
pub mod draw;
mod editing;
mod event;
mod focus;
mod jobs;
mod keys;
mod ladder;
mod mouse;
mod overlay;
pub mod picture;
mod playback;
mod scene;
mod theme;
mod wants;

pub use event::{Errand, Event, Purpose, Save, Saving};
pub use jobs::{Answer, Job};
pub use theme::{Backdrop, Rgb, Theme};

use std::{collections::VecDeque, sync::Arc, time::Duration};

use ratatui::layout::Size;

use crate::{
    analysis::{Lab, Outcome},
    edit::{EditSequence, History},
    file::{Document, Source},
    lesson::{LessonPosition, Look},
    scenario::{Result, Scenario},
};
use answers::Answers;
use focus::{Focus, Zoom};
use overlay::{Overlay, Recall};
use playback::Playback;
use scene::Scene;

/// The whole state of the explorer.
pub struct Explorer {
    pub theme: Theme,
    size: Size,
    scene: Scene,
    /// Scenes that were open before this one, which undo comes back to.
    earlier: Vec<Scene>,
    focus: Focus,
    overlay: Option<Overlay>,
    recall: Recall,
    notice: Option<Notice>,
    /// Edits that wait for a cascade or a lesson's step to be worked out.
    queued: VecDeque<editing::Queued>,
    answers: Answers,
    /// The latest figures, which lag behind the scene while a long measurement runs.
    shown: Option<Shown>,
    playback: Playback,
    mouse: mouse::Mouse,
}

/// Some edits and what they did.
#[derive(Clone)]
struct Shown {
    sequence: EditSequence,
    outcome: Arc<Outcome>,
}

/// A message that stays until the next key.
#[derive(Clone, Debug, PartialEq)]
enum Notice {
    Done(String),
    Refused(String),
}

/// How the explorer starts.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub theme: Theme,
    pub size: Size,
    pub animates: bool,
    pub captures_mouse: bool,
}

impl Explorer {
    /// Opens `document`, and a lesson at its first step.
    pub fn new(document: Document, source: Option<Source>, setup: &Setup) -> Self {
        let scene = Scene::new(document, source);
        Self {
            theme: setup.theme,
            size: setup.size,
            focus: Focus::on(scene.history.scenario()),
            scene,
            earlier: Vec::new(),
            overlay: None,
            recall: Recall::default(),
            notice: None,
            queued: VecDeque::new(),
            answers: Answers::default(),
            shown: None,
            playback: Playback::new(setup.animates),
            mouse: mouse::Mouse::new(setup.captures_mouse),
        }
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        self.scene.history.scenario()
    }

    pub fn history(&self) -> &History {
        &self.scene.history
    }

    /// Goes on from edits that were made elsewhere, starting from the present scenario.
    pub fn take_history(&mut self, history: History) {
        let before = self.scenario().clone();
        self.scene.history = history;
        self.follow_edit(&before);
    }

    /// What is being looked at, but for the selection.
    pub fn look(&self) -> Look {
        self.focus.look()
    }

    pub fn look_at(&mut self, look: &Look) {
        self.focus.look_at(look);
    }

    /// Zooms in from the whole ring, as far as there is anything to see.
    pub fn zoom_to(&mut self, level: u32) {
        self.focus.zoom = None;
        (0..level).for_each(|_| self.zoom(true));
    }

    /// Goes to a place in the open lesson.
    pub fn go_to(&mut self, cue: LessonPosition) {
        if let Some(course) = &mut self.scene.course {
            course.go_to(cue, None);
            self.queued.clear();
        }
    }

    pub fn captures_mouse(&self) -> bool {
        self.mouse.is_captured
    }

    /// Moves the clock on. `progress` is that of the running job, from 0 to 1.
    pub fn tick(&mut self, now: Duration, progress: f64) {
        self.playback.tick(now, progress, self.is_stale());
    }

    /// Whether the screen changes with time alone.
    pub fn is_animating(&self) -> bool {
        self.playback.is_playing()
    }

    /// Runs every job here and now.
    pub fn settle(&mut self, lab: &mut Lab) {
        while let Some(job) = self.next_job() {
            let answer = job.run(lab);
            self.accept(job, answer);
        }
    }

    /// Plays the lesson up to its cue here and now, and fails if a step does.
    pub fn reach_cue(&mut self, lab: &mut Lab) -> Result<()> {
        let Some(course) = &self.scene.course else { return Ok(()) };
        let stage = course.lesson.stage(course.cue, lab)?;
        self.enter_stage(Ok(stage));
        Ok(())
    }

    fn refuse(&mut self, why: impl std::fmt::Display) {
        self.notice = Some(Notice::Refused(why.to_string()));
    }

    fn tell(&mut self, what: impl Into<String>) {
        self.notice = Some(Notice::Done(what.into()));
    }
}
