//! What every pane draws with.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Style},
    text::{Line, Span},
    widgets::Widget,
};

use super::{
    text,
    theme::{BOLD, Hue, Theme},
};
use crate::{
    analysis::{Measurement, RowIndex},
    drawing::{Drawing, Ink, cells},
    explorer::{badges::Badges, screen_map::Target},
    scenario::Name,
    wording,
};

/// The styles of roles and of nodes.
#[derive(Clone, Copy)]
pub struct Palette<'a> {
    pub theme: &'a Theme,
    pub badges: &'a Badges,
    /// Whether pictures are painted in pixels or as SVG, and not in cells.
    pub is_fine: bool,
}

/// What can be clicked, and where.
pub type Targets = Vec<(Rect, Target)>;

impl<'a> Palette<'a> {
    pub fn hue(self, name: &Name) -> Hue {
        self.theme.node(self.badges.get(name).hue)
    }

    /// For one end of a move; `None` is unplaced.
    pub fn row_hue(self, measurement: &Measurement, row: Option<RowIndex>) -> Hue {
        let alarm = self.theme.alarm();
        row.map_or(Hue { full: alarm, dim: alarm }, |row| self.hue(&measurement.rows[row].name))
    }

    pub fn tag(self, name: &Name) -> &'a str {
        &self.badges.get(name).tag
    }

    /// What a node's shapes are drawn in; `None` is unplaced.
    pub fn ink(self, measurement: &Measurement, row: Option<RowIndex>, is_lit: bool) -> Ink {
        let hue = self.row_hue(measurement, row);
        if !is_lit {
            return if self.theme.can_dim() { hue.dim.into() } else { Ink { is_light: true, ..hue.full.into() } };
        }
        let tag = row.filter(|_| self.theme.is_plain()).map(|row| self.tag(&measurement.rows[row].name));
        Ink { letter: tag.and_then(|tag| tag.parse().ok()), ..hue.full.into() }
    }

    /// For shapes that are neither lit nor worth telling apart.
    pub fn grey(self) -> Ink {
        Ink { is_light: !self.theme.can_dim(), ..self.theme.faint().into() }
    }

    /// A node's name within `cells`. What all names end in is the first to go.
    pub fn shorten(self, name: &str, cells: usize) -> String {
        match self.badges.stem(name).filter(|_| text::width(name) > cells) {
            Some(stem) if text::width(stem) < cells => format!("{stem}…"),
            stem => text::shorten(stem.unwrap_or(name), cells),
        }
    }

    /// A key's node, in its colour and exactly `width` wide.
    pub fn row_name(self, measurement: &Measurement, row: Option<RowIndex>, width: usize) -> Span<'static> {
        Span::styled(self.fitted(&wording::holder(measurement, row), width), self.row_hue(measurement, row).full)
    }

    /// The same for the start of a flow.
    pub fn giver_name(self, measurement: &Measurement, row: Option<RowIndex>, width: usize) -> Span<'static> {
        let style = row.map_or(self.theme.muted(), |row| self.hue(&measurement.rows[row].name).full);
        Span::styled(self.fitted(&wording::giver(measurement, row), width), style)
    }

    fn fitted(self, name: &str, width: usize) -> String {
        text::pad_right(&self.shorten(name, width), width)
    }

    pub fn muted(self, text: impl Into<String>) -> Span<'static> {
        Span::styled(text.into(), self.theme.muted())
    }
}

/// A buffer that clips whatever is drawn, and remembers what can be clicked.
pub struct Painter<'a> {
    buffer: &'a mut Buffer,
    pub palette: Palette<'a>,
    pub targets: Targets,
    /// Those of which only the words are in the buffer, as the surface paints the rest.
    pub drawings: Vec<Drawing>,
}

impl<'a> Painter<'a> {
    pub fn new(buffer: &'a mut Buffer, palette: Palette<'a>) -> Self {
        Self { buffer, palette, targets: Vec::new(), drawings: Vec::new() }
    }

    /// Draws with other nodes' colours and tags.
    pub fn with_badges(&mut self, badges: &Badges, draw: impl FnOnce(&mut Painter)) {
        let mut painter = Painter::new(self.buffer, Palette { badges, ..self.palette });
        draw(&mut painter);
        self.drawings.append(&mut painter.drawings);
    }

    pub fn show(&mut self, drawing: Drawing) {
        if self.palette.is_fine {
            cells::paint_words(&drawing, self.buffer);
            self.drawings.push(drawing);
        } else {
            cells::paint(&drawing, self.buffer);
        }
    }

    pub fn line<'b>(&mut self, area: Rect, row: u16, line: impl Into<Line<'b>>) {
        if row < area.height {
            line.into().render(text::row_of(area, row), self.buffer);
        }
    }

    pub fn lines<'b>(&mut self, area: Rect, lines: impl IntoIterator<Item = Line<'b>>) {
        for (row, line) in (0..area.height).zip(lines) {
            self.line(area, row, line);
        }
    }

    /// Replaces one cell, style and all.
    pub fn cell(&mut self, x: u16, y: u16, glyph: char, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            cell.reset();
            cell.set_char(glyph).set_style(if glyph == '█' { self.palette.theme.solid(style) } else { style });
        }
    }

    /// Draws a pane's heading, with the first of `notes` that fits, and returns the room below it.
    pub fn heading(&mut self, area: Rect, title: &str, notes: &[String]) -> Rect {
        let title = text::clip(title, area.width.into());
        let room = usize::from(area.width).saturating_sub(text::width(&title) + 1);
        let note = notes.iter().find(|note| text::width(note) + 3 <= room).filter(|note| !note.is_empty());
        let note = note.map_or(String::new(), |note| format!(" {note}"));
        let rule = Span::styled("─".repeat(room - text::width(&note)), self.palette.theme.faint());
        self.line(area, 0, vec![Span::styled(title, BOLD), " ".into(), rule, self.palette.muted(note)]);
        text::split_top(area, 1).1
    }

    /// Marks `area` as out of date.
    pub fn fade(&mut self, area: Rect) {
        let faint = self.palette.theme.faint();
        self.buffer.set_style(area, faint.bg(Color::Reset));
        self.drawings
            .iter_mut()
            .filter(|drawing| drawing.area.intersects(area))
            .for_each(|drawing| drawing.recolour(faint));
    }
}
