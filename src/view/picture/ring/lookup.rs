//! The way of the followed key: its probes, its walk along the band, and its copies.

use ratatui::{style::Style, text::Span};

use super::{Ring, Station};
use crate::{
    analysis::{Lookup, RowIndex},
    drawing::{Drawing, Mark, Path, Pen, Spot},
    scenario::Position,
    strategy::LookupStep,
    view::{text, theme::BOLD},
};

impl Ring<'_> {
    /// Without arcs, only a worked key shows how the ring is used, so there is one even if none is followed.
    pub(super) fn shown_key(&self) -> Option<(&str, &Lookup)> {
        let (subject, layout_has_nodes) = (self.subject, self.subject.shape().has_nodes());
        let needs_example = layout_has_nodes && subject.shape().ring_shares().is_none() && subject.moment.played >= 1.0;
        subject.worked_key().filter(|_| subject.followed.is_some() || needs_example)
    }

    pub(super) fn draw_lookup(&self, stations: &[Station], drawing: &mut Drawing) {
        let (subject, layout) = (self.subject, &self.subject.measurement().layout);
        let Some((name, lookup)) = self.shown_key() else { return };
        let mut key = self.draw_followed_key(name, lookup.position, drawing);
        let track = self.circle.grown(-2.0);
        for step in &lookup.steps {
            if let LookupStep::Probe { probes } = step {
                for &probe in probes {
                    drawing.dot(self.circle.at(subject.turn(probe)), Mark::Hollow, Style::new());
                }
            }
            if let LookupStep::ClosestProbe { from, .. } = step {
                // From here on, the probe stands for the key.
                key = self.circle.at(subject.turn(*from));
                drawing.dot(key, Mark::Disc, Style::new());
                let corner = Spot::corner(drawing.area.x, drawing.area.bottom() - 1);
                let forms = ["○ its probes  ● the one closest behind a node wins", "○ its probes  ● the closest wins"];
                forms.into_iter().find_map(|words| drawing.write_near(corner, 2.0, subject.palette.muted(words)));
            }
            let Some((from, to)) = step.stretch().filter(|_| !matches!(step, LookupStep::InRange { .. })) else {
                continue;
            };
            let turns = subject.turn(Position(layout.space().distance(from, to)));
            // It stops short of the node, so that its head shows.
            let shown = turns - 2.2 / track.length();
            if matches!(step, LookupStep::PastFull { .. }) && self.has_nodes_on_band {
                let words = Span::styled(format!("{} spills", text::shorten(name, 12)), BOLD);
                self.draw_spill([subject.turn(from), turns], 0, &words, BOLD.into(), drawing);
                continue;
            }
            if shown > 0.0 && self.has_nodes_on_band {
                let goes_back = matches!(step, LookupStep::Nearest { goes_back: true, .. });
                let path =
                    if goes_back { track.arc(subject.turn(to), -shown) } else { track.arc(subject.turn(from), shown) };
                drawing.line(subject.so_far(path), Pen::ARROW, BOLD);
            }
        }
        let is_walked_to =
            |copy: usize| copy == 0 && self.has_nodes_on_band && layout.points().and(layout.ring_shares()).is_some();
        for (copy, &holder) in lookup.holders.iter().enumerate().filter(|(copy, _)| !is_walked_to(*copy)) {
            let Some(station) = Station::next(stations, RowIndex::of(holder), subject.turn(lookup.position)) else {
                continue;
            };
            let end = station.at + (self.circle.centre.towards(key, 0.5) - station.at).unit() * 3.0;
            let bend = |from: Spot| from.towards(self.circle.centre, if station.turn.is_some() { 0.5 } else { 0.0 });
            let start = key + (self.circle.centre - key).unit() * 1.5;
            let path = Path::from(start).curve_to(bend(start.towards(end, 0.2)), bend(start.towards(end, 0.8)), end);
            if lookup.holders.len() > 1 {
                drawing.write_near(path.at(0.6), 3.0, subject.palette.muted(format!("copy {}", copy + 1)));
            }
            drawing.line(subject.so_far(path), Pen::ARROW, subject.ink(Some(station.row), true));
        }
    }
}
