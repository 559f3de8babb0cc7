//! Fitting text and panes into cells.

use std::ops::Range;

use ratatui::layout::Rect;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub fn width(text: &str) -> usize {
    // Measuring by the tables is slow, and a frame may measure ten thousand names.
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) { text.len() } else { text.width() }
}

/// The width of the widest of `texts`.
pub fn widest<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> usize {
    texts.into_iter().map(|text| width(text.as_ref())).max().unwrap_or(0)
}

/// `text` and then spaces, to fill `cells`. `format!` would count characters, not cells.
pub fn pad_right(text: &str, cells: usize) -> String {
    format!("{text}{}", " ".repeat(cells.saturating_sub(width(text))))
}

pub fn pad_left(text: &str, cells: usize) -> String {
    format!("{}{text}", " ".repeat(cells.saturating_sub(width(text))))
}

/// As many of `graphemes` as fit in `cells`.
fn fitting<'a>(graphemes: impl Iterator<Item = &'a str>, cells: usize) -> Vec<&'a str> {
    let mut used = 0;
    let fits = |grapheme: &&str| {
        used += width(grapheme);
        used <= cells
    };
    graphemes.take_while(fits).collect()
}

/// The end of `text` that fits in `cells`.
pub fn tail(text: &str, cells: usize) -> String {
    fitting(text.graphemes(true).rev(), cells).into_iter().rev().collect()
}

/// A sentence within `cells`, cut at its end.
pub fn clip(text: &str, cells: usize) -> String {
    cut(text, cells, 0)
}

/// A name within `cells`, cut in the middle: names tend to differ at one end or the other.
pub fn shorten(name: &str, cells: usize) -> String {
    cut(name, cells, cells * 3 / 5)
}

fn cut(text: &str, cells: usize, kept_at_end: usize) -> String {
    match cells.checked_sub(kept_at_end + 1) {
        _ if width(text) <= cells => text.into(),
        Some(kept) => format!("{}…{}", fitting(text.graphemes(true), kept).concat(), tail(text, kept_at_end)),
        None => String::new(),
    }
}

/// All of `parts` on one line, and then without the last, and so on.
pub fn ever_shorter(parts: &[String]) -> Vec<String> {
    (1..=parts.len()).rev().map(|count| parts[..count].join(" · ")).collect()
}

pub fn wrap(text: &str, cells: u16) -> Vec<String> {
    let options = textwrap::Options::new(cells.max(1).into()).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}

/// The part of a list of `count` to show in `room` rows, with `cursor` in the middle where it can be.
pub fn window(count: usize, cursor: usize, room: usize) -> Range<usize> {
    let first = cursor.saturating_sub(room / 2).min(count.saturating_sub(room));
    first..count.min(first + room)
}

pub fn row_of(area: Rect, row: u16) -> Rect {
    Rect { y: area.y + row, height: 1, ..area }.intersection(area)
}

pub fn split_top(area: Rect, rows: u16) -> (Rect, Rect) {
    let rows = rows.min(area.height);
    (Rect { height: rows, ..area }, Rect { y: area.y + rows, height: area.height - rows, ..area })
}

pub fn split_bottom(area: Rect, rows: u16) -> (Rect, Rect) {
    split_top(area, area.height.saturating_sub(rows))
}

/// A left pane of `columns`, and after `gap` the rest.
pub fn split_left(area: Rect, columns: u16, gap: u16) -> (Rect, Rect) {
    let taken = (columns + gap).min(area.width);
    (Rect { width: columns.min(area.width), ..area }, Rect { x: area.x + taken, width: area.width - taken, ..area })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_by_cells_and_never_inside_a_character() {
        assert_eq!(shorten("10.0.1.15:11211", 11), "10.0…:11211");
        assert_eq!(clip("東京タワー", 6), "東京…");
        assert_eq!(clip("e\u{301}e\u{301}e\u{301}e\u{301}", 3), "e\u{301}e\u{301}…");
        assert_eq!(pad_right("東京", 5), "東京 ");
        assert_eq!(shorten("abc", 0), "");
    }
}
