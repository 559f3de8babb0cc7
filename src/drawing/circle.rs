//! Places on a ring, by how far round it they are.

use std::f64::consts::TAU;

use ratatui::layout::Rect;

use super::{path::Path, spot::Spot};

/// A turn runs clockwise, from 0 at the top to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    pub centre: Spot,
    pub radius: f64,
}

impl Circle {
    /// The largest in `area` that leaves these margins beside it and above it.
    pub fn within(area: Rect, beside: f64, above: f64) -> Self {
        let half = Spot::new(f64::from(area.width) / 2.0, area.height.into());
        // An odd number of half rows from the top, so that the top and the bottom run along the middle of a row.
        let margin = (half.y - (half.x - beside)).max(above);
        let radius = half.y - ((margin - 1.0) / 2.0).ceil() * 2.0 - 1.0;
        Self { centre: Spot::corner(area.x, area.y) + half, radius: radius.max(0.0) }
    }

    /// With the same centre, and `by` further out.
    pub fn grown(self, by: f64) -> Self {
        Self { radius: (self.radius + by).max(0.0), ..self }
    }

    pub fn length(self) -> f64 {
        TAU * self.radius
    }

    pub fn at(self, turn: f64) -> Spot {
        let (sine, cosine) = (turn * TAU).sin_cos();
        self.centre + Spot::new(sine, -cosine) * self.radius
    }

    pub fn turn_of(self, spot: Spot) -> f64 {
        ((spot.x - self.centre.x).atan2(self.centre.y - spot.y) / TAU).rem_euclid(1.0)
    }

    /// How far outside it `spot` is; inside is negative.
    pub fn height_of(self, spot: Spot) -> f64 {
        (spot - self.centre).length() - self.radius
    }

    /// From `from` on through `turns`, which are negative for anticlockwise.
    pub fn arc(self, from: f64, turns: f64) -> Path {
        let curves = (turns.abs() * 8.0).ceil().max(1.0);
        // The usual length of a handle, with which a Bézier curve follows a circle.
        let handle = 4.0 / 3.0 * (turns / curves * TAU / 4.0).tan();
        let tangent = |spot: Spot| (spot - self.centre).across() * handle;
        (0..curves as u32).fold(Path::from(self.at(from)), |path, curve| {
            let [start, end] = [curve, curve + 1].map(|place| self.at(from + turns * f64::from(place) / curves));
            path.curve_to(start + tangent(start), end - tangent(end), end)
        })
    }
}
