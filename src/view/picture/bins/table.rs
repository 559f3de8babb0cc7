//! A part of a table, before the edit and after it, and one key's way through it.

use ratatui::{layout::Position as Cell, text::Span};

use super::WorkedKey;
use crate::{
    analysis::{RowIndex, worked},
    drawing::{Drawing, Path, Pen, Spot},
    scenario::Position,
    view::{text, theme::BOLD},
    wording::numbers::grouped,
};

/// The rows that the table takes in full: the positions, before, the marks between, after, and a sentence.
const TABLE_ROWS: u16 = 5;
/// What stays is counted for each frame, and so only in a table that repeats within so many positions.
const LONGEST_PERIOD: u64 = 20_000;

/// The entries that are shown.
struct Stretch {
    first: u64,
    count: u16,
    /// After so many, the tables before and after both repeat.
    period: u64,
    /// Whether it is a small part of one table.
    is_long: bool,
}

impl Stretch {
    fn of(size: u64, size_before: Option<u64>, keys_entry: u64, room: u16) -> Self {
        // A whole period of both divisors shows the true share that stays.
        let period = size_before.map_or(size, |before| if before == size { size } else { before * size });
        let count = if period <= room.into() { room - room % period as u16 } else { room };
        // Of a long table, the part in which the key lands.
        let is_long = size > count.into() && size_before.is_none_or(|before| before == size);
        let first = match size_before {
            _ if is_long => keys_entry.saturating_sub((count / 2).into()).min(size - u64::from(count)),
            // Only the positions below the smaller divisor stay. All in view would, if the view began at 0.
            Some(before) if period > count.into() => before.min(size).saturating_sub((count / 8).into()),
            _ => 0,
        };
        Self { first, count, period, is_long }
    }
}

impl WorkedKey<'_> {
    pub(super) fn draw_table(&self, size: u64, entry: u64, drawing: &mut Drawing) {
        let (subject, area) = (self.subject, self.area);
        let is_roomy = area.height > TABLE_ROWS + 3;
        let rows = self.draw_entries(size, entry, is_roomy, drawing);
        let y = area.y + rows + u16::from(is_roomy);
        let (position, style) = (self.lookup.position.0, subject.ink(self.owner(), true).style.bold());
        let name = Span::styled(text::shorten(self.name, 16), BOLD);
        let sums =
            [format!(" is at {position}; mod {} = ", grouped(size)), format!(": its hash mod {} = ", grouped(size))];
        let fits = |sum: &&String| name.width() + sum.len() + 6 < area.width.into();
        let sum = Some(&sums[0]).filter(fits).unwrap_or(&sums[1]).clone();
        let cells = drawing.write(Cell::new(area.x, y), vec![name, sum.into(), Span::styled(grouped(entry), style)]);
        if let Some(owner) = self.owner().filter(|_| y + 1 < area.bottom()) {
            let (after, end) = (Spot::corner(cells.right(), y) + Spot::new(0.5, 1.0), self.mouth(owner));
            // To a bin on the left it sets off downwards, or it would strike through the words.
            let (start, heading) = if end.x > after.x + 3.0 {
                (after, Spot::new((end.x - after.x) * 0.8, 0.0))
            } else {
                (after + Spot::new(-1.0, 1.2), Spot::new(0.0, 3.0))
            };
            let path = Path::from(start).curve_to(start + heading, Spot::new(end.x, start.y + 1.0), end);
            drawing.line(subject.so_far(path), Pen::ARROW, subject.ink(Some(owner), true));
        }
    }

    fn what_stays(&self, period: u64) -> Option<String> {
        let measurement = self.subject.measurement();
        let is_kept = |&position: &Position| {
            measurement.owner_before(position) == measurement.layout.owner(position).map(RowIndex::of)
        };
        (period <= LONGEST_PERIOD && u128::from(period) <= measurement.layout.space().size()).then(|| {
            let kept = (0..period).map(Position).filter(is_kept).count() as u64;
            format!("Of every {} positions, {} kept their node.", grouped(period), grouped(kept))
        })
    }

    /// Gives the number of rows that it took.
    fn draw_entries(&self, size: u64, keys_entry: u64, is_roomy: bool, drawing: &mut Drawing) -> u16 {
        let (subject, measurement, area) = (self.subject, self.subject.measurement(), self.area);
        let is_comparable = measurement.movement.is_some() && measurement.layout_before.hash == measurement.layout.hash;
        let size_before = worked::divisor(&measurement.layout_before).filter(|_| is_comparable);
        // After "mod 3", tags that are digits would pass for remainders.
        let has_digits = subject.tag(subject.order[0]).starts_with(|c: char| c.is_ascii_digit());
        let names = match size_before {
            Some(before) if before == size || has_digits => ["before".into(), "after".into()],
            None if has_digits => [String::new(), "node".into()],
            before => [before.unwrap_or(size), size].map(|size| format!("mod {}", grouped(size))),
        };
        let lead = text::widest(&names).max(if is_roomy { 8 } else { 0 }) as u16 + 2;
        let pitch = text::widest(measurement.rows.indices().map(|row| subject.tag(row))) as u16 + 1;
        let room =
            u128::from(area.width.saturating_sub(lead + 1) / pitch).min(measurement.layout.space().size()) as u16;
        let Stretch { first, count, period, is_long } = Stretch::of(size, size_before, keys_entry, room);
        let owners = |entry: u16| {
            let position = Position(first + u64::from(entry));
            (measurement.owner_before(position), measurement.layout.owner(position).map(RowIndex::of))
        };
        let stays = |entry: u16| size_before.is_some() && owners(entry).0 == owners(entry).1;
        let end = if is_long { size.into() } else { measurement.layout.space().size() };
        let more = (u128::from(first + u64::from(count)) < end).then(|| subject.palette.muted("…"));
        let mut y = area.y;
        let mut row = |name: &str, cell: &dyn Fn(u16) -> Span<'static>| {
            let name = subject
                .palette
                .muted(text::pad_right(name, usize::from(lead) - 2) + if first > 0 { " …" } else { " │" });
            drawing.write(
                Cell::new(area.x, y),
                std::iter::once(name).chain((0..count).map(cell)).chain(more.clone()).collect::<Vec<_>>(),
            );
            y += 1;
        };
        let padded = |words: &str| text::pad_right(words, pitch.into());
        let owner = |owner: Option<RowIndex>, is_lit: bool| {
            let ink = subject.ink(owner, is_lit);
            Span::styled(
                padded(owner.map_or("-", |row| subject.tag(row))),
                if is_lit { ink.style.reversed() } else { subject.palette.theme.muted() },
            )
        };
        if is_roomy {
            let tick = |entry: u16| {
                text::pad_right(
                    &if count - entry < 4 { String::new() } else { grouped(first + u64::from(entry)) },
                    usize::from(pitch * 5.min(count - entry)),
                )
            };
            row(if is_long { "entry" } else { "position" }, &|entry| {
                subject.palette.muted(if entry % 5 == 0 { tick(entry) } else { String::new() })
            });
        }
        if size_before.is_some() {
            row(&names[0], &|entry| owner(owners(entry).0, !stays(entry)));
            row("", &|entry| if stays(entry) { subject.palette.muted(padded("=")) } else { padded("↓").into() });
        }
        let arrived = (f64::from(count) * subject.moment.arrival()) as u16;
        row(&names[1], &|entry| {
            if entry < arrived || size_before.is_none() {
                owner(owners(entry).1, !stays(entry))
            } else {
                padded("").into()
            }
        });
        if let Some(words) = self.what_stays(period).filter(|_| size_before.is_some() && is_roomy) {
            drawing.write(Cell::new(area.x + lead, y), subject.palette.muted(words));
            y += 1;
        }
        y - area.y
    }
}
