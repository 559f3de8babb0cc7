//! The things that take over the keyboard until they are closed. One is open at a time.

mod completion;
mod picker;
mod prompt;

mod typing;

use crossterm::event::Event;
pub use picker::Picker;
pub use prompt::{Prompt, PromptHistory};

use super::{
    cursor::stepped_round,
    event::{Effect, Save},
    keymap::Scope,
};
use crate::scenario::Strategy;

pub enum Overlay {
    Prompt(Prompt),
    Picker(Picker),
    /// The list of strategies, with the one under the cursor.
    Strategies(Strategy),
    /// Asks before a file is replaced.
    ConfirmReplace(Save),
    /// Asks before unsaved work is left behind.
    ConfirmQuit,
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
            Self::ConfirmReplace(_) => Scope::Replace,
            Self::ConfirmQuit => Scope::Quit,
            Self::Help { .. } => Scope::Help,
        }
    }

    /// Takes a key that no binding claimed, or a paste.
    pub fn type_in(&mut self, input: &Event) -> Option<Effect> {
        match self {
            Self::Prompt(prompt) => prompt.type_in(typing::requests(input)),
            Self::Picker(picker) => return picker.type_in(typing::requests(input)),
            Self::Strategies(_) | Self::ConfirmReplace(_) | Self::ConfirmQuit | Self::Help { .. } => {}
        }
        None
    }

    /// The help scrolls without limit here, as only drawing it tells how long it is.
    pub fn move_cursor(&mut self, by: isize, lines_entered: &PromptHistory) -> Option<Effect> {
        match self {
            Self::Prompt(prompt) => prompt.recall(lines_entered, by),
            Self::Picker(picker) => return picker.move_cursor(by),
            Self::Strategies(cursor) => {
                *cursor = Strategy::ALL[stepped_round(*cursor as usize, by, Strategy::ALL.len())];
            }
            Self::Help { scroll } => *scroll = scroll.saturating_add_signed(by),
            Self::ConfirmReplace(_) | Self::ConfirmQuit => {}
        }
        None
    }
}
