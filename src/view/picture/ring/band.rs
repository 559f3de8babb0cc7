//! The band of arcs, in their owners' colours.

use ratatui::layout::Rect;

use super::Ring;
use crate::{
    analysis::RowIndex,
    drawing::{Drawing, Ink, Mark, Pen, Stretch},
    explorer::screen_map::Target,
    scenario::NodeIndex,
    view::{painter::Targets, theme::BOLD},
};

/// Each frame looks through them all for the selected node's.
const MOST_POINTS_SEARCHED: usize = 1_000_000;

/// One of many equal parts of the ring.
#[derive(Clone, Copy)]
struct Sector {
    owner: Option<RowIndex>,
    /// Who owned it before, if it has changed hands.
    former: Option<RowIndex>,
}

impl Ring<'_> {
    pub(super) fn draw_band(&self, drawing: &mut Drawing, targets: &mut Targets) {
        let (measurement, theme) = (self.subject.measurement(), self.subject.palette.theme);
        if let Some(zoom) = self.subject.zoom {
            let outside = self.circle.grown(2.0);
            let width = zoom.width().max(0.6 / outside.length());
            drawing.line(outside.arc(zoom.centre - width / 2.0, width), Pen { width: 0.6, ..Pen::LINE }, BOLD);
        }
        if measurement.layout.ring_shares().is_none() || self.subject.hides_owners() {
            return drawing.line(self.circle.arc(0.0, 1.0), Pen::LINE, theme.faint());
        }
        let sectors = self.sectors();
        let count = sectors.len() as f64;
        let stretch = |(place, sector): (usize, &Sector)| {
            let (ink, thickness) = self.look(*sector);
            Stretch { from: place as f64 / count, to: (place + 1) as f64 / count, thickness, ink }
        };
        // A tag stands up to a cell from its point. Without a gap, the next arc's colour would show on the wrong side of it.
        let gaps = if self.has_nodes_on_band && !self.subject.is_fine() { self.turns_of_nodes() } else { Vec::new() };
        let is_clear = |stretch: &Stretch| {
            gaps.iter().all(|turn| {
                ((stretch.from - turn + 0.5).rem_euclid(1.0) - 0.5).abs() * self.circle.length() > 0.4 + self.thickness
            })
        };
        drawing.band(self.circle, sectors.iter().enumerate().map(stretch).filter(is_clear).collect());
        // A node of a large cluster owns too little for any sector to be its own, so its points are ticked instead.
        let lit = sectors.iter().filter(|sector| sector.owner == self.subject.selected).count();
        let points = measurement.layout.points().filter(|points| {
            !self.has_nodes_on_band && 20 * lit < sectors.len() && points.count() <= MOST_POINTS_SEARCHED
        });
        for position in
            points.zip(self.subject.selected).into_iter().flat_map(|(points, row)| points.of(NodeIndex::new(row.get())))
        {
            let at = self.circle.grown(self.thickness / 2.0 + 1.2).at(self.subject.turn(position));
            drawing.dot(at, Mark::Speck, self.subject.ink(self.subject.selected, true));
        }
        let steps = self.circle.length() as usize;
        for turn in (0..steps).map(|step| (step as f64 + 0.5) / steps as f64) {
            let (cell, owner) = (self.circle.at(turn).cell(), sectors[(turn * count) as usize].owner);
            let target = owner.map(|row| Target::Node(measurement.rows[row].name.clone()));
            targets.extend(target.map(|target| (Rect::new(cell.x, cell.y, 1, 1), target)));
        }
    }

    /// In the first beat, each arc that moves grows back from its end, which is where a new point stands.
    fn sectors(&self) -> Vec<Sector> {
        let (measurement, space) = (self.subject.measurement(), self.subject.measurement().layout.space());
        // With more arcs than the surface resolves, finer sectors would only be finer noise.
        let fineness = match (self.has_nodes_on_band, self.subject.is_fine()) {
            (true, _) => 8.0,
            (false, true) => 3.0,
            (false, false) => 1.0,
        };
        let count = (self.circle.length() * fineness) as usize;
        let sector = |place: usize| {
            let position = space.at_turn((place as f64 + 0.5) / count as f64);
            Sector {
                owner: measurement.layout.owner(position).map(RowIndex::of),
                former: measurement.former_owner(position),
            }
        };
        let mut sectors: Vec<Sector> = (0..count).map(sector).collect();
        // From a sector that stays, so that an arc across the top is one run.
        let start = sectors.iter().position(|sector| sector.former.is_none()).unwrap_or(0);
        sectors.rotate_left(start);
        for run in sectors.chunk_by_mut(|a, b| (a.owner, a.former) == (b.owner, b.former)) {
            let waiting = (run.len() as f64 * (1.0 - self.subject.moment.arrival())).round() as usize;
            for sector in &mut run[..waiting] {
                *sector = Sector { owner: sector.former.or(sector.owner), former: None };
            }
        }
        sectors.rotate_right(start);
        sectors
    }

    /// A sector's ink and thickness. Among many arcs only some are lit, as full colour everywhere is confetti.
    fn look(&self, sector: Sector) -> (Ink, f64) {
        let subject = self.subject;
        let is_lit = match (&subject.followed, sector.owner) {
            _ if self.has_nodes_on_band => true,
            (_, None) => true,
            (Some((_, lookup)), Some(owner)) => {
                lookup.holders.first().is_some_and(|&first| RowIndex::of(first) == owner)
            }
            _ if subject.shows_change() && subject.measurement().has_moved_arcs() => sector.former.is_some(),
            (_, owner) => subject.selected.is_none_or(|selected| Some(selected) == owner),
        };
        let is_unserved = sector.owner.is_none_or(|owner| subject.is_down(owner) && subject.moment.arrival() >= 1.0);
        match (is_lit, subject.is_fine()) {
            (true, _) if is_unserved => {
                (Ink { is_light: true, ..subject.palette.theme.alarm().into() }, self.thickness)
            }
            (true, true) if !self.has_nodes_on_band => (subject.ink(sector.owner, true), 1.5 * self.thickness),
            (true, _) => (subject.ink(sector.owner, true), self.thickness),
            (false, true) => (subject.ink(sector.owner, false), self.thickness),
            (false, false) => (subject.palette.grey(), self.thickness),
        }
    }
}
