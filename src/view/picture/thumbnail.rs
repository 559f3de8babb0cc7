//! A small ring of keys by their hash, which is the same picture for every strategy: bright is what moved.

use ratatui::{layout::Rect, text::Line};

use super::subject::scatter;
use crate::{
    analysis::{Measurement, Outcome, SampledKey},
    drawing::{Circle, Drawing, Ink, Mark, Pen, Spot},
    explorer::moment::MOST_NAMED_KEYS,
    view::painter::{Painter, Palette},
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
    let is_coarse = outer.radius < 8.0 && !palette.is_fine;
    let edges = match () {
        () if are_few => vec![-depth / 2.0],
        // In a small ring of cells, an inner one would run into the words.
        () if is_coarse => vec![0.0],
        () => vec![0.0, -depth],
    };
    for edge in edges {
        drawing.line(outer.grown(edge).arc(0.0, 1.0), Pen::THIN, palette.theme.faint());
    }
    // More would fill an arc that moved, and scattered keys would then seem to be more than as many together.
    let most = outer.length() * depth * if is_coarse { 2.0 } else { 4.5 };
    let mut keys: Vec<_> =
        outcome.sample.iter().step_by(outcome.sample.len().div_ceil(most.max(20.0) as usize).max(1)).collect();
    keys.sort_by_key(|key| key.first_move.is_some());
    for key in keys {
        let lit = lit_ink(key, measurement, palette);
        // Among cells, grey specks would hide the bright ones.
        let Some(ink) = lit.or((palette.is_fine || are_few).then(|| palette.grey())) else { continue };
        let (is_lit, ink) = (lit.is_some(), Ink { style: ink.style.bold(), ..ink });
        let turn = measurement.layout.space().turn(key.position);
        if are_few {
            drawing.dot(outer.grown(-depth / 2.0).at(turn), if is_lit { Mark::Disc } else { Mark::Bead }, ink);
        } else {
            drawing.dot(
                outer.grown(-0.4 - (depth - 0.8).max(0.0) * scatter(key)).at(turn),
                if is_lit { Mark::Speck } else { Mark::Dust },
                ink,
            );
        }
    }
    painter.show(drawing);
}

/// `None` for a key that stayed where it was.
fn lit_ink(key: &SampledKey, measurement: &Measurement, palette: Palette) -> Option<Ink> {
    match key.first_move {
        _ if key.is_lost => Some(palette.theme.alarm().into()),
        Some((_, taker)) => Some(palette.ink(measurement, taker, true)),
        None => measurement.movement.is_none().then(|| palette.ink(measurement, key.owner, true)),
    }
}
