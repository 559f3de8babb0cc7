//! Drawing. It only reads the state, and does nothing per key.
//!
//! ```text
//! ringlab  1 modulo  2 ring …                    Explore  Compare  Flows  Sweep    header
//! Ring ──────────────────────────    Load ─────────────────────────────────────
//!                                    Movement ─────────────────────────────────    one view, or a dialog
//!                                    Same edit, other strategies ──────────────
//! fir took the arc behind it …                                                     caption, lesson or prompt
//! a add  d remove …                                                                footer
//! ```

mod ascii;
mod bar;
mod caption;
mod chrome;
mod compare;
mod dialogs;
mod dots;
mod explore;
mod flows;
mod loads;
mod matrix;
mod painter;
mod panels;
mod ring;
mod sweep;
mod text;
mod zoom;

pub use bar::plain_bar;
pub(super) use dialogs::help_overflow;
pub(super) use painter::Target;
pub(super) use ring::{Circle, QUADRANTS};
pub use text::{pad_left, pad_right};

use ratatui::{
    buffer::Buffer,
    layout::{Margin, Position as Cell, Rect, Size},
    style::Style,
    text::Line,
};

use super::{Explorer, Theme, overlay::Overlay};
use crate::{lesson::View, wording::numbers::percent};
use painter::{Ink, Painter};

/// The smallest window that the explorer draws in.
pub const LEAST_SIZE: Size = Size { width: 60, height: 18 };

impl Explorer {
    /// Draws over all of `buffer`, which must be blank.
    pub fn draw(&self, buffer: &mut Buffer) {
        self.paint(buffer, &self.theme);
    }

    /// The present screen.
    pub fn frame(&self) -> Buffer {
        self.frame_in(&self.theme)
    }

    pub(super) fn frame_in(&self, theme: &Theme) -> Buffer {
        let mut buffer = Buffer::empty(self.size.into());
        self.paint(&mut buffer, theme);
        buffer
    }

    pub(super) fn target_at(&self, cell: Cell) -> Option<Target> {
        let targets = self.paint(&mut Buffer::empty(self.size.into()), &self.theme);
        targets.into_iter().rev().find(|(area, _)| area.contains(cell)).map(|(_, target)| target)
    }

    fn paint(&self, buffer: &mut Buffer, theme: &Theme) -> Vec<(Rect, Target)> {
        let whole = buffer.area;
        let mut painter = Painter::new(buffer, Ink { theme, badges: &self.scene.badges });
        if whole.width < LEAST_SIZE.width || whole.height < LEAST_SIZE.height {
            let need = format!("ringlab needs {LEAST_SIZE}; this window is {}. q quits.", whole.as_size());
            painter.lines(whole, text::wrap(&need, whole.width).into_iter().map(Line::from));
        } else {
            self.paint_screen(&mut painter, whole.inner(Margin::new(1, 0)));
        }
        let targets = painter.targets;
        if theme.is_ascii {
            for cell in &mut buffer.content {
                if let Some(plain) = cell.symbol().chars().next().and_then(ascii::stand_in) {
                    cell.set_char(plain);
                }
            }
        }
        targets
    }

    fn paint_screen(&self, painter: &mut Painter, area: Rect) {
        let gap = u16::from(area.height >= 30);
        let (header, rest) = text::split_top(area, 1 + gap);
        let (rest, footer) = text::split_bottom(rest, 1);
        let (rest, _) = text::split_bottom(rest, gap);
        chrome::header(self, painter, header);
        chrome::footer(self, painter, footer);
        match &self.overlay {
            Some(Overlay::Help { scroll }) => return dialogs::help(painter, rest, *scroll),
            Some(Overlay::Picker(picker)) => return dialogs::picker(picker, &self.answers, painter, rest),
            Some(Overlay::Strategies(cursor)) => return dialogs::strategies(self, *cursor, painter, rest),
            _ => {}
        }
        let body = caption::draw(self, painter, rest);
        let Some(shown) = &self.shown else {
            let waiting = format!("Placing the keys… {}", percent(self.playback.progress));
            return painter.line(body, body.height / 2, Line::styled(waiting, painter.ink.theme.muted()).centered());
        };
        match self.focus.view {
            View::Explore => explore::draw(self, shown, painter, body),
            View::Compare => compare::draw(self, painter, body),
            View::Flows => flows::draw(self, shown, painter, body),
            View::Sweep => sweep::draw(self, painter, body),
        }
        if self.playback.is_long_stale() {
            painter.fade(body);
        }
    }
}

const BOLD: Style = Style::new().bold();
