//! A small ring of keys by their hash, which is the same picture for every strategy: bright is what moved.

use ratatui::{layout::Rect, text::Line};

use super::subject::scatter;
use crate::{
    analysis::{Measurement, Outcome, SampledKey},
    drawing::{Circle, Drawing, Ink, Mark, Pen, Spot, Stretch},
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
        let thickness = (outer.radius * 0.24).max(1.5);
        draw_as_band(outcome, palette, outer.grown(-thickness / 2.0), thickness, &mut drawing);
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

/// Cells are too coarse for a dot a key, so each of a few sectors stands for an equal part of the keys. As large a part
/// of them is lit as of the keys, which a sample of so few would leave to chance.
fn draw_as_band(outcome: &Outcome, palette: Palette, middle: Circle, thickness: f64, drawing: &mut Drawing) {
    let (measurement, space) = (&outcome.measurement, outcome.measurement.layout.space());
    let mut lit: Vec<(f64, Ink)> = outcome
        .sample
        .iter()
        .filter_map(|key| Some((space.turn(key.position), lit_ink(key, measurement, palette)?)))
        .collect();
    lit.sort_by(|a, b| a.0.total_cmp(&b.0));
    let sectors = (middle.length() / 1.7).ceil();
    let (keys_a_sector, mut drawn) = (outcome.sample.len() as f64 / sectors, 0.0);
    let stretch = |place: u32| {
        let (from, to) = (f64::from(place) / sectors, f64::from(place + 1) / sectors);
        let passed = &lit[..lit.partition_point(|(turn, _)| *turn <= to)];
        // The key in the middle of those that this sector would stand for.
        let ink = passed.get(((drawn + 0.5) * keys_a_sector) as usize).map(|&(_, ink)| ink);
        drawn += f64::from(u8::from(ink.is_some()));
        Stretch { from, to, thickness, ink: ink.unwrap_or(palette.grey()) }
    };
    drawing.band(middle, (0..sectors as u32).map(stretch).collect());
}
