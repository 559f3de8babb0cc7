//! The painter for SVG.

use std::fmt::Write;

use super::{
    outline::{Colours, DASH, Outline, Rgb, outlines},
    path::{Path, Segment},
    sheet::Drawing,
    spot::Spot,
};

/// The width of a cell in the picture, chosen so that eighths are whole numbers.
pub const CELL_WIDTH: u32 = 16;

/// Part of a `path` element. Pieces with the same layer and attributes can share one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    /// A higher one is in front.
    pub layer: u8,
    /// The same within a layer.
    pub rank: usize,
    pub attributes: String,
    pub data: String,
}

pub fn paint(drawing: &Drawing, colours: Colours) -> impl Iterator<Item = Piece> {
    let mut fills = Vec::new();
    outlines(drawing, colours).into_iter().map(move |(layer, outline, colour)| {
        // Filled shapes cover each other, so their colours keep the order in which they were first used.
        if matches!(outline, Outline::Fill(_)) && layer == 0 && !fills.contains(&colour) {
            fills.push(colour);
        }
        let rank = fills.iter().position(|&fill| fill == colour && layer == 0).unwrap_or(0);
        let colour = hex(colour);
        let stroke = |width: f64| format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"{}\"", scaled(width));
        let (attributes, data) = match outline {
            // A line of no length with round ends: a third of the bytes of a circle.
            Outline::Disc { centre, radius } => {
                (stroke(2.0 * radius) + " stroke-linecap=\"round\"", format!("M{}h0", pair(centre)))
            }
            Outline::Stroke { path, width, is_dashed } => {
                let dashes = format!(" stroke-dasharray=\"{} {}\"", scaled(DASH[0]), scaled(DASH[1]));
                (stroke(width) + " stroke-linejoin=\"round\"" + if is_dashed { &dashes } else { "" }, data(&path))
            }
            Outline::Fill(path) => (format!("fill=\"{colour}\""), data(&path) + "z"),
        };
        Piece { layer, rank, attributes, data }
    })
}

pub fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// To a tenth, which no screen resolves.
fn scaled(length: f64) -> f64 {
    (length * f64::from(CELL_WIDTH) * 10.0).round() / 10.0
}

fn pair(spot: Spot) -> String {
    format!("{} {}", scaled(spot.x), scaled(spot.y))
}

fn data(path: &Path) -> String {
    let mut data = format!("M{}", pair(path.start));
    for segment in &path.segments {
        _ = match *segment {
            Segment::Line(end) => write!(data, "L{}", pair(end)),
            Segment::Curve(spots) => write!(data, "C{}", spots.map(pair).join(" ")),
        };
    }
    data
}
