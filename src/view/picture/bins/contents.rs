//! What is in the bins: what stayed, and on top of it what arrived, in the colour of the node that it left.

use ratatui::{layout::Rect, text::Span};

use super::columns::Columns;
use crate::{
    analysis::{RowIndex, SampledKey},
    drawing::{Drawing, Ink, Mark, Path, Spot},
    view::{picture::subject::Subject, text},
    wording::{self, numbers::counted},
};

/// One dot or name, and the places in the bins between which it moves.
struct Item<'a> {
    key: Option<&'a SampledKey>,
    from: Option<Slot>,
    to: Option<Slot>,
    is_lost: bool,
}

/// A bin, and a place in it counted from the floor.
type Slot = (RowIndex, usize);

impl Item<'_> {
    fn moves(&self) -> bool {
        self.from.map(|(row, _)| row) != self.to.map(|(row, _)| row)
    }
}

/// Hands out the places in the bins, before the edit and after it.
struct Packer<'a> {
    filled: Vec<[usize; 2]>,
    items: Vec<Item<'a>>,
}

impl<'a> Packer<'a> {
    fn new(subject: &Subject) -> Self {
        Self { filled: vec![[0; 2]; subject.order.len()], items: Vec::new() }
    }

    fn add(&mut self, key: Option<&'a SampledKey>, ends: [Option<RowIndex>; 2], is_lost: bool) {
        let [from, to] = [0, 1].map(|side| {
            let filled = &mut self.filled[ends[side]?.get()][side];
            *filled += 1;
            Some((ends[side]?, *filled - 1))
        });
        self.items.push(Item { key, from, to, is_lost });
    }

    /// With `across` items side by side in a bin.
    fn tops(&self, across: usize, columns: &Columns) -> Vec<f64> {
        self.filled.iter().map(|&[_, after]| columns.floor() - 2.0 * after.div_ceil(across) as f64).collect()
    }

    fn fullest(&self) -> usize {
        self.filled.iter().flatten().copied().max().unwrap_or(0)
    }
}

/// Gives the height on screen of the top of each row's pile.
pub fn draw(subject: &Subject, columns: &Columns, legend: Rect, drawing: &mut Drawing) -> Vec<f64> {
    let mut tops = vec![columns.top(); subject.order.len()];
    let named = subject.names_keys().then(|| named_keys(subject)).filter(|packer| {
        !subject.measurement().has_copies() && columns.pitch >= 6.0 && packer.fullest() <= columns.area.height.into()
    });
    let scale = match named {
        _ if columns.pitch < 2.0 => Some(draw_stacks(subject, columns, drawing)),
        Some(packer) => {
            tops = packer.tops(1, columns);
            draw_items(
                subject,
                &packer.items,
                |(row, place)| Spot::new(columns.left(row) + 0.5, columns.floor() - 1.0 - 2.0 * place as f64),
                columns,
                drawing,
            );
            None
        }
        None => Some(draw_dots(subject, columns, &mut tops, drawing)),
    };
    let mut parts: Vec<String> = scale.into_iter().collect();
    if marks_losses(subject) && columns.pitch >= 2.0 {
        parts.push("× lost, ○ served without its data".into());
    } else if subject.shows_change() && columns.pitch >= 2.0 && subject.palette.theme.is_plain() {
        parts.push("a tag: came from that node".into());
    } else if subject.shows_change() {
        parts.push(
            if subject.palette.theme.can_dim() || columns.pitch < 2.0 { "bright: arrived" } else { "large: arrived" }
                .into(),
        );
        if columns.pitch >= 2.0 {
            parts.push("coloured by giver".into());
        }
    }
    let words = text::ever_shorter(&parts).into_iter().find(|words| text::width(words) <= legend.width.into());
    let middle = Spot::corner(legend.x, legend.y) + Spot::new(f64::from(legend.width) / 2.0, 1.0);
    drawing.write_centred(middle, subject.palette.muted(words.unwrap_or_default()));
    tops
}

fn named_keys<'a>(subject: &Subject<'a>) -> Packer<'a> {
    let mut keys: Vec<&SampledKey> =
        subject.outcome.sample.iter().filter(|key| subject.moment.has_placed(key)).collect();
    keys.sort_by_key(|key| key.first_move.is_some());
    let mut packer = Packer::new(subject);
    for key in keys {
        let from = if key.first_move.is_some() { key.previous_owner } else { key.owner };
        packer.add(Some(key), [from, key.owner], key.is_lost);
    }
    packer
}

/// With one copy a key, what a failed node held is what is lost. With more, a bin cannot tell which of its copies are.
fn marks_losses(subject: &Subject) -> bool {
    let measurement = subject.measurement();
    !measurement.has_copies() && measurement.movement.as_ref().is_some_and(|movement| movement.lost > 0)
}

/// While keys are placed one at a time, how many each row has so far.
fn keys_placed(subject: &Subject) -> Option<Vec<u64>> {
    let mut counts = vec![0; subject.order.len()];
    for owner in subject.outcome.sample.iter().take(subject.moment.keys_placed?).filter_map(|key| key.owner) {
        counts[owner.get()] += 1;
    }
    Some(counts)
}

fn most_held(subject: &Subject) -> u64 {
    subject.measurement().rows.iter().map(|row| row.now.copies.max(row.before.copies)).max().unwrap_or(0).max(1)
}

/// Gives the words for its scale.
fn draw_dots(subject: &Subject, columns: &Columns, tops: &mut Vec<f64>, drawing: &mut Drawing) -> String {
    let measurement = subject.measurement();
    let across = (columns.width() as usize / 2).max(1);
    // One spare, as the parts of a bin are rounded.
    let capacity = (across * usize::from(columns.area.height)).saturating_sub(1).max(1) as u64;
    let round_numbers =
        (0..).flat_map(|power| [10, 12, 15, 20, 25, 30, 40, 50, 60, 80].map(|tenths| tenths * 10_u64.pow(power) / 10));
    let unit = round_numbers.into_iter().find(|unit| unit * capacity >= most_held(subject)).unwrap_or(1);
    let dots = |copies: u64| (copies + unit / 2) / unit;

    let (mut packer, arrivals) = (Packer::new(subject), subject.measurement().arrivals());
    let has_loss = marks_losses(subject);
    let (mut held, placed) = (vec![0; arrivals.len()], keys_placed(subject));
    for row in measurement.rows.indices() {
        let now = placed.as_ref().map(|placed| placed[row.get()]);
        held[row.get()] = now.unwrap_or(measurement.rows[row].now.copies.saturating_sub(arrivals[row.get()]));
        (0..dots(held[row.get()])).for_each(|_| packer.add(None, [Some(row); 2], has_loss && subject.is_down(row)));
    }
    let mut flows = subject.flows().to_vec();
    flows.sort_by_key(|flow| (flow.from(), flow.to()));
    for flow in flows {
        // Rounded as a running total, so that a bin's height is right however many small flows it has.
        let count = flow.to().map_or(dots(flow.copies()), |taker| {
            let before = dots(held[taker.get()]);
            held[taker.get()] += flow.copies();
            dots(held[taker.get()]) - before
        });
        let is_lost = has_loss && flow.from().is_some_and(|giver| subject.is_down(giver));
        (0..count).for_each(|_| packer.add(None, [flow.from(), flow.to()], is_lost));
    }
    // What was dropped, or went down with the last node, is in no flow.
    let mut given = vec![0; arrivals.len()];
    subject
        .flows()
        .iter()
        .filter_map(|flow| Some((flow.from()?, flow.copies())))
        .for_each(|(giver, copies)| given[giver.get()] += copies);
    for (row, node) in
        measurement.rows.indices().zip(measurement.rows.iter()).filter(|_| measurement.movement.is_some())
    {
        let gone = (node.before.copies + arrivals[row.get()]).saturating_sub(node.now.copies + given[row.get()]);
        (0..dots(gone)).for_each(|_| packer.add(None, [Some(row), None], has_loss && subject.is_down(row)));
    }
    // Step by step, each dot must be the very key of which the caption tells.
    if subject.moment.is_key_by_key && unit == 1 {
        packer = named_keys(subject);
        packer.items.iter_mut().for_each(|item| item.key = None);
    }
    *tops = packer.tops(across, columns);
    let margin = ((columns.width() - (2 * across - 1) as f64) / 2.0).floor();
    let spot = |(row, place): Slot| {
        let (column, level) = ((place % across) as f64, (place / across) as f64);
        Spot::new(columns.left(row) + margin + 0.5 + 2.0 * column, columns.floor() - 1.0 - 2.0 * level)
    };
    draw_items(subject, &packer.items, spot, columns, drawing);
    format!("a dot is {}", wording::copies(measurement, unit))
}

fn draw_items(
    subject: &Subject,
    items: &[Item],
    spot: impl Fn(Slot) -> Spot,
    columns: &Columns,
    drawing: &mut Drawing,
) {
    let (moving, mut rank) = (items.iter().filter(|item| item.moves()).count(), 0);
    let holders: Option<Vec<RowIndex>> = subject
        .followed
        .as_ref()
        .filter(|_| subject.moment.keys_placed.is_none())
        .map(|(_, lookup)| lookup.holders.iter().map(|&it| RowIndex::of(it)).collect());
    let mut put = |item: &Item, at: Spot, mark: Mark, ink: Ink| {
        let Some(key) = item.key else { return drawing.dot(at, mark, ink) };
        drawing.dot(at, mark, Ink { is_light: false, ..ink });
        let style = if ink.is_light || !item.moves() { subject.palette.theme.muted() } else { ink.style.bold() };
        let style = if subject.shows_change() { style } else { ink.style };
        let name = text::shorten(&key.name, columns.width() as usize - 2);
        drawing.write((at + Spot::new(2.0, 0.0)).cell(), Span::styled(name, style));
    };
    // Those that move come last, so that they fly over the rest.
    for item in items {
        let flown = if item.moves() { subject.moment.flown(rank, moving) } else { 1.0 };
        rank += usize::from(item.moves());
        let [giver, taker] = [item.from, item.to].map(|slot| slot.map(|(row, _)| row));
        let ink = match &holders {
            Some(holders) => subject.ink(taker, taker.is_some_and(|taker| holders.contains(&taker))),
            None if subject.shows_change() || flown < 1.0 => subject.ink(giver.or(taker), item.moves()),
            None => subject.ink(taker, true),
        };
        match (item.from, item.to) {
            // Lost keys stay where they were. Their new owner gets only the requests.
            (Some(from), to) if item.is_lost && subject.moment.played > 0.0 => {
                put(item, spot(from), Mark::Cross, subject.palette.theme.alarm().into());
                if let Some(to) = to.filter(|_| flown >= 1.0 && item.moves()) {
                    put(item, spot(to), Mark::Hollow, subject.ink(taker, true));
                }
            }
            (_, Some(to)) if flown >= 1.0 => {
                // A failed node sends nothing: its copies are made again from the others.
                let is_remade = item.moves() && giver.is_some_and(|giver| subject.is_down(giver));
                put(
                    item,
                    spot(to),
                    Mark::Disc,
                    if is_remade && holders.is_none() { subject.ink(taker, true) } else { ink },
                );
                if let Some(from) = item.from.filter(|_| is_remade) {
                    put(item, spot(from), Mark::Disc, subject.palette.grey());
                }
            }
            (Some(from), Some(to)) if flown > 0.0 && !subject.is_down(from.0) => {
                let (from, to) = (spot(from), spot(to));
                let top = (from.y.min(to.y) - 3.0 - (to.x - from.x).abs() / 8.0).max(columns.top() - 3.0);
                put(item, Path::hop(from, top, to).at(flown), Mark::Disc, ink);
            }
            (Some(from), _) if flown < 1.0 => put(item, spot(from), Mark::Disc, ink),
            _ => {}
        }
    }
}

/// Where bins are too narrow for dots, each is a column. Gives the words for its scale.
fn draw_stacks(subject: &Subject, columns: &Columns, drawing: &mut Drawing) -> String {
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
