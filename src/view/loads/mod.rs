//! A bar for each node.

mod columns;

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

pub use self::columns::Columns;
use super::{
    bar::{Bar, BarLine},
    painter::{Painter, Palette},
    profile,
    text::{self, pad_left, pad_right},
    theme::BOLD,
};
use crate::{
    analysis::{Measurement, Metric, Outcome, Presence, Row, RowIndex, part},
    edit::Cascade,
    explorer::{
        focus::Focus,
        moment::{MOST_NAMED_KEYS, owner_at},
        playback::Playback,
        screen_map::Target,
    },
    scenario::Zone,
    wording::{
        self,
        numbers::{change, grouped, percent, times},
    },
};

pub struct Loads<'a> {
    pub outcome: &'a Outcome,
    pub focus: &'a Focus,
    pub playback: &'a Playback,
    /// The rows, as they are listed.
    pub order: &'a [RowIndex],
    pub selected: Option<RowIndex>,
    /// In a cascade, what a node can bear goes by its share from before it, and so the marks do.
    pub cascade: Option<&'a Cascade>,
}

/// One line of the list.
enum Item {
    Zone(Zone),
    Node(RowIndex),
    /// The names of a node's keys, or of the unplaced ones.
    Keys(Option<RowIndex>),
    Unplaced,
}

/// The heading, the column names and the legend.
const FRAME: u16 = 3;

impl Loads<'_> {
    fn measurement(&self) -> &Measurement {
        &self.outcome.measurement
    }

    fn metric(&self) -> Metric {
        // It is requests that bring a node down. The keys that it takes over in a cascade are lost.
        let is_of_requests =
            self.cascade.is_some() && self.focus.bars.is_none() && !self.measurement().layout.has_caps();
        if is_of_requests { Metric::Requests } else { self.focus.metric(self.measurement()) }
    }

    fn names_keys(&self) -> bool {
        (1..=MOST_NAMED_KEYS as u64).contains(&self.measurement().keys) && self.measurement().rows.len() <= 12
    }

    fn items(&self, with_keys: bool) -> Vec<Item> {
        let measurement = self.measurement();
        let mut zones = measurement.scenario().zones().into_iter().filter(|_| !self.focus.fullest_first).peekable();
        let mut items = Vec::new();
        for &row in self.order {
            items.extend(
                zones.next_if(|zone| zone.members.iter().any(|member| RowIndex::of(*member) == row)).map(Item::Zone),
            );
            items.push(Item::Node(row));
            items.extend(
                (with_keys && measurement.rows[row].now.keys + measurement.rows[row].before.keys > 0)
                    .then_some(Item::Keys(Some(row))),
            );
        }
        if measurement.unplaced() > 0 {
            items.push(Item::Unplaced);
            items.extend(with_keys.then_some(Item::Keys(None)));
        }
        items
    }

    /// The rows that it takes to show everything, and to do so with the bars set apart.
    pub fn heights(&self) -> (u16, u16) {
        let items = self.items(self.names_keys()).len() as u16;
        (items + FRAME, items * if self.names_keys() { 1 } else { 2 } + FRAME)
    }

    pub fn draw(&self, columns: &Columns, painter: &mut Painter, area: Rect) {
        let (measurement, metric) = (self.measurement(), self.metric());
        let notes = match wording::peak(measurement, metric) {
            _ if self.shows_breaking_point() => {
                let loaded = measurement.rows.iter().filter(|row| row.now.requests > 0 && self.fair(row) > 0.0);
                let peak = loaded.map(|row| row.now.requests as f64 / self.fair(row)).reduce(f64::max);
                peak.iter()
                    .flat_map(|_| [" its share from before", " its old share", ""])
                    .map(|of| format!("busiest {}{of}", times(peak)))
                    .collect()
            }
            Some((peak, Some(endless))) => {
                let brief = format!("{peak}; endless keys {}", times(measurement.endless_peak()));
                vec![format!("{peak}, or {endless}"), brief, format!("{peak}, partly chance"), peak]
            }
            Some((peak, None)) => vec![format!("{peak} its fair share"), peak],
            None => Vec::new(),
        };
        let mut list = painter.heading(area, "Load", &notes);
        let items = self.items(self.names_keys() && self.heights().0 <= area.height);

        let scrolls = items.len() as u16 + FRAME > area.height;
        if scrolls && measurement.rows.len() > 40 && area.height >= 10 {
            let overview;
            (overview, list) = text::split_top(list, if area.height >= 18 { 3 } else { 2 });
            let ranked = Focus { fullest_first: true, ..self.focus.clone() }.row_order(measurement);
            let (label, chart) = text::split_left(overview, 9, 1);
            painter.lines(label, ["all nodes", "by load"].map(|words| painter.palette.muted(words).into()));
            profile::draw(painter, chart, measurement, &ranked, metric, measurement.peak(metric).unwrap_or(1.0));
        }
        if list.height >= 3 {
            painter.line(list, 0, self.column_names(painter.palette, columns));
            list = text::split_top(list, 1).1;
        }
        let (list, legend) = text::split_bottom(list, u16::from(list.height > 3 || items.len() < list.height.into()));
        let pitch = if usize::from(list.height) >= 2 * items.len() { 2 } else { 1 };
        let mut cursor = items.iter().position(|item| matches!(item, Item::Node(row) if Some(*row) == self.selected));
        // Just after a failure, it is the survivors that tell what it did.
        if self.focus.highlights_moves
            && self.selected.is_some_and(|row| measurement.rows[row].presence == Presence::Down)
        {
            let has_grown = |item: &Item| matches!(item, Item::Node(row) if measurement.rows[*row].now.copies > measurement.rows[*row].before.copies);
            cursor = items
                .iter()
                .position(has_grown)
                .map(|first| first + usize::from(list.height / 2).saturating_sub(2))
                .or(cursor);
        }
        let visible = text::window(items.len(), cursor.unwrap_or(0), list.height.into());
        for (item, row) in items[visible.clone()].iter().zip((0..).step_by(pitch)) {
            self.line(item, painter.palette, columns).draw(painter, list, row);
            if let Item::Node(node) = item {
                painter.targets.push((text::row_of(list, row), Target::Node(measurement.rows[*node].name.clone())));
                let marker = if Some(*node) == self.selected { '›' } else { ' ' };
                painter.cell(list.x - 1, list.y + row, marker, BOLD);
            }
        }
        let hidden = |items: &[Item]| items.iter().filter(|item| matches!(item, Item::Node(_))).count() as u64;
        let (above, below) = (hidden(&items[..visible.start]), hidden(&items[visible.end..]));
        let more = [('↑', above), ('↓', below)].into_iter().filter(|(_, count)| *count > 0);
        let more: Vec<String> = more.map(|(arrow, count)| format!("{arrow}{} ", grouped(count))).collect();
        painter.line(legend, 0, self.legend(painter.palette, more.concat(), columns));
    }

    /// Whether the bars show requests, on which a cascade turns.
    fn shows_breaking_point(&self) -> bool {
        let (measurement, metric) = (self.measurement(), self.metric());
        self.cascade.is_some()
            && !measurement.layout.has_caps()
            && metric.of(measurement.placed_before) == measurement.requests
            && (metric == Metric::Requests || measurement.has_even_requests)
    }

    /// A node's cap, or in a cascade its breaking point.
    fn cap(&self, row: &Row) -> Option<u64> {
        if self.shows_breaking_point() {
            return Some((self.fair(row) * self.measurement().scenario().headroom.get()) as u64)
                .filter(|&point| point > 0);
        }
        let (layout, metric) = (&self.measurement().layout, self.metric());
        let counts_alike = match metric {
            Metric::Requests => layout.caps_requests() || self.measurement().has_even_requests,
            _ => {
                (!layout.caps_requests() || self.measurement().has_even_requests)
                    && (metric == Metric::Keys || layout.copies() == 1)
            }
        };
        row.cap.filter(|_| counts_alike)
    }

    fn fair(&self, row: &Row) -> f64 {
        let (measurement, metric) = (self.measurement(), self.metric());
        if self.shows_breaking_point() {
            row.fair_share_before * measurement.requests as f64
        } else {
            row.fair_share * metric.of(measurement.placed) as f64
        }
    }

    fn legend(&self, palette: Palette, mut legend: String, columns: &Columns) -> Line<'static> {
        let (rows, width) = (&self.measurement().rows, columns.width);
        let has_cap = rows.iter().any(|row| self.cap(row).is_some());
        let has_shrunk = rows.iter().any(|row| self.metric().of(row.now) < self.metric().of(row.before));
        let fair = if width < 46 && (has_cap || !legend.is_empty()) { "│ fair" } else { "│ fair share" };
        let breaks =
            format!("┃ breaks{} {}×", if width < 40 { "" } else { " at" }, self.measurement().scenario().headroom);
        let cap = if self.shows_breaking_point() { &breaks } else { "┃ cap" };
        let before = if palette.theme.background.is_light() { "pale: before" } else { "dim: before" };
        let keys = [
            Some(fair),
            has_cap.then_some(cap),
            has_shrunk.then_some(if palette.is_fine { before } else { "⣶ before" }),
        ];
        let mut keys: Vec<&str> = keys.into_iter().flatten().collect();
        if text::width(&keys.join("  ")) + text::width(&legend) > width {
            keys.truncate(2);
        }
        let keys = keys.join("  ");
        // Under the mark itself, if there is room. At the start of the bars it would pass for their zero.
        let start = columns.lead();
        let mark =
            rows.iter().last().map_or(0.0, |row| self.fair(row) / columns.scale * columns.bar as f64).round() as usize;
        let indent = Some(start + mark).filter(|indent| mark > 0 && indent + text::width(&keys) <= width).unwrap_or(0);
        legend = pad_right(&legend, indent) + &keys;
        let (before, after) = legend.split_once('┃').unwrap_or((&legend, ""));
        let mark = Span::styled(if has_cap { "┃" } else { "" }, palette.theme.alarm());
        vec![palette.muted(before), mark, palette.muted(after)].into()
    }

    fn line(&self, item: &Item, palette: Palette, columns: &Columns) -> BarLine {
        let (measurement, metric) = (self.measurement(), self.metric());
        match item {
            Item::Node(row) => self.node_line(*row, palette, columns),
            Item::Zone(zone) => {
                let rows = || zone.members.iter().map(|member| &measurement.rows[RowIndex::of(*member)]);
                let held = part(rows().map(|row| metric.of(row.now)).sum(), metric.of(measurement.placed));
                let shares = format!(" {}, fair {}", percent(held), percent(rows().map(|row| row.fair_share).sum()));
                let room = columns.width.saturating_sub(shares.len());
                let verb = if text::width(&zone.label) + 6 <= room { " holds" } else { "" };
                Line::from(vec![
                    Span::styled(text::shorten(&zone.label, room), BOLD),
                    palette.muted(format!("{verb}{shares}")),
                ])
                .into()
            }
            Item::Keys(owner) => {
                let (style, moment) = (palette.row_hue(measurement, *owner).full, self.playback.moment());
                let key = |dot: &crate::analysis::SampledKey| {
                    let style = if dot.first_move.is_some() { style.bold().underlined() } else { style };
                    [Span::styled(text::shorten(&dot.name, 12), style), " ".into()]
                };
                let keys: Vec<Span> = moment
                    .keys(self.outcome)
                    .filter(|&(key, flown)| moment.has_placed(key) && *owner == owner_at(key, flown))
                    .flat_map(|(it, _)| key(it))
                    .collect();
                let room = columns.bar + columns.count + columns.change + columns.fullness + columns.bytes;
                let overflow = keys.iter().map(Span::width).sum::<usize>().saturating_sub(room + 1);
                let indent = columns.lead().saturating_sub(overflow);
                std::iter::once(" ".repeat(indent).into()).chain(keys).collect::<Line>().into()
            }
            Item::Unplaced => {
                let lead = pad_right(&pad_left("unplaced", columns.tag + 8), columns.lead());
                let bar = Bar::of(measurement.unplaced() as f64 / columns.scale);
                let count = pad_left(&grouped(measurement.unplaced()), columns.marks + columns.count);
                let hue = palette.row_hue(measurement, None);
                bar.after(vec![Span::styled(lead, hue.full)], columns.bar, hue)
                    .followed_by([Span::styled(count, hue.full)])
            }
        }
    }

    fn node_line(&self, index: RowIndex, palette: Palette, columns: &Columns) -> BarLine {
        let (measurement, metric) = (self.measurement(), self.metric());
        let row = &measurement.rows[index];
        let load = self.playback.load(self.outcome, index, metric);
        let (hue, now) = (palette.hue(&row.name), load.round() as u64);
        let before = if measurement.movement.is_some() { metric.of(row.before) } else { now };
        let (name_style, state) = match row.presence {
            Presence::Removed => (palette.theme.muted().crossed_out(), palette.muted(pad_left("gone", columns.weight))),
            Presence::Down => {
                (palette.theme.alarm(), Span::styled(pad_left("down", columns.weight), palette.theme.alarm()))
            }
            Presence::Live | Presence::Drained => {
                let weight = text::clip(
                    &measurement.scenario().nodes[index.get()].weight.to_string(),
                    columns.weight.saturating_sub(1),
                );
                (
                    if columns.tag == 0 { hue.full } else { Style::new() },
                    palette.muted(pad_left(&weight, columns.weight)),
                )
            }
        };
        let name = palette.shorten(&row.name.to_string(), columns.name);
        let mut spans = vec![
            Span::styled(
                pad_right(if columns.tag > 0 { palette.tag(&row.name) } else { "" }, columns.tag),
                hue.full.bold(),
            ),
            Span::styled(
                name.clone(),
                if Some(index) == self.selected { name_style.bold().reversed() } else { name_style },
            ),
            " ".repeat(columns.name.saturating_sub(text::width(&name))).into(),
            state,
            " ".into(),
        ];
        let standing_by =
            measurement.scenario().nodes.get(index.get()).and_then(|node| wording::standing_by(node, row));
        if let Some([in_full, in_brief]) = standing_by.filter(|_| row.before.copies == 0) {
            let room = columns.width.saturating_sub(spans.iter().map(Span::width).sum());
            spans.push(palette.muted(if text::width(&in_full) <= room { in_full } else { in_brief }));
            return Line::from(spans).into();
        }
        let broke_at = self
            .cascade
            .filter(|_| row.presence == Presence::Down && self.shows_breaking_point())
            .and_then(|cascade| cascade.broke_at.get(&row.name).copied());
        let bar = Bar {
            length: load / columns.scale,
            before: Some(broke_at.unwrap_or(before) as f64 / columns.scale),
            fair: Some(self.fair(row) / columns.scale).filter(|&fair| fair > 0.0),
            cap: self.cap(row).map(|cap| cap as f64 / columns.scale).filter(|&cap| cap <= 1.0),
            breaks_at_cap: self.shows_breaking_point(),
        };

        let line = bar
            .after(spans, columns.bar, hue)
            .followed_by([" ".repeat(columns.marks.saturating_sub(bar.marks())).into()]);
        if let Some(requests) = broke_at.map(grouped) {
            let room = columns.count + columns.bytes + columns.fullness + columns.change;
            let words = Some(format!("broke at {requests}"))
                .filter(|words| words.len() < room)
                .unwrap_or(format!("broke {requests}"));
            return line.followed_by([Span::styled(pad_left(&words, room), palette.theme.alarm())]);
        }
        let change = if columns.count == 0 { self.change_in_bytes(row) } else { change(before, now) };
        let figures = [
            (columns.count, grouped(now), Style::new()),
            (columns.bytes, wording::size(measurement, now).unwrap_or_default(), Style::new()),
            (
                columns.fullness,
                times(measurement.fullness(row, metric).map(|_| load / self.fair(row))),
                palette.theme.muted(),
            ),
            (columns.change, change, if now == before { palette.theme.muted() } else { BOLD }),
        ];
        let shown = figures.into_iter().filter(|(width, ..)| *width > 0);
        line.followed_by(shown.map(|(width, figure, style)| Span::styled(pad_left(&figure, width), style)))
    }
}
