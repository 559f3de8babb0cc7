//! A bin of keys for each node, under one worked key. It is the picture where there is no ring, and that of zones.

mod bars;
mod columns;
mod contents;
mod copies;
mod hops;
mod packing;
mod scores;
mod table;

use ratatui::{
    layout::{Constraint, Layout, Rect},
    text::Span,
};

use self::columns::Columns;
use super::subject::Subject;
use crate::{
    analysis::{Lookup, RowIndex},
    drawing::{Drawing, Spot},
    strategy::LookupStep,
    view::{painter::Targets, text, theme::BOLD},
};

/// Whether keys have copies in several zones, and there is room for a box round each.
pub fn shows_zones(subject: &Subject, area: Rect) -> bool {
    let (measurement, zones) = (subject.measurement(), subject.measurement().scenario().failure_domains().len());
    measurement.has_copies() && zones > 1 && 2 * measurement.rows.len() + 2 * zones <= area.width.into()
}

pub fn draw(subject: &Subject, drawing: &mut Drawing, targets: &mut Targets) {
    let (area, has_zones) = (drawing.area, shows_zones(subject, drawing.area));
    if subject.order.is_empty() || area.height < 6 {
        return;
    }
    let first_step = subject.worked_key().and_then(|(_, lookup)| lookup.steps.first());
    let is_table = matches!(first_step, Some(LookupStep::Divide { .. } | LookupStep::ReadTable { .. }));
    let worked_rows = if subject.worked_key().is_some() && area.height >= 13 {
        (area.height * 2 / 5).min(if is_table { 9 } else { 14 })
    } else {
        0
    };
    // The names of a few keys say more than an example that nobody asked for.
    let fullest = packing::most_held(subject);
    let hides_names =
        subject.names_keys() && subject.followed.is_none() && fullest + u64::from(worked_rows) + 4 > area.height.into();
    let worked_rows = if hides_names { 0 } else { worked_rows };
    let has_numbers = matches!(first_step, Some(LookupStep::Divide { .. } | LookupStep::Jump { .. }));
    let label_rows = if has_zones {
        3 + u16::from(Columns::new(subject, area, true).pitch < 3.0)
    } else {
        2 + u16::from(area.height >= 12 && has_numbers)
    };
    let [_, worked, bins, labels, legend] = Layout::vertical([
        Constraint::Length(u16::from(area.height >= 24)),
        Constraint::Length(worked_rows),
        Constraint::Fill(1),
        Constraint::Length(label_rows),
        Constraint::Length(1),
    ])
    .areas(area);
    let columns = Columns::new(subject, bins, has_zones);
    columns.draw_labels(subject, labels, drawing, targets);
    let tops = contents::draw(subject, &columns, legend, drawing);
    let Some((name, lookup)) = subject.worked_key().filter(|_| worked_rows > 0) else { return };
    let key = WorkedKey { subject, columns: &columns, tops, name, lookup, area: worked };
    match first_step {
        Some(&(LookupStep::Divide { nodes: size, remainder: entry } | LookupStep::ReadTable { size, entry })) => {
            key.draw_table(size, entry, drawing);
        }
        Some(LookupStep::NoNode) => {}
        Some(LookupStep::Score { ranked }) => key.draw_scores(ranked, drawing),
        Some(LookupStep::Jump { path, .. }) => key.draw_hops(path, drawing),
        _ => key.draw_copies(drawing),
    }
}

/// One key's lookup, to be drawn above the bins.
struct WorkedKey<'a> {
    subject: &'a Subject<'a>,
    columns: &'a Columns,
    /// Of each row's pile.
    tops: Vec<f64>,
    name: &'a str,
    lookup: &'a Lookup,
    area: Rect,
}

impl WorkedKey<'_> {
    /// Names the key in the first row, with `words` on what is drawn.
    fn draw_title(&self, words: &str, drawing: &mut Drawing) {
        let name = text::shorten(self.name, 20);
        let room = usize::from(self.area.width).saturating_sub(text::width(&name));
        let first_clause = words.split([',', ';']).next().unwrap_or(words);
        let words = if text::width(words) + 2 <= room { words } else { first_clause };
        let words = self.subject.palette.muted(text::clip(&format!("  {words}"), room));
        drawing.write(self.area.as_position(), vec![Span::styled(name, BOLD), words]);
    }

    /// Where an arrow into a node's bin ends.
    fn mouth(&self, row: RowIndex) -> Spot {
        // A cell that has the arrow's head cannot also have the top of a bar.
        let top = self.tops[row.get()];
        Spot::new(
            self.columns.centre(row),
            if self.subject.is_fine() { top - 1.5 } else { (top / 2.0).floor() * 2.0 - 1.0 },
        )
    }

    /// Who had the key before the edit, if that is not who has it now.
    fn former_owner(&self) -> Option<RowIndex> {
        self.subject.measurement().owner_before(self.lookup.position).filter(|&was| Some(was) != self.owner())
    }

    fn owner(&self) -> Option<RowIndex> {
        self.lookup.holders.first().map(|&owner| RowIndex::of(owner))
    }
}
