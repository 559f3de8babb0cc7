//! Where the ring stands among the cells.

use std::f64::consts::TAU;

use ratatui::layout::Rect;

use crate::explorer::screen_map::RingCentre;

/// Lengths are in widths of a cell. A cell is twice as tall as that.
#[derive(Clone, Copy, Debug)]
pub struct Circle {
    /// In columns and rows.
    pub centre: (f64, f64),
    /// Of the outer edge of the band.
    pub radius: f64,
    pub thickness: f64,
}

impl Circle {
    /// The largest that leaves these margins inside `area`.
    pub fn within(area: Rect, beside: f64, rows_above: u16) -> Self {
        let (width, height) = (f64::from(area.width), f64::from(area.height));
        // The top and the bottom fall between rows, where the band is then a whole cell thick.
        let spare_rows = ((height - (width / 2.0 - beside)) / 2.0).round().max(rows_above.into());
        let radius = (height - 2.0 * spare_rows).max(0.0);
        let centre = (f64::from(area.x) + width / 2.0, f64::from(area.y) + height / 2.0);
        Self { centre, radius, thickness: (radius * 0.105).clamp(2.0, 4.0).min(radius) }
    }

    pub fn inner(self) -> f64 {
        self.radius - self.thickness
    }

    pub fn middle(self) -> f64 {
        self.radius - self.thickness / 2.0
    }

    /// The column and row that lie `turn` of the way round from the top, `radius` from the centre.
    pub fn at(self, turn: f64, radius: f64) -> (f64, f64) {
        let (sine, cosine) = (turn * TAU).sin_cos();
        (self.centre.0 + radius * sine, self.centre.1 - radius * cosine / 2.0)
    }

    /// The cell near `turn` that lies best within the band.
    pub fn cell_on_band(self, turn: f64) -> (u16, u16) {
        let cell = |step: f64| {
            let (x, y) = self.at(turn + step / (TAU * self.radius), self.middle());
            let off_centre = (self.distance(x.floor() + 0.5, y.floor() + 0.5) - self.middle()).abs();
            (off_centre + step.abs() / 4.0, (x as u16, y as u16))
        };
        [0.0, -0.7, 0.7].map(cell).into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
    }

    /// How far round the ring a column and row are.
    pub fn turn_at(self, x: f64, y: f64) -> f64 {
        RingCentre(self.centre).turn_towards(x, y)
    }

    pub fn distance(self, x: f64, y: f64) -> f64 {
        let (across, up) = (x - self.centre.0, 2.0 * (self.centre.1 - y));
        (across * across + up * up).sqrt()
    }

    /// Turns from `from` through `from + length`, close enough for their dots at `radius` to join up.
    pub fn steps(from: f64, length: f64, radius: f64) -> impl Iterator<Item = f64> {
        let count = (length * TAU * radius.max(0.0) * 2.0).ceil().max(1.0);
        (0..=count as usize).map(move |step| from + length * step as f64 / count)
    }
}
