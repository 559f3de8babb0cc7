//! The help: keys by what they are for, the marks on screen, and the edits.

use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use super::{
    painter::Painter,
    text::{self, pad_right},
    theme::BOLD,
};
use crate::{
    edit::VERBS,
    explorer::{
        action::{Action, PromptKind, QuickEdit},
        keymap::{Binding, Scope, TABLE},
    },
};

const HELP_COLUMN: usize = 39;

const GLYPHS: [(&str, &str); 15] = [
    ("● ⠪", "a key; a sample of many keys"),
    ("×", "a key that is lost"),
    ("○", "no data here: room, or a probe"),
    ("★", "one of the hottest keys"),
    ("◉", "the key that you looked up"),
    ("✗", "a node that has failed"),
    ("⠒⠒►", "keys go from giver to taker"),
    ("⠒ ⠒►", "takes over, but gets no data"),
    ("◆ ◇", "zoomed: first and other points"),
    ("█ ⣿", "bright moved, dim stayed"),
    ("│", "on a bar: the fair share"),
    ("┃", "on a bar: cap, breaking point"),
    ("⣶", "on a bar: the load before"),
    ("›", "the selected node"),
    ("endless", "so many keys that luck is gone"),
];

const GROUPS: [&str; 5] =
    ["Change the nodes", "Change the rules", "Look", "Files and the rest", "In lessons and views"];

/// Its place among [`GROUPS`].
fn group_of(binding: &Binding) -> usize {
    match binding.keys[0].1 {
        _ if binding.scope != Scope::Scene => 4,
        Action::QuickEdit(
            QuickEdit::Strategy(_) | QuickEdit::Vnodes { .. } | QuickEdit::Limit { .. } | QuickEdit::Keys { .. },
        )
        | Action::ListStrategies
        | Action::Prompt(PromptKind::Edit) => 1,
        Action::QuickEdit(_) | Action::Move(_) | Action::Undo | Action::Redo => 0,
        Action::View(_) | Action::Close | Action::TogglePictures | Action::Prompt(PromptKind::Find) => 2,
        _ => 3,
    }
}

/// A heading, or a line of (term, meaning) pairs.
enum HelpLine {
    Heading(&'static str),
    Entries(Vec<(String, &'static str)>, usize),
}

fn help_lines(width: u16) -> Vec<HelpLine> {
    let columns = (usize::from(width) / HELP_COLUMN).max(1);
    let keys = |group: usize| {
        let rows = TABLE.iter().filter(|row| !row.help.is_empty() && group_of(row) == group);
        rows.map(|row| (row.shown.to_owned(), row.help)).collect::<Vec<_>>()
    };
    let edits = VERBS.iter().map(|verb| (format!("{} {}", verb.name, verb.arguments), verb.meaning));
    let groups = GROUPS.into_iter().enumerate().map(|(group, title)| (title, keys(group), columns, 6));
    let others = [
        ("On screen", GLYPHS.map(|(glyph, meaning)| (glyph.to_owned(), meaning)).into(), columns, 6),
        ("Edits, after :", edits.collect(), (columns / 2).max(1), 35),
    ];
    let mut lines = Vec::new();
    for (title, entries, columns, term_width) in groups.chain(others) {
        lines.push(HelpLine::Heading(title));
        let rows = entries.len().div_ceil(columns);
        lines.extend(
            (0..rows)
                .map(|row| HelpLine::Entries(entries.iter().skip(row).step_by(rows).cloned().collect(), term_width)),
        );
        lines.push(HelpLine::Entries(Vec::new(), 0));
    }
    lines
}

/// Returns how far it can scroll.
pub fn draw(painter: &mut Painter, area: Rect, scroll: usize) -> usize {
    let lines = help_lines(area.width);
    let rows = area.height.saturating_sub(1);
    let scroll_limit = lines.len().saturating_sub(rows.into());
    let scroll = scroll.min(scroll_limit);
    let more = if scroll + usize::from(rows) + 1 < lines.len() { "↓ more" } else { "" };
    for (line, row) in lines.iter().skip(scroll).zip(0..rows) {
        match line {
            HelpLine::Heading(title) => _ = painter.heading(text::row_of(area, row), title, &[]),
            HelpLine::Entries(entries, term_width) => {
                let column = HELP_COLUMN * term_width.div_ceil(HELP_COLUMN / 2);
                let entry = |(term, meaning): &(String, &str)| {
                    let term = pad_right(&format!("{term} "), *term_width);
                    let meaning = pad_right(meaning, column.saturating_sub(text::width(&term)));
                    [Span::styled(term, BOLD), meaning.into()]
                };
                let line: Line = entries.iter().flat_map(entry).collect();
                painter.line(area, row, line);
            }
        }
    }
    painter.line(area, area.height.saturating_sub(1), Line::from(painter.palette.muted(more)).right_aligned());
    scroll_limit
}
