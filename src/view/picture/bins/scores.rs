//! Each node's score for one key, above that node's bin.

use ratatui::text::Span;

use super::WorkedKey;
use crate::{
    analysis::RowIndex,
    drawing::{Drawing, Path, Spot},
    scenario::NodeIndex,
    view::theme::BOLD,
};

/// Of a larger cluster, only the highest scores are drawn.
const MOST_SCORES: usize = 200;

impl WorkedKey<'_> {
    /// `ranked` has the highest first.
    pub(super) fn draw_scores(&self, ranked: &[(NodeIndex, f64)], drawing: &mut Drawing) {
        let (subject, columns) = (self.subject, self.columns);
        let whose = if ranked.len() > MOST_SCORES {
            format!("its {MOST_SCORES} highest scores")
        } else {
            "gets a score from each node; the highest wins".into()
        };
        self.draw_title(&whose, drawing);
        let highest = ranked.first().map_or(1.0, |(_, score)| *score).max(1e-9);
        let (top, floor) = (2.0 * f64::from(self.area.y + 2), 2.0 * f64::from(self.area.bottom() - 1));
        let half = (columns.width() / 2.0).clamp(0.25, 2.5);
        for &(node, score) in ranked.iter().take(MOST_SCORES) {
            let (row, is_holder) = (RowIndex::of(node), self.lookup.holders.contains(&node));
            let growth = if subject.measurement().rows[row].was.is_none() { subject.moment.arrival() } else { 1.0 };
            let (x, y) = (columns.centre(row), floor - (floor - top) * (score / highest).max(0.0) * growth);
            let left = if columns.pitch >= 2.0 { (x - half).floor() } else { x - half };
            let ink = if is_holder || columns.pitch >= 2.0 {
                subject.ink(Some(row), is_holder)
            } else {
                subject.palette.grey()
            };
            drawing
                .fill(Path::rectangle(Spot::new(left, floor), Spot::new(left + 2.0 * half, y.min(floor - 0.25))), ink);
            let words = match Some(row) {
                row if row == self.owner() => Span::styled(format!("{score:.2} wins"), BOLD),
                row if row == self.former_owner() => {
                    format!("{score:.2}{}", if columns.pitch >= 10.0 { " had won" } else { "" }).into()
                }
                _ if columns.pitch >= 6.0 => subject.palette.muted(format!("{score:.2}")),
                _ => continue,
            };
            drawing.write_centred(Spot::new(x, y - 1.9), words);
        }
    }
}
