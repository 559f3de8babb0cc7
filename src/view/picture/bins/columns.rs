//! Where each node's bin stands, and what is written under it.

use ratatui::{layout::Rect, text::Span};

use crate::{
    analysis::{Presence, RowIndex, part},
    drawing::{Drawing, Ink, Path, Pen, Spot},
    explorer::screen_map::Target,
    scenario::{Position, Zone},
    strategy::LookupStep,
    view::{painter::Targets, picture::subject::Subject, text},
    wording::numbers::percent,
};

const WIDEST_BIN: f64 = 22.0;
/// Between two zones, for their boxes.
const ZONE_GAP: f64 = 2.0;

pub struct Columns {
    /// Where the bins are.
    pub area: Rect,
    /// From one bin to the next. It is whole, if that leaves a bin a cell and a gap.
    pub pitch: f64,
    /// Of each row's bin, by its index.
    lefts: Vec<f64>,
    zones: Vec<Zone>,
}

impl Columns {
    pub fn new(subject: &Subject, area: Rect, has_zones: bool) -> Self {
        let zones = if has_zones { subject.measurement().scenario().failure_domains() } else { Vec::new() };
        let zone_of =
            |row: RowIndex| zones.iter().position(|zone| zone.members.iter().any(|&it| RowIndex::of(it) == row));
        let mut order = subject.order.clone();
        order.sort_by_key(|&row| zone_of(row).unwrap_or(zones.len()));
        // Boxes stand closer where that leaves each bin room for a tag of two digits.
        let has_tight_fit =
            (3 * order.len() + zones.len()..3 * order.len() + 2 * zones.len()).contains(&area.width.into());
        let zone_gap = if has_tight_fit { ZONE_GAP / 2.0 } else { ZONE_GAP };
        let (count, gaps) = (order.len() as f64, zone_gap * zones.len() as f64);
        let pitch = ((f64::from(area.width) - gaps) / count).min(WIDEST_BIN);
        let pitch = if pitch >= 2.0 { pitch.floor() } else { pitch };
        let start = f64::from(area.x) + ((f64::from(area.width) - gaps - pitch * count) / 2.0).floor();
        let mut lefts = vec![0.0; order.len()];
        for (place, &row) in order.iter().enumerate() {
            let gaps_before = zone_of(row).map_or(gaps, |zone| zone_gap * zone as f64 + 1.0);
            lefts[row.get()] = start + gaps_before + pitch * place as f64;
        }
        Self { area, pitch, lefts, zones }
    }

    pub fn has_zones(&self) -> bool {
        !self.zones.is_empty()
    }

    /// What the tags take in the box of a zone.
    fn label_height(&self) -> f64 {
        if self.pitch < 3.0 { 4.0 } else { 2.0 }
    }

    pub fn left(&self, row: RowIndex) -> f64 {
        self.lefts[row.get()]
    }

    /// A bin's own width, without the gap after it.
    pub fn width(&self) -> f64 {
        if self.pitch >= 2.0 { self.pitch - 1.0 } else { self.pitch }
    }

    pub fn centre(&self, row: RowIndex) -> f64 {
        self.left(row) + self.width() / 2.0
    }

    pub fn top(&self) -> f64 {
        2.0 * f64::from(self.area.y)
    }

    pub fn floor(&self) -> f64 {
        2.0 * f64::from(self.area.bottom())
    }

    /// The bins' floors, the nodes' names, and the zones' boxes.
    pub fn draw_labels(&self, subject: &Subject, area: Rect, drawing: &mut Drawing, targets: &mut Targets) {
        let (rows, y) = (&subject.measurement().rows, self.floor());
        let is_roomy = self.pitch >= 2.0;
        let has_names = self.pitch >= 6.0
            && rows.iter().all(|row| {
                let name = row.name.to_string();
                text::width(subject.palette.badges.stem(&name).unwrap_or(&name)) as f64
                    <= self.width().max(9.0).min(self.width() + 1.0)
            })
            || self.pitch >= 9.0;
        let others = subject.order.iter().copied().filter(|&row| is_roomy && Some(row) != subject.selected);
        for row in subject.selected.into_iter().chain(others) {
            let (left, (_, ink)) = (self.left(row), subject.badge(row));
            let floor = Path::rectangle(
                Spot::new(left, y),
                Spot::new(left + self.width().max(0.5), y + if subject.is_fine() { 0.3 } else { 0.75 }),
            );
            if !self.has_zones() {
                drawing.fill(floor, Ink { letter: ink.letter.map(|_| '-'), ..ink });
            }
            let name = subject.name(row, if is_roomy { self.width() as usize } else { 20 });
            let name =
                if has_names || !is_roomy { name } else { Span::styled(subject.tag(row).to_owned(), name.style) };
            // Tags that would touch take turns between two rows.
            let rows_down = if self.has_zones() { &[1.0, 3.0][..] } else { &[3.0] };
            rows_down
                .iter()
                .find_map(|down| drawing.write_centred(Spot::new(self.centre(row), y + down), name.clone()));
            let cells = Rect::new(left as u16, self.area.y, self.pitch as u16, self.area.height + 2);
            targets.push((cells, Target::Node(rows[row].name.clone())));
        }
        if self.zones.is_empty() && area.height > 2 && is_roomy {
            self.draw_numbers(subject, drawing);
        }
        self.zones.iter().for_each(|zone| self.draw_zone(zone, subject, drawing));
    }

    /// Where a rule counts its way to a node: each node's number.
    fn draw_numbers(&self, subject: &Subject, drawing: &mut Drawing) {
        let measurement = subject.measurement();
        let numbered: Vec<_> = match subject.worked_key().and_then(|(_, lookup)| lookup.steps.first()) {
            Some(&LookupStep::Divide { nodes, .. }) if nodes <= measurement.rows.len() as u64 => (0..nodes)
                .filter_map(|rest| Some((measurement.layout.owner(Position(rest))?, format!("= {rest}"))))
                .collect(),
            Some(LookupStep::Jump { .. }) => {
                measurement.scenario().live().zip(0..).map(|((node, _), number)| (node, format!("#{number}"))).collect()
            }
            _ => Vec::new(),
        };
        for (node, words) in numbered {
            drawing.write_centred(
                Spot::new(self.centre(RowIndex::of(node)), self.floor() + 5.0),
                subject.palette.muted(words),
            );
        }
    }

    fn draw_zone(&self, zone: &Zone, subject: &Subject, drawing: &mut Drawing) {
        let (measurement, theme) = (subject.measurement(), subject.palette.theme);
        let rows = || zone.members.iter().map(|&member| RowIndex::of(member));
        let (left, right) =
            rows().map(|row| self.left(row)).fold((f64::MAX, 0.0), |(left, right), x| (x.min(left), x.max(right)));
        let (left, right) = (left - 1.0, right + self.width() + 1.0);
        let is_dark = rows().all(|row| measurement.rows[row].presence == Presence::Down);
        let style =
            if is_dark { theme.alarm() } else { subject.ink(rows().find(|&row| !subject.is_down(row)), true).style };
        let rows_inside = self.area.height + (self.label_height() / 2.0) as u16;
        let outline = Rect::new(left as u16, self.area.y.saturating_sub(1), (right - left) as u16, rows_inside + 2);
        drawing.frame(
            outline,
            if is_dark { Pen::THIN.dashed() } else { Pen::THIN },
            if is_dark { theme.faint() } else { style },
        );
        let held = percent(part(rows().map(|row| measurement.rows[row].now.copies).sum(), measurement.placed.copies));
        let notes = if is_dark {
            [" is dark".into(), " dark".into()]
        } else {
            [format!(" {held} of copies"), format!(" {held}")]
        };
        let room = (right - left) as usize;
        // All zones say the same, so that none seems to differ.
        let widest = text::widest(self.zones.iter().map(|zone| &zone.label));
        let note = notes.into_iter().find(|note| widest + note.len() + 2 <= room).unwrap_or_default();
        let words = vec![Span::styled(text::shorten(&zone.label, room), style.bold()), subject.palette.muted(note)];
        drawing.write_centred(Spot::new(f64::midpoint(left, right), self.floor() + self.label_height() + 3.0), words);
    }
}
