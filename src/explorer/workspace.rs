//! The open document with its figures, and everything that changes which scenario is shown:
//! edits, undo, a lesson's steps, and opening another document.

use std::{collections::VecDeque, fmt::Display, sync::Arc};

use super::{
    action::QuickEdit,
    badges::Badges,
    document::OpenDocument,
    figures::{Figures, Measured},
    focus::Focus,
    job::{Answer, Job},
    lesson_progress::Words,
    playback::Playback,
    quick_edit::edit_for,
    tasks::{ApplyEdit, Measure, MeasureUnder, PlayLesson},
};
use crate::{
    analysis::{Lab, Outcome},
    edit::{Applied, Edit, EditSequence, History},
    file::{Document, Source},
    lesson::{LessonPosition, PlayedStep},
    scenario::{Error, Name, Result, Scenario},
};

pub struct Workspace {
    pub document: OpenDocument,
    pub focus: Focus,
    pub figures: Figures,
    pub playback: Playback,
    pub notice: Option<Notice>,
    /// Documents that were open before this one, which undo comes back to.
    earlier: Vec<OpenDocument>,
    /// Edits that wait for a cascade or a lesson's step to be worked out.
    queue: VecDeque<Queued>,
}

/// A message that stays until the next key.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Done(String),
    Refused(String),
}

enum Queued {
    Edit(Edit),
    /// A key, and the node that was selected then. What `+` means depends on the edits before it.
    Quick(QuickEdit, Option<Name>),
}

impl Workspace {
    pub fn new(document: OpenDocument, animates: bool) -> Self {
        Self {
            focus: Focus::on(document.history.scenario()),
            document,
            figures: Figures::default(),
            playback: Playback::new(animates),
            notice: None,
            earlier: Vec::new(),
            queue: VecDeque::new(),
        }
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        self.document.history.scenario()
    }

    pub fn refuse(&mut self, why: impl Display) {
        self.notice = Some(Notice::Refused(why.to_string()));
    }

    pub fn tell(&mut self, what: impl Into<String>) {
        self.notice = Some(Notice::Done(what.into()));
    }

    /// What the figures should measure: the last edit, or the round of a cascade that is playing.
    pub fn sequence(&self) -> EditSequence {
        self.playback.round().map_or_else(|| self.document.history.sequence(), |(_, sequence)| sequence.clone())
    }

    /// The job that decides the next scenario, if one does.
    pub fn blocking_job(&self) -> Option<Job> {
        let edits = || self.document.history.sequence();
        match (&self.document.lesson, self.queue.front()) {
            (Some(progress), _) if progress.is_waiting => {
                Some(Job::new(&edits(), PlayLesson(progress.lesson.clone(), progress.position)))
            }
            (_, Some(Queued::Edit(edit))) => Some(Job::new(&edits(), ApplyEdit(edit.clone()))),
            _ => None,
        }
    }

    /// Whether the figures on screen are from before the last edit.
    pub fn is_stale(&self) -> bool {
        self.blocking_job().is_some() || self.figures.measured.as_ref().is_none_or(|it| it.sequence != self.sequence())
    }

    /// Takes in the answer to one of the `wanted` jobs.
    pub fn take_answer(&mut self, answer: Answer, wanted: &[Job]) {
        if let Some((_, played)) = answer.to::<PlayLesson>() {
            self.show_step(played.cloned().map_err(Error::clone));
        } else if let Some((_, applied)) = answer.to::<ApplyEdit>() {
            self.queue.pop_front();
            match applied {
                Ok(applied) => self.record(applied.clone()),
                Err(error) => self.refuse(error),
            }
        } else {
            if let Some((_, Ok(outcome))) = answer.to::<Measure>() {
                self.give_badges(outcome);
                let measured = Measured { sequence: answer.job().edits.clone(), outcome: outcome.clone() };
                let replaced = self.figures.measured.replace(measured);
                self.playback.show(replaced.as_ref().map(|replaced| &replaced.outcome.measurement));
            } else if let Some((_, Ok(outcome))) = answer.to::<MeasureUnder>() {
                self.give_badges(outcome);
            }
            self.figures.answers.insert(answer, wanted, self.document.history.scenario());
        }
        self.apply_queued();
    }

    fn give_badges(&mut self, outcome: &Outcome) {
        self.document.badges.admit(outcome.measurement.rows.iter().map(|row| &row.name));
    }

    pub fn has_queued_edits(&self) -> bool {
        !self.queue.is_empty()
    }

    pub fn submit(&mut self, edit: Edit) {
        self.queue.push_back(Queued::Edit(edit));
        self.apply_queued();
    }

    pub fn submit_quick(&mut self, quick: QuickEdit) {
        self.queue.push_back(Queued::Quick(quick, self.focus.selected.clone()));
        self.apply_queued();
    }

    /// Applies the waiting edits, up to one that needs the worker.
    fn apply_queued(&mut self) {
        if self.document.lesson.as_ref().is_some_and(|progress| progress.is_waiting) {
            return;
        }
        while let Some(queued) = self.queue.pop_front() {
            match self.resolve(queued) {
                Ok(edit @ Edit::Cascade(_)) => return self.queue.push_front(Queued::Edit(edit)),
                Ok(edit) => self.apply(&edit),
                Err(why) => self.refuse(why),
            }
        }
    }

    fn resolve(&self, queued: Queued) -> Result<Edit, String> {
        match queued {
            Queued::Edit(edit) => Ok(edit),
            Queued::Quick(quick, selected) => {
                let selected = selected.filter(|name| self.scenario().node(name.as_str()).is_some());
                edit_for(quick, self.scenario(), selected.as_ref().or(self.focus.selected.as_ref()))
            }
        }
    }

    fn apply(&mut self, edit: &Edit) {
        match edit.apply(self.scenario(), &mut Lab::default()) {
            Ok(applied) if applied.scenario == *self.scenario() => self.tell(format!("It is already {edit}.")),
            Ok(applied) => self.record(applied),
            Err(error) => self.refuse(error),
        }
    }

    fn record(&mut self, applied: Applied) {
        let before = self.scenario().clone();
        self.document.history.push(applied);
        self.follow_edit(&before);
    }

    /// Goes on from edits that were made elsewhere, starting from the present scenario.
    pub fn take_history(&mut self, history: History) {
        let before = self.scenario().clone();
        self.document.history = history;
        self.follow_edit(&before);
    }

    /// Points the screen at what has changed since `before`.
    fn follow_edit(&mut self, before: &Scenario) {
        let sequence = self.document.history.sequence();
        let before_last_edit = sequence.edits.iter().rev().nth(1).map_or(&sequence.start, |applied| &applied.scenario);
        self.focus.keep_selection(before, &sequence.start);
        self.focus.follow(before_last_edit, sequence.end());
        self.playback.play(&sequence);
    }

    pub fn undo(&mut self) {
        let before = self.scenario().clone();
        if self.queue.pop_back().is_some() {
            self.tell("Took back the edit that was waiting.");
        } else if let Some(edit) = self.document.history.undo().cloned() {
            self.follow_edit(&before);
            self.playback.play_undo();
            self.tell(format!("Undid '{edit}'."));
        } else if let Some(earlier) = self.earlier.pop() {
            self.swap_document(earlier);
            self.tell("Back at the scene that was open before.");
        } else {
            self.tell("There is nothing to undo.");
        }
    }

    pub fn redo(&mut self) {
        let before = self.scenario().clone();
        if self.queue.is_empty() && self.document.history.redo().is_some() {
            self.follow_edit(&before);
        } else {
            self.tell("There is nothing to redo.");
        }
    }

    /// Goes to a place in the open lesson.
    pub fn go_to(&mut self, position: LessonPosition) {
        if let Some(progress) = &mut self.document.lesson {
            progress.go_to(position, None);
            self.queue.clear();
        }
    }

    /// Shows the lesson's present step, now that it has been worked out.
    pub fn show_step(&mut self, played: Result<PlayedStep>) {
        let before = self.scenario().clone();
        let OpenDocument { lesson: Some(progress), history, badges, .. } = &mut self.document else { return };
        let (text, faults) = match played {
            Ok(played) => {
                *history = played.history;
                (played.text, played.false_claims)
            }
            Err(error) => (String::new(), vec![error.to_string()]),
        };
        if progress.enters_new_scene() {
            *badges = Badges::of(&history.between(0, 0).start);
            self.figures = Figures::default();
        }
        let (position, look) = (progress.position, progress.step().look.clone());
        let has_edits = !position.is_asking && !progress.step().edits.is_empty();
        progress.words = Some(Words { position, text, faults, sequence: history.sequence() });
        progress.is_waiting = false;
        self.follow_edit(&before);
        if !has_edits {
            self.playback.stop();
        }
        self.focus.look_at(&look);
        if position.is_asking {
            self.focus.hide_answers();
        }
    }

    pub fn open(&mut self, document: Document, source: Source) {
        let was_open = self.swap_document(OpenDocument::new(document, Some(source)));
        // Of documents with no edits to lose, only the last is worth coming back to.
        self.earlier.retain(OpenDocument::has_edits_to_lose);
        self.earlier.push(was_open);
    }

    /// Opens the same source again, at the same step and in the same view.
    pub fn reload(&mut self, document: Document, source: Source) {
        let (focus, was_at) = (self.focus.clone(), self.document.lesson.as_ref().map(|progress| progress.position));
        let (scenario, notice) = (document.scenario.clone(), format!("Reloaded {source}."));
        self.open(document, source);
        self.focus = focus;
        self.focus.keep_selection(&scenario, &scenario);
        if let (Some(progress), Some(was_at)) = (&mut self.document.lesson, was_at) {
            let mut position = progress.lesson.start_of(was_at.step);
            position.is_asking &= was_at.is_asking;
            progress.go_to(position, None);
        }
        self.tell(notice);
    }

    /// Shows `document`, and gives back the one that was shown.
    fn swap_document(&mut self, document: OpenDocument) -> OpenDocument {
        self.focus = Focus::on(document.history.scenario());
        (self.figures, self.notice) = (Figures::default(), None);
        self.queue.clear();
        self.playback.stop();
        std::mem::replace(&mut self.document, document)
    }
}
