//! A bar along a line.

use std::ops::Range;

use ratatui::{
    layout::Rect,
    style::{Modifier, Style},
    text::{Line, Span},
};

use super::{
    painter::{Painter, Palette},
    theme::{Background, Hue, Theme},
};
use crate::drawing::{Drawing, Ink, Path, Pen, Spot};

const LEFT_EIGHTHS: [char; 9] = [' ', '▏', '▎', '▍', '▌', '▋', '▊', '▉', '█'];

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
    /// With the columns that it takes.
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
            painter.show(bar.drawing(cells, hue, painter.palette));
        } else {
            painter.line(cells, 0, bar.spans(columns.len(), hue, painter.palette.theme));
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

/// How many eighths of the `cell`th cell a bar of `cells` fills. Anything at all shows.
pub fn eighths(cells: f64, cell: usize) -> usize {
    (((cells - cell as f64) * 8.0).round().clamp(0.0, 8.0) as usize).max(usize::from(cell == 0 && cells > 0.0))
}

/// The least scale, from `scale` up, on which `mark` falls between two cells.
pub fn scale_for_mark(scale: f64, mark: f64, width: usize) -> f64 {
    let cells = (mark / scale * width as f64).floor();
    if cells > 2.0 { mark * width as f64 / cells } else { scale }
}

impl Bar {
    pub fn of(length: f64) -> Self {
        Self { length, ..Self::default() }
    }

    /// In the `width` columns after `words`.
    pub fn after(self, mut words: Vec<Span<'static>>, width: usize, hue: Hue) -> BarLine {
        let start = words.iter().map(Span::width).sum();
        words.push(" ".repeat(width).into());
        BarLine { words: words.into(), bar: Some((self, hue, start..start + width)) }
    }

    /// The same with its fair share and its cap between two cells, so that a bar at exactly one of them ends on the mark.
    /// No length changes by more than a cell.
    fn snapped(self, width: usize) -> Self {
        let cells = width as f64;
        let edge = |mark: f64| (mark * cells).round().min(cells - 1.0) / cells;
        let Some(fair) = self.fair.filter(|fair| fair * cells >= 1.0) else { return self };
        let cap = self.cap.filter(|&cap| cap > fair && edge(cap) > edge(fair)).unwrap_or(fair);
        let shifted = |length: f64| {
            let past_fair = if cap > fair { ((length - fair) / (cap - fair)).clamp(0.0, 1.0) } else { 0.0 };
            length
                + (edge(fair) - fair) * ((length / fair).min(1.0) - past_fair)
                + (edge(cap) - cap) * past_fair
                + 1e-9 * length
        };
        Self {
            length: shifted(self.length),
            before: self.before.map(shifted),
            fair: Some(shifted(fair)),
            cap: self.cap.map(shifted),
            ..self
        }
    }

    /// As true shapes in the one row `cells`, with a gap to the row above and the row below.
    pub fn drawing(self, cells: Rect, hue: Hue, palette: Palette) -> Drawing {
        let (mut drawing, theme, width) = (Drawing::new(cells), palette.theme, f64::from(cells.width));
        // No glyph is cut both across and along, so in cells the gap costs the fractions.
        let (top, bottom, grain) = if palette.is_fine { (0.25, 1.75, 0.01) } else { (0.5, 2.0, 1.0) };
        let along = |part: f64| {
            ((part.min(1.0) * width / grain).round() * grain).max(if part > 0.0 { grain.max(0.15) } else { 0.0 })
        };
        let at = |x: f64, y: f64| Spot::corner(cells.x, cells.y) + Spot::new(x, y);
        let is_cut = self.length * width > width + 0.6;
        let end = along(self.length) - if is_cut { 1.2 } else { 0.0 };
        let before = self.before.filter(|&before| before > 0.0).map_or(end, along);
        let alarming = self.cap.filter(|_| self.breaks_at_cap).map_or(end, along).min(end);
        let new = before.min(alarming);
        let gone = if theme.can_dim() { hue.dim.into() } else { Ink { is_light: true, ..hue.full.into() } };
        let parts = [
            (0.0, new, hue.full.into()),
            (new, alarming, hue.fresh.into()),
            (alarming, end, theme.alarm().into()),
            (end, if is_cut { end } else { before }, gone),
        ];
        for (from, to, ink) in parts.into_iter().filter(|(from, to, _)| from < to) {
            drawing.fill(Path::rectangle(at(from, top), at(to, bottom)), ink);
        }
        if is_cut {
            let head = Path::through([at(end + 0.2, top), at(width, 1.0), at(end + 0.2, bottom)]);
            drawing.fill(head, if alarming < end { theme.alarm() } else { hue.full });
        }
        for (mark, pen, style) in [(self.fair, Pen::THIN, Style::new()), (self.cap, Pen::LINE, theme.alarm())] {
            if let Some(x) = mark.filter(|_| palette.is_fine).map(along) {
                drawing.line(Path::through([at(x, 0.0), at(x, 2.0)]), pen, style);
            }
        }
        drawing
    }

    /// As glyphs, to an eighth of a cell.
    fn spans(self, width: usize, hue: Hue, theme: &Theme) -> Vec<Span<'static>> {
        // Without colour, a mark at the edge of a cell could not be told from the end of a bar.
        if theme.is_plain() {
            self.marked('│', width, hue, theme)
        } else {
            self.snapped(width).marked('▏', width, hue, theme)
        }
    }

    fn marked(self, mark: char, width: usize, hue: Hue, theme: &Theme) -> Vec<Span<'static>> {
        let cell_of = |part: f64| ((part * width as f64) as usize).min(width.saturating_sub(1));
        let (fair, cap) = (self.fair.map(cell_of), self.cap.map(cell_of));
        let before = self.before.unwrap_or(self.length) * width as f64;
        let is_cut = self.length * width as f64 > width as f64 + 0.6;
        let span = |cell| {
            let filled = eighths(self.length * width as f64, cell);
            let was_filled = eighths(before, cell) >= 4;
            let is_new = filled > 0 && before > 0.0 && !was_filled && before + 0.25 < self.length * width as f64;
            let body = match cap {
                Some(cap) if cell >= cap && self.breaks_at_cap => theme.alarm(),
                _ if is_new => hue.fresh,
                _ => hue.full,
            };
            let on_body = |off: Style| if filled >= 4 && !theme.is_ascii { body.reversed() } else { off };
            let (glyph, style) = match filled {
                _ if cell + 1 == width && is_cut => ('►', body),
                _ if Some(cell) == cap => (if mark == '▏' { '▎' } else { '┃' }, on_body(theme.alarm())),
                // A bar that ends just past the mark shows its end instead.
                2..=7 if Some(cell) == fair && mark == '▏' => (LEFT_EIGHTHS[filled], body),
                // So does one that ended just past it before.
                0 if was_filled && eighths(before, cell + 1) < 4 && !theme.can_dim() => ('⣿', hue.full),
                _ if Some(cell) == fair => (mark, on_body(Style::new())),
                0 if was_filled && theme.can_dim() => ('█', theme.solid(hue.dim)),
                0 if was_filled => ('⣿', hue.full),
                8 if is_new && !theme.has_shades() => (if theme.is_ascii { '▒' } else { '▓' }, body),
                8 => ('█', theme.solid(body)),
                _ => (LEFT_EIGHTHS[filled], body),
            };
            // What it held before shows behind the end of the bar, and behind the marks.
            let behind = hue
                .dim
                .fg
                .filter(|_| was_filled && !is_new && theme.can_dim() && before > self.length * width as f64 + 0.5);
            let is_open = style.bg.is_none() && !style.add_modifier.contains(Modifier::REVERSED);
            Span::styled(glyph.to_string(), if is_open { Style { bg: behind, ..style } } else { style })
        };
        (0..width).map(span).collect()
    }
}

/// A bar with its fair-share mark, as plain text.
pub fn plain_bar(length: f64, fair: Option<f64>, width: usize) -> String {
    let theme = Theme::new(Background::DARK, termprofile::TermProfile::NoColor, false);
    Bar { fair, ..Bar::of(length) }.spans(width, Hue::default(), &theme).iter().map(|span| &*span.content).collect()
}
