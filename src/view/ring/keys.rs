//! Keys on the ring: dots, names, the hottest, the one looked up, and those in flight.

use ratatui::{layout::Rect, text::Span};

use super::{
    Circle, Ring,
    centre::BadgeCells,
    placer::{Label, Placer},
};
use crate::{
    analysis::{RowIndex, SampledKey},
    explorer::playback::ease,
    scenario::Position,
    strategy::LookupStep,
    view::{
        dots::Dots,
        painter::{Painter, Palette},
        text,
        theme::BOLD,
    },
    workload::hash::scramble,
};

/// With no more keys than this, each shows its name.
pub const MOST_NAMED_KEYS: usize = 20;
const MOST_FLIGHTS: usize = 90;
/// The part of the animation over which flights set off.
const STAGGER: f64 = 0.4;

/// A number from 0 to 1 that is always the same for one key, so that its dot never jumps.
pub fn scatter(dot: &SampledKey) -> f64 {
    scramble(dot.index as u64 + 1) as f64 / u64::MAX as f64
}

impl Ring<'_> {
    fn turn(&self, position: Position) -> f64 {
        self.measurement().layout.space().turn(position)
    }

    /// How far this key has flown, from 0 to 1.
    fn flown(&self, dot: &SampledKey) -> f64 {
        ((self.flight - scatter(dot) * STAGGER) / (1.0 - STAGGER)).clamp(0.0, 1.0)
    }

    /// A key takes its new owner's colour when it sets off.
    fn owner_now(&self, dot: &SampledKey) -> Option<RowIndex> {
        if self.flown(dot) > 0.0 { dot.owner } else { dot.previous_owner }
    }

    /// How far the cloud of keys reaches in from the band.
    pub fn key_depth(&self, circle: Circle) -> f64 {
        if self.outcome.sample.len() <= MOST_NAMED_KEYS { 0.0 } else { (circle.radius * 0.17).clamp(1.5, 7.0) }
    }

    /// Dots from `radius` inwards by up to `depth`, no more than can be told apart.
    pub fn scatter_keys(&self, painter: &Painter, circle: Circle, radius: f64, depth: f64, dots: &mut Dots) {
        let spotlight = self.key_spotlight();
        let stride = self.outcome.sample.len().div_ceil((radius * depth * 9.0).max(1.0) as usize).max(1);
        for dot in self.outcome.sample.iter().step_by(stride) {
            let hue = painter.palette.row_hue(self.measurement(), self.owner_now(dot));
            let is_lit = spotlight.falls_on(dot.owner, || dot.first_move.is_some());
            let (style, importance) = if is_lit { (hue.full, 3) } else { (hue.dim, 2) };
            dots.plot(circle.at(self.turn(dot.position), radius - depth * scatter(dot)), style, importance);
        }
    }

    /// A bead for each key, on the ring's outline.
    pub fn bead_keys(&self, painter: &mut Painter, circle: Circle, placer: &mut Placer) {
        for dot in &self.outcome.sample {
            let (x, y) = circle.cell_on_band(self.turn(dot.position));
            let cell = Rect::new(x, y, 1, 1);
            if placer.is_free(x, y) {
                placer.reserve(cell);
                painter.cell(x, y, '●', painter.palette.row_hue(self.measurement(), dot.owner).full);
            }
        }
    }

    /// A key's glyph, with as much of its name and position beside it as there is room for.
    fn key_label(
        &self,
        position: Position,
        glyph: Span<'static>,
        name: Option<Span<'static>>,
        palette: Palette,
    ) -> Label {
        let layout = &self.measurement().layout;
        let named = name.map(|name| vec![glyph.clone(), Span::styled(text::shorten(&name.content, 18), name.style)]);
        // Beside a hot key, a position in percent would pass for its share of the requests.
        let has_position = layout.space().is_small() || self.outcome.sample.len() <= MOST_NAMED_KEYS;
        let placed = named
            .clone()
            .filter(|_| has_position)
            .map(|named| [named, vec![" ".into(), palette.muted(layout.space().brief(position))]].concat());
        // Where no node stands on the ring, the outside is free and the nodes are in the middle.
        let is_inside = self.has_arcs() || layout.points().is_some() || self.outcome.sample.len() > MOST_NAMED_KEYS;
        Label {
            turn: self.turn(position),
            is_inside,
            clearance: 1.0,
            forms: placed.into_iter().chain(named).chain([vec![glyph]]).collect(),
        }
    }

    pub fn draw_keys(&self, painter: &mut Painter, circle: Circle, placer: &mut Placer, dots: &mut Dots) {
        let (palette, measurement) = (painter.palette, self.measurement());
        let mut labels = Vec::new();
        if let Some((query, lookup)) = self.lookup {
            let name = Span::styled(query.to_string(), BOLD.reversed());
            labels.push(self.key_label(lookup.position, Span::styled("◉", BOLD), Some(name), palette));
            for step in &lookup.steps {
                let LookupStep::Probe { probes } = step else { continue };
                for &probe in probes.iter().filter(|&&probe| probe != lookup.position) {
                    labels.push(self.key_label(probe, "×".into(), None, palette));
                }
            }
        }
        let label = |dot: &SampledKey, glyph: &'static str, is_named: bool| {
            let style = palette.row_hue(measurement, self.owner_now(dot)).full;
            let name = Span::styled(
                dot.name.clone(),
                if dot.first_move.is_some() { style.bold().underlined() } else { style },
            );
            let is_looked_up = self.lookup.is_some_and(|(query, _)| query.to_string() == dot.name);
            (!is_looked_up)
                .then(|| self.key_label(dot.position, Span::styled(glyph, style), is_named.then_some(name), palette))
        };
        if self.outcome.sample.len() <= MOST_NAMED_KEYS {
            labels.extend(
                self.outcome
                    .sample
                    .iter()
                    .filter_map(|dot| label(dot, if dot.owner.is_some() { "●" } else { "○" }, true)),
            );
        } else {
            let named = if circle.radius > 18.0 { 3 } else { 1 };
            labels.extend(
                self.outcome.hot_keys.iter().zip(0..).filter_map(|(hot, rank)| label(&hot.key, "★", rank < named)),
            );
            self.scatter_keys(painter, circle, circle.inner() - 1.4, self.key_depth(circle), dots);
        }
        for (cells, line) in placer.place_all(&labels, circle).into_iter().flatten() {
            painter.line(cells, 0, line);
        }
    }

    /// A lost key has no data to send, and stays. Each other moved key flies from its place on the ring to its new node, bowing towards the centre.
    pub fn draw_flights(&self, painter: &mut Painter, circle: Circle, placer: &Placer, badge_cells: &BadgeCells) {
        let moved = self.outcome.sample.iter().filter(|dot| self.flight < 1.0 && !dot.is_lost);
        let moved: Vec<(&SampledKey, Option<RowIndex>)> =
            moved.filter_map(|dot| Some((dot, dot.first_move?.1))).collect();
        for &(dot, to) in moved.iter().step_by(moved.len().div_ceil(MOST_FLIGHTS).max(1)) {
            let start =
                circle.at(self.turn(dot.position), circle.inner() - 1.4 - self.key_depth(circle) * scatter(dot));
            let on_ring =
                to.and_then(|row| self.measurement().home(row)).map(|turn| circle.at(turn, circle.inner() - 1.0));
            let end = on_ring.or_else(|| badge_cells.get(&to?).copied()).unwrap_or(circle.centre);
            let (flown, bow) = (self.flown(dot), 0.15 + 0.3 * scatter(dot));
            let part = ease(flown);
            let along = |start: f64, end: f64, centre: f64| {
                let control = f64::midpoint(start, end) * (1.0 - bow) + centre * bow;
                (1.0 - part).powi(2) * start + 2.0 * part * (1.0 - part) * control + part.powi(2) * end
            };
            let (x, y) = (along(start.0, end.0, circle.centre.0) as u16, along(start.1, end.1, circle.centre.1) as u16);
            if flown > 0.0 && flown < 1.0 && placer.is_free(x, y) {
                let glyph = if moved.len() > MOST_NAMED_KEYS { '•' } else { '●' };
                painter.cell(x, y, glyph, painter.palette.row_hue(self.measurement(), to).full.bold());
            }
        }
    }
}
