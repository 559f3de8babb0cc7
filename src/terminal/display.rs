//! What is on screen, and the fewest bytes that make it the next frame.

use std::{io, sync::Arc};

use crossterm::{
    cursor::MoveTo,
    queue,
    style::Print,
    terminal::{BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate},
};
use ratatui::{
    backend::{Backend, CrosstermBackend},
    buffer::Buffer,
    layout::Rect,
};

use super::graphics::{Image, kitty_delete};

#[derive(Default)]
pub(super) struct Display {
    /// `None` if the screen may hold anything.
    cells: Option<Buffer>,
    image: Option<Arc<Image>>,
}

impl Display {
    pub fn forget(&mut self) {
        self.cells = None;
    }

    /// Nothing at all, if nothing differs.
    pub fn change_to(&mut self, cells: Buffer, image: Option<Arc<Image>>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if self.cells.as_ref() == Some(&cells) && self.image == image {
            return Ok(bytes);
        }
        queue!(bytes, BeginSynchronizedUpdate)?;
        let known = self.cells.take().filter(|known| known.area == cells.area);
        // Text that has gone from over an image leaves a hole in it, which only sending it again can fill.
        let has_hole = |image: &Arc<Image>| {
            let is_bared = |before: &Buffer| {
                image.area.positions().any(|cell| before[cell] != cells[cell] && cells[cell].symbol() == " ")
            };
            image.protocol.replaces_text() && known.as_ref().is_some_and(is_bared)
        };
        let sends_image = known.is_none() || self.image != image || image.as_ref().is_some_and(has_hole);
        if known.is_none() {
            queue!(bytes, Clear(ClearType::All))?;
        }
        let mut before = known.unwrap_or_else(|| Buffer::empty(cells.area));
        let old = std::mem::replace(&mut self.image, image.clone());
        let overlay = image.clone().filter(|image| image.is_overlay);
        if sends_image && overlay.is_none() {
            let is_replaced = |old: &Image| image.as_ref().is_some_and(|new| new.protocol == old.protocol);
            if old.as_ref().is_some_and(|old| !old.protocol.replaces_text() && !is_replaced(old)) {
                queue!(bytes, Print(kitty_delete()))?;
            }
            let covered = old.iter().chain(&image).filter(|it| it.protocol.replaces_text()).map(|it| it.area);
            for row in covered.reduce(Rect::union).unwrap_or_default().intersection(cells.area).rows() {
                queue!(bytes, MoveTo(row.x, row.y), Print(" ".repeat(row.width.into())))?;
                row.positions().for_each(|cell| before[cell].reset());
            }
            if let Some(image) = image {
                queue!(bytes, MoveTo(image.area.x, image.area.y), Print(&image.escape))?;
            }
        }
        CrosstermBackend::new(&mut bytes).draw(before.diff(&cells).into_iter())?;
        // After the text, so that it fills the cells from which words have gone.
        if let Some(image) = overlay.filter(|_| sends_image) {
            queue!(bytes, MoveTo(image.area.x, image.area.y), Print(&image.escape))?;
        }
        queue!(bytes, EndSynchronizedUpdate)?;
        self.cells = Some(cells);
        Ok(bytes)
    }
}
