//! Nodes that stand in the middle of the ring, as they have too many points for any one to be their place.

use std::collections::BTreeSet;

use ratatui::text::Span;

use super::{Ring, Station};
use crate::{
    analysis::RowIndex,
    drawing::{Circle, Drawing, Spot},
    view::{painter::Targets, picture::subject::Handover, theme::BOLD},
    wording::numbers::{counted, grouped},
};

/// The node at one end of every handover, if there are several and it is the only one.
pub(super) fn hub(handovers: &[Handover]) -> Option<RowIndex> {
    let first = handovers.first().filter(|_| handovers.len() > 1)?;
    let is_in_all = |row: &RowIndex| handovers.iter().all(|handover| [handover.giver, handover.taker].contains(row));
    [first.taker, first.giver].into_iter().find(is_in_all)
}

impl Ring<'_> {
    fn machine_circle(&self) -> Circle {
        let middle = self.middle();
        Circle { radius: (middle.radius * 0.64).max((middle.radius + 0.5).min(9.0)), ..middle }
    }

    /// As many nodes as there is room for. Those that matter most now are chosen, and then put in order.
    fn machines(&self, handovers: &[Handover], hub: Option<RowIndex>) -> Vec<RowIndex> {
        let (subject, room) = (self.subject, (self.machine_circle().length() / 8.0).min(12.0) as usize);
        let holders =
            subject.followed.iter().flat_map(|(_, lookup)| &lookup.holders).map(|&holder| RowIndex::of(holder));
        let ends = handovers.iter().flat_map(|handover| [handover.giver, handover.taker]);
        let has_room_for_all = subject.order.len() <= room + usize::from(hub.is_some());
        let others = subject.order.iter().copied().filter(|_| has_room_for_all);
        let mut rows = Vec::new();
        for row in holders.chain(ends).chain(subject.selected).chain(others) {
            if rows.len() < room && Some(row) != hub && !rows.contains(&row) {
                rows.push(row);
            }
        }
        subject.order.iter().copied().filter(|row| rows.contains(row)).collect()
    }

    pub(super) fn draw_machines(
        &self,
        handovers: &[Handover],
        drawing: &mut Drawing,
        targets: &mut Targets,
    ) -> Vec<Station> {
        let (subject, circle, hub) = (self.subject, self.machine_circle(), hub(handovers));
        let rows = self.machines(handovers, hub);
        let is_alone = rows.len() == 1 && hub.is_none();
        let turn = |place: usize| place as f64 / rows.len() as f64;
        let round = rows
            .iter()
            .enumerate()
            .map(|(place, &row)| (row, if is_alone { circle.centre } else { circle.at(turn(place)) }));
        let mut stations = Vec::new();
        for (row, at) in round.chain(hub.map(|hub| (hub, circle.centre))) {
            let (tag, ink) = subject.badge(row);
            let cells = drawing.node(at, &tag, ink);
            targets.push((cells, self.handle(row, 0)));
            let at = Spot::corner(cells.x, cells.y) + Spot::new(f64::from(cells.width) / 2.0, 1.0);
            stations.push(Station { row, at, turn: None });
        }
        for (place, station) in stations.iter().enumerate().take(rows.len()) {
            let forms = self.machine_forms(station.row, handovers.iter().filter(|_| hub.is_some()));
            // Above or below it, as the ring leaves more room there than beside it.
            let side = if is_alone || (0.26..0.74).contains(&turn(place)) { 1.0 } else { -1.0 };
            let at = station.at
                + Spot::new((station.at.x - circle.centre.x) / 8.0, side * if subject.is_fine() { 4.0 } else { 2.0 });
            let name = [1.0, 2.0]
                .into_iter()
                .find_map(|reach| forms.iter().find_map(|form| drawing.write_near(at, reach, form.clone())));
            targets.extend(name.map(|name| (name, self.handle(station.row, 0))));
        }
        let is_drawn = |row: RowIndex| stations.iter().any(|station| station.row == row);
        let partners: BTreeSet<RowIndex> =
            handovers.iter().flat_map(|it| [it.giver, it.taker]).filter(|&row| !is_drawn(row)).collect();
        let (hidden, what) = if partners.is_empty() {
            (subject.order.len() - stations.len(), "")
        } else {
            (partners.len(), " involved")
        };
        if hidden > 0 {
            let at = Spot::corner(drawing.area.x, drawing.area.bottom() - 1);
            let words = format!("and {}{what}", counted(hidden as u64, "more node"));
            drawing.write_near(at, 2.0, subject.palette.muted(words));
        }
        stations
    }

    /// A name, with the count of the node's arrows to and from the hub, and then with ever less.
    fn machine_forms<'h>(
        &self,
        row: RowIndex,
        handovers: impl Iterator<Item = &'h Handover>,
    ) -> Vec<Vec<Span<'static>>> {
        let own = handovers.filter(|handover| [handover.giver, handover.taker].contains(&row));
        let count = Some(own.map(|handover| handover.copies).sum()).filter(|&count| count > 0).map(grouped);
        // Beside a name that ends in a number, a bare count would be hard to tell from it.
        if let Some(count) = count.as_ref().filter(|_| self.subject.tag(row).ends_with(|c: char| c.is_ascii_digit())) {
            let noun = if self.subject.measurement().has_copies() { "copies" } else { "keys" };
            return [format!("{count} {noun}"), count.clone()]
                .map(|words| vec![Span::styled(words, self.subject.ink(Some(row), true).style)])
                .into();
        }
        let note = count.as_ref().map_or_else(|| self.room(row), |count| vec![Span::styled(format!(" {count}"), BOLD)]);
        let named = [16, 9].map(|cells| [vec![self.subject.name(row, cells)], note.clone()].concat());
        let last = count.map_or_else(|| self.subject.name(row, 7), |count| Span::styled(count, BOLD));
        named.into_iter().chain([vec![last]]).collect()
    }
}
