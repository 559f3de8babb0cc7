//! One key's hops along the list of nodes, from bin to bin.

use ratatui::style::Style;

use super::WorkedKey;
use crate::{
    analysis::RowIndex,
    drawing::{Drawing, Mark, Path, Pen, Spot},
};

impl WorkedKey<'_> {
    /// `path` has the places in the list of live nodes on which the key lands.
    pub(super) fn draw_hops(&self, path: &[u32], drawing: &mut Drawing) {
        let (subject, columns) = (self.subject, self.columns);
        self.draw_title("hops along the list, until a hop would leave it", drawing);
        let nodes: Vec<RowIndex> =
            subject.measurement().scenario().live().map(|(node, _)| RowIndex::of(node)).collect();
        let stops: Vec<RowIndex> = path.iter().filter_map(|&place| nodes.get(place as usize).copied()).collect();
        let (top, floor) = (
            2.0 * f64::from(self.area.y + if self.area.height >= 9 { 3 } else { 2 }),
            2.0 * f64::from(self.area.bottom()) - 3.0,
        );
        let spot = |row: RowIndex| Spot::new(columns.centre(row), floor);
        let hop = |from: Spot, to: Spot| Path::hop(from, (floor - 2.0 - (to.x - from.x).abs() / 2.0).max(top), to);
        let Some((&first, &last)) = stops.first().zip(stops.last()) else { return };
        drawing.dot(spot(first), Mark::Disc, Style::new());
        for &[from, to] in stops.array_windows() {
            let is_new = to == last && self.former_owner() == Some(from);
            if is_new && subject.moment.arrival() < 1.0 {
                continue;
            }
            let path = hop(spot(from) + Spot::new(columns.pitch.min(4.0) / 4.0, -0.5), spot(to));
            drawing.reserve_along(&path);
            if is_new {
                drawing.write_near(
                    path.at(0.5) - Spot::new(0.0, 2.0),
                    8.0,
                    subject.palette.muted("this hop used to leave the list"),
                );
            }
            drawing.line(path, Pen::ARROW, if to == last { subject.ink(Some(to), true) } else { Style::new().into() });
        }
        // Where it would land is past the picture's edge, so it is only begun.
        let leaving = spot(last) + Spot::new(1.0, -0.5);
        let edge = f64::from(self.area.right()) - 1.0;
        let away = Spot::new((leaving.x + 8.0).min(edge), floor - 5.0);
        drawing.line(
            Path::from(leaving).curve_to(leaving + Spot::new(0.5, -2.5), away - Spot::new(1.5, -0.3), away),
            Pen::THIN.dashed(),
            subject.palette.theme.muted(),
        );
        drawing.write_near(Spot::new(away.x, floor + 2.0), 0.0, subject.palette.muted("next: off"));
    }
}
