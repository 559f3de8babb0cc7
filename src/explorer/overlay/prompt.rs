//! One line of typing, with completion and a history.

use tui_input::{Input, InputRequest};

use super::completion::Hint;
use crate::{
    explorer::{action::PromptKind, cursor::stepped},
    scenario::Scenario,
};

pub struct Prompt {
    pub kind: PromptKind,
    pub input: Input,
    /// Whether the text is only an offer, which typing replaces.
    pub is_offer: bool,
    /// How many lines back the history has been recalled.
    lines_back: usize,
    /// While Tab is cycling: the line as it was typed, and how many completions have been tried.
    cycle: Option<(String, usize)>,
}

/// The lines entered so far, oldest first.
#[derive(Default)]
pub struct PromptHistory(Vec<(PromptKind, String)>);

impl PromptHistory {
    pub fn remember(&mut self, kind: PromptKind, line: &str) {
        self.0.retain(|known| (known.0, known.1.as_str()) != (kind, line));
        self.0.push((kind, line.into()));
    }
}

impl Prompt {
    pub fn new(kind: PromptKind, offered: String) -> Self {
        Self { kind, is_offer: !offered.is_empty(), input: Input::new(offered), lines_back: 0, cycle: None }
    }

    pub fn line(&self) -> &str {
        self.input.value()
    }

    pub fn type_in(&mut self, requests: Vec<InputRequest>) {
        for request in requests {
            if std::mem::take(&mut self.is_offer) && matches!(request, InputRequest::InsertChar(_)) {
                self.input.reset();
            }
            self.input.handle(request);
            self.cycle = None;
        }
    }

    /// Negative is further back.
    pub fn recall(&mut self, history: &PromptHistory, by: isize) {
        let own = history.0.iter().rev().filter(|(kind, _)| *kind == self.kind).map(|(_, line)| line.as_str());
        let lines: Vec<&str> = std::iter::once("").chain(own).collect();
        let lines_back = stepped(self.lines_back, -by, lines.len());
        if lines_back != self.lines_back {
            *self = Self { lines_back, is_offer: false, ..Self::new(self.kind, lines[lines_back].into()) };
        }
    }

    /// What could come next in an edit.
    pub fn hint(&self, scenario: &Scenario) -> Hint {
        Hint::for_line(self.cycle.as_ref().map_or(self.line(), |(typed, _)| typed), scenario)
    }

    /// Puts in the only completion, or each in turn.
    pub fn complete(&mut self, scenario: &Scenario) {
        let hint = self.hint(scenario);
        if self.kind != PromptKind::Edit || hint.words.is_empty() {
            return;
        }
        let (typed, tried) = self.cycle.take().unwrap_or_else(|| (self.line().into(), 0));
        let word = &hint.words[tried % hint.words.len()];
        let is_settled = hint.words.len() == 1;
        let space = if is_settled && !word.ends_with('=') { " " } else { "" };
        self.input = Input::new(format!("{}{word}{space}", &typed[..hint.start]));
        self.cycle = (!is_settled).then_some((typed, tried + 1));
    }
}
