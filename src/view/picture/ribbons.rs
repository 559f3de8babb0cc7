//! Flows as ribbons, from each node before the change on the left to each node after it on the right.

use std::collections::BTreeMap;

use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use crate::{
    analysis::{Flow, Measurement, Presence, RowIndex},
    drawing::{Drawing, Ink, Path, Spot},
    view::{
        painter::{Painter, Palette},
        text,
    },
    wording::{self, numbers::grouped},
};

/// More ribbons than this cannot be followed by eye.
const MOST_RIBBONS: usize = 30;
/// In fewer columns, names and loads on both sides could leave the ribbons none.
pub const LEAST_WIDTH: u16 = 46;
/// The part of the height that the nodes fill; the rest keeps them apart.
const FILLED: f64 = 0.85;

/// The columns in which lanes narrow to their taker.
const FUNNEL: f64 = 4.0;

/// A node, or `None` for new copies and unplaced keys.
type End = Option<RowIndex>;

/// The nodes of one side, before the change or after it.
struct Side<'a> {
    /// The flows that arrive in lanes.
    lanes: &'a [Flow],
    is_before: bool,
    /// What each gave or took.
    moved: BTreeMap<End, u64>,
    loads: BTreeMap<End, u64>,
}

/// In cells, only ribbons that never cross can be followed.
pub fn are_untangled(flows: &[Flow], is_fine: bool) -> bool {
    let shares_an_end =
        [Flow::from, Flow::to].into_iter().any(|end| flows.iter().all(|&flow| end(flow) == end(flows[0])));
    flows.len() <= MOST_RIBBONS && (is_fine || shares_an_end)
}

/// The rows that it takes to give each node its name and its load, and in cells each ribbon a lane.
pub fn full_height(measurement: &Measurement, flows: &[Flow], is_fine: bool) -> u16 {
    let lanes = if has_lanes(flows, is_fine) { flows.len() - 2 } else { 0 };
    (2 * measurement.rows.len() + 3 + lanes) as u16
}

/// A cell has one colour. So that ribbons to one taker keep theirs to the end, they arrive there in rows of their own.
fn has_lanes(flows: &[Flow], is_fine: bool) -> bool {
    !is_fine && flows.len() > 1 && flows.iter().all(|flow| flow.to() == flows[0].to())
}

/// The whole rows that a ribbon of this thickness takes.
fn lane(thickness: f64) -> f64 {
    2.0 * ((thickness - 0.4) / 2.0).ceil().max(1.0)
}

/// How much is written beside the ribbons.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Headings, names and loads.
    Full,
    /// Tags alone, for a panel under the loads.
    Tags,
}

impl Detail {
    /// What the nodes have of `area`: their top, their height, and the least gap between two.
    fn room(self, area: Rect) -> (f64, f64, f64) {
        let (top, height) = (2.0 * f64::from(area.y), 2.0 * f64::from(area.height));
        match self {
            // A row between two nodes keeps their names apart, however little they hold.
            Self::Full => (top + 3.0, height - 4.2, 2.0),
            Self::Tags => (top + 0.5, height - 1.0, 0.8),
        }
    }
}

pub fn draw(measurement: &Measurement, flows: &[Flow], detail: Detail, painter: &mut Painter, area: Rect) {
    let (palette, mut drawing) = (painter.palette, Drawing::new(area));
    let lanes = if has_lanes(flows, palette.is_fine) { flows } else { &[] };
    let sides = [Side::of(measurement, flows, true), Side { lanes, ..Side::of(measurement, flows, false) }];
    let (_, height, gap) = detail.room(area);
    let most_nodes = sides.iter().map(|side| side.loads.len()).max().unwrap_or(1);
    let most_copies = sides.iter().map(Side::total).max().unwrap_or(0).max(1);
    let room = height - gap * (most_nodes - 1) as f64;
    let largest = room * FILLED / most_copies as f64;
    // Lanes take their room from the gaps first, and then from the scale.
    let mut scales = (6..=20).rev().map(|twentieths| largest * f64::from(twentieths) / 20.0);
    let scale = scales.find(|&scale| sides[1].height(scale) <= f64::midpoint(room, height)).unwrap_or(largest / 4.0);
    let [(left, mut starts), (right, mut ends)] =
        sides.map(|side| side.draw(measurement, palette, detail, scale, &mut drawing));

    let mut ribbons: Vec<(End, End, u64)> = flows.iter().map(|flow| (flow.from(), flow.to(), flow.copies())).collect();
    ribbons.sort_unstable();

    let arrivals = measurement.arrivals();
    let stayed = measurement
        .rows
        .indices()
        .map(|row| (Some(row), Some(row), measurement.rows[row].now.copies.saturating_sub(arrivals[row.get()])));
    for (from, to, copies) in stayed.filter(|(.., copies)| *copies > 0).chain(ribbons) {
        let thickness = copies as f64 * scale;
        let take = |x: f64, tops: &mut BTreeMap<End, f64>, node: End, height: f64| {
            let top = tops.entry(node).or_default();
            *top += height;
            Spot::new(x, *top - f64::midpoint(height, thickness))
        };
        let is_in_lane = !lanes.is_empty() && from != to;
        if is_in_lane {
            ends.entry(to).and_modify(|top| *top = 2.0 * (*top / 2.0).round());
        }
        let (start, end) = (
            take(left, &mut starts, from, thickness),
            take(right, &mut ends, to, if is_in_lane { lane(thickness) } else { thickness }),
        );
        // The further a ribbon climbs or falls, the later it turns, which keeps it clear of the next.
        let turn = if is_in_lane { 0.3 + 0.45 * (end.y - start.y).abs() / height } else { 0.5 };
        let [leaving, arriving] = [turn, 1.0 - turn].map(|part| Spot::new((end.x - start.x) * part, 0.0));
        // In cells, a ribbon must be a dot wide where it is steep too, or it would slip between the dots.
        let slant = -0.4 * ((end.y - start.y) / (end.x - start.x)).clamp(-1.0, 1.0);
        let down =
            if palette.is_fine { Spot::new(0.0, thickness.max(0.25)) } else { Spot::new(slant, thickness.max(0.5)) };
        let outline = Path::from(start).curve_to(start + leaving, end - arriving, end).line_to(end + down).curve_to(
            end + down - arriving,
            start + down + leaving,
            start + down,
        );
        // A failed node sends no data, so its ribbons are pale.
        let is_down = from.is_some_and(|giver| measurement.rows[giver].presence == Presence::Down);
        let ink = palette.ink(measurement, from.or(to), !is_down);
        match () {
            // A cell has no room for one ribbon behind another.
            () if from == to && !palette.is_fine => {}
            () if from == to => drawing.fill_behind(outline, palette.theme.shadow()),
            () if palette.is_fine => drawing.fill(outline, ink),
            // Stipple follows a curve more closely than blocks do.
            () => drawing.fill(outline, Ink { is_light: true, ..ink }),
        }
    }
    let stayed = measurement.placed.copies.saturating_sub(arrivals.iter().sum());
    if detail == Detail::Full && stayed > 0 {
        let words = format!("{} stayed", wording::copies(measurement, stayed));
        let at = Spot::new(f64::midpoint(left, right), 2.0 * f64::from(area.y));
        let how = if palette.is_fine { "in grey" } else { "with no ribbon" };
        [format!("{words}, {how}"), words]
            .into_iter()
            .find_map(|words| drawing.write_centred(at, palette.muted(words)));
    }
    painter.show(drawing);
}

impl Side<'_> {
    fn of(measurement: &Measurement, flows: &[Flow], is_before: bool) -> Self {
        let load = |row: RowIndex| if is_before { measurement.rows[row].before } else { measurement.rows[row].now };
        let mut moved = BTreeMap::new();
        for flow in flows {
            *moved.entry(if is_before { flow.from() } else { flow.to() }).or_default() += flow.copies();
        }
        let loads = measurement
            .rows
            .indices()
            .map(|row| (Some(row), load(row).copies))
            .chain([(None, moved.get(&None).copied().unwrap_or(0))]);
        Self { lanes: &[], is_before, moved, loads: loads.filter(|(_, copies)| *copies > 0).collect() }
    }

    /// The height that a node takes: its own, and what its lanes take beyond that.
    fn slot(&self, end: End, scale: f64) -> f64 {
        let lanes = self.lanes.iter().filter(|flow| flow.to() == end).map(|flow| flow.copies() as f64 * scale);
        self.loads[&end] as f64 * scale + lanes.map(|thickness| lane(thickness) - thickness).sum::<f64>().max(0.0)
    }

    fn height(&self, scale: f64) -> f64 {
        self.loads.keys().map(|&end| self.slot(end, scale)).sum()
    }

    fn total(&self) -> u64 {
        self.loads.values().sum()
    }

    /// A node's name and load, and what it gave or took. That count stands here, as one among the ribbons could be read
    /// as a neighbour's.
    fn label(
        &self,
        end: End,
        measurement: &Measurement,
        palette: Palette,
        (detail, is_stacked): (Detail, bool),
        width: usize,
    ) -> Vec<Line<'static>> {
        let style = palette.row_hue(measurement, end).full;
        let name = if let (Detail::Tags, Some(row)) = (detail, end) {
            Span::styled(palette.tag(&measurement.rows[row].name).to_owned(), style.bold())
        } else {
            let name =
                if self.is_before { wording::giver(measurement, end) } else { wording::holder(measurement, end) };
            Span::styled(palette.shorten(&name, width / 5), style)
        };
        let is_down = end.is_some_and(|row| measurement.rows[row].presence == Presence::Down);
        let verb = match (self.is_before, is_down) {
            (true, true) => "had",
            (true, false) => "gave",
            (false, _) => "took",
        };
        let mut first = Line::from(name);
        first.extend((detail == Detail::Full).then(|| Span::from(format!(" {}", grouped(self.loads[&end])))));
        match self.moved.get(&end).filter(|_| end.is_some() || detail == Detail::Tags) {
            None => vec![first],
            Some(&moved) if is_stacked && detail == Detail::Full => {
                vec![first, palette.muted(format!("{verb} {}", grouped(moved))).into()]
            }
            Some(&moved) => {
                // Both sides together leave the ribbons a fifth of the width.
                let longer = first.clone() + palette.muted(format!(" {verb} {}", grouped(moved)));
                vec![if 5 * (longer.width() + 2) <= 2 * width { longer } else { first }]
            }
        }
    }

    /// Gives the edge at which the ribbons meet it, and the top of each node.
    fn draw(
        &self,
        measurement: &Measurement,
        palette: Palette,
        detail: Detail,
        scale: f64,
        drawing: &mut Drawing,
    ) -> (f64, BTreeMap<End, f64>) {
        let area = drawing.area;
        let is_stacked = 3 * self.loads.len() <= usize::from(area.height);
        let label = |end: End| self.label(end, measurement, palette, (detail, is_stacked), usize::from(area.width));
        let margin = text::widest(self.loads.keys().flat_map(|&end| label(end)).map(|line| line.to_string()))
            .max(if detail == Detail::Full { 6 } else { 1 }) as f64
            + 1.0;
        let (outer, inwards) =
            if self.is_before { (f64::from(area.x) + margin, 1.0) } else { (f64::from(area.right()) - margin, -1.0) };
        let write = |y: f64, words: Line<'static>, drawing: &mut Drawing| {
            let x = if self.is_before { outer - 1.0 - words.width() as f64 } else { outer + 1.0 };
            drawing.write(Spot::new(x, y).cell(), words);
        };
        if detail == Detail::Full {
            write(
                2.0 * f64::from(area.y),
                palette.muted(if self.is_before { "before" } else { "after" }).into(),
                drawing,
            );
        }
        let (mut y, height, _) = detail.room(area);
        let gap = (height - self.height(scale)) / self.loads.len().saturating_sub(1).max(1) as f64;
        y += if self.loads.len() == 1 { gap / 2.0 } else { 0.0 };
        let (mut tops, mut free_row) = (BTreeMap::new(), area.y + u16::from(detail == Detail::Full));
        for (&end, &copies) in &self.loads {
            // Blocks come in eighths only from below, so in cells a node stands on the edge of a row.
            let (length, slot) = (copies as f64 * scale, self.slot(end, scale));
            let snapped = |y: f64| if palette.is_fine { y } else { 2.0 * (y / 2.0).round() };
            let (foot, ink) = (snapped(y + slot), palette.ink(measurement, end, true));
            let bottom = snapped(foot - (slot - length) / 2.0);
            let top = bottom - length;
            if slot > length {
                // A funnel gathers the lanes, which are together taller than the node.
                let [near, far] = [1.0, 1.0 + FUNNEL].map(|x| outer + inwards * x);
                let corners = [(near, top), (far, foot - slot), (far, foot), (near, bottom)];
                drawing.fill(Path::through(corners.map(|(x, y)| Spot::new(x, y))), Ink { is_light: true, ..ink });
            }
            drawing.fill(
                Path::rectangle(Spot::new(outer, top.min(bottom - 0.25)), Spot::new(outer + inwards, bottom)),
                ink,
            );
            // A blank row after two lines keeps the second with its own node.
            let (lines, pitch) = (label(end), if is_stacked && detail == Detail::Full { 3 } else { 1 });
            let rows_for_the_rest = (pitch * (self.loads.len() - tops.len() - 1) + lines.len()) as u16;
            let row = (((f64::midpoint(top, bottom) + 1.0 - lines.len() as f64) / 2.0) as u16)
                .min(area.bottom().saturating_sub(rows_for_the_rest))
                .max(free_row);
            free_row = row + lines.len() as u16 + u16::from(pitch > 1);
            lines.into_iter().zip(row..).for_each(|(line, row)| write(2.0 * f64::from(row), line, drawing));
            tops.insert(end, foot - slot);
            y += slot + gap;
        }
        let has_funnel = self.loads.iter().any(|(&end, &copies)| self.slot(end, scale) > copies as f64 * scale);
        (outer + inwards * (1.3 + if has_funnel { FUNNEL } else { 0.0 }), tops)
    }
}
