//! The ring pane. It asks what a layout has (arcs, points), never which strategy it is.
//!
//! From the outside in: labels, marks on the arcs that moved, the band with its points, the keys, and a summary.

mod band;
mod centre;
mod circle;
mod keys;
mod nodes;
mod placer;

pub use band::QUADRANTS;
pub use circle::Circle;
pub use keys::{MOST_NAMED_KEYS, scatter};
pub use placer::Placer;

use ratatui::{layout::Rect, style::Style, text::Line};

use super::dots::Dots;
use crate::{
    analysis::{Lookup, Measurement, Outcome, Query, RowIndex},
    explorer::focus::Zoom,
    scenario::Position,
    strategy::LookupStep,
    view::painter::Painter,
};

/// Past so many arcs or nodes, full colour everywhere is confetti.
const MOST_ARCS_IN_COLOUR: usize = 48;
const MOST_NODES_IN_COLOUR: usize = 24;

pub struct Ring<'a> {
    pub outcome: &'a Outcome,
    pub selected: Option<RowIndex>,
    pub highlights_moves: bool,
    pub lookup: Option<(&'a Query, &'a Lookup)>,
    pub zoom: Option<Zoom>,
    /// How far the moved keys have flown, from 0 to 1.
    pub flight: f64,
}

/// What is drawn in full colour.
pub enum Spotlight {
    All,
    Moved,
    Nodes(Vec<RowIndex>),
}

impl Spotlight {
    pub fn falls_on(&self, owner: Option<RowIndex>, has_moved: impl FnOnce() -> bool) -> bool {
        match self {
            Self::All => true,
            Self::Moved => has_moved(),
            Self::Nodes(rows) => owner.is_none_or(|owner| rows.contains(&owner)),
        }
    }
}

impl<'a> Ring<'a> {
    /// With nothing selected or looked up.
    pub fn plain(outcome: &'a Outcome) -> Self {
        Self { outcome, selected: None, highlights_moves: false, lookup: None, zoom: None, flight: 1.0 }
    }

    pub fn measurement(&self) -> &'a Measurement {
        &self.outcome.measurement
    }

    pub fn has_arcs(&self) -> bool {
        self.measurement().layout.ring_shares().is_some()
    }

    fn is_crowded(&self) -> bool {
        let measurement = self.measurement();
        (self.has_arcs() && measurement.layout.table_size() > MOST_ARCS_IN_COLOUR)
            || measurement.rows.len() > MOST_NODES_IN_COLOUR
    }

    fn shows_change(&self) -> bool {
        self.highlights_moves && self.measurement().movement.as_ref().is_some_and(|movement| movement.moved > 0)
    }

    fn holders(&self) -> Option<Vec<RowIndex>> {
        self.lookup.map(|(_, lookup)| lookup.holders.iter().map(|&holder| RowIndex::of(holder)).collect())
    }

    fn arc_spotlight(&self) -> Spotlight {
        match (self.holders(), self.selected) {
            (Some(holders), _) if self.is_crowded() => Spotlight::Nodes(holders),
            _ if !self.is_crowded() => Spotlight::All,
            _ if self.shows_change() && self.measurement().has_moved_arcs() => Spotlight::Moved,
            (_, Some(selected)) => Spotlight::Nodes(vec![selected]),
            _ => Spotlight::All,
        }
    }

    fn key_spotlight(&self) -> Spotlight {
        match self.lookup {
            Some(_) => Spotlight::Nodes(Vec::new()),
            None if self.shows_change() => Spotlight::Moved,
            None => self.arc_spotlight(),
        }
    }

    pub fn draw(&self, painter: &mut Painter, area: Rect) {
        let beside = (self.widest_label(painter.palette) as f64 + 3.0).min(f64::from(area.width) / 7.0).max(4.0);
        let circle = Circle::within(area, beside, if area.height < 18 { 1 } else { 2 });
        if circle.radius < 3.0 {
            return;
        }
        let (mut placer, mut dots) = (Placer::new(area), Dots::new(area));
        self.draw_track(painter, area, circle, &mut placer, &mut dots);
        self.draw_zero(painter, circle, &mut placer);
        self.mark_stretches(painter, circle, &mut dots);
        self.draw_walks(painter, circle, &mut placer);
        self.draw_points(painter, circle, &mut placer, &mut dots);
        self.label_nodes(painter, circle, &mut placer);
        self.draw_keys(painter, circle, &mut placer, &mut dots);
        let badge_cells = self.draw_centre(painter, circle, &mut placer);
        dots.draw(painter, |x, y| placer.is_free(x, y));
        self.draw_flights(painter, circle, &placer, &badge_cells);
    }

    /// Only the band, or the keys where there are no arcs, round those of `lines` that fit.
    pub fn draw_small(&self, painter: &mut Painter, area: Rect, lines: Vec<Line>) {
        let circle = Circle::within(area, 1.0, 0);
        let (mut placer, mut dots) = (Placer::new(area), Dots::new(area));
        // Many keys make a ring by themselves; a few need its outline, and more than a dot each.
        let has_few_keys = self.outcome.sample.len() <= MOST_NAMED_KEYS;
        if self.has_arcs() || has_few_keys {
            self.draw_track(painter, area, circle, &mut placer, &mut dots);
        }
        let top = (circle.centre.1 - lines.len() as f64 / 2.0).round() as u16;
        for (line, y) in lines.into_iter().zip(top..) {
            let width = line.width() as u16;
            let cells = Rect::new((circle.centre.0 - f64::from(width) / 2.0).round().max(0.0) as u16, y, width, 1);
            if cells.positions().all(|cell| placer.is_free(cell.x, cell.y)) {
                placer.reserve(cells);
                painter.line(cells, 0, line);
            }
        }
        // Under caps the arcs are not the whole truth, so the keys are drawn too where there is room.
        if !self.has_arcs() && has_few_keys {
            self.bead_keys(painter, circle, &mut placer);
        } else if !self.has_arcs() {
            self.scatter_keys(painter, circle, circle.radius, circle.thickness * 1.3, &mut dots);
        } else if circle.radius > 10.0 && self.measurement().layout.has_caps() {
            self.scatter_keys(painter, circle, circle.inner() - 1.0, 1.2, &mut dots);
        }
        dots.draw(painter, |x, y| placer.is_free(x, y));
    }

    /// The band, or where there are no arcs only an outline.
    fn draw_track(&self, painter: &mut Painter, area: Rect, circle: Circle, placer: &mut Placer, dots: &mut Dots) {
        if self.has_arcs() {
            return self.draw_band(painter, area, circle, placer);
        }
        for turn in Circle::steps(0.0, 1.0, circle.radius) {
            dots.plot(circle.at(turn, circle.middle()), painter.palette.theme.faint(), 1);
        }
    }

    fn draw_zero(&self, painter: &mut Painter, circle: Circle, placer: &mut Placer) {
        let zero = if self.measurement().layout.space().number(Position(0)) == 0 { "0 →" } else { "min →" };
        let (x, y) = circle.at(0.0, circle.radius + 1.0);
        let (x, width) = (x as u16 + 3, zero.chars().count() as u16);
        let rows = [y as u16, (y as u16).saturating_sub(1)];
        if let Some(cells) =
            rows.map(|y| Rect::new(x - width, y, width, 1)).into_iter().find(|&cells| placer.has_room(cells))
        {
            placer.reserve(cells);
            painter.line(cells, 0, painter.palette.muted(zero));
        }
    }

    /// Lines outside the band: along the arcs that moved, in their last owner's colour, and along the zoomed stretch.
    fn mark_stretches(&self, painter: &Painter, circle: Circle, dots: &mut Dots) {
        let (measurement, space) = (self.measurement(), self.measurement().layout.space());
        let outside = circle.radius + 1.8;
        if measurement.has_moved_arcs() {
            for turn in Circle::steps(0.0, 1.0, outside / if self.is_crowded() { 2.0 } else { 1.0 }) {
                if let Some(was) = measurement.former_owner(space.at_turn(turn)) {
                    dots.plot(circle.at(turn, outside), painter.palette.row_hue(measurement, Some(was)).full, 2);
                }
            }
        }
        for turn in self.zoom.iter().flat_map(|zoom| Circle::steps(zoom.start(), zoom.width(), outside)) {
            for radius in [outside - 0.4, outside + 0.4] {
                dots.plot(circle.at(turn, radius), Style::new().bold(), 9);
            }
        }
    }

    /// A lookup's way, as a trail of beads on the band.
    fn draw_walks(&self, painter: &mut Painter, circle: Circle, placer: &mut Placer) {
        let space = self.measurement().layout.space();
        for (from, to) in self.lookup.iter().flat_map(|(_, lookup)| &lookup.steps).filter_map(LookupStep::stretch) {
            for turn in
                Circle::steps(space.turn(from), space.turn(Position(space.distance(from, to))), circle.radius / 2.0)
            {
                let (x, y) = circle.cell_on_band(turn);
                let sector = self.has_arcs().then(|| self.sector_at(space.at_turn(turn), &self.arc_spotlight()));
                let band = sector.map(|sector| self.sector_look(sector, painter).1).and_then(|style| style.fg);
                let style = band
                    .filter(|_| !painter.palette.theme.is_ascii)
                    .map_or(Style::new(), |band| Style::new().fg(band).reversed());
                painter.cell(x, y, '•', style.bold());
                placer.reserve(Rect::new(x, y, 1, 1));
            }
        }
    }
}
