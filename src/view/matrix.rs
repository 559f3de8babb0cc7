//! Who gave how much to whom, as a heat matrix. Where nodes outnumber cells, neighbours share one.

use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use super::{
    painter::{Painter, Palette},
    text::{self, pad_left, pad_right},
    theme::BOLD,
};
use crate::{
    analysis::{Flow, Measurement, Movement, RowIndex, part},
    wording::{self, numbers::grouped},
};

/// The nodes along one side, in groups of equal size. `None` is unplaced.
struct Side {
    ends: Vec<Option<RowIndex>>,
    per_group: usize,
}

impl Side {
    /// All nodes if `room` allows, else those at this `end` of some flow, in as many groups as it takes.
    fn new(measurement: &Measurement, flows: &[Flow], end: fn(Flow) -> Option<RowIndex>, room: usize) -> Self {
        let count = measurement.rows.len();
        let mut is_active = vec![false; count + 1];
        for &flow in flows {
            is_active[end(flow).map_or(count, RowIndex::get)] = true;
        }
        let shows_all = count + usize::from(is_active[count]) <= room;
        let ends = (0..=count).filter(|&row| is_active[row] || (shows_all && row < count));
        let ends: Vec<_> = ends.map(|row| (row < count).then_some(RowIndex::new(row))).collect();
        Self { per_group: ends.len().div_ceil(room.max(1)).max(1), ends }
    }

    fn groups(&self) -> std::slice::Chunks<'_, Option<RowIndex>> {
        self.ends.chunks(self.per_group)
    }

    /// Each row's group, and last that of unplaced.
    fn group_of(&self, count: usize) -> Vec<usize> {
        let mut groups = vec![0; count + 1];
        self.ends
            .iter()
            .enumerate()
            .for_each(|(place, end)| groups[end.map_or(count, RowIndex::get)] = place / self.per_group);
        groups
    }
}

pub fn draw(painter: &mut Painter, area: Rect, measurement: &Measurement, movement: &Movement) {
    let (palette, count, flows) = (painter.palette, measurement.rows.len(), &movement.flows[..]);
    let tag = |end: Option<RowIndex>| end.map_or("none", |row| palette.tag(&measurement.rows[row].name));
    let givers = Side::new(measurement, flows, Flow::from, usize::from(area.height).saturating_sub(3));
    let giver_name = |group: &[Option<RowIndex>]| match group {
        [only] => wording::giver(measurement, *only),
        _ => format!("{}…{}", tag(group[0]), tag(group[group.len() - 1])),
    };
    let number_width = grouped(movement.moved).len().max(4) + 1;
    let name_width = text::widest(givers.groups().map(giver_name)).clamp(9, (usize::from(area.width) / 4).max(9));
    let room = usize::from(area.width).saturating_sub(name_width + 1 + number_width + 1);
    let numbered = Side::new(measurement, flows, Flow::to, room / number_width);
    let has_numbers = numbered.per_group == 1;
    let takers = if has_numbers { numbered } else { Side::new(measurement, flows, Flow::to, room) };
    let (rows, columns) = (givers.groups().len(), takers.groups().len());
    let width = (room / columns.max(1)).clamp(1, number_width.max(10));
    let height = (usize::from(area.height).saturating_sub(3) / rows.max(1)).clamp(1, if width >= 8 { 3 } else { 1 });

    let (row_of, column_of) = (givers.group_of(count), takers.group_of(count));
    let mut cells = vec![vec![0u64; columns]; rows];
    for flow in flows {
        cells[row_of[flow.from().map_or(count, RowIndex::get)]][column_of[flow.to().map_or(count, RowIndex::get)]] +=
            flow.copies();
    }
    let hottest = cells.iter().flatten().copied().max().unwrap_or(0);
    let style_of = |group: &[Option<RowIndex>]| {
        if let [only] = group { palette.row_hue(measurement, *only).full } else { palette.theme.muted() }
    };
    let figure = |keys: u64| pad_left(&format!("{} ", if keys == 0 { "·".into() } else { grouped(keys) }), width);

    let mut heading =
        vec![palette.muted(pad_right("from ↓ to →", name_width + 1).chars().take(name_width + 1).collect::<String>())];
    let every = (text::widest(takers.ends.iter().map(|&end| tag(end))) + 1).div_ceil(width);
    for (column, group) in takers.groups().enumerate().step_by(every) {
        let cells = width * every.min(columns - column);
        let name = Some(wording::holder(measurement, group[0])).filter(|name| has_numbers && text::width(name) < width);
        let label = name.unwrap_or_else(|| tag(group[0]).into());
        let label = if has_numbers {
            pad_left(&format!("{label} "), cells)
        } else {
            pad_right(if label.len() <= cells { &label } else { "" }, cells)
        };
        heading.push(Span::styled(label, style_of(group)));
    }
    heading.push(palette.muted(pad_left("gave", number_width)));
    let mut lines = vec![Line::from(heading)];
    for (group, cells) in givers.groups().zip(&cells) {
        for part_row in 0..height {
            let is_middle = part_row == (height - 1) / 2;
            let name = if is_middle { palette.shorten(&giver_name(group), name_width) } else { String::new() };
            let mut spans = vec![Span::styled(pad_right(&name, name_width + 1), style_of(group))];
            spans.extend(cells.iter().map(|&keys| {
                let label = (has_numbers && is_middle).then(|| figure(keys));
                heat_cell(palette, part(keys, hottest), label, width)
            }));
            spans.extend(is_middle.then(|| Span::styled(pad_left(&grouped(cells.iter().sum()), number_width), BOLD)));
            lines.push(spans.into());
        }
    }
    if has_numbers {
        let totals = (0..columns).map(|column| Span::styled(figure(cells.iter().map(|row| row[column]).sum()), BOLD));
        lines.push(std::iter::once(palette.muted(pad_right("took", name_width + 1))).chain(totals).collect());
    }
    let scale = (1..=4).map(|step| heat_cell(palette, f64::from(step) / 4.0, None, 2));
    let grouping = match (givers.per_group, takers.per_group) {
        (1, 1) => String::new(),
        (down, across) => format!(" · {down} × {across} nodes a cell"),
    };
    let legend = palette.muted(format!(" up to {}{grouping}", grouped(hottest)));
    lines.extend((!has_numbers || givers.per_group > 1).then(|| scale.chain([legend]).collect()));
    painter.lines(area, lines);
}

fn heat_cell(palette: Palette, heat: f64, label: Option<String>, width: usize) -> Span<'static> {
    match label {
        Some(label) if heat == 0.0 => Span::styled(label, palette.theme.faint()),
        None if heat == 0.0 => " ".repeat(width).into(),
        label if palette.theme.has_shades() && !palette.theme.is_ascii => {
            Span::styled(label.unwrap_or(" ".repeat(width)), palette.theme.heat(heat))
        }
        Some(label) => Span::styled(label, if heat > 0.55 { BOLD.reversed() } else { BOLD }),
        None => Span::styled(
            ["░", "▒", "▓", "█"][((heat * 4.0).ceil() as usize).clamp(1, 4) - 1].repeat(width),
            palette.theme.accent().full,
        ),
    }
}
