//! The ring itself: a band of arcs in their owners' colours.
//!
//! Each cell at its edge takes the block glyph that best matches the part of the cell that the band covers.

use std::{f64::consts::TAU, sync::LazyLock};

use ratatui::{
    layout::Rect,
    style::{Modifier, Style},
};

use super::{Circle, Ring, Spotlight, placer::Placer};
use crate::{
    analysis::{Presence, RowIndex},
    explorer::screen_map::Target,
    scenario::Position,
    view::painter::Painter,
};

/// What one small stretch of the ring looks like.
#[derive(Clone, Copy, PartialEq)]
pub struct Sector {
    pub owner: Option<RowIndex>,
    pub is_lit: bool,
}

/// A glyph, whether it is drawn in reverse, and the points of an 8 × 8 grid that it then covers.
type Shape = (char, bool, u64);

/// By bits: upper left, upper right, lower left, lower right.
pub const QUADRANTS: [char; 16] = [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];

fn mask(covers: impl Fn(usize, usize) -> bool) -> u64 {
    (0..64).filter(|bit| covers(bit % 8, bit / 8)).fold(0, |mask, bit| mask | 1 << bit)
}

static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    let mut shapes: Vec<Shape> = Vec::new();
    for (bits, glyph) in QUADRANTS.into_iter().enumerate() {
        shapes.push((glyph, false, mask(|x, y| bits >> (x / 4 + y / 4 * 2) & 1 == 1)));
    }
    // Blocks come only from the left and from below. Reversed, they give the other two sides.
    for (eighths, (left, lower)) in (1..).zip("▏▎▍▌▋▊▉".chars().zip("▁▂▃▄▅▆▇".chars())) {
        for (glyph, covered) in [(left, mask(|x, _| x < eighths)), (lower, mask(|_, y| y >= 8 - eighths))] {
            shapes.push((glyph, false, covered));
            // Round a thinner sliver, the seams that fonts leave would show more than the sliver itself.
            shapes.extend((eighths < 6).then_some((glyph, true, !covered)));
        }
    }
    shapes
});

impl Ring<'_> {
    pub fn sector_at(&self, position: Position, spotlight: &Spotlight) -> Sector {
        let measurement = self.measurement();
        let owner = measurement.layout.owner(position).map(RowIndex::of);
        Sector { owner, is_lit: spotlight.falls_on(owner, || measurement.former_owner(position).is_some()) }
    }

    /// A sector as a whole cell, for where colour or blocks are not to be had.
    pub fn sector_look(&self, sector: Sector, painter: &Painter) -> (char, Style) {
        let (palette, measurement) = (painter.palette, self.measurement());
        let Some(row) = sector.owner.map(|row| &measurement.rows[row]) else { return ('░', palette.theme.alarm()) };
        let hue = palette.hue(&row.name);
        let style = if sector.is_lit { hue.full } else { hue.dim };
        let glyph = match palette.tag(&row.name).as_bytes() {
            _ if row.presence == Presence::Down => '░',
            _ if !palette.theme.is_mono() && !palette.theme.is_ascii => '█',
            _ if !sector.is_lit => '·',
            &[letter] => letter.into(),
            _ => '█',
        };
        (glyph, style)
    }

    /// The owners round the ring. While keys are in flight, the arcs that moved change hands one after another.
    fn sectors(&self, count: usize, spotlight: &Spotlight) -> Vec<Sector> {
        let (measurement, space) = (self.measurement(), self.measurement().layout.space());
        let position = |sector: usize| space.at_turn((sector as f64 + 0.5) / count as f64);
        let mut sectors: Vec<Sector> = (0..count).map(|sector| self.sector_at(position(sector), spotlight)).collect();
        if self.flight < 1.0 {
            let moved: Vec<_> =
                (0..count).filter_map(|sector| Some((sector, measurement.former_owner(position(sector))?))).collect();
            for &(sector, was) in moved.iter().skip((moved.len() as f64 * self.flight * 1.25) as usize) {
                sectors[sector].owner = Some(was);
            }
        }
        sectors
    }

    pub fn draw_band(&self, painter: &mut Painter, area: Rect, circle: Circle, placer: &mut Placer) {
        // With more arcs than cells, finer sectors would only be finer noise.
        let fineness = if self.is_crowded() { 0.75 } else { 4.0 };
        let sectors = self.sectors(((TAU * circle.radius * fineness) as usize).max(1), &self.arc_spotlight());
        let sector = |x: f64, y: f64| sectors[(circle.turn_at(x, y) * sectors.len() as f64) as usize % sectors.len()];
        for cell in area.positions() {
            let (x, y) = (f64::from(cell.x), f64::from(cell.y));
            if (circle.distance(x + 0.5, y + 0.5) - circle.middle()).abs() > circle.thickness / 2.0 + 1.2 {
                continue;
            }
            let covered = mask(|column, row| {
                let distance = circle.distance(x + (column as f64 + 0.5) / 8.0, y + (row as f64 + 0.5) / 8.0);
                (circle.inner()..=circle.radius).contains(&distance)
            });
            let own = sector(x + 0.5, y + 0.5);
            let (glyph, style) = match self.sector_look(own, painter) {
                ('█', style) if !painter.palette.theme.is_ascii => {
                    let quarters = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)];
                    let looks = quarters.map(|(right, down)| self.sector_look(sector(x + right, y + down), painter));
                    block(covered, style, looks, painter.palette.theme.is_mono())
                }
                look if covered.count_ones() >= 30 => look,
                _ => continue,
            };
            if glyph != ' ' {
                painter.cell(cell.x, cell.y, glyph, style);
                let cells = Rect::new(cell.x, cell.y, 1, 1);
                placer.reserve(cells);
                painter
                    .targets
                    .extend(own.owner.map(|row| (cells, Target::Node(self.measurement().rows[row].name.clone()))));
            }
        }
        self.stamp_tags(painter, circle, &sectors);
    }

    /// Writes its owner's tag on each long arc, so that colour is never the only sign.
    fn stamp_tags(&self, painter: &mut Painter, circle: Circle, sectors: &[Sector]) {
        // From the first boundary on, so that an arc across the top is one run.
        let mut end = sectors.iter().position(|sector| *sector != sectors[sectors.len() - 1]).unwrap_or(0);
        let sectors = [&sectors[end..], &sectors[..end]].concat();
        for run in sectors.chunk_by(|a, b| a == b).filter(|_| circle.radius > 9.0) {
            end += run.len();
            let length = run.len() as f64 / sectors.len() as f64 * TAU * circle.radius;
            let (glyph, style) = self.sector_look(run[0], painter);
            let tag = run[0].owner.map_or("", |row| painter.palette.tag(&self.measurement().rows[row].name));
            if length >= 9.0 && glyph == '█' && run[0].is_lit && tag.len() <= 2 {
                let (x, y) = circle.cell_on_band((end as f64 - run.len() as f64 / 2.0) / sectors.len() as f64);
                for (letter, x) in tag.chars().zip(x..) {
                    painter.cell(x, y, letter, style.reversed());
                }
            }
        }
    }
}

/// The glyph for a cell that the band covers in part, or in two colours where it covers nearly all of it.
fn block(covered: u64, style: Style, quarters: [(char, Style); 4], is_mono: bool) -> (char, Style) {
    let other =
        quarters.iter().find(|(glyph, other)| *glyph == '█' && other.fg != style.fg).and_then(|(_, other)| other.fg);
    if let Some(other) = other.filter(|_| covered.count_ones() >= 56) {
        let own = quarters.iter().enumerate().filter(|(_, (_, quarter))| quarter.fg != Some(other));
        return (QUADRANTS[own.fold(0, |bits, (quarter, _)| bits | 1 << quarter)], style.bg(other));
    }
    // Mono is also the theme of plain text, which has no reverse.
    let shapes = SHAPES.iter().filter(|(_, is_reversed, _)| !(is_mono && *is_reversed));
    let best = shapes.min_by_key(|(.., shape)| (shape ^ covered).count_ones());
    let (glyph, is_reversed, _) = best.copied().unwrap_or((' ', false, 0));
    (glyph, if is_reversed { style.add_modifier(Modifier::REVERSED) } else { style })
}
