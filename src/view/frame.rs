//! What drawing a screen gives.

use ratatui::buffer::Buffer;

use crate::{drawing::Drawing, explorer::screen_map::ScreenMap};

/// A drawn screen, and what can be clicked on it.
pub struct Frame {
    pub cells: Buffer,
    /// On a fine screen, the pictures, which go behind the cells.
    pub drawings: Vec<Drawing>,
    pub map: ScreenMap,
}
