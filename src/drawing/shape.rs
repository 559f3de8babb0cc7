//! The few kinds of shape of which every picture is made.

use ratatui::{
    layout::{Position as Cell, Rect},
    style::Style,
    text::Line,
};

use super::{circle::Circle, path::Path, spot::Spot};

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Stretches of a ring, in order and not overlapping.
    Band(Circle, Vec<Stretch>),
    Dot(Spot, Mark, Ink),
    /// A tag on a disc. It starts in this cell.
    Node(Cell, String, Ink),
    Line(Path, Pen, Ink),
    /// A box through the outermost cells of a rectangle.
    Frame(Rect, Pen, Ink),
    /// A filled outline.
    Area(Path, Ink),
    Label(Cell, Line<'static>),
}

/// A colour, and what stands in for it where colour cannot tell things apart.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ink {
    pub style: Style,
    /// Cells are filled with this, and not with blocks.
    pub letter: Option<char>,
    /// Cells show it as dim by a lighter glyph: a small dot for a large one, and stipple for blocks.
    pub is_light: bool,
}

impl From<Style> for Ink {
    fn from(style: Style) -> Self {
        Self { style, ..Self::default() }
    }
}

/// A part of a band, between two turns from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    pub from: f64,
    pub to: f64,
    pub thickness: f64,
    pub ink: Ink,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// One of a crowd.
    Speck,
    /// A speck in the background, which gives way to any other.
    Dust,
    /// A speck that must be seen on its own.
    Bead,
    Disc,
    Hollow,
    Cross,
    SmallCross,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub width: f64,
    pub is_dashed: bool,
    pub has_head: bool,
}

impl Pen {
    pub const THIN: Self = Self { width: 0.12, is_dashed: false, has_head: false };
    pub const LINE: Self = Self { width: 0.24, ..Self::THIN };
    pub const ARROW: Self = Self { has_head: true, ..Self::LINE };

    pub const fn dashed(self) -> Self {
        Self { is_dashed: true, ..self }
    }
}
