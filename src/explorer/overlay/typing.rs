//! From keys and pastes to changes in a line of text.

use crossterm::event::Event;
use tui_input::{InputRequest, backend::crossterm::to_input_request};

const MOST_PASTED: usize = 4096;

/// A paste is only ever text, and on one line.
pub fn requests(input: &Event) -> Vec<InputRequest> {
    let Event::Paste(text) = input else { return to_input_request(input).into_iter().collect() };
    let chars = text.trim_end_matches(['\r', '\n']).chars().take(MOST_PASTED);
    chars.map(|c| InputRequest::InsertChar(if c.is_control() { ' ' } else { c })).collect()
}
