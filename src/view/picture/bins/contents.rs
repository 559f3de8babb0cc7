//! What is in the bins: what stayed, and on top of it what arrived, in the colour of the node that it left.

use ratatui::{layout::Rect, text::Span};

use super::{
    bars,
    columns::Columns,
    packing::{Item, Slot, dots_of, marks_losses, most_held, named_keys},
};
use crate::{
    analysis::RowIndex,
    drawing::{Drawing, Ink, Mark, Path, Spot},
    view::{picture::subject::Subject, text},
    wording,
};

/// Gives the height on screen of the top of each row's pile.
pub fn draw(subject: &Subject, columns: &Columns, legend: Rect, drawing: &mut Drawing) -> Vec<f64> {
    let mut tops = vec![columns.top(); subject.order.len()];
    let named = subject.names_keys().then(|| named_keys(subject)).filter(|packer| {
        !subject.measurement().has_copies() && columns.pitch >= 6.0 && packer.fullest() <= columns.area.height.into()
    });
    let scale = match named {
        _ if columns.pitch < 2.0 => Some(bars::draw_narrow(subject, columns, drawing)),
        _ if columns.has_zones() => Some(bars::draw_wide(subject, columns, &mut tops, drawing)),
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
    let (theme, has_dots) = (subject.palette.theme, columns.pitch >= 2.0 && !columns.has_zones());
    let marks: &[&str] = match () {
        () if marks_losses(subject) && has_dots => &["× lost, ○ no data"],
        () if !subject.shows_change() => &[],
        () if !has_dots => {
            &[if theme.can_dim() || !columns.has_zones() { "bright: arrived" } else { "dotted: stayed" }]
        }
        () if theme.is_plain() => &["a tag: came from that node"],
        () if theme.can_dim() => &["bright: arrived", "coloured by giver"],
        () if legend.width < 56 => &["● arrived, by giver"],
        () => &["large: arrived", "coloured by giver"],
    };
    // Where both do not fit, the marks need their words more than the scale does.
    let mut parts: Vec<String> = marks.iter().map(ToString::to_string).collect();
    parts.splice(parts.len().min(1)..parts.len().min(1), scale);
    let words = text::ever_shorter(&parts).into_iter().find(|words| text::width(words) <= legend.width.into());
    let middle = Spot::corner(legend.x, legend.y) + Spot::new(f64::from(legend.width) / 2.0, 1.0);
    drawing.write_centred(middle, subject.palette.muted(words.unwrap_or_default()));
    tops
}

/// Gives the words for its scale.
fn draw_dots(subject: &Subject, columns: &Columns, tops: &mut Vec<f64>, drawing: &mut Drawing) -> String {
    let across = (columns.width() as usize / 2).max(1);
    // One spare, as the parts of a bin are rounded.
    let capacity = (across * usize::from(columns.area.height)).saturating_sub(1).max(1) as u64;
    let round_numbers =
        (0..).flat_map(|power| [10, 12, 15, 20, 25, 30, 40, 50, 60, 80].map(|tenths| tenths * 10_u64.pow(power) / 10));
    let unit = round_numbers.into_iter().find(|unit| unit * capacity >= most_held(subject)).unwrap_or(1);
    // No wider than it takes for the fullest pile to reach up to the worked key.
    let across =
        across
            .min((most_held(subject) / unit + 1).div_ceil(u64::from(columns.area.height).saturating_sub(1).max(1))
                as usize);
    let mut packer = dots_of(subject, unit);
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
    format!("a dot is {}", wording::copies(subject.measurement(), unit))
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
        drawing.dot(at, mark, ink);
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
