//! Bins as bars: where they are too narrow for dots, or stand in the boxes of zones.

use super::{
    columns::Columns,
    packing::{keys_placed, most_held},
};
use crate::{
    analysis::RowIndex,
    drawing::{Drawing, Ink, Mark, Path, Spot},
    view::picture::subject::{Handover, Subject},
    wording::{self, numbers::counted},
};

/// Where bins are too narrow for dots, each is a column. Gives the words for its scale.
pub fn draw_narrow(subject: &Subject, columns: &Columns, drawing: &mut Drawing) -> String {
    let (rows, arrivals, travel) =
        (&subject.measurement().rows, subject.measurement().arrivals(), subject.moment.travel());
    let together = ((if subject.is_fine() { 0.25 } else { 0.5 }) / columns.pitch).ceil() as usize;
    let (most, placed) = (most_held(subject), keys_placed(subject));
    let level = |copies: f64| columns.floor() - copies / most as f64 * (columns.floor() - columns.top());
    for group in subject.order.chunks(together) {
        let mean =
            |of: &dyn Fn(RowIndex) -> u64| group.iter().map(|&row| of(row)).sum::<u64>() as f64 / group.len() as f64;
        let (arrived, before) = (mean(&|row| arrivals[row.get()]), mean(&|row| rows[row].before.copies));
        let stayed = before * (1.0 - travel)
            + (mean(&|row| placed.as_ref().map_or(rows[row].now.copies, |placed| placed[row.get()])) - arrived)
                * travel;
        let (left, right) = (columns.left(group[0]), columns.left(group[0]) + columns.pitch * group.len() as f64);
        let block = |from: f64, to: f64| Path::rectangle(Spot::new(left, level(from)), Spot::new(right, level(to)));
        let selected = subject.selected.filter(|selected| group.contains(selected) && !subject.shows_change());
        drawing.fill(block(0.0, stayed), selected.map_or(subject.palette.grey(), |row| subject.ink(Some(row), true)));
        drawing.fill(block(stayed, stayed + arrived * travel), Ink::default());
    }
    let column =
        if together > 1 { format!("the mean of {}", counted(together as u64, "node")) } else { "a node".into() };
    format!("a column is {column}; full height is {}", wording::copies(subject.measurement(), most))
}

/// How many beads stand for the largest flow while it travels.
const MOST_BEADS: u64 = 6;

/// A bar for each node, with what arrived on top of what stayed. Sets `tops`, and gives the words for its scale.
pub fn draw_wide(subject: &Subject, columns: &Columns, tops: &mut [f64], drawing: &mut Drawing) -> String {
    let (measurement, travel, most) = (subject.measurement(), subject.moment.travel(), most_held(subject));
    // The arrows into the bins end in the room above the fullest.
    let level = |copies: f64| columns.floor() - copies / most as f64 * (columns.floor() - columns.top() - 2.5);
    let (arrivals, margin) = (measurement.arrivals(), (columns.width() / 6.0).floor());
    let holders = subject.worked_key().map_or(&[][..], |(_, lookup)| &lookup.holders);
    for (index, row) in measurement.rows.indices().zip(measurement.rows.iter()) {
        let (left, right) = (columns.left(index) + margin, columns.left(index) + columns.width() - margin);
        let block = |from: f64, to: f64| Path::rectangle(Spot::new(left, level(from)), Spot::new(right, level(to)));
        if subject.is_down(index) && subject.moment.played > 0.0 {
            drawing.fill(block(0.0, row.before.copies.max(row.now.copies) as f64), subject.palette.grey());
            continue;
        }
        let arrived = arrivals[index.get()] as f64;
        let stayed = row.before.copies as f64 * (1.0 - travel) + (row.now.copies as f64 - arrived) * travel;
        let is_holder = holders.iter().any(|&holder| RowIndex::of(holder) == index);
        let ink = subject.ink(Some(index), (is_holder || holders.is_empty()) && !subject.shows_change());
        drawing.fill(block(0.0, stayed), ink);
        let arrivals_ink = if subject.shows_change() { subject.ink(Some(index), true) } else { ink };
        drawing.fill(block(stayed, stayed + arrived * travel), arrivals_ink);
        tops[index.get()] = level(stayed + arrived * travel);
    }
    draw_beads(subject, columns, tops, drawing);
    format!("the tallest is {}", wording::copies(measurement, most))
}

/// Copies on their way from bar to bar. A failed node sends none.
fn draw_beads(subject: &Subject, columns: &Columns, tops: &[f64], drawing: &mut Drawing) {
    let largest = subject.flows().first().map_or(1, |flow| flow.copies());
    let top_of = |row: RowIndex| Spot::new(columns.centre(row), tops[row.get()] - 1.0);
    for handover in Handover::all_in(subject.flows()).filter(|it| !subject.is_down(it.giver)).take(24) {
        let beads = (MOST_BEADS * handover.copies).div_ceil(largest) as usize;
        let path = Path::hop(top_of(handover.giver), columns.top() - 3.0, top_of(handover.taker));
        for flown in (0..beads).map(|rank| subject.moment.flown(rank, beads)).filter(|&it| 0.0 < it && it < 1.0) {
            drawing.dot(path.at(flown), Mark::Bead, subject.ink(Some(handover.giver), true));
        }
    }
}
