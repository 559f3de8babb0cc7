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
    explorer::screen_map::Target,
    view::{
        painter::{Painter, Palette},
        text,
        theme::BOLD,
    },
    wording::{
        self,
        movement::{Gist, gist, yardstick},
        numbers::percent,
    },
};

/// The column and row of each node's badge in the middle.
pub type BadgeCells = HashMap<RowIndex, (f64, f64)>;

/// One line, in ever shorter wordings.
type Wordings = (Vec<String>, Style);

impl Ring<'_> {
    /// Most important first, but for the headline.
    fn summary(&self, palette: Palette) -> Vec<Wordings> {
        let (measurement, muted) = (self.measurement(), palette.theme.muted());
        if let Some((query, lookup)) = self.lookup {
            let owner = lookup.holders.first().map(|&owner| RowIndex::of(owner));
            let name = wording::holder(measurement, owner);
            return vec![
                (vec![format!("{query} goes to"), "it goes to".into()], muted),
                (vec![name.clone(), palette.shorten(&name, 12)], palette.row_hue(measurement, owner).full.bold()),
            ];
        }
        let metric = measurement.natural_metric();
        let (peak, endless) = wording::peak(measurement, metric).unzip();
        let peak = (peak.map_or(vec!["no keys held".into()], |peak| vec![format!("{peak} its share"), peak]), muted);
        let Some(movement) = &measurement.movement else {
            let endless = endless.flatten().map(|endless| (vec![endless], muted));
            return [(vec![measurement.scenario().strategy.to_string()], BOLD), peak]
                .into_iter()
                .chain(endless)
                .collect();
        };
        let difference = measurement.change.difference();
        let style = difference.names().next().map_or(Style::new(), |name| palette.hue(name).full);
        let headlines = wording::difference::headlines(&difference, |name| {
            let name = name.to_string();
            palette.badges.stem(&name).unwrap_or(&name).to_owned()
        });
        let Gist { share, verb, whole, .. } = gist(measurement, movement);
        let (share, ideal, yardstick) = (percent(share), percent(movement.ideal_share()), yardstick(movement));
        let gist_style = if movement.lost > 0 { palette.theme.alarm().bold() } else { BOLD };
        let mut lines = vec![
            (headlines, style.bold()),
            (vec![format!("{share} of {whole} {verb}"), format!("{share} {verb}")], gist_style),
            if movement.has_ideal() {
                (vec![format!("the {yardstick} is {ideal}"), format!("{yardstick} {ideal}")], muted)
            } else {
                peak
            },
        ];
        lines.extend(movement.between_others.filter(|_| movement.moved > 0 && !movement.involves_failure).map(
            |others| match others {
                0 => (vec!["none between other nodes".into()], muted),
                _ => (
                    vec![format!("{} between other nodes", percent(movement.part(others as f64)))],
                    palette.theme.caution(),
                ),
            },
        ));
        lines
    }

    /// The badges of nodes that stand nowhere on the ring, in rows no wider than `width`.
    fn badge_rows(&self, palette: Palette, width: usize) -> Vec<Vec<RowIndex>> {
        let measurement = self.measurement();
        let is_live = |&row: &RowIndex| measurement.rows[row].presence == Presence::Live;
        let has_badges =
            !self.has_arcs() && measurement.layout.points().is_none() && measurement.rows.len() <= MOST_NODES_IN_COLOUR;
        let badge_cells: Vec<RowIndex> = measurement.rows.indices().filter(|row| has_badges && is_live(row)).collect();
        let pitch = text::widest(badge_cells.iter().map(|&row| palette.tag(&measurement.rows[row].name))) + 3;
        let rows = badge_cells.len().div_ceil(((width + 1) / pitch).max(1)).max(1);
        badge_cells.chunks(badge_cells.len().div_ceil(rows).max(1)).map(<[_]>::to_vec).collect()
    }

    pub fn draw_centre(&self, painter: &mut Painter, circle: Circle, placer: &mut Placer) -> BadgeCells {
        let (palette, measurement) = (painter.palette, self.measurement());
        let radius = circle.inner() - 1.0 - self.key_depth(circle);
        let badge_rows = self.badge_rows(palette, (radius * 1.6) as usize);
        let mut summary = self.summary(palette);
        summary.truncate(((radius * 0.75) as usize).saturating_sub(badge_rows.len()).max(2));
        let gap = usize::from(radius > 13.0 && !badge_rows.is_empty());
        let top = (circle.centre.1 - (summary.len() + gap + badge_rows.len()) as f64 / 2.0).round().max(0.0) as u16;
        let room_for = |width: usize, y: u16, placer: &Placer| {
            let left = circle.centre.0 - width as f64 / 2.0;
            let cells = Rect::new(left.round().max(0.0) as u16, y, width as u16, 1);
            (circle.distance(left, f64::from(y) + 0.5) <= radius + 0.3 && placer.has_room(cells)).then_some(cells)
        };
        let badges_top = top + (summary.len() + gap) as u16;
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
        let mut badge_cells = BadgeCells::new();
        for (rows, y) in badge_rows.iter().zip(badges_top..) {
            let badges: Vec<Span> = rows.iter().map(|&row| palette.badge(&measurement.rows[row].name)).collect();
            let Some(cells) = room_for(Line::from(badges.clone()).width() + rows.len() - 1, y, placer) else {
                continue;
            };
            placer.reserve(cells);
            let mut x = cells.x;
            for (&row, badge) in rows.iter().zip(badges) {
                let own = Rect::new(x, y, badge.width() as u16, 1);
                badge_cells.insert(row, (f64::from(x) + 1.5, f64::from(y) + 0.5));
                painter.line(own, 0, badge);
                painter.targets.push((own, Target::Node(measurement.rows[row].name.clone())));
                x = own.right() + 1;
            }
        }
        badge_cells
    }
}
