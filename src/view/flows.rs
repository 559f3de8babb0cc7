//! The Flows view: who gave to whom, the history of edits, and the keys that moved.

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{
    matrix,
    painter::Painter,
    picture::{headline, ribbons},
    text::{self, pad_right},
    theme::BOLD,
};
use crate::{
    analysis::{Measurement, MovedKey, Movement},
    edit::History,
    explorer::{
        answers::Answers,
        figures::Measured,
        focus::Focus,
        tasks::{EditFigures, ListMovedKeys, MeasureEdit},
    },
    wording::{
        self,
        numbers::{grouped, percent, times},
    },
};

pub struct Flows<'a> {
    pub measured: &'a Measured,
    pub answers: &'a Answers,
    pub focus: &'a Focus,
    pub history: &'a History,
}

impl Flows<'_> {
    pub fn draw(&self, painter: &mut Painter, area: Rect) {
        let measurement = &self.measured.outcome.measurement;
        let side = (area.width * 3 / 10).clamp(22, 56);
        let (left, right) = text::split_left(area, area.width - side - 3, 3);
        let steps = self.history.present() as u16 + 1;
        let (history, keys) = text::split_top(right, steps.saturating_add(2).min(right.height / 2));
        self.draw_history(painter, text::split_bottom(history, 1).0);

        let movement = measurement.movement.as_ref().filter(|movement| movement.moved > 0);
        let notes = movement.map_or(Vec::new(), |movement| {
            let mut figures = wording::movement::brief(measurement, movement);
            if !movement.involves_failure {
                figures.insert(1, percent(movement.moved_share()));
            }
            let mut notes = text::ever_shorter(&figures);
            notes.insert(
                0,
                format!("{} · {}", wording::difference::headline(measurement.change.difference()), notes[0]),
            );
            notes
        });
        let headline = headline::of(measurement, true, painter.palette, left.width).filter(|_| left.height >= 26);
        let (top, left) = text::split_top(left, u16::from(headline.is_some()));
        // The headline says what the longest note would.
        let notes = &notes[usize::from(headline.is_some()).min(notes.len())..];
        painter.lines(top, headline);
        let is_failure = movement.is_some_and(|movement| movement.involves_failure);
        let inside =
            painter.heading(left, if is_failure { "Who took over from whom" } else { "Who gave to whom" }, notes);
        let Some(movement) = movement else {
            let why = if measurement.movement.as_ref().is_some_and(|movement| movement.dropped > 0) {
                "What left a node went to no other."
            } else if measurement.movement.is_some() {
                "Nothing moved."
            } else {
                "Nothing has moved yet. Press a to add a node."
            };
            return painter.line(inside, inside.height / 2, Line::from(painter.palette.muted(why)).centered());
        };
        if inside.width >= ribbons::LEAST_WIDTH
            && ribbons::are_untangled(&movement.flows, painter.palette.is_fine)
            && ribbons::full_height(measurement, &movement.flows, painter.palette.is_fine) <= inside.height
        {
            ribbons::draw(measurement, &movement.flows, ribbons::Detail::Full, painter, inside);
        } else {
            matrix::draw(painter, inside, measurement, movement);
        }
        self.draw_moved_keys(painter, keys, movement);
    }

    fn draw_history(&self, painter: &mut Painter, area: Rect) {
        let (palette, history) = (painter.palette, self.history);
        let has_peaks = area.width >= 31;
        let list = painter.heading(area, "History", &[if has_peaks { "moved fullest" } else { "moved" }.into()]);
        let cursor = history.present().saturating_sub(self.focus.steps_back);
        for (step, row) in text::window(history.present() + 1, cursor, list.height.into()).zip(0..) {
            let figures = match self.answers.output(&history.edit_before(step), &MeasureEdit(step)) {
                Some(EditFigures { gist, peak }) => {
                    // The heading says "moved", so any other verb is spelt out.
                    let share = match gist {
                        None => String::new(),
                        Some(gist) if gist.is_plain_move => percent(gist.share),
                        Some(gist) => format!("{} {}", percent(gist.share), gist.verb),
                    };
                    if has_peaks { format!(" {share:>6}{:>8}", times(*peak)) } else { format!(" {share}") }
                }
                _ => " …".into(),
            };
            let is_baseline = history.baseline() == Some(step);
            let is_measured = history.baseline().is_some_and(|baseline| step > baseline);
            let edit = history.applied(step).map_or("start".into(), |applied| applied.edit.to_string());
            let room = usize::from(list.width).saturating_sub(2 + text::width(&figures));
            let edit = text::clip(&if is_baseline { format!("from {edit}") } else { edit }, room);
            let style = if step == cursor { BOLD.reversed() } else { Style::new() };
            let marker = Span::styled(
                if is_baseline {
                    "▼ "
                } else if is_measured {
                    "│ "
                } else {
                    "  "
                },
                palette.theme.accent().full,
            );
            painter.line(list, row, vec![marker, Span::styled(pad_right(&edit, room), style), figures.into()]);
        }
    }

    fn draw_moved_keys(&self, painter: &mut Painter, area: Rect, movement: &Movement) {
        let title = format!("{} keys", wording::movement::flows_title(movement));
        let (palette, measurement): (_, &Measurement) = (painter.palette, &self.measured.outcome.measurement);
        let Some(keys) = self.answers.output(&self.measured.sequence, &ListMovedKeys) else {
            painter.heading(area, &title, &["…".into()]);
            return;
        };
        let room = usize::from(area.height.saturating_sub(1));
        let first = self.focus.moved_keys_scroll.min(keys.len().saturating_sub(room));
        let visible = &keys[first..keys.len().min(first + room)];
        let place = format!("{}–{} of {}", first + 1, first + visible.len(), grouped(movement.moved));
        let legend = keys.iter().any(|key| key.is_lost).then(|| [format!("✗ lost · {place}"), "✗ lost".into()]);
        let list = painter.heading(
            area,
            &title,
            &legend.into_iter().flatten().chain([place, grouped(movement.moved)]).collect::<Vec<_>>(),
        );
        let room_for_nodes = usize::from(list.width).saturating_sub(4) * 2 / 3;
        let [from_width, to_width] = [|key: &MovedKey| key.from, |key: &MovedKey| key.to]
            .map(|end| text::widest(visible.iter().map(|key| wording::holder(measurement, end(key)))));
        // What one column does not need of its half goes to the other.
        let from_width = from_width.min(room_for_nodes - to_width.min(room_for_nodes / 2));
        let to_width = to_width.min(room_for_nodes - from_width);
        let key_width = usize::from(list.width).saturating_sub(from_width + to_width + 4);
        let key_width = key_width.min(text::widest(keys.iter().map(|key| &key.name)) + 2);
        let line = |key: &MovedKey| {
            let name = pad_right(&text::shorten(&key.name, key_width), key_width + 1);
            Line::from(vec![
                name.into(),
                palette.giver_name(measurement, key.from, from_width),
                if key.is_lost { Span::styled(" ✗ ", palette.theme.alarm()) } else { palette.muted(" → ") },
                palette.row_name(measurement, key.to, to_width),
            ])
        };
        painter.lines(list, visible.iter().map(line));
    }
}
