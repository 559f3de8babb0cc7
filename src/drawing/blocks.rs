//! Filled shapes in cells: which parts of a cell are covered, and the block glyph that comes nearest.

use std::sync::LazyLock;

use ratatui::{
    layout::{Position as Cell, Rect},
    style::Style,
};

use super::{
    circle::Circle,
    path::Path,
    shape::{Ink, Stretch},
    spot::Spot,
};

/// The points of an 8 × 8 grid over one cell, a bit each and a byte a row.
pub(super) type Coverage = u64;

/// By bits: upper left, upper right, lower left, lower right.
pub const QUADRANTS: [char; 16] = [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];

fn coverage(covers: impl Fn(usize, usize) -> bool) -> Coverage {
    (0..64).filter(|bit| covers(bit % 8, bit / 8)).fold(0, |mask, bit| mask | 1 << bit)
}

/// Each glyph, whether it is drawn in reverse, and what it then covers.
static GLYPHS: LazyLock<Vec<(char, bool, Coverage)>> = LazyLock::new(|| {
    let mut glyphs = Vec::new();
    for (bits, glyph) in QUADRANTS.into_iter().enumerate() {
        glyphs.push((glyph, false, coverage(|x, y| bits >> (x / 4 + y / 4 * 2) & 1 == 1)));
    }
    // Blocks come only from the left and from below. Reversed, they give the other two sides.
    for (eighths, (left, lower)) in (1..).zip("▏▎▍▌▋▊▉".chars().zip("▁▂▃▄▅▆▇".chars())) {
        for (glyph, covered) in [(left, coverage(|x, _| x < eighths)), (lower, coverage(|_, y| y >= 8 - eighths))] {
            glyphs.push((glyph, false, covered));
            // Round a thinner sliver, the seams that fonts leave would show more than the sliver itself.
            glyphs.extend((eighths < 6).then_some((glyph, true, !covered)));
        }
    }
    glyphs
});

/// The bit of each dot in a braille glyph, by row and column.
pub(super) const BRAILLE_BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// `None` for no dots.
pub(super) fn braille(bits: u8) -> Option<char> {
    char::from_u32(0x2800 + u32::from(bits)).filter(|_| bits > 0)
}

/// The braille dots whose eighth of the cell is at least half covered.
fn stipple(covered: Coverage) -> u8 {
    let dots = (0..8).map(|dot| (dot / 2, dot % 2));
    dots.filter(|(row, column)| (covered & 0x0f0f << (16 * row + 4 * column)).count_ones() >= 4)
        .map(|(row, column)| BRAILLE_BITS[row][column])
        .sum()
}

/// What is filled in one cell. No two parts overlap.
#[derive(Clone, Default)]
pub(super) struct Fills(Vec<(Coverage, Ink)>);

impl Fills {
    pub fn add(&mut self, covered: Coverage, ink: Ink) {
        self.0.iter_mut().for_each(|(earlier, _)| *earlier &= !covered);
        match self.0.iter_mut().find(|(_, earlier)| *earlier == ink) {
            Some((earlier, _)) => *earlier |= covered,
            None => self.0.push((covered, ink)),
        }
    }

    /// A cell has two colours at most, so the two largest parts stand for all.
    pub fn glyph(&mut self) -> Option<(char, Style)> {
        // What is lit matters more than the stipple round it.
        if self.0.iter().any(|(covered, ink)| !ink.is_light && covered.count_ones() >= 12) {
            self.0.retain(|(_, ink)| !ink.is_light);
        }
        self.0.sort_by_key(|(covered, _)| covered.count_zeros());
        let (&(main, ink), all) = (self.0.first()?, self.0.iter().fold(0, |all, (covered, _)| all | covered));
        if let Some(letter) = ink.letter {
            return (all.count_ones() >= 26).then_some((letter, ink.style));
        }
        if ink.is_light {
            return braille(stipple(all)).map(|glyph| (glyph, ink.style));
        }
        let second = self.0.get(1).filter(|(covered, ink)| covered.count_ones() >= 8 && !ink.is_light);
        // A gap between two colours cannot be drawn within a cell, so it is closed.
        let spans_the_cell = all & 0xff == 0xff && all >> 56 == 0xff;
        let behind = second.and_then(|(_, ink)| ink.style.fg).filter(|_| all.count_ones() >= 52 || spans_the_cell);
        let wanted = if behind.is_some() { main } else { all };
        // With no colour this may be for plain text, which has no reverse.
        let glyphs = GLYPHS.iter().filter(|(_, is_reversed, _)| !is_reversed || ink.style.fg.is_some());
        let &(glyph, is_reversed, _) = glyphs.min_by_key(|(.., covered)| (covered ^ wanted).count_ones())?;
        // Many fonts leave a seam round a full block, which a background of the same colour closes.
        let style = Style { bg: if glyph == '█' { ink.style.fg } else { behind }, ..ink.style };
        (glyph != ' ').then_some((glyph, if is_reversed { style.reversed() } else { style }))
    }
}

pub(super) fn cover_band(
    circle: Circle,
    stretches: &[Stretch],
    area: Rect,
    mut cover: impl FnMut(Cell, Coverage, Ink),
) {
    let reach = stretches.iter().map(|stretch| stretch.thickness).fold(0.0, f64::max) / 2.0 + 1.2;
    for cell in area.positions().filter(|&cell| circle.height_of(Spot::middle_of(cell)).abs() < reach) {
        let point = |x: usize, y: usize| {
            Spot::corner(cell.x, cell.y) + Spot::new((x as f64 + 0.5) / 8.0, (y as f64 + 0.5) / 4.0)
        };
        for (left, top) in [(0, 0), (4, 0), (0, 4), (4, 4)] {
            let turn = circle.turn_of(point(left + 2, top + 2));
            let stretch = stretches.get(stretches.partition_point(|stretch| stretch.to < turn));
            let Some(stretch) = stretch.filter(|stretch| stretch.from <= turn) else { continue };
            let is_in_quarter = |x, y| (left..left + 4).contains(&x) && (top..top + 4).contains(&y);
            let covered =
                coverage(|x, y| is_in_quarter(x, y) && circle.height_of(point(x, y)).abs() <= stretch.thickness / 2.0);
            cover(cell, covered, stretch.ink);
        }
    }
}

/// Fills between the crossings of the outline, one row of the grid at a time.
pub(super) fn cover_outline(outline: &Path, area: Rect, mut cover: impl FnMut(Cell, Coverage)) {
    let mut corners = outline.corners();
    corners.push(corners[0]);
    let (top, bottom) =
        corners.iter().fold((f64::MAX, 0.0), |(top, bottom), spot| (spot.y.min(top), spot.y.max(bottom)));
    for line in (top * 4.0) as u32..((bottom * 4.0).ceil() as u32).min(8 * u32::from(area.bottom())) {
        let y = (f64::from(line) + 0.5) / 4.0;
        let edges = corners.array_windows().filter(|[from, to]| (from.y <= y) != (to.y <= y));
        let mut crossings: Vec<u32> = edges
            .map(|&[from, to]| (from.towards(to, (y - from.y) / (to.y - from.y)).x * 8.0).round() as u32)
            .collect();
        crossings.sort_unstable();
        for &[left, right] in crossings.as_chunks().0 {
            for column in left / 8..right.div_ceil(8).min(area.right().into()) {
                let [first, end] = [left, right].map(|x| x.saturating_sub(8 * column).min(8));
                cover(Cell::new(column as u16, (line / 8) as u16), ((1 << end) - (1 << first)) << (8 * (line % 8)));
            }
        }
    }
}
