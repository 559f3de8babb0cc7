//! Places in a drawing.

use std::ops::{Add, Mul, Sub};

use ratatui::layout::Position as Cell;

/// From the screen's upper left corner, in widths of a cell. A cell is twice as tall as that, so `y` is two a row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub x: f64,
    pub y: f64,
}

impl Spot {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The upper left corner of a cell.
    pub fn corner(column: u16, row: u16) -> Self {
        Self::new(column.into(), 2.0 * f64::from(row))
    }

    pub fn middle_of(cell: Cell) -> Self {
        Self::corner(cell.x, cell.y) + Self::new(0.5, 1.0)
    }

    pub fn cell(self) -> Cell {
        Cell::new(self.x as u16, (self.y / 2.0) as u16)
    }

    pub fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// The same direction, 1 long.
    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-9))
    }

    /// Turned a quarter clockwise.
    pub fn across(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// `part` of the way to `other`.
    pub fn towards(self, other: Self, part: f64) -> Self {
        self + (other - self) * part
    }
}

impl Add for Spot {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Spot {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Spot {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
