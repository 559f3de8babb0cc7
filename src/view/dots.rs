//! A layer of braille dots, eight to a cell.

use ratatui::{layout::Rect, style::Style};

use super::painter::Painter;

/// A cell has one colour, which goes to its most important dot.
pub struct Dots {
    area: Rect,
    cells: Vec<(u8, u8, Style)>,
}

impl Dots {
    pub fn new(area: Rect) -> Self {
        Self { area, cells: vec![(0, 0, Style::new()); area.area() as usize] }
    }

    /// `x` and `y` are in cells, with fractions.
    pub fn plot(&mut self, (x, y): (f64, f64), style: Style, importance: u8) {
        const BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
        let (x, y) = (x - f64::from(self.area.x), y - f64::from(self.area.y));
        if !(0.0..f64::from(self.area.width)).contains(&x) || !(0.0..f64::from(self.area.height)).contains(&y) {
            return;
        }
        let (bits, rank, colour) = &mut self.cells[y as usize * usize::from(self.area.width) + x as usize];
        if importance > *rank {
            // Lesser dots would borrow the colour of this one, and pass for what it stands for.
            (*bits, *rank, *colour) = (0, importance, style);
        }
        if importance == *rank {
            *bits |= BITS[(y.fract() * 4.0) as usize][(x.fract() * 2.0) as usize];
        }
    }

    pub fn draw(self, painter: &mut Painter, is_free: impl Fn(u16, u16) -> bool) {
        for (position, (bits, _, style)) in self.area.positions().zip(self.cells) {
            if let Some(glyph) =
                char::from_u32(0x2800 + u32::from(bits)).filter(|_| bits > 0 && is_free(position.x, position.y))
            {
                painter.cell(position.x, position.y, glyph, style);
            }
        }
    }
}
