//! The painter for plain terminals: filled shapes as blocks, lines and specks as braille.

use ratatui::{
    buffer::Buffer,
    layout::{Position as Cell, Rect},
    style::{Color, Style},
    text::Line,
    widgets::Widget,
};

use super::{
    blocks::{self, Fills},
    path::Path,
    shape::{Ink, Mark, Pen, Shape},
    sheet::Drawing,
    spot::Spot,
};

/// What falls in one cell, from back to front.
#[derive(Clone, Default)]
struct Layers {
    frame: Option<(char, Style)>,
    fills: Fills,
    braille: (u8, Ink),
    /// Whether the braille is of specks, which share a cell whatever their colours.
    is_crowd: bool,
    glyph: Option<(char, Style)>,
}

struct Grid<'a> {
    drawing: &'a Drawing,
    cells: Vec<Layers>,
}

pub fn paint(drawing: &Drawing, buffer: &mut Buffer) {
    let mut grid = Grid { drawing, cells: vec![Layers::default(); drawing.area.area() as usize] };
    drawing.shapes.iter().for_each(|shape| grid.add(shape));
    for (place, mut layers) in drawing.area.positions().zip(grid.cells) {
        let (bits, ink) = layers.braille;
        let braille = blocks::braille(bits).map(|glyph| (glyph, ink.style));
        let look = match (layers.glyph.or(braille), layers.fills.glyph()) {
            (Some((glyph, style)), Some(('█', behind))) => Some((glyph, Style { bg: behind.fg, ..style })),
            (front, fill) => front.or(fill).or(layers.frame),
        };
        if let Some(((glyph, style), cell)) = look.zip(buffer.cell_mut(place)) {
            cell.reset();
            cell.set_char(glyph).set_style(style);
        }
    }
    write(drawing, " ", buffer);
}

/// Only the words, for a surface that paints the rest itself.
pub fn paint_words(drawing: &Drawing, buffer: &mut Buffer) {
    write(drawing, "", buffer);
}

/// `padding` stands on either side of a node's tag.
fn write(drawing: &Drawing, padding: &str, buffer: &mut Buffer) {
    for shape in &drawing.shapes {
        let (cell, words) = match shape {
            Shape::Label(cell, words) => (*cell, words.clone()),
            Shape::Node(cell, tag, ink) => {
                let style = if ink.is_light { ink.style } else { ink.style.reversed().bold() };
                (
                    Cell::new(cell.x - padding.len() as u16, cell.y),
                    Line::styled(format!("{padding}{tag}{padding}"), style),
                )
            }
            _ => continue,
        };
        let cells =
            Rect::new(cell.x, cell.y, words.width() as u16, 1).intersection(drawing.area).intersection(buffer.area);
        cells.positions().for_each(|cell| buffer[cell].reset());
        words.render(cells, buffer);
    }
}

impl Grid<'_> {
    fn at(&mut self, cell: Cell) -> Option<&mut Layers> {
        self.cells.get_mut(self.drawing.index(cell)?)
    }

    fn add(&mut self, shape: &Shape) {
        let area = self.drawing.area;
        let mut cover =
            |cell, covered, ink| self.at(cell).into_iter().for_each(|layers| layers.fills.add(covered, ink));
        match shape {
            Shape::Band(circle, stretches) => blocks::cover_band(*circle, stretches, area, cover),
            Shape::Area(outline, ink) => {
                blocks::cover_outline(outline, area, |cell, covered| cover(cell, covered, *ink));
            }
            Shape::Line(path, pen, ink) => self.line(path, *pen, *ink),
            Shape::Frame(cells, pen, ink) => self.frame(*cells, *pen, *ink),
            Shape::Dot(at, mark, ink) => match mark {
                Mark::Speck | Mark::Dust => self.speck(*at, *ink, *mark == Mark::Speck),
                Mark::Bead if ink.is_light => self.glyph(*at, '·', *ink),
                Mark::Disc if ink.is_light => self.glyph(*at, '∙', *ink),
                Mark::Bead => self.glyph(*at, '•', *ink),
                Mark::Disc => self.glyph(*at, ink.letter.unwrap_or('●'), *ink),
                Mark::Hollow => self.glyph(*at, '○', *ink),
                Mark::Cross | Mark::SmallCross => self.glyph(*at, '×', *ink),
            },
            Shape::Node(..) | Shape::Label(..) => {}
        }
    }

    fn glyph(&mut self, at: Spot, glyph: char, ink: Ink) {
        if let Some(layers) = self.at(at.cell()) {
            layers.glyph = Some((glyph, Style { fg: ink.style.fg.or(Some(Color::Reset)), ..ink.style }));
        }
    }

    fn frame(&mut self, cells: Rect, pen: Pen, ink: Ink) {
        let [level, upright] = if pen.is_dashed { ['╌', '┊'] } else { ['─', '│'] };
        let glyphs = [['╭', level, '╮'], [upright, ' ', upright], ['╰', level, '╯']];
        let third = |at: u16, first: u16, end: u16| usize::from(at > first) + usize::from(at + 1 == end);
        for cell in cells.positions() {
            let glyph = glyphs[third(cell.y, cells.y, cells.bottom())][third(cell.x, cells.x, cells.right())];
            if let Some(layers) = self.at(cell).filter(|_| glyph != ' ') {
                layers.frame = Some((glyph, ink.style));
            }
        }
    }

    fn speck(&mut self, at: Spot, ink: Ink, joins_crowd: bool) {
        let Some(Layers { braille: (bits, earlier), is_crowd, .. }) = self.at(at.cell()) else { return };
        // A cell has one colour. Lines and dust would borrow this one's, and pass for what it stands for.
        if (*earlier != ink && !(*is_crowd && joins_crowd)) || ink.is_light {
            *bits = 0;
        }
        (*earlier, *is_crowd) = (ink, joins_crowd);
        *bits |= blocks::BRAILLE_BITS[(at.y * 2.0) as usize % 4][(at.x * 2.0) as usize % 2];
    }

    fn line(&mut self, path: &Path, pen: Pen, ink: Ink) {
        const STEPS_A_DASH: usize = 9;
        const STEPS_A_GAP: usize = 3;
        for (step, at) in path.spaced(0.25).into_iter().enumerate() {
            if !pen.is_dashed || step % (STEPS_A_DASH + STEPS_A_GAP) < STEPS_A_DASH {
                self.speck(at, Ink { is_light: false, ..ink }, false);
            }
        }
        if pen.has_head {
            let (end, direction) = path.arrival();
            let head = match (direction.x.abs() > direction.y.abs(), direction.x > 0.0, direction.y > 0.0) {
                (true, true, _) => '►',
                (true, false, _) => '◄',
                (false, _, true) => '▼',
                (false, _, false) => '▲',
            };
            self.glyph(end, head, ink);
        }
    }
}
