//! A stretch of the ring, unrolled.
//!
//! ```text
//!       birch_41      elm_7          points' names
//!          ◇           ◇
//! ████████████████████████████████   arcs
//!           ────────────             those that moved, in their last owner's colour
//!    ●    ●        ●        ●        keys
//!  key-9  key-411                    keys' names
//! 12.05%          12.07%             positions
//! ```

use std::ops::Range;

use ratatui::{
    layout::{Constraint, Layout, Position as Cell, Rect},
    text::Span,
};

use super::subject::{Subject, scatter};
use crate::{
    analysis::{KeysInRange, RowIndex},
    drawing::{Drawing, Mark, Path, Pen, Spot},
    explorer::{focus::Zoom, moment::owner_at, screen_map::Target},
    scenario::{Position, Space},
    strategy::Point,
    view::{
        painter::{Painter, Targets},
        text,
        theme::BOLD,
    },
    wording::numbers::{counted, grouped},
};

pub struct Strip<'a> {
    pub subject: &'a Subject<'a>,
    pub zoom: Zoom,
    /// With whether it is of exactly this stretch.
    pub window: Option<(&'a KeysInRange, bool)>,
}

impl Strip<'_> {
    pub const HEIGHT: u16 = 10;

    fn space(&self) -> Space {
        self.subject.measurement().layout.space()
    }

    /// The middle of the first row of `area` at `position`, if that is within the stretch.
    fn spot(&self, position: Position, area: Rect) -> Option<Spot> {
        let part = (self.space().turn(position) - self.zoom.start()).rem_euclid(1.0) / self.zoom.width();
        (part < 1.0).then(|| Spot::corner(area.x, area.y) + Spot::new(part * f64::from(area.width), 1.0))
    }

    /// The turn that lies `part` of the way along the stretch.
    fn turn_at(&self, part: f64) -> f64 {
        (self.zoom.start() + part * self.zoom.width()).rem_euclid(1.0)
    }

    pub fn draw(&self, painter: &mut Painter, area: Rect) {
        let (first, last) = self.zoom.ends(self.space());
        let points = self.subject.measurement().layout.points();
        let within = points.map_or(0..0, |points| points.between(first, last));
        let keys =
            self.window.filter(|(_, is_exact)| *is_exact).map_or("… keys".into(), |(it, _)| counted(it.keys, "key"));
        let counts = points.map_or(keys.clone(), |_| format!("{} · {keys}", counted(within.len() as u64, "point")));
        let whole =
            if points.is_some() || self.subject.shape().ring_shares().is_some() { "the ring" } else { "all hashes" };
        let title = format!("1/{} of {whole}", grouped((1.0 / self.zoom.width()) as u64));
        let area = painter.heading(area, &title, &[counts]);
        let only_lit = self.subject.selected.filter(|_| within.len() > usize::from(area.width) / 3);
        let [points, band, keys, axis] = Layout::vertical([
            Constraint::Length(3),
            Constraint::Length(2),
            Constraint::Fill(1),
            Constraint::Length(1),
        ])
        .areas(area);
        let mut drawing = Drawing::new(area);
        self.draw_axis(axis, &mut drawing);
        self.draw_band(band, only_lit, &mut drawing, &mut painter.targets);
        self.draw_points(points, within, only_lit, &mut drawing);
        self.draw_keys(keys, only_lit, &mut drawing);
        painter.show(drawing);
    }

    fn draw_band(&self, area: Rect, only_lit: Option<RowIndex>, drawing: &mut Drawing, targets: &mut Targets) {
        let (subject, measurement, corner) = (self.subject, self.subject.measurement(), Spot::corner(area.x, area.y));
        let line = |left: f64, right: f64, y: f64| Path::through([left, right].map(|x| corner + Spot::new(x, y)));
        drawing.reserve(area);
        if measurement.layout.ring_shares().is_none() {
            return drawing.line(line(0.0, area.width.into(), 1.0), Pen::THIN, subject.palette.theme.faint());
        }
        let fineness = if subject.is_fine() { 6 } else { 1 };
        let count = u32::from(area.width) * fineness;
        let owners = |step: u32| {
            let position = self.space().at_turn(self.turn_at(f64::from(step) / f64::from(count)));
            match measurement.former_owner(position) {
                Some(former) if subject.moment.arrival() < 0.5 => (Some(former), None),
                former => (measurement.layout.owner(position).map(RowIndex::of), former),
            }
        };
        let mut right = 0.0;
        for run in (0..count).map(owners).collect::<Vec<_>>().chunk_by(|a, b| a == b) {
            let (left, (owner, former)) = (right, run[0]);
            right += run.len() as f64 / f64::from(fineness);
            let is_lit = only_lit.is_none_or(|lit| Some(lit) == owner);
            let ink = if is_lit || subject.is_fine() { subject.ink(owner, is_lit) } else { subject.palette.grey() };
            drawing.fill(Path::rectangle(corner + Spot::new(left, 0.0), corner + Spot::new(right, 2.0)), ink);
            if former.is_some() {
                drawing.line(line(left, right - 0.1, 2.75), Pen::LINE, subject.ink(former, true));
            }
            let cells = Rect::new(area.x + left as u16, area.y, (right - left).ceil() as u16, 1);
            targets.extend(owner.map(|row| (cells, Target::Node(measurement.rows[row].name.clone()))));
        }
    }

    fn draw_points(&self, area: Rect, within: Range<usize>, only_lit: Option<RowIndex>, drawing: &mut Drawing) {
        let measurement = self.subject.measurement();
        let Some(points) = measurement.layout.points().filter(|_| area.height == 3) else { return };
        let lit = within
            .map(|index| points.get(index % points.count()))
            .filter(|point| only_lit.is_none_or(|lit| lit == RowIndex::of(point.node)));
        let has_arrived = |point: &Point| {
            self.subject.moment.played > 0.0 || measurement.rows[RowIndex::of(point.node)].was.is_some()
        };
        for point in lit.filter(has_arrived).take(4 * usize::from(area.width)) {
            let Some(top) = self.spot(point.position, area) else { continue };
            let style = self.subject.ink(Some(RowIndex::of(point.node)), true).style;
            drawing.write(
                (top + Spot::new(0.0, 4.0)).cell(),
                Span::styled(if point.ordinal == 0 { "◆" } else { "◇" }, style),
            );
            let ordinal =
                if points.count() > measurement.rows.len() { format!("_{}", point.ordinal + 1) } else { String::new() };
            let name = format!("{}{ordinal}", measurement.rows[RowIndex::of(point.node)].name);
            write_in_either([top + Spot::new(0.0, 2.0), top], &Span::styled(name, style), drawing);
        }
    }

    fn draw_keys(&self, area: Rect, only_lit: Option<RowIndex>, drawing: &mut Drawing) {
        let subject = self.subject;
        let below = |at: Spot| [2.0, 4.0].map(|down| at + Spot::new(0.0, down));
        if let Some((at, name)) =
            subject.followed.as_ref().and_then(|(name, lookup)| Some((self.spot(lookup.position, area)?, name)))
        {
            drawing.write(at.cell(), Span::styled("◉", BOLD));
            write_in_either(below(at), &Span::styled(text::shorten(name, 24), BOLD.reversed()), drawing);
        }
        let keys = self.window.map_or(&[][..], |(window, _)| &window.sample);
        for (key, at) in keys
            .iter()
            .filter(|key| subject.moment.has_placed(key))
            .filter_map(|key| Some((key, self.spot(key.position, area)?)))
        {
            let owner = owner_at(key, subject.moment.travel());
            if keys.len() > usize::from(area.width) / 3 {
                let is_lit = only_lit.is_none_or(|lit| Some(lit) == owner);
                drawing.dot(
                    at + Spot::new(0.0, scatter(key) * (2.0 * f64::from(area.height) - 0.4) - 0.8),
                    if is_lit { Mark::Speck } else { Mark::Dust },
                    subject.ink(owner, is_lit),
                );
            } else if drawing.is_free(at.cell()) {
                let style = subject.ink(owner, true).style;
                drawing.dot(at, Mark::Disc, style);
                drawing.reserve(Rect::new(at.cell().x, at.cell().y, 1, 1));
                write_in_either(below(at), &Span::styled(text::shorten(&key.name, 24), style), drawing);
            }
        }
    }

    fn draw_axis(&self, area: Rect, drawing: &mut Drawing) {
        let (space, places) = (self.space(), (-(self.zoom.width() * 10.0).log10()).ceil().max(1.0) as usize);
        let number = |turn: f64| match space.number(Position(0)) {
            0 if !space.is_small() => format!("{:.places$}%", turn * 100.0),
            0 => space.brief(space.at_turn(turn)),
            _ => format!("{:.*e}", places + 1, space.number(space.at_turn(turn)) as f64),
        };
        drawing.reserve(area);
        for x in (0..area.width.saturating_sub(14)).step_by((usize::from(area.width) / 4).max(16)) {
            let tick = format!("╵{}", number(self.turn_at(f64::from(x) / f64::from(area.width))));
            drawing.write(Cell::new(area.x + x, area.y), self.subject.palette.muted(tick));
        }
    }
}

fn write_in_either(spots: [Spot; 2], words: &Span<'static>, drawing: &mut Drawing) {
    spots.into_iter().find_map(|at| drawing.write_centred(at, words.clone()));
}
