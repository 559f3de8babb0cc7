//! A drawing in the making: its shapes, and the cells that are spoken for, so that no label touches another.

use ratatui::{
    layout::{Position as Cell, Rect},
    style::Style,
    text::Line,
};
use unicode_width::UnicodeWidthStr;

use super::{
    circle::Circle,
    path::Path,
    shape::{Ink, Mark, Pen, Shape, Stretch},
    spot::Spot,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    /// Nothing shows outside it.
    pub area: Rect,
    /// From back to front, but that words are in front of all else.
    pub shapes: Vec<Shape>,
    pub(super) taken: Vec<bool>,
}

impl Drawing {
    pub fn new(area: Rect) -> Self {
        Self { area, shapes: Vec::new(), taken: vec![false; area.area() as usize] }
    }

    pub(super) fn index(&self, cell: Cell) -> Option<usize> {
        let Rect { x, y, width, .. } = self.area;
        self.area.contains(cell).then(|| usize::from(cell.y - y) * usize::from(width) + usize::from(cell.x - x))
    }

    pub fn is_free(&self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| !self.taken[index])
    }

    /// Whether one row of `cells` is free, with a space on either side.
    pub fn has_room(&self, cells: Rect) -> bool {
        let is_clear = |x| self.index(Cell::new(x, cells.y)).is_none_or(|index| !self.taken[index]);
        cells.positions().all(|cell| self.is_free(cell)) && is_clear(cells.x.wrapping_sub(1)) && is_clear(cells.right())
    }

    pub fn reserve(&mut self, cells: Rect) {
        for cell in cells.positions() {
            if let Some(index) = self.index(cell) {
                self.taken[index] = true;
            }
        }
    }

    /// Keeps labels off `path`.
    pub fn reserve_along(&mut self, path: &Path) {
        for cell in path.spaced(0.5).into_iter().map(Spot::cell) {
            self.reserve(Rect::new(cell.x, cell.y, 1, 1));
        }
    }

    /// Joins neighbouring stretches that look alike, and keeps labels off the band.
    pub fn band(&mut self, circle: Circle, mut stretches: Vec<Stretch>) {
        stretches.dedup_by(|next, last| {
            let is_alike = (last.to, last.thickness, last.ink) == (next.from, next.thickness, next.ink);
            last.to = if is_alike { next.to } else { last.to };
            is_alike
        });
        let half = stretches.iter().map(|stretch| stretch.thickness).fold(0.0, f64::max) / 2.0;
        for offset in [0.3 - half, 0.0, half - 0.3] {
            self.reserve_along(&circle.grown(offset).arc(0.0, 1.0));
        }
        self.shapes.push(Shape::Band(circle, stretches));
    }

    pub fn dot(&mut self, at: Spot, mark: Mark, ink: impl Into<Ink>) {
        self.shapes.push(Shape::Dot(at, mark, ink.into()));
    }

    pub fn line(&mut self, path: Path, pen: Pen, ink: impl Into<Ink>) {
        self.shapes.push(Shape::Line(path, pen, ink.into()));
    }

    pub fn frame(&mut self, cells: Rect, pen: Pen, ink: impl Into<Ink>) {
        self.shapes.push(Shape::Frame(cells, pen, ink.into()));
    }

    pub fn fill(&mut self, outline: Path, ink: impl Into<Ink>) {
        self.shapes.push(Shape::Area(outline, ink.into()));
    }

    /// Behind all that is there already.
    pub fn fill_behind(&mut self, outline: Path, ink: impl Into<Ink>) {
        self.shapes.insert(0, Shape::Area(outline, ink.into()));
    }

    /// Gives every shape but the words one style.
    pub fn recolour(&mut self, style: Style) {
        for shape in &mut self.shapes {
            match shape {
                Shape::Band(_, stretches) => stretches.iter_mut().for_each(|stretch| stretch.ink = style.into()),
                Shape::Dot(.., ink)
                | Shape::Node(.., ink)
                | Shape::Line(.., ink)
                | Shape::Frame(.., ink)
                | Shape::Area(_, ink) => {
                    *ink = style.into();
                }
                Shape::Label(..) => {}
            }
        }
    }

    /// The cells that a node with `tag` would take at `at`.
    pub fn node_cells(at: Spot, tag: &str) -> Rect {
        centred(at, tag.width() + 2)
    }

    pub fn node(&mut self, at: Spot, tag: &str, ink: impl Into<Ink>) -> Rect {
        let cells = Self::node_cells(at, tag);
        self.reserve(cells);
        self.shapes.push(Shape::Node(Cell::new(cells.x + 1, cells.y), tag.into(), ink.into()));
        cells
    }

    /// Writes from `cell` on, whatever is there.
    pub fn write(&mut self, cell: Cell, words: impl Into<Line<'static>>) -> Rect {
        let words = words.into();
        let cells = Rect::new(cell.x, cell.y, words.width() as u16, 1);
        self.reserve(cells);
        self.shapes.push(Shape::Label(cell, words));
        cells
    }

    /// Writes about `at`, if there is room for all of it in that row.
    pub fn write_centred(&mut self, at: Spot, words: impl Into<Line<'static>>) -> Option<Rect> {
        self.write_near(at, 0.0, words)
    }

    /// Writes as near to `at` as there is room, but no further off than `reach`.
    pub fn write_near(&mut self, at: Spot, reach: f64, words: impl Into<Line<'static>>) -> Option<Rect> {
        let words = words.into();
        let mut wanted = centred(at, words.width());
        wanted.x = wanted.x.min(self.area.right().saturating_sub(wanted.width)).max(self.area.x);
        let (columns, rows) = (reach as i16, (reach / 2.0) as i16);
        let shifts = (-rows..=rows).flat_map(|down| (-columns..=columns).map(move |right| (right, down)));
        let places = shifts.filter_map(|(right, down)| {
            let cells =
                Rect { x: wanted.x.checked_add_signed(right)?, y: wanted.y.checked_add_signed(down)?, ..wanted };
            self.has_room(cells).then_some((right * right + 4 * down * down, cells))
        });
        let (_, cells) = places.min_by_key(|(distance, _)| *distance)?;
        Some(self.write(cells.as_position(), words))
    }
}

fn centred(at: Spot, width: usize) -> Rect {
    Rect::new((at.x - width as f64 / 2.0).round() as u16, at.cell().y, width as u16, 1)
}
