//! Finding room for labels round a ring, each by its own mark and none cut.

use ratatui::{layout::Rect, text::Span};

use super::{circle::Circle, sheet::Drawing, spot::Spot};

/// Something to write beside a place on a ring.
pub struct RingLabel {
    pub turn: f64,
    /// How far outside the circle it would like to start; inside is negative.
    pub height: f64,
    /// The most wanted first.
    pub forms: Vec<Vec<Span<'static>>>,
}

/// A label's cells and the form that fits in them, if any does.
type Place = Option<(Rect, usize)>;

/// The furthest that a label strays, in columns and rows.
const REACH: (i16, i16) = (7, 3);

impl Drawing {
    /// Writes `labels` in order, each in the first form that finds room. If that leaves some out, all try again from
    /// shorter forms, and the try that does best stands. Gives the cells of each.
    pub fn label_ring(&mut self, circle: Circle, labels: &[RingLabel]) -> Vec<Option<Rect>> {
        let taken = self.taken.clone();
        let mut best: Option<(usize, Vec<Place>)> = None;
        for skipped in 0..labels.iter().map(|label| label.forms.len()).max().unwrap_or(0) {
            let place = |label: &RingLabel| {
                let last = label.forms.len().checked_sub(1)?;
                let found =
                    (skipped.min(last)..=last).find_map(|form| Some((self.room_for(label, form, circle)?, form)))?;
                self.reserve(found.0);
                Some(found)
            };
            let places: Vec<_> = labels.iter().map(place).collect();
            self.taken.clone_from(&taken);
            let missing = places.iter().filter(|place| place.is_none()).count();
            if best.as_ref().is_none_or(|(fewest, _)| missing < *fewest) {
                best = Some((missing, places));
            }
            if missing == 0 {
                break;
            }
        }
        let places = best.map_or(vec![None; labels.len()], |(_, places)| places);
        let write = |(label, place): (&RingLabel, Place)| {
            place.map(|(cells, form)| self.write(cells.as_position(), label.forms[form].clone()))
        };
        labels.iter().zip(places).map(write).collect()
    }

    fn room_for(&self, label: &RingLabel, form: usize, circle: Circle) -> Option<Rect> {
        let width = label.forms[form].iter().map(Span::width).sum::<usize>() as f64;
        let anchor = circle.grown(label.height).at(label.turn);
        // At the sides a label runs away from the ring; at the top and the bottom it is centred.
        let side = ((anchor - circle.centre).unit().x * label.height.signum() * 2.5).clamp(-1.0, 1.0);
        let wanted = (anchor + Spot::new((side - 1.0) * width / 2.0 + 0.5, 0.0)).cell();
        let shifts = (-REACH.1..=REACH.1).flat_map(|down| (-REACH.0..=REACH.0).map(move |right| (right, down)));
        let places = shifts.filter_map(|(right, down)| {
            let cells =
                Rect::new(wanted.x.checked_add_signed(right)?, wanted.y.checked_add_signed(down)?, width as u16, 1);
            let start = Spot::middle_of(cells.as_position());
            let nearest = Spot::new(circle.at(label.turn).x.clamp(start.x, start.x + (width - 1.0).max(0.0)), start.y);
            let along = ((circle.turn_of(nearest) - label.turn + 0.5).rem_euclid(1.0) - 0.5).abs() * circle.length();
            let is_on_its_side = (circle.height_of(nearest) < 0.0) == (label.height < 0.0);
            // Straying along the ring misleads more than standing off from it.
            let cost = along + Spot::new(right.into(), f64::from(2 * down)).length();
            (is_on_its_side && along < 4.0 && self.has_room(cells)).then_some((cost, cells))
        });
        places.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cells)| cells)
    }
}
