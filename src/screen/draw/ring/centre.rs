//! The middle of the ring: the gist of the last edit, and the nodes if they have no place on the ring.

use std::collections::HashMap;

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{Circle, MOST_NODES_IN_COLOUR, Ring, placer::Placer};
use crate::{
    analysis::{Presence, RowIndex},
    screen::draw::{BOLD, Ink, Painter, Target, text},
    wording::{
        self,
        numbers::{grouped, percent, times},
    },
};

/// The column and row of each node's badge in the middle.
pub type Hubs = HashMap<RowIndex, (f64, f64)>;

/// One line, in ever shorter wordings.
type Wordings = (Vec<String>, Style);

impl Ring<'_> {
    /// Most important first, but for the headline.
    fn summary(&self, ink: Ink) -> Vec<Wordings> {
        let (measurement, muted) = (self.measurement(), ink.theme.muted());
        if let Some((query, lookup)) = self.lookup {
            let owner = lookup.holders.first().map(|owner| owner.get());
            let name = wording::holder(measurement, owner);
            return vec![
                (vec![format!("{query} goes to"), "it goes to".into()], muted),
                (vec![name.clone(), ink.shorten(&name, 12)], ink.row_hue(measurement, owner).full.bold()),
            ];
        }
        let metric = measurement.natural_metric();
        let peak =
            measurement.peak(metric).map(|peak| format!("{} {}", wording::superlative(metric), times(Some(peak))));
        let peak = (peak.map_or(vec!["no keys held".into()], |peak| vec![format!("{peak} its share"), peak]), muted);
        let Some(movement) = &measurement.movement else {
            return vec![(vec![measurement.scenario().strategy.to_string()], BOLD), peak];
        };
        let difference = measurement.change.difference();
        let style = difference.names().next().map_or(Style::new(), |name| ink.hue(name).full);
        let headlines = wording::difference::headlines(&difference, |name| {
            let name = name.to_string();
            ink.badges.stem(&name).unwrap_or(&name).to_owned()
        });
        let (moved, ideal) = (percent(movement.moved_share()), percent(movement.ideal_share()));
        let noun = if measurement.has_copies() { "copies" } else { "keys" };
        let mut lines = vec![
            (headlines, style.bold()),
            (vec![format!("{moved} of {noun} moved"), format!("{moved} moved")], BOLD),
            if movement.has_ideal() {
                (vec![format!("the ideal is {ideal}"), format!("ideal {ideal}")], muted)
            } else {
                peak
            },
        ];
        if movement.lost > 0 {
            lines.push((vec![format!("{} lost", grouped(movement.lost))], ink.theme.alarm().bold()));
        }
        lines.extend(movement.between_others.filter(|_| movement.moved > 0).map(|others| match others {
            0 => (vec!["none between other nodes".into()], muted),
            _ => (vec![format!("{} between other nodes", percent(movement.part(others as f64)))], ink.theme.caution()),
        }));
        lines
    }

    /// The badges of nodes that stand nowhere on the ring, in rows no wider than `width`.
    fn hub_rows(&self, ink: Ink, width: usize) -> Vec<Vec<RowIndex>> {
        let measurement = self.measurement();
        let is_hub = |&row: &RowIndex| measurement.rows[row].presence == Presence::Live;
        let has_hubs =
            !self.has_arcs() && measurement.layout.points().is_none() && measurement.rows.len() <= MOST_NODES_IN_COLOUR;
        let hubs: Vec<RowIndex> = (0..measurement.rows.len()).filter(|row| has_hubs && is_hub(row)).collect();
        let pitch = text::widest(hubs.iter().map(|&row| ink.tag(&measurement.rows[row].name))) + 3;
        let rows = hubs.len().div_ceil(((width + 1) / pitch).max(1)).max(1);
        hubs.chunks(hubs.len().div_ceil(rows).max(1)).map(<[_]>::to_vec).collect()
    }

    pub(super) fn draw_centre(&self, painter: &mut Painter, circle: Circle, placer: &mut Placer) -> Hubs {
        let (ink, measurement) = (painter.ink, self.measurement());
        let radius = circle.inner() - 1.0 - self.key_depth(circle);
        let hub_rows = self.hub_rows(ink, (radius * 1.6) as usize);
        let mut summary = self.summary(ink);
        summary.truncate(((radius * 0.75) as usize).saturating_sub(hub_rows.len()).max(2));
        let gap = usize::from(radius > 13.0 && !hub_rows.is_empty());
        let top = (circle.centre.1 - (summary.len() + gap + hub_rows.len()) as f64 / 2.0).round().max(0.0) as u16;
        let room_for = |width: usize, y: u16, placer: &Placer| {
            let left = circle.centre.0 - width as f64 / 2.0;
            let cells = Rect::new(left.round().max(0.0) as u16, y, width as u16, 1);
            (circle.distance(left, f64::from(y) + 0.5) <= radius + 0.3 && placer.has_room(cells)).then_some(cells)
        };
        let hubs_top = top + (summary.len() + gap) as u16;
        let fit = |((wordings, style), y): (Wordings, u16)| {
            wordings
                .into_iter()
                .find_map(|words| Some((room_for(text::width(&words), y, placer)?, Span::styled(words, style))))
        };
        let lines: Vec<_> = summary.into_iter().zip(top..).map(fit).collect();
        // The rest makes no sense without the first two.
        for (cells, words) in lines.iter().flatten().filter(|_| lines.iter().take(2).all(Option::is_some)) {
            placer.reserve(*cells);
            painter.line(*cells, 0, words.clone());
        }
        let mut hubs = Hubs::new();
        for (rows, y) in hub_rows.iter().zip(hubs_top..) {
            let badges: Vec<Span> = rows.iter().map(|&row| ink.badge(&measurement.rows[row].name)).collect();
            let Some(cells) = room_for(Line::from(badges.clone()).width() + rows.len() - 1, y, placer) else {
                continue;
            };
            placer.reserve(cells);
            let mut x = cells.x;
            for (&row, badge) in rows.iter().zip(badges) {
                let own = Rect::new(x, y, badge.width() as u16, 1);
                hubs.insert(row, (f64::from(x) + 1.5, f64::from(y) + 0.5));
                painter.line(own, 0, badge);
                painter.targets.push((own, Target::Node(measurement.rows[row].name.clone())));
                x = own.right() + 1;
            }
        }
        hubs
    }
}
