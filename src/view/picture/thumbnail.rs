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

    // In a small ring of cells, an inner edge would run into the words.
    let is_one_line = are_few || (outer.radius < 8.0 && !palette.is_fine);
    let edges = if is_one_line { vec![-depth / 2.0] } else { vec![0.0, -depth] };
    for edge in edges {
        drawing.line(outer.grown(edge).arc(0.0, 1.0), Pen::THIN, palette.theme.faint());
    }
    if !are_few && !palette.is_fine {
        draw_by_cell(outcome, palette, outer.grown(-depth / 2.0), depth, &mut drawing);
        return painter.show(drawing);
    }
    let most = outer.length() * depth * 6.0;
    let mut keys: Vec<_> =
        outcome.sample.iter().step_by(outcome.sample.len().div_ceil(most.max(20.0) as usize).max(1)).collect();
    keys.sort_by_key(|key| key.first_move.is_some());
    for key in keys {
        let lit = lit_ink(key, measurement, palette);
        let (is_lit, ink) = (lit.is_some(), lit.unwrap_or(palette.grey()));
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

/// Each cell of the ring stands for an equal part of the keys, and has a dot if those moved. So the dots are as large a
/// part of the cells as moved of the keys, and each colour has its true part of them, which a sample would leave to chance.
fn draw_by_cell(outcome: &Outcome, palette: Palette, middle: Circle, depth: f64, drawing: &mut Drawing) {
    let (measurement, space) = (&outcome.measurement, outcome.measurement.layout.space());
    let cells = drawing.area.positions().filter(|&cell| drawing.is_free(cell)).map(Spot::middle_of);
    let mut cells: Vec<Spot> = cells.filter(|&at| middle.height_of(at).abs() <= depth / 2.0).collect();
    cells.sort_by(|a, b| middle.turn_of(*a).total_cmp(&middle.turn_of(*b)));
    let lit =
        outcome.sample.iter().filter_map(|key| Some((space.turn(key.position), lit_ink(key, measurement, palette)?)));
    let mut lit: Vec<(f64, Ink)> = lit.collect();
    lit.sort_by(|a, b| a.0.total_cmp(&b.0));

    // For each colour, the keys that have been passed and have no dot yet.
    let mut owed: Vec<(Ink, f64)> = Vec::new();
    let (keys_a_dot, mut keys) = (outcome.sample.len() as f64 / cells.len() as f64, lit.into_iter().peekable());
    for (place, &at) in cells.iter().enumerate() {
        while let Some((_, ink)) = keys.next_if(|(turn, _)| *turn <= (place + 1) as f64 / cells.len() as f64) {
            match owed.iter_mut().find(|(known, _)| *known == ink) {
                Some((_, count)) => *count += 1.0,
                None => owed.push((ink, 1.0)),
            }
        }
        let is_due = owed.iter().map(|(_, count)| count).sum::<f64>() >= keys_a_dot / 2.0;
        if let Some((ink, count)) = owed.iter_mut().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| is_due) {
            drawing.dot(at, Mark::Disc, *ink);
            *count -= keys_a_dot;
        }
    }
}
