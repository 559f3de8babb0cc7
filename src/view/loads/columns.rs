//! Which columns the list of loads has room for, and how wide each is.

use ratatui::text::Line;

use super::Loads;
use crate::{
    analysis::{Metric, Presence, Row},
    lesson::Pane,
    scenario::{Decimal, printable},
    view::{
        bar::{self, Ruler},
        painter::Palette,
        text::{self, pad_left},
    },
    wording::{
        self,
        numbers::{change, grouped},
    },
};

/// The width of each column; 0 for one that is left out.
pub struct Columns {
    /// Of them all.
    pub width: usize,
    pub tag: usize,
    pub name: usize,
    pub weight: usize,
    pub bar: usize,
    /// For the fair share and the cap.
    pub marks: usize,
    pub count: usize,
    pub bytes: usize,
    pub fullness: usize,
    pub change: usize,
    /// The load at the end of the bar column.
    pub scale: f64,
}

impl Columns {
    /// All that comes before the bars.
    pub fn lead(&self) -> usize {
        self.tag + self.name + self.weight + 1
    }
}

impl Loads<'_> {
    /// The bars' scale, for other panels to share, if the bars are on screen and count what flows do.
    pub fn ruler(&self, columns: &Columns) -> Option<Ruler> {
        (self.focus.shows(Pane::Load) && self.measurement().counts_copies(self.metric())).then(|| Ruler {
            start: columns.lead(),
            width: columns.bar,
            full: columns.scale,
        })
    }

    /// For where the counts have given way, so that a row keeps to one unit.
    pub(super) fn change_in_bytes(&self, row: &Row) -> String {
        let [before, now] = [row.before, row.now].map(|load| self.metric().of(load));
        match wording::size(self.measurement(), now.abs_diff(before)).filter(|_| now != before) {
            Some(bytes) => format!("{}{bytes}", if now > before { '+' } else { '-' }),
            None => change(before, now),
        }
    }

    pub fn columns(&self, palette: Palette, width: usize) -> Columns {
        let (measurement, metric) = (self.measurement(), self.metric());
        let rows = &measurement.rows;
        let most = |amount: &dyn Fn(&Row) -> u64| rows.iter().map(amount).max().unwrap_or(0);
        let largest = most(&|row| metric.of(row.now).max(metric.of(row.before)).max(self.fair(row).ceil() as u64));
        // A cap far beyond every load would squash the bars for nothing.
        let scale = largest.max(most(&|row| self.cap(row).filter(|&cap| cap <= 3 * largest).unwrap_or(0))).max(1);
        // A cascade piles all load on a few nodes, beside which the breaking point would shrink out of sight.
        let breaking_points = self.shows_breaking_point().then(|| most(&|row| self.cap(row).unwrap_or(0)));
        let scale = breaking_points.map_or(scale, |point| most(&|row| metric.of(row.before)).max(2 * point).max(1));
        let swing = most(&|row| metric.of(row.now).abs_diff(metric.of(row.before)));
        let has_absent = rows.iter().any(|row| row.presence != Presence::Live);
        let mut weights: Vec<Decimal> = measurement.nodes().map(|(node, _)| node.weight).collect();
        weights.dedup();
        let longest_name = text::widest(rows.iter().map(|row| printable(row.name.as_str())));
        let mut columns = Columns {
            width,
            tag: palette.badges.longest_tag() + 1,
            name: longest_name.max(if measurement.unplaced() > 0 { 8 } else { 0 }),
            weight: text::widest(weights.iter().map(ToString::to_string)).max(if has_absent { 4 } else { 1 }).min(7)
                + 1,
            bar: 0,
            marks: 1 + usize::from(rows.iter().any(|row| self.cap(row).is_some_and(|cap| cap <= scale))),
            count: grouped(largest.max(measurement.unplaced())).len().max(3) + 1,
            bytes: if measurement.scenario().data_size.is_some() && metric != Metric::Requests {
                text::widest(rows.iter().filter_map(|row| wording::size(measurement, metric.of(row.now)))) + 1
            } else {
                0
            },
            fullness: 7,
            change: if measurement.movement.is_some() {
                (grouped(swing).len() + 2).max(if width < 44 { 4 } else { 7 })
            } else {
                0
            },
            scale: scale as f64 * 1.001,
        };
        let taken =
            |it: &Columns| it.tag + it.name + it.weight + 1 + it.marks + it.count + it.bytes + it.fullness + it.change;
        // Columns give way in order of how little they tell, and the names last.
        let leaves = |columns: &Columns, bar: usize| taken(columns) + bar <= width;
        if !leaves(&columns, 20) {
            columns.fullness = 0;
        }
        if !leaves(&columns, 11) && columns.bytes > 0 {
            columns.count = 0;
            if columns.change > 0 {
                columns.change = text::widest(rows.iter().map(|row| self.change_in_bytes(row))).max(6) + 1;
            }
        }
        if !leaves(&columns, 11) && !has_absent && weights.iter().all(|&weight| weight == Decimal::ONE) {
            columns.weight = 0;
        }
        let names_fit_untagged = taken(&columns) - columns.tag + 8 <= width;
        let names_hold_tags = || rows.iter().all(|row| row.name.as_str().contains(palette.tag(&row.name)));
        if !leaves(&columns, 11) && names_fit_untagged && names_hold_tags() {
            columns.tag = 0;
        }
        columns.name -= (taken(&columns) + 6).saturating_sub(width).min(columns.name.saturating_sub(9));
        let bar = width.saturating_sub(taken(&columns));
        let fair = rows.iter().map(|row| self.fair(row)).find(|&fair| fair > 0.0);
        Columns {
            bar,
            scale: fair.map_or(columns.scale, |fair| bar::scale_for_mark(columns.scale, fair, bar)),
            ..columns
        }
    }

    pub(super) fn column_names(&self, palette: Palette, columns: &Columns) -> Line<'static> {
        let named = |name: &str, width: usize| if width == 0 { String::new() } else { pad_left(name, width) };
        let lead = columns.tag + columns.name + columns.weight;
        let weight = pad_left(if columns.weight > 0 { "weight" } else { "" }, lead);
        let rest = (lead + 1 + columns.bar + columns.marks + columns.count).saturating_sub(weight.len());
        let headings = [
            weight,
            pad_left(if columns.count > 0 { wording::noun(self.metric()) } else { "" }, rest),
            named("data", columns.bytes),
            named("÷ fair", columns.fullness),
            named(if columns.change < 7 { "+/-" } else { "change" }, columns.change),
        ];
        palette.muted(headings.concat()).into()
    }
}
