//! A stretch of the ring, unrolled.
//!
//! ```text
//!       birch_41      elm_7          points' names
//!          ◇           ◇
//! ████████████████████████████████   arcs
//!           ────────────             those that moved
//!    ●    ●        ●        ●        keys
//!  key-9  key-411                    keys' names
//! 12.05%          12.07%             positions
//! ```

use ratatui::{layout::Rect, text::Span};

use super::{
    dots::Dots,
    painter::Painter,
    ring::{Placer, Ring, Spotlight, scatter},
    text,
    theme::BOLD,
};
use crate::{
    analysis::{KeysInRange, RowIndex},
    explorer::{focus::Zoom, screen_map::Target},
    scenario::{Position, Space},
    wording::numbers::{counted, grouped},
};

pub struct Strip<'a> {
    pub ring: &'a Ring<'a>,
    pub zoom: Zoom,
    /// With whether it is of exactly this stretch.
    pub window: Option<(&'a KeysInRange, bool)>,
}

const BAND_ROW: u16 = 3;
const KEY_ROW: u16 = 5;

impl Strip<'_> {
    pub const HEIGHT: u16 = 10;

    fn space(&self) -> Space {
        self.ring.measurement().layout.space()
    }

    /// The column of `position`, with a fraction, if it is within the stretch.
    fn column(&self, position: Position, area: Rect) -> Option<f64> {
        let part = (self.space().turn(position) - self.zoom.start()).rem_euclid(1.0) / self.zoom.width();
        (part < 1.0).then(|| f64::from(area.x) + part * f64::from(area.width))
    }

    fn turn_at(&self, x: u16, area: Rect) -> f64 {
        (self.zoom.start() + (f64::from(x - area.x) + 0.5) / f64::from(area.width) * self.zoom.width()).rem_euclid(1.0)
    }

    pub fn draw(&self, painter: &mut Painter, area: Rect) {
        let (first, last) = self.zoom.ends(self.space());
        let points = self.ring.measurement().layout.points();
        let within = points.map_or(0..0, |points| points.between(first, last));
        let counts = [
            points.map(|_| counted(within.len() as u64, "point")),
            Some(
                self.window
                    .filter(|(_, is_exact)| *is_exact)
                    .map_or("… keys".into(), |(it, _)| counted(it.keys, "key")),
            ),
        ];
        let title = format!("1/{} of the ring", grouped((1.0 / self.zoom.width()) as u64));
        let area = painter.heading(area, &title, &[counts.into_iter().flatten().collect::<Vec<_>>().join(" · ")]);
        let is_crowded = within.len() > usize::from(area.width) / 3;
        let spotlight = match self.ring.selected {
            Some(selected) if is_crowded => Spotlight::Nodes(vec![selected]),
            _ => Spotlight::All,
        };
        let (area, axis) = text::split_bottom(area, 1);
        let mut placer = Placer::new(area);
        self.draw_band(painter, area, &spotlight);
        self.draw_points(painter, area, within, &spotlight, &mut placer);
        self.draw_keys(painter, area, &spotlight, &mut placer);
        self.draw_axis(painter, axis);
    }

    fn draw_band(&self, painter: &mut Painter, area: Rect, spotlight: &Spotlight) {
        let (measurement, y) = (self.ring.measurement(), area.y + BAND_ROW);
        for x in (area.x..area.right()).filter(|_| area.height > KEY_ROW) {
            if !self.ring.has_arcs() {
                painter.cell(x, y, '─', painter.palette.theme.faint());
                continue;
            }
            let position =
                self.space().at_turn(self.turn_at(x, area) - self.zoom.width() / f64::from(area.width) / 2.0);
            let sector = self.ring.sector_at(position, spotlight);
            let (glyph, style) = self.ring.sector_look(sector, painter);
            painter.cell(x, y, glyph, style);
            let name = sector.owner.map(|row| measurement.rows[row].name.clone());
            painter.targets.extend(name.map(|name| (Rect::new(x, y, 1, 1), Target::Node(name))));
            if let Some(was) = measurement.former_owner(position) {
                painter.cell(x, y + 1, '╌', painter.palette.row_hue(measurement, Some(was)).full);
            }
        }
    }

    fn draw_points(
        &self,
        painter: &mut Painter,
        area: Rect,
        within: std::ops::Range<usize>,
        spotlight: &Spotlight,
        placer: &mut Placer,
    ) {
        let measurement = self.ring.measurement();
        let Some(points) = measurement.layout.points().filter(|_| area.height > KEY_ROW) else { return };
        let lit = within
            .map(|index| points.get(index % points.count()))
            .filter(|point| spotlight.falls_on(Some(RowIndex::of(point.node)), || true));
        for point in lit.take(4 * usize::from(area.width)) {
            let Some(x) = self.column(point.position, area).map(|x| x as u16) else { continue };
            let style = painter.palette.row_hue(measurement, Some(RowIndex::of(point.node))).full;
            painter.cell(x, area.y + BAND_ROW - 1, if point.ordinal == 0 { '◆' } else { '◇' }, style);
            let ordinal =
                if points.count() > measurement.rows.len() { format!("_{}", point.ordinal + 1) } else { String::new() };
            let name = format!("{}{ordinal}", measurement.rows[RowIndex::of(point.node)].name);
            label(painter, placer, area, x, [1, 0], Span::styled(name, style));
        }
    }

    fn draw_keys(&self, painter: &mut Painter, area: Rect, spotlight: &Spotlight, placer: &mut Placer) {
        let measurement = self.ring.measurement();
        let rows = text::split_top(area, KEY_ROW).1;
        let mut mark = |position, glyph, name: Span, painter: &mut Painter| {
            let x = self.column(position, area).map(|x| x as u16).filter(|&x| placer.is_free(x, rows.y))?;
            painter.cell(x, rows.y, glyph, name.style.not_reversed());
            placer.reserve(Rect::new(x, rows.y, 1, 1));
            label(painter, placer, area, x, [KEY_ROW + 1, KEY_ROW + 2], name);
            Some(())
        };
        if let Some((query, lookup)) = self.ring.lookup {
            mark(lookup.position, '◉', Span::styled(text::shorten(&query.to_string(), 24), BOLD.reversed()), painter);
        }
        let keys = self.window.map_or(&[][..], |(window, _)| &window.sample);
        let mut dots = Dots::new(rows);
        for dot in keys {
            let hue = painter.palette.row_hue(measurement, dot.owner);
            if keys.len() <= usize::from(area.width) / 3 {
                mark(dot.position, '●', Span::styled(text::shorten(&dot.name, 24), hue.full), painter);
            } else if let Some(x) = self.column(dot.position, area) {
                let (style, importance) =
                    if spotlight.falls_on(dot.owner, || true) { (hue.full, 2) } else { (hue.dim, 1) };
                dots.plot((x, f64::from(rows.y) + scatter(dot) * f64::from(rows.height)), style, importance);
            }
        }
        dots.draw(painter, |x, y| placer.is_free(x, y));
    }

    fn draw_axis(&self, painter: &mut Painter, area: Rect) {
        let (space, places) = (self.space(), (-(self.zoom.width() * 10.0).log10()).ceil().max(1.0) as usize);
        let number = |turn: f64| match space.number(Position(0)) {
            0 if !space.is_small() => format!("{:.places$}%", turn * 100.0),
            0 => space.brief(space.at_turn(turn)),
            _ => format!("{:.*e}", places + 1, space.number(space.at_turn(turn)) as f64),
        };
        for x in (area.x..area.right().saturating_sub(14)).step_by((usize::from(area.width) / 4).max(16)) {
            let tick = format!("╵{}", number(self.turn_at(x, area) - self.zoom.width() / f64::from(area.width) / 2.0));
            painter.line(Rect { x, width: area.right() - x, ..area }, 0, painter.palette.muted(tick));
        }
    }
}

/// Writes `name` about column `x` in the first of `rows` that has room for all of it.
fn label(painter: &mut Painter, placer: &mut Placer, area: Rect, x: u16, rows: [u16; 2], name: Span) {
    let width = name.width() as u16;
    let left = x.saturating_sub(width / 2).min(area.right().saturating_sub(width)).max(area.x);
    if let Some(cells) =
        rows.map(|row| Rect::new(left, area.y + row, width, 1)).into_iter().find(|&cells| placer.has_room(cells))
    {
        placer.reserve(cells);
        painter.line(cells, 0, name);
    }
}
