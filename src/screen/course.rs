//! A place in a lesson, and moving through it.

use std::sync::Arc;

use super::{Errand, Explorer, Purpose, answers::Answers, badges::Badges};
use crate::{
    edit::EditSequence,
    file::{Source, presets},
    lesson::{Lesson, LessonPosition, Prediction, Stage, Step},
    scenario::Result,
};

/// A lesson that is being given.
pub(super) struct Course {
    pub lesson: Arc<Lesson>,
    pub cue: LessonPosition,
    /// The user's answer to this step's question, counting from 1.
    pub choice: Option<usize>,
    /// Whether the scene and the words for `cue` are still being worked out.
    pub is_waiting: bool,
    /// The words of the last cue that was worked out.
    pub words: Option<Words>,
}

/// What a cue says, and the scene that it says it of.
pub(super) struct Words {
    pub cue: LessonPosition,
    pub text: String,
    /// False claims, or why the step could not be played.
    pub faults: Vec<String>,
    pub sequence: EditSequence,
}

impl Course {
    pub fn new(lesson: Arc<Lesson>) -> Self {
        Self { cue: lesson.cue(0), lesson, choice: None, is_waiting: true, words: None }
    }

    pub fn go_to(&mut self, cue: LessonPosition, choice: Option<usize>) {
        (self.cue, self.choice, self.is_waiting) = (cue, choice, true);
    }

    pub fn step(&self) -> &Step {
        &self.lesson.steps[self.cue.step]
    }

    pub fn open_question(&self) -> Option<&Prediction> {
        self.step().ask.as_ref().filter(|_| self.cue.is_asking)
    }

    pub fn is_at_end(&self) -> bool {
        self.lesson.cues().last() == Some(self.cue)
    }

    /// The step whose scene `cue` goes on from.
    fn scene_step(&self, cue: LessonPosition) -> Option<usize> {
        self.lesson.steps[..=cue.step].iter().rposition(|step| step.scene.is_some())
    }
}

impl Explorer {
    /// Whether the user has edited the lesson's scene, so that its words may no longer be true.
    pub(super) fn has_strayed(&self) -> bool {
        let words = self.scene.course.as_ref().and_then(|course| course.words.as_ref());
        words.is_some_and(|words| words.sequence != self.scene.history.sequence())
    }

    pub(super) fn next_cue(&mut self) -> Option<Errand> {
        let course = self.scene.course.as_ref()?;
        let following = course.lesson.cues().skip_while(|&cue| cue != course.cue).nth(1);
        if let Some(cue) = following {
            self.go_to(cue);
            return None;
        }
        let Some(next) = &course.lesson.next else {
            self.tell("That was the last step. Edit freely, or press o to open something else.");
            return None;
        };
        let source = presets::find(next).map_or(Source::File(next.into()), Source::Preset);
        Some(Errand::Load(source, Purpose::Open))
    }

    /// After edits of the user's own, back is to the step's own scene.
    pub(super) fn previous_cue(&mut self) {
        let Some(course) = &self.scene.course else { return };
        let earlier = course.lesson.cues().take_while(|&cue| cue != course.cue).last();
        self.go_to(earlier.filter(|_| !self.has_strayed()).unwrap_or(course.cue));
    }

    pub(super) fn choose(&mut self, choice: usize) {
        let Some(course) = &mut self.scene.course else { return };
        if course.open_question().is_some_and(|ask| choice <= ask.choices.len()) {
            course.go_to(LessonPosition { is_asking: false, ..course.cue }, Some(choice));
        }
    }

    pub(super) fn enter_stage(&mut self, stage: Result<Stage>) {
        let before = self.scenario().clone();
        let Some(course) = &mut self.scene.course else { return };
        let (cue, look) = (course.cue, course.step().look.clone());
        let is_new_scene = course.words.as_ref().is_none_or(|was| course.scene_step(was.cue) != course.scene_step(cue));
        let (text, faults) = match stage {
            Ok(stage) => {
                self.scene.history = stage.history;
                (stage.text, stage.false_claims)
            }
            Err(error) => (String::new(), vec![error.to_string()]),
        };
        let history = &self.scene.history;
        course.words = Some(Words { cue, text, faults, sequence: history.sequence() });
        course.is_waiting = false;
        let is_edited = !cue.is_asking && !course.step().edits.is_empty();
        if is_new_scene {
            self.scene.badges = Badges::of(&history.between(0, 0).start);
            (self.shown, self.answers) = (None, Answers::default());
        }
        self.follow_edit(&before);
        if !is_edited {
            self.playback.stop();
        }
        self.focus.look_at(&look);
        if cue.is_asking {
            self.focus.hide_answers();
        }
    }
}
