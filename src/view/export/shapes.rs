//! Blocks, dots, lines and markers as SVG paths, so that a picture does not depend on the fonts installed.

use std::fmt::Write;

use crate::drawing::{QUADRANTS, svg::CELL_WIDTH};

/// A cell's size in the picture.
pub const WIDTH: u32 = CELL_WIDTH;
pub const HEIGHT: u32 = 2 * CELL_WIDTH;

/// Adds rectangles and polygons to the data of a path, relative to one cell.
pub struct Pen<'a> {
    pub path: &'a mut String,
    pub x: u32,
    pub y: u32,
}

impl Pen<'_> {
    pub fn rectangle(&mut self, left: u32, top: u32, width: u32, height: u32) {
        _ = write!(self.path, "M{} {}h{width}v{height}h-{width}z", self.x + left, self.y + top);
    }

    /// Drawn the other way round, it is a hole in the disc before it.
    fn disc(&mut self, x: u32, y: u32, radius: u32, is_hole: bool) {
        let (across, sweep) = (2 * radius, u8::from(!is_hole));
        _ = write!(
            self.path,
            "M{} {}a{radius} {radius} 0 0 {sweep} {across} 0a{radius} {radius} 0 0 {sweep} -{across} 0",
            self.x + x - radius,
            self.y + y
        );
    }

    fn polygon(&mut self, corners: &[(u32, u32)]) {
        for (place, (x, y)) in corners.iter().enumerate() {
            _ = write!(self.path, "{}{} {}", if place == 0 { 'M' } else { ' ' }, self.x + x, self.y + y);
        }
        self.path.push('z');
    }

    /// Draws `glyph` if it is a shape, and says whether it was.
    pub fn glyph(&mut self, glyph: char) -> bool {
        let code = u32::from(glyph);
        match glyph {
            '█' | '░' | '▒' | '▓' => self.rectangle(0, 0, WIDTH, HEIGHT),
            '▁'..='▇' => {
                self.rectangle(0, HEIGHT - (code - 0x2580) * HEIGHT / 8, WIDTH, (code - 0x2580) * HEIGHT / 8);
            }
            '▉'..='▏' => self.rectangle(0, 0, (0x2590 - code) * WIDTH / 8, HEIGHT),
            _ if let Some(bits) = QUADRANTS.iter().position(|&quadrants| quadrants == glyph) => {
                for quarter in (0..4).filter(|quarter| bits >> quarter & 1 == 1) {
                    self.rectangle(quarter % 2 * WIDTH / 2, quarter / 2 * HEIGHT / 2, WIDTH / 2, HEIGHT / 2);
                }
            }
            '\u{2800}'..='\u{28ff}' => {
                let places = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
                for (_, (column, row)) in places.into_iter().enumerate().filter(|(bit, _)| code >> bit & 1 == 1) {
                    self.disc(4 + 8 * column, 4 + 8 * row, 2, false);
                }
            }
            '─' => self.rectangle(0, 15, WIDTH, 2),
            '╌' => self.rectangle(3, 15, 10, 2),
            '│' => self.rectangle(7, 0, 2, HEIGHT),
            '┃' => self.rectangle(5, 0, 6, HEIGHT),
            '┊' => [4, 20].into_iter().for_each(|top| self.rectangle(7, top, 2, 8)),
            '╵' => self.rectangle(7, 0, 2, 16),
            '∙' => self.disc(8, 16, 3, false),
            '•' => self.disc(8, 16, 4, false),
            '●' => self.disc(8, 16, 7, false),
            '○' | '◉' => {
                self.disc(8, 16, 8, false);
                self.disc(8, 16, 6, true);
                if glyph == '◉' {
                    self.disc(8, 16, 4, false);
                }
            }
            '◆' | '◇' => {
                self.polygon(&[(8, 8), (15, 16), (8, 24), (1, 16)]);
                if glyph == '◇' {
                    self.polygon(&[(8, 11), (4, 16), (8, 21), (12, 16)]);
                }
            }
            '★' => self.polygon(&[
                (8, 7),
                (10, 13),
                (16, 13),
                (11, 17),
                (13, 24),
                (8, 20),
                (3, 24),
                (5, 17),
                (0, 13),
                (6, 13),
            ]),
            '▼' => self.polygon(&[(1, 10), (15, 10), (8, 23)]),
            '▲' => self.polygon(&[(1, 22), (15, 22), (8, 9)]),
            '►' => self.polygon(&[(2, 9), (2, 23), (15, 16)]),
            '◄' => self.polygon(&[(14, 9), (14, 23), (1, 16)]),
            _ => return false,
        }
        true
    }
}

/// How much of a cell's colour a shade glyph lets through.
pub fn density(glyph: char) -> f64 {
    match glyph {
        '░' => 0.25,
        '▒' => 0.5,
        '▓' => 0.75,
        _ => 1.0,
    }
}
