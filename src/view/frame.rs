//! What drawing a screen gives.

use ratatui::{
    buffer::{Buffer, Cell},
    layout::Position,
};
use unicode_width::UnicodeWidthStr;

use crate::{drawing::Drawing, explorer::screen_map::ScreenMap};

/// A drawn screen, and what can be clicked on it.
pub struct Frame {
    pub cells: Buffer,
    /// On a fine screen, the pictures, which go behind the cells.
    pub drawings: Vec<Drawing>,
    pub map: ScreenMap,
}

impl Frame {
    /// Those that are not blank, with both halves of a wide character.
    pub fn cells_with_words(&self) -> Vec<Position> {
        let written = self.cells.area.positions().filter(|&cell| self.cells[cell] != Cell::EMPTY);
        written
            .flat_map(|cell| {
                (0..self.cells[cell].symbol().width() as u16).map(move |right| Position::new(cell.x + right, cell.y))
            })
            .collect()
    }
}
