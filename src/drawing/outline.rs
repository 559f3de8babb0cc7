//! Shapes as they truly are, in the three forms that pixels and SVG both have.

use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use super::{
    circle::Circle,
    path::Path,
    shape::{Ink, Mark, Pen, Shape},
    sheet::Drawing,
    spot::Spot,
};

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// What a style that names no colour stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colours {
    pub paper: Rgb,
    pub text: Rgb,
}

pub(super) enum Outline {
    Disc { centre: Spot, radius: f64 },
    Stroke { path: Path, width: f64, is_dashed: bool },
    Fill(Path),
}

/// The length of a dash, and of the gap after it.
pub(super) const DASH: [f64; 2] = [0.7, 0.5];
/// Large enough to hold the whole cell of a tag, which a terminal paints as a rectangle.
const NODE_RADIUS: f64 = 1.5;

impl Colours {
    fn of(self, ink: Ink) -> Rgb {
        let colour = if let Some(Color::Rgb(red, green, blue)) = ink.style.fg { [red, green, blue] } else { self.text };
        let is_dim = ink.is_light || ink.style.add_modifier.contains(Modifier::DIM);
        if is_dim { std::array::from_fn(|channel| colour[channel].midpoint(self.paper[channel])) } else { colour }
    }
}

/// Each outline with its layer and its colour, from back to front.
pub(super) fn outlines(drawing: &Drawing, colours: Colours) -> Vec<(u8, Outline, Rgb)> {
    let mut all = Vec::new();
    for shape in &drawing.shapes {
        match shape {
            Shape::Band(circle, stretches) => all.extend(stretches.iter().map(|stretch| {
                // A hair longer than it is, or the paper would show through between neighbours.
                let path = circle.arc(stretch.from, stretch.to - stretch.from + 0.04 / circle.length().max(1.0));
                (0, stroke(path, stretch.thickness), colours.of(stretch.ink))
            })),
            Shape::Area(outline, ink) => all.push((0, Outline::Fill(outline.clone()), colours.of(*ink))),
            Shape::Line(path, pen, ink) => all.extend(line(path, *pen).map(|outline| (2, outline, colours.of(*ink)))),
            Shape::Frame(cells, pen, ink) => {
                let half = Spot::new(0.5, 1.0);
                let path = Path::rectangle(
                    Spot::corner(cells.x, cells.y) + half,
                    Spot::corner(cells.right(), cells.bottom()) - half,
                );
                all.extend(line(&path, *pen).map(|outline| (2, outline, colours.of(*ink))));
            }
            Shape::Dot(at, mark, ink) => {
                let layer = match mark {
                    Mark::Dust => 0,
                    Mark::Speck => 1,
                    _ => 3,
                };
                all.push((layer, dot(*at, *mark), colours.of(*ink)));
            }
            Shape::Node(cell, tag, ink) => {
                let half = tag.width() as f64 / 2.0;
                let centre = Spot::corner(cell.x, cell.y) + Spot::new(half, 1.0);
                let reach = Spot::new((half - 1.0).max(0.0), 0.0);
                // A rim of paper sets it off from what it stands on.
                for (layer, radius, colour) in
                    [(4, NODE_RADIUS + 0.25, colours.paper), (5, NODE_RADIUS, colours.of(*ink))]
                {
                    all.push((layer, Outline::Disc { centre: centre - reach, radius }, colour));
                    if reach.x > 0.0 {
                        all.push((layer, Outline::Disc { centre: centre + reach, radius }, colour));
                        all.push((
                            layer,
                            stroke(Path::through([centre - reach, centre + reach]), 2.0 * radius),
                            colour,
                        ));
                    }
                }
            }
            Shape::Label(..) => {}
        }
    }
    all.sort_by_key(|(layer, ..)| *layer);
    all
}

fn stroke(path: Path, width: f64) -> Outline {
    Outline::Stroke { path, width, is_dashed: false }
}

fn dot(centre: Spot, mark: Mark) -> Outline {
    let cross = |arm: f64| {
        let [down, up] = [arm, -arm].map(|y| Spot::new(arm, y));
        stroke(Path::through([centre - down, centre + down, centre, centre - up, centre + up]), 0.1 + arm / 5.0)
    };
    match mark {
        Mark::Speck | Mark::Dust => Outline::Disc { centre, radius: 0.2 },
        Mark::Bead => Outline::Disc { centre, radius: 0.38 },
        Mark::Disc => Outline::Disc { centre, radius: 0.62 },
        Mark::Hollow => stroke(Circle { centre, radius: 0.54 }.arc(0.0, 1.0), 0.14),
        Mark::Cross => cross(0.5),
        Mark::SmallCross => cross(0.22),
    }
}

fn line(path: &Path, pen: Pen) -> impl Iterator<Item = Outline> {
    let (end, direction) = path.arrival();
    let size = 0.4 + 0.9 * pen.width;
    let base = end - direction * (0.6 * size);
    let head = Path::through([
        end + direction * (1.3 * size),
        base + direction.across() * size,
        base - direction.across() * size,
    ]);
    let shaft = Outline::Stroke { path: path.clone(), width: pen.width, is_dashed: pen.is_dashed };
    std::iter::once(shaft).chain(pen.has_head.then_some(Outline::Fill(head)))
}
