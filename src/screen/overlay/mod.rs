//! The things that take over the keyboard until they are closed. One is open at a time.

mod completion;
mod picker;
mod prompt;

use tui_input::InputRequest;

pub(super) use completion::Hint;
pub(super) use picker::Picker;
pub(super) use prompt::{Prompt, Recall};

use super::{
    Errand, Explorer, Purpose, Save, Saving,
    actions::{stepped, stepped_round},
    draw,
    keys::{Scope, Subject, Tweak},
    picture,
};
use crate::{file::Document, lesson::View, scenario::Strategy};

pub(super) enum Overlay {
    Prompt(Prompt),
    Picker(Picker),
    /// The list of strategies, with the one under the cursor.
    Strategies(Strategy),
    /// Asks before a file is replaced.
    Confirm(Save),
    Help {
        scroll: usize,
    },
}

impl Overlay {
    pub fn scope(&self) -> Scope {
        match self {
            Self::Prompt(_) => Scope::Prompt,
            Self::Picker(_) => Scope::Picker,
            Self::Strategies(_) => Scope::Strategies,
            Self::Confirm(_) => Scope::Confirm,
            Self::Help { .. } => Scope::Help,
        }
    }
}

impl Explorer {
    pub(super) fn open_prompt(&mut self, subject: Subject) {
        let offered = match subject {
            Subject::Edit | Subject::Find => String::new(),
            Subject::Save => self.scene.file_name("ron"),
            Subject::Picture => self.scene.file_name("svg"),
        };
        self.overlay = Some(Overlay::Prompt(Prompt::new(subject, offered)));
    }

    pub(super) fn is_typing(&self, subject: Subject) -> bool {
        matches!(&self.overlay, Some(Overlay::Prompt(prompt)) if prompt.subject == subject)
    }

    pub(super) fn type_in(&mut self, requests: Vec<InputRequest>) -> Option<Errand> {
        match &mut self.overlay {
            Some(Overlay::Prompt(prompt)) => prompt.type_in(requests),
            Some(Overlay::Picker(picker)) => return picker.type_in(requests),
            _ => {}
        }
        None
    }

    pub(super) fn complete(&mut self) {
        if let Some(Overlay::Prompt(prompt)) = &mut self.overlay {
            prompt.complete(self.scene.history.scenario());
        }
    }

    pub(super) fn move_in_overlay(&mut self, by: isize) -> Option<Errand> {
        match self.overlay.as_mut()? {
            Overlay::Prompt(prompt) => prompt.recall(&self.recall, by),
            Overlay::Picker(picker) => return picker.move_cursor(by),
            Overlay::Strategies(cursor) => {
                *cursor = Strategy::ALL[stepped_round(*cursor as usize, by, Strategy::ALL.len())];
            }
            Overlay::Help { scroll } => *scroll = stepped(*scroll, by, draw::help_overflow(self.size) + 1),
            Overlay::Confirm(_) => {}
        }
        None
    }

    pub(super) fn toggle_compared(&mut self) {
        let Some(Overlay::Strategies(cursor)) = self.overlay else { return };
        let compared = &mut self.focus.compared;
        match compared.iter().position(|&strategy| strategy == cursor) {
            Some(place) => drop(compared.remove(place)),
            None => compared.push(cursor),
        }
    }

    pub(super) fn accept_overlay(&mut self) -> Option<Errand> {
        match self.overlay.take()? {
            Overlay::Prompt(prompt) => return self.accept_line(prompt.subject, prompt.line().trim()),
            Overlay::Picker(picker) => return picker.chosen().map(|source| Errand::Load(source, Purpose::Open)),
            Overlay::Strategies(strategy) => self.tweak(Tweak::Strategy(strategy)),
            Overlay::Confirm(save) => return Some(Errand::Save(Save { may_replace: true, ..save })),
            Overlay::Help { .. } => {}
        }
        None
    }

    fn accept_line(&mut self, subject: Subject, line: &str) -> Option<Errand> {
        if line.is_empty() {
            return None;
        }
        self.recall.remember(subject, line);
        match subject {
            Subject::Edit => match line.parse() {
                Ok(edit) => self.submit(edit),
                Err(error) => self.refuse(error),
            },
            Subject::Find => (self.focus.query, self.focus.view) = (line.parse().ok(), View::Explore),
            Subject::Save if self.blocking_job().is_some() => {
                self.refuse("not saved: the last edits are still being worked out; press w again when they show");
            }
            Subject::Save => {
                let document = Document { scenario: self.scenario().clone(), lesson: None };
                return Some(Self::save(line, "ron", Saving::Scenario(document)));
            }
            Subject::Picture => {
                let theme = self.theme.for_picture();
                return Some(Self::save(line, "svg", Saving::Svg(picture::svg(&[self.frame_in(&theme)], &theme))));
            }
        }
        None
    }
}
