//! Flows as ribbons from the givers on the left to the takers on the right, each as thick as it is large.

use std::collections::BTreeMap;

use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use crate::{
    analysis::{Flow, Measurement, Presence, RowIndex},
    drawing::{Drawing, Path, Spot},
    view::{painter::Painter, text, theme::BOLD},
    wording::{self, numbers::grouped},
};

/// A node, or `None` for new copies and unplaced keys.
type End = Option<RowIndex>;

fn totals(flows: &[Flow], end: fn(Flow) -> End) -> BTreeMap<End, u64> {
    let mut totals = BTreeMap::new();
    for &flow in flows {
        *totals.entry(end(flow)).or_default() += flow.copies();
    }
    totals
}

/// Whether they can be followed by eye. In cells, only ribbons that never cross can.
pub fn are_untangled(flows: &[Flow], is_fine: bool, area: Rect) -> bool {
    if flows.len() > 30 {
        return false;
    }
    let [givers, takers] = [Flow::from, Flow::to].map(|end| totals(flows, end).len());
    2 * givers.max(takers) <= area.height.into() && (is_fine || givers.min(takers) == 1)
}

pub fn draw(measurement: &Measurement, flows: &[Flow], painter: &mut Painter, area: Rect) {
    let (palette, mut drawing) = (painter.palette, Drawing::new(area));
    let sides = [Flow::from, Flow::to].map(|end| totals(flows, end));
    // A row between two nodes keeps their names apart, however thin their ribbons are.
    let (height, most_nodes) = (2.0 * f64::from(area.height) - 2.0, sides[0].len().max(sides[1].len()));
    let scale = (height - 2.0 * (most_nodes - 1) as f64) * 0.65 / sides[0].values().sum::<u64>().max(1) as f64;
    let name = |side: usize, end: End| {
        let name = if side == 0 { wording::giver(measurement, end) } else { wording::holder(measurement, end) };
        palette.shorten(&name, usize::from(area.width) / 5)
    };
    let margins = [0, 1].map(|side| {
        text::widest(sides[side].iter().map(|(&end, &total)| format!("{} {} ", name(side, end), grouped(total))))
    });
    let edges = [f64::from(area.x) + margins[0] as f64 + 1.0, f64::from(area.right()) - margins[1] as f64 - 1.0];
    let mut tops = [0, 1].map(|side| {
        let filled = sides[side].values().sum::<u64>() as f64 * scale;
        let gap = if sides[side].len() > 1 { (height - filled) / (sides[side].len() - 1) as f64 } else { 0.0 };
        let mut y = 2.0 * f64::from(area.y) + 1.0 + if gap > 0.0 { 0.0 } else { (height - filled) / 2.0 };
        let mut tops = BTreeMap::new();
        for (&end, &total) in &sides[side] {
            let (ink, bottom) = (palette.ink(measurement, end, true), y + total as f64 * scale);
            let outer = edges[side] + if side == 0 { -1.0 } else { 1.0 };
            drawing.fill(Path::rectangle(Spot::new(edges[side], y), Spot::new(outer, bottom.max(y + 0.25))), ink);
            let words = Line::from(vec![
                Span::styled(name(side, end), ink.style),
                Span::styled(format!(" {}", grouped(total)), BOLD),
            ]);
            let x = if side == 0 { outer - 1.0 - words.width() as f64 } else { outer + 1.0 };
            drawing.write(Spot::new(x, f64::midpoint(y, bottom)).cell(), words);
            tops.insert(end, y);
            y = bottom + gap;
        }
        tops
    });
    let mut flows = flows.to_vec();
    flows.sort_by_key(|flow| (flow.from(), flow.to()));
    for flow in flows {
        let thickness = Spot::new(0.0, flow.copies() as f64 * scale);
        let [start, end] = [(0, flow.from(), 1.0), (1, flow.to(), -1.0)].map(|(side, node, inwards)| {
            let top = tops[side].entry(node).or_default();
            *top += thickness.y;
            Spot::new(edges[side] + inwards * if palette.is_fine { 0.3 } else { 1.0 }, *top - thickness.y)
        });
        let bend = Spot::new((end.x - start.x) / 2.0, 0.0);
        let outline = Path::from(start).curve_to(start + bend, end - bend, end).line_to(end + thickness).curve_to(
            end + thickness - bend,
            start + thickness + bend,
            start + thickness,
        );
        // A failed node sends no data, so its ribbons are pale.
        let is_down = flow.from().is_some_and(|giver| measurement.rows[giver].presence == Presence::Down);
        drawing.fill(outline, palette.ink(measurement, flow.from().or(flow.to()), !is_down));
    }
    painter.show(drawing);
}
