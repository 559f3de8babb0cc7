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
    if !are_few && !palette.is_fine {
        draw_by_cell(outcome, palette, outer.grown(-depth / 2.0), depth, &mut drawing);
        return painter.show(drawing);
    }
    for edge in if are_few { vec![-depth / 2.0] } else { vec![0.0, -depth] } {
        drawing.line(outer.grown(edge).arc(0.0, 1.0), Pen::THIN, palette.theme.faint());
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
                outer.grown(-0.2 - (depth - 0.4).max(0.0) * scatter(key)).at(turn),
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

/// Each cell of the ring is one dot, and stands for an equal part of the keys. So as large a part of the dots is lit as
/// of the keys, which a sample of so few would leave to chance.
fn draw_by_cell(outcome: &Outcome, palette: Palette, middle: Circle, depth: f64, drawing: &mut Drawing) {
    let (measurement, space) = (&outcome.measurement, outcome.measurement.layout.space());
    let cells = drawing.area.positions().filter(|&cell| drawing.is_free(cell)).map(Spot::middle_of);
    let mut dots: Vec<Spot> = cells.filter(|&at| middle.height_of(at).abs() <= depth / 2.0).collect();
    dots.sort_by(|a, b| middle.turn_of(*a).total_cmp(&middle.turn_of(*b)));
    let mut lit: Vec<(f64, Ink)> = outcome
        .sample
        .iter()
        .filter_map(|key| Some((space.turn(key.position), lit_ink(key, measurement, palette)?)))
        .collect();
    lit.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (keys_a_dot, mut drawn) = (outcome.sample.len() as f64 / dots.len() as f64, 0.0);
    for (place, &at) in dots.iter().enumerate() {
        let passed = lit.partition_point(|(turn, _)| *turn <= (place + 1) as f64 / dots.len() as f64);
        // The key in the middle of those that this dot would stand for.
        match lit[..passed].get(((drawn + 0.5) * keys_a_dot) as usize) {
            Some(&(_, ink)) => {
                drawing.dot(at, Mark::Disc, ink);
                drawn += 1.0;
            }
            None => drawing.dot(at, Mark::Bead, Ink { is_light: true, ..palette.grey() }),
        }
    }
}
