//! A bar along a line.

use std::ops::Range;

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{
    painter::Painter,
    theme::{Background, Hue, Theme},
};
use crate::drawing::{Drawing, Path, Pen, Spot};

/// The glyphs of a bar and of what it has lost, each for a whole cell and for half a cell.
struct Glyphs {
    body: [char; 2],
    loss: [char; 2],
}

/// Its half block is lower than the rest, so it serves only for a bar that is no longer than that.
const TALL: Glyphs = Glyphs { body: ['▆', '▖'], loss: ['⣶', '⡆'] };
const SLIM: Glyphs = Glyphs { body: ['▄', '▖'], loss: ['⣤', '⡄'] };
/// In fewer columns, whole cells would be too coarse, so bars are slim and end on half cells.
const LEAST_FOR_TALL: usize = 15;

/// Lengths as parts of the whole width. A longer bar ends in an arrowhead.
#[derive(Clone, Copy, Default)]
pub struct Bar {
    pub length: f64,
    pub before: Option<f64>,
    pub fair: Option<f64>,
    pub cap: Option<f64>,
    /// Whether `cap` is a breaking point, past which the bar is an alarm.
    pub breaks_at_cap: bool,
}

/// A row of words, which may have a bar among them.
pub struct BarLine {
    words: Line<'static>,
    /// With the columns that its whole width takes.
    bar: Option<(Bar, Hue, Range<usize>)>,
}

impl From<Line<'static>> for BarLine {
    fn from(words: Line<'static>) -> Self {
        Self { words, bar: None }
    }
}

impl BarLine {
    pub fn followed_by(mut self, words: impl IntoIterator<Item = Span<'static>>) -> Self {
        self.words.extend(words);
        self
    }

    pub fn draw(self, painter: &mut Painter, area: Rect, row: u16) {
        painter.line(area, row, self.words);
        let Some((bar, hue, columns)) = self.bar.filter(|_| row < area.height) else { return };
        let cells = Rect::new(area.x + columns.start as u16, area.y + row, columns.len() as u16, 1).intersection(area);
        if painter.palette.is_fine {
            painter.show(bar.drawing(cells, hue, painter.palette.theme));
        } else {
            let mut spans = bar.spans(columns.len(), hue, painter.palette.theme);
            while spans.pop_if(|span| span.content == " ").is_some() {}
            painter.line(Rect { width: area.right().saturating_sub(cells.x), ..cells }, 0, spans);
        }
    }
}

/// Where the bars of a list start, how wide they may be, and the amount that fills that width.
#[derive(Clone, Copy)]
pub struct Ruler {
    pub start: usize,
    pub width: usize,
    pub full: f64,
}

/// The least scale, from `scale` up, on which `mark` falls between two cells.
pub fn scale_for_mark(scale: f64, mark: f64, width: usize) -> f64 {
    let cells = (mark / scale * width as f64).floor();
    if cells >= 2.0 { mark * width as f64 / cells } else { scale }
}

impl Bar {
    pub fn of(length: f64) -> Self {
        Self { length, ..Self::default() }
    }

    /// In the `width` columns after `words`, and one more for each of its marks.
    pub fn after(self, words: Vec<Span<'static>>, width: usize, hue: Hue) -> BarLine {
        self.within(words, width, width + self.marks(), hue)
    }

    /// The same where it is known to need no more than `columns`, after which the words go on.
    pub fn within(self, mut words: Vec<Span<'static>>, width: usize, columns: usize, hue: Hue) -> BarLine {
        let start = words.iter().map(Span::width).sum();
        words.push(" ".repeat(columns).into());
        BarLine { words: words.into(), bar: Some((self, hue, start..start + width)) }
    }

    /// As true shapes in the one row `cells`, with a gap to the row above and the row below.
    fn drawing(self, cells: Rect, hue: Hue, theme: &Theme) -> Drawing {
        const TOP: f64 = 0.25;
        const BOTTOM: f64 = 1.75;
        let (mut drawing, width) = (Drawing::new(cells), f64::from(cells.width));
        let at = |x: f64, y: f64| Spot::corner(cells.x, cells.y) + Spot::new(x, y);
        let is_cut = self.is_cut(cells.width.into());
        let edge = if is_cut { width - 1.2 } else { width };
        let along = |part: f64| if part > 0.0 { (part * width).max(0.15).min(edge) } else { 0.0 };
        let end = along(self.length);
        let alarming = self.cap.filter(|_| self.breaks_at_cap).map_or(end, along).min(end);
        let parts =
            [(0.0, alarming, hue.full), (alarming, end, theme.alarm()), (end, self.before.map_or(end, along), hue.dim)];
        let mut last = hue.full;
        for (from, to, style) in parts.into_iter().filter(|(from, to, _)| from < to) {
            drawing.fill(Path::rectangle(at(from, TOP), at(to, BOTTOM)), style);
            last = style;
        }
        if is_cut {
            drawing.fill(Path::through([at(edge + 0.2, TOP), at(width, 1.0), at(edge + 0.2, BOTTOM)]), last);
        }
        for (mark, pen, style) in [(self.fair, Pen::THIN, Style::new()), (self.cap, Pen::LINE, theme.alarm())] {
            if let Some(x) = mark.map(|mark| (mark * width).min(width - pen.width / 2.0)) {
                drawing.line(Path::through([at(x, 0.0), at(x, 2.0)]), pen, style);
            }
        }
        drawing
    }

    fn is_cut(self, width: usize) -> bool {
        self.length.max(self.before.unwrap_or(0.0)) * width as f64 > width as f64 + 0.6
    }

    /// In cells, each mark stands between two cells of the bar, in a column of its own.
    pub fn marks(self) -> usize {
        usize::from(self.fair.is_some()) + usize::from(self.cap.is_some())
    }

    /// As glyphs that are lower than a row, so that neighbours never run together.
    fn spans(self, width: usize, hue: Hue, theme: &Theme) -> Vec<Span<'static>> {
        let whole = |part: f64| ((part * width as f64).round() as usize).min(width);
        // Anything at all shows.
        let halves =
            |part: f64| ((part * 2.0 * width as f64).round() as usize).clamp((part > 0.0).into(), 2 * width.max(1));
        let run = |halves: usize, [full, half]: [char; 2]| {
            std::iter::repeat_n(full, halves / 2).chain((halves % 2 == 1).then_some(half))
        };

        let is_on_a_mark = [self.fair, self.cap]
            .into_iter()
            .flatten()
            .any(|mark| halves(mark) == halves(self.length) && whole(mark) > 0 && whole(mark) == whole(self.length));
        let (glyphs, length) = if width < LEAST_FOR_TALL {
            (SLIM, if is_on_a_mark { 2 * whole(self.length) } else { halves(self.length) })
        } else {
            (TALL, (2 * whole(self.length)).max(halves(self.length).min(1)))
        };
        let body = run(length, glyphs.body);
        let alarming = self.cap.filter(|_| self.breaks_at_cap).map_or(width, whole);
        let mut cells: Vec<(char, Style)> = body
            .enumerate()
            .map(|(cell, glyph)| (glyph, if cell < alarming { hue.full } else { theme.alarm() }))
            .collect();
        // The loss is rounded by itself, so that losses compare truly with each other.

        let loss = halves(self.before.map_or(0.0, |before| before - self.length));
        let past_the_last_cell = loss.saturating_sub(length % 2).max(loss.min(1));
        cells.extend(run(past_the_last_cell, glyphs.loss).map(|glyph| (glyph, hue.full)));
        cells.resize(width, (' ', Style::new()));
        if let Some((glyph, _)) = cells.last_mut().filter(|_| self.is_cut(width)) {
            *glyph = '►';
        }

        let marks = [(self.fair, '│', Style::new()), (self.cap, '┃', theme.alarm())];
        let mut marks: Vec<_> =
            marks.into_iter().filter_map(|(part, glyph, style)| Some((part?, (glyph, style)))).collect();
        marks.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (part, mark) in marks {
            cells.insert(whole(part), mark);
        }
        cells.into_iter().map(|(glyph, style)| Span::styled(glyph.to_string(), style)).collect()
    }
}

/// A bar with its fair-share mark, as plain text that is `width` wide.
pub fn plain_bar(length: f64, fair: Option<f64>, width: usize) -> String {
    let theme = Theme::new(Background::DARK, termprofile::TermProfile::NoColor, false);
    Bar { fair, ..Bar::of(length) }
        .spans(width - usize::from(fair.is_some()), Hue::default(), &theme)
        .iter()
        .map(|span| &*span.content)
        .collect()
}
