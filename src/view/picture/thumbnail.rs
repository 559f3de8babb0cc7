//! A small ring of keys by their hash, which is the same picture for every strategy: bright is what moved.

use ratatui::{layout::Rect, text::Line};

use super::subject::scatter;
use crate::{
    analysis::Outcome,
    drawing::{Circle, Drawing, Mark, Pen, Spot},
    explorer::moment::MOST_NAMED_KEYS,
    view::painter::Painter,
};

/// `lines` go in the middle, as far as they fit.
pub fn draw(outcome: &Outcome, lines: Vec<Line<'static>>, painter: &mut Painter, area: Rect) {
    let (palette, measurement) = (painter.palette, &outcome.measurement);
    let half = Spot::new(f64::from(area.width) / 2.0, area.height.into());
    let outer =
        Circle { centre: Spot::corner(area.x, area.y) + half, radius: (half.x - 0.8).min(half.y - 0.3).max(0.0) };
    let mut drawing = Drawing::new(area);
    let depth = outer.radius * 0.32;
    let first_row = outer.centre.y + 1.0 - lines.len() as f64;
    for (line, row) in lines.into_iter().zip(0..) {
        drawing.write_centred(Spot::new(outer.centre.x, first_row + 2.0 * f64::from(row)), line);
    }
    let are_few = outcome.sample.len() <= MOST_NAMED_KEYS;
    let edges = match () {
        () if are_few => vec![-depth / 2.0],
        // In a small ring of cells, the inner one would run into the words.
        () if outer.radius < 8.0 && !palette.is_fine => vec![0.0],
        () => vec![0.0, -depth],
    };
    for edge in edges.into_iter().map(|edge| outer.grown(edge).arc(0.0, 1.0)) {
        if palette.is_fine {
            drawing.line(edge, Pen::THIN, palette.theme.faint());
        } else {
            // A line's dots are as large as the keys', so they must be fewer, or they would outshine them.
            edge.spaced(1.0).into_iter().for_each(|at| drawing.dot(at, Mark::Dust, palette.theme.faint()));
        }
    }
    // On a large ring of cells, specks would be too faint to tell from the outline. A bead takes a whole cell.
    let has_beads = !palette.is_fine && outer.radius >= 14.0;
    let most = outer.length() * depth * if has_beads { 0.8 } else { 6.0 };
    let mut keys: Vec<_> =
        outcome.sample.iter().step_by(outcome.sample.len().div_ceil(most.max(20.0) as usize).max(1)).collect();
    keys.sort_by_key(|key| key.first_move.is_some());
    for key in keys {
        let is_lit = measurement.movement.is_none() || key.first_move.is_some() || key.is_lost;
        let ink = match key.first_move.map_or(key.owner, |(_, taker)| taker) {
            _ if key.is_lost => palette.theme.alarm().into(),
            owner if is_lit => palette.ink(measurement, owner, true),
            // Among cells, grey specks would hide the bright ones.
            _ if !palette.is_fine && !are_few => continue,
            _ => palette.grey(),
        };
        let turn = measurement.layout.space().turn(key.position);
        if are_few {
            drawing.dot(outer.grown(-depth / 2.0).at(turn), if is_lit { Mark::Disc } else { Mark::Bead }, ink);
        } else {
            drawing.dot(
                outer.grown(-0.2 - (depth - 0.4).max(0.0) * scatter(key)).at(turn),
                match (is_lit, has_beads) {
                    (true, true) => Mark::Bead,
                    (true, false) => Mark::Speck,
                    (false, _) => Mark::Dust,
                },
                ink,
            );
        }
    }
    painter.show(drawing);
}
