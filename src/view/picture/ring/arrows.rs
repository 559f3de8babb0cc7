//! Arrows from giver to taker, the keys that travel along them, and spills.

use ratatui::text::Span;

use super::{Ring, Station, machines::hub};
use crate::{
    analysis::RowIndex,
    drawing::{Drawing, Mark, Path, Spot},
    view::{
        picture::subject::{Handover, scatter},
        text,
        theme::BOLD,
    },
    wording::{
        self,
        numbers::{counted, grouped},
    },
};

/// More arrows than this are a tangle, unless they all meet at one node.
const MOST_ARROWS: usize = 5;
const MOST_TRAVELLERS: usize = 60;

impl Station {
    /// The place of a node that comes next after `turn`, clockwise.
    pub(super) fn next(stations: &[Self], row: RowIndex, turn: f64) -> Option<Self> {
        let distance = |station: &Self| station.turn.map_or(0.0, |own| (own - turn).rem_euclid(1.0));
        stations.iter().copied().filter(|station| station.row == row).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

impl Ring<'_> {
    /// What the arrows inside the ring stand for, most important first.
    pub(super) fn handovers(&self) -> Vec<Handover> {
        let subject = self.subject;
        let mut all: Vec<Handover> =
            Handover::all_in(if subject.shows_change() { subject.flows() } else { &[] }).collect();
        // Who takes a failed node's place comes before whatever else that shifts.
        all.sort_by_key(|handover| !subject.is_down(handover.giver));
        all
    }

    /// The places of its two nodes that lie next after the keys that they hand over.
    fn ends(&self, handover: Handover, stations: &[Station]) -> Option<[Station; 2]> {
        let sample = &self.subject.outcome.sample;

        let key = sample
            .iter()
            .find(|key| handover.is_taken_by(key))
            .or_else(|| sample.iter().find(|key| handover.is_spill_of(key)));
        let turn = key.map_or(0.0, |key| self.subject.turn(key.position));
        Some([Station::next(stations, handover.giver, turn)?, Station::next(stations, handover.taker, turn)?])
    }

    pub(super) fn route(&self, [giver, taker]: [Station; 2], is_straight: bool) -> Path {
        let centre = self.circle.centre;
        if giver.turn.is_some() {
            let inwards = |station: Station, by: f64| station.at + (centre - station.at).unit() * by;
            let depth =
                ((taker.at - giver.at).length() * 0.5).max(self.key_depth() + 9.0).min(self.circle.radius * 0.8);
            // Between close neighbours the curve swells, or it would double back on itself.
            let swell = (taker.at - giver.at).unit() * (5.0 - (taker.at - giver.at).length() / 3.0).max(0.0);
            return Path::from(inwards(giver, 2.4)).curve_to(
                inwards(giver, depth) - swell,
                inwards(taker, depth) + swell,
                inwards(taker, 3.2),
            );
        }
        let direction = (taker.at - giver.at).unit();
        let (start, end) = (giver.at + direction * 2.3, taker.at - direction * 3.2);
        // Two nodes that give to each other bend their arrows apart.
        let bend = direction.across() * if is_straight { 0.0 } else { (end - start).length() / 8.0 };
        Path::from(start).curve_to(start.towards(end, 0.3) + bend, start.towards(end, 0.7) + bend, end)
    }

    fn most_arrows(&self) -> usize {
        if self.is_small() { 3 } else { MOST_ARROWS }
    }

    pub(super) fn draw_arrows(&self, handovers: &[Handover], stations: &[Station], drawing: &mut Drawing) {
        if self.subject.moment.arrival() < 1.0 {
            return;
        }
        let (subject, has_hub) = (self.subject, !self.has_nodes_on_band && hub(handovers).is_some());
        let route = |&handover: &Handover| Some((handover, self.route(self.ends(handover, stations)?, has_hub)));
        let most = if has_hub { 2 * stations.len() } else { self.most_arrows() };
        let routes: Vec<(Handover, Path)> = handovers.iter().take(most).filter_map(route).collect();
        let largest = handovers.iter().map(|it| it.copies).max().unwrap_or(1);
        for (handover, path) in &routes {
            let (pen, ink) = subject.arrow(*handover, largest);
            drawing.reserve_along(path);
            drawing.line(path.clone(), pen, ink);
        }
        // A hub's counts stand with the names, and among named keys on a small ring one would pass for a name.
        let has_counts = !(has_hub || (subject.names_keys() && self.is_small()));
        for (handover, path) in routes.iter().filter(|_| has_counts) {
            let count = match routes.len() {
                1 if subject.is_down(handover.giver) => "requests, not data".into(),
                1 => wording::copies(subject.measurement(), handover.copies),
                _ => grouped(handover.copies),
            };
            let middle = path.at(0.5);
            let aside = if routes.len() == 1 { (self.circle.centre - middle).unit() * 2.0 } else { Spot::default() };
            let style = if routes.len() == 1 { BOLD } else { subject.arrow(*handover, 1).1.style.bold() };
            drawing.write_near(middle + aside, 3.0 + text::width(&count) as f64 / 2.0, Span::styled(count, style));
        }
        let corner = Spot::corner(drawing.area.right(), drawing.area.bottom() - 1);
        let hidden = (handovers.len() - routes.len()) as u64;
        if hidden > 0 && !has_hub {
            drawing.write_near(corner, 2.0, subject.palette.muted(format!("and {}", counted(hidden, "more flow"))));
        } else if routes.len() > 1 && routes.iter().any(|(handover, _)| subject.is_down(handover.giver)) {
            drawing.write_near(corner, 2.0, subject.palette.muted("dashed: sends no data"));
        }
        self.draw_travellers(&routes, drawing);
    }

    fn draw_travellers(&self, routes: &[(Handover, Path)], drawing: &mut Drawing) {
        let subject = self.subject;
        let stride = subject.outcome.moved_sample().count().div_ceil(MOST_TRAVELLERS).max(1);
        let moving = subject.moment.keys(subject.outcome).filter(|(key, _)| key.first_move.is_some()).step_by(stride);
        for (key, flown) in moving.filter(|(_, flown)| 0.0 < *flown && *flown < 1.0) {
            let route =
                routes.iter().find(|(handover, _)| handover.is_taken_by(key) && !subject.is_down(handover.giver));
            let Some((handover, path)) = route else { continue };
            let ink = subject.ink(Some(if flown < 0.85 { handover.giver } else { handover.taker }), true);
            if subject.names_keys() {
                drawing.dot(path.at(flown), Mark::Disc, ink);
                let name = text::shorten(&key.name, 12);
                drawing.write((path.at(flown) + Spot::new(2.0, 0.0)).cell(), Span::styled(name, ink.style.bold()));
            } else {
                let aside = (path.at(flown + 0.02) - path.at(flown - 0.02)).unit().across();
                let spread = 8.0 * (scatter(key) - 0.5) * flown * (1.0 - flown);
                drawing.dot(path.at(flown) + aside * spread, Mark::Bead, ink);
            }
        }
    }

    /// From a full node to one with room. A few named keys go on clockwise, outside the band.
    pub(super) fn draw_spills(&self, stations: &[Station], drawing: &mut Drawing) {
        let subject = self.subject;
        if subject.followed.is_some() || subject.hides_owners() || subject.shows_change() || !self.has_nodes_on_band {
            return;
        }
        let spills: Vec<Handover> = Handover::all_in(&subject.outcome.spills).take(self.most_arrows()).collect();
        // Among many keys the middle is free, and no name has to make way there.
        if !subject.names_keys() {
            // The largest comes last, and so lies on top.
            for &spill in spills.iter().rev().filter(|spill| !self.is_small() || 20 * spill.copies >= spills[0].copies)
            {
                let Some(path) = self.ends(spill, stations).map(|ends| self.route(ends, false)) else { continue };
                let (pen, ink) = subject.arrow(spill, spills[0].copies);
                let (middle, words) = (path.at(0.5), format!("{} spilled", grouped(spill.copies)));
                drawing.reserve_along(&path);
                drawing.line(path, pen, ink);
                drawing.write_near(
                    middle + (self.circle.centre - middle).unit() * 2.0,
                    8.0,
                    Span::styled(words, ink.style.bold()),
                );
            }
            return;
        }
        let mut covered: Vec<(f64, f64)> = Vec::new();
        for spill in spills {
            let Some([Some(from), Some(to)]) = self.ends(spill, stations).map(|ends| ends.map(|end| end.turn)) else {
                continue;
            };
            let turns = (to - from).rem_euclid(1.0);
            let overlaps = |(start, length): &&(f64, f64)| {
                (from - start).rem_euclid(1.0) < *length || (start - from).rem_euclid(1.0) < turns
            };
            let (lane, ink) = (covered.iter().filter(overlaps).count(), subject.ink(Some(spill.taker), true));
            covered.push((from, turns));
            let only_key = subject.outcome.sample.iter().find(|key| spill.copies == 1 && spill.is_spill_of(key));
            let what = only_key.map_or(grouped(spill.copies), |key| text::shorten(&key.name, 12));
            let words = Span::styled(format!("{what} spilled"), ink.style);
            self.draw_spill([from, turns], lane, &words, ink, drawing);
        }
    }
}
